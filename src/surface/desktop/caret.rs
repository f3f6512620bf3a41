//! The keys that walk the caret to a selection, since the driver cannot set one.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::dialect::Dialect;
use crate::ui::{Chord, Key, Modifiers};

/// A walk of up to this many characters is quick enough without jumping over words.
const SHORT_WALK: usize = 24;

pub struct Walk {
    pub chords: Vec<Chord>,
    /// It starts at the end of the text, and so is off if that was read without its last blank space.
    pub is_from_end: bool,
    /// It relies on where the app thinks that words end.
    pub has_jumps: bool,
}

impl Walk {
    /// Walks from the nearer end of `content`. With `may_jump`, it passes plain words in one key each.
    pub fn new(content: &str, range: &Range<usize>, dialect: &Dialect, may_jump: bool) -> Self {
        let mut characters: Vec<_> = content.graphemes(true).collect();
        let [ahead, inside] =
            [&content[..range.start], &content[range.clone()]].map(|it| it.graphemes(true).count());
        let behind = characters.len().saturating_sub(ahead + inside);
        let is_from_end = behind < ahead;
        let (edge, arrow, start) = match is_from_end {
            false => (dialect.text_start, Key::Right, ahead),
            true => (dialect.text_end, Key::Left, behind),
        };
        if is_from_end {
            characters.reverse();
        }
        let end = start + inside;
        let by_word = dialect.word_modifiers.filter(|_| may_jump && end > SHORT_WALK);
        let (mut chords, mut at) = (vec![Chord::new(Modifiers::PRIMARY, edge)], 0);
        while at < end {
            let (shift, limit) = if at < start { (false, start) } else { (true, end) };
            let jump = by_word.zip(by_word.and_then(|_| jump_length(&characters[at..])));
            let (modifiers, length) =
                jump.filter(|(_, length)| at + length <= limit).unwrap_or((Modifiers::NONE, 1));
            chords.push(Chord::new(Modifiers { shift, ..modifiers }, arrow));
            at += length;
        }
        Self { has_jumps: chords.len() <= end, chords, is_from_end }
    }
}

/// How far a jump by a word goes, where every text system would agree: over blank space, then
/// Latin letters that more blank space or a sentence's punctuation ends.
fn jump_length(rest: &[&str]) -> Option<usize> {
    let is_blank = |at: usize| rest.get(at).is_none_or(|it| it.trim().is_empty());
    let is_letter = |it: &&&str| it.bytes().all(|byte| byte.is_ascii_alphabetic());
    let start = rest.iter().take_while(|it| **it == " ").count();
    let end = start + rest[start..].iter().take_while(is_letter).count();
    let ends_word = is_blank(end) || (",.;:!?".contains(rest[end]) && is_blank(end + 1));
    (end > start && ends_word).then_some(end)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::surface::desktop::macos::dialect::MACOS;

    /// Where the keys leave the selection, in an editor whose words are Unicode's.
    fn selected(content: &str, chords: &[Chord]) -> Range<usize> {
        let (mut anchor, mut caret) = (0, 0);
        for Chord { modifiers, key } in chords {
            let stops: Vec<_> = match modifiers.alt {
                true => content.unicode_word_indices().map(|(at, it)| at..at + it.len()).collect(),
                false => content.grapheme_indices(true).map(|(at, it)| at..at + it.len()).collect(),
            };
            caret = match key {
                Key::Up => 0,
                Key::Down => content.len(),
                Key::Right => stops.iter().map(|it| it.end).find(|&end| end > caret).unwrap(),
                _ => stops.iter().map(|it| it.start).rfind(|&start| start < caret).unwrap(),
            };
            anchor = if modifiers.shift { anchor } else { caret };
        }
        anchor.min(caret)..anchor.max(caret)
    }

    #[test]
    fn prose_takes_about_a_key_a_word() {
        let content = "The quick brown fox jumps over the lazy dog. ".repeat(20);
        let walk = Walk::new(&content, &(400..409), &MACOS, true);
        assert!(walk.has_jumps && walk.chords.len() < 100, "{}", walk.chords.len());
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn a_walk_selects_exactly_its_range(
            parts in prop::array::uniform3("(word|it's|a| |  |\\. |,|3\\.1|\n|é|日本|_|-){0,20}"),
        ) {
            let (content, start) = (parts.concat(), parts[0].len());
            let range = start..start + parts[1].len();
            prop_assert_eq!(selected(&content, &Walk::new(&content, &range, &MACOS, true).chords), range);
        }
    }
}
