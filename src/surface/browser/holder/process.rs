//! The holder's own process. It ends when its browser does.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use futures::{SinkExt, StreamExt};
use serde_json::json;
use tempfile::TempDir;
use tokio::net::UnixListener;
use tokio::process::Command;
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::timeout;

use super::protocol::{Report, socket_link};
use super::relay::relay;
use crate::child::StderrTail;
use crate::failure::Result;
use crate::surface::browser::connection::{reader, writer};
use crate::surface::browser::launch::{
    QUIT_LIMIT, START_LIMIT, add_flags, cannot_start, did_not_start, spawn_on_pipes,
};
use crate::surface::browser::profile::Profile;

/// Takes the browser's program and its profile from the arguments.
pub fn hold_browser() -> ! {
    // Closing the terminal that began the run must not close the window.
    let _ = rustix::process::setsid();
    let arguments: Vec<PathBuf> = std::env::args_os().skip(2).map(Into::into).collect();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let ([browser, profile], Ok(runtime)) = (&arguments[..], runtime) else {
        std::process::exit(1)
    };
    if let Err(failure) = runtime.block_on(hold(browser, profile)) {
        report(&Report::Failed(failure.message));
    }
    std::process::exit(0)
}

fn report(report: &Report) {
    let _ = writeln!(std::io::stdout(), "{}", json!(report));
}

async fn hold(browser: &Path, folder: &Path) -> Result<()> {
    let Some(profile) = Profile::claim(folder).map_err(cannot_start)? else {
        report(&Report::ProfileInUse);
        return Ok(());
    };
    let mut terminated = signal(SignalKind::terminate()).map_err(cannot_start)?;
    let socket = Socket::open(folder).map_err(cannot_start)?;
    let mut command = Command::new(browser);
    add_flags(&mut command, &profile);
    // With a first window, it quits when the user closes the last one.
    command.arg("about:blank");
    let (mut child, commands, replies) = spawn_on_pipes(command).map_err(cannot_start)?;
    let stderr = StderrTail::drain(&mut child);
    let (mut commands, mut replies) = (writer(commands), reader(replies));

    let _ = commands.send(json!({"id": 0, "method": "Browser.getVersion"}).to_string()).await;
    if !matches!(timeout(START_LIMIT, replies.next()).await, Ok(Some(Ok(_)))) {
        return Err(did_not_start(stderr).await);
    }
    report(&Report::Ready);
    tokio::select! {
        () = relay(&socket.listener, commands, replies) => {}
        _ = terminated.recv() => {}
        _ = child.wait() => {}
    }
    drop(socket);
    // Its pipe has closed, which tells it to quit.
    if timeout(QUIT_LIMIT * 4, child.wait()).await.is_err() {
        let _ = child.kill().await;
    }
    Ok(())
}

/// A socket in a folder that only the user can enter, with a link to it in the profile.
struct Socket {
    listener: UnixListener,
    link: PathBuf,
    _folder: TempDir,
}

impl Socket {
    fn open(profile: &Path) -> std::io::Result<Self> {
        let only_owner = |mode| std::fs::Permissions::from_mode(mode);
        let folder =
            tempfile::Builder::new().prefix("jev-bot-").permissions(only_owner(0o700)).tempdir()?;
        let (path, link) = (folder.path().join("socket"), socket_link(profile));
        let listener = UnixListener::bind(&path)?;
        std::fs::set_permissions(&path, only_owner(0o600))?;
        // A holder that was killed has left its link.
        let _ = std::fs::remove_file(&link);
        std::os::unix::fs::symlink(path, &link)?;
        Ok(Self { listener, link, _folder: folder })
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.link);
    }
}
