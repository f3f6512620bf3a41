//! The decider for a description that is one control's whole label, which needs no model.

use async_trait::async_trait;

use super::decider::{Decider, Decision, Proposal};
use super::goal::Task;
use super::moves::Move;
use super::offer::{Offer, suits};
use crate::event::DecisionSource;
use crate::failure::Result;
use crate::jev::Consultation;
use crate::sync::Lock;
use crate::ui::{Element, match_whole_label};

pub struct ByLabel;

#[async_trait]
impl Decider for ByLabel {
    async fn decide(&self, offer: &Offer<'_>, _: &Lock<Consultation>) -> Result<Option<Decision>> {
        let Task::Once(action) = &offer.goal.task else { return Ok(None) };
        let enabled = named(offer, offer.targets.clone());
        let disabled = offer
            .elements
            .iter()
            .copied()
            .filter(|element| (element.disabled || element.covered) && suits(action, element));
        let proposal = match (&enabled[..], &named(offer, disabled.collect())[..]) {
            // The executor refuses a disabled or covered one. A model, which is not offered it, would choose
            // its neighbour.
            ([named], _) | ([], [named, ..]) => {
                Proposal::Do(vec![Move::new(Some(named), action.clone())])
            }
            _ if offer.targets.is_empty() => Proposal::NoMatch,
            _ => return Ok(None),
        };
        Ok(Some(Decision::certain(proposal, DecisionSource::Label)))
    }
}

fn named<'a>(offer: &Offer<'_>, mut candidates: Vec<&'a Element>) -> Vec<&'a Element> {
    let numbers: Vec<u64> = offer.goal.as_given.compare(|description| {
        let found = match_whole_label(description, candidates.iter().copied());
        found.iter().map(|element| element.index).collect()
    });
    candidates.retain(|element| numbers.contains(&element.index));
    candidates
}
