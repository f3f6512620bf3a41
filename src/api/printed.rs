//! Masking what a script prints.
//!
//! All that a script is given has been masked already, so a secret in its output is its author's
//! own. That is masked too, but not at the cost of our own keys, statuses and paths.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use crate::error::Code;
use crate::ui::Masker;

/// The keys and the fixed values of our results.
static OWN_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let lines = include_str!("types.d.ts").lines();
    let code = lines.filter(|line| !line.trim_start().starts_with(['/', '*']));
    code.flat_map(|line| line.split(|c| !is_in_word(c))).collect()
});

#[derive(Clone)]
pub struct PrintMasker {
    masker: Masker,
    /// The folder of our downloads.
    downloads: String,
}

impl PrintMasker {
    pub fn new(masker: Masker, downloads: &Path) -> Self {
        Self { masker, downloads: downloads.to_string_lossy().into_owned() }
    }

    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.masker
            .text_except(text, |span| is_own_word(text, &span) || self.is_in_path(text, &span))
    }

    fn is_in_path(&self, text: &str, span: &Range<usize>) -> bool {
        let is_edge = |c: char| c == '"' || c == '\n';
        let start = text[..span.start].rfind(is_edge).map_or(0, |edge| edge + 1);
        text[start..].starts_with(&self.downloads)
    }
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn is_own_word(text: &str, span: &Range<usize>) -> bool {
    let start = text[..span.start].trim_end_matches(is_in_word).len();
    let end = text.len() - text[span.end..].trim_start_matches(is_in_word).len();
    let word = &text[start..end];
    OWN_WORDS.contains(word) || serde_json::from_value::<Code>(word.into()).is_ok()
}
