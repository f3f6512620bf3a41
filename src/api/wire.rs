//! Values that JSON lacks, as the script's side of the worker protocol spells them.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::command::HandleId;
use crate::image::Image;

/// What a method is called on.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Receiver {
    Cua,
    Clipboard,
    Computer,
    NodeRepl,
    Handle(HandleId),
    Dialog(HandleId),
    /// These are parts of a tab.
    Dev(HandleId),
    Playwright(HandleId),
    Keyboard(HandleId),
    Mouse(HandleId),
    Chooser {
        handle: HandleId,
        id: u64,
    },
    Locator(Located),
}

/// A locator: its tab, and each call by which it was narrowed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Located {
    pub handle: HandleId,
    pub chain: Vec<Link>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Link {
    pub method: String,
    pub args: Vec<Value>,
}

impl Receiver {
    pub fn handle(&self) -> Option<&HandleId> {
        use Receiver::*;
        match self {
            Cua | Clipboard | Computer | NodeRepl => None,
            Handle(handle)
            | Dialog(handle)
            | Dev(handle)
            | Playwright(handle)
            | Keyboard(handle)
            | Mouse(handle)
            | Chooser { handle, .. }
            | Locator(Located { handle, .. }) => Some(handle),
        }
    }
}

/// The locator that an argument is, if it is one.
pub fn located(value: &Value) -> Option<Located> {
    Located::deserialize(value.get("$locator")?).ok()
}

/// An object with these fields, whose methods are the receiver's.
pub fn object(receiver: Receiver, fields: Value) -> Value {
    json!({"$handle": receiver, "fields": fields})
}

pub fn undefined() -> Value {
    json!({"$undefined": true})
}

pub fn is_undefined(value: &Value) -> bool {
    value.get("$undefined").is_some()
}

pub fn bytes(image: &Image) -> Value {
    json!({"$bytes": image.base64})
}

/// Data from a page. The wrapper keeps its own "$" keys from being taken for ours.
pub fn data(value: Option<Value>) -> Value {
    value.map_or_else(undefined, |value| json!({"$json": value}))
}

/// What a page's script returned: its data, then the places in that which JSON has no form for.
pub fn evaluated(output: Option<Value>) -> Value {
    let mut output = output.unwrap_or_default();
    match output.get_mut(0).map(Value::take) {
        Some(data) => json!({"$json": data, "kinds": output.get(1).unwrap_or(&json!([]))}),
        None => undefined(),
    }
}
