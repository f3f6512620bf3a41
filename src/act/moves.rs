//! One input that a decider has chosen.

use crate::command::{Action, Navigation, Text};
use crate::event::{Candidate, DecisionSource, Operation, Step};
use crate::ui::{Element, Key, MASK, Masker};

#[derive(Debug, Clone)]
pub struct Move {
    pub element: Option<Element>,
    pub action: Action,
    /// The position among the goal's texts of the one that it enters.
    pub given: Option<usize>,
    /// A language model wrote its text.
    pub generated: bool,
}

impl Move {
    pub fn new(element: Option<&Element>, action: Action) -> Self {
        Self { element: element.cloned(), action, given: None, generated: false }
    }

    pub fn set_value(field: &Element, text: &str) -> Self {
        Self::new(Some(field), Action::SetValue(Text::Literal(text.to_owned())))
    }

    pub fn may_submit(&self) -> bool {
        match (&self.action, &self.element) {
            (Action::Click(_), Some(element)) => {
                !element.role.is_check_box_or_radio() && !element.role.is_choice()
            }
            (Action::Key(chord), _) => chord.key == Key::Return,
            _ => false,
        }
    }

    pub fn to_step(&self, source: DecisionSource, masker: &Masker) -> Step {
        Step {
            target: self.element.as_ref().map(|element| Candidate::new(element, None)),
            detail: self.detail().map(|detail| masker.text(&detail).into_owned()),
            generated: self.generated,
            is_input: true,
            ..Step::new(self.operation(), source)
        }
    }

    fn detail(&self) -> Option<String> {
        let is_password = self.element.as_ref().is_some_and(Element::is_password);
        Some(match (&self.action, self.action.text()) {
            (_, Some(Text::Literal(text))) if !is_password => text.clone(),
            (_, Some(_)) => MASK.into(),
            (Action::Key(chord), _) if is_password && chord.character().is_some() => MASK.into(),
            (Action::Key(chord), _) => chord.to_string(),
            (Action::Scroll { direction, .. }, _) => direction.to_string(),
            (Action::CallTool { name, input }, _) => format!("{name} {input}"),
            _ => return None,
        })
    }

    fn operation(&self) -> Operation {
        let is_field = self.element.as_ref().is_none_or(|element| element.role.is_editable());
        match &self.action {
            Action::SetValue(_) if !is_field => Operation::Select,
            Action::SetValue(_) | Action::Type(_) | Action::Paste(_) => Operation::Type,
            Action::Hover => Operation::Hover,
            Action::Scroll { .. } => Operation::Scroll,
            Action::Key(_) => Operation::Key,
            Action::SetFiles(_) => Operation::Upload,
            Action::Navigate(Navigation::Back) => Operation::Back,
            Action::Navigate(_) => Operation::Navigate,
            Action::CallTool { .. } => Operation::Tool,
            Action::AnswerDialog { .. } => Operation::Accept,
            _ => Operation::Click,
        }
    }
}
