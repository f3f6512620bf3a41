//! One DevTools connection, over a pipe, a holder's socket or a WebSocket.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use fancy_regex::{Captures, Regex};
use futures::{Sink, SinkExt, Stream, StreamExt};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::UnixStream;
use tokio::net::unix::pipe;
use tokio::sync::{mpsc, oneshot};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_util::codec::{AnyDelimiterCodec, FramedRead, FramedWrite};
use tokio_util::sync::CancellationToken;

use crate::failure::{Failure, Result, fault};
use crate::sync::Lock;
use crate::ui::text::excerpt;

const MAX_MESSAGE_BYTES: usize = 256 << 20;

type Pending = HashMap<u64, oneshot::Sender<Result<Box<RawValue>>>>;

/// Hears what the browser says unasked.
pub trait EventHandler: Send + Sync {
    fn handle(&self, connection: &Connection, session: &str, method: &str, params: &RawValue);

    fn browser_gone(&self);
}

/// What sets one client apart from the others that share a pipe. The default is for a client that
/// has the connection to itself.
#[derive(Default, Serialize, Deserialize)]
pub struct Seat {
    /// The session that stands for the browser itself.
    pub session: String,
    /// Each id of the client's has this in its high bits, since some replies name no session.
    pub number: u64,
}

impl Seat {
    /// An id must fit in 31 bits.
    pub const COUNT: u64 = 1 << 7;
    pub const IDS: u64 = 1 << 24;
}

pub struct Connection {
    outgoing: mpsc::UnboundedSender<String>,
    pending: Lock<Pending>,
    last_id: AtomicU64,
    closed: CancellationToken,
    events: Arc<dyn EventHandler>,
    seat: Seat,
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
    pub fn over_pipe(
        commands: pipe::Sender,
        replies: pipe::Receiver,
        events: Arc<dyn EventHandler>,
    ) -> Arc<Self> {
        Self::start(writer(commands), reader(replies).map(Result::ok), events, Seat::default())
    }

    /// The holder's first message is our seat.
    pub async fn over_socket(
        socket: UnixStream,
        events: Arc<dyn EventHandler>,
    ) -> Option<Arc<Self>> {
        let (incoming, outgoing) = socket.into_split();
        let mut incoming = reader(incoming).map(Result::ok);
        let seat = serde_json::from_slice(&incoming.next().await??).ok()?;
        Some(Self::start(writer(outgoing), incoming, events, seat))
    }

    pub async fn over_websocket(url: &str, events: Arc<dyn EventHandler>) -> Result<Arc<Self>> {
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
        Ok(Self::start(
            sink,
            stream.map(|message| message.ok().map(Message::into_data)),
            events,
            Seat::default(),
        ))
    }

    fn start<B: AsRef<[u8]> + Send>(
        mut sink: impl Sink<String, Error: Send> + Unpin + Send + 'static,
        mut stream: impl Stream<Item = Option<B>> + Unpin + Send + 'static,
        events: Arc<dyn EventHandler>,
        seat: Seat,
    ) -> Arc<Self> {
        let (outgoing, mut queue) = mpsc::unbounded_channel();
        let closed = CancellationToken::new();
        let connection = Arc::new(Self {
            outgoing,
            pending: Lock::default(),
            last_id: AtomicU64::new(0),
            closed,
            events,
            seat,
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
                tracing::debug!(id, bytes = message.len(), "devtools reply");
                let said = error.map(|error| excerpt(&error.message)).unwrap_or_default();
                if let Some(caller) = self.pending.lock().remove(&id) {
                    let _ = caller.send(
                        result.ok_or_else(|| fault!(Rejected, "The browser refused: {said}.")),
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
        let count = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let id = self.seat.number * Seat::IDS + count % Seat::IDS;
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
        let session = if session.is_empty() { &self.seat.session } else { session };
        if !session.is_empty() {
            message["sessionId"] = session.into();
        }
        let asked = &message["params"]["arguments"][0]["value"];
        let script_call = asked["call"]["method"].as_str().or(asked["method"].as_str());
        tracing::debug!(id, method, script_call, "devtools call");
        let _ = self.outgoing.send(message.to_string());
        async move {
            let result = reply.await.map_err(|_| browser_gone())??;
            let text = result.get();
            serde_json::from_str(text).or_else(|_| serde_json::from_str(&well_formed(text))).map_err(|_| {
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

    /// Sends a command when the result is dropped, to put something back however a call ends.
    pub fn undo(self: &Arc<Self>, session: &str, method: &'static str, params: Value) -> Undo {
        Undo { connection: self.clone(), session: session.into(), method, params: Some(params) }
    }

    pub fn is_closed(&self) -> bool {
        self.closed.is_cancelled()
    }

    pub fn close(&self) {
        self.closed.cancel();
    }
}

pub struct Undo {
    connection: Arc<Connection>,
    session: String,
    method: &'static str,
    params: Option<Value>,
}

impl Undo {
    pub fn call_off(mut self) {
        self.params = None;
    }
}

impl Drop for Undo {
    fn drop(&mut self) {
        if let Some(params) = self.params.take() {
            self.connection.notify(&self.session, self.method, params);
        }
    }
}

/// JSON in which half of a surrogate pair, which a page's text may have and ours cannot, is U+FFFD.
pub fn well_formed(json: &str) -> Cow<'_, str> {
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        let escapes = r"(\\ud[89ab]..\\ud[c-f]..|\\\\)|\\ud[89a-f]..";
        Regex::new(escapes).expect("it is valid")
    });
    ESCAPES.replace_all(json, |found: &Captures<'_, str>| {
        found.get(1).map_or("\\ufffd", |kept| kept.as_str()).to_owned()
    })
}

/// On a pipe or a socket, each message ends with a zero byte.
fn codec() -> AnyDelimiterCodec {
    AnyDelimiterCodec::new_with_max_length(vec![0], vec![0], MAX_MESSAGE_BYTES)
}

pub fn reader<R: AsyncRead>(source: R) -> FramedRead<R, AnyDelimiterCodec> {
    FramedRead::with_capacity(source, codec(), 1 << 16)
}

pub fn writer<W: AsyncWrite>(sink: W) -> FramedWrite<W, AnyDelimiterCodec> {
    FramedWrite::new(sink, codec())
}

pub type Ignored = serde::de::IgnoredAny;

pub fn browser_gone() -> Failure {
    fault!(BrowserQuit, "The browser has quit.")
}
