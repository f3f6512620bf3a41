//! What a person would read around a control before using it.

use std::ops::Range;

use super::meaning::is_card_field;
use crate::ui::{Element, Role, Snapshot, Visibility};

/// How far back a control's context is looked for, where no dialog or form marks it out.
const REACH: usize = 12;
/// A native window with no more elements than this is taken for a dialog.
const MAX_DIALOG_ELEMENTS: usize = 20;

pub struct Surroundings<'a> {
    /// The static text of its dialog, form or row, or else the text just before it.
    pub text: String,
    pub is_dialog: bool,
    elements: &'a [Element],
}

impl<'a> Surroundings<'a> {
    /// Without an element, those of the dialog that a key would go to.
    pub fn of(element: Option<&Element>, snapshot: &'a Snapshot) -> Self {
        let all = &snapshot.elements[..];
        let position =
            element.and_then(|own| all.iter().position(|other| other.index == own.index));
        let is_showing = |element: &&Element| element.visibility != Visibility::Folded;
        let is_native_dialog = snapshot.window.is_some()
            && all.iter().filter(is_showing).count() <= MAX_DIALOG_ELEMENTS;
        let dialog = dialog_around(position, all);
        let is_dialog = dialog.is_some() || is_native_dialog;
        let (title, range) = match (dialog, position) {
            (Some(dialog), _) => (all[dialog.start].label.as_str(), dialog),
            _ if is_native_dialog => (snapshot.title.as_str(), 0..all.len()),
            (None, Some(at)) => ("", neighbourhood(at, all)),
            (None, None) => ("", 0..0),
        };
        let elements = &all[range];
        let texts = elements.iter().filter(|element| element.role.is_text());
        let lines: Vec<_> =
            [title].into_iter().chain(texts.map(|text| text.label.as_str())).collect();
        Self { text: lines.join("\n").trim().to_owned(), is_dialog, elements }
    }

    pub fn has_card_field(&self) -> bool {
        let mut fields = self.elements.iter().filter(|element| element.role.is_editable());
        fields.any(|field| is_card_field(&format!("{} {}", field.label, field.hint)))
    }
}

/// The innermost dialog that holds the position, or with none given the last dialog.
fn dialog_around(position: Option<usize>, all: &[Element]) -> Option<Range<usize>> {
    let dialogs = all.iter().enumerate().filter(|(_, element)| element.role == Role::Sheet);
    let mut ranges = dialogs.map(|(at, dialog)| at..at + 1 + dialog.descendants);
    ranges.rfind(|range| position.is_none_or(|at| range.contains(&at)))
}

/// The control's form or row, and what leads up to it: a total often stands above the form.
fn neighbourhood(at: usize, all: &[Element]) -> Range<usize> {
    let own = all[at].form.clone().or(all[at].row.clone()).unwrap_or(at..at + 1);
    // Text in an earlier form is about that form.
    let is_elsewhere =
        |other: &usize| all[*other].form.is_some() && all[*other].form != all[at].form;
    let lines = (0..own.start).rev().filter(|other| !all[*other].is_layout);
    let earlier = lines.take(REACH).take_while(|other| !is_elsewhere(other));
    earlier.last().unwrap_or(own.start)..own.end
}
