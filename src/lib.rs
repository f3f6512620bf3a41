//! Control native apps and browser tabs through persistent JavaScript.
//!
//! A [`Session`] runs scripts, and a [`Server`] offers one to an MCP client.
//!
//! ```no_run
//! use jev_bot::{Session, Settings};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     jev_bot::serve_worker_if_asked();
//!     let session = Session::new(Settings::from_env()?);
//!     tokio::runtime::Runtime::new()?.block_on(async {
//!         println!("{}", session.execute("await cua.getState()").await);
//!         session.close().await;
//!     });
//!     Ok(())
//! }
//! ```

mod access;
mod act;
mod api;
mod child;
#[doc(hidden)]
pub mod cli;
mod command;
#[cfg(test)]
mod declarations;
mod error;
mod event;
mod executor;
mod failure;
mod helper;
mod image;
mod jev;
mod mcp;
mod output;
mod place;
mod repl;
mod run;
mod session;
mod settings;
mod surface;
mod sync;
mod trace;
mod ui;

pub use async_trait::async_trait;
pub use error::{Code, Error, Result};
pub use executor::{CallFailure, Driver, Platform, Profile, Reply};
pub use helper::serve_worker_if_asked;
pub use image::Image;
pub use jev::{Chooser, Question, Request};
pub use mcp::Server;
pub use output::{Block, Output};
pub use session::{Session, SessionBuilder};
pub use settings::{BrowserChoice, BrowserSettings, Endpoint, Settings};
pub use tokio_util::sync::CancellationToken;

/// Property tests that try the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(0x6a65_7662);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
