//! Keeping a tab drawing while it is behind another.
//!
//! Such a tab gets a frame a second, so its dialogs take seconds to open and a screenshot may never
//! come. A tab that is being filmed draws at full speed, however small the film.

use std::time::{Duration, Instant};

use serde_json::json;

use super::session::Session;

/// How long after our last use a tab goes on drawing.
const LINGER: Duration = Duration::from_secs(10);

/// Films the tab unless it is known to be in front, since each frame has a cost.
pub fn film_if_behind(session: &Session) {
    if !session.link.is_exclusive || *session.link.events.front.lock() != session.target {
        film(session);
    }
}

pub fn film(session: &Session) {
    let (end, connection) = (session.filmed_until.clone(), session.link.connection.clone());
    if end.lock().replace(Instant::now() + LINGER).is_some() {
        return;
    }
    let id = session.id.clone();
    connection.notify(&id, "Page.startScreencast", json!({"maxWidth": 1, "maxHeight": 1}));
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(LINGER).await;
            let mut end = end.lock();
            if end.take_if(|end| *end <= Instant::now()).is_some() {
                return connection.notify(&id, "Page.stopScreencast", json!({}));
            }
        }
    });
}
