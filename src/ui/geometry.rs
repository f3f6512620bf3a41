//! Points and rectangles.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    #[serde(alias = "w")]
    pub width: f64,
    #[serde(alias = "h")]
    pub height: f64,
}

impl Rect {
    pub const UNIT: Self = Self { x: 0.0, y: 0.0, width: 1.0, height: 1.0 };

    pub fn centre(&self) -> Point {
        Point { x: self.x + self.width / 2.0, y: self.y + self.height / 2.0 }
    }

    /// Where it lies once the area `from` has been moved and scaled onto `to`.
    pub fn mapped(&self, from: &Rect, to: &Rect) -> Rect {
        let (across, down) = (to.width / from.width, to.height / from.height);
        Rect {
            x: to.x + (self.x - from.x) * across,
            y: to.y + (self.y - from.y) * down,
            width: self.width * across,
            height: self.height * down,
        }
    }

    pub fn contains(&self, point: Point) -> bool {
        (self.x..self.x + self.width).contains(&point.x)
            && (self.y..self.y + self.height).contains(&point.y)
    }

    /// The part that is also in `other`.
    pub fn clipped_to(&self, other: &Rect) -> Option<Rect> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let width = (self.x + self.width).min(other.x + other.width) - x;
        let height = (self.y + self.height).min(other.y + other.height) - y;
        (width > 0.0 && height > 0.0).then_some(Rect { x, y, width, height })
    }
}
