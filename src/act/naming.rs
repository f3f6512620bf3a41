//! How an element is described to a model: briefly, and with enough to tell it from its twins.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::kinds::is_handle;
use super::progress::Progress;
use crate::ui::text::{prefix, quote_short};
use crate::ui::{Element, Role};

const LABEL_CHARS: usize = 120;

pub struct Names<'a> {
    progress: &'a Progress,
    /// Only for controls whose label does not single them out.
    neighbours: HashMap<u64, Neighbours<'a>>,
    /// How many controls have each role and label.
    twins: HashMap<(&'a Role, &'a str), usize>,
}

struct Neighbours<'a> {
    group: &'a str,
    preceding: &'a str,
    /// Among its twins, from 1.
    place: usize,
}

impl<'a> Names<'a> {
    pub fn new(elements: &[&'a Element], progress: &'a Progress) -> Self {
        let is_listed = |element: &Element| element.is_control() && !element.covered;
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for control in elements.iter().filter(|element| is_listed(element)) {
            *uses.entry(&control.label).or_default() += 1;
        }
        let mut names = Self { progress, neighbours: HashMap::new(), twins: HashMap::new() };
        let (mut groups, mut heading, mut preceding) = (Vec::<&Element>::new(), "", "");
        for (at, &element) in elements.iter().enumerate() {
            let Element { index, role, label, .. } = element;
            groups.retain(|group| group.depth < element.depth);
            if is_listed(element) {
                if label.is_empty() || uses[label.as_str()] > 1 {
                    let place = names.twins.entry((role, label)).or_default();
                    *place += 1;
                    let group = groups.last().map_or(heading, |group| &group.label);
                    let preceding = caption_after(at, elements)
                        .filter(|_| preceding.is_empty())
                        .unwrap_or(preceding);
                    names.neighbours.insert(*index, Neighbours { group, preceding, place: *place });
                }
            } else if role.is_text() {
                preceding = label;
                heading = if *role == Role::Heading { label } else { heading };
            } else if !role.is_leaf() && !label.is_empty() {
                groups.push(element);
            }
        }
        names
    }

    pub fn describe(&self, element: &Element) -> Value {
        let name = format!("[{}] {}", element.index, element.name_in_words(LABEL_CHARS));
        let mut description = json!({"element": name});
        let around = self.neighbours.get(&element.index);
        // A link with words of its own needs nothing more. A row's one Edit button does.
        let context = Some(element.context.as_str())
            .filter(|text| !text.is_empty() && (around.is_some() || element.role != Role::Link));
        let parts = [
            ("id", element.telling_id()),
            ("state", self.state_of(element)),
            ("problem", element.message.as_deref()),
            ("near", context.or(around.map(|around| around.preceding))),
            ("in", around.map(|around| around.group)),
        ];
        match element.value.as_deref() {
            Some(value) if prefix(value, LABEL_CHARS) != value => {
                description["current_value"] = quote_short(value, LABEL_CHARS).into()
            }
            Some(value) => description["current_value"] = value.into(),
            None => {}
        }
        for (key, text) in parts {
            if let Some(text) = text.filter(|text| !text.is_empty()) {
                description[key] = prefix(text, LABEL_CHARS).into();
            }
        }
        let twins = self.twins.get(&(&element.role, element.label.as_str()));
        if let (Some(around), Some(count @ 2..)) = (around, twins) {
            description["place"] = format!("{} of {count}", around.place).into();
        }
        description
    }

    fn state_of(&self, element: &Element) -> Option<&'static str> {
        let was_filled = || self.progress.placed.iter().any(|(_, index)| *index == element.index);
        let hides_text = element.role.is_editable() && element.value.is_none();
        Some(match (element.checked, element.expanded) {
            _ if element.is_mixed() => "neither checked nor unchecked",
            (Some(true), _) => "checked",
            (Some(false), _) => "not checked",
            (_, Some(true)) => "expanded",
            (_, Some(false)) => "collapsed",
            _ if element.selected || element.current => "selected",
            _ if hides_text && (element.filled || was_filled()) => "filled",
            _ if element.is_password() => "empty",
            _ if element.readonly => "read-only",
            _ if element.focused && is_handle(element) => "focused",
            _ => return None,
        })
    }
}

/// GTK may list a field before its caption. With no text before the field, that can be no other's.
fn caption_after<'a>(at: usize, elements: &[&'a Element]) -> Option<&'a str> {
    let is_native_field = elements[at].site.is_none() && elements[at].role.is_editable();
    let next = elements.get(at + 1).filter(|it| is_native_field && it.role.is_text())?;
    next.label.ends_with(':').then_some(&next.label)
}
