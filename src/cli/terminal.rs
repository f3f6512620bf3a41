//! Printing, prompting and signals.

use std::io::{IsTerminal, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

/// Some output could not be written, so the process must not report success.
static HAS_LOST_OUTPUT: AtomicBool = AtomicBool::new(false);

pub fn note_lost_output() {
    HAS_LOST_OUTPUT.store(true, Ordering::Relaxed);
}

pub fn has_lost_output() -> bool {
    HAS_LOST_OUTPUT.load(Ordering::Relaxed)
}

/// Unlike `println!`, this does not panic when the stream is closed or full.
fn write(mut stream: impl Write, text: std::fmt::Arguments<'_>) -> std::io::Result<()> {
    let written = stream.write_fmt(text).and_then(|()| stream.flush());
    written.inspect_err(|_| note_lost_output())
}

/// Prints what input has led to. If that fails it goes to stderr, so that nobody sends the input
/// again for want of knowing.
pub fn print(line: &str) {
    let is_first_loss = !has_lost_output();
    if let Err(error) = write(std::io::stdout(), format_args!("{line}\n")) {
        if is_first_loss {
            print_error(&format!(
                "jev-bot: Cannot write to standard output ({error}), so it follows here."
            ));
        }
        print_error(line);
    }
}

pub fn print_error(line: &str) {
    let _ = write(std::io::stderr(), format_args!("{line}\n"));
}

/// Prints text that can simply be asked for again.
pub fn print_last(line: &str) -> ExitCode {
    match write(std::io::stdout(), format_args!("{line}\n")) {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    }
}

pub fn is_interactive() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

/// Cancelled by Ctrl-C, SIGTERM or a hang-up, which then no longer kill the process.
pub fn interruption() -> CancellationToken {
    let token = CancellationToken::new();
    let kinds = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()];
    let mut signals: Vec<_> = kinds.into_iter().filter_map(|kind| signal(kind).ok()).collect();
    let cancelled = token.clone();
    tokio::spawn(async move {
        let any = std::future::poll_fn(|cx| {
            if signals.iter_mut().any(|signal| signal.poll_recv(cx).is_ready()) {
                ().into()
            } else {
                std::task::Poll::Pending
            }
        });
        cancelled.run_until_cancelled(any).await;
        cancelled.cancel();
    });
    token
}

/// Lines from a person, with editing and history.
#[derive(Default)]
pub struct Prompt(Option<rustyline::DefaultEditor>);

impl Prompt {
    /// The next line that is not blank. `None` on Ctrl-D, Ctrl-C or a signal.
    pub async fn line(&mut self, prompt: &'static str) -> Option<String> {
        let mut editor = self.0.take().or_else(|| rustyline::DefaultEditor::new().ok())?;
        let reading = tokio::task::spawn_blocking(move || {
            let line = std::iter::from_fn(|| editor.readline(prompt).ok())
                .find(|line| !line.trim().is_empty())?;
            let _ = editor.add_history_entry(&line);
            Some((line, editor))
        });
        let interrupted = interruption();
        let _stop_listening = interrupted.drop_guard_ref();
        let (line, editor) = interrupted.run_until_cancelled(reading).await?.ok()??;
        self.0 = Some(editor);
        Some(line)
    }
}

pub async fn ask_yes_or_no(question: &str) -> bool {
    if write(std::io::stderr(), format_args!("{question} [y/N] ")).is_err() {
        return false;
    }
    let answer = tokio::task::spawn_blocking(|| std::io::stdin().lines().next()).await;
    matches!(answer, Ok(Some(Ok(line))) if ["y", "yes"].contains(&line.trim().to_lowercase().as_str()))
}
