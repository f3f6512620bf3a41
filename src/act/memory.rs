//! What a run must not forget when it goes on after a dialog, in a popup or with its next command.

use std::collections::HashSet;
use std::sync::Arc;

use super::moves::Move;
use crate::command::{Action, Text};
use crate::executor::is_search;
use crate::sync::Lock;
use crate::ui::{Element, Snapshot, hash_of};

/// Clones of a memory share its content.
#[derive(Clone, Default)]
pub struct Memory(Arc<Lock<Remembered>>);

#[derive(Default)]
struct Remembered {
    attempts: HashSet<Attempt>,
    /// A model's own words, put in fields other than a search box.
    generated: Vec<String>,
    /// Nothing that could submit the latest of them has been done.
    is_unsent: bool,
}

/// A step in the state that it was taken in. A reload changes the numbers, so it holds none.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Attempt(u64);

impl Attempt {
    pub fn new(chosen: &Move, snapshot: &Snapshot) -> Self {
        let position = |element: &Option<Element>| {
            let index = element.as_ref()?.index;
            snapshot.elements.iter().position(|element| element.index == index)
        };
        let places = [&chosen.element, &chosen.destination].map(position);
        Self(hash_of((snapshot.state_hash(), chosen.operation(), places, chosen.detail())))
    }
}

impl Memory {
    /// A new command may well ask for what an earlier one did.
    pub fn begin_command(&self) {
        self.0.lock().attempts.clear();
    }

    pub(super) fn has_tried(&self, attempt: Attempt) -> bool {
        self.0.lock().attempts.contains(&attempt)
    }

    pub(super) fn note_attempt(&self, attempt: Attempt) {
        self.0.lock().attempts.insert(attempt);
    }

    pub(super) fn note_done(&self, done: &Move) {
        let mut remembered = self.0.lock();
        match &done.action {
            Action::SetValue(Text::Literal(text))
                if done.generated && !done.element.as_ref().is_some_and(is_search) =>
            {
                remembered.generated.push(text.clone());
                remembered.is_unsent = true;
            }
            _ => remembered.is_unsent &= !done.may_submit(),
        }
    }

    /// Whether a model's words are waiting to be sent. They still are after a click on "Preview".
    pub(super) fn holds_generated_text(&self, snapshot: &Snapshot) -> bool {
        let remembered = self.0.lock();
        let mut values = snapshot.elements.iter().filter_map(|element| element.content());
        remembered.is_unsent
            || values.any(|value| remembered.generated.iter().any(|text| value == text))
    }
}
