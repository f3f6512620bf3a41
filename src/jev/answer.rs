//! Checking a response against its request. Nothing unchecked leaves this file.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::question::{Question, Request};
use crate::failure::{Failure, Result, bail, fault};

/// Probabilities have two decimals, so each may be off by this much.
const ROUNDING: f64 = 0.005;
/// Jev sometimes names an option whose probability is a hundredth below the top one.
const NEAR_TIE: f64 = 0.015;

#[derive(Debug, Clone)]
pub(super) enum Answer {
    Choice(Choice),
    /// The probability of yes.
    Noul(f64),
}

/// Each question's answer, or its flaw, which matters only if the answer is needed.
pub(super) type Answers = HashMap<String, Result<Answer>>;

#[derive(Debug, Clone)]
pub struct Choice {
    pub key: String,
    /// The chosen option's probability, rescaled so that a uniform spread is 0.
    pub confidence: f64,
    /// Every option, likeliest first. It is empty if no probabilities were given.
    pub ranking: Vec<(String, f64)>,
}

impl Choice {
    /// The confidence, were the options that do the same as the chosen one a single option.
    pub fn pooled(&self, is_alike: impl Fn(&str) -> bool) -> f64 {
        let alike = self.ranking.iter().filter(|(key, _)| *key == self.key || is_alike(key));
        match alike.fold((0, 0.0), |(count, sum), (_, p)| (count + 1, sum + p)) {
            (0, _) => self.confidence,
            (count, sum) => rescaled(sum, self.ranking.len() + 1 - count),
        }
    }
}

fn rescaled(probability: f64, options: usize) -> f64 {
    let count = options as f64;
    let confidence = if options > 1 { (count * probability - 1.0) / (count - 1.0) } else { 1.0 };
    (confidence.clamp(0.0, 1.0) * 1000.0).round() / 1000.0
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Unchecked {
    Choice { choice: String, probabilities: Option<HashMap<String, f64>>, confidence: Option<f64> },
    Noul { noul: f64 },
    Refusal,
}

/// A choice that comes with no measure of doubt gets the confidence `unstated`.
pub(super) fn validate(request: &Request, response: &Value, unstated: f64) -> Result<Answers> {
    let Some(answers) = response["answers"].as_object() else {
        bail!(BadResponse, "Jev's response holds no answers. Check the provider's base URL.");
    };
    let check = |id: &str, question: &Question| {
        let answer = answers.get(id).ok_or_else(|| invalid(id, "is missing"))?;
        let answer = Unchecked::deserialize(answer).map_err(|_| invalid(id, "is malformed"))?;
        match (question.options(), answer) {
            (_, Unchecked::Refusal) => bail!(ModelRefused, "The provider refused to answer."),
            (None, Unchecked::Noul { noul }) if is_probability(noul) => Ok(Answer::Noul(noul)),
            (Some(options), Unchecked::Choice { choice, .. }) if !options.contains_key(&choice) => {
                Err(invalid(id, "names an option that was not offered"))
            }
            (Some(options), Unchecked::Choice { choice, probabilities: Some(all), .. }) => {
                check_choice(options, choice, &all)
                    .map(Answer::Choice)
                    .map_err(|it| invalid(id, it))
            }
            // OpenRouter's schema makes the probabilities optional.
            (Some(_), Unchecked::Choice { choice: key, confidence, .. }) => {
                let confidence = confidence.filter(|it| is_probability(*it)).unwrap_or(unstated);
                Ok(Answer::Choice(Choice { key, confidence, ranking: Vec::new() }))
            }
            _ => Err(invalid(id, "is not of the kind that was asked for")),
        }
    };
    Ok(request.questions.iter().map(|(id, question)| (id.clone(), check(id, question))).collect())
}

fn check_choice(
    options: &IndexMap<String, Value>,
    key: String,
    probabilities: &HashMap<String, f64>,
) -> Result<Choice, &'static str> {
    let ranking: Option<Vec<_>> =
        options.keys().map(|key| Some((key.clone(), *probabilities.get(key)?))).collect();
    let mut ranking = ranking
        .filter(|all| all.len() == probabilities.len())
        .ok_or("has probabilities for other options than were offered")?;
    ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (count, chosen) = (ranking.len() as f64, probabilities[&key]);
    let sum: f64 = ranking.iter().map(|(_, p)| p).sum();
    // Rounding can take up to ROUNDING from every option, but add only to those above zero.
    let above_zero = ranking.iter().filter(|(_, p)| *p > 0.0).count() as f64;
    let plausible = 1.0 - (ROUNDING * count).max(0.05)..=1.0 + (ROUNDING * above_zero).max(0.05);
    if !ranking.iter().all(|(_, p)| is_probability(*p)) || !plausible.contains(&sum) {
        return Err("has probabilities that do not add up to 1");
    }
    if ranking[0].1 - chosen > NEAR_TIE {
        return Err("is not its own likeliest option");
    }
    // Compatible servers define confidence in several ways, so theirs is not used.
    Ok(Choice { key, confidence: rescaled(chosen, ranking.len()), ranking })
}

fn is_probability(p: f64) -> bool {
    (0.0..=1.0).contains(&p)
}

fn invalid(id: &str, flaw: &str) -> Failure {
    fault!(InvalidAnswer, "Jev's answer to \"{id}\" {flaw}, so it was not used.")
}

#[cfg(test)]
mod tests;
