//! One native input at a time, among all of the user's jev-bot processes.
//!
//! There is one keyboard focus and one clipboard, and an input is often several calls to the
//! driver. The lock is on a file, which also says who last sent input to each app.

use std::fs::{DirBuilder, File, OpenOptions, TryLockError};
use std::io::Read;
use std::os::unix::fs::{DirBuilderExt, FileExt, OpenOptionsExt};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

use crate::failure::{Result, bail, fault};
use crate::settings::data_folder;
use crate::surface::contract::{Claim, InputLock};
use crate::sync::Lock;
use crate::ui::hash_of;

const WAIT_LIMIT: Duration = Duration::from_secs(20);
const POLL: Duration = Duration::from_millis(2);
/// A call that was cut short may keep the driver busy for this long before it is killed.
const LINGER: Duration = Duration::from_millis(300);
const REMEMBERED_APPS: usize = 64;

pub struct InputLockFile {
    /// Tells our entries in the file from those of other sessions.
    sender: u64,
}

/// An unbroken stretch of one session's input to one app.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stint {
    /// A process id, or `None` for input to the screen as a whole.
    app: Option<u32>,
    /// `None` once another session's input to the screen may have reached the app.
    sender: Option<u64>,
    began: SystemTime,
}

/// The stint in which a window last sent input. Each window has to learn of a break for itself.
pub type LastStint = Arc<Lock<Option<Stint>>>;

struct Held {
    file: Option<File>,
    /// The latest stint in each app, the most recent first.
    stints: Vec<Stint>,
    own: Stint,
    last: LastStint,
}

impl InputLockFile {
    pub fn new() -> Self {
        Self { sender: hash_of((std::process::id(), SystemTime::now())) }
    }

    /// Waits for the lock, to send input to the app with this process id, or else to the screen.
    pub async fn claim(&self, app: Option<u32>, last: &LastStint) -> Result<Claim> {
        let folder = data_folder();
        let cannot_lock = |error: std::io::Error| {
            fault!(
                Unavailable,
                "Nothing was sent, because the input lock in {} cannot be used: {error}. Make that folder writable.",
                folder.display()
            )
        };
        let (mut file, started) = (open(&folder).map_err(cannot_lock)?, Instant::now());
        loop {
            match file.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) => return Err(cannot_lock(error)),
                Err(TryLockError::WouldBlock) if started.elapsed() > WAIT_LIMIT => bail!(
                    Refused,
                    "Another jev-bot has been sending input for 20 seconds, so nothing was sent. Try again when it has finished."
                ),
                Err(TryLockError::WouldBlock) => tokio::time::sleep(POLL).await,
            }
        }
        let mut text = String::new();
        let _ = file.read_to_string(&mut text);
        let stints: Vec<Stint> = serde_json::from_str(&text).unwrap_or_default();
        let (latest, sender) = (stints.iter().find(|stint| stint.app == app), Some(self.sender));
        let own = latest.filter(|stint| stint.sender == sender).copied();
        let was_disturbed = latest.is_some() && (own.is_none() || own != *last.lock());
        let own = own.unwrap_or(Stint { app, sender, began: SystemTime::now() });
        let held = Held { file: Some(file), stints, own, last: last.clone() };
        Ok(Claim { was_disturbed, lock: Some(Box::new(held)) })
    }
}

fn open(folder: &Path) -> std::io::Result<File> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let mut options = OpenOptions::new();
    options
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .mode(0o600)
        .open(folder.join("input.lock"))
}

impl InputLock for Held {
    fn sign(&mut self) {
        let own = self.own;
        *self.last.lock() = Some(own);
        let interrupted = |stint: &Stint| match own.app {
            None if stint.sender != own.sender => Stint { sender: None, ..*stint },
            _ => *stint,
        };
        let others = self.stints.iter().filter(|stint| stint.app != own.app).map(interrupted);
        let stints: Vec<_> = [own].into_iter().chain(others).take(REMEMBERED_APPS).collect();
        if stints != self.stints
            && let (Some(file), Ok(text)) = (&self.file, serde_json::to_vec(&stints))
        {
            // On a full disk the lock itself still holds.
            let _ = file.write_all_at(&text, 0).and_then(|()| file.set_len(text.len() as u64));
        }
    }

    fn release(mut self: Box<Self>) {
        self.file = None;
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        if let (Some(file), Ok(runtime)) = (self.file.take(), tokio::runtime::Handle::try_current())
        {
            runtime.spawn(async move {
                tokio::time::sleep(LINGER).await;
                drop(file);
            });
        }
    }
}
