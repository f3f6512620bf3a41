//! The habits of Linux toolkits, smoothed out so that GTK 3, GTK 4 and Qt read alike.

use super::tree::Listed;
use crate::ui::{Element, Role};

/// GTK 3 and Qt have one role for fields and text areas. This much height takes several lines.
const TEXT_AREA_HEIGHT: f64 = 60.0;

pub(super) fn role(name: &str) -> Role {
    match name {
        "text" | "text box" => Role::TextField,
        "terminal" => Role::TextArea,
        // Anything that opens a menu. Folding demotes those that are inside another.
        "menu" => Role::MenuBarItem,
        "widget" | "split pane" | "animation" => Role::Group,
        _ => Role::named(name),
    }
}

pub(super) fn role_of(listed: &Listed) -> Role {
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
pub(super) fn label<'a>(given: &'a str, description: Option<&'a str>, role: &Role) -> &'a str {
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
        // Chromium writes this character for each child of a container.
        _ if given.chars().all(|c| c == '\u{fffc}') => "",
        _ if *role == Role::Slider && given.parse::<f64>().is_ok() => "",
        Some((first, second)) if first == second && *role == Role::Button => first,
        _ => given,
    }
}

/// Drops scaffolding, and what a button or paragraph repeats of itself.
pub(super) fn tidy(elements: &mut Vec<Element>) {
    elements.retain(|element| {
        let is_scaffolding = matches!(element.role, Role::Group | Role::ScrollArea | Role::Image);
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
