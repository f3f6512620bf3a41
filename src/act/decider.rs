//! The seam between the loop and whatever chooses its steps.

use async_trait::async_trait;

use super::moves::Move;
use super::offer::Offer;
use crate::event::{Candidate, DecisionSource, Step};
use crate::failure::Result;
use crate::jev::Consultation;
use crate::sync::Lock;
use crate::ui::Element;

#[async_trait]
pub trait Decider: Send + Sync {
    /// Chooses from `offer`, or gives `None` to leave that to the next decider. What it asks of a
    /// model goes in `record` as it happens, so that the record is whole if the call is cut short.
    async fn decide(
        &self,
        offer: &Offer<'_>,
        record: &Lock<Consultation>,
    ) -> Result<Option<Decision>>;
}

#[derive(Debug, Clone)]
pub struct Decision {
    pub proposal: Proposal,
    pub source: DecisionSource,
    /// The confidence of the least certain answer that it rests on.
    pub confidence: f64,
    /// The probability that the next step is a commitment.
    pub risk: f64,
    pub candidates: Vec<Candidate>,
}

#[derive(Debug, Clone)]
pub enum Proposal {
    Do(Vec<Move>),
    Wait,
    Done,
    Blocked,
    NoMatch,
    /// No text at hand fits this field.
    NeedsText(Box<Element>),
    /// No text at hand fits this argument of this tool.
    NeedsArgument {
        tool: String,
        argument: String,
    },
}

impl Decision {
    pub fn certain(proposal: Proposal, source: DecisionSource) -> Self {
        Self { proposal, source, confidence: 1.0, risk: 0.0, candidates: Vec::new() }
    }

    /// The step with this decision's confidence, unless its source has none.
    pub fn stamp(&self, step: Step) -> Step {
        Step { confidence: step.confidence.and(Some(self.confidence)), ..step }
    }
}
