//! Those who have a say in the loop's steps, and whose decision counts.

use async_trait::async_trait;

use super::consent::Consent;
use super::decider::{Decider, Decision, Proposal};
use super::goal::Goal;
use super::memory::Attempt;
use super::offer::Offer;
use crate::event::DecisionSource;
use crate::failure::Result;
use crate::jev::Consultation;
use crate::sync::Lock;
use crate::ui::{Element, Snapshot};

/// Writes the text for a field that nothing at hand fits.
#[async_trait]
pub trait Writer: Send + Sync {
    async fn write(
        &self,
        goal: &Goal,
        field: &Element,
        snapshot: &Snapshot,
    ) -> Result<Option<String>>;
}

#[derive(Clone, Copy)]
pub struct Participants<'a> {
    /// They are asked in this order, until one decides.
    pub deciders: &'a [&'a dyn Decider],
    /// It is asked where their decision would end in a handoff.
    pub fallback: Option<&'a dyn Decider>,
    pub consent: &'a dyn Consent,
    pub writer: Option<&'a dyn Writer>,
}

impl Participants<'_> {
    pub(super) async fn decide(
        &self,
        offer: &Offer<'_>,
        record: &Lock<Consultation>,
    ) -> Result<Decision> {
        let first = first_decision(self.deciders, offer, record).await?;
        let Some(fallback) = self.fallback.filter(|_| hands_off(&first, offer)) else {
            return Ok(first);
        };
        Ok(match fallback.decide(offer, record).await {
            // A second opinion does not undo the first one's warning.
            Ok(Some(second)) => Decision { risk: second.risk.max(first.risk), ..second },
            // The handoff stands, and the record has the failure.
            _ => first,
        })
    }
}

async fn first_decision(
    deciders: &[&dyn Decider],
    offer: &Offer<'_>,
    record: &Lock<Consultation>,
) -> Result<Decision> {
    for decider in deciders {
        if let Some(decision) = decider.decide(offer, record).await? {
            return Ok(decision);
        }
    }
    Ok(Decision::certain(Proposal::NoMatch, DecisionSource::Label))
}

/// Whether it would end the loop for want of a good step. Wanting consent is another matter.
fn hands_off(decision: &Decision, Offer { goal, snapshot, .. }: &Offer<'_>) -> bool {
    match &decision.proposal {
        Proposal::Do(moves) => moves.iter().any(|chosen| {
            decision.confidence < goal.threshold.of(chosen)
                || goal.memory.has_tried(Attempt::new(chosen, snapshot))
        }),
        Proposal::Done => decision.confidence < goal.threshold.usual,
        Proposal::Wait => false,
        Proposal::Blocked
        | Proposal::NoMatch
        | Proposal::NeedsText(_)
        | Proposal::NeedsArgument { .. } => true,
    }
}
