//! Text to look for: a literal, or a regular expression that a script gave.

use serde::{Deserialize, Serialize};

use super::text::{as_typed, excerpt, prefix, quote_short};
use crate::failure::{Failure, Result, bail, fault};

/// How far a pattern may backtrack on one text. The server answers nothing else meanwhile.
const BACKTRACK_LIMIT: usize = 100_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "text or a RegExp")]
pub enum Pattern {
    Literal(String),
    RegExp(RegExp),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Source", into = "Source")]
pub struct RegExp {
    source: Source,
    compiled: Box<fancy_regex::Regex>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Source {
    #[serde(rename = "$regexp")]
    pub text: String,
    pub flags: String,
}

impl Pattern {
    /// A literal must be all of `text`. An expression says for itself how much it covers.
    pub fn matches_whole(&self, text: &str) -> Result<bool> {
        match self {
            Self::Literal(literal) => {
                let (text, literal) = (as_typed(text), as_typed(literal));
                Ok(text == literal || on_one_line(&text).is_some_and(|line| line == literal))
            }
            Self::RegExp(_) => self.is_in(text),
        }
    }

    pub fn is_in(&self, text: &str) -> Result<bool> {
        let typed = as_typed(text);
        match self {
            Self::Literal(literal) => {
                let literal = &*as_typed(literal);
                Ok(typed.contains(literal)
                    || on_one_line(&typed).is_some_and(|line| line.contains(literal)))
            }
            Self::RegExp(RegExp { compiled, .. }) => {
                let matches = |text: &str| {
                    compiled.is_match(text).map_err(|_| {
                        fault!(Limit, "{self} takes too long to match. Use a simpler expression.")
                    })
                };
                Ok(matches(text)? || (typed != text && matches(&typed)?))
            }
        }
    }

    /// The part of `text` that matches first.
    pub fn first_in<'a>(&'a self, text: &'a str) -> Option<&'a str> {
        match self {
            Self::Literal(literal) if text.contains(literal) => Some(literal),
            Self::Literal(literal) => {
                let (wanted, length) = (as_typed(literal), literal.chars().count());
                let mut parts = text.char_indices().map(|(at, _)| prefix(&text[at..], length));
                parts.find(|part| as_typed(part) == wanted).or(Some(literal))
            }
            Self::RegExp(expression) => Some(expression.compiled.find(text).ok()??.as_str()),
        }
    }

    pub fn literal(&self) -> Option<&str> {
        match self {
            Self::Literal(literal) => Some(literal),
            Self::RegExp(_) => None,
        }
    }
}

/// Text that keeps its line breaks and indentation, as it would be written in a selector.
fn on_one_line(text: &str) -> Option<String> {
    let is_spaced = text.starts_with(' ') || text.contains(['\n', '\t']) || text.contains("  ");
    is_spaced.then(|| text.split_whitespace().collect::<Vec<_>>().join(" "))
}

impl TryFrom<Source> for RegExp {
    type Error = Failure;

    fn try_from(source: Source) -> Result<Self> {
        if source.text == "(?:)" {
            bail!(InvalidArgument, "An empty RegExp would match everything.");
        }
        // The other flags say where a search resumes, or ask for Unicode, which is always on.
        let flags: String = source.flags.matches(['i', 'm', 's']).collect();
        let compiled = fancy_regex::RegexBuilder::new(&format!("(?u{flags}){}", source.text))
            .backtrack_limit(BACKTRACK_LIMIT)
            .build();
        match compiled {
            Ok(compiled) => Ok(Self { source, compiled: Box::new(compiled) }),
            Err(error) => bail!(
                InvalidArgument,
                "The RegExp cannot be used ({}). Write it another way.",
                excerpt(&error.to_string())
            ),
        }
    }
}

impl From<RegExp> for Source {
    fn from(expression: RegExp) -> Self {
        expression.source
    }
}

impl PartialEq for RegExp {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl std::fmt::Display for Pattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Literal(literal) => f.write_str(&quote_short(literal, 80)),
            Self::RegExp(RegExp { source, .. }) => {
                write!(f, "/{}/{}", excerpt(&source.text), excerpt(&source.flags))
            }
        }
    }
}
