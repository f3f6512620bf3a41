//! A call's arguments, taken one at a time as typed values.

use std::collections::VecDeque;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::wire::is_undefined;
use crate::failure::{Result, bail, fault};
use crate::ui::text::{excerpt, quote_short};

const MAX_TEXT_CHARS: usize = 8000;
const MAX_VALUE_CHARS: usize = 200_000;
const MAX_QUERY_CHARS: usize = 1000;

pub struct Args {
    pub method: String,
    values: VecDeque<Value>,
    /// How many there were, counting any `undefined` at the end.
    pub given: usize,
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

    /// The next argument as it was given, with any `undefined` in it.
    pub fn take(&mut self) -> Value {
        self.values.pop_front().unwrap_or_default()
    }

    pub fn swap(&mut self) {
        self.values.swap(0, 1);
    }

    pub fn optional<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>> {
        let given =
            self.values.pop_front().filter(|value| !value.is_null() && !is_undefined(value));
        given.map(|value| self.decode(name, value)).transpose()
    }

    pub fn decode<T: DeserializeOwned>(&self, name: &str, mut value: Value) -> Result<T> {
        drop_undefined(&mut value);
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

    /// One path, or a list of them.
    pub fn paths(&mut self) -> Result<Vec<PathBuf>> {
        match self.peek(0).is_string() {
            true => Ok(vec![self.required("path")?]),
            false => self.required("paths"),
        }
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
}

/// An option that is `undefined` counts as not given.
fn drop_undefined(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !is_undefined(field));
            fields.values_mut().for_each(drop_undefined);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_undefined),
        _ => {}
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

/// A value to set, which may be a whole document.
pub fn value_to_set(value: Value) -> Result<String> {
    match value {
        Value::String(text) if text.chars().count() > MAX_VALUE_CHARS => {
            bail!(Limit, "The value is over the limit of 200,000 characters.")
        }
        Value::String(text) => Ok(text),
        other => scalar("value", other),
    }
}

/// Text, a number or a boolean, as text.
pub fn scalar(name: &str, value: Value) -> Result<String> {
    match value {
        Value::String(text) => bounded(name, text),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => bail!(InvalidArgument, "The {name} must be text, a number or a boolean."),
    }
}

/// A term that is missing by mistake would leave a condition that more things meet.
pub fn ensure_all_given(what: &str, terms: &Map<String, Value>) -> Result<()> {
    let is_missing = |value: &Value| {
        value.is_null()
            || is_undefined(value)
            || value.as_str().is_some_and(|text| text.trim().is_empty())
    };
    match terms.iter().find(|(_, value)| is_missing(value)) {
        Some((key, _)) => bail!(
            InvalidArgument,
            "{} in {what} is undefined or empty, so nothing was sent. Give it a value, or leave it out.",
            quote_short(key, 40)
        ),
        None => Ok(()),
    }
}
