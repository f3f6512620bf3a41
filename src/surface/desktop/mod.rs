//! Native windows, through Cua Driver.
//!
//! What differs between platforms is in `macos` and `linux`: facts in a `Dialect`, and the ways of
//! sending input behind `Routes`. The driver's own answer chooses between them, never `cfg`, so
//! every macOS path compiles and is tested everywhere.

mod caret;
mod client;
mod clipboard;
mod copying;
mod dialect;
mod documents;
mod driver;
mod features;
mod framing;
mod input_lock;
mod inventory;
mod keyboard;
mod keystrokes;
mod launch;
mod link;
mod linux;
mod listed;
mod macos;
mod markdown;
mod menu;
mod parts;
mod passwords;
mod pointer;
mod process;
mod program;
mod read_back;
mod reader;
mod routes;
mod script;
mod sheets;
mod tree;
mod verdict;
mod window;

pub use client::Desktop;
pub use driver::{CallFailure, Driver, Platform, Profile, Reply};
pub use inventory::{AppInfo, WindowInfo};
pub use linux::keeper::keep_clipboard;
pub use process::DriverProcess;
pub use window::Window;
