//! The one matcher. Input, `find`, `waitFor` and `expect` all find their elements here.

use std::collections::HashSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::element::{Element, Entry, Visibility};
use super::pattern::Pattern;
use super::query::{Step, TextTest};
use super::role::Role;
use super::snapshot::Snapshot;
use super::text::{has_phrase, list, quote_short, suggestion};
use crate::failure::{Cause, Failure, Result, bail, fault};

/// Every term that is given must hold.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Selector {
    /// The element's number. The other terms must then agree with that element.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    /// The whole label.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional, type = "string | RegExp"))]
    pub label: Option<Pattern>,
    /// A part of the label or of the value.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional, type = "string | RegExp"))]
    pub text: Option<Pattern>,
    /// The macOS identifier or the DOM id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// In a tab, a CSS selector.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub css: Option<String>,
    /// In a tab, its `data-testid`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_id: Option<String>,
    /// The identities of the elements that `css` and `test_id` allow, which only the page can tell.
    #[serde(skip)]
    pub allowed: Option<HashSet<u64>>,
    /// Whole words in the element's row or card.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near: Option<String>,
    /// An element that it is inside.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional, type = "number | Selector | UiElement"))]
    pub within: Option<Box<Selector>>,
    /// Which of the matches, from 0. Static text is not counted where a control matches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nth: Option<usize>,
}

impl Selector {
    pub fn validate(&self) -> Result<()> {
        if let Some(role) = &self.role
            && !role.starts_with("AX")
            && Role::known(role).is_none()
        {
            bail!(
                InvalidArgument,
                "Unknown role {}. Use a name from the tree, such as AXButton, or a word: button, \
                 link, textbox, checkbox, radio, combobox, slider, tab, menuitem, row, cell, text.",
                quote_short(role, 40)
            );
        }
        if self.index.is_some() && self.nth.is_some() {
            bail!(InvalidArgument, "index is an element's number, so nth cannot go with it.");
        }
        match &self.within {
            Some(container) => container.validate_as_target(),
            None => Ok(()),
        }
    }

    /// A selector that is to stand for one element must say something about that element.
    pub fn validate_as_target(&self) -> Result<()> {
        if self.index.is_none()
            && self.role.is_none()
            && self.label.is_none()
            && self.text.is_none()
            && self.id.is_none()
            && !self.asks_page()
        {
            bail!(
                InvalidArgument,
                "{self} could match anything. Give it a role, label, text, id or css."
            );
        }
        self.validate()
    }

    /// Whether it has a term that only a page can decide.
    pub fn asks_page(&self) -> bool {
        self.css.is_some() || self.test_id.is_some()
    }

    /// Whether it has only terms that a page can decide, so that no read is needed.
    pub fn is_only_for_page(&self) -> bool {
        let rest = Self { id: None, css: None, test_id: None, allowed: None, ..self.clone() };
        rest == Self::default() && (self.asks_page() || self.id.is_some())
    }

    /// Whether it gives a label as it is written, and at most a role besides.
    pub fn is_only_name(&self) -> bool {
        let rest = Self { label: None, role: None, ..self.clone() };
        rest == Self::default() && self.label.as_ref().and_then(Pattern::literal).is_some()
    }

    /// The terms that a page can decide, as a query's steps.
    pub fn page_steps(&self) -> Vec<Step> {
        let attribute = |name: &str, value: &Option<String>| {
            Some(Step::Attribute { name: name.into(), text: TextTest::Whole(value.clone()?) })
        };
        let css = self.css.as_ref().map(|css| Step::Selector { source: css.clone() });
        let mut terms = [css, attribute("data-testid", &self.test_id), attribute("id", &self.id)]
            .into_iter()
            .flatten();
        let first = terms.next();
        first.into_iter().chain(terms.map(|term| Step::And { steps: vec![term] })).collect()
    }

    /// Every match in reading order, those in closed menus included.
    pub fn find<'a>(&self, elements: &'a [Element]) -> Result<Vec<&'a Element>> {
        Ok(self.positions(elements)?.into_iter().map(|at| &elements[at]).collect())
    }

    /// The matches that are not in a closed menu.
    pub fn find_showing<'a>(&self, elements: &'a [Element]) -> Result<Vec<&'a Element>> {
        let mut found = self.find(elements)?;
        found.retain(|element| element.visibility != Visibility::Folded);
        Ok(found)
    }

    /// The matches that input could mean.
    pub fn find_best<'a>(&self, elements: &'a [Element]) -> Result<Vec<&'a Element>> {
        let best = self.best(self.positions(elements)?, elements);
        Ok(best.into_iter().map(|at| &elements[at]).collect())
    }

    /// The one element that input should go to.
    pub fn pick<'a>(&self, elements: &'a [Element]) -> Result<Option<&'a Element>> {
        let best = self.best(self.positions(elements)?, elements);
        Ok(self.only(&best, elements)?.map(|at| &elements[at]))
    }

    fn positions(&self, elements: &[Element]) -> Result<Vec<usize>> {
        let nearness = self.near.as_deref().map(|words| Nearness::new(words, elements));
        let mut found = Vec::new();
        for at in self.scope(elements)? {
            let element = &elements[at];
            let is_described = self.is_kind(element) && self.has_words(at, elements)?;
            if is_described && nearness.as_ref().is_none_or(|near| near.holds(element)) {
                found.push(at);
            }
        }
        Ok(match self.nth {
            Some(nth) => self.best(found, elements).into_iter().skip(nth).take(1).collect(),
            None => found,
        })
    }

    /// Whether the terms that no text decides hold.
    fn is_kind(&self, element: &Element) -> bool {
        self.index.is_none_or(|index| index == element.index)
            && self.has_role(element)
            && self.allowed.as_ref().is_none_or(|allowed| allowed.contains(&element.identity))
            && self.id.as_ref().is_none_or(|id| element.fits(|element| element.id == *id))
    }

    /// A row or cell that is asked for as such goes by what is inside it, if it has no label.
    fn has_words(&self, at: usize, elements: &[Element]) -> Result<bool> {
        let own = &elements[at];
        let is_holder = matches!(own.role, Role::Row | Role::Cell) && own.label.is_empty();
        let inside = if is_holder && self.role.is_some() { own.descendants } else { 0 };
        for element in elements[at..].iter().take(1 + inside) {
            // A caller may go by what it was shown, or by text of which masking hides a part.
            if self.describes(element)?
                || (element.unmasked.is_some()
                    && element.unmasked().compare(|real| self.describes(real))?)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn seeks_text(&self) -> bool {
        self.label.is_some() || self.text.is_some()
    }

    /// Whether it could mean an item of a closed menu.
    pub fn may_mean_menu_item(&self) -> bool {
        self.role.as_ref().is_none_or(|role| Role::MenuItem.answers_to(role))
    }

    fn describes(&self, element: &Element) -> Result<bool> {
        // Where a label may be the content, typing changes it under an element that was found.
        let is_label_fixed = self.index.is_none() || !element.label_may_be_value;
        if let Some(label) = &self.label
            && is_label_fixed
            && !label.matches_whole(&element.label)?
        {
            return Ok(false);
        }
        let Some(text) = &self.text else { return Ok(true) };
        match &element.value {
            Some(value) if text.is_in(value)? => Ok(true),
            _ => text.is_in(&element.label),
        }
    }

    fn has_role(&self, element: &Element) -> bool {
        match self.role.as_deref() {
            Some("columnheader") => element.entry == Entry::ColumnHeader,
            role => role.is_none_or(|role| element.role.answers_to(role)),
        }
    }

    /// The positions that `within` leaves.
    fn scope(&self, elements: &[Element]) -> Result<Range<usize>> {
        let Some(within) = &self.within else { return Ok(0..elements.len()) };
        let mut containers = within.positions(elements)?;
        containers.retain(|&at| elements[at].descendants > 0);
        let container = within.only(&containers, elements)?;
        Ok(container.map_or(0..0, |at| at + 1..at + 1 + elements[at].descendants))
    }

    /// Controls win over static text. A command in a closed menu must be asked for by its role,
    /// or it would stand in for a button that is yet to appear.
    fn best(&self, mut found: Vec<usize>, elements: &[Element]) -> Vec<usize> {
        let is_folded = |at: usize| elements[at].visibility == Visibility::Folded;
        let rank = |at: usize| {
            let Element { covered, label_is_guess, is_layout, .. } = elements[at];
            let is_guess = label_is_guess && self.seeks_text();
            // Among rows or cells, those that can be pressed are no better than the rest.
            let is_part =
                matches!(elements[at].role, Role::Row | Role::Cell) && self.role.is_some();
            let is_inert = !elements[at].is_control() && !is_part;
            (
                is_folded(at),
                covered && self.nth.is_none(),
                is_guess,
                is_inert,
                is_layout && !is_part,
            )
        };
        found.retain(|&at| self.role.is_some() || self.index.is_some() || !is_folded(at));
        let best = found.iter().map(|&at| rank(at)).min();
        found.retain(|&at| Some(rank(at)) == best);
        // A tab and the link that fills it are one thing.
        found.dedup_by(|inner, outer| {
            let (own, around) = (&elements[*inner], &elements[*outer]);
            own.site.is_some()
                && around.descendants == 1
                && *inner == *outer + 1
                && own.label == around.label
        });
        found
    }

    fn only(&self, found: &[usize], elements: &[Element]) -> Result<Option<usize>> {
        self.ensure_single(&found.iter().map(|&at| &elements[at]).collect::<Vec<_>>())?;
        Ok(found.first().copied())
    }

    pub fn ensure_single(&self, found: &[&Element]) -> Result<()> {
        if found.len() > 1 {
            bail!(
                SeveralElements,
                "{self} matches {} elements; nothing was sent: {}.",
                found.len(),
                list(found.iter().map(|element| element.title()), "; ")
            );
        }
        Ok(())
    }

    pub fn not_found(&self, snapshot: &Snapshot, waited_ms: u128) -> Failure {
        if let Some(why) = &snapshot.degraded {
            return fault!(
                NoSuchElement,
                "Nothing matched {self}, because the read is degraded: {why}"
            );
        }
        if let Some(why) = &snapshot.partial {
            let message = format!("Nothing matched {self}, but the read is partial: {why}");
            // The next step is the one that would get the rest.
            let cause = if why.cause == Cause::ListUnread {
                Cause::NotAmongRead
            } else {
                Cause::NoSuchElement
            };
            return Failure::new(cause, message);
        }
        let has_option = |popup: &&Element| {
            let wanted = self.label.as_ref().or(self.text.as_ref()).and_then(Pattern::literal);
            popup.options.iter().any(|option| Some(option.as_str()) == wanted)
        };
        if let Some(popup) = snapshot.elements.iter().find(has_option) {
            return fault!(
                IsOption,
                "Nothing matched {self}, but {} has such an option.",
                popup.title()
            );
        }
        let of_role = snapshot.elements.iter().filter(|element| self.has_role(element));
        let labels: Vec<_> = of_role.map(|element| element.label.as_str()).collect();
        let hint = match self.label.as_ref().or(self.text.as_ref()).and_then(Pattern::literal) {
            Some(wanted) if !labels.contains(&wanted) => suggestion(wanted, labels),
            _ => String::new(),
        };
        let gaps = snapshot.gaps.iter().filter(|_| self.seeks_text());
        let unread: String = gaps.map(|gap| format!(" Not read: {gap}")).collect();
        fault!(NoSuchElement, "Nothing matched {self} within {waited_ms} ms.{hint}{unread}")
    }
}

/// Which elements have some words in their row or card.
struct Nearness {
    /// How many elements before each position show the words.
    showing_before: Vec<usize>,
}

impl Nearness {
    fn new(words: &str, elements: &[Element]) -> Self {
        let mut showing_before = vec![0];
        for (at, element) in elements.iter().enumerate() {
            let shows = element.fits(|element| {
                let texts = [Some(element.label.as_str()), element.value.as_deref()];
                texts.into_iter().flatten().any(|text| has_phrase(text, words))
            });
            showing_before.push(showing_before[at] + usize::from(shows));
        }
        Self { showing_before }
    }

    fn holds(&self, element: &Element) -> bool {
        let is_in_row =
            |row: &Range<usize>| self.showing_before[row.end] > self.showing_before[row.start];
        element.row.as_ref().is_some_and(is_in_row)
    }
}

impl std::fmt::Display for Selector {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let terms = [
            self.index.map(|index| format!("index: {index}")),
            self.role.as_ref().map(|role| format!("role: {}", quote_short(role, 80))),
            self.label.as_ref().map(|label| format!("label: {label}")),
            self.text.as_ref().map(|text| format!("text: {text}")),
            self.id.as_ref().map(|id| format!("id: {}", quote_short(id, 80))),
            self.css.as_ref().map(|css| format!("css: {}", quote_short(css, 120))),
            self.test_id.as_ref().map(|id| format!("testId: {}", quote_short(id, 80))),
            self.near.as_ref().map(|near| format!("near: {}", quote_short(near, 80))),
            self.within.as_ref().map(|within| format!("within: {within}")),
            self.nth.map(|nth| format!("nth: {nth}")),
        ];
        write!(f, "{{{}}}", terms.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
