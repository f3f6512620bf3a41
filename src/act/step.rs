//! One step of a run, and how it is put into words.

use serde::Serialize;
use serde_json::{Value, json};

use super::decide::Move;
use crate::surface::Intent;
use crate::ui::text::{prefix, quote_short};
use crate::ui::{Element, MASK, Masker, Receipt, Role};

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
    #[serde(skip)]
    pub is_input: bool,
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
            is_input: false,
        }
    }

    /// A step that `source` chose, and that calls for input.
    pub(super) fn of(chosen: &Move, source: &'static str, masker: &Masker) -> Self {
        let is_password = chosen.element.as_ref().is_some_and(Element::is_password);
        let detail = match &chosen.intent {
            Intent::SetValue(_) | Intent::Type(_) | Intent::Paste(_) if is_password => {
                Some(MASK.into())
            }
            Intent::SetValue(text) | Intent::Type(text) | Intent::Paste(text) => Some(text.clone()),
            Intent::Key(chord) if is_password && chord.character().is_some() => Some(MASK.into()),
            Intent::Key(chord) => Some(chord.to_string()),
            Intent::Scroll(direction, _) => Some(direction.to_string()),
            Intent::CallTool(name, input) => Some(format!("{name} {input}")),
            _ => None,
        };
        Self {
            target: chosen.element.as_ref().map(|element| Candidate::new(element, None)),
            detail: detail.map(|detail| masker.text(&detail).into_owned()),
            generated: chosen.generated,
            is_input: true,
            ..Self::by_rule(operation_name(chosen), source)
        }
    }

    /// Whether it called for input that was not sent.
    pub fn was_withheld(&self) -> bool {
        self.is_input && self.receipt.is_none()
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

fn operation_name(chosen: &Move) -> &'static str {
    match &chosen.intent {
        Intent::Click(_) => "CLICK",
        Intent::Hover => "HOVER",
        Intent::Scroll(..) => "SCROLL",
        Intent::SetValue(_)
            if chosen.element.as_ref().is_some_and(|element| !element.role.is_editable()) =>
        {
            "SELECT"
        }
        Intent::SetValue(_) | Intent::Type(_) | Intent::Paste(_) => "TYPE",
        Intent::Key(_) => "KEY",
        Intent::SetFiles(_) => "UPLOAD",
        Intent::Back => "BACK",
        Intent::CallTool(..) => "TOOL",
    }
}
