//! The steps of clicking and entering text that both platforms' routes are made of.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use unicode_segmentation::UnicodeSegmentation;

use super::client::app_not_answering;
use super::keyboard::Keyboard;
use super::link::{Link, token};
use super::pointer::Pointer;
use super::read_back::Typed;
use super::reader::Reader;
use crate::command::{Button, Click, Delivery, Effect, Receipt, first_part, or_refuse};
use crate::failure::{Cause, Failure, Result, bail, fault};
use crate::surface::input::Spot;
use crate::ui::{Chord, Element, Entry, Key, Modifiers, Role};

/// Characters in one call, so that long typing can stop between calls.
pub const INSERT_CHUNK: usize = 250;
const READ_BACK_WAIT: Duration = Duration::from_millis(400);

/// The parts of one window that input goes through.
#[derive(Clone)]
pub struct Parts {
    pub link: Arc<Link>,
    pub reader: Arc<Reader>,
    pub pointer: Arc<Pointer>,
    pub keyboard: Arc<Keyboard>,
}

impl Parts {
    /// A real click on the element, which gives a field the focus.
    pub async fn click_pixels(
        &self,
        element: &Element,
        click: Click,
        foreground: bool,
    ) -> Delivery {
        let now = or_refuse!(self.reader.find_again(element).await);
        let delivery = self.pointer.click(Spot::Element(&now), click, foreground).await;
        if is_lone_field(element)
            && click.button == Button::Left
            && matches!(delivery, Delivery::Sent(_))
        {
            self.keyboard.note_focus(Some(element));
        }
        delivery
    }

    /// Sets the value through accessibility.
    pub async fn write(&self, element: &Element, value: &str) -> Delivery {
        let request = json!({"element_token": or_refuse!(token(element)), "value": value});
        self.reader.note_written(element);
        let delivery = self.link.desktop.input("set_value", self.link.addressed(request)).await;
        // A password reads back as bullets or as nothing, a web control as nothing, and a long text cut.
        let is_unreadable = element.is_password()
            || element.entry == Entry::MayHideText
            || (element.in_web_content && element.value.is_none())
            || value.chars().count() > self.link.dialect.text_limit;
        delivery.map(|receipt| match receipt.effect {
            Effect::SuspectedNoop if is_unreadable => receipt.revised(Receipt::sent()),
            _ => receipt,
        })
    }

    /// Inserts text in a field by one call in the background. Also gives the driver's own account.
    pub async fn insert(&self, field: &Element, mut request: Value) -> (Delivery, String) {
        request["element_token"] = match token(field) {
            Ok(token) => token.into(),
            Err(refusal) => return (refusal.into(), String::new()),
        };
        self.reader.note_written(field);
        self.link.desktop.input_with_words("type_text", self.link.addressed(request)).await
    }

    pub async fn select_all(&self, field: &Element, foreground: bool) -> Delivery {
        self.keyboard.select_all(field, foreground).await
    }

    pub async fn erase_selection(&self, field: &Element, foreground: bool) -> Delivery {
        self.keyboard.press(Some(field), Chord::plain(Key::Backspace), foreground).await
    }

    pub async fn empty_by_keys(&self, field: &Element, foreground: bool) -> Delivery {
        first_part!(self.select_all(field, foreground).await);
        self.erase_selection(field, foreground).await.after_earlier_part().into()
    }

    /// `request` has the arguments that every chunk is sent with.
    pub async fn type_in_chunks(
        &self,
        mut request: Value,
        text: &str,
        size: usize,
        foreground: bool,
    ) -> Delivery {
        let graphemes: Vec<_> = text.graphemes(true).collect();
        let mut receipt = Receipt::sent();
        for (i, chunk) in graphemes.chunks(size).enumerate() {
            request["text"] = chunk.concat().into();
            receipt = match self.link.send("type_text", request.clone(), foreground).await {
                Delivery::NotSent(refusal) if i == 0 => return refusal.into(),
                delivery => delivery.after_earlier_part(),
            };
            if matches!(receipt.effect, Effect::Unknown | Effect::Partial) {
                break;
            }
        }
        receipt.into()
    }

    /// `None`, with nothing sent, where the text has to be typed instead.
    pub async fn try_paste(
        &self,
        field: Option<&Element>,
        typed: Typed<'_>,
        foreground: bool,
    ) -> Option<Delivery> {
        if may_be_password(field, &self.reader.fields()) {
            return None;
        }
        match self.paste(field, typed, foreground).await {
            // The clipboard could not be borrowed, or the layout has no Paste key where the driver looks.
            Delivery::NotSent(Failure {
                cause: Cause::ClipboardInUse | Cause::KeyElsewhere,
                ..
            }) => None,
            delivery => Some(delivery),
        }
    }

    /// Refuses when the clipboard holds something that cannot be put back.
    pub async fn paste(
        &self,
        field: Option<&Element>,
        typed: Typed<'_>,
        foreground: bool,
    ) -> Delivery {
        let before = self.reader.fields();
        let loan = or_refuse!(self.link.desktop.borrow_clipboard(typed.text()).await);
        let pasted = self
            .keyboard
            .press(field, Chord::new(Modifiers::PRIMARY, Key::Char('v')), foreground)
            .await;
        let delivery = match pasted {
            Delivery::Sent(receipt) => {
                // The app fetches the text in its own time, and must not get the user's instead.
                let fetched_by = tokio::time::Instant::now() + READ_BACK_WAIT;
                let receipt = self.read_back(receipt, field, typed, &before).await;
                if !receipt.executed {
                    tokio::time::sleep_until(fetched_by).await;
                }
                receipt.into()
            }
            refused => refused,
        };
        let restored = loan.give_back().await;
        delivery.map(|receipt| match restored {
            true if receipt.reason.is_some() => receipt,
            true => receipt.because("by the clipboard, which was restored"),
            false => receipt.because("the clipboard could not be restored"),
        })
    }

    pub async fn checked(
        &self,
        delivery: Delivery,
        field: Option<&Element>,
        typed: Typed<'_>,
        before: &[Element],
    ) -> Delivery {
        match delivery {
            Delivery::Sent(receipt) => self.read_back(receipt, field, typed, before).await.into(),
            refused => refused,
        }
    }

    /// Judges typed text by what the fields show. The driver's own verdict only checks that a
    /// value contains the text, and errs both ways.
    pub async fn read_back(
        &self,
        receipt: Receipt,
        field: Option<&Element>,
        typed: Typed<'_>,
        before: &[Element],
    ) -> Receipt {
        let receipt = Receipt { into_password: may_be_password(field, before), ..receipt };
        if receipt.effect == Effect::Unknown || self.link.id.is_none() {
            return receipt;
        }
        if field.is_none() && before.is_empty() && !receipt.is_doubtful() {
            return receipt.at_most_sent();
        }
        let (started, mut verdict) = (Instant::now(), Receipt::sent());
        while !field.is_some_and(Element::is_password)
            && let Ok(read) = self.reader.read_tree().await
        {
            // A window that had fields a moment ago and now shows nothing has stopped answering.
            if read.elements.is_empty() && !before.is_empty() && started.elapsed() > READ_BACK_WAIT
            {
                return receipt.revised(app_not_answering());
            }
            verdict = typed.judge(field, before, &self.reader.fields());
            if verdict.executed {
                if self.link.dialect.web_values_may_be_echoes
                    && field.is_some_and(|field| field.in_web_content)
                {
                    verdict = Receipt::sent();
                }
                return Receipt { into_password: false, ..receipt.revised(verdict) };
            }
            // With no field named there may be nothing to wait for, as in a spreadsheet.
            if started.elapsed() > READ_BACK_WAIT || (field.is_none() && !verdict.is_doubtful()) {
                break;
            }
        }
        if receipt.effect == Effect::Partial { receipt } else { receipt.revised(verdict) }
    }
}

/// In a row, such as a file's in Finder, the name is a field and a click selects the row.
pub fn is_lone_field(element: &Element) -> bool {
    element.role.is_editable() && !element.in_row
}

/// Checks text that may be sent as keys.
pub fn ensure_stays_in(field: Option<&Element>, text: &str) -> Result<()> {
    match field {
        Some(field) if field.role != Role::TextArea && text.contains(['\n', '\r', '\t']) => bail!(
            TakesOneLine,
            "A newline or tab would leave {}, so nothing was typed.",
            field.title()
        ),
        _ => Ok(()),
    }
}

/// Apps don't report their focus, so with no field named, any password field could have it.
pub fn may_be_password(field: Option<&Element>, fields: &[Element]) -> bool {
    field.map_or_else(|| fields.iter().any(Element::is_password), Element::is_password)
}

pub fn secret_needs_keys(field: &Element) -> Failure {
    fault!(
        WouldLeak,
        "{} takes text only as keys, which another app could get, so the secret was not sent. The user can type it.",
        field.title()
    )
}

pub fn secret_needs_field() -> Failure {
    fault!(
        WouldLeak,
        "A secret is not sent to whatever has the focus, so nothing was typed. Name its field."
    )
}
