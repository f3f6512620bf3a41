//! MCP on standard input and output.

use std::process::ExitCode;
use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::transport::async_rw::AsyncRwTransport;

use super::stdio::{MAX_MESSAGE_BYTES, stdio};
use super::terminal;
use crate::error::Result;
use crate::{Server, Session};

pub async fn serve(session: Session) -> Result<ExitCode> {
    let (session, stop) = (Arc::new(session), terminal::interruption());
    let (input, output) = stdio(stop.clone());
    let transport =
        AsyncRwTransport::new_server(input, output).with_max_line_length(MAX_MESSAGE_BYTES);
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
