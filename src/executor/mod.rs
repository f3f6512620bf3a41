//! The one path from a command to an effect.
//!
//! The executor owns the driver, the browser and every surface, and hands none of them out. Other
//! modules read through a [`View`], and act by giving [`Executor::execute`] a command. Work
//! that overlaps is done on [forks](Executor::fork), which take turns with each view.

mod allow;
mod execute;
#[cfg(test)]
pub mod fake;
mod gate;
mod handles;
mod inventory;
mod origin;
mod perform;
mod picture;
mod plan;
mod polling;
mod proof;
mod query;
mod resolve;
mod saving;
mod screenshot;
mod send;
#[cfg(test)]
mod tests;
mod view;
mod write_back;

pub use execute::Executor;
pub use gate::is_search;
pub use origin::{ModelChoice, Origin};
pub use polling::Polling;
pub use screenshot::{Clip, Framing};
pub use view::View;

pub use crate::surface::browser::{BROWSER_ID, TabInfo, find_executable, hold_browser};
#[cfg(test)]
pub use crate::surface::desktop::AppInfo;
pub use crate::surface::desktop::{
    CallFailure, Driver, Platform, Profile, Reply, WindowInfo, keep_clipboard,
};
pub use crate::surface::{Abilities, Awaited, Occurrence, Stage};
