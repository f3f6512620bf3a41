//! One DevTools connection, over a pipe or a WebSocket.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use futures::{Sink, SinkExt, Stream, StreamExt};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::net::unix::pipe;
use tokio::sync::{mpsc, oneshot};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_util::codec::{AnyDelimiterCodec, FramedRead, FramedWrite};
use tokio_util::sync::CancellationToken;

use super::events::Events;
use crate::error::{Error, Result, fault};
use crate::sync::Lock;
use crate::ui::text::excerpt;

const MAX_MESSAGE_BYTES: usize = 256 << 20;

type Pending = HashMap<u64, oneshot::Sender<Result<Box<RawValue>>>>;

pub(super) struct Connection {
    outgoing: mpsc::UnboundedSender<String>,
    pending: Lock<Pending>,
    last_id: AtomicU64,
    closed: CancellationToken,
    pub events: Events,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Incoming<'a> {
    id: Option<u64>,
    result: Option<Box<RawValue>>,
    error: Option<ProtocolError>,
    method: Option<&'a str>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    session_id: Option<&'a str>,
}

#[derive(Deserialize)]
struct ProtocolError {
    message: String,
}

impl Connection {
    pub fn over_pipe(commands: pipe::Sender, replies: pipe::Receiver, events: Events) -> Arc<Self> {
        let codec = || AnyDelimiterCodec::new_with_max_length(vec![0], vec![0], MAX_MESSAGE_BYTES);
        let incoming = FramedRead::with_capacity(replies, codec(), 1 << 16).map(Result::ok);
        Self::start(FramedWrite::new(commands, codec()), incoming, events)
    }

    pub async fn over_websocket(url: &str, events: Events) -> Result<Arc<Self>> {
        let config = WebSocketConfig::default()
            .max_message_size(Some(MAX_MESSAGE_BYTES))
            .max_frame_size(Some(MAX_MESSAGE_BYTES));
        let (socket, _) = tokio_tungstenite::connect_async_with_config(url, Some(config), true)
            .await
            .map_err(|error| {
                fault!(
                    Unavailable,
                    "The browser did not accept a connection ({error}). If it asks, choose Allow."
                )
            })?;
        let (sink, stream) = socket.split();
        let sink = sink.with(|text: String| {
            std::future::ready(Ok::<_, tokio_tungstenite::tungstenite::Error>(Message::text(text)))
        });
        Ok(Self::start(sink, stream.map(|message| message.ok().map(Message::into_data)), events))
    }

    fn start<B: AsRef<[u8]> + Send>(
        mut sink: impl Sink<String, Error: Send> + Unpin + Send + 'static,
        mut stream: impl Stream<Item = Option<B>> + Unpin + Send + 'static,
        events: Events,
    ) -> Arc<Self> {
        let (outgoing, mut queue) = mpsc::unbounded_channel();
        let closed = CancellationToken::new();
        let connection = Arc::new(Self {
            outgoing,
            pending: Lock::default(),
            last_id: AtomicU64::new(0),
            closed,
            events,
        });
        let own = connection.clone();
        tokio::spawn(async move {
            let writing = async {
                let mut queued = futures::stream::poll_fn(|cx| queue.poll_recv(cx)).map(Ok);
                let _ = sink.send_all(&mut queued).await;
            };
            let reading = async {
                while let Some(Some(message)) = stream.next().await {
                    own.dispatch(message.as_ref());
                }
            };
            tokio::select! { () = writing => {}, () = reading => {}, () = own.closed.cancelled() => {} }
            own.closed.cancel();
            own.pending.lock().clear();
            own.events.browser_gone();
        });
        connection
    }

    fn dispatch(&self, message: &[u8]) {
        match serde_json::from_slice::<Incoming>(message) {
            Ok(Incoming { id: Some(id), result, error, .. }) => {
                let said = error.map(|error| excerpt(&error.message)).unwrap_or_default();
                if let Some(caller) = self.pending.lock().remove(&id) {
                    let _ = caller.send(
                        result.ok_or_else(|| fault!(Refused, "The browser refused: {said}.")),
                    );
                }
            }
            Ok(Incoming { method: Some(method), params: Some(params), session_id, .. }) => {
                self.events.handle(self, session_id.unwrap_or_default(), method, params);
            }
            _ => {}
        }
    }

    /// Sends at once, so that calls made before any is awaited are pipelined. An empty
    /// `session` addresses the browser itself.
    pub fn call<T: DeserializeOwned>(
        &self,
        session: &str,
        method: &'static str,
        params: Value,
    ) -> impl Future<Output = Result<T>> + use<T> {
        let (caller, reply) = oneshot::channel();
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        {
            let mut pending = self.pending.lock();
            // A page that is closed while busy never answers.
            if id.is_multiple_of(1024) {
                pending.retain(|_, caller| !caller.is_closed());
            }
            if !self.is_closed() {
                pending.insert(id, caller);
            }
        }
        let mut message = json!({"id": id, "method": method, "params": params});
        if !session.is_empty() {
            message["sessionId"] = session.into();
        }
        tracing::debug!(method, "devtools call");
        let _ = self.outgoing.send(message.to_string());
        async move {
            let result = reply.await.map_err(|_| browser_gone())??;
            serde_json::from_str(result.get()).map_err(|_| {
                fault!(
                    Unavailable,
                    "The browser's reply to {method} has an unexpected shape. Update the browser."
                )
            })
        }
    }

    /// Sends a command whose reply does not matter.
    pub fn notify(&self, session: &str, method: &'static str, params: Value) {
        drop(self.call::<Ignored>(session, method, params));
    }

    pub fn is_closed(&self) -> bool {
        self.closed.is_cancelled()
    }

    pub fn close(&self) {
        self.closed.cancel();
    }
}

pub(super) type Ignored = serde::de::IgnoredAny;

pub(super) fn browser_gone() -> Error {
    fault!(Closed, "The browser has quit. cua.createBrowserTab(url) starts it again.")
}
