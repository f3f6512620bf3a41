//! Tabs of a Chromium-family browser, through the DevTools protocol.
//!
//! Our own script reads each frame from an isolated world. Its source is in `page/`, and
//! `bundles/` has what is built from that. Input is trusted input, which the script watches so
//! that a press that lands elsewhere is stopped unheard.

mod awaiting;
mod capture;
mod client;
mod code_editor;
mod connection;
mod console;
mod discovery;
mod document;
mod download;
mod downloads;
mod drawn;
mod editing;
mod events;
mod examining;
mod filming;
mod guard;
mod holder;
mod journal;
mod keyboard;
mod launch;
mod link;
mod navigation;
mod news;
mod passwords;
mod pointer;
mod profile;
mod protocol;
mod query;
mod reader;
mod recent;
mod requests;
mod rows;
mod script;
mod scripting;
mod session;
mod settle;
mod state;
mod tab;
mod tools;
mod traffic;
mod upload;
mod webmcp;

pub use client::Browser;
pub use discovery::find_executable;
pub use holder::hold_browser;
pub use link::{BROWSER_ID, TabInfo};
pub use news::News;
