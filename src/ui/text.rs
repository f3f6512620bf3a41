//! Showing and comparing text that came from an app, a page or a user.

use std::borrow::Cow;
use std::fmt::Write;

use unicode_segmentation::UnicodeSegmentation;

/// What may stand beside a document's name or path in a window's title.
pub const TITLE_SEPARATORS: [&str; 7] = [" - ", " — ", " – ", " (", ")", " [", "]"];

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

/// The text without the invisible marks that only settle the direction of what is around them.
pub fn without_direction_marks(text: &str) -> Cow<'_, str> {
    let is_mark = |c| matches!(c, '\u{061c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202c}' | '\u{2066}'..='\u{2069}');
    if text.is_ascii() || !text.contains(is_mark) {
        text.into()
    } else {
        text.replace(is_mark, "").into()
    }
}

/// The text as it would be typed on a keyboard: no direction marks, and plain quotes, hyphens and spaces.
pub fn as_typed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let plain = |c| match c {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '\u{2010}' | '\u{2011}' => '-',
        '\u{a0}' | '\u{202f}' => ' ',
        c => c,
    };
    without_direction_marks(text).chars().map(plain).collect::<String>().into()
}

/// The first `limit` characters.
pub fn prefix(text: &str, limit: usize) -> &str {
    if text.len() <= limit {
        return text;
    }
    text.char_indices().nth(limit).map_or(text, |(end, _)| &text[..end])
}

/// Like [`prefix`], for text that is yet to be masked. The word that the cut falls in goes, and a
/// mark shows the cut, by which masking knows the start of a secret.
pub fn shortened(text: &str, limit: usize) -> Cow<'_, str> {
    let kept = prefix(text, limit);
    if kept.len() == text.len() {
        return text.into();
    }
    let whole = kept.trim_end_matches(|c: char| c.is_ascii_graphic());
    format!("{}…", if whole.is_empty() { kept } else { whole }).into()
}

/// Another program's message, made safe to put inside one of ours.
pub fn excerpt(text: &str) -> String {
    let line = text.split(|c: char| c.is_whitespace() || rearranges_text(c));
    let mut words = line.filter(|word| !word.is_empty());
    let kept = words.by_ref().take(80).collect::<Vec<_>>().join(" ");
    if words.next().is_some() { kept + "…" } else { kept }
}

/// Whether it is what a password field shows in place of its text.
pub fn is_bullets(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| "•●∙*\u{f79a}".contains(c))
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

/// Whether `c` belongs to a script that is written without spaces between words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{0e00}'..='\u{0eff}' // Thai and Lao
        | '\u{1000}'..='\u{109f}' // Burmese
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{3040}'..='\u{30ff}' // Kana
        | '\u{3400}'..='\u{9fff}' // Han
        | '\u{ff66}'..='\u{ff9f}' // Half-width katakana
    )
}

/// The words and punctuation of `text`, as written. Where a script marks no words, each character
/// counts as one.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split_word_bounds().filter(|word| !word.trim().is_empty());
    words.flat_map(|word| {
        // Unicode takes "Status:paid" for one word.
        let parts = word.split_inclusive(|c| c == ':' || is_unspaced(c));
        parts.flat_map(|part| {
            let (before, colon) = part.split_at(part.strip_suffix(':').unwrap_or(part).len());
            [before, colon].into_iter().filter(|token| !token.is_empty())
        })
    })
}

/// Whether `text` holds `phrase` as whole words, however they are spaced.
pub fn has_phrase(text: &str, phrase: &str) -> bool {
    let (text, phrase) = (&*as_typed(text), &*as_typed(phrase));
    let wanted: Vec<_> = tokens(phrase).collect();
    wanted.first().is_some_and(|first| text.contains(first))
        && tokens(text).collect::<Vec<_>>().windows(wanted.len()).any(|run| run == wanted)
}

/// A label as people would write it: any case, no trailing colon or ellipsis.
pub fn plain_label(label: &str) -> String {
    as_typed(label).trim().trim_end_matches([':', '…', '.']).trim_end().to_lowercase()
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
