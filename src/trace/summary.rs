//! The content of `result.json`.

use serde::Serialize;

use crate::act::{Outcome, Status, Step};
use crate::error::Code;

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
    pub commands: Vec<Command>,
    pub evaluation: Option<Evaluation>,
    pub ms: u128,
}

#[derive(Serialize)]
pub struct Command {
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

#[derive(Serialize)]
pub struct Check {
    pub kind: &'static str,
    pub expected: String,
    pub passed: bool,
}

impl Command {
    pub fn pending(command: String) -> Self {
        Self { command, status: None, code: None, steps: Vec::new() }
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

    pub fn of_act(goal: String, outcome: &Outcome) -> Self {
        let place =
            outcome.observation.as_ref().map(|seen| seen.url.as_ref().unwrap_or(&seen.app).clone());
        let commands = vec![Command::pending(goal.clone())];
        let mut summary =
            Self { place: place.unwrap_or_default(), commands, ms: outcome.ms, ..Self::new(goal) };
        summary.conclude(0, outcome);
        summary
    }

    /// The latest command's ending is also the run's.
    pub fn conclude(&mut self, position: usize, outcome: &Outcome) {
        let command = &mut self.commands[position];
        (command.status, command.code, command.steps) =
            (Some(outcome.status), Some(outcome.code), outcome.history.clone());
        (self.status, self.code, self.reason) =
            (outcome.status, outcome.code, outcome.reason.clone());
    }
}
