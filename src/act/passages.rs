//! The page's own text as something to type: first a passage, and then the part of it.

use serde_json::{Value, json};

use super::describe::{Line, lines};
use super::offer::Offer;
use super::ranking::{Ranked, Ranking};
use super::spans::{bare, spans};
use crate::jev::Item;
use crate::ui::text::{prefix, quote_short};
use crate::ui::{Element, MASK};

const PASSAGE_BYTES: usize = 16_000;
const SHOWN_CHARS: usize = 160;
/// Of a longer passage, this many words from each end are offered.
const END_WORDS: usize = 100;
/// Phrases are offered only from a passage of up to this many words.
const PHRASE_WORDS: usize = 30;

pub struct Passage<'a> {
    pub text: &'a str,
    description: Value,
}

/// What could be copied into `field`. Text never crosses from one site's frame to another's, and
/// nothing is offered that is masked or was read only in part.
pub fn passages<'a>(offer: &Offer<'a>, field: &Element) -> Vec<Passage<'a>> {
    let is_open = |element: &Element, text: &str| {
        element.site == field.site
            && !element.truncated
            && !element.asks_for_password()
            && !text.trim().is_empty()
            && !text.contains(MASK)
    };
    let lines = lines(&offer.elements);
    let mut all: Vec<(&Element, &str, &str)> = Vec::new();
    for (at, Line { text, elements }) in lines.iter().enumerate() {
        let before = at.checked_sub(1).map_or("", |at| &lines[at].text);
        let near = if elements.len() > 1 { text } else { before };
        let texts = elements.iter().filter(|element| !element.role.holds_value());
        all.extend(texts.map(|&element| (element, element.label.as_str(), near)));
    }
    let held = offer.elements.iter().filter(|element| element.index != field.index);
    all.extend(held.filter_map(|&element| Some((element, element.value.as_deref()?, ""))));
    all.retain(|(element, text, _)| is_open(element, text));

    let ranked = all.iter().map(|&(element, text, near)| Ranked {
        texts: [text, near, &element.label],
        ..Ranked::element(element)
    });
    let kept = Ranking::new(&offer.goal.instruction, &Vec::from_iter(ranked)).within(
        PASSAGE_BYTES,
        |at| {
            let (element, _, near) = all[at];
            let (text, description) = match element.value.as_deref() {
                Some(value) if near.is_empty() => (value, offer.names.describe(element)),
                _ => {
                    let text = quote_short(&element.label, SHOWN_CHARS);
                    (&*element.label, json!({"element": text, "near": prefix(near, SHOWN_CHARS)}))
                }
            };
            let size = description.to_string().len();
            (Passage { text, description }, size)
        },
    );
    kept.into_iter().map(|(_, passage)| passage).collect()
}

pub fn passage_question(offer: &Offer<'_>, field: &Element, passages: &[Passage<'_>]) -> Item {
    let ask = "Which of these is, or holds, the text that the goal wants in this field?";
    let question = json!({"field": offer.names.describe(field), "ask": ask});
    let options =
        passages.iter().enumerate().map(|(i, it)| (format!("p{i}"), it.description.clone()));
    offer.question(&format!("passage_for_{}", field.index), question, options).about(field.title())
}

/// The whole passage, each word with its place, since a model counts badly, and then phrases.
pub fn parts(passage: &str) -> Vec<(&str, Value)> {
    let words: Vec<_> = passage.split_whitespace().map(bare).filter(|it| !it.is_empty()).collect();
    let count = words.len();
    let mut parts = vec![(passage, "All of it.".into())];
    if words != [passage] {
        let placed = words.into_iter().zip(1..);
        let near_end = placed.filter(|(_, n)| *n <= END_WORDS || n + END_WORDS > count);
        parts.extend(near_end.map(|(word, n)| {
            (word, json!({"text": prefix(word, SHOWN_CHARS), "word": format!("{n} of {count}")}))
        }));
    }
    if count <= PHRASE_WORDS {
        let phrases = spans(passage).into_iter().filter(|it| it.contains(' ') && *it != passage);
        parts.extend(phrases.map(|phrase| (phrase, prefix(phrase, 400).into())));
    }
    parts
}

pub fn part_question(offer: &Offer<'_>, field: &Element, parts: &[(&str, Value)]) -> Item {
    let question = json!({
        "field": offer.names.describe(field),
        "passage": quote_short(parts[0].0, 400),
        "ask": "Which part of this passage does the goal want in this field?",
    });
    let options = parts.iter().enumerate().map(|(i, (_, it))| (format!("t{i}"), it.clone()));
    offer.question(&format!("part_for_{}", field.index), question, options).about(field.title())
}
