//! What can be done in a window or tab.

use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::failure::{Result, bail};
use crate::ui::{Chord, Element, Modifiers, Point, Query, Selector};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Click(Click),
    Hover,
    Drag {
        to: Box<Target>,
        /// The places that it passes through.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        via: Vec<Target>,
        #[serde(default)]
        modifiers: Modifiers,
    },
    /// Without a target, it scrolls the window or page as a whole.
    Scroll {
        direction: Direction,
        pages: f64,
    },
    SetValue(Text),
    /// Selects these options of a multiple select, and no others.
    SetOptions(Vec<String>),
    /// Selects options of a page's own select, as Playwright names them.
    Select(Vec<Choice>),
    SetChecked(bool),
    /// Without a target, text goes to the focus. So do `Paste` and `Key`.
    Type(Text),
    Paste(Text),
    Key(Chord),
    SelectText(Selection),
    /// One of the element's accessibility actions, by name.
    Secondary(String),
    Menu(Vec<String>),
    Activate,
    SetFrame(Frame),
    /// Selects all of the target's text and copies it, then puts the clipboard back.
    CopyText,
    /// Copies what is selected, then puts the clipboard back.
    CopySelection,
    /// Gives a table's rows, and scrolls through a grid that draws only some.
    CollectRows {
        limit: Option<usize>,
    },
    SetFiles(Vec<PathBuf>),
    /// Gives files to a chooser that a page has opened.
    AnswerChooser {
        id: u64,
        paths: Vec<PathBuf>,
    },
    /// Clicks the target, and waits for the file that this fetches.
    Download,
    /// Downloads the picture, video or linked file that the target shows.
    DownloadMedia,
    SetViewport(Size),
    CallTool {
        name: String,
        input: serde_json::Value,
    },
    Navigate(Navigation),
    Evaluate(Script),
    AnswerDialog {
        accept: bool,
        text: Option<String>,
    },
    Close,
}

impl Action {
    /// The text that it enters.
    pub fn text(&self) -> Option<&Text> {
        match self {
            Self::SetValue(text) | Self::Type(text) | Self::Paste(text) => Some(text),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Target {
    Number(u64),
    Selector(Box<Selector>),
    Query(Box<Query>),
    /// Pixels of the latest screenshot.
    Point(Point),
}

/// An option of a select. Each part that is given must hold.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Choice {
    pub value_or_label: Option<String>,
    pub value: Option<String>,
    pub label: Option<String>,
    pub index: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

/// JavaScript to run among a page's own scripts.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Script {
    pub source: String,
    /// If not, it may still turn out to be the text of one.
    pub is_function: bool,
    /// In these, `{ELEMENT_KEY: n}` stands for one of `elements`, and `{ELEMENT_KEY: "all"}` for
    /// all that `every` matches.
    pub arguments: Vec<serde_json::Value>,
    pub elements: Vec<Target>,
    pub every: Option<Box<Query>>,
}

impl Script {
    pub const ELEMENT_KEY: &str = "$jevBotElement";
}

/// Text to enter. A command that enters a secret holds only its name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Text {
    Literal(String),
    Secret(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Navigation {
    Goto(Url),
    Back,
    Forward,
    /// `resubmit` allows a form that the page came from to be posted again.
    Reload {
        resubmit: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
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

/// A window's place on the screen. What is not given stays as it is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct Frame {
    pub x: Option<i32>,
    pub y: Option<i32>,
    pub width: Option<u32>,
    pub height: Option<u32>,
}

/// Text to select in a field, with what comes before and after it if it occurs more than once.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    pub text: String,
    pub prefix: String,
    pub suffix: String,
    pub caret: Caret,
}

impl Selection {
    /// Where the text is in `content`, which is that of `field`.
    pub fn position_in(&self, content: &str, field: &Element) -> Result<Range<usize>> {
        let Self { text, prefix, suffix, .. } = self;
        let needle = format!("{prefix}{text}{suffix}");
        let start = match (content.find(&needle), content.rfind(&needle)) {
            (Some(first), Some(last)) if first == last => first + prefix.len(),
            (None, _) => bail!(NotFound, "That text is not in {}.", field.title()),
            _ => bail!(
                Ambiguous,
                "That text is in {} more than once. Add a prefix or suffix.",
                field.title()
            ),
        };
        Ok(start..start + text.len())
    }

    /// What is to be selected, given where the text is.
    pub fn range_at(&self, Range { start, end }: Range<usize>) -> Range<usize> {
        match self.caret {
            Caret::Text => start..end,
            Caret::CursorBefore => start..start,
            Caret::CursorAfter => end..end,
        }
    }

    /// The part of `content` in `range`, with all the rest to tell it by.
    pub fn of(content: &str, range: Range<usize>, caret: Caret) -> Self {
        let [prefix, text, suffix] = [0..range.start, range.clone(), range.end..content.len()]
            .map(|part| content[part].to_owned());
        Self { text, prefix, suffix, caret }
    }
}

/// What a selection leaves behind.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Caret {
    #[default]
    Text,
    CursorBefore,
    CursorAfter,
}
