//! Editing in a code editor. Typed text would be indented and have its brackets closed, so text is
//! pasted, and what the editor holds is learnt by having it copy. Neither touches the clipboard.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::protocol::{Call, Purpose};
use super::script::{self, require};
use super::session::{Session, interruption};
use super::{editing, keyboard};
use crate::command::{Delivery, Receipt, Selection, first_part};
use crate::ui::{Chord, Element, Key, Modifiers};

const SELECT_ALL: Chord = Chord::new(Modifiers::PRIMARY, Key::Char('a'));
/// An editor may take a paste in its own time.
const READ_BACKS: usize = 4;
const MAX_ROUNDS: usize = 60;
const MAX_KEYS: usize = 3000;

/// Why the keys did not do what they were meant to. Something has been sent by then.
type Setback = Receipt;

pub async fn set_value(session: &Session, field: &Element, text: &str) -> Delivery {
    first_part!(keyboard::press(session, Some(field), SELECT_ALL).await);
    let entered = match text {
        "" => keyboard::press(session, Some(field), Chord::plain(Key::Backspace)).await,
        _ => editing::enter(session, Some(field), text, Purpose::Paste, Default::default()).await,
    };
    first_part!(Delivery::Sent(entered.after_earlier_part()));
    let editor = Editor { session, field };
    let lines = |text: &str| text.replace("\r\n", "\n");
    for _ in 0..READ_BACKS {
        match editor.copy_all().await {
            // With nothing selected, an editor copies its one line.
            Ok(Some(now)) if lines(&now) == lines(text) || (text.is_empty() && now == "\n") => {
                return Receipt::confirmed().into();
            }
            Ok(Some(_)) => {}
            Ok(None) | Err(_) => return Receipt::sent().into(),
        }
    }
    Receipt::partial("the editor holds other text than was sent").into()
}

pub async fn copy_text(session: &Session, field: &Element) -> Delivery {
    first_part!(keyboard::press(session, Some(field), SELECT_ALL).await);
    let editor = Editor { session, field };
    Delivery::Sent(match editor.whole().await {
        Ok(text) => Receipt { output: Some(text.into()), ..Receipt::sent() },
        Err(setback) => setback,
    })
}

pub async fn select(session: &Session, field: &Element, selection: &Selection) -> Delivery {
    first_part!(keyboard::press(session, Some(field), SELECT_ALL).await);
    let editor = Editor { session, field };
    let whole = match editor.whole().await {
        Ok(whole) => whole,
        Err(setback) => return setback.into(),
    };
    match selection.position_in(&whole, field) {
        Ok(position) => {
            let (Ok(receipt) | Err(receipt)) =
                editor.select(&whole, selection.range_at(position)).await;
            receipt.into()
        }
        // So far only the caret has moved, as it does when a field is focused.
        Err(mut refusal) => {
            refusal.message.push_str(" The caret is now at the end of the text.");
            refusal.into()
        }
    }
}

struct Editor<'a> {
    session: &'a Session,
    field: &'a Element,
}

impl Editor<'_> {
    async fn press(&self, modifiers: Modifiers, key: Key, times: usize) -> Result<(), Setback> {
        if times > MAX_KEYS {
            return Err(Receipt::partial("the place is too far to reach by keys"));
        }
        let chords = std::iter::repeat_n(Chord::new(modifiers, key), times);
        interruption(keyboard::send_keys(self.session, chords).await).map_or(Ok(()), Err)
    }

    async fn copy(&self) -> Result<Option<String>, Setback> {
        let copying = async {
            let (document, id) = script::find(self.session, self.field)?;
            require(self.session, &document, Call::CopyCode { id }, Some(self.field)).await
        };
        copying.await.map_err(|failure| Receipt::partial(format!("it stopped partway: {failure}")))
    }

    /// Leaves the caret at the end, since the next key would replace a selection.
    async fn copy_all(&self) -> Result<Option<String>, Setback> {
        let selecting = keyboard::press(self.session, Some(self.field), SELECT_ALL).await;
        let receipt = selecting.after_earlier_part();
        if receipt.is_doubtful() {
            return Err(receipt);
        }
        let copied = self.copy().await?;
        self.press(Modifiers::NONE, Key::Right, 1).await?;
        Ok(copied)
    }

    async fn whole(&self) -> Result<String, Setback> {
        let copied = self.copy_all().await?;
        let whole = copied.ok_or_else(|| Receipt::partial("the editor does not give its text"))?;
        let is_empty = whole == "\n" && self.field.value.as_deref() == Some("");
        Ok(if is_empty { String::new() } else { whole })
    }

    async fn select(&self, whole: &str, range: Range<usize>) -> Result<Receipt, Setback> {
        self.press(Modifiers::PRIMARY, keyboard::text_edges(self.session).0, 1).await?;
        if range.start > 0 {
            self.extend(whole, 0, range.start).await?;
            self.press(Modifiers::NONE, Key::Right, 1).await?;
        }
        if range.is_empty() {
            return Ok(Receipt::sent());
        }
        self.extend(whole, range.start, range.end).await?;
        Ok(Receipt::confirmed())
    }

    /// Selects from the caret, which is at the byte `start`, to `goal`. Lines may be wrapped or
    /// folded, so each copy tells how far the keys have really gone.
    async fn extend(&self, whole: &str, start: usize, goal: usize) -> Result<(), Setback> {
        let mut at = start;
        for _ in 0..MAX_ROUNDS {
            let Some(between) = whole.get(at.min(goal)..at.max(goal)) else { break };
            let (key, times) = match between.matches('\n').count() {
                lines if lines > 0 && at < goal => (Key::Down, lines.min(MAX_KEYS)),
                _ if at < goal => (Key::Right, between.graphemes(true).count()),
                _ => (Key::Left, between.graphemes(true).count()),
            };
            self.press(Modifiers::SHIFT, key, times).await?;
            let Some(selected) = self.copy().await? else { break };
            if selected == whole[start..goal] {
                return Ok(());
            }
            at = start + selected.len();
        }
        Err(Receipt::partial("other text was selected"))
    }
}
