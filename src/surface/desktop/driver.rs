//! The seam between jev-bot and whatever speaks Cua Driver's tools.

use async_trait::async_trait;
use serde_json::Value;
use std::path::Path;

use crate::error::{Error, Result};

const TESTED_VERSIONS: [&str; 2] = ["0.28.2", "0.37.0"];

/// A connection to Cua Driver, or a replacement that answers the same tools.
#[async_trait]
pub trait Driver: Send + Sync {
    /// Describes the driver, connecting first if need be.
    async fn profile(&self) -> Result<Profile>;

    /// Calls a tool once. An implementation must never repeat a call.
    async fn call(&self, tool: &str, arguments: Value) -> Result<Reply, CallFailure>;

    /// The name and input schema of each tool. With none, the version says what the driver can do.
    async fn tools(&self) -> Vec<(String, Value)> {
        Vec::new()
    }

    /// The bundle id, or the desktop entry's id, of the app that the system opens `path` with.
    async fn default_app(&self, _path: &Path) -> Option<String> {
        None
    }

    /// Gives a document to an app that is running, where that is quicker than `launch_app`. False
    /// if nothing was started.
    async fn hand_over(&self, _launch_path: &str, _document: &Path) -> bool {
        false
    }

    /// On macOS, the id of the keyboard layout in use, if that is known.
    async fn keyboard_layout(&self) -> Option<String> {
        None
    }

    /// Waits until pointer input that has been answered for is with its app, where that comes later.
    async fn await_pointer(&self) {}

    /// Has the clipboard keep `text` after the driver has ended, where it otherwise would not.
    async fn keep_clipboard(&self, _text: &str) {}

    async fn close(&self) {}
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    Mac,
    Linux,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Profile {
    pub platform: Platform,
    pub version: String,
    /// Changes with each new connection, which starts with default settings.
    pub connection: u64,
}

impl Profile {
    pub fn is_mac(&self) -> bool {
        self.platform == Platform::Mac
    }

    /// 0.37 and later: tokens follow their widget, and values are reported and read back.
    pub fn is_recent(&self) -> bool {
        self.is_at_least(0, 37)
    }

    /// Whether it is one of the versions that jev-bot's tests are written for.
    pub fn is_tested(&self) -> bool {
        TESTED_VERSIONS.contains(&self.version.as_str())
    }

    pub(super) fn is_at_least(&self, major: u32, minor: u32) -> bool {
        let mut numbers = self.version.split('.').map_while(|part| part.parse::<u32>().ok());
        (numbers.next(), numbers.next()) >= (Some(major), Some(minor))
    }
}

/// A tool's result.
#[derive(Debug, Clone, Default)]
pub struct Reply {
    pub is_error: bool,
    /// The first text block.
    pub text: String,
    /// `structuredContent`.
    pub data: Value,
    /// A PNG, in base64.
    pub image: Option<String>,
}

#[derive(Debug, Clone)]
pub enum CallFailure {
    /// The driver did not act on the call.
    NotSent(Error),
    /// The call went out and no usable reply came back.
    Lost(Error),
}
