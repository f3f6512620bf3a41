//! Learning from a document's guard what became of an input.

use std::pin::pin;
use std::time::Duration;

use futures::future::{join, join_all};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::timeout;

use super::Tab;
use super::connection::Ignored;
use super::document::{Document, Refusal};
use crate::error::Result;

/// How long the page is given to say by itself that an input is over.
const GRACE: Duration = Duration::from_millis(2);

/// What a guard saw of an input.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Arrival {
    Hit,
    /// It was headed elsewhere, and was stopped.
    Miss,
    /// The element was pressed, but had moved by the release.
    Slipped,
}

/// The events by which a page can tell that all of an input has arrived.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Ending {
    event: &'static str,
    count: usize,
}

impl Ending {
    pub const INSERTION: Self = Self { event: "beforeinput", count: 1 };

    pub fn keys(count: usize) -> Self {
        Self { event: "keyup", count }
    }

    pub fn clicks(count: u8) -> Self {
        Self { event: "pointerup", count: count.into() }
    }
}

/// A script's answer: the outer error is the call's, and the inner one the script's.
pub(super) type Answer<T> = Result<Result<T, Refusal>>;

impl Tab {
    /// Calls a method of the script once the input that is about to be sent is over. Asking ahead
    /// saves a round trip. Await the answer only after the browser has acknowledged the input.
    pub(super) fn ask_after<'a, T: DeserializeOwned + 'a>(
        &'a self,
        ending: Ending,
        document: &'a Document,
        method: &str,
        args: Value,
    ) -> impl Future<Output = Answer<T>> + use<'a, T> {
        let answer = self.ask(document, "after", json!([ending, method, args]));
        async move {
            let mut answer = pin!(answer);
            if let Ok(answer) = timeout(GRACE, &mut answer).await {
                return answer;
            }
            drop(self.ask::<Ignored>(document, "hurry", json!([])));
            answer.await
        }
    }

    /// Stands down the guards of `document` and those around it. `None` if none saw any input.
    pub(super) async fn disarm(&self, document: &Document) -> Option<Arrival> {
        self.arrival(document, self.ask(document, "disarm", json!([]))).await
    }

    /// Like [`Self::disarm`], when `document` itself has already been asked.
    pub(super) async fn arrival(
        &self,
        document: &Document,
        own: impl Future<Output = Answer<Option<Arrival>>>,
    ) -> Option<Arrival> {
        let outer: Vec<_> =
            document.ancestors().map(|(outer, _)| self.ask(outer, "disarm", json!([]))).collect();
        // Once a navigation has begun, the browser holds our calls until the server answers.
        let (own, outer) = tokio::select! {
            biased;
            verdicts = join(own, join_all(outer)) => verdicts,
            Some(()) = self.wait_for(Duration::MAX, |page| page.navigating.then_some(())) => return Some(Arrival::Hit),
        };
        // A document that has gone, or is showing a dialog, did so because of the input.
        [own].into_iter().chain(outer).find_map(|verdict| match verdict {
            Ok(Ok(verdict)) => verdict,
            _ => Some(Arrival::Hit),
        })
    }
}
