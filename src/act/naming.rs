//! How an element is described to a model: briefly, and with enough to tell it from its twins.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::offer::is_handle;
use super::progress::Progress;
use crate::ui::text::{prefix, quote_short};
use crate::ui::{Element, Role};

const LABEL_CHARS: usize = 120;
/// How far from a field its caption is looked for: in elements, and in points.
const CAPTION_REACH: usize = 4;
const CAPTION_GAP: f64 = 40.0;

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
                    let preceding = caption_of(at, elements).unwrap_or(preceding);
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

/// The text just left of or above a field of an app, whose tree may list a caption after its field.
fn caption_of<'a>(at: usize, elements: &[&'a Element]) -> Option<&'a str> {
    let field = Some(elements[at]).filter(|it| it.site.is_none() && it.role.holds_value())?.frame?;
    let gap = |text: &&'a Element| {
        let frame = text.frame.filter(|_| text.role.is_text())?;
        let is_level = (field.y..field.y + field.height).contains(&(frame.y + frame.height / 2.0));
        let is_over = frame.x < field.x + field.width && field.x < frame.x + frame.width;
        let gap = match is_level {
            true => field.x - frame.x - frame.width,
            false if is_over => field.y - frame.y - frame.height,
            false => return None,
        };
        (0.0..=CAPTION_GAP).contains(&gap).then_some((!is_level, text.label.as_str()))
    };
    let around = at.saturating_sub(CAPTION_REACH)..elements.len().min(at + 1 + CAPTION_REACH);
    elements[around].iter().filter_map(gap).min_by_key(|(is_above, _)| *is_above).map(|it| it.1)
}
