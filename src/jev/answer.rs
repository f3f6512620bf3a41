//! Checking a response against its request. Nothing unchecked leaves this file.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::question::{Question, Request};
use crate::failure::{Failure, Result, bail, fault};

/// Probabilities have two decimals, so each may be off by this much.
const ROUNDING: f64 = 0.005;

#[derive(Debug, Clone)]
pub(super) enum Answer {
    Choice(Choice),
    /// The probability of yes.
    Noul(f64),
}

#[derive(Debug, Clone)]
pub struct Choice {
    pub key: String,
    /// The top probability, rescaled so that a uniform spread is 0.
    pub confidence: f64,
    /// Every option, likeliest first.
    pub ranking: Vec<(String, f64)>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Unchecked {
    Choice { choice: String, probabilities: HashMap<String, f64> },
    Noul { noul: f64 },
    Refusal,
}

pub(super) fn validate(request: &Request, response: &Value) -> Result<HashMap<String, Answer>> {
    let Some(answers) = response["answers"].as_object() else {
        bail!(BadResponse, "Jev's response holds no answers. Check the provider's base URL.");
    };
    let check = |(id, question): (&String, &Question)| {
        let answer = answers.get(id).ok_or_else(|| invalid(id, "is missing"))?;
        let answer = Unchecked::deserialize(answer)
            .map_err(|_| invalid(id, "lacks its choice or probabilities"))?;
        let checked = match (question, answer) {
            (_, Unchecked::Refusal) => bail!(ModelRefused, "The provider refused to answer."),
            (Question::Noul { .. }, Unchecked::Noul { noul }) if is_probability(noul) => {
                Answer::Noul(noul)
            }
            (Question::Choice { criteria, .. }, Unchecked::Choice { choice, probabilities }) => {
                Answer::Choice(
                    check_choice(criteria, choice, &probabilities)
                        .map_err(|flaw| invalid(id, flaw))?,
                )
            }
            _ => return Err(invalid(id, "is not of the kind that was asked for")),
        };
        Ok((id.clone(), checked))
    };
    request.questions.iter().map(check).collect()
}

fn check_choice(
    options: &IndexMap<String, Value>,
    key: String,
    probabilities: &HashMap<String, f64>,
) -> Result<Choice, &'static str> {
    if !options.contains_key(&key) {
        return Err("names an option that was not offered");
    }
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
    if ranking[0].1 - chosen > ROUNDING + f64::EPSILON {
        return Err("is not its own likeliest option");
    }
    // Compatible servers define confidence in several ways, so theirs is not used.
    let confidence = if count > 1.0 { (count * chosen - 1.0) / (count - 1.0) } else { 1.0 };
    Ok(Choice { key, confidence: (confidence.max(0.0) * 1000.0).round() / 1000.0, ranking })
}

fn is_probability(p: f64) -> bool {
    (0.0..=1.0).contains(&p)
}

fn invalid(id: &str, flaw: &str) -> Failure {
    fault!(InvalidAnswer, "Jev's answer to \"{id}\" {flaw}, so it was not used.")
}

#[cfg(test)]
mod tests;
