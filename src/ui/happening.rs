//! What a page has done since it was last read, and that its elements no longer show.

use serde::Deserialize;

use super::text::quote_short;

#[derive(Debug, Clone, PartialEq)]
pub enum Happening {
    /// An alert with this text came and went.
    Alert(String),
    /// The page came with this HTTP status, which is no success.
    Status(u16),
    Errors(usize),
    FailedRequests(usize),
    Request(BrowserRequest),
}

/// Something that a page asks of the browser, which asks the user in turn.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum BrowserRequest {
    Print,
    Location,
    Notifications,
    Devices,
    Screen,
    Clipboard,
}

impl std::fmt::Display for Happening {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Alert(text) => write!(f, "An alert came and went: {}", quote_short(text, 300)),
            Self::Status(status) => write!(f, "The page came with HTTP status {status}."),
            Self::Errors(count) => write!(f, "Uncaught errors in the page: {count}."),
            Self::FailedRequests(count) => write!(f, "Requests that failed: {count}."),
            Self::Request(request) => {
                let wanted = match request {
                    BrowserRequest::Print => {
                        return f.write_str("The page asked to print. Nothing was printed.");
                    }
                    BrowserRequest::Location => "the user's location",
                    BrowserRequest::Notifications => "leave to send notifications",
                    BrowserRequest::Devices => "the camera or microphone",
                    BrowserRequest::Screen => "a view of the screen",
                    BrowserRequest::Clipboard => "the clipboard",
                };
                write!(
                    f,
                    "The page asked for {wanted}. If the browser prompts for that, only the user can answer."
                )
            }
        }
    }
}
