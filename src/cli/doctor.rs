//! `jev-bot doctor`.

use std::io::IsTerminal;
use std::process::ExitCode;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::terminal;
use crate::error::Result;
use crate::settings::{Settings, default_env_file};
use crate::surface::browser::find_executable;
use crate::surface::desktop::{Desktop, DriverProcess, Platform, WindowInfo};

const GRANT: &str = "Run `/Applications/CuaDriver.app/Contents/MacOS/cua-driver permissions grant`";
/// Each permission's name in the driver's report, whether it is essential, and how to get it.
const MAC_NEEDS: [(&str, bool, &str); 2] =
    [("accessibility", true, GRANT), ("screen_recording", false, GRANT)];
const LINUX_NEEDS: [(&str, bool, &str); 2] = [
    ("x11", true, "Set DISPLAY, in the env file if your MCP client clears the environment"),
    ("atspi", true, "Install at-spi2-core, and set DBUS_SESSION_BUS_ADDRESS"),
];

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    /// "connected" or "unusable".
    driver: &'static str,
    driver_version: Option<String>,
    platform: Option<Platform>,
    permissions: serde_json::Map<String, Value>,
    key_configured: bool,
    provider: Option<&'static str>,
    model: Option<String>,
    browser: Option<String>,
    windows: Vec<WindowInfo>,
    /// What is wrong, each with its next step.
    problems: Vec<String>,
}

pub async fn doctor(settings: &Settings) -> Result<ExitCode> {
    let mut report = Report {
        key_configured: settings.jev.is_some(),
        provider: settings.jev.as_ref().map(|jev| jev.provider),
        model: settings.jev.as_ref().map(|jev| jev.model.clone()),
        ..Report::default()
    };
    let desktop = Desktop::new(Arc::new(DriverProcess::new(settings)));
    let usable = report.check_driver(&desktop).await.unwrap_or_else(|error| {
        report
            .problems
            .push(error.message.replace(" Run `jev-bot doctor`.", " Run `cua-driver doctor`."));
        false
    });
    desktop.close().await;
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
    async fn check_driver(&mut self, desktop: &Desktop) -> Result<bool> {
        let profile = desktop.profile().await?;
        let needs = if profile.is_mac() { MAC_NEEDS } else { LINUX_NEEDS };
        (self.driver_version, self.platform) = (Some(profile.version), Some(profile.platform));
        let (granted, mut usable) = (desktop.permissions().await?, true);
        for (name, essential, remedy) in needs {
            self.permissions.insert(name.into(), granted[name].clone());
            if granted[name] != true {
                self.problems.push(format!("The driver has no {name} access. {remedy}."));
                usable &= !essential;
            }
        }
        self.windows =
            desktop.windows(None).await?.into_iter().filter(WindowInfo::is_real).collect();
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
        write!(f, "Windows      {}", self.windows.len())?;
        self.windows.iter().try_for_each(|window| write!(f, "\n  {}", window.line()))?;
        self.problems.iter().try_for_each(|problem| write!(f, "\n\n! {problem}"))
    }
}
