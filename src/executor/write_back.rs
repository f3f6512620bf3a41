//! Telling when a value that was read in part is being written back over the whole.

use std::collections::HashMap;

use crate::ui::{Element, Entry};

/// This much in common is no coincidence.
const SAMPLE_CHARS: usize = 64;

/// Pieces of each field's whole text, where the caller has had all of it.
#[derive(Default)]
pub struct WholeTexts(HashMap<u64, Vec<String>>);

impl WholeTexts {
    pub fn note(&mut self, field: &Element, whole: &str) {
        self.0.insert(field.index, samples(whole));
    }

    /// Whether `text` seems to have been made from the part of the field that a read has.
    pub fn would_lose_rest(&self, field: &Element, text: &str) -> bool {
        let Some(cut) = field.value.as_deref().filter(|_| field.truncated) else { return false };
        let is_alike = samples(cut).iter().any(|sample| text.contains(sample));
        let Some(whole) = self.0.get(&field.index) else {
            // An editor's part may be a line or two, which any new text would outgrow.
            return is_alike || (field.entry != Entry::CodeEditor && text.len() > cut.len() / 2);
        };
        // A caller who has had all of it may mean to shorten it, but hardly to just where it was cut.
        let mut unread = whole.iter().filter(|sample| !cut.contains(*sample)).peekable();
        is_alike
            && text.len().abs_diff(cut.len()) < cut.len() / 4
            && unread.peek().is_some()
            && !unread.any(|sample| text.contains(sample))
    }
}

/// They are taken from the end, so that the last of the text is in one.
fn samples(text: &str) -> Vec<String> {
    let characters: Vec<_> = text.trim_end().chars().collect();
    characters.rchunks_exact(SAMPLE_CHARS).map(String::from_iter).collect()
}
