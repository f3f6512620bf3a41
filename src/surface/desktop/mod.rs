//! Native windows, through Cua Driver.
//!
//! Platform and version differences are data in a [`Profile`], never `cfg`, so every macOS
//! path compiles and is tested everywhere.

mod client;
mod clipboard;
mod driver;
mod inventory;
mod keyboard;
mod layout;
mod markdown;
mod menu;
mod pointer;
mod process;
mod read_back;
mod toolkit;
mod tree;
mod typing;
mod verdict;
mod window;

pub use client::Desktop;
pub use driver::{CallFailure, Driver, Platform, Profile, Reply};
pub use inventory::WindowInfo;
pub use process::DriverProcess;
pub use window::Window;
