//! `jev-bot doctor`.

use std::io::IsTerminal;
use std::process::ExitCode;

use serde::Serialize;
use serde_json::Value;

use super::terminal;
use crate::api::place_line;
use crate::executor::{Executor, Platform, WindowInfo, find_executable};
use crate::failure::Result;
use crate::settings::{AccessSettings, Settings, default_env_file};
use crate::ui::text::excerpt;

const MAC_GRANT: &str =
    "Run `/Applications/CuaDriver.app/Contents/MacOS/cua-driver permissions grant`";
/// Each permission's name, whether it is essential, and how to get it. The macOS driver answers
/// nothing until it has the first two.
const MAC_NEEDS: [(&str, bool, &str); 3] = [
    ("accessibility", true, "and switch CuaDriver on under Accessibility"),
    ("screen_recording", true, "and switch CuaDriver on under Screen Recording"),
    (
        "direct_capture",
        false,
        "and choose Allow. Until then screenshots, double clicks and drags may fail",
    ),
];
const LINUX_NEEDS: [(&str, bool, &str); 2] = [
    ("x11", true, "Set DISPLAY, in the env file if your MCP client clears the environment"),
    ("atspi", true, "Install at-spi2-core, and set DBUS_SESSION_BUS_ADDRESS"),
];

#[derive(clap::Args)]
pub struct Flags {
    /// Use a calculator and a new, temporary document, and print a report that is safe to share
    #[arg(long)]
    pub self_test: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    /// "connected" or "unusable".
    driver: &'static str,
    driver_version: Option<String>,
    driver_tested: Option<bool>,
    platform: Option<Platform>,
    permissions: serde_json::Map<String, Value>,
    key_configured: bool,
    provider: Option<&'static str>,
    model: Option<String>,
    browser: Option<String>,
    guards: Guards,
    windows: Vec<WindowInfo>,
    /// What is wrong, each with its next step.
    problems: Vec<String>,
}

/// What `JEV_ALLOW_FILES`, `JEV_ALLOW_APPS` and `JEV_ONLY` come to.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Guards {
    allow_files: Vec<String>,
    allow_apps: Vec<String>,
    only: Vec<String>,
    /// The same in words, each with its setting.
    in_force: [String; 3],
}

impl Guards {
    fn new(AccessSettings { files, apps, only, .. }: &AccessSettings) -> Self {
        let files: Vec<_> = files.iter().map(|folder| folder.display().to_string()).collect();
        let but = |allowed: &[String]| match allowed {
            [] => String::new(),
            _ => format!(", but for {}", allowed.join(", ")),
        };
        let in_force = [
            format!(
                "MCP clients are refused hidden files and system secrets{} (JEV_ALLOW_FILES)",
                but(&files)
            ),
            match apps.iter().any(|app| app == "*") {
                true => "MCP clients may use every kind of app (JEV_ALLOW_APPS)".into(),
                false => format!(
                    "MCP clients are refused terminals, password managers and privacy prompts{} (JEV_ALLOW_APPS)",
                    but(apps)
                ),
            },
            match only.is_empty() {
                true => "All other apps and sites are allowed (JEV_ONLY)".into(),
                false => format!("Everything is refused{} (JEV_ONLY)", but(only)),
            },
        ];
        Self { allow_files: files, allow_apps: apps.clone(), only: only.clone(), in_force }
    }
}

pub async fn doctor(settings: &Settings) -> Result<ExitCode> {
    let mut report = Report {
        key_configured: settings.jev.is_some(),
        provider: settings.jev.as_ref().map(|jev| jev.provider),
        model: settings.jev.as_ref().map(|jev| jev.model.clone()),
        guards: Guards::new(&settings.access),
        ..Report::default()
    };
    let mut executor = Executor::new(settings, None);
    let usable = report.check_driver(&executor).await.unwrap_or_else(|failure| {
        report.problems.push(failure.message);
        false
    });
    executor.close().await;
    report.driver = if usable { "connected" } else { "unusable" };
    if !report.key_configured {
        let file = settings.env_file.clone().unwrap_or_else(default_env_file);
        report.problems.push(format!(
            "Jev has no key, so act and free descriptions won't work. Put TYPESAFE_API_KEY in {}.",
            file.display()
        ));
    }
    match find_executable(&settings.browser) {
        Ok(path) => report.browser = Some(path.display().to_string()),
        Err(error) => report.problems.push(error.message),
    }
    let as_json = || serde_json::to_string_pretty(&report).expect("plain data");
    terminal::print(&if std::io::stdout().is_terminal() { report.to_string() } else { as_json() });
    Ok(if usable { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Report {
    async fn check_driver(&mut self, executor: &Executor) -> Result<bool> {
        let profile = executor.driver_profile().await?;
        let needs = if profile.is_mac() { &MAC_NEEDS[..] } else { &LINUX_NEEDS };
        let grant = if profile.is_mac() { format!("{MAC_GRANT} ") } else { String::new() };
        if !profile.is_tested() {
            self.problems.push(format!(
                "Cua Driver {} is untested with jev-bot, which is written for 0.37.0. `jev-bot doctor --self-test` tries it.",
                excerpt(&profile.version)
            ));
        }
        (self.driver_tested, self.platform) = (Some(profile.is_tested()), Some(profile.platform));
        self.driver_version = Some(profile.version);
        let (granted, mut usable) = (executor.driver_permissions().await?, true);
        for &(name, essential, remedy) in needs {
            // An old driver has no record of the third consent.
            let Some(answer) = granted.get(name).or(essential.then_some(&Value::Null)) else {
                continue;
            };
            self.permissions.insert(name.into(), answer.clone());
            if granted[name] != true {
                self.problems.push(format!("The driver has no {name} access. {grant}{remedy}."));
                usable &= !essential;
            }
        }
        self.windows = executor
            .windows_and_apps(false)
            .await?
            .0
            .into_iter()
            .filter(WindowInfo::is_real)
            .collect();
        Ok(usable)
    }
}

impl std::fmt::Display for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let permissions: Vec<_> = self
            .permissions
            .iter()
            .map(|(name, granted)| {
                format!("{name} {}", if *granted == true { "yes" } else { "NO" })
            })
            .collect();
        let key = self
            .provider
            .zip(self.model.as_ref())
            .map(|(provider, model)| format!("set for {provider}, model {model} (not tested)"));
        writeln!(
            f,
            "Driver       {} {}",
            self.driver,
            self.driver_version.as_deref().unwrap_or_default()
        )?;
        writeln!(
            f,
            "Permissions  {}",
            if permissions.is_empty() { "unknown".into() } else { permissions.join(", ") }
        )?;
        writeln!(f, "Key          {}", key.as_deref().unwrap_or("not set"))?;
        writeln!(f, "Browser      {}", self.browser.as_deref().unwrap_or("not found"))?;
        writeln!(f, "Guards       {}", self.guards.in_force.join("\n             "))?;
        write!(f, "Windows      {}", self.windows.len())?;
        self.windows
            .iter()
            .try_for_each(|window| write!(f, "\n  {}", place_line(&window.place())))?;
        self.problems.iter().try_for_each(|problem| write!(f, "\n\n! {problem}"))
    }
}
