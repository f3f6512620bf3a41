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
pub enum Command<'a> {
    Run {
        code: &'a str,
    },
    /// The outcome of the latest [`Event::Call`]. `displayed` covers the whole cell so far.
    Return {
        value: Value,
        displayed: bool,
    },
    Throw {
        error: Error,
    },
    /// Calls the function that the latest call was given. The reply is [`Event::Answer`].
    Ask {
        argument: Value,
    },
}

/// From the worker. It has at most one call outstanding.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Event {
    Ready,
    Write { text: String },
    Call(Call),
    Answer { yes: bool },
    Done { error: Option<String> },
}

/// A method call. Values that JSON lacks are objects with one `$` key: `$bytes` (base64),
/// `$function` (source) and `$undefined`. A returned `$handle` becomes an object with methods.
#[derive(Debug, Deserialize)]
pub struct Call {
    /// "cua", "clipboard", "nodeRepl" or a handle's name.
    pub receiver: String,
    pub method: String,
    pub args: Vec<Value>,
}
