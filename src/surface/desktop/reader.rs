//! Reading a native window, and remembering what input needs to know of the latest read.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::inventory::WindowInfo;
use super::link::Link;
use super::sheets::hangs_from;
use super::tree::{Dialog, Popup, WindowState};
use super::{menu, passwords};
use crate::command::HandleId;
use crate::failure::{Cause, Result, bail, fault};
use crate::place::Place;
use crate::surface::contract::{Neighbour, stale};
use crate::sync::Lock;
use crate::ui::{
    Element, Entry, Identifier, Locator, MAX_ELEMENTS, Outside, Point, Rect, Role, Snapshot,
    Visibility, hash_of,
};

const READ_LIMIT_MS: u32 = 10_000;
/// Deep enough for web content, which the driver's default of 25 on macOS cuts silently.
const MAX_DEPTH: u32 = 100;
/// Nodes for a window without its longest lists.
const SKIPPING_BUDGET: usize = 2000;
/// How long an element is taken to be where it was read.
const PLACE_TRUST: Duration = Duration::from_millis(100);
/// How many elements past the one that is wanted must be as they were.
const SHORT_READ_MARGIN: usize = 2;
/// The driver counts the containers that it does not list too.
const NODES_PER_ELEMENT: usize = 2;
/// GTK holds the pointer for a menu with a window no larger than this.
const GRAB_WINDOW_SIDE: f64 = 10.0;
/// Electron builds its tree only once it has been asked for.
const WAKE_UP_PAUSES: [u64; 3] = [100, 300, 600];

pub struct Reader {
    link: Arc<Link>,
    /// The windows of every app when work began here.
    first_windows: HashSet<u64>,
    state: Lock<State>,
}

#[derive(Default)]
struct State {
    identifier: Identifier,
    /// The fields, documents, title-bar buttons and menu entries of the latest read.
    landmarks: Vec<Element>,
    /// The locator and [`outline_of`] each of its elements, as the driver gave them.
    outline: Vec<(Locator, u64)>,
    /// The frames of the latest read's controls.
    controls: Vec<(Locator, Rect)>,
    read_at: Option<Instant>,
    /// Where the window was when those frames were taken.
    bounds: Rect,
    /// The fields that were given a value since the latest read.
    written: HashSet<u64>,
    known_windows: HashSet<u64>,
    /// The app's windows just before the latest input that could open one.
    earlier_windows: HashSet<u64>,
    modal_dialog: Option<u64>,
    has_sheet: bool,
    /// A list of suggestions hangs from a field, and would take any real click.
    has_suggestions: bool,
    /// The next read is to include the items of closed menus, where that takes asking.
    wants_menus: bool,
    /// Those items, from the latest read that had them.
    menu_items: Vec<Element>,
    has_been_read: bool,
    /// A read of our own has made the tokens of the last observation stale.
    tokens_replaced: bool,
}

impl Reader {
    /// `known_windows` are the app's windows that are not to be reported as having opened.
    pub fn new(
        link: Arc<Link>,
        known_windows: HashSet<u64>,
        mut first_windows: HashSet<u64>,
    ) -> Self {
        first_windows.extend(&known_windows);
        let earlier_windows = first_windows.clone();
        let state = Lock::new(State { known_windows, earlier_windows, ..State::default() });
        Self { link, first_windows, state }
    }

    pub async fn observe(&self) -> Result<Snapshot> {
        if self.link.id.is_none() {
            bail!(NoTree, "The desktop has no element tree, as a window has.");
        }
        let mut snapshot = self.read_tree().await?;
        let is_first = !std::mem::replace(&mut self.state.lock().has_been_read, true);
        for pause in WAKE_UP_PAUSES {
            let may_wake =
                snapshot.degraded.as_ref().is_none_or(|why| why.cause == Cause::TreeNotReady);
            if !is_first || !may_wake || has_content(&snapshot) {
                break;
            }
            tokio::time::sleep(Duration::from_millis(pause)).await;
            snapshot = self.read_tree().await?;
        }
        if !has_content(&snapshot) && snapshot.degraded.is_none() {
            snapshot.degraded =
                Some(fault!(NoTree, "the window shows no content to accessibility."));
        }
        self.state.lock().tokens_replaced = false;
        Ok(snapshot)
    }

    pub async fn read_tree(&self) -> Result<Snapshot> {
        self.state.lock().tokens_replaced = true;
        let input_at = self.link.input_at.lock().take();
        self.await_effects(input_at).await;
        let wants_menus = std::mem::take(&mut self.state.lock().wants_menus);
        let mut read = self.ask_within_budget(wants_menus).await?;
        if read.window_title.is_none() || read.window_bounds.is_none() {
            self.link.refresh_info().await?;
        }

        self.link.note_title(&read);
        let bounds = read.window_bounds.unwrap_or(self.link.info.lock().bounds);
        let mut snapshot = read.snapshot(self.link.dialect, &self.link.features, bounds);
        let mut elements = std::mem::take(&mut snapshot.elements);
        self.state.lock().outline =
            elements.iter().map(|it| (it.locator.clone(), outline_of(it))).collect();
        self.add_context_menus(&mut elements, &read.popups).await;
        self.link.is_opaque.store(snapshot.degraded.is_some(), Ordering::Relaxed);

        let (mut state, info) = (self.state.lock(), self.link.info.lock());
        name_by_placeholders(&mut elements, &state.landmarks);
        passwords::hide(&mut elements, &state.landmarks);
        menu::fold(&mut elements, self.link.dialect.invokes_menus);
        if self.link.features.collapses_menus && !wants_menus {
            menu::restore_items(&mut elements, &state.menu_items);
        } else if wants_menus {
            state.menu_items =
                elements.iter().filter(|it| it.role == Role::MenuItem).cloned().collect();
        }
        state.has_sheet = elements.iter().any(|element| element.role == Role::Sheet);
        state.has_suggestions =
            read.popups.iter().any(|popup| elements.iter().any(|it| popup.hangs_from(it)));
        state.identifier.identify(&mut elements);
        state.read_at = Some(Instant::now());
        state.bounds = bounds;
        state.written.clear();
        let solid =
            elements.iter().filter(|element| element.role.is_control() && element.role.is_leaf());
        state.controls =
            solid.filter_map(|control| Some((control.locator.clone(), control.frame?))).collect();
        let is_landmark = |e: &&Element| {
            e.role.is_editable()
                || e.is_window_button
                || e.entry == Entry::Document
                || matches!(e.locator, Locator::MenuPath(_))
        };
        state.landmarks = elements.iter().filter(is_landmark).cloned().collect();
        let blocks_us =
            |dialog: &&Dialog| dialog.modal && dialog.transient_for == Some(info.window_id);
        state.modal_dialog = read.dialogs.iter().find(blocks_us).map(|dialog| dialog.window_id);
        Ok(Snapshot {
            id: read.snapshot_id.unwrap_or_default(),
            title: read.window_title.unwrap_or_else(|| info.title.clone()),
            app: info.app_name.clone(),
            window: self.link.id,
            bounds: Some(bounds),
            showed_secret: elements.iter().any(|element| element.revealed),
            elements,
            ..snapshot
        })
    }

    /// The element with the place and token that it has now. Filling in a field can move the rest
    /// of a form, so after that the window is read again.
    pub async fn find_again(&self, element: &Element) -> Result<Element> {
        if self.is_current() || element.repeated || !self.link.features.follows_widgets {
            return Ok(element.clone());
        }
        let now = match self.find_in_short_read(element).await? {
            Some(now) => Some(now),
            None => {
                let mut all = self.read_tree().await?.elements.into_iter();
                all.find(|it| it.identity == element.identity && !it.repeated)
            }
        };
        let now = now.filter(|now| !now.disabled).ok_or_else(|| stale(element.index))?;
        Ok(Element { frame: now.frame, locator: now.locator, ..element.clone() })
    }

    fn is_current(&self) -> bool {
        let state = self.state.lock();
        state.read_at.is_some_and(|at| at.elapsed() < PLACE_TRUST)
            && self.link.input_at.lock().is_none()
            && state.written.is_empty()
            && !state.tokens_replaced
    }

    /// Reads only a little past the element. It is the same one if all of that is as it was.
    async fn find_in_short_read(&self, element: &Element) -> Result<Option<Element>> {
        let before = self.state.lock().outline.clone();
        let Some(at) = before.iter().position(|(locator, _)| *locator == element.locator) else {
            return Ok(None);
        };
        let needed = before.len().min(at + 1 + SHORT_READ_MARGIN);
        let input_at = *self.link.input_at.lock();
        self.await_effects(input_at).await;
        self.state.lock().tokens_replaced = true;
        let request = self.link.addressed(tree_request((needed + 1) * NODES_PER_ELEMENT));
        let mut read: WindowState = self.link.desktop.ask_for("get_window_state", request).await?;
        let bounds = read.window_bounds.unwrap_or(self.bounds());
        let mut now = read.snapshot(self.link.dialect, &self.link.features, bounds).elements;
        // A twin of the last element would be just past the end.
        let compared = if needed == before.len() { usize::MAX } else { needed };
        let is_same =
            now.iter().take(compared).map(outline_of).eq(before[..needed].iter().map(|it| it.1));
        Ok((is_same && read.popups.is_empty()).then(|| now.swap_remove(at)))
    }

    async fn await_effects(&self, input_at: Option<Instant>) {
        if let Some(input_at) = input_at {
            tokio::time::sleep(self.link.dialect.settle.saturating_sub(input_at.elapsed())).await;
        }
    }

    /// Once a list has proved too long to read in time, the driver is made to pass over it.
    async fn ask_within_budget(&self, wants_menus: bool) -> Result<WindowState> {
        let ask = |budget| {
            let mut request = self.link.addressed(tree_request(budget));
            if wants_menus {
                request["full_output"] = true.into();
            }
            self.link.desktop.ask_for::<WindowState>("get_window_state", request)
        };
        let (slow_apps, pid) =
            (&self.link.desktop.apps_with_huge_lists, self.link.id.map(|id| id.pid));
        if slow_apps.lock().contains(&pid) {
            let read = ask(SKIPPING_BUDGET).await?;
            if read.has_skipped_a_list() {
                return Ok(read);
            }
            slow_apps.lock().remove(&pid);
        }
        let read = ask(MAX_ELEMENTS + 1).await?;
        if !(self.link.dialect.skips_huge_lists && read.has_timed_out()) {
            return Ok(read);
        }
        // The second read replaces the tokens of the first, so it stands whatever it has.
        let read = ask(SKIPPING_BUDGET).await?;
        slow_apps.lock().extend(read.has_skipped_a_list().then_some(pid));
        Ok(read)
    }

    /// A menu of the menu bar is in the window's tree already, and a submenu in that of its menu.
    async fn add_context_menus(&self, elements: &mut Vec<Element>, popups: &[Popup]) {
        for popup in
            popups.iter().filter(|it| it.bounds.width.min(it.bounds.height) > GRAB_WINDOW_SIDE)
        {
            let is_inside = |it: &Element| {
                it.role.is_menu_entry()
                    && it.frame.is_some_and(|own| popup.bounds.contains(own.centre()))
            };
            if elements.iter().any(|it| is_inside(it) && it.role == Role::MenuItem) {
                continue;
            }
            let mut request = self.link.addressed(tree_request(SKIPPING_BUDGET));
            request["window_id"] = popup.window_id.into();
            let Ok(mut read) =
                self.link.desktop.ask_for::<WindowState>("get_window_state", request).await
            else {
                continue;
            };
            let mut items =
                read.snapshot(self.link.dialect, &self.link.features, popup.bounds).elements;
            // For a tooltip, the driver gives the whole app.
            if items.iter().all(|it| it.role.is_menu_entry() || !it.is_control())
                && items.iter().any(is_inside)
            {
                items.retain(|it| it.role.is_menu_entry());
                elements.push(Element {
                    label: "Context menu".into(),
                    depth: 1,
                    ..Element::default()
                });
                elements.extend(items.into_iter().map(|it| Element {
                    role: Role::MenuItem,
                    depth: it.depth + 2,
                    ..it
                }));
            }
        }
    }

    /// Notes the windows that the coming input will not have opened.
    pub async fn note_windows(&self) {
        if let Ok(windows) = self.link.desktop.windows(self.link.id.map(|id| id.pid)).await {
            let showing = windows.iter().filter(|window| window.is_on_screen);
            self.state.lock().earlier_windows = showing.map(|window| window.window_id).collect();
        }
    }

    /// The windows of this app, and those of any other that have appeared since work began here.
    /// To the whole screen, every app is its own.
    pub async fn neighbours(&self) -> Result<Vec<Neighbour>> {
        let (desktop, own) = (&self.link.desktop, self.link.id);
        let is_ours = |window: &WindowInfo| own.is_none_or(|own| window.pid == Some(own.pid));
        let mut windows = desktop.windows(own.map(|own| own.pid)).await?;
        windows.sort_by_key(|window| std::cmp::Reverse(window.z_index));
        windows.extend(desktop.windows(None).await?.into_iter().filter(|it| !is_ours(it)));
        let mut neighbours = Vec::new();
        for window in
            windows.iter().filter(|it| it.is_real() && it.is_on_screen && Some(it.id()) != own)
        {
            let is_same_app = is_ours(window);
            let is_new = match is_same_app {
                true => !self.state.lock().earlier_windows.contains(&window.window_id),
                false => !self.first_windows.contains(&window.window_id),
            };
            if is_new || is_same_app {
                self.state.lock().tokens_replaced |= self.link.dialect.has_sheets_and_panels;
                let id = HandleId::Window(desktop.owner_of(window, &windows).await.id());
                neighbours.push(Neighbour {
                    id,
                    title: Outside::new(window.title.clone()),
                    is_new,
                    is_same_app,
                });
            }
        }
        Ok(neighbours)
    }

    pub async fn opened(&self) -> Vec<Place> {
        let Ok(mut windows) = self.link.refresh_info().await else { return Vec::new() };
        windows.retain(|it| it.is_real() && it.is_on_screen && !self.is_own_sheet(it));
        let showing = windows.iter().map(|window| window.window_id).collect();
        let known = std::mem::replace(&mut self.state.lock().known_windows, showing);
        windows.retain(|window| {
            !known.contains(&window.window_id) && Some(window.id()) != self.link.id
        });
        windows.iter().map(|window| window.place()).collect()
    }

    /// Whether `window` is a sheet whose controls are in our own tree.
    pub fn is_own_sheet(&self, window: &WindowInfo) -> bool {
        let has_sheet = self.state.lock().has_sheet;
        has_sheet
            && self.link.dialect.has_sheets_and_panels
            && hangs_from(window, &self.link.info.lock())
    }

    /// Has the next read include the items of closed menus. False if every read does.
    pub fn include_menus(&self) -> bool {
        self.state.lock().wants_menus = self.link.features.collapses_menus;
        self.link.features.collapses_menus
    }

    pub fn are_tokens_current(&self) -> bool {
        !self.state.lock().tokens_replaced
    }

    pub fn bounds(&self) -> Rect {
        self.state.lock().bounds
    }

    pub fn fields(&self) -> Vec<Element> {
        let state = self.state.lock();
        state.landmarks.iter().filter(|element| element.role.is_editable()).cloned().collect()
    }

    pub fn landmark(&self, is_wanted: impl Fn(&Element) -> bool) -> Option<Element> {
        self.state.lock().landmarks.iter().find(|element| is_wanted(element)).cloned()
    }

    pub fn menu_path(&self, names: &[String]) -> Result<Vec<String>> {
        menu::exact_path(&self.state.lock().landmarks, names)
    }

    /// Whether a control other than `own` is at this point of the screen.
    pub fn has_other_control_at(&self, point: Point, own: &Locator) -> bool {
        self.state
            .lock()
            .controls
            .iter()
            .any(|(other, frame)| other != own && frame.contains(point))
    }

    pub fn note_written(&self, field: &Element) {
        self.state.lock().written.insert(field.index);
    }

    /// Whether the field was empty when it was read, and nothing of ours can have changed that.
    pub fn is_still_empty(&self, field: &Element) -> bool {
        field.value.as_deref() == Some("")
            && !self.state.lock().written.contains(&field.index)
            && self.link.input_at.lock().is_none()
    }

    /// Whether the field held text when it was read, and we have not set it since.
    pub fn is_still_filled(&self, field: &Element) -> bool {
        field.value.as_ref().is_some_and(|value| !value.is_empty())
            && !self.state.lock().written.contains(&field.index)
    }

    pub fn has_suggestions(&self) -> bool {
        self.state.lock().has_suggestions
    }

    pub fn is_only_window(&self) -> bool {
        self.state.lock().known_windows.len() == 1
    }

    /// Accessibility actions would reach controls that a modal dialog has shut off.
    pub async fn ensure_no_modal_dialog(&self) -> Result<()> {
        let Some(window_id) = self.state.lock().modal_dialog else { return Ok(()) };
        match self.link.refresh_info().await?.iter().find(|window| window.window_id == window_id) {
            Some(dialog) => Err(fault!(
                Covered,
                "A modal dialog is open over this window, so nothing was sent. Use it first:"
            )
            .with_places([dialog.place()])),
            None => Ok(()),
        }
    }
}

fn outline_of(element: &Element) -> u64 {
    hash_of((&element.role, &element.label, &element.id, element.depth))
}

fn tree_request(max_elements: usize) -> Value {
    json!({
        "include_screenshot": false, "tree_format": "both", "timeout_ms": READ_LIMIT_MS,
        "max_elements": max_elements, "max_depth": MAX_DEPTH,
    })
}

/// A field with no other name goes by its placeholder, even once that has given way to text.
fn name_by_placeholders(elements: &mut [Element], before: &[Element]) {
    for field in elements.iter_mut().filter(|it| it.role.is_editable() && it.label.is_empty()) {
        let same = before.iter().find(|old| {
            old.frame.is_some()
                && (old.frame, &old.role, &old.id) == (field.frame, &field.role, &field.id)
        });
        if let Some(old) = same {
            // A field has one placeholder or none, so any other text that comes to be there is its value.
            let is_known = !old.placeholder.is_empty() || old.value.as_deref() == Some("");
            if field.value.is_none() && is_known && field.placeholder != old.placeholder {
                field.value = Some(std::mem::take(&mut field.placeholder));
            }
            if field.placeholder.is_empty() {
                field.placeholder.clone_from(&old.placeholder);
            }
        }
        field.label.clone_from(&field.placeholder);
    }
}

/// Whether there is more than menus and the buttons of a title bar.
fn has_content(snapshot: &Snapshot) -> bool {
    snapshot.elements.iter().any(|element| {
        let is_menu = element.role == Role::MenuBarItem || element.visibility == Visibility::Folded;
        !is_menu
            && !element.is_window_button
            && (!element.label.is_empty() || element.role.holds_value())
    })
}
