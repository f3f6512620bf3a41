//! A snapshot's text as a model is shown it, within a budget.

use serde_json::{Value, json};

use super::ranking::{Ranked, Ranking};
use crate::ui::text::{prefix, quote_short};
use crate::ui::{Element, Snapshot, Visibility};

const TEXT_BYTES: usize = 10_000;
const STATE_BYTES: usize = 22_000;
const PIECE_CHARS: usize = 500;
/// A row that has grown this long goes on in another line, which is ranked by itself.
const LINE_BYTES: usize = 300;

/// A line of running text, or a row.
pub struct Line<'a> {
    pub text: String,
    pub elements: Vec<&'a Element>,
}

impl Line<'_> {
    pub fn ranked(&self) -> Ranked<'_> {
        Ranked {
            texts: [&self.text, "", ""],
            is_central: false,
            ..Ranked::element(self.elements[0])
        }
    }
}

/// All that a person would read, controls' own words included. What fields hold is left out.
pub fn lines<'a>(elements: &[&'a Element]) -> Vec<Line<'a>> {
    let is_read = |it: &&&Element| !it.label.is_empty() && !it.label_is_guess;
    let mut lines: Vec<Line> = Vec::new();
    for &element in elements.iter().filter(is_read) {
        let piece = prefix(&element.label, PIECE_CHARS);
        let goes_on = |line: &&mut Line| {
            let is_same_row = element.row.is_some() && line.elements[0].row == element.row;
            line.text.len() < LINE_BYTES && (element.continues_line || is_same_row)
        };
        match lines.last_mut().filter(goes_on) {
            Some(line) => {
                line.text.extend([if element.continues_line { " " } else { " | " }, piece]);
                line.elements.push(element);
            }
            None => lines.push(Line { text: piece.to_owned(), elements: vec![element] }),
        }
    }
    lines
}

/// As many of the lines as fit, chosen for `goal`.
pub fn text_within(goal: &str, lines: &[Line<'_>], budget: usize) -> String {
    let ranking = Ranking::new(goal, &Vec::from_iter(lines.iter().map(Line::ranked)));
    let kept = ranking.within(budget, |at| (lines[at].text.as_str(), lines[at].text.len() + 2));
    Vec::from_iter(kept.into_iter().map(|(_, text)| text)).join("\n")
}

/// The shown text and the state of the fields, for judging whether `goal` is met.
pub fn describe_state(goal: &str, snapshot: &Snapshot) -> Value {
    let line = |element: &Element| {
        let state = match (element.checked, &element.value) {
            (_, Some(value)) => format!(" = {}", quote_short(value, 200)),
            (Some(on), _) => format!(" = {}checked", if on { "" } else { "not " }),
            _ => String::new(),
        };
        let role = if element.role.is_text() { "" } else { element.role.word() };
        format!("{role} {}{state}", quote_short(&element.label, PIECE_CHARS)).trim().to_owned()
    };
    let lines = showing(snapshot).map(|it| Line { text: line(it), elements: vec![it] });
    page(snapshot, text_within(goal, &Vec::from_iter(lines), STATE_BYTES))
}

/// The title and the static text alone. Fields and the address hold what the user supplied.
pub fn describe_text(goal: &str, snapshot: &Snapshot) -> Value {
    let texts: Vec<_> = showing(snapshot).filter(|element| element.role.is_text()).collect();
    json!({"title": prefix(&snapshot.title, 200), "text": text_within(goal, &lines(&texts), TEXT_BYTES)})
}

pub fn showing(snapshot: &Snapshot) -> impl Iterator<Item = &Element> {
    snapshot.elements.iter().filter(|it| it.visibility != Visibility::Folded && !it.is_layout)
}

pub fn page(snapshot: &Snapshot, text: String) -> Value {
    let mut page = json!({"title": prefix(&snapshot.title, 200), "text": text});
    match &snapshot.url {
        Some(url) => page["url"] = prefix(url, 300).into(),
        None => page["app"] = prefix(&snapshot.app, 100).into(),
    }
    page
}
