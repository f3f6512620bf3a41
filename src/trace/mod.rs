//! The record of a run: files written as it goes, and a report at the end.
//!
//! Every file is masked, readable by its owner alone, and carries [`FORMAT_VERSION`].

mod recorder;
mod report;
mod summary;

pub use recorder::Recorder;
pub use summary::{Check, Command, Evaluation, Summary, Verdict};

/// Raise it when a field is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;
