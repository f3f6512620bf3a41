//! Standard input and output for rmcp, with what it does not do itself.

use std::io::Result;
use std::os::fd::AsFd;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, ready};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio_util::sync::CancellationToken;

pub const MAX_MESSAGE_BYTES: usize = 16 << 20;
/// What rmcp answers to a message over the limit, and words of equal length that name it.
const VAGUE: &str = r#""message":"Invalid request"}}"#;
const CLEAR: &str = r#""message":"Limit is 16 MB."}}"#;

/// Cancels `ended` when the input ends, and `unheard` when a reply can no longer be written. rmcp
/// would go on running scripts, and sending input, that nobody will hear of.
pub fn stdio(ended: CancellationToken, unheard: CancellationToken) -> (Input, Output) {
    let on_hang_up = unheard.clone();
    std::thread::spawn(move || {
        if has_hung_up(std::io::stdout(), None) {
            on_hang_up.cancel();
        }
    });
    let oversized = Arc::<AtomicBool>::default();
    let input =
        Input { stdin: tokio::io::stdin(), ended, line_bytes: 0, oversized: oversized.clone() };
    (input, Output { stdout: tokio::io::stdout(), oversized, unheard })
}

/// Waits for the other end of a pipe to close, for ever if there is no `limit`.
pub fn has_hung_up(stream: impl AsFd, limit: Option<&Timespec>) -> bool {
    let mut watched = [PollFd::new(&stream, PollFlags::empty())];
    let polled = rustix::io::retry_on_intr(|| poll(&mut watched, limit));
    polled.is_ok() && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

pub struct Input {
    stdin: tokio::io::Stdin,
    ended: CancellationToken,
    line_bytes: usize,
    oversized: Arc<AtomicBool>,
}

impl AsyncRead for Input {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<Result<()>> {
        let (before, room) = (buffer.filled().len(), buffer.remaining());
        let result = ready!(Pin::new(&mut self.stdin).poll_read(cx, buffer));
        let read = &buffer.filled()[before..];
        if read.is_empty() && room > 0 {
            self.ended.cancel();
        }
        for part in read.split_inclusive(|byte| *byte == b'\n') {
            self.line_bytes += part.len();
            self.oversized.fetch_or(self.line_bytes > MAX_MESSAGE_BYTES, Ordering::Relaxed);
            if part.ends_with(b"\n") {
                self.line_bytes = 0;
            }
        }
        Poll::Ready(result)
    }
}

pub struct Output {
    stdout: tokio::io::Stdout,
    oversized: Arc<AtomicBool>,
    unheard: CancellationToken,
}

impl Output {
    fn watched<T>(&self, polled: Poll<Result<T>>) -> Poll<Result<T>> {
        if matches!(polled, Poll::Ready(Err(_))) {
            super::terminal::note_lost_output();
            self.unheard.cancel();
        }
        polled
    }
}

impl AsyncWrite for Output {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<Result<usize>> {
        let text =
            self.oversized.load(Ordering::Relaxed).then(|| str::from_utf8(bytes).ok()).flatten();
        let Some(vague) = text.filter(|text| text.contains(VAGUE)) else {
            let polled = Pin::new(&mut self.stdout).poll_write(cx, bytes);
            return self.watched(polled);
        };
        let written = ready!(
            Pin::new(&mut self.stdout).poll_write(cx, vague.replace(VAGUE, CLEAR).as_bytes())
        );
        self.oversized.store(false, Ordering::Relaxed);
        self.watched(Poll::Ready(written))
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<()>> {
        let polled = Pin::new(&mut self.stdout).poll_flush(cx);
        self.watched(polled)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<()>> {
        Pin::new(&mut self.stdout).poll_shutdown(cx)
    }
}
