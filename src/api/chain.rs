//! A locator's chain of calls, as a query. A slip in one of them must never widen it.

use std::time::Duration;

use serde_json::{Map, Value};

use super::args::{Args, ensure_all_given, nonblank};
use super::wire::{Link, Located, is_undefined, located};
use crate::command::HandleId;
use crate::failure::{Result, bail, fault};
use crate::ui::text::{quote_short, shortened};
use crate::ui::{Query, Source, Step, TextTest};

/// How long a locator waits for its element, unless it is told.
pub const DEFAULT_WAIT: Duration = Duration::from_secs(5);

type Options = Map<String, Value>;

pub fn query_of(chain: &[Link]) -> Result<Query> {
    let mut steps = Vec::new();
    for link in chain {
        add_steps(link, &mut steps)?;
    }
    if steps.last() == Some(&Step::Frame) {
        bail!(InvalidArgument, "That is a frame. Find an element in it, as with getByRole.");
    }
    Ok(Query { steps, wording: wording(chain), wait: DEFAULT_WAIT, is_forced: false })
}

/// A locator of one tab would otherwise be looked for in another.
pub fn ensure_all_of(handle: &HandleId, value: &Value) -> Result<()> {
    if located(value).is_some_and(|locator| locator.handle != *handle) {
        bail!(InvalidArgument, "That locator is another tab's, so nothing was sent.");
    }
    match value {
        Value::Array(items) => items.iter().try_for_each(|item| ensure_all_of(handle, item)),
        Value::Object(fields) => fields.values().try_for_each(|it| ensure_all_of(handle, it)),
        _ => Ok(()),
    }
}

fn add_steps(Link { method, args }: &Link, steps: &mut Vec<Step>) -> Result<()> {
    let mut given = args.clone();
    while given.last().is_some_and(Value::is_null) {
        given.pop();
    }
    let mut args = Args::new(method, given);
    let by_attribute = |name: &str, text| Step::Attribute { name: name.into(), text };
    match &**method {
        "locator" | "frameLocator" => {
            match located(args.peek(0)) {
                Some(_) => steps.extend(inner_steps(&args.take(), steps)?),
                None => steps
                    .push(Step::Selector { source: nonblank("selector", args.text("selector")?)? }),
            }
            add_filters(options(&mut args)?, steps)?;
            steps.extend((method == "frameLocator").then_some(Step::Frame));
        }
        "contentFrame" => steps.push(Step::Frame),
        "filter" => add_filters(options(&mut args)?, steps)?,
        "getByRole" => {
            let (role, mut options) = (args.text("role")?.to_lowercase(), options(&mut args)?);
            let is_exact = take_exact(&mut options)?;
            let name = options.remove("name").map(|name| text_test(name, is_exact)).transpose()?;
            steps.push(Step::Role { role, name, states: args.decode("options", options.into())? });
        }
        "getByTestId" => steps.push(by_attribute("data-testid", text_test(args.take(), true)?)),
        "getByText" => steps.push(Step::Text { text: text_argument(&mut args)? }),
        "getByLabel" => steps.push(Step::Label { text: text_argument(&mut args)? }),
        "getByPlaceholder" => steps.push(by_attribute("placeholder", text_argument(&mut args)?)),
        "getByAltText" => steps.push(by_attribute("alt", text_argument(&mut args)?)),
        "getByTitle" => steps.push(by_attribute("title", text_argument(&mut args)?)),
        "and" => steps.push(Step::And { steps: inner_steps(&args.take(), steps)? }),
        "or" => steps.push(Step::Or { steps: inner_steps(&args.take(), steps)? }),
        _ => {
            let index = match &**method {
                "first" => 0,
                "last" => -1,
                _ => args.required("index")?,
            };
            // After a frame, it says which of the frames.
            let at = steps.len() - usize::from(steps.last() == Some(&Step::Frame));
            steps.insert(at, Step::Nth { index });
        }
    }
    args.finish()
}

fn options(args: &mut Args) -> Result<Options> {
    match args.take() {
        Value::Null => Ok(Options::new()),
        Value::Object(mut options) => {
            options.retain(|name, value| name != "exact" || !is_undefined(value));
            ensure_all_given(&args.method, &options).map(|()| options)
        }
        _ => bail!(InvalidArgument, "{} takes its options as an object.", args.method),
    }
}

fn take_exact(options: &mut Options) -> Result<bool> {
    let given = options.remove("exact").unwrap_or(false.into()).as_bool();
    given.ok_or_else(|| fault!(InvalidArgument, "exact is true or false, so nothing was sent."))
}

fn text_argument(args: &mut Args) -> Result<TextTest> {
    let (text, mut options) = (args.take(), options(args)?);
    let is_exact = take_exact(&mut options)?;
    if let Some(name) = options.keys().next() {
        bail!(
            InvalidArgument,
            "{} has no option {}, only exact.",
            args.method,
            quote_short(name, 40)
        );
    }
    text_test(text, is_exact)
}

fn text_test(given: Value, is_exact: bool) -> Result<TextTest> {
    match (serde_json::from_value(given.clone()), given) {
        (Ok(Source { text, flags }), _) if text != "(?:)" => Ok(TextTest::RegExp(text, flags)),
        (_, Value::String(text)) if !text.trim().is_empty() => {
            Ok(if is_exact { TextTest::Whole(text) } else { TextTest::Part(text) })
        }
        _ => bail!(
            InvalidArgument,
            "A locator's text must be a string or a RegExp, and not empty, so nothing was sent."
        ),
    }
}

fn add_filters(options: Options, steps: &mut Vec<Step>) -> Result<()> {
    for (name, value) in options {
        let holds = !name.starts_with("hasNot");
        steps.push(match (&*name, value) {
            ("hasText" | "hasNotText", text) => {
                Step::HasText { text: text_test(text, false)?, holds }
            }
            ("has" | "hasNot", locator) => {
                Step::Has { steps: inner_steps(&locator, steps)?, holds }
            }
            ("visible", Value::Bool(holds)) => Step::Visible { holds },
            _ => bail!(
                InvalidArgument,
                "{} is no filter. Those are has, hasNot, hasText, hasNotText and visible.",
                quote_short(&name, 40)
            ),
        });
    }
    Ok(())
}

/// The steps of a locator that another is given, from the frame that both are in.
fn inner_steps(given: &Value, outer: &[Step]) -> Result<Vec<Step>> {
    let Located { chain, .. } = located(given)
        .ok_or_else(|| fault!(InvalidArgument, "has, hasNot, and and or each take a locator."))?;
    let mut steps = query_of(&chain)?.steps;
    let frames = steps.iter().rposition(|step| *step == Step::Frame).map_or(0, |at| at + 1);
    if !outer.starts_with(&steps[..frames]) {
        bail!(InvalidArgument, "Locators that are combined must be in the same frame.");
    }
    Ok(steps.split_off(frames))
}

fn wording(chain: &[Link]) -> String {
    let calls = chain.iter().map(|Link { method, args }| {
        format!("{method}({})", args.iter().map(spelt).collect::<Vec<_>>().join(", "))
    });
    calls.collect::<Vec<_>>().join(".")
}

/// An argument much as a script has it.
fn spelt(value: &Value) -> String {
    match value {
        Value::String(text) => quote_short(text, 120),
        _ if let Some(locator) = located(value) => wording(&locator.chain),
        _ if let Some(source) = value["$regexp"].as_str() => {
            format!("/{}/{}", shortened(source, 120), value["flags"].as_str().unwrap_or_default())
        }
        Value::Object(fields) => {
            let fields = fields.iter().map(|(name, field)| format!("{name}: {}", spelt(field)));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}
