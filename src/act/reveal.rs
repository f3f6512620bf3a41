//! What a step can be expected to bring up: suggestions, a submenu or a section's content.

use std::collections::HashSet;
use std::time::Duration;

use super::describe::showing;
use super::moves::Move;
use crate::command::Action;
use crate::ui::{Element, Role, Snapshot};

/// Suggestions and submenus are commonly put off for 300 ms, and may then be fetched.
const LAG: Duration = Duration::from_millis(800);

pub struct Reveal {
    /// How long it is worth waiting for.
    pub limit: Duration,
    counts: fn(&Element) -> bool,
    known: HashSet<u64>,
}

impl Reveal {
    pub fn after(done: &Move, before: &Snapshot) -> Option<Self> {
        let opens = done.element.as_ref().is_some_and(|it| it.expanded == Some(false));
        let (limit, counts): (_, fn(&Element) -> bool) = match (done.typed_field(), &done.action) {
            // The executor has waited for a combo box's list, and may have chosen from it.
            (Some(field), _) if field.role == Role::ComboBox => {
                (Duration::ZERO, |it| it.is_offered)
            }
            // Typing also brings up such things as a button that clears the field.
            (Some(field), _) if field.suggests => {
                (LAG, |it| it.is_usable() && it.role != Role::Button)
            }
            (_, Action::Hover) => (LAG, |_| true),
            (_, Action::Click(_)) if opens => (LAG, |_| true),
            _ => return None,
        };
        Some(Self { limit, counts, known: showing(before).map(|element| element.index).collect() })
    }

    pub fn has_come(&self, now: &Snapshot) -> bool {
        now.degraded.is_some()
            || showing(now).any(|it| !self.known.contains(&it.index) && (self.counts)(it))
    }
}
