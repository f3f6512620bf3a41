//! What the loop gives back.

use std::sync::Arc;

use super::ending::Ending;
use crate::event::{Candidate, Step};
use crate::jev::Usage;
use crate::ui::Snapshot;

#[derive(Debug, Clone)]
pub struct Outcome {
    pub ending: Ending,
    pub history: Vec<Step>,
    /// How many decisions were made. One decision may lead to several steps.
    pub decisions: usize,
    /// What Jev was weighing when it handed off, likeliest first.
    pub candidates: Vec<Candidate>,
    /// The element that needs confirmation or text.
    pub element: Option<u64>,
    pub usage: Usage,
    pub ms: u128,
    /// The state after the last input, if it could be read.
    pub observation: Option<Arc<Snapshot>>,
}

impl Outcome {
    pub fn new(ending: Ending, history: Vec<Step>) -> Self {
        Self {
            ending,
            ms: history.iter().map(|step| step.ms).sum(),
            history,
            decisions: 0,
            candidates: Vec::new(),
            element: None,
            usage: Usage::default(),
            observation: None,
        }
    }
}
