//! Moving a tab between pages, and what counts as a URL or a site.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use url::{Host, Url};

use super::Tab;
use super::connection::Ignored;
use crate::error::{Code, Result, bail, fault};
use crate::ui::text::{excerpt, quote_short};

const RESPONSE_LIMIT: Duration = Duration::from_secs(20);
const PARSE_LIMIT: Duration = Duration::from_secs(8);
/// A navigation that was asked for and has not begun by now was called off.
const START_LIMIT: Duration = Duration::from_millis(400);

/// A URL as people write it: "example.com" means HTTPS, and "localhost:3000" HTTP.
pub fn parse_url(text: &str) -> Result<Url> {
    let text = text.trim();
    let has_scheme = text
        .split_once(':')
        .is_some_and(|(_, rest)| !rest.starts_with(|c: char| c.is_ascii_digit()))
        && !text.starts_with('[');
    let parsed = if has_scheme { Url::parse(text) } else { Url::parse(&format!("https://{text}")) };
    let mut url = parsed
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https" | "file" | "about" | "data"))
        .ok_or_else(|| {
            fault!(
                InvalidArgument,
                "{} is not a URL that a tab can open. Use http, https, file, data or about.",
                quote_short(text, 100)
            )
        })?;
    if !has_scheme && !matches!(url.host(), Some(Host::Domain(name)) if name != "localhost") {
        url.set_scheme("http").expect("both schemes are special");
    }
    Ok(url)
}

/// The scheme and registrable domain, or the whole origin where there is no such domain.
/// Empty for an origin that has no identity.
pub fn site_of(url: &str) -> String {
    let Some(url) = Url::parse(url).ok().filter(|url| url.origin().is_tuple()) else {
        return String::new();
    };
    match url.domain().and_then(psl::domain_str) {
        Some(domain) => format!("{}://{domain}", url.scheme()),
        None => url.origin().ascii_serialization(),
    }
}

impl Tab {
    /// Waits for a navigation in progress to have its document parsed. True if there was one.
    pub(super) async fn await_navigation(&self) -> bool {
        let requested = self.page.borrow().requested;
        if let Some(at) = requested {
            self.wait_until(START_LIMIT.saturating_sub(at.elapsed()), |page| {
                page.requested.is_none()
            })
            .await;
        }
        let was_navigating = self.page.borrow().navigating;
        if was_navigating
            && !self.wait_until(PARSE_LIMIT, |page| !page.navigating).await
            && self.dialog().is_none()
        {
            // A page that streams for ever is waited for once, not on every call.
            self.page.send_modify(|page| page.navigating = false);
        }
        was_navigating
    }

    pub async fn goto(&self, url: &Url) -> Result<()> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Navigated {
            error_text: Option<String>,
            #[serde(default)]
            is_download: bool,
        }
        if self.link.connection.events.private.covers_url(url.as_str()) {
            bail!(Refused, "That file holds jev-bot's keys or logins, so no tab may open it.");
        }
        let shown = quote_short(url.as_str(), 200);
        let before = self.depart()?;
        let navigating = self.link.connection.call::<Navigated>(
            &self.session,
            "Page.navigate",
            json!({"url": url.as_str()}),
        );
        let navigated = tokio::select! {
            navigated = navigating => navigated?,
            Some(()) = self.wait_for(RESPONSE_LIMIT, |page| page.dialog.as_ref().filter(|d| d.kind == "beforeunload").map(drop)) => return self.ensure_usable(),
            () = tokio::time::sleep(RESPONSE_LIMIT) => {
                self.link.connection.notify(&self.session, "Page.stopLoading", json!({}));
                bail!(Timeout, "{shown} did not respond within 20 seconds. Check the address and the network.")
            }
        };
        match navigated.error_text.filter(|text| !text.is_empty()) {
            _ if navigated.is_download => bail!(
                Refused,
                "{shown} is a download, not a page. Use tab.download(target) on a link to it."
            ),
            // The server answered, with an error status and no body.
            Some(text) if text != "net::ERR_HTTP_RESPONSE_CODE_FAILURE" => {
                bail!(
                    Unavailable,
                    "{shown} could not be loaded ({}). Check the address and the network.",
                    excerpt(&text)
                )
            }
            _ => self.arrive(before).await,
        }
    }

    /// A new tab's first page, with no blank one to go back to.
    pub(super) async fn goto_first(&self, url: &Url) -> Result<()> {
        self.goto(url).await?;
        self.link.connection.notify(&self.session, "Page.resetNavigationHistory", json!({}));
        Ok(())
    }

    pub async fn reload(&self) -> Result<()> {
        let before = self.depart()?;
        self.call::<Ignored>(&self.session, "Page.reload", json!({})).await?;
        self.arrive(before).await
    }

    /// Goes back (-1) or forward (1).
    pub async fn traverse(&self, step: isize) -> Result<()> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct History {
            current_index: usize,
            entries: Vec<serde_json::Value>,
        }
        let before = self.depart()?;
        let history: History =
            self.call(&self.session, "Page.getNavigationHistory", json!({})).await?;
        let Some(entry) = history
            .current_index
            .checked_add_signed(step)
            .and_then(|index| history.entries.get(index))
        else {
            bail!(
                Refused,
                "There is no page to go {} to.",
                if step < 0 { "back" } else { "forward" }
            );
        };
        self.call::<Ignored>(
            &self.session,
            "Page.navigateToHistoryEntry",
            json!({"entryId": entry["id"]}),
        )
        .await?;
        self.arrive(before).await
    }

    /// Prepares for a navigation of ours, which also revives a crashed page.
    fn depart(&self) -> Result<u64> {
        self.page.send_modify(|page| drop(page.fate.take_if(|fate| fate.code != Code::Closed)));
        if let Err(error) = self.ensure_usable()
            && error.code != Code::Refused
        {
            return Err(error);
        }
        self.disturb(false);
        Ok(self.page.borrow().navigations)
    }

    async fn arrive(&self, before: u64) -> Result<()> {
        if !self.wait_until(RESPONSE_LIMIT, |page| page.navigations > before).await {
            self.ensure_usable()?;
            bail!(
                Timeout,
                "The page did not change within 20 seconds. Read the tab to see where it is."
            );
        }
        self.await_navigation().await;
        self.disturb(false);
        Ok(())
    }

    pub async fn close(&self) -> Result<()> {
        if !self.is_closed() {
            self.link.ask::<Ignored>("Target.closeTarget", json!({"targetId": self.id})).await?;
            self.wait_for(PARSE_LIMIT, |page| {
                page.fate.as_ref().filter(|fate| fate.code == Code::Closed).map(drop)
            })
            .await;
        }
        Ok(())
    }
}
