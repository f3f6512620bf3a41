//! Learning the passwords in a page that may not have been read, before anything is taken from it.

use std::time::Duration;

use futures::future::join_all;
use serde_json::{Value, json};

use super::events::WORLD;
use super::session::Session;
use crate::failure::Result;
use crate::ui::Outside;

const SEARCH: &str = "(function within(root) {
    return [...root.querySelectorAll('*')].flatMap((it) => {
        const inner = it.shadowRoot ?? it.contentDocument;
        return inner ? within(inner) : it.localName === 'input' && it.type === 'password' ? [it.value] : [];
    });
})(document)";
/// One hung advertisement must not hold up every script.
const FRAME_LIMIT: Duration = Duration::from_millis(500);

pub async fn learn_passwords(session: &Session) {
    let frames: Vec<_> = {
        let page = session.page.borrow();
        let inner = page.addresses.keys().filter(|frame| **frame != page.target);
        let session_of = |frame| page.frame_sessions.get(frame).unwrap_or(&session.id).clone();
        inner.map(|frame| (frame.clone(), session_of(frame))).collect()
    };
    let in_frames = frames.iter().map(|(frame, own)| {
        tokio::time::timeout(FRAME_LIMIT, async move {
            let request = json!({"frameId": frame, "worldName": WORLD});
            let world: Value = session.call(own, "Page.createIsolatedWorld", request).await?;
            let request = json!({"contextId": world["executionContextId"]});
            learn_in(session, own, request).await
        })
    });
    let in_frames = join_all(in_frames.collect::<Vec<_>>());
    let _ = tokio::join!(learn_in(session, &session.id, json!({})), in_frames);
}

async fn learn_in(tab: &Session, session: &str, mut request: Value) -> Result<()> {
    (request["expression"], request["returnByValue"]) = (SEARCH.into(), true.into());
    let found: Value = tab.call(session, "Runtime.evaluate", request).await?;
    for password in
        found["result"]["value"].as_array().into_iter().flatten().filter_map(Value::as_str)
    {
        tab.link.events.masker.add_found(Outside::new(password));
    }
    Ok(())
}
