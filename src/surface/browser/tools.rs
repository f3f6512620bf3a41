//! WebMCP's tools and their answers, as the browser reports them.

use serde::Deserialize;
use serde_json::Value;

use super::console::Remote;
use crate::ui::{Outside, PageTool};

#[derive(Clone)]
pub struct FrameTool {
    pub tool: PageTool,
    /// An older browser gives none.
    pub id: Option<String>,
    /// It fills in a form, and leaves it to be submitted.
    pub awaits_submission: bool,
    pub session: String,
    pub frame: String,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolResponse {
    pub invocation_id: String,
    pub status: String,
    #[serde(default)]
    pub output: Value,
    #[serde(default)]
    pub error_text: Outside<String>,
    pub exception: Option<Outside<Remote>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct DeclaredTool {
    name: String,
    pub tool_id: Option<String>,
    /// Only a form that is a tool has one.
    backend_node_id: Option<u64>,
    frame_id: String,
    description: String,
    input_schema: Value,
    annotations: Annotations,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Annotations {
    read_only: bool,
    consequential: bool,
    debugging: bool,
    untrusted_content: bool,
    autosubmit: bool,
}

impl DeclaredTool {
    pub fn is_named_as(&self, other: &FrameTool) -> bool {
        self.name == other.tool.name && self.frame_id == other.frame
    }

    pub fn in_session(self, session: &str) -> FrameTool {
        let Self { name, description, input_schema, annotations, .. } = self;
        let Annotations { read_only, consequential, debugging, untrusted_content, .. } =
            annotations;
        FrameTool {
            tool: PageTool {
                name,
                description,
                input_schema,
                read_only,
                consequential,
                debugging,
                untrusted_content,
            },
            id: self.tool_id,
            awaits_submission: self.backend_node_id.is_some() && !annotations.autosubmit,
            session: session.into(),
            frame: self.frame_id,
        }
    }
}
