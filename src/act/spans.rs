//! Runs of the goal's own words, offered as text to type.

use indexmap::IndexSet;

use crate::ui::MASK;

const MAX_SPANS: usize = 120;
const MAX_WORDS: usize = 6;
const QUOTES: [(char, char); 4] = [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’')];
/// No span starts or ends with one of these.
const GLUE: [&str; 14] =
    ["a", "an", "and", "as", "for", "in", "into", "of", "on", "or", "the", "then", "to", "with"];

/// Quoted text first, then every short run of words. Each is a substring of `goal`.
pub fn spans(goal: &str) -> Vec<&str> {
    let mut spans: IndexSet<&str> =
        QUOTES.into_iter().flat_map(|quotes| quoted(goal, quotes)).collect();
    let offset = |part: &str| part.as_ptr() as usize - goal.as_ptr() as usize;
    let words: Vec<&str> = goal.split_whitespace().collect();
    for length in 1..=MAX_WORDS {
        for run in words.windows(length) {
            let (first, last) = (run[0], run[length - 1]);
            let crosses_clause =
                run[..length - 1].iter().any(|word| word.ends_with([';', '!', '?']));
            if !crosses_clause && !GLUE.contains(&first) && !GLUE.contains(&last) {
                let span = &goal[offset(first)..offset(last) + last.len()];
                spans.insert(span.trim_matches(|c: char| ".,;:!?()\"'“”‘’".contains(c)));
            }
        }
    }
    spans
        .into_iter()
        .filter(|span| !span.is_empty() && !span.contains(MASK))
        .take(MAX_SPANS)
        .collect()
}

fn quoted(text: &str, (open, close): (char, char)) -> Vec<&str> {
    let (mut found, mut start, mut previous) = (Vec::new(), None, ' ');
    let mut chars = text.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        // An apostrophe inside a word neither opens nor closes.
        let word_follows = chars.peek().is_some_and(|(_, next)| next.is_alphanumeric());
        match start {
            Some(from) if c == close && !word_follows => {
                found.push(&text[from..at]);
                start = None;
            }
            None if c == open && !previous.is_alphanumeric() => start = Some(at + c.len_utf8()),
            _ => {}
        }
        previous = c;
    }
    found
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn quoted_text_leads_and_phrases_follow() {
        let spans = spans("Type 'it's a, b' in Ann's note, then search for Alan Turing.");
        assert_eq!(spans[0], "it's a, b");
        assert!(spans.contains(&"Alan Turing"));
        assert!(!spans.contains(&"for Alan"));
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn no_text_is_invented(goal in "[a-cé \"'“”.,\n]{0,60}") {
            for span in spans(&goal) {
                prop_assert!(!span.is_empty() && goal.contains(span));
            }
        }
    }
}
