//! A call's arguments, taken one at a time as typed values.

use std::collections::VecDeque;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Result, bail, fault};
use crate::ui::text::excerpt;
use crate::ui::{Point, Selector};

const MAX_TEXT_CHARS: usize = 8000;
const MAX_QUERY_CHARS: usize = 1000;

pub struct Args {
    method: String,
    values: VecDeque<Value>,
    /// How many there were, counting any `undefined` at the end.
    pub given: usize,
}

pub enum Target {
    Number(u64),
    Selector(Selector),
    Description(String),
    Point(Point),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Emit {
    pub emit: bool,
    /// There is one browser, so naming it changes nothing.
    pub browser: Option<String>,
}

impl Default for Emit {
    fn default() -> Self {
        Self { emit: true, browser: None }
    }
}

fn is_undefined(value: &Value) -> bool {
    value.get("$undefined").is_some()
}

impl Args {
    pub fn new(method: &str, values: Vec<Value>) -> Self {
        let (given, mut values) = (values.len(), VecDeque::from(values));
        while values.back().is_some_and(is_undefined) {
            values.pop_back();
        }
        Self { method: method.into(), values, given }
    }

    pub fn peek(&self, position: usize) -> &Value {
        self.values.get(position).unwrap_or(&Value::Null)
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn swap(&mut self) {
        self.values.swap(0, 1);
    }

    pub fn optional<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>> {
        let given =
            self.values.pop_front().filter(|value| !value.is_null() && !is_undefined(value));
        given.map(|value| self.decode(name, value)).transpose()
    }

    pub fn decode<T: DeserializeOwned>(&self, name: &str, value: Value) -> Result<T> {
        serde_json::from_value(value).map_err(|error| {
            // What was wrongly given may be a password, so only what was expected is repeated.
            let said = error.to_string();
            let said = said
                .rsplit_once(", expected")
                .filter(|_| said.starts_with("invalid"))
                .map_or(said.clone(), |(_, expected)| format!("expected{expected}"));
            fault!(
                InvalidArgument,
                "{}: bad {name}: {}. Nothing was sent.",
                self.method,
                excerpt(&plain_types(&said))
            )
        })
    }

    pub fn required<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        self.optional(name)?
            .ok_or_else(|| fault!(InvalidArgument, "{} needs its {name}.", self.method))
    }

    pub fn text(&mut self, name: &str) -> Result<String> {
        bounded(name, self.required(name)?)
    }

    /// The last argument.
    pub fn options<T: DeserializeOwned + Default>(mut self) -> Result<T> {
        let options = self.optional("options")?;
        self.finish().map(|()| options.unwrap_or_default())
    }

    pub fn finish(self) -> Result<()> {
        if !self.values.is_empty() {
            bail!(
                InvalidArgument,
                "{} was given too many arguments. Nothing was sent.",
                self.method
            );
        }
        Ok(())
    }

    pub fn selector(&mut self) -> Result<Selector> {
        if !self.peek(0).is_object() {
            bail!(
                InvalidArgument,
                "{} takes a selector, such as {{text: \"Saved\"}} or {{role: \"button\", label: \"OK\"}}.",
                self.method
            );
        }
        let selector: Selector = self.required("selector")?;
        selector.validate().map(|()| selector)
    }

    /// `None` only for an explicit `null`. An `undefined` is a slip, and would hit the focus.
    pub fn nullable_target(&mut self) -> Result<Option<Target>> {
        let target = match self.peek(0) {
            Value::Null => self.optional::<()>("target").map(|_| None)?,
            Value::String(_) => {
                Some(Target::Description(nonblank("description", self.text("description")?)?))
            }
            Value::Array(_) => {
                Some(self.required("point").map(|(x, y)| Target::Point(Point { x, y }))?)
            }
            Value::Object(found) if found.contains_key("index") => {
                let index = self.values.pop_front().expect("peeked")["index"].take();
                Some(Target::Number(self.decode("element number", index)?))
            }
            object @ Value::Object(_) if !is_undefined(object) => {
                Some(Target::Selector(self.selector()?))
            }
            _ => Some(Target::Number(
                self.required("target (an element number, selector, description or [x, y])")?,
            )),
        };
        Ok(target)
    }

    pub fn target(&mut self) -> Result<Target> {
        self.nullable_target()?.ok_or_else(|| {
            fault!(
                InvalidArgument,
                "{} needs a target: an element number, a selector, a description or [x, y].",
                self.method
            )
        })
    }
}

/// serde names Rust's types, which mean nothing to a script.
fn plain_types(said: &str) -> String {
    let said = said
        .split_once("expected struct")
        .map_or(said.to_owned(), |(before, _)| format!("{before}expected an object"));
    let whole = ["u8", "u32", "u64", "usize"].iter().fold(said, |said, name| {
        said.replace(&format!("expected {name}"), "expected a whole number")
    });
    whole.replace("expected f64", "expected a number")
}

pub fn bounded(name: &str, text: String) -> Result<String> {
    if text.chars().count() > MAX_TEXT_CHARS {
        bail!(Limit, "The {name} is over the limit of 8,000 characters. Send it in parts.");
    }
    Ok(text)
}

pub fn nonblank(name: &str, text: String) -> Result<String> {
    if text.trim().is_empty() {
        bail!(InvalidArgument, "The {name} cannot be blank.");
    }
    Ok(text)
}

pub fn query(query: Option<String>) -> Result<Option<String>> {
    if query.as_ref().is_some_and(|query| query.chars().count() > MAX_QUERY_CHARS) {
        bail!(Limit, "The query is over the limit of 1,000 characters.");
    }
    Ok(query.filter(|query| !query.is_empty()))
}

/// Text, a number or a boolean, as text.
pub fn scalar(name: &str, value: Value) -> Result<String> {
    match value {
        Value::String(text) => bounded(name, text),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => bail!(InvalidArgument, "The {name} must be text, a number or a boolean."),
    }
}
