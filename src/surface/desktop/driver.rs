//! The seam between jev-bot and whatever speaks Cua Driver's tools.

use async_trait::async_trait;
use serde_json::Value;

use crate::error::{Error, Result};

/// A connection to Cua Driver, or a replacement that answers the same tools.
#[async_trait]
pub trait Driver: Send + Sync {
    /// Describes the driver, connecting first if need be.
    async fn profile(&self) -> Result<Profile>;

    /// Calls a tool once. An implementation must never repeat a call.
    async fn call(&self, tool: &str, arguments: Value) -> Result<Reply, CallFailure>;

    /// On macOS, the id of the keyboard layout in use, if that is known.
    async fn keyboard_layout(&self) -> Option<String> {
        None
    }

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
        let mut numbers = self.version.split('.').map_while(|part| part.parse::<u32>().ok());
        (numbers.next(), numbers.next()) >= (Some(0), Some(37))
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
