//! What the browser's events have told us about one tab.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use serde::Deserialize;

use super::console::{BrowserMessage, ConsoleCall, Thrown};
use super::document::Document;
use super::journal::Journal;
use super::protocol::BINDING;
use super::recent::{Recent, bounded, timestamp};
use super::tools::{DeclaredTool, FrameTool, ToolResponse};
use super::traffic::{Traffic, is_default_icon};
use crate::failure::{Failure, fault};
use crate::ui::{Dialog, DialogKind, Happening, LogEntry, RequestEntry};

/// Requests whose answers usually change the page.
const AWAITED_REQUESTS: [&str; 3] = ["XHR", "Fetch", "Script"];
/// The browser's own request for a site's icon is of this kind.
const ICON_REQUEST: &str = "Other";
pub const LOGIN_ERROR: &str = "net::ERR_INVALID_AUTH_CREDENTIALS";
const MAX_TRACKED: usize = 1000;

#[derive(Default)]
pub struct PageState {
    /// Also the id of its main frame.
    pub target: String,
    /// Why it can no longer be used.
    pub ended: Option<Failure>,
    pub dialog: Option<Dialog>,
    /// When the main frame asked for a navigation that has not yet begun.
    pub requested: Option<Instant>,
    /// The main frame is navigating, and its new document is not yet parsed.
    pub navigating: bool,
    /// That navigation has replaced the old document.
    pub has_committed: bool,
    pub navigations: u64,
    /// The load that gave the main frame its document, if we saw it.
    pub loader: Option<String>,
    /// The main frame's loads that posted a form. Going back can restore an earlier one.
    pub posted_loaders: HashSet<String>,
    pub loading_frames: HashSet<String>,
    pub requests: HashSet<String>,
    /// How many of those have ended.
    pub answers: u64,
    /// The sessions of frames that live in other processes.
    pub frame_sessions: HashMap<String, String>,
    pub documents: HashMap<String, Arc<Document>>,
    /// The address of each frame, the main one included.
    pub addresses: HashMap<String, String>,
    /// Every frame and new tab that may begin a download for it.
    pub frames: HashSet<String>,
    /// Why the main frame's latest load was stopped.
    pub refused_load: Option<Failure>,
    /// The tabs that it has opened, how many of them a read has named, and how many were there
    /// before the latest input.
    pub popups: Vec<String>,
    pub announced_popups: usize,
    pub earlier_popups: usize,
    pub journal: Journal,
    pub console: Recent<LogEntry>,
    pub traffic: Traffic,
    /// The latest load that failed did so for want of a login.
    pub wants_login: bool,
    pub awaits_download: bool,
    /// The main frame's latest answer, by its loader.
    pub response: Option<(String, u16)>,
    pub file_chooser: Option<FileChooser>,
    pub choosers_opened: u64,
    pub tools: Vec<FrameTool>,
    pub tool_responses: Vec<ToolResponse>,
}

#[derive(Clone)]
pub struct FileChooser {
    pub id: u64,
    /// Those of the input that opened it.
    pub session: String,
    pub node: u64,
    pub is_multiple: bool,
}

/// The events that concern one page, with the fields that we use.
#[derive(Deserialize)]
#[serde(rename_all_fields = "camelCase")]
pub enum PageEvent {
    #[serde(rename = "Page.frameRequestedNavigation")]
    NavigationRequested { frame_id: String, disposition: String },
    #[serde(rename = "Page.frameStartedLoading")]
    LoadStarted { frame_id: String },
    #[serde(rename = "Page.frameStoppedLoading")]
    LoadStopped { frame_id: String },
    #[serde(rename = "Page.domContentEventFired")]
    Parsed {},
    #[serde(rename = "Page.navigatedWithinDocument")]
    NavigatedWithin { frame_id: String, url: String },
    #[serde(rename = "Page.frameNavigated")]
    Navigated { frame: Frame },
    #[serde(rename = "Page.frameDetached")]
    FrameDetached { frame_id: String, reason: String },
    #[serde(rename = "Page.javascriptDialogOpening")]
    DialogOpened { r#type: DialogKind, message: String, default_prompt: Option<String> },
    #[serde(rename = "Page.javascriptDialogClosed")]
    DialogClosed {},
    #[serde(rename = "Page.fileChooserOpened")]
    FileChooserOpened { backend_node_id: u64, mode: String },
    #[serde(rename = "Network.requestWillBeSent")]
    RequestStarted {
        request_id: String,
        loader_id: String,
        frame_id: Option<String>,
        r#type: Option<String>,
        request: Request,
        wall_time: f64,
        redirect_response: Option<Response>,
    },
    #[serde(rename = "Network.responseReceived")]
    Responded {
        request_id: String,
        loader_id: String,
        frame_id: Option<String>,
        r#type: String,
        response: Response,
    },
    #[serde(rename = "Network.loadingFinished", alias = "Network.loadingFailed")]
    RequestEnded { request_id: String, r#type: Option<String>, error_text: Option<String> },
    #[serde(rename = "Runtime.exceptionThrown")]
    Threw(Thrown),
    #[serde(rename = "Runtime.consoleAPICalled")]
    Logged(ConsoleCall),
    #[serde(rename = "Log.entryAdded")]
    BrowserLogged { entry: BrowserMessage },
    #[serde(rename = "Runtime.bindingCalled")]
    Told { name: String, payload: String },
    #[serde(rename = "Inspector.targetCrashed")]
    Crashed {},
    #[serde(rename = "WebMCP.toolsAdded")]
    ToolsAdded { tools: Vec<DeclaredTool> },
    #[serde(rename = "WebMCP.toolsRemoved")]
    ToolsRemoved { tools: Vec<DeclaredTool> },
    #[serde(rename = "WebMCP.toolResponded")]
    ToolResponded(ToolResponse),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    id: String,
    loader_id: String,
    url: String,
    /// What an error page stands in for.
    unreachable_url: Option<String>,
}

impl Frame {
    fn address(&self) -> String {
        self.unreachable_url.as_ref().unwrap_or(&self.url).clone()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FrameTree {
    frame: Frame,
    #[serde(default)]
    child_frames: Vec<FrameTree>,
}

#[derive(Deserialize)]
pub struct Request {
    method: String,
    url: String,
}

#[derive(Deserialize)]
pub struct Response {
    status: u16,
}

impl PageState {
    pub fn address(&self) -> &str {
        self.addresses.get(&self.target).map_or("", String::as_str)
    }

    /// The address of the frame that has this session to itself, if any has.
    fn address_of(&self, session: &str) -> String {
        let frame = self.frame_sessions.iter().find(|(_, own)| *own == session);
        frame.and_then(|(frame, _)| self.addresses.get(frame)).cloned().unwrap_or_default()
    }

    fn log(&mut self, session: &str, mut entry: LogEntry) {
        let (page, frame) = (self.address().to_owned(), self.address_of(session));
        if entry.url.is_empty() {
            entry.url = bounded(page.clone());
        }
        let bytes = entry.message.len() + entry.url.len();
        self.console.add(entry, bytes, [&page, &frame]);
    }

    pub fn is_busy(&self) -> bool {
        !self.loading_frames.is_empty() || !self.requests.is_empty()
    }

    /// The status that the main frame's document came with, if that is no success.
    pub fn bad_status(&self) -> Option<u16> {
        let (loader, status) = self.response.as_ref()?;
        let is_bad = *status >= 300 && *status != 304;
        (is_bad && Some(loader) == self.loader.as_ref()).then_some(*status)
    }

    /// Whether it has had a frame that shares its process with the one around it.
    pub fn has_local_frames(&self) -> bool {
        let is_apart = |frame: &String| {
            *frame == self.target
                || self.frame_sessions.contains_key(frame)
                || self.popups.contains(frame)
        };
        !self.frames.iter().all(is_apart)
    }

    pub fn note_frame(&mut self, frame: &str) {
        if self.frames.len() < MAX_TRACKED {
            self.frames.insert(frame.into());
        }
    }

    /// Notes the frames that were there before we were.
    pub fn note_frames(&mut self, FrameTree { frame, child_frames }: FrameTree) {
        self.note_frame(&frame.id);
        self.addresses.entry(frame.id.clone()).or_insert_with(|| frame.address());
        for child in child_frames {
            self.note_frames(child);
        }
    }

    pub fn forget_frame(&mut self, frame: &str) {
        self.addresses.remove(frame);
        self.documents.remove(frame);
        self.loading_frames.remove(frame);
        self.tools.retain(|tool| tool.frame != frame);
    }

    /// A frame, such as an advertisement, cannot take over a name that the page itself uses.
    pub fn distinct_tools(&self) -> Vec<&FrameTool> {
        let mut tools: Vec<_> = self.tools.iter().collect();
        tools.sort_by_key(|tool| tool.frame != self.target);
        let mut names = HashSet::new();
        tools.retain(|declared| names.insert(&declared.tool.name));
        tools
    }

    pub fn apply(&mut self, session: &str, event: PageEvent) {
        use PageEvent::*;
        let is_own_session = !self.frame_sessions.values().any(|other| other == session);
        match event {
            NavigationRequested { frame_id, disposition } => {
                if frame_id == self.target && disposition == "currentTab" {
                    self.requested = Some(Instant::now());
                }
            }
            LoadStarted { frame_id } => {
                if frame_id == self.target {
                    (self.navigating, self.has_committed, self.requested) = (true, false, None);
                }
                self.note_frame(&frame_id);
                self.loading_frames.insert(frame_id);
            }
            LoadStopped { frame_id } => {
                self.navigating &= frame_id != self.target;
                self.loading_frames.remove(&frame_id);
            }
            Parsed {} => self.navigating &= !is_own_session,
            NavigatedWithin { frame_id, url } => {
                if frame_id == self.target {
                    (self.navigations, self.requested) = (self.navigations + 1, None);
                }
                self.addresses.insert(frame_id, url);
            }
            Navigated { frame } if frame.id == self.target => {
                self.navigations += 1;
                self.addresses = HashMap::from([(frame.id.clone(), frame.address())]);
                self.frames.clear();
                self.documents.clear();
                self.requests.clear();
                self.tools.clear();
                self.loading_frames.retain(|loading| *loading == frame.id);
                (self.dialog, self.requested, self.loader) = (None, None, Some(frame.loader_id));
                (self.has_committed, self.file_chooser) = (true, None);
                self.journal.turn_page();
                self.traffic.turn_page();
                if let Some(status) = self.bad_status() {
                    self.journal.add(Happening::Status(status));
                }
            }
            Navigated { frame } => {
                self.addresses.insert(frame.id.clone(), frame.address());
                self.documents.remove(&frame.id);
                self.tools.retain(|tool| tool.frame != frame.id);
            }
            FrameDetached { frame_id, reason } => {
                // A frame that moves to another process may already have told us its new address.
                let address = self.addresses.remove_entry(&frame_id).filter(|_| reason == "swap");
                self.forget_frame(&frame_id);
                self.addresses.extend(address);
            }
            DialogOpened { r#type: kind, message, default_prompt } => {
                self.dialog = Some(Dialog {
                    kind,
                    message,
                    default_text: default_prompt.unwrap_or_default(),
                });
            }
            DialogClosed {} => self.dialog = None,
            FileChooserOpened { backend_node_id: node, mode } => {
                let is_multiple = mode == "selectMultiple";
                self.choosers_opened += 1;
                let (id, session) = (self.choosers_opened, session.into());
                self.file_chooser = Some(FileChooser { id, session, node, is_multiple });
            }
            RequestStarted {
                request_id,
                loader_id,
                frame_id,
                r#type,
                request,
                wall_time,
                redirect_response,
            } => {
                let kind = r#type.unwrap_or_default();
                if let Some(Response { status }) = redirect_response {
                    self.traffic.answer(&request_id, status);
                    self.traffic.end(&request_id, None);
                }
                let entry = RequestEntry {
                    method: request.method.clone(),
                    url: bounded(request.url),
                    kind: kind.to_lowercase(),
                    timestamp: timestamp(wall_time * 1000.0),
                    status: None,
                    error: None,
                    ms: None,
                };
                let own_place = match kind == "Document" {
                    true => entry.url.clone(),
                    false => self.address_of(session),
                };
                let page = self.address().to_owned();
                self.traffic.begin(&request_id, entry, [&page, &own_place]);
                if kind == "Document" && frame_id.as_ref() == Some(&self.target) {
                    // A redirect keeps the loader, and usually turns a POST into a GET.
                    match request.method == "GET" {
                        true => self.posted_loaders.remove(&loader_id),
                        false => self.posted_loaders.insert(loader_id),
                    };
                } else if AWAITED_REQUESTS.contains(&kind.as_str())
                    && self.requests.len() < MAX_TRACKED
                {
                    self.requests.insert(request_id);
                }
            }
            Responded {
                request_id,
                loader_id,
                frame_id,
                r#type,
                response: Response { status },
            } => {
                self.traffic.answer(&request_id, status);
                if r#type == "Document" && frame_id.as_ref() == Some(&self.target) {
                    self.response = Some((loader_id, status));
                } else if status >= 400 && r#type != ICON_REQUEST {
                    self.journal.failed_requests += 1;
                }
            }
            Threw(thrown) => {
                self.journal.errors += 1;
                self.log(session, thrown.into());
            }
            Logged(call) => self.log(session, call.into()),
            BrowserLogged { entry } if !is_default_icon(&entry.url) => {
                self.log(session, entry.into())
            }
            Told { name, payload } => {
                if let Some(telling) =
                    serde_json::from_str(&payload).ok().filter(|_| name == BINDING)
                {
                    self.journal.hear(telling);
                }
            }
            RequestEnded { request_id, r#type, error_text } => {
                self.traffic.end(&request_id, error_text.clone());
                if r#type.as_deref() == Some("Document") {
                    self.wants_login = error_text.as_deref() == Some(LOGIN_ERROR);
                }
                // One that was called off, or whose status has been counted, is "aborted".
                let has_failed = error_text.is_some_and(|text| text != RequestEntry::ABORTED);
                let is_counted =
                    r#type.is_some_and(|kind| kind != ICON_REQUEST && kind != "Document");
                self.journal.failed_requests += usize::from(has_failed && is_counted);
                self.answers += u64::from(self.requests.remove(&request_id));
            }
            Crashed {} if is_own_session => {
                self.ended = Some(fault!(PageCrashed, "The page has crashed."));
            }
            ToolsAdded { tools } => {
                self.tools.retain(|own| !tools.iter().any(|new| new.is_named_as(own)));
                let room = MAX_TRACKED.saturating_sub(self.tools.len());
                self.tools
                    .extend(tools.into_iter().take(room).map(|tool| tool.in_session(session)));
            }
            ToolsRemoved { tools } => {
                // A tool of that name may have been registered since.
                self.tools.retain(|own| {
                    !tools.iter().any(|gone| gone.is_named_as(own) && gone.tool_id == own.id)
                });
            }
            ToolResponded(response) if self.tool_responses.len() < MAX_TRACKED => {
                self.tool_responses.push(response);
            }
            Crashed {} | ToolResponded(_) | BrowserLogged { .. } => {}
        }
    }
}
