//! One native window, or the whole screen, as a surface. It only hands each read and input to the
//! part that does it.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
use tokio::sync::OnceCell;

use super::caret::Walk;
use super::client::Desktop;
use super::driver::Platform;
use super::input_lock::LastStint;
use super::inventory::{AppInfo, WindowInfo};
use super::keyboard::Keyboard;
use super::keystrokes;
use super::link::Link;
use super::linux::routes::LinuxRoutes;
use super::macos::routes::MacRoutes;
use super::parts::Parts;
use super::pointer::Pointer;
use super::program::hosts_terminal;
use super::reader::Reader;
use super::routes::Routes;
use super::verdict::window_closed;
use crate::access::App;
use crate::command::{Caret, Click, Delivery, Selection, or_refuse, refuse};
use crate::failure::{Cause, Failure, Result, bail};
use crate::image::Image;
use crate::place::{Place, WindowId};
use crate::surface::contract::{
    Abilities, Capture, Claim, Neighbour, Surface, Tracking, ValueRoute,
};
use crate::surface::input::{Found, Input, Manner, Spot};
use crate::sync::Lock;
use crate::ui::text::quote_short;
use crate::ui::{Element, Outside, Rect, Role, Snapshot};

/// With more keys than this, finding the way by copying is quicker.
const LONG_WALK: usize = 150;

pub struct Window {
    parts: Parts,
    routes: Box<dyn Routes>,
    last_stint: LastStint,
    /// The document for which it was opened.
    document: Option<PathBuf>,
    /// The driver's list of apps, which has this one's bundle id.
    listed_apps: OnceCell<Vec<AppInfo>>,
}

impl Window {
    pub async fn open(desktop: &Desktop, id: WindowId) -> Result<Self> {
        let siblings = desktop.windows(Some(id.pid)).await?;
        let info = siblings.iter().find(|window| window.id() == id).ok_or_else(window_closed)?;
        let showing = siblings.iter().filter(|window| window.is_on_screen);
        Self::new(desktop, Some(info.clone()), showing.map(|window| window.window_id).collect())
            .await
    }

    pub async fn screen(desktop: &Desktop) -> Result<Self> {
        Self::new(desktop, None, HashSet::new()).await
    }

    async fn new(
        desktop: &Desktop,
        info: Option<WindowInfo>,
        known_windows: HashSet<u64>,
    ) -> Result<Self> {
        let link = Arc::new(Link {
            desktop: desktop.clone(),
            profile: desktop.profile().await?,
            dialect: desktop.dialect().await?,
            features: desktop.features().await?,
            id: info.as_ref().map(WindowInfo::id),
            info: Lock::new(info.unwrap_or_default()),
            input_at: Lock::default(),
            is_opaque: false.into(),
            keys_need_foreground: false.into(),
        });
        let first_windows =
            desktop.showing_windows().await?.iter().map(|it| it.window_id).collect();
        let reader = Arc::new(Reader::new(link.clone(), known_windows, first_windows));
        let pointer = Arc::new(Pointer::new(link.clone(), reader.clone()));
        let keyboard = Arc::new(Keyboard::new(link.clone(), pointer.clone()));
        let parts = Parts { link, reader, pointer, keyboard };
        Ok(Self {
            routes: match parts.link.profile.platform {
                Platform::Mac => Box::new(MacRoutes(parts.clone())),
                Platform::Linux => Box::new(LinuxRoutes(parts.clone())),
            },
            parts,
            last_stint: LastStint::default(),
            document: None,
            listed_apps: OnceCell::new(),
        })
    }

    pub fn showing(self, document: &Path) -> Self {
        Self { document: Some(document.into()), ..self }
    }

    /// An app with tabs opens each document in the same window.
    async fn ensure_own_document(&self) -> Result<()> {
        let link = &self.parts.link;
        let (Some(own), Some(id)) = (&self.document, link.id) else { return Ok(()) };
        if !link.desktop.documents.lock().are_several_in(id) {
            return Ok(());
        }
        link.refresh_info().await?;
        let title = link.info.lock().title.clone();
        if link.desktop.documents.lock().showing_in(id, &title).is_some_and(|now| now != own) {
            let shown = quote_short(&own.to_string_lossy(), 200);
            bail!(
                Refused,
                "The window now shows another document than {shown}, so nothing was sent. Open that one again."
            );
        }
        Ok(())
    }

    /// Walks the caret there, unless it is far into a text area.
    async fn select(&self, field: &Element, range: &Range<usize>, foreground: bool) -> Delivery {
        let (content, link) = (field.content().unwrap_or_default(), &self.parts.link);
        // Only a selection can be checked afterwards, so a bare caret is not moved by words.
        let walk = Walk::new(content, range, link.dialect, !range.is_empty());
        if field.role == Role::TextArea
            && walk.chords.len() > LONG_WALK.min((link.dialect.max_caret_keys)(&link.features))
        {
            let selection = Selection::of(content, range.clone(), Caret::Text);
            match self.parts.select_by_copying(field, &selection, foreground).await {
                Delivery::NotSent(Failure {
                    cause: Cause::ClipboardInUse | Cause::KeyElsewhere,
                    ..
                }) => {}
                delivery => return delivery,
            }
        }
        self.parts.keyboard.select(field, range, walk, foreground).await
    }

    fn app_of(&self, window: &WindowInfo, apps: &[AppInfo]) -> App {
        let hosts_terminal =
            !self.parts.link.profile.is_mac() && window.pid.is_some_and(hosts_terminal);
        App { hosts_terminal, ..window.app(apps) }
    }
}

#[async_trait]
impl Surface for Window {
    fn abilities(&self) -> Abilities {
        let invokes_menus = self.parts.link.dialect.invokes_menus;
        Abilities { reports_focus: false, scrolls_under_pointer: true, invokes_menus }
    }

    fn tracking(&self) -> Tracking {
        let follows =
            self.parts.link.features.follows_widgets && self.parts.reader.are_tokens_current();
        if follows { Tracking::Widget } else { Tracking::Position }
    }

    fn finds_again(&self, element: &Element) -> bool {
        self.routes.finds_again(element)
    }

    async fn observe(&self) -> Result<Outside<Snapshot>> {
        self.parts.reader.observe().await.map(Outside::new)
    }

    fn include_menus(&self) -> bool {
        self.parts.reader.include_menus()
    }

    async fn opened(&self) -> Outside<Vec<Place>> {
        Outside::new(self.parts.reader.opened().await)
    }

    async fn apps(&self) -> Result<Vec<App>> {
        let desktop = &self.parts.link.desktop;
        if self.parts.link.id.is_none() {
            let windows = desktop.showing_windows().await?;
            let apps = desktop.apps(&windows).await?;
            // The system's prompts are not among the windows of macOS, but they are the active app.
            let active = apps.iter().filter(|app| app.active).map(AppInfo::app);
            return Ok(windows
                .iter()
                .map(|window| self.app_of(window, &apps))
                .chain(active)
                .collect());
        }
        let own = || self.parts.link.info.lock().clone();
        let apps =
            self.listed_apps.get_or_try_init(|| async { desktop.apps(&[own()]).await }).await?;
        if own().app(apps).has_guarded_panes() {
            self.parts.link.refresh_info().await?;
        }
        Ok(vec![self.app_of(&own(), apps)])
    }

    async fn capture(&self, purpose: Capture) -> Result<Image> {
        let (image, shot) = self.parts.link.clean_screenshot().await?;
        if purpose == Capture::Screenshot {
            self.parts.pointer.remember(shot);
        }
        Ok(image)
    }

    async fn obscured_parts(&self) -> Vec<Rect> {
        self.parts.link.covered_parts().await
    }

    async fn neighbours(&self) -> Result<Vec<Neighbour>> {
        self.parts.reader.neighbours().await
    }

    fn value_route(&self, element: &Element, snapshot: &Snapshot) -> ValueRoute {
        if element.role != Role::PopUpButton {
            return ValueRoute::Direct;
        }
        let mut following =
            snapshot.elements.iter().skip_while(|other| other.index != element.index);
        match following.nth(1) {
            // A GTK combo box that takes text does so through a field inside it.
            Some(inner) if inner.depth > element.depth && inner.role.is_editable() => {
                ValueRoute::Through(inner.index)
            }
            _ => self.routes.popup_route(element),
        }
    }

    async fn claim(&self) -> Result<Claim> {
        let app = self.parts.link.id.map(|id| id.pid);
        let claim = self.parts.link.desktop.input_lock.claim(app, &self.last_stint).await?;
        if claim.was_disturbed {
            self.parts.keyboard.doubt_focus();
        }
        Ok(claim)
    }

    async fn send(
        &self,
        input: Input<'_>,
        Manner { foreground, is_implied, is_secret, .. }: Manner<'_>,
    ) -> Delivery {
        if !matches!(input, Input::Activate | Input::SetFrame(_)) {
            or_refuse!(self.ensure_own_document().await);
            or_refuse!(self.parts.reader.ensure_no_modal_dialog().await);
        }
        if may_open_window(input) {
            self.parts.reader.note_windows().await;
        }
        match input {
            Input::Click(..) | Input::Drag { .. } | Input::Menu(_) | Input::Secondary(..) => {
                self.parts.keyboard.note_focus(None);
            }
            _ if is_implied => self.parts.keyboard.trust_focus(),
            _ => {}
        }
        match input {
            Input::Click(Spot::Element(item), click)
                if item.role.is_menu_entry() && click != Click::PLAIN =>
            {
                refuse!(
                    InvalidArgument,
                    "A menu entry takes only a plain click, so nothing was sent."
                )
            }
            Input::Click(Spot::Element(element), click) => {
                self.routes.click(element, click, foreground).await
            }
            Input::Click(spot, click) => self.parts.pointer.click(spot, click, foreground).await,
            Input::Drag { from, via, to, modifiers } => {
                let path: Vec<_> =
                    [from].into_iter().chain(via.iter().map(Found::spot)).chain([to]).collect();
                self.parts.pointer.drag(&path, modifiers, foreground).await
            }
            Input::Hover(spot) => self.parts.pointer.hover(spot, foreground).await,
            Input::Scroll { at, direction, pages } => {
                self.parts.pointer.scroll(at, direction, pages, foreground).await
            }
            Input::Secondary(element, action) => {
                self.routes.perform(element, action, foreground).await
            }
            Input::SetValue(field, text) if is_secret && field.role.is_editable() => {
                self.routes.set_secret(field, text, foreground).await
            }
            Input::Type(field, text) | Input::Paste(field, text) if is_secret => {
                self.routes.type_secret(field, text, foreground).await
            }
            Input::SetValue(element, value) => {
                self.routes.set_value(element, value, foreground).await
            }
            Input::Type(field, text) if field.is_none() || is_implied => {
                keystrokes::type_at_focus(&self.parts, &*self.routes, field, text, foreground).await
            }
            Input::Type(field, text) => self.routes.type_text(field, text, foreground).await,
            Input::Paste(field, text) => {
                keystrokes::paste(&self.parts, &*self.routes, field, text, foreground).await
            }
            Input::Key(element, chord) => {
                self.parts.keyboard.press(element, chord, foreground).await
            }
            Input::Select(field, range) => self.select(field, range, foreground).await,
            Input::SelectInWhole(element, selection) => {
                self.parts.select_by_copying(element, selection, foreground).await
            }
            Input::CopyText(element) => self.parts.copy_text(element, foreground).await,
            Input::CopySelection => self.parts.copy_selection(foreground).await,
            Input::SetFrame(frame) if self.parts.link.id.is_some() => {
                self.parts.link.set_frame(frame).await
            }
            Input::Close if self.parts.link.id.is_some() => {
                or_refuse!(self.parts.link.refresh_info().await);
                let was_showing = self.parts.link.info.lock().is_on_screen;
                match self.routes.close().await {
                    Delivery::Sent(it) => {
                        self.parts.link.await_closing(it, was_showing).await.into()
                    }
                    refused => refused,
                }
            }
            Input::Activate if self.parts.link.id.is_some() => {
                self.parts.link.note_input();
                self.parts.link.activate().await
            }
            Input::Menu(names) => {
                self.routes
                    .run_menu_command(&or_refuse!(self.parts.reader.menu_path(names)), foreground)
                    .await
            }
            _ => refuse!(Unsupported, "That is not available here, so nothing was sent."),
        }
    }
}

fn may_open_window(input: Input<'_>) -> bool {
    match input {
        Input::Click(Spot::Element(element), _) => !element.is_toggle(),
        Input::Click(..) | Input::Menu(_) | Input::Secondary(..) | Input::Close => true,
        Input::Key(_, chord) => !chord.stays_in_field(),
        Input::Type(_, text) => keystrokes::has_keys(text),
        _ => false,
    }
}
