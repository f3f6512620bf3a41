//! One thing that a surface sends, with its target found and its text in hand.

use std::ops::Range;
use std::path::PathBuf;

use crate::command::{Choice, Click, Direction, Frame, Navigation, Script, Selection, Size};
use crate::ui::{Chord, Element, Modifiers, Point};

/// Where pointer input goes.
#[derive(Debug, Clone, Copy)]
pub enum Spot<'a> {
    Element(&'a Element),
    /// Pixels of the latest screenshot.
    Point(Point),
}

/// A target, as it was found.
#[derive(Debug, Clone)]
pub enum Found {
    Element(Box<Element>),
    Point(Point),
}

impl Found {
    pub fn spot(&self) -> Spot<'_> {
        match self {
            Self::Element(element) => Spot::Element(element),
            Self::Point(point) => Spot::Point(*point),
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Input<'a> {
    Click(Spot<'a>, Click),
    Hover(Spot<'a>),
    Drag {
        from: Spot<'a>,
        via: &'a [Found],
        to: Spot<'a>,
        modifiers: Modifiers,
    },
    /// Without a spot, it scrolls the window or page as a whole.
    Scroll {
        at: Option<Spot<'a>>,
        direction: Direction,
        pages: f64,
    },
    SetValue(&'a Element, &'a str),
    SetOptions(&'a Element, &'a [String]),
    Choose(&'a Element, &'a [Choice]),
    /// Without an element, it goes to the focus. So do `Paste` and `Key`.
    Type(Option<&'a Element>, &'a str),
    Paste(Option<&'a Element>, &'a str),
    Key(Option<&'a Element>, Chord),
    /// A byte range of the element's content.
    Select(&'a Element, &'a Range<usize>),
    /// Selects in a text of which the element has only a part.
    SelectInWhole(&'a Element, &'a Selection),
    CopyText(&'a Element),
    CopySelection,
    CollectRows(&'a Element, Option<usize>),
    SetFrame(Frame),
    /// An accessibility action that is neither a press nor a menu, by its macOS name.
    Secondary(&'a Element, &'a str),
    Menu(&'a [String]),
    Activate,
    SetFiles(&'a Element, &'a [PathBuf]),
    AnswerChooser(u64, &'a [PathBuf]),
    DownloadMedia(&'a Element),
    SetViewport(Size),
    Download(Spot<'a>),
    CallTool(&'a str, &'a serde_json::Value),
    Navigate(&'a Navigation),
    /// With the elements that it is given.
    Evaluate(&'a Script, &'a [Element]),
    AnswerDialog {
        accept: bool,
        text: Option<&'a str>,
    },
    Close,
}

/// How an input was asked for.
#[derive(Debug, Clone, Copy, Default)]
pub struct Manner<'a> {
    /// The window may be brought forward.
    pub foreground: bool,
    /// The caller named no field, and the input's element is the one that was last used.
    pub is_implied: bool,
    /// The text is a secret, which must go neither by the clipboard nor as keys.
    pub is_secret: bool,
    /// Each character is wanted as a key, in any field.
    pub is_keyed: bool,
    /// The part of the element's text by which the caller named it. A row may hold several choices.
    pub named_words: Option<&'a str>,
}

impl<'a> Spot<'a> {
    pub fn element(self) -> Option<&'a Element> {
        match self {
            Self::Element(element) => Some(element),
            Self::Point(_) => None,
        }
    }
}

impl<'a> Input<'a> {
    pub fn element(&self) -> Option<&'a Element> {
        use Input::*;
        match *self {
            Click(spot, _) | Hover(spot) | Drag { from: spot, .. } | Download(spot) => {
                spot.element()
            }
            Scroll { at, .. } => at.and_then(Spot::element),
            SetValue(element, _)
            | Select(element, _)
            | SelectInWhole(element, _)
            | SetOptions(element, _)
            | CollectRows(element, _)
            | CopyText(element)
            | Secondary(element, _)
            | Choose(element, _)
            | SetFiles(element, _)
            | DownloadMedia(element) => Some(element),
            Type(element, _) | Paste(element, _) | Key(element, _) => element,
            Menu(_) | Activate | CallTool(..) | Navigate(_) | Evaluate(..) | SetViewport(_)
            | AnswerChooser(..) => None,
            AnswerDialog { .. } | Close | CopySelection | SetFrame(_) => None,
        }
    }

    /// The text that it enters.
    pub fn text(&self) -> Option<&'a str> {
        match *self {
            Self::SetValue(_, text) | Self::Type(_, text) | Self::Paste(_, text) => Some(text),
            _ => None,
        }
    }
}
