//! Clicks, hovering, drags and scrolling in a tab.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::try_join_all;
use serde_json::{Value, json};

use super::connection::Ignored;
use super::document::Document;
use super::guard;
use super::keyboard::modifier_bits;
use super::protocol::{Approach, Arrival, Call, LastEvent, Viewport};
use super::script::{self, require};
use super::session::{Session, interruption, receipt_after};
use crate::command::{Button, Click, Delivery, Direction, Effect, Receipt, or_refuse, refuse};
use crate::failure::{Cause, Result, bail, fault};
use crate::image::Image;
use crate::surface::input::Found;
use crate::surface::input::Spot;
use crate::surface::shot::{Shot, shot_with};
use crate::sync::Lock;
use crate::ui::Modifiers;
use crate::ui::{Element, Point};

/// How long a cover, such as a fading overlay, is given to go away.
const COVER_LIMIT: Duration = Duration::from_secs(1);
const CLICK_ATTEMPTS: usize = 3;
const ACTIVATION: Duration = Duration::from_millis(100);
const DRAG_START: f64 = 12.0;
const DRAG_STEPS: u32 = 6;

pub struct Pointer {
    session: Arc<Session>,
    /// The screenshot that `[x, y]` targets refer to.
    shot: Lock<Option<Shot<Showing>>>,
}

/// What a screenshot showed.
#[derive(Clone)]
struct Showing {
    document: u64,
    viewport: Viewport,
    /// We have scrolled something since, perhaps a map or a canvas.
    scrolled: bool,
}

/// A point of the viewport, and the document whose guard is watching it.
struct Aim {
    point: Point,
    guarded: Option<Arc<Document>>,
}

impl Approach {
    const PRESS: Self = Self { presses: true, retry: false, scroll: true };
    const TOUCH: Self = Self { presses: false, ..Self::PRESS };
}

impl Pointer {
    pub fn new(session: Arc<Session>) -> Self {
        Self { session, shot: Lock::default() }
    }

    /// Makes later points refer to this screenshot.
    pub async fn remember(&self, screenshot: &Image) -> Result<()> {
        let (width, height) = screenshot.size().ok_or_else(|| {
            fault!(Unavailable, "The browser's screenshot is not an image. Try again.")
        })?;
        let showing = self.showing().await?;
        *self.shot.lock() = Some(Shot { width, height, showing });
        Ok(())
    }

    pub fn pixel_ratio(&self) -> f64 {
        self.shot.lock().as_ref().map_or(1.0, |shot| shot.width / shot.showing.viewport.size[0])
    }

    async fn showing(&self) -> Result<Showing> {
        let document = script::main_document(&self.session).await?;
        let viewport = require(&self.session, &document, Call::Viewport, None).await?;
        Ok(Showing { document: document.key, viewport, scrolled: false })
    }

    async fn aim(
        &self,
        spot: Spot<'_>,
        words: Option<&str>,
        mut approach: Approach,
    ) -> Result<Aim> {
        let element = match spot {
            Spot::Element(element) => element,
            Spot::Point(pixel) => {
                return Ok(Aim {
                    point: self.point_of(pixel, approach.presses).await?,
                    guarded: None,
                });
            }
        };
        let started = Instant::now();
        loop {
            let (document, id) = script::find(&self.session, element)?;
            let call = Call::Aim { id, approach, words };
            let aimed = match require(&self.session, &document, call, Some(element)).await {
                Ok(point) => self.through_frames(&document, point, element, approach).await,
                refused => refused,
            };
            match aimed {
                Ok(point) => {
                    return Ok(Aim { point, guarded: approach.presses.then_some(document) });
                }
                Err(failure)
                    if failure.cause == Cause::Covered && started.elapsed() < COVER_LIMIT =>
                {
                    approach.retry = true;
                }
                Err(failure) => return Err(failure),
            }
        }
    }

    /// Where a point of `document` is in the tab's own viewport.
    async fn through_frames(
        &self,
        document: &Document,
        mut point: Point,
        element: &Element,
        Approach { presses, .. }: Approach,
    ) -> Result<Point> {
        for (outer, frame) in document.ancestors() {
            let call = Call::AimThroughFrame { id: *frame, point, presses };
            match require(&self.session, outer, call, Some(element)).await {
                Ok(outside) => point = outside,
                Err(failure) => {
                    guard::disarm(&self.session, document).await;
                    return Err(failure);
                }
            }
        }
        Ok(point)
    }

    async fn point_of(&self, pixel: Point, presses: bool) -> Result<Point> {
        let Shot { width, height, showing: then } = shot_with(self.shot.lock().clone(), pixel)?;
        let now = self.showing().await?;
        let frame =
            |showing: &Showing| (showing.document, showing.viewport.size, showing.viewport.scroll);
        // A pane stays where it is, so it can be scrolled twice by one screenshot.
        let has_pane_moved = then.scrolled || now.viewport.content != then.viewport.content;
        if frame(&now) != frame(&then) || (presses && has_pane_moved) {
            bail!(
                StaleScreenshot,
                "The page has navigated, scrolled or changed size since the screenshot, so nothing was sent."
            );
        }
        let [across, down] = then.viewport.size;
        Ok(Point { x: pixel.x * across / width, y: pixel.y * down / height })
    }

    fn mouse(
        &self,
        kind: &str,
        Point { x, y }: Point,
        mut event: Value,
    ) -> impl Future<Output = Result<Ignored>> + use<'_> {
        (event["type"], event["x"], event["y"]) = (kind.into(), x.into(), y.into());
        self.session.call(&self.session.id, "Input.dispatchMouseEvent", event)
    }

    pub async fn click(&self, spot: Spot<'_>, words: Option<&str>, click: Click) -> Delivery {
        let modifiers = modifier_bits(&self.session, click.modifiers);
        let held = match click.button {
            Button::Left => 1,
            Button::Right => 2,
            Button::Middle => 4,
        };
        for attempt in 0..CLICK_ATTEMPTS {
            let approach = Approach { retry: attempt > 0, ..Approach::PRESS };
            let Aim { point, guarded } = or_refuse!(self.aim(spot, words, approach).await);
            let arrival =
                guard::watch(&self.session, guarded.as_deref(), LastEvent::clicks(click.count));
            let mut events = vec![self.mouse("mouseMoved", point, json!({"modifiers": modifiers}))];
            for count in 1..=click.count {
                for (kind, buttons) in [("mousePressed", held), ("mouseReleased", 0)] {
                    let event = json!({
                        "button": click.button, "buttons": buttons,
                        "clickCount": count, "modifiers": modifiers,
                    });
                    events.push(self.mouse(kind, point, event));
                }
            }
            let interrupted = interruption(try_join_all(events).await);
            return Delivery::Sent(match (interrupted, arrival.await) {
                (Some(receipt), _) => receipt,
                (None, Some(Arrival::Hit)) => Receipt::sent(),
                (None, Some(Arrival::Slipped)) => Receipt::partial(
                    "the page moved or changed it between press and release, so no click resulted",
                ),
                (None, Some(Arrival::Overheard)) => guard::overheard(),
                (None, None) => guard::unseen(),
                // The page never heard the press, so aiming again repeats nothing.
                (None, Some(Arrival::Miss)) => continue,
            });
        }
        refuse!(
            Covered,
            "The element kept moving or being covered, so it was not clicked. Wait for the page, then try again."
        )
    }

    pub async fn hover(&self, spot: Spot<'_>, words: Option<&str>) -> Delivery {
        let point = or_refuse!(self.aim(spot, words, Approach::TOUCH).await).point;
        let moved = self.mouse("mouseMoved", point, json!({})).await;
        interruption(moved).unwrap_or_else(Receipt::sent).into()
    }

    pub async fn drag(
        &self,
        from: Spot<'_>,
        words: Option<&str>,
        via: &[Found],
        to: Spot<'_>,
        modifiers: Modifiers,
    ) -> Delivery {
        // Bringing one end into view must not move the other.
        or_refuse!(self.aim(from, words, Approach::TOUCH).await);
        let end = or_refuse!(self.aim(to, None, Approach::TOUCH).await).point;
        let mut path = Vec::new();
        for place in via {
            let unmoved = Approach { scroll: false, ..Approach::TOUCH };
            path.push(or_refuse!(self.aim(place.spot(), None, unmoved).await).point);
        }
        let (start, end) = match self
            .aim(from, words, Approach { scroll: false, ..Approach::PRESS })
            .await
        {
            Ok(start) => {
                let end = Spot::Point(past_middle(start.point, end, to));
                (start, end)
            }
            // The two are more than a screen apart, so the page is scrolled with the button held.
            Err(failure)
                if failure.cause == Cause::Covered && via.is_empty() && to.element().is_some() =>
            {
                (or_refuse!(self.aim(from, words, Approach::PRESS).await), to)
            }
            Err(refusal) => return refusal.into(),
        };
        match self.send_drag(start, &path, end, modifiers).await {
            Ok(Some(Arrival::Miss)) => {
                refuse!(
                    Covered,
                    "The element moved, so it was not dragged. Wait for the page, then try again."
                )
            }
            Ok(Some(Arrival::Overheard)) => guard::overheard().into(),
            Ok(_) => Receipt::sent().into(),
            Err(failure) => receipt_after(failure).into(),
        }
    }

    /// Presses, moves if the press arrived where it should, and releases. A point to end at is one
    /// of the viewport, and an element is yet to be brought into view.
    async fn send_drag(
        &self,
        Aim { point: start, guarded }: Aim,
        via: &[Point],
        end: Spot<'_>,
        modifiers: Modifiers,
    ) -> Result<Option<Arrival>> {
        let modifiers = modifier_bits(&self.session, modifiers);
        let held = json!({"button": "left", "buttons": 1, "clickCount": 1, "modifiers": modifiers});
        let released = json!({"button": "left", "clickCount": 1, "modifiers": modifiers});
        // A press in a window that is behind another tells the page where the real pointer is, with no
        // button held, and that ends the drag. The user's own browser is left as it is.
        let link = &self.session.link;
        if link.is_visible && !link.is_users {
            self.session.call::<Ignored>(&self.session.id, "Page.bringToFront", json!({})).await?;
            link.events.front.lock().clone_from(&self.session.target);
            tokio::time::sleep(ACTIVATION).await;
        }
        let pressing = [
            self.mouse("mouseMoved", start, json!({})),
            self.mouse("mousePressed", start, held.clone()),
        ];
        try_join_all(pressing).await?;
        let arrival = match &guarded {
            Some(document) => guard::disarm(&self.session, document).await,
            None => None,
        };
        if matches!(arrival, Some(Arrival::Miss | Arrival::Overheard)) {
            self.mouse("mouseReleased", Point { x: -1.0, y: -1.0 }, released).await?;
            return Ok(arrival);
        }
        for &point in via {
            self.mouse("mouseMoved", point, held.clone()).await?;
        }
        let start = via.last().copied().unwrap_or(start);
        let end = match end {
            Spot::Point(point) => point,
            Spot::Element(_) => {
                // A drag begins only once the pointer has moved a little.
                for step in [DRAG_START / 2.0, DRAG_START] {
                    self.mouse("mouseMoved", Point { x: start.x + step, ..start }, held.clone())
                        .await?;
                }
                match self.aim(end, None, Approach::TOUCH).await {
                    Ok(aim) => aim.point,
                    Err(failure) => {
                        self.mouse("mouseReleased", Point { x: -1.0, y: -1.0 }, released).await?;
                        return Err(failure);
                    }
                }
            }
        };
        // The last position is sent twice: a drop target must be entered, then hovered.
        for step in (1..=DRAG_STEPS).chain([DRAG_STEPS]) {
            let part = f64::from(step) / f64::from(DRAG_STEPS);
            let (x, y) = (start.x + (end.x - start.x) * part, start.y + (end.y - start.y) * part);
            self.mouse("mouseMoved", Point { x, y }, held.clone()).await?;
        }
        self.mouse("mouseReleased", end, released).await?;
        Ok(arrival)
    }

    pub async fn scroll(&self, at: Option<Spot<'_>>, direction: Direction, pages: f64) -> Delivery {
        let vertical = direction.is_vertical();
        let pages =
            if matches!(direction, Direction::Up | Direction::Left) { -pages } else { pages };
        or_refuse!(self.session.ensure_usable());
        let scrolling = match at {
            Some(Spot::Point(_)) => Ok(None),
            Some(Spot::Element(element)) => {
                let (document, id) = or_refuse!(script::find(&self.session, element));
                let call = Call::Scroll { id: Some(id), vertical, pages };
                require(&self.session, &document, call, Some(element)).await
            }
            None => {
                script::ask_page(&self.session, Call::Scroll { id: None, vertical, pages }).await
            }
        };
        let moved: Option<bool> = match scrolling {
            // These end the wait for an answer, and not the scrolling.
            Err(failure) if matches!(failure.cause, Cause::DialogOpen | Cause::PageHung) => {
                return receipt_after(failure).into();
            }
            scrolling => or_refuse!(scrolling),
        };
        if let Some(shot) = &mut *self.shot.lock() {
            shot.showing.scrolled |= moved != Some(false);
        }
        match moved {
            Some(true) => Receipt::confirmed().into(),
            Some(false) => {
                Receipt::unneeded(Effect::Unverifiable, "it is already at that end").into()
            }
            // Maps, canvases and virtual lists listen for the wheel instead.
            None => self.turn_wheel(at, vertical, pages).await,
        }
    }

    async fn turn_wheel(&self, at: Option<Spot<'_>>, vertical: bool, pages: f64) -> Delivery {
        let [width, height] = or_refuse!(self.showing().await).viewport.size;
        let point = match at {
            Some(spot) => or_refuse!(self.aim(spot, None, Approach::TOUCH).await).point,
            None => Point { x: width / 2.0, y: height / 2.0 },
        };
        let (across, down) = if vertical { (0.0, pages * height) } else { (pages * width, 0.0) };
        let turned =
            self.mouse("mouseWheel", point, json!({"deltaX": across, "deltaY": down})).await;
        interruption(turned).unwrap_or_else(Receipt::sent).into()
    }
}

/// Where a drag onto `target` ends. A sortable list makes room only once the pointer has passed the
/// middle of an item, so a drag that stopped there would land one place short.
fn past_middle(start: Point, middle: Point, target: Spot<'_>) -> Point {
    const PIXELS: f64 = 3.0;
    let Some(frame) = target.element().and_then(|element| element.frame) else { return middle };
    let past = |from: f64, to: f64, side: f64| {
        let reach = PIXELS.min(side / 4.0);
        if (to - from).abs() > side / 2.0 { to + reach.copysign(to - from) } else { to }
    };
    Point { x: past(start.x, middle.x, frame.width), y: past(start.y, middle.y, frame.height) }
}
