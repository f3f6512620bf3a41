//! `report.html`: one offline page that steps through a run.

use std::path::Path;

use base64::Engine;
use minijinja::value::Serde;
use serde::Serialize;
use serde_json::{Value, json};

use crate::event::{Step, Turn};
use crate::jev::{Consultation, Exchange, Poll};
use crate::ui::text::prefix;
use crate::ui::{Rect, Snapshot};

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

impl Frame {
    pub fn new(command: Option<usize>, turn: &Turn, screenshot: Option<String>) -> Self {
        let Turn { snapshot, steps, consultation, .. } = turn;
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
        frame.add_consultation(consultation);
        frame
    }

    pub fn add_consultation(&mut self, Consultation { polls, exchanges, .. }: &Consultation) {
        self.questions.extend(polls.iter().cloned());
        for Exchange { request, response, ms } in exchanges {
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
