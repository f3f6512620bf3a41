//! Running a caller's script in a page, and answering the dialogs that a page's scripts open.

use futures::future::try_join_all;
use serde_json::{Value, json};

use super::connection::{Ignored, Undo};
use super::passwords::learn_passwords;
use super::script::{self, invoke};
use super::session::{Session, interruption, receipt_after};
use super::settle::{self, Change};
use crate::command::{Delivery, Receipt, Script, or_refuse, refuse};
use crate::failure::{Result, bail, fault};
use crate::ui::{Element, Outside};

/// Its exports are `apply` and `encode`.
const HELPERS: &str = concat!("(() => {", include_str!("bundles/result.js"), "return exported})()");
const OBJECT_GROUP: &str = "evaluate";

/// Runs a script among the page's own. The output is what `page/result.js` makes of its value.
pub async fn evaluate(session: &Session, script: &Script, elements: &[Element]) -> Delivery {
    or_refuse!(settle::settle(session).await);
    or_refuse!(session.ensure_usable());
    let place = or_refuse!(Place::of(session, elements).await);
    settle::expect_change(session, Change::Input);
    let ((), reply) = tokio::join!(learn_passwords(session), place.run(script));
    let mut reply = match reply {
        Ok(reply) => reply,
        Err(failure) => return receipt_after(failure).into(),
    };
    let Some(thrown) = reply["exceptionDetails"].as_object().map(|details| &details["exception"])
    else {
        let output = reply["result"].get_mut("value").map(Value::take);
        return Receipt { output, ..Receipt::confirmed() }.into();
    };
    let said = thrown["description"].as_str().map_or_else(
        || thrown["value"].to_string(),
        |text| text.lines().next().unwrap_or_default().into(),
    );
    Receipt::sent()
        .despite(fault!(
            InvalidArgument,
            "The page threw: {}",
            session.link.events.masker.excerpt(Outside::new(said))
        ))
        .into()
}

/// The frame that a script runs in, and its elements as the page's own world has them.
struct Place<'a> {
    tab: &'a Session,
    session: String,
    nodes: Vec<Value>,
    _release: Undo,
}

impl<'a> Place<'a> {
    async fn of(tab: &'a Session, elements: &[Element]) -> Result<Self> {
        let found = elements.iter().map(|element| script::find(tab, element));
        let (documents, ids): (Vec<_>, Vec<_>) = found.collect::<Result<_>>()?;
        let session = documents.first().map_or(&tab.id, |document| &document.session).clone();
        let group = json!({"objectGroup": OBJECT_GROUP});
        let release = tab.link.connection.undo(&session, "Runtime.releaseObjectGroup", group);
        let mut place = Self { tab, session, nodes: Vec::new(), _release: release };
        let Some(document) = documents.first() else { return Ok(place) };
        if documents.iter().any(|other| other.key != document.key) {
            bail!(
                InvalidArgument,
                "A script's elements must all be in one frame, so it was not run."
            );
        }
        let deeply = json!({"serializationOptions": {"serialization": "deep", "maxDepth": 1}});
        let ours =
            invoke::<Ignored>(tab, document, "nodes", json!([{"value": ids}]), deeply).await?;
        script::release_scratch(tab, document);
        let ours = ours.result.deep_serialized_value.unwrap_or_default();
        let ours = ours["value"].as_array().map_or(&[][..], Vec::as_slice);
        // A node that comes twice is described only the first time.
        let described = |node: &Value| {
            let is_same = |other: &&Value| {
                other["weakLocalObjectReference"] == node["weakLocalObjectReference"]
            };
            let first = node.get("value").or_else(|| ours.iter().find(is_same)?.get("value"))?;
            first["backendNodeId"].as_u64()
        };
        let Some(ids) = ours
            .iter()
            .map(described)
            .collect::<Option<Vec<_>>>()
            .filter(|it| it.len() == ids.len())
        else {
            bail!(Stale, "One of the script's elements is gone or has changed, so it was not run.");
        };
        let resolving =
            ids.into_iter().map(|id| place.call("DOM.resolveNode", json!({"backendNodeId": id})));
        let theirs = try_join_all(resolving.collect::<Vec<_>>()).await?;
        place.nodes =
            theirs.iter().map(|node| json!({"objectId": node["object"]["objectId"]})).collect();
        Ok(place)
    }

    fn call(
        &self,
        method: &'static str,
        mut params: Value,
    ) -> impl Future<Output = Result<Value>> + use<'a> {
        params["objectGroup"] = OBJECT_GROUP.into();
        self.tab.call(&self.session, method, params)
    }

    /// Calls `body` as a function of `values`, with `object` as its `this`.
    async fn call_on(&self, object: &Value, body: &str, values: &[Value]) -> Result<Value> {
        let request = json!({
            "objectId": object["objectId"], "arguments": values, "awaitPromise": true, "returnByValue": true,
            "functionDeclaration": format!("function (...values) {{ return {body} }}"),
        });
        self.call("Runtime.callFunctionOn", request).await
    }

    async fn run(&self, script: &Script) -> Result<Value> {
        let source = script.source.trim().trim_end_matches(';');
        // As a statement, a function with no name is a syntax error.
        let head: String =
            source.split('(').next().unwrap_or_default().split_whitespace().collect();
        if script.is_function || matches!(&*head, "function" | "asyncfunction") {
            return self.apply(source, script).await;
        }
        let request = json!({"expression": script.source, "awaitPromise": true});
        let reply = self.call("Runtime.evaluate", request).await?;
        let result = &reply["result"];
        // Only the text of a function is called, and not one that the source has merely assigned.
        let inner = source.strip_prefix('(').and_then(|it| it.strip_suffix(')')).map(str::trim);
        let own_text = result["description"].as_str().filter(|_| result["type"] == "function");
        if reply.get("exceptionDetails").is_some() {
            Ok(reply)
        } else if own_text.is_some_and(|text| text == source || Some(text) == inner) {
            self.apply(source, script).await
        } else if result.get("objectId").is_some() {
            self.call_on(result, &format!("{HELPERS}.encode(this)"), &[]).await
        } else if let Some(text) = result["unserializableValue"].as_str() {
            let request =
                json!({"expression": format!("{HELPERS}.encode({text})"), "returnByValue": true});
            self.call("Runtime.evaluate", request).await
        } else {
            Ok(
                json!({"result": {"value": result.get("value").map_or(json!([]), |it| json!([it]))}}),
            )
        }
    }

    async fn apply(&self, function: &str, script: &Script) -> Result<Value> {
        // As a string to parse, the arguments stay data: a literal could set __proto__.
        let arguments = Value::from(json!(script.arguments).to_string());
        let (key, single) = (Script::ELEMENT_KEY, script.elements.len());
        let call = |nodes| {
            format!("{HELPERS}.apply(({function}\n), {arguments}, {key:?}, {single}, {nodes})")
        };
        match self.nodes.first() {
            Some(node) => self.call_on(node, &call("values"), &self.nodes).await,
            None => {
                let request =
                    json!({"expression": call("[]"), "awaitPromise": true, "returnByValue": true});
                self.call("Runtime.evaluate", request).await
            }
        }
    }
}

pub async fn answer_dialog(session: &Session, accept: bool, text: Option<&str>) -> Delivery {
    let Some(dialog) = session.dialog() else { refuse!(NotFound, "No dialog is open.") };
    settle::expect_change(session, Change::Input);
    let answer = json!({"accept": accept, "promptText": text.unwrap_or(&dialog.default_text)});
    // The session's own calls end at once while a dialog is open.
    let answering =
        session.link.connection.call::<Ignored>(&session.id, "Page.handleJavaScriptDialog", answer);
    interruption(answering.await).unwrap_or_else(Receipt::sent).into()
}
