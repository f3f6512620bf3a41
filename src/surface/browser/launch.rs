//! Starting a browser of our own.

use std::fs::{DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use command_fds::{CommandFdExt, FdMapping};
use serde_json::json;
use tempfile::TempDir;
use tokio::net::unix::pipe;
use tokio::process::{Child, Command};
use tokio::time::timeout;

use super::connection::{Connection, Ignored};
use super::discovery::{PORT_FILE, find_executable, profile_endpoint};
use super::events::Events;
use crate::child::StderrTail;
use crate::error::{Error, Result, bail, fault};
use crate::settings::{BrowserSettings, ChildEnvironment};

const START_LIMIT: Duration = Duration::from_secs(20);
/// Time to write cookies out before it is killed.
const QUIT_LIMIT: Duration = Duration::from_millis(1200);
const LOCK_FILE: &str = "jev-bot.lock";
const FLAGS: [&str; 11] = [
    "--no-first-run",
    "--no-default-browser-check",
    "--hide-crash-restore-bubble",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--enable-features=WebMCPTesting",
    // Otherwise the page puts off its tasks, and ours, until the frame after each input.
    "--disable-features=DeferRendererTasksAfterInput",
    "--window-size=1280,900",
];

const HEADLESS_FLAGS: [&str; 2] = [
    "--headless",
    // Pages are told of a mouse, or they would switch off what opens on hover.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

/// Autofill would keep what a script types, offer it under the next field for an arrow key to
/// take, and hold up each input while it looks. The user can turn it on again.
const FIRST_PREFERENCES: &str = r#"{
    "autofill": {"profile_enabled": false, "credit_card_enabled": false},
    "credentials_enable_service": false
}"#;

/// A browser that ends with us. It is on a pipe, so it also ends if we are killed.
pub(super) struct Launched {
    child: Child,
    temporary_profile: Option<TempDir>,
    _lock: File,
}

impl Launched {
    pub fn has_temporary_profile(&self) -> bool {
        self.temporary_profile.is_some()
    }

    pub async fn quit(mut self, connection: &Connection) {
        connection.notify("", "Browser.close", json!({}));
        if timeout(QUIT_LIMIT, self.child.wait()).await.is_err() {
            let _ = self.child.kill().await;
        }
    }
}

pub(super) fn is_headless(settings: &BrowserSettings, environment: &ChildEnvironment) -> bool {
    let has_display = std::env::consts::OS == "macos"
        || environment.has("DISPLAY")
        || environment.has("WAYLAND_DISPLAY");
    settings.headless || !has_display
}

fn command(
    settings: &BrowserSettings,
    environment: &ChildEnvironment,
    profile: &Path,
) -> Result<Command> {
    let mut command = environment.command(&find_executable(settings)?);
    prepare_if_new(profile).map_err(cannot_start)?;
    let mut data_dir = std::ffi::OsString::from("--user-data-dir=");
    data_dir.push(profile);
    command.args(FLAGS).arg(data_dir).stdin(Stdio::null()).stdout(Stdio::null());
    if is_headless(settings, environment) {
        command.args(HEADLESS_FLAGS);
    }
    // Chromium will not start as root with its sandbox on.
    command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    Ok(command)
}

fn prepare_if_new(profile: &Path) -> std::io::Result<()> {
    let folder = profile.join("Default");
    if folder.exists() {
        return Ok(());
    }
    DirBuilder::new().mode(0o700).create(&folder)?;
    std::fs::write(folder.join("Preferences"), FIRST_PREFERENCES)
}

fn cannot_start(error: std::io::Error) -> Error {
    fault!(
        Unavailable,
        "The browser could not be started: {error}. Check CHROME_PATH and JEV_PROFILE."
    )
}

/// The lock on `profile`, or `None` while another process holds it.
fn claim(profile: &Path) -> std::io::Result<Option<File>> {
    DirBuilder::new().recursive(true).mode(0o700).create(profile)?;
    let lock = File::create(profile.join(LOCK_FILE))?;
    Ok(lock.try_lock().is_ok().then_some(lock))
}

/// Inside the profile, so that it is as private, and so that one left by a killed server is found.
fn temporary_profile(profile: &Path) -> std::io::Result<(TempDir, File)> {
    let parent = profile.join("jev-bot-temporary");
    std::fs::create_dir_all(&parent)?;
    let one_at_a_time = File::open(&parent)?;
    one_at_a_time.lock()?;
    for abandoned in std::fs::read_dir(&parent)?.flatten().map(|entry| entry.path()) {
        if let Ok(Some(_lock)) = claim(&abandoned) {
            let _ = std::fs::remove_dir_all(&abandoned);
        }
    }
    let folder = TempDir::new_in(&parent)?;
    let lock = claim(folder.path())?.ok_or(std::io::ErrorKind::ResourceBusy)?;
    Ok((folder, lock))
}

pub(super) async fn on_pipe(
    settings: &BrowserSettings,
    environment: &ChildEnvironment,
    events: Events,
) -> Result<(Arc<Connection>, Launched)> {
    let (temporary_profile, lock) = match claim(&settings.profile).map_err(cannot_start)? {
        Some(lock) => (None, lock),
        None => temporary_profile(&settings.profile)
            .map(|(folder, lock)| (Some(folder), lock))
            .map_err(cannot_start)?,
    };
    let mut command = command(
        settings,
        environment,
        temporary_profile.as_ref().map_or(&settings.profile, |folder| folder.path()),
    )?;
    let spawn = move || {
        let ((their_input, commands), (replies, their_output)) =
            (std::io::pipe()?, std::io::pipe()?);
        let mappings = vec![
            FdMapping { parent_fd: their_input.into(), child_fd: 3 },
            FdMapping { parent_fd: their_output.into(), child_fd: 4 },
        ];
        command.fd_mappings(mappings).map_err(std::io::Error::other)?;
        let child = command
            .args(["--remote-debugging-pipe", "--no-startup-window"])
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;
        Ok((
            child,
            pipe::Sender::from_owned_fd(commands.into())?,
            pipe::Receiver::from_owned_fd(replies.into())?,
        ))
    };
    // The command holds the browser's ends of the pipes, and must go for its exit to be seen.
    let (mut child, commands, replies) = { spawn }().map_err(cannot_start)?;
    let stderr = StderrTail::drain(&mut child);
    let connection = Connection::over_pipe(commands, replies, events);
    if !matches!(
        timeout(START_LIMIT, connection.call::<Ignored>("", "Browser.getVersion", json!({}))).await,
        Ok(Ok(_))
    ) {
        connection.close();
        bail!(
            Unavailable,
            "The browser did not start. {} Check CHROME_PATH, and that no other browser uses JEV_PROFILE.",
            stderr.finish().await
        );
    }
    Ok((connection, Launched { child, temporary_profile, _lock: lock }))
}

/// Starts a window that stays open after we exit, and returns its WebSocket. `None` when
/// another process has the profile.
pub(super) async fn to_outlive_us(
    settings: &BrowserSettings,
    environment: &ChildEnvironment,
) -> Result<Option<String>> {
    let Some(_lock) = claim(&settings.profile).map_err(cannot_start)? else { return Ok(None) };
    let _ = std::fs::remove_file(settings.profile.join(PORT_FILE));
    let mut command = command(settings, environment, &settings.profile)?;
    // With a first window it quits, and closes its port, when the user closes the last one.
    let mut child = command
        .args(["--remote-debugging-port=0", "about:blank"])
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()
        .map_err(cannot_start)?;
    let appears = async {
        while matches!(child.try_wait(), Ok(None)) {
            if let Some(endpoint) = profile_endpoint(&settings.profile).await {
                return Some(endpoint);
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        None
    };
    match timeout(START_LIMIT, appears).await {
        Ok(Some(endpoint)) => Ok(Some(endpoint)),
        _ => {
            let _ = child.start_kill();
            bail!(
                Unavailable,
                "The browser did not start. Check CHROME_PATH, and that no other browser uses JEV_PROFILE."
            )
        }
    }
}
