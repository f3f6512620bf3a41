//! What is being asked for, and with what means.

use std::sync::Arc;

use serde_json::Value;

use super::{Expect, Memory};
use crate::surface::Intent;
use crate::ui::{Chord, Masker, names_a_secret};

pub const MAX_STEPS: usize = 100;

#[derive(Clone)]
pub struct Goal {
    pub instruction: String,
    pub task: Task,
    pub supplies: Vec<Supply>,
    pub keys: Vec<Chord>,
    pub expect: Option<Expect>,
    pub max_steps: usize,
    pub min_confidence: f64,
    /// Only elements that hold this text are offered.
    pub query: Option<String>,
    pub foreground: bool,
    /// The site where secrets may go. By default, the one where the first read finds us.
    pub home: Option<Arc<str>>,
    /// The larger plan that this goal is part of, for the model to see.
    pub plan: Option<Value>,
    pub memory: Memory,
}

#[derive(Clone)]
pub enum Task {
    /// Take steps until the goal is met.
    Pursue,
    /// The instruction describes one element. Do this to it.
    Once(Intent),
}

impl Goal {
    pub fn new(instruction: String) -> Self {
        Self {
            instruction,
            task: Task::Pursue,
            supplies: Vec::new(),
            keys: Vec::new(),
            expect: None,
            max_steps: 4,
            min_confidence: 0.7,
            query: None,
            foreground: false,
            home: None,
            plan: None,
            memory: Memory::default(),
        }
    }

    /// With no text supplied, the goal's own words are the candidates.
    pub(super) fn uses_spans(&self) -> bool {
        self.supplies.iter().all(|supply| supply.secret)
    }
}

/// Text that the caller has provided for typing. Jev never writes any.
#[derive(Clone)]
pub struct Supply {
    pub name: Option<String>,
    pub text: String,
    pub secret: bool,
    /// Inserted at the caret, where others replace a field's content.
    pub inserts: bool,
}

impl Supply {
    pub fn value(name: Option<String>, text: String) -> Self {
        Self { secret: name.as_deref().is_some_and(names_a_secret), name, text, inserts: false }
    }

    pub fn secret(name: String, text: String) -> Self {
        Self { secret: true, ..Self::value(Some(name), text) }
    }

    pub fn mask_secrets(supplies: &[Self], masker: &Masker) {
        supplies.iter().filter(|supply| supply.secret).for_each(|secret| masker.add(&secret.text));
    }

    pub fn insertion(text: String) -> Self {
        Self { inserts: true, ..Self::value(None, text) }
    }
}
