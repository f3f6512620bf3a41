//! One native window, or the whole screen, as a surface.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use serde_json::{Value, json};

use super::client::decode;
use super::keyboard::Focus;
use super::pointer::Shot;
use super::read_back::Typed;
use super::tree::WindowState;
use super::verdict::window_closed;
use super::{Desktop, Profile, WindowInfo, menu};
use crate::error::{Code, Result, bail, fault};
use crate::surface::{Capture, Image, Operation, Surface, Tracking};
use crate::sync::Lock;
use crate::ui::text::excerpt;
use crate::ui::{
    Action, Element, Identifier, Locator, MAX_ELEMENTS, Opened, Receipt, Rect, Role, Snapshot,
    Spot, Visibility, WindowId,
};

/// Time from the start of an input until the app is expected to show its effect.
const SETTLE: Duration = Duration::from_millis(80);
const READ_LIMIT_MS: u32 = 10_000;
/// Deep enough for web content, which the driver's default of 25 on macOS cuts silently.
const MAX_DEPTH: u32 = 100;
/// Electron builds its tree only once it has been asked for.
const WAKE_UP_PAUSES: [u64; 3] = [100, 300, 600];

pub struct Window {
    pub(super) desktop: Desktop,
    pub(super) profile: Profile,
    /// `None` for the whole screen.
    pub(super) id: Option<WindowId>,
    pub(super) state: Lock<State>,
}

#[derive(Default)]
pub(super) struct State {
    pub info: WindowInfo,
    /// The fields and menu entries of the latest read.
    pub landmarks: Vec<Element>,
    /// The screenshot that `[x, y]` targets refer to.
    pub shot: Option<Shot>,
    pub focused: Option<Focus>,
    /// The frames of the latest read's controls.
    pub controls: Vec<(Locator, Rect)>,
    /// Where the window was when the frames of the latest read were taken.
    pub read_bounds: Rect,
    /// The fields that were given a value since the latest read.
    pub written: HashSet<u64>,
    identifier: Identifier,
    known_windows: HashSet<u64>,
    modal_dialog: Option<u64>,
    input_at: Option<Instant>,
    has_been_read: bool,
    /// A read of our own has made the tokens of the last observation stale.
    tokens_replaced: bool,
}

impl Window {
    pub async fn open(desktop: &Desktop, info: WindowInfo) -> Result<Self> {
        let siblings = desktop.windows(info.pid).await?;
        let known_windows =
            siblings.iter().filter(|w| w.is_on_screen).map(|w| w.window_id).collect();
        let id = Some(info.id());
        Ok(Self {
            id,
            state: Lock::new(State { info, known_windows, ..State::default() }),
            ..Self::screen(desktop).await?
        })
    }

    pub async fn screen(desktop: &Desktop) -> Result<Self> {
        Ok(Self {
            desktop: desktop.clone(),
            profile: desktop.profile().await?,
            id: None,
            state: Lock::default(),
        })
    }

    /// `arguments` with this window named in them.
    pub(super) fn addressed(&self, mut arguments: Value) -> Value {
        match self.id {
            Some(id) => {
                (arguments["pid"], arguments["window_id"]) = (id.pid.into(), id.window_id.into())
            }
            None => arguments["scope"] = "desktop".into(),
        }
        arguments
    }

    /// Sends input in the background. Where the driver refuses that, having sent nothing,
    /// Linux goes on to the foreground; on macOS that is the caller's choice.
    pub(super) async fn send(
        &self,
        tool: &str,
        arguments: Value,
        foreground: bool,
    ) -> Result<Receipt> {
        let mut arguments = self.addressed(arguments);
        self.note_input();
        if !foreground || self.id.is_none() {
            match self.desktop.input(tool, arguments.clone()).await {
                Err(error) if error.code == Code::NeedsForeground && !self.profile.is_mac() => {}
                result => return result,
            }
        }
        arguments["delivery_mode"] = "foreground".into();
        self.desktop.input(tool, arguments).await
    }

    pub(super) fn note_input(&self) {
        self.state.lock().input_at = Some(Instant::now());
    }

    /// Whether Linux can put `text` in the field through accessibility. That ignores a selection
    /// and truncates non-ASCII text; and in an app with several windows, the driver may miss
    /// the field and write to whichever has the focus.
    pub(super) fn can_insert(&self, field: &Element, text: &str) -> bool {
        let state = self.state.lock();
        let is_empty = field.value.as_deref() == Some("") && !state.written.contains(&field.index);
        is_empty
            && state.input_at.is_none()
            && state.known_windows.len() == 1
            && text.is_ascii()
            && !text.is_empty()
    }

    pub(super) async fn read_tree(&self) -> Result<Snapshot> {
        self.state.lock().tokens_replaced = true;
        let input_at = self.state.lock().input_at.take();
        if let Some(input_at) = input_at {
            tokio::time::sleep(SETTLE.saturating_sub(input_at.elapsed())).await;
        }
        let request = json!({
            "include_screenshot": false, "tree_format": "both", "timeout_ms": READ_LIMIT_MS,
            "max_elements": MAX_ELEMENTS + 1, "max_depth": MAX_DEPTH,
        });
        let reply = self.desktop.ask("get_window_state", self.addressed(request)).await?;
        let mut read: WindowState = decode("get_window_state", reply.data)?;
        if read.window_title.is_none() || read.window_bounds.is_none() {
            self.refresh_info().await?;
        }

        let mut state = self.state.lock();
        let bounds = read.window_bounds.unwrap_or(state.info.bounds);
        let mut elements = read.elements(&self.profile, bounds);
        state.identifier.identify(&mut elements);
        state.read_bounds = bounds;
        state.written.clear();
        let solid =
            elements.iter().filter(|element| element.is_control() && element.role.is_leaf());
        state.controls =
            solid.filter_map(|control| Some((control.locator.clone(), control.frame?))).collect();
        let is_landmark =
            |e: &&Element| e.role.is_editable() || matches!(e.locator, Locator::MenuPath(_));
        state.landmarks = elements.iter().filter(is_landmark).cloned().collect();
        let blocks_us = |dialog: &&super::tree::Dialog| {
            dialog.modal && dialog.transient_for == Some(state.info.window_id)
        };
        state.modal_dialog = read.dialogs.iter().find(blocks_us).map(|dialog| dialog.window_id);
        Ok(Snapshot {
            partial: read.partial(),
            degraded: read.degraded(),
            id: read.snapshot_id.unwrap_or_default(),
            title: read.window_title.unwrap_or_else(|| state.info.title.clone()),
            app: state.info.app_name.clone(),
            window: self.id,
            bounds: Some(bounds),
            showed_secret: elements.iter().any(|element| element.revealed),
            elements,
            ..Snapshot::default()
        })
    }

    /// Updates the title and bounds, and returns the app's windows.
    pub(super) async fn refresh_info(&self) -> Result<Vec<WindowInfo>> {
        let Some(id) = self.id else { return Ok(Vec::new()) };
        let windows = self.desktop.windows(Some(id.pid)).await?;
        self.state.lock().info =
            windows.iter().find(|w| w.id() == id).cloned().ok_or_else(window_closed)?;
        Ok(windows)
    }

    /// A screenshot, and the geometry that relates its pixels to the screen.
    pub(super) async fn screenshot(&self) -> Result<(Image, Shot)> {
        let (tool, request) = match self.id {
            Some(_) => (
                "get_window_state",
                self.addressed(json!({"include_accessibility_tree": false, "max_elements": 1})),
            ),
            None => ("get_desktop_state", json!({})),
        };
        let reply = self.desktop.ask(tool, request).await?;
        let read: WindowState = decode(tool, reply.data)?;
        let (Some(image), Some(width), Some(height)) =
            (reply.image, read.screenshot_width, read.screenshot_height)
        else {
            let why = read
                .screenshot_error
                .map_or("no reason given".into(), |error| excerpt(&error.to_string()));
            bail!(
                Unavailable,
                "The driver could not capture the window ({why}). Check that it is not minimized, and run `jev-bot doctor` for the Screen Recording permission."
            );
        };
        Ok((
            Image { base64: image },
            Shot { bounds: read.window_bounds.unwrap_or_default(), width, height },
        ))
    }

    /// Accessibility actions would reach controls that a modal dialog has shut off.
    async fn ensure_no_modal_dialog(&self) -> Result<()> {
        let Some(window_id) = self.state.lock().modal_dialog else { return Ok(()) };
        if let Some(dialog) = self.refresh_info().await?.iter().find(|w| w.window_id == window_id) {
            bail!(
                Refused,
                "A modal dialog is open over this window, so nothing was sent. Use it first: {}",
                dialog.line()
            );
        }
        Ok(())
    }

    pub(super) async fn invoke_menu(&self, path: &[String]) -> Result<Receipt> {
        self.note_input();
        self.desktop.input("invoke_menu", self.addressed(json!({"path": path}))).await
    }

    pub(super) async fn activate(&self) -> Result<Receipt> {
        self.desktop.input("bring_to_front", self.addressed(json!({}))).await
    }
}

pub(super) fn token(element: &Element) -> Result<&str> {
    match &element.locator {
        Locator::Token(token) => Ok(token),
        _ => Err(fault!(
            Refused,
            "The app offers no way to act on {}, so nothing was sent. Use a control near it, or getScreenshot() and an [x, y] target.",
            element.title()
        )),
    }
}

/// Whether there is more than menus and the unlabelled buttons of a title bar.
fn has_content(snapshot: &Snapshot) -> bool {
    snapshot.elements.iter().any(|element| {
        let is_menu = element.role == Role::MenuBarItem || element.visibility == Visibility::Folded;
        !is_menu && (!element.label.is_empty() || element.role.holds_value())
    })
}

#[async_trait]
impl Surface for Window {
    fn tracking(&self) -> Tracking {
        let follows = self.profile.is_recent() && !self.state.lock().tokens_replaced;
        if follows { Tracking::Widget } else { Tracking::Position }
    }

    fn operations(&self) -> &'static [Operation] {
        use Operation::*;
        &[Click, Type, Select, Key, Scroll]
    }

    async fn observe(&self) -> Result<Snapshot> {
        if self.id.is_none() {
            bail!(
                Unsupported,
                "The desktop has no element tree. Use getScreenshot() and [x, y] targets, or select a window."
            );
        }
        let mut snapshot = self.read_tree().await?;
        let is_first = !std::mem::replace(&mut self.state.lock().has_been_read, true);
        for pause in WAKE_UP_PAUSES {
            let may_wake = snapshot.degraded.as_ref().is_none_or(|why| {
                why.starts_with("ax_tree_empty") || why.starts_with("ax_app_launching")
            });
            if !is_first || !may_wake || has_content(&snapshot) {
                break;
            }
            tokio::time::sleep(Duration::from_millis(pause)).await;
            snapshot = self.read_tree().await?;
        }
        if !has_content(&snapshot) {
            snapshot.degraded.get_or_insert_with(|| "the window shows no content to accessibility. Use getScreenshot() and [x, y] targets.".into());
        }
        self.state.lock().tokens_replaced = false;
        Ok(snapshot)
    }

    async fn opened(&self) -> Vec<Opened> {
        let Ok(mut windows) = self.refresh_info().await else { return Vec::new() };
        windows.retain(|window| window.is_real() && window.is_on_screen);
        let known = std::mem::replace(
            &mut self.state.lock().known_windows,
            windows.iter().map(|w| w.window_id).collect(),
        );
        windows.retain(|window| !known.contains(&window.window_id) && Some(window.id()) != self.id);
        windows
            .into_iter()
            .map(|window| Opened::Window { id: window.id(), title: window.title })
            .collect()
    }

    async fn perform(&self, action: Action<'_>, foreground: bool) -> Result<Receipt> {
        if !matches!(action, Action::Activate) {
            self.ensure_no_modal_dialog().await?;
        }
        if matches!(
            action,
            Action::Click(..) | Action::Drag(..) | Action::Menu(_) | Action::Secondary(..)
        ) {
            self.state.lock().focused = None;
        }
        match action {
            Action::Click(Spot::Element(element), click) => {
                self.click_element(element, click, foreground).await
            }
            Action::Click(spot, click) => self.click_pixels(spot, click, foreground).await,
            Action::Drag(from, to) => self.drag(from, to, foreground).await,
            Action::Scroll { at, direction, pages } => {
                self.scroll(at, direction, pages, foreground).await
            }
            Action::Secondary(element, name) => self.secondary(element, name, foreground).await,
            Action::SetValue(element, value) => self.set_value(element, value, foreground).await,
            Action::Type(field, text) => self.type_text(field, Typed::Part(text), foreground).await,
            Action::Paste(field, text) => self.paste(field, text, foreground).await,
            Action::Key(element, chord) => self.press(element, chord, foreground).await,
            Action::Select(field, range) => self.select(field, range, foreground).await,
            Action::Activate if self.id.is_some() => self.activate().await,
            Action::Menu(path) if self.profile.is_mac() => {
                let path = menu::exact_path(&self.state.lock().landmarks, path)?;
                self.invoke_menu(&path).await
            }
            _ => bail!(Unsupported, "{} is not available here.", action.title()),
        }
    }

    async fn capture(&self, purpose: Capture) -> Result<Image> {
        let (image, shot) = self.screenshot().await?;
        if purpose == Capture::Screenshot {
            self.state.lock().shot = Some(shot);
        }
        Ok(image)
    }
}
