//! What a label, a question or a form's text means to the gate.

use std::ops::Range;
use std::sync::LazyLock;

use fancy_regex::Regex;

use super::words::*;
use crate::ui::text::mentions;
use crate::ui::{Phrases, Wording};

/// Room for an article or a preposition, as in "Remove from comparison".
const PARTICLE_BYTES: usize = 4;

/// Whether a control with this label commits, wherever it stands.
pub fn label_commits(text: &str, is_link: bool) -> bool {
    let label = Wording::new(text);
    if label.has(&ABANDONS) || text.contains(SYMBOLS) {
        return true;
    }
    let says = |verbs| affirms(&label, verbs);
    // "Delete policy" deletes, but a link of that name, "How to delete" and "削除方法" only explain.
    let leads_with_verb = label.starts_with(&DESTROYS) || label.starts_with(&COMMITS);
    let is_about = if leads_with_verb {
        is_link && label.ends_with(&EXPLAINS)
    } else {
        label.has(&EXPLAINS) && (is_link || is_headed_by(&label, &EXPLAINS))
    };
    if is_about {
        return false;
    }
    let names_page = label.ends_with_joined(&TOPICS) && (is_link || !leads_with_verb);
    if says(&DESTROYS) || (says(&CLEARS) && label.has(&STORES)) {
        return !concerns_trifle(&label) && !names_page;
    }
    let deals = says(&DEALINGS) || (says(&COMPLETES) && label.has(&DEALS));
    let names_topic = (label.has(&TOPICS) && (is_link || is_headed_by(&label, &TOPICS)))
        || label.ends_with(&TRIFLES);
    (says(&COMMITS) && !names_page)
        || (deals && (!names_topic || label.starts_with(&AGREEING_OPENINGS)))
        || (!is_link && label.is_made_of(&ALONE))
        || (has_price(text) && (says(&OFFERS) || says(&AFFIRMS) || is_only_price(&label, is_link)))
}

/// Whether the label has one of the verbs, with no negation touching it. One further off is about
/// something else, as in "Delete and don't ask again".
fn affirms(label: &Wording, verbs: &Phrases) -> bool {
    let is_negated = |verb: &Range<usize>| {
        let precedes = |word: &Range<usize>| word.start <= verb.start && word.end >= verb.start;
        let follows = |ending: &Range<usize>| (verb.start..=verb.end).contains(&ending.start);
        label.find(&DECLINES).iter().any(precedes)
            || label.find(&NEGATING_ENDINGS).iter().any(follows)
    };
    !label.find(verbs).iter().all(is_negated)
}

/// The word that says what a label is about comes first or last, depending on the language. One in
/// the middle, as in "Transfer to new account", is only part of the object.
fn is_headed_by(label: &Wording, phrases: &Phrases) -> bool {
    label.starts_with(phrases) || label.ends_with(phrases)
}

/// Whether the label's whole object is a trifle. "Delete search history" is about the history.
fn concerns_trifle(label: &Wording) -> bool {
    let is_whole_object = || label.bytes_besides(&[&DESTROYS, &CLEARS, &TRIFLES]) <= PARTICLE_BYTES;
    !label.has(&STORES) && (label.has(&FILTERS) || (label.has(&TRIFLES) && is_whole_object()))
}

fn is_only_price(label: &Wording, is_link: bool) -> bool {
    !is_link && (!label.has_letters() || label.is_made_of(&CURRENCIES))
}

/// Whether the tooltip or the icon of a control with no words of its own says that it commits.
pub fn hint_commits(hint: &str) -> bool {
    let wording = Wording::new(hint);
    let is_harmless = [&TRIFLES, &FILTERS, &EXPLAINS].iter().any(|words| wording.has(words));
    label_commits(hint, false) || (mentions(hint, &ICONS) && !is_harmless)
}

/// Whether the label only agrees, as "OK" does.
pub fn only_agrees(label: &str) -> bool {
    let label = Wording::new(label);
    label.is_made_of(&AFFIRMS) || (label.starts_with(&AGREEING_OPENINGS) && !label.has(&TOPICS))
}

/// Whether the label is one of the ways out of a dialog or a checkout, or only prepares for it.
pub fn steps_aside(label: &str) -> bool {
    let label = Wording::new(label);
    !label.has_letters()
        || [&STEPS_ASIDE, &DECLINES, &TOPICS, &EXPLAINS, &TRIFLES, &FILTERS]
            .iter()
            .any(|words| label.has(words))
}

/// Whether the text has a price, and the card or account that is to pay it.
pub fn names_payment_means(text: &str) -> bool {
    let has_masked_number = text.contains("•••") || text.contains("***");
    has_price(text) && (has_masked_number || Wording::new(text).has(&PAYMENT_MEANS))
}

pub fn only_confirms(label: &str) -> bool {
    Wording::new(label).is_made_of(&CONFIRMS)
}

/// Whether agreeing to this text would commit. One that only reports what has happened would not.
pub fn question_commits(text: &str) -> bool {
    let question = Wording::new(text);
    let ends_deal = question.has(&COMPLETES) && question.has(&DEALS);
    let is_at_stake =
        [&CONSEQUENCES, &DESTROYS, &COMMITS, &DEALINGS].iter().any(|words| question.has(words))
            || ends_deal
            || has_price(text);
    is_at_stake && (is_question(text) || question.has(&WARNINGS))
}

/// Whether `label` is "No" to "Save changes?".
pub fn declines_saving(label: &str, question: &str) -> bool {
    let asked = Wording::new(question);
    // "Leave without saving?" asks the opposite.
    Wording::new(label).is_made_of(&REFUSALS)
        && is_question(question)
        && asked.has(&SAVING)
        && !asked.has(&ABANDONS)
}

/// The text without any countdown, which changes from one look to the next and decides nothing.
pub fn without_countdown(text: &str) -> String {
    static COUNTDOWN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\d+(:\d\d)+|\d+ ?((s|se[cgk]\w*|min\w*|сек\w*|мин\w*)\b|[秒分초분])")
            .expect("the expression is valid")
    });
    COUNTDOWN.replace_all(text, "").into_owned()
}

fn is_question(text: &str) -> bool {
    text.contains(['?', '？'])
}

/// Whether the text names an amount that is about to be charged.
pub fn names_charge(text: &str) -> bool {
    has_price(text) && Wording::new(text).has(&CHARGES)
}

pub fn has_price(text: &str) -> bool {
    const SIGNS: [char; 9] = ['$', '€', '£', '¥', '￥', '₩', '₽', '₹', '¢'];
    text.contains(|c: char| c.is_ascii_digit())
        && (text.contains(SIGNS) || Wording::new(text).has(&CURRENCIES))
}

pub fn is_card_field(about: &str) -> bool {
    Wording::new(about).has(&CARD_FIELDS)
}

pub fn is_message_field(label: &str) -> bool {
    Wording::new(label).has(&MESSAGE_FIELDS)
}

pub fn is_search_field(label: &str) -> bool {
    Wording::new(label).has(&SEARCH_FIELDS)
}

pub fn is_code_field(label: &str, hint: &str) -> bool {
    label.trim().eq_ignore_ascii_case("code")
        || Wording::new(&format!("{label} {hint}")).has(&CODE_FIELDS)
}
