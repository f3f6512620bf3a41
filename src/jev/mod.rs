//! The System One client: typed questions in, validated answers out. It knows nothing of UIs.

mod answer;
mod ballot;
mod client;
pub mod http;
mod question;

pub use answer::Choice;
pub use ballot::{Ballot, NONE};
pub use client::{Chooser, Exchange, Jev, Ledger, Usage};
pub use question::{Question, Request};
