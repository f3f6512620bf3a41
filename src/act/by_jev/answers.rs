//! A decision in the making.

use crate::act::offer::Offer;
use crate::event::Candidate;
use crate::jev::Questionnaire;

/// The answers about one offer, as they are asked for and taken.
pub struct Answers<'a> {
    pub offer: &'a Offer<'a>,
    pub questions: Questionnaire<'a>,
    pub is_chat: bool,
    pub confidence: f64,
    pub candidates: Vec<Candidate>,
}

/// The position that a key such as "t3" stands for.
pub fn number_in(key: &str) -> Option<usize> {
    key.get(1..)?.parse().ok()
}

pub fn numbered<'a, T>(key: &str, items: &'a [T]) -> Option<&'a T> {
    items.get(number_in(key)?)
}
