//! The use of a browser profile: one process at a time, and no secret left behind in it.
//!
//! A browser writes the text of its fields to its saved tabs, and every address to its history and
//! its cache. A password that was revealed, or sent in an address, would stay there. So while we
//! have the profile it keeps none of those, and what it had before is left as it was.

use std::fs::{DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::{NamedTempFile, TempDir};

const LOCK_FILE: &str = "jev-bot.lock";
const CACHE: &str = "jev-bot-cache";
/// No setting turns the saved tabs off, but the browser gives up on them if a file has the name of
/// their folder.
const SAVED_TABS: [&str; 2] = ["Default/Sessions", "Default/Sessions_Encrypted"];

/// Autofill would keep what a script types, offer it under the next field for an arrow key to
/// take, and hold up each input while it looks. The user can turn it on again.
const FIRST_PREFERENCES: &str = r#"{
    "autofill": {"profile_enabled": false, "credit_card_enabled": false},
    "credentials_enable_service": false
}"#;

/// A profile that is ours until this is dropped, which must be after its browser has ended.
pub struct Profile {
    folder: PathBuf,
    temporary: Option<TempDir>,
    _lock: File,
}

impl Profile {
    /// `None` while another process has it.
    pub fn claim(folder: &Path) -> io::Result<Option<Self>> {
        lock(folder)?.map(|lock| Self::prepare(folder.into(), None, lock)).transpose()
    }

    /// It is inside `folder`, so that it is as private, and so that one left by a killed server is
    /// found.
    pub fn temporary(folder: &Path) -> io::Result<Self> {
        let parent = folder.join("jev-bot-temporary");
        std::fs::create_dir_all(&parent)?;
        let one_at_a_time = File::open(&parent)?;
        one_at_a_time.lock()?;
        for abandoned in std::fs::read_dir(&parent)?.flatten().map(|entry| entry.path()) {
            if let Ok(Some(_lock)) = lock(&abandoned) {
                let _ = std::fs::remove_dir_all(&abandoned);
            }
        }
        let temporary = TempDir::new_in(&parent)?;
        let lock = lock(temporary.path())?.ok_or(io::ErrorKind::ResourceBusy)?;
        Self::prepare(temporary.path().into(), Some(temporary), lock)
    }

    fn prepare(folder: PathBuf, temporary: Option<TempDir>, lock: File) -> io::Result<Self> {
        let profile = Self { folder, temporary, _lock: lock };
        let default = profile.folder.join("Default");
        if !default.exists() {
            DirBuilder::new().mode(0o700).create(&default)?;
            std::fs::write(default.join("Preferences"), FIRST_PREFERENCES)?;
        }
        // A process that was killed has left these as they are wanted, but for the cache.
        let _ = std::fs::remove_dir_all(profile.cache());
        for (saved, aside) in profile.saved_tabs() {
            if saved.is_dir() {
                set_aside(&saved, &aside)?;
            }
            File::create(saved)?;
        }
        profile.disable_history(true)?;
        Ok(profile)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn cache(&self) -> PathBuf {
        self.folder.join(CACHE)
    }

    pub fn is_temporary(&self) -> bool {
        self.temporary.is_some()
    }

    /// Each folder of saved tabs, and where it waits meanwhile.
    fn saved_tabs(&self) -> [(PathBuf, PathBuf); 2] {
        SAVED_TABS.map(|name| (self.folder.join(name), self.folder.join(format!("{name}.aside"))))
    }

    fn disable_history(&self, is_disabled: bool) -> io::Result<()> {
        let folder = self.folder.join("Default");
        let path = folder.join("Preferences");
        // The browser itself starts afresh from a file that it cannot read.
        let stored = std::fs::read(&path).ok().and_then(|text| serde_json::from_slice(&text).ok());
        let mut preferences = stored.filter(Value::is_object).unwrap_or_else(|| json!({}));
        if !preferences["history"].is_object() {
            preferences["history"] = json!({});
        }
        preferences["history"]["saving_disabled"] = is_disabled.into();
        let file = NamedTempFile::new_in(folder)?;
        std::fs::write(&file, preferences.to_string())?;
        file.persist(path).map(drop).map_err(|failed| failed.error)
    }
}

impl Drop for Profile {
    /// Whatever cannot be put back now is put back after the next use.
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(self.cache());
        for (saved, aside) in self.saved_tabs() {
            let _ = std::fs::remove_file(&saved).and_then(|()| std::fs::rename(aside, saved));
        }
        let _ = self.disable_history(false);
    }
}

/// After we were killed, tabs may have been saved anew while the earlier ones were still aside.
fn set_aside(saved: &Path, aside: &Path) -> io::Result<()> {
    std::fs::create_dir_all(aside)?;
    for file in std::fs::read_dir(saved)? {
        let file = file?;
        std::fs::rename(file.path(), aside.join(file.file_name()))?;
    }
    std::fs::remove_dir_all(saved)
}

/// The lock on `folder`, or `None` while another process holds it.
fn lock(folder: &Path) -> io::Result<Option<File>> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let lock = File::create(folder.join(LOCK_FILE))?;
    Ok(lock.try_lock().is_ok().then_some(lock))
}
