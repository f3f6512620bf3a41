//! The focus, and keys, in a tab.

use std::sync::Arc;

use futures::future::try_join_all;
use serde_json::json;

use super::connection::Ignored;
use super::document::Document;
use super::guard;
use super::protocol::{Arrival, Call, Focus, LastEvent, Purpose};
use super::script::{self, require};
use super::session::{Session, interruption};
use crate::command::{Delivery, Receipt, or_refuse, refuse};
use crate::failure::Result;
use crate::ui::{Chord, Element, Key, Modifiers};

/// Each key with its `KeyboardEvent.key` and Windows virtual-key code.
const NAMED_KEYS: [(Key, &str, u32); 13] = [
    (Key::Return, "Enter", 13),
    (Key::Tab, "Tab", 9),
    (Key::Escape, "Escape", 27),
    (Key::Backspace, "Backspace", 8),
    (Key::Delete, "Delete", 46),
    (Key::Up, "ArrowUp", 38),
    (Key::Down, "ArrowDown", 40),
    (Key::Left, "ArrowLeft", 37),
    (Key::Right, "ArrowRight", 39),
    (Key::Home, "Home", 36),
    (Key::End, "End", 35),
    (Key::PageUp, "PageUp", 33),
    (Key::PageDown, "PageDown", 34),
];
#[rustfmt::skip]
const SYMBOL_KEYS: [(char, &str, u32); 11] = [
    ('`', "Backquote", 192), ('-', "Minus", 189), ('=', "Equal", 187), ('[', "BracketLeft", 219),
    (']', "BracketRight", 221), ('\\', "Backslash", 220), (';', "Semicolon", 186), ('\'', "Quote", 222),
    (',', "Comma", 188), ('.', "Period", 190), ('/', "Slash", 191),
];

pub fn modifier_bits(session: &Session, modifiers: Modifiers) -> u8 {
    let Modifiers { alt, control, meta, shift, .. } = modifiers.resolved(session.link.on_mac);
    u8::from(alt) | u8::from(control) << 1 | u8::from(meta) << 2 | u8::from(shift) << 3
}

/// The keys that go to the start and to the end of a text, with Cmd or Ctrl held.
pub fn text_edges(session: &Session) -> (Key, Key) {
    if session.link.on_mac { (Key::Up, Key::Down) } else { (Key::Home, Key::End) }
}

/// Focuses `element`, or finds the focus, and arms the guard there.
/// A `retry` first lets the page finish moving the focus itself.
pub async fn focus(
    session: &Session,
    element: Option<&Element>,
    purpose: Purpose,
    retry: bool,
) -> Result<(Arc<Document>, Focus)> {
    let Some(element) = element else { return find_focus(session).await };
    let (document, id) = script::find(session, element)?;
    let focus =
        require(session, &document, Call::Focus { id, purpose, retry }, Some(element)).await?;
    for (outer, frame) in document.ancestors() {
        let guarding = Call::GuardAroundFrame { id: *frame };
        if let Err(failure) = require::<Ignored>(session, outer, guarding, Some(element)).await {
            guard::disarm(session, &document).await;
            return Err(failure);
        }
    }
    Ok((document, focus))
}

async fn find_focus(session: &Session) -> Result<(Arc<Document>, Focus)> {
    let mut document = script::main_document(session).await?;
    loop {
        match require(session, &document, Call::DescribeFocus, None).await? {
            Focus { frame: Some(frame), .. } => {
                document = script::inner_document(session, &document, frame).await?
            }
            focus => return Ok((document, focus)),
        }
    }
}

pub async fn press(session: &Session, element: Option<&Element>, chord: Chord) -> Delivery {
    let guarded = match element {
        Some(_) => Some(or_refuse!(focus(session, element, Purpose::Press, false).await).0),
        None => None,
    };
    let arrival = guard::watch(session, guarded.as_deref(), LastEvent::keys(1));
    let interrupted = interruption(send_keys(session, [chord]).await);
    Delivery::Sent(match (interrupted, arrival.await) {
        (_, Some(Arrival::Miss)) => refuse!(
            Refused,
            "The page moved the focus away, so the key was not pressed. Read it and try again."
        ),
        (Some(receipt), _) => receipt,
        (None, None) => guard::unseen(),
        (None, Some(Arrival::Overheard)) => guard::overheard(),
        (None, Some(Arrival::Hit | Arrival::Slipped)) => Receipt::sent(),
    })
}

pub async fn send_keys(session: &Session, chords: impl IntoIterator<Item = Chord>) -> Result<()> {
    let mut events = Vec::new();
    for chord in chords {
        let (key, code, virtual_key) = key_names(chord);
        let mut event = json!({"type": "keyUp", "key": key, "code": code, "windowsVirtualKeyCode": virtual_key, "modifiers": modifier_bits(session, chord.modifiers)});
        let release = event.clone();
        let text = if chord.key == Key::Return { Some('\r') } else { chord.character() };
        match text.filter(|_| !chord.modifiers.make_shortcut()) {
            Some(text) => {
                (event["type"], event["text"]) = ("keyDown".into(), text.to_string().into())
            }
            None => event["type"] = "rawKeyDown".into(),
        }
        if let Some(command) = mac_command(chord).filter(|_| session.link.on_mac) {
            event["commands"] = json!([command]);
        }
        events
            .extend([event, release].map(|event| {
                session.call::<Ignored>(&session.id, "Input.dispatchKeyEvent", event)
            }));
    }
    try_join_all(events).await.map(drop)
}

/// `KeyboardEvent.key`, `KeyboardEvent.code` and the virtual-key code.
fn key_names(chord: Chord) -> (String, String, u32) {
    let character = || chord.character().map(String::from).unwrap_or_default();
    match chord.key {
        Key::Space => (character(), "Space".into(), 32),
        Key::Function(number) => {
            (format!("F{number}"), format!("F{number}"), 111 + u32::from(number))
        }
        Key::Char(c) => match SYMBOL_KEYS.iter().find(|(symbol, ..)| *symbol == c) {
            Some((_, code, virtual_key)) => (character(), (*code).into(), *virtual_key),
            None => {
                let (kind, upper) =
                    (if c.is_ascii_digit() { "Digit" } else { "Key" }, c.to_ascii_uppercase());
                (character(), format!("{kind}{upper}"), upper.into())
            }
        },
        named => {
            let (_, name, virtual_key) =
                NAMED_KEYS.iter().find(|(key, ..)| *key == named).expect("listed");
            ((*name).into(), (*name).into(), *virtual_key)
        }
    }
}

/// On macOS the system, not the page, turns these chords into edits, and DevTools bypasses it.
fn mac_command(chord: Chord) -> Option<String> {
    let Modifiers { meta, alt, shift, .. } = chord.modifiers.resolved(true);
    let movement = match (chord.key, meta, alt) {
        (Key::Char('z'), true, _) => return Some(if shift { "redo" } else { "undo" }.into()),
        (Key::Char('a'), true, _) => return Some("selectAll".into()),
        (Key::Char('c'), true, _) => return Some("copy".into()),
        (Key::Char('x'), true, _) => return Some("cut".into()),
        (Key::Char('v'), true, _) => return Some("paste".into()),
        (Key::Backspace, true, _) => return Some("deleteToBeginningOfLine".into()),
        (Key::Backspace, _, true) => return Some("deleteWordBackward".into()),
        (Key::Left, true, _) => "moveToLeftEndOfLine",
        (Key::Right, true, _) => "moveToRightEndOfLine",
        (Key::Up, true, _) => "moveToBeginningOfDocument",
        (Key::Down, true, _) => "moveToEndOfDocument",
        (Key::Left, _, true) => "moveWordLeft",
        (Key::Right, _, true) => "moveWordRight",
        _ => return None,
    };
    Some(format!("{movement}{}", if shift { "AndModifySelection" } else { "" }))
}
