//! The JavaScript engine, in a process of its own so that it can always be stopped.
//!
//! This module forwards calls and knows nothing of what they mean.

mod cell;
mod dates;
mod engine;
mod host;
mod numbers;
mod process;
mod protocol;

pub use engine::serve;
pub use process::{Worker, WorkerProgram};
pub use protocol::{Call, FromWorker, ToWorker};
