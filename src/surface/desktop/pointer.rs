//! Clicks, drags and scrolling at pixels of a native window.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde_json::{Value, json};

use super::inventory::WindowInfo;
use super::link::{Link, token};
use super::reader::Reader;
use super::verdict::window_closed;
use crate::command::{Click, Delivery, Direction, Receipt, first_part, or_refuse, refuse};
use crate::failure::{Cause, Result, bail, fault};
use crate::surface::input::Spot;
use crate::surface::shot::{Shot, shot_with};
use crate::sync::Lock;
use crate::ui::{Element, Locator, Modifiers, Point, Rect};

const DRAG_MS: u32 = 200;
const LEG_MS: u32 = 40;
const LEG_STEPS: u32 = 4;
/// Where in a frame to aim, as fractions. The centre is passed over for one that the window cuts.
const PROBES: [(f64, f64); 5] = [(0.5, 0.5), (0.5, 0.1), (0.15, 0.5), (0.85, 0.5), (0.5, 0.9)];
const MAX_NOTCHES: u32 = 50;

pub struct Pointer {
    link: Arc<Link>,
    reader: Arc<Reader>,
    /// The screenshot that `[x, y]` targets refer to.
    shot: Lock<Option<Shot<Rect>>>,
}

/// A screenshot may be Retina-scaled and then shrunk, so its pixels are not the screen's points.
impl Shot<Rect> {
    fn pixel_of(&self, screen: Point) -> Point {
        Point {
            x: ((screen.x - self.showing.x) * self.width / self.showing.width).floor(),
            y: ((screen.y - self.showing.y) * self.height / self.showing.height).floor(),
        }
    }

    fn screen_point_of(&self, pixel: Point) -> Point {
        Point {
            x: self.showing.x + pixel.x * self.showing.width / self.width,
            y: self.showing.y + pixel.y * self.showing.height / self.height,
        }
    }
}

impl Pointer {
    pub fn new(link: Arc<Link>, reader: Arc<Reader>) -> Self {
        Self { link, reader, shot: Lock::default() }
    }

    /// Makes later points refer to this screenshot.
    pub fn remember(&self, shot: Shot<Rect>) {
        *self.shot.lock() = Some(shot);
    }

    pub async fn click(&self, spot: Spot<'_>, click: Click, foreground: bool) -> Delivery {
        if click.modifiers != Modifiers::NONE {
            or_refuse!(self.require_foreground(foreground, "A click with held keys"));
        }
        let [Point { x, y }] = or_refuse!(self.aim([spot], foreground).await);
        let mut request = json!({"x": x, "y": y, "button": click.button, "count": click.count});
        if click.modifiers != Modifiers::NONE {
            request["modifier"] = self.link.modifier_names(click.modifiers).into();
        }
        self.send_pointer("click", request, foreground).await
    }

    /// A plain click at the middle of the element. The driver checks that no other is there.
    pub async fn click_token(&self, element: &Element) -> Delivery {
        let request = json!({"element_token": or_refuse!(token(element))});
        let middle: Vec<_> = element.frame.iter().map(Rect::centre).collect();
        or_refuse!(self.uncover(&middle, true).await);
        self.send_pointer("click", request, true).await.map(Receipt::at_most_sent)
    }

    /// `path` has where it starts, the places that it passes, and where it ends.
    pub async fn drag(
        &self,
        path: &[Spot<'_>],
        modifiers: Modifiers,
        foreground: bool,
    ) -> Delivery {
        if !self.link.features.chooses_and_drags || modifiers != Modifiers::NONE {
            or_refuse!(self.require_foreground(foreground, "Such a drag"));
        }
        let points = or_refuse!(self.aim_all(path, foreground).await);
        let [from, to] = points[..] else { return self.drag_along(&points, modifiers).await };
        let mut request = json!({"from_x": from.x, "from_y": from.y, "to_x": to.x, "to_y": to.y, "duration_ms": DRAG_MS});
        if modifiers != Modifiers::NONE {
            request["modifier"] = self.link.modifier_names(modifiers).into();
        }
        self.send_pointer("drag", request, foreground).await
    }

    /// The driver holds a button only by synthetic events, which toolkits that have a tree drop.
    async fn drag_along(&self, points: &[Point], modifiers: Modifiers) -> Delivery {
        let is_heard =
            self.link.is_opaque.load(Ordering::Relaxed) && self.link.features.holds_buttons;
        if !is_heard || modifiers != Modifiers::NONE {
            refuse!(
                Unsupported,
                "The driver can drag here only in a straight line, so nothing was sent. Make one drag for each leg."
            );
        }
        let send = |tool, arguments| self.link.desktop.input(tool, self.link.addressed(arguments));
        self.link.note_input();
        let mut receipt = first_part!(
            send("mouse_button_down", json!({"x": points[0].x, "y": points[0].y})).await
        );
        for Point { x, y } in &points[1..] {
            let leg = json!({"x": x, "y": y, "duration_ms": LEG_MS, "steps": LEG_STEPS});
            receipt = send("mouse_drag", leg).await.after_earlier_part();
            if receipt.is_doubtful() {
                break;
            }
        }
        let released = send("mouse_button_up", json!({})).await.after_earlier_part();
        if receipt.is_doubtful() { receipt } else { released }.into()
    }

    /// Moves the user's own pointer, since apps take no notice of the driver's.
    pub async fn hover(&self, spot: Spot<'_>, foreground: bool) -> Delivery {
        or_refuse!(self.require_foreground(foreground, "Hovering"));
        if foreground && self.link.id.is_some() {
            first_part!(self.link.activate().await);
        }
        let [mut point] = or_refuse!(self.aim([spot], true).await);
        if self.link.id.is_some() {
            let (_, window) = or_refuse!(self.link.screenshot().await);
            point = or_refuse!(self.link.screen().await).pixel_of(window.screen_point_of(point));
        }
        self.link.note_input();
        self.link
            .desktop
            .input("move_cursor", json!({"scope": "desktop", "x": point.x, "y": point.y}))
            .await
    }

    pub async fn scroll(
        &self,
        at: Option<Spot<'_>>,
        direction: Direction,
        pages: f64,
        foreground: bool,
    ) -> Delivery {
        let place = or_refuse!(self.place_to_scroll(at, foreground).await);
        let notches = (pages * self.link.dialect.notches_per_page).round().max(1.0) as u32;
        let turn = |done: u32| {
            let mut request = place.clone();
            (request["direction"], request["by"]) = (json!(direction), "line".into());
            request["amount"] = (notches - done).min(MAX_NOTCHES).into();
            self.send_pointer("scroll", request, foreground)
        };
        let mut receipt = first_part!(turn(0).await);
        for done in (MAX_NOTCHES..notches).step_by(MAX_NOTCHES as usize) {
            receipt = first_part!(Delivery::Sent(turn(done).await.after_earlier_part()));
        }
        receipt.into()
    }

    async fn place_to_scroll(&self, at: Option<Spot<'_>>, foreground: bool) -> Result<Value> {
        // In the background, the wheel can be turned over an element with no screenshot to aim by.
        if let Some(Element { locator: Locator::Token(token), frame: Some(frame), .. }) =
            at.and_then(Spot::element)
            && frame.clipped_to(&self.reader.bounds()) == Some(*frame)
            && !(foreground || self.link.dialect.may_take_foreground)
        {
            return Ok(json!({"element_token": token}));
        }
        // With no place named, the driver would press keys instead.
        let whole = Element { frame: Some(self.link.info.lock().bounds), ..Element::default() };
        let [Point { x, y }] = self.aim([at.unwrap_or(Spot::Element(&whole))], foreground).await?;
        Ok(json!({"x": x, "y": y}))
    }

    fn require_foreground(&self, foreground: bool, what: &str) -> Result<()> {
        if !self.link.dialect.may_take_foreground && self.link.id.is_some() && !foreground {
            bail!(NeedsForeground, "{what} needs the window in front, so nothing was sent.");
        }
        Ok(())
    }

    /// In the background, X11 can only send synthetic events that toolkits drop, and the
    /// driver reports them as delivered.
    async fn send_pointer(&self, tool: &str, request: Value, foreground: bool) -> Delivery {
        let foreground = foreground || self.link.dialect.may_take_foreground;
        let delivery = self.link.send(tool, request, foreground).await;
        if matches!(delivery, Delivery::Sent(_)) {
            self.link.desktop.driver.await_pointer().await;
        }
        delivery
    }

    /// The screenshot pixels for `spots`, checked against the window as it is now.
    pub async fn aim<const N: usize>(
        &self,
        spots: [Spot<'_>; N],
        foreground: bool,
    ) -> Result<[Point; N]> {
        Ok(self.aim_all(&spots, foreground).await?.try_into().expect("there is one for each spot"))
    }

    async fn aim_all(&self, spots: &[Spot<'_>], foreground: bool) -> Result<Vec<Point>> {
        let seen = *self.shot.lock();
        for &spot in spots {
            if let Spot::Point(point) = spot {
                shot_with(seen, point)?;
            }
        }
        // The driver converts pixels by its own latest capture, so this one must be ours.
        let (_, now) = self.link.screenshot().await?;
        let mut pixels = vec![Point::default(); spots.len()];
        for (pixel, &spot) in pixels.iter_mut().zip(spots) {
            *pixel = match spot {
                Spot::Point(point) if seen == Some(now) => point,
                Spot::Point(_) => bail!(
                    StaleScreenshot,
                    "The window has moved or changed size since the screenshot, so nothing was sent."
                ),
                Spot::Element(element) => self.pixel_of(element, &now)?,
            };
        }
        if self.link.id.is_some() {
            let points: Vec<_> = pixels.iter().map(|&pixel| now.screen_point_of(pixel)).collect();
            self.uncover(&points, foreground).await?;
        }
        Ok(pixels)
    }

    fn pixel_of(&self, element: &Element, now: &Shot<Rect>) -> Result<Point> {
        if element.locator != Locator::None && self.reader.bounds() != now.showing {
            bail!(Stale, "The window has moved since it was read, so nothing was sent. Try again.");
        }
        let visible = element.frame.and_then(|frame| frame.clipped_to(&now.showing));
        // A frame is not cut to its scroll view, so part of it may lie under other controls.
        let is_clear = |point: &Point| {
            element.locator == Locator::None
                || !self.reader.has_other_control_at(*point, &element.locator)
        };
        let probes = visible.into_iter().flat_map(|frame| {
            PROBES.map(|(across, down)| Point {
                x: frame.x + frame.width * across,
                y: frame.y + frame.height * down,
            })
        });
        let overflows = visible != element.frame;
        probes.skip(usize::from(overflows)).find(is_clear).map(|point| now.pixel_of(point)).ok_or_else(|| {
            fault!(OutOfReach, "{} has no clear place on screen, so nothing was sent. It may need scrolling to.", element.title())
        })
    }

    /// Makes sure that no other window would receive input at `points`.
    async fn uncover(&self, points: &[Point], foreground: bool) -> Result<()> {
        let may_raise = foreground || self.link.dialect.may_take_foreground;
        match self.ensure_uncovered(points, may_raise).await {
            Err(failure) if failure.cause == Cause::Covered && may_raise => {
                // Raising the window is no input to it, and the check below says whether it worked.
                let _ = self.link.activate().await;
                self.ensure_uncovered(points, may_raise).await
            }
            result => result,
        }
    }

    /// Background input on macOS is posted to the app, so only its own windows can get it.
    async fn ensure_uncovered(&self, points: &[Point], any_app: bool) -> Result<()> {
        let own_app =
            self.link.id.map(|id| id.pid).filter(|_| self.link.dialect.has_sheets_and_panels);
        let mut listings = vec![self.link.desktop.windows(own_app).await?];
        if own_app.is_some() && any_app {
            listings.push(self.link.desktop.windows(None).await?);
        }
        let is_own = |window: &&WindowInfo| Some(window.id()) == self.link.id;
        if !listings[0].iter().any(|window| is_own(&window)) {
            return Err(window_closed());
        }
        // A window's place in the stack can be compared only within one listing.
        let covering = listings.iter().find_map(|windows| {
            let own = windows.iter().find(is_own)?;
            windows.iter().find(|other| {
                other.is_on_screen
                    && other.is_real()
                    && !self.reader.is_own_sheet(other)
                    && other.z_index.zip(own.z_index).is_some_and(|(theirs, ours)| theirs > ours)
                    && points.iter().any(|point| other.bounds.contains(*point))
            })
        });
        match covering {
            Some(other) => {
                Err(fault!(Covered, "Another window covers that point, so nothing was sent:")
                    .with_places([other.place()]))
            }
            None => Ok(()),
        }
    }
}
