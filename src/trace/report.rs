//! `report.html`: one offline page that steps through a run.

use std::path::Path;

use base64::Engine;
use minijinja::value::Serde;
use serde::Serialize;
use serde_json::{Value, json};

use crate::act::{Moment, Step};
use crate::jev::{Exchange, Question};
use crate::ui::text::prefix;
use crate::ui::{Rect, Snapshot};

const SHOWN_OPTIONS: usize = 5;
/// The whole request is in `events.jsonl`.
const SHOWN_REQUEST_CHARS: usize = 60_000;

/// One stop in the report.
#[derive(Serialize)]
pub(super) struct Frame {
    /// `None` for the final state.
    command: Option<usize>,
    title: String,
    place: String,
    screenshot: Option<String>,
    steps: Vec<Value>,
    /// Where the targets are, in percent of the screenshot.
    marks: Vec<Rect>,
    questions: Vec<Poll>,
    exchanges: Vec<Value>,
}

#[derive(Serialize)]
struct Poll {
    id: String,
    /// The field or value that it is about.
    about: Option<String>,
    /// False for a speculative question whose answer was not needed.
    used: bool,
    options: Vec<(String, f64)>,
    count: usize,
}

impl Frame {
    pub fn new(command: Option<usize>, moment: &Moment, screenshot: Option<String>) -> Self {
        let Moment { snapshot, steps, .. } = moment;
        let describe = |step: &Step| json!({"step": step, "outcome": step.receipt.as_ref().map(ToString::to_string).or(step.refusal.clone())});
        let mut frame = Self {
            command,
            title: snapshot.title.clone(),
            place: snapshot.url.as_ref().unwrap_or(&snapshot.app).clone(),
            screenshot,
            steps: steps.iter().map(describe).collect(),
            marks: steps.iter().filter_map(|step| mark(step, snapshot)).collect(),
            questions: Vec::new(),
            exchanges: Vec::new(),
        };
        frame.add_exchanges(&moment.exchanges);
        frame
    }

    pub fn add_exchanges(&mut self, exchanges: &[Exchange]) {
        for Exchange { request, response, ms } in exchanges {
            let operation = response["answers"]["operation"]["choice"].as_str();
            let polls = request.questions.iter().filter_map(|(id, question)| {
                poll(id, question, &response["answers"][id], operation)
            });
            self.questions.extend(polls);
            let [request, response] = [&json!(request), response]
                .map(|body| prefix(&format!("{body:#}"), SHOWN_REQUEST_CHARS).to_owned());
            self.exchanges.push(json!({"request": request, "response": response, "ms": ms}));
        }
    }
}

fn mark(step: &Step, snapshot: &Snapshot) -> Option<Rect> {
    let bounds = snapshot.bounds?;
    let frame = snapshot.element(step.target.as_ref()?.index)?.frame?.clipped_to(&bounds)?;
    let (across, down) = (100.0 / bounds.width, 100.0 / bounds.height);
    Some(Rect {
        x: (frame.x - bounds.x) * across,
        y: (frame.y - bounds.y) * down,
        width: frame.width * across,
        height: frame.height * down,
    })
}

fn poll(id: &str, question: &Question, answer: &Value, operation: Option<&str>) -> Option<Poll> {
    let (mut options, about): (Vec<_>, _) = match question {
        Question::Noul { .. } => (vec![("yes".to_owned(), answer["noul"].as_f64()?)], None),
        Question::Choice { criteria, instructions } => {
            let option = |(key, description): (&String, &Value)| {
                Some((option_label(key, description), answer["probabilities"][key].as_f64()?))
            };
            let places = [
                "/question/value/name",
                "/question/value",
                "/question/field/element",
                "/question/argument",
            ];
            (
                criteria.iter().filter_map(option).collect(),
                places.iter().find_map(|place| instructions.pointer(place)?.as_str()),
            )
        }
    };
    let count = options.len();
    options.sort_by(|a, b| b.1.total_cmp(&a.1));
    options.truncate(SHOWN_OPTIONS);
    let needs: &[&str] = match operation {
        None => &[""],
        Some("TYPE") => &["field_for", "text_for", "type_target"],
        Some("CLICK") => &["click_target", "risk"],
        Some("KEY") => &["key", "risk"],
        Some("SELECT") => &["select_target", "risk"],
        Some("SCROLL") => &["scroll_direction"],
        Some("TOOL") => &["tool", "argument", "risk"],
        Some(_) => &[],
    };
    let declined = about.is_some() && answer["choice"] == crate::jev::NONE;
    let used = id == "operation" || (!declined && needs.iter().any(|start| id.starts_with(start)));
    (count > 0).then(|| Poll { id: id.into(), about: about.map(Into::into), used, options, count })
}

fn option_label(key: &str, description: &Value) -> String {
    let is_code = key.len() > 1 && key[1..].bytes().all(|byte| byte.is_ascii_digit());
    let parts = ["element", "tool", "choose", "near"].map(|part| description[part].as_str());
    match description {
        Value::String(text) if is_code => text.clone(),
        Value::Object(_) => parts.into_iter().flatten().collect::<Vec<_>>().join(" · "),
        _ => key.into(),
    }
}

/// The template escapes everything that it is given.
pub(super) fn render(result: &Value, mut frames: Value, folder: &Path) -> String {
    for frame in frames.as_array_mut().into_iter().flatten() {
        let png =
            frame["screenshot"].as_str().and_then(|name| std::fs::read(folder.join(name)).ok());
        frame["image"] =
            png.map(|png| base64::engine::general_purpose::STANDARD.encode(png)).into();
    }
    let mut environment = minijinja::Environment::new();
    environment
        .add_template("report.html", include_str!("report.html"))
        .expect("the template is valid");
    let context = json!({"run": result, "frames": frames, "style": include_str!("report.css"), "script": include_str!("report.js")});
    let template = environment.get_template("report.html").expect("added above");
    template.render(Serde(&context)).expect("the template fits its data")
}
