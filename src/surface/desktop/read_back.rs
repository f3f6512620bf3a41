//! What the fields of a window, before and after, say about text that was typed.

use std::collections::HashSet;

use crate::command::{Effect, Receipt};
use crate::ui::text::prefix;
use crate::ui::{Element, Entry};

/// The Linux driver cuts a value at 4,096 characters, so nothing can be said of longer ones.
const READABLE_BYTES: usize = 4000;
const START_CHARS: usize = 3;

#[derive(Clone, Copy)]
pub(super) enum Typed<'a> {
    /// It should now be somewhere in the field.
    Part(&'a str),
    /// It should now be all of the field.
    Whole(&'a str),
}

impl<'a> Typed<'a> {
    pub fn text(self) -> &'a str {
        let (Self::Part(text) | Self::Whole(text)) = self;
        text
    }

    /// Without a `field`, any that changed may be the one with the focus.
    pub fn judge(self, field: Option<&Element>, before: &[Element], now: &[Element]) -> Receipt {
        // Values come trimmed.
        let (text, wanted) = (self.text(), self.text().trim());
        if wanted.is_empty() {
            return Receipt::sent();
        }
        let has_it = |field: &Element| match (self, field.content()) {
            (Self::Part(_), Some(content)) => content.contains(wanted),
            (Self::Whole(_), Some(content)) => content.trim() == wanted,
            (_, None) => false,
        };
        let is_readable = |field: &Element| {
            field.value.as_ref().is_some_and(|value| value.len() + text.len() < READABLE_BYTES)
        };
        // Qt reports a password field as a plain one that stays empty, and a terminal has no value.
        let may_hide_it =
            |field: &Element| field.entry == Entry::Terminal || field.entry == Entry::MayHideText;
        // Another field may change too, as a spreadsheet's name box does.
        let has_its_start = |new: &Element| {
            new.content().is_some_and(|it| it.contains(prefix(wanted, START_CHARS)))
        };
        let before: HashSet<_> = before.iter().map(|old| (old.identity, old.content())).collect();
        let is_unchanged = |new: &&Element| before.contains(&(new.identity, new.content()));
        let candidates =
            now.iter().filter(|new| field.is_none_or(|field| field.identity == new.identity));
        let (unchanged, changed): (Vec<_>, Vec<_>) = candidates.partition(is_unchanged);
        if changed.iter().any(|field| has_it(field)) {
            Receipt::confirmed()
        } else if changed
            .iter()
            .any(|new| is_readable(new) && (field.is_some() || has_its_start(new)))
        {
            Receipt::partial("the field does not show the text as it was sent")
        } else if field.is_some()
            && unchanged
                .iter()
                .any(|field| is_readable(field) && !has_it(field) && !may_hide_it(field))
        {
            Receipt::new(Effect::SuspectedNoop)
        } else {
            Receipt::sent()
        }
    }
}
