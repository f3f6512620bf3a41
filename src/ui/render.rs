//! Snapshots as text: the whole tree, and what is worth displaying of it.

use std::collections::HashMap;
use std::fmt::Write;

use super::text::{list, quote_short};
use super::{Element, Role, Snapshot, Visibility};

/// Bytes of rows in one display. With the header and notes it stays under 20 KB.
const ROW_BUDGET: usize = 16_500;
const DISPLAYED_CHARS: usize = 300;
const MAX_INDENT: usize = 12;
const MAX_RANGES: usize = 40;
const MAX_OPENED: usize = 4;
/// Actions that the role already implies.
const IMPLIED_ACTIONS: [&str; 7] =
    ["AXPress", "AXConfirm", "AXCancel", "AXPick", "AXRaise", "AXShowMenu", "AXScrollToVisible"];

/// Every row, with nothing shortened.
pub fn render_whole(snapshot: &Snapshot, query: Option<&str>) -> String {
    let mut text = header(snapshot);
    for element in listed(snapshot, query) {
        text.push('\n');
        write_row(&mut text, element, element.depth, usize::MAX);
    }
    text + &notes(snapshot)
}

/// Remembers what a handle last displayed, so that the next read shows only changes.
#[derive(Default)]
pub struct Display {
    header: String,
    rows: HashMap<u64, Shown>,
}

struct Shown {
    state: u64,
    /// False for a row that was left out while off screen: scrolling to it shows it.
    had_its_turn: bool,
}

impl Display {
    /// Makes the next display a full one.
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    /// The rows that match `query`. It is a side look, and leaves the baseline alone.
    pub fn matching(snapshot: &Snapshot, query: &str) -> String {
        let rows: Vec<_> = listed(snapshot, Some(query)).map(|element| ("", element)).collect();
        let mut text = format!("{}, {} matching", header(snapshot), rows.len());
        write_within_budget(&mut text, &rows, false);
        text + &notes(snapshot)
    }

    pub fn changes(&mut self, snapshot: &Snapshot) -> String {
        let mut old = std::mem::take(&mut self.rows);
        let (mut due, mut survivors) = (Vec::new(), 0);
        for element in listed(snapshot, None) {
            let state = element.state_hash();
            let on_screen = element.visibility == Visibility::OnScreen;
            let before = old.remove(&element.index);
            survivors += usize::from(before.is_some());
            match &before {
                None => due.push(("+", element)),
                Some(shown) if shown.state != state => due.push(("~", element)),
                Some(shown) if on_screen && !shown.had_its_turn => due.push(("+", element)),
                Some(_) => {}
            }
            let had_its_turn = on_screen || before.is_some_and(|shown| shown.had_its_turn);
            self.rows.insert(element.index, Shown { state, had_its_turn });
        }

        let header = header(snapshot);
        let is_full = self.header.is_empty() || (survivors == 0 && !due.is_empty());
        let mut text = String::new();
        if is_full {
            text.clone_from(&header);
            due.iter_mut().for_each(|row| row.0 = "");
        } else if header != self.header {
            text = format!("{header}, changes:");
        } else {
            text.push_str(if due.is_empty() && old.is_empty() { "No change." } else { "Changes:" });
        }
        for index in write_within_budget(&mut text, &due, is_full) {
            self.rows.entry(index).and_modify(|shown| shown.had_its_turn = true);
        }
        if !is_full && !old.is_empty() {
            write!(text, "\nRemoved: {}", ranges(old.into_keys().collect())).expect("infallible");
        }
        self.header = header;
        text + &notes(snapshot)
    }
}

/// The elements that get a row. A caption is left out when the next control repeats it.
fn listed<'a>(snapshot: &'a Snapshot, query: Option<&str>) -> impl Iterator<Item = &'a Element> {
    let query = query.map(str::to_lowercase);
    let elements = &snapshot.elements;
    elements.iter().enumerate().filter_map(move |(i, element)| {
        let keep = match &query {
            Some(query) => element.matches_query(query),
            None => {
                let repeats = |next: &Element| next.is_control() && next.label == element.label;
                let is_caption = element.role.is_text() && elements.get(i + 1).is_some_and(repeats);
                element.visibility != Visibility::Folded && !is_caption
            }
        };
        keep.then_some(element)
    })
}

/// Writes as many rows as fit, on-screen ones first, and returns their numbers.
fn write_within_budget(text: &mut String, rows: &[(&str, &Element)], nested: bool) -> Vec<u64> {
    let mut by_priority: Vec<usize> = (0..rows.len()).collect();
    by_priority.sort_by_key(|&i| rows[i].1.visibility);
    let (mut lines, mut used) = (Vec::new(), 0);
    for i in by_priority {
        let (mark, element) = rows[i];
        let mut line = format!("\n{mark}");
        write_row(&mut line, element, if nested { element.depth } else { 0 }, DISPLAYED_CHARS);
        // Out of their place in the tree, twins need their row's text.
        if !nested && element.is_control() && !element.context.is_empty() {
            write!(line, " near {}", quote_short(&element.context, 60)).expect("infallible");
        }
        used += line.len();
        if used > ROW_BUDGET {
            break;
        }
        lines.push((i, line));
    }
    lines.sort_unstable_by_key(|(i, _)| *i);
    text.extend(lines.iter().map(|(_, line)| line.as_str()));
    if lines.len() < rows.len() {
        let more = rows.len() - lines.len();
        write!(
            text,
            "\n[{more} more rows left out. Use getAXState({{query}}), find() or scroll().]"
        )
        .expect("infallible");
    }
    lines.iter().map(|(i, _)| rows[*i].1.index).collect()
}

fn write_row(text: &mut String, element: &Element, depth: usize, limit: usize) {
    let indent = depth.min(MAX_INDENT);
    write!(text, "{:indent$}{}", "", element.index).expect("infallible");
    let mut add = |part: &str| text.extend([" ", part]);
    if element.role != Role::StaticText {
        add(element.role.name());
    }
    if !element.label.is_empty() {
        add(&quote_short(&element.label, limit));
    }
    if let Some(value) = element.value.as_ref().filter(|value| !value.is_empty()) {
        add("=");
        add(&quote_short(value, limit));
    }
    let states = [
        (element.presumed_password, "password"),
        (element.filled, "filled"),
        (element.checked == Some(true), "checked"),
        (element.selected, "selected"),
        (element.expanded == Some(true), "expanded"),
        (element.expanded == Some(false), "collapsed"),
        (element.invalid, "invalid"),
        (element.disabled, "disabled"),
        (!element.role.is_control() && element.is_control(), "clickable"),
    ];
    states.into_iter().filter(|(holds, _)| *holds).for_each(|(_, state)| add(state));
    if !element.options.is_empty() {
        add(&format!("[{}]", list(element.options.iter().map(|o| quote_short(o, 40)), ",")));
    }
    let extra = element.actions.iter().filter(|action| !IMPLIED_ACTIONS.contains(&action.as_str()));
    extra.take(4).for_each(|action| add(&format!("can:{}", quote_short(action, 30))));
}

fn header(snapshot: &Snapshot) -> String {
    let title = quote_short(&snapshot.title, 100);
    match &snapshot.url {
        Some(url) => format!("Tab {title} at {}", quote_short(url, 200)),
        None => format!("Window {title} of {}", quote_short(&snapshot.app, 60)),
    }
}

fn notes(snapshot: &Snapshot) -> String {
    let tools = (!snapshot.tools.is_empty())
        .then(|| format!("The page declares {} tools: listTools()", snapshot.tools.len()));
    let more = snapshot.opened.len().saturating_sub(MAX_OPENED);
    let notes = (snapshot.degraded.iter().map(|why| format!("Degraded read: {why}")))
        .chain(snapshot.partial.iter().map(|why| format!("Partial read: {why}")))
        .chain(snapshot.opened.iter().take(MAX_OPENED).map(ToString::to_string))
        .chain((more > 0).then(|| format!("{more} more opened: cua.getState()")))
        .chain(tools);
    notes.map(|note| format!("\n{note}")).collect()
}

/// "4, 12-20".
fn ranges(mut numbers: Vec<u64>) -> String {
    numbers.sort_unstable();
    let runs: Vec<_> = numbers.chunk_by(|a, b| a + 1 == *b).collect();
    let mut parts: Vec<_> = (runs.iter().take(MAX_RANGES))
        .map(|run| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        })
        .collect();
    if runs.len() > MAX_RANGES {
        parts.push(format!(
            "and {} more",
            runs[MAX_RANGES..].iter().map(|run| run.len()).sum::<usize>()
        ));
    }
    parts.join(", ")
}
