//! Text that the caller has provided for typing, and which of it is secret. Jev never writes any.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::ui::text::words;
use crate::ui::{Element, MASK, Masker, Mention, names_a_code, names_a_secret, secrets_in};

#[derive(Clone)]
pub struct GivenText {
    pub name: Option<String>,
    pub text: String,
    /// Clones share this, so that what one command of a run finds out holds for the next.
    secret: Arc<AtomicBool>,
    /// It is inserted at the caret, where others replace a field's content.
    pub inserts: bool,
    /// The text as a model may see it. A user name can be the same as the password.
    pub(super) shown: String,
}

impl GivenText {
    pub fn value(name: Option<String>, text: String) -> Self {
        let secret = name.as_deref().is_some_and(names_a_secret);
        Self { secret: Arc::new(secret.into()), name, shown: text.clone(), text, inserts: false }
    }

    pub fn secret(name: String, text: String) -> Self {
        Self { secret: Arc::new(true.into()), ..Self::value(Some(name), text) }
    }

    pub fn insertion(text: String) -> Self {
        Self { inserts: true, ..Self::value(None, text) }
    }

    pub fn is_secret(&self) -> bool {
        self.secret.load(Ordering::Relaxed)
    }

    /// Adds the secrets that `goal` itself spells out.
    pub fn add_from_goal(texts: &mut Vec<Self>, goal: &str) {
        for Mention { name, secret } in secrets_in(goal) {
            let is_known = texts.iter().any(|given| given.is_secret() && given.text == secret);
            if !is_known && !secret.contains(MASK) {
                texts.push(Self::secret(name.into(), secret.into()));
            }
        }
    }

    /// Tells the masker of the secrets among `texts`, and masks the others.
    pub fn mask_all(texts: &mut [Self], masker: &Masker) {
        for secret in texts.iter().filter(|given| given.is_secret()) {
            masker.add(&secret.text);
        }
        for given in texts {
            given.shown = masker.text(&given.text).into_owned();
        }
    }

    /// Makes a secret of each value that is named after a password field. True if there was any.
    pub(super) fn promote(texts: &[Self], elements: &[Element]) -> bool {
        let mut has_promoted = false;
        for field in elements.iter().filter(|element| element.is_password()) {
            for given in
                texts.iter().filter(|given| !given.is_secret() && given.is_named_after(field))
            {
                given.secret.store(true, Ordering::Relaxed);
                has_promoted = true;
            }
        }
        has_promoted
    }

    pub(super) fn is_named_after(&self, field: &Element) -> bool {
        let name = words(self.name.as_deref().unwrap_or_default());
        !name.is_empty() && field.fits(|field| words(&field.label) == name)
    }

    /// Whether it is a one-time code or the like, which may go into a field that shows its text.
    pub(super) fn is_code(&self) -> bool {
        self.name.as_deref().is_some_and(names_a_code)
    }

    /// The text, if it may be offered to a model as it is.
    pub(super) fn open_text(&self) -> Option<&str> {
        (!self.is_secret() && self.shown == self.text).then_some(&self.text)
    }
}
