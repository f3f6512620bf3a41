//! An element of the driver's structured list.

use serde::Deserialize;

use crate::ui::{Element, Locator, Rect, Role};

/// The macOS actions that the driver can perform. Asked for another, it would press.
pub const MAC_ACTIONS: [(&str, &str); 6] = [
    ("AXPress", "press"),
    ("AXShowMenu", "show_menu"),
    ("AXPick", "pick"),
    ("AXConfirm", "confirm"),
    ("AXCancel", "cancel"),
    ("AXOpen", "open"),
];

/// An actionable element, as the driver lists it.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Listed {
    pub element_index: u64,
    pub element_token: Option<String>,
    pub role: String,
    /// This and the placeholder come only from newer macOS drivers.
    pub subrole: Option<String>,
    pub placeholder: Option<String>,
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

/// What only the element's row of the markdown says. It is empty on Linux.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Attributes<'a> {
    pub identifier: &'a str,
    pub help: &'a str,
    /// Something stands between its role and its attributes: a title, a value or a description.
    pub is_titled: bool,
}

impl Listed {
    /// The element, as far as both platforms describe it alike.
    pub fn element(&self, role: Role, label: &str) -> Element {
        let mut value = self.value.as_deref();
        let label = match value {
            Some(text) if role.is_text() => text,
            // The driver's label falls back to the value.
            Some(text) if text == label && (role.holds_value() || role.is_check_box_or_radio()) => {
                ""
            }
            _ => label,
        };
        let is_on = value.filter(|value| ["0", "1"].contains(value)).map(|value| value == "1");
        let toggles = role.is_check_box_or_radio() || self.role == "check menu item";
        value = value.filter(|_| !toggles && !role.is_text());
        Element {
            actions: actions(&self.actions, &role),
            label: label.trim().to_owned(),
            label_may_be_value: role == Role::PopUpButton && value.is_none(),
            value: value.map(Into::into),
            disabled: self.enabled == Some(false),
            checked: is_on.or(self.selected).filter(|_| toggles),
            selected: self.selected == Some(true) && !toggles && !role.is_menu_entry(),
            role,
            depth: self.depth,
            // GTK reports a widget that is not showing at a huge negative position.
            frame: self.frame.filter(|it| it.width > 0.0 && it.height > 0.0 && it.x > -1e6),
            in_web_content: self.in_web_content,
            locator: self.element_token.clone().map_or(Locator::None, Locator::Token),
            ..Element::default()
        }
    }
}

/// A row without a token: static text, a container, or a control that is disabled.
pub fn unlisted_element(role: Role, label: &str) -> Element {
    Element {
        disabled: role.is_control() && !matches!(role, Role::Row | Role::Cell),
        label_may_be_value: role.holds_value(),
        label: label.trim().to_owned(),
        role,
        ..Element::default()
    }
}

/// In a sidebar or a list, the text has the name, and only its row or cell can be clicked.
pub fn lend_tokens_to_text(elements: &mut [Element]) {
    let mut holders: Vec<(usize, Locator, Option<Rect>)> = Vec::new();
    for element in elements {
        holders.retain(|(depth, ..)| *depth < element.depth);
        match (&element.role, &element.locator, holders.last()) {
            (Role::Row | Role::Cell, Locator::Token(_), _) => {
                holders.push((element.depth, element.locator.clone(), element.frame));
            }
            (Role::StaticText, Locator::None, Some((_, locator, frame))) => {
                (element.locator, element.frame) = (locator.clone(), *frame);
                element.actions.push("AXPress".into());
            }
            // A click on a field in a listed row selects the row too.
            (role, _, Some(_)) if role.is_editable() => element.in_row = !element.in_web_content,
            _ => {}
        }
    }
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
