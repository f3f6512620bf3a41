//! Input inside the driver's `run_script`.
//!
//! After a call by itself, the macOS driver watches for 300 ms for a window that takes the user's
//! focus. In a script it answers after 100 ms, and goes on watching meanwhile. `cua.call` sends a
//! token as it is, where `run_steps` would look for another element if the token were stale.

use serde_json::{Value, json};

use super::driver::Reply;

/// A script has 65,536 characters at most, and escaping may make six of one.
const MAX_VALUE_BYTES: usize = 10_000;
/// How a refusal begins, and the code that the same reply has outside a script.
const CODES: [(&str, &str); 5] = [
    ("element_token is stale", "stale_element_token"),
    ("Not opened:", "select_menu_would_raise_window"),
    ("set_value did not take", "write_not_applied"),
    ("The Electron AX target cannot", "background_unavailable"),
    ("Screen Sharing text input requires", "background_unavailable"),
];
/// How the driver's other refusals say that they are refusals.
const NOTHING_SENT: [&str; 8] = [
    "so nothing was sent",
    "so nothing was typed",
    "so nothing was written",
    ". Nothing was sent",
    ". Not dispatching",
    "so no key was sent",
    "; no key was dispatched",
    "so its menu command was not run",
];

/// A script's error has no code, so only calls whose refusals can be told by their words go in one.
pub fn suits(tool: &str, call: &Value) -> bool {
    let tools = ["click", "right_click", "set_value", "type_text", "press_key", "hotkey"];
    let length = call["value"].as_str().map_or(0, str::len);
    tools.contains(&tool)
        && length <= MAX_VALUE_BYTES
        && ["x", "scope", "delivery_mode"].iter().all(|name| call.get(name).is_none())
}

/// The arguments of a script that calls `tool` with each of `calls`, and stops at an error.
pub fn request(tool: &str, calls: &[Value]) -> Value {
    let ending = format!("return callEach(cua, {}, {});", json!(tool), json!(calls));
    json!({"script": ([include_str!("script.js"), &ending].concat())})
}

/// The reply that the last call would have given by itself. `None` if no call was made.
pub fn unwrapped(mut reply: Reply) -> Option<Reply> {
    if !reply.failed() {
        let data = reply.data["value"].take();
        return Some(Reply {
            text: data["text"].as_str().unwrap_or_default().into(),
            data,
            ..reply
        });
    }
    let calls = reply.data["driver_calls"].as_u64();
    if calls == Some(0) || (calls.is_none() && reply.stopped_before_acting()) {
        return None;
    }
    let error = &reply.data["error"];
    let Some((_, text)) = error["message"].as_str().and_then(|text| text.split_once(" failed: "))
    else {
        return Some(Reply { data: Value::Null, ..reply });
    };
    let refused = text.strip_prefix("Background input refused (").and_then(|it| it.split_once(')'));
    let known = CODES.iter().find(|(words, _)| text.starts_with(words));
    let data = match (refused, known) {
        (Some((code, _)), _) => json!({"code": code, "effect": "refused"}),
        (_, Some((_, code))) => json!({"code": code}),
        _ if !says_nothing_was_sent(text) => Value::Null,
        _ if text.contains("delivery_mode:\"foreground\"") => {
            json!({"code": "background_unavailable"})
        }
        _ => json!({"effect": "refused"}),
    };
    Some(Reply { is_error: true, text: text.into(), data, image: None })
}

/// What the driver quotes comes from the app, and proves nothing.
fn says_nothing_was_sent(text: &str) -> bool {
    text.split('"').step_by(2).any(|own| NOTHING_SENT.iter().any(|words| own.contains(words)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::command::Delivery;
    use crate::surface::desktop::macos::dialect::MACOS;

    #[test]
    fn an_error_in_a_script_is_a_refusal_only_where_its_words_say_so() {
        let table = [
            ("element_token is stale; read again", "Stale"),
            ("Background input refused (window_not_key): no", "NeedsForeground"),
            (
                "It is behind, so nothing was typed. Use delivery_mode:\"foreground\"",
                "NeedsForeground",
            ),
            ("It is a file's name, so nothing was written.", "Refused"),
            ("No option matching 'a' in it. Available: [b]", "NotFound"),
            ("set_value did not take: it shows its old value", "SuspectedNoop"),
            ("AXPress failed on \"Offline, so nothing was sent\"", "Unknown"),
            ("AX action failed with error -25204", "Unknown"),
        ];
        for (words, expected) in table {
            let error = json!({"code": "tool_error", "message": format!("click failed: {words}")});
            let data = json!({"driver_calls": 1, "error": error});
            let reply = unwrapped(Reply { is_error: true, data, ..Reply::default() }).unwrap();
            let verdict = match reply.delivery("click", true, &MACOS, &Default::default()) {
                Delivery::NotSent(refusal) => format!("{:?}", refusal.cause),
                Delivery::Sent(receipt) => format!("{:?}", receipt.effect),
            };
            assert_eq!(verdict, expected, "{words}");
        }
    }
}
