//! Which rows of a Linux tree are in this window and could be seen. The driver also lists the app's
//! other windows, closed pop-overs and the pages of other tabs.

use std::ops::Range;

use crate::failure::fault;
use crate::surface::desktop::dialect::Reading;
use crate::ui::{Element, Locator, Rect, Role};

/// Each window is a titled row at the top. An open pop-up has no title, and stays.
pub fn keep_own_window(elements: &mut Vec<Element>, reading: &mut Reading<'_>) {
    let tops: Vec<_> = (0..elements.len()).filter(|&at| elements[at].depth == 0).collect();
    let ends = tops.iter().skip(1).copied().chain([elements.len()]);
    let windows: Vec<Range<usize>> = (tops.iter().zip(ends))
        .filter(|(start, _)| !elements[**start].label.is_empty())
        .map(|(start, end)| *start..end)
        .collect();
    if windows.len() < 2 {
        return;
    }
    let is_titled_so =
        |window: &&Range<usize>| elements[window.start].label == reading.title.trim();
    let fits_bounds = |window: &&Range<usize>| {
        let mut frames = elements[(*window).clone()].iter().filter_map(|it| it.frame).peekable();
        frames.peek().is_some() && frames.all(|frame| reading.bounds.contains(frame.centre()))
    };
    let mut own: Vec<_> = windows.iter().filter(is_titled_so).collect();
    if own.is_empty() {
        own = windows.iter().collect();
    }
    if own.len() > 1 {
        own.retain(fits_bounds);
    }
    if own.len() > 1 || own.is_empty() {
        own.clear();
        reading.doubt =
            Some(fault!(NoTree, "the window cannot be told from the app's other windows."));
    }
    for other in windows.iter().rev().filter(|window| !own.contains(window)) {
        elements.drain(other.clone());
    }
}

/// Drops what is on another tab's page, and controls that are not showing.
pub fn drop_hidden(elements: &mut Vec<Element>, reading: &mut Reading<'_>) {
    if reading.has_all_frames {
        drop_other_tabs(elements);
    }
    if reading.listed.iter().flat_map(|it| &it.actions).any(|action| action == "SetFocus") {
        return drop_unusable_qt_items(elements, reading.bounds);
    }
    reading.has_empty_area = elements.windows(2).any(|pair| follows_nothing(&pair[1], &pair[0]));
    // GTK gives no frame both to what is hidden and to what is only scrolled away.
    let mut scrolls = scrolling_parts(elements).into_iter();
    elements.retain(|element| {
        use Role::*;
        let may_be_scrolled_away = scrolls.next() == Some(true) || element.in_web_content;
        let needs_no_frame = element.locator == Locator::None
            || matches!(
                element.role,
                Row | Cell | ScrollBar | Tab | MenuBarItem | MenuItem | Menu | MenuBar
            );
        element.frame.is_some() || may_be_scrolled_away || needs_no_frame || !reading.has_all_frames
    });
}

fn drop_other_tabs(elements: &mut Vec<Element>) {
    let mut hidden_tab = None;
    elements.retain(|element| {
        hidden_tab = hidden_tab.filter(|depth| element.depth > *depth && element.frame.is_none());
        let is_hidden = hidden_tab.is_some();
        if !is_hidden && element.role == Role::Tab && !element.selected {
            hidden_tab = Some(element.depth);
        }
        !is_hidden
    });
}

/// Qt leaves out hidden controls, but not hidden lists or their items, which it even gives frames.
fn drop_unusable_qt_items(elements: &mut Vec<Element>, window: Rect) {
    let depths: Vec<_> = elements.iter().map(|element| element.depth).collect();
    let mut next_depths = depths.into_iter().skip(1);
    elements.retain(|element| {
        let is_empty = next_depths.next() != Some(element.depth + 1);
        let is_beside_window =
            element.frame.is_some_and(|it| it.centre().x < window.x && it.x <= 0.0);
        match element.role {
            Role::Row => !(is_beside_window || (element.label.is_empty() && is_empty)),
            Role::Table | Role::List | Role::Outline => {
                !is_empty || element.locator != Locator::None
            }
            _ => true,
        }
    });
}

/// Whether `element` is a scroll bar with no content before it, or only a container that has none.
fn follows_nothing(element: &Element, previous: &Element) -> bool {
    let is_container = matches!(previous.role, Role::Table | Role::List | Role::Other(_));
    element.role == Role::ScrollBar
        && (previous.depth < element.depth || (previous.depth == element.depth && is_container))
        && previous.role != Role::ScrollBar
}

/// Whether each element is in a scrolling area. The area has no row, but its scroll bars follow its content.
fn scrolling_parts(elements: &[Element]) -> Vec<bool> {
    let (mut scrolls, mut floor) = (vec![false; elements.len()], None);
    for (at, element) in elements.iter().enumerate().rev() {
        floor = floor.filter(|depth| element.depth >= *depth);
        scrolls[at] = floor.is_some();
        if element.role == Role::ScrollBar {
            floor = floor.or(Some(element.depth));
        }
    }
    scrolls
}
