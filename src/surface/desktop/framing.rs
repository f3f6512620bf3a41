//! A window as a whole: its picture, its place and its closing.

use std::time::{Duration, Instant};

use serde_json::json;

use super::link::Link;
use crate::command::{Delivery, Frame, Receipt, or_refuse, refuse};
use crate::failure::{Cause, Result};
use crate::image::Image;
use crate::surface::shot::Shot;
use crate::ui::Rect;

/// Time for an app to draw what input has changed, or what the driver's cursor was over.
const REDRAW: Duration = Duration::from_millis(150);
const CURSOR_REDRAW: Duration = Duration::from_millis(30);
const CLOSE_WAIT: Duration = Duration::from_secs(1);
const CLOSE_POLL: Duration = Duration::from_millis(20);

impl Link {
    /// A screenshot for someone to look at.
    pub async fn clean_screenshot(&self) -> Result<(Image, Shot<Rect>)> {
        let since_input = self.input_at.lock().map_or(REDRAW, |at| at.elapsed());
        let mut wait = REDRAW.saturating_sub(since_input);
        let hides_cursor = self.dialect.captures_covers && self.id.is_some();
        // A driver with no cursor answers with an error.
        let show_cursor =
            |enabled| self.desktop.ask("set_agent_cursor_enabled", json!({"enabled": enabled}));
        if hides_cursor && show_cursor(false).await.is_ok() {
            wait = wait.max(CURSOR_REDRAW);
        }
        tokio::time::sleep(wait).await;
        let screenshot = self.screenshot().await;
        if hides_cursor {
            let _ = show_cursor(true).await;
        }
        screenshot
    }

    /// What other windows cover of this one, in fractions of its size.
    pub async fn covered_parts(&self) -> Vec<Rect> {
        if !self.dialect.captures_covers {
            return Vec::new();
        }
        let windows = self.desktop.showing_windows().await.unwrap_or_default();
        let Some(own) = windows.iter().find(|window| Some(window.id()) == self.id) else {
            return Vec::new();
        };
        let above = windows.iter().filter(|other| other.is_real() && other.z_index > own.z_index);
        let parts = above.filter_map(|other| other.bounds.clipped_to(&own.bounds));
        parts.map(|part| part.mapped(&own.bounds, &Rect::UNIT)).collect()
    }

    pub async fn set_frame(&self, Frame { x, y, width, height }: Frame) -> Delivery {
        if !self.features.sets_frames {
            refuse!(Unsupported, "This driver cannot move a window. Install version 0.37.0.");
        }
        or_refuse!(self.refresh_info().await);
        let now = self.info.lock().bounds;
        let request = json!({
            "x": x.unwrap_or(now.x as i32), "y": y.unwrap_or(now.y as i32),
            "width": width.unwrap_or(now.width as u32), "height": height.unwrap_or(now.height as u32),
        });
        self.note_input();
        self.desktop.input("set_window_frame", self.addressed(request)).await
    }

    /// Judges a request to close by whether the window goes. Some apps only hide it.
    pub async fn await_closing(&self, receipt: Receipt, was_showing: bool) -> Receipt {
        let started = Instant::now();
        while started.elapsed() < CLOSE_WAIT {
            match self.refresh_info().await {
                Err(failure) if failure.cause == Cause::Closed => {
                    return receipt.revised(Receipt::confirmed());
                }
                Ok(_) if was_showing && !self.info.lock().is_on_screen => {
                    return receipt.revised(Receipt::confirmed());
                }
                _ => tokio::time::sleep(CLOSE_POLL).await,
            }
        }
        if receipt.is_doubtful() {
            receipt
        } else {
            receipt.because("it is still open, and may be asking whether to save")
        }
    }
}
