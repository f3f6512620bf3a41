//! Calls to the driver: questions, which may be asked again, and input, which never is.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{CallFailure, Driver, Profile, Reply};
use crate::error::{Result, bail, fault};
use crate::sync::Lock;
use crate::ui::Receipt;

/// The driver forgets a session, and its cursor settings, after five idle minutes.
const SESSION_IDLE: Duration = Duration::from_secs(240);
const MAX_CURSOR_MS: u32 = 5000;

/// How the driver's drawn cursor moves. Input waits for it, so it is instant by default.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Cursor {
    glide_duration_ms: Option<u32>,
    dwell_after_click_ms: Option<u32>,
}

#[derive(Clone)]
pub struct Desktop {
    driver: Arc<dyn Driver>,
    cursor: Arc<Lock<CursorState>>,
}

#[derive(Default)]
struct CursorState {
    wanted: Cursor,
    /// The connection that has it, and its last use. Wall time also passes during sleep.
    applied: Option<(u64, SystemTime)>,
}

impl Desktop {
    pub fn new(driver: Arc<dyn Driver>) -> Self {
        Self { driver, cursor: Arc::default() }
    }

    pub async fn profile(&self) -> Result<Profile> {
        self.driver.profile().await
    }

    pub(super) async fn keyboard_layout(&self) -> Option<String> {
        self.driver.keyboard_layout().await
    }

    pub async fn close(&self) {
        self.driver.close().await;
    }

    pub async fn configure_cursor(&self, change: Cursor) -> Result<()> {
        if change.glide_duration_ms.max(change.dwell_after_click_ms) > Some(MAX_CURSOR_MS) {
            bail!(InvalidArgument, "Cursor times go from 0 to {MAX_CURSOR_MS} ms.");
        }
        {
            let mut state = self.cursor.lock();
            state.wanted.glide_duration_ms =
                change.glide_duration_ms.or(state.wanted.glide_duration_ms);
            state.wanted.dwell_after_click_ms =
                change.dwell_after_click_ms.or(state.wanted.dwell_after_click_ms);
            state.applied = None;
        }
        self.apply_cursor().await
    }

    async fn apply_cursor(&self) -> Result<()> {
        let connection = self.driver.profile().await?.connection;
        let (applied, cursor) = {
            let state = self.cursor.lock();
            (state.applied, state.wanted)
        };
        let recent = |used: SystemTime| used.elapsed().is_ok_and(|idle| idle < SESSION_IDLE);
        if !applied.is_some_and(|(to, used)| to == connection && recent(used)) {
            // To the driver, a glide of 0 means its slow default.
            let motion = json!({
                "glide_duration_ms": cursor.glide_duration_ms.unwrap_or(0).max(1),
                "dwell_after_click_ms": cursor.dwell_after_click_ms.unwrap_or(0),
            });
            // A driver without a cursor answers with an error, and is none the worse for it.
            if let Err(CallFailure::Lost(error) | CallFailure::NotSent(error)) =
                self.driver.call("set_agent_cursor_motion", motion).await
            {
                return Err(error);
            }
        }
        self.cursor.lock().applied = Some((connection, SystemTime::now()));
        Ok(())
    }

    pub(super) async fn call(&self, tool: &str, arguments: Value) -> Result<Reply, CallFailure> {
        self.apply_cursor().await.map_err(CallFailure::NotSent)?;
        let started = Instant::now();
        let reply = self.driver.call(tool, arguments).await;
        tracing::debug!(tool, ms = started.elapsed().as_millis(), "driver call");
        reply
    }

    /// A call that changes nothing, so one that fails on a dead connection is made again.
    pub(super) async fn ask(&self, tool: &str, arguments: Value) -> Result<Reply> {
        let reply = match self.call(tool, arguments.clone()).await {
            Ok(reply) => Ok(reply),
            Err(_) => self.call(tool, arguments).await,
        };
        match reply {
            Ok(reply) if reply.failed() => Err(reply.refusal()),
            Ok(reply) => Ok(reply),
            Err(CallFailure::Lost(error) | CallFailure::NotSent(error)) => Err(error),
        }
    }

    pub(super) async fn ask_for<T: DeserializeOwned>(
        &self,
        tool: &str,
        arguments: Value,
    ) -> Result<T> {
        decode(tool, self.ask(tool, arguments).await?.data)
    }

    /// Sends input exactly once.
    pub(super) async fn input(&self, tool: &str, arguments: Value) -> Result<Receipt> {
        self.input_with_words(tool, arguments).await.map(|(receipt, _)| receipt)
    }

    /// Also returns the driver's own account, which may quote the text that was sent.
    pub(super) async fn input_with_words(
        &self,
        tool: &str,
        arguments: Value,
    ) -> Result<(Receipt, String)> {
        let by_token = arguments.get("element_token").is_some();
        match self.call(tool, arguments).await {
            Ok(reply) => Ok((reply.receipt(tool, by_token)?, reply.text)),
            Err(CallFailure::NotSent(error)) => Err(error),
            Err(CallFailure::Lost(error)) => Ok((Receipt::unknown(error.message), String::new())),
        }
    }

    /// The driver's own report of its permissions. It never prompts.
    pub async fn permissions(&self) -> Result<Value> {
        let arguments =
            if self.profile().await?.is_mac() { json!({"prompt": false}) } else { json!({}) };
        Ok(self.ask("check_permissions", arguments).await?.data)
    }
}

pub(super) fn decode<T: DeserializeOwned>(tool: &str, data: Value) -> Result<T> {
    serde_json::from_value(data).map_err(|_| {
        fault!(Unavailable, "Cua Driver's reply to {tool} has an unexpected shape. Try again; jev-bot is tested with versions 0.28.2 and 0.37.0.")
    })
}
