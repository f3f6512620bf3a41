//! Elements, and the snapshot that holds one read of a window or page.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::text::{quote, quote_short};
use super::{Role, hash_of};

pub const MAX_ELEMENTS: usize = 50_000;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Element {
    /// The element's number. A surface leaves it 0.
    pub index: u64,
    pub role: Role,
    pub actions: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(rename = "enabled", serialize_with = "negated")]
    pub disabled: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expanded: Option<bool>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub selected: bool,
    /// The page has rejected its value.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub invalid: bool,
    /// What a pop-up offers, where that is known without opening it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    /// The row or nearby text that tells it from its twins.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub context: String,

    #[serde(skip)]
    pub depth: usize,
    /// Screen points in an app, viewport pixels in a tab.
    #[serde(skip)]
    pub frame: Option<Rect>,
    #[serde(skip)]
    pub visibility: Visibility,
    /// Equal across reads for the same element, and for twins that nothing tells apart.
    #[serde(skip)]
    pub identity: u64,
    /// It has twins or sits in a row, so the app may reuse it for other content.
    #[serde(skip)]
    pub repeated: bool,
    /// The macOS driver's indentation puts it in a row that has no element of its own.
    #[serde(skip)]
    pub in_row: bool,
    /// The driver may have put its content where its label belongs.
    #[serde(skip)]
    pub label_may_be_value: bool,
    /// It looks like a password field on a platform that marks none.
    #[serde(skip)]
    pub presumed_password: bool,
    /// The platform marks no password fields, so this could be one whatever it looks like.
    #[serde(skip)]
    pub could_be_password: bool,
    /// The caller named no target, and this is the field that was last used.
    #[serde(skip)]
    pub implied: bool,
    /// The part of its text by which the caller named it. One row may hold several choices.
    #[serde(skip)]
    pub named_words: Option<String>,
    /// A password field holds something.
    #[serde(skip)]
    pub filled: bool,
    /// And shows it as text.
    #[serde(skip)]
    pub revealed: bool,
    #[serde(skip)]
    pub in_web_content: bool,
    /// The page's own words for what a field takes: its type, name and autocomplete hint.
    #[serde(skip)]
    pub purpose: String,
    /// The label of the button that Return in this field would press.
    #[serde(skip)]
    pub submits: Option<String>,
    /// The site of the frame that holds it. `None` in an app.
    #[serde(skip)]
    pub site: Option<Arc<str>>,
    #[serde(skip)]
    pub locator: Locator,
}

fn negated<S: serde::Serializer>(value: &bool, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(!value)
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Visibility {
    #[default]
    OnScreen,
    OffScreen,
    /// Inside a closed menu: found by a query or selector, never listed unasked.
    Folded,
}

/// How a surface finds the element again.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum Locator {
    #[default]
    None,
    Token(String),
    MenuPath(Vec<String>),
    Node {
        document: u64,
        id: u64,
    },
}

impl Element {
    pub const MIXED: &str = "mixed";

    pub fn is_password(&self) -> bool {
        self.role == Role::SecureTextField || self.presumed_password
    }

    /// A checkbox that is neither on nor off.
    pub fn is_mixed(&self) -> bool {
        self.checked.is_some() && self.value.as_deref() == Some(Self::MIXED)
    }

    pub fn is_control(&self) -> bool {
        self.role.is_control() || self.actions.iter().any(|action| action == "AXPress")
    }

    /// Whether input could reach it now.
    pub fn is_usable(&self) -> bool {
        self.is_control() && !self.disabled && self.visibility != Visibility::Folded
    }

    /// Its content, from wherever the driver reported it.
    pub fn content(&self) -> Option<&str> {
        self.value.as_deref().or(self.label_may_be_value.then_some(&self.label))
    }

    /// Whether its label or value holds `needle`.
    pub fn shows(&self, needle: &str) -> bool {
        self.label.contains(needle) || self.value.as_ref().is_some_and(|v| v.contains(needle))
    }

    /// Whether any of its text holds `query`, which must be in lower case.
    pub fn matches_query(&self, query: &str) -> bool {
        let texts = [&self.label, &self.context, self.role.name()].into_iter();
        texts.chain(self.value.as_deref()).any(|text| text.to_lowercase().contains(query))
    }

    /// Number, role and label, for messages.
    pub fn title(&self) -> String {
        let mut title = format!("{} {}", self.index, self.role.name());
        if !self.label.is_empty() {
            title = format!("{title} {}", quote_short(&self.label, 80));
        }
        if !self.context.is_empty() {
            title = format!("{title} near {}", quote_short(&self.context, 80));
        }
        title
    }

    /// Changes whenever anything that a read shows of it does.
    pub fn state_hash(&self) -> u64 {
        let flags =
            (self.disabled, self.checked, self.expanded, self.selected, self.filled, self.invalid);
        hash_of((&self.role, &self.label, &self.value, &self.options, flags))
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    #[serde(alias = "w")]
    pub width: f64,
    #[serde(alias = "h")]
    pub height: f64,
}

impl Rect {
    pub fn centre(&self) -> Point {
        Point { x: self.x + self.width / 2.0, y: self.y + self.height / 2.0 }
    }

    pub fn contains(&self, point: Point) -> bool {
        (self.x..self.x + self.width).contains(&point.x)
            && (self.y..self.y + self.height).contains(&point.y)
    }

    /// The part that is also in `other`.
    pub fn clipped_to(&self, other: &Rect) -> Option<Rect> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let width = (self.x + self.width).min(other.x + other.width) - x;
        let height = (self.y + self.height).min(other.y + other.height) - y;
        (width > 0.0 && height > 0.0).then_some(Rect { x, y, width, height })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WindowId {
    pub pid: u32,
    pub window_id: u64,
}

impl WindowId {
    /// The call that selects this window.
    pub fn call(&self) -> String {
        format!("cua.getWindow({}, {})", self.pid, self.window_id)
    }
}

/// A window or tab that appeared beside the one being read.
#[derive(Debug, Clone, PartialEq)]
pub enum Opened {
    Window { id: WindowId, title: String },
    Tab { id: String, url: String },
}

impl std::fmt::Display for Opened {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Window { id, title } => {
                write!(f, "Opened window {}: {}", quote_short(title, 100), id.call())
            }
            Self::Tab { id, url } => {
                write!(f, "Opened tab {}: cua.getTab({})", quote_short(url, 200), quote(id))
            }
        }
    }
}

/// A tool that a page declares through WebMCP.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PageTool {
    pub name: String,
    pub description: String,
    pub input_schema: serde_json::Value,
    pub read_only: bool,
    pub consequential: bool,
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
    pub partial: Option<String>,
    /// Why the elements cannot be trusted to describe the window at all.
    pub degraded: Option<String>,
    pub opened: Vec<Opened>,
    /// A secret was masked in it, so a screenshot could show that secret.
    pub showed_secret: bool,
}

impl Snapshot {
    pub fn element(&self, index: u64) -> Option<&Element> {
        self.elements.iter().find(|element| element.index == index)
    }

    /// Changes whenever the content or the scroll position does.
    pub fn state_hash(&self) -> u64 {
        self.elements.iter().fold(hash_of((&self.title, &self.url)), |hash, element| {
            let top = element.frame.map(|frame| frame.y as i64);
            hash_of((hash, element.state_hash(), element.visibility, top))
        })
    }
}
