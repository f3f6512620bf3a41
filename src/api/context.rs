//! One method call on an app or tab.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::js_call::{Aside, JsCall};
use super::outcome::downloaded;
use super::render::Display;
use crate::command::{Action, Command, Delivery, FileToSave, HandleId, Target};
use crate::executor::{Executor, Origin, Polling, View};
use crate::failure::{Result, fault};
use crate::jev::Jev;
use crate::sync::Lock;
use crate::ui::Snapshot;

pub struct Context<'a> {
    pub executor: &'a mut Executor,
    pub handle: &'a HandleId,
    pub displays: &'a Lock<HashMap<HandleId, Display>>,
    pub call_id: u64,
    pub call: &'a JsCall,
    pub jev: &'a Jev,
    /// Where `act` calls are recorded.
    pub trace: Option<&'a Path>,
}

impl Context<'_> {
    pub fn view(&mut self) -> Result<&mut View> {
        self.executor.view(self.handle)
    }

    pub async fn execute(
        &mut self,
        action: Action,
        target: Option<Target>,
        foreground: bool,
    ) -> Delivery {
        let command = Command::Perform { handle: self.handle.clone(), action, target, foreground };
        self.executor.execute(&command, &Origin::Caller).await
    }

    /// Saves a file, and gives its path.
    pub async fn save(
        &mut self,
        extension: &str,
        base64: String,
        path: Option<PathBuf>,
        overwrite: Option<bool>,
    ) -> Result<Value> {
        let file = FileToSave {
            path,
            extension: extension.into(),
            base64,
            overwrite: overwrite == Some(true),
        };
        downloaded(self.executor.execute(&Command::Save(file), &Origin::Caller).await)
    }

    /// Lets later calls go ahead while this one waits for `event`.
    pub async fn stand_aside<T>(&mut self, event: impl Future<Output = T>) -> Result<T> {
        self.executor.release();
        let _ = self.call.asides.send(Aside::Waiting(self.call_id));
        let outcome = self.call.ended.run_until_cancelled(event).await;
        let outcome = outcome.ok_or_else(|| fault!(Cancelled, "The script has ended."))?;
        self.executor.hold(self.handle).await?;
        Ok(outcome)
    }

    /// Stands aside until the next look is due. False when the time is up.
    pub async fn pause(&mut self, polling: &mut Polling) -> Result<bool> {
        self.stand_aside(polling.pause()).await
    }

    /// A wait that began before some doubtful input was no check of that input.
    pub fn resume_if(&mut self, was_halted_before: bool) -> Result<()> {
        if was_halted_before {
            self.view()?.resume();
        }
        Ok(())
    }

    /// Makes the next display a whole one.
    pub fn forget_display(&self) {
        self.displays.lock().remove(self.handle);
    }

    pub fn show_changes(&mut self, snapshot: &Snapshot) {
        let changes =
            self.displays.lock().entry(self.handle.clone()).or_default().changes(snapshot);
        if !self.call.show(&changes) {
            self.forget_display();
        } else if let Ok(view) = self.view() {
            view.announced();
        }
    }
}
