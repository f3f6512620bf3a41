//! A JavaScript session: one worker, one call at a time, and the deadline that ends both.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::{Mutex, MutexGuard, mpsc};
use tokio_util::sync::CancellationToken;

use crate::api::{Api, Question, Turn};
use crate::error::{Result, bail, fault};
use crate::jev::Chooser;
use crate::jev::http::Patience;
use crate::output::Output;
use crate::repl::{Call, Command, Event, Worker, WorkerProgram};
use crate::services::Services;
use crate::settings::Settings;
use crate::surface::desktop::Driver;
use crate::sync::Lock;
use crate::ui::Masker;

pub const MAX_CODE_CHARS: usize = 50_000;
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
pub const MAX_TIMEOUT: Duration = Duration::from_secs(60);
/// A client sends its next call right behind a cancellation, before the old call has unwound.
const HANDOVER: Duration = Duration::from_millis(200);
const START_LIMIT: Duration = Duration::from_secs(10);

/// Persistent JavaScript that controls apps and tabs. It starts nothing until it is used.
pub struct Session {
    state: Mutex<State>,
    program: WorkerProgram,
    closed: CancellationToken,
}

struct State {
    api: Api,
    /// A call takes it out, so that abandoning the call kills it.
    worker: Option<Worker>,
    has_variables: bool,
}

/// A [`Session`] with parts replaced.
pub struct SessionBuilder {
    settings: Settings,
    driver: Option<Arc<dyn Driver>>,
    chooser: Option<Arc<dyn Chooser>>,
    program: WorkerProgram,
    trace: Option<PathBuf>,
}

impl SessionBuilder {
    pub fn driver(self, driver: Arc<dyn Driver>) -> Self {
        Self { driver: Some(driver), ..self }
    }

    pub fn chooser(self, chooser: Arc<dyn Chooser>) -> Self {
        Self { chooser: Some(chooser), ..self }
    }

    /// The `jev-bot` executable to run JavaScript in.
    pub fn worker(self, program: impl Into<PathBuf>) -> Self {
        Self { program: WorkerProgram(Some(program.into())), ..self }
    }

    /// Records each `act` call in a new folder inside this one.
    pub fn trace(self, folder: Option<PathBuf>) -> Self {
        Self { trace: folder, ..self }
    }

    pub fn build(self) -> Session {
        let services =
            Services::new(&self.settings, self.driver, self.chooser, Patience::INTERACTIVE);
        let state =
            State { api: Api::new(services, self.trace), worker: None, has_variables: false };
        Session {
            state: Mutex::new(state),
            program: self.program,
            closed: CancellationToken::new(),
        }
    }
}

impl Session {
    pub fn new(settings: Settings) -> Self {
        Self::builder(settings).build()
    }

    pub fn builder(settings: Settings) -> SessionBuilder {
        SessionBuilder {
            settings,
            driver: None,
            chooser: None,
            program: WorkerProgram::default(),
            trace: None,
        }
    }

    /// Runs `code` with the default timeout of 30 seconds.
    pub async fn execute(&self, code: &str) -> Output {
        self.execute_with(code, DEFAULT_TIMEOUT, &CancellationToken::new()).await
    }

    /// Runs `code`. A timeout, a cancellation, or dropping this future clears the variables.
    pub async fn execute_with(
        &self,
        code: &str,
        timeout: Duration,
        cancel: &CancellationToken,
    ) -> Output {
        let mut state = match self.admit(code, timeout).await {
            Ok(state) if !cancel.is_cancelled() => state,
            Ok(_) => return Output::failure("[cancelled] It was cancelled before it began."),
            Err(error) => return Output::failure(&format!("[{}] {error}", error.code)),
        };
        let (questions, mut asked) = mpsc::unbounded_channel();
        let turn = Turn { output: Lock::default(), deadline: Instant::now() + timeout, questions };
        let ended = tokio::select! {
            biased;
            () = cancel.cancelled() => Err(fault!(Cancelled, "It was cancelled.")),
            () = self.closed.cancelled() => Err(fault!(Cancelled, "The session was closed.")),
            () = tokio::time::sleep_until(turn.deadline.into()) => Err(fault!(Timeout, "It timed out after {} ms.", timeout.as_millis())),
            ended = state.run(&self.program, code, &turn, &mut asked) => ended,
        };
        let mut output = std::mem::take(&mut *turn.output.lock());
        match ended {
            Ok(None) => {}
            Ok(Some(thrown)) => output.fail(&state.api.masker().text(&thrown)),
            Err(error) => {
                let in_flight = state.api.services.shared.in_flight.lock().take();
                let input = in_flight.map_or_else(String::new, |input| {
                    format!(" The outcome of {input} is UNKNOWN: do not repeat it before reading.")
                });
                output.fail(&format!("[{}] {error}{input} Variables and handles were cleared; select the app or tab again.", error.code));
                state.clear();
                state.worker = self.program.spawn().ok().filter(|_| !self.closed.is_cancelled());
            }
        }
        output
    }

    async fn admit(&self, code: &str, timeout: Duration) -> Result<MutexGuard<'_, State>> {
        if code.trim().is_empty() || code.chars().count() > MAX_CODE_CHARS {
            bail!(
                InvalidArgument,
                "code must be 1 to 50,000 characters of JavaScript, not all blank."
            );
        }
        if !(Duration::from_millis(1)..=MAX_TIMEOUT).contains(&timeout) {
            bail!(InvalidArgument, "timeout_ms must be from 1 to 60000.");
        }
        self.idle_state().await
    }

    async fn idle_state(&self) -> Result<MutexGuard<'_, State>> {
        match tokio::time::timeout(HANDOVER, self.state.lock()).await {
            _ if self.closed.is_cancelled() => bail!(Closed, "The session is closed."),
            Ok(state) => Ok(state),
            Err(_) => bail!(
                Refused,
                "Another js call is still running, so this was not run. Wait for it, or cancel it."
            ),
        }
    }

    /// Starts the JavaScript engine ahead of the first call.
    pub fn prepare(&self) {
        if let Ok(mut state) = self.state.try_lock()
            && state.worker.is_none()
        {
            state.worker = self.program.spawn().ok();
        }
    }

    /// Clears the variables and handles. It undoes nothing in any app.
    pub async fn reset(&self) -> Result<()> {
        let mut state = self.idle_state().await?;
        if state.has_variables {
            state.clear();
            // Waiting here makes the next call as quick as any other.
            let mut worker = self.program.spawn()?;
            let started = tokio::time::timeout(START_LIMIT, worker.ready()).await;
            state.worker = matches!(started, Ok(Ok(()))).then_some(worker);
        }
        Ok(())
    }

    /// Cancels any call, and ends the worker, the driver and a browser that we launched.
    pub async fn close(&self) {
        self.closed.cancel();
        let mut state = self.state.lock().await;
        state.clear();
        state.api.services.close().await;
    }
}

impl State {
    fn clear(&mut self) {
        self.worker = None;
        self.has_variables = false;
        self.api.forget_handles();
    }

    /// Runs a cell to its end, and returns what it threw.
    async fn run(
        &mut self,
        program: &WorkerProgram,
        code: &str,
        turn: &Turn,
        asked: &mut mpsc::UnboundedReceiver<Question>,
    ) -> Result<Option<String>> {
        let mut worker = match self
            .worker
            .take()
            .and_then(|mut worker| (!worker.has_exited()).then_some(worker))
        {
            Some(worker) => worker,
            None if self.has_variables => {
                bail!(Unavailable, "This was not run, because the JavaScript engine had stopped.")
            }
            None => program.spawn()?,
        };
        self.has_variables = true;
        self.api.begin_turn();
        worker.ready().await?;
        worker.send(&Command::Run { code }).await?;
        let masker = self.api.masker().clone();
        loop {
            match worker.receive().await? {
                Event::Call(call) => self.serve(call, &mut worker, turn, asked).await?,
                Event::Done { error } => {
                    self.worker = Some(worker);
                    return Ok(error);
                }
                other => write(other, turn, &masker),
            }
        }
    }

    /// Carries out one method call, while still listening to the script.
    async fn serve(
        &mut self,
        call: Call,
        worker: &mut Worker,
        turn: &Turn,
        asked: &mut mpsc::UnboundedReceiver<Question>,
    ) -> Result<()> {
        let masker = self.api.masker().clone();
        let mut calling = std::pin::pin!(self.api.call(call, turn));
        let mut awaiting_answer = None;
        let result = loop {
            tokio::select! {
                result = &mut calling => break result,
                Some((argument, reply)) = asked.recv() => {
                    awaiting_answer = Some(reply);
                    worker.send(&Command::Ask { argument }).await?;
                }
                event = worker.receive() => match event? {
                    Event::Answer { yes } => drop(awaiting_answer.take().map(|reply| reply.send(yes))),
                    other => write(other, turn, &masker),
                },
            }
        };
        let displayed = !turn.output.lock().blocks.is_empty();
        worker
            .send(&result.map_or_else(
                |error| Command::Throw { error },
                |value| Command::Return { value, displayed },
            ))
            .await
    }
}

fn write(event: Event, turn: &Turn, masker: &Masker) {
    if let Event::Write { text } = event {
        turn.output.lock().text(&masker.text(&text));
    }
}
