//! The record of a run: its steps, and how it ended.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use crate::error::Code;
use crate::jev::Usage;
use crate::ui::text::{prefix, quote_short};
use crate::ui::{Element, Receipt, Role, Snapshot};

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
pub struct Candidate {
    pub index: u64,
    pub role: Role,
    pub label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability: Option<f64>,
    #[serde(skip)]
    pub title: String,
}

impl Candidate {
    pub(super) fn new(element: &Element, probability: impl Into<Option<f64>>) -> Self {
        let Element { index, role, label, .. } = element;
        Self {
            index: *index,
            role: role.clone(),
            label: label.clone(),
            probability: probability.into(),
            title: element.title(),
        }
    }
}

/// A decision, and the receipt if it led to input.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub operation: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Candidate>,
    /// The text, key, direction or tool call. A secret is masked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// A language model wrote the text.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub generated: bool,
    pub confidence: f64,
    /// "jev", or the rule that decided: "label", "readiness", "postcondition" or "dialog".
    pub decision_source: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receipt: Option<Receipt>,
    /// Why the surface sent nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
    pub ms: u128,
}

impl Step {
    pub fn by_rule(operation: &'static str, rule: &'static str) -> Self {
        Self {
            operation,
            target: None,
            detail: None,
            generated: false,
            confidence: 1.0,
            decision_source: rule,
            receipt: None,
            refusal: None,
            ms: 0,
        }
    }

    /// The operation, its target and its text.
    pub fn summary(&self) -> String {
        let target = self.target.iter().map(|target| target.title.clone());
        let detail = self.detail.iter().map(|detail| format!("← {}", quote_short(detail, 80)));
        let generated = self.generated.then(|| "(generated)".to_owned());
        [self.operation.to_owned()]
            .into_iter()
            .chain(target)
            .chain(detail)
            .chain(generated)
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Jev has no memory but this.
    pub fn recollection(&self) -> Value {
        let mut recollection = json!({"action": self.summary()});
        match &self.receipt {
            Some(Receipt { output: Some(output), .. }) => {
                recollection["result"] = prefix(&output.to_string(), 400).into()
            }
            None if self.target.is_some() => {
                recollection["result"] = self.refusal.as_deref().unwrap_or("not carried out").into()
            }
            _ => {}
        }
        recollection
    }
}

impl std::fmt::Display for Step {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.summary())?;
        match (&self.receipt, &self.refusal) {
            (Some(receipt), _) => write!(f, ": {receipt}"),
            (_, Some(refusal)) => write!(f, ": {refusal}"),
            _ if self.target.is_some() => write!(f, ": not sent"),
            _ => Ok(()),
        }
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
