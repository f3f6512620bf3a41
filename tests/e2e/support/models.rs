//! Scripted stand-ins for Jev and OpenRouter, on loopback.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Map, Value, json};
use wiremock::matchers::{method, path};
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

use super::{RUNTIME, Setup};

/// For the question with this id, choose the option whose key is, or whose description holds,
/// this text. For a yes-or-no question the text is the probability. "@0.4" at the end sets the
/// probability of a choice.
pub type Pick = (&'static str, &'static str);

/// A valid response. Questions with no pick are declined.
pub fn answer(request: &Value, picks: &[Pick]) -> Value {
    let answer_one = |(id, question): (&String, &Value)| {
        let wanted = picks.iter().find(|(name, _)| {
            id.split("__").next() == Some(name)
                || name.strip_suffix('*').is_some_and(|start| id.starts_with(start))
        });
        let wanted = wanted.map_or("none", |(_, text)| text);
        let Some(options) = question["criteria"].as_object() else {
            return (id.clone(), json!({"type": "noul", "noul": wanted.parse().unwrap_or(0.0)}));
        };
        assert!((1..=255).contains(&options.len()), "{id} has {} options", options.len());
        let (wanted, p) =
            wanted.split_once('@').map_or((wanted, 0.96), |(text, p)| (text, p.parse().unwrap()));
        let exactly =
            options.iter().find(|(key, description)| *key == wanted || *description == wanted);
        let described = || {
            options.iter().find(|(_, description)| {
                description.is_object()
                    && description.to_string().replace("\\\"", "'").contains(wanted)
            })
        };
        let choice = exactly.or_else(described).map_or("none", |(key, _)| key);
        let rest = (1.0 - p) / (options.len() - 1) as f64;
        let probabilities: Map<_, _> = options
            .keys()
            .map(|key| (key.clone(), json!(if key == choice { p } else { rest })))
            .collect();
        (
            id.clone(),
            json!({"type": "choice", "choice": choice, "confidence": 1, "probabilities": probabilities}),
        )
    };
    let answers: Map<_, _> =
        request["questions"].as_object().unwrap().iter().map(answer_one).collect();
    json!({"answers": answers, "usage": {"input_tokens": request.to_string().len() / 3, "output_tokens": 9}})
}

pub struct Models(MockServer);

impl Models {
    pub const KEY: &str = "jev-key-0123456789";
    pub const CHAT_KEY: &str = "chat-key-9876543210";

    pub fn new() -> Self {
        Self(RUNTIME.block_on(MockServer::builder().start()))
    }

    pub fn url(&self) -> String {
        self.0.uri()
    }

    pub fn for_jev(&self, setup: &Setup) -> Setup {
        setup.clone().with("TYPESAFE_API_KEY", Self::KEY).with("TYPESAFE_BASE_URL", self.url())
    }

    pub fn for_both(&self, setup: &Setup) -> Setup {
        self.for_jev(setup)
            .with("OPENROUTER_API_KEY", Self::CHAT_KEY)
            .with("OPENROUTER_BASE_URL", self.url())
    }

    /// Forgets every script and request.
    pub fn clear(&self) -> &Self {
        RUNTIME.block_on(self.0.reset());
        self
    }

    fn on(
        &self,
        route: &str,
        respond: impl Fn(&Value) -> ResponseTemplate + Send + Sync + 'static,
    ) -> &Self {
        let mock = Mock::given(method("POST"))
            .and(path(route))
            .respond_with(move |request: &Request| respond(&request.body_json().unwrap()));
        RUNTIME.block_on(mock.mount(&self.0));
        self
    }

    pub fn jev(
        &self,
        respond: impl Fn(&Value) -> ResponseTemplate + Send + Sync + 'static,
    ) -> &Self {
        self.on("/v1/systemone", respond)
    }

    /// Answers each step with the next of `turns`, and then with the last. A run passes.
    pub fn script(&self, turns: &[&[Pick]]) -> &Self {
        let (turns, steps): (Vec<Vec<Pick>>, _) =
            (turns.iter().map(|turn| turn.to_vec()).collect(), AtomicUsize::new(0));
        self.jev(move |request| {
            let is_step = usize::from(request["questions"]["operation"].is_object());
            let turn =
                (steps.fetch_add(is_step, Ordering::SeqCst) + is_step).clamp(1, turns.len()) - 1;
            ResponseTemplate::new(200).set_body_json(answer(
                request,
                &[&turns[turn][..], &[("verdict", "passed")]].concat(),
            ))
        })
    }

    /// `reply` gets the schema's name, and gives the content and the finish reason.
    pub fn chat(
        &self,
        reply: impl Fn(&str) -> (Value, &'static str) + Send + Sync + 'static,
    ) -> &Self {
        self.on("/v1/chat/completions", move |request| {
            let (content, finish_reason) = reply(request["response_format"]["json_schema"]["name"].as_str().unwrap());
            let choice = json!({"finish_reason": finish_reason, "message": {"content": content.to_string()}});
            ResponseTemplate::new(200).set_body_json(json!({"model": "scripted", "choices": [choice], "usage": {"prompt_tokens": 210, "completion_tokens": 40}}))
        })
    }

    pub fn posts(&self) -> Vec<Request> {
        RUNTIME
            .block_on(self.0.received_requests())
            .unwrap()
            .into_iter()
            .filter(|request| request.method == "POST")
            .collect()
    }

    pub fn bodies(&self) -> Vec<Value> {
        self.posts().iter().map(|request| request.body_json().unwrap()).collect()
    }

    /// Everything that was sent, as one text.
    pub fn transcript(&self) -> String {
        Value::from(self.bodies()).to_string()
    }
}
