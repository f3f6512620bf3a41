//! How our own work grows with the size of a window. The driver and the model answer at once.

use std::sync::Arc;
use std::time::Instant;

use jev_bot::{
    CallFailure, Chooser, Driver, Platform, Profile, Question, Reply, Request, Session, Settings,
};
use serde_json::{Map, Value, json};

/// The binary has the same.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const RUNS: usize = 5;

/// A list of rows, each a text and a button.
struct List(Value);

impl List {
    fn new(elements: usize, identical: bool) -> Self {
        let rows = 0..elements / 2;
        let text = |row| if identical { "Item".into() } else { format!("Item {row}") };
        let line = |row| {
            format!(
                "- AXStaticText = \"{}\"\n- [{row}] AXButton \"Open\" [actions=[press]]\n",
                text(row)
            )
        };
        let button = |row| json!({"element_index": row, "element_token": format!("s:{row}"), "role": "AXButton", "label": "Open"});
        Self(
            json!({"tree_markdown": rows.clone().map(line).collect::<String>(), "elements": rows.map(button).collect::<Value>()}),
        )
    }
}

#[jev_bot::async_trait]
impl Driver for List {
    async fn profile(&self) -> jev_bot::Result<Profile> {
        Ok(Profile { platform: Platform::Mac, version: "0.37.0".into(), connection: 0 })
    }

    async fn call(&self, tool: &str, _: Value) -> Result<Reply, CallFailure> {
        let windows = || json!({"windows": [{"pid": 1, "window_id": 1, "app_name": "List", "title": "List", "is_on_screen": true}]});
        Ok(Reply {
            data: if tool == "get_window_state" { self.0.clone() } else { windows() },
            ..Reply::default()
        })
    }
}

/// Says BLOCKED, so that a step is only the building and checking of its questions.
#[jev_bot::async_trait]
impl Chooser for List {
    async fn choose(&self, request: &Request) -> jev_bot::Result<Value> {
        let answer = |question: &Question| match question {
            Question::Noul { .. } => json!({"type": "noul", "noul": 0}),
            Question::Choice { criteria, .. } => {
                let choice = if criteria.contains_key("BLOCKED") { "BLOCKED" } else { "none" };
                let probabilities: Map<_, _> = criteria
                    .keys()
                    .map(|key| (key.clone(), u8::from(key == choice).into()))
                    .collect();
                json!({"type": "choice", "choice": choice, "probabilities": probabilities})
            }
        };
        Ok(
            json!({"answers": request.questions.iter().map(|(id, question)| (id.clone(), answer(question))).collect::<Map<_, _>>()}),
        )
    }
}

async fn median_ms(session: &Session, code: &str, expected: &str) -> f64 {
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let started = Instant::now();
        let output = session.execute(code).await.to_string();
        times.push(started.elapsed().as_secs_f64() * 1000.0);
        assert!(output.contains(expected), "{output}");
    }
    times.sort_by(f64::total_cmp);
    times[RUNS / 2]
}

fn main() {
    jev_bot::serve_worker_if_asked();
    println!(
        "| Elements | Rows | Read and diff | Read and render | `act` step |\n|---|---|---|---|---|"
    );
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        for (elements, identical) in [false, true]
            .into_iter()
            .flat_map(|identical| [500, 5000, 50_000].map(|size| (size, identical)))
        {
            let list = Arc::new(List::new(elements, identical));
            let session = Session::builder(Settings::from_variables([]).unwrap())
                .driver(list.clone())
                .chooser(list)
                .build();
            session.execute("let app = await cua.getApp('List')").await;
            let diff = median_ms(&session, "await app.getAXState()", "No change.").await;
            let render =
                median_ms(&session, "await app.getAXState({disableDiffing: true})", "AXButton")
                    .await;
            let step = median_ms(&session, "await app.act('Open one')", "[blocked]").await;
            println!(
                "| {elements} | {} | {diff:.1} ms | {render:.1} ms | {step:.1} ms |",
                if identical { "identical" } else { "distinct" }
            );
            session.close().await;
        }
    });
}
