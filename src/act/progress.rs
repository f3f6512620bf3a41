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
    /// The field that the previous step typed into.
    pub just_typed: Option<u64>,
    /// The site where secrets may go.
    pub home: Option<Arc<str>>,
}

impl Progress {
    pub fn note(&mut self, done: &Move) {
        let field = done.element.as_ref().filter(|element| element.role.is_editable());
        let typed = matches!(done.action, Action::SetValue(_) | Action::Type(_));
        self.just_typed = field.filter(|_| typed).map(|field| field.index);
        self.placed.extend(done.given.zip(done.element.as_ref().map(|element| element.index)));
    }
}
