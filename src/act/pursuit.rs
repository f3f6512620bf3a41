//! The loop: read, decide, check, act.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;

use super::decide::{self, Decider, Decision, Move, Verdict};
use super::expect::Check;
use super::memory::Attempt;
use super::offer::{Offer, Progress};
use super::policy::{self, Concern};
use super::step::Candidate;
use super::{Goal, Outcome, Status, Step, Supply, Task};
use crate::error::{Code, Error, Result, bail, fault};
use crate::jev::{Ballot, Exchange, Jev, Ledger};
use crate::surface::{Image, Intent, Tracking, View};
use crate::ui::{Element, Receipt, Role, Snapshot, Spot};

const MAX_WAITS: usize = 5;
const WAIT: Duration = Duration::from_millis(300);
/// How long `expect` may lag behind the last input.
const EXPECT_LAG: Duration = Duration::from_millis(800);

/// Whoever the run answers to.
#[async_trait]
pub trait Supervisor: Send + Sync {
    /// Whether this step may go ahead despite `concern`.
    async fn allows(&self, step: &Step, concern: Concern) -> bool;

    /// Whether [`Self::write`] is worth calling.
    fn can_write(&self) -> bool {
        false
    }

    /// Text for a field that nothing supplied fits.
    async fn write(
        &self,
        _goal: &Goal,
        _field: &Element,
        _snapshot: &Snapshot,
    ) -> Result<Option<String>> {
        Ok(None)
    }

    /// Whether moments should come with a screenshot.
    fn wants_images(&self) -> bool;

    fn witness(&self, moment: Moment);
}

/// One turn of the loop: what was seen, asked and done.
pub struct Moment {
    pub snapshot: Arc<Snapshot>,
    pub image: Option<Image>,
    pub exchanges: Vec<Exchange>,
    pub steps: Vec<Step>,
}

/// A run always ends for a reason, good or bad, so the loop's only way out is an `Error`.
type Ending = Error;

pub struct Pursuit<'a> {
    view: &'a mut View,
    jev: &'a Jev,
    goal: Goal,
    supervisor: &'a dyn Supervisor,
    ledger: Ledger,
    progress: Progress,
    waits: usize,
    candidates: Vec<Candidate>,
    blocking_element: Option<u64>,
    /// The latest read, until input outdates it.
    seen: Option<Arc<Snapshot>>,
    /// The turn in progress, and where in the history it began.
    turn: Option<(Moment, usize)>,
    step_started: Instant,
}

impl<'a> Pursuit<'a> {
    pub fn new(
        view: &'a mut View,
        jev: &'a Jev,
        mut goal: Goal,
        supervisor: &'a dyn Supervisor,
    ) -> Self {
        Supply::mask_secrets(&goal.supplies, view.masker());
        goal.instruction = view.masker().text(&goal.instruction).into_owned();
        Self {
            progress: Progress { home: goal.home.clone(), ..Progress::default() },
            view,
            jev,
            goal,
            supervisor,
            ledger: Ledger::default(),
            waits: 0,
            candidates: Vec::new(),
            blocking_element: None,
            seen: None,
            turn: None,
            step_started: Instant::now(),
        }
    }

    /// Works toward the goal until it ends, or `interruption` gives a reason to stop.
    pub async fn run(mut self, interruption: impl Future<Output = Error>) -> Outcome {
        let started = Instant::now();
        let mut ending = tokio::select! {
            biased;
            reason = interruption => reason,
            Err(ending) = self.turns() => ending,
        };
        if let Some(input) = self.view.take_in_flight() {
            self.progress
                .history
                .last_mut()
                .into_iter()
                .for_each(|step| step.receipt = Some(Receipt::unknown("it was interrupted")));
            ending = fault!(
                UnknownOutcome,
                "It was stopped during {input}, which may have happened. Read before going on."
            );
        }
        self.close_turn();
        let status = Status::of(ending.code);
        if !status.is_complete() {
            self.view.halt(format!("a Jev call ended short of its action ({})", ending.code));
        }
        Outcome {
            status,
            code: ending.code,
            reason: self.view.masker().text(&ending.message).into_owned(),
            history: self.progress.history,
            candidates: if status == Status::Handoff { self.candidates } else { Vec::new() },
            element: self.blocking_element,
            usage: *self.ledger.usage.lock(),
            ms: started.elapsed().as_millis(),
            observation: self.seen,
        }
    }

    async fn turns(&mut self) -> Result<std::convert::Infallible, Ending> {
        let mut known_openings = None;
        for _ in 0..self.goal.max_steps {
            self.step_started = Instant::now();
            let snapshot = self.look().await?;
            if let Some(opened) =
                snapshot.opened.get(*known_openings.get_or_insert(snapshot.opened.len()))
            {
                bail!(Opened, "{opened}. Go on there.");
            }
            if self.progress.history.is_empty() && self.progress.home.is_none() {
                self.progress.home.clone_from(&snapshot.site);
            }
            let moment = Moment {
                snapshot: snapshot.clone(),
                image: None,
                exchanges: Vec::new(),
                steps: Vec::new(),
            };
            self.turn = Some((moment, self.progress.history.len()));
            self.take_turn(&snapshot).await?;
            self.close_turn();
        }
        if let Task::Once(_) = self.goal.task {
            return Err(self.end_single_step().await);
        }
        self.await_expectation().await?;
        bail!(
            MaxSteps,
            "The limit of {} steps was reached. Check the state, and raise maxSteps if it is on course.",
            self.goal.max_steps
        )
    }

    async fn end_single_step(&mut self) -> Ending {
        if self.progress.history.iter().all(|step| step.receipt.is_none()) {
            return fault!(
                Stale,
                "The window changed, or was empty, while the control was being chosen, so nothing was sent. Try again."
            );
        }
        self.seen = self.view.survey().await.ok();
        fault!(Acted, "The input was sent.")
    }

    /// Reads, and ends the run if `expect` holds.
    async fn look(&mut self) -> Result<Arc<Snapshot>, Ending> {
        let snapshot = self.view.survey().await?;
        self.seen = Some(snapshot.clone());
        match self.goal.expect.as_ref().map(|expect| expect.check(&snapshot)) {
            Some(Check::Holds) => bail!(Matched, "expect holds."),
            Some(Check::Ambiguous) => bail!(
                Ambiguous,
                "expect matches several elements. Check by number, or narrow it with role and labelEquals."
            ),
            _ => Ok(snapshot),
        }
    }

    async fn await_expectation(&mut self) -> Result<(), Ending> {
        if let Some(expect) = &self.goal.expect {
            self.view.poll(EXPECT_LAG, |snapshot| expect.holds(snapshot).then_some(())).await?;
        }
        self.look().await.map(drop)
    }

    async fn take_turn(&mut self, snapshot: &Snapshot) -> Result<(), Ending> {
        if let Some(why) = &snapshot.degraded {
            bail!(Blocked, "There is nothing to choose from: {why}");
        }
        if snapshot.elements.is_empty() && snapshot.tools.is_empty() {
            return self.wait(Step::by_rule("WAIT", "readiness")).await;
        }
        let mut decision = self.decide(snapshot).await?;
        self.candidates = std::mem::take(&mut decision.candidates);
        let source = if decision.by_model { "jev" } else { "label" };
        let step = |operation| Step {
            confidence: decision.confidence,
            ..Step::by_rule(operation, source)
        };
        let moves = match std::mem::replace(&mut decision.verdict, Verdict::NoMatch) {
            Verdict::Do(moves) => moves,
            Verdict::Wait => return self.wait(step("WAIT")).await,
            Verdict::Done => return Err(self.conclude(step("DONE")).await),
            Verdict::Blocked => {
                self.record(step("BLOCKED"));
                bail!(
                    Blocked,
                    "Jev sees no step that helps. Act by number, or give it a smaller goal."
                )
            }
            Verdict::NoMatch => {
                bail!(NoMatch, "No control fits. Check the state and act by number.")
            }
            Verdict::Missing { field, what } => {
                vec![self.improvise(field.as_deref(), &what, snapshot).await?]
            }
        };
        self.waits = 0;
        for chosen in moves {
            let step = Step {
                confidence: decision.confidence,
                ..Step::of(&chosen, source, self.view.masker())
            };
            self.approve(&chosen, &step, &decision, snapshot).await?;
            if !self.carry_out(chosen, step, decision.by_model, snapshot).await? {
                break;
            }
        }
        Ok(())
    }

    /// The screenshot for a report is taken while Jev is answering, when it costs nothing.
    async fn decide(&mut self, snapshot: &Snapshot) -> Result<Decision> {
        let surface = self.view.surface().clone();
        let offer = Offer::new(&self.goal, snapshot, &self.progress, surface.operations());
        let decider = || Decider::new(&offer, Ballot::new(self.jev, &self.ledger, offer.state()));
        let deciding = async {
            match &self.goal.task {
                Task::Pursue => decider().step(self.supervisor.can_write()).await,
                Task::Once(intent) => match decide::by_label(&offer, intent) {
                    Some(decision) => Ok(decision),
                    None => decider().description(intent).await,
                },
            }
        };
        let capturing = async {
            if self.supervisor.wants_images() { self.view.evidence(snapshot).await } else { None }
        };
        let (decision, image) = tokio::join!(deciding, capturing);
        self.turn.iter_mut().for_each(|(moment, _)| moment.image.clone_from(&image));
        decision
    }

    async fn wait(&mut self, step: Step) -> Result<(), Ending> {
        self.waits += 1;
        if self.waits > MAX_WAITS {
            bail!(
                PageNotReady,
                "It was still empty or loading after {MAX_WAITS} waits. Check it with a screenshot."
            );
        }
        tokio::time::sleep(WAIT).await;
        self.record(step);
        Ok(())
    }

    /// A model's claim to be done is never proof.
    async fn conclude(&mut self, step: Step) -> Ending {
        let confidence = step.confidence;
        self.record(step);
        match self.goal.expect {
            Some(_) => self.await_expectation().await.err().unwrap_or_else(|| {
                fault!(
                    ExpectFailed,
                    "Jev judged the goal met, but expect does not hold. Check the state."
                )
            }),
            None if confidence < self.goal.min_confidence => fault!(
                LowConfidence,
                "Jev leans toward the goal being met, with a confidence of only {confidence:.2}. Check the state."
            ),
            None => fault!(
                Unverified,
                "Jev judged the goal met. Nothing has verified that: check the state, or pass expect."
            ),
        }
    }

    async fn improvise(
        &mut self,
        field: Option<&Element>,
        what: &str,
        snapshot: &Snapshot,
    ) -> Result<Move, Ending> {
        self.blocking_element = field.map(|field| field.index);
        if let Some(field) = field.filter(|field| !field.is_password())
            && let Some(text) = self.supervisor.write(&self.goal, field, snapshot).await?
        {
            self.blocking_element = None;
            return Ok(Move { generated: true, ..Move::new(Some(field), Intent::SetValue(text)) });
        }
        if field.is_some_and(Element::is_password)
            && self.goal.supplies.iter().any(|supply| supply.secret)
        {
            bail!(
                MissingInput,
                "No secret was given to {what}. A secret is entered once, only in the app or site where the run began, and on macOS only where its name is the field's label."
            );
        }
        bail!(
            MissingInput,
            "None of the text at hand fits {what}. Supply it as a value or a secret."
        )
    }

    async fn approve(
        &mut self,
        chosen: &Move,
        step: &Step,
        decision: &Decision,
        snapshot: &Snapshot,
    ) -> Result<(), Ending> {
        let (summary, threshold) = (step.summary(), self.goal.min_confidence);
        let submits_generated =
            policy::may_submit(chosen) && self.goal.memory.holds_generated_text(snapshot);
        let commits = decision.by_model
            && (submits_generated || policy::is_commitment(chosen, snapshot, decision.risk));
        let objection = if self.goal.memory.has_tried(Attempt::new(step, snapshot)) {
            fault!(
                Repeating,
                "Jev chose {summary} again in a state where it had already been done, so it was not repeated."
            )
        } else if step.confidence < threshold
            && !self.supervisor.allows(step, Concern::LowConfidence).await
        {
            fault!(
                LowConfidence,
                "Jev's confidence in {summary} is {:.2}, under {threshold}, so it was not sent. Choose by number.",
                step.confidence
            )
        } else if commits && !self.supervisor.allows(step, Concern::Commitment).await {
            self.blocking_element = chosen.element.as_ref().map(|element| element.index);
            fault!(
                NeedsConfirmation,
                "{summary} may buy, send, delete or discard, so it was not sent. If that is wanted, do it by number or confirm it."
            )
        } else {
            return Ok(());
        };
        self.record(step.clone());
        Err(objection)
    }

    /// False when the chosen element has changed, in which case nothing is sent.
    async fn carry_out(
        &mut self,
        chosen: Move,
        step: Step,
        by_model: bool,
        judged: &Snapshot,
    ) -> Result<bool, Ending> {
        let element = match self.recheck(&chosen, by_model, judged).await {
            Err(error) if error.code == Code::Stale => {
                self.record(step);
                return Ok(false);
            }
            checked => checked?,
        };
        if let Some(element) = element.as_ref().filter(|_| by_model) {
            self.view.surface().highlight(element).await;
        }
        self.record(step.clone());
        let seen = self.seen.take();
        self.goal.memory.note_attempt(Attempt::new(&step, judged));
        let applied = self
            .view
            .apply(&chosen.intent, element.as_ref().map(Spot::Element), self.goal.foreground)
            .await;
        let recorded = self.progress.history.last_mut().expect("recorded above");
        recorded.ms +=
            std::mem::replace(&mut self.step_started, Instant::now()).elapsed().as_millis();
        let receipt = match applied {
            Ok((_, receipt)) => receipt,
            // Jev may find a way round, such as dismissing the banner that covers its choice.
            Err(refusal)
                if matches!(self.goal.task, Task::Pursue)
                    && matches!(refusal.code, Code::Stale | Code::Refused | Code::NotFound) =>
            {
                recorded.refusal = Some(self.view.masker().error(refusal).message);
                return Ok(false);
            }
            Err(refusal) => {
                self.seen = seen;
                return Err(refusal);
            }
        };
        recorded.receipt = Some(receipt.clone());
        if receipt.is_doubtful() {
            self.seen = self.view.survey().await.ok();
            bail!(UnknownOutcome, "{}: {receipt}.", step.summary());
        }
        self.progress.note(&chosen);
        self.goal.memory.note_done(&chosen);
        Ok(true)
    }

    /// The chosen element as it is now. The window may have changed while Jev was answering.
    async fn recheck(
        &mut self,
        chosen: &Move,
        by_model: bool,
        judged: &Snapshot,
    ) -> Result<Option<Element>> {
        let is_first_move = self.seen.is_some();
        if by_model && is_first_move {
            self.view.invalidate();
        }
        let Some(was) = &chosen.element else {
            if matches!(chosen.intent, Intent::Key(_) | Intent::CallTool(..))
                && !policy::still_applies(&chosen.intent, judged, &*self.view.current().await?)
            {
                bail!(Stale, "The window changed.");
            }
            return Ok(None);
        };
        // Later fields of one answer follow at once, and the surface's own check covers them.
        // It does not cover a draft that an earlier field has just loaded.
        let is_followed = !is_first_move
            && self.view.surface().tracking() != Tracking::Position
            && was.role != Role::TextArea;
        let now = if is_followed {
            self.view.locate(was.index).await?
        } else {
            self.view.locate_afresh(was.index).await?
        };
        if now.state_hash() != was.state_hash()
            || now.context != was.context
            || now.site != was.site
            || now.submits != was.submits
        {
            bail!(Stale, "The element changed.");
        }
        Ok(Some(now))
    }

    fn record(&mut self, step: Step) {
        let ms = std::mem::replace(&mut self.step_started, Instant::now()).elapsed().as_millis();
        self.progress.history.push(Step { ms, ..step });
    }

    fn close_turn(&mut self) {
        let exchanges = std::mem::take(&mut *self.ledger.exchanges.lock());
        if let Some((moment, from)) = self.turn.take() {
            self.supervisor.witness(Moment {
                exchanges,
                steps: self.progress.history[from..].to_vec(),
                ..moment
            });
        }
    }
}
