//! Letting a model choose: what to offer, who decides, and the one loop that does it.
//!
//! Only `step_loop`, `following` and `consent` touch the executor, and only `by_jev` and `asking` talk
//! to a model. The rest is pure.

mod asking;
mod blanks;
mod by_jev;
mod by_label;
mod change;
mod consent;
mod decider;
mod describe;
mod ending;
mod following;
mod formats;
mod given;
mod goal;
mod kinds;
mod memory;
mod moves;
mod naming;
mod numbers;
mod offer;
mod outcome;
mod participants;
mod passages;
mod progress;
mod questions;
mod ranking;
mod reveal;
mod scrolls;
mod spans;
mod state;
mod step_loop;
#[cfg(test)]
mod tests;
mod tools;

#[cfg(test)]
pub use asking::Judgement;
pub use asking::{check, find};
pub use by_label::ByLabel;
pub use consent::{Concern, Consent};
pub use describe::{describe_state, describe_text};
pub use ending::{Ending, Status};
pub use following::Follower;
pub use given::GivenText;
pub use goal::{Goal, MAX_STEPS, PlanContext, Task, Threshold};
pub use memory::Memory;
pub use outcome::Outcome;
pub use participants::{Participants, Writer};
