//! Getting text into a Linux field by the route that keeps it exact.

use serde_json::json;

use crate::command::{Delivery, Effect, Receipt, first_part, or_refuse, refuse};
use crate::surface::desktop::link::token;
use crate::surface::desktop::parts::{INSERT_CHUNK, Parts, ensure_stays_in, may_be_password};
use crate::surface::desktop::read_back::Typed;
use crate::ui::{Chord, Element, Entry, Key};

/// Real key events take about 10 ms each. Longer text is faster pasted.
const KEYS_CHUNK: usize = 24;

pub async fn set_value(
    parts: &Parts,
    element: &Element,
    value: &str,
    foreground: bool,
) -> Delivery {
    if is_writable(parts, element) {
        return parts.write(element, value).await;
    }
    if !element.in_web_content && can_insert(parts, element, value) {
        return fill_empty_field(parts, element, value).await;
    }
    let is_plain_entry = is_gtk_entry(element) && !element.in_web_content;
    if is_plain_entry && parts.reader.is_still_filled(element) && is_insertable(parts, value) {
        first_part!(parts.empty_by_keys(element, foreground).await);
        let receipt = fill_empty_field(parts, element, value).await.after_earlier_part();
        // The field has been read back, so the keys have had their effect, and on no other.
        parts.link.input_at.lock().take_if(|_| receipt.executed);
        return receipt.into();
    }
    first_part!(parts.select_all(element, foreground).await);
    let rest = match value {
        "" => parts.erase_selection(element, foreground).await,
        _ => type_text(parts, Some(element), Typed::Whole(value), foreground).await,
    };
    rest.after_earlier_part().into()
}

/// A written value bypasses a web app's own model, though it reads back. In GTK, the recent driver
/// follows it with Return, which submits dialogs.
pub fn is_writable(parts: &Parts, element: &Element) -> bool {
    let is_web_field = element.in_web_content && element.role.is_editable();
    let presses_return = parts.link.features.follows_widgets && is_gtk_entry(element);
    !is_web_field && !presses_return
}

/// Among Linux toolkits, GTK gives its one-line fields this action.
pub fn is_gtk_entry(element: &Element) -> bool {
    element.role.is_editable() && element.actions.iter().any(|action| action == "AXConfirm")
}

/// Inserting into an empty field needs no focus, and is ten times quicker than keys.
async fn fill_empty_field(parts: &Parts, field: &Element, text: &str) -> Delivery {
    let (receipt, said) = match parts.insert(field, json!({"text": text})).await {
        (Delivery::Sent(receipt), said) => (receipt, said),
        (refused, _) => return refused,
    };
    Delivery::Sent(match receipt.effect {
        Effect::Confirmed if said.ends_with(&format!("reads back '{text}'.")) => receipt,
        Effect::Unknown => receipt,
        _ if !said.contains("targeted") => receipt.revised(Receipt::partial(
            "the driver missed the field, and may have typed into another",
        )),
        _ => {
            parts.read_back(receipt, Some(field), Typed::Whole(text), &parts.reader.fields()).await
        }
    })
}

pub async fn type_text(
    parts: &Parts,
    field: Option<&Element>,
    typed: Typed<'_>,
    foreground: bool,
) -> Delivery {
    let (text, before) = (typed.text(), parts.reader.fields());
    if let Some(field) = field.filter(|field| can_insert(parts, field, text)) {
        let request = json!({"element_token": or_refuse!(token(field))});
        let delivery = parts.type_in_chunks(request, text, INSERT_CHUNK, foreground).await;
        return parts.checked(delivery, Some(field), typed, &before).await;
    }
    // A key event for a newline or tab would submit a form or leave the field.
    let suits_keys = text.chars().count() <= KEYS_CHUNK && !text.contains(['\n', '\t']);
    // With no field named, the text could be a password, or meant for an app that reads each key.
    if !suits_keys
        && field.is_some_and(|field| field.entry != Entry::Terminal)
        && let Some(pasted) = parts.try_paste(field, typed, foreground).await
    {
        return pasted;
    }
    let delivery = type_as_keys(parts, field, text).await;
    parts.checked(delivery, field, typed, &before).await
}

pub async fn type_as_keys(parts: &Parts, field: Option<&Element>, text: &str) -> Delivery {
    or_refuse!(ensure_stays_in(field, text));
    if parts.link.features.follows_widgets {
        let focusing = first_part!(parts.keyboard.focus(field, true).await);
        return parts.type_in_chunks(json!({}), text, KEYS_CHUNK, true).await.following(&focusing);
    }
    let chord = |c| if c == '\n' { Some(Chord::plain(Key::Return)) } else { Chord::typing(c) };
    match text.chars().map(chord).collect::<Option<Vec<_>>>() {
        Some(chords) => parts.keyboard.press_all(field, chords, true).await,
        None if may_be_password(field, &parts.reader.fields()) => refuse!(
            NeedsWholeValue,
            "This driver cannot type such text into a password field, so nothing was sent."
        ),
        None => parts.paste(field, Typed::Part(text), true).await,
    }
}

/// Whether `text` can be put in the field through accessibility. That ignores a selection and
/// truncates non-ASCII text; and in an app with several windows, the driver may miss the field and
/// write to whichever has the focus.
fn can_insert(parts: &Parts, field: &Element, text: &str) -> bool {
    parts.reader.is_still_empty(field) && is_insertable(parts, text)
}

fn is_insertable(parts: &Parts, text: &str) -> bool {
    parts.reader.is_only_window() && text.is_ascii() && !text.is_empty()
}
