//! One read of a window or page.

use std::sync::Arc;

use serde::Serialize;

use super::element::Element;
use super::geometry::Rect;
use super::happening::Happening;
use super::hash::hash_of;
use super::outside::Outside;
use crate::failure::Failure;
use crate::place::{Place, WindowId};

/// A page's alert, confirmation or prompt, which stops the page until it is answered.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Dialog {
    #[serde(rename = "type")]
    pub kind: DialogKind,
    pub message: String,
    #[serde(rename = "defaultValue")]
    pub default_text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    BeforeUnload,
}

impl std::fmt::Display for DialogKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// A tool that a page declares through WebMCP.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct PageTool {
    pub name: String,
    pub description: String,
    #[cfg_attr(test, ts(type = "object | null"))]
    pub input_schema: serde_json::Value,
    pub read_only: bool,
    pub consequential: bool,
    /// It is meant for the page's developers, and is not offered to Jev.
    pub debugging: bool,
    /// What it returns may have been written by anyone.
    pub untrusted_content: bool,
}

/// One read, in reading order.
#[derive(Debug, Clone, Default)]
pub struct Snapshot {
    pub id: String,
    pub title: String,
    pub app: String,
    pub window: Option<WindowId>,
    pub url: Option<String>,
    pub site: Option<Arc<str>>,
    /// What a screenshot of it would cover, in the units of [`Element::frame`].
    pub bounds: Option<Rect>,
    pub elements: Vec<Element>,
    pub tools: Vec<PageTool>,
    pub can_go_back: bool,
    /// Why some elements may be missing.
    pub partial: Option<Failure>,
    /// Content that is on screen, and that the elements do not have.
    pub gaps: Vec<Failure>,
    /// Why the elements cannot be trusted to describe the window at all.
    pub degraded: Option<Failure>,
    /// The dialog that keeps the page from being read.
    pub dialog: Option<Dialog>,
    /// Windows and tabs that have appeared beside this one.
    pub opened: Vec<Place>,
    pub happenings: Vec<Happening>,
    /// A secret was masked in it, so a screenshot could show that secret.
    pub showed_secret: bool,
    /// The read as it really was, if masking has changed it.
    pub unmasked: Option<Outside<Arc<Snapshot>>>,
}

impl Snapshot {
    pub fn element(&self, index: u64) -> Option<&Element> {
        self.elements.iter().find(|element| element.index == index)
    }

    pub fn unmasked(&self) -> Outside<&Self> {
        match &self.unmasked {
            Some(unmasked) => unmasked.as_ref().map(|snapshot| &**snapshot),
            None => Outside::new(self),
        }
    }

    pub fn tool(&self, name: &str) -> Option<&PageTool> {
        self.tools.iter().find(|tool| tool.name == name)
    }

    /// Changes whenever the content or the scroll position does.
    pub fn state_hash(&self) -> u64 {
        self.elements.iter().fold(hash_of((&self.title, &self.url)), |hash, element| {
            let top = element.frame.map(|frame| frame.y as i64);
            let room = (element.has_more_above, element.has_more_below);
            hash_of((hash, element.state_hash(), element.visibility, top, room))
        })
    }
}
