//! Apps and windows: listing, choosing and launching them.

use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{CallFailure, Desktop};
use crate::error::{Result, bail, fault};
use crate::ui::text::{list, quote_short, suggestion};
use crate::ui::{Rect, WindowId};

const LAUNCH_WAIT: Duration = Duration::from_secs(15);
/// How long a launch that shows only untitled windows may take to show a titled one.
const TITLE_WAIT: Duration = Duration::from_secs(2);
const LAUNCH_POLL: Duration = Duration::from_millis(40);
/// Anything thinner is a strip of toolbar or menu bar, not a window to work in.
const MIN_WINDOW_SIDE: f64 = 64.0;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct AppInfo {
    pub pid: Option<u32>,
    pub name: String,
    pub running: bool,
    pub active: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bundle_id: Option<String>,
    #[serde(skip_serializing)]
    launch_path: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WindowInfo {
    pub pid: Option<u32>,
    pub window_id: u64,
    pub app_name: String,
    #[serde(deserialize_with = "empty_if_null")]
    pub title: String,
    pub is_on_screen: bool,
    pub bounds: Rect,
    #[serde(skip_serializing)]
    pub z_index: Option<i64>,
}

fn empty_if_null<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

impl WindowInfo {
    pub fn id(&self) -> WindowId {
        WindowId { pid: self.pid.unwrap_or(0), window_id: self.window_id }
    }

    /// Whether a person would call it a window.
    pub fn is_real(&self) -> bool {
        let sizeable = self.bounds.width.min(self.bounds.height) >= MIN_WINDOW_SIDE;
        // The macOS driver draws its cursor in a clear window that fills the screen.
        let is_seen = sizeable && self.is_on_screen && self.app_name != "Cua Driver";
        self.pid.is_some() && (!self.title.is_empty() || is_seen)
    }

    pub fn line(&self) -> String {
        let hidden = if self.is_on_screen { "" } else { " (not on screen)" };
        let (app, title) = (quote_short(&self.app_name, 60), quote_short(&self.title, 100));
        format!("{app} {title}{hidden}: {}", self.id().call())
    }
}

impl AppInfo {
    fn answers_to(&self, name: &str) -> bool {
        let path = self.launch_path.as_deref();
        let program = path.and_then(|path| Path::new(path).file_stem()?.to_str());
        let name = name.trim_end_matches('/').to_lowercase();
        [Some(self.name.as_str()), self.bundle_id.as_deref(), path, program]
            .into_iter()
            .flatten()
            .any(|known| known.to_lowercase() == name)
    }
}

impl Desktop {
    /// Running and installed apps. On Linux the driver lists every process; those without a
    /// launcher are kept only if they have one of `windows`.
    pub async fn apps(&self, windows: &[WindowInfo]) -> Result<Vec<AppInfo>> {
        #[derive(Deserialize)]
        struct Listed {
            apps: Vec<AppInfo>,
        }
        let mut apps = self.ask_for::<Listed>("list_apps", json!({})).await?.apps;
        apps.retain(|app| {
            app.bundle_id.is_some() || windows.iter().any(|window| window.pid == app.pid)
        });
        Ok(apps)
    }

    pub async fn windows(&self, pid: Option<u32>) -> Result<Vec<WindowInfo>> {
        #[derive(Deserialize)]
        struct Listed {
            windows: Vec<WindowInfo>,
        }
        let filter = pid.map_or(json!({}), |pid| json!({"pid": pid}));
        Ok(self.ask_for::<Listed>("list_windows", filter).await?.windows)
    }

    pub async fn window(&self, pid: Option<u32>, window_id: u64) -> Result<WindowInfo> {
        let windows = self.windows(None).await?;
        let wanted = |w: &&WindowInfo| {
            w.window_id == window_id && w.pid.is_some() && pid.is_none_or(|pid| w.pid == Some(pid))
        };
        windows.iter().find(wanted).cloned().ok_or_else(|| {
            let open = list(windows.iter().filter(|w| w.is_real()).map(WindowInfo::line), "\n");
            fault!(NotFound, "There is no such window. Open windows:\n{open}")
        })
    }

    /// The one window of the app with this name, bundle id or path, launching it if need be.
    pub async fn app_window(&self, name: &str) -> Result<WindowInfo> {
        let windows = self.windows(None).await?;
        let lower = name.to_lowercase();
        if let Some(found) =
            only_window(name, windows.iter().filter(|w| w.app_name.to_lowercase() == lower))?
        {
            return Ok(found);
        }
        let apps = self.apps(&windows).await?;
        let matching: Vec<_> = apps.iter().filter(|app| app.answers_to(name)).collect();
        let owned =
            windows.iter().filter(|window| matching.iter().any(|app| app.pid == window.pid));
        if let Some(found) = only_window(name, owned)? {
            return Ok(found);
        }
        let on_mac = self.profile().await?.is_mac();
        let request = match matching.first() {
            Some(AppInfo { bundle_id: Some(id), .. }) if on_mac => json!({"bundle_id": id}),
            Some(AppInfo { launch_path: Some(path), .. }) if !on_mac => json!({"launch_path": path}),
            _ => launch_by_path(name, on_mac).ok_or_else(|| {
                let known = apps.iter().map(|app| app.name.as_str()).chain(windows.iter().map(|w| w.app_name.as_str()));
                fault!(NotFound, "No app is named {}.{} cua.listApps() returns the installed ones; a full path also works.", quote_short(name, 80), suggestion(name, known))
            })?,
        };
        self.launch(name, request, &windows).await
    }

    async fn launch(
        &self,
        name: &str,
        request: Value,
        before: &[WindowInfo],
    ) -> Result<WindowInfo> {
        let launched = match self.call("launch_app", request).await {
            Ok(reply) if reply.failed() => return Err(reply.refusal()),
            Ok(reply) => reply.data,
            Err(CallFailure::Lost(error) | CallFailure::NotSent(error)) => return Err(error),
        };
        let pid = launched["pid"].as_u64();
        // A launcher may hand over to another process, so a new window with its name counts too.
        let names = [Some(name), launched["name"].as_str()].map(|name| name.map(str::to_lowercase));
        let is_ours = |window: &&WindowInfo| {
            let is_new = before.iter().all(|old| old.window_id != window.window_id);
            window.pid.map(u64::from) == pid
                || (is_new && names.contains(&Some(window.app_name.to_lowercase())))
        };
        let started = Instant::now();
        while started.elapsed() < LAUNCH_WAIT {
            let windows = self.windows(None).await?;
            match only_window(name, windows.iter().filter(is_ours))? {
                Some(window) if !window.title.is_empty() || started.elapsed() > TITLE_WAIT => {
                    return Ok(window);
                }
                _ => tokio::time::sleep(LAUNCH_POLL).await,
            }
        }
        bail!(
            Timeout,
            "{} was launched but has shown no window. Check cua.getState() in a moment.",
            quote_short(name, 80)
        )
    }
}

/// The driver would run any name as a command, so only a full path is launched unlisted.
fn launch_by_path(name: &str, on_mac: bool) -> Option<Value> {
    let path = Path::new(name);
    match (path.is_absolute(), on_mac) {
        (false, _) => None,
        (true, true) => {
            Some(json!({"name": path.file_stem()?.to_str()?})).filter(|_| path.is_dir())
        }
        // It splits a launch path at spaces, and what follows would become arguments.
        (true, false) => Some(json!({"launch_path": name}))
            .filter(|_| path.is_file() && !name.contains(char::is_whitespace)),
    }
}

fn only_window<'a>(
    name: &str,
    windows: impl Iterator<Item = &'a WindowInfo>,
) -> Result<Option<WindowInfo>> {
    let rank = |window: &WindowInfo| (window.is_on_screen, !window.title.is_empty());
    let mut windows: Vec<_> = windows.filter(|window| window.is_real()).collect();
    let best = windows.iter().map(|window| rank(window)).max();
    windows.retain(|window| Some(rank(window)) == best);
    match windows[..] {
        [] => Ok(None),
        [only] => Ok(Some(only.clone())),
        _ => bail!(
            Ambiguous,
            "{} has several windows. Choose one:\n{}",
            quote_short(name, 80),
            list(windows.iter().map(|w| w.line()), "\n")
        ),
    }
}
