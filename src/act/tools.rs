//! A page's declared tools as choices: each argument is picked from text that we were given.

use serde_json::{Value, json};

use super::offer::Offer;
use crate::jev::Question;
use crate::ui::PageTool;
use crate::ui::text::prefix;

const NUMBER_WORDS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve",
];
const MAX_ARGUMENTS: usize = 32;

pub(super) struct Argument<'a> {
    pub id: String,
    pub name: &'a str,
    pub required: bool,
    pub values: Vec<Value>,
    schema: &'a Value,
}

fn properties(tool: &PageTool) -> impl Iterator<Item = (&String, &Value)> {
    tool.input_schema["properties"].as_object().into_iter().flatten().take(MAX_ARGUMENTS)
}

fn is_required(tool: &PageTool, name: &str) -> bool {
    tool.input_schema["required"]
        .as_array()
        .is_some_and(|names| names.iter().any(|required| required == name))
}

/// Whether every required argument is of a kind that can be chosen.
pub(super) fn is_fillable(tool: &PageTool) -> bool {
    let is_simple = |schema: &Value| {
        schema["enum"].is_array()
            || matches!(schema["type"].as_str(), Some("string" | "number" | "integer" | "boolean"))
    };
    properties(tool).all(|(name, schema)| is_simple(schema) || !is_required(tool, name))
}

pub(super) fn options(tools: &[&PageTool]) -> Vec<(String, Value)> {
    let describe = |tool: &PageTool| json!({"tool": prefix(&tool.name, 100), "does": prefix(&tool.description, 300)});
    tools.iter().enumerate().map(|(i, tool)| (format!("w{i}"), describe(tool))).collect()
}

/// The values that `schema` allows among `texts`. A page's `pattern` is never run.
fn candidates(schema: &Value, texts: &[&str]) -> Vec<Value> {
    let within = |size: f64, least: &str, most: &str| {
        schema[least].as_f64().is_none_or(|least| size >= least)
            && schema[most].as_f64().is_none_or(|most| size <= most)
    };
    let number = |text: &&str| {
        let spelt =
            NUMBER_WORDS.iter().position(|word| word.eq_ignore_ascii_case(text)).map(Value::from);
        let number = spelt.or_else(|| {
            text.trim_start_matches(['$', '€', '£'])
                .parse::<serde_json::Number>()
                .ok()
                .map(Value::from)
        })?;
        (within(number.as_f64()?, "minimum", "maximum")
            && (schema["type"] == "number" || number.is_i64()))
        .then_some(number)
    };
    match (schema["enum"].as_array(), schema["type"].as_str()) {
        (Some(values), _) => values.clone(),
        (_, Some("boolean")) => vec![true.into(), false.into()],
        (_, Some("number" | "integer")) => texts.iter().filter_map(number).collect(),
        (_, Some("string")) => texts
            .iter()
            .filter(|text| within(text.chars().count() as f64, "minLength", "maxLength"))
            .map(|&text| text.into())
            .collect(),
        _ => Vec::new(),
    }
}

impl<'a> Offer<'a> {
    pub fn arguments(&self, position: usize) -> Vec<Argument<'a>> {
        let tool = self.tools[position];
        let supplied = self
            .goal
            .supplies
            .iter()
            .filter(|supply| !supply.secret)
            .map(|supply| supply.text.as_str());
        let texts: Vec<_> = supplied.chain(self.spans.iter().copied()).collect();
        let argument = |(i, (name, schema)): (usize, (&'a String, &'a Value))| Argument {
            id: format!("argument_{position}_{i}"),
            required: is_required(tool, name),
            values: candidates(schema, &texts),
            name,
            schema,
        };
        properties(tool).enumerate().map(argument).collect()
    }

    pub fn argument_questions(&self, position: usize) -> Vec<(String, Question)> {
        let ask = |argument: &Argument| {
            let question = json!({
                "tool": prefix(&self.tools[position].name, 100),
                "argument": prefix(argument.name, 100),
                "meaning": prefix(argument.schema["description"].as_str().unwrap_or_default(), 300),
                "ask": "Which value does the goal give for this argument? Choose none if it gives none.",
            });
            let show = |value: &Value| {
                prefix(&value.as_str().map_or_else(|| value.to_string(), Into::into), 200).into()
            };
            self.question(
                &argument.id,
                question,
                argument
                    .values
                    .iter()
                    .enumerate()
                    .map(|(i, value)| (format!("v{i}"), show(value)))
                    .collect(),
            )
        };
        self.arguments(position)
            .iter()
            .filter(|argument| !argument.values.is_empty())
            .map(ask)
            .collect()
    }
}
