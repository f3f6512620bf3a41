//! A JavaScript session: one worker, one call at a time, and the deadline that ends both.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use tokio::sync::{Mutex, MutexGuard, mpsc};
use tokio_util::sync::CancellationToken;

use crate::access::Access;
use crate::api::{Api, Aside, JsCall, PrintMasker};
use crate::error::Code;
use crate::executor::{Driver, Executor};
use crate::failure::{Failure, Result, bail, fault};
use crate::jev::http::RetryPolicy;
use crate::jev::{Chooser, Jev};
use crate::output::Output;
use crate::repl::{FromWorker, ToWorker, Worker, WorkerProgram};
use crate::settings::Settings;

pub const MAX_CODE_CHARS: usize = 50_000;
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
pub const MAX_TIMEOUT: Duration = Duration::from_secs(300);
/// A client sends its next call right behind a cancellation, before the old call has unwound.
const HANDOVER: Duration = Duration::from_millis(400);
/// A script that has not stopped by then is busy, and only ending its engine will stop it.
const STOP_LIMIT: Duration = Duration::from_millis(120);
const START_LIMIT: Duration = Duration::from_secs(10);

/// Persistent JavaScript that controls apps and tabs. It starts nothing until it is used.
pub struct Session {
    state: Mutex<State>,
    program: WorkerProgram,
    closed: CancellationToken,
    access: Access,
}

struct State {
    api: Api,
    print_masker: PrintMasker,
    /// A call takes it out, so that abandoning the call kills it.
    worker: Option<Worker>,
    has_variables: bool,
    /// The last call was cancelled, so its caller may not have seen this or anything else of it.
    unseen: Option<String>,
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
        let executor = Executor::new(&self.settings, self.driver);
        let masker = executor.masker().clone();
        let access = executor.access().clone();
        let print_masker = PrintMasker::new(masker.clone(), &self.settings.browser.downloads);
        let jev = Jev::new(&self.settings, self.chooser, RetryPolicy::INTERACTIVE, masker);
        let state = State {
            api: Api::new(executor, jev, self.trace),
            print_masker,
            worker: None,
            has_variables: false,
            unseen: None,
        };
        Session {
            state: Mutex::new(state),
            program: self.program,
            closed: CancellationToken::new(),
            access,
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

    /// Runs `code`. A timeout or a cancellation keeps the variables, unless the script is too busy
    /// to stop. Dropping this future clears them.
    pub async fn execute_with(
        &self,
        code: &str,
        timeout: Duration,
        cancel: &CancellationToken,
    ) -> Output {
        self.execute_into(Output::default(), code, timeout, cancel).await
    }

    pub(crate) async fn execute_into(
        &self,
        mut output: Output,
        code: &str,
        timeout: Duration,
        cancel: &CancellationToken,
    ) -> Output {
        let mut state = match self.admit(code, timeout).await {
            Ok(state) if !cancel.is_cancelled() => state,
            Ok(_) => return Output::failure("[cancelled] It was cancelled before it began."),
            Err(error) => return Output::failure(&format!("[{}] {error}", error.code())),
        };
        let mut worker = match state.take_worker(&self.program) {
            Ok(worker) => worker,
            Err(failure) => return Output::failure(&self.start_afresh(&mut state, &failure, "")),
        };
        let unseen = state.unseen.take();
        match &unseen {
            None => state.api.resume(),
            Some(_) => state.api.forget_displays(),
        }
        let (js_call, mut asides) = JsCall::new(output, Instant::now() + timeout);
        let js_call = Arc::new(js_call);
        state.api.executor.events().subscribe(&js_call);
        let ended = tokio::select! {
            biased;
            () = cancel.cancelled() => Err(fault!(Cancelled, "It was cancelled.")),
            () = self.closed.cancelled() => Err(fault!(Cancelled, "The session was closed.")),
            () = tokio::time::sleep_until(js_call.deadline.into()) => Err(fault!(Timeout, "It timed out after {} ms.", timeout.as_millis())),
            ended = state.run(&mut worker, code, &js_call, &mut asides) => ended,
        };
        let mut doubt = state.doubt();
        let failure = match ended {
            Ok(thrown) => {
                state.worker = Some(worker);
                let announcing = state.api.executor.announce_when_ready();
                let announcing = cancel.run_until_cancelled(announcing);
                let _ = tokio::time::timeout_at(js_call.deadline.into(), announcing).await;
                thrown.map(|thrown| state.print_masker.mask(&thrown).into_owned())
            }
            Err(failure) if state.stop(&mut worker, &failure, &js_call).await => {
                state.worker = Some(worker);
                Some(format!(
                    "[{}] {failure}{doubt} The script was stopped where it was. Variables and handles are kept.",
                    failure.code()
                ))
            }
            Err(failure) => Some(self.start_afresh(&mut state, &failure, &doubt)),
        };
        output = std::mem::take(&mut *js_call.output.lock());
        if let Some(missed) = unseen.filter(|missed| !missed.is_empty()) {
            output.note(&format!("An earlier call was cancelled.{missed}"));
            doubt += &missed;
        }
        if failure.is_some_and(|failure| !output.fail(&failure)) {
            state.api.forget_displays();
        }
        state.unseen = cancel.is_cancelled().then_some(doubt);
        output
    }

    /// Replaces an engine that is lost or will not stop, and says so.
    fn start_afresh(&self, state: &mut State, failure: &Failure, doubt: &str) -> String {
        state.clear();
        state.worker = self.program.spawn().ok().filter(|_| !self.closed.is_cancelled());
        format!(
            "[{}] {failure}{doubt} Variables and handles were cleared; select the app or tab again.",
            failure.code()
        )
    }

    async fn admit(&self, code: &str, timeout: Duration) -> Result<MutexGuard<'_, State>> {
        if code.trim().is_empty() || code.chars().count() > MAX_CODE_CHARS {
            bail!(
                InvalidArgument,
                "code must be 1 to 50,000 characters of JavaScript, not all blank."
            );
        }
        if !(Duration::from_millis(1)..=MAX_TIMEOUT).contains(&timeout) {
            bail!(InvalidArgument, "timeout_ms must be from 1 to 300000.");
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

    /// Refuses hidden files, terminals and the like from now on, unless the settings allow them.
    pub(crate) fn guard(&self) {
        self.access.guard();
    }

    /// Waits for downloads that would end with the session, and says where each one is.
    pub(crate) async fn finish_downloads(&self) -> Output {
        let state = self.state.lock().await;
        let listener = Arc::new(JsCall::new(Output::default(), Instant::now()).0);
        state.api.executor.events().subscribe(&listener);
        state.api.executor.finish_downloads().await;
        std::mem::take(&mut *listener.output.lock())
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
    pub async fn reset(&self) -> crate::error::Result<()> {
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
        state.api.executor.close().await;
    }
}

impl State {
    fn clear(&mut self) {
        self.worker = None;
        self.has_variables = false;
        self.unseen = None;
        self.api.forget_handles();
    }

    fn take_worker(&mut self, program: &WorkerProgram) -> Result<Worker> {
        let alive = self.worker.take().and_then(|mut it| (!it.has_exited()).then_some(it));
        match (alive, std::mem::replace(&mut self.has_variables, true)) {
            (Some(worker), _) => Ok(worker),
            (None, false) => program.spawn(),
            (None, true) => {
                bail!(Unavailable, "This was not run, because the JavaScript engine had stopped.")
            }
        }
    }

    /// A sentence for each input that was under way when its call was cut short.
    fn doubt(&self) -> String {
        let warning =
            |input| format!(" The outcome of {input} is UNKNOWN: do not repeat it before reading.");
        self.api.executor.take_abandoned().into_iter().map(warning).collect()
    }

    /// Runs a cell to its end, and returns what it threw. The script decides which of its method
    /// calls may overlap, so each is served as soon as it comes.
    async fn run(
        &self,
        worker: &mut Worker,
        code: &str,
        js_call: &JsCall,
        asides: &mut mpsc::UnboundedReceiver<Aside>,
    ) -> Result<Option<String>> {
        worker.ready().await?;
        worker.send(&ToWorker::Run { code }).await?;
        let (mut serving, mut awaiting_answer) = (FuturesUnordered::new(), None);
        let thrown = loop {
            let message = tokio::select! {
                biased;
                Some(aside) = asides.recv() => match aside {
                    Aside::Waiting(id) => ToWorker::Waiting { id },
                    Aside::Confirm(argument, reply) => {
                        awaiting_answer = Some(reply);
                        ToWorker::Ask { argument }
                    }
                },
                Some((id, result)) = serving.next() => {
                    let displayed = !js_call.output.lock().blocks.is_empty();
                    match result {
                        Ok(value) => ToWorker::Return { id, value, displayed },
                        Err(error) => ToWorker::Throw { id, error },
                    }
                }
                event = worker.receive() => {
                    match event? {
                        FromWorker::Call(call) => {
                            serving.push(async { (call.id, self.api.call(call, js_call).await) });
                        }
                        FromWorker::Answer { yes } => {
                            let _ = awaiting_answer.take().map(|reply| reply.send(yes));
                        }
                        FromWorker::Done { error } => break error,
                        other => self.show(other, js_call),
                    }
                    continue;
                }
            };
            worker.send(&message).await?;
        };
        // Only waits are left. They end at their next pause, which spares a read that is under way.
        js_call.ended.cancel();
        while serving.next().await.is_some() {}
        Ok(thrown)
    }

    /// Has a script that was cut short stop where it is. False if its engine is of no more use.
    async fn stop(&self, worker: &mut Worker, why: &Failure, js_call: &JsCall) -> bool {
        let stopping = async {
            worker.send(&ToWorker::Stop).await?;
            loop {
                match worker.receive().await? {
                    FromWorker::Stopped => return Result::<()>::Ok(()),
                    other => self.show(other, js_call),
                }
            }
        };
        matches!(why.code(), Code::Timeout | Code::Cancelled)
            && matches!(tokio::time::timeout(STOP_LIMIT, stopping).await, Ok(Ok(())))
    }

    fn show(&self, event: FromWorker, js_call: &JsCall) {
        if let FromWorker::Write { text } = event {
            js_call.output.lock().text(&self.print_masker.mask(&text));
        }
    }
}
