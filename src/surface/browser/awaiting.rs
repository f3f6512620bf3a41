//! What a script can wait for in a tab: its loading, a download or a file chooser.

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;

use super::session::Session;
use super::{settle, upload};
use crate::failure::{Result, fault};
use crate::surface::contract::{Awaited, Loading, Occurrence, Stage};
use crate::ui::Outside;

/// Playwright's measure of an idle network.
const IDLE: Duration = Duration::from_millis(500);

pub async fn loading(session: &Session) -> Loading {
    let is_leaving = settle::is_about_to_leave(session).await;
    let page = session.page.borrow();
    let stage = if is_leaving || (page.navigating && !page.has_committed) {
        None
    } else if page.navigating {
        Some(Stage::Commit)
    } else if page.loading_frames.contains(&page.target) {
        Some(Stage::DomContentLoaded)
    } else if page.traffic.is_idle_for(IDLE) {
        Some(Stage::NetworkIdle)
    } else {
        Some(Stage::Load)
    };
    Loading { navigations: page.navigations, stage, address: Outside::new(page.address().into()) }
}

pub async fn expect(
    session: Arc<Session>,
    event: Awaited,
) -> Result<BoxFuture<'static, Result<Occurrence>>> {
    Ok(match event {
        Awaited::Download => {
            let earlier = session.link.events.downloads.count();
            Box::pin(async move {
                let downloads = &session.link.events.downloads;
                let guid = downloads.next(&session.target, earlier).await;
                let path = downloads.keep(&guid).await;
                path.map(Occurrence::Downloaded)
                    .ok_or_else(|| fault!(Unavailable, "The download failed or was cancelled."))
            })
        }
        Awaited::FileChooser => {
            let intercepting = upload::intercept_choosers(&session).await?;
            Box::pin(async move {
                let opened = session.wait_for(Duration::MAX, |page| match &page.file_chooser {
                    Some(chooser) => Some(Ok((chooser.id, chooser.is_multiple))),
                    None => page.ended.clone().map(Err),
                });
                let (id, is_multiple) = opened.await.expect("the session outlives the wait")?;
                drop(intercepting);
                Ok(Occurrence::FileChooser { id, is_multiple })
            })
        }
    })
}
