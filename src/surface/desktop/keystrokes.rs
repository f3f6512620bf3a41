//! Text that names no field. It is typed as a person would type it, with Tab and Return as keys.

use std::sync::atomic::Ordering;

use super::parts::Parts;
use super::program::hosts_terminal;
use super::read_back::Typed;
use super::routes::Routes;
use crate::command::{Delivery, Effect, Receipt, first_part, refuse};
use crate::ui::{Chord, Element, Entry, Key, Role};

/// A key takes about 10 ms, and a call has 30 s by default.
const MAX_TYPED_CHARS: usize = 2000;

pub fn has_keys(text: &str) -> bool {
    text.contains(['\t', '\n', '\r'])
}

/// `field` is the one that was last used, which the first Tab or Return may leave.
pub async fn type_at_focus(
    parts: &Parts,
    routes: &dyn Routes,
    field: Option<&Element>,
    text: &str,
    foreground: bool,
) -> Delivery {
    // Only in a text area do Tab and Return insert what a paste would.
    let stays_in_field = field.is_some_and(|field| field.role == Role::TextArea);
    if text.chars().count() > MAX_TYPED_CHARS {
        if (!has_keys(text) || stays_in_field)
            && !is_terminal(parts, field)
            && let Some(pasted) = parts.try_paste(field, Typed::Part(text), foreground).await
        {
            return pasted;
        }
        if has_keys(text) || parts.link.dialect.may_take_foreground {
            refuse!(
                Limit,
                "Up to {MAX_TYPED_CHARS} characters can be typed here in one call, so nothing was sent. Type it in parts, or use paste."
            );
        }
    }
    if !has_keys(text) {
        return routes.type_text(field, text, foreground).await;
    }
    let (text, mut field) = (text.replace("\r\n", "\n"), field);
    let mut so_far = Receipt::unneeded(Effect::Unverifiable, "there is no text");
    for piece in text.split_inclusive(['\t', '\n', '\r']) {
        let words = piece.trim_end_matches(['\t', '\n', '\r']);
        // Whichever input comes first gives the field the focus, and the rest follows that.
        if !words.is_empty() {
            so_far = first_part!(
                routes.press_characters(field.take(), words, foreground).await.following(&so_far)
            );
        }
        if words.len() < piece.len() {
            let key = Chord::plain(if piece.ends_with('\t') { Key::Tab } else { Key::Return });
            so_far = first_part!(
                parts.keyboard.press(field.take(), key, foreground).await.following(&so_far)
            );
        }
    }
    let into_password = !stays_in_field && parts.reader.fields().iter().any(Element::is_password);
    Receipt { into_password, ..so_far.at_most_sent() }.into()
}

/// Pastes, or types where that would do the same.
pub async fn paste(
    parts: &Parts,
    routes: &dyn Routes,
    field: Option<&Element>,
    text: &str,
    foreground: bool,
) -> Delivery {
    // Terminals differ in their Paste key, and take typed lines as they would take pasted ones.
    if is_terminal(parts, field) {
        return type_at_focus(parts, routes, field, text, foreground).await.map(typed_instead);
    }
    match parts.try_paste(field, Typed::Part(text), foreground).await {
        Some(pasted) => pasted,
        None if field.is_none() && has_keys(text) => refuse!(
            ClipboardInUse,
            "The clipboard cannot be borrowed now, and typing these tabs or line breaks would press keys, so nothing was sent."
        ),
        None => routes.type_text(field, text, foreground).await.map(typed_instead),
    }
}

fn typed_instead(receipt: Receipt) -> Receipt {
    if receipt.reason.is_none() { receipt.because("it was typed, not pasted") } else { receipt }
}

fn is_terminal(parts: &Parts, field: Option<&Element>) -> bool {
    match field {
        Some(field) => field.entry == Entry::Terminal,
        None if parts.reader.landmark(|it| it.entry == Entry::Terminal).is_some() => true,
        None => {
            parts.link.is_opaque.load(Ordering::Relaxed)
                && parts.link.id.is_some_and(|id| hosts_terminal(id.pid))
        }
    }
}
