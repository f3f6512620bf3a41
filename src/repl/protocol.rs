//! The messages between the server and its worker: one JSON value a line.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::Error;

pub const MAX_MESSAGE_BYTES: usize = 16 << 20;
/// The worker's exit status when its heap is full.
pub const OUT_OF_MEMORY: i32 = 70;

/// From the server.
#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ToWorker<'a> {
    Run {
        code: &'a str,
    },
    /// The outcome of a [`FromWorker::Call`]. `displayed` covers the whole cell so far.
    Return {
        id: u64,
        value: Value,
        displayed: bool,
    },
    Throw {
        id: u64,
        error: Error,
    },
    /// The call is only waiting now, so those behind it may be sent.
    Waiting {
        id: u64,
    },
    /// Calls the function that the call under way was given. The reply is [`FromWorker::Answer`].
    Ask {
        argument: Value,
    },
    /// Ends the cell where it is, if there is one. The reply is [`FromWorker::Stopped`].
    Stop,
}

/// From the worker.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum FromWorker {
    Ready,
    Write { text: String },
    Call(Call),
    Answer { yes: bool },
    Done { error: Option<String> },
    Stopped,
}

/// A method call. Values that JSON lacks are objects with one `$` key: `$bytes` (base64),
/// `$function` (source), `$regexp` (source, with `flags`), `$locator` and `$undefined`. A returned
/// `$handle` becomes an object with methods.
#[derive(Debug, Deserialize)]
pub struct Call {
    pub id: u64,
    /// The name of a global, or what the server gave as a `$handle`.
    pub receiver: Value,
    pub method: String,
    pub args: Vec<Value>,
}
