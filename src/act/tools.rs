//! A page's declared tools as choices: each argument is picked from text that we were given.

use serde_json::{Map, Value, json};

use crate::ui::PageTool;
use crate::ui::text::prefix;

const MAX_ARGUMENTS: usize = 64;
const MAX_DEPTH: usize = 4;

/// What an argument could be given.
pub struct AtHand<'a> {
    pub texts: &'a [&'a str],
    pub numbers: Vec<String>,
}

/// One value of a tool's input, however deep in it.
pub struct Argument<'a> {
    /// Its path, such as "items.quantity".
    pub name: String,
    pub values: Vec<Value>,
    pub meaning: &'a str,
}

/// Where the arguments go in the input.
enum Shape<'a> {
    Argument(usize),
    List(Vec<Shape<'a>>),
    /// Each property, with whether it is required.
    Object(Vec<(&'a str, bool, Shape<'a>)>),
    Unknown,
}

pub struct Signature<'a> {
    pub arguments: Vec<Argument<'a>>,
    shape: Shape<'a>,
}

impl<'a> Signature<'a> {
    pub fn new(tool: &'a PageTool, at_hand: &AtHand<'_>) -> Self {
        let mut signature = Self { arguments: Vec::new(), shape: Shape::Unknown };
        signature.shape = signature.object(&tool.input_schema, &[], at_hand);
        signature
    }

    fn object(&mut self, schema: &'a Value, path: &[&str], at_hand: &AtHand<'_>) -> Shape<'a> {
        let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
        let properties = schema["properties"].as_object().into_iter().flatten();
        let property = |(name, inner): (&'a String, &'a Value)| {
            let path = [path, &[name]].concat();
            let meaning = inner["description"].as_str().unwrap_or_default();
            let shape = self.shape_of(inner, &path, meaning, at_hand);
            (name.as_str(), required.iter().any(|it| it == name), shape)
        };
        Shape::Object(properties.map(property).collect())
    }

    /// A list of set values may hold any of them. Any other list gets one item, and the tool can be
    /// called again for the next.
    fn shape_of(
        &mut self,
        schema: &'a Value,
        path: &[&str],
        meaning: &'a str,
        at_hand: &AtHand<'_>,
    ) -> Shape<'a> {
        let items = &schema["items"];
        match (kind_of(schema), items["enum"].as_array()) {
            _ if path.len() > MAX_DEPTH => Shape::Unknown,
            ("object", _) => self.object(schema, path, at_hand),
            ("array", Some(values)) => Shape::List(
                values.iter().map(|it| self.argument(path, meaning, vec![it.clone()])).collect(),
            ),
            ("array", None) => Shape::List(vec![self.shape_of(items, path, meaning, at_hand)]),
            _ => candidates(schema, at_hand)
                .map_or(Shape::Unknown, |values| self.argument(path, meaning, values)),
        }
    }

    fn argument(&mut self, path: &[&str], meaning: &'a str, values: Vec<Value>) -> Shape<'a> {
        if self.arguments.len() == MAX_ARGUMENTS {
            return Shape::Unknown;
        }
        self.arguments.push(Argument { name: path.join("."), values, meaning });
        Shape::Argument(self.arguments.len() - 1)
    }

    /// Whether all that the tool requires is of a kind that can be chosen.
    pub fn is_fillable(&self) -> bool {
        self.input(&vec![Some(&Value::Null); self.arguments.len()]).is_ok()
    }

    /// The input, given what was chosen for each argument, or the name of one that is missing.
    pub fn input(&self, chosen: &[Option<&Value>]) -> Result<Value, String> {
        self.shape.fill(chosen, true).map(Option::unwrap_or_default)
    }
}

impl Shape<'_> {
    fn has_any(&self, chosen: &[Option<&Value>]) -> bool {
        match self {
            Self::Argument(at) => chosen[*at].is_some(),
            Self::List(items) => items.iter().any(|item| item.has_any(chosen)),
            Self::Object(properties) => properties.iter().any(|(.., it)| it.has_any(chosen)),
            Self::Unknown => false,
        }
    }

    fn fill(&self, chosen: &[Option<&Value>], is_required: bool) -> Result<Option<Value>, String> {
        Ok(match self {
            Self::Object(properties) if is_required || self.has_any(chosen) => {
                let mut object = Map::new();
                for &(name, is_required, ref shape) in properties {
                    match shape.fill(chosen, is_required)? {
                        Some(value) => drop(object.insert(name.into(), value)),
                        None if is_required => return Err(name.into()),
                        None => {}
                    }
                }
                Some(object.into())
            }
            Self::List(items) if self.has_any(chosen) => {
                let items = items.iter().filter_map(|item| item.fill(chosen, false).transpose());
                Some(items.collect::<Result<Vec<_>, _>>()?.into())
            }
            Self::Argument(at) => chosen[*at].cloned(),
            _ => None,
        })
    }
}

pub fn describe(tool: &PageTool) -> Value {
    json!({"tool": prefix(&tool.name, 100), "does": prefix(&tool.description, 300)})
}

/// A type may be given as a list, such as `["string", "null"]`.
fn kind_of(schema: &Value) -> &str {
    let mut listed = schema["type"].as_array().into_iter().flatten().filter(|it| *it != "null");
    listed.next().unwrap_or(&schema["type"]).as_str().unwrap_or_default()
}

/// The values that `schema` allows among those at hand. A page's `pattern` is never run.
fn candidates(schema: &Value, at_hand: &AtHand<'_>) -> Option<Vec<Value>> {
    let within = |size: f64, least: &str, most: &str| {
        schema[least].as_f64().is_none_or(|least| size >= least)
            && schema[most].as_f64().is_none_or(|most| size <= most)
    };
    let allowed = |text: &String| {
        let number = text.parse::<serde_json::Number>().ok()?;
        (within(number.as_f64()?, "minimum", "maximum")
            && (kind_of(schema) == "number" || number.is_i64()))
        .then_some(Value::from(number))
    };
    Some(match (schema["enum"].as_array(), kind_of(schema)) {
        (Some(values), _) => values.clone(),
        (_, "boolean") => vec![true.into(), false.into()],
        (_, "number" | "integer") => at_hand.numbers.iter().filter_map(allowed).collect(),
        (_, "string") => (at_hand.texts)
            .iter()
            .filter(|text| within(text.chars().count() as f64, "minLength", "maxLength"))
            .map(|&text| text.into())
            .collect(),
        _ => return None,
    })
}
