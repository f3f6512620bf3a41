//! The decider that asks Jev.

use async_trait::async_trait;
use serde_json::Map;

use super::decider::{Decider, Decision, Proposal};
use super::goal::Task;
use super::moves::Move;
use super::offer::Offer;
use super::questions::{
    KEY, OPERATION, RISK, SCROLL, SELECT_TARGET, TARGET, TOOL, TYPE_TARGET, argument_id,
    operation_named, option_label,
};
use crate::command::{Action, Click, Navigation, Text};
use crate::event::{Candidate, DecisionSource, Operation};
use crate::failure::Result;
use crate::jev::{Choice, Consultation, Jev, NONE, Questionnaire};
use crate::sync::Lock;
use crate::ui::Element;

const LEADING_CANDIDATES: usize = 4;
const SCROLL_PAGES: f64 = 0.8;

#[async_trait]
impl Decider for Jev {
    async fn decide(
        &self,
        offer: &Offer<'_>,
        record: &Lock<Consultation>,
    ) -> Result<Option<Decision>> {
        let questions = Questionnaire::new(self, record, offer.state());
        let mut answers = Answers { offer, questions, confidence: 1.0, candidates: Vec::new() };
        let proposal = match &offer.goal.task {
            Task::Achieve => answers.next_step().await?,
            Task::Once(action) => answers.described_target(action).await?,
        };
        let Answers { mut questions, confidence, candidates, .. } = answers;
        let risk = match proposal {
            Proposal::Do(_) | Proposal::NeedsText(_) => questions.yes(RISK),
            _ => 0.0,
        };
        questions.record_polls(option_label);
        Ok(Some(Decision { proposal, source: DecisionSource::Jev, confidence, risk, candidates }))
    }
}

/// The answers about one offer, as they are asked for and taken.
struct Answers<'a> {
    offer: &'a Offer<'a>,
    questions: Questionnaire<'a>,
    confidence: f64,
    candidates: Vec<Candidate>,
}

impl<'a> Answers<'a> {
    async fn described_target(&mut self, action: &Action) -> Result<Proposal> {
        self.questions.ask(self.offer.description_questions()).await?;
        Ok(only(self.element(TARGET).await?.map(|target| Move::new(Some(target), action.clone()))))
    }

    async fn next_step(&mut self) -> Result<Proposal> {
        let offer = self.offer;
        self.questions.ask(offer.step_questions()).await?;
        Ok(match operation_named(&self.rely_on(OPERATION).await?.key) {
            Some(Operation::Click) => {
                let target = self.element(TARGET).await?;
                only(target.map(|target| Move::new(Some(target), Action::Click(Click::PLAIN))))
            }
            Some(Operation::Select) => {
                let selection = numbered(&self.rely_on(SELECT_TARGET).await?, &offer.selections);
                only(selection.map(|(popup, option)| Move::set_value(popup, option)))
            }
            Some(Operation::Key) => {
                let key = self.rely_on(KEY).await?.key;
                let field =
                    offer.progress.just_typed.and_then(|index| offer.snapshot.element(index));
                only(offer.keys.iter().find(|chord| chord.to_string() == key).map(|chord| {
                    Move::new(field.filter(|_| chord.concerns_field()), Action::Key(*chord))
                }))
            }
            Some(Operation::Scroll) => {
                let key = self.rely_on(SCROLL).await?.key;
                only(offer.scrolls.iter().find(|way| way.to_string() == key).map(|&direction| {
                    Move::new(
                        offer.scrolled_part,
                        Action::Scroll { direction, pages: SCROLL_PAGES },
                    )
                }))
            }
            Some(Operation::Back) => {
                only(Some(Move::new(None, Action::Navigate(Navigation::Back))))
            }
            Some(Operation::Type) => self.typing().await?,
            Some(Operation::Tool) => self.tool_call().await?,
            Some(Operation::Wait) => Proposal::Wait,
            Some(Operation::Done) => Proposal::Done,
            _ => {
                // The caller takes over, and is best helped by what Jev would have clicked.
                if let Some(choice) = self.questions.settled(TARGET) {
                    self.note_candidates(&choice);
                }
                Proposal::Blocked
            }
        })
    }

    /// An answer that the decision will rest on.
    async fn rely_on(&mut self, id: &str) -> Result<Choice> {
        let choice = self.questions.choice(id).await?;
        self.confidence = self.confidence.min(choice.confidence);
        Ok(choice)
    }

    async fn element(&mut self, id: &str) -> Result<Option<&'a Element>> {
        let choice = self.rely_on(id).await?;
        self.note_candidates(&choice);
        Ok(self.named(&choice.key))
    }

    fn named(&self, key: &str) -> Option<&'a Element> {
        self.offer.snapshot.element(key.parse().ok()?)
    }

    fn note_candidates(&mut self, choice: &Choice) {
        let leaders = choice
            .ranking
            .iter()
            .filter(|(key, p)| key != NONE && *p > 0.0)
            .take(LEADING_CANDIDATES);
        self.candidates =
            leaders.filter_map(|(key, p)| Some(Candidate::new(self.named(key)?, *p))).collect();
    }

    async fn typing(&mut self) -> Result<Proposal> {
        let (sure, doubtful) = self.placements().await?;
        if !sure.is_empty() {
            self.confidence = sure
                .iter()
                .fold(self.confidence, |least, (_, choice)| least.min(choice.confidence));
            return Ok(Proposal::Do(sure.into_iter().map(|(placement, _)| placement).collect()));
        }
        if let Some((placement, choice)) = doubtful {
            self.confidence = self.confidence.min(choice.confidence);
            self.note_candidates(&choice);
            return Ok(Proposal::Do(vec![placement]));
        }
        let Some(field) = self.element(TYPE_TARGET).await? else { return Ok(Proposal::NoMatch) };
        if !self.offer.spans.is_empty() && !field.is_password() {
            let item = self.offer.text_question(field);
            let id = item.id.clone();
            self.questions.ask(vec![item]).await?;
            let choice = self.questions.choice(&id).await?;
            if let Some(span) = numbered(&choice, &self.offer.spans) {
                self.confidence = self.confidence.min(choice.confidence);
                return Ok(only(Some(Move::set_value(field, span))));
            }
        }
        Ok(Proposal::NeedsText(Box::new(field.clone())))
    }

    /// Where each of the goal's texts goes: those that are sure, in reading order, and the best of the rest.
    async fn placements(&mut self) -> Result<(Vec<(Move, Choice)>, Option<(Move, Choice)>)> {
        let offer = self.offer;
        let asked: Vec<_> = (0..offer.goal.texts.len())
            .filter_map(|given| Some((given, offer.field_question(given)?.id)))
            .collect();
        self.questions.settle(&asked.iter().map(|(_, id)| id.clone()).collect::<Vec<_>>()).await?;
        let mut claims = Vec::new();
        for (given, id) in asked {
            let choice = self.questions.choice(&id).await?;
            claims.extend(self.named(&choice.key).map(|field| (given, field, choice)));
        }
        let threshold = offer.goal.min_confidence;
        let sure_of: Vec<_> = claims
            .iter()
            .filter(|claim| claim.2.confidence >= threshold)
            .map(|claim| (claim.0, claim.1.index))
            .collect();
        let (mut sure, mut doubtful) = (Vec::new(), Vec::new());
        for (given, field, mut choice) in
            claims.into_iter().filter(|(given, field, _)| !offer.holds(field, *given))
        {
            let is_contested =
                sure_of.iter().any(|&(other, index)| other != given && index == field.index);
            if is_contested {
                choice.confidence = 0.0;
            }
            let text = Text::Literal(offer.goal.texts[given].text.clone());
            let action = if offer.goal.texts[given].inserts {
                Action::Type(text)
            } else {
                Action::SetValue(text)
            };
            let placement = Move { given: Some(given), ..Move::new(Some(field), action) };
            let pile = if choice.confidence >= threshold && !is_contested {
                &mut sure
            } else {
                &mut doubtful
            };
            pile.push((placement, choice));
        }
        sure.sort_by_key(|(placement, _)| {
            offer.fields.iter().position(|field| Some(*field) == placement.element.as_ref())
        });
        Ok((sure, doubtful.into_iter().max_by(|a, b| a.1.confidence.total_cmp(&b.1.confidence))))
    }

    async fn tool_call(&mut self) -> Result<Proposal> {
        let offer = self.offer;
        let positions: Vec<usize> = (0..offer.tools.len()).collect();
        let Some(&position) = numbered(&self.rely_on(TOOL).await?, &positions) else {
            return Ok(Proposal::NoMatch);
        };
        self.questions.ask(offer.argument_questions(position)).await?;
        let (name, mut input) = (&offer.tools[position].name, Map::new());
        for (at, argument) in offer.arguments(position).into_iter().enumerate() {
            let choice = if argument.values.is_empty() {
                None
            } else {
                Some(self.rely_on(&argument_id(position, at)).await?)
            };
            match choice.and_then(|choice| numbered(&choice, &argument.values)) {
                Some(value) => drop(input.insert(argument.name.into(), value.clone())),
                None if argument.required => {
                    return Ok(Proposal::NeedsArgument {
                        tool: name.clone(),
                        argument: argument.name.into(),
                    });
                }
                None => {}
            }
        }
        Ok(Proposal::Do(vec![Move::new(
            None,
            Action::CallTool { name: name.clone(), input: input.into() },
        )]))
    }
}

/// The item that a key such as "t3" stands for.
fn numbered<'a, T>(choice: &Choice, items: &'a [T]) -> Option<&'a T> {
    items.get(choice.key[1..].parse::<usize>().ok()?)
}

fn only(chosen: Option<Move>) -> Proposal {
    chosen.map_or(Proposal::NoMatch, |chosen| Proposal::Do(vec![chosen]))
}
