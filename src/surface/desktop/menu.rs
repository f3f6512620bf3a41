//! Menus in a native tree: folding closed ones, and finding a command's exact path.

use crate::failure::Result;
use crate::ui::{Element, Locator, Role, Visibility, entry_named, no_entry};

const APPLE_MENU_END: f64 = 40.0;

/// Folds the items of closed menus and drops the Apple menu, which holds recent files and
/// account names. With `by_path`, as on macOS, an item is reached by its path.
pub(super) fn fold(elements: &mut Vec<Element>, by_path: bool) {
    // The open ancestors that are menu entries, as depth and label.
    let mut trail: Vec<(usize, String)> = Vec::new();
    let (mut in_menu_bar, mut in_apple_menu, mut first_in_bar) = (false, false, false);
    elements.retain_mut(|element| {
        trail.retain(|(depth, _)| *depth < element.depth);
        // With containers omitted, whatever follows a menu bar can look like part of it.
        if !by_path && !element.role.is_menu_entry() {
            trail.clear();
        }
        if element.role == Role::MenuBar {
            first_in_bar = true;
            return false;
        }
        if trail.is_empty() {
            in_menu_bar = element.role == Role::MenuBarItem;
            // It is at the start of the bar, whatever the language calls it.
            first_in_bar &= element.frame.is_none_or(|frame| frame.x < APPLE_MENU_END);
            in_apple_menu = by_path && in_menu_bar && (first_in_bar || element.label == "Apple");
            first_in_bar = false;
        } else if element.role == Role::MenuBarItem {
            element.role = Role::MenuItem;
        }
        let is_entry = element.role.is_menu_entry();
        if is_entry {
            element.context =
                trail.iter().map(|(_, label)| label.as_str()).collect::<Vec<_>>().join(" > ");
            trail.push((element.depth, element.label.clone()));
            let showing = element.frame.is_some() || element.role == Role::MenuBarItem;
            element.visibility = if showing { Visibility::OnScreen } else { Visibility::Folded };
            // The driver refuses a token outside the window, but takes a path.
            if by_path && in_menu_bar {
                element.locator =
                    Locator::MenuPath(trail.iter().map(|(_, label)| label.clone()).collect());
            }
        } else if !trail.is_empty() && element.frame.is_none() {
            element.visibility = Visibility::Folded;
        }
        let is_separator = is_entry && element.label.is_empty();
        !in_apple_menu && !is_separator && element.role != Role::Menu
    });
    mark_open(elements);
}

/// Clicking an open menu would close it.
fn mark_open(elements: &mut [Element]) {
    let mut openers: Vec<usize> = Vec::new();
    for i in 0..elements.len() {
        let Element { depth, ref role, visibility, .. } = elements[i];
        let is_entry = role.is_menu_entry();
        openers.retain(|&opener| is_entry && elements[opener].depth < depth);
        if let Some(&opener) = openers.last().filter(|_| visibility == Visibility::OnScreen) {
            elements[opener].expanded = Some(true);
        }
        openers.extend(is_entry.then_some(i));
    }
}

/// `path` as the app spells it. Levels that the app fills in only when opened stay as given.
/// Whether an item is enabled is the driver's to judge: that can change as the window comes forward.
pub(super) fn exact_path(elements: &[Element], path: &[String]) -> Result<Vec<String>> {
    let mut exact: Vec<String> = Vec::new();
    for name in path {
        let is_child = |element: &&Element| matches!(&element.locator, Locator::MenuPath(own) if own.split_last().is_some_and(|(_, above)| above == exact));
        let entries: Vec<_> = elements.iter().filter(is_child).collect();
        exact.push(match entry_named(entries.iter().copied(), name) {
            Some(entry) => entry.label.clone(),
            None if entries.is_empty() => name.clone(),
            None => return Err(no_entry(name, entries.into_iter())),
        });
    }
    Ok(exact)
}

/// Puts the items of an earlier read under the titles of a menu bar that was read without them, so
/// that they keep their numbers.
pub(super) fn restore_items(elements: &mut Vec<Element>, earlier: &[Element]) {
    let title_of = |element: &Element| match &element.locator {
        Locator::MenuPath(path) => path.first().cloned(),
        _ => None,
    };
    let is_item = |element: &&Element| element.role == Role::MenuItem;
    let open: Vec<_> = elements.iter().filter(is_item).filter_map(title_of).collect();
    for element in std::mem::take(elements) {
        let title = title_of(&element).filter(|title| !open.contains(title));
        elements.push(element);
        let items =
            earlier.iter().filter(is_item).filter(|it| title.is_some() && title_of(it) == title);
        elements
            .extend(items.map(|item| Element { visibility: Visibility::Folded, ..item.clone() }));
    }
}
