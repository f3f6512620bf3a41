//! The loop: read, decide, and give the executor a command, until there is an [`Ending`].

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::change;
use super::consent::{Concern, execute_with_consent};
use super::decider::{Decision, Proposal};
use super::ending::{Ending, Status};
use super::given::GivenText;
use super::goal::{Goal, Task};
use super::memory::Attempt;
use super::moves::Move;
use super::offer::Offer;
use super::outcome::Outcome;
use super::participants::Participants;
use super::progress::Progress;
use super::reveal::Reveal;
use crate::command::{Action, Command, Delivery, HandleId, Receipt, Target};
use crate::error::Code;
use crate::event::{Candidate, DecisionSource, Event, Evidence, Operation, Step, Turn};
use crate::executor::{Executor, ModelChoice, Origin, View};
use crate::failure::{Cause, Failure, Result, fault};
use crate::jev::{Consultation, Usage};
use crate::sync::Lock;
use crate::ui::text::quote_short;
use crate::ui::{Element, Finding, Snapshot};

const MAX_WAITS: u32 = 5;
/// Each wait in a row is this much longer than the last.
const WAIT: Duration = Duration::from_millis(300);
/// How long `expect` may lag behind the last input.
const EXPECT_LAG: Duration = Duration::from_millis(800);

/// Works toward `goal` until it ends, or until `interruption` gives a reason to stop.
pub(super) async fn work_toward(
    mut goal: Goal,
    executor: &mut Executor,
    handle: &HandleId,
    participants: Participants<'_>,
    interruption: impl Future<Output = Ending>,
) -> Outcome {
    let started = Instant::now();
    goal.mask(executor.masker());
    let mut state = Loop {
        progress: Progress {
            home: goal.home.clone(),
            placed: goal.placed.clone(),
            ..Progress::default()
        },
        executor,
        handle,
        goal,
        participants,
        consultation: Lock::default(),
        usage: Usage::default(),
        decisions: 0,
        waits: 0,
        candidates: Vec::new(),
        blocking_element: None,
        seen: None,
        turn: None,
        step_started: started,
    };
    let ending = tokio::select! {
        biased;
        ending = interruption => ending,
        Break(ending) = state.take_turns() => ending,
    };
    let outcome = state.finish(ending);
    Outcome { ms: started.elapsed().as_millis(), ..outcome }
}

/// The loop goes on with a `T`, or has ended.
type Flow<T = ()> = ControlFlow<Ending, T>;

fn or_end<T>(result: Result<T>) -> Flow<T> {
    result.map_or_else(|failure| Break(Ending::Failed(failure)), Continue)
}

/// An app's dialog loses its controls a moment before it goes.
fn may_be_closing(before: &Snapshot, now: &Snapshot) -> bool {
    let has_controls = |snapshot: &Snapshot| snapshot.elements.iter().any(Element::is_usable);
    now.window.is_some() && has_controls(before) && !has_controls(now)
}

struct Loop<'a> {
    executor: &'a mut Executor,
    handle: &'a HandleId,
    goal: Goal,
    participants: Participants<'a>,
    progress: Progress,
    /// What has been asked in this turn.
    consultation: Lock<Consultation>,
    usage: Usage,
    decisions: usize,
    /// How many turns in a row have only waited.
    waits: u32,
    candidates: Vec<Candidate>,
    blocking_element: Option<u64>,
    /// The latest read, until input outdates it.
    seen: Option<Arc<Snapshot>>,
    /// The turn in progress, and where in the history it began.
    turn: Option<(Turn, usize)>,
    step_started: Instant,
}

impl Loop<'_> {
    fn view(&mut self) -> Flow<&mut View> {
        or_end(self.executor.view(self.handle))
    }

    async fn take_turns(&mut self) -> Flow<std::convert::Infallible> {
        let mut snapshot = self.look().await?;
        // Only a window that opens from now on is a result of ours.
        let opened_before = snapshot.opened.len();
        self.progress.home = self.progress.home.take().or(snapshot.site.clone());
        while self.decisions < self.goal.max_steps {
            let turn = Turn { snapshot: snapshot.clone(), ..Turn::default() };
            self.turn = Some((turn, self.progress.history.len()));
            self.take_turn(&snapshot).await?;
            self.close_turn();
            if let Task::Once(_) = self.goal.task {
                return Break(self.end_single_step().await);
            }
            self.step_started = Instant::now();
            let before = snapshot;
            snapshot = self.look().await?;
            if may_be_closing(&before, &snapshot) {
                tokio::time::sleep(WAIT).await;
                snapshot = self.look().await?;
            }
            if let Some(step) = self.progress.history.last_mut().filter(|it| it.receipt.is_some()) {
                step.change = Some(change::between(&before, &snapshot));
            }
            if let Some(place) = snapshot.opened.get(opened_before) {
                return Break(Ending::Opened(place.clone()));
            }
        }
        self.await_expectation().await?;
        Break(Ending::OutOfSteps { limit: self.goal.max_steps })
    }

    async fn end_single_step(&mut self) -> Ending {
        if self.progress.history.iter().all(|step| step.receipt.is_none()) {
            return Ending::Failed(fault!(
                Stale,
                "The window was empty, so nothing was sent. Try again."
            ));
        }
        self.look_after_input().await;
        Ending::Acted
    }

    /// Reads, and ends the loop if `expect` holds.
    async fn look(&mut self) -> Flow<Arc<Snapshot>> {
        let masker = self.executor.masker().clone();
        let view = or_end(self.executor.view(self.handle))?;
        let mut snapshot = or_end(view.survey().await)?;
        // The read may show that one of the values is a secret, or have come across another.
        let has_promoted = GivenText::promote(&self.goal.texts, &snapshot.elements);
        self.goal.mask(&masker);
        if has_promoted {
            snapshot = or_end(view.survey().await)?;
        }
        self.seen = Some(snapshot.clone());
        let Some(expect) = &self.goal.expect else { return Continue(snapshot) };
        if self.goal.expects_at_home && expect.url.is_none() && snapshot.site != self.goal.home {
            return Continue(snapshot);
        }
        match view.check(expect, &snapshot).await {
            Finding::Holds => Break(Ending::Verified),
            Finding::Ambiguous => Break(Ending::ExpectAmbiguous),
            Finding::Fails => Continue(snapshot),
        }
    }

    /// A read that fails must not hide that input was sent.
    async fn look_after_input(&mut self) {
        if let Ok(view) = self.executor.view(self.handle) {
            self.seen = view.survey().await.ok();
        }
    }

    async fn await_expectation(&mut self) -> Flow {
        if let Some(expect) = &self.goal.expect {
            or_end(
                or_end(self.executor.view(self.handle))?
                    .await_expectation(expect, EXPECT_LAG)
                    .await,
            )?;
            self.look().await?;
        }
        Continue(())
    }

    async fn take_turn(&mut self, snapshot: &Arc<Snapshot>) -> Flow {
        if let Some(why) = &snapshot.degraded {
            return Break(Ending::NothingToChoose(why.clone()));
        }
        self.decisions += 1;
        if snapshot.elements.is_empty() && snapshot.tools.is_empty() {
            return self.wait(Step::new(Operation::Wait, DecisionSource::Readiness)).await;
        }
        let decision = self.decide(snapshot).await?;
        self.candidates.clone_from(&decision.candidates);
        let step = |operation| decision.stamp(Step::new(operation, decision.source));
        let moves = match &decision.proposal {
            Proposal::Do(moves) => moves.clone(),
            Proposal::NeedsText(field) => vec![self.write_text(field, snapshot).await?],
            Proposal::Wait => return self.wait(step(Operation::Wait)).await,
            Proposal::Done => {
                return self.conclude(step(Operation::Done), decision.confidence).await;
            }
            Proposal::Blocked => {
                self.record(step(Operation::Blocked));
                return Break(Ending::NoHelpfulStep);
            }
            Proposal::NoMatch => return Break(Ending::NoMatch),
            Proposal::NeedsArgument { tool, argument } => {
                let [tool, argument] = [tool, argument].map(|name| quote_short(name, 60));
                let what = format!("the argument {argument} of the tool {tool}");
                return Break(Ending::MissingText { what });
            }
        };
        self.waits = 0;
        let mut judged = snapshot.clone();
        for (at, chosen) in moves.iter().enumerate() {
            if !self.carry_out(chosen, &decision, &judged).await? {
                break;
            }
            // The gate judges a Return by what the typing has brought about.
            if moves.get(at + 1).is_some_and(Move::may_submit) {
                judged = self.look().await?;
            } else if self.brought_up_more(chosen, snapshot).await? {
                break;
            }
        }
        Continue(())
    }

    /// Waits for what a step can be expected to bring up. True if it came, since going on to another
    /// field would close it.
    async fn brought_up_more(&mut self, done: &Move, before: &Snapshot) -> Flow<bool> {
        let is_followed = matches!(self.goal.task, Task::Achieve);
        let Some(reveal) = Reveal::after(done, before).filter(|_| is_followed) else {
            return Continue(false);
        };
        let has_come = |now: &Snapshot| Ok(reveal.has_come(now).then_some(()));
        // A read that fails here fails again in the next look, which reports it.
        Continue(!matches!(self.view()?.poll(reveal.limit, has_come).await, Ok(None)))
    }

    /// The screenshot for a report is taken while the model is answering, when it costs nothing.
    async fn decide(&mut self, snapshot: &Snapshot) -> Flow<Decision> {
        let wants_image = self.executor.events().wants_images();
        let view = or_end(self.executor.view(self.handle))?;
        let offer = Offer::new(&self.goal, snapshot, &self.progress, view.abilities());
        let deciding = async { or_end(self.participants.decide(&offer, &self.consultation).await) };
        let capturing =
            async { if wants_image { view.evidence(snapshot).await } else { Evidence::Missing } };
        let (decision, evidence) = tokio::join!(deciding, capturing);
        if let Some((turn, _)) = &mut self.turn {
            turn.evidence = evidence;
        }
        decision
    }

    async fn wait(&mut self, step: Step) -> Flow {
        self.waits += 1;
        if self.waits > MAX_WAITS {
            return Break(Ending::NotReady);
        }
        tokio::time::sleep(WAIT * self.waits).await;
        self.record(step);
        Continue(())
    }

    /// A model's claim to be done is never proof.
    async fn conclude(&mut self, step: Step, confidence: f64) -> Flow {
        self.record(step);
        self.await_expectation().await?;
        Break(match self.goal.expect {
            Some(_) => Ending::ExpectFailed,
            None if confidence < self.goal.threshold.usual => Ending::UnsureOfGoal { confidence },
            None => Ending::Unverified,
        })
    }

    async fn write_text(&mut self, field: &Element, snapshot: &Snapshot) -> Flow<Move> {
        if let Some(writer) = self.participants.writer
            && !field.is_password()
            && let Some(text) = or_end(writer.write(&self.goal, field, snapshot).await)?
        {
            return Continue(Move { generated: true, ..Move::set_value(field, &text) });
        }
        self.blocking_element = Some(field.index);
        let is_meant = |given: &GivenText| field.is_password() || given.is_named_after(field);
        Break(if self.goal.texts.iter().any(|given| given.is_secret() && is_meant(given)) {
            Ending::MissingSecret { field: field.title() }
        } else {
            Ending::MissingText { what: field.title() }
        })
    }

    /// Goes on with false when nothing came of it, and the next turn should decide afresh.
    async fn carry_out(
        &mut self,
        chosen: &Move,
        decision: &Decision,
        judged: &Arc<Snapshot>,
    ) -> Flow<bool> {
        let step = decision.stamp(chosen.to_step(decision.source, self.executor.masker()));
        let attempt = Attempt::new(chosen, judged);
        self.record(step.clone());
        self.object_to(&step, attempt, self.goal.threshold.of(chosen)).await?;

        let (command, seen) = (self.command_for(chosen), self.seen.take());
        let delivery = if decision.source == DecisionSource::Label {
            self.executor.execute(&command, &Origin::Label).await
        } else {
            let choice = ModelChoice {
                judged: judged.clone(),
                risk: decision.risk,
                follows_input: seen.is_none(),
                submits_generated_text: chosen.may_submit()
                    && self.goal.memory.holds_generated_text(judged),
                has_consent: false,
            };
            execute_with_consent(self.executor, &command, choice, &step, self.participants.consent)
                .await
        };
        let ms = self.lap();
        let recorded = self.progress.history.last_mut().expect("recorded above");
        recorded.ms += ms;
        let receipt = match delivery {
            Delivery::Sent(receipt) => receipt,
            Delivery::NotSent(refusal) => {
                self.seen = seen;
                return self.take_refusal(refusal, &step, attempt);
            }
        };
        recorded.receipt = Some(receipt.clone());
        self.goal.memory.note_attempt(attempt);
        // The entry was a guess, and the model may make another.
        if receipt.was_undone && !matches!(self.goal.task, Task::Once(_)) {
            self.view()?.resume();
            return Continue(false);
        }
        if receipt.is_doubtful() {
            self.look_after_input().await;
            return Break(Ending::Doubtful { step: step.summary(), receipt: receipt.to_string() });
        }
        self.progress.note(chosen);
        self.goal.memory.note_done(chosen);
        Continue(true)
    }

    /// The checks that concern the decision. Those that concern its effect are the executor's.
    async fn object_to(&self, step: &Step, attempt: Attempt, threshold: f64) -> Flow {
        if self.goal.memory.has_tried(attempt) {
            Break(Ending::Repeating { step: step.summary() })
        } else if let Some(confidence) = step.confidence.filter(|it| *it < threshold)
            && !self.participants.consent.allows(step, Concern::LowConfidence(confidence)).await
        {
            Break(Ending::UnsureOfStep { step: step.summary(), confidence, threshold })
        } else {
            Continue(())
        }
    }

    fn command_for(&mut self, chosen: &Move) -> Command {
        let mut action = chosen.action.clone();
        if let Some(GivenText { name, text, .. }) =
            chosen.given.map(|at| &self.goal.texts[at]).filter(|given| given.is_secret())
        {
            action = Action::SetValue(
                self.executor.keep_secret(name.as_deref().unwrap_or_default(), text),
            );
        }
        Command::Perform {
            handle: self.handle.clone(),
            action,
            target: chosen.element.as_ref().map(|element| Target::Number(element.index)),
            foreground: self.goal.foreground,
        }
    }

    fn take_refusal(&mut self, refusal: Failure, step: &Step, attempt: Attempt) -> Flow<bool> {
        if refusal.cause == Cause::NeedsConsent {
            self.blocking_element = step.target.as_ref().map(|target| target.index);
            return Break(Ending::NeedsConsent { step: step.summary(), why: refusal.message });
        }
        let has_way_round = matches!(refusal.code(), Code::Stale | Code::Refused | Code::NotFound);
        if matches!(self.goal.task, Task::Once(_)) || !has_way_round {
            return Break(Ending::Failed(refusal));
        }
        // The model may find another way, such as dismissing the banner that covers its choice.
        if refusal.cause != Cause::Stale {
            self.goal.memory.note_attempt(attempt);
        }
        self.progress.history.last_mut().expect("recorded before sending").refusal =
            Some(refusal.message);
        Continue(false)
    }

    /// The milliseconds since this was last called.
    fn lap(&mut self) -> u128 {
        std::mem::replace(&mut self.step_started, Instant::now()).elapsed().as_millis()
    }

    fn record(&mut self, step: Step) {
        let ms = self.lap();
        self.progress.history.push(Step { ms, ..step });
    }

    fn close_turn(&mut self) {
        let consultation = std::mem::take(&mut *self.consultation.lock());
        self.usage += consultation.usage;
        self.usage += consultation.chat_usage;
        if let Some((turn, from)) = self.turn.take() {
            let steps = self.progress.history[from..].to_vec();
            self.executor.events().emit(Event::Turn(&Turn { consultation, steps, ..turn }));
        }
    }

    fn finish(mut self, mut ending: Ending) -> Outcome {
        if let Some(input) = self.executor.take_interrupted() {
            if let Some(step) = self.progress.history.last_mut() {
                step.receipt = Some(Receipt::unknown("it was interrupted"));
            }
            ending = Ending::StoppedDuring(input);
        }
        let last_input = self.progress.history.iter().rfind(|step| step.receipt.is_some());
        if let (Ending::Failed(Failure { cause: Cause::Closed, .. }), Some(step)) =
            (&ending, last_input)
        {
            ending = Ending::ClosedAfter { step: step.summary() };
            self.candidates.clear();
        }
        self.close_turn();
        if !ending.status().is_complete()
            && let Continue(view) = self.view()
        {
            view.halt(ending.as_halt());
        }
        Outcome {
            decisions: self.decisions,
            candidates: if ending.status() == Status::Handoff {
                self.candidates
            } else {
                Vec::new()
            },
            element: self.blocking_element,
            usage: self.usage,
            observation: self.seen,
            home: self.progress.home,
            placed: self.progress.placed,
            ..Outcome::new(ending, self.progress.history)
        }
    }
}
