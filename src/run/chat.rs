//! Asking the chat model something for a run, and putting that on the run's record.

use std::time::Instant;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::error::Error;
use crate::failure::Result;
use crate::jev::{Chat, Prompt, Reply};
use crate::trace::Recorder;
use crate::ui::Maskable;

/// The answer, and the model that gave it.
pub async fn ask<T: DeserializeOwned>(
    chat: &Chat,
    prompt: Prompt,
    mut input: Value,
    recorder: &Recorder,
) -> Result<(T, String)> {
    input.mask(recorder.masker());
    let started = Instant::now();
    let (reply, failure) = match chat.complete(&prompt, &input).await {
        Ok(reply) => (reply, None),
        Err(failure) => (Reply(json!({"error": Error::from(failure.clone())})), Some(failure)),
    };
    recorder.charge(prompt.name, reply.usage(), reply.cost());
    recorder.event(
        prompt.name,
        json!({"input": input, "response": reply.0, "ms": started.elapsed().as_millis()}),
    );
    let answer = failure.map_or_else(|| reply.answer(prompt.name), Err)?;
    Ok((answer, reply.0["model"].as_str().unwrap_or(chat.model()).into()))
}
