//! The decider that asks Jev, or a chat model in its place.

mod answers;
mod filling;

use async_trait::async_trait;
use serde_json::Value;

use self::answers::{Answers, number_in, numbered};
use super::decider::{Decider, Decision, Proposal};
use super::goal::Task;
use super::kinds::is_box;
use super::moves::Move;
use super::offer::Offer;
use super::questions::{
    KEY, OPERATION, RISK, SCROLL, TARGET, TOOL, argument_id, operation_named, option_label,
};
use crate::command::{Action, Click, Navigation};
use crate::event::{Candidate, DecisionSource, Operation};
use crate::failure::Result;
use crate::jev::{Choice, Consultation, Item, Jev, NONE, Questionnaire};
use crate::sync::Lock;
use crate::ui::{Element, Key};

const LEADING_CANDIDATES: usize = 4;

#[async_trait]
impl Decider for Jev {
    async fn decide(
        &self,
        offer: &Offer<'_>,
        record: &Lock<Consultation>,
    ) -> Result<Option<Decision>> {
        let questions = Questionnaire::new(self, record, offer.state());
        let mut answers = Answers {
            offer,
            questions,
            is_chat: self.is_chat(),
            confidence: 1.0,
            candidates: Vec::new(),
        };
        let proposal = match &offer.goal.task {
            Task::Achieve => answers.next_step().await?,
            Task::Once(action) => answers.described_target(action).await?,
        };
        let Answers { mut questions, confidence, candidates, .. } = answers;
        let risk = match proposal {
            Proposal::Do(_) | Proposal::NeedsText(_) => questions.yes(RISK)?,
            _ => questions.settled_yes(RISK).unwrap_or(0.0),
        };
        questions.record_polls(option_label);
        let source = if self.is_chat() { DecisionSource::Chat } else { DecisionSource::Jev };
        Ok(Some(Decision { proposal, source, confidence, risk, candidates }))
    }
}

impl<'a> Answers<'a> {
    async fn described_target(&mut self, action: &Action) -> Result<Proposal> {
        self.questions.ask(self.offer.description_questions()).await?;
        let choice = self.questions.choice(TARGET).await?;
        Ok(only(self.take(&choice).map(|target| Move::new(Some(target), action.clone()))))
    }

    async fn next_step(&mut self) -> Result<Proposal> {
        let offer = self.offer;
        self.questions.ask(offer.step_questions()).await?;
        let choice = self.questions.choice(OPERATION).await?;
        let (operation, _) = operation_named(&choice.key).expect("answers are among the options");
        let filled = match operation {
            Operation::Type | Operation::Select => Some(self.filling(operation).await?),
            Operation::Click => Some(self.click().await?),
            _ => None,
        };
        if let Some(proposal) = filled {
            self.doubt(self.confidence_in_operation(&choice, &proposal));
            return Ok(proposal);
        }
        self.doubt(choice.confidence);
        Ok(match operation {
            Operation::Key => {
                let key = self.rely_on(KEY).await?.key;
                let chord = offer.keys.iter().find(|chord| chord.to_string() == key);
                let field = offer.progress.just_typed.and_then(|it| offer.snapshot.element(it));
                only(chord.map(|chord| {
                    let handle = offer.handle.filter(|_| chord.key != Key::Return);
                    let target = handle.or(field).filter(|_| chord.concerns_field());
                    Move::new(target, Action::Key(*chord))
                }))
            }
            Operation::Scroll => {
                let key = self.rely_on(SCROLL).await?.key;
                only(offer.scrolls.iter().find(|it| it.key() == key).map(|it| it.to_move()))
            }
            Operation::Hover => {
                let choice = self.target(operation).await?;
                only(self.take(&choice).map(|target| Move::new(Some(target), Action::Hover)))
            }
            Operation::Drag => only(self.drag().await?),
            Operation::Back => only(Some(Move::new(None, Action::Navigate(Navigation::Back)))),
            Operation::Tool => self.tool_call().await?,
            Operation::Wait => Proposal::Wait,
            Operation::Done => Proposal::Done,
            _ => {
                // The caller takes over, and is best helped by what Jev would have clicked.
                if let Some(choice) = self.questions.settled(TARGET) {
                    self.note_candidates(&choice);
                }
                Proposal::Blocked
            }
        })
    }

    /// Typing, selecting and ticking are one operation where they lead to the same filled form.
    fn confidence_in_operation(&self, operation: &Choice, proposal: &Proposal) -> f64 {
        let Proposal::Do(moves) = proposal else { return operation.confidence };
        let leads_here = |key: &str| {
            let target = self.named(&self.questions.settled(operation_named(key)?.1?)?.key)?;
            let is_set =
                |it: &Move| matches!(it.action, Action::SetValue(_) | Action::SetOptions(_));
            Some(moves.iter().any(|it| is_set(it) && it.is_aimed_at(target)))
        };
        operation.pooled(|key| leads_here(key) == Some(true))
    }

    fn doubt(&mut self, confidence: f64) {
        self.confidence = self.confidence.min(confidence);
    }

    /// An answer that the decision will rest on.
    async fn rely_on(&mut self, id: &str) -> Result<Choice> {
        let choice = self.questions.choice(id).await?;
        self.doubt(choice.confidence);
        Ok(choice)
    }

    /// Which element is best for `operation`.
    async fn target(&mut self, operation: Operation) -> Result<Choice> {
        let offer = self.offer;
        let id = format!("{operation}_target").to_lowercase();
        if self.questions.settled(&id).is_some_and(|choice| choice.key != NONE) {
            return self.questions.choice(&id).await;
        }
        let ask = |id: &str, options| offer.option_question(id, operation, options);
        choose(&mut self.questions, offer, &id, offer.targets_of(operation), ask).await
    }

    /// The chosen element, on which the decision now rests.
    fn take(&mut self, choice: &Choice) -> Option<&'a Element> {
        self.note_candidates(choice);
        let chosen = self.named(&choice.key);
        let is_alike = |key: &str| chosen.zip(self.named(key)).is_some_and(is_same_link);
        self.doubt(choice.pooled(is_alike));
        chosen
    }

    fn named(&self, key: &str) -> Option<&'a Element> {
        self.offer.snapshot.element(key.parse().ok()?)
    }

    /// The elements that were given any chance, likeliest first.
    fn weighed(&self, choice: &Choice) -> impl Iterator<Item = (&'a Element, f64)> {
        let likely = choice.ranking.iter().filter(|(_, p)| *p > 0.0);
        likely.filter_map(|(key, p)| Some((self.named(key)?, *p)))
    }

    fn note_candidates(&mut self, choice: &Choice) {
        let leaders = self.weighed(choice).take(LEADING_CANDIDATES);
        self.candidates = leaders.map(|(element, p)| Candidate::new(element, p)).collect();
    }

    async fn click(&mut self) -> Result<Proposal> {
        let choice = self.target(Operation::Click).await?;
        if let Some(chosen) = self.named(&choice.key).filter(|chosen| is_box(chosen))
            && let Some(moves) = self.fill_with_box(chosen, &choice).await?
        {
            return Ok(Proposal::Do(moves));
        }
        let target = self.take(&choice);
        Ok(only(target.map(|target| Move::new(Some(target), Action::Click(Click::PLAIN)))))
    }

    async fn drag(&mut self) -> Result<Option<Move>> {
        let offer = self.offer;
        let choice = self.target(Operation::Drag).await?;
        let Some(dragged) = self.take(&choice) else { return Ok(None) };
        let mut places = offer.places();
        places.retain(|place| place.index != dragged.index);
        let ask = |id: &str, options| offer.drop_question(id, dragged, options);
        let choice = choose(&mut self.questions, offer, "drop_target", places, ask).await?;
        self.doubt(choice.confidence);
        Ok(self.named(&choice.key).map(|place| Move::drag(dragged, place)))
    }

    async fn tool_call(&mut self) -> Result<Proposal> {
        let offer = self.offer;
        let Some(position) = number_in(&self.rely_on(TOOL).await?.key) else {
            return Ok(Proposal::NoMatch);
        };
        self.questions.ask(offer.argument_questions(position)).await?;
        let ((tool, signature), mut chosen) = (&offer.tools[position], Vec::new());
        for (at, argument) in signature.arguments.iter().enumerate() {
            chosen.push(match argument.values.is_empty() {
                true => None,
                false => {
                    numbered(&self.rely_on(&argument_id(position, at)).await?.key, &argument.values)
                }
            });
        }
        let name = tool.name.clone();
        Ok(match signature.input(&chosen) {
            Ok(input) => only(Some(Move::new(None, Action::CallTool { name, input }))),
            Err(argument) => Proposal::NeedsArgument { tool: name, argument },
        })
    }
}

/// A choice among `elements`: of the shortlist, or else of the rest. `ask` words the question.
pub(super) async fn choose<'a>(
    questions: &mut Questionnaire<'_>,
    offer: &Offer<'a>,
    id: &str,
    elements: Vec<&'a Element>,
    ask: impl Fn(&str, Vec<(String, Value)>) -> Item,
) -> Result<Choice> {
    let (likely, rest) = offer.shortlist(elements);
    let choice = questions.answer(ask(id, offer.options(&likely))).await?;
    if choice.key != NONE || rest.is_empty() {
        return Ok(choice);
    }
    questions.answer(ask(&format!("{id}__rest"), offer.options(&rest))).await
}

/// A picture and a title often lead to one page. So do "Show" and "Delete", which are not alike.
fn is_same_link((one, other): (&Element, &Element)) -> bool {
    let covers = |a: &Element, b: &Element| a.label.contains(&b.label);
    one.leaves_page
        && other.leaves_page
        && one.url.is_some()
        && one.url == other.url
        && (covers(one, other) || covers(other, one))
}

fn only(chosen: Option<Move>) -> Proposal {
    chosen.map_or(Proposal::NoMatch, |chosen| Proposal::Do(vec![chosen]))
}
