//! Identity for native elements, which the driver gives no lasting id.
//!
//! An element is its role, its ancestors, its label and its row's text. Twins, which share
//! all of those, add the text beside them. Whatever is still alike is left to numbering,
//! which goes by position only while the group is unchanged.

use std::collections::HashMap;

use super::text::whole_words;
use super::{Element, Role, hash_of};

/// How many elements away a twin's own text may be.
const REACH: usize = 16;
const ROW_TEXT_CHARS: usize = 200;
const REMEMBERED_GROUPS: usize = 100_000;

#[derive(Default)]
pub struct Identifier {
    /// Controls that have had twins, with how many texts lay between two of them. The last
    /// row of a list must not inherit the number of an earlier last row.
    ever_twins: HashMap<u64, usize>,
}

impl Identifier {
    /// Sets `identity`, `context` and `repeated`, and turns `depth` from the driver's
    /// indentation into the count of listed ancestors.
    pub fn identify(&mut self, elements: &mut [Element]) {
        let parents = parents(elements);
        let rows = enclosing_rows(elements, &parents);
        let row_texts = row_texts(elements, &rows);
        for i in 0..elements.len() {
            let ancestry = parents[i].map(|parent| elements[parent].identity);
            let element = &mut elements[i];
            let is_root = element.role == Role::Window;
            let label = if element.label_may_be_value || is_root { "" } else { &element.label };
            element.identity = hash_of((ancestry, &element.role, label));
            if let Some(text) = rows[i].and_then(|row| row_texts.get(&row)) {
                // A row's own identity holds only its fixed text, or editing a field
                // would change the identity of the field.
                let editable = element.role.holds_value() || !element.role.is_leaf();
                let own = if editable { &text.fixed } else { &text.whole };
                element.identity = hash_of((element.identity, own));
                element.context.clone_from(&text.whole);
            }
            element.repeated |= rows[i].is_some();
        }
        self.separate_twins(elements, &parents);
        for i in 0..elements.len() {
            elements[i].depth = parents[i].map_or(0, |parent| elements[parent].depth + 1);
        }
    }

    fn separate_twins(&mut self, elements: &mut [Element], parents: &[Option<usize>]) {
        if self.ever_twins.len() > REMEMBERED_GROUPS {
            self.ever_twins.clear();
        }
        let mut groups: HashMap<u64, Vec<usize>> = HashMap::new();
        for (i, element) in elements.iter().enumerate() {
            groups.entry(element.identity).or_default().push(i);
        }
        // A lone button in a row that the driver left out will one day have twins too.
        let in_unlisted_row = |element: &Element| {
            element.repeated && element.context.is_empty() && !element.role.is_text()
        };
        groups.retain(|identity, group| {
            group.len() > 1
                || self.ever_twins.contains_key(identity)
                || in_unlisted_row(&elements[group[0]])
        });
        let mut is_twin = vec![false; elements.len()];
        groups.values().flatten().for_each(|&i| is_twin[i] = true);

        let scene = Scene { elements, parents, is_twin: &is_twin };
        let mut named = Vec::new();
        for (identity, group) in &groups {
            let known_width = self.ever_twins.get(identity).copied();
            let (contexts, width) = scene.contexts(group, known_width);
            if elements[group[0]].is_control() {
                self.ever_twins.insert(*identity, width);
            }
            named.extend(group.iter().copied().zip(contexts));
        }
        for (i, context) in named {
            let element = &mut elements[i];
            element.identity = hash_of((element.identity, &context));
            element.repeated = true;
            if element.context.is_empty() {
                element.context = context;
            }
        }
    }
}

/// The driver omits unnamed containers, so deeper indentation alone does not make a child.
fn parents(elements: &[Element]) -> Vec<Option<usize>> {
    let mut open: Vec<usize> = Vec::new();
    let mut parents = Vec::with_capacity(elements.len());
    for (i, element) in elements.iter().enumerate() {
        while open.last().is_some_and(|&top| !may_contain(&elements[top], element)) {
            open.pop();
        }
        parents.push(open.last().copied());
        if !element.role.is_leaf() {
            open.push(i);
        }
    }
    parents
}

fn may_contain(outer: &Element, inner: &Element) -> bool {
    outer.depth < inner.depth
        && match outer.role {
            Role::MenuBarItem | Role::MenuItem => inner.role.is_menu_entry(),
            Role::Tab => outer.selected,
            _ => true,
        }
}

fn enclosing_rows(elements: &[Element], parents: &[Option<usize>]) -> Vec<Option<usize>> {
    let mut rows: Vec<Option<usize>> = Vec::with_capacity(elements.len());
    for (i, element) in elements.iter().enumerate() {
        let inherited = parents[i].and_then(|parent| rows[parent]);
        rows.push(if element.role == Role::Row { Some(i) } else { inherited });
    }
    rows
}

#[derive(Default)]
struct RowText {
    /// Labels only.
    fixed: String,
    /// Labels and the content of fields.
    whole: String,
}

fn row_texts(elements: &[Element], rows: &[Option<usize>]) -> HashMap<usize, RowText> {
    let append = |text: &mut String, part: &str| {
        if !part.is_empty() && text.len() < ROW_TEXT_CHARS * 4 {
            text.push_str(if text.is_empty() { "" } else { " | " });
            text.push_str(whole_words(part, ROW_TEXT_CHARS));
        }
    };
    let mut texts: HashMap<usize, RowText> = HashMap::new();
    for (element, row) in elements.iter().zip(rows) {
        let Some(row) = row else { continue };
        let text = texts.entry(*row).or_default();
        if element.role.is_editable() {
            append(&mut text.whole, element.content().unwrap_or_default());
        } else if element.role != Role::Button && !element.label_may_be_value {
            append(&mut text.fixed, &element.label);
            append(&mut text.whole, &element.label);
        }
    }
    texts
}

struct Scene<'a> {
    elements: &'a [Element],
    parents: &'a [Option<usize>],
    is_twin: &'a [bool],
}

impl Scene<'_> {
    /// The text that belongs to each twin, and the most texts found between two twins.
    fn contexts(&self, group: &[usize], known_width: Option<usize>) -> (Vec<String>, usize) {
        let last = group.len() - 1;
        let beside = |stay_inside: bool| {
            let before = group.iter().map(|&i| self.texts(i, (0..i).rev(), stay_inside));
            let after =
                group.iter().map(|&i| self.texts(i, i + 1..self.elements.len(), stay_inside));
            (before.collect::<Vec<_>>(), after.collect::<Vec<_>>())
        };
        let (mut before, mut after) = beside(true);
        if before.iter().chain(&after).all(Vec::is_empty) {
            (before, after) = beside(false);
        }
        // The outermost twins can see past the end of the list; trim them to a row's worth.
        let width = before[1..].iter().map(Vec::len).max().or(known_width).unwrap_or(1);
        before[0].truncate(width.max(1));
        after[last].truncate(width.max(1));

        // Text between two twins could belong to either. The ends of the list tell which;
        // where they don't, both sides count.
        let (leads, trails) = (!before[0].is_empty(), !after[last].is_empty());
        let contexts = before.into_iter().zip(after).map(|(mut before, after)| {
            before.reverse();
            match (leads, trails) {
                (true, false) => before.join(" | "),
                (false, true) => after.join(" | "),
                _ if before.is_empty() && after.is_empty() => String::new(),
                _ => format!("{} ‹here› {}", before.join(" | "), after.join(" | ")).trim().into(),
            }
        });
        (contexts.collect(), width)
    }

    /// The naming texts along `path`, nearest first, up to the next twin.
    fn texts(
        &self,
        twin: usize,
        path: impl Iterator<Item = usize>,
        stay_inside: bool,
    ) -> Vec<&str> {
        let own = &self.elements[twin];
        let floor = match (stay_inside, self.parents[twin]) {
            (true, _) => own.depth,
            (false, parent) => parent.map_or(0, |parent| self.elements[parent].depth + 1),
        };
        path.take(REACH)
            .map(|i| (&self.elements[i], self.is_twin[i]))
            .take_while(|(other, _)| other.identity != own.identity && other.depth >= floor)
            .filter_map(|(other, is_twin)| {
                let names_a_row = other.role.is_text() || other.role == Role::Cell || !is_twin;
                if other.role.holds_value() {
                    let may_use = other.role.is_editable() && !own.role.holds_value() && is_twin;
                    other.content().filter(|_| may_use)
                } else {
                    names_a_row.then_some(other.label.as_str())
                }
            })
            .filter(|text| !text.is_empty())
            .map(|text| whole_words(text, ROW_TEXT_CHARS))
            .collect()
    }
}
