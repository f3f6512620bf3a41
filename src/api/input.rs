//! The input methods that apps and tabs share.

use std::ops::Range;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Context;
use super::act::Confirm;
use super::args::{Args, Target, nonblank, scalar};
use super::methods::InputMethod;
use crate::act::{Goal, Task};
use crate::error::{Result, bail};
use crate::surface::Intent;
use crate::ui::{Action, Button, Caret, Click, Element, Modifiers, Point, Receipt, Spot};

const MAX_PAGES: f64 = 50.0;
const PIXELS_PER_PAGE: f64 = 600.0;
const MAX_MENU_LEVELS: usize = 16;

/// The options of every input method. Each method takes some of them.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Options {
    foreground: bool,
    confirm: Confirm,
    mouse_button: Button,
    click_count: Option<u8>,
    key: Option<String>,
    format: Option<String>,
    prefix: String,
    suffix: String,
    selection_type: Caret,
}

/// A target that has been found.
enum Place {
    Element(Box<Element>),
    Point(Point),
}

impl Place {
    fn spot(&self) -> Spot<'_> {
        match self {
            Self::Element(element) => Spot::Element(element),
            Self::Point(point) => Spot::Point(*point),
        }
    }
}

impl Args {
    /// Input options, of which this method takes `own` as well as the common ones.
    pub(super) fn input_options(self, own: &[&str]) -> Result<Options> {
        let known = [own, &["foreground", "confirm"]].concat();
        let mut given = self.peek(0).as_object().into_iter().flat_map(|options| options.keys());
        if let Some(unknown) = given.find(|name| !known.contains(&name.as_str())) {
            let unknown = crate::ui::text::quote_short(unknown, 40);
            bail!(
                InvalidArgument,
                "Unknown option {unknown}, so nothing was sent. This method takes: {}.",
                known.join(", ")
            );
        }
        self.options()
    }

    /// `(text)`, `(target, text)` or `(text, index)`.
    fn target_and_text(&mut self, name: &str) -> Result<(Option<Target>, String)> {
        // Otherwise a description whose text is missing would be typed as the text.
        if self.given > 1 && self.peek(1).is_null() {
            bail!(
                InvalidArgument,
                "The second argument is undefined or null, so nothing was sent. Give the {name}, or leave it out."
            );
        }
        if self.peek(0).is_string() && self.peek(1).is_number() {
            self.swap();
        }
        let names_target = self.peek(1).is_string() || !self.peek(0).is_string();
        let target = if names_target && !self.is_empty() { self.nullable_target()? } else { None };
        Ok((target, self.text(name)?))
    }
}

impl Context<'_> {
    pub(super) async fn input(&mut self, method: InputMethod, mut args: Args) -> Result<Value> {
        let (target, intent, options) = match method {
            InputMethod::Click => {
                let (target, options) =
                    (args.target()?, args.input_options(&["mouseButton", "clickCount", "key"])?);
                (Some(target), Intent::Click(click(&options)?), options)
            }
            InputMethod::SetValue => (
                Some(args.target()?),
                Intent::SetValue(scalar("value", args.required("value")?)?),
                args.input_options(&[])?,
            ),
            InputMethod::TypeText | InputMethod::Paste => {
                let (target, text) = args.target_and_text("text")?;
                let options = args.input_options(if method == InputMethod::Paste {
                    &["format"]
                } else {
                    &[]
                })?;
                if text.is_empty()
                    || options
                        .format
                        .as_deref()
                        .is_some_and(|format| !["text", "md"].contains(&format))
                {
                    bail!(
                        InvalidArgument,
                        "Only plain text that is not empty can be typed or pasted. To clear a field, use setValue(target, \"\")."
                    );
                }
                (
                    target,
                    if method == InputMethod::Paste {
                        Intent::Paste(text)
                    } else {
                        Intent::Type(text)
                    },
                    options,
                )
            }
            InputMethod::PressKey => {
                let (target, chord) = args.target_and_text("key")?;
                (target, Intent::Key(chord.parse()?), args.input_options(&[])?)
            }
            InputMethod::Scroll => {
                let target = if args.peek(1).is_string() { args.nullable_target()? } else { None };
                (
                    target,
                    Intent::Scroll(args.required("direction")?, pages(&mut args)?),
                    args.input_options(&[])?,
                )
            }
            InputMethod::Drag => return self.drag(args).await,
            InputMethod::SelectText => return self.select_text(args).await,
            InputMethod::Secondary => {
                let (target, name, options) =
                    (args.target()?, args.text("action")?, args.input_options(&[])?);
                let element = self.element(target).await?;
                return self.perform(Action::Secondary(&element, &name), options.foreground).await;
            }
            InputMethod::Activate => return self.perform(Action::Activate, true).await,
            InputMethod::Act => return self.act(args).await,
        };
        self.apply(target, intent, options).await
    }

    /// Does `intent` to `target`. A description gives a run result, and the rest a receipt.
    pub(super) async fn apply(
        &mut self,
        target: Option<Target>,
        intent: Intent,
        options: Options,
    ) -> Result<Value> {
        let place = match target {
            Some(Target::Description(description)) => {
                let goal = Goal {
                    task: Task::Once(intent),
                    max_steps: 1,
                    foreground: options.foreground,
                    ..Goal::new(description)
                };
                return self.pursue(goal, options.confirm).await;
            }
            Some(target) => Some(self.place(target).await?),
            None => None,
        };
        let spot = place.as_ref().map(Place::spot);
        let (title, receipt) = self.handle.view.apply(&intent, spot, options.foreground).await?;
        Ok(self.report(&title, receipt))
    }

    pub(super) async fn perform(&mut self, action: Action<'_>, foreground: bool) -> Result<Value> {
        let receipt = self.handle.view.perform(action, foreground).await?;
        Ok(self.report(&action.title(), receipt))
    }

    fn report(&self, title: &str, receipt: Receipt) -> Value {
        self.turn.show(&format!("{title}: {receipt}"));
        json!(receipt)
    }

    async fn place(&mut self, target: Target) -> Result<Place> {
        let view = &mut self.handle.view;
        view.ensure_not_halted()?;
        Ok(Place::Element(Box::new(match target {
            Target::Point(point) => return Ok(Place::Point(point)),
            Target::Number(index) => view.locate(index).await?,
            Target::Selector(selector) => view.pick(&selector).await?,
            Target::Description(_) => bail!(
                InvalidArgument,
                "This method takes no description. Use an element number or a selector such as {{label: \"Name\"}}."
            ),
        })))
    }

    async fn element(&mut self, target: Target) -> Result<Element> {
        match self.place(target).await? {
            Place::Element(element) => Ok(*element),
            Place::Point(_) => bail!(InvalidArgument, "This method needs an element, not [x, y]."),
        }
    }

    async fn drag(&mut self, mut args: Args) -> Result<Value> {
        let (from, to, options) = (args.target()?, args.target()?, args.input_options(&[])?);
        let (from, to) = (self.place(from).await?, self.place(to).await?);
        self.perform(Action::Drag(from.spot(), to.spot()), options.foreground).await
    }

    async fn select_text(&mut self, mut args: Args) -> Result<Value> {
        let (target, text) = (args.target()?, args.text("text")?);
        let options = args.input_options(&["prefix", "suffix", "selectionType"])?;
        let index = self.element(target).await?.index;
        let field = self.handle.view.locate_afresh(index).await?;
        let range = selection(&field, &text, &options)?;
        self.perform(Action::Select(&field, &range), options.foreground).await
    }

    pub(super) async fn menu(&mut self, mut args: Args) -> Result<Value> {
        let mut path: Vec<String> =
            if args.peek(0).is_array() { args.required("path")? } else { Vec::new() };
        while args.peek(0).is_string() {
            path.push(nonblank("menu name", args.text("menu name")?)?);
        }
        let options = args.input_options(&[])?;
        if !(1..=MAX_MENU_LEVELS).contains(&path.len()) {
            bail!(
                InvalidArgument,
                "menu takes 1 to {MAX_MENU_LEVELS} names, as in menu(\"File\", \"Save As…\")."
            );
        }
        let receipt = self.handle.view.menu(&path, options.foreground).await?;
        Ok(self.report(&Action::Menu(&path).title(), receipt))
    }
}

fn click(options: &Options) -> Result<Click> {
    let count = options.click_count.unwrap_or(1);
    if !(1..=3).contains(&count) {
        bail!(InvalidArgument, "clickCount must be 1, 2 or 3.");
    }
    let modifiers = options.key.as_deref().map_or(Ok(Modifiers::NONE), str::parse)?;
    Ok(Click { button: options.mouse_button, count, modifiers })
}

fn pages(args: &mut Args) -> Result<f64> {
    let pages = match args.peek(0)["pixels"].as_f64() {
        Some(pixels) => args.required::<Value>("pixels").map(|_| pixels / PIXELS_PER_PAGE)?,
        None if args.peek(0).get("foreground").is_some() => 1.0,
        None => args.optional("pages")?.unwrap_or(1.0),
    };
    if !(pages > 0.0 && pages <= MAX_PAGES) {
        bail!(InvalidArgument, "pages must be more than 0 and at most {MAX_PAGES}.");
    }
    Ok(pages)
}

/// The bytes of the field's content to select.
fn selection(field: &Element, text: &str, options: &Options) -> Result<Range<usize>> {
    let content = field
        .content()
        .filter(|content| field.role.is_editable() && !content.contains(crate::ui::MASK));
    let Some(content) = content else {
        bail!(
            InvalidArgument,
            "selectText needs a text field whose content can be read, and {} is not one.",
            field.title()
        );
    };
    let needle = format!("{}{text}{}", options.prefix, options.suffix);
    let start = match (content.find(&needle), content.rfind(&needle)) {
        (Some(first), Some(last)) if first == last => first + options.prefix.len(),
        (None, _) => bail!(NotFound, "That text is not in {}.", field.title()),
        _ => bail!(
            Ambiguous,
            "That text is in {} more than once. Add a prefix or suffix.",
            field.title()
        ),
    };
    let end = start + text.len();
    Ok(match options.selection_type {
        Caret::Text => start..end,
        Caret::CursorBefore => start..start,
        Caret::CursorAfter => end..end,
    })
}
