//! Stopping a page from loading what is off limits, by a link, a redirect, a frame or an image.

use std::time::Duration;

use serde_json::json;

use super::connection::Ignored;
use super::link::Link;
use crate::failure::Result;

const ANSWER_LIMIT: Duration = Duration::from_secs(1);

/// Has the browser ask us about files, and under `JEV_ONLY` about every page, before it loads them.
///
/// That slows each request, and only a file can load another, so it is turned on when it is needed.
/// In a browser that we share, it covers only the tab with this `session`.
pub async fn watch(link: &Link, session: &str) -> Result<()> {
    let files = json!({"urlPattern": "file://*"});
    let pages = json!({"urlPattern": "*", "resourceType": "Document"});
    let patterns = if link.events.access.is_confined() { vec![files, pages] } else { vec![files] };
    let session = if link.is_exclusive { "" } else { session };
    let enabling =
        link.connection.call::<Ignored>(session, "Fetch.enable", json!({"patterns": patterns}));
    // A hung page delays the reply, but not the effect, which is in the browser's own process.
    let answer = tokio::time::timeout(ANSWER_LIMIT, enabling).await;
    answer.map_or(Ok(()), |answer| answer.map(drop))
}
