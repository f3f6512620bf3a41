//! The methods of a locator.

use serde_json::{Value, json};

use super::advice::advised;
use super::args::{Args, value_to_set};
use super::chain::DEFAULT_WAIT;
use super::context::Context;
use super::methods::LocatorMethod;
use super::options::{LocatorClickOptions, LocatorOptions, LocatorWaitOptions, Presence};
use super::outcome::downloaded;
use super::wire::{self, undefined};
use crate::command::{Action, Choice, Delivery, Effect, Script, Target, Text};
use crate::executor::Polling;
use crate::failure::{Result, bail};
use crate::ui::{Element, Matches, Modifiers, Property, Query, Visibility};

const SCROLL_INTO_VIEW: &str = "(element) => element.scrollIntoViewIfNeeded()";

impl Context<'_> {
    pub async fn locator(
        &mut self,
        method: LocatorMethod,
        query: Query,
        mut args: Args,
    ) -> Result<Value> {
        use LocatorMethod::*;
        let action = match method {
            Click | DoubleClick => {
                let options: LocatorClickOptions = args.options()?;
                let query = self.patient(query, options.timeout_ms, options.force);
                return self.send_to(query, click(&options, method == DoubleClick)?).await;
            }
            Fill => Action::SetValue(Text::Literal(value_to_set(args.required("value")?)?)),
            Clear => Action::SetValue(Text::Literal(String::new())),
            Type | PressSequentially => match args.text("text")? {
                text if text.is_empty() => return Ok(undefined()),
                text => Action::Type(Text::Literal(text)),
            },
            Press => Action::Key(args.text("key")?.parse()?),
            Check | Uncheck => Action::SetChecked(method == Check),
            SetChecked => Action::SetChecked(args.required("state")?),
            SelectOption => Action::Select(choices(&mut args)?),
            Hover => Action::Hover,
            SetInputFiles => Action::SetFiles(args.paths()?),
            DragTo => {
                let to = Box::new(args.exact_target()?);
                Action::Drag { to, via: Vec::new(), modifiers: Modifiers::NONE }
            }
            DownloadMedia => Action::DownloadMedia,
            Evaluate | EvaluateAll | ScrollIntoView => {
                return self.evaluate_on(method, query, args).await;
            }
            WaitFor => return self.wait_for_match(query, args.options()?).await,
            All => unreachable!("the prelude counts, and makes the locators"),
            _ => {
                let value = self.inspect(method, query, args).await?;
                return Ok(wire::data(Some(value)));
            }
        };
        let LocatorOptions { timeout_ms, force } = args.options()?;
        self.send_to(self.patient(query, timeout_ms, force), action).await
    }

    fn patient(&self, query: Query, timeout_ms: Option<u64>, force: Option<bool>) -> Query {
        let wait = self.call.time_to_wait(timeout_ms, DEFAULT_WAIT);
        Query { wait, is_forced: force == Some(true), ..query }
    }

    async fn send_to(&mut self, query: Query, action: Action) -> Result<Value> {
        let target = Target::Query(Box::new(query));
        match (self.execute(action.clone(), Some(target), false).await, action) {
            (Delivery::NotSent(refusal), _) => Err(refusal),
            (Delivery::Sent(receipt), Action::Select(_)) => Ok(receipt.output.unwrap_or(json!([]))),
            (delivery, Action::DownloadMedia) => downloaded(delivery),
            (Delivery::Sent(receipt), _) if receipt.effect == Effect::SuspectedNoop => bail!(
                Unavailable,
                "It was sent, but the element has not changed. Read the tab before more input."
            ),
            (Delivery::Sent(receipt), _) => Ok(json!(advised(&receipt))),
        }
    }

    async fn evaluate_on(
        &mut self,
        method: LocatorMethod,
        query: Query,
        mut args: Args,
    ) -> Result<Value> {
        let given = |place: Value| vec![json!({Script::ELEMENT_KEY: place})];
        let subject = Target::Query(Box::new(self.patient(query.clone(), None, None)));
        let on_one =
            Script { arguments: given(0.into()), elements: vec![subject], ..Script::default() };
        let mut script = match method {
            LocatorMethod::Evaluate => args.script(on_one)?,
            LocatorMethod::EvaluateAll => {
                let every = Some(Box::new(query));
                args.script(Script { arguments: given("all".into()), every, ..Script::default() })?
            }
            _ => Script { source: SCROLL_INTO_VIEW.into(), is_function: true, ..on_one },
        };
        let LocatorOptions { timeout_ms, .. } = args.options()?;
        if let Some(Target::Query(subject)) = script.elements.first_mut() {
            subject.wait = self.call.time_to_wait(timeout_ms, DEFAULT_WAIT);
        }
        self.evaluate(script).await
    }

    /// The methods that only look.
    async fn inspect(
        &mut self,
        method: LocatorMethod,
        query: Query,
        mut args: Args,
    ) -> Result<Value> {
        use LocatorMethod::*;
        let property = match method {
            InnerText | AllInnerTexts => Some(Property::InnerText),
            TextContent | AllTextContents => Some(Property::TextContent),
            InnerHtml => Some(Property::InnerHtml),
            InputValue => Some(Property::Value),
            GetAttribute => Some(Property::Attribute(args.text("name")?)),
            _ => None,
        };
        let LocatorOptions { timeout_ms, .. } = args.options()?;
        let (query, property) = (self.patient(query, timeout_ms, None), property.as_ref());
        let view = self.view()?;
        let mut found = match method {
            Count => return Ok(view.query(&query.steps, None, 0).await?.count.into()),
            AllInnerTexts | AllTextContents => {
                return Ok(view.query(&query.steps, property, 0).await?.values.into());
            }
            IsVisible | IsHidden => {
                let shows = view.query_one(&query, None).await?.elements.iter().any(is_visible);
                return Ok((shows == (method == IsVisible)).into());
            }
            _ => self.read_one(&query, property).await?,
        };
        let element = found.elements.remove(0);
        Ok(match method {
            IsEnabled | IsDisabled => (element.disabled == (method == IsDisabled)).into(),
            IsEditable => {
                (element.role.holds_value() && !element.disabled && !element.readonly).into()
            }
            IsChecked if !element.is_toggle() => {
                bail!(InvalidArgument, "{} is no checkbox or radio button.", element.title())
            }
            IsChecked => (element.checked == Some(true)).into(),
            BoundingBox => json!(element.frame.filter(|_| is_visible(&element))),
            _ => found.values.remove(0),
        })
    }

    /// Reading an element is how a script checks doubtful input, so the tab then takes more.
    async fn read_one(&mut self, query: &Query, property: Option<&Property>) -> Result<Matches> {
        let mut polling = Polling::new(query.wait);
        let was_halted = self.view()?.is_halted();
        loop {
            let found = self.view()?.query_one(query, property).await?;
            if found.count == 1 {
                self.resume_if(was_halted)?;
                return Ok(found);
            }
            if !self.pause(&mut polling).await? {
                return Err(query.not_found());
            }
        }
    }

    async fn wait_for_match(&mut self, query: Query, options: LocatorWaitOptions) -> Result<Value> {
        let (query, state) =
            (self.patient(query, options.timeout_ms, None), options.state.unwrap_or_default());
        let mut polling = Polling::new(query.wait);
        loop {
            let found = self.view()?.query_one(&query, None).await?.elements;
            let holds = match state {
                Presence::Attached | Presence::Detached => {
                    found.is_empty() == (state == Presence::Detached)
                }
                Presence::Visible | Presence::Hidden => {
                    found.iter().any(is_visible) == (state == Presence::Visible)
                }
            };
            if holds {
                return Ok(undefined());
            }
            if !self.pause(&mut polling).await? {
                let state = format!("{state:?}").to_lowercase();
                bail!(
                    Timeout,
                    "{query} was still not {state} after {} ms.",
                    query.wait.as_millis()
                );
            }
        }
    }
}

fn is_visible(element: &Element) -> bool {
    element.visibility != Visibility::Folded
}

fn click(options: &LocatorClickOptions, is_double: bool) -> Result<Action> {
    let count = options.click_count.unwrap_or(1 + u8::from(is_double));
    let held = options.modifiers.as_ref().map(|names| names.join("+")).filter(|it| !it.is_empty());
    super::input::click(options.button, Some(count), held.as_deref()).map(Action::Click)
}

fn choices(args: &mut Args) -> Result<Vec<Choice>> {
    let given = match args.required("option")? {
        Value::Array(several) => several,
        one => vec![one],
    };
    let choice = |given| match given {
        Value::String(text) => Ok(Choice { value_or_label: Some(text), ..Choice::default() }),
        other => match args.decode("option", other)? {
            choice if choice == Choice::default() => {
                bail!(
                    InvalidArgument,
                    "An option needs its value, label or index. Nothing was sent."
                )
            }
            choice => Ok(choice),
        },
    };
    given.into_iter().map(choice).collect()
}
