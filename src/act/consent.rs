//! Asking whoever the loop answers to before a step that the gate has held.

use async_trait::async_trait;

use crate::command::{Command, Delivery};
use crate::event::Step;
use crate::executor::{Executor, ModelChoice, Origin};
use crate::failure::Cause;

/// Why a step needs someone's consent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Concern {
    Commitment,
    LowConfidence(f64),
}

#[async_trait]
pub trait Consent: Send + Sync {
    /// Whether this step may go ahead despite `concern`.
    async fn allows(&self, step: &Step, concern: Concern) -> bool;
}

/// Executes a model's choice. If the gate holds it and consent is given, the executor checks it
/// afresh, since the window may have changed while someone was being asked.
pub async fn execute_with_consent(
    executor: &mut Executor,
    command: &Command,
    choice: ModelChoice,
    step: &Step,
    consent: &dyn Consent,
) -> Delivery {
    match executor.execute(command, &Origin::Model(choice.clone())).await {
        Delivery::NotSent(refusal)
            if refusal.cause == Cause::NeedsConsent
                && consent.allows(step, Concern::Commitment).await =>
        {
            executor
                .execute(command, &Origin::Model(ModelChoice { has_consent: true, ..choice }))
                .await
        }
        delivery => delivery,
    }
}
