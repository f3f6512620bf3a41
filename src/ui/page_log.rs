//! What a developer wants to know of a page: its console, and its requests.

use serde::{Deserialize, Serialize};

use super::mask::{Maskable, Masker};

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LogEntry {
    pub level: LogLevel,
    pub message: String,
    pub timestamp: String,
    /// The script that it came from, or else the page.
    pub url: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum LogLevel {
    Debug,
    Info,
    Log,
    #[serde(alias = "warning")]
    Warn,
    Error,
}

/// It has no headers or body, which is where a login would be.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RequestEntry {
    pub method: String,
    pub url: String,
    /// Such as "document", "script" or "fetch".
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// Why it got no whole answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// How long it took, once it has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ms: Option<u32>,
    pub timestamp: String,
}

impl RequestEntry {
    pub const ABORTED: &str = "net::ERR_ABORTED";

    /// One that the page called off has not failed.
    pub fn has_failed(&self) -> bool {
        self.status.is_some_and(|status| status >= 400)
            || self.error.as_ref().is_some_and(|error| error != Self::ABORTED)
    }
}

impl Maskable for LogEntry {
    fn mask(&mut self, masker: &Masker) {
        self.message.mask(masker);
        self.url.mask(masker);
    }
}

impl Maskable for RequestEntry {
    fn mask(&mut self, masker: &Masker) {
        self.url.mask(masker);
    }
}
