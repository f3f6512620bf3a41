//! Finding a command's targets as they are now.

use std::ops::Range;
use std::time::Duration;

use super::origin::{ModelChoice, Origin};
use super::polling::Polling;
use super::view::View;
use crate::command::{Action, Click, Script, Selection, Target};
use crate::failure::{Cause, Result, bail};
use crate::surface::{Found, Tracking, ValueRoute, stale};
use crate::ui::{Element, Entry, MASK, Outside, Query, Role, Selector, Snapshot, Visibility};

/// How long a selector waits for its element.
const SELECTOR_WAIT: Duration = Duration::from_secs(3);
const MAX_ARGUMENT_ELEMENTS: usize = 5000;

#[derive(Clone, Default)]
pub struct Resolved {
    pub target: Option<Found>,
    /// Where a drag ends.
    pub destination: Option<Found>,
    pub via: Vec<Found>,
    /// The elements that a script is given.
    pub arguments: Vec<Element>,
    /// The caller named no target, and `target` is the field that was last used.
    pub is_implied: bool,
    /// How the target is given a value.
    pub value_route: ValueRoute,
    /// The bytes of the target's content to select.
    pub selection: Range<usize>,
    /// What to select instead, where the target has only a part of the text.
    pub selection_in_whole: Option<Selection>,
}

impl Resolved {
    /// The same, with its target as it really is.
    pub fn unmasked(&self) -> Outside<Self> {
        let Some(Found::Element(target)) = &self.target else { return Outside::new(self.clone()) };
        let found = |real: &Element| Found::Element(Box::new(real.clone()));
        target.unmasked().map(|real| Self { target: Some(found(real)), ..self.clone() })
    }
}

impl View {
    /// The element that `target` means, as it is now.
    pub async fn element(&mut self, target: &Target) -> Result<Element> {
        self.read().await?;
        match find(self, target).await? {
            Found::Element(element) => Ok(*element),
            Found::Point(_) => bail!(NeedsElement, "This needs an element, not [x, y]."),
        }
    }
}

pub async fn resolve(
    view: &mut View,
    action: &Action,
    target: Option<&Target>,
    origin: &Origin,
) -> Result<Resolved> {
    if let Origin::Model(choice) = origin {
        ensure_as_judged(view, action, target, choice).await?;
    }
    // Filling in a form can move its controls, and of all pointer input only a plain click allows for that.
    let needs_read = match action {
        Action::Click(click) => *click != Click::PLAIN,
        Action::Drag { .. } | Action::Hover | Action::Scroll { .. } => true,
        _ => view.surface.tracking() == Tracking::Position,
    };
    if needs_read {
        view.distrust_form();
    }
    let mut resolved = Resolved::default();
    resolved.target = match target {
        Some(target) => Some(find_for(view, action, target).await?),
        None => implied_field(view, action).await?.map(|field| Found::Element(Box::new(field))),
    };
    resolved.is_implied = target.is_none() && resolved.target.is_some();
    match (action, &mut resolved.target) {
        (Action::Evaluate(script), _) => resolved.arguments = arguments(view, script).await?,
        (Action::Drag { to, via, .. }, _) => {
            for place in via {
                resolved.via.push(find(view, place).await?);
            }
            resolved.destination = Some(find(view, to).await?);
        }
        (Action::SelectText(selection), Some(Found::Element(field))) => {
            if field.is_numbered() {
                **field = view.locate_afresh(field.index).await?;
            }
            if field.truncated || field.entry == Entry::CodeEditor {
                resolved.selection_in_whole = Some(selection.clone());
            } else if field.entry == Entry::Paragraph {
                let position = selection.position_in(&field.label, field)?;
                resolved.selection_in_whole =
                    Some(Selection::of(&field.label, position, selection.caret));
            } else {
                resolved.selection =
                    selection.range_at(selection.position_in(content_of(field)?, field)?);
            }
        }
        // A query has only just described it, and text goes straight into what that found.
        (Action::SetValue(_), Some(Found::Element(element))) if !element.is_numbered() => {}
        // Whether a toggle needs a click depends on its state at this moment.
        (Action::SetValue(_), Some(Found::Element(toggle))) if toggle.is_toggle() => {
            **toggle = view.locate_afresh(toggle.index).await?;
        }
        (Action::SetValue(_), Some(Found::Element(element))) => {
            match view.surface.value_route(element, view.latest()) {
                ValueRoute::Through(inner) => **element = view.locate(inner).await?,
                route => resolved.value_route = route,
            }
        }
        // A menu is looked up in the latest read, and so is what these others need.
        (Action::Menu(_), _) => {
            view.include_menus();
            view.current().await?;
        }
        (Action::Type(_) | Action::Paste(_) | Action::CopySelection | Action::Close, None)
            if view.latest().window.is_some() =>
        {
            view.current().await?;
        }
        _ => {}
    }
    Ok(resolved)
}

/// Waits for the element that a selector means to appear.
pub async fn await_target(view: &mut View, target: Option<&Target>) -> Result<()> {
    match target {
        // A tab keeps nobody waiting, so its element is simply waited for later.
        _ if view.surface.tracking() == Tracking::Identity => Ok(()),
        Some(Target::Selector(selector)) if selector.index.is_none() => {
            if selector.role.is_some() && selector.may_mean_menu_item() {
                view.include_menus();
            }
            pick(view, selector).await.map(drop)
        }
        _ => Ok(()),
    }
}

/// Finds the target of input. A query looks only once, since its whole action is tried again.
async fn find_for(view: &mut View, action: &Action, target: &Target) -> Result<Found> {
    let element = match target {
        Target::Query(query) => Some(ready_for(view, action, query).await?),
        Target::Selector(selector) => view.pick_in_page(selector).await?,
        _ => None,
    };
    match element {
        Some(element) => Ok(Found::Element(Box::new(element))),
        None => find(view, target).await,
    }
}

async fn ready_for(view: &mut View, action: &Action, query: &Query) -> Result<Element> {
    let mut matches = view.query_for_input(&query.steps).await?;
    query.ensure_single(&matches)?;
    let element = matches.elements.pop().ok_or_else(|| query.not_found())?;
    let may_be_hidden =
        query.is_forced || matches!(action, Action::SetFiles(_) | Action::DownloadMedia);
    if element.visibility == Visibility::Folded && !may_be_hidden {
        bail!(
            NoSuchElement,
            "{query} is {}, which did not become visible within {} ms, so nothing was sent.",
            element.title(),
            query.wait.as_millis()
        );
    }
    if element.readonly && matches!(action, Action::SetValue(_)) {
        bail!(Disabled, "{} is read-only, so nothing was sent.", element.title());
    }
    Ok(element)
}

/// The script's elements, and then all that its query matches.
async fn arguments(view: &mut View, script: &Script) -> Result<Vec<Element>> {
    let mut elements = Vec::new();
    for target in &script.elements {
        if let Found::Element(element) = find(view, target).await? {
            elements.push(*element);
        }
    }
    if let Some(query) = &script.every {
        let matches = view.query(&query.steps, None, MAX_ARGUMENT_ELEMENTS).await?;
        if matches.count > MAX_ARGUMENT_ELEMENTS {
            bail!(Limit, "{query} matches over 5,000 elements, the limit for a script. Narrow it.");
        }
        elements.extend(matches.elements);
    }
    Ok(elements)
}

pub async fn find(view: &mut View, target: &Target) -> Result<Found> {
    Ok(Found::Element(Box::new(match target {
        Target::Point(point) => return view.point_in_whole(*point).map(Found::Point),
        Target::Number(index) => view.locate(*index).await?,
        Target::Selector(selector) => pick(view, selector).await?,
        Target::Query(query) => view.await_one(query).await?,
    })))
}

/// The one element that `selector` means, waiting for it to appear.
async fn pick(view: &mut View, selector: &Selector) -> Result<Element> {
    selector.validate_as_target()?;
    if let Some(index) = selector.index {
        if index == 0 {
            bail!(
                InvalidArgument,
                "That element has no number, so nothing was sent. Give the selector that found it."
            );
        }
        let element = view.locate(index).await?;
        if view.bind(selector).await?.pick(&view.latest().elements)?.is_none() {
            bail!(
                InvalidArgument,
                "index is an element's number, and {} does not fit {selector}, so nothing was sent. To count matches, use nth.",
                element.title()
            );
        }
        return Ok(element);
    }
    if let Some(element) = view.recall(selector).await? {
        return Ok(element);
    }
    let (mut polling, mut snapshot) = (Polling::new(SELECTOR_WAIT), view.current().await?);
    loop {
        let listed = view.bind(selector).await?.pick(&snapshot.elements)?.cloned();
        let mut found = view.unlisted(selector).await?;
        found.extend(listed);
        selector.ensure_single(&found.iter().collect::<Vec<_>>())?;
        if let Some(element) = found.pop() {
            return Ok(element);
        }
        if !polling.pause().await {
            return Err(selector.not_found(&snapshot, SELECTOR_WAIT.as_millis()));
        }
        snapshot = view.read().await?;
    }
}

/// The field that was last clicked or written, where the surface cannot see its focus.
async fn implied_field(view: &mut View, action: &Action) -> Result<Option<Element>> {
    let goes_to_field = match action {
        Action::Type(_) | Action::Paste(_) => true,
        Action::Key(chord) => chord.concerns_field(),
        _ => false,
    };
    let Some(index) = view.last_field.filter(|_| goes_to_field) else { return Ok(None) };
    if view.is_last_field_doubted {
        bail!(
            Stale,
            "Another jev-bot has sent input to this app since field {index} was used, so nothing was sent. Name a field."
        );
    }
    match view.locate(index).await {
        Err(failure) if failure.cause == Cause::Stale => {
            view.last_field = None;
            bail!(
                Stale,
                "The field last used ({index}) is gone, so nothing was sent. Name a field."
            )
        }
        located => located.map(Some),
    }
}

/// The window may have changed while the model was answering, or while someone was being asked.
async fn ensure_as_judged(
    view: &mut View,
    action: &Action,
    target: Option<&Target>,
    choice: &ModelChoice,
) -> Result<()> {
    let is_immediate = choice.follows_input && !choice.has_consent;
    if !is_immediate {
        view.invalidate();
    }
    let Some(Target::Number(index)) = target else {
        if !still_applies(action, &choice.judged, &*view.current().await?) {
            bail!(
                Stale,
                "The window changed while the step was being chosen, so nothing was sent."
            );
        }
        return Ok(());
    };
    let was = choice.judged.element(*index).ok_or_else(|| stale(*index))?;
    // Later fields of one decision follow at once, and the surface's own check covers them. It
    // does not cover a draft that an earlier field has just loaded.
    let is_covered =
        is_immediate && view.surface.tracking() != Tracking::Position && was.role != Role::TextArea;
    let now =
        if is_covered { view.locate(*index).await? } else { view.locate_afresh(*index).await? };
    // The row's text is left out after earlier fields, because it may quote what they were given.
    let is_same_row = choice.follows_input || now.context == was.context;
    if (now.state_hash(), &now.site, &now.submits) != (was.state_hash(), &was.site, &was.submits)
        || !is_same_row
    {
        bail!(Stale, "{} changed while it was being chosen, so nothing was sent.", was.title());
    }
    if let Action::Drag { to, .. } = action
        && let Target::Number(index) = **to
    {
        let (was, now) = (choice.judged.element(index), view.locate_afresh(index).await?);
        if was.is_none_or(|was| (&was.label, &was.context) != (&now.label, &now.context)) {
            return Err(stale(index));
        }
    }
    Ok(())
}

/// Whether an action that has no element to check would still do what was judged.
fn still_applies(action: &Action, judged: &Snapshot, now: &Snapshot) -> bool {
    match action {
        Action::CallTool { name, .. } => now.id == judged.id && now.tool(name) == judged.tool(name),
        Action::AnswerDialog { .. } => now.dialog == judged.dialog,
        Action::Navigate(_) => now.url == judged.url,
        // A key goes wherever the focus is.
        Action::Key(_) => {
            let controls = |snapshot: &Snapshot| -> Vec<_> {
                let usable = snapshot.elements.iter().filter(|element| element.is_usable());
                usable.map(|element| (element.index, element.focused)).collect()
            };
            controls(now) == controls(judged)
        }
        _ => true,
    }
}

fn content_of(field: &Element) -> Result<&str> {
    match field.content().filter(|content| field.role.is_editable() && !content.contains(MASK)) {
        Some(content) => Ok(content),
        None => bail!(
            InvalidArgument,
            "A selection needs a text field whose content can be read, and {} is not one.",
            field.title()
        ),
    }
}
