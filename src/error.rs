//! The error that leaves the library: a code for programs and a message for people.

use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure as it is shown. The message names the cause and the next step.
#[derive(Debug, Clone, thiserror::Error, Serialize)]
#[error("{message}")]
pub struct Error {
    pub code: Code,
    pub message: String,
}

/// Why a call failed or a run ended. Scripts see it as `error.code` or `result.code`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Code {
    InvalidArgument,
    Limit,
    NotFound,
    Ambiguous,
    Stale,
    Refused,
    NeedsForeground,
    NeedsRead,
    Unsupported,
    Unavailable,
    Closed,
    Timeout,
    Cancelled,

    NoKey,
    Unauthorized,
    RateLimited,
    ModelTimeout,
    ModelUnreachable,
    ModelUnavailable,
    ModelRejected,
    ModelRefused,
    BadResponse,
    InvalidAnswer,

    Matched,
    Acted,
    Unverified,
    LowConfidence,
    NeedsConfirmation,
    MissingInput,
    GenerationError,
    NoMatch,
    Blocked,
    Repeating,
    PageNotReady,
    ExpectFailed,
    Opened,
    UnknownOutcome,
    MaxSteps,
    Deadline,
}

impl Code {
    pub fn error(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into() }
    }
}

impl std::fmt::Display for Code {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}
