//! Showing text that came from an app, a page or a user.

use std::fmt::Write;

/// Quotes `text` on one line, so that it cannot pose as a row of our own.
pub fn quote(text: &str) -> String {
    quote_short(text, usize::MAX)
}

/// Like [`quote`], keeping at most `limit` characters and saying how many it left out.
pub fn quote_short(text: &str, limit: usize) -> String {
    let kept = prefix(text, limit);
    let mut quoted = String::with_capacity(kept.len() + 2);
    quoted.push('"');
    for c in kept.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(c.escape_default()),
            c if rearranges_text(c) => write!(quoted, "\\u{:04x}", c as u32).expect("infallible"),
            c => quoted.push(c),
        }
    }
    quoted.push('"');
    if kept.len() < text.len() {
        write!(quoted, "…(+{})", text[kept.len()..].chars().count()).expect("infallible");
    }
    quoted
}

/// Controls, line separators and direction overrides.
fn rearranges_text(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The first `limit` characters.
pub fn prefix(text: &str, limit: usize) -> &str {
    if text.len() <= limit {
        return text;
    }
    text.char_indices().nth(limit).map_or(text, |(end, _)| &text[..end])
}

/// Like [`prefix`], without the word that the cut falls in. Masking would miss half a secret.
pub fn whole_words(text: &str, limit: usize) -> &str {
    let kept = prefix(text, limit);
    let whole = kept.trim_end_matches(|c: char| c.is_ascii_graphic());
    if kept.len() == text.len() || whole.is_empty() { kept } else { whole }
}

/// Another program's message, made safe to put inside one of ours.
pub fn excerpt(text: &str) -> String {
    let line = text.split(|c: char| c.is_whitespace() || rearranges_text(c));
    line.filter(|word| !word.is_empty()).take(80).collect::<Vec<_>>().join(" ")
}

/// Lower-case words, split at punctuation, at camel-case humps and before a number.
pub fn words(text: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(text.len());
    let mut after_lower = false;
    for c in text.chars().filter(|c| !matches!(c, '\'' | '’')) {
        if after_lower && (c.is_uppercase() || c.is_numeric()) {
            spaced.push(' ');
        }
        after_lower = c.is_lowercase();
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Whether `text` holds any of `phrases` as whole words. Phrases are lower-case.
pub fn mentions(text: &str, phrases: &[&str]) -> bool {
    let padded = format!(" {} ", words(text).join(" "));
    phrases.iter().any(|phrase| padded.contains(&format!(" {phrase} ")))
}

/// A label as people would write it: any case, no trailing colon or ellipsis.
pub fn plain_label(label: &str) -> String {
    label.trim().trim_end_matches([':', '…', '.']).trim_end().to_lowercase()
}

/// " Did you mean …?" when one of `known` is close to `given`, else nothing.
pub fn suggestion<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let given = prefix(given, 100).to_lowercase();
    known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&given, &prefix(name, 100).to_lowercase()), name))
        .filter(|(score, _)| *score > 0.84)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or_else(String::new, |(_, name)| format!(" Did you mean {}?", quote_short(name, 80)))
}

/// Up to a dozen items, with a count of the rest.
pub fn list(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items.by_ref().take(12).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("and {more} more")),
    }
    shown.join(separator)
}
