//! Asking the browser what our script cannot see: closed shadow roots, and who listens for a press.

use futures::future::join_all;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::connection::Ignored;
use super::document::Document;
use super::script::{SCRATCH, invoke, release_scratch};
use super::session::Session;
use crate::failure::Result;

const PRESSES: [&str; 5] = ["click", "dblclick", "mousedown", "mouseup", "pointerdown"];
/// Past this many elements, looking for a root in the page's markup is quicker than asking of each.
const FEW_HOSTS: usize = 150;
/// Each takes a call. A page with more has the rest found by later reads.
const MAX_NEW_LISTENERS: usize = 3000;

#[derive(Deserialize)]
struct Listeners {
    listeners: Vec<Listener>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listener {
    r#type: String,
    backend_node_id: Option<u64>,
}

/// Tells the script about the elements that are new to it, of which `hosts` could have a closed
/// root. True if a read would now differ.
pub async fn examine(session: &Session, document: &Document, hosts: usize) -> Result<bool> {
    let root = document.root.get_or_try_init(|| find_root(session, document)).await?;
    let (roots, listeners) = tokio::join!(
        closed_roots(session, document, root, hosts),
        new_listeners(session, document, root)
    );
    let (roots, listeners) = (roots?, listeners.unwrap_or_default());
    let mut differs = false;
    for root in resolve(session, document, &roots).await {
        differs |= invoke::<Ignored>(session, document, "adoptRoot", json!([root]), json!({}))
            .await
            .is_ok();
    }
    if !listeners.is_empty() {
        let nodes = resolve(session, document, &listeners).await.into();
        let adopted = invoke::<bool>(session, document, "adoptListeners", nodes, json!({})).await?;
        differs |= adopted.result.value == Some(true);
        document.listeners.lock().extend(listeners);
    }
    release_scratch(session, document);
    Ok(differs)
}

/// The document as the page's own world has it. Asked for the listeners under one of ours, Chromium
/// compiles the page's inline handlers for the wrong world, and later crashes.
async fn find_root(session: &Session, document: &Document) -> Result<String> {
    let call = |method, request| session.call::<Value>(&document.session, method, request);
    let request =
        json!({"expression": "document", "contextId": document.context, "objectGroup": SCRATCH});
    let ours = call("Runtime.evaluate", request).await?;
    let node = call("DOM.describeNode", json!({"objectId": ours["result"]["objectId"]})).await?;
    // With an object group, each listener would come with a reference to its function.
    let theirs =
        call("DOM.resolveNode", json!({"backendNodeId": node["node"]["backendNodeId"]})).await?;
    Ok(theirs["object"]["objectId"].as_str().unwrap_or_default().into())
}

async fn closed_roots(
    session: &Session,
    document: &Document,
    root: &str,
    hosts: usize,
) -> Result<Vec<u64>> {
    let wants_hosts = hosts <= FEW_HOSTS || {
        let request = json!({"objectId": root, "includeShadowDOM": true});
        let markup =
            session.call::<Box<RawValue>>(&document.session, "DOM.getOuterHTML", request).await?;
        markup.get().contains(r#"shadowrootmode=\"closed\""#)
    };
    let parameters = json!({"includeShadowTree": "none", "maxNodeDepth": 0});
    let deeply = json!({"serializationOptions": {"serialization": "deep", "maxDepth": 1, "additionalParameters": parameters}});
    let arguments = json!([{"value": wants_hosts}]);
    let taken = invoke::<Ignored>(session, document, "takeUnexamined", arguments, deeply).await?;
    let hosts = taken.result.deep_serialized_value.unwrap_or_default();
    let root_of = |host: &Value| host["value"]["shadowRoot"]["value"]["backendNodeId"].as_u64();
    Ok(hosts["value"].as_array().into_iter().flatten().filter_map(root_of).collect())
}

async fn new_listeners(session: &Session, document: &Document, root: &str) -> Result<Vec<u64>> {
    // Piercing reaches shadow roots, but also frames, whose nodes would be of no use to their own
    // script once this one had been given them.
    let pierce = !session.page.borrow().has_local_frames();
    let request = json!({"objectId": root, "depth": -1, "pierce": pierce});
    let found: Listeners =
        session.call(&document.session, "DOMDebugger.getEventListeners", request).await?;
    let presses = found.listeners.into_iter().filter(|it| PRESSES.contains(&&*it.r#type));
    let known = document.listeners.lock();
    let mut ids: Vec<_> =
        presses.filter_map(|it| it.backend_node_id).filter(|id| !known.contains(id)).collect();
    ids.dedup();
    ids.truncate(MAX_NEW_LISTENERS);
    Ok(ids)
}

/// The nodes as arguments for the script.
async fn resolve(session: &Session, document: &Document, ids: &[u64]) -> Vec<Value> {
    let resolving = ids.iter().map(|id| {
        let request = json!({"backendNodeId": id, "executionContextId": document.context, "objectGroup": SCRATCH});
        session.call::<Value>(&document.session, "DOM.resolveNode", request)
    });
    let resolved = join_all(resolving.collect::<Vec<_>>()).await.into_iter().flatten();
    resolved.filter_map(|node| Some(json!({"objectId": node["object"].get("objectId")?}))).collect()
}
