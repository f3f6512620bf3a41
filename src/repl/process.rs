//! The server's side of the worker process.

use std::path::PathBuf;
use std::process::Stdio;

use futures::{SinkExt, StreamExt};
use tokio::process::{Child, ChildStdin, ChildStdout};
use tokio_util::codec::{FramedRead, FramedWrite, LinesCodec};

use super::protocol::{FromWorker, MAX_MESSAGE_BYTES, OUT_OF_MEMORY, ToWorker};
use crate::child::{WORKER, own_program};
use crate::failure::{Failure, Result, fault};

/// All that a worker gets of our environment.
const LOCALE_VARIABLES: [&str; 4] = ["TZ", "LANG", "LC_ALL", "LC_MESSAGES"];

/// The executable that workers run.
#[derive(Debug, Clone, Default)]
pub struct WorkerProgram(pub Option<PathBuf>);

/// A running worker. Dropping it kills it.
pub struct Worker {
    child: Child,
    commands: FramedWrite<ChildStdin, LinesCodec>,
    events: FramedRead<ChildStdout, LinesCodec>,
    is_ready: bool,
}

impl WorkerProgram {
    /// Starts a worker without waiting for its engine.
    pub fn spawn(&self) -> Result<Worker> {
        let program = self.0.clone().or_else(own_program)
            .ok_or_else(|| fault!(Unavailable, "There is no program to run JavaScript in. Call jev_bot::serve_worker_if_asked() first in main, or install jev-bot."))?;
        let mut child = tokio::process::Command::new(&program)
            .arg(WORKER)
            .env_clear()
            .envs(LOCALE_VARIABLES.iter().filter_map(|name| Some((name, std::env::var_os(name)?))))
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
        let commands = FramedWrite::new(commands, LinesCodec::new());
        Ok(Worker { child, commands, events, is_ready: false })
    }
}

impl Worker {
    pub async fn ready(&mut self) -> Result<()> {
        if !self.is_ready {
            self.receive().await?;
        }
        Ok(())
    }

    pub fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    /// Safe to cancel: the rest of the message goes with the next.
    pub async fn send(&mut self, command: &ToWorker<'_>) -> Result<()> {
        let line = serde_json::to_string(command).expect("commands are plain data");
        match self.commands.send(line).await {
            Ok(()) => Ok(()),
            Err(_) => Err(self.cause_of_death().await),
        }
    }

    /// Safe to cancel.
    pub async fn receive(&mut self) -> Result<FromWorker> {
        let event = self.events.next().await;
        // Its first message says so.
        self.is_ready = true;
        match event {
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

    async fn cause_of_death(&mut self) -> Failure {
        match self.child.wait().await {
            Ok(status) if status.code() == Some(OUT_OF_MEMORY) => {
                fault!(Limit, "The script ran out of memory: the limit is 256 MB.")
            }
            Ok(status) => fault!(Unavailable, "The JavaScript engine crashed ({status})."),
            Err(error) => fault!(Unavailable, "The JavaScript engine was lost ({error})."),
        }
    }
}
