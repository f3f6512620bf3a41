//! One run from start to report. Whatever goes wrong, the report is written.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::chat::Chat;
use super::navigation::{has_arrived, plain_destination, urls};
use super::{Console, Options, Place, Work, closing, evaluate, planner, writer};
use crate::act::{
    Concern, Goal, Memory, Moment, Outcome, Pursuit, Status, Step, Supervisor, Supply,
};
use crate::error::{Code, Error, Result, fault};
use crate::jev::http::Patience;
use crate::services::Services;
use crate::settings::Settings;
use crate::surface::View;
use crate::surface::browser::{Dialog, Tab, site_of};
use crate::surface::desktop::Window;
use crate::trace::{Command, Recorder, Summary};
use crate::ui::text::{prefix, quote_short};
use crate::ui::{Element, Masker, Opened, Snapshot};

/// How long a look at the final state may hold up the exit after Ctrl-C.
const LAST_LOOK: Duration = Duration::from_secs(2);

pub struct Runner<'a> {
    services: Services,
    chat: Option<Chat>,
    options: Options,
    console: &'a dyn Console,
    /// Where the latest run began. The next one carries on from there, unless it names another.
    place: Option<Place>,
    /// Where the run began, then each window or tab that opened from it.
    views: Vec<(View, Option<Arc<Tab>>)>,
}

/// Watches one command.
struct Foreman<'a> {
    command: usize,
    recorder: &'a Recorder,
    console: &'a dyn Console,
    chat: Option<&'a Chat>,
}

#[async_trait]
impl Supervisor for Foreman<'_> {
    async fn allows(&self, step: &Step, concern: Concern) -> bool {
        self.console.consents(step, concern).await
    }

    fn can_write(&self) -> bool {
        self.chat.is_some()
    }

    async fn write(
        &self,
        goal: &Goal,
        field: &Element,
        snapshot: &Snapshot,
    ) -> Result<Option<String>> {
        match self.chat {
            Some(chat) => writer::write(chat, goal, field, snapshot, self.recorder).await,
            None => Ok(None),
        }
    }

    fn wants_images(&self) -> bool {
        true
    }

    fn witness(&self, moment: Moment) {
        for step in &moment.steps {
            let unsent = if step.was_withheld() { "  (not sent)" } else { "" };
            self.console.log(&format!(
                "  {:.2} {:>5} ms  {}{unsent}",
                step.confidence,
                step.ms,
                step.summary()
            ));
        }
        self.recorder.moment(self.command, &moment);
    }
}

impl<'a> Runner<'a> {
    pub fn new(settings: &Settings, options: Options, console: &'a dyn Console) -> Self {
        let services = Services::new(settings, None, None, Patience::UNATTENDED);
        Supply::mask_secrets(&options.supplies, &services.shared.masker);
        Self {
            services,
            chat: settings.chat.clone().map(Chat::new),
            options,
            console,
            place: None,
            views: Vec::new(),
        }
    }

    /// Returns the content of `result.json`. An error means that no report could be written.
    pub async fn run(
        &mut self,
        work: &Work,
        place: &Place,
        interrupted: &CancellationToken,
    ) -> Result<Value> {
        let started = Instant::now();
        let recorder = Recorder::create(&self.options.out, self.services.shared.masker.clone())?;
        let named = urls(&work.title()).collect::<Vec<_>>();
        named.iter().chain(place.url()).for_each(|url| recorder.masker().add_from_url(url));
        let mut summary = Summary::new(work.title());
        summary.place = match place {
            Place::App(name) => name.clone(),
            Place::Page(url) => url.to_string(),
        };
        recorder.event("start", json!({"goal": summary.goal, "place": summary.place}));
        if let Err(error) = self.execute(work, place, &mut summary, &recorder, interrupted).await {
            (summary.status, summary.code, summary.reason) =
                (Status::of(error.code), error.code, error.message);
        }
        self.judge(&mut summary, &recorder, interrupted).await;
        summary.exit_code = Some(closing::exit_code(&summary, !self.views.is_empty()));
        summary.ms = started.elapsed().as_millis();
        recorder.copy_out(self.options.trace.as_deref(), self.options.screenshot.as_deref());
        let (report, result) = recorder.finish(summary)?;
        closing::lines(&result, &report).iter().for_each(|line| self.console.log(line));
        Ok(result)
    }

    async fn execute(
        &mut self,
        work: &Work,
        place: &Place,
        summary: &mut Summary,
        recorder: &Recorder,
        interrupted: &CancellationToken,
    ) -> Result<()> {
        self.services.jev.warm();
        let commands = match (work, &self.chat) {
            (Work::Goal(goal), Some(chat)) => {
                unless(
                    interrupted,
                    planner::plan(chat, goal, &summary.place, &self.options.supplies, recorder),
                )
                .await?
            }
            _ => work.parts().to_vec(),
        };
        summary.commands = commands.iter().cloned().map(Command::pending).collect();
        if self.place.as_ref() != Some(place) {
            unless(interrupted, self.open(place)).await?;
            self.place = Some(place.clone());
        }
        let memory = Memory::default();
        for (position, command) in commands.iter().enumerate() {
            memory.begin_command();
            self.log(&format!(
                "{}/{} {}",
                position + 1,
                commands.len(),
                quote_short(&recorder.masker().text(command), 300)
            ));
            let goal = Goal {
                supplies: self.options.supplies.clone(),
                max_steps: self.options.max_steps,
                min_confidence: self.options.min_confidence,
                foreground: self.options.foreground,
                home: place.url().map(|url| site_of(url.as_str()).into()),
                plan: (commands.len() > 1)
                    .then(|| plan_context(&summary.goal, &commands, position, recorder.masker())),
                memory: memory.clone(),
                ..Goal::new(command.clone())
            };
            let outcome = self.carry_out(goal, position, recorder, interrupted).await?;
            summary.conclude(position, &outcome);
            if !outcome.status.is_complete() {
                break;
            }
        }
        Ok(())
    }

    async fn open(&mut self, place: &Place) -> Result<()> {
        match place {
            Place::App(name) => {
                let window = Window::open(
                    &self.services.desktop,
                    self.services.desktop.app_window(name).await?,
                )
                .await?;
                self.views.push((self.services.view(Arc::new(window)), None));
            }
            Place::Page(url) => {
                let tab = self.services.browser.open(url).await?;
                self.services.browser.take_notice().into_iter().for_each(|notice| self.log(notice));
                self.enter_tab(tab);
            }
        }
        Ok(())
    }

    fn enter_tab(&mut self, tab: Tab) {
        let tab = Arc::new(tab);
        self.views.push((self.services.view(tab.clone()), Some(tab)));
    }

    /// Pursues one command, following it into windows and tabs that open, and back out.
    async fn carry_out(
        &mut self,
        mut goal: Goal,
        position: usize,
        recorder: &Recorder,
        interrupted: &CancellationToken,
    ) -> Result<Outcome> {
        if let Some(arrived) = unless(interrupted, self.navigate(&goal, position, recorder)).await?
        {
            return Ok(arrived);
        }
        let mut earlier: Option<Outcome> = None;
        loop {
            let foreman = Foreman {
                command: position,
                recorder,
                console: self.console,
                chat: self.chat.as_ref(),
            };
            let (view, _) = self.views.last_mut().expect("opened first");
            view.resume();
            let stop = async {
                interrupted.cancelled().await;
                cancelled()
            };
            let mut outcome =
                Pursuit::new(view, &self.services.jev, goal.clone(), &foreman).run(stop).await;
            view.announced();
            recorder.charge_jev("jev", outcome.usage);
            goal.max_steps = goal.max_steps.saturating_sub(outcome.history.len().max(1));
            if let Some(earlier) = earlier {
                outcome.history.splice(..0, earlier.history);
            }
            match unless(interrupted, self.follow(&mut outcome)).await {
                Ok(true) => {}
                Ok(false) => return Ok(outcome),
                // The steps so far were sent, and the result must say so.
                Err(error) => {
                    let (status, code, reason) =
                        (Status::of(error.code), error.code, error.message);
                    return Ok(Outcome { status, code, reason, ..outcome });
                }
            }
            let done: Vec<_> =
                outcome.history.iter().rev().take(5).rev().map(Step::recollection).collect();
            goal.plan.get_or_insert_with(|| json!({}))["actions_in_other_windows"] = done.into();
            earlier = Some(outcome);
        }
    }

    /// Goes into what has opened, out of what has closed, or past a dialog. True if it did.
    async fn follow(&mut self, outcome: &mut Outcome) -> Result<bool> {
        let opened = outcome.observation.as_ref().and_then(|seen| seen.opened.last());
        match (outcome.code, opened) {
            (Code::Opened, Some(Opened::Tab { id, .. })) => {
                let tab = self.services.browser.tab(id).await?;
                self.enter_tab(tab);
            }
            (Code::Opened, Some(Opened::Window { id, .. })) => {
                let desktop = &self.services.desktop;
                let window =
                    Window::open(desktop, desktop.window(Some(id.pid), id.window_id).await?)
                        .await?;
                self.views.push((self.services.view(Arc::new(window)), None));
            }
            (Code::Closed, _) if self.views.len() > 1 => drop(self.views.pop()),
            (Code::Blocked, _) => return self.answer_dialog(outcome).await,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Accepts an alert, and a confirmation that has consent. True if the run can go on.
    async fn answer_dialog(&self, outcome: &mut Outcome) -> Result<bool> {
        let Some((_, Some(tab))) = self.views.last() else { return Ok(false) };
        let Some(Dialog { kind, message, .. }) = tab.awaited_dialog().await else {
            return Ok(false);
        };
        let message = self.services.shared.masker.text(&message).into_owned();
        let step = Step { detail: Some(message), ..Step::by_rule("ACCEPT", "dialog") };
        let accept = kind == "alert"
            || (kind != "prompt" && self.console.consents(&step, Concern::Commitment).await);
        tab.answer_dialog(accept, None).await?;
        if accept {
            self.log(&format!("  {}", step.summary()));
            outcome.history.push(step);
        } else {
            outcome.code =
                if kind == "prompt" { Code::MissingInput } else { Code::NeedsConfirmation };
            outcome.reason = format!(
                "The page asked {}, and was declined. --yes accepts a confirmation; a prompt for text cannot be answered.",
                quote_short(&step.detail.unwrap_or_default(), 200)
            );
        }
        Ok(accept)
    }

    /// Settles a command that only asks for a page, by that page's URL.
    async fn navigate(
        &mut self,
        goal: &Goal,
        position: usize,
        recorder: &Recorder,
    ) -> Result<Option<Outcome>> {
        let (Some(url), Some((view, Some(tab)))) =
            (plain_destination(&goal.instruction), self.views.last_mut())
        else {
            return Ok(None);
        };
        let started = Instant::now();
        if !has_arrived(&url, &tab.address().await?.0) {
            tab.goto(&url).await?;
        }
        let snapshot = view.read().await?;
        if snapshot.elements.is_empty()
            || snapshot.degraded.is_some()
            || !snapshot.url.as_ref().is_some_and(|actual| has_arrived(&url, actual))
        {
            return Ok(None);
        }
        let step = Step {
            detail: snapshot.url.clone(),
            ms: started.elapsed().as_millis(),
            ..Step::by_rule("NAVIGATE", "postcondition")
        };
        let image = view.evidence(&snapshot).await;
        let foreman = Foreman { command: position, recorder, console: self.console, chat: None };
        foreman.witness(Moment {
            snapshot,
            image,
            exchanges: Vec::new(),
            steps: vec![step.clone()],
        });
        Ok(Some(Outcome::by_rule(step, "The URL matches, and the page has content.")))
    }

    async fn judge(
        &mut self,
        summary: &mut Summary,
        recorder: &Recorder,
        interrupted: &CancellationToken,
    ) {
        let looking = async { recorder.final_state(&mut self.views.last_mut()?.0).await };
        let state = tokio::select! {
            state = looking => state,
            () = async { interrupted.cancelled().await; tokio::time::sleep(LAST_LOOK).await } => None,
        };
        let judging = async {
            Ok(match &state {
                None => evaluate::without_judge("There is no final state to judge."),
                Some(_) if closing::is_fatal(summary.code) => {
                    evaluate::without_judge("The run failed before it could be judged.")
                }
                Some(state) => {
                    evaluate::evaluate(
                        &self.services.jev,
                        &summary.goal,
                        &summary.commands,
                        &self.options.expectations,
                        state,
                        recorder,
                    )
                    .await
                }
            })
        };
        let evaluation = unless(interrupted, judging)
            .await
            .unwrap_or_else(|_| evaluate::without_judge("The run was interrupted."));
        recorder.document(
            "eval.json",
            json!({"evidence": state.map(|_| "final.observation.json"), "evaluation": evaluation}),
        );
        summary.evaluation = Some(evaluation);
    }

    fn log(&self, line: &str) {
        self.console.log(&self.services.shared.masker.text(line));
    }

    /// Lets go of everything. With `close`, also closes the tabs that the run opened.
    pub async fn finish(mut self, close: bool) {
        if close {
            for tab in self.views.iter().filter_map(|(_, tab)| tab.as_ref()) {
                let _ = tab.close().await;
            }
            self.services.browser.close_if_empty().await;
        }
        self.services.close().await;
    }
}

fn plan_context(goal: &str, commands: &[String], position: usize, masker: &Masker) -> Value {
    let cut = |text: &str, limit| prefix(&masker.text(text), limit).to_owned();
    let brief =
        |commands: &[String]| commands.iter().map(|command| cut(command, 120)).collect::<Vec<_>>();
    json!({"overall": cut(goal, 1000), "completed": brief(&commands[..position]), "later": brief(&commands[position + 1..])})
}

fn cancelled() -> Error {
    fault!(Cancelled, "It was interrupted.")
}

async fn unless<T>(
    interrupted: &CancellationToken,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    interrupted.run_until_cancelled(work).await.unwrap_or_else(|| Err(cancelled()))
}
