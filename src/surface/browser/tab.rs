//! One tab, as a surface. It only hands each read and input to the module that does it.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures::future::BoxFuture;
use serde_json::json;
use url::Url;

use super::connection::Ignored;
use super::link::Link;
use super::pointer::Pointer;
use super::protocol::{Call, Next, Purpose};
use super::session::{Session, interruption};
use super::settle::{self, Change};
use super::{
    awaiting, capture, code_editor, download, drawn, editing, keyboard, navigation, passwords,
    query, reader, script, scripting, upload, webmcp,
};
use crate::command::{Click, Delivery, HandleId, Navigation, Receipt, or_refuse, refuse};
use crate::failure::Result;
use crate::image::Image;
use crate::place::Place;
use crate::surface::contract::{
    Abilities, Awaited, Capture, Loading, Neighbour, Occurrence, Surface, Tracking, ValueRoute,
};
use crate::surface::input::{Input, Manner};
use crate::ui::{
    Dialog, Element, Entry, Happening, LogEntry, Matches, Outside, Property, Rect, RequestEntry,
    Role, Snapshot, Step,
};

const LOG_WAIT: Duration = Duration::from_secs(3);

pub struct Tab {
    session: Arc<Session>,
    pointer: Pointer,
}

impl Tab {
    pub(super) async fn attach(link: Arc<Link>, id: &str) -> Result<Self> {
        let session = Arc::new(Session::attach(link, id).await?);
        Ok(Self { pointer: Pointer::new(session.clone()), session })
    }

    pub fn target_id(&self) -> &str {
        &self.session.target
    }

    /// Loads a new tab's first page, with no blank one to go back to.
    pub(super) async fn load_first_page(&self, url: &Url) -> Delivery {
        let delivery = navigation::navigate(&self.session, &Navigation::Goto(url.clone())).await;
        self.session.link.connection.notify(
            &self.session.id,
            "Page.resetNavigationHistory",
            json!({}),
        );
        delivery
    }

    pub(super) async fn discard(self) {
        navigation::close(&self.session).await;
    }

    /// Input made for the old page must not land on the new one, or race with it.
    async fn prepare_for(&self, input: Input<'_>) -> Result<()> {
        if !matches!(input, Input::Scroll { .. } | Input::Hover(_) | Input::AnswerDialog { .. }) {
            self.session.page.send_modify(|page| page.earlier_popups = page.popups.len());
        }
        let change = match input {
            // These have their own ways with a page that is loading, blocked or broken.
            Input::Navigate(_)
            | Input::Evaluate(..)
            | Input::AnswerDialog { .. }
            | Input::Close => {
                return Ok(());
            }
            Input::Scroll { .. } | Input::CollectRows(..) | Input::SetViewport(_) => Change::Scroll,
            _ => Change::Input,
        };
        settle::await_navigation(&self.session).await;
        self.session.ensure_usable()?;
        settle::expect_change(&self.session, change);
        Ok(())
    }

    async fn settled(&self) -> Result<&Session> {
        settle::settle(&self.session).await?;
        self.session.ensure_usable().map(|()| &*self.session)
    }

    /// A log is worth having even of a page that cannot answer.
    async fn prepare_log(&self) {
        let _ = tokio::time::timeout(LOG_WAIT, async {
            passwords::learn_passwords(self.settled().await.ok()?).await;
            Some(())
        })
        .await;
    }

    async fn activate(&self) -> Receipt {
        self.session.link.events.front.lock().clone_from(&self.session.target);
        let activating = self
            .session
            .link
            .ask::<Ignored>("Target.activateTarget", json!({"targetId": self.target_id()}));
        interruption(activating.await).unwrap_or_else(Receipt::sent)
    }
}

#[async_trait]
impl Surface for Tab {
    fn abilities(&self) -> Abilities {
        Abilities { reports_focus: true, ..Abilities::default() }
    }

    fn tracking(&self) -> Tracking {
        Tracking::Identity
    }

    async fn observe(&self) -> Result<Outside<Snapshot>> {
        reader::observe(&self.session).await.map(Outside::new)
    }

    async fn opened(&self) -> Outside<Vec<Place>> {
        let mut popups = Vec::new();
        self.session.page.send_if_modified(|page| {
            let announced = std::mem::replace(&mut page.announced_popups, page.popups.len());
            popups = page.popups[announced..].to_vec();
            false
        });
        if popups.is_empty() {
            return Outside::default();
        }
        let tabs = self.session.link.tabs().await.unwrap_or_default();
        let access = &self.session.link.events.access;
        let opened = tabs
            .iter()
            .filter(|tab| popups.contains(&tab.id) && access.check_url(&tab.url).is_ok());
        Outside::new(opened.map(|tab| tab.place()).collect())
    }

    fn take_happenings(&self) -> Outside<Vec<Happening>> {
        let mut happenings = Vec::new();
        self.session.page.send_modify(|page| happenings = page.journal.take());
        Outside::new(happenings)
    }

    async fn neighbours(&self) -> Result<Vec<Neighbour>> {
        let tabs = self.session.link.tabs().await?;
        let page = self.session.page.borrow();
        let neighbour = |(at, id): (usize, &String)| {
            let tab = tabs.iter().find(|tab| tab.id == *id)?;
            Some(Neighbour {
                id: HandleId::Tab(id.clone()),
                title: Outside::new(tab.title.clone()),
                is_new: at >= page.earlier_popups,
                is_same_app: true,
            })
        };
        Ok(page.popups.iter().enumerate().rev().filter_map(neighbour).collect())
    }

    async fn text(&self, part: Option<&Element>, frames: &[&Element]) -> Result<Outside<String>> {
        reader::text(&self.session, part, frames).await.map(Outside::new)
    }

    async fn capture(&self, purpose: Capture) -> Result<Image> {
        let image = capture::capture(self.settled().await?).await?;
        if purpose == Capture::Screenshot {
            self.pointer.remember(&image).await?;
        }
        Ok(image)
    }

    async fn capture_page(&self) -> Result<(Image, Rect)> {
        capture::capture_page(self.settled().await?).await
    }

    fn pixel_ratio(&self) -> f64 {
        self.pointer.pixel_ratio()
    }

    async fn pdf(&self) -> Result<String> {
        capture::pdf(self.settled().await?).await
    }

    async fn query(
        &self,
        steps: &[Step],
        property: Option<&Property>,
        limit: usize,
    ) -> Result<Outside<Matches>> {
        query::query(&self.session, steps, property, limit).await.map(Outside::new)
    }

    async fn query_for_input(&self, steps: &[Step], limit: usize) -> Result<Outside<Matches>> {
        settle::settle_before::<Ignored>(&self.session, Next::Input, None).await?;
        self.query(steps, None, limit).await
    }

    async fn has_no_namesake(&self, element: &Element) -> Result<bool> {
        // Only the element's own document is searched, and a frame may come while we wait.
        Ok(!self.has_frames()
            && query::has_no_namesake(&self.session, element).await?
            && !self.has_frames())
    }

    async fn describe(&self, element: &Element) -> Result<Outside<Matches>> {
        query::describe(&self.session, element).await.map(Outside::new)
    }

    async fn listed(&self, steps: &[Step], inside: bool) -> Result<HashSet<u64>> {
        query::listed(&self.session, steps, inside).await
    }

    fn has_frames(&self) -> bool {
        self.session.page.borrow().addresses.len() > 1
    }

    async fn logs(&self) -> Outside<Vec<LogEntry>> {
        self.prepare_log().await;
        let access = &self.session.link.events.access;
        Outside::new(self.session.page.borrow().console.allowed(access).cloned().collect())
    }

    async fn requests(&self) -> Outside<Vec<RequestEntry>> {
        self.prepare_log().await;
        Outside::new(self.session.page.borrow().traffic.entries(&self.session.link.events.access))
    }

    async fn loading(&self) -> Loading {
        awaiting::loading(&self.session).await
    }

    async fn expect(&self, event: Awaited) -> Result<BoxFuture<'static, Result<Occurrence>>> {
        awaiting::expect(self.session.clone(), event).await
    }

    fn base_url(&self) -> Option<Url> {
        self.session.page.borrow().address().parse().ok()
    }

    async fn seen_text(&self, element: &Element) -> Outside<String> {
        Outside::new(reader::seen_text(&self.session, element).await.unwrap_or_default())
    }

    async fn drawn_text(&self) -> Result<Outside<Vec<String>>> {
        drawn::drawn_text(&self.session).await.map(Outside::new)
    }

    async fn addresses(&self) -> Vec<String> {
        settle::await_navigation(&self.session).await;
        // A frame of a page's own data, or of an extension's, belongs to no other site or file.
        let is_elsewhere = |address: &str| {
            ["http", "file:", "blob:"].iter().any(|start| address.starts_with(start))
        };
        let page = self.session.page.borrow();
        let own = page
            .addresses
            .iter()
            .filter(|(frame, address)| **frame == page.target || is_elsewhere(address));
        own.map(|(_, address)| address.clone()).collect()
    }

    async fn await_departure(&self) {
        settle::await_departure(&self.session).await;
    }

    async fn address(&self) -> Result<Outside<(String, String)>> {
        let from_page = async {
            settle::settle(&self.session).await?;
            self.session.ensure_usable()?;
            script::ask_page(&self.session, Call::Address).await
        };
        let address = match from_page.await {
            Ok(address) => Ok(address),
            // The browser's own record lags a little, but needs no answer from the page.
            Err(_) => self.session.info().await.map(|info| (info.url, info.title)),
        };
        address.map(Outside::new)
    }

    async fn dialog(&self) -> Option<Outside<Dialog>> {
        let _ = settle::settle(&self.session).await;
        self.session.dialog().map(Outside::new)
    }

    async fn is_hung(&self) -> bool {
        self.session.is_hung().await
    }

    fn is_closed(&self) -> bool {
        self.session.is_closed()
    }

    fn value_route(&self, element: &Element, _: &Snapshot) -> ValueRoute {
        if element.role == Role::PopUpButton && element.entry != Entry::Options {
            ValueRoute::Open
        } else if element.role == Role::ComboBox {
            ValueRoute::Search
        } else {
            ValueRoute::Direct
        }
    }

    async fn send(&self, input: Input<'_>, manner: Manner<'_>) -> Delivery {
        or_refuse!(self.prepare_for(input).await);
        let (session, pointer, words) = (&*self.session, &self.pointer, manner.named_words);
        match input {
            Input::Click(spot, click) => pointer.click(spot, words, click).await,
            Input::Hover(spot) => pointer.hover(spot, words).await,
            Input::Drag { from, via, to, modifiers } => {
                pointer.drag(from, words, via, to, modifiers).await
            }
            Input::Scroll { at, direction, pages } => pointer.scroll(at, direction, pages).await,
            Input::SetValue(editor, text) if editor.entry == Entry::CodeEditor => {
                code_editor::set_value(session, editor, text).await
            }
            Input::CopyText(editor) if editor.entry == Entry::CodeEditor => {
                code_editor::copy_text(session, editor).await
            }
            Input::SelectInWhole(editor, selection) if editor.entry == Entry::CodeEditor => {
                code_editor::select(session, editor, selection).await
            }
            Input::SetOptions(select, labels) => {
                match editing::assign(session, select, labels).await {
                    Some(delivery) => delivery,
                    None => refuse!(InvalidArgument, "Only a multiple select takes a list."),
                }
            }
            Input::CollectRows(table, limit) => reader::collect_rows(session, table, limit).await,
            Input::SetValue(element, value) => editing::set_value(session, element, value).await,
            Input::Type(field, text) => {
                editing::enter(session, field, text, Purpose::Insert, manner).await
            }
            Input::Paste(field, text) => {
                editing::enter(session, field, text, Purpose::Paste, manner).await
            }
            Input::Key(element, chord) => keyboard::press(session, element, chord).await,
            Input::Select(field, range) => editing::select(session, field, range).await,
            Input::SetFiles(element, paths) => {
                upload::upload(session, pointer, element, paths).await
            }
            Input::AnswerChooser(id, paths) => upload::answer_chooser(session, id, paths).await,
            Input::Download(spot) => {
                download::download(session, pointer.click(spot, words, Click::PLAIN)).await
            }
            Input::CallTool(name, input) => webmcp::call_tool(session, name, input).await,
            Input::Navigate(navigation) => navigation::navigate(session, navigation).await,
            Input::Evaluate(script, elements) => {
                scripting::evaluate(session, script, elements).await
            }
            Input::Choose(select, choices) => editing::choose(session, select, choices).await,
            Input::DownloadMedia(element) => {
                download::download(session, download::save_media(session, element)).await
            }
            Input::SetViewport(size) => capture::set_viewport(session, size).await.into(),
            Input::AnswerDialog { accept, text } => {
                scripting::answer_dialog(session, accept, text).await
            }
            Input::Activate => self.activate().await.into(),
            Input::Close => navigation::close(session).await.into(),
            Input::Menu(_)
            | Input::Secondary(..)
            | Input::SelectInWhole(..)
            | Input::CopyText(_)
            | Input::CopySelection
            | Input::SetFrame(_) => {
                refuse!(Unsupported, "Only an app can do that.")
            }
        }
    }

    async fn highlight(&self, element: &Element) {
        if self.session.link.is_visible
            && let Ok((document, id)) = script::find(&self.session, element)
        {
            drop(script::ask::<Ignored>(&self.session, &document, Call::Highlight { id }));
        }
    }
}
