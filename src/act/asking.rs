//! Questions to the model about what is shown. They send no input.

use serde::Serialize;
use serde_json::json;

use super::by_jev::choose;
use super::describe::describe_state;
use super::goal::{Goal, Task};
use super::offer::Offer;
use super::progress::Progress;
use super::questions::UNTRUSTED;
use crate::command::Action;
use crate::executor::Abilities;
use crate::failure::Result;
use crate::jev::{Item, Jev, NONE, Question, Questionnaire};
use crate::sync::Lock;
use crate::ui::{Element, Snapshot};

const ANSWER: &str = "answer";
const MATCH: &str = "match";
/// An element with less of a chance than this is no match.
const MIN_PROBABILITY: f64 = 0.05;

/// A model's opinion, which is never proof.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Judgement {
    answer: bool,
    /// That the answer is yes. A chat model gives none.
    #[serde(skip_serializing_if = "Option::is_none")]
    probability: Option<f64>,
}

#[derive(Serialize)]
pub struct Pick<'a> {
    #[serde(flatten)]
    element: &'a Element,
    #[serde(skip_serializing_if = "Option::is_none")]
    probability: Option<f64>,
}

/// `question` must have been masked.
pub async fn check(jev: &Jev, snapshot: &Snapshot, question: &str) -> Result<Judgement> {
    let record = Lock::default();
    let mut questions = Questionnaire::new(jev, &record, describe_state(question, snapshot));
    let criteria = ["What is shown says so.", "What is shown says otherwise, or does not say."];
    let asked = Question::yes_or_no(json!({"question": question, "rules": UNTRUSTED}), criteria);
    questions.ask(vec![Item::new(ANSWER, asked)]).await?;
    let yes = questions.yes(ANSWER)?;
    Ok(Judgement { answer: yes > 0.5, probability: (!jev.is_chat()).then_some(yes) })
}

/// The controls or passages that `description` may mean, likeliest first. It must have been masked.
pub async fn find<'a>(
    jev: &Jev,
    snapshot: &'a Snapshot,
    description: &str,
) -> Result<Vec<Pick<'a>>> {
    let goal = Goal { task: Task::Once(Action::Hover), ..Goal::new(description.into()) };
    let (progress, record) = (Progress::default(), Lock::default());
    let offer = Offer::new(&goal, snapshot, &progress, Abilities::default());
    let mut elements = offer.elements.clone();
    elements.retain(|element| element.is_control() || !element.label.is_empty());
    let question = format!("The goal describes a control or a passage. Which one? {UNTRUSTED}");
    let ask = |id: &str, options| offer.question(id, question.as_str(), options);
    let mut questions = Questionnaire::new(jev, &record, offer.state());
    let choice = choose(&mut questions, &offer, MATCH, elements, ask).await?;

    let likely =
        choice.ranking.iter().filter(|(key, p)| *key == choice.key || *p >= MIN_PROBABILITY);
    let mut picks: Vec<_> = likely.map(|(key, p)| (key, Some(*p))).collect();
    if picks.is_empty() || choice.key == NONE {
        picks = vec![(&choice.key, None)];
    }
    let pick = |(key, probability): (&String, _)| {
        Some(Pick { element: snapshot.element(key.parse().ok()?)?, probability })
    };
    Ok(picks.into_iter().filter_map(pick).collect())
}
