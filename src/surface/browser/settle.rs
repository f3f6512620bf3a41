//! Waiting for what input has set off.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use tokio::time::timeout;

use super::connection::Ignored;
use super::document::Document;
use super::filming::film_if_behind;
use super::protocol::{Call, Next};
use super::script;
use super::session::{Disturbance, Session};
use crate::failure::{Cause, Result};

/// How long after an input its requests and frames are waited for.
const NETWORK_LIMIT: Duration = Duration::from_millis(1500);
pub const PARSE_LIMIT: Duration = Duration::from_secs(8);
/// A navigation that was asked for and has not begun by now was called off.
const START_LIMIT: Duration = Duration::from_millis(400);
/// Redirects can replace the document under a read several times over.
pub const READ_ATTEMPTS: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Input,
    Scroll,
    Load,
}

/// Notes that the page is about to change, so that the next read waits for it.
pub fn expect_change(session: &Session, change: Change) {
    film_if_behind(session);
    let mut unsettled = session.unsettled.lock();
    if unsettled.is_none() {
        // Requests that were already open, such as long polls, are not effects of ours.
        session.page.send_modify(|page| page.requests.clear());
    }
    *unsettled = Some(Disturbance {
        at: Instant::now(),
        scrolled: change == Change::Scroll || unsettled.is_some_and(|earlier| earlier.scrolled),
        by_input: match change {
            Change::Scroll => unsettled.is_some_and(|earlier| earlier.by_input),
            _ => change == Change::Input,
        },
    });
}

/// Waits for a navigation in progress to have its document parsed. True if there was one.
pub async fn await_navigation(session: &Session) -> bool {
    let requested = session.page.borrow().requested;
    if let Some(at) = requested {
        session
            .wait_until(START_LIMIT.saturating_sub(at.elapsed()), |page| page.requested.is_none())
            .await;
    }
    let was_navigating = session.page.borrow().navigating;
    if was_navigating
        && !session.wait_until(PARSE_LIMIT, |page| !page.navigating).await
        && session.dialog().is_none()
    {
        // A page that streams for ever is waited for once, not on every call.
        session.page.send_modify(|page| page.navigating = false);
    }
    was_navigating
}

/// Lets a navigation that recent input began come to its end. Leaving now could lose what it posts.
pub async fn await_departure(session: &Session) {
    let disturbance = *session.unsettled.lock();
    let Some(Disturbance { at, by_input: true, .. }) = disturbance else { return };
    // A page that is hung must not keep us from leaving it.
    let reacting = async {
        let _ = script::ask_page::<Ignored>(session, Call::AwaitReaction).await;
        let left = NETWORK_LIMIT.saturating_sub(at.elapsed());
        session.wait_until(left, |page| page.requests.is_empty()).await;
    };
    let _ = timeout(NETWORK_LIMIT, reacting).await;
    await_navigation(session).await;
}

/// Whether recent input has asked for a navigation that has yet to begin.
pub async fn is_about_to_leave(session: &Session) -> bool {
    let disturbance = *session.unsettled.lock();
    let is_recent = disturbance.is_some_and(|it| it.by_input && it.at.elapsed() < START_LIMIT);
    if is_recent && !session.page.borrow().navigating {
        let reacting = script::ask_page::<Ignored>(session, Call::AwaitReaction);
        let _ = timeout(START_LIMIT, reacting).await;
    }
    session.page.borrow().requested.is_some_and(|at| at.elapsed() < START_LIMIT)
}

/// Waits for the effects of input: navigation, requests, then changes to the document.
pub async fn settle(session: &Session) -> Result<()> {
    settle_before::<Ignored>(session, Next::Look, None).await.map(drop)
}

/// Like [`settle`]. A document that had to be waited for also answers `call`, which saves a round trip.
pub async fn settle_before<T: DeserializeOwned>(
    session: &Session,
    next: Next,
    call: Option<&Call<'_>>,
) -> Result<Option<(Arc<Document>, T)>> {
    let disturbance = *session.unsettled.lock();
    await_navigation(session).await;
    let Some(Disturbance { mut at, scrolled, .. }) = disturbance else { return Ok(None) };
    let mut content = None;
    for attempt in 0..READ_ATTEMPTS {
        session
            .wait_until(NETWORK_LIMIT.saturating_sub(at.elapsed()), |page| !page.is_busy())
            .await;
        session.ensure_usable()?;
        let (navigations, answers) = {
            let page = session.page.borrow();
            (page.navigations, page.answers)
        };
        // A page that was still changing once may well be so again.
        let call = call.filter(|_| attempt == 0);
        let settled = async {
            let document = script::main_document(session).await?;
            let read: Option<T> =
                script::require(session, &document, Call::Settle { scrolled, next, call }, None)
                    .await?;
            Result::<_>::Ok(read.map(|read| (document, read)))
        };
        let read = match settled.await {
            // Whatever comes next would only wait as long again.
            Err(failure) if failure.cause == Cause::PageHung => return Err(failure),
            read => read.ok().flatten(),
        };
        if await_navigation(session).await || session.page.borrow().navigations != navigations {
            at = Instant::now();
        } else if !session.page.borrow().is_busy() || at.elapsed() > NETWORK_LIMIT {
            // The page may have acted on an answer since it was read.
            content = read.filter(|_| session.page.borrow().answers == answers);
            break;
        }
    }
    *session.unsettled.lock() = None;
    Ok(content)
}
