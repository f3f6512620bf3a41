//! A search that a page carries out itself, with no read: a locator, or a `css` or `testId` term.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::element::Element;
use super::mask::{Maskable, Masker};
use super::outside::Outside;
use super::snapshot::Snapshot;
use super::text::list;
use crate::failure::{Failure, Result, bail, fault};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Query {
    pub steps: Vec<Step>,
    /// As its author wrote it, for messages.
    pub wording: String,
    /// How long its element is waited for.
    pub wait: Duration,
    /// Input does not wait for the element to be visible.
    pub is_forced: bool,
}

/// Each step takes the elements that the last one gave, at first the document, and gives others.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "by", rename_all = "camelCase")]
pub enum Step {
    /// CSS, or one of Playwright's other kinds of selector.
    Selector {
        source: String,
    },
    Role {
        role: String,
        name: Option<TextTest>,
        states: RoleStates,
    },
    Text {
        text: TextTest,
    },
    Label {
        text: TextTest,
    },
    Attribute {
        name: String,
        text: TextTest,
    },
    HasText {
        text: TextTest,
        holds: bool,
    },
    Has {
        steps: Vec<Step>,
        holds: bool,
    },
    Visible {
        holds: bool,
    },
    And {
        steps: Vec<Step>,
    },
    Or {
        steps: Vec<Step>,
    },
    /// From the end if it is negative.
    Nth {
        index: i32,
    },
    /// Goes into the one frame that has been found.
    Frame,
    /// Those that the latest read has no row for.
    Unlisted,
    /// The element that an earlier query gave this id.
    Same {
        id: u64,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum TextTest {
    /// In any case.
    Part(String),
    Whole(String),
    /// Its source and flags.
    RegExp(String, String),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RoleStates {
    pub checked: Option<bool>,
    pub disabled: Option<bool>,
    pub expanded: Option<bool>,
    pub pressed: Option<bool>,
    pub selected: Option<bool>,
    pub level: Option<u8>,
    pub include_hidden: Option<bool>,
}

/// What is wanted of each match.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Property {
    InnerText,
    TextContent,
    InnerHtml,
    Value,
    Attribute(String),
}

#[derive(Default)]
pub struct Matches {
    pub count: usize,
    /// The first few. They have no numbers, since no read has seen what stands around them.
    pub elements: Vec<Element>,
    /// The property of each, if one was asked for.
    pub values: Vec<Value>,
}

impl Query {
    /// Fails if the query, which is to stand for one element, has several.
    pub fn ensure_single(&self, matches: &Matches) -> Result<()> {
        if matches.count > 1 {
            bail!(
                SeveralMatches,
                "{self} matches {} elements; nothing was sent: {}.",
                matches.count,
                list(matches.elements.iter().map(Element::title), "; ")
            );
        }
        Ok(())
    }

    pub fn not_found(&self) -> Failure {
        fault!(NoSuchElement, "Nothing matched {self} within {} ms.", self.wait.as_millis())
    }
}

impl std::fmt::Display for Query {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.wording)
    }
}

impl Maskable for Matches {
    fn mask(&mut self, masker: &Masker) {
        // The elements come first, since one may turn out to hold a password.
        let read = Snapshot { elements: std::mem::take(&mut self.elements), ..Snapshot::default() };
        self.elements = masker.mask(Outside::new(read)).elements;
        self.values.mask(masker);
    }
}
