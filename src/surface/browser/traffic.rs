//! The requests that a tab has made.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::recent::{MAX_ENTRIES, Recent};
use crate::access::Access;
use crate::ui::RequestEntry;

#[derive(Default)]
pub struct Traffic {
    requests: Recent<Request>,
    open: HashSet<String>,
    last_change: Option<Instant>,
}

struct Request {
    id: String,
    started: Instant,
    entry: RequestEntry,
}

/// The browser asks every site for an icon, whether or not its page has one.
pub fn is_default_icon(url: &str) -> bool {
    url.ends_with("/favicon.ico")
}

impl Traffic {
    /// `places` are the addresses of the page and the frame that made it.
    pub fn begin(&mut self, id: &str, entry: RequestEntry, places: [&str; 2]) {
        if entry.url.starts_with("data:") || is_default_icon(&entry.url) {
            return;
        }
        // An event stream stays open for as long as its page does.
        if entry.kind != "eventsource" && self.open.len() < MAX_ENTRIES {
            self.open.insert(id.into());
        }
        let (bytes, started) = (entry.url.len(), Instant::now());
        self.requests.add(Request { id: id.into(), started, entry }, bytes, places);
        self.last_change = Some(started);
    }

    pub fn answer(&mut self, id: &str, status: u16) {
        if let Some(request) = self.requests.latest_mut(|request| request.id == id) {
            request.entry.status = Some(status);
        }
    }

    pub fn end(&mut self, id: &str, error: Option<String>) {
        if self.open.remove(id) {
            self.last_change = Some(Instant::now());
        }
        if let Some(Request { entry, started, .. }) = self.requests.latest_mut(|it| it.id == id) {
            entry.ms = Some(started.elapsed().as_millis() as u32);
            // The browser drops the body of an answer that nobody reads, and calls that aborted.
            entry.error = error.filter(|it| entry.status.is_none() || it != RequestEntry::ABORTED);
        }
    }

    /// The requests of the old page end with it, and the browser does not always say so.
    pub fn turn_page(&mut self) {
        self.open.clear();
    }

    pub fn is_idle_for(&self, time: Duration) -> bool {
        self.open.is_empty() && self.last_change.is_none_or(|at| at.elapsed() >= time)
    }

    pub fn entries(&self, access: &Access) -> Vec<RequestEntry> {
        self.requests.allowed(access).map(|request| request.entry.clone()).collect()
    }
}
