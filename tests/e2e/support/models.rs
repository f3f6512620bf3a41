//! Scripted stand-ins for Jev and OpenRouter, on loopback.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Map, Value, json};
use wiremock::matchers::{method, path};
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

use super::{RUNTIME, Setup};

/// For the question with this id, choose the option whose key is, or whose description holds,
/// this text. For a yes-or-no question the text is the probability. "@0.4" at the end sets the
/// probability of a choice. An id that starts with a quote stands for each question about a field
/// whose description holds it.
pub type Pick = (&'static str, &'static str);

/// A valid response. Questions with no pick are declined.
pub fn answer(request: &Value, picks: &[Pick]) -> Value {
    let answer_one = |(id, question): (&String, &Value)| {
        let field = question["instructions"]["question"]["field"].to_string().replace("\\\"", "'");
        let wanted = picks.iter().find(|(name, _)| {
            (name.starts_with('\'') && field.contains(name))
                || id.split("__").next() == Some(name)
                || name.strip_suffix('*').is_some_and(|start| id.starts_with(start))
        });
        let wanted = wanted.map_or("none", |(_, text)| text);
        let Some(options) =
            question["criteria"].as_object().filter(|_| question["type"] == "choice")
        else {
            return (id.clone(), json!({"type": "noul", "noul": wanted.parse().unwrap_or(0.0)}));
        };
        assert!((1..=255).contains(&options.len()), "{id} has {} options", options.len());
        let split = wanted.rsplit_once('@').and_then(|(text, p)| Some((text, p.parse().ok()?)));
        let (wanted, p) = split.unwrap_or((wanted, 0.96));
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

struct Script {
    turns: Vec<Vec<Pick>>,
    steps: AtomicUsize,
}

impl Script {
    fn new(turns: &[&[Pick]]) -> Self {
        Self { turns: turns.iter().map(|turn| turn.to_vec()).collect(), steps: 0.into() }
    }

    fn answer(&self, request: &Value) -> Value {
        let is_step = usize::from(request["questions"]["operation"].is_object());
        let step = self.steps.fetch_add(is_step, Ordering::SeqCst) + is_step;
        let turn = &self.turns[step.clamp(1, self.turns.len()) - 1];
        answer(request, &[&turn[..], &[("verdict", "passed")]].concat())
    }
}

fn completion(content: Value, finish_reason: &str) -> ResponseTemplate {
    let choice =
        json!({"finish_reason": finish_reason, "message": {"content": content.to_string()}});
    let usage = json!({"prompt_tokens": 210, "completion_tokens": 40});
    ResponseTemplate::new(200)
        .set_body_json(json!({"model": "scripted", "choices": [choice], "usage": usage}))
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
        let script = Script::new(turns);
        self.jev(move |request| ResponseTemplate::new(200).set_body_json(script.answer(request)))
    }

    /// `reply` gets the schema's name, and gives the content and the finish reason.
    pub fn chat(
        &self,
        reply: impl Fn(&str) -> (Value, &'static str) + Send + Sync + 'static,
    ) -> &Self {
        self.on("/v1/chat/completions", move |request| {
            let (content, finish_reason) =
                reply(request["response_format"]["json_schema"]["name"].as_str().unwrap());
            completion(content, finish_reason)
        })
    }

    /// A chat model that answers Jev's questions: each step with the next of `turns`.
    pub fn chat_script(&self, turns: &[&[Pick]]) -> &Self {
        let script = Script::new(turns);
        self.on("/v1/chat/completions", move |request| {
            let asked = request["messages"][1]["content"].as_str().unwrap().parse().unwrap();
            let answers = script.answer(&asked)["answers"].as_object().unwrap().clone();
            let plain = |(id, it): (String, Value)| {
                (id, it["noul"].as_f64().map_or(it["choice"].clone(), |yes| (yes > 0.5).into()))
            };
            completion(answers.into_iter().map(plain).collect(), "stop")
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
