//! Keys, the focus and the selection in a native window.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::caret::Walk;
use super::link::{Link, token};
use super::macos::layout;
use super::pointer::Pointer;
use crate::command::{Click, Delivery, Effect, Receipt, first_part, or_refuse, refuse};
use crate::failure::{Cause, Result, bail};
use crate::surface::input::Spot;
use crate::sync::Lock;
use crate::ui::text::excerpt;
use crate::ui::{Chord, Element, Key, Modifiers, Role};

const COPY_WAIT: Duration = Duration::from_millis(250);
const FOCUS_TRUST: Duration = Duration::from_secs(2);
/// Keys that are sent together cannot be called back, so they take no more than a second or so.
const KEYS_AT_ONCE: usize = 8;

/// The field that our own input gave the keyboard focus.
#[derive(Clone, Copy)]
struct Focus {
    index: u64,
    used: Instant,
    /// We selected text or placed the caret there, which focusing it again would undo.
    has_selection: bool,
    /// Our last input here was an insert, which leaves nothing selected.
    follows_insert: bool,
    is_doubted: bool,
}

impl Focus {
    fn on(field: &Element) -> Self {
        Self {
            index: field.index,
            used: Instant::now(),
            has_selection: false,
            follows_insert: false,
            is_doubted: false,
        }
    }
}

pub struct Keyboard {
    link: Arc<Link>,
    pointer: Arc<Pointer>,
    focused: Lock<Option<Focus>>,
}

impl Keyboard {
    pub fn new(link: Arc<Link>, pointer: Arc<Pointer>) -> Self {
        Self { link, pointer, focused: Lock::default() }
    }

    pub fn note_focus(&self, field: Option<&Element>) {
        *self.focused.lock() = field.map(Focus::on);
    }

    /// Our own keys have selected text in `field`, or placed the caret there.
    pub fn note_selection(&self, field: &Element) {
        *self.focused.lock() = Some(Focus { has_selection: true, ..Focus::on(field) });
    }

    pub fn note_insert(&self, field: &Element) {
        if let Some(focus) = self.focused.lock().as_mut().filter(|it| it.index == field.index) {
            focus.follows_insert = true;
        }
    }

    /// Whether anything may have been selected in the focused field since our last insert.
    pub fn may_have_selection(&self) -> bool {
        self.focused.lock().is_none_or(|focus| !focus.follows_insert || focus.is_doubted)
    }

    /// The user or the app may move the focus at any time, but a caller who named no field means
    /// "wherever it is".
    pub fn trust_focus(&self) {
        if let Some(focus) = &mut *self.focused.lock() {
            focus.used = Instant::now();
        }
    }

    /// Another process has sent input, so the focus and any selection may be elsewhere.
    pub fn doubt_focus(&self) {
        if let Some(focus) = &mut *self.focused.lock() {
            focus.is_doubted = true;
        }
    }

    pub async fn press(
        &self,
        element: Option<&Element>,
        chord: Chord,
        foreground: bool,
    ) -> Delivery {
        or_refuse!(self.ensure_on_layout(chord).await);
        let field = element.filter(|element| self.selects_on_focus(element));
        let focusing = first_part!(self.focus(field, foreground).await);
        let delivery = self.send_key(element.filter(|_| field.is_none()), chord, foreground).await;
        if !chord.stays_in_field() || element.is_some_and(|element| !element.role.is_editable()) {
            self.note_focus(None);
        }
        delivery.following(&focusing)
    }

    /// Gives a field the focus, and selects all that it holds.
    pub async fn select_all(&self, field: &Element, foreground: bool) -> Delivery {
        let chord = Chord::new(Modifiers::PRIMARY, Key::Char('a'));
        self.note_focus(None);
        // Where the caret lands does not matter, so one call can do both. A Mac's would be a menu command.
        if !self.link.profile.is_mac() {
            match self.send_key(Some(field), chord, foreground).await {
                Delivery::NotSent(refusal) if refusal.cause == Cause::NotFocusable => {}
                Delivery::NotSent(refusal) => return refusal.into(),
                sent => {
                    self.note_focus(Some(field));
                    return sent;
                }
            }
        }
        self.press(Some(field), chord, foreground).await
    }

    /// On a French keyboard, the driver's Cmd+A would be Cmd+Q.
    async fn ensure_on_layout(&self, chord: Chord) -> Result<()> {
        if let Key::Char(character) = chord.key
            && self.link.profile.is_mac()
            && !(self.link.features.follows_layout && chord.modifiers.resolved(true).meta)
            && let Some(layout) = self.link.desktop.keyboard_layout().await
            && layout::moves(&layout, character, chord.modifiers.resolved(true).meta)
        {
            bail!(
                KeyElsewhere,
                "On the keyboard layout {}, the driver would press another key for {character:?}, so none was pressed.",
                excerpt(&layout)
            );
        }
        Ok(())
    }

    /// A macOS text area keeps its selection, so there each key can simply name it.
    pub fn selects_on_focus(&self, element: &Element) -> bool {
        element.role.is_editable()
            && !(self.link.dialect.text_areas_keep_selection && element.role == Role::TextArea)
    }

    pub async fn press_all(
        &self,
        field: Option<&Element>,
        chords: impl IntoIterator<Item = Chord>,
        foreground: bool,
    ) -> Delivery {
        let chords: Vec<_> = chords.into_iter().collect();
        let Some((&first, rest)) = chords.split_first() else { return Receipt::sent().into() };
        let mut receipt = first_part!(self.press(field, first, foreground).await);
        for group in rest.chunks(KEYS_AT_ONCE) {
            if let Some(sent) = self.move_caret_at_once(group, foreground).await {
                receipt = first_part!(Delivery::Sent(sent));
                continue;
            }
            for &chord in group {
                receipt = first_part!(Delivery::Sent(
                    self.press(None, chord, foreground).await.after_earlier_part()
                ));
            }
        }
        receipt.into()
    }

    /// `None` if the keys do more than move the caret, or the driver takes them only one by one.
    async fn move_caret_at_once(&self, chords: &[Chord], foreground: bool) -> Option<Receipt> {
        if foreground || !chords.iter().all(|chord| matches!(chord.key, Key::Left | Key::Right)) {
            return None;
        }
        let calls: Vec<_> =
            chords.iter().map(|&it| self.link.addressed(self.key_request(it))).collect();
        self.link.note_input();
        self.link.desktop.inputs_at_once("press_key", &calls).await.map(Receipt::at_most_sent)
    }

    fn key_request(&self, Chord { modifiers, key }: Chord) -> Value {
        let name =
            if key == Key::Delete { self.link.dialect.delete_key.into() } else { key.name() };
        match &self.link.modifier_names(modifiers)[..] {
            [] => json!({"key": name}),
            modifiers => json!({"key": name, "modifiers": modifiers}),
        }
    }

    async fn send_key(
        &self,
        element: Option<&Element>,
        chord: Chord,
        foreground: bool,
    ) -> Delivery {
        if let Some(focus) = &mut *self.focused.lock() {
            focus.follows_insert = false;
        }
        let modifiers = self.link.modifier_names(chord.modifiers);
        // In the background no key reaches an app's menus, but `hotkey` runs the item instead.
        // It would click a web field to focus it, which drops the selection.
        let is_command = modifiers.contains(&"cmd")
            && matches!(chord.key, Key::Char(_))
            && !element.is_some_and(|element| element.in_web_content);
        let (tool, mut request) = match is_command {
            true => ("hotkey", json!({"keys": ([modifiers, vec![&chord.key.name()]].concat())})),
            false => ("press_key", self.key_request(chord)),
        };
        if let Some(element) = element {
            request["element_token"] = or_refuse!(token(element)).into();
        }
        // The driver confirms a key by any change among the windows, which proves nothing.
        self.link.send(tool, request, foreground).await.map(Receipt::at_most_sent)
    }

    /// Gives a field the focus. GTK and AppKit select all of it when that happens, so the same
    /// call moves the caret to the end, and later keys name no field.
    pub async fn focus(&self, field: Option<&Element>, foreground: bool) -> Delivery {
        let unneeded = Receipt::unneeded(Effect::Unverifiable, "it has the focus");
        let Some(field) = field else { return unneeded.into() };
        let own = self.focused.lock().filter(|focus| focus.index == field.index);
        let receipt = match own {
            Some(focus) if !focus.is_doubted && focus.used.elapsed() < FOCUS_TRUST => unneeded,
            Some(Focus { has_selection: true, .. }) => refuse!(
                StaleSelection,
                "The selection in {} may be gone by now, so nothing was sent.",
                field.title()
            ),
            _ => first_part!(self.take_focus(field, foreground).await),
        };
        self.note_focus(Some(field));
        receipt.into()
    }

    async fn take_focus(&self, field: &Element, foreground: bool) -> Delivery {
        let to_end = Chord::new(Modifiers::PRIMARY, self.link.dialect.field_end);
        let delivery = match self.send_key(Some(field), to_end, foreground).await {
            Delivery::NotSent(refusal) if refusal.cause == Cause::NotFocusable => {
                first_part!(
                    self.pointer.click(Spot::Element(field), Click::PLAIN, foreground).await
                );
                self.send_key(None, to_end, foreground).await.after_earlier_part().into()
            }
            delivery => delivery,
        };
        delivery.map(|receipt| match receipt.is_doubtful() {
            true => {
                let why = receipt.reason.as_deref().unwrap_or("no reason given").to_owned();
                receipt.because(format!("it could not be focused, so nothing was typed: {why}"))
            }
            false => receipt,
        })
    }

    /// The driver cannot set a selection, so this walks the caret from the nearer end.
    pub async fn select(
        &self,
        field: &Element,
        range: &Range<usize>,
        walk: Walk,
        foreground: bool,
    ) -> Delivery {
        let content = field.content().unwrap_or_default();
        let limit = (self.link.dialect.max_caret_keys)(&self.link.features);
        if walk.chords.len() > limit + 1 {
            refuse!(
                Limit,
                "That is more than {limit} presses of an arrow key from either end of the field, the limit for a selection here. Use the app's Find, or click and drag."
            );
        }
        // A new selection needs none of an earlier one.
        self.focused.lock().take_if(|focus| focus.is_doubted);
        if let Some(focus) = &mut *self.focused.lock() {
            focus.has_selection = false;
        }
        let receipt = first_part!(self.press_all(Some(field), walk.chords, foreground).await);
        let mut verdict = match range.is_empty() {
            true => Receipt::sent(),
            false => self.check_selection(&content[range.clone()], foreground).await,
        };
        let is_unchecked = verdict.effect == Effect::Unverifiable;
        // Documents often end with a line break, which the macOS driver leaves out of the value.
        if is_unchecked && walk.is_from_end && !self.selects_on_focus(field) {
            verdict = Receipt::partial(
                "it could not be checked, and is off by any blank space that ends the text",
            );
        } else if is_unchecked && walk.has_jumps {
            verdict = Receipt::partial("it went word by word, and could not be checked");
        }
        self.note_selection(field);
        receipt.revised(verdict).into()
    }

    /// The value that was read may be trimmed, which would shift the selection. Copying shows.
    async fn check_selection(&self, expected: &str, foreground: bool) -> Receipt {
        let Ok(mut loan) = self.link.desktop.borrow_clipboard("").await else {
            return Receipt::sent();
        };
        let copy =
            self.press(None, Chord::new(Modifiers::PRIMARY, Key::Char('c')), foreground).await;
        let copied =
            if matches!(copy, Delivery::Sent(_)) { loan.await_copy(COPY_WAIT).await } else { None };
        loan.give_back().await;
        match copied {
            Some(text) if text == expected => Receipt::confirmed(),
            Some(_) => Receipt::partial("other text was selected"),
            None => Receipt::sent(),
        }
    }
}
