//! Windows and tabs, as things that can be listed and chosen.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct WindowId {
    pub pid: u32,
    pub window_id: u64,
}

/// A window or tab. Each front end has its own way of saying how to get there.
#[derive(Debug, Clone, PartialEq)]
pub enum Place {
    Window { id: WindowId, app: String, title: String, is_on_screen: bool },
    Tab { id: String, title: String, url: String },
}
