//! What a driver's reply proves: that input was refused, sent, or neither.

use serde::Deserialize;

use super::Reply;
use crate::error::{Error, Result, fault};
use crate::ui::text::excerpt;
use crate::ui::{Effect, Receipt};

/// Codes that the driver gives before it sends anything.
const NOTHING_SENT: [&str; 19] = [
    "invalid_arguments",
    "invalid_action_target",
    "invalid_element_token",
    "ambiguous_window_target",
    "window_target_not_found",
    "element_outside_target_window",
    "px_window_not_found",
    "px_capture_unavailable",
    "px_frame_mismatch",
    "screenshot_context_missing",
    "point_outside_window",
    "target_occluded",
    "wm_chord_unavailable",
    "desktop_scope_disabled",
    "window_scope_disabled",
    "input_busy",
    "no_focused_text_input",
    "bring_to_front_window_not_found",
    "bring_to_front_pid_not_found",
];
/// With these, macOS `type_text` says "refused" after it has tried an accessibility write.
const REFUSED_TOO_LATE: [&str; 2] = ["same_pid_keyboard_ambiguity", "minimized_or_hidden_window"];

impl Reply {
    pub(super) fn code(&self) -> &str {
        let data = &self.data;
        [
            &data["refusal"]["code"],
            &data["error"]["code"],
            &data["code"],
            &data["error"],
            &data["error_code"],
        ]
        .into_iter()
        .find_map(|code| code.as_str())
        .unwrap_or_default()
    }

    fn says_refused(&self) -> bool {
        self.data["status"] == "refused" || self.data["effect"] == "refused"
    }

    pub(super) fn failed(&self) -> bool {
        self.is_error || self.says_refused()
    }

    /// The failure of a call that is known to have sent nothing.
    pub(super) fn refusal(&self) -> Error {
        self.known_refusal()
            .unwrap_or_else(|| fault!(Refused, "Cua Driver refused: {}", excerpt(&self.text)))
    }

    fn known_refusal(&self) -> Option<Error> {
        let mentions = |words| self.text.contains(words);
        Some(match self.code() {
            "background_unavailable"
            | "window_not_key"
            | "SCREEN_SHARING_REQUIRES_FOREGROUND_HID"
            | "same_pid_keyboard_ambiguity" => fault!(
                NeedsForeground,
                "This cannot be done in the background, so nothing was sent. Pass {{foreground: true}} to activate the window briefly."
            ),
            "stale_element_token" | "generation_mismatch" => {
                fault!(
                    Stale,
                    "The element changed or another client read the window, so nothing was sent. Call getAXState() and try again."
                )
            }
            "window_not_found"
            | "window_id_not_found"
            | "owner_pid_mismatch"
            | "window_owner_pid_mismatch" => window_closed(),
            "off_space_or_ax_unresolved" | "minimized_or_hidden_window" => {
                fault!(
                    Refused,
                    "The window is minimized, hidden or on another Space, so nothing was sent. Call activate() first."
                )
            }
            "permissions_pending" | "permission_denied" => {
                fault!(
                    Unavailable,
                    "Cua Driver lacks a permission ({}). Run `cua-driver permissions grant`, then `jev-bot doctor`.",
                    excerpt(&self.text)
                )
            }
            "tool_invocation_failed" if self.text.starts_with("Window target") => window_closed(),
            _ if mentions("exposes neither EditableText nor Value") => {
                fault!(
                    Unsupported,
                    "The app does not let this be set directly. Click it and use typeText."
                )
            }
            _ if mentions("GrabFocus returned false") => fault!(
                Unsupported,
                "The element would not take the focus, so no key was pressed. Click it first."
            ),
            _ => return None,
        })
    }

    /// The receipt for an input call. An error only where it is certain that nothing was sent.
    pub(super) fn receipt(&self, tool: &str, by_token: bool) -> Result<Receipt> {
        let code = self.code();
        if self.failed() {
            let may_have_landed = match tool {
                "type_text" => by_token && REFUSED_TOO_LATE.contains(&code),
                "invoke_menu" => {
                    !["not found", "disabled", "ambiguous"].iter().any(|w| self.text.contains(w))
                }
                _ => false,
            };
            let refused = self.says_refused()
                || NOTHING_SENT.contains(&code)
                || self.known_refusal().is_some();
            if refused && !may_have_landed {
                return Err(self.refusal());
            }
            // The driver's own words about text can quote it, and it may be a password.
            let carries_text = matches!(tool, "type_text" | "set_value");
            let said = excerpt(if carries_text { code } else { &self.text });
            return Ok(Receipt::unknown(format!(
                "the driver reported an error, yet the input may have landed: {said}"
            )));
        }
        let effect = match &self.data["effect"] {
            serde_json::Value::Null => Effect::Unverifiable,
            effect => Effect::deserialize(effect).unwrap_or(Effect::Unknown),
        };
        let delivery = self.data["delivery"]["mode"].as_str().filter(|mode| *mode != "unknown");
        Ok(Receipt { delivery: delivery.map(excerpt), ..Receipt::new(effect) })
    }
}

pub(super) fn window_closed() -> Error {
    fault!(
        Closed,
        "The window has closed, so nothing was sent. cua.getState() lists the open ones."
    )
}
