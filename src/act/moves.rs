//! One input that a decider has chosen.

use crate::command::{Action, Navigation, Target, Text};
use crate::event::{Candidate, DecisionSource, Operation, Step};
use crate::ui::{Element, Key, MASK, Masker, Modifiers};

#[derive(Debug, Clone)]
pub struct Move {
    pub element: Option<Element>,
    pub action: Action,
    /// Where a drag ends.
    pub destination: Option<Element>,
    /// The position among the goal's texts of the one that it enters.
    pub given: Option<usize>,
    /// A language model wrote its text.
    pub generated: bool,
}

impl Move {
    pub fn new(element: Option<&Element>, action: Action) -> Self {
        Self { element: element.cloned(), action, destination: None, given: None, generated: false }
    }

    pub fn set_value(field: &Element, text: &str) -> Self {
        Self::new(Some(field), Action::SetValue(Text::Literal(text.to_owned())))
    }

    pub fn set_options(select: &Element, entries: Vec<String>) -> Self {
        Self::new(Some(select), Action::SetOptions(entries))
    }

    pub fn drag(from: &Element, to: &Element) -> Self {
        let (via, modifiers) = (Vec::new(), Modifiers::NONE);
        let action = Action::Drag { to: Box::new(Target::Number(to.index)), via, modifiers };
        Self { destination: Some(to.clone()), ..Self::new(Some(from), action) }
    }

    pub fn is_aimed_at(&self, element: &Element) -> bool {
        self.element.as_ref().is_some_and(|own| own.index == element.index)
    }

    /// Whether it only follows a link, scrolls, hovers or moves the focus.
    pub fn can_be_undone(&self) -> bool {
        match (&self.action, &self.element) {
            (Action::Click(_), Some(element)) => element.leaves_page || element.role.is_editable(),
            (action, _) => matches!(action, Action::Scroll { .. } | Action::Hover),
        }
    }

    /// The field that it enters text in.
    pub fn typed_field(&self) -> Option<&Element> {
        self.action.text().and(self.element.as_ref()).filter(|field| field.role.is_editable())
    }

    pub fn may_submit(&self) -> bool {
        match (&self.action, &self.element) {
            (Action::Click(_), Some(element)) => {
                !element.role.is_check_box_or_radio() && !element.role.holds_value()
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

    /// It is yet to be masked.
    pub fn detail(&self) -> Option<String> {
        let is_password = self.element.as_ref().is_some_and(Element::is_password);
        Some(match (&self.action, self.action.text()) {
            _ if self.sets_toggle() => return None,
            (_, Some(Text::Literal(text))) if !is_password => text.clone(),
            (_, Some(_)) => MASK.into(),
            (Action::Key(chord), _) if is_password && chord.character().is_some() => MASK.into(),
            (Action::Key(chord), _) => chord.to_string(),
            (Action::Scroll { direction, .. }, _) => direction.to_string(),
            (Action::SetOptions(entries), _) => entries.join(", "),
            (Action::Drag { .. }, _) => {
                format!("to {}", self.destination.as_ref()?.name_in_words(60))
            }
            (Action::CallTool { name, input }, _) => format!("{name} {input}"),
            _ => return None,
        })
    }

    fn sets_toggle(&self) -> bool {
        matches!((&self.action, &self.element), (Action::SetValue(_), Some(it)) if it.is_toggle())
    }

    pub fn operation(&self) -> Operation {
        let is_field = self.element.as_ref().is_none_or(|element| element.role.is_editable());
        match &self.action {
            _ if self.sets_toggle() => Operation::Click,
            Action::SetValue(_) | Action::SetOptions(_) if !is_field => Operation::Select,
            Action::Drag { .. } => Operation::Drag,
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
