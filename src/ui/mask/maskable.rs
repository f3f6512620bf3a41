//! Which parts of each observation are outside text.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::Value;

use super::masker::{MASK, MIN_CHARS, Maskable, Masker};
use crate::failure::Failure;
use crate::place::Place;
use crate::ui::element::Element;
use crate::ui::happening::Happening;
use crate::ui::outside::Outside;
use crate::ui::snapshot::{Dialog, PageTool, Snapshot};

impl Maskable for String {
    fn mask(&mut self, masker: &Masker) {
        if let Cow::Owned(masked) = masker.text(self) {
            *self = masked;
        }
    }
}

impl<T: Maskable> Maskable for Option<T> {
    fn mask(&mut self, masker: &Masker) {
        if let Some(value) = self {
            value.mask(masker);
        }
    }
}

impl<T: Maskable> Maskable for Vec<T> {
    fn mask(&mut self, masker: &Masker) {
        for item in self {
            item.mask(masker);
        }
    }
}

impl<A: Maskable, B: Maskable> Maskable for (A, B) {
    fn mask(&mut self, masker: &Masker) {
        self.0.mask(masker);
        self.1.mask(masker);
    }
}

/// Data from a page.
impl Maskable for Value {
    fn mask(&mut self, masker: &Masker) {
        match self {
            Self::String(text) => text.mask(masker),
            Self::Array(items) => items.mask(masker),
            Self::Object(fields) => {
                // The caller's script may have chosen the keys, and relies on them.
                let masked = std::mem::take(fields).into_iter().map(|(key, mut field)| {
                    field.mask(masker);
                    (masker.message(&key).into_owned(), field)
                });
                *fields = masked.collect();
            }
            Self::Number(number) => {
                let digits = number.to_string();
                if digits.len() >= MIN_CHARS && masker.is_secret(&digits) {
                    *self = MASK.into();
                }
            }
            Self::Null | Self::Bool(_) => {}
        }
    }
}

impl Maskable for Place {
    fn mask(&mut self, masker: &Masker) {
        let (Self::Window { app: first, title: second, .. }
        | Self::Tab { title: first, url: second, .. }) = self;
        first.mask(masker);
        second.mask(masker);
    }
}

impl Maskable for Failure {
    fn mask(&mut self, masker: &Masker) {
        self.message = masker.message(&self.message).into_owned();
        self.places.mask(masker);
    }
}

impl Maskable for Happening {
    fn mask(&mut self, masker: &Masker) {
        if let Self::Alert(text) = self {
            text.mask(masker);
        }
    }
}

impl Maskable for Dialog {
    fn mask(&mut self, masker: &Masker) {
        self.message.mask(masker);
        self.default_text.mask(masker);
    }
}

impl Maskable for PageTool {
    fn mask(&mut self, masker: &Masker) {
        self.name = masker.message(&self.name).into_owned();
        self.description.mask(masker);
        // Its words, such as "string", are the schema's and not the page's.
        masker.recheck(&mut self.input_schema);
    }
}

impl Maskable for Snapshot {
    fn mask(&mut self, masker: &Masker) {
        for element in &mut self.elements {
            learn_password(element, masker);
        }
        if masker.is_empty() {
            return;
        }
        let has_secret = |element: &Element| all_texts(element).any(|text| masker.finds_any(text));
        let affected: Vec<_> =
            (0..self.elements.len()).filter(|&at| has_secret(&self.elements[at])).collect();
        let dialog = self.dialog.iter().map(|dialog| &dialog.message);
        let is_in_heading =
            dialog.chain(&self.url).chain([&self.title]).any(|text| masker.finds_any(text));
        if is_in_heading || !affected.is_empty() {
            self.unmasked = Some(Outside(Arc::new(self.clone())));
        }
        self.showed_secret |= masker.finds_any(&self.title);
        for at in affected {
            let element = &mut self.elements[at];
            self.showed_secret |= shown_texts(element).any(|text| masker.finds_any(text));
            mask_element(element, masker);
        }
        self.title.mask(masker);
        self.app.mask(masker);
        self.url.mask(masker);
        self.tools.mask(masker);
        self.dialog.mask(masker);
        self.degraded.mask(masker);
        self.opened.mask(masker);
        self.happenings.mask(masker);
    }
}

/// What is in a password field is a secret, whoever put it there and whether or not it shows.
fn learn_password(element: &mut Element, masker: &Masker) {
    let hidden = element.password.take().map(|password| password.0);
    let shown = element.value.as_ref().filter(|_| element.asks_for_password());
    if let Some(password) = hidden.as_ref().or(shown)
        && !password.eq_ignore_ascii_case(&element.label)
    {
        masker.add_found(Outside(password));
    }
}

fn shown_texts(element: &Element) -> impl Iterator<Item = &String> {
    let texts = [&element.label, &element.context].into_iter();
    texts.chain(&element.value).chain(&element.message).chain(&element.options)
}

fn all_texts(element: &Element) -> impl Iterator<Item = &String> {
    let button = element.submits.iter().flat_map(|button| [&button.label, &button.hint]);
    shown_texts(element).chain(button).chain(&element.url).chain([
        &element.hint,
        &element.id,
        &element.placeholder,
    ])
}

fn mask_element(element: &mut Element, masker: &Masker) {
    element.unmasked = Some(Outside(Arc::new(element.clone())));
    let Element { label, context, hint, id, placeholder, submits, .. } = element;
    let button = submits.iter_mut().flat_map(|button| [&mut button.label, &mut button.hint]);
    for text in button.chain([label, context, hint, id, placeholder]) {
        text.mask(masker);
    }
    element.value.mask(masker);
    element.message.mask(masker);
    element.url.mask(masker);
    element.options.mask(masker);
}
