//! A page's console messages and uncaught errors, as text.

use serde::Deserialize;
use serde_json::Value;

use super::recent::{bounded, timestamp};
use crate::ui::{LogEntry, LogLevel};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ConsoleCall {
    r#type: String,
    args: Vec<Remote>,
    timestamp: f64,
    stack_trace: Option<Stack>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Thrown {
    timestamp: f64,
    exception_details: Exception,
}

/// Something that the browser itself says, such as that it has blocked a script.
#[derive(Deserialize)]
pub struct BrowserMessage {
    level: String,
    text: String,
    timestamp: f64,
    #[serde(default)]
    pub url: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Exception {
    text: String,
    #[serde(default)]
    url: String,
    exception: Option<Remote>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stack {
    call_frames: Vec<CallFrame>,
}

#[derive(Deserialize)]
struct CallFrame {
    url: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Remote {
    r#type: String,
    subtype: String,
    value: Value,
    description: Option<String>,
    preview: Option<Preview>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Preview {
    overflow: bool,
    properties: Vec<PreviewField>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct PreviewField {
    name: String,
    r#type: String,
    value: String,
}

impl Remote {
    pub fn text(&self) -> String {
        match (&self.value, &self.preview, &*self.subtype) {
            (Value::String(text), ..) => text.clone(),
            (_, Some(Preview { overflow, properties }), kind @ ("" | "array")) => {
                let fields = properties.iter().map(|field| match kind {
                    "array" => field.text(),
                    _ => format!("{}: {}", field.name, field.text()),
                });
                let fields: Vec<_> = fields.chain(overflow.then(|| "…".into())).collect();
                let [open, close] = if kind == "array" { ["[", "]"] } else { ["{", "}"] };
                format!("{open}{}{close}", fields.join(", "))
            }
            _ if self.r#type == "undefined" => "undefined".into(),
            (value, ..) => self.description.clone().unwrap_or_else(|| value.to_string()),
        }
    }
}

impl PreviewField {
    /// The browser cuts the middle out of a long value, perhaps through a secret, so the words on
    /// both sides of the cut go too.
    fn text(&self) -> String {
        let is_in_word = |c: char| !c.is_whitespace();
        let value = match self.value.split_once('…') {
            Some((start, end)) => {
                format!(
                    "{}…{}",
                    start.trim_end_matches(is_in_word),
                    end.trim_start_matches(is_in_word)
                )
            }
            None => self.value.clone(),
        };
        if self.r#type == "string" { format!("\"{value}\"") } else { value }
    }
}

fn entry(level: &str, message: String, ms: f64, url: String) -> LogEntry {
    let level = match level {
        "error" | "assert" => LogLevel::Error,
        "warning" => LogLevel::Warn,
        "info" => LogLevel::Info,
        "debug" | "verbose" => LogLevel::Debug,
        _ => LogLevel::Log,
    };
    LogEntry { level, message: bounded(message), timestamp: timestamp(ms), url: bounded(url) }
}

/// The arguments as the console shows them, with each put where the first has a mark such as `%s`.
fn formatted(arguments: &[Remote]) -> String {
    let mut rest = arguments.iter().map(Remote::text);
    let pattern = rest.next().unwrap_or_default();
    let mut pieces = pattern.split('%');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_mark = piece.starts_with(['s', 'd', 'i', 'f', 'o', 'O', 'c']);
        match is_mark.then(|| rest.next()).flatten() {
            // That one takes a style.
            Some(_) if piece.starts_with('c') => text += &piece[1..],
            Some(value) => text.extend([&value, &piece[1..]]),
            None => text.extend(["%", piece]),
        }
    }
    rest.fold(text, |text, value| format!("{text} {value}"))
}

impl From<ConsoleCall> for LogEntry {
    fn from(call: ConsoleCall) -> Self {
        let caller = call.stack_trace.and_then(|stack| stack.call_frames.into_iter().next());
        let url = caller.map(|frame| frame.url).unwrap_or_default();
        entry(&call.r#type, formatted(&call.args), call.timestamp, url)
    }
}

impl From<Thrown> for LogEntry {
    fn from(Thrown { timestamp, exception_details: thrown }: Thrown) -> Self {
        let what = thrown.exception.as_ref().map(Remote::text).unwrap_or_default();
        entry("error", format!("{} {what}", thrown.text).trim_end().into(), timestamp, thrown.url)
    }
}

impl From<BrowserMessage> for LogEntry {
    fn from(message: BrowserMessage) -> Self {
        entry(&message.level, message.text, message.timestamp, message.url)
    }
}
