//! Who chose a command, which decides what is checked before it is sent.

use std::sync::Arc;

use crate::ui::Snapshot;

#[derive(Debug, Clone)]
pub enum Origin {
    /// The caller named the action and its target.
    Caller,
    /// The caller gave the target's whole label, and the loop found it with no model.
    Label,
    Model(ModelChoice),
}

#[derive(Debug, Clone, Default)]
pub struct ModelChoice {
    /// The read that the choice was made from.
    pub judged: Arc<Snapshot>,
    /// The model's probability that the step is a commitment.
    pub risk: f64,
    /// It comes straight after another command of the same decision.
    pub follows_input: bool,
    /// It may submit text that a model wrote.
    pub submits_generated_text: bool,
    /// Someone has agreed to it, after it was refused as needing consent.
    pub has_consent: bool,
}
