//! The record of a run: files written as it goes, and a report at the end.
//!
//! Every file is masked, readable by its owner alone, and carries its format's version.

mod recorder;
mod report;
mod summary;

pub use recorder::{Recorder, UNRECORDED, Written};
pub use summary::{Check, CommandRecord, Evaluation, Summary, Verdict};
