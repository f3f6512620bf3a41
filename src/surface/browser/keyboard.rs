//! The focus, and keys, in a tab.

use std::sync::Arc;

use futures::future::try_join_all;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Tab;
use super::connection::Ignored;
use super::document::Document;
use super::guard::{Arrival, Ending};
use crate::error::{Result, bail};
use crate::ui::{Chord, Element, Key, Modifiers, Receipt};

pub(super) const UNSEEN: &str = "the element did not see it arrive";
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

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Focus {
    pub password: bool,
    pub multiline: bool,
    /// It drops line breaks.
    pub one_line: bool,
    pub empty: bool,
    /// The focus is inside this frame.
    frame: Option<u64>,
}

/// Why an element is given the focus.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Purpose {
    Replace,
    Insert,
    Paste,
    Press,
}

impl Tab {
    pub(super) fn modifier_bits(&self, modifiers: Modifiers) -> u8 {
        let Modifiers { alt, control, meta, shift, .. } = modifiers.resolved(self.link.on_mac);
        u8::from(alt) | u8::from(control) << 1 | u8::from(meta) << 2 | u8::from(shift) << 3
    }

    /// Focuses `element`, or finds the focus, and arms the guard there.
    /// A `retry` first lets the page finish moving the focus itself.
    pub(super) async fn focus(
        &self,
        element: Option<&Element>,
        purpose: Purpose,
        retry: bool,
    ) -> Result<(Arc<Document>, Focus)> {
        if let Some(element) = element {
            let (document, id) = self.find(element)?;
            let focus =
                self.demand(&document, "focus", json!([id, purpose, retry]), Some(element)).await?;
            for (outer, frame) in document.ancestors() {
                let guarding = self.demand::<Ignored>(
                    outer,
                    "guardAroundFrame",
                    json!([frame]),
                    Some(element),
                );
                if let Err(error) = guarding.await {
                    self.disarm(&document).await;
                    return Err(error);
                }
            }
            return Ok((document, focus));
        }
        let mut document = self.main_document().await?;
        loop {
            match self.demand(&document, "describeFocus", json!([]), None).await? {
                Focus { frame: Some(frame), .. } => {
                    document = self.inner_document(&document, frame).await?
                }
                focus => return Ok((document, focus)),
            }
        }
    }

    pub(super) async fn press(&self, element: Option<&Element>, chord: Chord) -> Result<Receipt> {
        let guarded = match element {
            Some(_) => Some(self.focus(element, Purpose::Press, false).await?.0),
            None => None,
        };
        let watching = guarded.as_ref().map(|document| {
            (document, self.ask_after(Ending::keys(1), document, "disarm", json!([])))
        });
        let interrupted = Self::outcome(self.strike([chord]).await);
        let reached = match watching {
            Some((document, verdict)) => self.arrival(document, verdict).await,
            None => Some(Arrival::Hit),
        };
        match (interrupted, reached) {
            (_, Some(Arrival::Miss)) => bail!(
                Refused,
                "The page moved the focus away, so the key was not pressed. Read it and try again."
            ),
            (Some(receipt), _) => Ok(receipt),
            (None, None) => Ok(Receipt::unknown(UNSEEN)),
            (None, Some(_)) => Ok(Receipt::sent()),
        }
    }

    pub(super) async fn strike(&self, chords: impl IntoIterator<Item = Chord>) -> Result<()> {
        let mut events = Vec::new();
        for chord in chords {
            let (key, code, virtual_key) = key_names(chord);
            let mut event = json!({"type": "keyUp", "key": key, "code": code, "windowsVirtualKeyCode": virtual_key, "modifiers": self.modifier_bits(chord.modifiers)});
            let release = event.clone();
            let text = if chord.key == Key::Return { Some('\r') } else { chord.character() };
            match text.filter(|_| !chord.modifiers.make_shortcut()) {
                Some(text) => {
                    (event["type"], event["text"]) = ("keyDown".into(), text.to_string().into())
                }
                None => event["type"] = "rawKeyDown".into(),
            }
            if let Some(command) = mac_command(chord).filter(|_| self.link.on_mac) {
                event["commands"] = json!([command]);
            }
            events.extend(
                [event, release].map(|event| {
                    self.call::<Ignored>(&self.session, "Input.dispatchKeyEvent", event)
                }),
            );
        }
        try_join_all(events).await.map(drop)
    }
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
