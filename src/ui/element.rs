//! One element, as it was observed.

use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::geometry::Rect;
use super::hash::hash_of;
use super::outside::Outside;
use super::role::Role;
use super::secret_words::names_a_password;
use super::text::{as_typed, quote_short};

pub const MAX_ELEMENTS: usize = 50_000;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "UiElement", optional_fields))]
pub struct Element {
    /// The element's number. It is 0 for one that no read lists, which can't be a target.
    pub index: u64,
    #[cfg_attr(test, ts(type = "string"))]
    pub role: Role,
    pub actions: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    #[cfg_attr(test, ts(optional, as = "Option<String>"))]
    pub label: String,
    /// Its macOS identifier or DOM id, which is the same in every language.
    #[serde(skip_serializing_if = "String::is_empty")]
    #[cfg_attr(test, ts(optional, as = "Option<String>"))]
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(rename = "enabled", serialize_with = "negated")]
    #[cfg_attr(test, ts(rename = "enabled"))]
    pub disabled: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expanded: Option<bool>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<bool>"))]
    pub selected: bool,
    /// The page has rejected its value.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<bool>"))]
    pub invalid: bool,
    /// Its value, or its label if it is text, is only the start of what it holds.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<bool>"))]
    pub truncated: bool,
    /// What the page says is wrong with its value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// Where a link leads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// A heading's rank, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u8>,
    /// The order of the column that it heads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sort: Option<Sort>,
    /// It has the keyboard focus. Only a page reports this.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<bool>"))]
    pub focused: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<bool>"))]
    pub required: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<bool>"))]
    pub readonly: bool,
    /// It is the page, step or item that the user is at.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<bool>"))]
    pub current: bool,
    /// Its text is struck out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<bool>"))]
    pub struck: bool,
    /// A dialog is in front of it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(optional, as = "Option<bool>"))]
    pub covered: bool,
    /// What a pop-up offers, where that is known without opening it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(optional, as = "Option<Vec<String>>"))]
    pub options: Vec<String>,
    /// The row or nearby text that tells it from its twins.
    #[serde(skip_serializing_if = "String::is_empty")]
    #[cfg_attr(test, ts(optional, as = "Option<String>"))]
    pub context: String,

    #[serde(skip)]
    pub depth: usize,
    /// How many of the elements that follow it are inside it.
    #[serde(skip)]
    pub descendants: usize,
    /// The positions in the snapshot of the elements in its row or card.
    #[serde(skip)]
    pub row: Option<Range<usize>>,
    /// The positions in the snapshot of the elements in its form.
    #[serde(skip)]
    pub form: Option<Range<usize>>,
    /// Its text goes on with the line that the element before it is in.
    #[serde(skip)]
    pub continues_line: bool,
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
    /// What a field shows while it is empty.
    #[serde(skip)]
    pub placeholder: String,
    /// It closes, minimizes or zooms its window.
    #[serde(skip)]
    pub is_window_button: bool,
    /// It looks like a password field on a platform that marks none.
    #[serde(skip)]
    pub presumed_password: bool,
    /// The platform marks no password fields, so this could be one whatever it looks like.
    #[serde(skip)]
    pub could_be_password: bool,
    /// It is a password field that is not empty.
    #[serde(skip)]
    pub filled: bool,
    /// It is a password field that shows its content as plain text.
    #[serde(skip)]
    pub revealed: bool,
    /// It has the focus, and the page draws that, as it does after a key and not after a click.
    #[serde(skip)]
    pub shows_focus: bool,
    /// It is a table, or a row or cell that only holds other things.
    #[serde(skip)]
    pub is_layout: bool,
    /// Its label is what the markup calls its icon, and no name that a person is shown.
    #[serde(skip)]
    pub label_is_guess: bool,
    /// A cell's column, or a grid row's place among all the rows, from 1.
    #[serde(skip)]
    pub position: Option<usize>,
    /// It is a select that takes several options.
    #[serde(skip)]
    pub is_multiple: bool,
    /// It is an entry in the list of a page's control that is open.
    #[serde(skip)]
    pub is_offered: bool,
    /// It is a field that lists suggestions as it is typed in.
    #[serde(skip)]
    pub suggests: bool,
    /// It is a page's pane with more to scroll to, or the first thing in view in one.
    #[serde(skip)]
    pub has_more_below: bool,
    #[serde(skip)]
    pub has_more_above: bool,
    /// It is a field that has been typed in since its page loaded.
    #[serde(skip)]
    pub edited: bool,
    /// It is a link that replaces the page with another.
    #[serde(skip)]
    pub leaves_page: bool,
    #[serde(skip)]
    pub in_web_content: bool,
    #[serde(skip)]
    pub entry: Entry,
    /// The page's other words for it: a tooltip, an icon's class, a field's name or autocomplete.
    #[serde(skip)]
    pub hint: String,
    /// The button that Return in this field would press.
    #[serde(skip)]
    pub submits: Option<Box<DefaultButton>>,
    /// The site of the frame that holds it. `None` in an app.
    #[serde(skip)]
    pub site: Option<Arc<str>>,
    #[serde(skip)]
    pub locator: Locator,
    /// What a password field holds, where the surface can tell. Masking takes it out.
    #[serde(skip)]
    pub password: Option<Outside<String>>,
    /// The element as it really is, if masking has changed it.
    #[serde(skip)]
    pub unmasked: Option<Outside<Arc<Element>>>,
}

#[derive(Debug, Clone, PartialEq, serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DefaultButton {
    pub label: String,
    pub hint: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Hash, Serialize, serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    Ascending,
    Descending,
}

/// What kind of thing an element is, or how it takes its value, where its role does not say.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "EntryKind"))]
#[serde(rename_all = "camelCase")]
pub enum Entry {
    #[default]
    Unknown,
    /// A page's ordinary text field, which takes any text by typing.
    FreeText,
    /// A page's own pop-up, whose option can be chosen without opening it.
    Options,
    File,
    /// A page's editor, which has its own model of the text.
    CodeEditor,
    Terminal,
    /// A word processor's document, and one of its paragraphs, which reads as static text.
    Document,
    Paragraph,
    Spreadsheet,
    ColumnHeader,
    /// An empty field of a toolkit in which a password field always reads as one.
    MayHideText,
    /// GTK 3 runs its action inside the accessibility call, where a dialog that it opens would hang the app.
    GtkButton,
    /// A checkbox or toggle button of GTK 3, which takes a real click five times sooner than its action.
    GtkToggle,
}

fn negated<S: serde::Serializer>(value: &bool, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(!value)
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Visibility {
    #[default]
    OnScreen,
    OffScreen,
    /// Inside a closed menu, or hidden: found by a query or selector, never listed unasked.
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

    /// One that a query found has no number.
    pub fn is_numbered(&self) -> bool {
        self.index != 0
    }

    pub fn is_password(&self) -> bool {
        self.role == Role::SecureTextField || self.presumed_password
    }

    /// Whether it is a password field, or a plain field whose label says that it holds a password.
    pub fn asks_for_password(&self) -> bool {
        self.is_password() || (self.role == Role::TextField && names_a_password(&self.label))
    }

    pub fn unmasked(&self) -> Outside<&Self> {
        match &self.unmasked {
            Some(unmasked) => unmasked.as_ref().map(|element| &**element),
            None => Outside::new(self),
        }
    }

    /// Whether `holds` of it as it really is, or as it is shown. A caller may go by either.
    pub fn fits(&self, holds: impl Fn(&Self) -> bool) -> bool {
        holds(self) || self.unmasked.as_ref().is_some_and(|real| real.compare(|real| holds(real)))
    }

    /// Whether it is switched on and off, which a button may be too.
    pub fn is_toggle(&self) -> bool {
        self.role.is_check_box_or_radio() || self.checked.is_some()
    }

    /// A checkbox that is neither on nor off.
    pub fn is_mixed(&self) -> bool {
        self.checked.is_some() && self.value.as_deref() == Some(Self::MIXED)
    }

    pub fn is_control(&self) -> bool {
        (self.role.is_control() && !self.is_layout)
            || self.actions.iter().any(|action| action == "AXPress")
    }

    /// Whether input could reach it now.
    pub fn is_usable(&self) -> bool {
        self.is_control()
            && !self.disabled
            && !self.covered
            && self.visibility != Visibility::Folded
    }

    /// Its content, from wherever the driver reported it.
    pub fn content(&self) -> Option<&str> {
        self.value.as_deref().or(self.label_may_be_value.then_some(&self.label))
    }

    /// Whether any of its text holds `query`, which must be in lower case.
    pub fn matches_query(&self, query: &str) -> bool {
        let query = &*as_typed(query);
        self.fits(|element| {
            let texts = [&element.label, &element.context, element.role.name()].into_iter();
            let mut texts = texts.chain(element.value.as_deref());
            texts.any(|text| as_typed(text).to_lowercase().contains(query))
        })
    }

    /// Whether all of its text can be had only by copying.
    pub fn needs_copying(&self) -> bool {
        self.truncated || matches!(self.entry, Entry::Terminal | Entry::Document)
    }

    /// An identifier that says something of a control with no name or content.
    pub fn telling_id(&self) -> Option<&str> {
        let is_bare = (self.label.is_empty() || self.label_is_guess)
            && self.value.as_deref().is_none_or(str::is_empty);
        let is_telling = !self.id.is_empty()
            && !self.id.contains([' ', ':', '«'])
            && self.id.replace(['-', '_'], " ") != self.label;
        (is_bare && is_telling && self.is_control()).then_some(&self.id)
    }

    /// Number, role and label, for messages.
    pub fn title(&self) -> String {
        let mut title = self.role.name().to_owned();
        if self.is_numbered() {
            title = format!("{} {title}", self.index);
        }
        if !self.label.is_empty() {
            title = format!("{title} {}", quote_short(&self.label, 80));
        }
        if !self.context.is_empty() {
            title = format!("{title} near {}", quote_short(&self.context, 80));
        }
        title
    }

    /// Its role and label, in the words that a model is shown.
    pub fn name_in_words(&self, limit: usize) -> String {
        let role = match self.role {
            _ if self.is_password() => "password",
            Role::Group if self.is_control() => "clickable",
            _ => self.role.word(),
        };
        format!("{role} {}", quote_short(&self.label, limit))
    }

    /// Changes whenever anything that a read shows of it does.
    pub fn state_hash(&self) -> u64 {
        let flags =
            (self.disabled, self.checked, self.expanded, self.selected, self.filled, self.invalid);
        let marks = (self.required, self.readonly, self.current, self.struck, self.sort);
        hash_of((&self.role, &self.label, &self.value, &self.options, &self.message, flags, marks))
    }
}
