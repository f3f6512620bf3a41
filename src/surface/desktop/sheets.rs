//! Sheets, which the macOS driver lists as windows, though their controls are in their parent's tree.

use serde_json::json;

use super::client::Desktop;
use super::inventory::WindowInfo;
use super::markdown::has_sheet;

/// A sheet is centred on its parent, but for rounding.
const CENTRING: f64 = 2.0;
/// Enough for a sheet, which is a child of its window.
const PROBE_DEPTH: u32 = 2;

/// Whether `window` is where a sheet of `parent` would be.
pub fn hangs_from(window: &WindowInfo, parent: &WindowInfo) -> bool {
    let (own, theirs) = (window.bounds, parent.bounds);
    window.pid == parent.pid
        && window.window_id != parent.window_id
        && (own.centre().x - theirs.centre().x).abs() <= CENTRING
        && own.y > theirs.y
        && own.y < theirs.y + theirs.height
}

impl Desktop {
    /// The window that `window` is a sheet of, or else `window` itself.
    pub(super) async fn owner_of<'a>(
        &self,
        window: &'a WindowInfo,
        all: &'a [WindowInfo],
    ) -> &'a WindowInfo {
        if !self.dialect().await.is_ok_and(|dialect| dialect.has_sheets_and_panels) {
            return window;
        }
        // A sheet may have one of its own, and the outermost window holds both.
        let mut parents: Vec<_> = all.iter().filter(|parent| hangs_from(window, parent)).collect();
        parents.sort_by(|a, b| a.bounds.y.total_cmp(&b.bounds.y));
        for parent in parents {
            let request = json!({
                "pid": parent.pid, "window_id": parent.window_id, "include_screenshot": false,
                "tree_format": "both", "max_depth": PROBE_DEPTH,
            });
            let read = self.ask("get_window_state", request).await;
            if read.is_ok_and(|read| read.data["tree_markdown"].as_str().is_some_and(has_sheet)) {
                return parent;
            }
        }
        window
    }
}
