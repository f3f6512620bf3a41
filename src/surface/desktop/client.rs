//! Calls to the driver: questions, which may be asked again, and input, which never is.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};
use tokio_util::task::TaskTracker;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::dialect::Dialect;
use super::documents::Documents;
use super::driver::{CallFailure, Driver, Profile, Reply};
use super::features::Features;
use super::input_lock::InputLockFile;
use super::linux::dialect::LINUX;
use super::macos::dialect::MACOS;
use super::script;
use crate::command::{CursorMotion, Delivery, Receipt, or_refuse, refuse};
use crate::failure::{Failure, Result, fault};
use crate::sync::Lock;
use crate::ui::Masker;

/// The driver forgets a session, and its cursor settings, after five idle minutes.
const SESSION_IDLE: Duration = Duration::from_secs(240);
/// Putting the clipboard back may mean starting the driver again.
const RESTORE_LIMIT: Duration = Duration::from_secs(10);
const MAX_CURSOR_MS: u32 = 5000;
const MAX_IDLE_MS: u32 = 60_000;
/// The driver gives an app three seconds to answer. It then tries another route, or refuses, and
/// its reply does not say that the first try may still arrive.
const STALL: Duration = Duration::from_millis(2500);
/// What a healthy app may need for each character that is typed.
const TIME_PER_CHARACTER: Duration = Duration::from_millis(40);

#[derive(Clone)]
pub struct Desktop {
    pub(super) driver: Arc<dyn Driver>,
    cursor: Arc<Lock<CursorState>>,
    /// What the driver can do, and the connection on which it said so.
    features: Arc<Lock<Option<(u64, Features)>>>,
    pub(super) input_lock: Arc<InputLockFile>,
    pub(super) masker: Masker,
    /// The processes with a list that could not be read in time.
    pub(super) apps_with_huge_lists: Arc<Lock<HashSet<Option<u32>>>>,
    pub(super) documents: Arc<Lock<Documents>>,
    /// The clipboard is being put back after calls that were cut short.
    pub(super) restorations: TaskTracker,
    /// What we last put on the clipboard.
    pub(super) clipboard_text: Arc<Lock<String>>,
}

#[derive(Default)]
struct CursorState {
    wanted: CursorMotion,
    /// The connection that has it, and its last use. Wall time also passes during sleep.
    applied: Option<(u64, SystemTime)>,
}

impl Desktop {
    pub fn new(driver: Arc<dyn Driver>, masker: Masker) -> Self {
        Self {
            driver,
            cursor: Arc::default(),
            features: Arc::default(),
            input_lock: Arc::new(InputLockFile::new()),
            masker,
            apps_with_huge_lists: Arc::default(),
            documents: Arc::default(),
            restorations: TaskTracker::new(),
            clipboard_text: Arc::default(),
        }
    }

    pub async fn profile(&self) -> Result<Profile> {
        Ok(self.driver.profile().await?)
    }

    pub(super) async fn dialect(&self) -> Result<&'static Dialect> {
        Ok(if self.profile().await?.is_mac() { &MACOS } else { &LINUX })
    }

    pub(super) async fn features(&self) -> Result<Features> {
        let profile = self.profile().await?;
        let known =
            self.features.lock().filter(|(connection, _)| *connection == profile.connection);
        let features = match known {
            Some((_, features)) => features,
            None => Features::new(&profile, &self.driver.tools().await),
        };
        *self.features.lock() = Some((profile.connection, features));
        Ok(features)
    }

    pub(super) async fn keyboard_layout(&self) -> Option<String> {
        self.driver.keyboard_layout().await
    }

    pub async fn close(&self) {
        self.restorations.close();
        let restoring = async {
            self.restorations.wait().await;
            self.hand_over_clipboard().await;
        };
        let _ = tokio::time::timeout(RESTORE_LIMIT, restoring).await;
        self.driver.close().await;
    }

    pub async fn configure_cursor(&self, change: CursorMotion) -> Delivery {
        if change.glide_duration_ms.max(change.dwell_after_click_ms) > Some(MAX_CURSOR_MS) {
            refuse!(InvalidArgument, "Cursor times go from 0 to {MAX_CURSOR_MS} ms.");
        }
        if change.idle_hide_ms > Some(MAX_IDLE_MS) {
            refuse!(InvalidArgument, "idleHideMs goes from 0 to {MAX_IDLE_MS}.");
        }
        if let Some(theme) = &change.theme_id {
            or_refuse!(self.ask("set_agent_cursor_theme", json!({"theme_id": theme})).await);
        }
        {
            let mut state = self.cursor.lock();
            state.wanted.idle_hide_ms = change.idle_hide_ms.or(state.wanted.idle_hide_ms);
            state.wanted.theme_id = change.theme_id.or(state.wanted.theme_id.take());
            state.wanted.glide_duration_ms =
                change.glide_duration_ms.or(state.wanted.glide_duration_ms);
            state.wanted.dwell_after_click_ms =
                change.dwell_after_click_ms.or(state.wanted.dwell_after_click_ms);
            state.applied = None;
        }
        or_refuse!(self.apply_cursor().await.map_err(Failure::from));
        Receipt::sent().into()
    }

    async fn apply_cursor(&self) -> crate::error::Result<()> {
        let connection = self.driver.profile().await?.connection;
        let (applied, cursor) = {
            let state = self.cursor.lock();
            (state.applied, state.wanted.clone())
        };
        let recent = |used: SystemTime| used.elapsed().is_ok_and(|idle| idle < SESSION_IDLE);
        if !applied.is_some_and(|(to, used)| to == connection && recent(used)) {
            // To the driver, a glide of 0 means its slow default.
            let mut motion = json!({
                "glide_duration_ms": cursor.glide_duration_ms.unwrap_or(0).max(1),
                "dwell_after_click_ms": cursor.dwell_after_click_ms.unwrap_or(0),
            });
            if let Some(ms) = cursor.idle_hide_ms {
                motion["idle_hide_ms"] = ms.into();
            }
            // It was accepted when it was chosen, and a lost connection shows below.
            if let Some(theme) = &cursor.theme_id {
                let _ =
                    self.driver.call("set_agent_cursor_theme", json!({"theme_id": theme})).await;
            }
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
    pub(super) async fn ask_unjudged(&self, tool: &str, arguments: Value) -> Result<Reply> {
        let reply = match self.call(tool, arguments.clone()).await {
            Ok(reply) => Ok(reply),
            Err(_) => self.call(tool, arguments).await,
        };
        reply.map_err(|(CallFailure::Lost(error) | CallFailure::NotSent(error))| error.into())
    }

    /// Like [`Self::ask_unjudged`], with the driver's refusal as a failure.
    pub(super) async fn ask(&self, tool: &str, arguments: Value) -> Result<Reply> {
        let reply = self.ask_unjudged(tool, arguments).await?;
        if reply.failed() { Err(reply.refusal(&self.masker)) } else { Ok(reply) }
    }

    pub(super) async fn ask_for<T: DeserializeOwned>(
        &self,
        tool: &str,
        arguments: Value,
    ) -> Result<T> {
        decode(tool, self.ask(tool, arguments).await?.data)
    }

    /// Sends input exactly once.
    pub(super) async fn input(&self, tool: &str, arguments: Value) -> Delivery {
        self.input_with_words(tool, arguments).await.0
    }

    /// Also returns the driver's own account, which may quote the text that was sent.
    pub(super) async fn input_with_words(
        &self,
        tool: &str,
        arguments: Value,
    ) -> (Delivery, String) {
        // Starting the driver is no part of the time that the app takes.
        if let Err(error) = self.apply_cursor().await {
            return (Delivery::NotSent(error.into()), String::new());
        }
        let dialect = match self.dialect().await {
            Ok(dialect) => dialect,
            Err(failure) => return (failure.into(), String::new()),
        };
        let by_token = arguments.get("element_token").is_some();
        let (started, allowed) = (Instant::now(), self.time_allowed(&arguments));
        let sending = async {
            match self.call_in_script(tool, std::slice::from_ref(&arguments)).await? {
                Some(reply) => Ok(reply),
                None => self.call(tool, arguments).await,
            }
        };
        let reply = match sending.await {
            Ok(reply) => reply,
            Err(CallFailure::NotSent(error)) => {
                return (Delivery::NotSent(error.into()), String::new());
            }
            Err(CallFailure::Lost(error)) => {
                return (Receipt::unknown(error.message).into(), String::new());
            }
        };
        let delivery = match reply.delivery(tool, by_token, dialect, &self.masker) {
            Delivery::Sent(receipt) if receipt.executed => receipt.into(),
            _ if by_token && started.elapsed() > allowed => app_not_answering().into(),
            delivery => delivery,
        };
        (delivery, reply.text)
    }

    /// Sends several inputs in one call, where that is quicker. `None` if nothing was sent that way.
    pub(super) async fn inputs_at_once(&self, tool: &str, calls: &[Value]) -> Option<Receipt> {
        let dialect = self.dialect().await.ok()?;
        match self.call_in_script(tool, calls).await {
            Ok(reply) => {
                Some(reply?.delivery(tool, false, dialect, &self.masker).after_earlier_part())
            }
            Err(CallFailure::Lost(error)) => Some(Receipt::unknown(error.message)),
            Err(CallFailure::NotSent(_)) => None,
        }
    }

    /// Gives `None`, having sent nothing, where a script is no quicker or cannot be used.
    async fn call_in_script(
        &self,
        tool: &str,
        calls: &[Value],
    ) -> Result<Option<Reply>, CallFailure> {
        // A script's error may quote the script.
        let has_secret = |call: &Value| {
            call["text"]
                .as_str()
                .or(call["value"].as_str())
                .is_some_and(|text| self.masker.is_secret(text))
        };
        let is_quicker = calls.iter().all(|call| script::suits(tool, call))
            && self.dialect().await.is_ok_and(|dialect| dialect.scripts_are_quicker)
            && self.features().await.is_ok_and(|features| features.runs_scripts);
        if !is_quicker || calls.iter().any(has_secret) {
            return Ok(None);
        }
        Ok(script::unwrapped(self.call("run_script", script::request(tool, calls)).await?))
    }

    fn time_allowed(&self, arguments: &Value) -> Duration {
        let cursor = self.cursor.lock().wanted.clone();
        let cursor_ms =
            cursor.glide_duration_ms.unwrap_or(0) + cursor.dwell_after_click_ms.unwrap_or(0);
        let characters = arguments["text"].as_str().map_or(0, |text| text.chars().count());
        STALL + Duration::from_millis(cursor_ms.into()) + TIME_PER_CHARACTER * characters as u32
    }

    /// The driver's own report of its permissions. It never prompts.
    pub async fn permissions(&self) -> Result<Value> {
        let profile = self.profile().await?;
        let arguments = if profile.is_mac() { json!({"prompt": false}) } else { json!({}) };
        let mut report = self.ask("check_permissions", arguments).await?.data;
        // The driver keeps a record of having been allowed to capture, since asking could prompt.
        if profile.is_mac() && profile.is_recent() && report.is_object() {
            report["direct_capture"] = report["direct_capture_verification"].is_object().into();
        }
        Ok(report)
    }
}

pub(super) fn decode<T: DeserializeOwned>(tool: &str, data: Value) -> Result<T> {
    serde_json::from_value(data).map_err(|_| {
        fault!(Unavailable, "Cua Driver's reply to {tool} has an unexpected shape. Try again; jev-bot is tested with versions 0.28.2 and 0.37.0.")
    })
}

pub(super) fn app_not_answering() -> Receipt {
    Receipt::unknown("the app is not answering, so this may be lost or may arrive late")
}
