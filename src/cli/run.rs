//! `jev-bot run`: flags in, a live log and an exit status out.

use std::path::PathBuf;
use std::process::ExitCode;

use async_trait::async_trait;

use super::terminal::{self, Prompt};
use crate::act::{Concern, Expect, MAX_STEPS, Step, Supply};
use crate::error::{Result, bail, fault};
use crate::run::{Console, Options, Place, Runner, Work, start_url};
use crate::settings::{BrowserChoice, Settings};
use crate::surface::browser::parse_url;

const EXAMPLES: &str = "\
Examples:
  jev-bot run 'On wikipedia.org, search for Alan Turing and open his article' --expect-url Alan_Turing
  jev-bot run --url example.com --goal 'Log in and open Settings' --value user=ada --secret-env SITE_PASSWORD
  jev-bot run --app TextEdit 'Make the text bold'

Exit status: 0 done and passed, 2 incomplete or not passed, 1 fatal or usage error.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    /// One thing to do, or a JSON array of them. With none, a terminal prompts for them
    #[arg(conflicts_with_all = ["goal", "commands"])]
    request: Option<String>,
    /// Start at this page [default: the first URL in the request]
    #[arg(long, conflicts_with = "app")]
    url: Option<String>,
    /// Work in this native app
    #[arg(long, value_name = "NAME")]
    app: Option<String>,
    /// A larger goal, which OpenRouter first splits into commands
    #[arg(long, conflicts_with = "commands")]
    goal: Option<String>,
    /// A JSON array of up to 20 commands, run in order
    #[arg(long, value_name = "JSON")]
    commands: Option<String>,
    /// Text that may be typed (repeatable)
    #[arg(long, allow_hyphen_values = true)]
    text: Vec<String>,
    /// Named text that may be typed. One named like a password is a secret (repeatable)
    #[arg(long, value_name = "NAME=TEXT", allow_hyphen_values = true)]
    value: Vec<String>,
    /// Text for password fields only, never shown or sent to a model (repeatable)
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    secret: Vec<String>,
    /// A secret from an environment variable, which other users cannot see (repeatable)
    #[arg(long, value_name = "[NAME=]VARIABLE")]
    secret_env: Vec<String>,
    /// Fail unless the final state shows this text
    #[arg(long, value_name = "TEXT")]
    expect_text: Option<String>,
    /// Fail unless the final URL contains this
    #[arg(long, value_name = "TEXT", conflicts_with = "app")]
    expect_url: Option<String>,
    /// Decisions allowed for each command, up to 100
    #[arg(long, value_name = "N", default_value_t = 20)]
    max_steps: usize,
    /// A step with less confidence than this needs consent
    #[arg(long, value_name = "0..1", default_value_t = 0.55)]
    min_confidence: f64,
    /// auto, yours, own or host:port [default: JEV_BROWSER]
    #[arg(long)]
    browser: Option<BrowserChoice>,
    /// Show no browser window
    #[arg(long, conflicts_with = "headed")]
    headless: bool,
    /// Show the browser window, whatever JEV_HEADLESS says
    #[arg(long)]
    headed: bool,
    /// Close the tab, and our own window, at the end
    #[arg(long)]
    close: bool,
    /// Let macOS bring the app forward for input that needs it
    #[arg(long)]
    foreground: bool,
    /// Consent to commitments and shaky steps without being asked
    #[arg(long, short)]
    yes: bool,
    /// Also write every step, with its request and answer, to this JSON file
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Also save the final screenshot to this file
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Where each run's folder goes
    #[arg(long, value_name = "DIR", default_value = "runs")]
    out: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Flags {
    fn work(&self) -> Result<Option<Work>> {
        let listed = self
            .commands
            .as_ref()
            .or(self.request.as_ref().filter(|request| request.trim_start().starts_with("[\"")));
        let work = match (listed, &self.goal, &self.request) {
            (Some(json), ..) => Work::Commands(serde_json::from_str(json).map_err(|_| fault!(InvalidArgument, "The commands must be a JSON array of strings, such as '[\"Open the cart\", \"Check out\"]'."))?),
            (_, Some(goal), _) => Work::Goal(goal.clone()),
            (_, _, Some(request)) => Work::Commands(vec![request.clone()]),
            _ => return Ok(None),
        };
        work.validate().map(|()| Some(work))
    }

    fn place(&self, work: &Work, guesses: bool) -> Result<Place> {
        match (&self.app, &self.url) {
            (Some(app), _) => Ok(Place::App(app.clone())),
            (_, Some(url)) => parse_url(url).map(Place::Page),
            _ => start_url(&work.title(), guesses).map(Place::Page).ok_or_else(|| {
                fault!(
                    InvalidArgument,
                    "Say where to work: --url URL, --app NAME, or a URL in the request."
                )
            }),
        }
    }

    fn supplies(&self, settings: &mut Settings) -> Result<Vec<Supply>> {
        let mut supplies: Vec<_> =
            self.text.iter().map(|text| Supply::value(None, text.clone())).collect();
        supplies.extend(self.value.iter().map(|value| match value.split_once('=') {
            Some((name, text)) if !name.contains(['?', '/']) => {
                Supply::value(Some(name.trim().into()), text.into())
            }
            _ => Supply::value(None, value.clone()),
        }));
        supplies
            .extend(self.secret.iter().map(|text| Supply::secret("password".into(), text.clone())));
        for given in &self.secret_env {
            let (name, variable) = given.split_once('=').unwrap_or(("password", given));
            // Someone may give the secret itself by mistake, so the name is not repeated.
            let text = std::env::var(variable).map_err(|_| {
                fault!(
                    InvalidArgument,
                    "A variable named by --secret-env is not set. Export it, and pass its name."
                )
            })?;
            settings.children.withhold(variable);
            supplies.push(Supply::secret(name.into(), text));
        }
        if supplies.iter().any(|supply| supply.secret && supply.text.is_empty()) {
            bail!(InvalidArgument, "A secret is empty. Check the variable that it came from.");
        }
        Ok(supplies)
    }

    fn options(&self, settings: &mut Settings) -> Result<Options> {
        if !(1..=MAX_STEPS).contains(&self.max_steps) || !(0.0..=1.0).contains(&self.min_confidence)
        {
            bail!(
                InvalidArgument,
                "--max-steps goes from 1 to {MAX_STEPS}, and --min-confidence from 0 to 1."
            );
        }
        let text =
            self.expect_text.clone().map(|text| Expect { text: Some(text), ..Expect::default() });
        let url = self.expect_url.clone().map(|url| Expect { url: Some(url), ..Expect::default() });
        let expectations: Vec<_> = text.into_iter().chain(url).collect();
        expectations.iter().try_for_each(Expect::validate)?;
        let browser = &mut settings.browser;
        browser.choice = self.browser.clone().unwrap_or(browser.choice.clone());
        browser.headless = self.headless || (browser.headless && !self.headed);
        browser.outlive = !self.close;
        Ok(Options {
            supplies: self.supplies(settings)?,
            expectations,
            max_steps: self.max_steps,
            min_confidence: self.min_confidence,
            foreground: self.foreground,
            out: self.out.clone(),
            trace: self.trace.clone(),
            screenshot: self.screenshot.clone(),
        })
    }
}

/// The log goes to stderr when stdout is for JSON.
#[async_trait]
impl Console for Flags {
    fn log(&self, line: &str) {
        if self.json { eprintln!("{line}") } else { terminal::print(line) }
    }

    async fn consents(&self, step: &Step, concern: Concern) -> bool {
        let why = match concern {
            Concern::Commitment => "This may buy, send, delete or discard".into(),
            Concern::LowConfidence => format!("Jev's confidence is only {:.2}", step.confidence),
        };
        self.yes
            || (terminal::is_interactive()
                && terminal::ask_yes_or_no(&format!("{why}: {}. Go ahead?", step.summary())).await)
    }
}

pub async fn run(flags: Flags, mut settings: Settings) -> Result<ExitCode> {
    let (options, mut given) = (flags.options(&mut settings)?, flags.work()?);
    let prompts = given.is_none();
    if prompts && !terminal::is_interactive() {
        bail!(
            InvalidArgument,
            "Say what to do: a request, --goal or --commands. `jev-bot run --help` has examples."
        );
    }
    let has_secrets = options.supplies.iter().any(|supply| supply.secret);
    let mut runner = Runner::new(&settings, options, &flags);
    let (mut prompt, mut place, mut status) = (Prompt::default(), None, Ok(0));
    while status.is_ok() {
        let typed = async { Some(Work::Commands(vec![prompt.line("run> ").await?])) };
        let Some(work) = (if prompts { typed.await } else { given.take() }) else { break };
        let interrupted = terminal::interruption();
        let _stop_listening = interrupted.drop_guard_ref();
        let running = async {
            work.validate()?;
            let start = flags
                .place(&work, place.is_none() && !has_secrets)
                .or_else(|error| place.take().ok_or(error))?;
            let summary = runner.run(&work, place.insert(start), &interrupted).await?;
            if flags.json {
                terminal::print(&summary.to_string());
            }
            Ok(summary["exitCode"].as_u64().map_or(1, |code| code as u8))
        };
        status = running.await;
    }
    runner.finish(flags.close).await;
    status.map(ExitCode::from)
}
