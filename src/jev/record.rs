//! What has been asked of Jev, what it answered and what that cost.

use serde::Serialize;
use serde_json::Value;

use super::question::Request;

/// Everything that was asked for one decision.
#[derive(Debug, Default)]
pub struct Consultation {
    /// Of Jev alone.
    pub usage: Usage,
    /// Of a chat model that chose in its place, with the cost in dollars.
    pub chat_usage: Usage,
    pub chat_cost: f64,
    pub exchanges: Vec<Exchange>,
    pub polls: Vec<Poll>,
}

/// A validated answer, in a form that can be shown.
#[derive(Debug, Clone, Serialize)]
pub struct Poll {
    pub id: String,
    /// The field or value that the question is about.
    pub about: Option<String>,
    /// False for a speculative question whose answer was not needed.
    pub used: bool,
    /// The likeliest options, with their probabilities.
    pub options: Vec<(String, f64)>,
    pub count: usize,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub requests: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.requests += other.requests;
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
    }
}

/// One request and what came back, both masked.
#[derive(Debug, Clone, Serialize)]
pub struct Exchange {
    pub request: Request,
    pub response: Value,
    pub ms: u128,
}
