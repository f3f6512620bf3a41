//! What is being asked for, and with what means.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::given::GivenText;
use super::memory::Memory;
use super::moves::Move;
use crate::command::Action;
use crate::ui::{Chord, Expect, Maskable, Masker, Outside};

pub const MAX_STEPS: usize = 100;

#[derive(Clone)]
pub struct Goal {
    pub instruction: String,
    /// The instruction before it was masked, which may be a control's label.
    pub as_given: Outside<String>,
    pub task: Task,
    pub texts: Vec<GivenText>,
    pub keys: Vec<Chord>,
    pub expect: Option<Expect>,
    pub max_steps: usize,
    pub threshold: Threshold,
    /// Only elements that hold this text are offered.
    pub query: Option<String>,
    pub foreground: bool,
    /// The site where secrets may go. By default, the one where the first read finds us.
    pub home: Option<Arc<str>>,
    /// `expect` counts only on that site, unless it names an address.
    pub expects_at_home: bool,
    /// Which of the texts went into which element before a dialog or in another window.
    pub placed: HashSet<(usize, u64)>,
    pub plan: PlanContext,
    /// The steps before a dialog or in another window, as they are recalled to a model.
    pub earlier_steps: Vec<Value>,
    pub memory: Memory,
}

/// A step with less confidence than this needs consent.
#[derive(Clone, Copy)]
pub struct Threshold {
    pub usual: f64,
    /// For a step that can be undone.
    pub lenient: f64,
}

impl Threshold {
    /// Many links may be good ways to go on, and nobody is there to ask about each.
    pub const UNATTENDED: Self = Self { usual: 0.55, lenient: 0.3 };

    pub fn always(confidence: f64) -> Self {
        Self { usual: confidence, lenient: confidence }
    }

    pub(super) fn of(self, chosen: &Move) -> f64 {
        if chosen.can_be_undone() { self.lenient } else { self.usual }
    }
}

/// The larger job that a goal is part of, for the model to see.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct PlanContext {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overall: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub completed: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub later: Vec<String>,
}

#[derive(Clone)]
pub enum Task {
    /// Take steps until the goal is met.
    Achieve,
    /// The instruction describes one element. Do this to it.
    Once(Action),
}

impl Goal {
    pub fn new(instruction: String) -> Self {
        Self {
            as_given: Outside::new(instruction.clone()),
            instruction,
            task: Task::Achieve,
            texts: Vec::new(),
            keys: Vec::new(),
            expect: None,
            max_steps: 4,
            threshold: Threshold::always(0.7),
            query: None,
            foreground: false,
            home: None,
            expects_at_home: false,
            placed: HashSet::new(),
            plan: PlanContext::default(),
            earlier_steps: Vec::new(),
            memory: Memory::default(),
        }
    }

    /// Whether these are a usable limit on decisions and a usable threshold.
    pub fn has_usable_limits(max_steps: usize, threshold: Threshold) -> bool {
        (1..=MAX_STEPS).contains(&max_steps) && (0.0..=1.0).contains(&threshold.usual)
    }

    /// Masks all that a model could be shown of it, with the secrets that are known by now.
    pub(super) fn mask(&mut self, masker: &Masker) {
        GivenText::mask_all(&mut self.texts, masker);
        self.instruction = masker.mask(self.as_given.clone());
        self.plan.overall.mask(masker);
        self.plan.completed.mask(masker);
        self.plan.later.mask(masker);
    }
}
