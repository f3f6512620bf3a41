//! Clicks, drags and scrolling in a native window.

use serde_json::{Value, json};

use super::Window;
use super::keyboard::Focus;
use super::tree::MAC_ACTIONS;
use super::window::token;
use crate::error::{Code, Result, bail, fault};
use crate::ui::text::quote_short;
use crate::ui::{
    Button, Chord, Click, Direction, Effect, Element, Key, Locator, Modifiers, Point, Receipt,
    Rect, Role, Spot,
};

const DRAG_MS: u32 = 200;
/// Where in a frame to aim, as fractions. The centre is passed over for one that the window cuts.
const PROBES: [(f64, f64); 5] = [(0.5, 0.5), (0.5, 0.1), (0.15, 0.5), (0.85, 0.5), (0.5, 0.9)];
const MAX_NOTCHES: f64 = 50.0;
/// The Linux driver sends one wheel notch for a page. GTK and Qt need about this many.
const LINUX_NOTCHES_PER_PAGE: f64 = 7.0;
/// macOS scrolls 120 points a line and 600 a page.
const MAC_NOTCHES_PER_PAGE: f64 = 5.0;

/// The geometry of a screenshot, which may be Retina-scaled and then shrunk.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Shot {
    pub bounds: Rect,
    pub width: f64,
    pub height: f64,
}

impl Shot {
    fn pixel_of(&self, screen: Point) -> Point {
        Point {
            x: ((screen.x - self.bounds.x) * self.width / self.bounds.width).floor(),
            y: ((screen.y - self.bounds.y) * self.height / self.bounds.height).floor(),
        }
    }

    fn screen_point_of(&self, pixel: Point) -> Point {
        Point {
            x: self.bounds.x + pixel.x * self.bounds.width / self.width,
            y: self.bounds.y + pixel.y * self.bounds.height / self.height,
        }
    }
}

impl Window {
    pub(super) async fn click_element(
        &self,
        element: &Element,
        click: Click,
        foreground: bool,
    ) -> Result<Receipt> {
        let on_mac = self.profile.is_mac();
        if element.role.is_menu_entry() && click != Click::PLAIN {
            bail!(InvalidArgument, "A menu entry takes only a plain click, so nothing was sent.");
        }
        if let Locator::MenuPath(path) = &element.locator {
            return self.invoke_menu(path).await;
        }
        let by_token = json!({"element_token": token(element)?});
        if element.role == Role::MenuItem && !on_mac {
            return self.click_open_menu_item(element).await;
        }
        // In a row, such as a file's in Finder, the name is a field and a click selects the row.
        let is_lone_field = element.role.is_editable() && !element.in_row;
        if click == Click::PLAIN && is_lone_field && on_mac && !foreground {
            // Pressing a field takes 800 ms there and does not focus it. Typing by token does.
            return Ok(Receipt::unneeded(
                Effect::Unverifiable,
                "typing and keys now go to this field",
            ));
        }
        if on_mac && click == (Click { button: Button::Right, ..Click::PLAIN }) {
            return self.send("right_click", by_token, foreground).await;
        }
        // A token ignores counts and modifiers, and on an old driver "clicking" a field submits it.
        let presses = on_mac || element.actions.iter().any(|action| action == "AXPress");
        if click == Click::PLAIN && presses && !element.role.is_editable() {
            // When a press fails on macOS, the driver selects the row instead and confirms that.
            return self.send("click", by_token, foreground).await.map(Receipt::at_most_sent);
        }
        let receipt = self.click_pixels(Spot::Element(element), click, foreground).await?;
        if is_lone_field && click.button == Button::Left {
            self.state.lock().focused = Some(Focus::on(element));
        }
        Ok(receipt)
    }

    /// GTK runs a pressed item inside its accessibility handler, and answers nothing while a
    /// dialog that the item opens is up. A real click avoids that. Menus lie outside the window.
    async fn click_open_menu_item(&self, item: &Element) -> Result<Receipt> {
        let Some(frame) = item.frame else {
            bail!(
                Refused,
                "{} is in a closed menu, so nothing was sent. Use menu(), or setValue() on its pop-up.",
                item.title()
            );
        };
        let Point { x, y } = frame.centre();
        self.note_input();
        self.desktop
            .input("click", json!({"scope": "desktop", "x": x.floor(), "y": y.floor()}))
            .await
    }

    pub(super) async fn click_pixels(
        &self,
        spot: Spot<'_>,
        click: Click,
        foreground: bool,
    ) -> Result<Receipt> {
        if self.profile.is_mac() && click.modifiers != Modifiers::NONE {
            self.require_foreground(foreground, "A click with held keys")?;
        }
        let [Point { x, y }] = self.aim([spot], foreground).await?;
        let mut request = json!({"x": x, "y": y, "button": click.button, "count": click.count});
        if click.modifiers != Modifiers::NONE {
            request["modifier"] = self.modifier_names(click.modifiers).into();
        }
        self.send_pointer("click", request, foreground).await
    }

    pub(super) async fn drag(
        &self,
        from: Spot<'_>,
        to: Spot<'_>,
        foreground: bool,
    ) -> Result<Receipt> {
        self.require_foreground(foreground, "Dragging")?;
        let [from, to] = self.aim([from, to], foreground).await?;
        let request = json!({"from_x": from.x, "from_y": from.y, "to_x": to.x, "to_y": to.y, "duration_ms": DRAG_MS});
        self.send_pointer("drag", request, foreground).await
    }

    pub(super) async fn scroll(
        &self,
        at: Option<Spot<'_>>,
        direction: Direction,
        pages: f64,
        foreground: bool,
    ) -> Result<Receipt> {
        let per_page =
            if self.profile.is_mac() { MAC_NOTCHES_PER_PAGE } else { LINUX_NOTCHES_PER_PAGE };
        // With no place named, the driver would press keys instead.
        let whole = Element { frame: Some(self.state.lock().info.bounds), ..Element::default() };
        let [Point { x, y }] = self.aim([at.unwrap_or(Spot::Element(&whole))], foreground).await?;
        let mut notches = (pages * per_page).round().max(1.0);
        let mut receipt = None;
        while notches > 0.0 && !receipt.as_ref().is_some_and(Receipt::is_doubtful) {
            let amount = notches.min(MAX_NOTCHES);
            let request = json!({"x": x, "y": y, "direction": direction, "by": "line", "amount": amount as u32});
            receipt = Some(continued(
                receipt.is_some(),
                self.send_pointer("scroll", request, foreground).await,
            )?);
            notches -= amount;
        }
        Ok(receipt.expect("at least one notch"))
    }

    pub(super) async fn secondary(
        &self,
        element: &Element,
        name: &str,
        foreground: bool,
    ) -> Result<Receipt> {
        let simplified =
            |name: &str| name.trim_start_matches("AX").to_lowercase().replace([' ', '_'], "");
        let offered = |action: &str| {
            element.actions.iter().any(|own| own == action) || action == "AXShowMenu"
        };
        let Some((action, word)) = MAC_ACTIONS
            .into_iter()
            .find(|(action, _)| simplified(action) == simplified(name) && offered(action))
        else {
            let possible: Vec<_> = MAC_ACTIONS
                .iter()
                .map(|(action, _)| *action)
                .filter(|action| offered(action))
                .collect();
            bail!(
                InvalidArgument,
                "{} has no action {}. It has: {}.",
                element.title(),
                quote_short(name, 40),
                possible.join(", ")
            );
        };
        match action {
            "AXPress" => self.click_element(element, Click::PLAIN, foreground).await,
            "AXShowMenu" => {
                self.click_element(
                    element,
                    Click { button: Button::Right, ..Click::PLAIN },
                    foreground,
                )
                .await
            }
            _ if self.profile.is_mac() => {
                self.send(
                    "click",
                    json!({"element_token": token(element)?, "action": word}),
                    foreground,
                )
                .await
            }
            _ => self.press(Some(element), Chord::plain(Key::Return), foreground).await,
        }
    }

    pub(super) fn modifier_names(&self, modifiers: Modifiers) -> Vec<&'static str> {
        let on_mac = self.profile.is_mac();
        modifiers.resolved(on_mac).names(if on_mac { "cmd" } else { "super" })
    }

    fn require_foreground(&self, foreground: bool, what: &str) -> Result<()> {
        if self.profile.is_mac() && self.id.is_some() && !foreground {
            bail!(
                NeedsForeground,
                "{what} needs the window in front, so nothing was sent. Pass {{foreground: true}}."
            );
        }
        Ok(())
    }

    /// In the background, X11 can only send synthetic events that toolkits drop, and the
    /// driver reports them as delivered.
    async fn send_pointer(&self, tool: &str, request: Value, foreground: bool) -> Result<Receipt> {
        self.send(tool, request, foreground || !self.profile.is_mac()).await
    }

    /// The screenshot pixels for `spots`, checked against the window as it is now.
    async fn aim<const N: usize>(
        &self,
        spots: [Spot<'_>; N],
        foreground: bool,
    ) -> Result<[Point; N]> {
        let seen = self.state.lock().shot;
        for spot in spots {
            let Spot::Point(point) = spot else { continue };
            let Some(Shot { width, height, .. }) = seen else {
                bail!(
                    InvalidArgument,
                    "[x, y] means pixels of the latest screenshot, and there is none. Call getScreenshot() first."
                );
            };
            if !(Rect { x: 0.0, y: 0.0, width, height }).contains(point) {
                bail!(
                    InvalidArgument,
                    "[{}, {}] is outside the {width}x{height} screenshot, so nothing was sent.",
                    point.x,
                    point.y
                );
            }
        }
        // The driver converts pixels by its own latest capture, so this one must be ours.
        let (_, now) = self.screenshot().await?;
        let mut pixels = [Point::default(); N];
        for (pixel, spot) in pixels.iter_mut().zip(spots) {
            *pixel = match spot {
                Spot::Point(point) if seen == Some(now) => point,
                Spot::Point(_) => bail!(
                    Stale,
                    "The window has moved or changed size since the screenshot, so nothing was sent. Call getScreenshot() again."
                ),
                Spot::Element(element) => self.pixel_of(element, &now)?,
            };
        }
        if self.id.is_some() {
            self.uncover(&pixels.map(|pixel| now.screen_point_of(pixel)), foreground).await?;
        }
        Ok(pixels)
    }

    fn pixel_of(&self, element: &Element, now: &Shot) -> Result<Point> {
        if element.locator != Locator::None && self.state.lock().read_bounds != now.bounds {
            bail!(Stale, "The window has moved since it was read, so nothing was sent. Try again.");
        }
        let visible = element.frame.and_then(|frame| frame.clipped_to(&now.bounds));
        // A frame is not cut to its scroll view, so part of it may lie under other controls.
        let controls = &self.state.lock().controls;
        let is_clear = |point: &Point| {
            element.locator == Locator::None
                || controls
                    .iter()
                    .all(|(other, frame)| *other == element.locator || !frame.contains(*point))
        };
        let probes = visible.into_iter().flat_map(|frame| {
            PROBES.map(|(across, down)| Point {
                x: frame.x + frame.width * across,
                y: frame.y + frame.height * down,
            })
        });
        let overflows = visible != element.frame;
        probes.skip(usize::from(overflows)).find(is_clear).map(|point| now.pixel_of(point)).ok_or_else(|| {
            fault!(Refused, "{} has no clear place on screen, so nothing was sent. Scroll to it, or use getScreenshot() and an [x, y] target.", element.title())
        })
    }

    /// Makes sure that no other window would receive input at `points`.
    async fn uncover(&self, points: &[Point], foreground: bool) -> Result<()> {
        let may_raise = foreground || !self.profile.is_mac();
        match self.ensure_uncovered(points, may_raise).await {
            Err(error) if error.code == Code::Refused && may_raise => {
                self.activate().await?;
                self.ensure_uncovered(points, may_raise).await
            }
            result => result,
        }
    }

    /// Background input on macOS is posted to the app, so only its own windows can get it.
    async fn ensure_uncovered(&self, points: &[Point], any_app: bool) -> Result<()> {
        let windows = self.desktop.windows(None).await?;
        let Some(own) = windows.iter().find(|window| Some(window.id()) == self.id) else {
            return Err(super::verdict::window_closed());
        };
        let covering = windows.iter().find(|other| {
            other.is_on_screen
                && other.is_real()
                && (any_app || other.pid == own.pid)
                && other.z_index.zip(own.z_index).is_some_and(|(theirs, ours)| theirs > ours)
                && points.iter().any(|point| other.bounds.contains(*point))
        });
        match covering {
            Some(other) => bail!(
                Refused,
                "Another window covers that point, so nothing was sent: {}",
                other.line()
            ),
            None => Ok(()),
        }
    }
}

/// Once part of an input has been sent, a refusal of the rest is no longer "nothing was sent".
pub(super) fn continued(begun: bool, result: Result<Receipt>) -> Result<Receipt> {
    match result {
        Err(error) if begun => Ok(Receipt::partial(format!("it stopped partway: {}", error.code))),
        result => result,
    }
}
