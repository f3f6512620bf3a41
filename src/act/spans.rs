//! Runs of the goal's own words, offered as text to type.
//!
//! A model may take a value that is cut short for the whole of it. So the runs that end where a
//! clause does come first, and nothing is cut inside a number that is written in groups.

use std::ops::Range;

use indexmap::IndexSet;

use crate::ui::MASK;

/// About as many as a goal of 8,000 characters has.
const MAX_SPANS: usize = 3000;
/// Runs that end in the middle of a clause are offered only if all of them fit in this many.
const FEW_SPANS: usize = 120;
const SHORT_WORDS: usize = 6;
const NAME_WORDS: usize = 12;
/// The most clauses of a text that follows a colon, short of all that is left of the goal.
const CLAUSES: usize = 8;
const QUOTES: [(char, char); 7] =
    [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’'), ('„', '“'), ('«', '»'), ('「', '」')];
/// These join one value to the next, or to the words around it.
const GLUE: [&str; 21] = [
    "a", "an", "and", "as", "at", "but", "by", "for", "from", "in", "into", "is", "of", "on", "or",
    "saying", "the", "then", "to", "under", "with",
];
const ENDS_CLAUSE: [char; 12] = [',', ';', ':', '.', '!', '?', '，', '、', '；', '：', '。', '\n'];

/// Each is a substring of `goal`.
pub fn spans(goal: &str) -> Vec<&str> {
    let words = Words::of(goal);
    let count = words.all.len();
    let quotations = QUOTES.into_iter().flat_map(|quotes| quoted(goal, quotes));
    let whole =
        (0..count).filter(|&last| words.ends_value(last)).flat_map(|it| words.ending_at(it));
    let names = (0..count).flat_map(|at| words.names_from(at));
    let long = (0..count).flat_map(|first| words.past_clause_from(first));
    let runs = whole.chain(names).chain(long).flat_map(|run| words.spellings(run));
    let is_usable = |span: &&str| !span.trim().is_empty() && !span.contains(MASK);
    let mut spans: IndexSet<&str> = quotations.chain(runs).filter(is_usable).collect();
    for lengths in [1..=1, 2..=SHORT_WORDS].into_iter().filter(|_| count <= FEW_SPANS) {
        let runs = lengths.flat_map(|length| (length..=count).map(move |end| end - length..end));
        let more = runs.filter(|run| words.is_phrase(run)).map(|run| words.text(run));
        let all: IndexSet<_> = spans.iter().copied().chain(more.filter(is_usable)).collect();
        if all.len() <= FEW_SPANS {
            spans = all;
        }
    }
    spans.into_iter().take(MAX_SPANS).collect()
}

/// A word without the punctuation around it.
pub fn bare(text: &str) -> &str {
    let is_mark = |c| ENDS_CLAUSE.contains(&c) || "\"'“”‘’„«»「」".contains(c);
    let has_own_dot =
        text.strip_prefix('.').is_some_and(|it| it.starts_with(char::is_alphanumeric));
    let text = if has_own_dot { text } else { text.trim_start_matches(is_mark) };
    let text = text.trim_end_matches(is_mark);
    match (text.strip_prefix('('), text.contains('('), text.contains(')')) {
        (Some(inner), _, false) => bare(inner),
        (Some(inner), ..) if inner.find(')') == Some(inner.len() - 1) => bare(inner),
        (_, false, true) if text.ends_with(')') => bare(&text[..text.len() - 1]),
        _ => text,
    }
}

struct Words<'a> {
    goal: &'a str,
    /// The bytes of each word. A number that is written in groups is one word.
    all: Vec<Range<usize>>,
}

impl<'a> Words<'a> {
    fn of(goal: &'a str) -> Self {
        let is_digits = |word: &str| {
            word.contains(char::is_numeric)
                && word.chars().all(|c| c.is_numeric() || "+-()".contains(c))
        };
        let (mut all, mut start) = (Vec::<Range<usize>>::new(), 0);
        let mut follows_digits = false;
        for piece in goal.split_inclusive(|c: char| c.is_whitespace() || "，、；：。".contains(c))
        {
            let word = piece.trim_end_matches(|c: char| c.is_whitespace() && c != '\n');
            let bytes = start..start + word.len();
            start += piece.len();
            match all.last_mut() {
                _ if word.is_empty() => continue,
                Some(last) if word == "\n" || (follows_digits && is_digits(bare(word))) => {
                    last.end = bytes.end
                }
                _ => all.push(bytes),
            }
            follows_digits = is_digits(word);
        }
        Self { goal, all }
    }

    fn word(&self, at: usize) -> &'a str {
        self.all.get(at).map_or("", |bytes| &self.goal[bytes.clone()])
    }

    fn text(&self, run: Range<usize>) -> &'a str {
        bare(self.goal[self.all[run.start].start..self.all[run.end - 1].end].trim_end()).trim()
    }

    /// A question keeps its mark in a message, and loses it in a search. "Inc.," has its own dot.
    fn spellings(&self, run: Range<usize>) -> impl Iterator<Item = &'a str> + use<'a> {
        let text = self.text(run);
        let start = text.as_ptr().addr() - self.goal.as_ptr().addr();
        let rest = &self.goal[start + text.len()..];
        let has_mark = !text.is_empty() && (rest.starts_with(['?', '!']) || rest.starts_with(".,"));
        [Some(text), has_mark.then(|| &self.goal[start..=start + text.len()])].into_iter().flatten()
    }

    fn is_glue(&self, at: usize) -> bool {
        GLUE.contains(&self.word(at))
    }

    fn is_name(&self, at: usize) -> bool {
        bare(self.word(at)).starts_with(|c: char| c.is_uppercase() || c.is_numeric())
    }

    fn starts_name(&self, at: usize) -> bool {
        self.is_name(at) && (at == 0 || !self.is_name(at - 1) || self.ends_clause(at - 1))
    }

    fn ends_clause(&self, at: usize) -> bool {
        let word = self.word(at).trim_end_matches(['"', '”', '\'', '’', ')']);
        at + 1 == self.all.len() || word.ends_with(ENDS_CLAUSE)
    }

    fn ends_value(&self, at: usize) -> bool {
        let is_in_title = self.word(at + 1) == "of" && self.is_name(at) && self.is_name(at + 2);
        !self.is_glue(at) && (self.ends_clause(at) || (self.is_glue(at + 1) && !is_in_title))
    }

    /// Nothing says where a value starts, but a long one starts early in its clause or after glue.
    fn ending_at(&self, last: usize) -> impl Iterator<Item = Range<usize>> {
        let clause = (0..last).rfind(|&at| self.ends_clause(at)).map_or(0, |end| end + 1);
        let may_start = move |&first: &usize| match last - first < SHORT_WORDS {
            true => !self.is_glue(first) || (first > clause && self.ends_clause(last)),
            false if !self.ends_clause(last) => false,
            false => {
                first < clause + SHORT_WORDS || self.starts_name(first) || self.is_glue(first - 1)
            }
        };
        (clause..=last).rev().filter(may_start).map(move |first| first..last + 1)
    }

    /// A capitalised word or a number, and the run of such words that it starts.
    fn names_from(&self, first: usize) -> impl Iterator<Item = Range<usize>> {
        let goes_on = |at: usize| !self.ends_clause(at) && self.is_name(at + 1);
        let last = (first..first + NAME_WORDS).find(|&at| !goes_on(at)).unwrap_or(first);
        let is_whole = self.word(last + 1) != "of" || self.ends_value(last);
        let runs = [Some(first..first + 1), is_whole.then_some(first..last + 1)];
        runs.into_iter().flatten().filter(move |_| self.is_name(first))
    }

    /// An address or a message may hold commas, and one that follows a colon whole sentences.
    fn past_clause_from(&self, first: usize) -> Vec<Range<usize>> {
        let before = first.checked_sub(1).map_or("", |at| self.word(at));
        let is_announced = before.ends_with([':', '：']) || before == "saying";
        if !is_announced && !self.starts_name(first) {
            return Vec::new();
        }
        let ends = (first..self.all.len()).filter(|&at| self.ends_clause(at));
        let ends_sentence = |at: usize| !self.word(at).ends_with([',', '，', '、']);
        let kept = (ends.enumerate().take(if is_announced { CLAUSES } else { 2 }))
            .filter(|&(n, at)| n == 1 || (is_announced && ends_sentence(at)));
        let lasts = kept.map(|(_, last)| last).chain(is_announced.then(|| self.all.len() - 1));
        lasts.map(|last| first..last + 1).collect()
    }

    fn is_phrase(&self, run: &Range<usize>) -> bool {
        let mut inner = run.start..run.end - 1;
        !self.is_glue(run.start)
            && !self.is_glue(run.end - 1)
            && !inner.any(|at| self.word(at).ends_with([';', '!', '?']))
    }
}

fn quoted(text: &str, (open, close): (char, char)) -> Vec<&str> {
    let (mut found, mut start, mut previous) = (Vec::new(), None, ' ');
    // An apostrophe inside a word neither opens nor closes.
    let may_be_apostrophe = matches!(close, '\'' | '’');
    let mut chars = text.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        let word_follows = chars.peek().is_some_and(|(_, next)| next.is_alphanumeric());
        match start {
            Some(from) if c == close && !(may_be_apostrophe && word_follows) => {
                found.push(&text[from..at]);
                start = None;
            }
            None if c == open && !(c.is_ascii() && previous.is_ascii_alphanumeric()) => {
                start = Some(at + c.len_utf8())
            }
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

    const LONG: &str = "Register Maria da Silva with email maria@example.com, phone +351 21 555 0100, \
        company Acme Rocket Works, job title Head of Data Engineering, street 42 Rua das Flores, city \
        Lisbon, postal code 1200-195, country Portugal, team size three, start date March 5, 2027, and \
        notes: please ring twice, as the bell on the left is broken. Then submit the form.";

    #[test]
    fn whole_values_are_offered_and_no_cut_ones_where_room_is_short() {
        // A goal, what must be among its spans, and what must not.
        let table: [(&str, &[&str], &[&str]); 9] = [
            (
                "Type 'it's a, b' in Ann's note, then search for Alan Turing.",
                &["it's a, b", "Alan Turing", "Alan"],
                &["for", "search for"],
            ),
            (
                LONG,
                &[
                    "Maria da Silva",
                    "Maria",
                    "maria@example.com",
                    "+351 21 555 0100",
                    "Acme Rocket Works",
                    "Head of Data Engineering",
                    "42 Rua das Flores",
                    "1200-195",
                    "March 5, 2027",
                    "please ring twice, as the bell on the left is broken",
                ],
                &["+351 21 555", "555 0100", "Head of Data", "42 Rua das", "Acme Rocket"],
            ),
            ("Call (555) 010-4477 (mobile).", &["(555) 010-4477", "mobile"], &["(555)", "555"]),
            ("Send it to 12 High St, Bath and pay .50", &["12 High St, Bath", ".50"], &[]),
            ("Reply saying Are you coming?", &["Are you coming?", "Are you coming"], &[]),
            ("Open .env for Acme Inc., please", &[".env", "Acme Inc."], &["env"]),
            ("Suche Hafermilch bei „Bio Markt“", &["Hafermilch", "Bio Markt"], &[]),
            ("名前に「山田 太郎」と入力", &["山田 太郎"], &[]),
            ("Name: Ada\r\nCity: New York\r\n", &["Ada", "New York"], &[]),
        ];
        for (goal, offered, withheld) in table {
            let spans = spans(goal);
            assert!(offered.iter().all(|span| spans.contains(span)), "{spans:?}");
            assert!(!withheld.iter().any(|span| spans.contains(span)), "{spans:?}");
        }
    }

    #[test]
    fn the_last_value_of_a_long_goal_is_offered() {
        let goal = format!(
            "{} Last, set the city to Porto Alegre.",
            (0..20).map(|n| LONG.replace(' ', &format!("{n} "))).collect::<String>()
        );
        assert!(goal.len() > 7000 && spans(&goal).contains(&"Porto Alegre"));
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn no_text_is_invented(goal in "[a-cAé1 \"'“”.,:()。\r\n]{0,60}") {
            for span in spans(&goal) {
                prop_assert!(!span.is_empty() && goal.contains(span));
            }
        }
    }
}
