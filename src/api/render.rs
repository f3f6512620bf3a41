//! Snapshots as text: the whole tree, and what is worth displaying of it.

mod line;
mod query;

use std::collections::HashMap;
use std::fmt::Write;

use self::line::{Line, lines};
use self::query::{Relevance, relevance};
use super::advice::{explain, happening_line, opened_line};
use crate::ui::text::quote_short;
use crate::ui::{Element, Snapshot, Visibility};

/// Bytes of rows in one display. With the header and notes it stays under 20 KB.
const ROW_BUDGET: usize = 16_500;
const DISPLAYED_CHARS: usize = 300;
const MAX_RANGES: usize = 40;
const MAX_OPENED: usize = 4;

/// Every row, with nothing shortened.
pub fn render_whole(snapshot: &Snapshot, query: Option<&str>) -> String {
    let mut text = header(snapshot);
    let query = query.map(str::to_lowercase);
    let shown = match &query {
        Some(query) => found(snapshot, query).into_iter().map(|(_, line)| line).collect(),
        None => listed(snapshot),
    };
    for line in shown {
        text.push('\n');
        line.write(&mut text, line.first().depth, usize::MAX, query.as_deref());
    }
    text + &notes(snapshot)
}

/// Remembers what a handle last displayed, so that the next read shows only changes.
#[derive(Default)]
pub struct Display {
    header: String,
    rows: HashMap<u64, Shown>,
    focus: Option<u64>,
}

struct Shown {
    state: u64,
    /// False for a row that was left out while off screen: scrolling to it shows it.
    had_its_turn: bool,
}

impl Display {
    /// The rows that match `query`. It is a side look, and leaves the baseline alone.
    pub fn matching(snapshot: &Snapshot, query: &str) -> String {
        let query = query.to_lowercase();
        let found = found(snapshot, &query);
        let count = found.iter().filter(|(relevance, _)| *relevance == Relevance::Match).count();
        let mut text = format!("{}, {count} matching", header(snapshot));
        let rows: Vec<_> = found.iter().map(|(_, line)| ("", *line)).collect();
        let priority = |at: usize| (found[at].0, found[at].1.first().visibility);
        write_within_budget(&mut text, &rows, priority, false, Some(&query));
        text + &notes(snapshot)
    }

    pub fn changes(&mut self, snapshot: &Snapshot) -> String {
        let mut old = std::mem::take(&mut self.rows);
        let (mut due, mut survivors) = (Vec::new(), 0);
        let focus =
            snapshot.elements.iter().find(|it| it.focused && it.shows_focus).map(|it| it.index);
        let earlier_focus = std::mem::replace(&mut self.focus, focus);
        let new_focus = focus.filter(|_| focus != earlier_focus);
        let mut covered = 0;
        for line in listed(snapshot) {
            let (element, state) = (line.first(), line.state_hash());
            let on_screen = element.visibility == Visibility::OnScreen;
            let before = old.remove(&element.index);
            survivors += usize::from(before.is_some());
            // What a dialog covers keeps its place, so that it is not listed anew afterwards.
            if element.covered {
                self.rows.extend(before.map(|shown| (element.index, shown)));
                covered += 1;
                continue;
            }
            let has_new_focus = line.elements.iter().any(|it| Some(it.index) == new_focus);
            match &before {
                None => due.push(("+", line)),
                Some(shown) if shown.state != state || has_new_focus => due.push(("~", line)),
                Some(shown) if on_screen && !shown.had_its_turn => due.push(("+", line)),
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
        let priority = |at: usize| due[at].1.first().visibility;
        for index in write_within_budget(&mut text, &due, priority, is_full, None) {
            self.rows.entry(index).and_modify(|shown| shown.had_its_turn = true);
        }
        if !is_full && !old.is_empty() {
            write!(text, "\nRemoved: {}", ranges(old.into_keys().collect())).expect("infallible");
        }
        if covered > 0 {
            write!(text, "\n[{covered} rows behind the dialog are left out. A query finds them.]")
                .expect("infallible");
        }
        self.header = header;
        text + &notes(snapshot)
    }
}

/// The lines of a whole tree. A caption is left out when the next control repeats it.
fn listed(snapshot: &Snapshot) -> Vec<Line<'_>> {
    let mut lines = lines(snapshot);
    lines.retain(|line| {
        let element = line.first();
        let repeats = |next: &Element| next.is_control() && next.label == element.label;
        let is_caption = element.role.is_text()
            && element.level.is_none()
            && snapshot.elements.get(line.at + 1).is_some_and(repeats);
        element.visibility != Visibility::Folded && !is_caption
    });
    lines
}

fn found<'a>(snapshot: &'a Snapshot, query: &str) -> Vec<(Relevance, Line<'a>)> {
    let lines = lines(snapshot);
    let relevance = relevance(&lines, query);
    relevance
        .into_iter()
        .zip(lines)
        .filter_map(|(relevance, line)| Some((relevance?, line)))
        .collect()
}

/// Writes as many rows as fit, by their priority, and returns their numbers.
fn write_within_budget<P: Ord>(
    text: &mut String,
    rows: &[(&str, Line<'_>)],
    priority: impl Fn(usize) -> P,
    nested: bool,
    query: Option<&str>,
) -> Vec<u64> {
    let mut by_priority: Vec<usize> = (0..rows.len()).collect();
    by_priority.sort_by_key(|&i| priority(i));
    let (mut lines, mut used) = (Vec::new(), 0);
    for i in by_priority {
        let (mark, row) = rows[i];
        let (element, mut line) = (row.first(), format!("\n{mark}"));
        row.write(&mut line, if nested { element.depth } else { 0 }, DISPLAYED_CHARS, query);
        // Out of their place in the tree, twins need their row's text.
        let is_twin = element.is_control() && row.elements.len() == 1;
        if !nested && is_twin && !["", &element.label].contains(&&*element.context) {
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
    lines.iter().map(|(i, _)| rows[*i].1.first().index).collect()
}

fn header(snapshot: &Snapshot) -> String {
    let title = quote_short(&snapshot.title, 100);
    match &snapshot.url {
        Some(url) => format!("Tab {title} at {}", quote_short(url, 200)),
        None => format!("Window {title} of {}", quote_short(&snapshot.app, 60)),
    }
}

pub fn partial_note(snapshot: &Snapshot) -> Option<String> {
    snapshot.partial.as_ref().map(|why| format!("Partial read: {}", explain(why)))
}

pub fn gap_notes(snapshot: &Snapshot) -> impl Iterator<Item = String> {
    snapshot.gaps.iter().map(|gap| format!("Not shown: {}", explain(gap)))
}

fn notes(snapshot: &Snapshot) -> String {
    let tools = (!snapshot.tools.is_empty())
        .then(|| format!("The page declares {} tools: listTools()", snapshot.tools.len()));
    let more = snapshot.opened.len().saturating_sub(MAX_OPENED);
    let notes = (snapshot.degraded.iter().map(|why| format!("Degraded read: {}", explain(why))))
        .chain(partial_note(snapshot))
        .chain(gap_notes(snapshot))
        .chain(snapshot.happenings.iter().map(happening_line))
        .chain(snapshot.opened.iter().take(MAX_OPENED).map(opened_line))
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

#[cfg(test)]
mod tests;
