//! Moving a tab between pages, and closing it.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;
use url::Url;

use super::connection::Ignored;
use super::requests;
use super::session::{Session, receipt_after};
use super::settle::{self, Change, PARSE_LIMIT};
use super::state::LOGIN_ERROR;
use crate::command::{Delivery, Effect, Navigation, Product, Receipt, or_refuse, refuse};
use crate::error::Code;
use crate::failure::{Result, bail, fault};
use crate::ui::DialogKind;
use crate::ui::text::{excerpt, quote_short};

const RESPONSE_LIMIT: Duration = Duration::from_secs(20);
/// The browser may say that an address is a download before it has begun that download.
const DOWNLOAD_LAG: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct History {
    current_index: usize,
    entries: Vec<HistoryEntry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct HistoryEntry {
    id: u64,
    transition_type: String,
}

pub async fn navigate(session: &Session, navigation: &Navigation) -> Delivery {
    settle::await_departure(session).await;
    or_refuse!(prepare(session));
    let before = session.page.borrow().navigations;
    let started = match navigation {
        Navigation::Goto(url) => {
            if url.scheme() == "file" {
                or_refuse!(requests::watch(&session.link, &session.id).await);
            }
            load(session, url).await
        }
        Navigation::Reload { resubmit } => {
            if !resubmit && or_refuse!(was_posted(session).await) {
                refuse!(
                    WouldResubmit,
                    "This page is the answer to a form, and reloading would submit that form again, so nothing was sent."
                );
            }
            session.call::<Ignored>(&session.id, "Page.reload", json!({})).await.map(drop)
        }
        Navigation::Back | Navigation::Forward => {
            let entry = json!({"entryId": or_refuse!(adjacent_entry(session, navigation).await)});
            session
                .call::<Ignored>(&session.id, "Page.navigateToHistoryEntry", entry)
                .await
                .map(drop)
        }
    };
    let arrived = async {
        started?;
        arrive(session, before).await
    };
    match arrived.await {
        Ok(address) => {
            let reason = session.page.borrow().bad_status().map(|status| format!("HTTP {status}"));
            Receipt { reason, ..Receipt::confirmed() }.producing(Product::Address(address)).into()
        }
        // Nothing is in doubt that a read would settle, and the next navigation may well work.
        Err(failure) => Receipt::sent().despite(failure).into(),
    }
}

/// A navigation of ours revives a crashed page.
fn prepare(session: &Session) -> Result<()> {
    session.page.send_modify(|page| drop(page.ended.take_if(|why| why.code() != Code::Closed)));
    session.ensure_usable()?;
    settle::expect_change(session, Change::Load);
    Ok(())
}

async fn load(session: &Session, url: &Url) -> Result<()> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Navigated {
        error_text: Option<String>,
        #[serde(default)]
        is_download: bool,
    }
    let (connection, shown) = (&session.link.connection, quote_short(url.as_str(), 200));
    let (downloads, earlier) =
        (&session.link.events.downloads, session.link.events.downloads.count());
    session.page.send_modify(|page| page.refused_load = None);
    let before = session.page.borrow().navigations;
    let navigating =
        connection.call::<Navigated>(&session.id, "Page.navigate", json!({"url": url}));
    let asks_to_stay = session.wait_for(RESPONSE_LIMIT, |page| {
        page.dialog.as_ref().filter(|dialog| dialog.kind == DialogKind::BeforeUnload).map(drop)
    });
    let navigated = tokio::select! {
        navigated = navigating => navigated?,
        Some(()) = asks_to_stay => return session.ensure_usable(),
        () = tokio::time::sleep(RESPONSE_LIMIT) => {
            connection.notify(&session.id, "Page.stopLoading", json!({}));
            bail!(Timeout, "{shown} did not respond within 20 seconds. Check the address and the network.")
        }
    };
    if navigated.is_download {
        if let Ok(guid) = timeout(DOWNLOAD_LAG, downloads.next(&session.target, earlier)).await {
            downloads.discard(connection, &guid).await;
        }
        bail!(IsDownload, "{shown} is a download, not a page. It was requested, but not saved.");
    }
    let refused = session.page.borrow().refused_load.clone();
    match navigated.error_text.filter(|text| !text.is_empty()) {
        Some(_) if let Some(refusal) = refused => Err(refusal),
        Some(text) if text == LOGIN_ERROR => {
            // The browser's prompt comes with its error page, and would stay over a page that overtook that.
            session
                .wait_until(PARSE_LIMIT, |page| page.navigations > before && !page.is_busy())
                .await;
            bail!(NeedsLogin, "{shown} asks for a login by HTTP authentication.")
        }
        // With that error the server did answer, with an error status and no body.
        Some(text) if text != "net::ERR_HTTP_RESPONSE_CODE_FAILURE" => bail!(
            Unavailable,
            "{shown} could not be loaded ({}). Check the address and the network.",
            excerpt(&text)
        ),
        _ => Ok(()),
    }
}

async fn history(session: &Session) -> Result<History> {
    session.call(&session.id, "Page.getNavigationHistory", json!({})).await
}

async fn was_posted(session: &Session) -> Result<bool> {
    {
        let page = session.page.borrow();
        if let Some(loader) = &page.loader {
            return Ok(page.posted_loaders.contains(loader));
        }
    }
    // The page was there before we were. Its history tells of a form, but not of its method.
    let History { current_index, entries } = history(session).await?;
    Ok(entries.get(current_index).is_some_and(|entry| entry.transition_type == "form_submit"))
}

async fn adjacent_entry(session: &Session, navigation: &Navigation) -> Result<u64> {
    let (step, way) = if *navigation == Navigation::Back { (-1, "back") } else { (1, "forward") };
    let History { current_index, entries } = history(session).await?;
    let entry = current_index.checked_add_signed(step).and_then(|index| entries.get(index));
    entry.map(|entry| entry.id).ok_or_else(|| fault!(Refused, "There is no page to go {way} to."))
}

/// Waits for the new page, and gives its address.
async fn arrive(session: &Session, navigations_before: u64) -> Result<String> {
    if !session.wait_until(RESPONSE_LIMIT, |page| page.navigations > navigations_before).await {
        session.ensure_usable()?;
        bail!(
            Timeout,
            "The page did not change within 20 seconds. Read the tab to see where it is."
        );
    }
    settle::await_navigation(session).await;
    settle::expect_change(session, Change::Load);
    Ok(session.info().await?.url)
}

pub async fn close(session: &Session) -> Receipt {
    settle::await_departure(session).await;
    if session.is_closed() {
        return Receipt::unneeded(Effect::Confirmed, "it had already closed");
    }
    let closing =
        session.link.ask::<Ignored>("Target.closeTarget", json!({"targetId": session.target}));
    if let Err(failure) = closing.await {
        return receipt_after(failure);
    }
    let closed = session.wait_for(PARSE_LIMIT, |page| {
        page.ended.as_ref().filter(|why| why.code() == Code::Closed).map(drop)
    });
    if closed.await.is_some() { Receipt::confirmed() } else { Receipt::sent() }
}
