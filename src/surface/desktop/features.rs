//! What a driver can do, by its list of tools where that tells, and otherwise by its version.

use serde_json::Value;

use super::driver::Profile;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Features {
    /// Tokens follow their widget, and values are reported and read back.
    pub follows_widgets: bool,
    pub runs_scripts: bool,
    /// A read leaves out the items of closed menus unless it asks for everything.
    pub collapses_menus: bool,
    /// It can focus a field by a click, and type there in the same call.
    pub types_at_point: bool,
    /// It can choose from a pop-up, and drag, with the window in the background.
    pub chooses_and_drags: bool,
    /// It can hold a mouse button between calls.
    pub holds_buttons: bool,
    pub sets_frames: bool,
    /// A shortcut goes by its letter, whatever the keyboard layout.
    pub follows_layout: bool,
}

impl Features {
    /// `tools` are the names and input schemas of the driver's tools, if it lists any.
    pub fn new(profile: &Profile, tools: &[(String, Value)]) -> Self {
        let schema = |tool: &str| tools.iter().find(|(name, _)| name == tool).map(|(_, it)| it);
        let takes =
            |tool: &str, argument: &str| match schema(tool).and_then(|it| it.get("properties")) {
                Some(arguments) => arguments.get(argument).is_some(),
                None => profile.is_recent(),
            };
        Self {
            follows_widgets: profile.is_recent(),
            runs_scripts: schema("run_script").is_some(),
            collapses_menus: profile.is_mac() && takes("get_window_state", "full_output"),
            types_at_point: takes("type_text", "x"),
            chooses_and_drags: profile.is_recent(),
            holds_buttons: schema("mouse_button_down").is_some(),
            sets_frames: tools.is_empty() || schema("set_window_frame").is_some(),
            follows_layout: profile.is_at_least(0, 40),
        }
    }
}
