//! From an offer to a decision, by rule where one applies and otherwise by asking Jev.

use serde_json::Map;

use super::offer::Offer;
use super::questions::{KEY, OPERATION, RISK, SCROLL, SELECT_TARGET, TARGET, TOOL, TYPE_TARGET};
use super::step::Candidate;
use crate::error::Result;
use crate::jev::{Ballot, Choice, NONE};
use crate::surface::Intent;
use crate::ui::{Click, Element, Role, Visibility, match_whole_label};

const LEADING_CANDIDATES: usize = 4;
const SCROLL_PAGES: f64 = 0.8;

pub(super) struct Decision {
    pub verdict: Verdict,
    /// That of the least certain answer that it rests on.
    pub confidence: f64,
    /// Jev's probability that the next step is a commitment.
    pub risk: f64,
    pub candidates: Vec<Candidate>,
    pub by_model: bool,
}

pub(super) enum Verdict {
    Do(Vec<Move>),
    Wait,
    Done,
    Blocked,
    NoMatch,
    /// No text at hand fits this field, or this tool's argument.
    Missing {
        field: Option<Box<Element>>,
        what: String,
    },
}

pub(super) struct Move {
    pub element: Option<Element>,
    pub intent: Intent,
    pub supply: Option<usize>,
    pub generated: bool,
}

impl Move {
    pub fn new(element: Option<&Element>, intent: Intent) -> Self {
        Self { element: element.cloned(), intent, supply: None, generated: false }
    }
}

pub(super) struct Decider<'a> {
    offer: &'a Offer<'a>,
    ballot: Ballot<'a>,
    confidence: f64,
    candidates: Vec<Candidate>,
}

/// A description that is one control's whole label needs no model.
pub(super) fn by_label(offer: &Offer, intent: &Intent) -> Option<Decision> {
    let verdict = match match_whole_label(&offer.goal.instruction, offer.targets.iter().copied())[..]
    {
        [only] => Verdict::Do(vec![Move::new(Some(only), intent.clone())]),
        _ if offer.targets.is_empty() => Verdict::NoMatch,
        _ => return None,
    };
    Some(Decision { verdict, confidence: 1.0, risk: 0.0, candidates: Vec::new(), by_model: false })
}

impl<'a> Decider<'a> {
    pub fn new(offer: &'a Offer<'a>, ballot: Ballot<'a>) -> Self {
        Self { offer, ballot, confidence: 1.0, candidates: Vec::new() }
    }

    pub async fn description(mut self, intent: &Intent) -> Result<Decision> {
        self.ballot.ask(self.offer.description_questions(intent)).await?;
        let target = self.element(TARGET).await?;
        Ok(self.conclude(target.map_or(Verdict::NoMatch, |target| {
            Verdict::Do(vec![Move::new(Some(target), intent.clone())])
        })))
    }

    pub async fn step(mut self, can_write: bool) -> Result<Decision> {
        let offer = self.offer;
        self.ballot.ask(offer.step_questions(can_write)).await?;
        let chosen = match self.rely_on(OPERATION).await?.key.as_str() {
            "CLICK" => self
                .element(TARGET)
                .await?
                .map(|target| Move::new(Some(target), Intent::Click(Click::PLAIN))),
            "SELECT" => numbered(&self.rely_on(SELECT_TARGET).await?, &offer.selections)
                .map(|(popup, option)| Move::new(Some(popup), Intent::SetValue((*option).into()))),
            "KEY" => {
                let key = self.rely_on(KEY).await?.key;
                let chord = offer.keys.iter().find(|chord| chord.to_string() == key);
                let field =
                    offer.progress.just_typed.and_then(|index| offer.snapshot.element(index));
                chord.map(|chord| {
                    Move::new(field.filter(|_| chord.concerns_field()), Intent::Key(*chord))
                })
            }
            "SCROLL" => {
                let key = self.rely_on(SCROLL).await?.key;
                let direction = offer.scrolls.iter().find(|direction| direction.to_string() == key);
                direction.map(|direction| {
                    Move::new(scrolling_part(offer), Intent::Scroll(*direction, SCROLL_PAGES))
                })
            }
            "BACK" => Some(Move::new(None, Intent::Back)),
            "TYPE" => return self.typing().await.map(|verdict| self.conclude(verdict)),
            "TOOL" => return self.tool_call().await.map(|verdict| self.conclude(verdict)),
            "WAIT" => return Ok(self.conclude(Verdict::Wait)),
            "DONE" => return Ok(self.conclude(Verdict::Done)),
            _ => {
                // The caller takes over, and is best helped by what Jev would have clicked.
                if let Some(choice) = self.ballot.settled(TARGET) {
                    self.note_candidates(&choice);
                }
                return Ok(self.conclude(Verdict::Blocked));
            }
        };
        Ok(self.conclude(chosen.map_or(Verdict::NoMatch, |chosen| Verdict::Do(vec![chosen]))))
    }

    fn conclude(&mut self, verdict: Verdict) -> Decision {
        let candidates = std::mem::take(&mut self.candidates);
        Decision {
            verdict,
            confidence: self.confidence,
            risk: self.ballot.yes(RISK),
            candidates,
            by_model: true,
        }
    }

    /// An answer that the decision will rest on.
    async fn rely_on(&mut self, id: &str) -> Result<Choice> {
        let choice = self.ballot.choice(id).await?;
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

    async fn typing(&mut self) -> Result<Verdict> {
        let (sure, doubtful) = self.placements().await?;
        if !sure.is_empty() {
            self.confidence = sure
                .iter()
                .fold(self.confidence, |least, (_, choice)| least.min(choice.confidence));
            return Ok(Verdict::Do(sure.into_iter().map(|(placement, _)| placement).collect()));
        }
        if let Some((placement, choice)) = doubtful {
            self.confidence = self.confidence.min(choice.confidence);
            self.note_candidates(&choice);
            return Ok(Verdict::Do(vec![placement]));
        }
        let Some(field) = self.element(TYPE_TARGET).await? else { return Ok(Verdict::NoMatch) };
        if !self.offer.spans.is_empty() && !field.is_password() {
            let (id, question) = self.offer.text_question(field);
            self.ballot.ask(vec![(id.clone(), question)]).await?;
            let choice = self.ballot.choice(&id).await?;
            if let Some(span) = numbered(&choice, &self.offer.spans) {
                self.confidence = self.confidence.min(choice.confidence);
                return Ok(Verdict::Do(vec![Move::new(
                    Some(field),
                    Intent::SetValue((*span).into()),
                )]));
            }
        }
        Ok(Verdict::Missing { what: field.title(), field: Some(Box::new(field.clone())) })
    }

    /// Where each supply goes: those that are sure, in reading order, and the best of the rest.
    async fn placements(&mut self) -> Result<(Vec<(Move, Choice)>, Option<(Move, Choice)>)> {
        let offer = self.offer;
        let asked: Vec<_> = (0..offer.goal.supplies.len())
            .filter_map(|supply| Some((supply, offer.field_question(supply)?.0)))
            .collect();
        self.ballot.settle(&asked.iter().map(|(_, id)| id.clone()).collect::<Vec<_>>()).await?;
        let mut claims = Vec::new();
        for (supply, id) in asked {
            let choice = self.ballot.choice(&id).await?;
            claims.extend(self.named(&choice.key).map(|field| (supply, field, choice)));
        }
        let threshold = offer.goal.min_confidence;
        let sure_of: Vec<_> = claims
            .iter()
            .filter(|claim| claim.2.confidence >= threshold)
            .map(|claim| (claim.0, claim.1.index))
            .collect();
        let (mut sure, mut doubtful) = (Vec::new(), Vec::new());
        for (supply, field, mut choice) in
            claims.into_iter().filter(|(supply, field, _)| !offer.holds(field, *supply))
        {
            let is_contested =
                sure_of.iter().any(|&(other, index)| other != supply && index == field.index);
            if is_contested {
                choice.confidence = 0.0;
            }
            let given = &offer.goal.supplies[supply];
            let intent = if given.inserts {
                Intent::Type(given.text.clone())
            } else {
                Intent::SetValue(given.text.clone())
            };
            let placement = Move { supply: Some(supply), ..Move::new(Some(field), intent) };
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

    async fn tool_call(&mut self) -> Result<Verdict> {
        let offer = self.offer;
        let positions: Vec<usize> = (0..offer.tools.len()).collect();
        let Some(&position) = numbered(&self.rely_on(TOOL).await?, &positions) else {
            return Ok(Verdict::NoMatch);
        };
        self.ballot.ask(offer.argument_questions(position)).await?;
        let (name, mut input) = (&offer.tools[position].name, Map::new());
        for argument in offer.arguments(position) {
            let choice = if argument.values.is_empty() {
                None
            } else {
                Some(self.rely_on(&argument.id).await?)
            };
            match choice.and_then(|choice| numbered(&choice, &argument.values)) {
                Some(value) => drop(input.insert(argument.name.into(), value.clone())),
                None if argument.required => {
                    let [argument, tool] =
                        [argument.name, name].map(|name| crate::ui::text::quote_short(name, 60));
                    return Ok(Verdict::Missing {
                        field: None,
                        what: format!("the argument {argument} of the tool {tool}"),
                    });
                }
                None => {}
            }
        }
        Ok(Verdict::Do(vec![Move::new(None, Intent::CallTool(name.clone(), input.into()))]))
    }
}

/// The item that a key such as "t3" stands for.
fn numbered<'a, T>(choice: &Choice, items: &'a [T]) -> Option<&'a T> {
    items.get(choice.key[1..].parse::<usize>().ok()?)
}

/// A wheel acts on what is under it. In an app, that should be the list.
fn scrolling_part<'a>(offer: &Offer<'a>) -> Option<&'a Element> {
    let scrolls = |element: &&Element| {
        let is_list = matches!(
            element.role,
            Role::Row | Role::Cell | Role::TextArea | Role::Table | Role::List | Role::Outline
        );
        is_list && element.visibility == Visibility::OnScreen && element.frame.is_some()
    };
    offer.elements.iter().copied().find(scrolls).filter(|_| offer.snapshot.url.is_none())
}
