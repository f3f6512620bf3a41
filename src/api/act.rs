//! `act`, and input aimed at a description.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::advice::{advised, reason};
use super::args::{self, Args, bounded, ensure_all_given, nonblank, scalar};
use super::context::Context;
use super::js_call::{Aside, JsCall};
use super::options::{ActOptions, Common, Confirm};
use super::run_result::RunResult;
use crate::act::{
    ByLabel, Concern, Consent, Ending, Follower, GivenText, Goal, MAX_STEPS, Outcome, Participants,
    Task, Threshold,
};
use crate::command::{Action, HandleId};
use crate::event::Step;
use crate::failure::{Result, bail};
use crate::trace::{CommandRecord, Recorder, Summary};

const MAX_KEYS: usize = 16;
const MAX_TEXTS: usize = 50;
/// Time kept back to return the history before the call itself times out.
const TIME_TO_REPORT: Duration = Duration::from_millis(300);

/// A script's `confirm` option, which answers for commitments alone.
struct ScriptConsent<'a> {
    call: &'a JsCall,
    confirm: Confirm,
}

#[async_trait]
impl Consent for ScriptConsent<'_> {
    async fn allows(&self, step: &Step, concern: Concern) -> bool {
        match (&self.confirm, concern) {
            (Confirm::Always(yes), Concern::Commitment) => *yes,
            (Confirm::Ask { .. }, Concern::Commitment) => {
                let (reply, answer) = oneshot::channel();
                let _ = self.call.asides.send(Aside::Confirm(json!(step), reply));
                answer.await.unwrap_or(false)
            }
            _ => false,
        }
    }
}

impl Context<'_> {
    pub async fn act(&mut self, mut args: Args) -> Result<Value> {
        let instruction = nonblank("goal", args.text("goal")?)?;
        if let Some(mut terms) = args.peek(0)["expect"].as_object().cloned()
            && !terms.contains_key("$undefined")
        {
            // An empty value is one that a field can be expected to have.
            terms.retain(|key, value| key != "valueEquals" || !value.is_string());
            ensure_all_given("expect", &terms)?;
        }
        let options: ActOptions = args.options()?;
        let Common { foreground, confirm } = options.common();
        let mut texts = given_texts(&options)?;
        GivenText::add_from_goal(&mut texts, &instruction);
        GivenText::mask_all(&mut texts, self.executor.masker());
        let defaults = Goal::new(instruction);
        let goal = Goal {
            keys: options.keys.iter().flatten().map(|key| key.parse()).collect::<Result<_>>()?,
            max_steps: options.max_steps.unwrap_or(defaults.max_steps),
            threshold: options.min_confidence.map_or(defaults.threshold, Threshold::always),
            query: args::query(options.query)?,
            expect: options.expect,
            foreground,
            texts,
            ..defaults
        };
        if !Goal::has_usable_limits(goal.max_steps, goal.threshold) {
            bail!(
                InvalidArgument,
                "maxSteps goes from 1 to {MAX_STEPS}, and minConfidence from 0 to 1."
            );
        }
        if goal.keys.len() > MAX_KEYS || goal.texts.len() > MAX_TEXTS {
            bail!(Limit, "act takes {MAX_KEYS} keys and {MAX_TEXTS} values at most.");
        }
        if let Some(expect) = &goal.expect {
            expect.validate()?;
        }
        self.view()?.ensure_not_halted()?;
        let recorder = match self.trace {
            Some(folder) => {
                Some(Arc::new(Recorder::create(folder, self.executor.masker().clone())?))
            }
            None => None,
        };
        if let Some(recorder) = &recorder {
            self.executor.events().subscribe(recorder);
        }
        let instruction = goal.instruction.clone();
        let outcome = self.work(goal, confirm).await;
        let last = outcome.place.as_ref().map_or(self.handle.clone(), HandleId::from);
        let mut there = Context { executor: self.executor, handle: &last, ..*self };
        there.show_outcome(&outcome);
        if let Some(recorder) = recorder {
            there.write_report(&recorder, instruction, &outcome).await;
        }
        Ok(json!(RunResult::new(&outcome, self.executor.masker())))
    }

    /// Does `action` to the element that `description` means.
    pub async fn act_on(
        &mut self,
        description: String,
        action: Action,
        options: Common,
    ) -> Result<Outcome> {
        self.view()?.ensure_not_halted()?;
        let goal = Goal {
            task: Task::Once(action),
            max_steps: 1,
            foreground: options.foreground,
            ..Goal::new(description)
        };
        let outcome = self.work(goal, options.confirm).await;
        match (&outcome.ending, &outcome.history[..]) {
            // A description that acted is one line, like any other input.
            (Ending::Acted, [step]) => {
                let receipt = step.receipt.as_ref().map(advised);
                self.call.show(&format!("done: {}", Step { receipt, ..step.clone() }));
            }
            _ => self.show_outcome(&outcome),
        }
        Ok(outcome)
    }

    async fn work(&mut self, goal: Goal, confirm: Confirm) -> Outcome {
        let consent = ScriptConsent { call: self.call, confirm };
        let participants = Participants {
            deciders: &[&ByLabel, self.jev],
            fallback: None,
            consent: &consent,
            writer: None,
        };
        let out_of_time = async {
            tokio::time::sleep_until((self.call.deadline - TIME_TO_REPORT).into()).await;
            Ending::OutOfTime
        };
        let trail = &mut vec![self.handle.clone()];
        let mut follower =
            Follower { executor: self.executor, trail, participants, has_caller: true };
        follower.carry_out(goal, out_of_time).await
    }

    fn show_outcome(&mut self, outcome: &Outcome) {
        self.call.show(&RunResult::new(outcome, self.executor.masker()).to_string());
        if let Some(snapshot) = &outcome.observation {
            self.show_changes(snapshot);
        }
    }

    async fn write_report(&mut self, recorder: &Recorder, goal: String, outcome: &Outcome) {
        let deadline = (self.call.deadline - TIME_TO_REPORT / 2).into();
        let looking = async { self.view()?.final_look().await };
        if let Ok(look) = tokio::time::timeout_at(deadline, looking).await {
            recorder.final_state(&look);
        }
        self.executor.announce();
        let goal = self.executor.masker().text(&goal).into_owned();
        let mut command = CommandRecord::pending(goal.clone());
        command.conclude(outcome);
        let place =
            outcome.observation.as_ref().map(|seen| seen.url.as_ref().unwrap_or(&seen.app).clone());
        let mut summary = Summary {
            place: place.unwrap_or_default(),
            commands: vec![command],
            ms: outcome.ms,
            ..Summary::new(goal)
        };
        summary.end(&outcome.ending, reason(&outcome.ending));
        let written = recorder.finish(&summary);
        match written.report.filter(|_| !recorder.has_gaps()) {
            Some(report) => self.call.show(&format!("Report: {}", report.display())),
            None => {
                self.call.show(&format!("The report is incomplete. {}", written.warnings.join(" ")))
            }
        };
    }
}

fn given_texts(options: &ActOptions) -> Result<Vec<GivenText>> {
    let values: Vec<_> = match options.values.clone() {
        None => Vec::new(),
        Some(Value::Array(list)) => list.into_iter().map(|value| (None, value)).collect(),
        Some(Value::Object(named)) => {
            named.into_iter().map(|(name, value)| (Some(name), value)).collect()
        }
        Some(_) => bail!(InvalidArgument, "values must be {{name: text}} or a list."),
    };
    let text = options.text.clone().map(|text| bounded("text", text).map(GivenText::insertion));
    let values =
        values.into_iter().map(|(name, value)| Ok(GivenText::value(name, scalar("value", value)?)));
    let secrets = options.secrets.clone().into_iter().flatten();
    let secrets =
        secrets.map(|(name, value)| Ok(GivenText::secret(name, scalar("secret", value)?)));
    text.into_iter().chain(values).chain(secrets).collect()
}
