//! The tools that a page declares through WebMCP.

use std::time::Duration;

use serde_json::{Value, json};

use super::console::Remote;
use super::session::{Session, receipt_after};
use super::state::PageState;
use super::tools::{FrameTool, ToolResponse};
use crate::command::{Delivery, Receipt, refuse};
use crate::failure::Cause;
use crate::ui::PageTool;
use crate::ui::text::{list, quote, quote_short, suggestion};

const TOOL_LIMIT: Duration = Duration::from_secs(20);
/// A form that cannot be filled in has said so by then.
const FILL_LIMIT: Duration = Duration::from_millis(150);
const UNTRUSTED: &str = "the page warns that anyone may have written its output";

pub fn tools(session: &Session) -> Vec<PageTool> {
    let page = session.page.borrow();
    page.distinct_tools().into_iter().map(|declared| declared.tool.clone()).collect()
}

pub async fn call_tool(session: &Session, name: &str, input: &Value) -> Delivery {
    let is_named = |declared: &&FrameTool| declared.tool.name == name;
    let found = session.page.borrow().distinct_tools().into_iter().find(is_named).cloned();
    let Some(found) = found else {
        let tools = tools(session);
        let hint = suggestion(name, tools.iter().map(|tool| tool.name.as_str()));
        refuse!(
            NotFound,
            "The page declares no tool {}.{hint} It has: [{}].",
            quote_short(name, 80),
            list(tools.iter().map(|tool| quote_short(&tool.name, 60)), ", ")
        );
    };
    session.page.send_modify(|page| page.tool_responses.clear());
    let mut invocation = json!({"frameId": found.frame, "input": input});
    // By its name, we could get a tool that the page has since put in its place.
    match &found.id {
        Some(id) => invocation["toolId"] = json!(id),
        None => invocation["toolName"] = json!(name),
    }
    let invoked = match session.call::<Value>(&found.session, "WebMCP.invokeTool", invocation).await
    {
        Ok(invoked) => invoked,
        Err(refusal) if refusal.cause == Cause::Rejected => return refusal.into(),
        Err(failure) => return receipt_after(failure).into(),
    };
    let response = |page: &PageState| {
        let mut responses = page.tool_responses.iter();
        responses.find(|response| invoked["invocationId"] == response.invocation_id).cloned()
    };
    let id = json!({"invocationId": invoked["invocationId"]});
    let cancelling = session.link.connection.undo(&found.session, "WebMCP.cancelInvocation", id);
    let limit = if found.awaits_submission { FILL_LIMIT } else { TOOL_LIMIT };
    session.wait_until(limit, |page| response(page).is_some()).await;
    let response = response(&session.page.borrow());
    if response.is_some() || found.awaits_submission || session.dialog().is_some() {
        cancelling.call_off();
    }
    Delivery::Sent(match response {
        Some(response) if response.status == "Completed" => {
            let reason = found.tool.untrusted_content.then(|| UNTRUSTED.into());
            Receipt { output: Some(response.output), reason, ..Receipt::confirmed() }
        }
        Some(ToolResponse { status, error_text, exception, .. }) => {
            let first_line =
                |thrown: Remote| thrown.text().split("\n    at ").next().unwrap_or_default().into();
            let said = exception.map_or(error_text, |thrown| thrown.map(first_line));
            let said = quote(&session.link.events.masker.excerpt(said));
            Receipt::unknown(format!("the tool ran and failed: {status} {said}"))
        }
        None if found.awaits_submission => Receipt::sent()
            .because("its form is filled in, but not submitted: check it, then click its button"),
        None if session.dialog().is_some() => Receipt::unknown("the tool has opened a dialog"),
        None => Receipt::unknown("the tool has not answered, and was cancelled"),
    })
}
