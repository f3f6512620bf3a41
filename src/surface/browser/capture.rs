//! Pictures of a tab, in front or not, and the size that it lays its page out for.

use std::pin::pin;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::connection::Ignored;
use super::filming::film;
use super::protocol::{Call, Viewport};
use super::script::ask_page;
use super::session::{Session, interruption};
use super::settle::{self, Change};
use crate::command::{Receipt, Size};
use crate::failure::Result;
use crate::image::Image;
use crate::surface::contract::MAX_PAGE_SIDE;
use crate::ui::Rect;

/// A tab that is drawing has answered by then.
const PROMPT_ANSWER: Duration = Duration::from_millis(100);

#[derive(Deserialize)]
struct Captured {
    data: String,
}

pub async fn capture(session: &Session) -> Result<Image> {
    capture_with(session, json!({"format": "png", "optimizeForSpeed": true})).await
}

/// The whole page, and where that lies from the viewport's corner.
pub async fn capture_page(session: &Session) -> Result<(Image, Rect)> {
    let Viewport { page, scroll: [x, y], .. } = ask_page(session, Call::Viewport).await?;
    let [width, height] = page.map(|side| side.min(MAX_PAGE_SIDE));
    let clip = json!({"x": 0, "y": 0, "width": width, "height": height, "scale": 1});
    let request = json!({"format": "png", "captureBeyondViewport": true, "clip": clip});
    Ok((capture_with(session, request).await?, Rect { x: -x, y: -y, width, height }))
}

pub async fn pdf(session: &Session) -> Result<String> {
    let request = json!({"printBackground": true, "preferCSSPageSize": true});
    Ok(session.call::<Captured>(&session.id, "Page.printToPDF", request).await?.data)
}

/// It lasts until we let go of the tab.
pub async fn set_viewport(session: &Session, Size { width, height }: Size) -> Receipt {
    let metrics =
        json!({"width": width, "height": height, "deviceScaleFactor": 0, "mobile": false});
    let setting =
        session.call::<Ignored>(&session.id, "Emulation.setDeviceMetricsOverride", metrics);
    if let Some(receipt) = interruption(setting.await) {
        return receipt;
    }
    settle::expect_change(session, Change::Scroll);
    let _ = settle::settle(session).await;
    match ask_page::<Viewport>(session, Call::Viewport).await {
        Ok(now) if now.size == [width, height].map(f64::from) => Receipt::confirmed(),
        _ => Receipt::sent(),
    }
}

async fn capture_with(session: &Session, request: Value) -> Result<Image> {
    let mut capturing =
        pin!(session.call::<Captured>(&session.id, "Page.captureScreenshot", request));
    let captured = match timeout(PROMPT_ANSWER, &mut capturing).await {
        Ok(captured) => captured,
        Err(_) => {
            film(session);
            capturing.await
        }
    };
    Ok(Image { base64: captured?.data })
}
