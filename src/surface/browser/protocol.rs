//! The messages between us and our script in a page. `page/protocol.d.ts` and `page/constants.js`
//! are generated from this file.

use serde::{Deserialize, Serialize};

use crate::command::Choice;
use crate::ui::{BrowserRequest, DefaultButton, Entry, Point, Property, Sort, Step};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "method", rename_all = "camelCase")]
pub enum Call<'a> {
    Read,
    Settle { scrolled: bool, next: Next, call: Option<&'a Call<'a>> },
    AwaitReaction,
    Text { id: Option<u64> },
    Query { steps: &'a [Step], property: Option<&'a Property>, limit: usize },
    HasNoNamesake { id: u64 },
    EnterFrame { id: u64 },
    Listed { steps: &'a [Step], inside: bool },
    Choose { id: u64, choices: &'a [Choice] },
    SaveMedia { id: u64 },
    CollectRows { id: u64, limit: Option<usize> },
    CopyCode { id: u64 },
    Viewport,
    Address,
    SeenText { id: u64 },
    IsSeen { id: u64 },
    Aim { id: u64, approach: Approach, words: Option<&'a str> },
    AimThroughFrame { id: u64, point: Point, presses: bool },
    Highlight { id: u64 },
    Scroll { id: Option<u64>, vertical: bool, pages: f64 },
    AfterInput { last: LastEvent, next: Box<Call<'a>> },
    Hurry,
    Disarm,
    Focus { id: u64, purpose: Purpose, retry: bool },
    GuardAroundFrame { id: u64 },
    DescribeFocus,
    NoteTail,
    FinishEdit { text: &'a str, replaces: bool },
    Assign { id: u64, values: &'a [String] },
    OfferPaste { text: &'a str },
    SelectText { id: u64, start: usize, end: usize },
}

/// What a page is being waited for.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Next {
    /// A read, a picture or an answer for the caller.
    Look,
    /// Finding the target of more input.
    Input,
}

/// The function by which our isolated world tells us things unasked.
pub const BINDING: &str = "jevBotTell";

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Telling {
    AlertCame(String),
    AlertWent(String),
    Request(BrowserRequest),
}

/// The script's reason for not doing something.
#[derive(Deserialize)]
pub struct Refusal {
    pub reason: Reason,
    pub message: String,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Reason {
    Stale,
    Disabled,
    Covered,
    BehindDialog,
    NoSuchOption,
    NotSettable,
    TakesNoTyping,
    TakesNoSelection,
    Unfit,
    BadQuery,
    Several,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Approach {
    pub presses: bool,
    pub retry: bool,
    pub scroll: bool,
}

/// The events by which a page can tell that all of an input has arrived.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LastEvent {
    pub event: &'static str,
    pub count: usize,
}

/// What a guard saw of an input.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Arrival {
    Hit,
    /// It was headed elsewhere, and was stopped before any element of the page got it.
    Miss,
    /// It was headed elsewhere, and a listener of the page may have heard it before it was stopped.
    Overheard,
    /// The element was pressed, but had moved by the release.
    Slipped,
}

/// Why an element is given the focus.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    Replace,
    Insert,
    Paste,
    Press,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default, rename_all = "camelCase")]
pub struct Focus {
    pub password: bool,
    pub multiline: bool,
    /// It drops line breaks.
    pub one_line: bool,
    pub empty: bool,
    /// It is a code editor's.
    pub is_code: bool,
    /// That editor has only now been given the focus.
    pub is_new: bool,
    /// The focus is inside this frame.
    pub frame: Option<u64>,
}

/// What the page says became of an edit.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Edited {
    Exact,
    Differs,
    Unchanged,
    Unreadable,
    /// The guard heard nothing.
    Unseen,
    Miss,
    Overheard,
    Slipped,
}

#[derive(Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Viewport {
    pub size: [f64; 2],
    /// The size of all that can be scrolled to.
    pub page: [f64; 2],
    pub scroll: [f64; 2],
    /// Changes with the route, and when a pane inside the page scrolls.
    pub content: String,
}

/// One read of a document.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Content {
    /// `null` when there are too many.
    pub rows: Option<Vec<Row>>,
    pub shows_password: bool,
    /// `null` when its listeners and closed shadow roots are known. Otherwise, how many new
    /// elements could have such a root.
    pub unexamined: Option<usize>,
    /// Its tables are too large to have their rows and cells listed.
    pub lacks_layout: bool,
    pub is_pdf: bool,
    pub title: String,
    pub url: String,
    pub origin: String,
    pub width: f64,
    pub height: f64,
    pub history: usize,
}

/// What a query found in one document.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Queried {
    pub count: usize,
    pub rows: Vec<Row>,
    pub values: Vec<Option<String>>,
    pub origin: String,
}

/// It is sent as an array, in this order, which is a third of the size.
#[derive(Deserialize)]
#[cfg_attr(
    test,
    derive(ts_rs::TS),
    ts(
        type = "[id: number, role: string, name: string, flags: number, depth: number, x: number, y: number, width: number, height: number, row?: [number, number], value?: string | null, details?: Details | null]"
    )
)]
pub struct Row {
    pub id: u64,
    pub role: String,
    pub name: String,
    pub flags: u32,
    pub depth: usize,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    #[serde(default)]
    pub row: Span,
    #[serde(default)]
    pub value: Option<String>,
    #[serde(default)]
    pub details: Option<Box<Details>>,
}

/// Rows around one row: how many come before it, and how many there are from it on.
pub type Span = (usize, usize);

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Details {
    /// How many of the following rows are inside it.
    pub inside: Option<usize>,
    pub form: Option<Span>,
    pub entry: Option<Entry>,
    pub options: Option<Vec<String>>,
    pub hint: Option<String>,
    pub placeholder: Option<String>,
    pub id: Option<String>,
    pub submits: Option<DefaultButton>,
    /// A name for a control that has none.
    pub guess: Option<String>,
    pub url: Option<String>,
    pub message: Option<String>,
    pub level: Option<u8>,
    pub sort: Option<Sort>,
    pub position: Option<usize>,
    /// How many rows a grid has that draws only some. It is negative if the grid does not say.
    pub total_rows: Option<f64>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub struct Flags: u32 {
        const DISABLED = 1;
        const CHECKABLE = 1 << 1;
        const CHECKED = 1 << 2;
        const SELECTED = 1 << 3;
        const EXPANDABLE = 1 << 4;
        const EXPANDED = 1 << 5;
        const MIXED = 1 << 6;
        const ON_SCREEN = 1 << 7;
        const CLICKABLE = 1 << 8;
        const FILLED = 1 << 9;
        const INVALID = 1 << 10;
        const FOCUSED = 1 << 11;
        const EDITED = 1 << 12;
        const LEAVES_PAGE = 1 << 13;
        const CONTINUES_LINE = 1 << 14;
        const IN_RECORD = 1 << 15;
        const SHOWS_FOCUS = 1 << 16;
        const REQUIRED = 1 << 17;
        const READONLY = 1 << 18;
        const CURRENT = 1 << 19;
        const MULTIPLE = 1 << 20;
        const STRUCK = 1 << 21;
        const COVERED = 1 << 22;
        const TRUNCATED = 1 << 23;
        const FOLDED = 1 << 24;
        const OFFERED = 1 << 25;
        const SUGGESTS = 1 << 26;
        const MORE_BELOW = 1 << 27;
        const MORE_ABOVE = 1 << 28;
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect_file;

    use super::*;
    use crate::declarations::declare;
    use crate::ui::{MAX_ELEMENTS, RoleStates, TextTest};

    const NOTICE: &str =
        "// Generated from protocol.rs. `scripts/generate` brings it up to date.\n";

    #[test]
    fn the_scripts_types_are_these() {
        let types = declare![
            Call,
            Next,
            Reason,
            Approach,
            LastEvent,
            Arrival,
            Purpose,
            Focus,
            Edited,
            Viewport,
            Content,
            Row,
            Details,
            Entry,
            Sort,
            Telling,
            BrowserRequest,
            DefaultButton,
            Point,
            Queried,
            Step,
            TextTest,
            RoleStates,
            Property,
            Choice
        ];
        let exported = types.replace("\ntype ", "\nexport type ");
        expect_file!["page/protocol.d.ts"].assert_eq(&format!("{NOTICE}{exported}"));
    }

    #[test]
    fn the_scripts_constants_are_these() {
        let flags =
            Flags::all().iter_names().map(|(name, flag)| format!("  {name}: {},\n", flag.bits()));
        expect_file!["page/constants.js"].assert_eq(&format!(
            "{NOTICE}\nexport const MAX_ROWS = {MAX_ELEMENTS};\nexport const BINDING = {BINDING:?};\nexport const REQUEST_EVENT = \"jev-bot-request\";\nexport const FLAG = {{\n{}}};\n",
            flags.collect::<String>()
        ));
    }
}
