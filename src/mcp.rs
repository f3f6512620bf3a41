//! The MCP server: two tools over a [`Session`].

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    JsonObject, ListToolsResult, PaginatedRequestParams, ProgressNotificationParam,
    ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde::Deserialize;
use serde_json::json;

use crate::api::{DESCRIPTION, manual};
use crate::output::{Block, Output};
use crate::session::{DEFAULT_TIMEOUT, MAX_CODE_CHARS, MAX_TIMEOUT, Session};
use crate::ui::text::excerpt;

const INSTRUCTIONS: &str = "Operates the user's native apps and browser tabs: read them, click, type, take screenshots. Call js with `await cua.getState()` to begin.";
const MAX_TITLE_CHARS: usize = 200;
const PROGRESS_EVERY: Duration = Duration::from_secs(1);

/// Serves a session over any rmcp transport. Close the session when the server ends.
pub struct Server {
    session: Arc<Session>,
    manual_shown: AtomicBool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct JsArguments {
    code: String,
    title: Option<String>,
    /// Some clients write every number with a fraction.
    timeout_ms: Option<f64>,
}

impl Server {
    /// This turns on the session's file guard and app guard, since a client may have no shell.
    pub fn new(session: Arc<Session>) -> Self {
        session.guard();
        Self { session, manual_shown: AtomicBool::new(false) }
    }

    async fn js(&self, arguments: JsonObject, context: &RequestContext<RoleServer>) -> Output {
        let arguments = match serde_json::from_value::<JsArguments>(arguments.into()) {
            Ok(JsArguments { title: Some(title), .. })
                if !(1..=MAX_TITLE_CHARS).contains(&title.chars().count()) =>
            {
                return Output::failure("[invalid_argument] title must be 1 to 200 characters.");
            }
            Ok(arguments) => arguments,
            Err(error) => {
                return Output::failure(&format!(
                    "[invalid_argument] js takes {{code, title?, timeout_ms?}}: {}.",
                    excerpt(&error.to_string())
                ));
            }
        };
        let timeout =
            arguments.timeout_ms.map_or(DEFAULT_TIMEOUT, |ms| Duration::from_millis(ms as u64));
        let mut output = tokio::select! {
            output = self.session.execute_into(Output::for_client(), &arguments.code, timeout, &context.ct) => output,
            never = report_progress(context) => match never {},
        };
        if output.blocks.is_empty() {
            output.text("(no output)");
        }
        // The result of a cancelled call is never seen.
        if !context.ct.is_cancelled()
            && !self.manual_shown.load(Ordering::Relaxed)
            && let manual = manual()
            && output.has_room_for(&manual)
        {
            self.manual_shown.store(true, Ordering::Relaxed);
            output.blocks.push(Block::Text(manual));
        }
        output
    }

    async fn reset(&self) -> Output {
        if let Err(error) = self.session.reset().await {
            return Output::failure(&format!("[{}] {error}", error.code));
        }
        self.manual_shown.store(false, Ordering::Relaxed);
        let mut output = Output::default();
        output.text("Variables and handles were cleared.");
        output
    }
}

async fn report_progress(context: &RequestContext<RoleServer>) -> std::convert::Infallible {
    if let Some(token) = context.meta.get_progress_token() {
        for seconds in 1..=u32::MAX {
            tokio::time::sleep(PROGRESS_EVERY).await;
            let progress = ProgressNotificationParam::new(token.clone(), seconds.into())
                .with_message(format!("Running for {seconds} s"));
            let _ = context.peer.notify_progress(progress).await;
        }
    }
    std::future::pending().await
}

fn tools() -> Vec<Tool> {
    let object = |schema| rmcp::model::object(schema);
    let js_schema = object(json!({
        "type": "object",
        "properties": {
            "code": {"type": "string", "minLength": 1, "maxLength": MAX_CODE_CHARS},
            "title": {"type": "string", "minLength": 1, "maxLength": MAX_TITLE_CHARS, "description": "What this call does, for the user"},
            "timeout_ms": {"type": "integer", "minimum": 1, "maximum": MAX_TIMEOUT.as_millis(), "default": DEFAULT_TIMEOUT.as_millis(), "description": "30000 unless given, and 300000 at most"},
        },
        "required": ["code"],
        "additionalProperties": false,
    }));
    let writes = || ToolAnnotations::new().read_only(false);
    vec![
        Tool::new("js", DESCRIPTION, js_schema)
            .annotate(writes().destructive(true).open_world(true)),
        Tool::new(
            "reset",
            "Clear the JavaScript variables and handles. Undoes nothing in any app.",
            object(json!({"type": "object", "properties": {}})),
        )
        .annotate(writes().destructive(false).idempotent(true).open_world(false)),
    ]
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("jev-bot", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        // After the reply, so that the handshake waits for nothing.
        let session = self.session.clone();
        tokio::spawn(async move {
            tokio::time::sleep(Duration::from_millis(1)).await;
            session.prepare();
        });
        Ok(ListToolsResult::with_all_items(tools()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let output = match &*request.name {
            "js" => self.js(request.arguments.unwrap_or_default(), &context).await,
            "reset" => self.reset().await,
            _ => {
                return Err(ErrorData::invalid_params(
                    "Unknown tool. The tools are js and reset.",
                    None,
                ));
            }
        };
        let content = output.blocks.into_iter().map(|block| match block {
            Block::Text(text) => ContentBlock::text(text),
            Block::Image(image) => ContentBlock::image(image.base64, "image/png"),
        });
        let content = content.collect();
        Ok(if output.is_error {
            CallToolResult::error(content)
        } else {
            CallToolResult::success(content)
        }
        .into())
    }
}
