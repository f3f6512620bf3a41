//! What the browser's events have told us about each tab.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::connection::{Connection, Ignored, browser_gone};
use super::document::Document;
use super::files::PrivatePaths;
use crate::error::{Error, fault};
use crate::sync::Lock;
use crate::ui::PageTool;

/// Requests whose answers usually change the page.
const AWAITED_REQUESTS: [&str; 3] = ["XHR", "Fetch", "Script"];
const MAX_TRACKED: usize = 1000;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Dialog {
    #[serde(rename = "type")]
    pub kind: String,
    pub message: String,
    #[serde(rename = "defaultValue")]
    pub default_text: String,
}

#[derive(Default)]
pub(super) struct Page {
    /// Also the id of its main frame.
    pub target: String,
    /// Why it can no longer be used.
    pub fate: Option<Error>,
    pub dialog: Option<Dialog>,
    /// When the main frame asked for a navigation that has not yet begun.
    pub requested: Option<Instant>,
    /// The main frame is navigating, and its new document is not yet parsed.
    pub navigating: bool,
    pub navigations: u64,
    pub loading_frames: HashSet<String>,
    pub requests: HashSet<String>,
    /// How many of those have ended.
    pub answers: u64,
    /// The sessions of frames that live in other processes.
    pub frame_sessions: HashMap<String, String>,
    pub documents: HashMap<String, Arc<Document>>,
    /// A frame shows a file that holds keys or logins.
    pub shows_private_file: bool,
    pub popups: Vec<String>,
    /// The session and node of the input that opened a file chooser.
    pub file_chooser: Option<(String, u64)>,
    /// Each tool, with its session and frame.
    pub tools: Vec<(PageTool, String, String)>,
    pub tool_responses: Vec<Params>,
}

#[derive(Default, Clone)]
pub(super) struct Download {
    pub guid: String,
    pub frame: String,
    pub name: String,
    pub state: String,
}

pub(super) struct Events {
    /// By session. A tab has one, and one more for each frame in another process.
    pages: Lock<HashMap<String, watch::Sender<Page>>>,
    pub downloads: watch::Sender<Vec<Download>>,
    pub private: PrivatePaths,
}

/// The fields that we use of any event.
#[derive(Default, Clone, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Params {
    session_id: String,
    target_id: String,
    target_info: Target,
    frame_id: String,
    frame: Frame,
    disposition: String,
    request_id: String,
    #[serde(rename = "type")]
    kind: String,
    message: String,
    default_prompt: String,
    backend_node_id: u64,
    guid: String,
    suggested_filename: String,
    state: String,
    tools: Vec<super::webmcp::Declared>,
    pub invocation_id: String,
    pub status: String,
    pub output: Value,
    pub error_text: String,
}

#[derive(Default, Clone, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Target {
    pub target_id: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub title: String,
    pub url: String,
    opener_id: String,
}

#[derive(Default, Clone, Deserialize)]
#[serde(default)]
struct Frame {
    id: String,
    url: String,
}

/// Turns on the events that we follow, for a tab or one of its frames. The commands are sent
/// at once, and the future tells when the page has taken them in.
pub(super) fn subscribe(
    connection: &Connection,
    session: &str,
) -> impl Future<Output = ()> + use<> {
    let frames = json!({"autoAttach": true, "flatten": true, "waitForDebuggerOnStart": false, "filter": [{"type": "iframe"}]});
    let commands = [
        ("Inspector.enable", json!({})),
        ("Page.enable", json!({})),
        ("Network.enable", json!({"maxTotalBufferSize": 1, "maxPostDataSize": 1})),
        ("WebMCP.enable", json!({})),
        ("Target.setAutoAttach", frames),
    ];
    let replies =
        commands.map(|(method, params)| connection.call::<Ignored>(session, method, params));
    async {
        futures::future::join_all(replies).await;
    }
}

impl Events {
    pub fn new(private: PrivatePaths) -> Self {
        Self { pages: Lock::default(), downloads: watch::Sender::default(), private }
    }

    pub fn follow(&self, session: &str, target: &str) -> watch::Sender<Page> {
        let page = watch::Sender::new(Page { target: target.into(), ..Page::default() });
        self.pages.lock().insert(session.into(), page.clone());
        page
    }

    pub fn browser_gone(&self) {
        for (_, page) in self.pages.lock().drain() {
            page.send_modify(|page| page.fate = Some(browser_gone()));
        }
    }

    fn tab(&self, target: &str) -> Option<watch::Sender<Page>> {
        self.pages.lock().values().find(|page| page.borrow().target == target).cloned()
    }

    pub fn handle(&self, connection: &Connection, session: &str, method: &str, params: &RawValue) {
        let is_noise = method.starts_with("Network.")
            && !matches!(&method[8..], "requestWillBeSent" | "loadingFinished" | "loadingFailed");
        let Some(event) =
            (!is_noise).then(|| serde_json::from_str::<Params>(params.get()).ok()).flatten()
        else {
            return;
        };
        let page = self.pages.lock().get(session).cloned();
        match (method, page) {
            ("Target.attachedToTarget", Some(page)) => {
                drop(subscribe(connection, &event.session_id));
                page.send_modify(|page| {
                    page.shows_private_file |= self.private.covers_url(&event.target_info.url);
                    page.frame_sessions
                        .insert(event.target_info.target_id, event.session_id.clone());
                });
                self.pages.lock().insert(event.session_id, page);
            }
            ("Target.detachedFromTarget", _) => self.detach(&event),
            ("Target.targetCreated", _) if event.target_info.kind == "page" => {
                if let Some(opener) = self.tab(&event.target_info.opener_id) {
                    opener.send_modify(|page| page.popups.push(event.target_info.target_id));
                }
            }
            ("Browser.downloadWillBegin", _) => self.downloads.send_modify(|downloads| {
                downloads.push(Download {
                    guid: event.guid,
                    frame: event.frame_id,
                    name: event.suggested_filename,
                    state: "inProgress".into(),
                });
            }),
            ("Browser.downloadProgress", _) => self.downloads.send_modify(|downloads| {
                downloads
                    .iter_mut()
                    .filter(|download| download.guid == event.guid)
                    .for_each(|download| download.state.clone_from(&event.state));
            }),
            (_, Some(page)) => {
                page.send_modify(|page| page.apply(session, method, event, &self.private))
            }
            _ => {}
        }
    }

    fn detach(&self, event: &Params) {
        let Some(page) = self.pages.lock().remove(&event.session_id) else { return };
        if page.borrow().target == event.target_id {
            self.pages.lock().retain(|_, other| !other.same_channel(&page));
            page.send_modify(|page| {
                page.fate =
                    Some(fault!(Closed, "The tab has closed. cua.listTabs() lists the open ones."))
            });
        } else {
            page.send_modify(|page| {
                page.frame_sessions.retain(|_, session| *session != event.session_id);
                page.forget_frame(&event.target_id);
            });
        }
    }
}

impl Page {
    pub fn is_busy(&self) -> bool {
        !self.loading_frames.is_empty() || !self.requests.is_empty()
    }

    fn forget_frame(&mut self, frame: &str) {
        self.documents.remove(frame);
        self.loading_frames.remove(frame);
        self.tools.retain(|(_, _, own)| own != frame);
    }

    fn apply(&mut self, session: &str, method: &str, event: Params, private: &PrivatePaths) {
        let is_main = event.frame_id == self.target || event.frame.id == self.target;
        let is_own_session = !self.frame_sessions.values().any(|other| other == session);
        match method {
            "Page.frameRequestedNavigation" if is_main && event.disposition == "currentTab" => {
                self.requested = Some(Instant::now())
            }
            "Page.frameStartedLoading" => {
                if is_main {
                    (self.navigating, self.requested) = (true, None);
                }
                self.loading_frames.insert(event.frame_id);
            }
            "Page.frameStoppedLoading" => {
                self.navigating &= !is_main;
                self.loading_frames.remove(&event.frame_id);
            }
            "Page.domContentEventFired" if is_own_session => self.navigating = false,
            "Page.navigatedWithinDocument" if is_main => {
                (self.navigations, self.requested) = (self.navigations + 1, None)
            }
            "Page.frameNavigated" if is_main => {
                self.navigations += 1;
                self.shows_private_file = private.covers_url(&event.frame.url);
                self.documents.clear();
                self.requests.clear();
                self.tools.clear();
                self.loading_frames.retain(|frame| *frame == event.frame.id);
                (self.dialog, self.requested) = (None, None);
            }
            "Page.frameNavigated" => {
                self.shows_private_file |= private.covers_url(&event.frame.url);
                self.documents.remove(&event.frame.id);
                self.tools.retain(|(_, _, frame)| *frame != event.frame.id);
            }
            "Page.frameDetached" => self.forget_frame(&event.frame_id),
            "Page.javascriptDialogOpening" => {
                self.dialog = Some(Dialog {
                    kind: event.kind,
                    message: event.message,
                    default_text: event.default_prompt,
                })
            }
            "Page.javascriptDialogClosed" => self.dialog = None,
            "Page.fileChooserOpened" => {
                self.file_chooser = Some((session.into(), event.backend_node_id))
            }
            "Network.requestWillBeSent"
                if AWAITED_REQUESTS.contains(&event.kind.as_str())
                    && self.requests.len() < MAX_TRACKED =>
            {
                self.requests.insert(event.request_id);
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                self.answers += u64::from(self.requests.remove(&event.request_id))
            }
            "Inspector.targetCrashed" if is_own_session => {
                self.fate = Some(fault!(
                    Unavailable,
                    "The page has crashed. tab.reload() or tab.goto(url) brings the tab back."
                ));
            }
            "WebMCP.toolsAdded" | "WebMCP.toolsRemoved" => {
                for declared in event.tools {
                    self.tools.retain(|(tool, _, frame)| {
                        (&tool.name, frame) != (&declared.name, &declared.frame_id)
                    });
                    if method == "WebMCP.toolsAdded" && self.tools.len() < MAX_TRACKED {
                        self.tools.push((declared.to_tool(), session.into(), declared.frame_id));
                    }
                }
            }
            "WebMCP.toolResponded" if self.tool_responses.len() < MAX_TRACKED => {
                self.tool_responses.push(event)
            }
            _ => {}
        }
    }
}
