//! Working toward a goal into the windows and tabs that open, and past dialogs.

use std::sync::Arc;

use futures::FutureExt;

use super::consent::execute_with_consent;
use super::ending::Ending;
use super::goal::{Goal, Task};
use super::outcome::Outcome;
use super::participants::Participants;
use super::step_loop::work_toward;
use crate::command::{Action, Command, Delivery, HandleId};
use crate::error::Code;
use crate::event::{DecisionSource, Event, Operation, Step, Turn};
use crate::executor::{Executor, ModelChoice, Origin};
use crate::failure::{Cause, Result};
use crate::place::Place;
use crate::ui::{Dialog, DialogKind, Snapshot};

/// Dialogs and windows cost no decision, so a page that opens them for ever needs its own limit.
const MAX_DETOURS: usize = 50;

pub struct Follower<'a> {
    pub executor: &'a mut Executor,
    /// Where the work began, then each window or tab that opened from it. It is never empty.
    pub trail: &'a mut Vec<HandleId>,
    pub participants: Participants<'a>,
    /// A script is waiting for the outcome. A dialog that we may not accept is left open for it.
    pub has_caller: bool,
}

impl Follower<'_> {
    pub fn current(&self) -> HandleId {
        self.trail.last().expect("the trail starts where the work does").clone()
    }

    /// Works toward `goal` until it ends, or until `interruption` gives a reason to stop.
    pub async fn carry_out(
        &mut self,
        mut goal: Goal,
        interruption: impl Future<Output = Ending>,
    ) -> Outcome {
        let (interruption, limit) = (interruption.shared(), goal.max_steps);
        let (mut whole, mut entered) = (Outcome::new(Ending::NotReady, Vec::new()), Vec::new());
        for _ in 0..MAX_DETOURS {
            let handle = self.current();
            self.resume(&handle);
            // An advert that pops up could say anything, and the caller expects it of their own tab.
            goal.expects_at_home = self.has_caller && !entered.is_empty();
            let (executor, stop) = (&mut *self.executor, interruption.clone());
            let part = work_toward(goal.clone(), executor, &handle, self.participants, stop).await;
            if matches!(goal.task, Task::Once(_)) {
                return part;
            }
            goal.max_steps -= part.decisions;
            // A pop-up on another site must not become the home of the secrets.
            goal.home.clone_from(&part.home);
            goal.placed.clone_from(&part.placed);
            whole = whole.followed_by(part);
            let ending = tokio::select! {
                biased;
                ending = interruption.clone() => match whole.ending.code() {
                    // That input may have happened matters more than why the work stopped.
                    Code::UnknownOutcome => whole.ending.clone(),
                    _ if whole.ending.status().is_complete() => whole.ending.clone(),
                    _ => ending,
                },
                followed = self.follow(&mut whole, &mut entered) => match followed {
                    Err(failure) => Ending::Failed(failure),
                    Ok(Some(Ending::OutOfSteps { .. })) => Ending::OutOfSteps { limit },
                    Ok(Some(ending)) => ending,
                    Ok(None) => {
                        goal.earlier_steps = whole.history.iter().map(Step::recollection).collect();
                        continue;
                    }
                },
            };
            return self.finish(Outcome { ending, place: entered.pop(), ..whole });
        }
        self.finish(Outcome { ending: Ending::NotReady, place: entered.pop(), ..whole })
    }

    /// After a handoff, every window on the way wants a look before it takes more input.
    fn finish(&mut self, outcome: Outcome) -> Outcome {
        for handle in self.trail.iter() {
            match self.executor.view(handle) {
                Ok(view) if outcome.ending.status().is_complete() => view.resume(),
                Ok(view) if !view.is_halted() => view.halt(outcome.ending.as_halt()),
                _ => {}
            }
        }
        outcome
    }

    /// The loop halts a handle when it ends short. We have looked at why, so we may go on.
    pub fn resume(&mut self, handle: &HandleId) {
        if let Ok(view) = self.executor.view(handle) {
            view.resume();
        }
    }

    /// Goes into what has opened, out of what has closed, or past a dialog. Gives the ending if
    /// there is nothing of the kind to do.
    async fn follow(
        &mut self,
        outcome: &mut Outcome,
        entered: &mut Vec<Place>,
    ) -> Result<Option<Ending>> {
        let seen = outcome.observation.clone();
        let dialog = seen.as_ref().and_then(|seen| Some((seen, seen.dialog.as_ref()?)));
        // Consent to this goal says nothing of a question that the caller's own input brought up.
        let is_ours = !self.has_caller || outcome.history.iter().any(|it| it.receipt.is_some());
        match (&outcome.ending, dialog.filter(|_| is_ours)) {
            (Ending::Opened(first), _) => {
                let place = seen.as_ref().and_then(|seen| seen.opened.last()).unwrap_or(first);
                let handle = HandleId::from(place);
                self.executor.attach(&handle).await?;
                self.executor.view(&self.current())?.announced();
                self.trail.push(handle);
                entered.push(place.clone());
            }
            (ending, _) if ending.code() == Code::Closed && self.trail.len() > 1 => {
                self.trail.pop();
                entered.pop();
            }
            (Ending::NothingToChoose(_) | Ending::OutOfSteps { .. }, Some((seen, dialog))) => {
                return self.answer(dialog, seen, outcome).await;
            }
            (ending, _) => return Ok(Some(ending.clone())),
        }
        outcome.observation = None;
        Ok(None)
    }

    /// Accepts an alert, and a confirmation that has consent.
    async fn answer(
        &mut self,
        dialog: &Dialog,
        seen: &Arc<Snapshot>,
        outcome: &mut Outcome,
    ) -> Result<Option<Ending>> {
        let handle = self.current();
        self.resume(&handle);
        let answering = |accept| Command::on(&handle, Action::AnswerDialog { accept, text: None });
        if dialog.kind != DialogKind::Prompt {
            let step = Step {
                detail: Some(dialog.message.clone()),
                ..Step::new(Operation::Accept, DecisionSource::Dialog)
            };
            let choice = ModelChoice { judged: seen.clone(), ..ModelChoice::default() };
            let consent = self.participants.consent;
            match execute_with_consent(self.executor, &answering(true), choice, &step, consent)
                .await
            {
                Delivery::Sent(receipt) => {
                    let doubt = receipt.is_doubtful().then(|| receipt.to_string());
                    let ending =
                        doubt.map(|receipt| Ending::Doubtful { step: step.summary(), receipt });
                    let turn = Turn {
                        snapshot: seen.clone(),
                        steps: vec![step.clone()],
                        ..Turn::default()
                    };
                    self.executor.events().emit(Event::Turn(&turn));
                    outcome.history.push(step);
                    outcome.observation = None;
                    return Ok(ending);
                }
                // Someone has answered it meanwhile, or another has taken its place.
                Delivery::NotSent(refusal) if refusal.cause == Cause::Stale => return Ok(None),
                Delivery::NotSent(refusal) if refusal.cause == Cause::NeedsConsent => {}
                Delivery::NotSent(refusal) => return Err(refusal),
            }
        }
        if self.has_caller {
            return Ok(Some(outcome.ending.clone()));
        }
        self.executor.execute(&answering(false), &Origin::Caller).await.completed()?;
        Ok(Some(Ending::DialogDeclined(dialog.clone())))
    }
}
