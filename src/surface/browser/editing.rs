//! Values, text and selections in a tab.

use std::ops::Range;

use serde::Deserialize;
use serde_json::json;

use super::Tab;
use super::connection::Ignored;
use super::document::Document;
use super::guard::{Arrival, Ending};
use super::keyboard::{Focus, Purpose, UNSEEN};
use crate::error::{Code, Result, bail};
use crate::ui::{Chord, Effect, Element, Key, Receipt, Role};

/// Short text is typed as keys, which suggestion lists listen for. Longer text is inserted whole.
const TYPED_AS_KEYS: usize = 40;

/// What the page says became of an edit.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Edited {
    Exact,
    Differs,
    Unchanged,
    Unreadable,
    /// The guard heard nothing.
    Unseen,
    Miss,
    Slipped,
}

impl Tab {
    pub(super) async fn set_value(&self, element: &Element, value: &str) -> Result<Receipt> {
        let (document, id) = self.find(element)?;
        let is_typed = element.role.is_editable()
            && ["text ", "textarea ", "password ", "email ", "search "]
                .iter()
                .any(|kind| element.purpose.starts_with(kind));
        if !is_typed {
            match self.ask::<Option<bool>>(&document, "assign", json!([id, value])).await {
                Ok(Ok(None)) => {}
                Ok(Ok(Some(true))) => return Ok(Receipt::confirmed()),
                Ok(Ok(Some(false))) => return Ok(Receipt::partial("the page changed it back")),
                Ok(Err(refusal)) => return Err(refusal.about(Some(element))),
                // The page's change handler navigated or opened a dialog.
                Err(error) if error.code == Code::Refused => return Ok(Receipt::sent()),
                failed @ Err(_) => return Ok(Self::outcome(failed).expect("an error")),
            }
        }
        let receipt = self.enter(Some(element), value, Purpose::Replace).await?;
        // Some keep only what is chosen from their list. In others, choosing submits.
        let is_search = receipt.executed && receipt.attempted && element.role == Role::ComboBox;
        Ok(if is_search {
            receipt.because("as text; no option was chosen, so read and click one if it needs that")
        } else {
            receipt
        })
    }

    /// Enters `text` in `field`, or at the focus.
    pub(super) async fn enter(
        &self,
        field: Option<&Element>,
        text: &str,
        purpose: Purpose,
    ) -> Result<Receipt> {
        for retry in [false, true, true] {
            let (document, focus) = self.focus(field, purpose, retry).await?;
            // Backspace in an empty field often removes the tag before it.
            if text.is_empty() && focus.empty {
                self.disarm(&document).await;
                return Ok(Receipt::unneeded(Effect::Confirmed, "it already has that value"));
            }
            if focus.one_line && purpose == Purpose::Insert && text.contains(['\n', '\r']) {
                self.disarm(&document).await;
                bail!(
                    InvalidArgument,
                    "This field takes one line, so nothing was typed. Type the line, then use pressKey(\"Return\")."
                );
            }
            match self.edit(&document, &focus, text, purpose).await {
                Some(receipt) => return Ok(Receipt { into_password: focus.password, ..receipt }),
                // A dialog takes the focus a frame after it opens. The page heard none of the text,
                // so entering it again repeats nothing.
                None if field.is_some() && purpose != Purpose::Paste => {}
                None => break,
            }
        }
        bail!(
            Refused,
            "The page moved the focus away, so nothing was typed. Read it and try again."
        )
    }

    /// Sends `text` where the guard is armed, and checks the result. `None` if it was stopped.
    async fn edit(
        &self,
        document: &Document,
        focus: &Focus,
        text: &str,
        purpose: Purpose,
    ) -> Option<Receipt> {
        if focus.multiline && text.contains(['\n', '\r']) {
            let _ = self.ask::<Ignored>(document, "noteTail", json!([])).await;
        }
        let keys = keys_for(text, focus, purpose);
        let ending = keys.as_ref().map_or(Ending::INSERTION, |keys| Ending::keys(keys.len()));
        let finishing = self.ask_after::<Edited>(
            ending,
            document,
            "finishEdit",
            json!([text, purpose == Purpose::Replace]),
        );
        let mut is_taken = false;
        let sent = match keys {
            Some(keys) => self.strike(keys).await,
            None if purpose == Purpose::Paste => {
                match self.ask::<bool>(document, "offerPaste", json!([text])).await {
                    Ok(Ok(false)) => self.insert(text).await,
                    taken => taken.map(|_| is_taken = true),
                }
            }
            None => self.insert(text).await,
        };
        let stopped_outside = match &document.parent {
            Some((outer, _)) => self.disarm(outer).await == Some(Arrival::Miss),
            None => false,
        };
        let edited = finishing.await.ok().and_then(Result::ok);
        Self::outcome(sent).or(match edited {
            Some(Edited::Exact) => Some(Receipt::confirmed()),
            Some(Edited::Miss) => None,
            _ if stopped_outside => None,
            Some(Edited::Differs) => {
                Some(Receipt::partial("the page changed or reformatted the text"))
            }
            Some(Edited::Slipped) => {
                Some(Receipt::partial("the page moved the focus away, so the rest was not typed"))
            }
            // A page that takes a paste is sent no input.
            Some(Edited::Unseen) if !is_taken => Some(Receipt::unknown(UNSEEN)),
            Some(Edited::Unchanged) => Some(Receipt::new(Effect::SuspectedNoop)),
            _ => Some(Receipt::sent()),
        })
    }

    async fn insert(&self, text: &str) -> Result<()> {
        self.call::<Ignored>(&self.session, "Input.insertText", json!({"text": text}))
            .await
            .map(drop)
    }

    pub(super) async fn select(&self, field: &Element, range: &Range<usize>) -> Result<Receipt> {
        let (document, id) = self.find(field)?;
        let [start, end] = [range.start, range.end]
            .map(|at| field.content().unwrap_or_default()[..at].encode_utf16().count());
        let is_exact =
            self.demand(&document, "selectText", json!([id, start, end]), Some(field)).await?;
        Ok(if is_exact {
            Receipt::confirmed()
        } else {
            Receipt::partial("other text was selected")
        })
    }
}

/// The keys that enter `text`, or `None` if it goes in one piece.
fn keys_for(text: &str, focus: &Focus, purpose: Purpose) -> Option<Vec<Chord>> {
    if text.is_empty() && purpose == Purpose::Replace {
        return Some(vec![Chord::plain(Key::Backspace)]);
    }
    // No part of a secret may follow the focus elsewhere.
    let as_keys = purpose == Purpose::Insert
        && text.len() <= TYPED_AS_KEYS
        && !focus.password
        && !focus.multiline;
    as_keys.then(|| text.chars().map(Chord::typing).collect()).flatten()
}
