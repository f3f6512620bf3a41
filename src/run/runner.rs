//! The stages of one run, in order. Whatever goes wrong, the report is written.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::log::Log;
use super::navigation::urls;
use super::options::{Options, Start, Work};
use super::writer::ChatWriter;
use super::{advice, closing, command, evaluate, planner};
use crate::act::{Consent, Ending, Follower, GivenText, Goal, Memory, Participants, PlanContext};
use crate::command::{Action, Command, HandleId};
use crate::event::Event;
use crate::executor::{Executor, Origin};
use crate::failure::Result;
use crate::jev::http::RetryPolicy;
use crate::jev::{Chat, Jev};
use crate::settings::Settings;
use crate::trace::{CommandRecord, Evaluation, Recorder, Summary, UNRECORDED};
use crate::ui::text::{prefix, quote};
use crate::ui::{Masker, site_of};

/// How long a look at the final state may hold up the exit after Ctrl-C.
const LAST_LOOK: Duration = Duration::from_secs(2);

pub struct Runner<'a> {
    executor: Executor,
    jev: Jev,
    fallback: Option<Jev>,
    chat: Option<Chat>,
    options: Options,
    consent: &'a dyn Consent,
    log: Arc<Log>,
    /// Where the latest run began. The next one carries on from there, unless it names another.
    start: Option<Start>,
    /// Where the runs began, and each window or tab that opened from there.
    trail: Vec<HandleId>,
}

/// One run's record, as it is being made.
struct Run<'a> {
    summary: Summary,
    recorder: Arc<Recorder>,
    interrupted: &'a CancellationToken,
}

impl<'a> Runner<'a> {
    pub fn new(settings: &Settings, options: Options, consent: &'a dyn Consent, log: Log) -> Self {
        let (executor, log) = (Executor::new(settings, None), Arc::new(log));
        executor.events().subscribe(&log);
        let jev = Jev::new(settings, None, RetryPolicy::UNATTENDED, executor.masker().clone());
        let second = settings.chat_decider.clone().filter(|_| options.fallback && !jev.is_chat());
        Self {
            fallback: second.map(|endpoint| jev.by_chat(endpoint)),
            jev,
            chat: settings.chat.clone().map(Chat::new),
            executor,
            options,
            consent,
            log,
            start: None,
            trail: Vec::new(),
        }
    }

    /// Takes the secrets that `work` spells out, and says whether the runs now have any.
    pub fn take_secrets(&mut self, work: &Work) -> bool {
        for part in work.parts() {
            GivenText::add_from_goal(&mut self.options.texts, part);
        }
        GivenText::mask_all(&mut self.options.texts, self.executor.masker());
        self.options.texts.iter().any(|given| given.is_secret())
    }

    /// Returns the exit status and the content of `result.json`. An error means that nothing was
    /// sent.
    pub async fn run(
        &mut self,
        work: &Work,
        start: &Start,
        interrupted: &CancellationToken,
    ) -> Result<(u8, Value)> {
        let (started, masker) = (Instant::now(), self.executor.masker().clone());
        let recorder = Arc::new(Recorder::create(&self.options.out, masker.clone())?);
        self.executor.events().subscribe(&recorder);
        for url in urls(&work.title()).chain(start.url().cloned()) {
            masker.add_from_url(&url);
        }
        let goal = masker.text(&work.title()).into_owned();
        let mut run = Run { summary: Summary::new(goal), recorder, interrupted };
        run.summary.place = match start {
            Start::App(name) => masker.text(name).into_owned(),
            Start::Page(url) => masker.text(url.as_str()).into_owned(),
        };
        if self.start.as_ref() != Some(start) {
            self.log.line(&format!("Starting at {}", quote(&run.summary.place)));
        }
        run.recorder.event("start", json!({"goal": run.summary.goal, "place": run.summary.place}));

        let ending =
            match interrupted.run_until_cancelled(self.prepare(work, start, &mut run)).await {
                None => Ending::Cancelled,
                Some(Err(failure)) => Ending::Failed(failure),
                Some(Ok(commands)) => self.carry_out(&commands, start, &mut run).await,
            };
        run.summary.end(&ending, advice::reason(&ending));
        run.summary.evaluation = Some(self.judge(&run, &ending).await);
        interrupted.run_until_cancelled(self.executor.finish_downloads()).await;

        let Run { mut summary, recorder, .. } = run;
        let exit_code = closing::exit_code(&summary, &ending, !self.trail.is_empty());
        (summary.exit_code, summary.ms) = (Some(exit_code), started.elapsed().as_millis());
        recorder.copy_out(self.options.trace.as_deref(), self.options.screenshot.as_deref());
        let written = recorder.finish(&summary);
        for line in closing::lines(&summary, &written, &masker) {
            self.log.line(&line);
        }
        Ok((
            if exit_code == 0 && recorder.has_gaps() { UNRECORDED } else { exit_code },
            written.result,
        ))
    }

    /// Plans the work and opens its start. Gives the commands.
    async fn prepare(
        &mut self,
        work: &Work,
        start: &Start,
        run: &mut Run<'_>,
    ) -> Result<Vec<String>> {
        self.jev.warm();
        let commands = match (work, &self.chat) {
            (Work::Goal(goal), Some(chat)) => {
                planner::plan(chat, goal, &run.summary.place, &self.options.texts, &run.recorder)
                    .await?
            }
            _ => work.parts().to_vec(),
        };
        let pending = |command: &String| {
            CommandRecord::pending(run.recorder.masker().text(command).into_owned())
        };
        run.summary.commands = commands.iter().map(pending).collect();
        if self.start.as_ref() != Some(start) {
            let opening = match start.clone() {
                Start::App(name) => Command::OpenApp { name },
                Start::Page(url) => Command::OpenTab { url },
            };
            self.trail.push(self.executor.open(&opening).await?);
            self.start = Some(start.clone());
        }
        Ok(commands)
    }

    /// The last command's ending is also the run's.
    async fn carry_out(&mut self, commands: &[String], start: &Start, run: &mut Run<'_>) -> Ending {
        let (masker, events) = (self.executor.masker().clone(), self.executor.events().clone());
        let writer = self.chat.as_ref().map(|chat| ChatWriter { chat, recorder: &run.recorder });
        let participants = Participants {
            deciders: &[&self.jev],
            fallback: self.fallback.as_ref().map(|chat| chat as _),
            consent: self.consent,
            writer: writer.as_ref().map(|writer| writer as _),
        };
        let mut follower = Follower {
            executor: &mut self.executor,
            trail: &mut self.trail,
            participants,
            has_caller: false,
        };
        let (memory, count, mut ending) = (Memory::default(), commands.len(), Ending::Cancelled);
        for (position, command) in commands.iter().enumerate() {
            memory.begin_command();
            events.emit(Event::GoalStarted { position, count, text: &masker.text(command) });
            let goal = Goal {
                texts: self.options.texts.clone(),
                expect: self.options.expect.clone().filter(|_| position + 1 == count),
                max_steps: self.options.max_steps,
                threshold: self.options.threshold,
                foreground: self.options.foreground,
                home: start.url().map(|url| site_of(url.as_str()).into()),
                plan: plan_context(&run.summary.goal, commands, position, &masker),
                memory: memory.clone(),
                ..Goal::new(command.clone())
            };
            let outcome = command::carry_out(&mut follower, goal, run.interrupted).await;
            run.summary.commands[position].conclude(&outcome);
            ending = outcome.ending;
            if !ending.status().is_complete() {
                break;
            }
        }
        ending
    }

    async fn judge(
        &mut self,
        Run { summary, recorder, interrupted }: &Run<'_>,
        ending: &Ending,
    ) -> Evaluation {
        let looking = async {
            let view = self.executor.view(self.trail.last()?).ok()?;
            let look = view.final_look().await;
            recorder.final_state(&look);
            let state = look.ok()?.snapshot;
            let expect = self.options.expect.clone().unwrap_or_default();
            Some((evaluate::check(view, &expect, &state, recorder.masker()).await, state))
        };
        let seen = tokio::select! {
            seen = looking => seen,
            () = async { interrupted.cancelled().await; tokio::time::sleep(LAST_LOOK).await } => None,
        };
        let evidence = seen.as_ref().map(|_| "final.observation.json");
        let judging = async {
            match seen {
                None => evaluate::without_judge("There is no final state to judge."),
                Some(_) if closing::is_fatal(ending) => {
                    evaluate::without_judge("The run failed before it could be judged.")
                }
                Some((checks, state)) => {
                    evaluate::evaluate(&self.jev, summary, checks, &state, recorder).await
                }
            }
        };
        let evaluation = (interrupted.run_until_cancelled(judging).await)
            .unwrap_or_else(|| evaluate::without_judge("The run was interrupted."));
        recorder.document("eval.json", json!({"evidence": evidence, "evaluation": evaluation}));
        evaluation
    }

    /// Lets go of everything. With `close`, also closes the tabs that the run opened.
    pub async fn finish(mut self, close: bool) {
        if close {
            self.executor.resume_all();
            let tabs = self.trail.iter().filter(|handle| matches!(handle, HandleId::Tab(_)));
            for command in
                tabs.map(|tab| Command::on(tab, Action::Close)).chain([Command::CloseEmptyBrowser])
            {
                // The run is over, and a tab that will not close changes nothing in its result.
                let _ = self.executor.execute(&command, &Origin::Caller).await;
            }
        }
        self.executor.close().await;
    }
}

fn plan_context(goal: &str, commands: &[String], position: usize, masker: &Masker) -> PlanContext {
    let cut = |text: &str, limit| prefix(&masker.text(text), limit).to_owned();
    let brief = |commands: &[String]| commands.iter().map(|command| cut(command, 120)).collect();
    PlanContext {
        overall: (commands.len() > 1).then(|| cut(goal, 1000)),
        completed: brief(&commands[..position]),
        later: brief(&commands[position + 1..]),
    }
}
