//! The System One client: typed questions in, validated answers out. It knows nothing of UIs.

mod answer;
mod chat;
mod chooser;
mod client;
pub mod http;
mod question;
mod questionnaire;
mod record;

pub use answer::Choice;
pub use chat::{Chat, Prompt, Reply};
pub use chooser::Chooser;
pub use client::Jev;
pub use question::{Question, Request};
pub use questionnaire::{Item, NONE, Questionnaire};
pub use record::{Consultation, Exchange, Poll, Usage};
