//! Downloading by a click, or what an element shows.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::timeout;

use super::connection::Ignored;
use super::protocol::Call;
use super::script::{self, ask};
use super::session::{Session, receipt_after};
use crate::command::{Delivery, Product, Receipt, or_refuse};
use crate::failure::{Result, bail, fault};
use crate::ui::Element;

const START_LIMIT: Duration = Duration::from_secs(10);

/// Clicks, and waits for the whole of the file that the click fetches.
pub async fn download(session: &Session, click: impl Future<Output = Delivery>) -> Delivery {
    let earlier = session.link.events.downloads.count();
    let _saving = SavingPdfs::begin(session).await;
    let clicked = match click.await {
        Delivery::Sent(receipt) => receipt,
        refused => return refused,
    };
    Delivery::Sent(match await_file(session, earlier).await {
        Ok(path) => clicked.revised(Receipt::confirmed()).producing(Product::File(path)),
        Err(failure) => clicked.despite(failure),
    })
}

/// Has the page fetch what an element shows, and hand that to the browser to save.
pub async fn save_media(session: &Session, element: &Element) -> Delivery {
    let (document, id) = or_refuse!(script::find(session, element));
    match ask::<Ignored>(session, &document, Call::SaveMedia { id }).await {
        Ok(Ok(_)) => Receipt::sent().into(),
        Ok(Err(refusal)) => refusal.about(Some(element)).into(),
        Err(failure) => receipt_after(failure).into(),
    }
}

/// For as long as this lasts, the browser shows us each page's answer, so that a PDF can be saved.
struct SavingPdfs<'a> {
    tab: &'a Session,
    /// A session of its own leaves the guards' interception as it is, and covers new tabs.
    session: String,
}

impl<'a> SavingPdfs<'a> {
    /// `None` in a browser that refuses this, where other downloads work all the same.
    async fn begin(tab: &'a Session) -> Option<Self> {
        let attached: Value = tab.link.ask("Target.attachToBrowserTarget", json!({})).await.ok()?;
        let saving = Self { tab, session: attached["sessionId"].as_str()?.to_owned() };
        tab.page.send_modify(|page| page.awaits_download = true);
        let answers = json!({"patterns": [{"urlPattern": "http*", "resourceType": "Document", "requestStage": "Response"}]});
        tab.link.connection.call::<Ignored>(&saving.session, "Fetch.enable", answers).await.ok()?;
        Some(saving)
    }
}

impl Drop for SavingPdfs<'_> {
    fn drop(&mut self) {
        self.tab.page.send_modify(|page| page.awaits_download = false);
        let session = json!({"sessionId": self.session});
        self.tab.link.connection.notify("", "Target.detachFromTarget", session);
    }
}

async fn await_file(session: &Session, earlier: usize) -> Result<PathBuf> {
    let downloads = &session.link.events.downloads;
    let Ok(guid) = timeout(START_LIMIT, downloads.next(&session.target, earlier)).await else {
        bail!(
            NotFound,
            "The click was sent, but no download began within 10 seconds. Read the tab before clicking again."
        );
    };
    let failed =
        || fault!(Unavailable, "The click was sent, but the download failed or was cancelled.");
    downloads.keep(&guid).await.ok_or_else(failed)
}
