//! What can be scrolled, and which way.

use serde_json::{Value, json};

use super::moves::Move;
use crate::command::{Action, Direction};
use crate::executor::Abilities;
use crate::ui::{Element, Role, Snapshot, Visibility};

const MAX_PANES: usize = 8;
const PAGES: f64 = 0.8;
/// Enough to reach the end of any text that a read holds.
const PAGES_TO_END: f64 = 1000.0;

pub struct Scroll<'a> {
    direction: Direction,
    /// What it is aimed at. Without it, the window or page scrolls as a whole.
    at: Option<&'a Element>,
    is_pane: bool,
}

impl Scroll<'_> {
    pub fn key(&self) -> String {
        match self.at.filter(|_| self.is_pane) {
            Some(element) => format!("{}_{}", self.direction, element.index),
            None => self.direction.to_string(),
        }
    }

    /// All of a text area's text is read anyway, so only its ends are worth going to.
    fn goes_to_end(&self) -> bool {
        self.is_pane && self.at.is_some_and(|element| element.role == Role::TextArea)
    }

    pub fn describe(&self) -> Value {
        let Some(element) = self.at.filter(|_| self.is_pane) else { return Value::Null };
        let name = format!("[{}] {}", element.index, element.name_in_words(80));
        match self.goes_to_end() {
            true => json!({"scroll": format!("all the way {}", self.direction), "element": name}),
            false => json!({"scroll": self.direction, "the pane that shows": name}),
        }
    }

    pub fn to_move(&self) -> Move {
        let pages = if self.goes_to_end() { PAGES_TO_END } else { PAGES };
        Move::new(self.at, Action::Scroll { direction: self.direction, pages })
    }
}

/// Each way in which there is more to see: of the whole, and then of each pane.
pub fn scrolls<'a>(
    snapshot: &Snapshot,
    elements: &[&'a Element],
    abilities: Abilities,
) -> Vec<Scroll<'a>> {
    let all = &snapshot.elements;
    let has_scroll_bar = all.iter().any(|element| element.role == Role::ScrollBar);
    let first_showing = all.iter().position(|it| it.visibility == Visibility::OnScreen);
    let any_hidden =
        |part: &[Element]| part.iter().any(|element| element.visibility == Visibility::OffScreen);
    let (above, below) = all.split_at(first_showing.unwrap_or(0));
    let at = elements.iter().copied().find(|it| abilities.scrolls_under_pointer && is_list(it));
    let of_whole = [(Direction::Down, any_hidden(below)), (Direction::Up, any_hidden(above))]
        .into_iter()
        .filter(|(_, hidden)| *hidden || has_scroll_bar)
        .map(|(direction, _)| Scroll { direction, at, is_pane: false });
    let of_panes = elements.iter().filter(|element| !element.covered).flat_map(|&element| {
        [(Direction::Down, element.has_more_below), (Direction::Up, element.has_more_above)]
            .into_iter()
            .filter(|(_, has_more)| *has_more)
            .map(move |(direction, _)| Scroll { direction, at: Some(element), is_pane: true })
    });
    of_whole.chain(of_panes.take(2 * MAX_PANES)).collect()
}

fn is_list(element: &Element) -> bool {
    use Role::*;
    matches!(element.role, Row | Cell | TextArea | Table | List | Outline)
        && element.visibility == Visibility::OnScreen
        && element.frame.is_some()
}
