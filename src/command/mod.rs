//! Every effect that jev-bot can have, as data, and what is known once one has been tried.

mod action;
mod delivery;
mod handle;
mod receipt;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use url::Url;

pub use action::{
    Action, Button, Caret, Choice, Click, Direction, Frame, Navigation, Script, Selection, Size,
    Target, Text,
};
pub use delivery::Delivery;
pub(crate) use delivery::{first_part, or_refuse, refuse};
pub use handle::HandleId;
pub use receipt::{Effect, Product, Receipt};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Command {
    Perform {
        handle: HandleId,
        action: Action,
        target: Option<Target>,
        /// The window may be brought forward for it.
        foreground: bool,
    },
    /// Gives the app's one window, launching the app if need be.
    OpenApp {
        name: String,
    },
    /// Opens a document or folder in the app with this name, or else in the system's choice.
    OpenDocument {
        path: PathBuf,
        app: Option<String>,
    },
    OpenTab {
        url: Url,
    },
    /// Ends the browser that an earlier run left open, if none of its tabs remain.
    CloseEmptyBrowser,
    WriteClipboard {
        text: String,
    },
    ConfigureCursor(CursorMotion),
    Save(FileToSave),
}

/// A screenshot or a PDF.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FileToSave {
    /// Without one, it goes among our downloads.
    pub path: Option<PathBuf>,
    pub extension: String,
    pub base64: String,
    /// It may replace a file that we did not save.
    pub overwrite: bool,
}

impl Command {
    /// An action that has no target.
    pub fn on(handle: &HandleId, action: Action) -> Self {
        Self::Perform { handle: handle.clone(), action, target: None, foreground: false }
    }
}

/// How the driver's drawn cursor moves. Input waits for it, so it is instant by default.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CursorMotion {
    pub glide_duration_ms: Option<u32>,
    pub dwell_after_click_ms: Option<u32>,
    /// How long it stays in sight after input. With 0 it always does.
    pub idle_hide_ms: Option<u32>,
    /// One of the driver's installed themes.
    pub theme_id: Option<String>,
}
