//! A surface with the rules that apps and tabs share.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Capture, Image, SELECTOR_WAIT, Surface, Tracking};
use crate::error::{Code, Error, Result, bail, fault};
use crate::sync::Lock;
use crate::ui::{
    Action, Counter, Effect, Element, MAX_ELEMENTS, Masker, Numbering, Opened, Receipt, Role,
    Selector, Snapshot, Spot,
};

/// A read this recent, with no input since, is as good as another.
const FRESH: Duration = Duration::from_millis(50);
/// How long a widget-tracking token is trusted while other fields are filled in.
const BURST: Duration = Duration::from_secs(1);
const FIRST_POLL: Duration = Duration::from_millis(10);
const SLOWEST_POLL: Duration = Duration::from_millis(150);

/// What the views of one session have in common.
#[derive(Clone, Default)]
pub struct Shared {
    pub counter: Counter,
    pub masker: Masker,
    /// The input being delivered. It is left set when a call is cut short.
    pub in_flight: Arc<Lock<Option<String>>>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum SinceRead {
    Nothing,
    FormFilling,
    Anything,
}

pub struct View {
    surface: Arc<dyn Surface>,
    shared: Shared,
    numbering: Numbering,
    latest: Arc<Snapshot>,
    read_at: Instant,
    since_read: SinceRead,
    /// Where text goes when no target is named. Apps don't report their focus.
    field: Option<u64>,
    halted: Option<String>,
    /// Kept until a display has named them.
    unannounced: Vec<Opened>,
}

impl View {
    pub fn new(surface: Arc<dyn Surface>, shared: Shared) -> Self {
        let exact = surface.tracking() == Tracking::Identity;
        Self {
            numbering: Numbering::new(shared.counter.clone(), exact),
            surface,
            shared,
            latest: Arc::default(),
            read_at: Instant::now(),
            since_read: SinceRead::Anything,
            field: None,
            halted: None,
            unannounced: Vec::new(),
        }
    }

    pub fn surface(&self) -> &Arc<dyn Surface> {
        &self.surface
    }

    pub fn masker(&self) -> &Masker {
        &self.shared.masker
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

    async fn read_with(&mut self, with_opened: bool) -> Result<Arc<Snapshot>> {
        // Even a read that fails or is cut short may have replaced the driver's tokens.
        self.since_read = SinceRead::Anything;
        let mut snapshot = self.surface.observe().await?;
        if snapshot.elements.len() > MAX_ELEMENTS {
            bail!(
                Limit,
                "This has more than 50,000 elements, the limit for a read. Use a screenshot and coordinates, or show less at once."
            );
        }
        if with_opened {
            self.unannounced.extend(self.surface.opened().await);
            snapshot.opened.clone_from(&self.unannounced);
        }
        self.numbering.assign(&mut snapshot.elements);
        self.shared.masker.snapshot(&mut snapshot);
        self.latest = Arc::new(snapshot);
        self.read_at = Instant::now();
        self.since_read = SinceRead::Nothing;
        Ok(self.latest.clone())
    }

    /// The latest read if nothing can have changed since, else a new one.
    pub async fn current(&mut self) -> Result<Arc<Snapshot>> {
        if self.since_read == SinceRead::Nothing && self.read_at.elapsed() < FRESH {
            return Ok(self.latest.clone());
        }
        self.read().await
    }

    /// Records that the windows and tabs in the latest survey have been named.
    pub fn announced(&mut self) {
        self.unannounced.clear();
    }

    pub async fn capture(&mut self, purpose: Capture) -> Result<Image> {
        self.invalidate();
        self.surface.capture(purpose).await
    }

    /// A screenshot for a report, unless `snapshot` shows a secret.
    pub async fn evidence(&mut self, snapshot: &Snapshot) -> Option<Image> {
        if snapshot.showed_secret { None } else { self.capture(Capture::Evidence).await.ok() }
    }

    /// Makes the next input read first.
    pub fn invalidate(&mut self) {
        self.since_read = SinceRead::Anything;
    }

    /// The element with this number, as it is now.
    pub async fn locate(&mut self, index: u64) -> Result<Element> {
        let trusted = |element: &&Element| match self.surface.tracking() {
            Tracking::Identity => !element.disabled,
            Tracking::Widget => {
                !element.repeated
                    && !element.disabled
                    && self.since_read <= SinceRead::FormFilling
                    && self.read_at.elapsed() < BURST
            }
            Tracking::Position => false,
        };
        match self.latest.element(index).filter(trusted) {
            Some(element) => Ok(element.clone()),
            None => self.locate_afresh(index).await,
        }
    }

    /// Like [`Self::locate`], with its value and state up to date as well.
    pub async fn locate_afresh(&mut self, index: u64) -> Result<Element> {
        let snapshot = self.current().await?;
        snapshot.element(index).cloned().ok_or_else(|| match &snapshot.degraded {
            Some(why) => {
                fault!(Stale, "Element {index} cannot be found, so nothing was sent: {why}")
            }
            None => stale(index),
        })
    }

    /// The one element that `selector` means, waiting for it to appear.
    pub async fn pick(&mut self, selector: &Selector) -> Result<Element> {
        let picked = self.poll(SELECTOR_WAIT, |snapshot| {
            selector.pick(&snapshot.elements).map(Option::<&Element>::cloned).transpose()
        });
        let element = picked
            .await?
            .unwrap_or_else(|| Err(selector.not_found(&self.latest, SELECTOR_WAIT.as_millis())))?;
        Ok(Element { named_words: selector.text.clone(), ..element })
    }

    /// Reads until `found` gives something or `patience` runs out.
    pub async fn poll<T>(
        &mut self,
        patience: Duration,
        found: impl Fn(&Snapshot) -> Option<T>,
    ) -> Result<Option<T>> {
        let (started, mut pause) = (Instant::now(), FIRST_POLL);
        let mut snapshot = self.current().await?;
        loop {
            let found = found(&snapshot);
            if found.is_some() || started.elapsed() >= patience {
                return Ok(found);
            }
            tokio::time::sleep(pause.min(patience.saturating_sub(started.elapsed()))).await;
            pause = (pause * 2).min(SLOWEST_POLL);
            snapshot = self.read().await?;
        }
    }

    /// The field that was last clicked or written, where the surface cannot see its focus.
    pub async fn typing_field(&mut self) -> Result<Option<Element>> {
        let Some(index) = self.field else { return Ok(None) };
        match self.locate(index).await {
            Err(error) if error.code == Code::Stale => {
                self.field = None;
                bail!(
                    Stale,
                    "The field last used ({index}) is gone, so nothing was sent. Read again and name a field."
                )
            }
            located => located.map(|field| Some(Element { implied: true, ..field })),
        }
    }

    /// The input that a call which was cut short had under way.
    pub fn take_in_flight(&self) -> Option<String> {
        self.shared.in_flight.lock().take()
    }

    /// Returns what was marked before.
    pub(super) fn mark_in_flight(&self, input: Option<String>) -> Option<String> {
        std::mem::replace(&mut self.shared.in_flight.lock(), input)
    }

    /// Refuses input until the caller has looked.
    pub fn halt(&mut self, why: String) {
        self.halted = Some(why);
    }

    pub fn resume(&mut self) {
        self.halted = None;
    }

    pub fn ensure_not_halted(&self) -> Result<()> {
        match &self.halted {
            Some(why) => bail!(
                NeedsRead,
                "Nothing was sent, because {why}. Call getAXState() and check before more input."
            ),
            None => Ok(()),
        }
    }

    /// Delivers one action. Its elements must have just come from this view.
    pub async fn perform(&mut self, action: Action<'_>, foreground: bool) -> Result<Receipt> {
        self.ensure_not_halted()?;
        let element = action.element();
        let only_looks = matches!(action, Action::Scroll { .. } | Action::Hover(_));
        if let Some(element) = element.filter(|element| element.disabled && !only_looks) {
            bail!(
                Refused,
                "{} is disabled, so nothing was sent. Do what enables it first.",
                element.title()
            );
        }
        let mask_text =
            |masker: &Masker| action.text().into_iter().for_each(|text| masker.add(text));
        if element.is_some_and(Element::is_password) {
            mask_text(&self.shared.masker);
        }
        let fills_in = match action {
            Action::SetValue(field, _) => field.role.is_editable(),
            Action::Click(Spot::Element(element), _) => element.role == Role::CheckBox,
            _ => false,
        };
        let change = if fills_in { SinceRead::FormFilling } else { SinceRead::Anything };
        let before = std::mem::replace(&mut self.since_read, SinceRead::Anything);

        let enclosing = self.mark_in_flight(Some(action.title()));
        let result = self.surface.perform(action, foreground).await;
        self.mark_in_flight(enclosing);

        let mut receipt = result?;
        if receipt.into_password {
            mask_text(&self.shared.masker);
        }
        receipt.reason = receipt.reason.map(|reason| self.shared.masker.text(&reason).into_owned());
        receipt.output.iter_mut().for_each(|output| self.shared.masker.json(output));
        if receipt.is_doubtful() {
            let doubt = if receipt.effect == Effect::Unknown {
                "an unknown outcome"
            } else {
                "a doubtful result"
            };
            self.halt(format!("{} had {doubt}", action.title()));
        } else if before < SinceRead::Anything {
            self.since_read = change;
        }
        self.note_focus(action);
        Ok(receipt)
    }

    fn note_focus(&mut self, action: Action<'_>) {
        if self.surface.tracking() == Tracking::Identity {
            return;
        }
        let field = action.element().filter(|element| element.role.is_editable());
        self.field = match action {
            Action::Scroll { .. } | Action::Hover(_) | Action::Activate => self.field,
            Action::Key(_, chord) if !chord.stays_in_field() => None,
            _ => field.map(|field| field.index),
        };
    }
}

pub(super) fn stale(index: u64) -> Error {
    fault!(
        Stale,
        "Element {index} is gone, has changed or cannot be told from a twin, so nothing was sent. Call getAXState() for current numbers."
    )
}
