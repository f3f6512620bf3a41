//! What a run is asked to do, where, and with what.

use std::path::PathBuf;

use crate::act::{GivenText, Threshold};
use crate::failure::{Result, bail};
use crate::ui::Expect;

const MAX_COMMANDS: usize = 20;
const MAX_COMMAND_CHARS: usize = 8000;

pub enum Work {
    /// To be planned first.
    Goal(String),
    Commands(Vec<String>),
}

#[derive(Clone, PartialEq)]
pub enum Start {
    App(String),
    Page(url::Url),
}

impl Start {
    pub fn url(&self) -> Option<&url::Url> {
        if let Self::Page(url) = self { Some(url) } else { None }
    }
}

pub struct Options {
    pub texts: Vec<GivenText>,
    /// It ends the last command as soon as it holds, and is checked again on the final state.
    pub expect: Option<Expect>,
    pub max_steps: usize,
    pub threshold: Threshold,
    /// The chat model is asked where Jev would hand off.
    pub fallback: bool,
    pub foreground: bool,
    pub out: PathBuf,
    pub trace: Option<PathBuf>,
    pub screenshot: Option<PathBuf>,
}

impl Work {
    pub fn parts(&self) -> &[String] {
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
