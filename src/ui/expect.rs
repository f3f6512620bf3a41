//! Exact conditions for success: the only thing that can make a run `verified`.

use std::ops::RangeInclusive;

use serde::Deserialize;

use super::address::is_in_address;
use super::element::{Element, Visibility};
use super::outside::Textless;
use super::pattern::Pattern;
use super::role::Role;
use super::selector::Selector;
use super::snapshot::Snapshot;
use super::text::{has_phrase, tokens};
use crate::failure::{Result, bail};

/// Every condition that is given must hold.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Expect {
    pub role: Option<String>,
    pub label_equals: Option<String>,
    pub value_equals: Option<String>,
    /// Whole words in one run of text that a person could see.
    pub text: Option<String>,
    /// Whole segments of the address.
    pub url: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Finding {
    Holds,
    Fails,
    /// It would hold for one of several matching elements.
    Ambiguous,
}

impl Textless for Finding {}

impl Expect {
    fn selector(&self) -> Selector {
        Selector {
            role: self.role.clone(),
            label: self.label_equals.clone().map(Pattern::Literal),
            ..Selector::default()
        }
    }

    pub fn validate(&self) -> Result<()> {
        let phrases = [&self.role, &self.label_equals, &self.text, &self.url];
        if phrases.into_iter().flatten().any(|phrase| phrase.trim().is_empty()) {
            bail!(InvalidArgument, "expect's role, labelEquals, text and url cannot be blank.");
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

    /// Checks every condition but `text`, for which only a surface can say what is really seen.
    pub fn check_state(&self, snapshot: &Snapshot) -> Finding {
        let is_at =
            |url: &String| snapshot.url.as_ref().is_some_and(|current| is_in_address(url, current));
        if snapshot.degraded.is_some() || !self.url.iter().all(is_at) {
            return Finding::Fails;
        }
        if self.role.is_none() && self.label_equals.is_none() {
            return Finding::Holds;
        }
        // A selector with no expression and no container cannot fail.
        let mut found = self.selector().find_best(&snapshot.elements).unwrap_or_default();
        found.retain(|element| element.visibility != Visibility::Folded);
        match (found.iter().any(|element| self.has_value(element)), found.len()) {
            (false, _) => Finding::Fails,
            (true, 1) => Finding::Holds,
            (true, _) => Finding::Ambiguous,
        }
    }

    fn has_value(&self, element: &Element) -> bool {
        let Some(wanted) = self.value_equals.as_deref() else { return true };
        match element.checked {
            _ if element.is_mixed() => wanted == Element::MIXED,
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

/// The positions of each stretch of elements whose labels, read as one run of text, hold `phrase`.
pub fn passages_with(phrase: &str, snapshot: &Snapshot) -> Vec<RangeInclusive<usize>> {
    // Links side by side, as in a menu, are not a sentence.
    let continues = |one: &Element, next: &Element| {
        next.continues_line && (one.role == Role::StaticText || next.role == Role::StaticText)
    };
    let wanted: Vec<_> = tokens(phrase).collect();
    let (mut passages, mut start) = (Vec::new(), 0);
    for run in snapshot.elements.chunk_by(continues) {
        match run {
            // What we typed ourselves proves nothing.
            [only] if only.visibility == Visibility::Folded || only.label_may_be_value => {}
            [only] if has_phrase(&only.label, phrase) => passages.push(start..=start),
            [_] => {}
            _ => {
                let words = |at: usize| tokens(&run[at].label).map(move |token| (at, token));
                let words: Vec<_> = (0..run.len()).flat_map(words).collect();
                for stretch in words.windows(wanted.len().max(1)) {
                    if stretch.iter().map(|(_, token)| token).eq(&wanted) {
                        passages.push(start + stretch[0].0..=start + stretch[stretch.len() - 1].0);
                    }
                }
            }
        }
        start += run.len();
    }
    passages
}
