//! A connected browser: what its tabs share, and the calls that concern the browser as a whole.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::connection::Connection;
use super::events::{EventRouter, TargetInfo};
use crate::failure::{Result, fault};
use crate::place::Place;
use crate::ui::{Maskable, Masker};

/// There is one browser, the configured one, and this is its id.
pub const BROWSER_ID: &str = "chrome";
/// The browser's own process answers at once unless it is hung.
const ANSWER_LIMIT: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TabInfo {
    pub id: String,
    pub browser_id: &'static str,
    pub title: String,
    pub url: String,
}

impl TabInfo {
    pub fn place(&self) -> Place {
        Place::Tab { id: self.id.clone(), title: self.title.clone(), url: self.url.clone() }
    }
}

impl Maskable for TabInfo {
    fn mask(&mut self, masker: &Masker) {
        self.title.mask(masker);
        self.url.mask(masker);
    }
}

pub struct Link {
    pub connection: Arc<Connection>,
    pub events: Arc<EventRouter>,
    pub on_mac: bool,
    pub is_visible: bool,
    /// The user's own browser, as opposed to one on our profile.
    pub is_users: bool,
    /// We launched it, and it ends with us.
    pub is_exclusive: bool,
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
            Err(fault!(BrowserQuit, "The browser has stopped answering."))
        })
    }

    pub async fn tabs(&self) -> Result<Vec<TabInfo>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Targets {
            target_infos: Vec<TargetInfo>,
        }
        let targets = self.ask::<Targets>("Target.getTargets", json!({})).await?.target_infos;
        let pages = targets
            .into_iter()
            .filter(|target| target.kind == "page" && !target.url.starts_with("devtools:"));
        Ok(pages
            .map(|page| TabInfo {
                id: page.target_id,
                browser_id: BROWSER_ID,
                title: page.title,
                url: page.url,
            })
            .collect())
    }
}
