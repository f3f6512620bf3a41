//! What the loop gives back.

use std::collections::HashSet;
use std::sync::Arc;

use super::ending::Ending;
use crate::event::{Candidate, Step};
use crate::jev::Usage;
use crate::place::Place;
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
    /// Where it ended, if that is a window or tab that opened on the way.
    pub place: Option<Place>,
    /// The site where secrets could go.
    pub(super) home: Option<Arc<str>>,
    /// Which of the goal's texts went into which element.
    pub(super) placed: HashSet<(usize, u64)>,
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
            place: None,
            home: None,
            placed: HashSet::new(),
        }
    }

    /// Both as one piece of work, which ends as `next` does.
    pub(super) fn followed_by(mut self, mut next: Self) -> Self {
        self.history.append(&mut next.history);
        next.usage += self.usage;
        let (decisions, ms) = (self.decisions + next.decisions, self.ms + next.ms);
        Self { history: self.history, decisions, ms, ..next }
    }
}
