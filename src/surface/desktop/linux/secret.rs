//! Getting a secret into a Linux field: in one call that names the field, and in the background.

use serde_json::json;

use super::typing::{is_gtk_entry, is_writable};
use crate::command::{Delivery, Effect, Receipt, first_part, or_refuse};
use crate::failure::{Cause, Result, bail};
use crate::surface::desktop::parts::{
    Parts, ensure_stays_in, secret_needs_field, secret_needs_keys,
};
use crate::surface::desktop::read_back::Typed;
use crate::ui::{Chord, Element, Entry, Key, Role};

pub async fn set(parts: &Parts, field: &Element, secret: &str, foreground: bool) -> Delivery {
    if is_writable(parts, field) {
        return parts.write(field, secret).await;
    }
    let text = or_refuse!(insertable(parts, field, secret));
    // An insert ignores the selection, so the field is emptied first.
    let emptied = match parts.reader.is_still_empty(field) {
        true => Receipt::unneeded(Effect::Unverifiable, "it is empty"),
        false => first_part!(parts.empty_by_keys(field, foreground).await),
    };
    insert(parts, field, &text, Typed::Whole(secret)).await.following(&emptied)
}

pub async fn add(
    parts: &Parts,
    field: Option<&Element>,
    secret: &str,
    foreground: bool,
) -> Delivery {
    let field = or_refuse!(field.ok_or_else(secret_needs_field));
    let text = or_refuse!(insertable(parts, field, secret));
    // Focusing puts the caret at the end, where the driver itself would select all.
    let to_focus = Some(field).filter(|field| !parts.reader.is_still_empty(field));
    let may_have_selection = parts.keyboard.may_have_selection();
    let mut focusing = first_part!(parts.keyboard.focus(to_focus, foreground).await);
    // A field that already had the focus may have a selection, which an insert would keep. Keys
    // can stray into an app that takes the focus, so they are sent only then.
    if to_focus.is_some() && !focusing.attempted && may_have_selection {
        let keys = [Key::Space, Key::Backspace].map(Chord::plain);
        focusing = first_part!(parts.keyboard.press_all(to_focus, keys, foreground).await);
    }
    insert(parts, field, &text, Typed::Part(secret)).await.following(&focusing)
}

/// What to give the driver so that the field gets `secret` exactly.
fn insertable(parts: &Parts, field: &Element, secret: &str) -> Result<String> {
    ensure_stays_in(Some(field), secret)?;
    if field.entry == Entry::Terminal {
        return Err(secret_needs_keys(field));
    }
    let is_qt = !(is_gtk_entry(field) || field.role == Role::TextArea);
    if secret.is_ascii() || is_qt {
        return Ok(secret.into());
    }
    // The driver gives GTK a length in characters, which GTK takes for bytes. Padding makes the two
    // equal and is what gets cut off, but only for as long as the driver has that fault.
    if !is_gtk_entry(field) || parts.link.profile.is_at_least(0, 38) {
        bail!(
            WouldLeak,
            "This driver can put a secret with such characters in {} only as keys, which another app could get, so nothing was sent. The user can type it.",
            field.title()
        );
    }
    Ok(format!("{secret}{}", " ".repeat(secret.len() - secret.chars().count())))
}

async fn insert(parts: &Parts, field: &Element, text: &str, typed: Typed<'_>) -> Delivery {
    let before = parts.reader.fields();
    // Among several windows the driver may miss, and then writes to the app's focused field.
    let may_miss = !parts.reader.is_only_window();
    if may_miss {
        first_part!(parts.link.activate().await);
        first_part!(parts.keyboard.focus(Some(field), true).await);
    }
    parts.link.note_input();
    let (receipt, said) = match parts.insert(field, json!({"text": text})).await {
        (Delivery::Sent(receipt), said) => (receipt, said),
        (Delivery::NotSent(refusal), _) if refusal.cause == Cause::NeedsForeground => {
            return secret_needs_keys(field).into();
        }
        (refused, _) => return refused,
    };
    let has_missed = !receipt.is_doubtful() && !said.contains("targeted");
    if has_missed && !(may_miss && parts.link.is_in_front().await) {
        let reason = "the driver missed the field, and may have typed into another of this app";
        return receipt.revised(Receipt::partial(reason)).into();
    }
    parts.keyboard.note_insert(field);
    parts.read_back(receipt, Some(field), typed, &before).await.into()
}
