//! The kinds of control that the offer treats differently.

use crate::ui::{Element, Role};

pub fn takes_text(field: &Element) -> bool {
    (field.role.is_editable() || field.role == Role::Slider) && !field.readonly
}

pub fn is_drop_down(element: &Element) -> bool {
    element.role == Role::PopUpButton || (!element.options.is_empty() && !takes_text(element))
}

pub fn is_box(element: &Element) -> bool {
    element.role.is_check_box_or_radio() && element.checked.is_some()
}

/// A slider's handle often has no role, and only takes the focus.
pub fn is_handle(element: &Element) -> bool {
    element.role == Role::Slider
        || (element.role == Role::Group && (element.label.is_empty() || element.label_is_guess))
}
