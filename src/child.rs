//! What child processes need: this program's own path, and their stderr drained.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tokio::io::AsyncReadExt;
use tokio::process::Child;
use tokio::task::JoinHandle;

use crate::sync::Lock;
use crate::ui::text::excerpt;

/// The hidden first arguments that give this program another job.
pub const WORKER: &str = "__worker";
pub const HOLDER: &str = "__browser";
pub const KEEPER: &str = "__clipboard";
const KEPT_BYTES: usize = 600;

/// This program, once it is known to take those arguments.
static OWN_PROGRAM: OnceLock<PathBuf> = OnceLock::new();

pub fn note_own_program() {
    if let Ok(program) = std::env::current_exe() {
        let _ = OWN_PROGRAM.set(program);
    }
}

pub fn own_program() -> Option<PathBuf> {
    OWN_PROGRAM.get().cloned().or_else(|| which::which("jev-bot").ok())
}

pub struct StderrTail {
    tail: Arc<Lock<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl StderrTail {
    /// The text is never logged: a child may echo what it was asked to type.
    pub fn drain(child: &mut Child) -> Self {
        let tail = Arc::<Lock<Vec<u8>>>::default();
        let (kept, stderr) = (tail.clone(), child.stderr.take());
        let reader = tokio::spawn(async move {
            let Some(mut stderr) = stderr else { return };
            let mut buffer = [0; 4096];
            while let Ok(read @ 1..) = stderr.read(&mut buffer).await {
                let mut kept = kept.lock();
                kept.extend(&buffer[..read]);
                let excess = kept.len().saturating_sub(KEPT_BYTES);
                kept.drain(..excess);
            }
        });
        Self { tail, reader }
    }

    /// A sentence with the child's last words.
    pub async fn finish(self) -> String {
        let _ = tokio::time::timeout(Duration::from_millis(100), self.reader).await;
        match excerpt(&String::from_utf8_lossy(&self.tail.lock())) {
            said if said.is_empty() => "It printed nothing.".into(),
            said => format!("It said: {said}"),
        }
    }
}
