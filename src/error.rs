//! The one error type: a code for programs and a message for people.

use serde::Serialize;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. The message names the cause and the next step.
///
/// An `Error` from an input method means that the input was not sent. Input whose
/// outcome is uncertain is a receipt, never an error.
#[derive(Debug, Clone, thiserror::Error, Serialize)]
#[error("{message}")]
pub struct Error {
    pub code: Code,
    pub message: String,
}

/// Why a call failed or a run ended. Scripts see it as `error.code` or `result.code`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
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

/// Builds an [`Error`] from a code and a format string.
macro_rules! fault {
    ($code:ident, $($message:tt)+) => {
        $crate::error::Code::$code.error(format!($($message)+))
    };
}

/// Returns early with [`fault!`].
macro_rules! bail {
    ($($fault:tt)+) => {
        return Err($crate::error::fault!($($fault)+))
    };
}

pub(crate) use {bail, fault};
