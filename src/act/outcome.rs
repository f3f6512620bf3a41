//! How a run ended.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use super::step::{Candidate, Step};
use crate::error::Code;
use crate::jev::Usage;
use crate::ui::Snapshot;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Verified,
    Done,
    Handoff,
    Unknown,
    BudgetExhausted,
    Cancelled,
}

impl Status {
    pub fn of(code: Code) -> Self {
        match code {
            Code::Matched => Self::Verified,
            Code::Acted | Code::Unverified => Self::Done,
            Code::UnknownOutcome => Self::Unknown,
            Code::MaxSteps => Self::BudgetExhausted,
            Code::Cancelled | Code::Deadline => Self::Cancelled,
            _ => Self::Handoff,
        }
    }

    pub fn is_complete(self) -> bool {
        matches!(self, Self::Verified | Self::Done)
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Outcome {
    pub status: Status,
    pub code: Code,
    pub reason: String,
    pub history: Vec<Step>,
    /// What Jev was weighing when it handed off, likeliest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<Candidate>,
    /// The element that needs confirmation or text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<u64>,
    #[serde(flatten)]
    pub usage: Usage,
    pub ms: u128,
    /// The state after the last input, if it could be read.
    #[serde(skip)]
    pub observation: Option<Arc<Snapshot>>,
}

impl Outcome {
    /// One step that a rule settled.
    pub fn by_rule(step: Step, reason: &str) -> Self {
        Self {
            status: Status::Done,
            code: Code::Acted,
            reason: reason.into(),
            ms: step.ms,
            history: vec![step],
            candidates: Vec::new(),
            element: None,
            usage: Usage::default(),
            observation: None,
        }
    }

    /// The result that a script receives.
    pub fn to_json(&self) -> Value {
        let mut result = json!(self);
        if let Some(seen) = &self.observation {
            result["observation"] = json!({
                "target": seen.window.map_or_else(|| json!({"url": seen.url}), |window| json!(window)),
                "snapshotId": seen.id,
                "appName": seen.app,
                "windowTitle": seen.title,
                "elements": seen.elements,
                "complete": seen.partial.is_none() && seen.degraded.is_none(),
                "degraded": seen.degraded.is_some(),
            });
        }
        result
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} [{}]: {}", self.status, self.code, self.reason)?;
        for step in &self.history {
            write!(f, "\n- {step}")?;
        }
        for candidate in &self.candidates {
            write!(
                f,
                "\nCandidate {} ({:.2})",
                candidate.title,
                candidate.probability.unwrap_or_default()
            )?;
        }
        if self.usage.requests > 0 {
            write!(
                f,
                "\nJev requests: {}, tokens: {}, {} ms",
                self.usage.requests, self.usage.input_tokens, self.ms
            )?;
        }
        Ok(())
    }
}
