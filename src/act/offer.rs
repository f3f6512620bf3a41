//! What is possible right now.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::describe::showing;
use super::formats::Format;
use super::given::GivenText;
use super::goal::{Goal, Task};
use super::kinds::{is_box, is_drop_down, is_handle, takes_text};
use super::naming::Names;
use super::progress::Progress;
use super::scrolls::{Scroll, scrolls};
use super::spans::spans;
use super::tools::{AtHand, Signature};
use crate::command::Action;
use crate::executor::Abilities;
use crate::ui::{Chord, Element, Key, PageTool, Role, Snapshot, names_a_password};

/// What moves a slider's handle, by a step or by a stride.
const HANDLE_KEYS: [Key; 6] =
    [Key::Left, Key::Right, Key::PageUp, Key::PageDown, Key::Home, Key::End];

pub struct Offer<'a> {
    pub goal: &'a Goal,
    pub snapshot: &'a Snapshot,
    pub progress: &'a Progress,
    pub names: Names<'a>,
    /// Everything that the query lets through.
    pub elements: Vec<&'a Element>,
    /// For a description, the elements that it could mean; otherwise what can be clicked.
    pub targets: Vec<&'a Element>,
    /// What could take one of the caller's texts.
    pub fields: Vec<&'a Element>,
    /// The fields, drop-downs and checkboxes that the goal's words could settle.
    pub fillable: Vec<&'a Element>,
    pub keys: Vec<Chord>,
    /// The handle that has the focus, to which keys go.
    pub handle: Option<&'a Element>,
    pub scrolls: Vec<Scroll<'a>>,
    pub tools: Vec<(&'a PageTool, Signature<'a>)>,
    /// The caller's texts that are no secret, and then runs of the goal's words.
    pub open_texts: Vec<&'a str>,
    pub can_go_back: bool,
    /// Return can be pressed in a field, and the gate can tell what that would submit.
    pub can_submit: bool,
}

impl<'a> Offer<'a> {
    pub fn new(
        goal: &'a Goal,
        snapshot: &'a Snapshot,
        progress: &'a Progress,
        abilities: Abilities,
    ) -> Self {
        let query = goal.query.as_deref().map(str::to_lowercase);
        let is_open_ended = matches!(goal.task, Task::Achieve);
        let doubles = if is_open_ended { doubles(&snapshot.elements) } else { HashSet::new() };
        let mut elements: Vec<_> = showing(snapshot)
            .filter(|it| !doubles.contains(&it.index) && !(is_open_ended && is_backing(it)))
            .collect();
        let names = Names::new(&elements, progress);
        elements.retain(|element| query.as_ref().is_none_or(|query| element.matches_query(query)));
        let usable = |suits: &dyn Fn(&Element) -> bool| -> Vec<&'a Element> {
            elements.iter().copied().filter(|it| it.is_usable() && suits(it)).collect()
        };
        let given = replacements(goal).chain(spans(&goal.instruction));
        let open_texts = Vec::from_iter(given.collect::<IndexSet<_>>());
        let tools =
            if is_open_ended { fillable_tools(goal, snapshot, &open_texts) } else { Vec::new() };

        let handle = usable(&|it| it.focused && is_handle(it)).pop();
        let mut keys: IndexSet<_> = goal.keys.iter().copied().collect();
        if abilities.reports_focus && progress.just_typed.is_some() {
            keys.insert(Chord::plain(Key::Return));
        }
        keys.extend(handle.iter().flat_map(|_| HANDLE_KEYS.map(Chord::plain)));
        Self {
            targets: match &goal.task {
                Task::Once(action) => usable(&|it| suits(action, it)),
                Task::Achieve => usable(&|it| it.options.is_empty() && it.role != Role::Slider),
            },
            fields: usable(&|it| takes_text(it) || !it.options.is_empty()),
            fillable: usable(&|it| {
                (takes_text(it) && !it.is_password()) || is_drop_down(it) || is_box(it)
            }),
            scrolls: scrolls(snapshot, &elements, abilities),
            tools,
            keys: keys.into_iter().collect(),
            can_go_back: snapshot.can_go_back,
            can_submit: abilities.reports_focus,
            names,
            goal,
            snapshot,
            progress,
            elements,
            handle,
            open_texts,
        }
    }

    pub fn given_texts(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        replacements(self.goal)
    }

    /// What can be hovered over, dragged or dropped on. It need be no control.
    pub fn places(&self) -> Vec<&'a Element> {
        let is_place = |it: &&Element| {
            !it.covered && it.frame.is_some() && (it.is_control() || !it.label.is_empty())
        };
        self.elements.iter().copied().filter(is_place).collect()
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
}

/// The caller's texts that a model may see, and that may replace what a field holds.
fn replacements(goal: &Goal) -> impl Iterator<Item = &str> {
    goal.texts.iter().filter(|given| !given.inserts).filter_map(GivenText::open_text)
}

fn fillable_tools<'a>(
    goal: &Goal,
    snapshot: &'a Snapshot,
    texts: &[&str],
) -> Vec<(&'a PageTool, Signature<'a>)> {
    // Few pages have tools, and only tools need the goal searched for numbers at every step.
    if snapshot.tools.is_empty() {
        return Vec::new();
    }
    let sources = replacements(goal).chain([goal.instruction.as_str()]);
    let numbers: IndexSet<_> = sources.flat_map(|it| Format::Number.readings(it)).collect();
    let at_hand = AtHand { texts, numbers: numbers.into_iter().map(|it| it.text).collect() };
    let tools = snapshot.tools.iter().filter(|tool| !tool.debugging);
    let signed = tools.map(|tool| (tool, Signature::new(tool, &at_hand)));
    signed.filter(|(_, signature)| signature.is_fillable()).collect()
}

/// A control that only wraps another of the same words would split the model's choice. The inner
/// one is kept, unless it is a link in a tab, since the tab has the state.
fn doubles(elements: &[Element]) -> HashSet<u64> {
    let double = |(at, outer): (usize, &Element)| {
        let inside = elements.get(at + 1..=at + outer.descendants)?;
        let is_same = |it: &&Element| it.is_usable() && it.label == outer.label;
        let inner = inside.iter().take(3).find(is_same)?;
        let is_own_link = outer.role == Role::Tab && inner.role == Role::Link;
        Some(if is_own_link { inner.index } else { outer.index })
    };
    let wrappers = elements.iter().enumerate().filter(|(_, it)| {
        it.is_usable() && !it.label.is_empty() && !it.role.holds_value() && !it.is_toggle()
    });
    wrappers.filter_map(double).collect()
}

/// A widget often keeps the page's own field, shrunk to nothing. Setting that would pass it by.
fn is_backing(element: &Element) -> bool {
    matches!(element.role, Role::PopUpButton | Role::TextField)
        && element.site.is_some()
        && element.frame.is_some_and(|frame| frame.width.min(frame.height) <= 1.0)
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
