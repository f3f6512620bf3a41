//! One tab's DevTools session: calls that its page must answer, and waiting on its events.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::timeout;

use super::connection::Ignored;
use super::document::Document;
use super::events::{self, tab_closed};
use super::link::{Link, TabInfo};
use super::requests;
use super::state::{FrameTree, PageState};
use crate::command::{Effect, Receipt};
use crate::error::Code;
use crate::failure::{Cause, Failure, Result, bail, fault};
use crate::sync::Lock;
use crate::ui::Dialog;
use crate::ui::text::quote_short;

/// How long a page's own thread may be busy before we give up on a call.
const ANSWER_LIMIT: Duration = Duration::from_secs(15);
/// How long it may be busy when all that we want to know is whether it is hung.
const PROBE_LIMIT: Duration = Duration::from_secs(3);

pub struct Session {
    pub id: String,
    /// The tab's id, which is also that of its main frame.
    pub target: String,
    pub link: Arc<Link>,
    pub page: watch::Sender<PageState>,
    pub unsettled: Lock<Option<Disturbance>>,
    pub filmed_until: Arc<Lock<Option<Instant>>>,
}

/// A change to the page whose effects no read has waited for yet.
#[derive(Clone, Copy)]
pub struct Disturbance {
    pub at: Instant,
    /// Scrolling has its effects only once a frame is drawn.
    pub scrolled: bool,
    /// It came from input, which may be about to navigate, and not from a navigation of ours.
    pub by_input: bool,
}

impl Session {
    pub async fn attach(link: Arc<Link>, id: &str) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Attached {
            session_id: String,
        }
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Frames {
            frame_tree: FrameTree,
        }
        let session = link
            .ask::<Attached>("Target.attachToTarget", json!({"targetId": id, "flatten": true}))
            .await?
            .session_id;
        let page = link.events.follow(&session, id);
        let subscribed = events::subscribe(&link.connection, &session);
        // The page then runs as if in front, with no window being raised.
        link.connection.notify(
            &session,
            "Emulation.setFocusEmulationEnabled",
            json!({"enabled": true}),
        );
        let tab = Self {
            id: session,
            target: id.into(),
            link,
            page,
            unsettled: Lock::default(),
            filmed_until: Arc::default(),
        };
        let ready = async {
            let tree = tab.link.connection.call::<Frames>(&tab.id, "Page.getFrameTree", json!({}));
            if let ((), Ok(Frames { frame_tree })) = tokio::join!(subscribed, tree) {
                tab.page.send_modify(|page| page.note_frames(frame_tree));
            }
        };
        // Events of a navigation begun before this would be missed. A stuck page never answers,
        // and must still be selectable so that it can be closed.
        tokio::select! { () = ready => {}, _ = tab.wait_for(PROBE_LIMIT, Self::obstacle) => {} }
        let url = tab.info().await?.url;
        if url.starts_with("file:") || tab.link.events.access.is_confined() {
            requests::watch(&tab.link, &tab.id).await?;
        }
        tab.page.send_modify(|page| _ = page.addresses.entry(id.into()).or_insert(url));
        Ok(tab)
    }

    pub fn is_closed(&self) -> bool {
        self.page.borrow().ended.as_ref().is_some_and(|why| why.code() == Code::Closed)
    }

    pub async fn info(&self) -> Result<TabInfo> {
        let found = self.link.tabs().await?.into_iter().find(|tab| tab.id == self.target);
        found.ok_or_else(tab_closed)
    }

    /// Why the page cannot answer now.
    fn obstacle(page: &PageState) -> Option<Failure> {
        let dialog = page.dialog.as_ref().map(|Dialog { kind, message, .. }| {
            fault!(
                DialogOpen,
                "The page is waiting on its {kind} dialog {}.",
                quote_short(message, 300)
            )
        });
        page.ended.clone().or(dialog)
    }

    pub fn ensure_usable(&self) -> Result<()> {
        Self::obstacle(&self.page.borrow()).map_or(Ok(()), Err)
    }

    pub async fn is_hung(&self) -> bool {
        let probe = self.call::<Ignored>(&self.id, "Runtime.evaluate", json!({"expression": "0"}));
        timeout(PROBE_LIMIT, probe).await.is_err()
    }

    /// A call that the page's thread must answer. It is sent at once, and ends early if a
    /// dialog opens or the page goes away.
    pub fn call<T: DeserializeOwned>(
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
                    Err(_) => bail!(PageHung, "The page has not answered for 15 seconds."),
                },
                Some(obstacle) = self.wait_for(Duration::MAX, Self::obstacle) => Err(obstacle),
            }
        }
    }

    /// Waits until events make `found` give something.
    pub async fn wait_for<T>(
        &self,
        limit: Duration,
        found: impl Fn(&PageState) -> Option<T>,
    ) -> Option<T> {
        let mut page = self.page.subscribe();
        let page = timeout(limit, page.wait_for(|page| found(page).is_some())).await.ok()?.ok()?;
        found(&page)
    }

    /// Waits for `holds`, or for the page to become unable to get there.
    pub async fn wait_until(&self, limit: Duration, holds: impl Fn(&PageState) -> bool) -> bool {
        let ended =
            |page: &PageState| (holds(page) || Self::obstacle(page).is_some()).then(|| holds(page));
        self.wait_for(limit, ended).await.unwrap_or(false)
    }

    pub fn forget(&self, document: &Document) {
        self.page.send_modify(|page| page.documents.retain(|_, known| known.key != document.key));
    }

    pub fn dialog(&self) -> Option<Dialog> {
        self.page.borrow().dialog.clone()
    }
}

/// What is known of input whose call failed. `None` if the call succeeded.
pub fn interruption(sent: Result<impl Sized>) -> Option<Receipt> {
    sent.err().map(receipt_after)
}

/// A dialog that opens under a call was opened by that call's input, which has therefore arrived.
pub fn receipt_after(failure: Failure) -> Receipt {
    match failure.cause {
        Cause::DialogOpen => Receipt::sent().despite(failure),
        _ => Receipt::new(Effect::Unknown).despite(failure),
    }
}

impl Drop for Session {
    /// The user's tab goes back to how it was, with no emulated focus.
    fn drop(&mut self) {
        self.link.connection.notify("", "Target.detachFromTarget", json!({"sessionId": self.id}));
    }
}
