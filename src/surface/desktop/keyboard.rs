//! Keys, the focus and the selection in a native window.

use std::ops::Range;
use std::time::{Duration, Instant};

use serde_json::json;
use unicode_segmentation::UnicodeSegmentation;

use super::pointer::continued;
use super::window::token;
use super::{Window, layout};
use crate::error::{Code, Result, bail};
use crate::ui::text::excerpt;
use crate::ui::{Chord, Click, Effect, Element, Key, Modifiers, Receipt, Role, Spot};

const FOCUS_TRUST: Duration = Duration::from_secs(2);
const MAX_CARET_STEPS: usize = 400;

/// The field that our own input gave the keyboard focus.
#[derive(Clone, Copy)]
pub(super) struct Focus {
    index: u64,
    used: Instant,
    /// We selected text or placed the caret there, which focusing it again would undo.
    has_selection: bool,
}

impl Focus {
    pub fn on(field: &Element) -> Self {
        Self { index: field.index, used: Instant::now(), has_selection: false }
    }
}

impl Window {
    pub(super) async fn press(
        &self,
        element: Option<&Element>,
        chord: Chord,
        foreground: bool,
    ) -> Result<Receipt> {
        self.ensure_on_layout(chord).await?;
        let field = element.filter(|element| self.selects_on_focus(element));
        self.focus(field, foreground).await?;
        let receipt = self.send_key(element.filter(|_| field.is_none()), chord, foreground).await;
        if !chord.stays_in_field() || element.is_some_and(|element| !element.role.is_editable()) {
            self.state.lock().focused = None;
        }
        receipt
    }

    /// On a French keyboard, the driver's Cmd+A would be Cmd+Q.
    async fn ensure_on_layout(&self, chord: Chord) -> Result<()> {
        if let Key::Char(character) = chord.key
            && self.profile.is_mac()
            && let Some(layout) = self.desktop.keyboard_layout().await
            && layout::moves(&layout, character, chord.modifiers.resolved(true).meta)
        {
            bail!(
                Unsupported,
                "On the keyboard layout {}, the driver would press another key for {character:?}, so none was pressed. Use menu() for a command, and typeText for text.",
                excerpt(&layout)
            );
        }
        Ok(())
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
        let modifiers = self.modifier_names(chord.modifiers);
        // In the background no key reaches an app's menus, but `hotkey` runs the item instead.
        // It would click a web field to focus it, which drops the selection.
        let is_command = modifiers.contains(&"cmd")
            && matches!(chord.key, Key::Char(_))
            && !element.is_some_and(|element| element.in_web_content);
        let (tool, mut request) = if is_command {
            ("hotkey", json!({"keys": ([modifiers, vec![&key]].concat())}))
        } else if modifiers.is_empty() {
            ("press_key", json!({"key": key}))
        } else {
            ("press_key", json!({"key": key, "modifiers": modifiers}))
        };
        if let Some(element) = element {
            request["element_token"] = token(element)?.into();
        }
        // The driver confirms a key by any change among the windows, which proves nothing.
        self.send(tool, request, foreground).await.map(Receipt::at_most_sent)
    }

    /// Gives a field the focus. GTK and AppKit select all of it when that happens, so the same
    /// call moves the caret to the end, and later keys name no field.
    pub(super) async fn focus(&self, field: Option<&Element>, foreground: bool) -> Result<()> {
        let Some(field) = field else { return Ok(()) };
        // The user or the app may move the focus at any time. Only a caller who named no field
        // means "wherever it is".
        let own = self.state.lock().focused.filter(|focus| focus.index == field.index);
        match own {
            Some(focus) if field.implied || focus.used.elapsed() < FOCUS_TRUST => {}
            Some(Focus { has_selection: true, .. }) => bail!(
                Stale,
                "The selection in {} may be gone by now, so nothing was sent. Call selectText just before this input, or click the field.",
                field.title()
            ),
            _ => self.take_focus(field, foreground).await?,
        }
        self.state.lock().focused = Some(Focus::on(field));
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
        // A new selection needs none of an earlier one.
        self.state.lock().focused.iter_mut().for_each(|focus| focus.has_selection = false);
        let receipt = self.press_all(Some(field), chords, foreground).await?;
        if receipt.is_doubtful() {
            return Ok(receipt);
        }
        let mut verdict = match inside {
            0 => Receipt::sent(),
            _ => self.check_selection(&content[range.clone()], foreground).await,
        };
        // Documents often end with a line break, which the macOS driver leaves out of the value.
        let may_be_shifted = !self.selects_on_focus(field) && arrow == Key::Left;
        if may_be_shifted && verdict.effect == Effect::Unverifiable {
            verdict = Receipt::partial(
                "it could not be checked, and is off by any blank space that ends the text",
            );
        }
        self.state.lock().focused = Some(Focus { has_selection: true, ..Focus::on(field) });
        Ok(receipt.revised(verdict))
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
