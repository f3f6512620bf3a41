//! What is known about a command that was sent.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::handle::HandleId;
use crate::error::Code;
use crate::failure::{Cause, Failure};
use crate::ui::{Maskable, Masker};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Seen to have happened.
    Confirmed,
    /// Delivered, with nothing to read back. Normal for a click.
    Unverifiable,
    /// Delivered, but what was read back differs from what was sent.
    Partial,
    /// Delivered, but nothing seems to have changed.
    SuspectedNoop,
    /// It may or may not have been delivered.
    #[serde(other)]
    Unknown,
}

/// What a command brought about, for its caller to use.
#[derive(Debug, Clone, PartialEq)]
pub enum Product {
    Handle(HandleId),
    /// Where a tab is after navigating.
    Address(String),
    File(PathBuf),
}

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Receipt {
    /// False when there was nothing to send.
    pub attempted: bool,
    /// The effect was confirmed. False does not mean that nothing was sent.
    pub executed: bool,
    pub effect: Effect,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delivery: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional, type = r#""unknown""#))]
    pub outcome: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What a page's tool or script returned.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional, type = "unknown"))]
    pub output: Option<serde_json::Value>,
    /// The text went, or may have gone, into a password field.
    #[serde(skip)]
    pub into_password: bool,
    /// It only opened a menu or pop-up, which has been seen to close again.
    #[serde(skip)]
    pub was_undone: bool,
    #[serde(skip)]
    pub product: Option<Product>,
    /// What got in the way after the command was sent. `reason` has its message.
    #[serde(skip)]
    pub setback: Option<Box<Failure>>,
}

impl Receipt {
    pub fn new(effect: Effect) -> Self {
        Self {
            attempted: true,
            executed: effect == Effect::Confirmed,
            effect,
            delivery: None,
            outcome: (effect == Effect::Unknown).then_some("unknown"),
            reason: None,
            output: None,
            into_password: false,
            was_undone: false,
            product: None,
            setback: None,
        }
    }

    pub fn sent() -> Self {
        Self::new(Effect::Unverifiable)
    }

    pub fn confirmed() -> Self {
        Self::new(Effect::Confirmed)
    }

    pub fn unknown(reason: impl Into<String>) -> Self {
        Self::new(Effect::Unknown).because(reason)
    }

    pub fn partial(reason: impl Into<String>) -> Self {
        Self::new(Effect::Partial).because(reason)
    }

    /// There was nothing to send.
    pub fn unneeded(effect: Effect, reason: &str) -> Self {
        Self { attempted: false, ..Self::new(effect).because(reason) }
    }

    pub fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }

    /// Notes a failure that came after the sending, and which therefore was no refusal.
    pub fn despite(self, mut failure: Failure) -> Self {
        if failure.code() == Code::Refused {
            failure.cause = Cause::Unavailable;
        }
        Self { reason: Some(failure.message.clone()), setback: Some(Box::new(failure)), ..self }
    }

    pub fn producing(self, product: Product) -> Self {
        Self { product: Some(product), ..self }
    }

    /// Replaces the verdict with one that rests on what was learnt since.
    pub fn revised(self, verdict: Self) -> Self {
        Self { delivery: self.delivery, into_password: self.into_password, ..verdict }
    }

    /// Withdraws a confirmation that rests on the wrong evidence.
    pub fn at_most_sent(self) -> Self {
        if self.executed { self.revised(Self::sent()) } else { self }
    }

    /// Whether going on without a look could act on a state that nobody intended.
    pub fn is_doubtful(&self) -> bool {
        !matches!(self.effect, Effect::Confirmed | Effect::Unverifiable)
    }
}

impl Maskable for Receipt {
    fn mask(&mut self, masker: &Masker) {
        self.reason = self.reason.as_deref().map(|reason| masker.message(reason).into_owned());
        self.output.mask(masker);
        if let Some(Product::Address(address)) = &mut self.product {
            address.mask(masker);
        }
        if let Some(setback) = &mut self.setback {
            setback.mask(masker);
        }
    }
}

impl std::fmt::Display for Receipt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self.effect {
            _ if !self.attempted => "nothing to send",
            Effect::Confirmed => "confirmed",
            Effect::Unverifiable => "sent",
            Effect::Partial => "sent, but the result is NOT exact; read before more input",
            Effect::SuspectedNoop => {
                "sent, but it seems to have had no effect; read before more input"
            }
            Effect::Unknown => "outcome UNKNOWN; do not repeat it before reading",
        })?;
        match &self.reason {
            Some(reason) => write!(f, " ({reason})"),
            None => Ok(()),
        }
    }
}
