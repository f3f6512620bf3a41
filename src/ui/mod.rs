//! The model of a user interface that apps and tabs share. Nothing here does I/O.

mod address;
mod chord;
pub mod content;
mod element;
mod expect;
mod geometry;
mod happening;
mod hash;
mod identity;
mod label;
mod mask;
mod numbering;
#[cfg(test)]
pub mod outline;
mod outside;
mod page_log;
mod pattern;
mod phrases;
mod query;
mod role;
mod secret_words;
mod selector;
mod snapshot;
#[cfg(test)]
mod tests;
pub mod text;

pub use address::{address_in, parse_url, parse_url_from, site_of};
pub use chord::{Chord, Key, Modifiers};
pub use content::Table;
pub use element::{DefaultButton, Element, Entry, Locator, MAX_ELEMENTS, Sort, Visibility};
pub use expect::{Expect, Finding, passages_with};
pub use geometry::{Point, Rect};
pub use happening::{BrowserRequest, Happening};
pub use hash::hash_of;
pub use identity::Identifier;
pub use label::{entry_named, match_whole_label, no_entry};
pub use mask::{MASK, Maskable, Masker};
pub use numbering::{Counter, Numbering};
pub use outside::Outside;
pub use page_log::{LogEntry, LogLevel, RequestEntry};
pub use pattern::{Pattern, RegExp, Source};
pub use phrases::{Phrases, Wording};
#[cfg(test)]
pub use query::RoleStates;
pub use query::{Matches, Property, Query, Step, TextTest};
pub use role::Role;
pub use secret_words::{Mention, names_a_code, names_a_password, names_a_secret, secrets_in};
pub use selector::Selector;
pub use snapshot::{Dialog, DialogKind, PageTool, Snapshot};
