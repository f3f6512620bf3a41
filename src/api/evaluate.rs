//! `evaluate`: a caller's script and its argument, in which elements may stand.

use serde_json::{Value, json};

use super::args::Args;
use super::context::Context;
use super::outcome::finished;
use super::wire;
use crate::command::{Action, Script};
use crate::failure::Result;

impl Args {
    /// Takes the source and the argument. `script` has any arguments that go before that one.
    pub fn script(&mut self, mut script: Script) -> Result<Script> {
        script.is_function = self.peek(0).get("$function").is_some();
        script.source = match script.is_function {
            true => self.take()["$function"].as_str().unwrap_or_default().into(),
            false => self.required("code")?,
        };
        if !self.is_empty() && !wire::is_undefined(self.peek(0)) {
            let mut argument = self.take();
            mark_elements(&mut argument, &mut script)?;
            script.arguments.push(self.decode("argument", argument)?);
        } else {
            self.take();
        }
        Ok(script)
    }
}

/// Moves each locator, and each element that `find` gave, to the script's elements.
fn mark_elements(value: &mut Value, script: &mut Script) -> Result<()> {
    let is_found =
        value["index"].is_u64() && value["role"].is_string() && value["actions"].is_array();
    if is_found || wire::located(value).is_some() {
        let given = std::mem::replace(value, json!({Script::ELEMENT_KEY: script.elements.len()}));
        script.elements.push(Args::new("evaluate", vec![given]).exact_target()?);
        return Ok(());
    }
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(|item| mark_elements(item, script)),
        Value::Object(fields) => fields.values_mut().try_for_each(|it| mark_elements(it, script)),
        _ => Ok(()),
    }
}

impl Context<'_> {
    pub async fn evaluate(&mut self, script: Script) -> Result<Value> {
        let delivery = self.execute(Action::Evaluate(script), None, false).await;
        Ok(wire::evaluated(finished(delivery)?.output))
    }
}
