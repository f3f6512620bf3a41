//! The state that every question is about, and lists of elements cut to size.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::describe::{lines, page, text_within};
use super::goal::{PlanContext, Task};
use super::offer::Offer;
use super::ranking::{Ranked, Ranking};
use crate::ui::text::prefix;
use crate::ui::{Element, Role};

const RECENT_STEPS: usize = 10;
const TEXT_BYTES: usize = 6000;
const CONTROL_BYTES: usize = 6000;
/// A longer list is cut to those that the goal's words favour. The rest are asked about only if
/// none of those will do.
const SHORTLIST_BYTES: usize = 7000;

impl<'a> Offer<'a> {
    pub fn state(&self) -> Value {
        let usable: Vec<_> = self.elements.iter().copied().filter(|it| it.is_usable()).collect();
        let text = text_within(&self.goal.instruction, &lines(&self.elements), TEXT_BYTES);
        let listed = self.described_within(&self.rank(&usable), &usable, CONTROL_BYTES);
        let unlisted = usable.len() - listed.len();
        let mut state = json!({
            "page": page(self.snapshot, text),
            "elements": Vec::from_iter(listed.into_iter().map(|(_, description)| description)),
        });
        if unlisted > 0 {
            state["elements_not_listed"] = unlisted.into();
        }
        if let Some(dialog) = self.elements.iter().rfind(|it| it.role == Role::Sheet) {
            state["open_dialog"] = prefix(&dialog.label, 200).into();
        }
        if matches!(self.goal.task, Task::Achieve) {
            let own = self.progress.history.iter().map(|step| step.recollection());
            let mut steps: Vec<_> = self.goal.earlier_steps.iter().cloned().chain(own).collect();
            state["recent_actions"] =
                steps.split_off(steps.len().saturating_sub(RECENT_STEPS)).into();
            state["text_values"] =
                (0..self.goal.texts.len()).map(|given| self.describe_given(given)).collect();
        }
        if self.goal.plan != PlanContext::default() {
            state["plan"] = json!(self.goal.plan);
        }
        state
    }

    fn rank(&self, elements: &[&Element]) -> Ranking {
        let ranked: Vec<_> = elements.iter().map(|element| Ranked::element(element)).collect();
        Ranking::new(&self.goal.instruction, &ranked)
    }

    fn described_within(
        &self,
        ranking: &Ranking,
        elements: &[&Element],
        budget: usize,
    ) -> Vec<(usize, Value)> {
        ranking.within(budget, |at| {
            let description = self.names.describe(elements[at]);
            let size = description.to_string().len() + 1;
            (description, size)
        })
    }

    pub fn options(&self, elements: &[&Element]) -> Vec<(String, Value)> {
        elements.iter().map(|it| (it.index.to_string(), self.names.describe(it))).collect()
    }

    /// The likeliest of `elements`, and the rest. Where the goal's words favour none, all are likely.
    pub fn shortlist(&self, elements: Vec<&'a Element>) -> (Vec<&'a Element>, Vec<&'a Element>) {
        let ranking = self.rank(&elements);
        if !ranking.is_telling {
            return (elements, Vec::new());
        }
        let kept = self.described_within(&ranking, &elements, SHORTLIST_BYTES);
        let kept: HashSet<u64> = kept.iter().map(|(at, _)| elements[*at].index).collect();
        elements.into_iter().partition(|element| kept.contains(&element.index))
    }

    pub fn describe_given(&self, given: usize) -> Value {
        let given = &self.goal.texts[given];
        let text =
            if given.is_secret() { "(a secret, withheld)" } else { prefix(&given.shown, 100) };
        given
            .name
            .as_ref()
            .map_or_else(|| text.into(), |name| json!({"name": prefix(name, 60), "text": text}))
    }
}
