//! `cua-driver mcp` as a subprocess, started on first use and again after it fails.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use async_trait::async_trait;
use rmcp::model::{
    CallToolRequestParams, CallToolResult, ClientCapabilities, ClientConfig, ContentBlock,
    Implementation, ProtocolVersion, Tool,
};
use rmcp::service::RunningService;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{RoleClient, ServiceExt};
use serde_json::Value;
use tokio::process::Child;
use tokio::sync::{Mutex, OwnedMutexGuard, oneshot};
use tokio::time::timeout;

use super::driver::{CallFailure, Driver, Platform, Profile, Reply};
use super::linux::keeper;
use super::macos::layout;
use super::program::default_app;
use crate::child::StderrTail;
use crate::error::Result;
use crate::failure::fault;
use crate::settings::{ChildEnvironment, Settings};
use crate::ui::text::excerpt;

const MAC_APP: &str = "/Applications/CuaDriver.app/Contents/MacOS/cua-driver";
/// The relay on macOS may spend ten seconds starting its daemon.
const START_LIMIT: Duration = Duration::from_secs(15);
const LIST_LIMIT: Duration = Duration::from_secs(2);
const CALL_LIMIT: Duration = Duration::from_secs(25);
/// Time for an abandoned call to finish, so that no key or button is left held down.
const GRACE: Duration = Duration::from_millis(250);
const MAX_REPLY_BYTES: usize = 128 << 20;

pub struct DriverProcess {
    executable: Option<PathBuf>,
    socket: Option<PathBuf>,
    environment: ChildEnvironment,
    connection: Arc<Mutex<Option<Connection>>>,
    connections: AtomicU64,
}

struct Connection {
    client: RunningService<RoleClient, ClientConfig>,
    child: Child,
    profile: Profile,
}

impl DriverProcess {
    pub fn new(settings: &Settings) -> Self {
        Self {
            executable: settings.driver_bin.clone(),
            socket: settings.driver_socket.clone(),
            environment: settings.children.clone(),
            connection: Arc::default(),
            connections: AtomicU64::new(0),
        }
    }

    fn executable(&self) -> Result<PathBuf> {
        (self.executable.clone())
            .or_else(|| which::which(MAC_APP).or_else(|_| which::which("cua-driver")).ok())
            .ok_or_else(|| fault!(Unavailable, "Cua Driver is not installed. Install it (see jev-bot's README) or set CUA_DRIVER_BIN.").into())
    }

    /// Holds a live connection.
    async fn connected(&self) -> Result<OwnedMutexGuard<Option<Connection>>> {
        let mut slot = self.connection.clone().lock_owned().await;
        let alive = |c: &mut Connection| {
            matches!(c.child.try_wait(), Ok(None)) && !c.client.is_transport_closed()
        };
        if !slot.as_mut().is_some_and(alive) {
            *slot = None;
            *slot = Some(self.connect().await?);
        }
        Ok(slot)
    }

    async fn connect(&self) -> Result<Connection> {
        let executable = self.executable()?;
        let mut command = self.environment.command(&executable);
        command.arg("mcp");
        if let Some(socket) = &self.socket {
            command.arg("--socket").arg(socket);
        }
        let mut defaults = vec![
            ("CUA_DRIVER_RS_TELEMETRY_ENABLED", "false"),
            ("CUA_DRIVER_RS_UPDATE_CHECK", "false"),
        ];
        // We look for new windows ourselves. On macOS that wait also guards the user's focus.
        if std::env::consts::OS != "macos" {
            defaults.push(("CUA_DRIVER_WINDOW_CHANGE_TIMEOUT_MS", "0"));
        }
        command.envs(defaults.into_iter().filter(|(name, _)| !self.environment.has(name)));
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true);
        let mut child = command.spawn().map_err(|error| {
            fault!(Unavailable, "Cannot start Cua Driver at {}: {error}. Check CUA_DRIVER_BIN, then run `jev-bot doctor`.", executable.display())
        })?;
        let stderr = StderrTail::drain(&mut child);
        let pipes = child.stdout.take().zip(child.stdin.take()).expect("both are piped");
        let transport =
            AsyncRwTransport::new_client(pipes.0, pipes.1).with_max_line_length(MAX_REPLY_BYTES);
        let identity = Implementation::new("jev-bot", env!("CARGO_PKG_VERSION"));
        let config = ClientConfig::new(ClientCapabilities::default(), identity)
            .with_protocol_version(ProtocolVersion::V_2025_06_18);

        let handshake = async {
            let client = config.serve(transport).await.ok()?;
            let version = client.peer_info()?.server_info.as_ref()?.version.clone();
            let config = call_tool(&client, "get_config", Value::Null).await.ok()?;
            let on_mac =
                config.data["platform"].as_str().unwrap_or(std::env::consts::OS) == "macos";
            Some((client, version, if on_mac { Platform::Mac } else { Platform::Linux }))
        };
        let Ok(Some((client, version, platform))) = timeout(START_LIMIT, handshake).await else {
            let said = stderr.finish().await;
            return Err(fault!(
                Unavailable,
                "Cua Driver did not start. {said} Run `cua-driver doctor` to see why."
            )
            .into());
        };
        let connection = self.connections.fetch_add(1, Ordering::Relaxed);
        tracing::debug!(version, ?platform, "driver connected");
        Ok(Connection { client, child, profile: Profile { platform, version, connection } })
    }
}

#[async_trait]
impl Driver for DriverProcess {
    async fn profile(&self) -> Result<Profile> {
        Ok(self.connected().await?.as_ref().expect("connected").profile.clone())
    }

    async fn call(&self, tool: &str, arguments: Value) -> Result<Reply, CallFailure> {
        let slot = self.connected().await.map_err(CallFailure::NotSent)?;
        let (caller, reply) = oneshot::channel();
        tokio::spawn(exchange(slot, tool.to_owned(), arguments, caller));
        reply.await.unwrap_or_else(|_| Err(lost("the call was dropped")))
    }

    async fn tools(&self) -> Vec<(String, Value)> {
        let Ok(slot) = self.connected().await else { return Vec::new() };
        let client = &slot.as_ref().expect("connected").client;
        if client.peer_info().is_none_or(|info| info.capabilities.tools.is_none()) {
            return Vec::new();
        }
        let tools = timeout(LIST_LIMIT, client.list_all_tools()).await.ok().and_then(Result::ok);
        let entry = |tool: Tool| (tool.name.to_string(), tool.schema_as_json_value());
        tools.into_iter().flatten().map(entry).collect()
    }

    async fn default_app(&self, path: &Path) -> Option<String> {
        default_app(path, self.profile().await.ok()?.platform, &self.environment).await
    }

    /// The Linux driver would wait eight seconds for a new window, which an app with tabs never shows.
    async fn hand_over(&self, launch_path: &str, document: &Path) -> bool {
        let is_here = self.socket.is_none() && self.profile().await.is_ok_and(|it| !it.is_mac());
        let mut words = launch_path.split_whitespace();
        let Some(program) = words.next().filter(|_| is_here) else { return false };
        let mut command = self.environment.command(Path::new(program));
        command
            .args(words)
            .arg(document)
            .env("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1")
            .process_group(0);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().is_ok()
    }

    async fn keyboard_layout(&self) -> Option<String> {
        layout::current(&self.environment).await
    }

    #[cfg(target_os = "linux")]
    async fn await_pointer(&self) {
        if self.profile().await.is_ok_and(|profile| !profile.is_mac()) {
            super::linux::window_manager::catch_up(self.environment.get("DISPLAY")).await;
        }
    }

    async fn keep_clipboard(&self, text: &str) {
        // A daemon outlives us by itself.
        if self.socket.is_none() && self.profile().await.is_ok_and(|profile| !profile.is_mac()) {
            keeper::start(text, &self.environment).await;
        }
    }

    async fn close(&self) {
        if let Some(Connection { client, mut child, .. }) = self.connection.lock().await.take() {
            // Closing its input lets it end its session and remove its cursor.
            let _ = timeout(GRACE, async { (client.cancel().await, child.wait().await) }).await;
        }
    }
}

/// Makes one call. A driver that is still busy after its caller has gone is killed, so
/// that input cannot be delivered late or queue behind it.
async fn exchange(
    mut slot: OwnedMutexGuard<Option<Connection>>,
    tool: String,
    arguments: Value,
    mut caller: oneshot::Sender<Result<Reply, CallFailure>>,
) {
    if caller.is_closed() {
        return;
    }
    let abandoned = async {
        let _ = timeout(CALL_LIMIT, caller.closed()).await;
        tokio::time::sleep(GRACE).await;
    };
    let result = tokio::select! {
        result = call_tool(&slot.as_ref().expect("connected").client, &tool, arguments) => result,
        () = abandoned => Err(lost("it did not answer in time")),
    };
    if result.is_err() {
        *slot = None;
    }
    drop(slot);
    let _ = caller.send(result);
}

async fn call_tool(
    client: &RunningService<RoleClient, ClientConfig>,
    tool: &str,
    arguments: Value,
) -> Result<Reply, CallFailure> {
    let arguments = if let Value::Object(fields) = arguments { fields } else { Default::default() };
    let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
    let reply = client
        .call_tool(request)
        .await
        .map(reply)
        .map_err(|error| lost(&excerpt(&error.to_string())))?;
    if reply.is_error && reply.text.starts_with("session has ended") {
        let message = fault!(
            Unavailable,
            "Cua Driver's session had expired, so nothing was sent. Read the window and try again."
        );
        return Err(CallFailure::NotSent(message.into()));
    }
    Ok(reply)
}

fn reply(result: CallToolResult) -> Reply {
    let mut reply = Reply {
        is_error: result.is_error.unwrap_or(false),
        data: result.structured_content.unwrap_or_default(),
        ..Reply::default()
    };
    for block in result.content.into_iter().rev() {
        match block {
            ContentBlock::Text(block) => reply.text = block.text,
            ContentBlock::Image(block) => reply.image = Some(block.data),
            _ => {}
        }
    }
    reply
}

fn lost(why: &str) -> CallFailure {
    CallFailure::Lost(
        fault!(
            Unavailable,
            "The connection to Cua Driver was lost: {why}. The next call reconnects."
        )
        .into(),
    )
}
