//! MCP on standard input and output.

use std::process::ExitCode;
use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::transport::async_rw::AsyncRwTransport;
use rustix::event::Timespec;
use tokio_util::sync::CancellationToken;

use super::stdio::{MAX_MESSAGE_BYTES, has_hung_up, stdio};
use super::terminal;
use crate::failure::{Result, bail};
use crate::mcp::Server;
use crate::session::Session;

const LEAVING: Timespec = Timespec { tv_sec: 0, tv_nsec: 200_000_000 };

pub async fn serve(session: Session) -> Result<ExitCode> {
    let (session, stop) = (Arc::new(session), terminal::interruption());
    let unheard = CancellationToken::new();
    let (input, output) = stdio(stop.clone(), unheard.clone());
    let transport =
        AsyncRwTransport::new_server(input, output).with_max_line_length(MAX_MESSAGE_BYTES);
    let serving = async {
        match Server::new(session.clone()).serve(transport).await {
            Ok(server) => drop(server.waiting().await),
            Err(_) => tracing::warn!("the client did not complete the MCP handshake"),
        }
    };
    unheard.run_until_cancelled(stop.run_until_cancelled(serving)).await;
    let was_unheard = unheard.is_cancelled() && !stop.is_cancelled();
    session.close().await;
    // A client that is leaving closes both streams, in either order.
    if was_unheard && !has_hung_up(std::io::stdin(), Some(&LEAVING)) {
        bail!(Unavailable, "Replies can no longer be written, so the server has stopped.");
    }
    Ok(ExitCode::SUCCESS)
}
