//! Splitting a goal into commands that Jev can take one at a time.

use serde::Deserialize;
use serde_json::json;

use super::chat::ask;
use super::options::Work;
use crate::act::GivenText;
use crate::failure::{Result, fault};
use crate::jev::{Chat, Prompt};
use crate::trace::Recorder;

const INSTRUCTIONS: &str = "Split the user's goal into 1 to 20 commands, in order, for an agent that \
    operates a web page or app by clicking and typing. Use as few as will do. Each command stands \
    alone and has one outcome that can be seen on screen. Describe outcomes: no selectors, and no \
    fields or facts that the goal does not mention. The start page or app is already open. Values \
    listed as supplied exist and are typed by the agent: refer to them by name and never invent any. \
    Keep the goal's own spelling of anything to be typed or searched for.";

#[derive(Deserialize)]
struct Plan {
    commands: Vec<String>,
    #[serde(default)]
    rationale: String,
}

/// The planner learns the names of the supplied values, never their text.
pub async fn plan(
    chat: &Chat,
    goal: &str,
    start: &str,
    texts: &[GivenText],
    recorder: &Recorder,
) -> Result<Vec<String>> {
    let properties = json!({"commands": {"type": "array", "items": {"type": "string"}}, "rationale": {"type": "string"}});
    let supplied: Vec<_> =
        texts.iter().map(|given| given.name.as_deref().unwrap_or("(unnamed)")).collect();
    let input = json!({"goal": goal, "start": start, "supplied": supplied});
    let (plan, model): (Plan, _) = ask(
        chat,
        Prompt { name: "planner", instructions: INSTRUCTIONS, properties },
        input,
        recorder,
    )
    .await?;
    Work::Commands(plan.commands.clone()).validate().map_err(|_| {
        fault!(
            BadResponse,
            "The planner did not give 1 to 20 usable commands. Try again, or pass --commands."
        )
    })?;
    recorder.document("plan.json", json!({"goal": recorder.masker().text(goal), "commands": plan.commands, "rationale": plan.rationale, "model": model, "usage": recorder.usage("planner")}));
    Ok(plan.commands)
}
