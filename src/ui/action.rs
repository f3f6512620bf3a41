//! What can be done to a surface, and what is known afterwards.

use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::text::quote_short;
use super::{Chord, Element, Modifiers, Point};

/// Where pointer input goes.
#[derive(Debug, Clone, Copy)]
pub enum Spot<'a> {
    Element(&'a Element),
    /// Pixels of the latest screenshot.
    Point(Point),
}

#[derive(Debug, Clone, Copy)]
pub enum Action<'a> {
    Click(Spot<'a>, Click),
    Hover(Spot<'a>),
    Drag(Spot<'a>, Spot<'a>),
    /// Without a spot, the window or page as a whole.
    Scroll {
        at: Option<Spot<'a>>,
        direction: Direction,
        pages: f64,
    },
    SetValue(&'a Element, &'a str),
    /// Without an element, at the current focus. So too for `Paste` and `Key`.
    Type(Option<&'a Element>, &'a str),
    Paste(Option<&'a Element>, &'a str),
    Key(Option<&'a Element>, Chord),
    /// A byte range of the element's content.
    Select(&'a Element, &'a Range<usize>),
    Secondary(&'a Element, &'a str),
    Menu(&'a [String]),
    Activate,
    Back,
    SetFiles(&'a Element, &'a [PathBuf]),
    CallTool(&'a str, &'a serde_json::Value),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Click {
    pub button: Button,
    pub count: u8,
    pub modifiers: Modifiers,
}

impl Click {
    pub const PLAIN: Self = Self { button: Button::Left, count: 1, modifiers: Modifiers::NONE };
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Button {
    #[default]
    #[serde(alias = "l")]
    Left,
    #[serde(alias = "r")]
    Right,
    #[serde(alias = "m")]
    Middle,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    #[serde(alias = "u")]
    Up,
    #[serde(alias = "d")]
    Down,
    #[serde(alias = "l")]
    Left,
    #[serde(alias = "r")]
    Right,
}

impl Direction {
    pub fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }
}

impl std::fmt::Display for Direction {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// What `selectText` leaves behind.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Caret {
    #[default]
    Text,
    CursorBefore,
    CursorAfter,
}

impl<'a> Spot<'a> {
    pub fn element(self) -> Option<&'a Element> {
        match self {
            Self::Element(element) => Some(element),
            Self::Point(_) => None,
        }
    }

    fn title(self) -> String {
        match self {
            Self::Element(element) => element.title(),
            Self::Point(Point { x, y }) => format!("[{x}, {y}]"),
        }
    }
}

impl<'a> Action<'a> {
    pub fn element(&self) -> Option<&'a Element> {
        use Action::*;
        match *self {
            Click(spot, _) | Hover(spot) | Drag(spot, _) => spot.element(),
            Scroll { at, .. } => at.and_then(Spot::element),
            SetValue(element, _)
            | Select(element, _)
            | Secondary(element, _)
            | SetFiles(element, _) => Some(element),
            Type(element, _) | Paste(element, _) | Key(element, _) => element,
            Menu(_) | Activate | Back | CallTool(..) => None,
        }
    }

    /// The text that it enters.
    pub fn text(&self) -> Option<&'a str> {
        match *self {
            Self::SetValue(_, text) | Self::Type(_, text) | Self::Paste(_, text) => Some(text),
            _ => None,
        }
    }

    /// The method and its target. Entered text is never part of it.
    pub fn title(&self) -> String {
        use Action::*;
        let target = self.element().map(Element::title).unwrap_or_default();
        let title = match *self {
            Click(spot, _) => format!("click {}", spot.title()),
            Hover(spot) => format!("hover {}", spot.title()),
            Drag(from, to) => format!("drag {} to {}", from.title(), to.title()),
            Scroll { direction, .. } => format!("scroll {direction} {target}"),
            SetValue(..) => format!("setValue {target}"),
            Type(..) => format!("typeText {target}"),
            Paste(..) => format!("paste {target}"),
            // A password can be entered a key at a time.
            Key(Some(element), _) if element.is_password() => format!("pressKey {target}"),
            Key(_, chord) => format!("pressKey {chord}"),
            Select(..) => format!("selectText {target}"),
            Secondary(_, name) => format!("{} {target}", quote_short(name, 40)),
            Menu(path) => format!("menu {}", quote_short(&path.join(" > "), 120)),
            Activate => "activate".into(),
            Back => "back".into(),
            SetFiles(..) => format!("setFiles {target}"),
            CallTool(name, _) => format!("callTool {}", quote_short(name, 80)),
        };
        title.trim_end().to_owned()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Seen to have happened.
    Confirmed,
    /// Delivered, with nothing to read back. Normal for a click.
    Unverifiable,
    /// Delivered, but what was read back differs from what was sent.
    Partial,
    /// Delivered, but nothing seems to have changed.
    SuspectedNoop,
    /// It may or may not have been delivered.
    #[serde(other)]
    Unknown,
}

/// What is known about input that was not refused.
#[derive(Debug, Clone, Serialize)]
pub struct Receipt {
    /// False when there was nothing to send.
    pub attempted: bool,
    pub executed: bool,
    pub effect: Effect,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delivery: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What a page's tool returned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<serde_json::Value>,
    /// The text went, or may have gone, into a password field.
    #[serde(skip)]
    pub into_password: bool,
}

impl Receipt {
    pub fn new(effect: Effect) -> Self {
        Self {
            attempted: true,
            executed: effect == Effect::Confirmed,
            effect,
            delivery: None,
            outcome: (effect == Effect::Unknown).then_some("unknown"),
            reason: None,
            output: None,
            into_password: false,
        }
    }

    pub fn sent() -> Self {
        Self::new(Effect::Unverifiable)
    }

    pub fn confirmed() -> Self {
        Self::new(Effect::Confirmed)
    }

    pub fn unknown(reason: impl Into<String>) -> Self {
        Self::new(Effect::Unknown).because(reason)
    }

    pub fn partial(reason: impl Into<String>) -> Self {
        Self::new(Effect::Partial).because(reason)
    }

    /// There was nothing to send.
    pub fn unneeded(effect: Effect, reason: &str) -> Self {
        Self { attempted: false, ..Self::new(effect).because(reason) }
    }

    pub fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }

    /// The same delivery, with what was learnt since.
    pub fn revised(self, verdict: Self) -> Self {
        Self { delivery: self.delivery, into_password: self.into_password, ..verdict }
    }

    /// For a confirmation that rests on the wrong evidence.
    pub fn at_most_sent(self) -> Self {
        if self.executed { self.revised(Self::sent()) } else { self }
    }

    /// Whether going on without a look could act on a state that nobody intended.
    pub fn is_doubtful(&self) -> bool {
        !matches!(self.effect, Effect::Confirmed | Effect::Unverifiable)
    }
}

impl std::fmt::Display for Receipt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self.effect {
            _ if !self.attempted => "nothing to send",
            Effect::Confirmed => "confirmed",
            Effect::Unverifiable => "sent",
            Effect::Partial => "sent, but the result is NOT exact; read before more input",
            Effect::SuspectedNoop => {
                "sent, but it seems to have had no effect; read before more input"
            }
            Effect::Unknown => "outcome UNKNOWN; do not repeat it before reading",
        })?;
        self.reason.iter().try_for_each(|reason| write!(f, " ({reason})"))
    }
}
