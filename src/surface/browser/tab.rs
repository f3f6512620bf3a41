//! One tab, as a surface.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::timeout;

use super::connection::Ignored;
use super::document::Document;
use super::events::{self, Page};
use super::keyboard::Purpose;
use super::pointer::Shot;
use super::session::Link;
use super::settle::{Disturbance, READ_ATTEMPTS};
use super::{Dialog, TabInfo};
use crate::error::{Code, Error, Result, bail, fault};
use crate::surface::{Capture, Image, Operation, Surface, Tracking};
use crate::sync::Lock;
use crate::ui::text::{excerpt, quote_short};
use crate::ui::{Action, Element, Opened, Receipt, Snapshot};

/// How long a page's own thread may be busy before we give up on a call.
const ANSWER_LIMIT: Duration = Duration::from_secs(15);
const ATTACH_LIMIT: Duration = Duration::from_secs(5);

pub struct Tab {
    pub id: String,
    pub(super) link: Arc<Link>,
    pub(super) session: String,
    pub(super) page: watch::Sender<Page>,
    /// The screenshot that `[x, y]` targets refer to.
    pub(super) shot: Lock<Option<Shot>>,
    pub(super) unsettled: Lock<Option<Disturbance>>,
}

impl Tab {
    pub(super) async fn attach(link: Arc<Link>, id: &str) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Attached {
            session_id: String,
        }
        let session = link
            .ask::<Attached>("Target.attachToTarget", json!({"targetId": id, "flatten": true}))
            .await?
            .session_id;
        let page = link.connection.events.follow(&session, id);
        let subscribed = events::subscribe(&link.connection, &session);
        // The page then runs as if in front, with no window being raised.
        link.connection.notify(
            &session,
            "Emulation.setFocusEmulationEnabled",
            json!({"enabled": true}),
        );
        let tab = Self {
            id: id.into(),
            link,
            session,
            page,
            shot: Lock::default(),
            unsettled: Lock::default(),
        };
        // Events of a navigation begun before this would be missed. A stuck page never answers,
        // and must still be selectable so that it can be closed.
        tokio::select! { () = subscribed => {}, _ = tab.wait_for(ATTACH_LIMIT, Self::obstacle) => {} }
        let is_private = tab.link.connection.events.private.covers_url(&tab.info().await?.url);
        tab.page.send_modify(|page| page.shows_private_file |= is_private);
        Ok(tab)
    }

    pub fn is_closed(&self) -> bool {
        self.page.borrow().fate.as_ref().is_some_and(|fate| fate.code == Code::Closed)
    }

    pub async fn info(&self) -> Result<TabInfo> {
        let found = self.link.tabs().await?.into_iter().find(|tab| tab.id == self.id);
        found.ok_or_else(|| {
            fault!(Closed, "The tab has closed. cua.listTabs() lists the open ones.")
        })
    }

    /// The URL and title, once any navigation has finished.
    pub async fn address(&self) -> Result<(String, String)> {
        let from_page = async {
            self.settle().await?;
            self.ensure_usable()?;
            self.demand(&*self.main_document().await?, "address", json!([]), None).await
        };
        match from_page.await {
            Ok(address) => Ok(address),
            // The browser's own record lags a little, but needs no answer from the page.
            Err(_) => self.info().await.map(|info| (info.url, info.title)),
        }
    }

    pub async fn activate(&self) -> Result<()> {
        self.link
            .ask::<Ignored>("Target.activateTarget", json!({"targetId": self.id}))
            .await
            .map(drop)
    }

    /// Why the page cannot answer now.
    fn obstacle(page: &Page) -> Option<Error> {
        let dialog = page.dialog.as_ref().map(|Dialog { kind, message, .. }| {
            fault!(Blocked, "The page is waiting on its {} dialog {}. Use (await tab.getJsDialog()).accept() or .dismiss().", excerpt(kind), quote_short(message, 300))
        });
        page.fate.clone().or(dialog)
    }

    pub(super) fn ensure_usable(&self) -> Result<()> {
        let page = self.page.borrow();
        if page.shows_private_file && page.fate.is_none() {
            bail!(
                Refused,
                "This tab shows a file that holds jev-bot's keys or logins, which is off limits. Use tab.goto(url)."
            );
        }
        Self::obstacle(&page).map_or(Ok(()), Err)
    }

    /// A call that the page's thread must answer. It is sent at once, and ends early if a
    /// dialog opens or the page goes away.
    pub(super) fn call<T: DeserializeOwned>(
        &self,
        session: &str,
        method: &'static str,
        params: Value,
    ) -> impl Future<Output = Result<T>> + use<'_, T> {
        let reply = self.link.connection.call(session, method, params);
        async move {
            tokio::select! {
                biased;
                reply = timeout(ANSWER_LIMIT, reply) => match reply {
                    Ok(Err(error)) => Err(Self::obstacle(&self.page.borrow()).unwrap_or(error)),
                    Ok(answer) => answer,
                    Err(_) => bail!(Timeout, "The page has not answered for 15 seconds. Read again later, or use tab.reload() or tab.close()."),
                },
                Some(obstacle) = self.wait_for(Duration::MAX, Self::obstacle) => Err(obstacle),
            }
        }
    }

    /// Waits until events make `found` give something.
    pub(super) async fn wait_for<T>(
        &self,
        limit: Duration,
        found: impl Fn(&Page) -> Option<T>,
    ) -> Option<T> {
        let mut page = self.page.subscribe();
        let page = timeout(limit, page.wait_for(|page| found(page).is_some())).await.ok()?.ok()?;
        found(&page)
    }

    /// Waits for `holds`, or for the page to become unable to get there.
    pub(super) async fn wait_until(&self, limit: Duration, holds: impl Fn(&Page) -> bool) -> bool {
        let ended =
            |page: &Page| (holds(page) || Self::obstacle(page).is_some()).then(|| holds(page));
        self.wait_for(limit, ended).await.unwrap_or(false)
    }

    pub(super) fn forget(&self, document: &Document) {
        self.page.send_modify(|page| page.documents.retain(|_, known| known.key != document.key));
    }

    /// Turns the failure of a call that carried input into what is known of that input.
    pub(super) fn outcome(sent: Result<impl Sized>) -> Option<Receipt> {
        match sent {
            Ok(_) => None,
            Err(error) if error.code == Code::Blocked => {
                Some(Receipt::sent().because(error.message))
            }
            Err(error) => Some(Receipt::unknown(error.message)),
        }
    }

    /// The open dialog, once recent input has had time to open one.
    pub async fn awaited_dialog(&self) -> Option<Dialog> {
        let _ = self.settle().await;
        self.dialog()
    }

    pub(super) fn dialog(&self) -> Option<Dialog> {
        self.page.borrow().dialog.clone()
    }

    pub async fn answer_dialog(&self, accept: bool, text: Option<String>) -> Result<()> {
        let Some(dialog) = self.dialog() else { bail!(NotFound, "No dialog is open.") };
        self.disturb(false);
        let answer = json!({"accept": accept, "promptText": text.unwrap_or(dialog.default_text)});
        self.link
            .connection
            .call::<Ignored>(&self.session, "Page.handleJavaScriptDialog", answer)
            .await
            .map(drop)
    }

    /// Runs `expression` among the page's own scripts. `None` stands for `undefined`.
    pub async fn evaluate(&self, expression: &str) -> Result<Option<Value>> {
        self.settle().await?;
        self.ensure_usable()?;
        self.disturb(false);
        let request = json!({"expression": expression, "awaitPromise": true, "returnByValue": true, "objectGroup": "evaluate"});
        let mut reply: Value = self.call(&self.session, "Runtime.evaluate", request).await?;
        if let Some(thrown) =
            reply["exceptionDetails"].as_object().map(|details| &details["exception"])
        {
            let said = thrown["description"].as_str().map_or_else(
                || thrown["value"].to_string(),
                |text| text.lines().next().unwrap_or_default().into(),
            );
            self.link.connection.notify(
                &self.session,
                "Runtime.releaseObjectGroup",
                json!({"objectGroup": "evaluate"}),
            );
            bail!(InvalidArgument, "The page threw: {}", excerpt(&said));
        }
        Ok(reply["result"].get_mut("value").map(Value::take))
    }

    async fn read(&self) -> Result<Snapshot> {
        self.ensure_usable()?;
        let mut attempts = 0;
        loop {
            let settled = self.settle_reading(true).await?;
            self.ensure_usable()?;
            let read = async {
                let (document, content) = match settled {
                    Some((document, content)) => (document, Some(content)),
                    None => (self.main_document().await?, None),
                };
                self.read_document(document.clone(), content).await.inspect_err(|error| {
                    if error.code == Code::Refused {
                        self.forget(&document);
                    }
                })
            };
            attempts += 1;
            match read.await {
                Err(error) if error.code == Code::Refused && attempts < READ_ATTEMPTS => {
                    self.disturb(false)
                }
                result => {
                    return result.and_then(|snapshot| self.ensure_usable().map(|()| snapshot));
                }
            }
        }
    }
}

#[async_trait]
impl Surface for Tab {
    fn tracking(&self) -> Tracking {
        Tracking::Identity
    }

    fn operations(&self) -> &'static [Operation] {
        use Operation::*;
        &[Click, Type, Select, Enter, Key, Scroll, Back, Tool]
    }

    async fn observe(&self) -> Result<Snapshot> {
        let mut snapshot = match self.read().await {
            Err(error) if error.code == Code::Blocked => {
                let TabInfo { title, url, .. } = self.info().await?;
                return Ok(Snapshot {
                    title,
                    url: Some(url),
                    degraded: Some(error.message),
                    ..Snapshot::default()
                });
            }
            result => result?,
        };
        if snapshot.url.as_ref().is_some_and(|url| url.starts_with("chrome-error:")) {
            snapshot.url = Some(self.info().await?.url);
            snapshot.degraded =
                Some("the page failed to load, and this is the browser's error page.".into());
        } else if self.page.borrow().navigating {
            snapshot.partial = Some("the page is still loading.".into());
        }
        snapshot.tools = self.tools();
        Ok(snapshot)
    }

    async fn opened(&self) -> Vec<Opened> {
        let mut popups = Vec::new();
        self.page.send_if_modified(|page| {
            popups = std::mem::take(&mut page.popups);
            false
        });
        if popups.is_empty() {
            return Vec::new();
        }
        let tabs = self
            .link
            .tabs()
            .await
            .unwrap_or_default()
            .into_iter()
            .filter(|tab| popups.contains(&tab.id));
        tabs.map(|tab| Opened::Tab { id: tab.id, url: tab.url }).collect()
    }

    async fn perform(&self, action: Action<'_>, _foreground: bool) -> Result<Receipt> {
        // Input made for the old page must not land on the new one, or race with it.
        self.await_navigation().await;
        self.ensure_usable()?;
        self.disturb(matches!(action, Action::Scroll { .. }));
        match action {
            Action::Click(spot, click) => self.click(spot, click).await,
            Action::Hover(spot) => self.hover(spot).await,
            Action::Drag(from, to) => self.drag(from, to).await,
            Action::Scroll { at, direction, pages } => self.scroll(at, direction, pages).await,
            Action::Secondary(element, name) => self.secondary(element, name).await,
            Action::SetValue(element, value) => self.set_value(element, value).await,
            Action::Type(field, text) => self.enter(field, text, Purpose::Insert).await,
            Action::Paste(field, text) => self.enter(field, text, Purpose::Paste).await,
            Action::Key(element, chord) => self.press(element, chord).await,
            Action::Select(field, range) => self.select(field, range).await,
            Action::SetFiles(element, paths) => self.set_files(element, paths).await,
            Action::CallTool(name, input) => self.call_tool(name, input).await,
            Action::Back => self.traverse(-1).await.map(|()| Receipt::confirmed()),
            Action::Activate => self.activate().await.map(|()| Receipt::sent()),
            Action::Menu(_) => bail!(Unsupported, "A tab has no menu bar."),
        }
    }

    async fn capture(&self, purpose: Capture) -> Result<Image> {
        #[derive(Deserialize)]
        struct Captured {
            data: String,
        }
        self.settle().await?;
        self.ensure_usable()?;
        let request = json!({"format": "png", "optimizeForSpeed": true});
        let image = Image {
            base64: self
                .call::<Captured>(&self.session, "Page.captureScreenshot", request)
                .await?
                .data,
        };
        if purpose == Capture::Screenshot {
            *self.shot.lock() = Some(self.measure(&image).await?);
        }
        Ok(image)
    }

    async fn highlight(&self, element: &Element) {
        if let Some((document, id)) = self.find(element).ok().filter(|_| self.link.is_visible) {
            drop(self.ask::<Ignored>(&document, "highlight", json!([id])));
        }
    }
}

impl Drop for Tab {
    /// The user's tab goes back to how it was, with no emulated focus.
    fn drop(&mut self) {
        self.link.connection.notify(
            "",
            "Target.detachFromTarget",
            json!({"sessionId": self.session}),
        );
    }
}
