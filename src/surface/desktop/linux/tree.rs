//! The habits of Linux toolkits, smoothed out so that GTK 3, GTK 4 and Qt read alike.

use std::collections::HashSet;

use super::showing;
use crate::surface::desktop::dialect::Reading;
use crate::surface::desktop::features::Features;
use crate::surface::desktop::listed::{Attributes, Listed, lend_tokens_to_text, unlisted_element};
use crate::ui::{Element, Entry, Locator, Role};

/// GTK 3 and Qt have one role for fields and text areas. This much height takes several lines.
const TEXT_AREA_HEIGHT: f64 = 60.0;
/// Browsers write this character for each child of a container.
const CHILD_MARK: char = '\u{fffc}';

pub fn listed_element(listed: &Listed, _: Attributes<'_>, features: &Features) -> Element {
    let (role, given) = (role_of(listed), listed.label.as_deref().unwrap_or_default());
    let label = label(given, listed.description.as_deref(), &role);
    let mut element = listed.element(role, label);
    if element.role.is_editable() && !features.follows_widgets {
        // An old driver reports no values, and may give a field's content as its label.
        element.label_may_be_value = true;
        if !element.label.is_empty() {
            element.label = label.into();
        }
    } else if element.role.is_editable() && !listed.in_web_content {
        // An empty value is omitted. So is every value in web content.
        element.value.get_or_insert_default();
    }
    let is_gtk = listed.actions == ["click"] && !listed.in_web_content;
    let is_qt = listed.actions.iter().any(|action| action == "SetFocus");
    element.could_be_password = is_qt && element.role == Role::TextField;
    element.entry = match listed.role.as_str() {
        "terminal" => Entry::Terminal,
        "table column header" | "column header" => Entry::ColumnHeader,
        _ if element.could_be_password && element.value.as_deref() == Some("") => {
            Entry::MayHideText
        }
        "push button" if is_gtk => Entry::GtkButton,
        "check box" | "toggle button" if is_gtk => Entry::GtkToggle,
        name => entry_of_document(name),
    };
    // LibreOffice gives nearly everything a number, which is a state only on a toggle.
    let number = element.value.take_if(|value| {
        !element.role.holds_value()
            && value.parse::<f64>().is_ok()
            && element.role != Role::Progress
            && listed.role != "split pane"
            && (element.role != Role::Group || !element.actions.is_empty())
    });
    if let Some(number) = number.filter(|_| listed.role == "toggle button") {
        element.selected = number != "0.0";
    }
    if element.label.contains(CHILD_MARK) {
        element.label = element.label.replace(CHILD_MARK, "").trim().into();
    }
    element
}

pub fn plain_element(role_name: &str, text: &str) -> Element {
    let role = role(role_name);
    let label = label(text.trim(), None, &role);
    Element { entry: entry_of_document(role_name), ..unlisted_element(role, label) }
}

fn entry_of_document(role_name: &str) -> Entry {
    match role_name {
        "document text" => Entry::Document,
        "document spreadsheet" => Entry::Spreadsheet,
        _ => Entry::Unknown,
    }
}

fn role(name: &str) -> Role {
    match name {
        "text" | "text box" => Role::TextField,
        "terminal" => Role::TextArea,
        "statusbar" => Role::StatusBar,
        // Anything that opens a menu. Folding demotes those that are inside another.
        "menu" => Role::MenuBarItem,
        "widget" | "split pane" | "animation" => Role::Group,
        _ => Role::named(name),
    }
}

fn role_of(listed: &Listed) -> Role {
    match role(&listed.role) {
        Role::TextField if listed.frame.is_some_and(|frame| frame.height >= TEXT_AREA_HEIGHT) => {
            Role::TextArea
        }
        Role::MenuItem if listed.actions.iter().any(|action| action == "ShowMenu") => {
            Role::MenuBarItem
        }
        role => role,
    }
}

/// The label without what stands in for one: a class name, a note of the driver's, or a
/// slider's own value. GTK 4 also says a button's text twice.
fn label<'a>(given: &'a str, description: Option<&'a str>, role: &Role) -> &'a str {
    let is_class_name = |text: &str| {
        let rest = text.strip_prefix("Gtk").or(text.strip_prefix("Adw"));
        rest.is_some_and(|rest| rest.starts_with(char::is_uppercase) && !rest.contains(' '))
    };
    let without_notes = |text: &'a str| {
        let own = text.split("off-screen: scroll it").next().unwrap_or(text).trim_end_matches("; ");
        if own.starts_with("unlabelled ") { "" } else { own }
    };
    match given.split_once(' ') {
        _ if is_class_name(given) || description == Some(given) => {
            description.map_or("", without_notes)
        }
        _ if *role == Role::Slider && given.parse::<f64>().is_ok() => "",
        Some((first, second)) if first == second && *role == Role::Button => first,
        _ => given,
    }
}

pub fn tidy(elements: &mut Vec<Element>, reading: &mut Reading<'_>) {
    showing::keep_own_window(elements, reading);
    showing::drop_hidden(elements, reading);
    drop_second_menu_bar(elements);
    merge_parts_of_cells(elements);
    gather_rows(elements);
    mark_contents(elements);
    relabel_backward_grids(elements);
    drop_repeats(elements);
    lend_tokens_to_text(elements);
}

/// LibreOffice lists its own menu bar after GTK's, and only GTK's can be used.
fn drop_second_menu_bar(elements: &mut Vec<Element>) {
    let is_title = |it: &Element| it.role == Role::MenuBarItem;
    let usable: HashSet<_> = elements
        .iter()
        .filter(|it| is_title(it) && !it.actions.is_empty())
        .map(|it| it.label.clone())
        .collect();
    let mut dropped = None;
    elements.retain(|element| {
        dropped = dropped.filter(|depth| element.depth > *depth && element.role.is_menu_entry());
        if dropped.is_none()
            && is_title(element)
            && element.actions.is_empty()
            && usable.contains(&element.label)
        {
            dropped = Some(element.depth);
        }
        dropped.is_none()
    });
}

/// GTK lists a cell's icon, padding and text as cells inside it.
fn merge_parts_of_cells(elements: &mut Vec<Element>) {
    elements.dedup_by(|part, cell| {
        let is_part =
            (&part.role, &cell.role) == (&Role::Cell, &Role::Cell) && part.depth > cell.depth;
        if is_part && cell.label.is_empty() {
            cell.label.clone_from(&part.label);
        }
        is_part && part.checked.is_none() && (part.label.is_empty() || part.label == cell.label)
    });
}

/// GTK lists a table's cells one after another, so its headers say where each row ends.
fn gather_rows(elements: &mut Vec<Element>) {
    let mut rest = std::mem::take(elements).into_iter().peekable();
    let mut columns = 0;
    while let Some(element) = rest.next() {
        if element.role != Role::Cell || columns < 2 {
            columns = if element.entry == Entry::ColumnHeader { columns + 1 } else { 0 };
            elements.push(element);
            continue;
        }
        let (depth, mut cells) = (element.depth, vec![element]);
        cells.extend(std::iter::from_fn(|| {
            rest.next_if(|it| it.depth > depth || (it.depth == depth && it.role == Role::Cell))
        }));
        let is_whole = cells.iter().filter(|it| it.depth == depth).count() % columns == 0;
        let mut seen = 0;
        for cell in cells {
            if is_whole && cell.depth == depth && seen % columns == 0 {
                let Element { frame, visibility, selected, .. } = cell;
                let locator = cell.locator.clone();
                elements.push(Element {
                    role: Role::Row,
                    depth,
                    frame,
                    visibility,
                    selected,
                    locator,
                    ..Element::default()
                });
            }
            seen += usize::from(cell.depth == depth);
            elements.push(Element { depth: cell.depth + usize::from(is_whole), ..cell });
        }
        columns = 0;
    }
}

/// Marks a document's paragraphs, and names the field of a combo box after that box.
fn mark_contents(elements: &mut [Element]) {
    let mut ancestors: Vec<usize> = Vec::new();
    for at in 0..elements.len() {
        ancestors.retain(|&above| elements[above].depth < elements[at].depth);
        let (earlier, [element, ..]) = elements.split_at_mut(at) else { continue };
        let is_in_document = ancestors.iter().any(|&above| earlier[above].entry == Entry::Document);
        if element.role.is_text() && element.locator != Locator::None && is_in_document {
            element.entry = Entry::Paragraph;
        }
        let is_box =
            |it: &Element| it.role == Role::Group && it.is_control() && !it.label.is_empty();
        let combo = ancestors.iter().copied().rfind(|&above| is_box(&earlier[above]));
        if let Some(combo) =
            combo.filter(|_| element.role.is_editable() && element.label.is_empty())
        {
            element.label = std::mem::take(&mut earlier[combo].label);
            earlier[combo].actions.clear();
        }
        ancestors.extend((!element.role.is_leaf()).then_some(at));
    }
}

/// GTK lists a grid from its last row to its first, each field before its caption. The driver names
/// an unlabelled field after the text before it, which is then the caption of another row.
fn relabel_backward_grids(elements: &mut [Element]) {
    let is_row = |pair: &[Element]| {
        pair[0].role.holds_value()
            && pair[1].role == Role::StaticText
            && pair[0].depth == pair[1].depth
    };
    let mut start = 0;
    while start < elements.len() {
        let rows: Vec<_> = elements[start..]
            .as_chunks::<2>()
            .0
            .iter()
            .take_while(|pair| is_row(&pair[..]))
            .collect();
        let tops: Option<Vec<_>> = rows.iter().map(|row| Some(row[0].frame?.y)).collect();
        let rises = tops.is_some_and(|tops| tops.len() > 1 && tops.is_sorted_by(|a, b| a > b));
        let has_own_caption = elements[..start].last().is_some_and(|it| it.label.ends_with(':'));
        let end = start + 2 * rows.len();
        if rises && !has_own_caption {
            for at in (start..end).step_by(2) {
                let is_guessed = at > 0 && elements[at].label == elements[at - 1].label;
                if elements[at].role.is_editable() && (is_guessed || elements[at].label.is_empty())
                {
                    elements[at].label = elements[at + 1].label.clone();
                }
            }
            elements[start..end].reverse();
        }
        start = end.max(start + 1);
    }
}

/// Drops scaffolding, and what a button or paragraph repeats of itself.
fn drop_repeats(elements: &mut Vec<Element>) {
    elements.retain(|element| {
        let is_scaffolding = element.role.is_text()
            || matches!(element.role, Role::Group | Role::ScrollArea | Role::Image);
        !is_scaffolding || !element.label.is_empty() || element.is_control()
    });
    elements.dedup_by(|inner, outer| {
        let is_inside_button = outer.role == Role::Button && inner.depth > outer.depth;
        let repeats_it = inner.depth > outer.depth
            && (is_inside_button || outer.role.is_text())
            && inner.role.is_text()
            && inner.label == outer.label;
        // GTK 4 lists a menu button twice, and only the inner one can be pressed.
        let is_the_real_one = is_inside_button
            && inner.role == Role::Button
            && outer.actions.is_empty()
            && inner.depth == outer.depth + 1;
        if is_the_real_one {
            std::mem::swap(inner, outer);
        }
        repeats_it || is_the_real_one
    });
}
