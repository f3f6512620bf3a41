//! What the API keeps between calls.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::context::Context;
use super::js_call::JsCall;
use super::render::Display;
use crate::command::HandleId;
use crate::executor::Executor;
use crate::jev::Jev;
use crate::sync::Lock;
use crate::ui::Masker;

pub struct Api {
    pub executor: Executor,
    pub(super) jev: Arc<Jev>,
    /// Where `act` calls are recorded.
    trace: Option<PathBuf>,
    /// What has been displayed of each app and tab.
    displays: Arc<Lock<HashMap<HandleId, Display>>>,
    /// The id of the method call that this fork serves.
    pub(super) call_id: u64,
}

impl Api {
    pub fn new(executor: Executor, jev: Jev, trace: Option<PathBuf>) -> Self {
        Self { executor, jev: Arc::new(jev), trace, displays: Arc::default(), call_id: 0 }
    }

    /// Each method call has a fork of its own, so that calls can overlap.
    pub(super) fn fork(&self, call_id: u64) -> Self {
        let (jev, trace, displays) = (self.jev.clone(), self.trace.clone(), self.displays.clone());
        Self { executor: self.executor.fork(), jev, trace, displays, call_id }
    }

    pub fn masker(&self) -> &Masker {
        self.executor.masker()
    }

    /// The caller has seen what came of the last `js` call.
    pub fn resume(&mut self) {
        self.executor.resume_all();
        self.displays.lock().retain(|handle, _| self.executor.has(handle));
    }

    /// The caller has missed some output, so each next display must be a whole one.
    pub fn forget_displays(&self) {
        self.displays.lock().clear();
    }

    pub fn forget_handles(&mut self) {
        self.executor.forget_all();
        self.forget_displays();
    }

    pub(super) fn context<'a>(&'a mut self, handle: &'a HandleId, call: &'a JsCall) -> Context<'a> {
        Context {
            executor: &mut self.executor,
            displays: &self.displays,
            call_id: self.call_id,
            jev: &self.jev,
            trace: self.trace.as_deref(),
            handle,
            call,
        }
    }
}
