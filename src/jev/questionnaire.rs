//! Any number of questions and options, fitted to Jev's limits.
//!
//! A choice that is too long is asked as shards, side by side, each with a way to say "none".
//! A run-off among their leaders follows, but only if the answer turns out to be needed.

use std::collections::{HashMap, HashSet};

use futures::{StreamExt, TryStreamExt};
use indexmap::IndexMap;
use serde_json::Value;

use super::answer::{Answer, Answers, Choice};
use super::client::Jev;
use super::question::{Question, Request};
use super::record::{Consultation, Poll};
use crate::failure::Result;
use crate::sync::Lock;

/// The key of the option that declines all the others.
pub const NONE: &str = "none";

const MAX_OPTIONS: usize = 255;
/// Jev takes 32k tokens for the state and one question, and 64k for a request. UI text runs at
/// about three bytes a token; these allow for two, with a state of up to 28 KB.
const QUESTION_BYTES: usize = 34_000;
const REQUEST_BYTES: usize = 125_000;
const PARALLEL_REQUESTS: usize = 8;
/// A shard's runner-up joins the run-off, so that a close call still looks like one there.
const RUNNER_UP: f64 = 0.1;
const POLLED_OPTIONS: usize = 5;

/// A question, and what a report needs to know of it.
#[derive(Debug, Clone)]
pub struct Item {
    pub id: String,
    /// The field or value that it is about.
    pub about: Option<String>,
    pub question: Question,
}

impl Item {
    pub fn new(id: impl Into<String>, question: Question) -> Self {
        Self { id: id.into(), about: None, question }
    }

    pub fn about(self, subject: impl Into<String>) -> Self {
        Self { about: Some(subject.into()), ..self }
    }
}

/// The questions about one state.
pub struct Questionnaire<'a> {
    jev: &'a Jev,
    record: &'a Lock<Consultation>,
    state: Value,
    asked: Vec<Item>,
    answers: Answers,
    run_offs: HashMap<String, Question>,
    /// The questions whose answers have been taken.
    used: HashSet<String>,
}

impl<'a> Questionnaire<'a> {
    pub fn new(jev: &'a Jev, record: &'a Lock<Consultation>, state: Value) -> Self {
        let (answers, run_offs, used) = Default::default();
        Self { jev, record, state, asked: Vec::new(), answers, run_offs, used }
    }

    /// Asks, in one round trip, those of `items` that have not been asked.
    pub async fn ask(&mut self, mut items: Vec<Item>) -> Result<()> {
        items.retain(|item| self.asked.iter().all(|asked| asked.id != item.id));
        let questions = items.iter().map(|item| (item.id.clone(), item.question.clone())).collect();
        self.asked.extend(items);
        self.round(questions).await
    }

    /// The answers to these choices, which are asked side by side unless they have been already.
    pub async fn answers(&mut self, items: Vec<Item>) -> Result<Vec<Choice>> {
        let ids: Vec<_> = items.iter().map(|item| item.id.clone()).collect();
        self.ask(items).await?;
        self.settle(&ids).await?;
        let mut choices = Vec::new();
        for id in &ids {
            choices.push(self.choice(id).await?);
        }
        Ok(choices)
    }

    pub async fn answer(&mut self, item: Item) -> Result<Choice> {
        Ok(self.answers(vec![item]).await?.remove(0))
    }

    /// Adds the answers to the record. `label` names an option, given its key and description.
    pub fn record_polls(self, label: impl Fn(&str, &Value) -> String) {
        // The choices of a chat model would look like certainties.
        if self.jev.is_chat() {
            return;
        }
        let poll = |Item { id, about, question }: &Item| {
            let (options, count, is_declined) = match self.answers.get(id)?.as_ref().ok()? {
                Answer::Choice(Choice { key, ranking, .. }) => {
                    let criteria = question.options()?;
                    let leaders = ranking.iter().take(POLLED_OPTIONS);
                    let named = leaders.map(|(key, p)| (label(key, &criteria[key]), *p));
                    (named.collect(), criteria.len(), about.is_some() && key == NONE)
                }
                Answer::Noul(yes) => (vec![("yes".to_owned(), *yes)], 1, false),
            };
            let used = self.used.contains(id) && !is_declined;
            Some(Poll { id: id.clone(), about: about.clone(), used, options, count })
        };
        self.record.lock().polls.extend(self.asked.iter().filter_map(poll));
    }

    /// Holds the run-offs that these questions still need, side by side.
    async fn settle(&mut self, ids: &[String]) -> Result<()> {
        loop {
            let mut questions: Vec<_> =
                ids.iter().filter_map(|id| self.run_offs.remove_entry(id)).collect();
            if questions.is_empty() {
                return Ok(());
            }
            // The state could not list every option, so yes-or-no questions get a second look.
            let finalists = questions
                .iter()
                .filter_map(|(_, question)| question.options())
                .flat_map(IndexMap::values);
            self.state["likely_targets"] = finalists.take(12).cloned().collect();
            let yes_or_no = self.asked.iter().filter(|item| item.question.options().is_none());
            questions.extend(yes_or_no.map(|item| (item.id.clone(), item.question.clone())));
            self.round(questions).await?;
        }
    }

    /// The answer to a choice that has been asked.
    pub async fn choice(&mut self, id: &str) -> Result<Choice> {
        self.settle(&[id.to_owned()]).await?;
        self.used.insert(id.to_owned());
        match self.answers[id].clone()? {
            Answer::Choice(choice) => Ok(choice),
            Answer::Noul(_) => unreachable!("answers are checked against their questions"),
        }
    }

    /// The answer to a choice, if it is sound and is known without another request.
    pub fn settled(&self, id: &str) -> Option<Choice> {
        match self.answers.get(id) {
            Some(Ok(Answer::Choice(choice))) => Some(choice.clone()),
            _ => None,
        }
    }

    /// The highest probability of yes given to a question that has been asked.
    pub fn yes(&mut self, id: &str) -> Result<f64> {
        self.used.insert(id.to_owned());
        match self.answers[id].clone()? {
            Answer::Noul(yes) => Ok(yes),
            Answer::Choice(_) => unreachable!("answers are checked against their questions"),
        }
    }

    /// Like [`Self::yes`], if it was asked and its answer is sound.
    pub fn settled_yes(&self, id: &str) -> Option<f64> {
        if let Some(Ok(Answer::Noul(yes))) = self.answers.get(id) { Some(*yes) } else { None }
    }

    async fn round(&mut self, questions: Vec<(String, Question)>) -> Result<()> {
        let (mut flat, mut sharded) = (Vec::new(), Vec::new());
        for (id, question) in questions {
            let shards = shards(&question);
            if shards.len() < 2 {
                flat.push((id, question));
                continue;
            }
            let ids: Vec<_> = (1..=shards.len()).map(|n| format!("{id}__{n}")).collect();
            flat.extend(ids.iter().cloned().zip(shards));
            sharded.push((id, question, ids));
        }
        let (jev, record) = (self.jev, self.record);
        let requests: Vec<_> =
            pack(&self.state, flat).into_iter().map(|request| jev.ask(request, record)).collect();
        let responses: Vec<_> = futures::stream::iter(requests)
            .buffer_unordered(PARALLEL_REQUESTS)
            .try_collect()
            .await?;
        for (id, answer) in responses.into_iter().flatten() {
            let answer = match (answer, self.settled_yes(&id)) {
                (Ok(Answer::Noul(yes)), Some(earlier)) => Ok(Answer::Noul(yes.max(earlier))),
                (answer, _) => answer,
            };
            self.answers.insert(id, answer);
        }
        for (id, question, shard_ids) in sharded {
            let shards = shard_ids.iter().filter_map(|id| self.answers.remove(id));
            match shards.collect::<Result<Vec<_>>>() {
                Ok(shards) => drop(self.run_offs.insert(id, run_off(question, &shards))),
                Err(flaw) => drop(self.answers.insert(id, Err(flaw))),
            }
        }
        Ok(())
    }
}

fn size(value: &Value) -> usize {
    value.to_string().len()
}

fn shards(question: &Question) -> Vec<Question> {
    let Question::Choice { instructions, criteria } = question else { return Vec::new() };
    // Long instructions must not shrink shards to where a run-off makes no progress.
    let room = QUESTION_BYTES.saturating_sub(size(instructions)).max(QUESTION_BYTES / 3);
    let (mut groups, mut used) = (vec![Vec::new()], 0);
    for (key, description) in criteria.iter().filter(|(key, _)| *key != NONE) {
        let bytes = key.len() + size(description) + 4;
        if used + bytes > room || groups.last().is_some_and(|group| group.len() == MAX_OPTIONS - 1)
        {
            groups.push(Vec::new());
            used = 0;
        }
        used += bytes;
        groups.last_mut().expect("never empty").push((key.clone(), description.clone()));
    }
    let none = || (NONE.to_owned(), "None of these. The right one may be in another list.".into());
    groups
        .into_iter()
        .map(|group| Question::choice(instructions.clone(), group.into_iter().chain([none()])))
        .collect()
}

fn run_off(mut question: Question, shards: &[Answer]) -> Question {
    let mut finalists = HashSet::from([NONE]);
    for shard in shards {
        let Answer::Choice(choice) = shard else { continue };
        finalists.insert(&choice.key);
        let leaders = choice.ranking.iter().filter(|(key, _)| key != NONE).take(3).enumerate();
        finalists.extend(
            leaders
                .filter(|(place, (_, p))| *place == 0 || *p >= RUNNER_UP)
                .map(|(_, (key, _))| key.as_str()),
        );
    }
    if let Question::Choice { criteria, .. } = &mut question {
        criteria.retain(|key, _| finalists.contains(key.as_str()));
    }
    question
}

fn pack(state: &Value, questions: Vec<(String, Question)>) -> Vec<Request> {
    let room = REQUEST_BYTES.saturating_sub(size(state));
    let (mut requests, mut used) = (Vec::<Request>::new(), 0);
    for (id, question) in questions {
        let bytes = question.size();
        if requests.is_empty() || used + bytes > room {
            requests.push(Request { state: state.clone(), questions: IndexMap::new() });
            used = 0;
        }
        used += bytes;
        requests.last_mut().expect("pushed above").questions.insert(id, question);
    }
    requests
}
