//! Keys, the focus and the selection in a native window.

use std::ops::Range;
use std::time::{Duration, Instant};

use serde_json::json;
use unicode_segmentation::UnicodeSegmentation;

use super::Window;
use super::pointer::continued;
use super::window::token;
use crate::error::{Code, Result, bail};
use crate::ui::{Chord, Click, Element, Key, Modifiers, Receipt, Role, Spot};

const FOCUS_TRUST: Duration = Duration::from_secs(2);
const MAX_CARET_STEPS: usize = 400;

impl Window {
    pub(super) async fn press(
        &self,
        element: Option<&Element>,
        chord: Chord,
        foreground: bool,
    ) -> Result<Receipt> {
        let field = element.filter(|element| self.selects_on_focus(element));
        self.focus(field, foreground).await?;
        let receipt = self.send_key(element.filter(|_| field.is_none()), chord, foreground).await;
        if !chord.stays_in_field() || element.is_some_and(|element| !element.role.is_editable()) {
            self.state.lock().focused = None;
        }
        receipt
    }

    /// A macOS text area keeps its selection, so there each key can simply name it.
    pub(super) fn selects_on_focus(&self, element: &Element) -> bool {
        element.role.is_editable() && !(self.profile.is_mac() && element.role == Role::TextArea)
    }

    pub(super) async fn press_all(
        &self,
        field: Option<&Element>,
        chords: impl IntoIterator<Item = Chord>,
        foreground: bool,
    ) -> Result<Receipt> {
        let mut receipt = Receipt::sent();
        for (i, chord) in chords.into_iter().enumerate() {
            receipt =
                continued(i > 0, self.press(field.filter(|_| i == 0), chord, foreground).await)?;
            if receipt.is_doubtful() {
                break;
            }
        }
        Ok(receipt)
    }

    async fn send_key(
        &self,
        element: Option<&Element>,
        chord: Chord,
        foreground: bool,
    ) -> Result<Receipt> {
        let key = match chord.key {
            // To the macOS driver, "delete" erases backwards.
            Key::Delete if self.profile.is_mac() => "forward_delete".into(),
            key => key.name(),
        };
        let mut request = json!({"key": key});
        if chord.modifiers != Modifiers::NONE {
            request["modifiers"] = self.modifier_names(chord.modifiers).into();
        }
        if let Some(element) = element {
            request["element_token"] = token(element)?.into();
        }
        // The driver confirms a key by any change among the windows, which proves nothing.
        self.send("press_key", request, foreground).await.map(Receipt::at_most_sent)
    }

    /// Gives a field the focus. GTK and AppKit select all of it when that happens, so the same
    /// call moves the caret to the end, and later keys name no field.
    pub(super) async fn focus(&self, field: Option<&Element>, foreground: bool) -> Result<()> {
        let Some(field) = field else { return Ok(()) };
        // The user or the app may move the focus at any time. Only a caller who named no field
        // means "wherever it is".
        let has_it = |(index, used): (u64, Instant)| {
            index == field.index && (field.implied || used.elapsed() < FOCUS_TRUST)
        };
        let focused = self.state.lock().focused;
        if !focused.is_some_and(has_it) {
            self.take_focus(field, foreground).await?;
        }
        self.state.lock().focused = Some((field.index, Instant::now()));
        Ok(())
    }

    async fn take_focus(&self, field: &Element, foreground: bool) -> Result<()> {
        let to_end = Chord::new(
            Modifiers::PRIMARY,
            if self.profile.is_mac() { Key::Right } else { Key::End },
        );
        let receipt = match self.send_key(Some(field), to_end, foreground).await {
            Err(error) if error.code == Code::Unsupported => {
                match self.click_pixels(Spot::Element(field), Click::PLAIN, foreground).await? {
                    clicked if clicked.is_doubtful() => clicked,
                    _ => self.send_key(None, to_end, foreground).await?,
                }
            }
            result => result?,
        };
        if receipt.is_doubtful() {
            let why = receipt.reason.unwrap_or_else(|| "no reason given".into());
            bail!(
                Refused,
                "{} could not be focused ({why}), so nothing was typed. Read the window and try again.",
                field.title()
            );
        }
        Ok(())
    }

    /// The driver cannot set a selection, so this walks the caret from the nearer end.
    pub(super) async fn select(
        &self,
        field: &Element,
        range: &Range<usize>,
        foreground: bool,
    ) -> Result<Receipt> {
        let content = field.content().unwrap_or_default();
        let [ahead, inside, behind] =
            [&content[..range.start], &content[range.clone()], &content[range.end..]]
                .map(|part| part.graphemes(true).count());
        let (edge, arrow, steps) = match (ahead <= behind, self.profile.is_mac()) {
            (true, on_mac) => (if on_mac { Key::Up } else { Key::Home }, Key::Right, ahead),
            (false, on_mac) => (if on_mac { Key::Down } else { Key::End }, Key::Left, behind),
        };
        if steps + inside > MAX_CARET_STEPS {
            bail!(
                Limit,
                "In an app, selectText reaches {MAX_CARET_STEPS} characters from either end of a field. Use the app's Find, or click and drag."
            );
        }
        let chords = std::iter::once(Chord::new(Modifiers::PRIMARY, edge))
            .chain(std::iter::repeat_n(Chord::plain(arrow), steps))
            .chain(std::iter::repeat_n(Chord::new(Modifiers::SHIFT, arrow), inside));
        let receipt = self.press_all(Some(field), chords, foreground).await?;
        if inside == 0 || receipt.is_doubtful() {
            return Ok(receipt);
        }
        Ok(receipt.revised(self.check_selection(&content[range.clone()], foreground).await))
    }

    /// The value that was read may be trimmed, which would shift the selection. Copying shows.
    async fn check_selection(&self, expected: &str, foreground: bool) -> Receipt {
        let Ok(mut loan) = self.desktop.borrow_clipboard("").await else { return Receipt::sent() };
        let copy =
            self.press(None, Chord::new(Modifiers::PRIMARY, Key::Char('c')), foreground).await;
        let copied = if copy.is_ok() { loan.await_copy().await } else { None };
        loan.give_back().await;
        match copied {
            Some(text) if text == expected => Receipt::confirmed(),
            Some(_) => Receipt::partial("other text was selected"),
            None => Receipt::sent(),
        }
    }
}
