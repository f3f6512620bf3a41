//! The configured browser: connecting on first use, and opening and listing its tabs.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::connection::{Connection, Ignored};
use super::events::{Events, Target};
use super::files::PrivatePaths;
use super::launch::{self, Launched};
use super::{Tab, discovery};
use crate::error::{Result, bail, fault};
use crate::settings::{BrowserChoice, BrowserSettings, ChildEnvironment, Settings};
use crate::ui::text::quote_short;

/// The browser's own process answers at once unless it is hung.
const ANSWER_LIMIT: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TabInfo {
    pub id: String,
    pub browser_id: &'static str,
    pub title: String,
    pub url: String,
}

impl TabInfo {
    pub fn line(&self) -> String {
        format!(
            "{} at {}: cua.getTab(\"{}\")",
            quote_short(&self.title, 80),
            quote_short(&self.url, 120),
            self.id
        )
    }
}

pub struct Browser {
    settings: BrowserSettings,
    environment: ChildEnvironment,
    private: PrivatePaths,
    link: Option<Arc<Link>>,
    launched: Option<Launched>,
    notice: Option<&'static str>,
}

/// What the tabs of one connection share.
pub(super) struct Link {
    pub connection: Arc<Connection>,
    pub on_mac: bool,
    pub is_visible: bool,
    /// The user's own browser, as opposed to one on our profile.
    pub is_users: bool,
    pub downloads: std::path::PathBuf,
}

impl Link {
    pub async fn ask<T: serde::de::DeserializeOwned>(
        &self,
        method: &'static str,
        params: serde_json::Value,
    ) -> Result<T> {
        let answer =
            tokio::time::timeout(ANSWER_LIMIT, self.connection.call("", method, params)).await;
        answer.unwrap_or_else(|_| {
            self.connection.close();
            Err(fault!(
                Closed,
                "The browser has stopped answering. cua.createBrowserTab(url) starts afresh."
            ))
        })
    }

    pub async fn tabs(&self) -> Result<Vec<TabInfo>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Targets {
            target_infos: Vec<Target>,
        }
        let targets = self.ask::<Targets>("Target.getTargets", json!({})).await?.target_infos;
        let pages = targets
            .into_iter()
            .filter(|target| target.kind == "page" && !target.url.starts_with("devtools:"));
        Ok(pages
            .map(|page| TabInfo {
                id: page.target_id,
                browser_id: Browser::ID,
                title: page.title,
                url: page.url,
            })
            .collect())
    }
}

impl Browser {
    pub const ID: &'static str = "chrome";

    pub fn new(settings: &Settings) -> Self {
        Self {
            settings: settings.browser.clone(),
            environment: settings.children.clone(),
            private: PrivatePaths::new(settings.private_paths()),
            link: None,
            launched: None,
            notice: None,
        }
    }

    pub fn is_connected(&self) -> bool {
        self.link.as_ref().is_some_and(|link| !link.connection.is_closed())
    }

    /// Something that the user should be told, once.
    pub fn take_notice(&mut self) -> Option<&'static str> {
        self.notice.take()
    }

    /// The open tabs. This attaches to a running browser, but launches none.
    pub async fn tabs(&mut self) -> Result<Vec<TabInfo>> {
        match self.attach().await? {
            Some(link) => link.tabs().await,
            None => Ok(Vec::new()),
        }
    }

    pub async fn tab(&mut self, id: &str) -> Result<Tab> {
        match self.attach().await? {
            Some(link) => Tab::attach(link, id).await,
            None => {
                bail!(NotFound, "No browser is running. Open a tab with cua.createBrowserTab(url).")
            }
        }
    }

    /// Opens a tab at `url`. One that cannot be loaded is closed again.
    pub async fn open(&mut self, url: &url::Url) -> Result<Tab> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            target_id: String,
        }
        let (link, first_tab) = match self.attach().await? {
            Some(link) => (link, None),
            None => {
                let link = self.launch().await?;
                let first_tab = link.tabs().await?.into_iter().find(|tab| tab.url == "about:blank");
                (link, first_tab)
            }
        };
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
        let tab = Tab::attach(link, &id).await?;
        if let Err(error) = tab.goto_first(url).await {
            let _ = tab.close().await;
            return Err(error);
        }
        Ok(tab)
    }

    async fn attach(&mut self) -> Result<Option<Arc<Link>>> {
        if self.is_connected() {
            return Ok(self.link.clone());
        }
        self.close().await;
        let users = match &self.settings.choice {
            BrowserChoice::Address(address) => Some(discovery::address_endpoint(address).await?),
            BrowserChoice::Yours => Some(discovery::users_endpoint().await.ok_or_else(|| {
                fault!(Unavailable, "Your browser does not allow debugging. Switch it on at chrome://inspect/#remote-debugging, or set JEV_BROWSER=own.")
            })?),
            BrowserChoice::Auto if !self.settings.headless => discovery::users_endpoint().await,
            _ => None,
        };
        let is_users = users.is_some();
        let endpoint = match users {
            // The window that `run` left open.
            None if !self.settings.headless => {
                discovery::profile_endpoint(&self.settings.profile).await
            }
            users => users,
        };
        let Some(endpoint) = endpoint else { return Ok(None) };
        let connection =
            Connection::over_websocket(&endpoint, Events::new(self.private.clone())).await?;
        self.adopt(connection, is_users).await.map(Some)
    }

    async fn launch(&mut self) -> Result<Arc<Link>> {
        let events = Events::new(self.private.clone());
        if self.settings.outlive
            && !launch::is_headless(&self.settings, &self.environment)
            && let Some(endpoint) = launch::to_outlive_us(&self.settings, &self.environment).await?
        {
            return self.adopt(Connection::over_websocket(&endpoint, events).await?, false).await;
        }
        let (connection, launched) =
            launch::on_pipe(&self.settings, &self.environment, events).await?;
        self.notice = (launched.has_temporary_profile())
            .then_some("Another jev-bot is using the browser profile, so this browser has a temporary profile with no saved logins.");
        self.launched = Some(launched);
        self.adopt(connection, false).await
    }

    async fn adopt(&mut self, connection: Arc<Connection>, is_users: bool) -> Result<Arc<Link>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Version {
            user_agent: String,
        }
        let mut link = Link {
            connection,
            is_users,
            on_mac: false,
            is_visible: false,
            downloads: self.settings.downloads.clone(),
        };
        let agent = link.ask::<Version>("Browser.getVersion", json!({})).await?.user_agent;
        (link.on_mac, link.is_visible) = (agent.contains("Macintosh"), !agent.contains("Headless"));
        link.ask::<Ignored>(
            "Target.setDiscoverTargets",
            json!({"discover": true, "filter": [{"type": "page"}]}),
        )
        .await?;
        Ok(self.link.insert(Arc::new(link)).clone())
    }

    /// Ends a browser that we launched. Any other is only let go of.
    pub async fn close(&mut self) {
        let (link, launched) = (self.link.take(), self.launched.take());
        if let Some(link) = link {
            if let Some(launched) = launched {
                launched.quit(&link.connection).await;
            }
            link.connection.close();
        }
    }

    /// Ends the window that an earlier run left open, if none of its tabs remain.
    pub async fn close_if_empty(&mut self) {
        if let Some(link) =
            self.link.as_ref().filter(|link| !link.is_users && self.launched.is_none())
            && link.tabs().await.is_ok_and(|tabs| tabs.is_empty())
        {
            let _ = link.ask::<Ignored>("Browser.close", json!({})).await;
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.link.iter().for_each(|link| link.connection.close());
    }
}
