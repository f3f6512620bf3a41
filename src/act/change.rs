//! What a step changed, in a line, since a model can't see the window before it.

use std::collections::{HashMap, HashSet};

use super::describe::showing;
use crate::ui::text::quote_short;
use crate::ui::{Element, Snapshot};

const NAMED: usize = 4;
const CHARS: usize = 60;

pub fn between(before: &Snapshot, after: &Snapshot) -> String {
    if let Some(dialog) = &after.dialog {
        return format!("a dialog opened: {}", quote_short(&dialog.message, 200));
    }
    if after.opened.len() > before.opened.len() {
        return "another window opened".into();
    }
    let page = |snapshot: &Snapshot| snapshot.url.as_ref()?.split('#').next().map(str::to_owned);
    if page(before) != page(after) {
        return format!("went to the page {}", quote_short(&after.title, CHARS));
    }
    let (came, went) = (only_in(after, before), only_in(before, after));
    let now: HashSet<u64> = came.iter().map(|element| element.index).collect();
    let gone = went.into_iter().filter(|element| !now.contains(&element.index)).collect();
    let parts = [listed("now", came), listed("gone", gone)];
    match Vec::from_iter(parts.into_iter().flatten()).join("; ") {
        told if !told.is_empty() => told,
        _ if before.state_hash() != after.state_hash() => "things moved".into(),
        _ => "nothing visible changed".into(),
    }
}

/// Twins count, so that one more row of the same words is a change.
fn only_in<'a>(snapshot: &'a Snapshot, other: &Snapshot) -> Vec<&'a Element> {
    let mut unmatched = HashMap::<u64, isize>::new();
    for element in showing(other) {
        *unmatched.entry(element.state_hash()).or_default() += 1;
    }
    let is_new = |element: &&Element| {
        let left = unmatched.entry(element.state_hash()).or_default();
        *left -= 1;
        *left < 0 && (element.is_control() || !element.label.is_empty())
    };
    showing(snapshot).filter(is_new).collect()
}

fn listed(what: &str, elements: Vec<&Element>) -> Option<String> {
    let name = |element: &&Element| {
        let name = element.name_in_words(CHARS);
        match (element.checked, &element.value) {
            (Some(on), _) => format!("{name} {}checked", if on { "" } else { "not " }),
            (_, Some(value)) => format!("{name} = {}", quote_short(value, CHARS)),
            _ => name,
        }
    };
    let names = Vec::from_iter(elements.iter().take(NAMED).map(name)).join(", ");
    match elements.len() {
        0 => None,
        1..=NAMED => Some(format!("{what}: {names}")),
        count => Some(format!("{what}: {names} and {} more", count - NAMED)),
    }
}

#[cfg(test)]
mod tests {
    use crate::ui::outline::Window;

    #[test]
    fn a_change_is_told_by_what_came_and_went() {
        let table = [
            ("button Go\ncheckbox News !off", "nothing visible changed"),
            ("button Go\ncheckbox News !on", r#"now: checkbox "News" checked"#),
            ("button Go\ncheckbox News !off !offscreen", "things moved"),
            ("button Go\nbutton Go\ncheckbox News !off", r#"now: button "Go""#),
            ("text Sent", r#"now: text "Sent"; gone: button "Go", checkbox "News" not checked"#),
        ];
        for (after, expected) in table {
            let mut window = Window::new();
            let before = window.read("button Go\ncheckbox News !off");
            assert_eq!(super::between(&before, &window.read(after)), expected);
        }
    }
}
