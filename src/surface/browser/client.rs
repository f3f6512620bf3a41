//! The configured browser: connecting on first use, and opening and listing its tabs.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;
use tokio::sync::Mutex;

use super::connection::{Connection, Ignored, browser_gone};
use super::discovery;
use super::downloads::Downloads;
use super::events::EventRouter;
use super::holder;
use super::launch::{self, Launched};
use super::link::{Link, TabInfo};
use super::news::{Inbox, News};
use super::tab::Tab;
use crate::access::Access;
use crate::command::{Delivery, Effect, Receipt, or_refuse};
use crate::failure::{Result, bail, fault};
use crate::settings::{BrowserChoice, BrowserSettings, ChildEnvironment, Settings};
use crate::sync::Lock;
use crate::ui::Masker;

pub struct Browser {
    settings: BrowserSettings,
    environment: ChildEnvironment,
    access: Access,
    masker: Masker,
    inbox: Inbox,
    link: Lock<Option<Arc<Link>>>,
    /// It is locked while we connect, so that tabs which open side by side share one browser.
    launched: Mutex<Option<Launched>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    User,
    Holder,
    Us,
}

impl Browser {
    pub fn new(settings: &Settings, access: Access, masker: Masker) -> Self {
        Self {
            settings: settings.browser.clone(),
            environment: settings.children.clone(),
            access,
            masker,
            inbox: Inbox::default(),
            link: Lock::default(),
            launched: Mutex::default(),
        }
    }

    fn link(&self) -> Option<Arc<Link>> {
        self.link.lock().clone()
    }

    pub fn is_connected(&self) -> bool {
        self.link().is_some_and(|link| !link.connection.is_closed())
    }

    pub fn take_news(&self) -> Vec<News> {
        self.inbox.take()
    }

    pub async fn await_new_downloads(&self) {
        if let Some(link) = self.link() {
            link.events.downloads.await_new().await;
        }
    }

    pub async fn await_downloads(&self) {
        if let Some(link) = self.link() {
            link.events.downloads.await_all().await;
        }
    }

    /// The open tabs. This attaches to a running browser, but launches none.
    pub async fn tabs(&self) -> Result<Vec<TabInfo>> {
        match self.attached().await? {
            Some(link) => link.tabs().await,
            None => Ok(Vec::new()),
        }
    }

    pub async fn tab(&self, id: &str) -> Result<Tab> {
        match self.attached().await? {
            Some(link) => Tab::attach(link, id).await,
            None => {
                bail!(NoBrowser, "No browser is running.")
            }
        }
    }

    /// Opens a tab at `url`. One that cannot be loaded is closed again, and not returned.
    pub async fn open(&self, url: &url::Url) -> (Delivery, Option<Tab>) {
        let tab = match self.blank_tab().await {
            Ok(tab) => tab,
            Err(refusal) => return (refusal.into(), None),
        };
        let delivery = tab.load_first_page(url).await;
        if matches!(&delivery, Delivery::Sent(receipt) if receipt.setback.is_none()) {
            return (delivery, Some(tab));
        }
        tab.discard().await;
        (delivery, None)
    }

    async fn blank_tab(&self) -> Result<Tab> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            target_id: String,
        }
        let mut launched = self.launched.lock().await;
        let (link, first_tab) = match self.attach(&mut launched).await? {
            Some(link) => (link, None),
            None => {
                let link = self.launch(&mut launched).await?;
                let first_tab = link.tabs().await?.into_iter().find(|tab| tab.url == "about:blank");
                (link, first_tab)
            }
        };
        drop(launched);
        let id = match first_tab {
            Some(tab) => tab.id,
            None => {
                link.ask::<Created>(
                    "Target.createTarget",
                    json!({"url": "about:blank", "background": link.is_users}),
                )
                .await?
                .target_id
            }
        };
        Tab::attach(link, &id).await
    }

    async fn attached(&self) -> Result<Option<Arc<Link>>> {
        self.attach(&mut *self.launched.lock().await).await
    }

    async fn attach(&self, launched: &mut Option<Launched>) -> Result<Option<Arc<Link>>> {
        if self.is_connected() {
            return Ok(self.link());
        }
        self.disconnect(launched.take()).await;
        let users = match &self.settings.choice {
            BrowserChoice::Address(address) => Some(discovery::address_endpoint(address).await?),
            BrowserChoice::Yours => Some(discovery::users_endpoint().await.ok_or_else(|| {
                fault!(Unavailable, "Your browser does not allow debugging. Switch it on at chrome://inspect/#remote-debugging, or set JEV_BROWSER=own.")
            })?),
            BrowserChoice::Auto if !self.settings.headless => discovery::users_endpoint().await,
            _ => None,
        };
        match users {
            Some(endpoint) => {
                let events = self.router(false);
                let connection = Connection::over_websocket(&endpoint, events.clone()).await?;
                self.adopt(connection, events, Owner::User).await.map(Some)
            }
            None if self.settings.headless => Ok(None),
            None => self.attach_to_held().await,
        }
    }

    /// Connects to the window that `run` left open.
    async fn attach_to_held(&self) -> Result<Option<Arc<Link>>> {
        let events = self.router(false);
        match holder::connect(&self.settings.profile, events.clone()).await {
            Some(connection) => self.adopt(connection, events, Owner::Holder).await.map(Some),
            None => Ok(None),
        }
    }

    async fn launch(&self, own: &mut Option<Launched>) -> Result<Arc<Link>> {
        if self.settings.outlive
            && !launch::is_headless(&self.settings, &self.environment)
            && holder::start(&self.settings, &self.environment).await?
        {
            return self.attach_to_held().await?.ok_or_else(browser_gone);
        }
        let events = self.router(true);
        let (connection, launched) =
            launch::on_pipe(&self.settings, &self.environment, events.clone()).await?;
        if launched.has_temporary_profile() {
            let notice = "Another jev-bot is using the browser profile, so this browser has a temporary profile with no saved logins.";
            self.inbox.add(News::Notice(notice.into()));
        }
        *own = Some(launched);
        self.adopt(connection, events, Owner::Us).await
    }

    fn router(&self, is_exclusive: bool) -> Arc<EventRouter> {
        let (folder, inbox) = (self.settings.downloads.clone(), self.inbox.clone());
        let downloads = Downloads::new(folder, is_exclusive, inbox.clone());
        Arc::new(EventRouter::new(downloads, self.access.clone(), self.masker.clone(), inbox))
    }

    async fn adopt(
        &self,
        connection: Arc<Connection>,
        events: Arc<EventRouter>,
        owner: Owner,
    ) -> Result<Arc<Link>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Version {
            user_agent: String,
        }
        let mut link = Link {
            connection,
            events,
            is_users: owner == Owner::User,
            on_mac: false,
            is_visible: false,
            is_exclusive: owner == Owner::Us,
        };
        let agent = link.ask::<Version>("Browser.getVersion", json!({})).await?.user_agent;
        (link.on_mac, link.is_visible) = (agent.contains("Macintosh"), !agent.contains("Headless"));
        link.ask::<Ignored>(
            "Target.setDiscoverTargets",
            json!({"discover": true, "filter": [{"type": "page"}]}),
        )
        .await?;
        // A browser that refuses this still saves files as it always does.
        link.connection.notify(
            "",
            "Browser.setDownloadBehavior",
            link.events.downloads.behaviour(),
        );
        Ok(self.link.lock().insert(Arc::new(link)).clone())
    }

    /// Ends a browser that we launched. Any other is only let go of.
    pub async fn close(&self) {
        self.disconnect(self.launched.lock().await.take()).await;
    }

    async fn disconnect(&self, launched: Option<Launched>) {
        let link = self.link.lock().take();
        if let Some(link) = link {
            if let Some(launched) = launched {
                launched.quit(&link.connection).await;
            }
            link.connection.close();
        }
    }

    /// Ends the window that an earlier run left open, if none of its tabs remain.
    pub async fn close_if_empty(&self) -> Delivery {
        let is_left_open = |link: &Arc<Link>| !link.is_users && !link.is_exclusive;
        match self.link().filter(is_left_open) {
            Some(link) if or_refuse!(link.tabs().await).is_empty() => {
                // The browser may quit before it answers.
                let _ = link.ask::<Ignored>("Browser.close", json!({})).await;
                Receipt::sent().into()
            }
            left_open => {
                let notice = "The browser window stays open, since it has tabs from before.";
                if left_open.is_some() {
                    self.inbox.add(News::Notice(notice.into()));
                }
                Receipt::unneeded(Effect::Unverifiable, "no empty window was left open").into()
            }
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        if let Some(link) = self.link() {
            link.connection.close();
        }
    }
}
