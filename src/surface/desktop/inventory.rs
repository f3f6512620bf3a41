//! Apps and windows: listing, choosing and launching them.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::client::Desktop;
use super::program::{own_program_names, program_names};
use crate::access::App;
use crate::failure::Result;
use crate::place::{Place, WindowId};
use crate::ui::{Maskable, Masker, Rect};

/// Menus, tooltips and the status bar are at this level of the screen or above.
const MENU_LAYER: i64 = 24;
/// Anything thinner is a strip of toolbar or menu bar, not a window to work in.
const MIN_WINDOW_SIDE: f64 = 64.0;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct AppInfo {
    pub pid: Option<u32>,
    pub name: String,
    pub running: bool,
    pub active: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub bundle_id: Option<String>,
    #[serde(skip_serializing)]
    #[cfg_attr(test, ts(skip))]
    pub(super) launch_path: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
    #[cfg_attr(test, ts(skip))]
    pub z_index: Option<i64>,
    #[serde(skip_serializing)]
    #[cfg_attr(test, ts(skip))]
    pub layer: Option<i64>,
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
        self.pid.is_some() && self.layer < Some(MENU_LAYER) && (!self.title.is_empty() || is_seen)
    }

    /// The app that it belongs to, by all the names that `apps` and the system have for it.
    pub fn app(&self, apps: &[AppInfo]) -> App {
        let listed = apps.iter().filter(|app| app.pid.is_some() && app.pid == self.pid);
        let mut names = vec![self.app_name.clone()];
        names.extend(listed.flat_map(|app| app.app().names));
        names.extend(self.pid.map(own_program_names).unwrap_or_default());
        App { names, title: self.title.clone(), hosts_terminal: false }
    }

    pub fn place(&self) -> Place {
        let (app, title) = (self.app_name.clone(), self.title.clone());
        Place::Window { id: self.id(), app, title, is_on_screen: self.is_on_screen }
    }
}

impl Maskable for WindowInfo {
    fn mask(&mut self, masker: &Masker) {
        self.app_name.mask(masker);
        self.title.mask(masker);
    }
}

impl Maskable for AppInfo {
    fn mask(&mut self, masker: &Masker) {
        self.name.mask(masker);
    }
}

impl AppInfo {
    pub fn app(&self) -> App {
        let mut names: Vec<_> =
            [self.name.clone()].into_iter().chain(self.bundle_id.clone()).collect();
        names.extend(self.launch_path.as_deref().map(program_names).unwrap_or_default());
        App { names, ..App::default() }
    }

    pub(super) fn answers_to(&self, name: &str) -> bool {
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

    pub(super) async fn showing_windows(&self) -> Result<Vec<WindowInfo>> {
        let mut windows = self.windows(None).await?;
        windows.retain(|window| window.is_on_screen);
        Ok(windows)
    }

    /// The window with this id. A sheet is used through the window that it belongs to.
    pub async fn window(&self, pid: Option<u32>, window_id: u64) -> Result<Option<WindowId>> {
        let windows = self.windows(pid).await?;
        match windows.iter().find(|window| window.window_id == window_id && window.pid.is_some()) {
            Some(window) => Ok(Some(self.owner_of(window, &windows).await.id())),
            None => Ok(None),
        }
    }
}
