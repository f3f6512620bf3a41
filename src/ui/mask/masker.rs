//! The secrets that are known, and the ways of masking a text with them.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::finder::{Finder, Found, Spelling};
use super::spellings::spellings_of;
use crate::sync::Lock;
use crate::ui::outside::Outside;
use crate::ui::secret_words::is_distinctive;
use crate::ui::text::{excerpt, is_bullets};

pub const MASK: &str = "••••••";
/// Anything shorter turns up by chance too often to be taken for a secret unless we are told.
pub(super) const MIN_CHARS: usize = 4;

/// A value with outside text in it.
pub trait Maskable {
    fn mask(&mut self, masker: &Masker);
}

/// The secrets seen so far. Clones share them.
#[derive(Clone, Default)]
pub struct Masker(Arc<Lock<Secrets>>);

#[derive(Default)]
struct Secrets {
    known: HashSet<String>,
    spellings: BTreeSet<Spelling>,
    /// It is built when it is next needed.
    finder: Option<Finder>,
}

impl Masker {
    /// Masks `secret` from now on, however it is spelt.
    pub fn add(&self, secret: &str) {
        let mut secrets = self.0.lock();
        if secret.trim().is_empty() || !secrets.known.insert(secret.to_owned()) {
            return;
        }
        let is_distinctive = is_distinctive(secret);
        let spellings = spellings_of(secret).into_iter();
        secrets.spellings.extend(spellings.map(|bytes| Spelling { bytes, is_distinctive }));
        secrets.finder = None;
    }

    /// Masks what was found in a password field, unless it only stands in for a password.
    pub fn add_found(&self, Outside(password): Outside<&str>) {
        if password.chars().count() >= MIN_CHARS && !is_bullets(password) {
            self.add(password);
        }
    }

    /// Masks the password in a URL such as `https://name:password@host`.
    pub fn add_from_url(&self, url: &url::Url) {
        if let Some(password) = url.password() {
            self.add(&percent_decode_str(password).decode_utf8_lossy());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().known.is_empty()
    }

    /// The only way to get at outside text.
    pub fn mask<T: Maskable>(&self, Outside(mut value): Outside<T>) -> T {
        value.mask(self);
        value
    }

    /// Another program's message, made safe to put inside one of ours.
    pub fn excerpt(&self, said: Outside<impl AsRef<str>>) -> String {
        excerpt(&self.text(said.0.as_ref()))
    }

    /// Masks text that is not ours, such as a goal.
    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.text_except(text, |_| false)
    }

    /// Like [`Self::text`], but leaves a secret that is an ordinary word or number where `is_ours`
    /// says that this part of the text is our own.
    pub fn text_except<'a>(
        &self,
        text: &'a str,
        is_ours: impl Fn(Range<usize>) -> bool,
    ) -> Cow<'a, str> {
        let mut found = self.find(text);
        found.retain(|found| found.is_distinctive || !is_ours(found.span.clone()));
        if found.is_empty() {
            return text.into();
        }
        // Overlapping secrets become one mask, so that neither leaves a remainder.
        found.sort_unstable_by_key(|found| found.span.start);
        let (mut masked, mut end) = (String::new(), 0);
        for Found { span, .. } in found {
            if span.start >= end {
                masked.extend([&text[end..span.start], MASK]);
            }
            end = end.max(span.end);
        }
        (masked + &text[end..]).into()
    }

    /// Masks text of our own, in which anything from outside stands in quotes.
    pub fn message<'a>(&self, message: &'a str) -> Cow<'a, str> {
        let quotes = std::cell::LazyCell::new(|| quote_positions(message));
        self.text_except(message, |span| {
            quotes.partition_point(|&quote| quote < span.start).is_multiple_of(2)
        })
    }

    /// Looks once more over something that is about to be sent or stored. Its outside text is
    /// already masked, so each string is taken as a [message](Self::message).
    pub fn recheck(&self, value: &mut Value) {
        match value {
            Value::String(text) => {
                if let Cow::Owned(masked) = self.message(text) {
                    *text = masked;
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.recheck(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.recheck(field)),
            _ => {}
        }
    }

    pub fn finds_any(&self, text: &str) -> bool {
        !self.find(text).is_empty()
    }

    /// Whether `text` is a secret, or holds one other than by chance inside a word.
    pub fn is_secret(&self, text: &str) -> bool {
        let text = text.trim();
        self.find(text).into_iter().any(|Found { span, is_distinctive }| {
            let is_word = !text[..span.start].ends_with(char::is_alphanumeric)
                && !text[span.end..].starts_with(char::is_alphanumeric);
            is_distinctive || span.len() == text.len() || (is_word && span.len() >= MIN_CHARS)
        })
    }

    fn find(&self, text: &str) -> Vec<Found> {
        let mut secrets = self.0.lock();
        if secrets.known.is_empty() || text.is_empty() {
            return Vec::new();
        }
        let Secrets { finder, spellings, .. } = &mut *secrets;
        let finder = finder.get_or_insert_with(|| Finder::new(spellings.iter().cloned().collect()));
        finder.find(text)
    }
}

/// Where each quote that is not escaped stands.
fn quote_positions(message: &str) -> Vec<usize> {
    let (mut positions, mut bytes) = (Vec::new(), message.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => positions.push(at),
            _ => {}
        }
    }
    positions
}
