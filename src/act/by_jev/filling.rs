//! Filling in a form: every field, drop-down and checkbox that the model is sure of, at once.

use super::answers::{Answers, numbered};
use crate::act::blanks::{Blank, FROM_PAGE};
use crate::act::decider::Proposal;
use crate::act::formats::Format;
use crate::act::kinds::takes_text;
use crate::act::moves::Move;
use crate::act::passages::{part_question, parts, passage_question, passages};
use crate::act::questions::{SUBMIT, takes_return};
use crate::command::{Action, Text};
use crate::event::Operation;
use crate::failure::Result;
use crate::jev::Choice;
use crate::ui::{Chord, Element, Key};

/// An element with this probability of being the target is asked about along with the chosen one.
const RUNNER_UP: f64 = 0.05;

/// A blank's position in its form, what it is to be given, and the confidence in that.
type Answer = (usize, String, f64);

impl<'a> Answers<'a> {
    /// The caller's texts are placed first, and the goal's own words fill what they leave.
    pub(super) async fn filling(&mut self, operation: Operation) -> Result<Proposal> {
        if operation == Operation::Type
            && let Some(moves) = self.placements().await?
        {
            // Two texts claim one field, and no threshold would hold a chat model's guess back.
            let is_guess = self.is_chat && self.confidence == 0.0;
            return Ok(if is_guess { Proposal::NoMatch } else { self.and_submit(moves) });
        }
        let target = self.target(operation).await?;
        let chosen = self.named(&target.key);
        let Some(chosen) = chosen.filter(|chosen| !chosen.is_password()) else {
            return Ok(self.take(&target).map_or(Proposal::NoMatch, needs_text));
        };
        let form = self.form_of(chosen, &target);
        let answers = self.ask_about(&form).await?;
        if let Some(moves) = self.sure_moves(&form, &answers, &target) {
            return Ok(self.and_submit(moves));
        }
        self.take(&target);
        let mut own =
            answers.into_iter().filter(|(at, ..)| form[*at].control.index == chosen.index);
        let is_due = |(at, text, _): &Answer| {
            form[*at].entry.is_none() || form[*at].is_changed_by(self.offer, text)
        };
        Ok(match own.find(is_due) {
            Some((at, text, confidence)) => {
                self.doubt(confidence);
                self.and_submit(self.offer.moves_for(&[(&form[at], text)]))
            }
            None if takes_text(chosen) => needs_text(chosen),
            None => Proposal::NoMatch,
        })
    }

    /// `None` if the click on `chosen` is all that there is to do in its form.
    pub(super) async fn fill_with_box(
        &mut self,
        chosen: &Element,
        target: &Choice,
    ) -> Result<Option<Vec<Move>>> {
        let form = self.form_of(chosen, target);
        if form.len() < 2 {
            return Ok(None);
        }
        let answers = self.ask_about(&form).await?;
        Ok(self.sure_moves(&form, &answers, target))
    }

    fn form_of(&self, chosen: &Element, target: &Choice) -> Vec<Blank<'a>> {
        let runners_up = self.weighed(target).take_while(|(_, p)| *p >= RUNNER_UP);
        self.offer.form_of(chosen, &Vec::from_iter(runners_up.map(|(element, _)| element.index)))
    }

    async fn ask_about(&mut self, form: &[Blank<'a>]) -> Result<Vec<Answer>> {
        let items = form.iter().map(|blank| blank.question(self.offer)).collect();
        let choices = self.questions.answers(items).await?;
        let (mut answers, mut copies) = (Vec::new(), Vec::new());
        for (at, (blank, choice)) in form.iter().zip(choices).enumerate() {
            match numbered(&choice.key, &blank.values) {
                Some(value) => answers.push((at, value.text.clone(), choice.confidence)),
                None if choice.key == FROM_PAGE => copies.push((at, choice.confidence)),
                None => {}
            }
        }
        answers.extend(self.page_texts(form, copies).await?);
        answers.sort_by_key(|(at, ..)| *at);
        Ok(answers)
    }

    /// For the blanks that want text of the page: which passage, and then which part of it.
    async fn page_texts(
        &mut self,
        form: &[Blank<'a>],
        copies: Vec<(usize, f64)>,
    ) -> Result<Vec<Answer>> {
        let offer = self.offer;
        let sources: Vec<_> =
            copies.iter().map(|(at, _)| passages(offer, form[*at].control)).collect();
        let asked = copies.iter().zip(&sources);
        let items = asked.map(|((at, _), all)| passage_question(offer, form[*at].control, all));
        let choices = self.questions.answers(items.collect()).await?;

        let (mut answers, mut divisible) = (Vec::new(), Vec::new());
        for (((at, confidence), all), choice) in copies.into_iter().zip(&sources).zip(choices) {
            let Some(passage) = numbered(&choice.key, all) else { continue };
            let is_same = |key: &str| numbered(key, all).is_some_and(|it| it.text == passage.text);
            let confidence = confidence.min(choice.pooled(is_same));
            match parts(passage.text) {
                parts if parts.len() > 1 => divisible.push((at, parts, confidence)),
                _ => answers.push((at, passage.text.to_owned(), confidence)),
            }
        }
        let items = divisible.iter().map(|(at, it, _)| part_question(offer, form[*at].control, it));
        let choices = self.questions.answers(items.collect()).await?;
        for ((at, parts, confidence), choice) in divisible.into_iter().zip(choices) {
            let Some((text, _)) = numbered(&choice.key, &parts) else { continue };
            let is_same = |key: &str| numbered(key, &parts).is_some_and(|it| it.0 == *text);
            answers.push((at, (*text).to_owned(), confidence.min(choice.pooled(is_same))));
        }
        Ok(answers)
    }

    /// The changes that the model is sure of. Any of their controls was a right target.
    fn sure_moves(
        &mut self,
        form: &[Blank<'a>],
        answers: &[Answer],
        target: &Choice,
    ) -> Option<Vec<Move>> {
        let offer = self.offer;
        let sure = answers.iter().filter(|(at, text, confidence)| {
            *confidence >= offer.goal.threshold.usual && form[*at].is_changed_by(offer, text)
        });
        let confidence = sure.clone().map(|(.., confidence)| *confidence).reduce(f64::min)?;
        let filled: Vec<_> = sure.map(|(at, text, _)| (&form[*at], text.clone())).collect();
        let is_filled =
            |key: &str| filled.iter().any(|(it, _)| it.control.index.to_string() == key);
        self.note_candidates(target);
        self.doubt(confidence.min(target.pooled(is_filled)));
        Some(offer.moves_for(&filled))
    }

    /// Adds Return where one field was all there was to fill, which saves a request.
    fn and_submit(&mut self, mut moves: Vec<Move>) -> Proposal {
        let threshold = self.offer.goal.threshold.usual;
        let is_wanted = |yes: f64| yes > 0.5 && 2.0 * yes - 1.0 >= threshold;
        if let [typing] = &moves[..]
            && let Some(field) = typing.typed_field().filter(|field| takes_return(field))
            && !self.offer.has_other_empty_field(field)
            && self.questions.settled_yes(SUBMIT).is_some_and(is_wanted)
            && let Ok(yes) = self.questions.yes(SUBMIT)
        {
            let submitting = Move::new(Some(field), Action::Key(Chord::plain(Key::Return)));
            moves.push(submitting);
            self.doubt(2.0 * yes - 1.0);
        }
        Proposal::Do(moves)
    }

    /// Where the caller's texts go: those that are sure, in reading order, or the best of the rest.
    async fn placements(&mut self) -> Result<Option<Vec<Move>>> {
        let offer = self.offer;
        let (asked, items): (Vec<usize>, _) = (0..offer.goal.texts.len())
            .filter_map(|given| Some((given, offer.field_question(given)?)))
            .unzip();
        let choices = asked.into_iter().zip(self.questions.answers(items).await?);
        let claims: Vec<_> = choices
            .filter_map(|(given, choice)| Some((given, self.named(&choice.key)?, choice)))
            .collect();
        let is_sure = |choice: &Choice| choice.confidence >= offer.goal.threshold.usual;
        let (mut sure, mut doubtful) = (Vec::new(), Vec::new());
        for (given, field, choice) in claims.iter().filter(|it| !offer.holds(it.1, it.0)) {
            let is_contested = claims.iter().any(|(other, wanted, theirs)| {
                other != given && wanted.index == field.index && is_sure(theirs)
            });
            let placement = self.placement(*given, field);
            match is_contested {
                false if is_sure(choice) => sure.push((placement, choice.confidence)),
                false => doubtful.push((placement, choice.confidence, choice)),
                true => doubtful.push((placement, 0.0, choice)),
            }
        }
        if sure.is_empty() {
            let best = doubtful.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
            let Some((placement, confidence, choice)) = best else { return Ok(None) };
            self.note_candidates(choice);
            sure.push((placement, confidence));
        }
        sure.sort_by_key(|(it, _)| offer.fields.iter().position(|field| it.is_aimed_at(field)));
        sure.iter().for_each(|(_, confidence)| self.doubt(*confidence));
        Ok(Some(sure.into_iter().map(|(placement, _)| placement).collect()))
    }

    fn placement(&self, position: usize, field: &Element) -> Move {
        let given = &self.offer.goal.texts[position];
        let as_given = || given.text.clone();
        let action = match given.inserts {
            true => Action::Type(Text::Literal(as_given())),
            false => {
                let rewritten = given.open_text().and_then(|text| Format::of(field).rewrite(text));
                Action::SetValue(Text::Literal(rewritten.unwrap_or_else(as_given)))
            }
        };
        Move { given: Some(position), ..Move::new(Some(field), action) }
    }
}

fn needs_text(field: &Element) -> Proposal {
    Proposal::NeedsText(Box::new(field.clone()))
}
