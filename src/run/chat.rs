//! Asking a language model on OpenRouter for one JSON object.

use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::error::Error;
use crate::failure::{Result, bail, fault};
use crate::jev::Usage;
use crate::jev::http::{Provider, RetryPolicy};
use crate::settings::Endpoint;
use crate::trace::Recorder;
use crate::ui::Maskable;
use crate::ui::text::excerpt;

const POLICY: RetryPolicy = RetryPolicy { timeout: Duration::from_secs(45), retries: 0 };
/// Reasoning models spend some of these before they answer.
const MAX_TOKENS: u32 = 4096;

pub struct Chat(Provider);

/// One kind of question.
pub struct Prompt {
    /// Names the schema, and the call in the record.
    pub name: &'static str,
    pub instructions: &'static str,
    /// The answer's properties, all required.
    pub properties: Value,
}

impl Chat {
    pub fn new(endpoint: Endpoint) -> Self {
        Self(Provider::new(endpoint, POLICY))
    }

    /// The answer, and the model that gave it.
    pub async fn ask<T: DeserializeOwned>(
        &self,
        prompt: Prompt,
        mut input: Value,
        recorder: &Recorder,
    ) -> Result<(T, String)> {
        let Prompt { name, instructions, properties } = prompt;
        input.mask(recorder.masker());
        let required: Vec<_> =
            properties.as_object().into_iter().flat_map(|properties| properties.keys()).collect();
        let schema = json!({"type": "object", "additionalProperties": false, "required": required, "properties": properties});
        let request = json!({
            "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": input.to_string()}],
            "max_completion_tokens": MAX_TOKENS,
            "provider": {"require_parameters": true},
            "response_format": {"type": "json_schema", "json_schema": {"name": name, "strict": true, "schema": schema}},
        });
        let started = Instant::now();
        let result = self.0.post(request).await;
        let response = result.clone().unwrap_or_else(|error| json!({"error": Error::from(error)}));
        let tokens = |kind| response["usage"][kind].as_u64().unwrap_or(0);
        recorder.charge(
            name,
            Usage {
                requests: 1,
                input_tokens: tokens("prompt_tokens"),
                output_tokens: tokens("completion_tokens"),
            },
            response["usage"]["cost"].as_f64().unwrap_or(0.0),
        );
        recorder.event(
            name,
            json!({"input": input, "response": response, "ms": started.elapsed().as_millis()}),
        );
        result?;

        let choice = &response["choices"][0];
        match choice["finish_reason"].as_str() {
            Some("stop") => {}
            Some("length") => bail!(
                BadResponse,
                "The {name}'s reply was cut short. Try again, or choose another OPENROUTER_MODEL."
            ),
            other => bail!(
                BadResponse,
                "The {name} did not finish its reply ({}). Try again, or choose another OPENROUTER_MODEL.",
                excerpt(other.unwrap_or("no reason given"))
            ),
        }
        let answer = serde_json::from_str(choice["message"]["content"].as_str().unwrap_or_default())
            .map_err(|_| fault!(BadResponse, "The {name}'s reply is not the JSON that was asked for. Choose an OPENROUTER_MODEL with structured output."))?;
        Ok((answer, response["model"].as_str().unwrap_or(&self.0.endpoint.model).into()))
    }
}
