//! Element numbers: kept while an element exists, and never given to another.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::element::{Element, MAX_ELEMENTS};
use super::geometry::Rect;
use super::hash::hash_of;
use super::role::Role;

/// Fewer new controls than this are a change to a layout, not a new one.
const REBUILT_CONTROLS: usize = 10;

/// The source of numbers for every handle of a session.
#[derive(Debug, Clone, Default)]
pub struct Counter(Arc<AtomicU64>);

impl Counter {
    pub fn next(&self) -> u64 {
        self.0.fetch_add(1, Ordering::Relaxed) + 1
    }
}

struct Member {
    index: u64,
    content: u64,
    frame: Option<Rect>,
}

pub struct Numbering {
    counter: Counter,
    exact_identities: bool,
    groups: HashMap<u64, Vec<Member>>,
}

impl Numbering {
    /// With `exact_identities`, an element that was hidden gets its number back.
    pub fn new(counter: Counter, exact_identities: bool) -> Self {
        Self { counter, exact_identities, groups: HashMap::new() }
    }

    pub fn assign(&mut self, elements: &mut [Element]) {
        let mut groups: HashMap<u64, Vec<Member>> = HashMap::with_capacity(elements.len());
        for element in elements.iter() {
            let text =
                element.content().filter(|_| element.role != Role::Slider && element.is_control());
            let content = hash_of((text, &element.context));
            groups.entry(element.identity).or_default().push(Member {
                index: 0,
                content,
                frame: element.frame,
            });
        }
        let is_rebuilt = !self.exact_identities && is_rebuilt(&self.groups, &groups);
        for (identity, group) in &mut groups {
            let stayed = |old: &[Member]| !is_rebuilt || old[0].frame == group[0].frame;
            if let Some(old) =
                self.groups.remove(identity).filter(|old| same_twins(old, group) && stayed(old))
            {
                group.iter_mut().zip(old).for_each(|(member, old)| member.index = old.index);
            }
        }
        let mut seen: HashMap<u64, usize> = HashMap::with_capacity(groups.len());
        for element in elements {
            let position = seen.entry(element.identity).or_default();
            let member = &mut groups.get_mut(&element.identity).expect("grouped above")[*position];
            *position += 1;
            if member.index == 0 {
                member.index = self.counter.next();
            }
            element.index = member.index;
        }
        if self.exact_identities && self.groups.len() <= MAX_ELEMENTS {
            groups.extend(self.groups.drain());
        }
        self.groups = groups;
    }
}

/// Whether controls have gone and a third of those now there are new. In such a new layout,
/// the same label in another place may well be another control.
fn is_rebuilt(old: &HashMap<u64, Vec<Member>>, new: &HashMap<u64, Vec<Member>>) -> bool {
    let placed = |groups: &HashMap<u64, Vec<Member>>, unless_in: &HashMap<u64, Vec<Member>>| {
        groups
            .iter()
            .filter(|(identity, group)| {
                group[0].frame.is_some() && !unless_in.contains_key(identity)
            })
            .count()
    };
    let arrived = placed(new, old);
    arrived >= REBUILT_CONTROLS
        && placed(old, new) > 0
        && arrived * 3 > placed(new, &HashMap::new())
}

/// Twins go by position only if none came or went, and at most one changed its content:
/// more would also be true of a list that was sorted or scrolled.
fn same_twins(old: &[Member], new: &[Member]) -> bool {
    old.len() == new.len()
        && old.iter().zip(new).filter(|(a, b)| a.content != b.content).count() < 2
}
