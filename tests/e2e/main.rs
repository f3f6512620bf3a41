//! Tests of the real binary, judged by what the app or the page's server recorded.
//!
//! `scripts/setup test` installs what they need. Those that use the real driver need its
//! Linux build and a private X server, so they exist only on Linux.

mod act;
mod browser;
mod cli;
mod macos;
mod pages;
mod repl;
mod run;
mod support;
mod targets;

#[cfg(target_os = "linux")]
mod apps;
#[cfg(target_os = "linux")]
mod faults;
#[cfg(target_os = "linux")]
mod native;
