//! Finding elements without a model: exact selectors and whole-label descriptions.

use serde::Deserialize;

use super::text::{list, plain_label, quote_short, suggestion};
use super::{Element, Role, Snapshot, Visibility};
use crate::error::{Error, Result, bail, fault};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Selector {
    pub role: Option<String>,
    pub label: Option<String>,
    pub text: Option<String>,
    pub nth: Option<usize>,
}

impl Selector {
    pub fn validate(&self) -> Result<()> {
        match &self.role {
            Some(role) if !role.starts_with("AX") && Role::known(role).is_none() => bail!(
                InvalidArgument,
                "Unknown role {}. Use a name from the tree, such as AXButton, or a word: button, \
                 link, textbox, checkbox, radio, combobox, slider, tab, menuitem, row, cell, text.",
                quote_short(role, 40)
            ),
            _ => Ok(()),
        }
    }

    fn matches(&self, element: &Element) -> bool {
        self.role.as_ref().is_none_or(|role| element.role.answers_to(role))
            && self.label.as_ref().is_none_or(|label| element.label == *label)
            && self.text.as_ref().is_none_or(|text| element.shows(text))
    }

    fn nth_of<'a>(&self, found: Vec<&'a Element>) -> Vec<&'a Element> {
        match self.nth {
            Some(nth) => found.into_iter().skip(nth).take(1).collect(),
            None => found,
        }
    }

    pub fn find<'a>(&self, elements: &'a [Element]) -> Vec<&'a Element> {
        self.nth_of(elements.iter().filter(|element| self.matches(element)).collect())
    }

    /// The one element that input should go to. Controls win over static text. A command in a
    /// closed menu must be asked for by its role, or it would stand in for a button yet to appear.
    pub fn pick<'a>(&self, elements: &'a [Element]) -> Result<Option<&'a Element>> {
        let is_folded = |element: &Element| element.visibility == Visibility::Folded;
        let rank = |element: &Element| (is_folded(element), !element.is_control());
        let mut found: Vec<_> = elements.iter().filter(|element| self.matches(element)).collect();
        found.retain(|element| self.role.is_some() || !is_folded(element));
        let best = found.iter().map(|element| rank(element)).min();
        found.retain(|element| Some(rank(element)) == best);
        match self.nth_of(found)[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            ref several => bail!(
                Ambiguous,
                "{self} matches {} elements; nothing was sent. Use a number or add nth: {}.",
                several.len(),
                list(several.iter().map(|element| element.title()), "; ")
            ),
        }
    }

    pub fn not_found(&self, snapshot: &Snapshot, waited_ms: u128) -> Error {
        if let Some(why) = &snapshot.degraded {
            return fault!(NotFound, "Nothing matched {self}, because the read is degraded: {why}");
        }
        let labels = snapshot
            .elements
            .iter()
            .filter(|element| self.role.as_ref().is_none_or(|role| element.role.answers_to(role)))
            .map(|element| element.label.as_str());
        let wanted = self.label.as_ref().or(self.text.as_ref());
        let hint = wanted.map_or_else(String::new, |wanted| suggestion(wanted, labels));
        fault!(
            NotFound,
            "Nothing matched {self} within {waited_ms} ms.{hint} getAXState() shows what is there."
        )
    }
}

impl std::fmt::Display for Selector {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let texts = [("role", &self.role), ("label", &self.label), ("text", &self.text)];
        let parts: Vec<_> = texts
            .into_iter()
            .filter_map(|(key, text)| Some(format!("{key}: {}", quote_short(text.as_ref()?, 80))))
            .chain(self.nth.map(|nth| format!("nth: {nth}")))
            .collect();
        write!(f, "{{{}}}", parts.join(", "))
    }
}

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
    let mut found: Vec<_> = candidates.into_iter().filter(|element| names(element)).collect();
    // "Name:" means that label rather than "Name", but "Name" could mean either.
    if found
        .iter()
        .any(|element| element.label == description && element.label.ends_with([':', '…', '.']))
    {
        found.retain(|element| element.label == description);
    }
    found
}
