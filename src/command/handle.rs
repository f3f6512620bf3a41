//! The name of a window or tab that is being worked in.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::place::{Place, WindowId};

/// Selecting the same window or tab again gives the same id, and so the same element numbers.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum HandleId {
    Window(WindowId),
    /// A window, for as long as it has not turned to another document that we opened.
    Document(WindowId, PathBuf),
    /// The whole screen.
    Screen,
    Tab(String),
}

impl From<&Place> for HandleId {
    fn from(place: &Place) -> Self {
        match place {
            Place::Window { id, .. } => Self::Window(*id),
            Place::Tab { id, .. } => Self::Tab(id.clone()),
        }
    }
}
