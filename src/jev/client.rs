//! Asking Jev: masking on the way out, validation on the way in, and the cost of both.

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use serde_json::Value;

use super::answer::{self, Answer};
use super::http::{Provider, RetryPolicy};
use super::question::Request;
use super::record::{Consultation, Exchange, Usage};
use crate::failure::{Failure, Result, bail};
use crate::settings::Settings;
use crate::sync::Lock;
use crate::ui::{Masker, Outside};

const WARM_EVERY: Duration = Duration::from_secs(120);

/// A System One service, or a replacement for one.
#[async_trait]
pub trait Chooser: Send + Sync {
    /// Returns the response's body. The caller validates it.
    async fn choose(&self, request: &Request) -> crate::error::Result<Value>;

    /// A hint that a request may soon follow.
    async fn warm(&self) {}
}

#[async_trait]
impl Chooser for Provider {
    async fn choose(&self, request: &Request) -> crate::error::Result<Value> {
        Ok(self.post(serde_json::to_value(request).expect("requests are plain data")).await?)
    }

    async fn warm(&self) {
        Provider::warm(self).await;
    }
}

#[derive(Clone)]
pub struct Jev {
    chooser: Option<Arc<dyn Chooser>>,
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
        let configured =
            || Some(Arc::new(Provider::new(settings.jev.clone()?, policy)) as Arc<dyn Chooser>);
        Self {
            chooser: chooser.or_else(configured),
            masker,
            debug: settings.debug,
            warmed_at: Arc::default(),
        }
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
    ) -> Result<HashMap<String, Answer>> {
        let Some(chooser) = &self.chooser else {
            bail!(NoKey, "This needs Jev, which has no key. Set TYPESAFE_API_KEY in the env file.");
        };
        request.recheck(&self.masker);
        record.lock().usage.requests += 1;
        let started = Instant::now();
        let result = chooser
            .choose(&request)
            .await
            .map_err(|error| self.masker.mask(Outside::new(Failure::from(error))));
        let ms = started.elapsed().as_millis();

        let answers = result
            .as_ref()
            .map_err(Clone::clone)
            .and_then(|response| answer::validate(&request, response));
        let mut response = result
            .unwrap_or_else(|error| serde_json::json!({"error": crate::error::Error::from(error)}));
        let tokens = |kind| response["usage"][kind].as_u64().unwrap_or(0);
        record.lock().usage += Usage {
            requests: 0,
            input_tokens: tokens("input_tokens"),
            output_tokens: tokens("output_tokens"),
        };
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
}

fn debug_report(request: &Request, answers: Option<&HashMap<String, Answer>>, ms: u128) -> String {
    let lines = request.questions.keys().filter_map(|id| {
        Some(match answers?.get(id)? {
            Answer::Noul(yes) => format!("\n  {id}: yes {yes:.2}"),
            Answer::Choice(choice) => {
                let leaders: Vec<_> =
                    choice.ranking.iter().take(4).map(|(key, p)| format!("{key} {p:.2}")).collect();
                format!("\n  {id}: {}", leaders.join(", "))
            }
        })
    });
    format!("jev: {} questions in {ms} ms{}", request.questions.len(), lines.collect::<String>())
}
