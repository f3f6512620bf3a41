//! What is known of one window or tab: its latest read, its numbers and whether it takes input.
//!
//! Anyone may read through a [`View`]. Only the executor can reach the surface inside it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::polling::Polling;
use super::write_back::WholeTexts;
use crate::access::Access;
use crate::command::Delivery;
use crate::event::Turn;
use crate::failure::{Result, bail, fault};
use crate::place::Place;
use crate::surface::{Abilities, Input, Manner, Spot, Surface, Tracking, stale, too_many_elements};
use crate::ui::{
    Counter, Dialog, Element, Entry, Happening, MAX_ELEMENTS, Masker, Numbering, Outside, Rect,
    Role, Selector, Snapshot, content,
};

/// A read this recent, with no input since, is as good as another.
const FRESH: Duration = Duration::from_millis(50);
/// How long a widget-tracking token is trusted while other fields are filled in.
const BURST: Duration = Duration::from_secs(1);
const MAX_UNTOLD: usize = 8;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum SinceRead {
    Nothing,
    FormFilling,
    Anything,
}

/// What the caller's latest screenshot showed.
#[derive(Clone, Copy)]
pub(super) enum Pictured {
    /// The window or viewport, made `scale` times as large, or this part of that.
    View {
        scale: f64,
        part: Option<Rect>,
    },
    FullPage,
    /// It failed, and may have replaced the one before.
    Nothing,
}

pub struct View {
    pub(super) surface: Arc<dyn Surface>,
    pub(super) masker: Masker,
    pub(super) access: Access,
    numbering: Numbering,
    latest: Arc<Snapshot>,
    read_at: Instant,
    since_read: SinceRead,
    /// Where text goes when no target is named. Apps don't report their focus.
    pub(super) last_field: Option<u64>,
    /// Another process may have moved the focus from that field.
    pub(super) is_last_field_doubted: bool,
    /// What `[x, y]` refers to.
    pub(super) pictured: Pictured,
    pub(super) whole_texts: WholeTexts,
    /// A secret has been read here as plain text, or entered as such.
    pub(super) has_shown_secret: bool,
    /// Why input is refused until the caller has looked.
    halted: Option<String>,
    /// Kept until a display has named them.
    unannounced: Outside<Vec<Place>>,
    untold: Outside<Vec<Happening>>,
}

impl View {
    pub(super) fn new(
        surface: Arc<dyn Surface>,
        counter: Counter,
        masker: Masker,
        access: Access,
    ) -> Self {
        let exact = surface.tracking() == Tracking::Identity;
        Self {
            numbering: Numbering::new(counter, exact),
            surface,
            masker,
            access,
            latest: Arc::default(),
            read_at: Instant::now(),
            since_read: SinceRead::Anything,
            last_field: None,
            is_last_field_doubted: false,
            pictured: Pictured::View { scale: 1.0, part: None },
            whole_texts: WholeTexts::default(),
            has_shown_secret: false,
            halted: None,
            unannounced: Outside::default(),
            untold: Outside::default(),
        }
    }

    pub fn abilities(&self) -> Abilities {
        self.surface.abilities()
    }

    pub fn latest(&self) -> &Arc<Snapshot> {
        &self.latest
    }

    /// Reads the elements.
    pub async fn read(&mut self) -> Result<Arc<Snapshot>> {
        self.read_with(false).await
    }

    /// Reads the elements, and names the windows and tabs that have opened.
    pub async fn survey(&mut self) -> Result<Arc<Snapshot>> {
        self.read_with(true).await
    }

    /// Has the next read include the items of closed menus, which some drivers leave out.
    pub fn include_menus(&mut self) {
        if self.surface.include_menus() {
            self.invalidate();
        }
    }

    /// The first survey of something that was already open, and may have hung.
    pub async fn survey_unless_hung(&mut self) -> Result<Arc<Snapshot>> {
        if self.surface.is_hung().await {
            bail!(PageHung, "The page is not answering.");
        }
        self.survey().await
    }

    async fn read_with(&mut self, with_opened: bool) -> Result<Arc<Snapshot>> {
        // Even a read that fails or is cut short may have replaced the driver's tokens.
        self.since_read = SinceRead::Anything;
        let seen = self.surface.observe().await;
        // It is what has just been read that must be allowed, and even a failure could quote that.
        self.ensure_allowed().await?;
        let mut seen = seen?;
        if seen.compare(|snapshot| snapshot.elements.len() > MAX_ELEMENTS) {
            return Err(too_many_elements());
        }
        if with_opened {
            let opened = self.unannounced.clone().zip(self.surface.opened().await);
            self.unannounced = opened.map(|(earlier, later)| [earlier, later].concat());
            let happenings = self.untold.clone().zip(self.surface.take_happenings());
            self.untold = happenings.map(|(earlier, later)| {
                let mut all = [earlier, later].concat();
                all.split_off(all.len().saturating_sub(MAX_UNTOLD))
            });
            let all = seen.zip(self.unannounced.clone()).zip(self.untold.clone());
            seen = all.map(|((snapshot, opened), happenings)| Snapshot {
                opened,
                happenings,
                ..snapshot
            });
        }
        let numbered = seen.map(|mut snapshot| {
            self.numbering.assign(&mut snapshot.elements);
            snapshot
        });
        self.latest = Arc::new(self.masker.mask(numbered));
        self.has_shown_secret |= self.latest.showed_secret;
        self.read_at = Instant::now();
        self.since_read = SinceRead::Nothing;
        Ok(self.latest.clone())
    }

    /// The latest read if nothing can have changed since, else a new one.
    pub async fn current(&mut self) -> Result<Arc<Snapshot>> {
        if self.is_fresh() { Ok(self.latest.clone()) } else { self.read().await }
    }

    fn is_fresh(&self) -> bool {
        self.since_read == SinceRead::Nothing && self.read_at.elapsed() < FRESH
    }

    /// Records that the windows, tabs and happenings in the latest survey have been named.
    pub fn announced(&mut self) {
        self.untold = Outside::default();
        self.unannounced = Outside::default();
    }

    /// The state at the end of a piece of work, for a report.
    pub async fn final_look(&mut self) -> Result<Turn> {
        let snapshot = self.read().await?;
        Ok(Turn { evidence: self.evidence(&snapshot).await, snapshot, ..Turn::default() })
    }

    /// A tab's URL and title, once any navigation has finished.
    pub async fn address(&self) -> Result<(String, String)> {
        let address = self.surface.address().await?;
        self.ensure_allowed().await?;
        Ok(self.masker.mask(address))
    }

    /// A tab's open dialog, once recent input has had time to open one.
    pub async fn dialog(&self) -> Result<Option<Dialog>> {
        let dialog = self.surface.dialog().await;
        self.ensure_allowed().await?;
        Ok(dialog.map(|dialog| self.masker.mask(dialog)))
    }

    /// The whole text of a tab, or of `part`, which must be of the latest read.
    pub async fn text(&self, part: Option<&Element>) -> Result<String> {
        let elements = &self.latest.elements;
        let inside = part.map_or(&elements[..], |part| content::section_of(elements, part));
        let frames: Vec<_> = inside.iter().filter(|it| it.role == Role::WebArea).collect();
        let text = self.surface.text(part, &frames).await;
        self.ensure_allowed().await?;
        Ok(self.masker.mask(text?))
    }

    /// Makes the next input read first.
    pub(super) fn invalidate(&mut self) {
        self.since_read = SinceRead::Anything;
    }

    /// Another process has sent input here, so what ours left behind no longer holds.
    pub(super) fn forget_own_input(&mut self) {
        self.invalidate();
        self.is_last_field_doubted = self.last_field.is_some();
    }

    /// The element with this number, as it is now.
    pub(super) async fn locate(&mut self, index: u64) -> Result<Element> {
        match self.latest.element(index).filter(|element| self.is_trusted(element)) {
            Some(element) => Ok(element.clone()),
            None => self.locate_afresh(index).await,
        }
    }

    /// Whether input can go to an element of the latest read without another.
    fn is_trusted(&self, element: &Element) -> bool {
        let is_same_form = !element.repeated
            && self.since_read <= SinceRead::FormFilling
            && self.read_at.elapsed() < BURST;
        !element.disabled
            && match self.surface.tracking() {
                Tracking::Identity => true,
                Tracking::Widget => is_same_form,
                Tracking::Position => is_same_form && self.surface.finds_again(element),
            }
    }

    /// Makes the next input read first if a form has been filled in since the latest read.
    pub(super) fn distrust_form(&mut self) {
        if self.since_read == SinceRead::FormFilling {
            self.invalidate();
        }
    }

    /// The control that a selector named in the latest read, if another read would find the same.
    pub(super) async fn recall(&self, selector: &Selector) -> Result<Option<Element>> {
        if self.is_fresh() || !selector.is_only_name() || self.latest.partial.is_some() {
            return Ok(None);
        }
        let found = selector.find(&self.latest.elements)?;
        let mut controls = found.into_iter().filter(|element| element.is_control());
        let (Some(control), None) = (controls.next(), controls.next()) else { return Ok(None) };
        let is_same = !control.label_is_guess
            && control.is_usable()
            && self.surface.has_no_namesake(control).await?;
        Ok(is_same.then(|| control.clone()))
    }

    /// Like [`Self::locate`], with its value and state up to date as well.
    pub(super) async fn locate_afresh(&mut self, index: u64) -> Result<Element> {
        let snapshot = self.current().await?;
        snapshot.element(index).cloned().ok_or_else(|| match &snapshot.degraded {
            Some(why) => {
                fault!(Stale, "Element {index} cannot be found, so nothing was sent: {why}")
            }
            None => stale(index),
        })
    }

    /// Reads until `found` gives something or `limit` has passed.
    pub async fn poll<T>(
        &mut self,
        limit: Duration,
        found: impl Fn(&Snapshot) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let mut polling = Polling::new(limit);
        let mut snapshot = self.current().await?;
        loop {
            let found = found(&snapshot)?;
            if found.is_some() || !polling.pause().await {
                return Ok(found);
            }
            snapshot = self.read().await?;
        }
    }

    /// Refuses input until the caller has looked.
    pub fn halt(&mut self, why: String) {
        self.halted = Some(why);
    }

    pub fn resume(&mut self) {
        self.halted = None;
    }

    pub fn is_halted(&self) -> bool {
        self.halted.is_some()
    }

    pub fn ensure_not_halted(&self) -> Result<()> {
        match &self.halted {
            Some(why) => bail!(Halted, "Nothing was sent, because {why}."),
            None => Ok(()),
        }
    }

    /// Sends one input, whose elements must have just come from this view.
    pub(super) async fn send(&mut self, input: Input<'_>, manner: Manner<'_>) -> Delivery {
        let text = input.text().unwrap_or_default();
        if input.element().is_some_and(Element::asks_for_password) {
            self.masker.add(text);
        }
        let manner = Manner { is_secret: self.masker.is_secret(text), ..manner };
        let before = std::mem::replace(&mut self.since_read, SinceRead::Anything);
        let delivery = self.surface.send(input, manner).await;
        if let Delivery::Sent(receipt) = &delivery {
            if receipt.into_password {
                self.masker.add(text);
            }
            let is_hidden =
                receipt.into_password || input.element().is_some_and(Element::is_password);
            let has_copied_one =
                matches!(&receipt.output, Some(Value::String(it)) if self.masker.finds_any(it));
            self.has_shown_secret |= (manner.is_secret && !is_hidden) || has_copied_one;
            if !receipt.is_doubtful() && before < SinceRead::Anything && fills_in_form(input) {
                self.since_read = SinceRead::FormFilling;
            }
            if let (Input::CopyText(field), Some(Value::String(whole))) = (input, &receipt.output) {
                self.whole_texts.note(field, whole);
            }
            if let Input::SetValue(field, text) = input
                && receipt.executed
                && field.entry == Entry::CodeEditor
            {
                self.whole_texts.note(field, text);
            }
            self.note_focus(input, manner);
        }
        delivery
    }

    fn note_focus(&mut self, input: Input<'_>, manner: Manner<'_>) {
        if self.abilities().reports_focus {
            return;
        }
        let field = input.element().filter(|element| element.role.is_editable());
        self.last_field = match input {
            Input::Scroll { .. }
            | Input::Hover(_)
            | Input::Activate
            | Input::SetFrame(_)
            | Input::CopySelection => return,
            Input::Type(_, text) if text.contains(['\n', '\t']) && manner.is_implied => None,
            Input::Key(_, chord) if !chord.stays_in_field() => None,
            _ => field.map(|field| field.index),
        };
        self.is_last_field_doubted = false;
    }
}

fn fills_in_form(input: Input<'_>) -> bool {
    match input {
        Input::SetValue(field, _) => field.role.is_editable(),
        Input::Click(Spot::Element(element), _) => element.role == Role::CheckBox,
        _ => false,
    }
}
