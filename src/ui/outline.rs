//! Elements written as text, for tests.
//!
//! There is one element a line: indentation, a role, a label, "=value" if it has one, and any
//! states, each after " !".

use super::element::{DefaultButton, Element, Visibility};
use super::identity::Identifier;
use super::numbering::{Counter, Numbering};
use super::role::Role;
use super::snapshot::Snapshot;

pub fn tree(outline: &str) -> Vec<Element> {
    outline.lines().map(element).collect()
}

fn element(line: &str) -> Element {
    let mut parts = line.trim().split(" !");
    let head = parts.next().unwrap_or_default();
    let (role, text) = head.split_once(' ').unwrap_or((head, ""));
    let (label, value) =
        text.split_once('=').map_or((text, None), |(label, value)| (label, Some(value.into())));
    let depth = line.len() - line.trim_start().len();
    let mut element = Element {
        role: Role::named(role),
        label: label.into(),
        value,
        depth,
        ..Element::default()
    };
    for state in parts {
        match state.split_once(' ').unwrap_or((state, "")) {
            ("disabled", _) => element.disabled = true,
            ("on" | "off", _) => element.checked = Some(state == "on"),
            ("collapsed", _) => element.expanded = Some(false),
            ("selected", _) => element.selected = true,
            ("folded", _) => element.visibility = Visibility::Folded,
            ("offscreen", _) => element.visibility = Visibility::OffScreen,
            ("focused", _) => element.focused = true,
            ("edited", _) => element.edited = true,
            ("leaves", _) => element.leaves_page = true,
            ("inline", _) => element.continues_line = true,
            ("hint", hint) => element.hint = hint.into(),
            ("options", options) => element.options = options.split(',').map(Into::into).collect(),
            ("submits", label) => {
                element.submits =
                    Some(Box::new(DefaultButton { label: label.into(), hint: String::new() }));
            }
            _ => panic!("there is no state {state}"),
        }
    }
    element
}

/// Reads outlines as one native window would be read, time after time.
pub struct Window(Identifier, Numbering);

impl Window {
    pub fn new() -> Self {
        Self(Identifier::default(), Numbering::new(Counter::default(), false))
    }

    pub fn read(&mut self, outline: &str) -> Snapshot {
        let mut elements = tree(outline);
        self.0.identify(&mut elements);
        self.1.assign(&mut elements);
        Snapshot { elements, ..Snapshot::default() }
    }
}

/// A first read, in which each element's number is that of its line.
pub fn snapshot(outline: &str) -> Snapshot {
    Window::new().read(outline)
}
