//! What is most worth showing to a model when there is no room for everything.

use std::collections::HashMap;

use crate::ui::text::{is_unspaced, words};
use crate::ui::{Element, Role, Visibility};

/// How many of the best matches come even before what is on screen.
const LEADERS: usize = 40;
/// A match that scores less than this share of the best has only common words.
const LEADING_SHARE: f64 = 0.25;

/// One thing that could be shown.
pub struct Ranked<'a> {
    pub texts: [&'a str; 3],
    pub is_in_view: bool,
    /// It is a field or button of the window itself, and not of one of its rows.
    pub is_central: bool,
}

impl<'a> Ranked<'a> {
    pub fn element(element: &'a Element) -> Self {
        Self {
            texts: [&element.label, &element.context, element.value.as_deref().unwrap_or_default()],
            is_in_view: element.visibility == Visibility::OnScreen && !element.covered,
            is_central: (element.role.holds_value() || element.role == Role::Button)
                && element.context.is_empty(),
        }
    }
}

pub struct Ranking {
    /// Positions, with the most deserving first.
    order: Vec<usize>,
    /// The goal's words favour a few, so that the others are unlikely to be meant.
    pub is_telling: bool,
}

impl Ranking {
    pub fn new(goal: &str, items: &[Ranked<'_>]) -> Self {
        let scores = scores(goal, items);
        let mut order: Vec<usize> = (0..items.len()).collect();
        order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        let is_telling = order.get(LEADERS).is_none_or(|&cut| scores[order[0]] > scores[cut]);
        let leads = |at: usize| scores[at] > scores[order[0]] * LEADING_SHARE;
        let leaders = order.iter().take(LEADERS).take_while(|&&at| leads(at)).count();
        // What is in view goes by its place, and only the rest by its score.
        order[leaders..].sort_by_key(|&at| {
            let Ranked { is_central, is_in_view, .. } = items[at];
            (!is_central, !is_in_view, is_in_view.then_some(at))
        });
        Self { order, is_telling: is_telling && leaders > 0 }
    }

    /// The most deserving that fit in `budget`, with their positions and in their own order.
    /// `show` gives an item and its size.
    pub fn within<T>(&self, budget: usize, show: impl Fn(usize) -> (T, usize)) -> Vec<(usize, T)> {
        let mut used = 0;
        let fitting = self.order.iter().map_while(|&at| {
            let (item, size) = show(at);
            used += size;
            (used <= budget).then_some((at, item))
        });
        let mut kept: Vec<_> = fitting.collect();
        kept.sort_by_key(|(at, _)| *at);
        kept
    }
}

/// A word of the goal counts for more, the fewer of the items have it.
fn scores(goal: &str, items: &[Ranked<'_>]) -> Vec<f64> {
    let wanted: HashMap<String, usize> = terms(goal).zip(0..).collect();
    let shared = |item: &Ranked<'_>| {
        let all = item.texts.into_iter().flat_map(terms);
        let mut found: Vec<usize> = all.filter_map(|term| wanted.get(&term).copied()).collect();
        found.sort_unstable();
        found.dedup();
        found
    };
    let shared: Vec<_> = items.iter().map(shared).collect();
    let mut holders: HashMap<usize, f64> = HashMap::new();
    for term in shared.iter().flatten() {
        *holders.entry(*term).or_default() += 1.0;
    }
    let rarity = |term: &usize| (items.len() as f64 / holders[term]).ln();
    shared.iter().map(|terms| terms.iter().map(rarity).fold(0.0, |sum, it| sum + it)).collect()
}

/// Words, with no plural ending. Where a script marks no words, each character is one.
fn terms(text: &str) -> impl Iterator<Item = String> {
    words(text).into_iter().flat_map(|mut word| {
        if word.contains(is_unspaced) {
            return word.split_inclusive(is_unspaced).map(Into::into).collect();
        }
        if word.len() > 3 && word.ends_with('s') {
            word.pop();
        }
        vec![word]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rare_words_of_the_goal_come_first_and_then_what_is_in_view() {
        let labels: Vec<_> = (0..200).map(|n| format!("Edit order {n}")).collect();
        let mut items: Vec<_> = (labels.iter().enumerate())
            .map(|(n, label)| Ranked {
                texts: [label, "", ""],
                is_in_view: n > 197,
                is_central: false,
            })
            .collect();
        items[90].texts[1] = "Bananas 東京";
        let table = [
            ("Edit order 150", true, [150, 198, 199]),
            ("the banana one", true, [90, 198, 199]),
            ("東京を開く", true, [90, 198, 199]),
            ("Edit the last order", false, [0, 198, 199]),
        ];
        for (goal, is_telling, expected) in table {
            let ranking = Ranking::new(goal, &items);
            let kept = Vec::from_iter(ranking.within(3, |_| ((), 1)).iter().map(|(at, _)| *at));
            assert_eq!((ranking.is_telling, &kept[..]), (is_telling, &expected[..]), "{goal}");
        }
    }
}
