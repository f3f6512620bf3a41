//! A snapshot as a model is shown it, within a budget.

use serde_json::{Value, json};

use crate::ui::text::{prefix, quote_short};
use crate::ui::{Element, Snapshot, Visibility};

const TEXT_BYTES: usize = 10_000;
pub const CONTROL_BYTES: usize = 12_000;

/// The shown text and the state of the fields, on-screen parts first when space runs out.
pub fn describe_state(snapshot: &Snapshot) -> Value {
    let line = |element: &Element| {
        let state = match (element.checked, &element.value) {
            (_, Some(value)) => format!(" = {}", quote_short(value, 200)),
            (Some(on), _) => format!(" = {}checked", if on { "" } else { "not " }),
            _ => String::new(),
        };
        let role = if element.role.is_text() { "" } else { element.role.word() };
        format!("{role} {}{state}", quote_short(&element.label, 500)).trim().to_owned()
    };
    page(snapshot, within(&showing(snapshot), TEXT_BYTES + CONTROL_BYTES, line, String::len))
}

/// The title and the static text alone. Fields and the address hold what the user supplied.
pub fn describe_text(snapshot: &Snapshot) -> Value {
    let mut texts = showing(snapshot);
    texts.retain(|element| element.role.is_text());
    json!({"title": prefix(&snapshot.title, 200), "text": text_lines(&texts).join("\n")})
}

fn showing(snapshot: &Snapshot) -> Vec<&Element> {
    snapshot
        .elements
        .iter()
        .filter(|it| it.visibility != Visibility::Folded && !it.is_layout)
        .collect()
}

pub fn text_lines(texts: &[&Element]) -> Vec<String> {
    within(texts, TEXT_BYTES, |text| prefix(&text.label, 500).to_owned(), String::len)
}

pub fn page(snapshot: &Snapshot, lines: Vec<String>) -> Value {
    let mut page = json!({"title": prefix(&snapshot.title, 200), "text": lines.join("\n")});
    match &snapshot.url {
        Some(url) => page["url"] = prefix(url, 300).into(),
        None => page["app"] = prefix(&snapshot.app, 100).into(),
    }
    page
}

pub fn within<T>(
    elements: &[&Element],
    budget: usize,
    show: impl Fn(&Element) -> T,
    size: impl Fn(&T) -> usize,
) -> Vec<T> {
    let mut order: Vec<usize> = (0..elements.len()).collect();
    order.sort_by_key(|&i| (!elements[i].role.is_editable(), elements[i].visibility));
    let mut used = 0;
    let shown = order.into_iter().map(|i| (i, show(elements[i])));
    let mut kept: Vec<_> = shown
        .take_while(|(_, item)| {
            used += size(item) + 2;
            used <= budget
        })
        .collect();
    kept.sort_by_key(|(i, _)| *i);
    kept.into_iter().map(|(_, item)| item).collect()
}
