//! The one registry of handles, and whose turn it is with each.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::{Mutex, OwnedMutexGuard};

use super::view::View;
use crate::command::HandleId;
use crate::failure::{Failure, Result, fault};
use crate::surface::Surface;
use crate::sync::Lock;

/// Forks share the handles. A view can be used only by the fork that holds it.
#[derive(Default)]
pub struct Handles {
    all: Arc<Lock<HashMap<HandleId, Slot>>>,
    /// Windows share a keyboard, a clipboard and a driver, so one fork at a time holds any.
    desktop: Arc<Mutex<()>>,
    held: HashMap<HandleId, OwnedMutexGuard<View>>,
    held_desktop: Option<OwnedMutexGuard<()>>,
}

#[derive(Clone)]
struct Slot {
    surface: Arc<dyn Surface>,
    view: Arc<Mutex<View>>,
}

impl Handles {
    pub fn fork(&self) -> Self {
        Self { all: self.all.clone(), desktop: self.desktop.clone(), ..Self::default() }
    }

    /// Waits until no other fork is using the view, and keeps it until [`Self::release`].
    pub async fn hold(&mut self, handle: &HandleId) -> Result<&mut View> {
        if !matches!(handle, HandleId::Tab(_)) && self.held_desktop.is_none() {
            self.held_desktop = Some(self.desktop.clone().lock_owned().await);
        }
        if !self.held.contains_key(handle) {
            let slot = self.all.lock().get(handle).cloned().ok_or_else(closed)?;
            self.held.insert(handle.clone(), slot.view.lock_owned().await);
        }
        self.get(handle)
    }

    pub fn release(&mut self) {
        self.held.clear();
        self.held_desktop = None;
    }

    /// A view that is held.
    pub fn get(&mut self, handle: &HandleId) -> Result<&mut View> {
        self.held.get_mut(handle).map(|view| &mut **view).ok_or_else(closed)
    }

    pub fn held(&mut self) -> impl Iterator<Item = &mut View> {
        self.held.values_mut().map(|view| &mut **view)
    }

    /// Adds a view, and holds it.
    pub fn insert(&mut self, handle: HandleId, view: View) {
        let slot = Slot { surface: view.surface.clone(), view: Arc::new(Mutex::new(view)) };
        let held = slot.view.clone().try_lock_owned().expect("nobody else has it yet");
        self.held.insert(handle.clone(), held);
        self.all.lock().insert(handle, slot);
    }

    pub fn has(&self, handle: &HandleId) -> bool {
        self.all.lock().contains_key(handle)
    }

    pub fn surfaces(&self) -> Vec<Arc<dyn Surface>> {
        self.all.lock().values().map(|slot| slot.surface.clone()).collect()
    }

    pub fn retain(&mut self, keeps: impl Fn(&HandleId, &dyn Surface) -> bool) {
        let mut all = self.all.lock();
        all.retain(|handle, slot| keeps(handle, &*slot.surface));
        self.held.retain(|handle, _| all.contains_key(handle));
    }

    /// Resumes every view that no other fork is using.
    pub fn resume_all(&mut self) {
        self.held().for_each(View::resume);
        for mut view in self.all.lock().values().filter_map(|slot| slot.view.try_lock().ok()) {
            view.resume();
        }
    }
}

fn closed() -> Failure {
    fault!(Closed, "That window or tab has closed, so nothing was sent.")
}
