//! What a holder and its clients agree on.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tokio::net::UnixStream;

/// The one line that a holder prints.
#[derive(Serialize, Deserialize)]
pub enum Report {
    Ready,
    ProfileInUse,
    Failed(String),
}

/// The socket itself is elsewhere, since its path may have only about a hundred bytes.
pub fn socket_link(profile: &Path) -> PathBuf {
    profile.join("jev-bot.socket")
}

pub fn is_own_user(socket: &UnixStream) -> bool {
    socket.peer_cred().is_ok_and(|peer| peer.uid() == rustix::process::geteuid().as_raw())
}
