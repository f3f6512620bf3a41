//! The facts about Linux with X11.

use std::time::Duration;

use serde_json::{Value, json};

use super::tree;
use crate::surface::desktop::dialect::{Dialect, Launch};
use crate::ui::Key;

pub static LINUX: Dialect = Dialect {
    modifier_names: |modifiers| modifiers.resolved(false).names("super"),
    delete_key: "delete",
    text_start: Key::Home,
    text_end: Key::End,
    field_end: Key::End,
    word_modifiers: None,
    max_caret_keys: |_| 400,
    text_areas_keep_selection: false,
    may_take_foreground: true,
    scripts_are_quicker: false,
    has_sheets_and_panels: false,
    captures_covers: true,
    skips_huge_lists: true,
    text_limit: 4096,
    invokes_menus: false,
    web_values_may_be_echoes: false,
    refusal_codes: &["element_bounds_unavailable"],
    // The driver sends one wheel notch for a page. GTK and Qt need about this many.
    notches_per_page: 7.0,
    settle: Duration::from_millis(80),
    launch,
    listed_element: tree::listed_element,
    plain_element: tree::plain_element,
    tidy: tree::tidy,
};

fn launch(Launch { launch_path, unlisted, document, .. }: Launch<'_>) -> Option<Value> {
    // The driver splits a launch path at spaces, and what follows would become arguments.
    let program = unlisted.filter(|path| path.is_file()).and_then(|path| path.to_str());
    let program = program.filter(|path| !path.contains(char::is_whitespace));
    let mut request = json!({"launch_path": launch_path.or(program)?});
    if let Some(document) = document {
        request["additional_arguments"] = json!([document.to_str()?]);
    }
    Some(request)
}
