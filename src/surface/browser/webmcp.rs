//! The tools that a page declares through WebMCP.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Tab;
use super::events::Page;
use crate::error::{Code, Result, bail};
use crate::ui::text::{excerpt, list, quote_short, suggestion};
use crate::ui::{PageTool, Receipt};

const TOOL_LIMIT: Duration = Duration::from_secs(20);

#[derive(Default, Clone, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Declared {
    pub name: String,
    pub frame_id: String,
    description: String,
    input_schema: Value,
    annotations: Annotations,
}

#[derive(Default, Clone, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Annotations {
    read_only: bool,
    consequential: bool,
}

impl Declared {
    pub fn to_tool(&self) -> PageTool {
        PageTool {
            name: self.name.clone(),
            description: self.description.clone(),
            input_schema: self.input_schema.clone(),
            read_only: self.annotations.read_only,
            consequential: self.annotations.consequential,
        }
    }
}

impl Page {
    /// A frame, such as an advertisement, cannot take over a name that the page itself uses.
    fn distinct_tools(&self) -> Vec<&(PageTool, String, String)> {
        let mut tools: Vec<_> = self.tools.iter().collect();
        tools.sort_by_key(|(_, _, frame)| *frame != self.target);
        let mut names = std::collections::HashSet::new();
        tools.retain(|(tool, ..)| names.insert(&tool.name));
        tools
    }
}

impl Tab {
    pub(super) fn tools(&self) -> Vec<PageTool> {
        self.page.borrow().distinct_tools().into_iter().map(|(tool, ..)| tool.clone()).collect()
    }

    pub(super) async fn call_tool(&self, name: &str, input: &Value) -> Result<Receipt> {
        let found = self
            .page
            .borrow()
            .distinct_tools()
            .into_iter()
            .find(|(tool, ..)| tool.name == name)
            .cloned();
        let Some((_, session, frame)) = found else {
            let tools = self.tools();
            let hint = suggestion(name, tools.iter().map(|tool| tool.name.as_str()));
            bail!(
                NotFound,
                "The page declares no tool {}.{hint} It has: [{}].",
                quote_short(name, 80),
                list(tools.iter().map(|tool| quote_short(&tool.name, 60)), ", ")
            );
        };
        self.page.send_modify(|page| page.tool_responses.clear());
        let invoked = match self
            .call::<Value>(
                &session,
                "WebMCP.invokeTool",
                json!({"frameId": frame, "toolName": name, "input": input}),
            )
            .await
        {
            Err(error) if error.code == Code::Refused => return Err(error),
            Ok(invoked) => invoked,
            failed => return Ok(Self::outcome(failed).expect("an error")),
        };
        let response = |page: &Page| {
            page.tool_responses
                .iter()
                .find(|response| invoked["invocationId"] == response.invocation_id)
                .cloned()
        };
        self.wait_until(TOOL_LIMIT, |page| response(page).is_some()).await;
        let response = response(&self.page.borrow());
        Ok(match response {
            Some(response) if response.status == "Completed" => {
                Receipt { output: Some(response.output), ..Receipt::confirmed() }
            }
            Some(response) => Receipt::unknown(format!(
                "the tool ran and failed: {} {}",
                response.status,
                excerpt(&response.error_text)
            )),
            None => Receipt::unknown("the tool has not answered"),
        })
    }
}
