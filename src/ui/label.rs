//! Finding an element or a menu entry by its whole label, as a person would write it.

use super::element::Element;
use super::text::{plain_label, quote_short};
use crate::failure::{Failure, fault};

/// The candidates that `description` names by their whole label, as in "the Name field".
pub fn match_whole_label<'a>(
    description: &str,
    candidates: impl IntoIterator<Item = &'a Element>,
) -> Vec<&'a Element> {
    let whole = plain_label(description);
    let readings = [whole.as_str(), whole.strip_prefix("the ").unwrap_or(&whole)];
    let names = |element: &Element| {
        let label = plain_label(&element.label);
        let rest_is_role = |rest: &str| {
            let rest = rest.trim_start_matches(['"', '\'', '”']);
            rest.is_empty()
                || rest.strip_prefix(' ').is_some_and(|word| element.role.answers_to(word))
        };
        !label.is_empty()
            && readings.iter().any(|reading| {
                let unquoted = reading.trim_start_matches(['"', '\'', '“']);
                [*reading, unquoted]
                    .iter()
                    .any(|text| text.strip_prefix(&label).is_some_and(rest_is_role))
            })
    };
    let mut found: Vec<_> = candidates.into_iter().filter(|element| element.fits(names)).collect();
    // "Name:" means that label rather than "Name", but "Name" could mean either.
    if found
        .iter()
        .any(|element| element.label == description && element.label.ends_with([':', '…', '.']))
    {
        found.retain(|element| element.label == description);
    }
    found
}

/// The only entry with this name, preferring the exact spelling.
pub fn entry_named<'a>(
    entries: impl Iterator<Item = &'a Element>,
    name: &str,
) -> Option<&'a Element> {
    let plain = plain_label(name);
    let mut alike: Vec<_> =
        entries.filter(|entry| entry.fits(|entry| plain_label(&entry.label) == plain)).collect();
    if alike.len() > 1 {
        alike.retain(|entry| entry.fits(|entry| entry.label == name));
    }
    (alike.len() == 1).then(|| alike[0])
}

pub fn no_entry<'a>(name: &str, entries: impl Iterator<Item = &'a Element>) -> Failure {
    let labels = entries.filter(|entry| !entry.label.is_empty());
    let labels: Vec<_> = labels.map(|entry| quote_short(&entry.label, 40)).take(60).collect();
    let there = if labels.is_empty() {
        "none readable; try a screenshot".into()
    } else {
        labels.join(", ")
    };
    fault!(
        NotFound,
        "No single entry is named {}, so none was chosen. Entries: {there}.",
        quote_short(name, 80)
    )
}
