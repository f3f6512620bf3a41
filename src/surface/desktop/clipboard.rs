//! The system clipboard, and borrowing it without losing what the user had there.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;

use super::client::{Desktop, decode};
use crate::command::{Delivery, Receipt, or_refuse};
use crate::failure::{Result, bail};

/// The formats in which plain text is offered, on X11 and on macOS.
const PLAIN_TEXT_TYPES: [&str; 12] = [
    "UTF8_STRING",
    "STRING",
    "TEXT",
    "COMPOUND_TEXT",
    "TARGETS",
    "TIMESTAMP",
    "MULTIPLE",
    "SAVE_TARGETS",
    "NSStringPboardType",
    "public.utf8-plain-text",
    "public.utf16-plain-text",
    "public.utf16-external-plain-text",
];
/// This is within the time for which a call that was cut short keeps the input lock.
const FETCH_WAIT: Duration = Duration::from_millis(250);
const COPY_POLL: Duration = Duration::from_millis(10);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Contents {
    types: Vec<String>,
    text: Option<String>,
}

impl Contents {
    /// Whether it is empty or plain text, and so could be put back as it is.
    fn is_plain(&self) -> bool {
        let is_plain = |kind: &String| {
            PLAIN_TEXT_TYPES.contains(&kind.as_str()) || kind.starts_with("text/plain")
        };
        self.types.iter().all(is_plain) && (self.text.is_some() || self.types.is_empty())
    }
}

/// The clipboard while it holds our text. It is restored even if the call is cut short.
pub struct Loan {
    desktop: Desktop,
    original: Option<String>,
    /// What we put there. It is empty when the app is to copy something.
    lent: String,
}

impl Desktop {
    async fn clipboard(&self) -> Result<Contents> {
        let reply = self.ask_unjudged("clipboard_read", json!({"include_text": true})).await?;
        match reply.failed() {
            // That is how an X11 clipboard with no owner fails.
            true if reply.text.contains("error_kind: Atom") => Ok(Contents::default()),
            true => Err(reply.refusal(&self.masker)),
            false => decode("clipboard_read", reply.data),
        }
    }

    pub async fn read_clipboard(&self) -> Result<String> {
        let contents = self.clipboard().await?;
        if contents.types.iter().any(|kind| {
            kind == "org.nspasteboard.ConcealedType" || kind == "x-kde-passwordManagerHint"
        }) {
            bail!(
                Refused,
                "The clipboard holds a password from a password manager, which is not read. Press mod+v to paste it."
            );
        }
        Ok(contents.text.unwrap_or_default())
    }

    pub async fn write_clipboard(&self, text: &str) -> Delivery {
        // Another process may have the clipboard on loan, and would put the old text back.
        let claim = or_refuse!(self.input_lock.claim(None, &Default::default()).await);
        *self.clipboard_text.lock() = text.into();
        let delivery = self.input("clipboard_write", json!({"text": text})).await;
        claim.release();
        delivery.map(Receipt::at_most_sent)
    }

    /// Writing the same text twice does no harm, so this is tried again like a read.
    async fn put_on_clipboard(&self, text: &str) -> Result<()> {
        *self.clipboard_text.lock() = text.into();
        self.ask("clipboard_write", json!({"text": text})).await.map(drop)
    }

    /// Lets what we put on the clipboard outlast the driver, if it is still there.
    pub(super) async fn hand_over_clipboard(&self) {
        let text = std::mem::take(&mut *self.clipboard_text.lock());
        let is_ours = |now: Contents| now.is_plain() && now.text.as_ref() == Some(&text);
        if !text.is_empty() && self.clipboard().await.is_ok_and(is_ours) {
            self.driver.keep_clipboard(&text).await;
        }
    }

    /// Puts `text` on the clipboard, if what is there now can be put back.
    pub(super) async fn borrow_clipboard(&self, text: &str) -> Result<Loan> {
        let original = match self.clipboard().await {
            Ok(contents) if contents.is_plain() => contents.text,
            _ => bail!(
                ClipboardInUse,
                "This needs the clipboard, which holds more than plain text and could not be restored, so nothing was sent."
            ),
        };
        let loan = Loan {
            desktop: self.clone(),
            original: Some(original.unwrap_or_default()),
            lent: text.to_owned(),
        };
        self.put_on_clipboard(text).await?;
        Ok(loan)
    }

    /// Anything that the user has copied meanwhile stays.
    async fn restore_clipboard(&self, lent: &str, original: &str) -> Result<()> {
        let is_replaced = !lent.is_empty()
            && self
                .clipboard()
                .await
                .is_ok_and(|now| !now.types.is_empty() && now.text.as_deref() != Some(lent));
        if is_replaced { Ok(()) } else { self.put_on_clipboard(original).await }
    }
}

impl Loan {
    /// The text that the app puts on an emptied clipboard within `limit`.
    pub async fn await_copy(&mut self, limit: Duration) -> Option<String> {
        let started = Instant::now();
        while started.elapsed() < limit {
            match self.desktop.read_clipboard().await {
                Ok(text) if !text.is_empty() => return Some(text),
                _ => tokio::time::sleep(COPY_POLL).await,
            }
        }
        None
    }

    /// Whether what was copied is offered only as plain text.
    pub async fn is_plain(&self) -> bool {
        self.desktop.clipboard().await.is_ok_and(|contents| contents.is_plain())
    }

    /// Empties the clipboard for another copy.
    pub async fn clear(&mut self) -> bool {
        self.desktop.put_on_clipboard("").await.is_ok()
    }

    /// Whether the user's text is back.
    pub async fn give_back(mut self) -> bool {
        let original = self.original.as_deref().unwrap_or_default();
        let restored = self.desktop.restore_clipboard(&self.lent, original).await;
        self.original = None;
        restored.is_ok()
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        if let (Some(original), Ok(runtime)) =
            (self.original.take(), tokio::runtime::Handle::try_current())
        {
            let (desktop, lent) = (self.desktop.clone(), std::mem::take(&mut self.lent));
            let restoring = async move {
                // The app may be about to fetch what it was told to paste.
                tokio::time::sleep(FETCH_WAIT).await;
                desktop.restore_clipboard(&lent, &original).await
            };
            self.desktop.restorations.spawn_on(restoring, &runtime);
        }
    }
}
