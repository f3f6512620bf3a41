//! Password fields in a native tree. macOS and Qt mark none, so there they have to be recognised.

use crate::ui::text::{is_bullets, words};
use crate::ui::{Element, Outside, Role, names_a_password, names_a_secret};

/// "Confirm password" and "API token", but not "Token limit" or a sentence about passwords.
pub fn is_password_prompt(label: &str) -> bool {
    let words = words(label);
    let ends_with_secret = names_a_secret(&words[words.len().saturating_sub(1)..].concat())
        || label.to_lowercase().ends_with("api key");
    names_a_password(label)
        || (words.len() <= 4 && (ends_with_secret || words.iter().any(|word| word == "password")))
}

/// Takes the content out of each password field. `before` has the fields of the read before.
pub fn hide(elements: &mut [Element], before: &[Element]) {
    for at in 0..elements.len() {
        let (earlier, [field, ..]) = elements.split_at_mut(at) else { continue };
        // The prompt of a field with no label is the text before it, or the name of its group.
        let prompt = earlier.last().filter(|it| it.role.is_text() || it.role == Role::Group);
        if let Some(prompt) = prompt.filter(|_| field.could_be_password && field.label.is_empty())
            && is_password_prompt(&prompt.label)
        {
            field.label = prompt.label.trim_end_matches([':', ' ']).into();
        }
        hide_content(field);
        hide_revealed(field, before);
        keep_label(field, before);
    }
}

/// The driver gives a filled field with no name of its own its bullets, where it gave its caption.
fn keep_label(field: &mut Element, before: &[Element]) {
    let is_same =
        |old: &&Element| old.is_password() && old.frame.is_some() && old.frame == field.frame;
    if let Some(old) =
        before.iter().find(is_same).filter(|_| field.filled && field.label.is_empty())
    {
        field.label.clone_from(&old.label);
    }
}

fn hide_content(element: &mut Element) {
    let bullets = element.value.as_deref().is_some_and(is_bullets) || is_bullets(&element.label);
    element.presumed_password =
        element.could_be_password && (bullets || is_password_prompt(&element.label));
    if element.is_password() {
        let value = element.value.take().filter(|value| !value.is_empty());
        let has_value = value.is_some();
        element.password = value.map(Outside::new);
        element.filled = bullets || has_value;
        element.revealed = element.presumed_password && has_value && !bullets;
        element.label_may_be_value = false;
        if is_bullets(&element.label) {
            element.label.clear();
        }
    }
}

/// "Show password" turns a password field into a plain one, with the same label in the same place.
fn hide_revealed(field: &mut Element, before: &[Element]) {
    let was_password = |old: &Element| {
        old.is_password()
            && old.frame.is_some()
            && (old.frame, &old.label) == (field.frame, &field.label)
    };
    if field.role == Role::TextField && !field.is_password() && before.iter().any(was_password) {
        field.password = field.value.take().filter(|value| !value.is_empty()).map(Outside::new);
        field.role = Role::SecureTextField;
        (field.filled, field.revealed) = (field.password.is_some(), true);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::Rect;

    #[test]
    fn a_password_field_keeps_its_caption_when_it_is_filled() {
        let field = |label: &str, y| Element {
            role: Role::SecureTextField,
            label: label.into(),
            frame: Some(Rect { x: 0.0, y, width: 90.0, height: 20.0 }),
            ..Element::default()
        };
        let mut now = [field("●●●", 0.0), field("●●●", 30.0)];
        hide(&mut now, &[field("Pin", 0.0)]);
        assert_eq!(now.map(|it| it.label), ["Pin", ""]);
    }
}
