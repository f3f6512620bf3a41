//! The reply to `get_window_state`, turned into elements of the shared model.

use serde::Deserialize;

use super::markdown::{self, Row};
use super::{Profile, menu, toolkit};
use crate::ui::text::{excerpt, words};
use crate::ui::{Element, Locator, Rect, Role, Visibility, names_a_secret};

/// A table, a row and a cell.
const ROW_DEPTH: usize = 4;
/// The macOS actions that the driver can perform. Asked for another, it would press.
pub(super) const MAC_ACTIONS: [(&str, &str); 6] = [
    ("AXPress", "press"),
    ("AXShowMenu", "show_menu"),
    ("AXPick", "pick"),
    ("AXConfirm", "confirm"),
    ("AXCancel", "cancel"),
    ("AXOpen", "open"),
];

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct WindowState {
    pub snapshot_id: Option<String>,
    pub window_title: Option<String>,
    pub window_bounds: Option<Rect>,
    pub screenshot_width: Option<f64>,
    pub screenshot_height: Option<f64>,
    pub screenshot_error: Option<serde_json::Value>,
    pub dialogs: Vec<Dialog>,
    elements: Vec<Listed>,
    tree_markdown: String,
    truncated: bool,
    degraded: bool,
    degraded_reason: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Dialog {
    pub modal: bool,
    pub window_id: u64,
    pub transient_for: Option<u64>,
}

/// An actionable element, as the driver lists it.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Listed {
    pub element_index: u64,
    pub element_token: Option<String>,
    pub role: String,
    pub depth: usize,
    pub label: Option<String>,
    pub description: Option<String>,
    pub value: Option<String>,
    pub actions: Vec<String>,
    pub enabled: Option<bool>,
    pub selected: Option<bool>,
    pub frame: Option<Rect>,
    pub in_web_content: bool,
}

impl WindowState {
    pub fn partial(&self) -> Option<String> {
        let cut = self.truncated || self.tree_markdown.contains("\n\n⚠️  AX tree truncated");
        cut.then(|| "the app was too large or slow to read whole. Narrow what it shows, or use a screenshot.".into())
    }

    pub fn degraded(&self) -> Option<String> {
        let reason = self.degraded_reason.as_deref().unwrap_or("unknown");
        let code = reason.split(':').next().unwrap_or(reason);
        let advice = match code {
            "ax_window_unresolved" => {
                "The window is minimized or on another Space; call activate()"
            }
            "ax_app_launching" => "The app is still starting; read again",
            "screen_locked" => "The screen is locked; ask the user to unlock it",
            _ => {
                "The app shows no controls to accessibility; use getScreenshot() and [x, y] targets"
            }
        };
        self.degraded.then(|| format!("{}. {advice}.", excerpt(code)))
    }

    /// The elements in reading order, with the driver's indentation as their depth.
    pub fn elements(&mut self, profile: &Profile, bounds: Rect) -> Vec<Element> {
        // The list puts some kinds of element first; the markdown goes by index.
        self.elements.sort_by_key(|listed| listed.element_index);
        let mut elements: Vec<Element> = Vec::with_capacity(self.elements.len());
        let mut visibility = Visibility::OnScreen;
        for row in markdown::rows(&self.tree_markdown, &self.elements) {
            let mut element = match row {
                Row::Listed { position, identifier } => {
                    let caption = elements.last().filter(|last| last.role == Role::StaticText);
                    actionable(&self.elements[position], identifier, caption, profile)
                }
                Row::Plain { depth, role, text } => plain(depth, role, text, profile),
            };
            // Static text has no frame, and is taken to be where its neighbour is.
            if element.locator != Locator::None {
                let showing =
                    element.frame.is_some_and(|frame| frame.clipped_to(&bounds).is_some());
                visibility = if showing { Visibility::OnScreen } else { Visibility::OffScreen };
            }
            element.visibility =
                if is_scroll_bar(&element) { Visibility::Folded } else { visibility };
            let is_root = element.depth == 0 && element.role == Role::Window;
            let is_empty_text = element.role.is_text() && element.label.is_empty();
            if !is_root && !is_empty_text {
                elements.push(element);
            }
        }
        if profile.is_mac() {
            mark_rows(&mut elements);
        } else {
            toolkit::tidy(&mut elements);
        }
        menu::fold(&mut elements, profile.is_mac());
        elements
    }
}

/// GTK 4 gives the part that holds the position no role of its own.
fn is_scroll_bar(element: &Element) -> bool {
    element.role == Role::ScrollBar || (element.role == Role::Group && element.value.is_some())
}

/// A row without a token: static text, a container, or a control that is disabled.
fn plain(depth: usize, role: &str, text: &str, profile: &Profile) -> Element {
    let role = toolkit::role(role);
    let label =
        if profile.is_mac() { text.trim() } else { toolkit::label(text.trim(), None, &role) };
    let mut element = Element {
        disabled: role.is_control() && !matches!(role, Role::Row | Role::Cell),
        label_may_be_value: role.holds_value(),
        label: label.to_owned(),
        role,
        depth,
        ..Element::default()
    };
    hide_password(&mut element, false);
    element
}

fn actionable(
    listed: &Listed,
    identifier: Option<&str>,
    caption: Option<&Element>,
    profile: &Profile,
) -> Element {
    let given = listed.label.as_deref().unwrap_or_default();
    let (role, mut label) = if profile.is_mac() {
        (Role::named(&listed.role), given)
    } else {
        let role = toolkit::role_of(listed);
        let label = toolkit::label(given, listed.description.as_deref(), &role);
        (role, label)
    };
    // GTK reports a widget that is not showing at a huge negative position.
    let frame =
        listed.frame.filter(|frame| frame.width > 0.0 && frame.height > 0.0 && frame.x > -1e6);
    let mut value = listed.value.clone();
    if role.is_text() {
        label = listed.value.as_deref().unwrap_or(label);
        value = None;
    } else if value.as_deref() == Some(label)
        && role == Role::TextField
        && profile.is_mac()
        && is_password_prompt(label)
    {
        // A placeholder poses as both label and value.
        value = None;
    } else if value.as_deref() == Some(label) && (role.holds_value() || role.is_toggle()) {
        // The label fell back to the value. Were the field empty, it would be the identifier.
        label = identifier.unwrap_or_default();
    }
    let is_untitled = label.is_empty() || Some(label) == identifier;
    if let Some(caption) = caption.filter(|_| profile.is_mac() && role == Role::TextField)
        && is_untitled
        && is_password_prompt(&caption.label)
    {
        label = caption.label.trim_end_matches([':', ' ']);
    }
    let is_on = value
        .as_deref()
        .filter(|value| ["0", "1"].contains(value))
        .map(|value| value == "1")
        .or(listed.selected);
    let toggles = role.is_toggle() || listed.role == "check menu item";
    let values_reported = profile.is_mac() || profile.is_recent();
    let label_may_be_value = match role {
        Role::PopUpButton => value.is_none(),
        _ => role.is_editable() && !values_reported,
    };
    if toggles {
        value = None;
    } else if role.is_editable() && values_reported && (profile.is_mac() || !listed.in_web_content)
    {
        // An empty value is omitted. On Linux, so is every value in web content.
        value.get_or_insert_default();
    }
    let mut element = Element {
        actions: actions(&listed.actions, &role),
        label: if label_may_be_value { label } else { label.trim() }.to_owned(),
        value,
        disabled: listed.enabled == Some(false),
        checked: is_on.filter(|_| toggles),
        selected: listed.selected == Some(true) && !toggles && !role.is_menu_entry(),
        role,
        depth: listed.depth,
        frame,
        label_may_be_value,
        in_web_content: listed.in_web_content,
        purpose: listed.role.clone(),
        locator: listed.element_token.clone().map_or(Locator::None, Locator::Token),
        ..Element::default()
    };
    hide_password(&mut element, profile.is_mac());
    // A placeholder goes once the field is filled, so it is no part of the field's identity.
    element.label_may_be_value |= element.presumed_password && listed.label == listed.value;
    element
}

fn actions(native: &[String], role: &Role) -> Vec<String> {
    let mut actions: Vec<String> = (native.iter())
        .filter_map(|action| match action.to_ascii_lowercase().as_str() {
            "activate" if role.is_editable() => Some("AXConfirm"),
            "click" | "press" | "toggle" | "jump" | "check" | "uncheck" if !role.is_editable() => {
                Some("AXPress")
            }
            _ => MAC_ACTIONS.iter().map(|(name, _)| *name).find(|name| name == action),
        })
        .map(Into::into)
        .collect();
    actions.dedup();
    actions
}

/// "Confirm password" and "API token", but not "Token limit" or a sentence about passwords.
fn is_password_prompt(label: &str) -> bool {
    let words = words(label);
    let ends_with_secret = names_a_secret(&words[words.len().saturating_sub(1)..].concat())
        || label.to_lowercase().ends_with("api key");
    words.len() <= 4 && (ends_with_secret || words.iter().any(|word| word == "password"))
}

/// macOS omits tables, rows and cells that have no actions, leaving only a jump in depth.
fn mark_rows(elements: &mut [Element]) {
    let mut above = vec![0];
    for element in elements {
        while above.len() > 1 && above.last() >= Some(&element.depth) {
            above.pop();
        }
        element.in_row = !element.in_web_content
            && above.last().is_some_and(|depth| element.depth >= depth + ROW_DEPTH);
        element.repeated = element.in_row;
        above.extend((!element.role.is_leaf()).then_some(element.depth));
        // The driver selects the row of a text that is clicked.
        if element.in_row && element.role.is_text() && element.locator != Locator::None {
            element.actions.push("AXPress".into());
        }
    }
}

/// macOS marks no password fields, so there the label and the bullets decide.
fn hide_password(element: &mut Element, presume: bool) {
    let is_bullets =
        |text: &str| !text.is_empty() && text.chars().all(|c| "•●∙*\u{f79a}".contains(c));
    let bullets = element.value.as_deref().is_some_and(is_bullets) || is_bullets(&element.label);
    element.could_be_password = presume && element.role == Role::TextField;
    element.presumed_password =
        element.could_be_password && (bullets || is_password_prompt(&element.label));
    if element.is_password() {
        let has_value = element.value.take().is_some_and(|value| !value.is_empty());
        element.filled = bullets || has_value;
        element.revealed = element.presumed_password && has_value && !bullets;
        element.label_may_be_value = false;
        if is_bullets(&element.label) {
            element.label.clear();
        }
    }
}
