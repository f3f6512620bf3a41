//! The server's side of the worker process.

use std::path::PathBuf;
use std::process::Stdio;
use std::sync::OnceLock;

use futures::StreamExt;
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, ChildStdin, ChildStdout};
use tokio_util::codec::{FramedRead, LinesCodec};

use super::protocol::{Command, Event, MAX_MESSAGE_BYTES, OUT_OF_MEMORY};
use crate::error::{Error, Result, fault};

const SUBCOMMAND: &str = "__worker";

/// This program, once it is known to serve as a worker when asked.
static OWN_PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// Lets this program be its own JavaScript worker. Call it first thing in `main`, before any
/// async runtime starts: in a worker it never returns.
///
/// Without it, a [`Session`](crate::Session) runs its JavaScript in the `jev-bot` on `PATH`.
pub fn serve_worker_if_asked() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == SUBCOMMAND) {
        super::engine::serve();
    }
    if let Ok(program) = std::env::current_exe() {
        let _ = OWN_PROGRAM.set(program);
    }
}

/// The executable that workers run.
#[derive(Debug, Clone, Default)]
pub struct WorkerProgram(pub Option<PathBuf>);

/// A running worker. Dropping it kills it.
pub struct Worker {
    child: Child,
    commands: ChildStdin,
    events: FramedRead<ChildStdout, LinesCodec>,
    is_ready: bool,
}

impl WorkerProgram {
    /// Starts a worker without waiting for its engine.
    pub fn spawn(&self) -> Result<Worker> {
        let program = (self.0.clone().or_else(|| OWN_PROGRAM.get().cloned()))
            .or_else(|| which::which("jev-bot").ok())
            .ok_or_else(|| fault!(Unavailable, "There is no program to run JavaScript in. Call jev_bot::serve_worker_if_asked() first in main, or install jev-bot."))?;
        let mut child = tokio::process::Command::new(&program)
            .arg(SUBCOMMAND)
            .env_clear()
            // QuickJS would keep what it compiles in a folder that anyone can read, and run what it
            // finds there.
            .env("V82JSC_NO_BC_CACHE", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .kill_on_drop(true)
            .spawn()
            .map_err(|error| {
                fault!(
                    Unavailable,
                    "Cannot start {}: {error}. Restart the server.",
                    program.display()
                )
            })?;
        let (commands, events) =
            child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let events = FramedRead::new(events, LinesCodec::new_with_max_length(MAX_MESSAGE_BYTES));
        Ok(Worker { child, commands, events, is_ready: false })
    }
}

impl Worker {
    pub async fn ready(&mut self) -> Result<()> {
        while !self.is_ready {
            self.is_ready = matches!(self.receive().await?, Event::Ready);
        }
        Ok(())
    }

    pub fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    pub async fn send(&mut self, command: &Command<'_>) -> Result<()> {
        let mut line = serde_json::to_vec(command).expect("commands are plain data");
        line.push(b'\n');
        match self.commands.write_all(&line).await {
            Ok(()) => Ok(()),
            Err(_) => Err(self.cause_of_death().await),
        }
    }

    /// Safe to cancel.
    pub async fn receive(&mut self) -> Result<Event> {
        match self.events.next().await {
            Some(Ok(line)) => serde_json::from_str(&line).map_err(|_| {
                fault!(
                    Limit,
                    "The script passed a value that is nested too deeply or is not valid data."
                )
            }),
            Some(Err(_)) => {
                Err(fault!(Limit, "The script passed a value over the limit of 16 MB."))
            }
            None => Err(self.cause_of_death().await),
        }
    }

    async fn cause_of_death(&mut self) -> Error {
        match self.child.wait().await {
            Ok(status) if status.code() == Some(OUT_OF_MEMORY) => {
                fault!(Limit, "The script ran out of memory: the limit is 256 MB.")
            }
            Ok(status) => fault!(Unavailable, "The JavaScript engine crashed ({status})."),
            Err(error) => fault!(Unavailable, "The JavaScript engine was lost ({error})."),
        }
    }
}
