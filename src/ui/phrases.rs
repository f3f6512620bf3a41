//! Looking for phrases of the ten most used interface languages in a text.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;

use super::text::{is_unspaced, words};

/// One string for each language, with `|` between its phrases, all in lower case.
///
/// A phrase matches whole words, unless it has `*` where more letters may stand. Chinese, Japanese
/// and Korean phrases match anywhere, since those scripts join other words on to them.
pub struct Phrases {
    languages: [&'static str; 10],
    finders: OnceLock<Finders>,
}

struct Finders {
    spaced: AhoCorasick,
    joined: AhoCorasick,
}

/// A text that is ready to be searched.
pub struct Wording {
    /// Its words in lower case, each with a space on both sides.
    spaced: String,
    /// The same words with no spaces. Every position that a search gives is in this.
    joined: String,
}

impl Phrases {
    pub const fn new(languages: [&'static str; 10]) -> Self {
        Self { languages, finders: OnceLock::new() }
    }

    fn finders(&self) -> &Finders {
        self.finders.get_or_init(|| {
            let phrases = self.languages.iter().flat_map(|language| language.split('|'));
            let (joined, spaced): (Vec<_>, Vec<_>) =
                phrases.filter(|phrase| !phrase.is_empty()).partition(|phrase| is_joined(phrase));
            let needle = |phrase| format!(" {phrase} ").replace(" *", "").replace("* ", "");
            Finders {
                spaced: AhoCorasick::new(spaced.into_iter().map(needle))
                    .expect("the list is short"),
                joined: AhoCorasick::new(joined).expect("the list is short"),
            }
        })
    }
}

impl Wording {
    pub fn new(text: &str) -> Self {
        let words = words(&text.replace(['\'', '’'], " ").replace('ё', "е"));
        Self { spaced: format!(" {} ", words.join(" ")), joined: words.concat() }
    }

    pub fn has_letters(&self) -> bool {
        self.joined.chars().any(char::is_alphabetic)
    }

    pub fn has(&self, phrases: &Phrases) -> bool {
        let Finders { spaced, joined } = phrases.finders();
        spaced.is_match(&self.spaced) || joined.is_match(&self.joined)
    }

    /// Where each of the phrases stands.
    pub fn find(&self, phrases: &Phrases) -> Vec<Range<usize>> {
        let Finders { spaced, joined } = phrases.finders();
        let unspaced = |at: usize| at - self.spaced[..at].matches(' ').count();
        let words = spaced.find_overlapping_iter(&self.spaced);
        let words = words.map(|found| unspaced(found.start())..unspaced(found.end()));
        words.chain(joined.find_overlapping_iter(&self.joined).map(|found| found.range())).collect()
    }

    pub fn starts_with(&self, phrases: &Phrases) -> bool {
        self.find(phrases).iter().any(|found| found.start == 0)
    }

    pub fn ends_with(&self, phrases: &Phrases) -> bool {
        self.find(phrases).iter().any(|found| found.end == self.joined.len())
    }

    /// Whether it ends with a Chinese, Japanese or Korean phrase.
    pub fn ends_with_joined(&self, phrases: &Phrases) -> bool {
        let mut found = phrases.finders().joined.find_overlapping_iter(&self.joined);
        found.any(|found| found.end() == self.joined.len())
    }

    /// Whether it has nothing but these phrases, and numbers.
    pub fn is_made_of(&self, phrases: &Phrases) -> bool {
        self.has_letters() && self.bytes_besides(&[phrases]) == 0
    }

    /// The length of the letters that belong to none of these phrases.
    pub fn bytes_besides(&self, lists: &[&Phrases]) -> usize {
        let found: Vec<_> = lists.iter().flat_map(|phrases| self.find(phrases)).collect();
        let letters = self.joined.char_indices().filter(|(_, c)| c.is_alphabetic());
        let others = letters.filter(|(at, _)| !found.iter().any(|range| range.contains(at)));
        others.map(|(_, c)| c.len_utf8()).sum()
    }
}

fn is_joined(phrase: &str) -> bool {
    phrase.chars().any(|c| is_unspaced(c) || ('가'..='힣').contains(&c))
}
