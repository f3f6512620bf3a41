//! Getting text into a macOS field by a route that the app's own model hears of.

use serde_json::json;

use crate::command::{Delivery, Effect, Receipt, first_part, or_refuse};
use crate::failure::{Cause, Failure};
use crate::surface::desktop::link::token;
use crate::surface::desktop::parts::{
    INSERT_CHUNK, Parts, ensure_stays_in, is_lone_field, secret_needs_keys,
};
use crate::surface::desktop::read_back::Typed;
use crate::surface::input::Spot;
use crate::ui::{Element, Point, Role};

/// The driver's default pause between synthesized characters is 30 ms.
const KEY_DELAY_MS: u32 = 2;

#[derive(Clone, Copy)]
pub struct Manner {
    pub foreground: bool,
    pub is_secret: bool,
}

impl Manner {
    /// In the background, keys are posted to this app alone.
    pub const SECRET: Self = Self { foreground: false, is_secret: true };
}

pub async fn set_value(parts: &Parts, element: &Element, value: &str, manner: Manner) -> Delivery {
    let is_one_line = !value.contains(['\n', '\r', '\t']);
    let is_plain_field = is_lone_field(element) && element.role != Role::TextArea && is_one_line;
    if element.role.is_editable() && element.in_web_content {
        replace_in_page(parts, element, value, manner).await
    } else if element.in_row && is_respelt_as_number(value) {
        // To Finder, emptying a name would be a renaming.
        let (before, written) = (parts.reader.fields(), parts.write(element, value).await);
        parts.checked(written, Some(element), Typed::Whole(value), &before).await
    } else if is_plain_field || (element.role.is_editable() && is_respelt_as_number(value)) {
        replace_in_field(parts, element, value, manner).await
    } else {
        parts.write(element, value).await
    }
}

/// The driver writes digits as a number, so that "007" would become 7.
fn is_respelt_as_number(value: &str) -> bool {
    value.trim().parse::<f64>().is_ok_and(|number| number.to_string() != value)
}

/// A written value shows in a SwiftUI field, but may never reach its model. Inserted text does.
async fn replace_in_field(parts: &Parts, field: &Element, text: &str, manner: Manner) -> Delivery {
    let mut before = parts.reader.fields();
    let mut emptied = Receipt::unneeded(Effect::Confirmed, "it already has that value");
    if !parts.reader.is_still_empty(field) {
        emptied = first_part!(parts.write(field, "").await).at_most_sent();
        before.retain(|old| old.identity != field.identity);
    }
    if text.is_empty() {
        return emptied.into();
    }
    let delivery = match manner.foreground {
        true => type_text(parts, Some(field), Typed::Whole(text), manner).await,
        false => {
            let request = json!({"text": text, "delay_ms": KEY_DELAY_MS});
            let (inserted, _) = parts.insert(field, request).await;
            parts.checked(inserted, Some(field), Typed::Whole(text), &before).await
        }
    };
    // A field that we have emptied must not stay so.
    let delivery = match delivery {
        Delivery::NotSent(refusal) if emptied.attempted || needs_foreground(&refusal) => {
            write_instead(parts, field, text).await
        }
        delivery => delivery,
    };
    delivery.following(&emptied)
}

async fn write_instead(parts: &Parts, field: &Element, text: &str) -> Delivery {
    let reason = "it was written and not typed, so check that the app has taken it";
    let written = parts.write(field, text).await;
    written.map(|it| if it.is_doubtful() { it } else { it.at_most_sent().because(reason) })
}

/// A written value bypasses a web app's own model, though it reads back.
async fn replace_in_page(parts: &Parts, field: &Element, text: &str, manner: Manner) -> Delivery {
    or_refuse!(ensure_stays_in(Some(field), text));
    first_part!(parts.select_all(field, manner.foreground).await);
    let rest = match text {
        "" => parts.erase_selection(field, manner.foreground).await,
        _ => type_text(parts, Some(field), Typed::Whole(text), manner).await,
    };
    rest.after_earlier_part().into()
}

pub async fn add_text(
    parts: &Parts,
    field: Option<&Element>,
    text: &str,
    manner: Manner,
) -> Delivery {
    or_refuse!(ensure_stays_in(field, text));
    type_text(parts, field, Typed::Part(text), manner).await
}

/// Text at the focus goes straight there. The field that was last used may first need the focus.
pub async fn add_unchecked(
    parts: &Parts,
    field: Option<&Element>,
    text: &str,
    foreground: bool,
) -> Delivery {
    match field {
        Some(_) => add_text(parts, field, text, Manner { foreground, is_secret: false }).await,
        None => {
            parts
                .type_in_chunks(json!({"delay_ms": KEY_DELAY_MS}), text, INSERT_CHUNK, foreground)
                .await
        }
    }
}

async fn type_text(
    parts: &Parts,
    field: Option<&Element>,
    typed: Typed<'_>,
    manner: Manner,
) -> Delivery {
    let (foreground, before) = (manner.foreground, parts.reader.fields());
    // The driver focuses the field that it is given, which selects what is there.
    let to_focus = field.filter(|field| {
        parts.keyboard.selects_on_focus(field) && (foreground || !is_known_empty(field))
    });
    let focusing = first_part!(parts.keyboard.focus(to_focus, foreground).await);
    let mut request = json!({"delay_ms": KEY_DELAY_MS});
    if let Some(field) = field.filter(|_| !foreground || to_focus.is_none()) {
        request["element_token"] = or_refuse!(token(field)).into();
    }
    let delivery = match (
        parts.type_in_chunks(request, typed.text(), INSERT_CHUNK, foreground).await,
        field,
    ) {
        (Delivery::NotSent(refusal), Some(field)) if needs_foreground(&refusal) => {
            type_another_way(parts, field, typed, manner, refusal).await
        }
        (delivery, _) => parts.checked(delivery, field, typed, &before).await,
    };
    delivery.following(&focusing)
}

fn needs_foreground(refusal: &Failure) -> bool {
    refusal.cause == Cause::NeedsForeground
}

fn is_known_empty(field: &Element) -> bool {
    if field.is_password() { !field.filled } else { field.value.as_deref() == Some("") }
}

/// Electron takes no text by token in the background. Text that is to replace a field's content
/// finds that selected or gone by now.
async fn type_another_way(
    parts: &Parts,
    field: &Element,
    typed: Typed<'_>,
    manner: Manner,
    refusal: Failure,
) -> Delivery {
    let (text, replaces) = (typed.text(), matches!(typed, Typed::Whole(_)));
    let is_short = text.chars().count() <= INSERT_CHUNK && !text.contains(['\n', '\r', '\t']);
    // Typing at a point clicks there first, which would put the caret in the middle of any text.
    let may_click = field.in_web_content && is_short && (replaces || is_known_empty(field));
    if may_click
        && parts.link.features.types_at_point
        && let Ok([point]) = parts.pointer.aim([Spot::Element(field)], false).await
    {
        return type_at(parts, field, point, typed).await;
    }
    if manner.is_secret {
        return secret_needs_keys(field).into();
    }
    // A short value is not worth borrowing the clipboard for.
    if field.in_web_content
        && !(may_click && replaces)
        && let Some(pasted) = parts.try_paste(Some(field), typed, false).await
    {
        return pasted;
    }
    if replaces { write_instead(parts, field, text).await } else { refusal.into() }
}

async fn type_at(
    parts: &Parts,
    field: &Element,
    Point { x, y }: Point,
    typed: Typed<'_>,
) -> Delivery {
    let mut before = parts.reader.fields();
    let mut emptied = Receipt::unneeded(Effect::Unverifiable, "it is empty");
    if matches!(typed, Typed::Whole(_)) {
        emptied = first_part!(parts.erase_selection(field, false).await);
        before.retain(|old| old.identity != field.identity);
    }
    let request = json!({"x": x, "y": y, "text": typed.text(), "delay_ms": KEY_DELAY_MS});
    let delivery = parts.link.send("type_text", request, false).await;
    parts.checked(delivery, Some(field), typed, &before).await.following(&emptied)
}
