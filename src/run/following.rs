//! Carrying out one command of a run, into the windows and tabs that open and past dialogs.

use std::sync::Arc;
use std::time::Instant;

use tokio_util::sync::CancellationToken;

use super::navigation::{has_arrived, plain_destination};
use crate::act::{Ending, Goal, Outcome, Participants, execute_with_consent, work_toward};
use crate::command::{Action, Command, Delivery, HandleId, Navigation, Receipt};
use crate::error::Code;
use crate::event::{DecisionSource, Event, Operation, Step, Turn};
use crate::executor::{Executor, ModelChoice, Origin};
use crate::failure::{Cause, Result};
use crate::ui::{Dialog, DialogKind, Snapshot};

const RECALLED_STEPS: usize = 5;
/// Dialogs and windows cost no decision, so a page that opens them for ever needs its own limit.
const MAX_DETOURS: usize = 50;

pub struct Follower<'a> {
    pub executor: &'a mut Executor,
    /// Where the run began, then each window or tab that opened from it. It is never empty.
    pub trail: &'a mut Vec<HandleId>,
    pub participants: Participants<'a>,
    pub interrupted: &'a CancellationToken,
}

impl Follower<'_> {
    fn current(&self) -> HandleId {
        self.trail.last().expect("a run opens its start first").clone()
    }

    pub async fn carry_out(&mut self, mut goal: Goal) -> Outcome {
        let interrupted = self.interrupted;
        match interrupted.run_until_cancelled(self.navigate(&goal)).await {
            None => return Outcome::new(Ending::Cancelled, Vec::new()),
            Some(Err(failure)) => return Outcome::new(Ending::Failed(failure), Vec::new()),
            Some(Ok(Some(arrived))) => return arrived,
            Some(Ok(None)) => {}
        }
        let (limit, mut history, mut detours) = (goal.max_steps, Vec::new(), 0);
        loop {
            let mut outcome = self.work(goal.clone()).await;
            goal.max_steps -= outcome.decisions;
            history.append(&mut outcome.history);
            detours += 1;
            let following = interrupted.run_until_cancelled(self.follow(&outcome, &mut history));
            let ending = match following.await {
                // That input may have happened matters more than why the run stopped.
                None if outcome.ending.code() == Code::UnknownOutcome => outcome.ending.clone(),
                None => Ending::Cancelled,
                Some(Err(failure)) => Ending::Failed(failure),
                Some(Ok(Some(Ending::OutOfSteps { .. }))) => Ending::OutOfSteps { limit },
                Some(Ok(Some(ending))) => ending,
                Some(Ok(None)) if detours == MAX_DETOURS => Ending::NotReady,
                Some(Ok(None)) => {
                    let recent = &history[history.len().saturating_sub(RECALLED_STEPS)..];
                    goal.plan.actions_in_other_windows =
                        recent.iter().map(Step::recollection).collect();
                    continue;
                }
            };
            return Outcome { ending, history, ..outcome };
        }
    }

    async fn work(&mut self, goal: Goal) -> Outcome {
        let handle = self.current();
        self.resume(&handle);
        let stop = async {
            self.interrupted.cancelled().await;
            Ending::Cancelled
        };
        let outcome = work_toward(goal, self.executor, &handle, self.participants, stop).await;
        if let Ok(view) = self.executor.view(&handle) {
            view.announced();
        }
        outcome
    }

    /// The loop halts a handle when it ends short. The run has looked at why, so it may go on.
    fn resume(&mut self, handle: &HandleId) {
        if let Ok(view) = self.executor.view(handle) {
            view.resume();
        }
    }

    /// Goes into what has opened, out of what has closed, or past a dialog. Gives the command's
    /// ending if there is nothing of the kind to do.
    async fn follow(
        &mut self,
        outcome: &Outcome,
        history: &mut Vec<Step>,
    ) -> Result<Option<Ending>> {
        let seen = outcome.observation.as_ref();
        match (&outcome.ending, seen.and_then(|seen| Some((seen, seen.dialog.as_ref()?)))) {
            (Ending::Opened(first), _) => {
                let handle =
                    HandleId::from(seen.and_then(|seen| seen.opened.last()).unwrap_or(first));
                self.executor.attach(&handle).await?;
                self.trail.push(handle);
            }
            (ending, _) if ending.code() == Code::Closed && self.trail.len() > 1 => {
                self.trail.pop();
            }
            (Ending::NothingToChoose(_) | Ending::OutOfSteps { .. }, Some((seen, dialog))) => {
                return self.answer(dialog, seen, history).await;
            }
            (ending, _) => return Ok(Some(ending.clone())),
        }
        Ok(None)
    }

    /// Accepts an alert, and a confirmation that has consent. Anything else is dismissed.
    async fn answer(
        &mut self,
        dialog: &Dialog,
        seen: &Arc<Snapshot>,
        history: &mut Vec<Step>,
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
                    history.push(step);
                    return Ok(ending);
                }
                // Someone has answered it meanwhile, or another has taken its place.
                Delivery::NotSent(refusal) if refusal.cause == Cause::Stale => return Ok(None),
                Delivery::NotSent(refusal) if refusal.cause == Cause::NeedsConsent => {}
                Delivery::NotSent(refusal) => return Err(refusal),
            }
        }
        self.execute(&answering(false)).await?;
        Ok(Some(Ending::DialogDeclined(dialog.clone())))
    }

    async fn execute(&mut self, command: &Command) -> Result<Receipt> {
        self.executor.execute(command, &Origin::Caller).await.completed()
    }

    /// Settles a command that only asks for a page, by that page's URL.
    async fn navigate(&mut self, goal: &Goal) -> Result<Option<Outcome>> {
        let handle = self.current();
        let (Some(url), HandleId::Tab(_)) = (plain_destination(&goal.instruction), &handle) else {
            return Ok(None);
        };
        let started = Instant::now();
        self.resume(&handle);
        if !has_arrived(&url, &self.executor.view(&handle)?.address().await?.0) {
            self.execute(&Command::on(&handle, Action::Navigate(Navigation::Goto(url.clone()))))
                .await?;
        }
        let look = self.executor.view(&handle)?.final_look().await?;
        let Snapshot { elements, degraded, url: actual, .. } = &*look.snapshot;
        let is_there = |real: &&Snapshot| real.url.as_ref().is_some_and(|at| has_arrived(&url, at));
        if elements.is_empty() || degraded.is_some() || !look.snapshot.unmasked().compare(is_there)
        {
            return Ok(None);
        }
        let step = Step {
            detail: actual.clone(),
            ms: started.elapsed().as_millis(),
            ..Step::new(Operation::Navigate, DecisionSource::Postcondition)
        };
        self.executor.events().emit(Event::Turn(&Turn { steps: vec![step.clone()], ..look }));
        Ok(Some(Outcome::new(Ending::Arrived, vec![step])))
    }
}
