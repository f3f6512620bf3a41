//! Tabs of a Chromium-family browser, through the DevTools protocol.
//!
//! Our own script reads each frame from an isolated world (`page/`). Input is trusted input,
//! which that script watches so that a press that lands elsewhere is stopped unheard.

mod connection;
mod discovery;
mod document;
mod editing;
mod events;
mod files;
mod guard;
mod keyboard;
mod launch;
mod navigation;
mod pointer;
mod rows;
mod session;
mod settle;
mod tab;
mod webmcp;

pub use discovery::find_executable;
pub use events::Dialog;
pub use navigation::{parse_url, site_of};
pub use session::{Browser, TabInfo};
pub use tab::Tab;
