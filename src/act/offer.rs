//! What is possible right now, and how each possibility is described to Jev.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::given::GivenText;
use super::goal::{Goal, Task};
use super::progress::Progress;
use super::{spans, tools};
use crate::command::{Action, Direction};
use crate::executor::Abilities;
use crate::ui::text::{prefix, quote_short};
use crate::ui::{
    Chord, Element, Key, MASK, PageTool, Role, Snapshot, Visibility, names_a_password,
};

const LABEL_CHARS: usize = 120;

pub struct Offer<'a> {
    pub goal: &'a Goal,
    pub snapshot: &'a Snapshot,
    pub progress: &'a Progress,
    /// Everything that the query lets through.
    pub elements: Vec<&'a Element>,
    /// For a description, the elements that it could mean; otherwise what can be clicked.
    pub targets: Vec<&'a Element>,
    pub fields: Vec<&'a Element>,
    pub selections: Vec<(&'a Element, &'a str)>,
    pub keys: Vec<Chord>,
    pub scrolls: Vec<Direction>,
    pub tools: Vec<&'a PageTool>,
    pub spans: Vec<&'a str>,
    pub can_go_back: bool,
    /// A model can write the text for a field that nothing at hand fits.
    pub can_write: bool,
    /// What a scroll is aimed at, where it acts on whatever is under the pointer.
    pub scrolled_part: Option<&'a Element>,
    neighbours: HashMap<u64, Neighbours<'a>>,
}

/// What tells an element from others with the same label, or stands in for a missing one.
struct Neighbours<'a> {
    group: &'a str,
    preceding: &'a str,
}

impl<'a> Offer<'a> {
    pub fn new(
        goal: &'a Goal,
        snapshot: &'a Snapshot,
        progress: &'a Progress,
        abilities: Abilities,
        can_write: bool,
    ) -> Self {
        let query = goal.query.as_deref().map(str::to_lowercase);
        let elements: Vec<_> = (snapshot.elements.iter())
            .filter(|element| element.visibility != Visibility::Folded && !element.is_layout)
            .filter(|element| query.as_ref().is_none_or(|query| element.matches_query(query)))
            .collect();
        let is_open_ended = matches!(goal.task, Task::Achieve);
        let usable = |suits: fn(&Element) -> bool| -> Vec<&'a Element> {
            elements
                .iter()
                .copied()
                .filter(|element| is_open_ended && element.is_usable() && suits(element))
                .collect()
        };
        let spans = if goal.uses_spans() { spans::spans(&goal.instruction) } else { Vec::new() };
        let open_texts: Vec<&str> = goal
            .texts
            .iter()
            .filter_map(GivenText::open_text)
            .chain(spans.iter().copied())
            .collect();

        // A native pop-up lists nothing until it is opened, so the text at hand is offered.
        let choices = |popup: &'a Element| -> Vec<(&'a Element, &'a str)> {
            let known = popup.options.iter().map(String::as_str);
            let all = known.chain(open_texts.iter().copied().filter(|_| popup.options.is_empty()));
            let is_real = |option: &str| {
                !option.contains(MASK)
                    || popup
                        .unmasked()
                        .compare(|real| real.options.iter().any(|real| real == option))
            };
            all.filter(|option| popup.content() != Some(option) && is_real(option))
                .map(|option| (popup, option))
                .collect()
        };
        let mut keys = if is_open_ended { goal.keys.clone() } else { Vec::new() };
        let enter = Chord::plain(Key::Return);
        if abilities.reports_focus && progress.just_typed.is_some() && !keys.contains(&enter) {
            keys.push(enter);
        }
        Self {
            targets: match &goal.task {
                Task::Once(action) => {
                    elements.iter().copied().filter(|e| e.is_usable() && suits(action, e)).collect()
                }
                Task::Achieve => usable(|e| {
                    e.options.is_empty() && (!e.role.holds_value() || e.role.is_choice())
                }),
            },
            fields: usable(|e| {
                e.role.is_editable() || e.role == Role::Slider || !e.options.is_empty()
            }),
            selections: usable(|e| e.role == Role::PopUpButton)
                .into_iter()
                .flat_map(choices)
                .collect(),
            scrolls: if is_open_ended { scrolls(snapshot) } else { Vec::new() },
            tools: snapshot
                .tools
                .iter()
                .filter(|tool| is_open_ended && !tool.debugging && tools::is_fillable(tool))
                .collect(),
            can_go_back: is_open_ended && snapshot.can_go_back,
            scrolled_part: elements
                .iter()
                .copied()
                .find(|element| abilities.scrolls_under_pointer && is_list(element)),
            neighbours: neighbours(snapshot),
            goal,
            snapshot,
            progress,
            elements,
            keys,
            can_write,
            spans,
        }
    }

    /// The values that each argument of the tool at this position could be given.
    pub fn arguments(&self, position: usize) -> Vec<tools::Argument<'a>> {
        let given = self.goal.texts.iter().filter_map(GivenText::open_text);
        let at_hand: Vec<_> = given.chain(self.spans.iter().copied()).collect();
        tools::arguments(self.tools[position], &at_hand)
    }

    /// The fields that may take this text.
    pub fn fields_for(&self, given: &GivenText) -> Vec<&'a Element> {
        let takes = |field: &&Element| match given.is_secret() {
            true => may_take_secret(field, given, self.progress.home.as_deref()),
            false if !field.options.is_empty() => {
                !given.inserts && field.fits(|field| field.options.contains(&given.text))
            }
            false => {
                !field.is_password()
                    && (field.role.is_editable() || given.text.parse::<f64>().is_ok())
            }
        };
        self.fields.iter().copied().filter(takes).collect()
    }

    /// Whether the field has had the goal's text at this position.
    pub fn holds(&self, field: &Element, given: usize) -> bool {
        let GivenText { text, inserts, .. } = &self.goal.texts[given];
        let was_placed = self.progress.placed.contains(&(given, field.index));
        match &field.value {
            Some(value) if !inserts => {
                field.fits(|field| field.value.as_ref() == Some(text))
                    || (was_placed && !value.is_empty())
            }
            _ => was_placed,
        }
    }

    pub fn describe(&self, element: &Element) -> Value {
        let label = quote_short(&element.label, LABEL_CHARS);
        let role = if element.is_password() { "password" } else { element.role.word() };
        let mut description = json!({"element": format!("[{}] {role} {label}", element.index)});
        let mut add = |key: &str, text: &str| description[key] = prefix(text, LABEL_CHARS).into();
        if let Some(value) = &element.value {
            add("current_value", value);
        }
        if let Some(id) = element.telling_id() {
            add("id", id);
        }
        let was_filled = || self.progress.placed.iter().any(|(_, index)| *index == element.index);
        match (element.checked, element.expanded) {
            (Some(checked), _) => add("state", if checked { "checked" } else { "not checked" }),
            (_, Some(expanded)) => add("state", if expanded { "expanded" } else { "collapsed" }),
            _ if element.selected => add("state", "selected"),
            _ if element.role.is_editable()
                && element.value.is_none()
                && (element.filled || was_filled()) =>
            {
                add("state", "filled")
            }
            _ if element.is_password() => add("state", "empty"),
            _ => {}
        }
        let around = self.neighbours.get(&element.index);
        let near = Some(element.context.as_str())
            .filter(|text| !text.is_empty())
            .or(around.map(|around| around.preceding));
        for (key, text) in [("near", near), ("in", around.map(|around| around.group))] {
            if let Some(text) = text.filter(|text| !text.is_empty()) {
                add(key, text);
            }
        }
        description
    }

    pub fn options(&self, elements: &[&Element]) -> Vec<(String, Value)> {
        elements.iter().map(|element| (element.index.to_string(), self.describe(element))).collect()
    }
}

/// Whether a description of this action's target could mean this element, were it enabled.
pub fn suits(action: &Action, element: &Element) -> bool {
    element.is_control()
        && match action {
            Action::SetValue(_) => element.role.holds_value() || element.is_toggle(),
            Action::SetOptions(_) => element.is_multiple,
            Action::Type(_) | Action::Paste(_) => element.role.is_editable(),
            _ => true,
        }
}

fn is_list(element: &Element) -> bool {
    use Role::*;
    matches!(element.role, Row | Cell | TextArea | Table | List | Outline)
        && element.visibility == Visibility::OnScreen
        && element.frame.is_some()
}

/// A secret goes only into a password field of the app or site where the run began. A one-time
/// code may go into a plain field there.
fn may_take_secret(field: &Element, secret: &GivenText, home: Option<&str>) -> bool {
    let is_home = match (field.site.as_deref(), home) {
        (None, None) => true,
        // A site may move to HTTPS, but never back.
        (Some(site), Some(home)) => {
            !site.is_empty() && (site == home || site.replacen("https:", "http:", 1) == home)
        }
        _ => false,
    };
    let both_name_a_password =
        names_a_password(&field.label) && secret.name.as_deref().is_some_and(names_a_password);
    let is_password = field.role == Role::SecureTextField
        || (field.could_be_password && (both_name_a_password || secret.is_named_after(field)));
    is_home && (is_password || (secret.is_code() && field.role == Role::TextField))
}

fn neighbours(snapshot: &Snapshot) -> HashMap<u64, Neighbours<'_>> {
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for control in snapshot.elements.iter().filter(|element| element.is_control()) {
        *uses.entry(&control.label).or_default() += 1;
    }
    let (mut groups, mut heading, mut preceding) = (Vec::<&Element>::new(), "", "");
    let mut found = HashMap::new();
    for element in &snapshot.elements {
        groups.retain(|group| group.depth < element.depth);
        if element.is_control() {
            if element.label.is_empty() || uses[element.label.as_str()] > 1 {
                let group = groups.last().map_or(heading, |group| &group.label);
                found.insert(element.index, Neighbours { group, preceding });
            }
        } else if element.role.is_text() {
            preceding = &element.label;
            heading = if element.role == Role::Heading { &element.label } else { heading };
        } else if !element.role.is_leaf() && !element.label.is_empty() {
            groups.push(element);
        }
    }
    found
}

/// The directions in which there is more to see.
fn scrolls(snapshot: &Snapshot) -> Vec<Direction> {
    let elements = &snapshot.elements;
    let has_scroll_bar = elements.iter().any(|element| element.role == Role::ScrollBar);
    let first_showing =
        elements.iter().position(|element| element.visibility == Visibility::OnScreen).unwrap_or(0);
    let any_hidden =
        |part: &[Element]| part.iter().any(|element| element.visibility == Visibility::OffScreen);
    let (above, below) = elements.split_at(first_showing);
    let directions = [(Direction::Down, any_hidden(below)), (Direction::Up, any_hidden(above))];
    directions
        .into_iter()
        .filter(|(_, hidden)| *hidden || has_scroll_bar)
        .map(|(direction, _)| direction)
        .collect()
}
