//! The browser's downloads: whose each one is, and where its file ends up.
//!
//! A browser that is ours alone saves into a staging folder, from which each file is moved. One
//! that we share saves as its user has set it up, so that nothing of theirs depends on us.

use std::fs::{DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::timeout;

use super::connection::Connection;
use super::news::{Inbox, News};
use crate::settings::home;
use crate::ui::text::quote_short;

/// A small file is done by then, and is announced by the call that fetched it.
const NEW_DOWNLOAD_WAIT: Duration = Duration::from_millis(1500);
const STALL_LIMIT: Duration = Duration::from_secs(10);
const CANCEL_LIMIT: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Download {
    pub guid: String,
    /// The tab of ours that began it. `None` if it is the user's.
    pub tab: Option<String>,
    pub name: String,
    pub stage: Stage,
    pub fate: Fate,
    /// The caller has been told that it is under way.
    pub is_announced: bool,
    pub bytes: f64,
}

#[derive(Clone, PartialEq)]
pub enum Stage {
    Running,
    Saved(PathBuf),
    Failed,
}

/// What is to become of a download's file.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    /// It is the user's, or may be, and belongs among their downloads.
    Leave,
    /// It goes to our own folder.
    Keep,
    Discard,
}

pub struct Downloads {
    folder: PathBuf,
    staging: Option<PathBuf>,
    inbox: Inbox,
    all: watch::Sender<Vec<Download>>,
}

impl Downloads {
    pub fn new(folder: PathBuf, is_exclusive: bool, inbox: Inbox) -> Self {
        let staging = is_exclusive.then(|| {
            // The browser would make it readable by all. If this fails, so will each download.
            let _ = private_folder(&folder);
            let stamp = jiff::Timestamp::now().as_nanosecond();
            folder.join(format!("incoming-{}-{stamp}", std::process::id()))
        });
        Self { folder, staging, inbox, all: watch::Sender::default() }
    }

    /// The parameters of `Browser.setDownloadBehavior`.
    pub fn behaviour(&self) -> Value {
        match &self.staging {
            Some(staging) => {
                json!({"behavior": "allowAndName", "downloadPath": staging.to_string_lossy(), "eventsEnabled": true})
            }
            None => json!({"behavior": "default", "eventsEnabled": true}),
        }
    }

    /// With `is_renamed`, the name that the browser would use has a secret in it.
    pub fn begin(&self, guid: String, tab: Option<String>, name: String, is_renamed: bool) {
        // In a shared browser, the user may have clicked in a tab that we also have.
        let fate = if tab.is_some() && (self.staging.is_some() || is_renamed) {
            Fate::Keep
        } else {
            Fate::Leave
        };
        let download = Download {
            guid,
            tab,
            name,
            stage: Stage::Running,
            fate,
            is_announced: false,
            bytes: 0.0,
        };
        self.all.send_modify(|all| all.push(download));
    }

    pub fn progress(&self, guid: &str, bytes: f64) {
        self.update(guid, |download| download.bytes = bytes);
    }

    /// `path` is where the browser says that the file is.
    pub fn end(&self, guid: &str, is_complete: bool, path: Option<PathBuf>) {
        self.update(guid, |download| {
            if download.stage != Stage::Running {
                return;
            }
            let source = self.staging.as_ref().map(|staging| staging.join(guid)).or(path);
            let stored = match source.filter(|_| is_complete) {
                Some(source) => Ok(self.store(download, source)),
                None if is_complete => {
                    Err("is among the browser's downloads, which does not say where")
                }
                None => Err("did not finish"),
            };
            download.stage = match &stored {
                Ok(path) if download.fate != Fate::Discard => Stage::Saved(path.clone()),
                _ => Stage::Failed,
            };
            // What the user downloads in their own browser is none of the caller's business.
            let is_news = download.tab.is_some() || self.staging.is_some();
            if is_news && download.fate != Fate::Discard {
                self.inbox.add(stored.map_or_else(
                    |what| {
                        News::Notice(format!(
                            "The download {} {what}.",
                            quote_short(&download.name, 200)
                        ))
                    },
                    News::Downloaded,
                ));
            }
        });
    }

    /// Gives the file's final path. One that cannot be moved stays where it is.
    fn store(&self, download: &Download, source: PathBuf) -> PathBuf {
        // The name is the server's to suggest, but not the folder.
        let name = Path::new(&download.name).file_name().unwrap_or("download".as_ref());
        let destination = match download.fate {
            Fate::Discard => std::fs::remove_file(&source).map(|()| None),
            Fate::Leave if self.staging.is_none() => Ok(None),
            Fate::Leave => free_path(&home().join("Downloads"), name.as_ref()).map(Some),
            Fate::Keep => private_folder(&self.folder)
                .and_then(|()| {
                    tempfile::Builder::new().prefix("download-").tempdir_in(&self.folder)
                })
                .map(|folder| Some(folder.keep().join(name))),
        };
        match destination {
            Ok(Some(destination)) if move_file(&source, &destination).is_ok() => destination,
            _ => source,
        }
    }

    fn update(&self, guid: &str, change: impl FnOnce(&mut Download)) {
        self.all.send_modify(|all| {
            if let Some(download) = all.iter_mut().rfind(|download| download.guid == guid) {
                change(download);
            }
        });
    }

    /// How many have begun so far, from which [`Self::next`] goes on.
    pub fn count(&self) -> usize {
        self.all.borrow().len()
    }

    /// The id of the first download that `tab` begins after `count` others.
    pub async fn next(&self, tab: &str, count: usize) -> String {
        self.wait_for(|all| {
            let download =
                all[count..].iter().find(|download| download.tab.as_deref() == Some(tab));
            download.map(|download| download.guid.clone())
        })
        .await
    }

    /// The path of the file once all of it is there, or `None` if it failed.
    pub async fn keep(&self, guid: &str) -> Option<PathBuf> {
        self.update(guid, |download| {
            if download.fate != Fate::Leave {
                return;
            }
            download.fate = Fate::Keep;
            // A small file can arrive before we have come to claim it.
            if let Stage::Saved(path) = download.stage.clone() {
                self.inbox.withdraw(&News::Downloaded(path.clone()));
                let path = self.store(download, path);
                self.inbox.add(News::Downloaded(path.clone()));
                download.stage = Stage::Saved(path);
            }
        });
        self.ending(guid).await
    }

    /// Stops a download, and removes its file if that has already arrived.
    pub async fn discard(&self, connection: &Connection, guid: &str) {
        self.cancel(connection, guid);
        let _ = timeout(CANCEL_LIMIT, self.ending(guid)).await;
    }

    pub fn cancel(&self, connection: &Connection, guid: &str) {
        self.update(guid, |download| {
            download.fate = Fate::Discard;
            if let Stage::Saved(path) = &download.stage
                && std::fs::remove_file(path).is_ok()
            {
                self.inbox.withdraw(&News::Downloaded(path.clone()));
            }
        });
        connection.notify("", "Browser.cancelDownload", json!({"guid": guid}));
    }

    async fn ending(&self, guid: &str) -> Option<PathBuf> {
        self.wait_for(|all| match &all.iter().rfind(|download| download.guid == guid)?.stage {
            Stage::Running => None,
            Stage::Saved(path) => Some(Some(path.clone())),
            Stage::Failed => Some(None),
        })
        .await
    }

    /// Gives downloads that have just begun a moment, and tells of those that need longer.
    pub async fn await_new(&self) {
        let is_new = |download: &Download| {
            download.stage == Stage::Running && download.tab.is_some() && !download.is_announced
        };
        let _ = timeout(
            NEW_DOWNLOAD_WAIT,
            self.wait_for(|all| (!all.iter().any(is_new)).then_some(())),
        )
        .await;
        self.all.send_modify(|all| {
            for download in all.iter_mut().filter(|download| is_new(download)) {
                download.is_announced = true;
                let name = quote_short(&download.name, 200);
                self.inbox.add(News::Notice(format!(
                    "Downloading {name}. Its path is shown when it has finished."
                )));
            }
        });
    }

    /// Waits for those that we began or that would end with our browser, for as long as they are
    /// getting anywhere.
    pub async fn await_all(&self) {
        let is_awaited = |download: &&Download| download.tab.is_some() || self.staging.is_some();
        let running_bytes = |all: &[Download]| -> Vec<f64> {
            all.iter()
                .filter(|download| download.stage == Stage::Running)
                .filter(is_awaited)
                .map(|download| download.bytes)
                .collect()
        };
        let mut bytes = running_bytes(&self.all.borrow());
        while !bytes.is_empty() {
            let changing =
                self.wait_for(|all| Some(running_bytes(all)).filter(|now| *now != bytes));
            match timeout(STALL_LIMIT, changing).await {
                Ok(now) => bytes = now,
                Err(_) => return self.abandon(),
            }
        }
    }

    async fn wait_for<T>(&self, found: impl Fn(&[Download]) -> Option<T>) -> T {
        let mut all = self.all.subscribe();
        loop {
            if let Some(found) = found(&all.borrow_and_update()) {
                return found;
            }
            all.changed().await.expect("we hold the sender");
        }
    }

    /// The browser has gone or is about to, or we have let go of it.
    pub fn abandon(&self) {
        let guids: Vec<_> =
            self.all.borrow().iter().map(|download| download.guid.clone()).collect();
        for guid in guids {
            self.end(&guid, false, None);
        }
        // A file that could not be moved is still in it, and keeps it from being removed.
        if let Some(staging) = &self.staging {
            let _ = std::fs::remove_dir(staging);
        }
    }
}

fn private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Claims `name` in `folder`, or "name (1)" if that is taken, as a browser would.
fn free_path(folder: &Path, name: &Path) -> io::Result<PathBuf> {
    std::fs::create_dir_all(folder)?;
    let stem = name.file_stem().unwrap_or_default().to_string_lossy();
    let extension = name.extension().map(|ending| format!(".{}", ending.to_string_lossy()));
    let mut path = folder.join(name);
    for number in 1.. {
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                path = folder
                    .join(format!("{stem} ({number}){}", extension.as_deref().unwrap_or_default()));
            }
            created => return created.map(|_| path),
        }
    }
    unreachable!("the numbers are endless")
}

/// The two may be on different disks.
fn move_file(source: &Path, destination: &Path) -> io::Result<()> {
    std::fs::rename(source, destination).or_else(|_| match std::fs::copy(source, destination) {
        Ok(_) => std::fs::remove_file(source),
        Err(error) => std::fs::remove_file(destination).and(Err(error)),
    })
}
