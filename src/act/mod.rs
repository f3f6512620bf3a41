//! Letting Jev choose: what to offer, how to ask, what to allow, and the one loop that does it.
//!
//! Only `pursuit` touches a surface, and only `decide` talks to Jev. The rest is pure.

mod decide;
mod expect;
mod goal;
mod memory;
mod offer;
mod outcome;
mod policy;
mod pursuit;
mod questions;
mod spans;
mod step;
mod tools;

pub use expect::Expect;
pub use goal::{Goal, MAX_STEPS, Supply, Task};
pub use memory::Memory;
pub use outcome::{Outcome, Status};
pub use policy::Concern;
pub use pursuit::{Moment, Pursuit, Supervisor};
pub use questions::{describe_state, describe_text};
pub use step::Step;
