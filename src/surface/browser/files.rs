//! Uploads and downloads, and the files that no tab may touch.

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;
use tokio::time::timeout;

use super::Tab;
use super::connection::{Connection, Ignored};
use super::events::Download;
use crate::error::{Result, bail, fault};
use crate::ui::text::quote_short;
use crate::ui::{Click, Element, Receipt, Spot};

const CHOOSER_LIMIT: Duration = Duration::from_secs(2);
const DOWNLOAD_START_LIMIT: Duration = Duration::from_secs(10);

/// The env file and the browser profile.
#[derive(Clone)]
pub(super) struct PrivatePaths(Arc<[PathBuf]>);

impl PrivatePaths {
    pub fn new(paths: Vec<PathBuf>) -> Self {
        Self(paths.into())
    }

    /// Links are followed, and case ignored, since macOS ignores it.
    fn covers(&self, path: &Path) -> bool {
        let real = |path: &Path| {
            PathBuf::from(
                path.canonicalize()
                    .unwrap_or_else(|_| path.into())
                    .to_string_lossy()
                    .to_lowercase(),
            )
        };
        self.0
            .iter()
            .any(|private| path.starts_with(private) || real(path).starts_with(real(private)))
    }

    pub fn covers_url(&self, url: &str) -> bool {
        let file = url::Url::parse(url.trim_start_matches("view-source:"))
            .ok()
            .filter(|url| url.scheme() == "file");
        file.is_some_and(|url| url.to_file_path().map_or(true, |path| self.covers(&path)))
    }
}

/// Sends a command when dropped, to put a setting back however the call ends.
struct Undo {
    connection: Arc<Connection>,
    session: String,
    method: &'static str,
    params: serde_json::Value,
}

impl Drop for Undo {
    fn drop(&mut self) {
        self.connection.notify(&self.session, self.method, self.params.take());
    }
}

/// While this lives, downloads go to a folder of their own.
pub struct ExpectedDownload {
    folder: TempDir,
    _undo: Undo,
}

impl Tab {
    fn undo(&self, session: &str, method: &'static str, params: serde_json::Value) -> Undo {
        Undo { connection: self.link.connection.clone(), session: session.into(), method, params }
    }

    pub(super) async fn set_files(&self, element: &Element, paths: &[PathBuf]) -> Result<Receipt> {
        for path in paths {
            let shown = quote_short(&path.to_string_lossy(), 200);
            if self.link.connection.events.private.covers(path) {
                bail!(Refused, "{shown} holds jev-bot's keys or logins, so it cannot be uploaded.");
            }
            if !path.is_absolute() || !path.is_file() {
                bail!(NotFound, "{shown} is not the full path of a file, so nothing was sent.");
            }
        }
        let (document, id) = self.find(element)?;
        let (session, node) = if element.purpose.starts_with("file") {
            (
                document.session.clone(),
                self.describe_node(&document, id).await?["backendNodeId"].take(),
            )
        } else {
            const INTERCEPT: &str = "Page.setInterceptFileChooserDialog";
            let _undo = self.undo(&document.session, INTERCEPT, json!({"enabled": false}));
            self.call::<Ignored>(&document.session, INTERCEPT, json!({"enabled": true})).await?;
            self.page.send_modify(|page| page.file_chooser = None);
            let clicked = self.click(Spot::Element(element), Click::PLAIN).await?;
            match self.wait_for(CHOOSER_LIMIT, |page| page.file_chooser.clone()).await {
                Some((session, node)) => (session, node.into()),
                None => {
                    return Ok(clicked
                        .revised(Receipt::partial("it was clicked, but opened no file chooser")));
                }
            }
        };
        let sent = self
            .call::<Ignored>(
                &session,
                "DOM.setFileInputFiles",
                json!({"files": paths, "backendNodeId": node}),
            )
            .await;
        Ok(Self::outcome(sent).unwrap_or_else(Receipt::sent))
    }

    /// Call before the click that starts a download.
    pub async fn expect_download(&self) -> Result<ExpectedDownload> {
        const BEHAVIOUR: &str = "Browser.setDownloadBehavior";
        let parent = &self.link.downloads;
        let folder = (DirBuilder::new().recursive(true).mode(0o700).create(parent))
            .and_then(|()| tempfile::Builder::new().prefix("download-").tempdir_in(parent))
            .map_err(|error| {
                fault!(Unavailable, "Cannot create a folder in {}: {error}.", parent.display())
            })?;
        let undo = self.undo("", BEHAVIOUR, json!({"behavior": "default"}));
        self.link.connection.events.downloads.send_replace(Vec::new());
        self.link.ask::<Ignored>(BEHAVIOUR, json!({"behavior": "allowAndName", "downloadPath": folder.path(), "eventsEnabled": true})).await?;
        Ok(ExpectedDownload { folder, _undo: undo })
    }

    /// The path of the file, once all of it is there.
    pub async fn finish_download(&self, expected: ExpectedDownload) -> Result<PathBuf> {
        let mut downloads = self.link.connection.events.downloads.subscribe();
        // In the user's browser, another tab may be downloading something of theirs.
        let is_ours = |download: &&Download| {
            let page = self.page.borrow();
            !self.link.is_users
                || page.documents.contains_key(&download.frame)
                || page.popups.contains(&download.frame)
        };
        if timeout(
            DOWNLOAD_START_LIMIT,
            downloads.wait_for(|all| all.iter().any(|one| is_ours(&one))),
        )
        .await
        .is_err()
        {
            bail!(
                NotFound,
                "The click was sent, but no download began within 10 seconds. Read the tab before clicking again."
            );
        }
        let guid = downloads
            .borrow()
            .iter()
            .find(is_ours)
            .map(|download| download.guid.clone())
            .unwrap_or_default();
        let ended = |all: &Vec<Download>| {
            all.iter().find(|one| one.guid == guid && one.state != "inProgress").cloned()
        };
        let download = tokio::select! {
            all = downloads.wait_for(|all| ended(all).is_some()) => all.ok().and_then(|all| ended(&all)).unwrap_or_default(),
            Some(fate) = self.wait_for(Duration::MAX, |page| page.fate.clone()) => return Err(fate),
        };
        if download.state != "completed" {
            bail!(Unavailable, "The click was sent, but the download failed or was cancelled.");
        }
        // The name is the server's to suggest, but not the folder.
        let folder = expected.folder.keep();
        let path =
            folder.join(Path::new(&download.name).file_name().unwrap_or("download".as_ref()));
        std::fs::rename(folder.join(&guid), &path).map_err(|error| {
            fault!(
                Unavailable,
                "The download finished, but is not in {}: {error}.",
                folder.display()
            )
        })?;
        Ok(path)
    }
}
