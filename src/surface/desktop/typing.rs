//! Getting text into a native field by the route that keeps it exact.

use std::time::{Duration, Instant};

use serde_json::json;
use unicode_segmentation::UnicodeSegmentation;

use super::Window;
use super::pointer::continued;
use super::read_back::Typed;
use super::window::token;
use crate::error::{Code, Result, bail};
use crate::ui::{Chord, Effect, Element, Key, Modifiers, Receipt, Role};

/// Characters in one call, so that long typing can stop between calls.
const INSERT_CHUNK: usize = 250;
/// Real key events take about 10 ms each. Longer text is faster pasted.
const KEYS_CHUNK: usize = 24;
/// The driver's default pause between synthesized characters on macOS is 30 ms.
const MAC_KEY_DELAY_MS: u32 = 2;
const READ_BACK_WAIT: Duration = Duration::from_millis(400);

impl Window {
    pub(super) async fn set_value(
        &self,
        element: &Element,
        value: &str,
        foreground: bool,
    ) -> Result<Receipt> {
        let on_mac = self.profile.is_mac();
        if element.role == Role::PopUpButton && (on_mac || !self.profile.is_recent()) {
            // There the driver cannot choose an entry, or in Safari may set another pop-up.
            bail!(Unsupported, "{} must be opened to choose from it.", element.title());
        }
        // A written value bypasses a web app's own model, though it reads back.
        let bypasses_model = element.in_web_content && element.role.is_editable();
        // The macOS driver writes and compares digits as a number, so "007" would become 7.
        let number =
            value.trim().parse::<f64>().ok().filter(|_| on_mac && element.role.is_editable());
        if bypasses_model || number.is_some_and(|number| number.to_string() != value) {
            return self.replace_by_typing(element, value, foreground).await;
        }
        // The recent Linux driver follows a written value with Return, which submits dialogs.
        let takes_return = element.role.is_editable()
            && element.actions.iter().any(|action| action == "AXConfirm");
        if takes_return && !on_mac && self.profile.is_recent() {
            return self.replace_without_return(element, value, foreground).await;
        }
        let request = self.addressed(json!({"element_token": token(element)?, "value": value}));
        self.state.lock().written.insert(element.index);
        let receipt = self.desktop.input("set_value", request).await?;
        Ok(match receipt.effect {
            _ if number.is_some() && element.value.as_deref() != Some(value) => {
                self.read_back(receipt, Some(element), Typed::Whole(value), &self.fields()).await
            }
            // A password reads back as bullets.
            Effect::SuspectedNoop if element.is_password() => receipt.revised(Receipt::sent()),
            _ => receipt,
        })
    }

    /// Inserting into an empty field needs no focus, and is ten times quicker than keys.
    async fn replace_without_return(
        &self,
        field: &Element,
        text: &str,
        foreground: bool,
    ) -> Result<Receipt> {
        if !self.can_insert(field, text) {
            return self.replace_by_typing(field, text, foreground).await;
        }
        self.state.lock().written.insert(field.index);
        let request = self.addressed(json!({"element_token": token(field)?, "text": text}));
        let (receipt, said) = self.desktop.input_with_words("type_text", request).await?;
        match receipt.effect {
            Effect::Confirmed if said.ends_with(&format!("reads back '{text}'.")) => Ok(receipt),
            Effect::Unknown => Ok(receipt),
            _ if !said.contains("targeted") => Ok(receipt.revised(Receipt::partial(
                "the driver missed the field, and may have typed into another",
            ))),
            _ => Ok(self.read_back(receipt, Some(field), Typed::Whole(text), &self.fields()).await),
        }
    }

    async fn replace_by_typing(
        &self,
        field: &Element,
        text: &str,
        foreground: bool,
    ) -> Result<Receipt> {
        self.state.lock().focused = None;
        let selected = self
            .press(Some(field), Chord::new(Modifiers::PRIMARY, Key::Char('a')), foreground)
            .await?;
        if selected.is_doubtful() {
            return Ok(selected);
        }
        let rest = match text {
            "" => self.press(Some(field), Chord::plain(Key::Backspace), foreground).await,
            _ => self.type_text(Some(field), Typed::Whole(text), foreground).await,
        };
        continued(true, rest)
    }

    pub(super) async fn type_text(
        &self,
        field: Option<&Element>,
        typed: Typed<'_>,
        foreground: bool,
    ) -> Result<Receipt> {
        let (text, before) = (typed.text(), self.fields());
        let on_mac = self.profile.is_mac();
        if on_mac || field.is_some_and(|field| self.can_insert(field, text)) {
            if on_mac {
                ensure_stays_in(field, text)?;
            }
            // The macOS driver focuses the field that it is given, which selects what is there.
            let to_focus = field.filter(|field| {
                on_mac
                    && self.selects_on_focus(field)
                    && (foreground
                        || field.filled
                        || field.content().is_some_and(|old| !old.is_empty()))
            });
            self.focus(to_focus, foreground).await?;
            let named = field.filter(|_| !foreground || to_focus.is_none());
            let receipt = self.type_in_chunks(named, text, INSERT_CHUNK, foreground).await?;
            return Ok(self.read_back(receipt, field, typed, &before).await);
        }
        // A key event for a newline or tab would submit a form or leave the field.
        let suits_keys = text.chars().count() <= KEYS_CHUNK && !text.contains(['\n', '\t']);
        let in_terminal = field
            .map_or(before.iter().any(|f| f.purpose == "terminal"), |f| f.purpose == "terminal");
        if !suits_keys && !in_terminal && !may_be_password(field, &before) {
            match self.paste_text(field, typed, foreground).await {
                Err(error) if error.code == Code::Unsupported => {}
                result => return result,
            }
        }
        let receipt = self.type_as_keys(field, text).await?;
        Ok(self.read_back(receipt, field, typed, &before).await)
    }

    async fn type_as_keys(&self, field: Option<&Element>, text: &str) -> Result<Receipt> {
        ensure_stays_in(field, text)?;
        if self.profile.is_recent() {
            self.focus(field, true).await?;
            return self.type_in_chunks(None, text, KEYS_CHUNK, true).await;
        }
        let chord = |c| if c == '\n' { Some(Chord::plain(Key::Return)) } else { Chord::typing(c) };
        match text.chars().map(chord).collect::<Option<Vec<_>>>() {
            Some(chords) => self.press_all(field, chords, true).await,
            None if may_be_password(field, &self.fields()) => {
                bail!(
                    Unsupported,
                    "This driver cannot type such text into a password field, so nothing was sent. Use setValue."
                )
            }
            None => self.paste_text(field, Typed::Part(text), true).await,
        }
    }

    async fn type_in_chunks(
        &self,
        field: Option<&Element>,
        text: &str,
        size: usize,
        foreground: bool,
    ) -> Result<Receipt> {
        let mut request = json!({});
        if let Some(field) = field {
            request["element_token"] = token(field)?.into();
        }
        if self.profile.is_mac() {
            request["delay_ms"] = MAC_KEY_DELAY_MS.into();
        }
        let graphemes: Vec<_> = text.graphemes(true).collect();
        let mut receipt = Receipt::sent();
        for (i, chunk) in graphemes.chunks(size).enumerate() {
            request["text"] = chunk.concat().into();
            receipt = continued(i > 0, self.send("type_text", request.clone(), foreground).await)?;
            if matches!(receipt.effect, Effect::Unknown | Effect::Partial) {
                break;
            }
        }
        Ok(receipt)
    }

    pub(super) async fn paste(
        &self,
        field: Option<&Element>,
        text: &str,
        foreground: bool,
    ) -> Result<Receipt> {
        if !may_be_password(field, &self.fields()) {
            match self.paste_text(field, Typed::Part(text), foreground).await {
                Err(error) if error.code == Code::Unsupported => {}
                result => return result,
            }
        }
        self.type_text(field, Typed::Part(text), foreground).await
    }

    /// Fails as unsupported when the clipboard holds something that cannot be put back.
    async fn paste_text(
        &self,
        field: Option<&Element>,
        typed: Typed<'_>,
        foreground: bool,
    ) -> Result<Receipt> {
        let before = self.fields();
        let loan = self.desktop.borrow_clipboard(typed.text()).await?;
        let pasted =
            self.press(field, Chord::new(Modifiers::PRIMARY, Key::Char('v')), foreground).await;
        let receipt = match pasted {
            Ok(receipt) => {
                // The app fetches the text in its own time, and must not get the user's instead.
                let fetched_by = tokio::time::Instant::now() + READ_BACK_WAIT;
                let receipt = self.read_back(receipt, field, typed, &before).await;
                if !receipt.executed {
                    tokio::time::sleep_until(fetched_by).await;
                }
                Ok(receipt)
            }
            refused => refused,
        };
        let restored = loan.give_back().await;
        receipt.map(|receipt| {
            if restored { receipt } else { receipt.because("the clipboard could not be restored") }
        })
    }

    fn fields(&self) -> Vec<Element> {
        self.state
            .lock()
            .landmarks
            .iter()
            .filter(|element| element.role.is_editable())
            .cloned()
            .collect()
    }

    /// Judges typed text by what the fields show. The driver's own verdict only checks that a
    /// value contains the text, and errs both ways.
    async fn read_back(
        &self,
        receipt: Receipt,
        field: Option<&Element>,
        typed: Typed<'_>,
        before: &[Element],
    ) -> Receipt {
        let receipt = Receipt { into_password: may_be_password(field, before), ..receipt };
        if receipt.effect == Effect::Unknown || self.id.is_none() {
            return receipt;
        }
        let (started, mut verdict) = (Instant::now(), Receipt::sent());
        while !field.is_some_and(Element::is_password) && self.read_tree().await.is_ok() {
            verdict = typed.judge(field, before, &self.fields());
            if verdict.executed {
                // On macOS a web page can show text that its own model never received.
                if self.profile.is_mac() && field.is_some_and(|field| field.in_web_content) {
                    verdict = Receipt::sent();
                }
                return Receipt { into_password: false, ..receipt.revised(verdict) };
            }
            if started.elapsed() > READ_BACK_WAIT {
                break;
            }
        }
        if receipt.effect == Effect::Partial { receipt } else { receipt.revised(verdict) }
    }
}

/// For text that may be sent as keys.
fn ensure_stays_in(field: Option<&Element>, text: &str) -> Result<()> {
    match field {
        Some(field) if field.role != Role::TextArea && text.contains(['\n', '\r', '\t']) => bail!(
            InvalidArgument,
            "A newline or tab would leave {}, so nothing was typed. Use pressKey for it.",
            field.title()
        ),
        _ => Ok(()),
    }
}

/// Apps don't report their focus, so with no field named, any password field could have it.
fn may_be_password(field: Option<&Element>, fields: &[Element]) -> bool {
    field.map_or_else(|| fields.iter().any(Element::is_password), Element::is_password)
}
