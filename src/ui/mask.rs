//! Keeping secrets out of everything that leaves the process.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use aho_corasick::AhoCorasick;
use serde_json::Value;

use super::text::{mentions, quote, words};
use super::{Opened, Snapshot};
use crate::error::Error;
use crate::sync::Lock;

pub const MASK: &str = "••••••";
/// A secret with fewer bytes is masked only as a word of its own.
const MASKED_ANYWHERE: usize = 4;

/// Whether a field or value with this name holds a secret.
pub fn names_a_secret(name: &str) -> bool {
    const NAMES: [&str; 11] = [
        "pincode",
        "pwd",
        "pass",
        "passcode",
        "passphrase",
        "pin",
        "token",
        "secret",
        "api key",
        "apikey",
        "otp",
    ];
    let ends_in_password = |word: &String| word.ends_with("password") || word.ends_with("passwd");
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    mentions(name, &NAMES) || words(name).iter().any(ends_in_password)
}

/// The secrets seen so far. Clones share them.
#[derive(Clone, Default)]
pub struct Masker(Arc<Lock<Secrets>>);

#[derive(Default)]
struct Secrets {
    spellings: BTreeSet<String>,
    finder: Option<AhoCorasick>,
}

impl Masker {
    /// Masks `secret` from now on, also as a URL, JSON or one of our messages would spell it.
    pub fn add(&self, secret: &str) {
        let in_form: String = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
        let unquoted = |quoted: String| quoted[1..quoted.len() - 1].to_owned();
        let spellings = [
            secret.trim().to_owned(),
            secret.split_whitespace().collect::<Vec<_>>().join(" "),
            as_script_encodes(&in_form, "!'()~"),
            as_script_encodes(&in_form, "!()~"),
            as_script_encodes(&in_form, "!'()~;/?:@&=+$,#"),
            as_script_encodes(&in_form, ""),
            in_form,
            unquoted(Value::from(secret).to_string()),
            unquoted(quote(secret)),
        ];
        let mut secrets = self.0.lock();
        let known = secrets.spellings.len();
        secrets
            .spellings
            .extend(spellings.into_iter().filter(|spelling| !spelling.trim().is_empty()));
        if secrets.spellings.len() > known {
            secrets.finder = Some(AhoCorasick::new(&secrets.spellings).expect("secrets are short"));
        }
    }

    /// Masks the password in a URL such as `https://name:password@host`.
    pub fn add_from_url(&self, url: &url::Url) {
        if let Some(password) = url.password() {
            self.add(password);
            url::form_urlencoded::parse(password.as_bytes())
                .for_each(|(decoded, _)| self.add(&decoded));
        }
    }

    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match &self.0.lock().finder {
            Some(finder) => masked(finder, text).map_or(text.into(), Cow::Owned),
            None => text.into(),
        }
    }

    pub fn error(&self, error: Error) -> Error {
        error.code.error(self.text(&error.message))
    }

    /// Masks every string value in `value`.
    pub fn json(&self, value: &mut Value) {
        match value {
            Value::String(text) => {
                if let Cow::Owned(masked) = self.text(text) {
                    *text = masked;
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.json(field)),
            _ => {}
        }
    }

    /// Masks before anything is shortened, so that no part of a secret survives a cut.
    pub fn snapshot(&self, snapshot: &mut Snapshot) {
        let Some(finder) = self.0.lock().finder.clone() else { return };
        let mask = |text: &mut String| masked(&finder, text).map(|masked| *text = masked).is_some();
        let mut showed_secret = mask(&mut snapshot.title);
        for element in &mut snapshot.elements {
            let texts = [&mut element.label, &mut element.context].into_iter();
            let texts = texts.chain(&mut element.value).chain(&mut element.options);
            texts.for_each(|text| showed_secret |= mask(text));
        }
        let opened = snapshot.opened.iter_mut().map(|opened| match opened {
            Opened::Window { title: text, .. } | Opened::Tab { url: text, .. } => text,
        });
        for text in opened.chain(&mut snapshot.url).chain(&mut snapshot.degraded) {
            mask(text);
        }
        snapshot.showed_secret |= showed_secret;
    }
}

/// JavaScript's URL encoders write a space as %20, and each leaves some characters alone.
fn as_script_encodes(in_form: &str, kept: &str) -> String {
    kept.chars().fold(in_form.replace('+', "%20"), |text, c| {
        text.replace(&format!("%{:02X}", c as u32), &c.to_string())
    })
}

/// Overlapping secrets become one mask, so that neither leaves a remainder.
fn masked(finder: &AhoCorasick, text: &str) -> Option<String> {
    let mut spans: Vec<_> = finder.find_overlapping_iter(text).map(|found| found.range()).collect();
    // Inside other words, a letter or two is not the secret, and masking it would give it away.
    let is_word_edge = |beside: Option<char>| !beside.is_some_and(|c| c.is_ascii_alphanumeric());
    spans.retain(|span| {
        span.len() >= MASKED_ANYWHERE
            || (is_word_edge(text[..span.start].chars().next_back())
                && is_word_edge(text[span.end..].chars().next()))
    });
    if spans.is_empty() {
        return None;
    }
    spans.sort_unstable_by_key(|span| span.start);
    let (mut masked, mut end) = (String::new(), 0);
    for span in spans {
        if span.start >= end {
            masked.extend([&text[end..span.start], MASK]);
        }
        end = end.max(span.end);
    }
    Some(masked + &text[end..])
}
