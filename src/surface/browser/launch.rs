//! Starting a browser of our own.

use std::ffi::OsString;
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use command_fds::{CommandFdExt, FdMapping};
use serde_json::json;
use tokio::net::unix::pipe;
use tokio::process::{Child, Command};
use tokio::time::timeout;

use super::connection::{Connection, EventHandler, Ignored};
use super::discovery::find_executable;
use super::profile::Profile;
use crate::child::StderrTail;
use crate::failure::{Failure, Result, fault};
use crate::settings::{BrowserSettings, ChildEnvironment, home};

pub(super) const START_LIMIT: Duration = Duration::from_secs(20);
/// Time to write cookies out before it is killed.
pub(super) const QUIT_LIMIT: Duration = Duration::from_millis(1200);
const FLAGS: [&str; 12] = [
    "--no-first-run",
    "--no-default-browser-check",
    "--hide-crash-restore-bubble",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--enable-features=WebMCP,WebMCPTesting",
    // With the first, a page puts off its tasks, and ours, until the frame after each input. The others
    // start a whole renderer for the address bar's suggestions, ahead of our first page.
    "--disable-features=DeferRendererTasksAfterInput,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    // Otherwise a page drops input until it has been drawn, which on a busy machine is after our read.
    "--allow-pre-commit-input",
    "--window-size=1280,900",
];

const HEADLESS_FLAGS: [&str; 2] = [
    "--headless",
    // Pages are told of a mouse, or they would switch off what opens on hover.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

/// A browser that ends with us. It is on a pipe, so it also ends if we are killed.
pub(super) struct Launched {
    child: Child,
    profile: Profile,
}

impl Launched {
    pub fn has_temporary_profile(&self) -> bool {
        self.profile.is_temporary()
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

/// Adds what every browser of ours is started with.
pub(super) fn add_flags(command: &mut Command, profile: &Profile) {
    let flag = |name: &str, path: &Path| OsString::from_iter([name.as_ref(), path.as_os_str()]);
    command.args(FLAGS).arg(flag("--user-data-dir=", profile.folder()));
    command.arg(flag("--disk-cache-dir=", &profile.cache()));
    // On macOS, a home folder with no keychain would bring up a prompt at each start.
    command.args((!home().join("Library/Keychains").exists()).then_some("--use-mock-keychain"));
    // Chromium will not start as root with its sandbox on.
    command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
}

pub(super) fn cannot_start(error: std::io::Error) -> Failure {
    fault!(
        Unavailable,
        "The browser could not be started: {error}. Check CHROME_PATH and JEV_PROFILE."
    )
}

pub(super) async fn did_not_start(stderr: StderrTail) -> Failure {
    fault!(
        Unavailable,
        "The browser did not start. {} Check CHROME_PATH, and that no other browser uses JEV_PROFILE.",
        stderr.finish().await
    )
}

/// Takes the command, which holds the browser's ends of the pipes and has to be dropped for the
/// browser's exit to be seen.
pub(super) fn spawn_on_pipes(
    mut command: Command,
) -> std::io::Result<(Child, pipe::Sender, pipe::Receiver)> {
    let ((their_input, commands), (replies, their_output)) = (std::io::pipe()?, std::io::pipe()?);
    let mappings = vec![
        FdMapping { parent_fd: their_input.into(), child_fd: 3 },
        FdMapping { parent_fd: their_output.into(), child_fd: 4 },
    ];
    command.fd_mappings(mappings).map_err(std::io::Error::other)?;
    let child = command
        .arg("--remote-debugging-pipe")
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .kill_on_drop(true)
        .spawn()?;
    Ok((
        child,
        pipe::Sender::from_owned_fd(commands.into())?,
        pipe::Receiver::from_owned_fd(replies.into())?,
    ))
}

pub(super) async fn on_pipe(
    settings: &BrowserSettings,
    environment: &ChildEnvironment,
    events: Arc<dyn EventHandler>,
) -> Result<(Arc<Connection>, Launched)> {
    let mut command = environment.command(&find_executable(settings)?);
    let profile = match Profile::claim(&settings.profile).map_err(cannot_start)? {
        Some(profile) => profile,
        None => Profile::temporary(&settings.profile).map_err(cannot_start)?,
    };
    add_flags(&mut command, &profile);
    command.arg("--no-startup-window");
    if is_headless(settings, environment) {
        command.args(HEADLESS_FLAGS);
    }
    let (mut child, commands, replies) = spawn_on_pipes(command).map_err(cannot_start)?;
    let stderr = StderrTail::drain(&mut child);
    let connection = Connection::over_pipe(commands, replies, events);
    if !matches!(
        timeout(START_LIMIT, connection.call::<Ignored>("", "Browser.getVersion", json!({}))).await,
        Ok(Ok(_))
    ) {
        connection.close();
        return Err(did_not_start(stderr).await);
    }
    Ok((connection, Launched { child, profile }))
}
