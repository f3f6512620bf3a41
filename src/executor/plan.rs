//! Lowering an action to what will really be sent.

use super::resolve::Resolved;
use crate::command::{Action, Button, Click};
use crate::failure::{Result, bail};
use crate::surface::{Abilities, Found, Input, Spot, ValueRoute};
use crate::ui::text::quote_short;
use crate::ui::{Element, Locator, Point, Role};

#[derive(Debug, Clone, Copy)]
pub enum Plan<'a> {
    Send(Input<'a>),
    /// The element already has the value.
    Nothing,
    /// Clicks until the element is in this state.
    Toggle {
        toggle: &'a Element,
        wanted: bool,
    },
    /// Opens a pop-up and clicks its entry.
    Choose {
        popup: &'a Element,
        entry: &'a str,
    },
    /// Types in a combo box, and clicks the entry that has just that text, if one appears.
    Search {
        field: &'a Element,
        text: &'a str,
    },
    /// Opens each menu of a path in turn, and clicks the last entry.
    WalkMenu(&'a [String]),
}

/// `text` is the action's text, with a secret's name replaced by the secret.
pub fn lower<'a>(
    action: &'a Action,
    resolved: &'a Resolved,
    text: &'a str,
    abilities: Abilities,
) -> Result<Plan<'a>> {
    let plan = plan_for(action, resolved, text, abilities);
    let is_harmless = matches!(
        plan,
        Ok(Plan::Nothing
            | Plan::Send(Input::Scroll { .. } | Input::Hover(_) | Input::CollectRows(..)))
    );
    match resolved.target.as_ref().map(Found::spot).and_then(Spot::element) {
        // Whether a command is enabled is the driver's to judge: that changes as its app comes forward.
        Some(Element { locator: Locator::MenuPath(_), .. }) => plan,
        Some(element) if element.disabled && !is_harmless => bail!(
            Disabled,
            "{} is disabled, so nothing was sent. Do what enables it first.",
            element.title()
        ),
        _ => plan,
    }
}

fn plan_for<'a>(
    action: &'a Action,
    resolved: &'a Resolved,
    text: &'a str,
    abilities: Abilities,
) -> Result<Plan<'a>> {
    let target = resolved.target.as_ref().map(Found::spot);
    Ok(Plan::Send(match action {
        Action::Click(click) => Input::Click(spot(target)?, *click),
        Action::Hover => Input::Hover(spot(target)?),
        Action::Drag { modifiers, .. } => Input::Drag {
            from: spot(target)?,
            via: &resolved.via,
            to: spot(resolved.destination.as_ref().map(Found::spot))?,
            modifiers: *modifiers,
        },
        Action::Scroll { direction, pages } => {
            Input::Scroll { at: target, direction: *direction, pages: *pages }
        }
        Action::SetValue(_) => return set_value(element(target)?, text, resolved.value_route),
        Action::SetOptions(labels) => Input::SetOptions(multiple_select(element(target)?)?, labels),
        Action::Select(choices) => Input::Choose(element(target)?, choices),
        Action::SetChecked(wanted) => return set_checked(element(target)?, *wanted),
        Action::DownloadMedia => Input::DownloadMedia(element(target)?),
        Action::SetViewport(size) => Input::SetViewport(*size),
        Action::CollectRows { limit } => Input::CollectRows(element(target)?, *limit),
        Action::Type(_) => Input::Type(field(target)?, text),
        Action::Paste(_) => Input::Paste(field(target)?, text),
        Action::Key(chord) => Input::Key(optional_element(target)?, *chord),
        Action::SelectText(_) => match &resolved.selection_in_whole {
            Some(selection) => Input::SelectInWhole(element(target)?, selection),
            None => Input::Select(element(target)?, &resolved.selection),
        },
        Action::CopyText => Input::CopyText(element(target)?),
        Action::CopySelection => Input::CopySelection,
        Action::SetFrame(frame) => Input::SetFrame(*frame),
        Action::Secondary(name) => secondary(element(target)?, name)?,
        Action::Menu(path) if path.is_empty() => {
            bail!(InvalidArgument, "A menu path needs a name.")
        }
        Action::Menu(path) if abilities.invokes_menus => Input::Menu(path),
        Action::Menu(path) => return Ok(Plan::WalkMenu(path)),
        Action::Activate => Input::Activate,
        Action::SetFiles(paths) => Input::SetFiles(element(target)?, paths),
        Action::AnswerChooser { id, paths } => Input::AnswerChooser(*id, paths),
        Action::Download => Input::Download(spot(target)?),
        Action::CallTool { name, input } => Input::CallTool(name, input),
        Action::Navigate(navigation) => Input::Navigate(navigation),
        Action::Evaluate(script) => Input::Evaluate(script, &resolved.arguments),
        Action::AnswerDialog { accept, text } => {
            Input::AnswerDialog { accept: *accept, text: text.as_deref() }
        }
        Action::Close => Input::Close,
    }))
}

fn spot(target: Option<Spot<'_>>) -> Result<Spot<'_>> {
    match target {
        Some(spot) => Ok(spot),
        None => bail!(InvalidArgument, "This needs a target, so nothing was sent."),
    }
}

fn element(target: Option<Spot<'_>>) -> Result<&Element> {
    match spot(target)? {
        Spot::Element(element) => Ok(element),
        Spot::Point(_) => bail!(NeedsElement, "This needs an element, not [x, y]."),
    }
}

fn optional_element(target: Option<Spot<'_>>) -> Result<Option<&Element>> {
    target.map(|spot| element(Some(spot))).transpose()
}

fn field(target: Option<Spot<'_>>) -> Result<Option<&Element>> {
    match optional_element(target)? {
        Some(element) if !element.role.is_editable() => bail!(
            InvalidArgument,
            "{} takes no text, so nothing was sent. Name a text field, or none to type at the focus.",
            element.title()
        ),
        field => Ok(field),
    }
}

fn set_value<'a>(element: &'a Element, value: &'a str, route: ValueRoute) -> Result<Plan<'a>> {
    if element.is_toggle() {
        return set_toggle(element, value);
    }
    if !element.role.holds_value() {
        bail!(
            TakesNoValue,
            "{} takes no value, as fields, sliders, checkboxes and pop-ups do.",
            element.title()
        );
    }
    if element.role == Role::Slider && !value.trim().parse::<f64>().is_ok_and(f64::is_finite) {
        bail!(InvalidArgument, "{} takes a number, such as \"20\".", element.title());
    }
    Ok(match route {
        ValueRoute::Open => Plan::Choose { popup: element, entry: value },
        ValueRoute::Search if !value.is_empty() => Plan::Search { field: element, text: value },
        _ => Plan::Send(Input::SetValue(element, value)),
    })
}

fn multiple_select(element: &Element) -> Result<&Element> {
    if !element.is_multiple {
        bail!(
            InvalidArgument,
            "Only a page's own multiple select takes a list, and {} is not one. Give it one value at a time.",
            element.title()
        );
    }
    Ok(element)
}

fn set_toggle<'a>(toggle: &'a Element, value: &str) -> Result<Plan<'a>> {
    let wanted = match value.trim().to_lowercase().as_str() {
        "1" | "true" | "on" | "yes" | "checked" => true,
        "0" | "false" | "off" | "no" | "unchecked" => false,
        _ => bail!(InvalidArgument, "{} takes true or false.", toggle.title()),
    };
    set_checked(toggle, wanted)
}

fn set_checked(toggle: &Element, wanted: bool) -> Result<Plan<'_>> {
    match toggle.checked {
        None if !toggle.is_toggle() => {
            bail!(InvalidArgument, "{} is no checkbox or radio button.", toggle.title())
        }
        None => bail!(
            Unsupported,
            "{} does not report its state. Check a screenshot, then click it.",
            toggle.title()
        ),
        Some(now) if now == wanted && !toggle.is_mixed() => Ok(Plan::Nothing),
        Some(true) if toggle.role == Role::RadioButton => {
            bail!(InvalidArgument, "A radio button is cleared by choosing another one.")
        }
        Some(_) => Ok(Plan::Toggle { toggle, wanted }),
    }
}

/// An action's name may be spelt as "AXShowMenu", "show menu" or "show_menu".
fn secondary<'a>(element: &'a Element, name: &str) -> Result<Input<'a>> {
    const SHOW_MENU: &str = "AXShowMenu";
    let simplified =
        |name: &str| name.trim_start_matches("AX").to_lowercase().replace([' ', '_'], "");
    let own = element.actions.iter().map(String::as_str).filter(|action| *action != SHOW_MENU);
    let offered: Vec<_> = own.chain([SHOW_MENU]).collect();
    Ok(match offered.iter().find(|action| simplified(action) == simplified(name)) {
        Some(&"AXPress") => Input::Click(Spot::Element(element), Click::PLAIN),
        Some(&SHOW_MENU) => {
            Input::Click(Spot::Element(element), Click { button: Button::Right, ..Click::PLAIN })
        }
        Some(action) => Input::Secondary(element, action),
        None => bail!(
            InvalidArgument,
            "{} has no action {}. It has: {}.",
            element.title(),
            quote_short(name, 40),
            offered.join(", ")
        ),
    })
}

/// The action and its target in words. Entered text is never part of it.
pub fn title(action: &Action, resolved: &Resolved) -> String {
    let name = |found: &Option<Found>| match found {
        Some(Found::Element(element)) => element.title(),
        Some(Found::Point(Point { x, y })) => format!("[{x}, {y}]"),
        None => String::new(),
    };
    let target = name(&resolved.target);
    let is_password =
        matches!(&resolved.target, Some(Found::Element(field)) if field.is_password());
    let title = match action {
        Action::Click(_) | Action::Download => format!("click {target}"),
        Action::Hover => format!("hover {target}"),
        Action::Drag { .. } => format!("drag {target} to {}", name(&resolved.destination)),
        Action::Scroll { direction, .. } => format!("scroll {direction} {target}"),
        Action::SetValue(_) | Action::SetOptions(_) | Action::Select(_) | Action::SetChecked(_) => {
            format!("setValue {target}")
        }
        Action::DownloadMedia => format!("downloadMedia {target}"),
        Action::SetViewport(_) => "setViewportSize".into(),
        Action::Type(_) => format!("typeText {target}"),
        Action::Paste(_) => format!("paste {target}"),
        // A password can be entered a key at a time.
        Action::Key(_) if is_password => format!("pressKey {target}"),
        Action::Key(chord) => format!("pressKey {chord}"),
        Action::SelectText(_) => format!("selectText {target}"),
        Action::Secondary(name) => format!("{} {target}", quote_short(name, 40)),
        Action::Menu(path) => format!("menu {}", quote_short(&path.join(" > "), 120)),
        Action::Activate => "activate".into(),
        Action::SetFrame(_) => "setFrame".into(),
        Action::CopyText | Action::CopySelection => format!("copying {target}"),
        Action::CollectRows { .. } => format!("reading {target}"),
        Action::SetFiles(_) | Action::AnswerChooser { .. } => format!("setFiles {target}"),
        Action::CallTool { name, .. } => format!("callTool {}", quote_short(name, 80)),
        Action::Navigate(_) => "the navigation".into(),
        Action::Evaluate(_) => "evaluate".into(),
        Action::AnswerDialog { .. } => "the answer to the dialog".into(),
        Action::Close => "close".into(),
    };
    title.trim_end().to_owned()
}
