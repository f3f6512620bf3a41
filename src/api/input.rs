//! The input methods that apps and tabs share.

use std::ops::ControlFlow;

use serde_json::{Value, json};

use super::advice::{advised, explain};
use super::args::{Args, scalar, value_to_set};
use super::context::Context;
use super::methods::InputMethod;
use super::options::{
    ClickOptions, Common, DragOptions, InputOptions, PasteOptions, SelectOptions, TypeOptions,
};
use super::run_result::RunResult;
use super::targets::GivenTarget;
use crate::command::{Action, Button, Click, Delivery, Receipt, Selection, Target, Text};
use crate::failure::{Result, bail};
use crate::ui::{Modifiers, Point, match_whole_label};

const MAX_PAGES: f64 = 50.0;
const PIXELS_PER_PAGE: f64 = 600.0;
const MAX_DRAG_PLACES: usize = 200;

impl Args {
    /// The options of an input method that has none of its own.
    pub fn common_options(self) -> Result<Common> {
        Ok(self.options::<InputOptions>()?.common())
    }

    /// `(text)` or `(target, text)`.
    fn target_and_text(&mut self, name: &str) -> Result<(Option<GivenTarget>, String)> {
        // Otherwise a description whose text is missing would be typed as the text.
        if self.given > 1 && self.peek(1).is_null() {
            bail!(
                InvalidArgument,
                "The second argument is undefined or null, so nothing was sent. Give the {name}, or leave it out."
            );
        }
        if self.peek(1).is_number() {
            bail!(
                InvalidArgument,
                "{} takes its target first and then the {name}, as a string. Nothing was sent.",
                self.method
            );
        }
        let names_target = self.peek(1).is_string() || !self.peek(0).is_string();
        let target = if names_target && !self.is_empty() { self.nullable_target()? } else { None };
        Ok((target, self.text(name)?))
    }
}

impl Context<'_> {
    pub async fn input(&mut self, method: InputMethod, mut args: Args) -> Result<Value> {
        let exact =
            |args: &mut Args| args.exact_target().map(|target| Some(GivenTarget::Exact(target)));
        let (target, action, options) = match method {
            InputMethod::Click => {
                let (target, options): (_, ClickOptions) = (args.target()?, args.options()?);
                (
                    Some(target),
                    Action::Click(click(
                        options.mouse_button,
                        options.click_count,
                        options.key.as_deref(),
                    )?),
                    options.common(),
                )
            }
            InputMethod::SetValue => {
                let target = args.target()?;
                let action = match args.required("value")? {
                    Value::Array(labels) => Action::SetOptions(
                        labels
                            .into_iter()
                            .map(|label| scalar("option", label))
                            .collect::<Result<_>>()?,
                    ),
                    value => Action::SetValue(Text::Literal(value_to_set(value)?)),
                };
                (Some(target), action, args.common_options()?)
            }
            InputMethod::TypeText => {
                self.put_index_first(&mut args)?;
                let (target, text) = args.target_and_text("text")?;
                let (typing, options) =
                    (Action::Type(plain_text(text, None)?), args.options::<TypeOptions>()?);
                let point = match (&target, options.at) {
                    (None, Some((x, y))) => Point { x, y },
                    (Some(GivenTarget::Exact(Target::Point(point))), None) => *point,
                    (_, None) => return self.apply(target, typing, options.common()).await,
                    (Some(_), Some(_)) => {
                        bail!(InvalidArgument, "typeText takes a target or at, but not both.")
                    }
                };
                return self.type_at(point, typing, options.common()).await;
            }
            InputMethod::Paste => {
                let ((target, text), options): (_, PasteOptions) =
                    (args.target_and_text("text")?, args.options()?);
                (
                    target,
                    Action::Paste(plain_text(text, options.format.as_deref())?),
                    options.common(),
                )
            }
            InputMethod::PressKey => {
                let (target, chord) = args.target_and_text("key")?;
                (target, Action::Key(chord.parse()?), args.common_options()?)
            }
            InputMethod::Scroll => {
                let target = if args.peek(1).is_string() { args.nullable_target()? } else { None };
                let action = Action::Scroll {
                    direction: args.required("direction")?,
                    pages: pages(&mut args)?,
                };
                (target, action, args.common_options()?)
            }
            InputMethod::Hover | InputMethod::Move => {
                (Some(args.target()?), Action::Hover, args.common_options()?)
            }
            InputMethod::Drag => {
                let (from, to) = (exact(&mut args)?, args.exact_target()?);
                let options: DragOptions = args.options()?;
                (from, drag(to, &options)?, options.common())
            }
            InputMethod::SelectText => {
                let (target, text) = (exact(&mut args)?, args.text("text")?);
                let options: SelectOptions = args.options()?;
                let selection = Selection {
                    text,
                    prefix: options.prefix.clone().unwrap_or_default(),
                    suffix: options.suffix.clone().unwrap_or_default(),
                    caret: options.selection_type.unwrap_or_default(),
                };
                (target, Action::SelectText(selection), options.common())
            }
            InputMethod::Secondary => {
                (exact(&mut args)?, Action::Secondary(args.text("action")?), args.common_options()?)
            }
            InputMethod::Activate => {
                (None, Action::Activate, Common { foreground: true, ..Common::default() })
            }
            InputMethod::Act => return self.act(args).await,
        };
        self.apply(target, action, options).await
    }

    /// Clicks `point`, and types at the focus.
    async fn type_at(&mut self, point: Point, typing: Action, options: Common) -> Result<Value> {
        let click = self
            .execute(Action::Click(Click::PLAIN), Some(Target::Point(point)), options.foreground)
            .await;
        let receipt = match click.unless_stopped() {
            ControlFlow::Break(Delivery::NotSent(refusal)) => return Err(refusal),
            ControlFlow::Break(Delivery::Sent(doubtful)) => doubtful,
            ControlFlow::Continue(_) => {
                match self.execute(typing, None, options.foreground).await {
                    Delivery::Sent(receipt) => receipt,
                    Delivery::NotSent(refusal) => {
                        self.view()?.halt("typeText clicked, and then typed nothing".into());
                        self.call.show(&format!("The text did not follow: {}", explain(&refusal)));
                        Receipt::partial("only the click was sent")
                    }
                }
            }
        };
        Ok(json!(advised(&receipt)))
    }

    /// Codex spells it `typeText(text, index)`, which could also be a field's label and a number
    /// to type there.
    fn put_index_first(&mut self, args: &mut Args) -> Result<()> {
        let (Value::String(text), Value::Number(_)) = (args.peek(0), args.peek(1)) else {
            return Ok(());
        };
        let fields =
            self.view()?.latest().elements.iter().filter(|element| element.role.is_editable());
        if let Some(field) = match_whole_label(text, fields).first() {
            bail!(
                Ambiguous,
                "The first argument is the label of {}, so it could be the target or the text, and nothing was sent. Use typeText(target, text), with the text as a string.",
                field.title()
            );
        }
        args.swap();
        Ok(())
    }

    /// Does `action` to `target`. A description gives a run result, and the rest a receipt.
    pub async fn apply(
        &mut self,
        target: Option<GivenTarget>,
        action: Action,
        options: Common,
    ) -> Result<Value> {
        let target: Option<Target> = match target {
            Some(GivenTarget::Description(description)) => {
                let outcome = self.act_on(description, action, options).await?;
                return Ok(json!(RunResult::new(&outcome, self.executor.masker())));
            }
            Some(GivenTarget::Exact(target)) => Some(target),
            None => None,
        };
        match self.execute(action, target, options.foreground).await {
            Delivery::Sent(receipt) => Ok(json!(advised(&receipt))),
            Delivery::NotSent(refusal) => Err(refusal),
        }
    }
}

fn plain_text(text: String, format: Option<&str>) -> Result<Text> {
    if text.is_empty() || format.is_some_and(|format| !["text", "md"].contains(&format)) {
        bail!(
            InvalidArgument,
            "Only plain text that is not empty can be typed or pasted. To clear a field, use setValue(target, \"\")."
        );
    }
    Ok(Text::Literal(text))
}

fn drag(to: Target, options: &DragOptions) -> Result<Action> {
    let places = options.via.as_deref().unwrap_or_default();
    if places.len() > MAX_DRAG_PLACES {
        bail!(Limit, "A drag passes through {MAX_DRAG_PLACES} places at most.");
    }
    let target = |place: &Value| Args::new("via", vec![place.clone()]).exact_target();
    let modifiers = options.key.as_deref().map_or(Ok(Modifiers::NONE), str::parse)?;
    Ok(Action::Drag {
        to: Box::new(to),
        via: places.iter().map(target).collect::<Result<_>>()?,
        modifiers,
    })
}

pub fn click(button: Option<Button>, count: Option<u8>, held: Option<&str>) -> Result<Click> {
    let count = count.unwrap_or(1);
    if !(1..=3).contains(&count) {
        bail!(InvalidArgument, "clickCount must be 1, 2 or 3.");
    }
    let modifiers = held.map_or(Ok(Modifiers::NONE), str::parse)?;
    Ok(Click { button: button.unwrap_or_default(), count, modifiers })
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
