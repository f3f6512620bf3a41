//! The command line.

mod arguments;
mod doctor;
mod js;
mod run;
mod self_test;
mod serve;
mod stdio;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use tracing_subscriber::filter::{EnvFilter, filter_fn};
use tracing_subscriber::prelude::*;

use crate::failure::{Result, fault};
use crate::session::Session;
use crate::settings::Settings;

const EXAMPLES: &str = "\
Examples:
  codex mcp add jev-bot -- \"$(command -v jev-bot)\"
  jev-bot doctor
  jev-bot js -e 'await cua.getState()'
  jev-bot run --url wikipedia.org 'Search for Alan Turing and open his article'";

/// Control native apps and browser tabs. With no command, serves MCP on stdio.
#[derive(Parser)]
#[command(name = "jev-bot", version, after_help = EXAMPLES)]
struct Cli {
    /// Read settings from this file [default: ~/.config/jev-bot/.env]
    #[arg(long, global = true, value_name = "PATH")]
    env_file: Option<PathBuf>,
    /// Record each `act` call, with a report, in this folder
    #[arg(long, value_name = "DIR")]
    trace: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Check the driver, permissions, key and browser. Sends no model request
    Doctor(doctor::Flags),
    /// Run JavaScript as the `js` tool does
    Js(js::Flags),
    /// Work toward a goal with no agent, and write a report
    Run(Box<run::Flags>),
    /// Print the script API as TypeScript declarations
    Types,
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    match run_command() {
        Ok(status) if status == ExitCode::SUCCESS && terminal::has_lost_output() => {
            ExitCode::FAILURE
        }
        Ok(status) => status,
        Err(error) => {
            terminal::print_error(&format!("jev-bot: {error}"));
            ExitCode::FAILURE
        }
    }
}

fn run_command() -> crate::error::Result<ExitCode> {
    let cli = match Cli::try_parse_from(arguments::given()) {
        Ok(cli) => cli,
        // Not clap's own status of 2, which `run` gives to an unfinished goal.
        Err(usage) => {
            return Ok(ExitCode::from(u8::from(usage.print().is_err() || usage.use_stderr())));
        }
    };
    // Which of a run's values are secrets is not known until their fields have been seen.
    if matches!(cli.command, Some(Command::Run(_))) {
        arguments::hide();
    }
    let settings = || Settings::load(cli.env_file.as_deref()).inspect(start_logging);
    let session =
        || Result::<_>::Ok(Session::builder(settings()?).trace(cli.trace.clone()).build());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| fault!(Unavailable, "Cannot start: {error}."))?;
    let status = runtime.block_on(async {
        match cli.command {
            None => serve::serve(session()?).await,
            Some(Command::Doctor(flags)) if flags.self_test => self_test::self_test(settings()?).await,
            Some(Command::Doctor(_)) => doctor::doctor(&settings()?).await,
            Some(Command::Js(flags)) => js::js(flags, session()?).await,
            Some(Command::Run(_)) if cli.trace.is_some() => Err(fault!(
                InvalidArgument,
                "--trace before `run` has no meaning, since every run is recorded. `run --out DIR` says where."
            )),
            Some(Command::Run(flags)) => run::run(*flags, settings()?).await,
            Some(Command::Types) => Ok(terminal::print_last(crate::api::declarations().trim_end())),
            Some(Command::Completions { shell }) => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "jev-bot", &mut script);
                Ok(terminal::print_last(&String::from_utf8_lossy(&script)))
            }
        }
    });
    // A thread that is blocked reading the terminal must not keep us alive.
    runtime.shutdown_background();
    Ok(status?)
}

/// Only our own events are logged: libraries log whole messages, typed passwords included.
fn start_logging(settings: &Settings) {
    let filter = EnvFilter::new(settings.log_filter.as_deref().unwrap_or("warn"));
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_ansi(false);
    // The report of a failed write would go to the same stream, and panic.
    let lines = lines.log_internal_errors(false);
    let ours = filter_fn(|event| event.target().starts_with("jev_bot"));
    tracing_subscriber::registry().with(filter).with(lines.with_filter(ours)).init();
}
