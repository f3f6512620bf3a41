//! The system clipboard, and borrowing it without losing what the user had there.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::Desktop;
use crate::error::{Code, Result, bail};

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
const COPY_POLLS: usize = 6;
const COPY_POLL: Duration = Duration::from_millis(40);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Contents {
    types: Vec<String>,
    text: Option<String>,
}

/// The clipboard while it holds our text. It is restored even if the call is cut short.
pub(super) struct Loan {
    desktop: Desktop,
    original: Option<String>,
    /// What we put there. It is empty when the app is to copy something.
    lent: String,
}

impl Desktop {
    async fn clipboard(&self) -> Result<Contents> {
        match self.ask_for("clipboard_read", json!({"include_text": true})).await {
            // That is how an X11 clipboard with no owner fails.
            Err(error)
                if error.code == Code::Refused && error.message.contains("error_kind: Atom") =>
            {
                Ok(Contents::default())
            }
            result => result,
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

    pub async fn write_clipboard(&self, text: &str) -> Result<()> {
        self.ask("clipboard_write", json!({"text": text})).await.map(drop)
    }

    /// Puts `text` on the clipboard, if what is there now can be put back.
    pub(super) async fn borrow_clipboard(&self, text: &str) -> Result<Loan> {
        let is_plain = |kind: &String| {
            PLAIN_TEXT_TYPES.contains(&kind.as_str()) || kind.starts_with("text/plain")
        };
        let original = match self.clipboard().await {
            Ok(Contents { types, text })
                if types.iter().all(is_plain) && (text.is_some() || types.is_empty()) =>
            {
                text
            }
            _ => bail!(
                Unsupported,
                "The clipboard holds something that could not be restored, and this driver cannot type such text, so nothing was sent. Use setValue."
            ),
        };
        let loan = Loan {
            desktop: self.clone(),
            original: Some(original.unwrap_or_default()),
            lent: text.to_owned(),
        };
        self.write_clipboard(text).await?;
        Ok(loan)
    }

    /// Anything that the user has copied meanwhile stays.
    async fn restore_clipboard(&self, lent: &str, original: &str) -> Result<()> {
        let is_replaced = !lent.is_empty()
            && self
                .clipboard()
                .await
                .is_ok_and(|now| !now.types.is_empty() && now.text.as_deref() != Some(lent));
        if is_replaced { Ok(()) } else { self.write_clipboard(original).await }
    }
}

impl Loan {
    /// The text that the app puts on an emptied clipboard.
    pub async fn await_copy(&mut self) -> Option<String> {
        for _ in 0..COPY_POLLS {
            match self.desktop.read_clipboard().await {
                Ok(text) if !text.is_empty() => return Some(text),
                _ => tokio::time::sleep(COPY_POLL).await,
            }
        }
        None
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
            runtime.spawn(async move { desktop.restore_clipboard(&lent, &original).await });
        }
    }
}
