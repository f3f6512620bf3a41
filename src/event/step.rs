//! One step of a run, and how it is put into words.

use serde::Serialize;
use serde_json::{Value, json};

use crate::command::Receipt;
use crate::ui::text::{prefix, quote_short};
use crate::ui::{Element, Role};

/// The kinds of step. These are also the names that a model chooses among.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "UPPERCASE")]
pub enum Operation {
    Click,
    Hover,
    Drag,
    Type,
    Select,
    Key,
    Scroll,
    Upload,
    Back,
    Tool,
    Navigate,
    /// Accepting a page's dialog.
    Accept,
    Wait,
    Done,
    Blocked,
}

impl std::fmt::Display for Operation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// The model or the rule that decided on a step.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum DecisionSource {
    Jev,
    Chat,
    Label,
    Readiness,
    Postcondition,
    Dialog,
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Candidate {
    pub index: u64,
    #[cfg_attr(test, ts(type = "string"))]
    pub role: Role,
    pub label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability: Option<f64>,
    #[serde(skip)]
    pub title: String,
    /// The same in the words that a model is shown.
    #[serde(skip)]
    in_words: String,
}

impl Candidate {
    pub fn new(element: &Element, probability: impl Into<Option<f64>>) -> Self {
        let Element { index, role, label, .. } = element;
        Self {
            index: *index,
            role: role.clone(),
            label: label.clone(),
            probability: probability.into(),
            title: element.title(),
            in_words: match element.context.as_str() {
                "" => format!("[{index}] {}", element.name_in_words(80)),
                near => {
                    format!(
                        "[{index}] {} near {}",
                        element.name_in_words(80),
                        quote_short(near, 80)
                    )
                }
            },
        }
    }
}

/// A decision, and the receipt if it led to input.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub operation: Operation,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Candidate>,
    /// The text, key, direction or tool call. A secret is masked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// A language model wrote the text.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<bool>"))]
    pub generated: bool,
    /// A chat model has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    pub decision_source: DecisionSource,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receipt: Option<Receipt>,
    /// Why nothing was sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
    pub ms: u128,
    #[serde(skip)]
    pub is_input: bool,
    /// What the next read showed to have changed.
    #[serde(skip)]
    pub change: Option<String>,
}

impl Step {
    pub fn new(operation: Operation, decision_source: DecisionSource) -> Self {
        Self {
            operation,
            target: None,
            detail: None,
            generated: false,
            confidence: (decision_source != DecisionSource::Chat).then_some(1.0),
            decision_source,
            receipt: None,
            refusal: None,
            ms: 0,
            is_input: false,
            change: None,
        }
    }

    /// Whether it called for input that was not sent.
    pub fn was_withheld(&self) -> bool {
        self.is_input && self.receipt.is_none()
    }

    /// The operation, its target and its text.
    pub fn summary(&self) -> String {
        self.summary_with(|target| &target.title)
    }

    fn summary_with(&self, name: fn(&Candidate) -> &String) -> String {
        let target = self.target.iter().map(|target| name(target).clone());
        let detail = self.detail.iter().map(|detail| format!("← {}", quote_short(detail, 80)));
        let generated = self.generated.then(|| "(generated)".to_owned());
        [self.operation.to_string()]
            .into_iter()
            .chain(target)
            .chain(detail)
            .chain(generated)
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// How the step is recalled to a model, which has no other memory.
    pub fn recollection(&self) -> Value {
        let mut recollection = json!({"action": self.summary_with(|target| &target.in_words)});
        if let Some(change) = &self.change {
            recollection["change"] = change.as_str().into();
        }
        match &self.receipt {
            Some(Receipt { output: Some(output), .. }) => {
                recollection["result"] = prefix(&output.to_string(), 400).into()
            }
            Some(Receipt { was_undone: true, reason: Some(reason), .. }) => {
                recollection["result"] = prefix(reason, 400).into()
            }
            None if self.was_withheld() => {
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
            _ if self.was_withheld() => write!(f, ": not sent"),
            _ => Ok(()),
        }
    }
}
