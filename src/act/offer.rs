//! What is possible right now, and how each possibility is described to Jev.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::decide::Move;
use super::{Goal, Step, Supply, Task, policy, spans, tools};
use crate::surface::{Intent, Operation};
use crate::ui::text::{prefix, quote_short};
use crate::ui::{Chord, Direction, Element, Key, PageTool, Role, Snapshot, Visibility};

const LABEL_CHARS: usize = 120;

/// What the run has done so far.
#[derive(Default)]
pub(super) struct Progress {
    pub history: Vec<Step>,
    /// Which supply has gone into which element.
    pub placed: HashSet<(usize, u64)>,
    /// The field that the previous step typed into.
    pub just_typed: Option<u64>,
    pub home: Option<std::sync::Arc<str>>,
}

impl Progress {
    pub fn note(&mut self, done: &Move) {
        let field = done.element.as_ref().filter(|element| element.role.is_editable());
        let typed = matches!(done.intent, Intent::SetValue(_) | Intent::Type(_));
        self.just_typed = field.filter(|_| typed).map(|field| field.index);
        self.placed.extend(done.supply.zip(done.element.as_ref().map(|element| element.index)));
    }
}

pub(super) struct Offer<'a> {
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
    surroundings: HashMap<u64, Surroundings<'a>>,
}

/// What tells an element from others with the same label, or stands in for a missing one.
struct Surroundings<'a> {
    group: &'a str,
    preceding: &'a str,
}

impl<'a> Offer<'a> {
    pub fn new(
        goal: &'a Goal,
        snapshot: &'a Snapshot,
        progress: &'a Progress,
        operations: &[Operation],
    ) -> Self {
        let query = goal.query.as_deref().map(str::to_lowercase);
        let elements: Vec<_> = (snapshot.elements.iter())
            .filter(|element| element.visibility != Visibility::Folded)
            .filter(|element| query.as_ref().is_none_or(|query| element.matches_query(query)))
            .collect();
        let offers =
            |operation| matches!(goal.task, Task::Pursue) && operations.contains(&operation);
        let usable = |operation, suits: fn(&Element) -> bool| -> Vec<&'a Element> {
            elements
                .iter()
                .copied()
                .filter(|element| offers(operation) && element.is_usable() && suits(element))
                .collect()
        };
        let spans = if goal.uses_spans() { spans::spans(&goal.instruction) } else { Vec::new() };
        let open_texts: Vec<&str> = goal
            .supplies
            .iter()
            .filter(|s| !s.secret)
            .map(|s| s.text.as_str())
            .chain(spans.iter().copied())
            .collect();

        // A native pop-up lists nothing until it is opened, so the text at hand is offered.
        let choices = |popup: &'a Element| -> Vec<(&'a Element, &'a str)> {
            let known = popup.options.iter().map(String::as_str);
            let all = known.chain(open_texts.iter().copied().filter(|_| popup.options.is_empty()));
            all.filter(|option| popup.content() != Some(option))
                .map(|option| (popup, option))
                .collect()
        };
        let mut keys = if offers(Operation::Key) { goal.keys.clone() } else { Vec::new() };
        let enter = Chord::plain(Key::Return);
        if offers(Operation::Enter) && progress.just_typed.is_some() && !keys.contains(&enter) {
            keys.push(enter);
        }
        Self {
            targets: match &goal.task {
                Task::Once(intent) => {
                    elements.iter().copied().filter(|element| intent.suits(element)).collect()
                }
                Task::Pursue => usable(Operation::Click, |e| {
                    e.options.is_empty() && (!e.role.holds_value() || e.role.is_choice())
                }),
            },
            fields: usable(Operation::Type, |e| {
                e.role.is_editable() || e.role == Role::Slider || !e.options.is_empty()
            }),
            selections: usable(Operation::Select, |e| e.role == Role::PopUpButton)
                .into_iter()
                .flat_map(choices)
                .collect(),
            scrolls: if offers(Operation::Scroll) { scrolls(snapshot) } else { Vec::new() },
            tools: snapshot
                .tools
                .iter()
                .filter(|tool| offers(Operation::Tool) && tools::is_fillable(tool))
                .collect(),
            can_go_back: offers(Operation::Back) && snapshot.can_go_back,
            surroundings: surroundings(snapshot),
            goal,
            snapshot,
            progress,
            elements,
            keys,
            spans,
        }
    }

    /// The fields that may take this supply.
    pub fn fields_for(&self, supply: &Supply) -> Vec<&'a Element> {
        let takes = |field: &&Element| match supply.secret {
            true => policy::may_take_secret(field, supply, self.progress.home.as_deref()),
            false if !field.options.is_empty() => {
                !supply.inserts && field.options.contains(&supply.text)
            }
            false => {
                !field.is_password()
                    && (field.role.is_editable() || supply.text.parse::<f64>().is_ok())
            }
        };
        self.fields.iter().copied().filter(takes).collect()
    }

    /// Whether the field has had this supply already.
    pub fn holds(&self, field: &Element, supply: usize) -> bool {
        let Supply { text, inserts, .. } = &self.goal.supplies[supply];
        let was_placed = self.progress.placed.contains(&(supply, field.index));
        match &field.value {
            Some(value) if !inserts => value == text || (was_placed && !value.is_empty()),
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
        let around = self.surroundings.get(&element.index);
        let near = Some(element.context.as_str())
            .filter(|text| !text.is_empty())
            .or(around.map(|around| around.preceding));
        for (key, text) in [("near", near), ("in", around.map(|around| around.group))] {
            text.filter(|text| !text.is_empty()).into_iter().for_each(|text| add(key, text));
        }
        description
    }

    pub fn options(&self, elements: &[&Element]) -> Vec<(String, Value)> {
        elements.iter().map(|element| (element.index.to_string(), self.describe(element))).collect()
    }
}

fn surroundings(snapshot: &Snapshot) -> HashMap<u64, Surroundings<'_>> {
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
                found.insert(element.index, Surroundings { group, preceding });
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
