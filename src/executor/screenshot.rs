//! Screenshots of a view, and what `[x, y]` means after one.

use super::picture::Picture;
use super::resolve::find;
use super::view::{Pictured, View};
use crate::command::Target;
use crate::event::Evidence;
use crate::failure::{Failure, Result, bail, fault};
use crate::image::Image;
use crate::surface::{Capture, Found, MAX_PAGE_SIDE};
use crate::ui::{Point, Rect, Snapshot, Visibility};

/// Clients shrink a larger picture, and their model would then give coordinates of the smaller one.
const MAX_SIDE: f64 = 2000.0;

#[derive(Default)]
pub struct Framing {
    pub clip: Option<Clip>,
    /// The controls' numbers are drawn on it.
    pub is_numbered: bool,
    pub is_full_page: bool,
}

pub enum Clip {
    Element(Target),
    /// In pixels of the whole screenshot.
    Box(Rect),
}

pub struct Screenshot {
    pub image: Image,
    /// A full page before it was made small enough to show.
    pub original: Option<Image>,
    /// Why some of it is black, or missing.
    pub flaw: Option<Failure>,
}

impl View {
    /// A screenshot that later `[x, y]` targets refer to.
    pub async fn screenshot(
        &mut self,
        Framing { clip, is_numbered, is_full_page }: Framing,
    ) -> Result<Screenshot> {
        if is_numbered || matches!(clip, Some(Clip::Element(_))) {
            self.read().await?;
        }
        let frame = match &clip {
            Some(Clip::Element(target)) => Some(self.frame_of(target).await?),
            _ => None,
        };
        self.pictured = Pictured::Nothing;
        let snapshot = self.latest().clone();
        let (mut screenshot, shown) = match is_full_page {
            true => self.capture_page().await?,
            false => {
                (self.capture(Capture::Screenshot).await?, snapshot.bounds.unwrap_or(Rect::UNIT))
            }
        };
        let (width, height) = screenshot.image.size().unwrap_or((1.0, 1.0));
        let scale = match is_full_page {
            true => shown.width / width,
            false => (1.0 / self.surface.pixel_ratio()).min(MAX_SIDE / width.max(height)),
        };
        // A fraction of a pixel is only rounding.
        let scale = if scale * width < width - 1.0 { scale } else { 1.0 };
        let pictured = |part| match is_full_page {
            true => Pictured::FullPage,
            false => Pictured::View { scale, part },
        };
        if clip.is_none() && !is_numbered && scale == 1.0 && width.max(height) <= MAX_SIDE {
            self.pictured = pictured(None);
            return Ok(screenshot);
        }
        let mut picture = Picture::decode(&screenshot.image)?;
        picture.scale(scale);
        let whole = picture.bounds();
        let controls = snapshot.elements.iter().filter(|it| is_numbered && it.is_usable());
        for control in controls.filter(|it| is_full_page || it.visibility == Visibility::OnScreen) {
            if let Some(Rect { x, y, .. }) = control.frame.map(|it| it.mapped(&shown, &whole)) {
                picture.draw_number(
                    control.index,
                    Point { x: x.max(0.0).floor(), y: y.max(0.0).floor() },
                );
            }
        }
        let area = match clip {
            Some(Clip::Box(area)) => Some(area),
            _ => frame.map(|frame| frame.mapped(&shown, &whole)),
        };
        self.pictured = match area.map(|area| picture.clip(area)) {
            None => pictured(None),
            Some(Some(part)) => pictured(Some(part)),
            Some(None) => bail!(
                InvalidArgument,
                "The clip is outside the {}x{} screenshot. Scroll to it first.",
                whole.width,
                whole.height
            ),
        };
        let longest = picture.bounds().width.max(picture.bounds().height);
        if longest > MAX_SIDE {
            screenshot.original = Some(picture.encode());
            picture.scale(MAX_SIDE / longest);
        }
        screenshot.image = picture.encode();
        Ok(screenshot)
    }

    async fn capture_page(&mut self) -> Result<(Screenshot, Rect)> {
        self.invalidate();
        let captured = self.surface.capture_page().await;
        self.ensure_allowed().await?;
        let (image, area) = captured?;
        let flaw = (area.width.max(area.height) >= MAX_PAGE_SIDE)
            .then(|| fault!(Limit, "The picture ends at the limit of 16,000 pixels."));
        Ok((Screenshot { image, original: None, flaw }, area))
    }

    async fn frame_of(&mut self, target: &Target) -> Result<Rect> {
        match find(self, target).await? {
            Found::Element(element) => element.frame.ok_or_else(|| {
                fault!(
                    InvalidArgument,
                    "{} has no place on screen. Clip to a box instead.",
                    element.title()
                )
            }),
            Found::Point(_) => {
                bail!(InvalidArgument, "A clip is an element, or a box with a size.")
            }
        }
    }

    /// A point of the latest screenshot, in pixels of the whole one that it may have been cut from.
    pub(super) fn point_in_whole(&self, Point { x, y }: Point) -> Result<Point> {
        let (scale, clip) = match self.pictured {
            Pictured::View { scale, part: None } => {
                return Ok(Point { x: x / scale, y: y / scale });
            }
            Pictured::View { scale, part: Some(clip) } => (scale, clip),
            Pictured::FullPage => bail!(
                NoScreenshot,
                "The latest screenshot is of the full page, and [x, y] needs one of the viewport, so nothing was sent."
            ),
            Pictured::Nothing => {
                bail!(NoScreenshot, "The latest screenshot failed, so nothing was sent.")
            }
        };
        let point = Point { x: clip.x + x, y: clip.y + y };
        if !clip.contains(point) {
            bail!(
                InvalidArgument,
                "[{x}, {y}] is outside the {}x{} screenshot, so nothing was sent.",
                clip.width,
                clip.height
            );
        }
        Ok(Point { x: point.x / scale, y: point.y / scale })
    }

    async fn capture(&mut self, purpose: Capture) -> Result<Screenshot> {
        self.invalidate();
        let image = self.surface.capture(purpose).await;
        self.ensure_allowed().await?;
        let (image, obscured) = (image?, self.surface.obscured_parts().await);
        if obscured.is_empty() {
            return Ok(Screenshot { image, original: None, flaw: None });
        }
        // What is there may be black already, or belong to a window that is off limits.
        let mut picture = Picture::decode(&image)?;
        for part in obscured {
            picture.black_out(part.mapped(&Rect::UNIT, &picture.bounds()));
        }
        let flaw = fault!(Obscured, "What another window covers is black.");
        Ok(Screenshot { image: picture.encode(), original: None, flaw: Some(flaw) })
    }

    /// A screenshot for a report, unless a secret is showing.
    pub async fn evidence(&mut self, snapshot: &Snapshot) -> Evidence {
        if snapshot.showed_secret {
            return Evidence::Withheld;
        }
        let Ok(Screenshot { image, .. }) = self.capture(Capture::Evidence).await else {
            return Evidence::Missing;
        };
        if self.masker.is_empty() {
            return Evidence::Taken(image);
        }
        let has_secret = |texts: &Vec<String>| texts.iter().any(|text| self.masker.finds_any(text));
        match self.surface.drawn_text().await {
            Ok(drawn) if drawn.compare(has_secret) => Evidence::Withheld,
            Ok(_) => Evidence::Taken(image),
            Err(_) => Evidence::Missing,
        }
    }
}
