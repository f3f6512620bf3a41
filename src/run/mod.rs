//! `run`: plan a goal, hand each command to the `act` loop, judge the end, and report.

mod advice;
mod chat;
mod closing;
mod command;
mod evaluate;
mod log;
mod navigation;
mod options;
mod planner;
mod runner;
mod writer;

pub use log::Log;
pub use navigation::start_url;
pub use options::{Options, Start, Work};
pub use runner::Runner;

pub use crate::trace::UNRECORDED;
