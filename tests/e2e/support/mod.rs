//! What the tests share.

mod bot;
#[cfg(target_os = "linux")]
pub mod desktop;
pub mod dice;
pub mod mac;
mod models;
pub mod processes;
mod site;
#[cfg(target_os = "linux")]
pub mod web_apps;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub use bot::{Bot, Setup};
pub use models::{Models, Pick, answer};
pub use site::Site;

pub const BINARY: &str = env!("CARGO_BIN_EXE_jev-bot");

static RUNTIME: LazyLock<tokio::runtime::Runtime> =
    LazyLock::new(|| tokio::runtime::Runtime::new().unwrap());

/// A file of the checkout, which must be there.
pub fn checkout(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    assert!(path.exists(), "{} is missing: run scripts/setup test", path.display());
    path
}

/// Every file and folder under `folder`.
pub fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() && !path.is_symlink() {
                [vec![path.clone()], files(&path)].concat()
            } else {
                vec![path]
            }
        })
        .collect()
}

pub fn json_lines(path: &Path) -> Vec<serde_json::Value> {
    let text = std::fs::read_to_string(path).unwrap_or_default();
    text.split_inclusive('\n')
        .filter(|line| line.ends_with('\n'))
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[track_caller]
pub fn within(seconds: f64, what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(
            started.elapsed().as_secs_f64() < seconds,
            "after {seconds} s, still not true that {what}"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub fn pause(ms: u64) {
    std::thread::sleep(Duration::from_millis(ms));
}

/// Assertions on text that show it when they fail.
pub trait Text: AsRef<str> {
    #[track_caller]
    fn has(&self, part: &str) -> &Self {
        assert!(self.as_ref().contains(part), "expected {part:?} in:\n{}", self.as_ref());
        self
    }

    #[track_caller]
    fn lacks(&self, part: &str) -> &Self {
        assert!(!self.as_ref().contains(part), "did not expect {part:?} in:\n{}", self.as_ref());
        self
    }
}

impl Text for String {}
