//! What a driver's reply proves: that input was refused, sent, or neither.

use serde::Deserialize;

use super::dialect::Dialect;
use super::driver::Reply;
use crate::command::{Delivery, Effect, Receipt};
use crate::failure::{Failure, fault};
use crate::ui::text::excerpt;
use crate::ui::{Masker, Outside};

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
const MENU_NOT_RUN: [&str; 2] = ["background_unavailable", "window_not_key"];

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
    pub(super) fn refusal(&self, masker: &Masker) -> Failure {
        self.known_refusal(masker)
            .unwrap_or_else(|| fault!(Refused, "Cua Driver refused: {}", self.said(masker)))
    }

    /// The driver's own words, which may quote what an app shows.
    pub(super) fn said(&self, masker: &Masker) -> String {
        masker.excerpt(Outside::new(&self.text))
    }

    fn known_refusal(&self, masker: &Masker) -> Option<Failure> {
        let mentions = |words| self.text.contains(words);
        Some(match self.code() {
            "background_unavailable"
            | "window_not_key"
            | "SCREEN_SHARING_REQUIRES_FOREGROUND_HID"
            | "same_pid_keyboard_ambiguity" => fault!(
                NeedsForeground,
                "This cannot be done in the background, so nothing was sent."
            ),
            "select_menu_would_raise_window" => fault!(
                NeedsWholeValue,
                "Opening this pop-up would bring its window forward, so nothing was sent."
            ),
            "element_disabled" => fault!(Disabled, "The element is disabled, so nothing was sent."),
            "stale_element_token" | "generation_mismatch" => {
                fault!(
                    Stale,
                    "The element changed or another client read the window, so nothing was sent."
                )
            }
            "window_not_found"
            | "window_id_not_found"
            | "owner_pid_mismatch"
            | "window_owner_pid_mismatch" => window_closed(),
            "off_space_or_ax_unresolved" | "minimized_or_hidden_window" => {
                fault!(
                    Hidden,
                    "The window is minimized, hidden or on another Space, so nothing was sent."
                )
            }
            "permissions_pending" | "permission_denied" => self.lacks_permission(),
            _ if self.text.starts_with("permissions_pending") => self.lacks_permission(),
            code if code == "option_not_found" || self.text.starts_with("No option matching") => {
                let listing =
                    self.text.rsplit_once("Available: ").or(self.text.split_once("options: "));
                let options = listing.unwrap_or_default().1;
                let options = masker.excerpt(Outside::new(options));
                fault!(
                    NotFound,
                    "The pop-up has no such entry, so none was chosen. It has: {options}"
                )
            }
            "tool_invocation_failed" if self.text.starts_with("Window target") => window_closed(),
            _ if mentions("exposes neither EditableText nor Value") => {
                fault!(NotSettable, "The app does not let this be set directly.")
            }
            _ if mentions("GrabFocus returned false") => fault!(
                NotFocusable,
                "The element would not take the focus, so no key was pressed. Click it first."
            ),
            _ => return None,
        })
    }

    fn lacks_permission(&self) -> Failure {
        fault!(
            Unavailable,
            "Cua Driver lacks a permission ({}). Run `/Applications/CuaDriver.app/Contents/MacOS/cua-driver permissions grant`, then `jev-bot doctor`.",
            excerpt(&self.text)
        )
    }

    /// Whether its code is one that the driver gives only before it acts.
    pub(super) fn stopped_before_acting(&self) -> bool {
        self.failed()
            && (NOTHING_SENT.contains(&self.code())
                || self.known_refusal(&Masker::default()).is_some())
    }

    /// What became of an input call. It is a refusal only where it is certain that nothing was sent.
    pub(super) fn delivery(
        &self,
        tool: &str,
        by_token: bool,
        dialect: &Dialect,
        masker: &Masker,
    ) -> Delivery {
        let code = self.code();
        if code == "write_not_applied" {
            return Receipt::new(Effect::SuspectedNoop).into();
        }
        if self.failed() {
            let may_have_landed = match tool {
                "type_text" => by_token && REFUSED_TOO_LATE.contains(&code),
                "invoke_menu" => {
                    !MENU_NOT_RUN.contains(&code)
                        && !["not found", "disabled", "ambiguous"]
                            .iter()
                            .any(|w| self.text.contains(w))
                }
                "drag" if self.data.to_string().contains("drag_and_drop_session") => {
                    let reason = "it was let go at once, since this can be dropped only with the window in front";
                    return Receipt::partial(reason).into();
                }
                _ => false,
            };
            let is_refusal = self.says_refused()
                || self.stopped_before_acting()
                || dialect.refusal_codes.contains(&code);
            if is_refusal && !may_have_landed {
                return self.refusal(masker).into();
            }
            // The driver's own words about text can quote it, and it may be a password.
            let carries_text = matches!(tool, "type_text" | "set_value");
            let said = if carries_text { excerpt(code) } else { self.said(masker) };
            return Delivery::Sent(Receipt::unknown(format!(
                "the driver reported an error, yet the input may have landed: {said}"
            )));
        }
        // The Linux driver types into whichever window has the focus, and looks only afterwards.
        if tool == "type_text" && self.text.contains("focus_after=elsewhere") {
            let reason = "the focus moved to another app, which may have got some of the text";
            return Receipt::unknown(reason).into();
        }
        let effect = match &self.data["effect"] {
            serde_json::Value::Null => Effect::Unverifiable,
            effect => Effect::deserialize(effect).unwrap_or(Effect::Unknown),
        };
        let delivery = self.data["delivery"]["mode"].as_str().filter(|mode| *mode != "unknown");
        Delivery::Sent(Receipt { delivery: delivery.map(excerpt), ..Receipt::new(effect) })
    }
}

pub(super) fn window_closed() -> Failure {
    fault!(Closed, "The window has closed.")
}
