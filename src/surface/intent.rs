//! What a caller wants done, before its target is known.

use std::path::PathBuf;

use super::View;
use crate::error::{Result, bail};
use crate::ui::{Action, Chord, Click, Direction, Element, Receipt, Spot};

#[derive(Debug, Clone, PartialEq)]
pub enum Intent {
    Click(Click),
    Hover,
    Scroll(Direction, f64),
    SetValue(String),
    Type(String),
    Paste(String),
    Key(Chord),
    SetFiles(Vec<PathBuf>),
    Back,
    CallTool(String, serde_json::Value),
}

impl Intent {
    /// Whether a description of its target could mean this element.
    pub fn suits(&self, element: &Element) -> bool {
        match self {
            Self::SetValue(_) => {
                element.is_usable() && (element.role.holds_value() || element.checked.is_some())
            }
            Self::Type(_) | Self::Paste(_) => element.is_usable() && element.role.is_editable(),
            _ => element.is_usable(),
        }
    }

    pub fn action<'a>(&'a self, spot: Option<Spot<'a>>) -> Result<Action<'a>> {
        let element = spot.and_then(Spot::element);
        if let Some(element) = element.filter(|element| !element.role.is_editable())
            && matches!(self, Self::Type(_) | Self::Paste(_))
        {
            bail!(
                InvalidArgument,
                "{} takes no text, so nothing was sent. Name a text field, or none to type at the focus.",
                element.title()
            );
        }
        Ok(match (self, spot, element) {
            (Self::Click(click), Some(spot), _) => Action::Click(spot, *click),
            (Self::Hover, Some(spot), _) => Action::Hover(spot),
            (Self::Scroll(direction, pages), at, _) => {
                Action::Scroll { at, direction: *direction, pages: *pages }
            }
            (Self::SetValue(value), _, Some(element)) => Action::SetValue(element, value),
            (Self::SetFiles(paths), _, Some(element)) => Action::SetFiles(element, paths),
            (_, Some(Spot::Point(_)), _) => bail!(
                InvalidArgument,
                "This needs an element, not [x, y]. Click the point first, then use typeText(text) or pressKey(key)."
            ),
            (Self::Type(text), ..) => Action::Type(element, text),
            (Self::Paste(text), ..) => Action::Paste(element, text),
            (Self::Key(chord), ..) => Action::Key(element, *chord),
            (Self::Back, ..) => Action::Back,
            (Self::CallTool(name, input), ..) => Action::CallTool(name, input),
            _ => bail!(
                InvalidArgument,
                "This needs a target: an element number, a selector or a description."
            ),
        })
    }
}

impl View {
    /// Carries out `intent`. Without a spot, text and editing keys go to the field last used.
    /// Returns the title of what was done, with its receipt.
    pub async fn apply(
        &mut self,
        intent: &Intent,
        spot: Option<Spot<'_>>,
        foreground: bool,
    ) -> Result<(String, Receipt)> {
        self.ensure_not_halted()?;
        let field = match (intent, spot) {
            (Intent::Type(_) | Intent::Paste(_), None) => self.typing_field().await?,
            (Intent::Key(chord), None) if chord.concerns_field() => self.typing_field().await?,
            _ => None,
        };
        let spot = spot.or(field.as_ref().map(Spot::Element));
        if matches!(intent, Intent::Type(_) | Intent::Paste(_))
            && spot.is_none()
            && self.latest().window.is_some()
        {
            // What the fields hold now is what the typed text will be judged against.
            self.current().await?;
        }
        let action = intent.action(spot)?;
        let receipt = match action {
            Action::SetValue(element, value) => self.set_value(element, value, foreground).await?,
            action => self.perform(action, foreground).await?,
        };
        Ok((action.title(), receipt))
    }
}
