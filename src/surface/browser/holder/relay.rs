//! Sharing one DevTools pipe among several clients.
//!
//! Each client gets a browser session of its own, in which its settings and attached tabs are
//! apart from everyone else's, and a range of ids. So replies are routed by id and events by
//! session, and nothing is rewritten.

use std::collections::HashMap;

use futures::{Sink, SinkExt, Stream, StreamExt};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;
use tokio::net::{UnixListener, UnixStream};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::protocol::is_own_user;
use crate::surface::browser::connection::{Seat, reader, writer};

/// A client that has stopped reading is dropped once it is this many messages behind.
const MAX_BACKLOG: usize = 50_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Message<'a> {
    id: Option<u64>,
    method: Option<&'a str>,
    session_id: Option<&'a str>,
    #[serde(borrow, alias = "result")]
    params: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attachment {
    session_id: String,
}

#[derive(Clone)]
struct Client {
    seat: u64,
    messages: mpsc::Sender<String>,
    dropped: CancellationToken,
}

struct Router {
    to_browser: mpsc::UnboundedSender<String>,
    /// Clients whose session has been asked for, by the id of that request.
    waiting: HashMap<u64, UnixStream>,
    last_id: u64,
    /// Each client's own session, and those of the tabs and frames that it has attached.
    sessions: HashMap<String, Client>,
}

/// Runs until the browser closes its pipe.
pub async fn relay<B: AsRef<[u8]>, E>(
    listener: &UnixListener,
    mut commands: impl Sink<String> + Unpin,
    mut replies: impl Stream<Item = Result<B, E>> + Unpin,
) {
    let (to_browser, mut queue) = mpsc::unbounded_channel();
    let mut router =
        Router { to_browser, waiting: HashMap::new(), last_id: 0, sessions: HashMap::new() };
    let mut queued = futures::stream::poll_fn(|cx| queue.poll_recv(cx)).map(Ok);
    let routing = async {
        loop {
            tokio::select! {
                Ok((socket, _)) = listener.accept() => router.admit(socket),
                message = replies.next() => match message {
                    Some(Ok(message)) => router.route(&String::from_utf8_lossy(message.as_ref())),
                    _ => break,
                },
            }
        }
    };
    tokio::select! { _ = commands.send_all(&mut queued) => {}, () = routing => {} }
}

impl Router {
    fn admit(&mut self, socket: UnixStream) {
        if is_own_user(&socket) {
            self.last_id += 1;
            self.waiting.insert(self.last_id, socket);
            let request = json!({"id": self.last_id, "method": "Target.attachToBrowserTarget"});
            let _ = self.to_browser.send(request.to_string());
        }
    }

    fn route(&mut self, text: &str) {
        let Ok(Message { id, method, session_id, params }) = serde_json::from_str(text) else {
            return;
        };
        let named_session =
            || Some(serde_json::from_str::<Attachment>(params?.get()).ok()?.session_id);
        let client = match (id, session_id) {
            // The first seat is our own.
            (Some(id), _) if id < Seat::IDS => {
                if let Some((socket, root)) = self.waiting.remove(&id).zip(named_session()) {
                    self.serve(socket, root);
                }
                None
            }
            (Some(id), _) => self.sessions.values().find(|client| client.seat == id / Seat::IDS),
            (None, session) => session.and_then(|session| self.sessions.get(session)),
        };
        let Some(client) = client.cloned() else { return };
        match method {
            Some("Target.attachedToTarget") => {
                self.sessions.extend(named_session().map(|session| (session, client.clone())));
            }
            Some("Target.detachedFromTarget") => {
                self.sessions.remove(&named_session().unwrap_or_default());
            }
            _ => {}
        }
        if client.messages.try_send(text.to_owned()).is_err() {
            client.dropped.cancel();
        }
    }

    fn serve(&mut self, socket: UnixStream, root: String) {
        let (messages, mut backlog) = mpsc::channel(MAX_BACKLOG);
        self.sessions.retain(|_, other| !other.messages.is_closed());
        // Seats are taken in turn, so that a late reply does not find someone new in its own.
        let mut seats = (0..Seat::COUNT).map(|offset| (self.last_id + offset) % Seat::COUNT);
        let is_free =
            |seat: &u64| *seat != 0 && self.sessions.values().all(|other| other.seat != *seat);
        let Some(seat) = seats.find(is_free) else { return };
        let client = Client { seat, messages, dropped: CancellationToken::new() };
        let _ = client
            .messages
            .try_send(json!(Seat { session: root.clone(), number: seat }).to_string());
        self.sessions.insert(root.clone(), client.clone());
        let to_browser = self.to_browser.clone();
        tokio::spawn(async move {
            let (incoming, outgoing) = socket.into_split();
            let (mut incoming, mut outgoing) = (reader(incoming), writer(outgoing));
            let mut backlog = futures::stream::poll_fn(|cx| backlog.poll_recv(cx)).map(Ok);
            let forwarding = async {
                while let Some(Ok(command)) = incoming.next().await {
                    let _ = to_browser.send(String::from_utf8_lossy(&command).into_owned());
                }
            };
            tokio::select! {
                _ = outgoing.send_all(&mut backlog) => {}
                () = forwarding => {}
                () = client.dropped.cancelled() => {}
            }
            // That also detaches its tabs, and undoes whatever it had turned on in them.
            let detach = json!({"id": 0, "method": "Target.detachFromTarget", "params": {"sessionId": root}});
            let _ = to_browser.send(detach.to_string());
        });
    }
}
