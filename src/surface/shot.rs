//! The rules for `[x, y]` targets that apps and tabs share.

use crate::failure::{Result, bail};
use crate::ui::{Point, Rect};

/// The screenshot that points refer to, with what its surface needs to tell that it still holds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shot<T> {
    pub width: f64,
    pub height: f64,
    pub showing: T,
}

/// The latest screenshot, if there is one and `point` is in it.
pub fn shot_with<T>(latest: Option<Shot<T>>, point: Point) -> Result<Shot<T>> {
    let Some(shot) = latest else {
        bail!(NoScreenshot, "[x, y] means pixels of the latest screenshot, and there is none.");
    };
    let (Shot { width, height, .. }, Point { x, y }) = (&shot, point);
    if !(Rect { x: 0.0, y: 0.0, width: *width, height: *height }).contains(point) {
        bail!(
            InvalidArgument,
            "[{x}, {y}] is outside the {width}x{height} screenshot, so nothing was sent."
        );
    }
    Ok(shot)
}
