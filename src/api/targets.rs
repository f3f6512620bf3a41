//! Targets and selectors among a call's arguments. A slip in one must never widen it.

use serde_json::{Map, Value, json};

use super::args::{Args, ensure_all_given, nonblank};
use super::chain::query_of;
use super::wire::{is_undefined, located};
use crate::command::Target;
use crate::failure::{Result, bail, fault};
use crate::ui::{Point, RegExp, Selector, Source};

/// What a found element says of its state. That may have changed since, and says nothing of which
/// element it is.
const STATE_KEYS: [&str; 21] = [
    "actions",
    "value",
    "enabled",
    "checked",
    "expanded",
    "selected",
    "invalid",
    "truncated",
    "message",
    "url",
    "level",
    "sort",
    "focused",
    "required",
    "readonly",
    "current",
    "struck",
    "covered",
    "options",
    "context",
    "probability",
];

/// A target as a script gives it.
pub enum GivenTarget {
    Exact(Target),
    Description(String),
}

impl Args {
    pub fn selector(&mut self) -> Result<Selector> {
        let given = match self.take() {
            Value::Object(terms)
                if !terms.contains_key("$undefined")
                    && !terms.contains_key("$regexp")
                    && !terms.contains_key("$locator") =>
            {
                terms
            }
            _ => bail!(
                InvalidArgument,
                "{} takes a selector, such as {{text: \"Saved\"}} or {{role: \"button\", label: \"OK\"}}.",
                self.method
            ),
        };
        let selector: Selector = self.decode("selector", normalised(given)?)?;
        selector.validate().map(|()| selector)
    }

    /// `None` only for an explicit `null`. An `undefined` is a slip, and would hit the focus.
    pub fn nullable_target(&mut self) -> Result<Option<GivenTarget>> {
        let exact = match self.peek(0) {
            Value::Null => return self.optional::<()>("target").map(|_| None),
            Value::String(_) => {
                let description = nonblank("description", self.text("description")?)?;
                return Ok(Some(GivenTarget::Description(description)));
            }
            Value::Array(_) => {
                self.required("point").map(|(x, y)| Target::Point(Point { x, y }))?
            }
            locator if let Some(locator) = located(locator) => {
                self.take();
                Target::Query(Box::new(query_of(&locator.chain)?))
            }
            object @ Value::Object(_) if !is_undefined(object) => {
                Target::Selector(Box::new(self.selector()?))
            }
            _ => Target::Number(
                self.required("target (an element number, selector, description or [x, y])")?,
            ),
        };
        Ok(Some(GivenTarget::Exact(exact)))
    }

    pub fn target(&mut self) -> Result<GivenTarget> {
        self.nullable_target()?.ok_or_else(|| {
            fault!(
                InvalidArgument,
                "{} needs a target: an element number, a selector, a description or [x, y].",
                self.method
            )
        })
    }

    pub fn exact_target(&mut self) -> Result<Target> {
        match self.target()? {
            GivenTarget::Exact(target) => Ok(target),
            GivenTarget::Description(_) => bail!(
                InvalidArgument,
                "This method takes no description. Use an element number or a selector such as {{label: \"Name\"}}."
            ),
        }
    }
}

/// Checks a selector's terms, and spells each in the one way that [`Selector`] takes.
fn normalised(mut terms: Map<String, Value>) -> Result<Value> {
    if terms.contains_key("index") {
        // A candidate with no label has an empty one.
        terms.retain(|key, value| {
            !STATE_KEYS.contains(&key.as_str()) && (key, &*value) != (&"label".into(), &json!(""))
        });
    }
    ensure_all_given("the selector", &terms)?;
    if let Some(name) = terms.remove("name")
        && terms.insert("label".into(), name).is_some()
    {
        bail!(
            InvalidArgument,
            "name is another spelling of label, so a selector takes only one of them."
        );
    }
    for (key, value) in &mut terms {
        if let Ok(source) = serde_json::from_value::<Source>(value.clone()) {
            RegExp::try_from(source)?;
        } else if key == "within" {
            *value = match value.take() {
                Value::Object(container) => normalised(container)?,
                index @ Value::Number(_) => json!({"index": index}),
                _ => bail!(InvalidArgument, "within takes an element, its number or a selector."),
            };
        }
    }
    Ok(terms.into())
}
