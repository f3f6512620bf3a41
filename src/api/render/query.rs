//! The lines that a query finds, and those around them that they need to be understood.

use super::line::Line;
use crate::ui::text::as_typed;
use crate::ui::{Element, Entry, Role};

/// The controls of a row or card with no more elements than this go with its words.
const MAX_RECORD: usize = 30;
/// How many pieces of a sentence, such as its links, are shown on each side of a match.
const SENTENCE_REACH: usize = 4;
/// How many of a table's first lines may be its caption and its headers.
const HEADER_REACH: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relevance {
    Match,
    Context,
}

/// `query` is in lower case.
pub fn relevance(lines: &[Line<'_>], query: &str) -> Vec<Option<Relevance>> {
    let mut found: Vec<_> =
        lines.iter().map(|line| matches(line, query).then_some(Relevance::Match)).collect();
    let (mut heading, mut table) = (None, None);
    for (at, line) in lines.iter().enumerate() {
        let element = line.first();
        if element.role == Role::Heading {
            heading = Some(at);
        } else if element.role == Role::Table {
            table = Some(at);
        }
        if found[at] != Some(Relevance::Match) || element.site.is_none() {
            continue;
        }
        let is_in_table =
            |table: &usize| lines[*table].at + lines[*table].first().descendants >= line.at;
        let headers = table.filter(is_in_table).into_iter().flat_map(|table| {
            let has_headers =
                |row: &usize| lines[*row].elements.iter().any(|it| it.entry == Entry::ColumnHeader);
            (table + 1..at).take(HEADER_REACH).filter(has_headers)
        });
        for other in heading.into_iter().chain(headers).chain(sentence(lines, at)) {
            found[other].get_or_insert(Relevance::Context);
        }
    }
    found
}

fn matches(line: &Line<'_>, query: &str) -> bool {
    let first = line.first();
    if first.site.is_none() {
        return first.matches_query(query);
    }
    let is_in_small_record = first.row.as_ref().is_some_and(|row| row.len() <= MAX_RECORD);
    let has = |word: &str| line.elements.iter().any(|element| has_own(element, word));
    (first.is_control() && is_in_small_record && first.matches_query(query))
        || first.role.name().to_lowercase().contains(query)
        || line.elements[1..]
            .iter()
            .any(|it| it.is_control() && it.role.name().eq_ignore_ascii_case(query))
        || as_typed(query).split_whitespace().all(has)
}

fn has_own(element: &Element, word: &str) -> bool {
    element.fits(|element| {
        let mut texts = [&element.label].into_iter().chain(&element.value).chain(&element.options);
        texts.any(|text| as_typed(text).to_lowercase().contains(word))
    })
}

/// The rest of the line of text that a match is in, and after text or a heading, the next one.
fn sentence(lines: &[Line<'_>], at: usize) -> impl Iterator<Item = usize> {
    let continues = |other: &usize| lines[*other].first().continues_line;
    let before = (1..=at).rev().take(SENTENCE_REACH).take_while(continues).count();
    let after = (at + 1..lines.len()).take(SENTENCE_REACH).take_while(continues).count();
    let next = (at + after + 1..lines.len())
        .take(2)
        .find(|&next| lines[next].first().role == Role::StaticText);
    (at - before..=at + after).chain(next.filter(|_| lines[at].first().role.is_text()))
}
