//! The fields, drop-downs and checkboxes that one decision can fill, and what each could be given.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::formats::{Format, Reading};
use super::kinds::{is_box, is_drop_down, takes_text};
use super::moves::Move;
use super::offer::Offer;
use crate::executor::is_search;
use crate::jev::Item;
use crate::ui::text::prefix;
use crate::ui::{Element, MASK, Role};

/// The option that leads to a choice among the page's own texts.
pub const FROM_PAGE: &str = "page";
const MAX_TOGETHER: usize = 24;
/// A multiple select with more entries than this is given one entry at a time.
const MAX_ENTRIES: usize = 40;
const ON: &str = "true";

/// One question's worth of a form.
pub struct Blank<'a> {
    pub control: &'a Element,
    /// One entry of a multiple select, each of which is a blank of its own.
    pub entry: Option<(usize, &'a str)>,
    pub values: Vec<Reading>,
}

/// The entries of a multiple select that are selected now.
pub fn selected_entries<'a>(offer: &Offer<'a>, select: &Element) -> IndexSet<&'a str> {
    let from = offer.snapshot.elements.iter().skip_while(|element| element.index != select.index);
    let inside = from.skip(1).take(select.descendants);
    // One that is disabled is not among the options, and stays as it is.
    inside
        .filter(|entry| entry.selected && select.options.contains(&entry.label))
        .map(|entry| entry.label.as_str())
        .collect()
}

impl Blank<'_> {
    fn id(&self) -> String {
        match self.entry {
            Some((at, _)) => format!("text_for_{}_{at}", self.control.index),
            None => format!("text_for_{}", self.control.index),
        }
    }

    fn is_switch(&self) -> bool {
        self.entry.is_some() || is_box(self.control)
    }

    pub fn question(&self, offer: &Offer<'_>) -> Item {
        let ask = match self.control {
            _ if self.is_switch() => "How does the goal want this?",
            control if is_drop_down(control) => "Which entry does the goal want here?",
            _ => "Which is the whole, exact text that the goal wants in this field?",
        };
        let ask = format!("{ask} Choose none if the goal does not say, or not yet.");
        let mut question = json!({"field": offer.names.describe(self.control), "ask": ask});
        if let Some((_, entry)) = self.entry {
            question["entry"] = prefix(entry, 200).into();
        }
        let describe = |Reading { text, means }: &Reading| -> Value {
            match means {
                Some(means) if self.is_switch() => means.as_str().into(),
                Some(means) => json!({"text": text, "means": means}),
                None => prefix(text, 400).into(),
            }
        };
        let options = self.values.iter().enumerate().map(|(i, it)| (format!("t{i}"), describe(it)));
        let from_page = takes_text(self.control).then(|| {
            (FROM_PAGE.to_owned(), "Text that the page shows and the goal only refers to.".into())
        });
        offer.question(&self.id(), question, options.chain(from_page)).about(self.control.title())
    }

    /// Whether a switch would be on with this value.
    pub fn is_on(text: &str) -> bool {
        text == ON
    }

    pub fn is_changed_by(&self, offer: &Offer<'_>, text: &str) -> bool {
        match self.entry {
            Some((_, entry)) => {
                selected_entries(offer, self.control).contains(entry) != Self::is_on(text)
            }
            None if self.is_switch() => {
                self.control.checked != Some(Self::is_on(text)) || self.control.is_mixed()
            }
            None => self.control.content() != Some(text),
        }
    }
}

impl<'a> Offer<'a> {
    /// The blanks that are asked about together with that of `chosen`: those of its form. Of a
    /// long list, only its row and the others that were `weighed` are worth asking about.
    pub fn form_of(&self, chosen: &Element, weighed: &[u64]) -> Vec<Blank<'a>> {
        let mut members: Vec<_> = (self.fillable.iter().copied())
            .filter(|it| it.form == chosen.form && it.site == chosen.site)
            .collect();
        if members.len() > MAX_TOGETHER {
            members.retain(|it| match chosen.repeated || chosen.row.is_some() {
                _ if it.index == chosen.index || weighed.contains(&it.index) => true,
                true => it.row.is_some() && it.row == chosen.row,
                false => !it.repeated,
            });
            let at = members.iter().position(|it| it.index == chosen.index).unwrap_or(0);
            members.drain(..at.min(members.len().saturating_sub(MAX_TOGETHER)));
            members.truncate(MAX_TOGETHER);
        }
        members.into_iter().flat_map(|control| self.blanks_of(control)).collect()
    }

    pub fn blanks_of(&self, control: &'a Element) -> Vec<Blank<'a>> {
        let switch = |words: [&str; 2]| -> Vec<Reading> {
            let states = [ON, "false"].into_iter().zip(words);
            states.map(|(text, it)| Reading { text: text.into(), means: Some(it.into()) }).collect()
        };
        let plain = |text: &str| Reading { text: text.into(), means: None };
        let is_real = |entry: &&String| {
            !entry.contains(MASK) || control.unmasked().compare(|it| it.options.contains(entry))
        };
        let entries = control.options.iter().filter(is_real);
        let mut values = if control.is_multiple && control.options.len() <= MAX_ENTRIES {
            let values = switch(["selected", "not selected"]);
            let entries = entries.map(String::as_str).enumerate().map(Some);
            return entries.map(|entry| Blank { control, entry, values: values.clone() }).collect();
        } else if is_box(control) {
            switch(["checked", "not checked"])
        } else if !control.options.is_empty() {
            entries.map(|entry| plain(entry)).collect()
        } else {
            // A native pop-up lists nothing until it is opened, so it too is offered the text at hand.
            let format = Format::of(control);
            let admitted = self.open_texts.iter().filter(|text| format.admits(text));
            let mut values: IndexSet<_> = admitted.map(|text| plain(text)).collect();
            for text in self.given_texts().chain([self.goal.instruction.as_str()]) {
                values.extend(format.readings(text));
            }
            values.into_iter().collect()
        };
        // A radio button is cleared only by choosing another.
        if control.role == Role::RadioButton {
            values.truncate(1);
        }
        vec![Blank { control, entry: None, values }]
    }

    /// The inputs that give these blanks these texts. The entries of one select make one input.
    pub fn moves_for(&self, filled: &[(&Blank<'a>, String)]) -> Vec<Move> {
        let of_control = |filled: &[(&Blank<'a>, String)]| {
            let (Blank { control, .. }, text) = &filled[0];
            if !control.is_multiple {
                return Move::set_value(control, text);
            }
            let mut selected = selected_entries(self, control);
            for (blank, text) in filled {
                match blank.entry {
                    Some((_, entry)) if !Blank::is_on(text) => selected.shift_remove(entry),
                    Some((_, entry)) => selected.insert(entry),
                    None => selected.insert(text),
                };
            }
            Move::set_options(control, selected.into_iter().map(Into::into).collect())
        };
        filled.chunk_by(|a, b| a.0.control.index == b.0.control.index).map(of_control).collect()
    }

    /// Whether the field's form has another that is still empty, and so may not be ready to go.
    pub fn has_other_empty_field(&self, field: &Element) -> bool {
        let is_empty = |it: &Element| !it.filled && it.content().is_none_or(str::is_empty);
        let mut others = self.fields.iter().filter(|it| it.index != field.index);
        // Fields outside any form may still belong together, but a search box stands alone.
        (field.form.is_some() || !is_search(field))
            && others.any(|it| it.form == field.form && is_empty(it))
    }
}
