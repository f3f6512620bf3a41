//! `run`: plan a goal, hand each command to the `act` loop, judge the end, and report.

mod chat;
mod closing;
mod evaluate;
mod navigation;
mod planner;
mod runner;
mod writer;

use std::path::PathBuf;

use async_trait::async_trait;

use crate::act::{Concern, Expect, Step, Supply};
use crate::error::{Result, bail};

pub use navigation::start_url;
pub use runner::Runner;

const MAX_COMMANDS: usize = 20;
const MAX_COMMAND_CHARS: usize = 8000;

pub enum Work {
    /// To be planned first.
    Goal(String),
    Commands(Vec<String>),
}

#[derive(Clone, PartialEq)]
pub enum Place {
    App(String),
    Page(url::Url),
}

impl Place {
    fn url(&self) -> Option<&url::Url> {
        if let Self::Page(url) = self { Some(url) } else { None }
    }
}

pub struct Options {
    pub supplies: Vec<Supply>,
    /// Checked on the final state.
    pub expectations: Vec<Expect>,
    pub max_steps: usize,
    pub min_confidence: f64,
    pub foreground: bool,
    pub out: PathBuf,
    pub trace: Option<PathBuf>,
    pub screenshot: Option<PathBuf>,
}

/// The person watching, if there is one.
#[async_trait]
pub trait Console: Send + Sync {
    fn log(&self, line: &str);

    async fn consents(&self, step: &Step, concern: Concern) -> bool;
}

impl Work {
    fn parts(&self) -> &[String] {
        match self {
            Self::Goal(goal) => std::slice::from_ref(goal),
            Self::Commands(commands) => commands,
        }
    }

    pub fn title(&self) -> String {
        self.parts().join("; ")
    }

    pub fn validate(&self) -> Result<()> {
        let is_usable =
            |part: &String| !part.trim().is_empty() && part.chars().count() <= MAX_COMMAND_CHARS;
        if !(1..=MAX_COMMANDS).contains(&self.parts().len()) || !self.parts().iter().all(is_usable)
        {
            bail!(
                InvalidArgument,
                "There must be 1 to {MAX_COMMANDS} commands, none blank and none over 8,000 characters."
            );
        }
        Ok(())
    }
}
