//! The reply to `get_window_state`, turned into elements of the shared model.

use serde::Deserialize;

use super::dialect::{Dialect, Reading};
use super::features::Features;
use super::listed::{Attributes, Listed};
use super::markdown::{self, Row};
use crate::failure::{Cause, Failure, fault};
use crate::ui::text::excerpt;
use crate::ui::{Element, Entry, Locator, Rect, Role, Snapshot, Visibility};

/// How far back the parent of a text that only repeats it is looked for.
const ECHO_REACH: usize = 64;
const POPUP_GAP: f64 = 3.0;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct WindowState {
    pub snapshot_id: Option<String>,
    pub window_title: Option<String>,
    pub window_bounds: Option<Rect>,
    pub screenshot_width: Option<f64>,
    pub screenshot_height: Option<f64>,
    pub screenshot_error: Option<serde_json::Value>,
    pub dialogs: Vec<Dialog>,
    elements: Vec<Listed>,
    tree_markdown: String,
    pub popups: Vec<Popup>,
    truncated: bool,
    truncation_reason: Option<String>,
    bounds_complete: Option<bool>,
    degraded: bool,
    degraded_reason: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Dialog {
    pub modal: bool,
    pub window_id: u64,
    pub transient_for: Option<u64>,
}

/// A menu or a tooltip, which on X11 is a window of its own.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Popup {
    pub window_id: u64,
    pub bounds: Rect,
}

impl Popup {
    /// Whether it is right under or over a field, as a list of suggestions is and a tooltip is not.
    pub fn hangs_from(&self, element: &Element) -> bool {
        let (own, is_near) = (self.bounds, |one: f64, other: f64| (one - other).abs() <= POPUP_GAP);
        element.frame.filter(|_| element.role.is_editable()).is_some_and(|field| {
            own.x < field.x + field.width
                && field.x < own.x + own.width
                && (is_near(own.y, field.y + field.height) || is_near(own.y + own.height, field.y))
        })
    }
}

impl WindowState {
    pub fn has_timed_out(&self) -> bool {
        self.truncation_reason.as_deref() == Some("timeout")
    }

    pub fn has_skipped_a_list(&self) -> bool {
        self.truncation_reason.as_deref() == Some("huge_container")
    }

    /// The driver walks all of an app's windows, so a list that it passed over may be another's.
    fn partial(&self, has_empty_area: bool) -> Option<Failure> {
        if self.has_skipped_a_list() {
            return has_empty_area.then(|| {
                fault!(ListUnread, "a list is too long to read, so its rows are left out.")
            });
        }
        let is_cut = self.truncated || self.tree_markdown.contains("\n\n⚠️  AX tree truncated");
        is_cut.then(|| fault!(Unavailable, "the app was too large or slow to read whole. Narrow what it shows, or use a screenshot."))
    }

    fn degraded(&self) -> Option<Failure> {
        let reason = self.degraded_reason.as_deref().unwrap_or("unknown");
        let code = reason.split(':').next().unwrap_or(reason);
        let no_controls = "The app shows no controls to accessibility";
        let (cause, meaning) = match code {
            "ax_window_unresolved" => (
                Cause::Hidden,
                "The window is minimized or on another Space, or is a sheet, which is used through its parent",
            ),
            "ax_app_launching" => (Cause::TreeNotReady, "The app is still starting; read again"),
            "ax_tree_empty" => (Cause::TreeNotReady, no_controls),
            "screen_locked" => {
                (Cause::Unavailable, "The screen is locked; ask the user to unlock it")
            }
            _ => (Cause::NoTree, no_controls),
        };
        self.degraded.then(|| Failure::new(cause, format!("{}. {meaning}.", excerpt(code))))
    }

    /// The elements in reading order, with the driver's indentation as their depth, and what they lack.
    pub fn snapshot(&mut self, dialect: &Dialect, features: &Features, bounds: Rect) -> Snapshot {
        // The list puts some kinds of element first; the markdown goes by index.
        self.elements.sort_by_key(|listed| listed.element_index);
        let mut elements: Vec<Element> = Vec::with_capacity(self.elements.len());
        let mut visibility = Visibility::OnScreen;
        for row in markdown::rows(&self.tree_markdown, &self.elements) {
            let mut element = match row {
                Row::Listed { position, attributes } => {
                    (dialect.listed_element)(&self.elements[position], attributes, features)
                }
                Row::Unwritten(position) => {
                    let listed = &self.elements[position];
                    let element = (dialect.listed_element)(listed, Attributes::default(), features);
                    // Its parent is not always the last row, since rows with no index may follow that.
                    let mut recent = elements.iter().rev().take(ECHO_REACH);
                    if element.role == Role::StaticText
                        && recent.any(|it| it.label == element.label)
                    {
                        continue;
                    }
                    element
                }
                Row::Plain { depth, role, text } => {
                    Element { depth, ..(dialect.plain_element)(role, text) }
                }
            };
            // Static text has no frame, and is taken to be where its neighbour is.
            if element.locator != Locator::None {
                let showing =
                    element.frame.is_some_and(|frame| frame.clipped_to(&bounds).is_some());
                visibility = if showing { Visibility::OnScreen } else { Visibility::OffScreen };
            }
            element.visibility =
                if is_scroll_bar(&element) { Visibility::Folded } else { visibility };
            let text = element.value.as_ref().unwrap_or(&element.label);
            element.truncated =
                text.len() >= dialect.text_limit && text.chars().count() == dialect.text_limit;
            elements.push(element);
        }
        let mut reading = Reading {
            listed: &self.elements,
            title: self.window_title.as_deref().unwrap_or_default(),
            bounds,
            has_all_frames: self.bounds_complete == Some(true),
            doubt: None,
            has_empty_area: false,
        };
        (dialect.tidy)(&mut elements, &mut reading);
        elements.retain(|element| element.depth > 0 || element.role != Role::Window);
        // LibreOffice wraps its own scroll bars in an area that GTK takes for empty.
        reading.has_empty_area &=
            !elements.iter().any(|it| matches!(it.entry, Entry::Document | Entry::Spreadsheet));
        let partial = self.partial(reading.has_empty_area);
        let mut gaps: Vec<_> = unread_content(&elements).collect();
        if reading.has_empty_area && partial.is_none() {
            gaps.push(fault!(NoTree, "a scrolling area is empty, or hides its content from accessibility, as a view of icons does."));
        }
        Snapshot {
            partial,
            degraded: self.degraded().or(reading.doubt),
            gaps,
            elements,
            ..Snapshot::default()
        }
    }
}

fn unread_content(elements: &[Element]) -> impl Iterator<Item = Failure> {
    let has = |entry| elements.iter().any(|element| element.entry == entry);
    let gaps = [
        (
            elements.iter().any(|it| it.truncated),
            Cause::TextUnread,
            "the rest of what is marked truncated.",
        ),
        (has(Entry::Terminal), Cause::TextUnread, "the terminal's text."),
        (has(Entry::Document), Cause::TextUnread, "any of the document that is off screen."),
        (has(Entry::Spreadsheet), Cause::CellsUnread, "the spreadsheet's cells."),
    ];
    gaps.into_iter().filter(|gap| gap.0).map(|(_, cause, what)| Failure::new(cause, what))
}

/// GTK 4 gives the part that holds the position no role of its own.
fn is_scroll_bar(element: &Element) -> bool {
    element.role == Role::ScrollBar || (element.role == Role::Group && element.value.is_some())
}
