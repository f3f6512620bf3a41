//! The facts about macOS.

use std::time::Duration;

use serde_json::{Value, json};

use super::tree;
use crate::settings::home;
use crate::surface::desktop::dialect::{Dialect, Launch};
use crate::ui::{Key, Modifiers};

pub const FINDER: &str = "com.apple.finder";

pub static MACOS: Dialect = Dialect {
    modifier_names: |modifiers| modifiers.resolved(true).names("cmd"),
    // To this driver, "delete" erases backwards.
    delete_key: "forward_delete",
    text_start: Key::Up,
    text_end: Key::Down,
    field_end: Key::Right,
    word_modifiers: Some(Modifiers { alt: true, ..Modifiers::NONE }),
    // A key takes 150 ms in a script, 350 ms by itself, and a second on an old driver.
    max_caret_keys: |features| match (features.runs_scripts, features.follows_widgets) {
        (true, _) => 170,
        (false, true) => 75,
        (false, false) => 25,
    },
    text_areas_keep_selection: true,
    may_take_foreground: false,
    scripts_are_quicker: true,
    has_sheets_and_panels: true,
    captures_covers: false,
    skips_huge_lists: false,
    text_limit: usize::MAX,
    invokes_menus: true,
    web_values_may_be_echoes: true,
    refusal_codes: &["foreground_unavailable"],
    // A line is 120 points, and a page 600.
    notches_per_page: 5.0,
    settle: Duration::from_millis(160),
    launch,
    listed_element: tree::listed_element,
    plain_element: tree::plain_element,
    tidy: tree::tidy,
};

fn launch(Launch { bundle_id, unlisted, document, .. }: Launch<'_>) -> Option<Value> {
    let mut request = match (bundle_id, unlisted) {
        (Some(id), _) => json!({"bundle_id": id}),
        (None, path) => json!({"name": path.filter(|path| path.is_dir())?.file_stem()?.to_str()?}),
    };
    // Finder is always running, and opens a window only for a folder.
    if let Some(path) = document.map(Into::into).or_else(|| (bundle_id == Some(FINDER)).then(home))
    {
        request["urls"] = json!([path.to_str()?]);
    }
    Some(request)
}
