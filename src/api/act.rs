//! `act`, and input aimed at a description.

use std::time::Duration;

use async_trait::async_trait;
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::args::{self, Args, bounded, nonblank, scalar};
use super::{Context, Turn};
use crate::act::{
    Concern, Expect, Goal, MAX_STEPS, Moment, Pursuit, Step, Supervisor, Supply, Task,
};
use crate::error::{Result, bail, fault};
use crate::trace::{Recorder, Summary};

const MAX_KEYS: usize = 16;
const MAX_SUPPLIES: usize = 50;
/// Time kept back to return the history before the call itself times out.
const DEADLINE_MARGIN: Duration = Duration::from_millis(300);

#[derive(Default, Deserialize)]
#[serde(untagged, expecting = "true, false or a function")]
pub(super) enum Confirm {
    Always(bool),
    Ask {
        #[serde(rename = "$function")]
        _source: String,
    },
    #[default]
    Never,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
struct ActOptions {
    text: Option<String>,
    values: Value,
    secrets: IndexMap<String, Value>,
    keys: Vec<String>,
    expect: Option<Expect>,
    max_steps: Option<usize>,
    min_confidence: Option<f64>,
    query: Option<String>,
    confirm: Confirm,
    foreground: bool,
}

impl ActOptions {
    fn supplies(&mut self) -> Result<Vec<Supply>> {
        let values: Vec<_> = match self.values.take() {
            Value::Null => Vec::new(),
            Value::Array(list) => list.into_iter().map(|value| (None, value)).collect(),
            Value::Object(named) => {
                named.into_iter().map(|(name, value)| (Some(name), value)).collect()
            }
            _ => bail!(InvalidArgument, "values must be {{name: text}} or a list."),
        };
        let text = self.text.take().map(|text| bounded("text", text).map(Supply::insertion));
        let values = values
            .into_iter()
            .map(|(name, value)| Ok(Supply::value(name, scalar("value", value)?)));
        let secrets = self
            .secrets
            .drain(..)
            .map(|(name, value)| Ok(Supply::secret(name, scalar("secret", value)?)));
        text.into_iter().chain(values).chain(secrets).collect()
    }
}

struct Script<'a> {
    turn: &'a Turn,
    confirm: Confirm,
    recorder: Option<Recorder>,
}

#[async_trait]
impl Supervisor for Script<'_> {
    async fn allows(&self, step: &Step, concern: Concern) -> bool {
        match (&self.confirm, concern) {
            (Confirm::Always(yes), Concern::Commitment) => *yes,
            (Confirm::Ask { .. }, Concern::Commitment) => {
                let (reply, answer) = oneshot::channel();
                let _ = self.turn.questions.send((json!(step), reply));
                answer.await.unwrap_or(false)
            }
            _ => false,
        }
    }

    fn wants_images(&self) -> bool {
        self.recorder.is_some()
    }

    fn witness(&self, moment: Moment) {
        self.recorder.iter().for_each(|recorder| recorder.moment(0, &moment));
    }
}

impl Context<'_> {
    pub(super) async fn act(&mut self, mut args: Args) -> Result<Value> {
        let instruction = nonblank("goal", args.text("goal")?)?;
        let mut options: ActOptions = args.options()?;
        let supplies = options.supplies()?;
        Supply::mask_secrets(&supplies, self.handle.view.masker());
        let defaults = Goal::new(instruction);
        let goal = Goal {
            keys: options.keys.iter().map(|key| key.parse()).collect::<Result<_>>()?,
            max_steps: options.max_steps.unwrap_or(defaults.max_steps),
            min_confidence: options.min_confidence.unwrap_or(defaults.min_confidence),
            query: args::query(options.query)?,
            expect: options.expect,
            foreground: options.foreground,
            supplies,
            ..defaults
        };
        if !(1..=MAX_STEPS).contains(&goal.max_steps) || !(0.0..=1.0).contains(&goal.min_confidence)
        {
            bail!(
                InvalidArgument,
                "maxSteps goes from 1 to {MAX_STEPS}, and minConfidence from 0 to 1."
            );
        }
        if goal.keys.len() > MAX_KEYS || goal.supplies.len() > MAX_SUPPLIES {
            bail!(Limit, "act takes {MAX_KEYS} keys and {MAX_SUPPLIES} values at most.");
        }
        goal.expect.iter().try_for_each(Expect::validate)?;
        self.pursue(goal, options.confirm).await
    }

    pub(super) async fn pursue(&mut self, goal: Goal, confirm: Confirm) -> Result<Value> {
        let view = &mut self.handle.view;
        view.ensure_not_halted()?;
        let (instruction, is_single) =
            (goal.instruction.clone(), matches!(goal.task, Task::Once(_)));
        let recorder = self
            .trace
            .filter(|_| !is_single)
            .map(|folder| Recorder::create(folder, view.masker().clone()))
            .transpose()?;
        let script = Script { turn: self.turn, confirm, recorder };
        let out_of_time = async {
            tokio::time::sleep_until((self.turn.deadline - DEADLINE_MARGIN).into()).await;
            fault!(
                Deadline,
                "The call's time was nearly up. Check the state, then go on in a new call with a larger timeout_ms."
            )
        };
        let outcome = Pursuit::new(view, self.jev, goal, &script).run(out_of_time).await;

        // A description that acted is one line, like any other input.
        match (&outcome.history[..], &outcome.observation) {
            ([step], _) if is_single && outcome.status.is_complete() => {
                _ = self.turn.show(&format!("done: {step}"))
            }
            (_, seen) => {
                self.turn.show(&outcome.to_string());
                seen.iter().for_each(|snapshot| self.handle.show_changes(snapshot, self.turn));
            }
        }
        if let Some(recorder) = script.recorder {
            let _ = tokio::time::timeout_at(
                (self.turn.deadline - DEADLINE_MARGIN / 2).into(),
                recorder.final_state(&mut self.handle.view),
            )
            .await;
            recorder.charge_jev("jev", outcome.usage);
            let report = recorder.finish(Summary::of_act(instruction, &outcome));
            self.turn.show(&report.map_or_else(
                |error| error.message,
                |(path, _)| format!("Report: {}", path.display()),
            ));
        }
        Ok(outcome.to_json())
    }
}
