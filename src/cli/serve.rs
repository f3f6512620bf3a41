//! MCP on standard input and output.

use std::pin::Pin;
use std::process::ExitCode;
use std::sync::Arc;
use std::task::{Context, Poll};

use rmcp::ServiceExt;
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio::io::{AsyncRead, ReadBuf};
use tokio_util::sync::CancellationToken;

use super::terminal;
use crate::error::Result;
use crate::{Server, Session};

const MAX_MESSAGE_BYTES: usize = 16 << 20;

pub async fn serve(session: Session) -> Result<ExitCode> {
    let (session, stop) = (Arc::new(session), terminal::interruption());
    let input = Input { stdin: tokio::io::stdin(), ended: stop.clone() };
    let transport = AsyncRwTransport::new_server(input, tokio::io::stdout())
        .with_max_line_length(MAX_MESSAGE_BYTES);
    let serving = async {
        match Server::new(session.clone()).serve(transport).await {
            Ok(server) => drop(server.waiting().await),
            Err(_) => tracing::warn!("the client did not complete the MCP handshake"),
        }
    };
    stop.run_until_cancelled(serving).await;
    session.close().await;
    Ok(ExitCode::SUCCESS)
}

/// Standard input that reports its end. rmcp would let a running script go on sending input
/// for seconds after its client has gone.
struct Input {
    stdin: tokio::io::Stdin,
    ended: CancellationToken,
}

impl AsyncRead for Input {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<std::io::Result<()>> {
        let room = buffer.remaining();
        let read = Pin::new(&mut self.stdin).poll_read(cx, buffer);
        if read.is_ready() && room > 0 && buffer.remaining() == room {
            self.ended.cancel();
        }
        read
    }
}
