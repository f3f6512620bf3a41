//! The content of `result.json`.

use serde::Serialize;

use crate::act::{Ending, Outcome, Status};
use crate::error::Code;
use crate::event::Step;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub goal: String,
    /// The URL or app where it began.
    pub place: String,
    pub status: Status,
    pub code: Code,
    pub reason: String,
    /// `None`, like the evaluation, for an agent's `act` call.
    pub exit_code: Option<u8>,
    pub commands: Vec<CommandRecord>,
    pub evaluation: Option<Evaluation>,
    pub ms: u128,
}

#[derive(Serialize)]
pub struct CommandRecord {
    pub command: String,
    /// `None` if it was never run.
    pub status: Option<Status>,
    pub code: Option<Code>,
    pub steps: Vec<Step>,
}

#[derive(Serialize)]
pub struct Evaluation {
    pub verdict: Verdict,
    pub confidence: Option<f64>,
    pub reason: String,
    pub checks: Vec<Check>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Passed,
    Failed,
    Inconclusive,
    Error,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

#[derive(Serialize)]
pub struct Check {
    pub kind: &'static str,
    pub expected: String,
    pub passed: bool,
}

impl CommandRecord {
    pub fn pending(command: String) -> Self {
        Self { command, status: None, code: None, steps: Vec::new() }
    }

    pub fn conclude(&mut self, Outcome { ending, history, .. }: &Outcome) {
        (self.status, self.code) = (Some(ending.status()), Some(ending.code()));
        self.steps.clone_from(history);
    }
}

impl Summary {
    pub fn new(goal: String) -> Self {
        let (status, code, reason) =
            (Status::Cancelled, Code::Cancelled, "It did not start.".into());
        Self {
            goal,
            place: String::new(),
            status,
            code,
            reason,
            exit_code: None,
            commands: Vec::new(),
            evaluation: None,
            ms: 0,
        }
    }

    /// `reason` is the ending as the front end words it.
    pub fn end(&mut self, ending: &Ending, reason: String) {
        (self.status, self.code, self.reason) = (ending.status(), ending.code(), reason);
    }
}
