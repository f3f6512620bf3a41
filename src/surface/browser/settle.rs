//! Waiting for what input has set off.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::json;

use super::Tab;
use super::document::Document;
use crate::error::Result;

/// How long after an input its requests and frames are waited for.
const NETWORK_LIMIT: Duration = Duration::from_millis(1500);
/// Redirects can replace the document under a read several times over.
pub(super) const READ_ATTEMPTS: usize = 5;

/// Input whose effects no read has waited for yet.
#[derive(Clone, Copy)]
pub(super) struct Disturbance {
    at: Instant,
    scrolled: bool,
}

impl Tab {
    /// Notes that the page is about to change, so that the next read waits for it.
    pub(super) fn disturb(&self, scrolled: bool) {
        let mut unsettled = self.unsettled.lock();
        if unsettled.is_none() {
            // Requests that were already open, such as long polls, are not effects of ours.
            self.page.send_modify(|page| page.requests.clear());
        }
        *unsettled = Some(Disturbance {
            at: Instant::now(),
            scrolled: scrolled || unsettled.is_some_and(|earlier| earlier.scrolled),
        });
    }

    /// Waits for the effects of input: navigation, requests, then changes to the document.
    pub(super) async fn settle(&self) -> Result<()> {
        self.settle_reading(false).await.map(drop)
    }

    /// Like [`Self::settle`]. With `reads`, a document that had to be waited for also gives its
    /// content, which saves a round trip.
    pub(super) async fn settle_reading(
        &self,
        reads: bool,
    ) -> Result<Option<(Arc<Document>, String)>> {
        let disturbance = *self.unsettled.lock();
        self.await_navigation().await;
        let Some(Disturbance { mut at, scrolled }) = disturbance else { return Ok(None) };
        let mut content = None;
        for attempt in 0..READ_ATTEMPTS {
            self.wait_until(NETWORK_LIMIT.saturating_sub(at.elapsed()), |page| !page.is_busy())
                .await;
            self.ensure_usable()?;
            let (navigations, answers) = {
                let page = self.page.borrow();
                (page.navigations, page.answers)
            };
            // A page that was still changing once may well be so again.
            let reads = reads && attempt == 0;
            let settled = async {
                let document = self.main_document().await.ok()?;
                let read = self.demand(&document, "settle", json!([scrolled, reads]), None).await;
                Some((document, read.ok().flatten()?))
            };
            let read = settled.await;
            if self.await_navigation().await || self.page.borrow().navigations != navigations {
                at = Instant::now();
            } else if !self.page.borrow().is_busy() || at.elapsed() > NETWORK_LIMIT {
                // The page may have acted on an answer since it was read.
                content = read.filter(|_| self.page.borrow().answers == answers);
                break;
            }
        }
        *self.unsettled.lock() = None;
        Ok(content)
    }
}
