//! The model of a user interface that apps and tabs share. Nothing here does I/O.

mod action;
mod chord;
mod element;
mod identity;
mod mask;
mod numbering;
mod render;
mod role;
mod selector;
#[cfg(test)]
mod tests;
pub mod text;

pub use action::{Action, Button, Caret, Click, Direction, Effect, Receipt, Spot};
pub use chord::{Chord, Key, Modifiers};
pub use element::{
    Element, Locator, MAX_ELEMENTS, Opened, PageTool, Point, Rect, Snapshot, Visibility, WindowId,
};
pub use identity::Identifier;
pub use mask::{MASK, Masker, names_a_secret};
pub use numbering::{Counter, Numbering};
pub use render::{Display, render_whole};
pub use role::Role;
pub use selector::{Selector, match_whole_label};

pub(crate) fn hash_of(value: impl std::hash::Hash) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
