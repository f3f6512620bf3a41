//! Identity for native elements, which the driver gives no lasting id.
//!
//! An element is its role, its ancestors' roles, its label and its row's text. Twins, which share
//! all of those, add the text beside them and the name of their group. Whatever is still alike
//! is left to numbering, which goes by position only while the group is unchanged.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use super::element::Element;
use super::hash::hash_of;
use super::role::Role;
use super::text::shortened;

/// How many elements away a twin's own text may be.
const REACH: usize = 16;
/// A named group with fewer elements than this is a card. A larger one may be named after its document.
const CARD_ELEMENTS: usize = 40;
const ROW_TEXT_CHARS: usize = 200;
const REMEMBERED_GROUPS: usize = 100_000;

#[derive(Default)]
pub struct Identifier {
    /// Controls that have had twins. The last row of a list must not inherit the number of an
    /// earlier last row.
    ever_twins: HashMap<u64, Series>,
}

/// What has been learnt about a set of twins.
#[derive(Clone, Copy)]
struct Series {
    /// How many texts lay between two of them.
    width: usize,
    /// They were in groups with different names.
    has_named_groups: bool,
}

impl Identifier {
    /// Sets `identity`, `context`, `repeated`, `row` and `descendants`, and turns `depth` from the
    /// driver's indentation into the count of listed ancestors.
    pub fn identify(&mut self, elements: &mut [Element]) {
        let parents = parents(elements);
        let rows = enclosing_rows(elements, &parents);
        let row_texts = row_texts(elements, &rows);
        for i in (0..elements.len()).rev() {
            if let Some(parent) = parents[i] {
                elements[parent].descendants += 1 + elements[i].descendants;
            }
        }
        let mut lineages: Vec<u64> = Vec::with_capacity(elements.len());
        for i in 0..elements.len() {
            let ancestry = parents[i].map(|parent| lineages[parent]);
            let row = rows[i].map(|row| row..row + 1 + elements[row].descendants);
            let text = rows[i].and_then(|row| row_texts.get(&row));
            let element = &mut elements[i];
            let fixed = text.map(|text| text.fixed);
            lineages.push(hash_of((ancestry, &element.role, name_of_content(element), fixed)));
            let is_root = element.role == Role::Window;
            let label = if element.label_may_be_value || is_root { "" } else { &element.label };
            let label = if element.label.is_empty() { &element.id } else { label };
            // A row's own identity holds only its fixed text, or editing a field would change the
            // identity of the field.
            let editable = element.role.holds_value() || !element.role.is_leaf();
            let in_row = text.map(|text| if editable { text.fixed } else { text.whole });
            element.identity = hash_of((ancestry, &element.role, label, in_row));
            if let Some(text) = text {
                element.context.clone_from(if text.shown.is_empty() {
                    &text.button
                } else {
                    &text.shown
                });
            }
            element.repeated |= row.is_some();
            element.row = row;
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
            let known = self.ever_twins.get(identity);
            let beside = scene.beside(group, known.map(|series| series.width));
            let names: Vec<_> = group.iter().map(|&i| scene.group_name(i)).collect();
            let has_named_groups = known.is_some_and(|series| series.has_named_groups)
                || names.iter().any(|name| *name != names[0]);
            if elements[group[0]].is_control() {
                self.ever_twins.insert(*identity, Series { width: beside.width, has_named_groups });
            }
            let (rows, least) = (scene.own_containers(group), beside.least());
            for (nth, (&i, name)) in group.iter().zip(names).enumerate() {
                let name = if has_named_groups { name } else { "" };
                let context = beside.context(nth);
                let row = match &rows {
                    Some(rows) => Some(rows[nth].clone()),
                    None => beside.row(nth, i, least),
                };
                named.push((i, hash_of((&context, name)), context, row));
            }
        }
        // A control that has never had a twin still belongs to the one whom its card names.
        let lone = (0..elements.len()).filter(|&i| !is_twin[i] && elements[i].is_control());
        let cards: Vec<_> = lone.filter_map(|i| Some((i, hash_of(scene.card_name(i)?)))).collect();
        for (i, card) in cards {
            elements[i].identity = hash_of((elements[i].identity, card));
        }
        for (i, surroundings, context, row) in named {
            let element = &mut elements[i];
            element.identity = hash_of((element.identity, surroundings));
            element.repeated = true;
            element.row = element.row.take().or(row);
            if element.context.is_empty() {
                element.context = context;
            }
        }
    }
}

/// The label of an ancestor whose content is other content when the label differs: a tab, a sheet
/// or a menu. The mark of unsaved changes is left out. Any other ancestor is merely renamed.
fn name_of_content(ancestor: &Element) -> &str {
    match ancestor.role {
        Role::Tab | Role::Sheet | Role::MenuBarItem | Role::MenuItem => {
            ancestor.label.trim_matches(['*', '•', '●', ' '])
        }
        _ => "",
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
    /// A hash of the labels.
    fixed: u64,
    /// A hash of the labels and the content of fields.
    whole: u64,
    /// The start of what a person would name the row by.
    shown: String,
    /// The label of its first button, which names a row that has nothing else.
    button: String,
}

fn row_texts(elements: &[Element], rows: &[Option<usize>]) -> HashMap<usize, RowText> {
    let mut texts: HashMap<usize, RowText> = HashMap::new();
    for (element, row) in elements.iter().zip(rows) {
        let Some(row) = row else { continue };
        let text = texts.entry(*row).or_default();
        let part = if element.role.is_editable() {
            element.content().unwrap_or_default()
        } else if element.label_may_be_value {
            continue;
        } else {
            text.fixed = hash_of((text.fixed, &element.label));
            &element.label
        };
        text.whole = hash_of((text.whole, part));
        if element.role == Role::Button && text.button.is_empty() {
            text.button = shortened(part, ROW_TEXT_CHARS).into();
        }
        if !part.is_empty() && element.role != Role::Button && text.shown.len() < ROW_TEXT_CHARS * 4
        {
            text.shown.push_str(if text.shown.is_empty() { "" } else { " | " });
            text.shown.push_str(&shortened(part, ROW_TEXT_CHARS));
        }
    }
    texts
}

struct Scene<'a> {
    elements: &'a [Element],
    parents: &'a [Option<usize>],
    is_twin: &'a [bool],
}

impl<'a> Scene<'a> {
    /// The label of the nearest ancestor that has one. A window's title names none of its parts.
    fn group_name(&self, twin: usize) -> &str {
        let ancestors = std::iter::successors(self.parents[twin], |&i| self.parents[i]);
        let groups = ancestors.map(|i| &self.elements[i]).filter(|own| own.role != Role::Window);
        let mut labels = groups.map(|group| group.label.as_str());
        labels.find(|label| !label.is_empty()).unwrap_or_default()
    }

    fn card_name(&self, control: usize) -> Option<&str> {
        let ancestors = std::iter::successors(self.parents[control], |&i| self.parents[i]);
        let named = ancestors.map(|i| &self.elements[i]).find(|it| !it.label.is_empty())?;
        (named.role == Role::Group && named.descendants < CARD_ELEMENTS).then_some(&named.label)
    }

    /// Whether the element is a status bar or the text in one.
    fn is_status(&self, i: usize) -> bool {
        let is_bar = |element: &Element| element.role == Role::StatusBar;
        let (element, previous) = (&self.elements[i], &self.elements[i.saturating_sub(1)]);
        is_bar(element) || (is_bar(previous) && element.depth > previous.depth)
    }

    /// Each twin's parent, if none of those holds a second twin.
    fn own_containers(&self, group: &[usize]) -> Option<Vec<Range<usize>>> {
        let container = |&twin: &usize| {
            self.parents[twin].map(|parent| parent..parent + 1 + self.elements[parent].descendants)
        };
        let containers: Vec<_> = group.iter().map(container).collect::<Option<_>>()?;
        let are_apart = containers.windows(2).all(|pair| pair[0].end <= pair[1].start);
        (group.len() > 1 && are_apart).then_some(containers)
    }

    fn beside(&self, group: &[usize], known_width: Option<usize>) -> Beside<'a> {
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

        // Text between two twins could belong to either. The ends of the list tell which.
        let side = match (before[0].is_empty(), after[last].is_empty()) {
            (false, true) => Some(Side::Before),
            (true, false) => Some(Side::After),
            _ => None,
        };
        Beside { before, after, side, width }
    }

    /// The naming texts along `path`, nearest first, up to the next twin.
    fn texts(
        &self,
        twin: usize,
        path: impl Iterator<Item = usize>,
        stay_inside: bool,
    ) -> Vec<Naming<'a>> {
        let own = &self.elements[twin];
        let floor = match (stay_inside, self.parents[twin]) {
            (true, _) => own.depth,
            (false, parent) => parent.map_or(0, |parent| self.elements[parent].depth + 1),
        };
        path.take(REACH)
            .filter(|&i| !self.is_status(i))
            .map(|i| (i, &self.elements[i]))
            .take_while(|(_, other)| other.identity != own.identity && other.depth >= floor)
            .filter_map(|(at, other)| {
                let is_twin = self.is_twin[at];
                let names_a_row = other.role.is_text() || other.role == Role::Cell || !is_twin;
                let text = if other.role.holds_value() {
                    let may_use = other.role.is_editable() && !own.role.holds_value() && is_twin;
                    other.content().filter(|_| may_use)?
                } else {
                    names_a_row.then_some(other.label.as_str())?
                };
                (!text.is_empty()).then(|| Naming { at, text: shortened(text, ROW_TEXT_CHARS) })
            })
            .collect()
    }
}

/// A text that may name a twin's row, and its position.
struct Naming<'a> {
    at: usize,
    text: Cow<'a, str>,
}

#[derive(Clone, Copy)]
enum Side {
    Before,
    After,
}

/// The texts on each side of each twin of a group, the nearest first.
struct Beside<'a> {
    before: Vec<Vec<Naming<'a>>>,
    after: Vec<Vec<Naming<'a>>>,
    /// Where a twin's own text is, if that can be told.
    side: Option<Side>,
    /// The most texts found between two twins.
    width: usize,
}

impl Beside<'_> {
    /// The text that tells a twin from the others. Where the side is unknown, both count.
    fn context(&self, nth: usize) -> String {
        let before: Vec<_> = self.before[nth].iter().rev().map(|naming| &*naming.text).collect();
        let after: Vec<_> = self.after[nth].iter().map(|naming| &*naming.text).collect();
        match self.side {
            Some(Side::Before) => before.join(" | "),
            Some(Side::After) => after.join(" | "),
            None if before.is_empty() && after.is_empty() => String::new(),
            None => format!("{} ‹here› {}", before.join(" | "), after.join(" | ")).trim().into(),
        }
    }

    /// The fewest texts that any twin has. More than that may be those of a row with no such control.
    fn least(&self) -> usize {
        let own = if matches!(self.side, Some(Side::After)) { &self.after } else { &self.before };
        own.iter().map(Vec::len).min().unwrap_or(0)
    }

    /// The positions that are surely the row of the twin at `at`.
    fn row(&self, nth: usize, at: usize, texts: usize) -> Option<Range<usize>> {
        let farthest = texts.checked_sub(1)?;
        Some(match self.side? {
            Side::Before => self.before[nth][farthest].at..at + 1,
            Side::After => at..self.after[nth][farthest].at + 1,
        })
    }
}
