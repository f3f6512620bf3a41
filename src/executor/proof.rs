//! Checking `expect` against what a person could really see.

use std::time::Duration;

use futures::future::join_all;

use super::polling::Polling;
use super::view::View;
use crate::failure::Result;
use crate::ui::text::has_phrase;
use crate::ui::{Expect, Finding, Outside, Snapshot, passages_with};

/// How many places with the expected words are checked for being seen.
const MAX_PASSAGES: usize = 200;

impl View {
    /// `snapshot` must be this view's latest read.
    pub async fn check(&self, expect: &Expect, snapshot: &Snapshot) -> Finding {
        match (snapshot.unmasked().compare(|real| expect.check_state(real)), &expect.text) {
            (Finding::Fails, _) => Finding::Fails,
            (_, Some(phrase)) if !self.shows(phrase, snapshot).await => Finding::Fails,
            (finding, _) => finding,
        }
    }

    /// Reads until `expect` holds or `limit` has passed.
    pub async fn await_expectation(&mut self, expect: &Expect, limit: Duration) -> Result<()> {
        let mut polling = Polling::new(limit);
        let mut snapshot = self.current().await?;
        while self.check(expect, &snapshot).await != Finding::Holds && polling.pause().await {
            snapshot = self.read().await?;
        }
        Ok(())
    }

    async fn shows(&self, phrase: &str, snapshot: &Snapshot) -> bool {
        let real = snapshot.unmasked();
        if real.compare(|real| has_phrase(&real.title, phrase)) {
            return true;
        }
        let passages = real.compare(|real| passages_with(phrase, real));
        for passage in passages.into_iter().take(MAX_PASSAGES) {
            let seen =
                snapshot.elements[passage].iter().map(|element| self.surface.seen_text(element));
            let seen: Outside<Vec<_>> = join_all(seen).await.into_iter().collect();
            if seen.compare(|seen| has_phrase(&seen.join(" "), phrase)) {
                return true;
            }
        }
        false
    }
}
