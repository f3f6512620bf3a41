//! Asking Jev: masking on the way out, validation on the way in, and the cost of both.

use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::answer::{self, Answer, Answers};
use super::chat::Chat;
use super::chooser::Chooser;
use super::http::{Provider, RetryPolicy};
use super::question::Request;
use super::record::{Consultation, Exchange, Usage};
use crate::failure::{Failure, Result, bail};
use crate::settings::{Endpoint, Settings};
use crate::sync::Lock;
use crate::ui::{Masker, Outside};

const WARM_EVERY: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct Jev {
    chooser: Option<Arc<dyn Chooser>>,
    is_chat: bool,
    masker: Masker,
    debug: bool,
    warmed_at: Arc<Lock<Option<Instant>>>,
}

impl Jev {
    /// Uses `chooser`, or else the configured provider.
    pub fn new(
        settings: &Settings,
        chooser: Option<Arc<dyn Chooser>>,
        policy: RetryPolicy,
        masker: Masker,
    ) -> Self {
        let is_chat = chooser.is_none() && settings.chat_decides;
        let configured = || -> Option<Arc<dyn Chooser>> {
            Some(match is_chat {
                true => Arc::new(Chat::new(settings.chat.clone()?)),
                false => Arc::new(Provider::new(settings.jev.clone()?, policy)),
            })
        };
        Self {
            chooser: chooser.or_else(configured),
            is_chat,
            masker,
            debug: settings.debug,
            warmed_at: Arc::default(),
        }
    }

    /// One that has this chat model answer in Jev's place.
    pub fn by_chat(&self, endpoint: Endpoint) -> Self {
        Self { chooser: Some(Arc::new(Chat::new(endpoint))), is_chat: true, ..self.clone() }
    }

    /// A chat model's answers have no probabilities, and are taken as they come.
    pub fn is_chat(&self) -> bool {
        self.is_chat
    }

    /// Connects in the background, so that the first question does not pay for TLS.
    pub fn warm(&self) {
        let mut warmed_at = self.warmed_at.lock();
        if let Some(chooser) =
            self.chooser.clone().filter(|_| warmed_at.is_none_or(|at| at.elapsed() > WARM_EVERY))
        {
            *warmed_at = Some(Instant::now());
            tokio::spawn(async move { chooser.warm().await });
        }
    }

    pub(super) async fn ask(
        &self,
        mut request: Request,
        record: &Lock<Consultation>,
    ) -> Result<Answers> {
        let Some(chooser) = &self.chooser else {
            bail!(NoKey, "This needs Jev, which has no key. Set TYPESAFE_API_KEY in the env file.");
        };
        request.recheck(&self.masker);
        self.charge(record, Usage { requests: 1, ..Usage::default() }, 0.0);
        let started = Instant::now();
        let result = chooser
            .choose(&request)
            .await
            .map_err(|error| self.masker.mask(Outside::new(Failure::from(error))));
        let ms = started.elapsed().as_millis();

        let answers = result
            .as_ref()
            .map_err(Clone::clone)
            .and_then(|response| answer::validate(&request, response, self.is_chat.into()));
        let mut response = result
            .unwrap_or_else(|error| serde_json::json!({"error": crate::error::Error::from(error)}));
        let tokens = |kind| response["usage"][kind].as_u64().unwrap_or(0);
        let usage = Usage {
            requests: 0,
            input_tokens: tokens("input_tokens"),
            output_tokens: tokens("output_tokens"),
        };
        self.charge(record, usage, response["usage"]["cost"].as_f64().unwrap_or(0.0));
        if self.debug {
            // Unlike `eprintln!`, this does not panic when the stream is closed.
            let _ = writeln!(
                std::io::stderr(),
                "{}",
                debug_report(&request, answers.as_ref().ok(), ms)
            );
        }
        self.masker.recheck(&mut response);
        record.lock().exchanges.push(Exchange { request, response, ms });
        answers
    }

    fn charge(&self, record: &Lock<Consultation>, usage: Usage, cost: f64) {
        let mut record = record.lock();
        if self.is_chat {
            record.chat_usage += usage;
            record.chat_cost += cost;
        } else {
            record.usage += usage;
        }
    }
}

fn debug_report(request: &Request, answers: Option<&Answers>, ms: u128) -> String {
    let lines = request.questions.keys().filter_map(|id| {
        Some(match answers?.get(id)?.as_ref().ok()? {
            Answer::Noul(yes) => format!("\n  {id}: yes {yes:.2}"),
            Answer::Choice(choice) => {
                let leaders: Vec<_> =
                    choice.ranking.iter().take(4).map(|(key, p)| format!("{key} {p:.2}")).collect();
                let told = if leaders.is_empty() { choice.key.clone() } else { leaders.join(", ") };
                format!("\n  {id}: {told}")
            }
        })
    });
    format!("jev: {} questions in {ms} ms{}", request.questions.len(), lines.collect::<String>())
}
