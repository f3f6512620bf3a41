//! Our script in one frame's document, and calls into it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Tab;
use super::connection::Ignored;
use crate::error::{Code, Result, fault};
use crate::ui::text::excerpt;
use crate::ui::{Element, Locator};

const SCRIPT: &str = concat!(
    // V8 then compiles it all now, and the first input waits for none of it.
    "//# allFunctionsCalledOnLoad\n(() => {",
    include_str!("page/semantics.js"),
    include_str!("page/read.js"),
    include_str!("page/dialogs.js"),
    include_str!("page/settle.js"),
    include_str!("page/guard.js"),
    include_str!("page/aim.js"),
    include_str!("page/edit.js"),
    include_str!("page/agent.js"),
    "return agent})()"
);
/// Remote objects that are needed for one operation only.
const SCRATCH: &str = "jev-bot-scratch";

static LAST_KEY: AtomicU64 = AtomicU64::new(0);

pub(super) struct Document {
    /// Never reused, so that nothing found in one document is ever looked for in another.
    pub key: u64,
    pub session: String,
    /// The document that holds this one's frame, and the frame's id in it.
    pub parent: Option<(Arc<Document>, u64)>,
    context: u64,
    agent: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound = "T: DeserializeOwned")]
pub(super) struct Evaluated<T> {
    pub result: Remote<T>,
    pub exception_details: Option<Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound = "T: DeserializeOwned")]
pub(super) struct Remote<T> {
    pub value: Option<T>,
    object_id: Option<String>,
    deep_serialized_value: Option<Value>,
}

/// The script's reason for not doing something.
#[derive(Deserialize)]
pub(super) struct Refusal {
    pub code: String,
    message: String,
}

impl Refusal {
    pub fn about(self, element: Option<&Element>) -> crate::Error {
        let code = match (self.code.as_str(), element) {
            ("stale", Some(element)) => return crate::surface::view::stale(element.index),
            ("not_found", _) => Code::NotFound,
            ("unsupported", _) => Code::Unsupported,
            _ => Code::Refused,
        };
        let target = element.map_or("the page".into(), Element::title);
        code.error(format!("Nothing was sent to {target}: {}.", excerpt(&self.message)))
    }
}

impl Document {
    /// The documents that contain this one, innermost first, each with its frame's id.
    pub fn ancestors(&self) -> impl Iterator<Item = &(Arc<Document>, u64)> {
        std::iter::successors(self.parent.as_ref(), |(document, _)| document.parent.as_ref())
    }
}

impl Tab {
    pub(super) async fn main_document(&self) -> Result<Arc<Document>> {
        self.document(&self.id, None).await
    }

    async fn document(
        &self,
        frame: &str,
        parent: Option<(Arc<Document>, u64)>,
    ) -> Result<Arc<Document>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct World {
            execution_context_id: u64,
        }
        let (known, own_session) = {
            let page = self.page.borrow();
            (page.documents.get(frame).cloned(), page.frame_sessions.get(frame).cloned())
        };
        let place = |parent: &Option<(Arc<Document>, u64)>| {
            parent.as_ref().map(|(document, id)| (document.key, *id))
        };
        if let Some(known) = known.filter(|known| place(&known.parent) == place(&parent)) {
            return Ok(known);
        }
        let session = own_session.unwrap_or_else(|| {
            parent.as_ref().map_or(&self.session, |(parent, _)| &parent.session).clone()
        });
        let world: World = self
            .call(
                &session,
                "Page.createIsolatedWorld",
                json!({"frameId": frame, "worldName": "jev-bot"}),
            )
            .await?;
        let context = world.execution_context_id;
        let installed: Evaluated<Ignored> = self
            .call(&session, "Runtime.evaluate", json!({"expression": SCRIPT, "contextId": context}))
            .await?;
        let agent = (installed.result.object_id.filter(|_| installed.exception_details.is_none()))
            .ok_or_else(|| {
                fault!(
                    Unavailable,
                    "The page reader does not run in this browser. Update the browser."
                )
            })?;
        let document = Arc::new(Document {
            key: LAST_KEY.fetch_add(1, Ordering::Relaxed),
            session,
            parent,
            context,
            agent,
        });
        self.page.send_modify(|page| drop(page.documents.insert(frame.into(), document.clone())));
        Ok(document)
    }

    /// The document inside the frame element with this id.
    pub(super) async fn inner_document(
        &self,
        outer: &Arc<Document>,
        id: u64,
    ) -> Result<Arc<Document>> {
        let is_inside = |document: &&Arc<Document>| {
            document
                .parent
                .as_ref()
                .is_some_and(|(parent, own)| (parent.key, *own) == (outer.key, id))
        };
        let known = self.page.borrow().documents.values().find(is_inside).cloned();
        if let Some(known) = known {
            return Ok(known);
        }
        let node = self.describe_node(outer, id).await?;
        let frame = node["frameId"]
            .as_str()
            .ok_or_else(|| fault!(Refused, "The frame has no document."))?;
        self.document(frame, Some((outer.clone(), id))).await
    }

    /// DevTools' own description of an element.
    pub(super) async fn describe_node(&self, document: &Document, id: u64) -> Result<Value> {
        let node: Evaluated<Ignored> =
            self.invoke(document, "node", json!([{"value": id}]), json!({})).await?;
        let described = self
            .call::<Value>(
                &document.session,
                "DOM.describeNode",
                json!({"objectId": node.result.object_id}),
            )
            .await;
        self.release_scratch(document);
        Ok(described?["node"].take())
    }

    /// The document and id of an element, unless its page has gone.
    pub(super) fn find(&self, element: &Element) -> Result<(Arc<Document>, u64)> {
        let Locator::Node { document, id } = element.locator else {
            unreachable!("a tab lists only nodes")
        };
        let found =
            self.page.borrow().documents.values().find(|known| known.key == document).cloned();
        found
            .map(|document| (document, id))
            .ok_or_else(|| crate::surface::view::stale(element.index))
    }

    /// Calls one of the script's methods. It is sent at once.
    pub(super) fn ask<T: DeserializeOwned>(
        &self,
        document: &Document,
        method: &str,
        args: Value,
    ) -> impl Future<Output = Result<Result<T, Refusal>>> + use<'_, T> {
        let options = json!({"awaitPromise": true, "returnByValue": true});
        let reply = self.invoke::<Result<T, Refusal>>(
            document,
            "call",
            json!([{"value": method}, {"value": args}]),
            options,
        );
        async {
            let reply = reply.await?;
            let thrown = reply.exception_details.map(|details| {
                excerpt(details["exception"]["description"].as_str().unwrap_or_default())
            });
            reply.result.value.ok_or_else(|| {
                fault!(Refused, "The page could not be examined: {}", thrown.unwrap_or_default())
            })
        }
    }

    /// Like [`Self::ask`], with a refusal as an error about `element`.
    pub(super) async fn demand<T: DeserializeOwned>(
        &self,
        document: &Document,
        method: &str,
        args: Value,
        element: Option<&Element>,
    ) -> Result<T> {
        match (self.ask(document, method, args).await, element) {
            (Ok(answer), _) => answer.map_err(|refusal| refusal.about(element)),
            // The document went away under the call.
            (Err(error), Some(element)) if error.code == Code::Refused => {
                Err(crate::surface::view::stale(element.index))
            }
            (Err(error), _) => Err(error),
        }
    }

    fn invoke<T: DeserializeOwned>(
        &self,
        document: &Document,
        name: &str,
        arguments: Value,
        mut params: Value,
    ) -> impl Future<Output = Result<Evaluated<T>>> + use<'_, T> {
        params["objectId"] = document.agent.as_str().into();
        params["functionDeclaration"] =
            format!("function(a, b) {{ return this.{name}(a, b) }}").into();
        params["arguments"] = arguments;
        params["objectGroup"] = SCRATCH.into();
        self.call(&document.session, "Runtime.callFunctionOn", params)
    }

    fn release_scratch(&self, document: &Document) {
        self.link.connection.notify(
            &document.session,
            "Runtime.releaseObjectGroup",
            json!({"objectGroup": SCRATCH}),
        );
    }

    /// Hands the script the closed shadow roots of the elements that it suspects. True if any.
    pub(super) async fn reveal_closed_roots(&self, document: &Document) -> Result<bool> {
        let parameters = json!({"includeShadowTree": "all", "maxNodeDepth": 0});
        let deeply = json!({"serializationOptions": {"serialization": "deep", "maxDepth": 1, "additionalParameters": parameters}});
        let suspects: Evaluated<Ignored> =
            self.invoke(document, "takeSuspects", json!([]), deeply).await?;
        let suspects = suspects.result.deep_serialized_value.unwrap_or_default();
        let roots = suspects["value"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|node| node["value"]["shadowRoot"]["value"]["backendNodeId"].as_u64());
        let adoptions = roots.map(|root| async move {
            let request = json!({"backendNodeId": root, "executionContextId": document.context, "objectGroup": SCRATCH});
            let resolved: Value = self.call(&document.session, "DOM.resolveNode", request).await?;
            self.invoke::<Ignored>(document, "adoptRoot", json!([{"objectId": resolved["object"]["objectId"]}]), json!({})).await
        });
        let adopted = futures::future::join_all(adoptions.collect::<Vec<_>>()).await;
        self.release_scratch(document);
        Ok(adopted.iter().any(Result::is_ok))
    }
}
