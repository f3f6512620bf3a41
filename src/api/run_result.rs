//! The loop's outcome, as a script receives it and as it is displayed.

use serde::Serialize;

use super::advice::{place_line, reason};
use crate::act::{Outcome, Status};
use crate::error::Code;
use crate::event::{Candidate, Step};
use crate::jev::Usage;
use crate::place::WindowId;
use crate::ui::{Element, Masker, Snapshot};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RunResult<'a> {
    status: Status,
    #[cfg_attr(test, ts(type = "string"))]
    code: Code,
    pub reason: String,
    history: &'a [Step],
    /// What Jev was weighing when it handed off, likeliest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    candidates: Option<&'a [Candidate]>,
    /// The element that needs confirmation or text.
    #[serde(skip_serializing_if = "Option::is_none")]
    element: Option<u64>,
    #[serde(flatten)]
    usage: Usage,
    ms: u128,
    /// The state after the last input, if it could be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    observation: Option<Observation<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Observation<'a> {
    target: Observed<'a>,
    snapshot_id: &'a str,
    app_name: &'a str,
    window_title: &'a str,
    elements: &'a [Element],
    complete: bool,
    degraded: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Observed<'a> {
    Window(WindowId),
    Page { url: &'a str },
}

impl<'a> RunResult<'a> {
    pub fn new(outcome: &'a Outcome, masker: &Masker) -> Self {
        let mut reason = reason(&outcome.ending);
        if let Some(place) = &outcome.place {
            reason = format!("{reason} It ended in {}", place_line(place));
        }
        Self {
            status: outcome.ending.status(),
            code: outcome.ending.code(),
            reason: masker.message(&reason).into_owned(),
            history: &outcome.history,
            candidates: Some(&outcome.candidates[..]).filter(|all| !all.is_empty()),
            element: outcome.element,
            usage: outcome.usage,
            ms: outcome.ms,
            observation: outcome.observation.as_deref().map(Observation::new),
        }
    }
}

impl<'a> Observation<'a> {
    fn new(seen: &'a Snapshot) -> Self {
        let url = seen.url.as_deref().unwrap_or_default();
        Self {
            target: seen.window.map_or(Observed::Page { url }, Observed::Window),
            snapshot_id: &seen.id,
            app_name: &seen.app,
            window_title: &seen.title,
            elements: &seen.elements,
            complete: seen.partial.is_none() && seen.degraded.is_none(),
            degraded: seen.degraded.is_some(),
        }
    }
}

impl std::fmt::Display for RunResult<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} [{}]: {}", self.status, self.code, self.reason)?;
        for step in self.history {
            write!(f, "\n- {step}")?;
        }
        for candidate in self.candidates.unwrap_or_default() {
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
