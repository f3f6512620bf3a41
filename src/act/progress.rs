//! What the loop has done so far.

use std::collections::HashSet;
use std::sync::Arc;

use super::moves::Move;
use crate::command::Action;
use crate::event::Step;

#[derive(Default)]
pub struct Progress {
    pub history: Vec<Step>,
    /// Which of the goal's texts has gone into which element.
    pub placed: HashSet<(usize, u64)>,
    /// The field that was last typed into, until something else is done than filling in.
    pub just_typed: Option<u64>,
    /// The site where secrets may go.
    pub home: Option<Arc<str>>,
}

impl Progress {
    pub fn note(&mut self, done: &Move) {
        // Ticking a box or choosing an entry leaves what was typed still to be submitted.
        let is_filling = matches!(done.action, Action::SetValue(_) | Action::SetOptions(_));
        let earlier = self.just_typed.filter(|_| is_filling);
        self.just_typed = done.typed_field().map(|field| field.index).or(earlier);
        self.placed.extend(done.given.zip(done.element.as_ref().map(|element| element.index)));
    }
}
