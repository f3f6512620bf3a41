//! Subscribing to the browser's events, and taking each to the tab that it concerns.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::de::DeserializeOwned;
use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;
use tokio::sync::watch;

use super::connection::{Connection, EventHandler, Ignored, browser_gone, well_formed};
use super::downloads::Downloads;
use super::news::{Inbox, News};
use super::protocol::BINDING;
use super::recent::MAX_ENTRIES;
use super::state::PageState;
use crate::access::Access;
use crate::failure::{Failure, fault};
use crate::sync::Lock;
use crate::ui::Masker;

/// The name of the isolated world that our scripts share.
pub const WORLD: &str = "jev-bot";
const FIRST_SCRIPT: &str = concat!("(() => {", include_str!("bundles/first.js"), "})()");
const HOOKS: &str = concat!("(() => {", include_str!("bundles/hooks.js"), "})()");

pub struct EventRouter {
    /// By session. A tab has one, and one more for each frame in another process.
    pages: Lock<HashMap<String, watch::Sender<PageState>>>,
    /// The tab that was last opened or brought forward.
    pub front: Lock<String>,
    pub downloads: Downloads,
    pub access: Access,
    pub masker: Masker,
    inbox: Inbox,
    console_calls: AtomicUsize,
}

#[derive(Deserialize)]
#[serde(rename_all_fields = "camelCase")]
enum BrowserEvent {
    #[serde(rename = "Target.attachedToTarget")]
    Attached { session_id: String, target_info: TargetInfo },
    #[serde(rename = "Target.detachedFromTarget")]
    Detached { session_id: String, target_id: String },
    #[serde(rename = "Target.targetCreated")]
    Created { target_info: TargetInfo },
    #[serde(rename = "Browser.downloadWillBegin")]
    DownloadBegan { guid: String, frame_id: String, url: String, suggested_filename: String },
    #[serde(rename = "Browser.downloadProgress")]
    DownloadProgressed {
        guid: String,
        state: String,
        received_bytes: f64,
        file_path: Option<PathBuf>,
    },
    #[serde(rename = "Fetch.requestPaused")]
    RequestPaused(Paused),
}

/// A request that the browser holds until we have decided.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Paused {
    request_id: String,
    frame_id: String,
    request: Request,
    /// These two are there when it is held with its answer.
    response_status_code: Option<u16>,
    response_headers: Option<Vec<Header>>,
}

#[derive(Deserialize, Serialize)]
struct Header {
    name: String,
    value: String,
}

#[derive(Deserialize)]
struct Request {
    url: String,
}

#[derive(Default, Clone, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct TargetInfo {
    pub target_id: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub title: String,
    pub url: String,
    opener_id: String,
}

/// Turns on the events that we follow, for a tab or one of its frames. The commands are sent
/// at once, and the future tells when the page has taken them in.
pub fn subscribe(connection: &Connection, session: &str) -> impl Future<Output = ()> + use<> {
    let frames = json!({"autoAttach": true, "flatten": true, "waitForDebuggerOnStart": false, "filter": [{"type": "iframe"}]});
    let commands = [
        ("Inspector.enable", json!({})),
        ("Page.enable", json!({})),
        (
            "Page.addScriptToEvaluateOnNewDocument",
            json!({"source": FIRST_SCRIPT, "worldName": WORLD}),
        ),
        ("Page.addScriptToEvaluateOnNewDocument", json!({"source": HOOKS, "runImmediately": true})),
        ("Runtime.enable", json!({})),
        ("Log.enable", json!({})),
        ("Runtime.addBinding", json!({"name": BINDING, "executionContextName": WORLD})),
        // We want no bodies. With room for one byte, an untyped answer of that size crashes the page.
        ("Network.enable", json!({"maxTotalBufferSize": 0, "maxPostDataSize": 1})),
        ("WebMCP.enable", json!({})),
        ("Target.setAutoAttach", frames),
    ];
    let replies =
        commands.map(|(method, params)| connection.call::<Ignored>(session, method, params));
    async {
        futures::future::join_all(replies).await;
    }
}

impl EventRouter {
    pub fn new(downloads: Downloads, access: Access, masker: Masker, inbox: Inbox) -> Self {
        Self {
            pages: Lock::default(),
            front: Lock::default(),
            downloads,
            access,
            masker,
            inbox,
            console_calls: 0.into(),
        }
    }

    pub fn follow(&self, session: &str, target: &str) -> watch::Sender<PageState> {
        let page = watch::Sender::new(PageState { target: target.into(), ..PageState::default() });
        self.pages.lock().insert(session.into(), page.clone());
        page
    }

    fn tab(&self, target: &str) -> Option<watch::Sender<PageState>> {
        self.pages.lock().values().find(|page| page.borrow().target == target).cloned()
    }

    /// The tab that has this frame, or that opened it as a new tab.
    fn owner(&self, frame: &str) -> Option<watch::Sender<PageState>> {
        let has_frame = |page: &&watch::Sender<PageState>| page.borrow().frames.contains(frame);
        self.tab(frame).or_else(|| self.pages.lock().values().find(has_frame).cloned())
    }

    fn apply(&self, connection: &Connection, session: &str, event: BrowserEvent) {
        match event {
            BrowserEvent::Attached { session_id, target_info } => {
                let Some(page) = self.pages.lock().get(session).cloned() else { return };
                drop(subscribe(connection, &session_id));
                page.send_modify(|page| {
                    page.addresses.insert(target_info.target_id.clone(), target_info.url);
                    page.frame_sessions.insert(target_info.target_id, session_id.clone());
                });
                self.pages.lock().insert(session_id, page);
            }
            BrowserEvent::Detached { session_id, target_id } => {
                self.detach(&session_id, &target_id)
            }
            BrowserEvent::Created { target_info } => {
                self.front.lock().clone_from(&target_info.target_id);
                if target_info.kind == "page"
                    && let Some(opener) = self.tab(&target_info.opener_id)
                {
                    opener.send_modify(|page| {
                        page.note_frame(&target_info.target_id);
                        page.popups.push(target_info.target_id);
                    });
                }
            }
            BrowserEvent::DownloadBegan { guid, frame_id, url, suggested_filename } => {
                let tab = self.owner(&frame_id).map(|page| page.borrow().target.clone());
                // A link can ask for a file to be copied, with no request that we could stop.
                let checked = match tab.is_some() && url.starts_with("file:") {
                    true => self.access.check_url(&url),
                    false => Ok(()),
                };
                let name = self.masker.text(&suggested_filename);
                self.downloads.begin(
                    guid.clone(),
                    tab,
                    name.to_string(),
                    name != suggested_filename,
                );
                if let Err(refusal) = checked {
                    self.downloads.cancel(connection, &guid);
                    self.inbox.add(News::Notice(format!("A download was stopped: {refusal}")));
                }
            }
            BrowserEvent::DownloadProgressed { guid, state, received_bytes, file_path } => {
                match &*state {
                    "inProgress" => self.downloads.progress(&guid, received_bytes),
                    _ => self.downloads.end(&guid, state == "completed", file_path),
                }
            }
            BrowserEvent::RequestPaused(paused) if paused.response_headers.is_some() => {
                self.save_if_pdf(connection, session, paused)
            }
            BrowserEvent::RequestPaused(paused) => self.decide(connection, session, paused),
        }
    }

    fn decide(&self, connection: &Connection, session: &str, paused: Paused) {
        let Paused { request_id, frame_id, request, .. } = paused;
        let Err(refusal) = self.access.check_url(&request.url) else {
            return connection.notify(
                session,
                "Fetch.continueRequest",
                json!({"requestId": request_id}),
            );
        };
        let tab = self.tab(&frame_id);
        // An aborted load leaves the page as it was. A frame that reaches for a file gets an error
        // page with that file's address, which puts its whole page off limits.
        let reason = if tab.is_none() && request.url.starts_with("file:") {
            "AccessDenied"
        } else {
            "Aborted"
        };
        connection.notify(
            session,
            "Fetch.failRequest",
            json!({"requestId": request_id, "errorReason": reason}),
        );
        self.inbox.add(News::Notice(format!("A page was kept from loading something: {refusal}")));
        if let Some(tab) = tab {
            tab.send_modify(|page| page.refused_load = Some(refusal));
        }
    }

    /// While a tab awaits a download, a PDF that would open in the viewer is saved instead.
    fn save_if_pdf(&self, connection: &Connection, session: &str, paused: Paused) {
        let Paused { request_id, frame_id, response_status_code, response_headers, .. } = paused;
        let mut headers = response_headers.unwrap_or_default();
        let is_named = |header: &Header, name| header.name.eq_ignore_ascii_case(name);
        let is_pdf = headers
            .iter()
            .any(|it| is_named(it, "content-type") && it.value.starts_with("application/pdf"));
        let mut answer = json!({"requestId": request_id});
        if is_pdf && self.owner(&frame_id).is_some_and(|page| page.borrow().awaits_download) {
            let old = headers.iter().position(|it| is_named(it, "content-disposition"));
            let old = old.map(|at| headers.remove(at).value).unwrap_or_default();
            let file_name = old.find(';').map_or("", |at| &old[at..]);
            headers.push(Header {
                name: "Content-Disposition".into(),
                value: format!("attachment{file_name}"),
            });
            (answer["responseCode"], answer["responseHeaders"]) =
                (json!(response_status_code), json!(headers));
        }
        connection.notify(session, "Fetch.continueResponse", answer);
    }

    fn detach(&self, session: &str, target: &str) {
        let Some(page) = self.pages.lock().remove(session) else { return };
        if page.borrow().target == target {
            self.pages.lock().retain(|_, other| !other.same_channel(&page));
            page.send_modify(|page| page.ended = Some(tab_closed()));
        } else {
            page.send_modify(|page| {
                page.frame_sessions.retain(|_, other| other != session);
                page.forget_frame(target);
            });
        }
    }
}

impl EventHandler for EventRouter {
    fn handle(&self, connection: &Connection, session: &str, method: &str, params: &RawValue) {
        // The page would keep every object that it has logged, for as long as we might ask for it.
        if method == "Runtime.consoleAPICalled"
            && self.console_calls.fetch_add(1, Ordering::Relaxed) % MAX_ENTRIES == MAX_ENTRIES - 1
        {
            connection.notify(
                session,
                "Runtime.releaseObjectGroup",
                json!({"objectGroup": "console"}),
            );
        }
        if ["Target.", "Browser.", "Fetch."].iter().any(|domain| method.starts_with(domain)) {
            if let Some(event) = decode(method, params) {
                self.apply(connection, session, event);
            }
        } else if let Some(event) = decode(method, params) {
            let page = self.pages.lock().get(session).cloned();
            if let Some(page) = page {
                page.send_modify(|page| page.apply(session, event));
            }
        }
    }

    fn browser_gone(&self) {
        self.downloads.abandon();
        for (_, page) in self.pages.lock().drain() {
            page.send_modify(|page| page.ended = Some(browser_gone()));
        }
    }
}

/// The variant of `E` that is named `method`. The parameters of other events are not parsed.
fn decode<E: DeserializeOwned>(method: &str, params: &RawValue) -> Option<E> {
    let mended = params.get().contains("\\ud").then(|| well_formed(params.get()));
    let params = mended.as_deref().and_then(|it| serde_json::from_str(it).ok()).unwrap_or(params);
    let tagged = MapDeserializer::<_, serde_json::Error>::new([(method, params)].into_iter());
    E::deserialize(MapAccessDeserializer::new(tagged))
        .inspect_err(|_| tracing::trace!(method, "an event was not used"))
        .ok()
}

pub fn tab_closed() -> Failure {
    fault!(Closed, "The tab has closed.")
}
