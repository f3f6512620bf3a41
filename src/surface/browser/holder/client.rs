//! Starting a holder, and connecting to one.

use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::UnixStream;
use tokio::time::timeout;

use super::protocol::{Report, is_own_user, socket_link};
use crate::child::{HOLDER, own_program};
use crate::failure::{Result, bail};
use crate::settings::{BrowserSettings, ChildEnvironment};
use crate::surface::browser::connection::{Connection, EventHandler};
use crate::surface::browser::discovery::find_executable;
use crate::surface::browser::launch::{START_LIMIT, cannot_start};

/// A holder answers at once unless its browser is hung.
const ANSWER_LIMIT: Duration = Duration::from_secs(10);

/// A connection to the browser that is being held on `profile`, if there is one.
pub async fn connect(profile: &Path, events: Arc<dyn EventHandler>) -> Option<Arc<Connection>> {
    let socket = UnixStream::connect(socket_link(profile).read_link().ok()?).await.ok();
    timeout(ANSWER_LIMIT, Connection::over_socket(socket.filter(is_own_user)?, events))
        .await
        .ok()?
}

/// Starts a holder and its browser. False when another process has the profile.
pub async fn start(settings: &BrowserSettings, environment: &ChildEnvironment) -> Result<bool> {
    let Some(program) = own_program() else { return Ok(false) };
    let browser = std::path::absolute(find_executable(settings)?).map_err(cannot_start)?;
    let mut holder = environment
        .command(&program)
        .arg(HOLDER)
        .args([browser, std::path::absolute(&settings.profile).map_err(cannot_start)?])
        .current_dir("/")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .map_err(cannot_start)?;
    let mut lines = BufReader::new(holder.stdout.take().expect("it is piped")).lines();
    let line = timeout(START_LIMIT + ANSWER_LIMIT, lines.next_line()).await;
    match line.ok().and_then(|line| serde_json::from_str(&line.ok()??).ok()) {
        Some(Report::Ready) => Ok(true),
        Some(Report::ProfileInUse) => Ok(false),
        Some(Report::Failed(message)) => bail!(Unavailable, "{message}"),
        None => {
            let _ = holder.start_kill();
            bail!(Unavailable, "The process that holds the browser did not start. Try again.")
        }
    }
}
