//! What the executor needs from a window or tab.

use std::collections::HashSet;
use std::path::PathBuf;

use async_trait::async_trait;
use futures::future::BoxFuture;
use serde::Deserialize;
use url::Url;

use super::input::{Input, Manner};
use crate::access::App;
use crate::command::{Delivery, HandleId};
use crate::failure::{Failure, Result, bail, fault};
use crate::image::Image;
use crate::place::Place;
use crate::ui::{
    Dialog, Element, Happening, LogEntry, Matches, Outside, Property, Rect, RequestEntry, Snapshot,
    Step,
};

/// Where a picture of a full page is cut. Browsers draw no larger one reliably.
pub const MAX_PAGE_SIDE: f64 = 16_000.0;

#[async_trait]
pub trait Surface: Send + Sync {
    fn abilities(&self) -> Abilities;

    fn tracking(&self) -> Tracking;

    /// Whether a plain click looks for the element itself, whatever has become of its locator.
    fn finds_again(&self, _element: &Element) -> bool {
        false
    }

    /// Reads the elements, once recent input has had a moment to take effect.
    async fn observe(&self) -> Result<Outside<Snapshot>>;

    /// Has the next read include the items of closed menus. False if every read does.
    fn include_menus(&self) -> bool {
        false
    }

    /// Windows or tabs that have opened since this was last asked.
    async fn opened(&self) -> Outside<Vec<Place>>;

    /// What has happened since this was last asked, and that a read would not show.
    fn take_happenings(&self) -> Outside<Vec<Happening>> {
        Outside::default()
    }

    /// The whole text of a page or of `part`, with that of the `frames` in it.
    async fn text(&self, _part: Option<&Element>, _frames: &[&Element]) -> Result<Outside<String>> {
        bail!(Unsupported, "An app's text is in its elements.")
    }

    async fn capture(&self, purpose: Capture) -> Result<Image>;

    /// A picture of the whole page, and the area that it covers, in the units of an element's frame.
    async fn capture_page(&self) -> Result<(Image, Rect)> {
        Err(only_in_tabs("A full page"))
    }

    /// How many pixels the latest screenshot has to each that a page measures in.
    fn pixel_ratio(&self) -> f64 {
        1.0
    }

    async fn pdf(&self) -> Result<String> {
        Err(only_in_tabs("A PDF"))
    }

    /// Has the page search itself, and describe up to `limit` of the matches.
    async fn query(
        &self,
        _steps: &[Step],
        _property: Option<&Property>,
        _limit: usize,
    ) -> Result<Outside<Matches>> {
        Err(only_in_tabs("A locator, css or testId"))
    }

    /// Like [`Self::query`], for the target of the next input.
    async fn query_for_input(&self, steps: &[Step], limit: usize) -> Result<Outside<Matches>> {
        self.query(steps, None, limit).await
    }

    /// Whether an element of the latest read is sure to be usable still, and the only one with its
    /// label. This is much quicker than a read, which is needed if it says no.
    async fn has_no_namesake(&self, _element: &Element) -> Result<bool> {
        Ok(false)
    }

    /// An element that a query found, as it is now.
    async fn describe(&self, _element: &Element) -> Result<Outside<Matches>> {
        Err(only_in_tabs("A locator"))
    }

    /// The identities of the elements of the latest read that `steps` match, or that are `inside`
    /// the one match.
    async fn listed(&self, _steps: &[Step], _inside: bool) -> Result<HashSet<u64>> {
        Err(only_in_tabs("A css or testId"))
    }

    fn has_frames(&self) -> bool {
        false
    }

    async fn logs(&self) -> Outside<Vec<LogEntry>> {
        Outside::default()
    }

    async fn requests(&self) -> Outside<Vec<RequestEntry>> {
        Outside::default()
    }

    async fn loading(&self) -> Loading {
        Loading::default()
    }

    async fn expect(&self, _event: Awaited) -> Result<BoxFuture<'static, Result<Occurrence>>> {
        Err(only_in_tabs("An event"))
    }

    fn base_url(&self) -> Option<Url> {
        None
    }

    /// The parts of a screenshot that show other windows, in fractions of its size.
    async fn obscured_parts(&self) -> Vec<Rect> {
        Vec::new()
    }

    /// The windows or tabs that input here could have opened, the foremost first.
    async fn neighbours(&self) -> Result<Vec<Neighbour>> {
        Ok(Vec::new())
    }

    /// The part of an element's label that a person could see or scroll to.
    async fn seen_text(&self, element: &Element) -> Outside<String> {
        element.unmasked().map(|element| element.label.clone())
    }

    /// Text that a screenshot would show, where a read may leave some of it out.
    async fn drawn_text(&self) -> Result<Outside<Vec<String>>> {
        Ok(Outside::default())
    }

    /// The addresses of the page and its frames.
    async fn addresses(&self) -> Vec<String> {
        Vec::new()
    }

    /// The apps that a read would show, and that input could reach.
    async fn apps(&self) -> Result<Vec<App>> {
        Ok(Vec::new())
    }

    /// The URL and title, once any navigation has finished.
    async fn address(&self) -> Result<Outside<(String, String)>> {
        bail!(Unsupported, "Only a tab has an address.")
    }

    /// The open dialog, once recent input has had time to open one.
    async fn dialog(&self) -> Option<Outside<Dialog>> {
        None
    }

    /// Lets a navigation or download that recent input set off begin.
    async fn await_departure(&self) {}

    /// Whether a page has stopped answering. This gives up much sooner than a read does.
    async fn is_hung(&self) -> bool {
        false
    }

    fn is_closed(&self) -> bool {
        false
    }

    /// How `element` is given a value.
    fn value_route(&self, element: &Element, snapshot: &Snapshot) -> ValueRoute;

    /// Waits for the right to send input, where other processes send it by the same means.
    async fn claim(&self) -> Result<Claim> {
        Ok(Claim::default())
    }

    /// The one method that has effects. Only the executor calls it.
    async fn send(&self, input: Input<'_>, manner: Manner<'_>) -> Delivery;

    /// Shows a watching person which element was chosen.
    async fn highlight(&self, _element: &Element) {}
}

#[derive(Default)]
pub struct Loading {
    /// How many times the page has changed its address.
    pub navigations: u64,
    /// `None` while it is on its way to another page.
    pub stage: Option<Stage>,
    pub address: Outside<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "LoadState"))]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Commit,
    DomContentLoaded,
    #[default]
    Load,
    NetworkIdle,
}

#[derive(Clone, Copy)]
pub enum Awaited {
    Download,
    FileChooser,
}

pub enum Occurrence {
    Downloaded(PathBuf),
    FileChooser { id: u64, is_multiple: bool },
}

pub struct Neighbour {
    pub id: HandleId,
    pub title: Outside<String>,
    /// It has appeared since the latest input, or if it is another app's, since work began here.
    pub is_new: bool,
    pub is_same_app: bool,
}

/// The ways in which surfaces differ that others have to know about.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Abilities {
    /// It knows where its focus is, and so which field a key with no target reaches.
    pub reports_focus: bool,
    /// Scrolling acts on whatever is under the pointer, and not on the window as a whole.
    pub scrolls_under_pointer: bool,
    /// It can run a menu command without opening the menus.
    pub invokes_menus: bool,
}

/// What a locator still points at after the interface changes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Tracking {
    /// Whatever is now in that position.
    Position,
    /// The same widget, though it may have been hidden or reused.
    Widget,
    /// The same element with the same meaning: the surface checks before input.
    Identity,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Capture {
    /// One that later `[x, y]` targets refer to.
    Screenshot,
    /// One for a report, which the caller has not seen.
    Evidence,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum ValueRoute {
    #[default]
    Direct,
    /// The element with this number, which is inside it, takes the value.
    Through(u64),
    /// It has to be opened, and its entry clicked.
    Open,
    /// It is typed into, and may then offer an entry with that text.
    Search,
}

/// The right to send input, which lasts until this is dropped.
#[derive(Default)]
pub struct Claim {
    /// Another process has sent input to this app since we last did.
    pub was_disturbed: bool,
    pub lock: Option<Box<dyn InputLock>>,
}

impl Claim {
    /// Lets other processes know that input is being sent.
    pub fn note_sending(&mut self) {
        if let Some(lock) = &mut self.lock {
            lock.sign();
        }
    }

    pub fn release(self) {
        if let Some(lock) = self.lock {
            lock.release();
        }
    }
}

/// Dropping a lock without releasing it means that input may still be under way.
pub trait InputLock: Send + Sync {
    fn sign(&mut self);

    fn release(self: Box<Self>);
}

fn only_in_tabs(what: &str) -> Failure {
    fault!(Unsupported, "{what} is only for a tab.")
}

pub fn stale(index: u64) -> Failure {
    fault!(
        Stale,
        "Element {index} is gone, has changed or cannot be told from a twin, so nothing was sent."
    )
}

pub fn too_many_elements() -> Failure {
    fault!(
        Limit,
        "This has more than 50,000 elements, the limit for a read. Use a screenshot and coordinates, or show less at once."
    )
}
