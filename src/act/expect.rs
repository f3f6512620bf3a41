//! Exact conditions for success: the only thing that can make a run `verified`.

use serde::Deserialize;

use crate::error::{Result, bail};
use crate::ui::{Element, Selector, Snapshot, Visibility};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Expect {
    pub role: Option<String>,
    pub label_equals: Option<String>,
    pub value_equals: Option<String>,
    pub text: Option<String>,
    pub url: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Check {
    Holds,
    Fails,
    /// It would hold for one of several matching elements.
    Ambiguous,
}

impl Expect {
    fn selector(&self) -> Selector {
        Selector {
            role: self.role.clone(),
            label: self.label_equals.clone(),
            ..Selector::default()
        }
    }

    pub fn validate(&self) -> Result<()> {
        let phrases = [&self.label_equals, &self.text, &self.url];
        if phrases.into_iter().flatten().any(|phrase| phrase.trim().is_empty()) {
            bail!(InvalidArgument, "expect's labelEquals, text and url cannot be blank.");
        }
        let is_testable = match (&self.role, &self.label_equals, &self.value_equals) {
            (_, Some(_), _) | (Some(_), _, Some(_)) => true,
            (None, None, None) => self.text.is_some() || self.url.is_some(),
            _ => false,
        };
        if !is_testable {
            bail!(
                InvalidArgument,
                "expect needs text, url, labelEquals, or a role together with valueEquals."
            );
        }
        self.selector().validate()
    }

    pub fn holds(&self, snapshot: &Snapshot) -> bool {
        self.check(snapshot) == Check::Holds
    }

    pub(super) fn check(&self, snapshot: &Snapshot) -> Check {
        let showing =
            || snapshot.elements.iter().filter(|element| element.visibility != Visibility::Folded);
        // What we typed ourselves proves nothing.
        let shows = |text: &String| {
            let labels = showing()
                .filter(|element| !element.label_may_be_value)
                .map(|element| element.label.as_str());
            labels.chain([snapshot.title.as_str()]).collect::<Vec<_>>().join(" ").contains(text)
        };
        let is_at =
            |url: &String| snapshot.url.as_ref().is_some_and(|current| is_in_address(url, current));
        if snapshot.degraded.is_some()
            || !self.text.iter().all(shows)
            || !self.url.iter().all(is_at)
        {
            return Check::Fails;
        }
        if self.role.is_none() && self.label_equals.is_none() {
            return Check::Holds;
        }
        let mut found = self.selector().find(&snapshot.elements);
        found.retain(|element| element.visibility != Visibility::Folded);
        if found.iter().any(|element| element.is_control()) {
            found.retain(|element| element.is_control());
        }
        match (found.iter().any(|element| self.has_value(element)), found.len()) {
            (false, _) => Check::Fails,
            (true, 1) => Check::Holds,
            (true, _) => Check::Ambiguous,
        }
    }

    fn has_value(&self, element: &Element) -> bool {
        let Some(wanted) = self.value_equals.as_deref() else { return true };
        match element.checked {
            Some(true) => matches!(wanted, "1" | "true"),
            Some(false) => matches!(wanted, "0" | "false"),
            None if element.role.is_text()
                || (element.role.is_choice() && element.value.is_none()) =>
            {
                element.label == wanted
            }
            None => element.value.as_deref() == Some(wanted),
        }
    }
}

/// A path inside the query, as in `/login?next=/settings`, is where we are not yet.
fn is_in_address(part: &str, address: &str) -> bool {
    let is_in_query =
        |at: usize| address[..at].rsplit('#').next().is_some_and(|before| before.contains('?'));
    address.match_indices(part).any(|(at, _)| !(part.starts_with('/') && is_in_query(at)))
}
