//! What the executor and the loop tell whoever is listening: a display, a log or a trace.

mod step;

use std::path::Path;
use std::sync::{Arc, Weak};

use crate::command::{Command, Delivery};
use crate::image::Image;
use crate::jev::Consultation;
use crate::sync::Lock;
use crate::ui::Snapshot;

pub use step::{Candidate, DecisionSource, Operation, Step};

/// Text from apps and pages is masked. A command's own text is as its caller gave it.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// Something that the user should know.
    Notice(&'a str),
    /// A download has finished, and its file is here.
    Downloaded(&'a Path),
    /// The executor has finished with a command.
    Delivered {
        command: &'a Command,
        /// The command and its target in words. It is empty if the command was refused early.
        title: &'a str,
        delivery: &'a Delivery,
        /// A decider chose it, and it is also part of a turn.
        is_step: bool,
    },
    /// Work has begun on one of a run's goals.
    GoalStarted {
        position: usize,
        count: usize,
        text: &'a str,
    },
    Turn(&'a Turn),
}

/// One turn of the loop: what was seen, asked and done.
#[derive(Default)]
pub struct Turn {
    pub snapshot: Arc<Snapshot>,
    pub evidence: Evidence,
    pub consultation: Consultation,
    pub steps: Vec<Step>,
}

/// A turn's screenshot.
#[derive(Default)]
pub enum Evidence {
    Taken(Image),
    /// A secret was showing.
    Withheld,
    #[default]
    Missing,
}

pub trait Listener: Send + Sync {
    fn hear(&self, event: Event<'_>);

    /// Whether turns should come with a screenshot.
    fn wants_images(&self) -> bool {
        false
    }
}

/// Clones share their listeners.
#[derive(Clone, Default)]
pub struct Events(Arc<Lock<Vec<Weak<dyn Listener>>>>);

impl Events {
    /// The listener hears events until it is dropped, so a call that is cut short leaves none behind.
    pub fn subscribe(&self, listener: &Arc<impl Listener + 'static>) {
        let mut listeners = self.0.lock();
        listeners.retain(|listener| listener.strong_count() > 0);
        listeners.push(Arc::downgrade(listener) as _);
    }

    /// The same listeners, to which more can be added apart.
    pub fn fork(&self) -> Self {
        Self(Arc::new(Lock::new(self.0.lock().clone())))
    }

    pub fn emit(&self, event: Event<'_>) {
        for listener in self.listeners() {
            listener.hear(event);
        }
    }

    pub fn wants_images(&self) -> bool {
        self.listeners().iter().any(|listener| listener.wants_images())
    }

    fn listeners(&self) -> Vec<Arc<dyn Listener>> {
        self.0.lock().iter().filter_map(Weak::upgrade).collect()
    }
}
