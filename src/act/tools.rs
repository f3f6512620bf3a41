//! A page's declared tools as choices: each argument is picked from text that we were given.

use serde_json::{Value, json};

use crate::ui::PageTool;
use crate::ui::text::prefix;

const NUMBER_WORDS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve",
];
const MAX_ARGUMENTS: usize = 32;

pub struct Argument<'a> {
    pub name: &'a str,
    pub required: bool,
    pub values: Vec<Value>,
    pub meaning: &'a str,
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
pub fn is_fillable(tool: &PageTool) -> bool {
    let is_simple = |schema: &Value| {
        schema["enum"].is_array()
            || matches!(schema["type"].as_str(), Some("string" | "number" | "integer" | "boolean"))
    };
    properties(tool).all(|(name, schema)| is_simple(schema) || !is_required(tool, name))
}

pub fn options(tools: &[&PageTool]) -> Vec<(String, Value)> {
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

/// The tool's arguments, each with the values that it could take among `texts`.
pub fn arguments<'a>(tool: &'a PageTool, texts: &[&str]) -> Vec<Argument<'a>> {
    let argument = |(name, schema): (&'a String, &'a Value)| Argument {
        name,
        required: is_required(tool, name),
        values: candidates(schema, texts),
        meaning: schema["description"].as_str().unwrap_or_default(),
    };
    properties(tool).map(argument).collect()
}
