//! Clicks, hovering, drags and scrolling in a tab.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::try_join_all;
use serde_json::{Value, json};

use super::Tab;
use super::connection::Ignored;
use super::document::Document;
use super::guard::{Arrival, Ending};
use crate::error::{Code, Result, bail, fault};
use crate::surface::Image;
use crate::ui::text::quote_short;
use crate::ui::{Button, Click, Direction, Effect, Element, Point, Receipt, Rect, Spot};

/// How long a cover, such as a fading overlay, is given to go away.
const COVER_LIMIT: Duration = Duration::from_secs(1);
const DRAG_STEPS: u32 = 6;

/// A screenshot's size, and the viewport that it showed.
#[derive(Clone)]
pub(super) struct Shot {
    document: u64,
    viewport: Viewport,
    pixels: Rect,
    /// We have scrolled something since, perhaps a map or a canvas.
    scrolled: bool,
}

#[derive(Clone, serde::Deserialize)]
struct Viewport {
    size: [f64; 2],
    scroll: [f64; 2],
    /// Changes with the route, and when a pane inside the page scrolls.
    content: String,
}

/// A point of the viewport, and the document whose guard is watching it.
struct Aim {
    point: Point,
    guarded: Option<Arc<Document>>,
}

#[derive(Clone, Copy, serde::Serialize)]
struct Approach {
    presses: bool,
    retry: bool,
    scroll: bool,
}

impl Approach {
    const PRESS: Self = Self { presses: true, retry: false, scroll: true };
    const TOUCH: Self = Self { presses: false, ..Self::PRESS };
}

impl Tab {
    pub(super) async fn measure(&self, screenshot: &Image) -> Result<Shot> {
        let size = imagesize::blob_size(&screenshot.bytes()).map_err(|_| {
            fault!(Unavailable, "The browser's screenshot is not an image. Try again.")
        })?;
        let (document, viewport) = self.viewport().await?;
        Ok(Shot {
            document,
            viewport,
            pixels: Rect { x: 0.0, y: 0.0, width: size.width as f64, height: size.height as f64 },
            scrolled: false,
        })
    }

    async fn viewport(&self) -> Result<(u64, Viewport)> {
        let document = self.main_document().await?;
        Ok((document.key, self.demand(&document, "viewport", json!([]), None).await?))
    }

    async fn aim(&self, spot: Spot<'_>, mut approach: Approach) -> Result<Aim> {
        let element = match spot {
            Spot::Point(pixel) => {
                return Ok(Aim {
                    point: self.point_of(pixel, approach.presses).await?,
                    guarded: None,
                });
            }
            Spot::Element(element) => element,
        };
        let started = Instant::now();
        loop {
            let (document, id) = self.find(element)?;
            let aimed = async {
                let mut point: Point = self
                    .demand(
                        &document,
                        "aim",
                        json!([id, approach, element.named_words]),
                        Some(element),
                    )
                    .await?;
                for (outer, frame) in document.ancestors() {
                    point = self
                        .demand(
                            outer,
                            "aimThroughFrame",
                            json!([frame, point, approach.presses]),
                            Some(element),
                        )
                        .await?;
                }
                Result::<_>::Ok(point)
            };
            let error = match aimed.await {
                Ok(point) => {
                    return Ok(Aim { point, guarded: approach.presses.then_some(document) });
                }
                Err(error) => error,
            };
            if error.code == Code::Refused {
                self.disarm(&document).await;
            }
            if error.code != Code::Refused
                || started.elapsed() >= COVER_LIMIT
                || error.message.ends_with("disabled.")
            {
                return Err(error);
            }
            approach.retry = true;
        }
    }

    async fn point_of(&self, pixel: Point, presses: bool) -> Result<Point> {
        let Some(shot) = self.shot.lock().clone() else {
            bail!(
                InvalidArgument,
                "[x, y] means pixels of the latest screenshot, and there is none. Call getScreenshot() first."
            );
        };
        let Rect { width, height, .. } = shot.pixels;
        if !shot.pixels.contains(pixel) {
            bail!(
                InvalidArgument,
                "[{}, {}] is outside the {width}x{height} screenshot, so nothing was sent.",
                pixel.x,
                pixel.y
            );
        }
        let ((document, now), then) = (self.viewport().await?, shot.viewport);
        // A pane stays where it is, so it can be scrolled twice by one screenshot.
        if (document, now.size, now.scroll) != (shot.document, then.size, then.scroll)
            || (presses && (shot.scrolled || now.content != then.content))
        {
            bail!(
                Stale,
                "The page has navigated, scrolled or changed size since the screenshot, so nothing was sent. Call getScreenshot() again."
            );
        }
        Ok(Point { x: pixel.x * then.size[0] / width, y: pixel.y * then.size[1] / height })
    }

    fn mouse(
        &self,
        kind: &str,
        Point { x, y }: Point,
        mut event: Value,
    ) -> impl Future<Output = Result<Ignored>> + use<'_> {
        (event["type"], event["x"], event["y"]) = (kind.into(), x.into(), y.into());
        self.call(&self.session, "Input.dispatchMouseEvent", event)
    }

    pub(super) async fn click(&self, spot: Spot<'_>, click: Click) -> Result<Receipt> {
        let modifiers = self.modifier_bits(click.modifiers);
        let held = match click.button {
            Button::Left => 1,
            Button::Right => 2,
            Button::Middle => 4,
        };
        for retry in [false, true, true] {
            let Aim { point, guarded } =
                self.aim(spot, Approach { retry, ..Approach::PRESS }).await?;
            let watching = guarded.as_ref().map(|document| {
                (
                    document,
                    self.ask_after(Ending::clicks(click.count), document, "disarm", json!([])),
                )
            });
            let mut events = vec![self.mouse("mouseMoved", point, json!({"modifiers": modifiers}))];
            for count in 1..=click.count {
                for (kind, buttons) in [("mousePressed", held), ("mouseReleased", 0)] {
                    events.push(self.mouse(kind, point, json!({"button": click.button, "buttons": buttons, "clickCount": count, "modifiers": modifiers})));
                }
            }
            let interrupted = Self::outcome(try_join_all(events).await);
            let reached = match watching {
                Some((document, verdict)) => self.arrival(document, verdict).await,
                None => Some(Arrival::Hit),
            };
            match (interrupted, reached) {
                (Some(receipt), _) => return Ok(receipt),
                (None, Some(Arrival::Hit)) => return Ok(Receipt::sent()),
                (None, Some(Arrival::Slipped)) => {
                    return Ok(Receipt::partial(
                        "the page moved it between press and release, so no click resulted",
                    ));
                }
                (None, None) => {
                    return Ok(Receipt::unknown("the page did not see the click arrive"));
                }
                // The page never heard the press, so aiming again repeats nothing.
                (None, Some(Arrival::Miss)) => {}
            }
        }
        bail!(
            Refused,
            "The element kept moving or being covered, so it was not clicked. Wait for the page, then try again."
        )
    }

    pub(super) async fn secondary(&self, element: &Element, name: &str) -> Result<Receipt> {
        match name.trim_start_matches("AX").to_lowercase().replace([' ', '_'], "").as_str() {
            "press" => self.click(Spot::Element(element), Click::PLAIN).await,
            "showmenu" => {
                self.click(Spot::Element(element), Click { button: Button::Right, ..Click::PLAIN })
                    .await
            }
            _ => bail!(
                InvalidArgument,
                "{} has no action {}. It has: AXPress, AXShowMenu.",
                element.title(),
                quote_short(name, 40)
            ),
        }
    }

    pub(super) async fn hover(&self, spot: Spot<'_>) -> Result<Receipt> {
        let point = self.aim(spot, Approach::TOUCH).await?.point;
        Ok(Self::outcome(self.mouse("mouseMoved", point, json!({})).await)
            .unwrap_or_else(Receipt::sent))
    }

    pub(super) async fn drag(&self, from: Spot<'_>, to: Spot<'_>) -> Result<Receipt> {
        // Bringing one end into view must not move the other.
        self.aim(from, Approach::TOUCH).await?;
        let end = self.aim(to, Approach::TOUCH).await?.point;
        let Aim { point: start, guarded } =
            self.aim(from, Approach { scroll: false, ..Approach::PRESS }).await?;
        let held = json!({"button": "left", "buttons": 1, "clickCount": 1});
        let mut missed = false;
        let dragging = async {
            let pressing = [
                self.mouse("mouseMoved", start, json!({})),
                self.mouse("mousePressed", start, held.clone()),
            ];
            try_join_all(pressing).await?;
            if let Some(document) = &guarded {
                missed = self.disarm(document).await == Some(Arrival::Miss);
            }
            // The last position is sent twice: a drop target must be entered, then hovered.
            for step in (1..=DRAG_STEPS).chain([DRAG_STEPS]).filter(|_| !missed) {
                let part = f64::from(step) / f64::from(DRAG_STEPS);
                let point = Point {
                    x: start.x + (end.x - start.x) * part,
                    y: start.y + (end.y - start.y) * part,
                };
                self.mouse("mouseMoved", point, held.clone()).await?;
            }
            let outside = Point { x: -1.0, y: -1.0 };
            self.mouse(
                "mouseReleased",
                if missed { outside } else { end },
                json!({"button": "left", "clickCount": 1}),
            )
            .await
        };
        let interrupted = Self::outcome(dragging.await);
        if missed {
            bail!(
                Refused,
                "The element moved, so it was not dragged. Wait for the page, then try again."
            );
        }
        Ok(interrupted.unwrap_or_else(Receipt::sent))
    }

    pub(super) async fn scroll(
        &self,
        at: Option<Spot<'_>>,
        direction: Direction,
        pages: f64,
    ) -> Result<Receipt> {
        let vertical = direction.is_vertical();
        let pages =
            if matches!(direction, Direction::Up | Direction::Left) { -pages } else { pages };
        let moved: Option<bool> = match at {
            Some(Spot::Point(_)) => None,
            Some(Spot::Element(element)) => {
                let (document, id) = self.find(element)?;
                self.demand(&document, "scroll", json!([id, vertical, pages]), Some(element))
                    .await?
            }
            None => {
                self.demand(
                    &*self.main_document().await?,
                    "scroll",
                    json!([null, vertical, pages]),
                    None,
                )
                .await?
            }
        };
        self.shot.lock().iter_mut().for_each(|shot| shot.scrolled |= moved != Some(false));
        match moved {
            Some(true) => return Ok(Receipt::confirmed()),
            Some(false) => {
                return Ok(Receipt::unneeded(Effect::Unverifiable, "it is already at that end"));
            }
            None => {}
        }
        // Maps, canvases and virtual lists listen for the wheel instead.
        let [width, height] = self.viewport().await?.1.size;
        let point = match at {
            Some(spot) => self.aim(spot, Approach::TOUCH).await?.point,
            None => Point { x: width / 2.0, y: height / 2.0 },
        };
        let (across, down) = if vertical { (0.0, pages * height) } else { (pages * width, 0.0) };
        Ok(Self::outcome(
            self.mouse("mouseWheel", point, json!({"deltaX": across, "deltaY": down})).await,
        )
        .unwrap_or_else(Receipt::sent))
    }
}
