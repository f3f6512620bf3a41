//! Printing, prompting and signals.

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

/// Unlike `println!`, this does not panic when the reader has gone.
pub fn print(line: &str) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

pub fn print_last(line: &str) -> ExitCode {
    print(line);
    ExitCode::SUCCESS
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
    eprint!("{question} [y/N] ");
    let answer = tokio::task::spawn_blocking(|| std::io::stdin().lines().next()).await;
    matches!(answer, Ok(Some(Ok(line))) if ["y", "yes"].contains(&line.trim().to_lowercase().as_str()))
}
