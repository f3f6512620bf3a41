//! The facts about a platform that the code for both of them needs.

use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use super::features::Features;
use super::listed::{Attributes, Listed};
use crate::failure::Failure;
use crate::ui::{Element, Key, Modifiers, Rect};

pub struct Dialect {
    /// The driver's names for the keys that are held, with the platform's own shortcut key.
    pub modifier_names: fn(Modifiers) -> Vec<&'static str>,
    /// The driver's name for the key that erases forwards.
    pub delete_key: &'static str,
    /// With the shortcut key, these go to the start and the end of a text, and the end of a field.
    pub text_start: Key,
    pub text_end: Key,
    pub field_end: Key,
    /// With these, an arrow moves by a word, where that is quicker than moving by characters.
    pub word_modifiers: Option<Modifiers>,
    /// How many keys a selection may take.
    pub max_caret_keys: fn(&Features) -> usize,
    /// A text area keeps its selection when it gets the focus, where a field selects all.
    pub text_areas_keep_selection: bool,
    /// Input may bring a window forward without the caller's leave.
    pub may_take_foreground: bool,
    /// The driver watches for new windows for a shorter time after input that is in a script.
    pub scripts_are_quicker: bool,
    /// Sheets are listed as windows, and panels only among their own app's windows.
    pub has_sheets_and_panels: bool,
    /// A screenshot shows whatever lies over the window, the driver's own cursor included.
    pub captures_covers: bool,
    /// With fewer nodes allowed, the driver passes over a huge list and reads the rest.
    pub skips_huge_lists: bool,
    /// The driver cuts a text at this many characters, and does not say so.
    pub text_limit: usize,
    /// The driver runs a command of the menu bar by its path.
    pub invokes_menus: bool,
    /// A web page can show text that its own model never received.
    pub web_values_may_be_echoes: bool,
    /// Codes that the driver gives, on this platform, only before it sends anything.
    pub refusal_codes: &'static [&'static str],
    pub notches_per_page: f64,
    /// Time from the start of an input until the app is expected to show its effect.
    pub settle: Duration,
    /// The arguments of `launch_app`, if the app can be launched.
    pub launch: fn(Launch<'_>) -> Option<Value>,
    /// A row that has a token.
    pub listed_element: fn(&Listed, Attributes<'_>, &Features) -> Element,
    /// A row that has none, from its role and its text.
    pub plain_element: fn(&str, &str) -> Element,
    /// Revises a whole tree, with the window's own row first if it has one.
    pub tidy: fn(&mut Vec<Element>, &mut Reading<'_>),
}

/// What else is known of a tree that is being tidied, and what that finds.
pub struct Reading<'a> {
    pub listed: &'a [Listed],
    pub title: &'a str,
    pub bounds: Rect,
    /// An element with no frame is not showing, where otherwise the driver may have run out of time.
    pub has_all_frames: bool,
    /// Why the tree can't be trusted to be this window's.
    pub doubt: Option<Failure>,
    /// A scrolling area has nothing in it.
    pub has_empty_area: bool,
}

/// What to launch.
#[derive(Clone, Copy, Default)]
pub struct Launch<'a> {
    /// These two are as the driver lists them.
    pub bundle_id: Option<&'a str>,
    pub launch_path: Option<&'a str>,
    /// The full path of an app that the driver does not list.
    pub unlisted: Option<&'a Path>,
    pub document: Option<&'a Path>,
}
