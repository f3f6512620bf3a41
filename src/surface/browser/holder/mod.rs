//! A browser that outlives its run, with no port.
//!
//! A browser on a pipe ends when that pipe closes. So a small process of ours holds the pipe, and
//! lets later processes of the same user share it through a Unix socket.

mod client;
mod process;
mod protocol;
mod relay;

pub use client::{connect, start};
pub use process::hold_browser;
