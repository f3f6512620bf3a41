//! Installing our script in a frame's document, and calling it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::connection::Ignored;
use super::document::Document;
use super::events::WORLD;
use super::protocol::{Call, Reason, Refusal};
use super::session::Session;
use crate::failure::{Cause, Failure, Result, fault};
use crate::surface::contract::stale;
use crate::sync::Lock;
use crate::ui::text::excerpt;
use crate::ui::{Element, Locator};

const SCRIPT: &str = concat!(
    // V8 then compiles it all now, and the first input waits for none of it.
    "//# allFunctionsCalledOnLoad\n(() => {",
    include_str!("bundles/agent.js"),
    "return exported})()"
);
/// Remote objects that are needed for one operation only.
pub const SCRATCH: &str = "jev-bot-scratch";

static LAST_KEY: AtomicU64 = AtomicU64::new(0);

/// The outer failure is the call's, and the inner one the script's own.
pub type Answer<T> = Result<Result<T, Refusal>>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound = "T: DeserializeOwned")]
pub struct Evaluated<T> {
    pub result: Remote<T>,
    exception_details: Option<Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound = "T: DeserializeOwned")]
pub struct Remote<T> {
    pub value: Option<T>,
    pub object_id: Option<String>,
    pub deep_serialized_value: Option<Value>,
}

impl Refusal {
    pub fn about(self, element: Option<&Element>) -> Failure {
        let cause = match (self.reason, element) {
            (Reason::Stale, Some(element)) => return gone(element),
            (Reason::Stale, None) => Cause::Stale,
            (Reason::Disabled, _) => Cause::Disabled,
            (Reason::Covered | Reason::BehindDialog, _) => Cause::Covered,
            (Reason::NoSuchOption, _) => Cause::NotFound,
            (Reason::NotSettable, _) => Cause::NotSettable,
            (Reason::TakesNoTyping, _) => Cause::TakesNoTyping,
            (Reason::TakesNoSelection, _) => Cause::NeedsWholeValue,
            (Reason::BadQuery, _) => Cause::InvalidArgument,
            (Reason::Several, _) => Cause::SeveralElements,
            (Reason::Unfit, _) => Cause::Refused,
        };
        let target = element.map_or("the page".into(), Element::title);
        Failure::new(cause, format!("Nothing was sent to {target}: {}.", excerpt(&self.message)))
    }
}

fn gone(element: &Element) -> Failure {
    match element.is_numbered() {
        true => stale(element.index),
        false => fault!(Stale, "{} changed or went away, so nothing was sent.", element.title()),
    }
}

pub async fn main_document(session: &Session) -> Result<Arc<Document>> {
    document_in(session, &session.target, None).await
}

async fn document_in(
    session: &Session,
    frame: &str,
    parent: Option<(Arc<Document>, u64)>,
) -> Result<Arc<Document>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct World {
        execution_context_id: u64,
    }
    let (known, own_session) = {
        let page = session.page.borrow();
        (page.documents.get(frame).cloned(), page.frame_sessions.get(frame).cloned())
    };
    let place = |parent: &Option<(Arc<Document>, u64)>| {
        parent.as_ref().map(|(document, id)| (document.key, *id))
    };
    if let Some(known) = known.filter(|known| place(&known.parent) == place(&parent)) {
        return Ok(known);
    }
    let frame_session = own_session.unwrap_or_else(|| {
        parent.as_ref().map_or(&session.id, |(parent, _)| &parent.session).clone()
    });
    let world: World = session
        .call(
            &frame_session,
            "Page.createIsolatedWorld",
            json!({"frameId": frame, "worldName": WORLD}),
        )
        .await?;
    let context = world.execution_context_id;
    let installed: Evaluated<Ignored> = session
        .call(
            &frame_session,
            "Runtime.evaluate",
            json!({"expression": SCRIPT, "contextId": context}),
        )
        .await?;
    let agent = (installed.result.object_id.filter(|_| installed.exception_details.is_none()))
        .ok_or_else(|| {
            fault!(Unavailable, "The page reader does not run in this browser. Update the browser.")
        })?;
    let document = Arc::new(Document {
        key: LAST_KEY.fetch_add(1, Ordering::Relaxed),
        session: frame_session,
        parent,
        context,
        agent,
        root: Default::default(),
        listeners: Lock::default(),
    });
    session.page.send_modify(|page| drop(page.documents.insert(frame.into(), document.clone())));
    Ok(document)
}

/// The document inside the frame element with this id.
pub async fn inner_document(
    session: &Session,
    outer: &Arc<Document>,
    id: u64,
) -> Result<Arc<Document>> {
    let is_inside = |document: &&Arc<Document>| {
        document.parent.as_ref().is_some_and(|(parent, own)| (parent.key, *own) == (outer.key, id))
    };
    let known = session.page.borrow().documents.values().find(is_inside).cloned();
    if let Some(known) = known {
        return Ok(known);
    }
    let node = describe_node(session, outer, id).await?;
    let frame =
        node["frameId"].as_str().ok_or_else(|| fault!(Rejected, "The frame has no document."))?;
    document_in(session, frame, Some((outer.clone(), id))).await
}

/// DevTools' own description of an element.
pub async fn describe_node(session: &Session, document: &Document, id: u64) -> Result<Value> {
    let node: Evaluated<Ignored> =
        invoke(session, document, "node", json!([{"value": id}]), json!({})).await?;
    let described = session
        .call::<Value>(
            &document.session,
            "DOM.describeNode",
            json!({"objectId": node.result.object_id}),
        )
        .await;
    release_scratch(session, document);
    Ok(described?["node"].take())
}

/// The document and id of an element, unless its page has gone.
pub fn find(session: &Session, element: &Element) -> Result<(Arc<Document>, u64)> {
    let Locator::Node { document, id } = element.locator else {
        unreachable!("a tab lists only nodes")
    };
    let found =
        session.page.borrow().documents.values().find(|known| known.key == document).cloned();
    found.map(|document| (document, id)).ok_or_else(|| gone(element))
}

/// Calls the script. The call is sent at once.
pub fn ask<'a, T: DeserializeOwned>(
    session: &'a Session,
    document: &Document,
    call: Call<'_>,
) -> impl Future<Output = Answer<T>> + use<'a, T> {
    let options = json!({"awaitPromise": true, "returnByValue": true});
    let reply =
        invoke::<Result<T, Refusal>>(session, document, "call", json!([{"value": call}]), options);
    async {
        let reply = reply.await?;
        let thrown = reply.exception_details.map(|details| {
            excerpt(details["exception"]["description"].as_str().unwrap_or_default())
        });
        reply.result.value.ok_or_else(|| {
            fault!(Unavailable, "The page could not be examined: {}", thrown.unwrap_or_default())
        })
    }
}

/// Like [`ask`], with the script's refusal as a failure about `element`.
pub async fn require<T: DeserializeOwned>(
    session: &Session,
    document: &Document,
    call: Call<'_>,
    element: Option<&Element>,
) -> Result<T> {
    match (ask(session, document, call).await, element) {
        (Ok(answer), _) => answer.map_err(|refusal| refusal.about(element)),
        // The document went away under the call.
        (Err(failure), Some(element)) if failure.cause == Cause::Rejected => Err(gone(element)),
        (Err(failure), _) => Err(failure),
    }
}

/// Like [`require`], in the main document and about no element.
pub async fn ask_page<T: DeserializeOwned>(session: &Session, call: Call<'_>) -> Result<T> {
    require(session, &*main_document(session).await?, call, None).await
}

/// Calls one of the script's exports. `params` says how the result is wanted.
pub fn invoke<'a, T: DeserializeOwned>(
    session: &'a Session,
    document: &Document,
    name: &str,
    arguments: Value,
    mut params: Value,
) -> impl Future<Output = Result<Evaluated<T>>> + use<'a, T> {
    params["objectId"] = document.agent.as_str().into();
    params["functionDeclaration"] =
        format!("function(...values) {{ return this.{name}(...values) }}").into();
    params["arguments"] = arguments;
    params["objectGroup"] = SCRATCH.into();
    session.call(&document.session, "Runtime.callFunctionOn", params)
}

pub fn release_scratch(session: &Session, document: &Document) {
    session.link.connection.notify(
        &document.session,
        "Runtime.releaseObjectGroup",
        json!({"objectGroup": SCRATCH}),
    );
}
