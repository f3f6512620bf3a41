//! One line of a tree: an element, or a table's row with all that is in it.

use std::fmt::Write;

use crate::ui::text::{list, quote_short};
use crate::ui::{Element, Role, Snapshot, Sort, Visibility, hash_of};

const MAX_INDENT: usize = 12;
const OPTION_CHARS: usize = 120;
/// A row with more than this in it lays out a page, and is listed element by element.
const MAX_ROW_ELEMENTS: usize = 200;
const MAX_ROW_BYTES: usize = 4000;
/// Actions that the role already implies.
const IMPLIED_ACTIONS: [&str; 7] =
    ["AXPress", "AXConfirm", "AXCancel", "AXPick", "AXRaise", "AXShowMenu", "AXScrollToVisible"];

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// The position of its first element in the snapshot.
    pub at: usize,
    pub elements: &'a [Element],
    is_table_row: bool,
}

/// Every element is in one line.
pub fn lines(snapshot: &Snapshot) -> Vec<Line<'_>> {
    let (all, mut lines, mut at) = (&snapshot.elements[..], Vec::new(), 0);
    while let Some(first) = all.get(at) {
        let row = all.get(at..=at + first.descendants).filter(|row| fits_one_line(row));
        let elements = row.unwrap_or(&all[at..=at]);
        lines.push(Line { at, elements, is_table_row: row.is_some() });
        at += elements.len();
    }
    lines
}

fn fits_one_line(row: &[Element]) -> bool {
    row[0].role == Role::Row
        && row.len() <= MAX_ROW_ELEMENTS
        && row.iter().any(|it| it.role != Role::Row && it.position.is_some())
        && row[1..].iter().all(|it| !matches!(it.role, Role::Table | Role::WebArea))
        && row.iter().map(|it| it.label.len()).sum::<usize>() <= MAX_ROW_BYTES
}

impl<'a> Line<'a> {
    pub fn first(&self) -> &'a Element {
        &self.elements[0]
    }

    /// Changes whenever anything that it shows does, other than the focus.
    pub fn state_hash(&self) -> u64 {
        let inside = self.elements[1..].iter();
        inside
            .fold(self.first().state_hash(), |hash, it| hash_of((hash, it.index, it.state_hash())))
    }

    /// With a `query`, a pop-up shows the options that have it.
    pub fn write(&self, text: &mut String, depth: usize, limit: usize, query: Option<&str>) {
        write!(text, "{:1$}", "", depth.min(MAX_INDENT)).expect("infallible");
        if !self.is_table_row {
            return write_element(text, self.first(), limit, query);
        }
        // The label of a row that can be pressed is the text of its cells.
        write_element(
            text,
            &Element { label: String::new(), ..self.first().clone() },
            limit,
            query,
        );
        let (mut rest, mut column) = (&self.elements[1..], 0);
        while let Some(first) = rest.first() {
            let (cell, after) = rest.split_at((1 + first.descendants).min(rest.len()));
            let gap = first
                .position
                .map_or(usize::from(column == 0), |own| own.saturating_sub(column).max(1));
            text.push_str(&" |".repeat(gap));
            cell.iter().for_each(|element| write_in_cell(text, element, limit, query));
            if first.is_layout {
                write_states(text, first);
            }
            (rest, column) = (after, column + gap);
        }
    }
}

/// Text in a cell goes without its number, which would double the size of a table. A cell that
/// can be pressed has one.
fn write_in_cell(text: &mut String, element: &Element, limit: usize, query: Option<&str>) {
    if element.is_layout || element.visibility == Visibility::Folded {
        return;
    }
    text.push(' ');
    if matches!(element.role, Role::StaticText | Role::Cell) {
        if element.role == Role::Cell {
            write!(text, "{} ", element.index).expect("infallible");
        }
        text.push_str(&quote_around(&element.label, limit, query));
        write_states(text, element);
    } else {
        write_element(text, element, limit, query);
    }
}

fn write_element(text: &mut String, element: &Element, limit: usize, query: Option<&str>) {
    write!(text, "{}", element.index).expect("infallible");
    let mut add = |part: &str| text.extend([" ", part]);
    if element.role != Role::StaticText {
        add(element.role.name());
    }
    if let Some(place) = element.position.filter(|_| element.role == Role::Row) {
        add(&format!("#{place}"));
    }
    if !element.label.is_empty() {
        add(&quote_around(&element.label, limit, query));
    }
    if let Some(id) = element.telling_id() {
        add(&format!("id:{}", quote_short(id, 40)));
    }
    if let Some(url) =
        element.url.as_ref().filter(|_| element.label.is_empty() || element.label_is_guess)
    {
        add(&format!("url:{}", quote_short(url, 80)));
    }
    if let Some(value) = element.value.as_ref().filter(|value| !value.is_empty()) {
        add("=");
        add(&quote_around(value, limit, query));
    }
    write_states(text, element);
    let mut add = |part: &str| text.extend([" ", part]);
    if !element.options.is_empty() {
        let is_sought =
            |option: &&String| query.is_some_and(|query| option.to_lowercase().contains(query));
        let has_sought = element.options.iter().any(|option| is_sought(&option));
        let shown = element.options.iter().filter(|option| !has_sought || is_sought(option));
        add(&format!("[{}]", list(shown.map(|option| quote_short(option, OPTION_CHARS)), ",")));
    }
    let extra = element.actions.iter().filter(|action| !IMPLIED_ACTIONS.contains(&action.as_str()));
    extra.take(4).for_each(|action| add(&format!("can:{}", quote_short(action, 30))));
}

fn write_states(text: &mut String, element: &Element) {
    if let Some(level) = element.level {
        write!(text, " h{level}").expect("infallible");
    }
    let states = [
        (element.presumed_password, "password"),
        (element.filled, "filled"),
        (element.checked == Some(true), "checked"),
        (element.selected, "selected"),
        (element.current, "current"),
        (element.expanded == Some(true), "expanded"),
        (element.expanded == Some(false), "collapsed"),
        (element.sort == Some(Sort::Ascending), "ascending"),
        (element.sort == Some(Sort::Descending), "descending"),
        (element.struck, "struck"),
        (element.is_multiple, "multiple"),
        (element.required, "required"),
        (element.readonly, "readonly"),
        (element.truncated, "truncated"),
        (element.disabled, "disabled"),
        (element.covered, "covered"),
        (!element.role.is_control() && element.is_control(), "clickable"),
        (element.focused && element.shows_focus, "focused"),
        (element.invalid, "invalid"),
    ];
    states.into_iter().filter(|(holds, _)| *holds).for_each(|(_, state)| text.extend([" ", state]));
    if let Some(message) = &element.message {
        write!(text, " {}", quote_short(message, 200)).expect("infallible");
    }
}

/// Quotes a text from its start, or from just before `query` if that would be cut off.
fn quote_around(text: &str, limit: usize, query: Option<&str>) -> String {
    let start = query.filter(|_| text.len() > limit).and_then(|query| {
        let lower = text.to_lowercase();
        let before = lower[..lower.find(query)?].chars().count();
        before.checked_sub(limit / 2).filter(|_| before + query.len() > limit)
    });
    match start.and_then(|start| Some((start, text.char_indices().nth(start)?.0))) {
        Some((skipped, at)) => format!("({skipped}+)…{}", quote_short(&text[at..], limit)),
        None => quote_short(text, limit),
    }
}
