//! Values, text and selections in a tab.

use std::ops::Range;

use serde_json::json;

use super::connection::Ignored;
use super::document::Document;
use super::protocol::{Arrival, Call, Edited, Focus, LastEvent, Purpose};
use super::script::{self, ask};
use super::session::{Session, interruption, receipt_after};
use super::{guard, keyboard};
use crate::command::{Choice, Delivery, Effect, Receipt, or_refuse, refuse};
use crate::failure::{Cause, Failure, Result};
use crate::surface::input::Manner;
use crate::ui::{Chord, Element, Entry, Key, Modifiers};

/// Short text is typed as keys, which suggestion lists listen for. Longer text is inserted whole.
const TYPED_AS_KEYS: usize = 40;
/// More could outlast the guard.
const MAX_KEYS: usize = 200;
const ATTEMPTS: usize = 3;

pub async fn set_value(session: &Session, element: &Element, value: &str) -> Delivery {
    if !(element.role.is_editable() && element.entry == Entry::FreeText)
        && let Some(delivery) = assign(session, element, &[value.to_owned()]).await
    {
        return delivery;
    }
    enter(session, Some(element), value, Purpose::Replace, Manner::default()).await
}

/// Sets a control that takes no typing. `None`, with nothing sent, if it does take that.
pub async fn assign(session: &Session, element: &Element, values: &[String]) -> Option<Delivery> {
    let (document, id) = match script::find(session, element) {
        Ok(found) => found,
        Err(refusal) => return Some(refusal.into()),
    };
    Some(match ask::<Option<bool>>(session, &document, Call::Assign { id, values }).await {
        Ok(Ok(None)) => return None,
        Ok(Ok(Some(is_kept))) => kept(is_kept).into(),
        Ok(Err(refusal)) => refusal.about(Some(element)).into(),
        Err(failure) => cut_off(failure).into(),
    })
}

/// Selects options of a select. The output is their values.
pub async fn choose(session: &Session, select: &Element, choices: &[Choice]) -> Delivery {
    let (document, id) = or_refuse!(script::find(session, select));
    match ask::<(Vec<String>, bool)>(session, &document, Call::Choose { id, choices }).await {
        Ok(Ok((values, is_kept))) => {
            Receipt { output: Some(values.into()), ..kept(is_kept) }.into()
        }
        Ok(Err(refusal)) => refusal.about(Some(select)).into(),
        Err(failure) => cut_off(failure).into(),
    }
}

fn kept(is_kept: bool) -> Receipt {
    if is_kept { Receipt::confirmed() } else { Receipt::partial("the page changed it back") }
}

/// A document that has gone did so because its change handler navigated.
fn cut_off(failure: Failure) -> Receipt {
    if failure.cause == Cause::Rejected { Receipt::sent() } else { receipt_after(failure) }
}

/// Enters `text` in `field`, or at the focus.
pub async fn enter(
    session: &Session,
    field: Option<&Element>,
    text: &str,
    purpose: Purpose,
    Manner { is_secret, is_keyed, .. }: Manner<'_>,
) -> Delivery {
    for attempt in 0..ATTEMPTS {
        let (document, focus) =
            or_refuse!(keyboard::focus(session, field, purpose, attempt > 0).await);
        // A code editor would indent what is typed, and close its brackets.
        let purpose = if focus.is_code { Purpose::Paste } else { purpose };
        if focus.is_new {
            let to_end = Chord::new(Modifiers::PRIMARY, keyboard::text_edges(session).1);
            if let Some(receipt) = interruption(keyboard::send_keys(session, [to_end]).await) {
                return receipt.into();
            }
        }
        // Backspace in an empty field often removes the tag before it.
        if text.is_empty() && focus.empty {
            guard::disarm(session, &document).await;
            return Receipt::unneeded(Effect::Confirmed, "it already has that value").into();
        }
        if focus.one_line && purpose == Purpose::Insert && text.contains(['\n', '\r']) {
            guard::disarm(session, &document).await;
            refuse!(TakesOneLine, "This field takes one line, so nothing was typed.");
        }
        // No part of a secret may follow the focus elsewhere, as keys can.
        let may_be_keys = text.is_empty() || !(is_secret || focus.password);
        let keys = keys_for(text, &focus, purpose, is_keyed).filter(|_| may_be_keys);
        match edit(session, &document, &focus, text, keys, purpose).await {
            Some(receipt) => return Receipt { into_password: focus.password, ..receipt }.into(),
            // The page's paste handlers have had the text, though the field has not.
            None if purpose == Purpose::Paste => {
                let receipt =
                    Receipt::partial("the page moved the focus away before the text arrived");
                return Receipt { into_password: focus.password, ..receipt }.into();
            }
            // A dialog takes the focus a frame after it opens. The text was stopped, so entering
            // it again repeats nothing.
            None if field.is_some() => {}
            None => break,
        }
    }
    refuse!(Refused, "The page moved the focus away, so nothing was typed. Read it and try again.")
}

/// Sends `text` where the guard is armed, and checks the result. `None` if it was stopped.
async fn edit(
    session: &Session,
    document: &Document,
    focus: &Focus,
    text: &str,
    keys: Option<Vec<Chord>>,
    purpose: Purpose,
) -> Option<Receipt> {
    if focus.multiline && text.contains(['\n', '\r']) {
        let _ = ask::<Ignored>(session, document, Call::NoteTail).await;
    }
    let last = keys.as_ref().map_or(LastEvent::INSERTION, |keys| LastEvent::keys(keys.len()));
    let finish = Call::FinishEdit { text, replaces: purpose == Purpose::Replace };
    let finishing = guard::ask_after::<Edited>(session, document, last, finish);
    let mut is_taken = false;
    let sent = match keys {
        Some(keys) => keyboard::send_keys(session, keys).await,
        None if purpose == Purpose::Paste => {
            match ask::<bool>(session, document, Call::OfferPaste { text }).await {
                Ok(Ok(false)) => insert(session, text).await,
                taken => taken.map(|_| is_taken = true),
            }
        }
        None => insert(session, text).await,
    };
    let outside = match &document.parent {
        Some((outer, _)) => guard::disarm(session, outer).await,
        None => None,
    };
    let edited = finishing.await;
    if let Some(receipt) = interruption(sent) {
        return Some(receipt);
    }
    Some(match (edited, outside) {
        (Ok(Ok(Edited::Exact)), _) => Receipt::confirmed(),
        (Ok(Ok(Edited::Overheard)), _) | (_, Some(Arrival::Overheard)) => guard::overheard(),
        (Ok(Ok(Edited::Miss)), _) | (_, Some(Arrival::Miss)) => return None,
        (Ok(Ok(Edited::Differs)), _) => {
            Receipt::partial("the page changed or reformatted the text")
        }
        (Ok(Ok(Edited::Slipped)), _) => {
            Receipt::partial("the page moved the focus away, so the rest was not typed")
        }
        // A page that takes a paste is sent no input.
        (Ok(Ok(Edited::Unseen)), _) if !is_taken => guard::unseen(),
        (Ok(Ok(Edited::Unchanged)), _) => Receipt::new(Effect::SuspectedNoop),
        (Ok(Ok(Edited::Unseen | Edited::Unreadable)), _) => Receipt::sent(),
        (Ok(Err(_)), _) => guard::unseen(),
        // The text has made the page navigate or close.
        (Err(failure), _) if matches!(failure.cause, Cause::Rejected | Cause::Closed) => {
            Receipt::sent()
        }
        (Err(failure), _) => receipt_after(failure),
    })
}

async fn insert(session: &Session, text: &str) -> Result<()> {
    session.call::<Ignored>(&session.id, "Input.insertText", json!({"text": text})).await.map(drop)
}

pub async fn select(session: &Session, field: &Element, range: &Range<usize>) -> Delivery {
    let (document, id) = or_refuse!(script::find(session, field));
    let [start, end] = [range.start, range.end]
        .map(|at| field.content().unwrap_or_default()[..at].encode_utf16().count());
    match ask(session, &document, Call::SelectText { id, start, end }).await {
        Ok(Ok(true)) => Receipt::confirmed().into(),
        Ok(Ok(false)) => Receipt::partial("other text was selected").into(),
        Ok(Err(refusal)) => refusal.about(Some(field)).into(),
        Err(failure) => receipt_after(failure).into(),
    }
}

/// The keys that enter `text`, or `None` if it goes in one piece.
fn keys_for(text: &str, focus: &Focus, purpose: Purpose, is_keyed: bool) -> Option<Vec<Chord>> {
    if text.is_empty() && purpose == Purpose::Replace {
        return Some(vec![Chord::plain(Key::Backspace)]);
    }
    let is_usual = text.len() <= TYPED_AS_KEYS && !focus.multiline;
    let as_keys = purpose == Purpose::Insert && (is_usual || (is_keyed && text.len() <= MAX_KEYS));
    as_keys.then(|| text.chars().map(Chord::typing).collect()).flatten()
}
