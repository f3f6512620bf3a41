//! The way to one native window: naming it to the driver, and sending it a call.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use serde::Deserialize;
use serde_json::{Value, json};

use super::client::{Desktop, app_not_answering, decode};
use super::dialect::Dialect;
use super::driver::Profile;
use super::features::Features;
use super::inventory::WindowInfo;
use super::program::is_suspended;
use super::tree::WindowState;
use super::verdict::window_closed;
use crate::command::Delivery;
use crate::failure::{Cause, Result, bail, fault};
use crate::image::Image;
use crate::place::WindowId;
use crate::surface::shot::Shot;
use crate::sync::Lock;
use crate::ui::text::excerpt;
use crate::ui::{Element, Locator, Modifiers, Rect};

pub struct Link {
    pub desktop: Desktop,
    pub profile: Profile,
    pub dialect: &'static Dialect,
    pub features: Features,
    /// `None` for the whole screen.
    pub id: Option<WindowId>,
    pub info: Lock<WindowInfo>,
    /// When input was last sent, until a read has waited for its effects.
    pub input_at: Lock<Option<Instant>>,
    /// The latest read found no tree.
    pub is_opaque: AtomicBool,
    /// The driver has refused a key in the background, and would only do so again.
    pub keys_need_foreground: AtomicBool,
}

impl Link {
    /// `arguments` with this window named in them.
    pub fn addressed(&self, mut arguments: Value) -> Value {
        match self.id {
            Some(id) => {
                (arguments["pid"], arguments["window_id"]) = (id.pid.into(), id.window_id.into())
            }
            None => arguments["scope"] = "desktop".into(),
        }
        arguments
    }

    /// Sends input in the background. Where the driver refuses that, having sent nothing,
    /// Linux goes on to the foreground; on macOS that is the caller's choice.
    pub async fn send(&self, tool: &str, arguments: Value, foreground: bool) -> Delivery {
        let mut arguments = self.addressed(arguments);
        self.note_input();
        // X11 apps of the kind that has no tree drop synthetic keys, which the driver calls delivered.
        let is_opaque = self.is_opaque.load(Ordering::Relaxed);
        let is_key = tool == "press_key";
        let would_be_refused = is_key && self.keys_need_foreground.load(Ordering::Relaxed);
        let foreground =
            foreground || (self.dialect.may_take_foreground && (is_opaque || would_be_refused));
        if !foreground || (self.id.is_none() && self.dialect.may_take_foreground) {
            match self.desktop.input(tool, arguments.clone()).await {
                Delivery::NotSent(refusal)
                    if refusal.cause == Cause::NeedsForeground
                        && self.dialect.may_take_foreground =>
                {
                    self.keys_need_foreground
                        .fetch_or(is_key && self.id.is_some(), Ordering::Relaxed);
                }
                delivery => return self.unless_suspended(delivery),
            }
        }
        arguments["delivery_mode"] = "foreground".into();
        self.unless_suspended(self.desktop.input(tool, arguments).await)
    }

    /// X11 queues keys and clicks for a suspended app, and the driver reports them as delivered.
    pub fn unless_suspended(&self, delivery: Delivery) -> Delivery {
        delivery.map(|receipt| match self.id {
            Some(id) if is_suspended(id.pid) => receipt.revised(app_not_answering()),
            _ => receipt,
        })
    }

    pub fn note_input(&self) {
        *self.input_at.lock() = Some(Instant::now());
    }

    pub fn modifier_names(&self, modifiers: Modifiers) -> Vec<&'static str> {
        (self.dialect.modifier_names)(modifiers)
    }

    pub fn note_title(&self, read: &WindowState) {
        if let Some(title) = &read.window_title {
            self.info.lock().title.clone_from(title);
        }
    }

    /// Updates the title and bounds, and returns the app's windows.
    pub async fn refresh_info(&self) -> Result<Vec<WindowInfo>> {
        let Some(id) = self.id else { return Ok(Vec::new()) };
        let windows = self.desktop.windows(Some(id.pid)).await?;
        *self.info.lock() =
            windows.iter().find(|w| w.id() == id).cloned().ok_or_else(window_closed)?;
        Ok(windows)
    }

    /// A screenshot, and the part of the screen that it shows.
    pub async fn screenshot(&self) -> Result<(Image, Shot<Rect>)> {
        let (tool, request) = match self.id {
            Some(_) => (
                "get_window_state",
                self.addressed(json!({"include_accessibility_tree": false, "max_elements": 1})),
            ),
            None => ("get_desktop_state", json!({})),
        };
        let reply = self.desktop.ask(tool, request).await?;
        let read: WindowState = decode(tool, reply.data)?;
        self.note_title(&read);
        let (Some(image), Some(width), Some(height)) =
            (reply.image, read.screenshot_width, read.screenshot_height)
        else {
            let why = read
                .screenshot_error
                .map_or("no reason given".into(), |error| excerpt(&error.to_string()));
            bail!(
                Unavailable,
                "The driver could not capture the window ({why}). Check that it is not minimized, and run `jev-bot doctor` for the Screen Recording permission."
            );
        };
        Ok((
            Image { base64: image },
            Shot { showing: read.window_bounds.unwrap_or_default(), width, height },
        ))
    }

    /// The size of the screen, and of a screenshot of it.
    pub async fn screen(&self) -> Result<Shot<Rect>> {
        #[derive(Deserialize)]
        struct Sizes {
            screen_width: f64,
            screen_height: f64,
            screenshot_width: f64,
            screenshot_height: f64,
        }
        let sizes: Sizes = self.desktop.ask_for("get_desktop_state", json!({})).await?;
        let showing =
            Rect { x: 0.0, y: 0.0, width: sizes.screen_width, height: sizes.screen_height };
        Ok(Shot { showing, width: sizes.screenshot_width, height: sizes.screenshot_height })
    }

    pub async fn is_in_front(&self) -> bool {
        let windows = self.desktop.showing_windows().await.unwrap_or_default();
        let front =
            windows.iter().filter(|window| window.is_real()).max_by_key(|window| window.z_index);
        front.is_some_and(|window| Some(window.id()) == self.id)
    }

    pub async fn activate(&self) -> Delivery {
        self.desktop.input("bring_to_front", self.addressed(json!({}))).await
    }
}

pub fn token(element: &Element) -> Result<&str> {
    match &element.locator {
        Locator::Token(token) => Ok(token),
        _ => Err(fault!(
            OutOfReach,
            "The app offers no way to act on {}, so nothing was sent.",
            element.title()
        )),
    }
}
