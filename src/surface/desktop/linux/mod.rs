//! What is particular to Linux with X11.

pub mod dialect;
pub mod keeper;
pub mod routes;
mod secret;
mod showing;
mod tree;
mod typing;
#[cfg(target_os = "linux")]
pub mod window_manager;
