//! Things that can be read and operated: native windows and browser tabs.
//!
//! A [`Surface`] reports elements and delivers input. A [`View`] wraps one with the rules
//! that all surfaces share: numbering, masking, and checking a target before input.

pub mod browser;
mod compound;
pub mod desktop;
mod intent;
mod view;

use std::time::Duration;

use async_trait::async_trait;

use crate::error::Result;
use crate::ui::{Action, Element, Opened, Receipt, Snapshot};

pub use intent::Intent;
pub use view::{Shared, View};

/// How long a selector waits for its element.
pub const SELECTOR_WAIT: Duration = Duration::from_secs(3);

#[async_trait]
pub trait Surface: Send + Sync {
    fn tracking(&self) -> Tracking;

    fn operations(&self) -> &'static [Operation];

    /// Reads the elements, once recent input has had a moment to take effect.
    async fn observe(&self) -> Result<Snapshot>;

    /// Windows or tabs that have opened since this was last asked.
    async fn opened(&self) -> Vec<Opened>;

    /// Delivers `action`. An error means that nothing was sent.
    async fn perform(&self, action: Action<'_>, foreground: bool) -> Result<Receipt>;

    async fn capture(&self, purpose: Capture) -> Result<Image>;

    /// Shows a watching person which element was chosen.
    async fn highlight(&self, _element: &Element) {}
}

/// What a locator still points at after the interface changes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Tracking {
    /// Whatever is now in that position.
    Position,
    /// The same widget, though it may have been hidden or reused.
    Widget,
    /// The same element with the same meaning: the surface checks before input.
    Identity,
}

/// The kinds of step that a surface can offer to a model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operation {
    Click,
    Type,
    Select,
    /// Return in the field that was last typed into, without the caller listing it.
    Enter,
    Key,
    Scroll,
    Back,
    Tool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Capture {
    /// One that later `[x, y]` targets refer to.
    Screenshot,
    /// One for a report, which the caller has not seen.
    Evidence,
}

/// A PNG. It arrives and leaves as base64, so it is rarely decoded.
#[derive(Debug, Clone, PartialEq)]
pub struct Image {
    pub base64: String,
}

impl Image {
    /// Empty when the data is not base64.
    pub fn bytes(&self) -> Vec<u8> {
        use base64::Engine;
        base64::engine::general_purpose::STANDARD.decode(&self.base64).unwrap_or_default()
    }
}
