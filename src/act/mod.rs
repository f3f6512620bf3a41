//! Letting a model choose: what to offer, who decides, and the one loop that does it.
//!
//! Only `step_loop` and `consent` touch the executor, and only `by_jev` talks to Jev. The rest is pure.

mod by_jev;
mod by_label;
mod consent;
mod decider;
mod describe;
mod ending;
mod given;
mod goal;
mod memory;
mod moves;
mod offer;
mod outcome;
mod progress;
mod questions;
mod spans;
mod step_loop;
#[cfg(test)]
mod tests;
mod tools;

pub use by_label::ByLabel;
pub use consent::{Concern, Consent, execute_with_consent};
pub use describe::{describe_state, describe_text};
pub use ending::{Ending, Status};
pub use given::GivenText;
pub use goal::{Goal, MAX_STEPS, PlanContext, Task};
pub use memory::Memory;
pub use outcome::Outcome;
pub use step_loop::{Participants, Writer, work_toward};
