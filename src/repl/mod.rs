//! The JavaScript engine, in a process of its own so that it can always be stopped.
//!
//! This module forwards calls and knows nothing of what they mean.

mod cell;
mod engine;
mod process;
mod protocol;

pub use process::{Worker, WorkerProgram, serve_worker_if_asked};
pub use protocol::{Call, Command, Event};
