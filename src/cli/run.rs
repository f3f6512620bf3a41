//! `jev-bot run`: flags in, a live log and an exit status out.

use std::path::PathBuf;
use std::process::ExitCode;

use async_trait::async_trait;

use super::arguments;
use super::terminal::{self, Prompt};
use crate::act::{Concern, Consent, GivenText, Goal, MAX_STEPS, Threshold};
use crate::event::Step;
use crate::failure::{Result, bail, fault};
use crate::run::{Log, Options, Runner, Start, UNRECORDED, Work, start_url};
use crate::settings::{BrowserChoice, Settings};
use crate::ui::{Expect, parse_url};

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
    /// Start at this page [default: the site that the request names]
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
    /// A secret from an environment variable, which stays out of the shell's history (repeatable)
    #[arg(long, value_name = "[NAME=]VARIABLE")]
    secret_env: Vec<String>,
    /// End once these whole words are shown, and fail if they never are
    #[arg(long, value_name = "TEXT")]
    expect_text: Option<String>,
    /// End once the URL has these whole segments, and fail if it never does
    #[arg(long, value_name = "TEXT", conflicts_with = "app")]
    expect_url: Option<String>,
    /// Decisions allowed for each command, up to 100
    #[arg(long, value_name = "N", default_value_t = 20)]
    max_steps: usize,
    /// A step with less confidence than this needs consent [default: 0.55, or 0.3 if it can be undone]
    #[arg(long, value_name = "0..1")]
    min_confidence: Option<f64>,
    /// Where Jev would hand off, ask the chat model (OPENROUTER_MODEL) for that step
    #[arg(long)]
    fallback: bool,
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
        let is_list = |request: &&String| {
            request
                .trim_start()
                .strip_prefix('[')
                .is_some_and(|it| it.trim_start().starts_with('"'))
        };
        let listed = self.commands.as_ref().or(self.request.as_ref().filter(is_list));
        let work = match (listed, &self.goal, &self.request) {
            (Some(json), ..) => Work::Commands(serde_json::from_str(json).map_err(|_| fault!(InvalidArgument, "The commands must be a JSON array of strings, such as '[\"Open the cart\", \"Check out\"]'."))?),
            (_, Some(goal), _) => Work::Goal(goal.clone()),
            (_, _, Some(request)) => Work::Commands(vec![request.clone()]),
            _ => return Ok(None),
        };
        work.validate().map(|()| Some(work))
    }

    /// `previous` is where the last request from the prompt began.
    fn place(&self, work: &Work, has_secret: bool, previous: Option<Start>) -> Result<Start> {
        match (&self.app, &self.url) {
            (Some(app), _) => Ok(Start::App(app.clone())),
            (_, Some(url)) => parse_url(url).map(Start::Page),
            _ => match (start_url(&work.title(), has_secret), previous) {
                (Ok(Some(url)), _) => Ok(Start::Page(url)),
                (_, Some(previous)) => Ok(previous),
                (Err(doubt), None) => Err(doubt),
                (Ok(None), None) => bail!(
                    InvalidArgument,
                    "Say where to work: --url URL, --app NAME, or a URL in the request."
                ),
            },
        }
    }

    fn texts(&self, settings: &mut Settings) -> Result<Vec<GivenText>> {
        let mut texts: Vec<_> =
            self.text.iter().map(|text| GivenText::value(None, text.clone())).collect();
        texts.extend(self.value.iter().map(|value| match value.split_once('=') {
            Some((name, text)) if !is_address(name) => {
                GivenText::value(Some(name.trim().into()), text.into())
            }
            _ => GivenText::value(None, value.clone()),
        }));
        texts.extend(
            self.secret.iter().map(|text| GivenText::secret("password".into(), text.clone())),
        );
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
            texts.push(GivenText::secret(name.into(), text));
        }
        if texts.iter().any(|given| given.is_secret() && given.text.is_empty()) {
            bail!(InvalidArgument, "A secret is empty. Check the variable that it came from.");
        }
        Ok(texts)
    }

    fn options(&self, settings: &mut Settings) -> Result<Options> {
        if self.fallback && settings.chat_decider.is_none() {
            bail!(
                InvalidArgument,
                "--fallback needs OPENROUTER_API_KEY, or another chat server's address in OPENROUTER_BASE_URL."
            );
        }
        let threshold = self.min_confidence.map_or(Threshold::UNATTENDED, Threshold::always);
        if !Goal::has_usable_limits(self.max_steps, threshold) {
            bail!(
                InvalidArgument,
                "--max-steps goes from 1 to {MAX_STEPS}, and --min-confidence from 0 to 1."
            );
        }
        let (text, url) = (self.expect_text.clone(), self.expect_url.clone());
        let expect =
            (text.is_some() || url.is_some()).then(|| Expect { text, url, ..Expect::default() });
        if let Some(expect) = &expect {
            expect.validate()?;
        }
        let browser = &mut settings.browser;
        browser.choice = self.browser.clone().unwrap_or(browser.choice.clone());
        browser.headless = self.headless || (browser.headless && !self.headed);
        browser.outlive = !self.close;
        Ok(Options {
            texts: self.texts(settings)?,
            expect,
            max_steps: self.max_steps,
            threshold,
            fallback: self.fallback,
            foreground: self.foreground,
            out: self.out.clone(),
            trace: self.trace.clone(),
            screenshot: self.screenshot.clone(),
        })
    }
}

/// Whether what comes before an `=` is the start of a URL, and not a name such as "Date (d/m/y)".
fn is_address(name: &str) -> bool {
    let has_query = name.split_once('?').is_some_and(|(_, rest)| !rest.is_empty());
    name.contains("://") || name.starts_with('/') || (has_query && !name.contains(' '))
}

#[async_trait]
impl Consent for Flags {
    async fn allows(&self, step: &Step, concern: Concern) -> bool {
        let why = match concern {
            Concern::Commitment => "This may buy, send, delete or discard".into(),
            Concern::LowConfidence(confidence) => {
                format!("Jev's confidence is only {confidence:.2}")
            }
        };
        self.yes
            || (terminal::is_interactive()
                && terminal::ask_yes_or_no(&format!("{why}: {}. Go ahead?", step.summary())).await)
    }
}

pub async fn run(flags: Flags, mut settings: Settings) -> Result<ExitCode> {
    arguments::withhold(&mut settings);
    let (options, mut given) = (flags.options(&mut settings)?, flags.work()?);
    let prompts = given.is_none();
    if prompts && !terminal::is_interactive() {
        bail!(
            InvalidArgument,
            "Say what to do: a request, --goal or --commands. `jev-bot run --help` has examples."
        );
    }
    // The log goes to stderr when stdout is for JSON.
    let log = Log::new(if flags.json { terminal::print_error } else { terminal::print });
    let mut runner = Runner::new(&settings, options, &flags, log);
    let (mut prompt, mut place, mut status) = (Prompt::default(), None, Ok(0));
    while status.is_ok() {
        let typed = async { Some(Work::Commands(vec![prompt.line("run> ").await?])) };
        let Some(work) = (if prompts { typed.await } else { given.take() }) else { break };
        let interrupted = terminal::interruption();
        let _stop_listening = interrupted.drop_guard_ref();
        let running = async {
            work.validate()?;
            let start = flags.place(&work, runner.take_secrets(&work), place.take())?;
            let (exit_code, result) = runner.run(&work, place.insert(start), &interrupted).await?;
            if flags.json {
                terminal::print(&result.to_string());
            }
            Ok(exit_code)
        };
        status = running.await;
    }
    runner.finish(flags.close).await;
    status.map(|status| {
        ExitCode::from(if status == 0 && terminal::has_lost_output() { UNRECORDED } else { status })
    })
}
