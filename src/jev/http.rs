//! Posting JSON to a model provider, and naming what went wrong.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use backon::{ExponentialBuilder, Retryable};
use reqwest::header::HeaderMap;
use secrecy::ExposeSecret;
use serde_json::Value;
use tokio::sync::OnceCell;

use crate::failure::{Cause, Failure, Result, fault};
use crate::settings::Endpoint;
use crate::ui::text::{excerpt, quote_short};

const MAX_RESPONSE_BYTES: usize = 8 << 20;
const KEEP_WARM: Duration = Duration::from_secs(300);
/// As many as TypeSafe's own SDKs make. A model request sends no input, so it is safe to repeat.
const RETRIES: usize = 2;

#[derive(Debug, Clone, Copy)]
pub struct RetryPolicy {
    /// For one attempt.
    pub timeout: Duration,
    /// No attempt begins later than this after the first.
    pub budget: Duration,
    /// A server that gave no answer is tried again, as one that said it was busy always is.
    pub retries_silence: bool,
}

impl RetryPolicy {
    /// Inside `js`, where the calling agent is waiting and can try something else.
    pub const INTERACTIVE: Self = Self {
        timeout: Duration::from_secs(8),
        budget: Duration::from_secs(10),
        retries_silence: false,
    };
    pub const UNATTENDED: Self = Self {
        timeout: Duration::from_secs(10),
        budget: Duration::from_secs(30),
        retries_silence: true,
    };

    fn retries(&self, cause: Cause) -> bool {
        match cause {
            Cause::ModelUnavailable | Cause::RateLimited => true,
            Cause::ModelTimeout | Cause::ModelUnreachable => self.retries_silence,
            _ => false,
        }
    }
}

pub struct Provider {
    pub endpoint: Endpoint,
    policy: RetryPolicy,
    client: OnceCell<reqwest::Client>,
}

struct FailedAttempt {
    error: Failure,
    retry_after: Option<Duration>,
}

impl From<Failure> for FailedAttempt {
    fn from(error: Failure) -> Self {
        Self { error, retry_after: None }
    }
}

impl Provider {
    pub fn new(endpoint: Endpoint, policy: RetryPolicy) -> Self {
        Self { endpoint, policy, client: OnceCell::new() }
    }

    async fn client(&self) -> Result<&reqwest::Client> {
        // A redirect would carry page text, and perhaps the key, somewhere else.
        let builder = reqwest::Client::builder()
            .user_agent(concat!("jev-bot/", env!("CARGO_PKG_VERSION")))
            .redirect(reqwest::redirect::Policy::none())
            .pool_idle_timeout(KEEP_WARM)
            .http2_keep_alive_interval(Duration::from_secs(25))
            .http2_keep_alive_while_idle(true);
        // Loading the system's certificates blocks for tens of milliseconds.
        let build = || async {
            tokio::task::spawn_blocking(|| builder.build().ok()).await.ok().flatten().ok_or(())
        };
        let client = self.client.get_or_try_init(build).await;
        client.map_err(|()| {
            fault!(
                ModelUnreachable,
                "HTTPS cannot be set up. Check the system's root certificates."
            )
        })
    }

    /// Opens the connection ahead of need. The request carries no key and no content.
    pub async fn warm(&self) {
        if let Ok(client) = self.client().await {
            let _ =
                client.head(self.endpoint.url.clone()).timeout(self.policy.timeout).send().await;
        }
    }

    pub async fn post(&self, mut body: Value) -> Result<Value> {
        body["model"] = self.endpoint.model.as_str().into();
        let backoff = ExponentialBuilder::new()
            .with_min_delay(Duration::from_millis(500))
            .with_max_delay(Duration::from_secs(5))
            .with_max_times(RETRIES)
            .with_jitter();
        let (started, earlier) = (Instant::now(), AtomicUsize::new(0));
        let attempts = (|| self.attempt(&body, earlier.fetch_add(1, Ordering::Relaxed)))
            .retry(backoff)
            .when(|failure| self.policy.retries(failure.error.cause))
            .adjust(|failure, delay| {
                let delay = delay.map(|delay| failure.retry_after.unwrap_or(delay));
                delay.filter(|delay| *delay <= self.policy.budget.saturating_sub(started.elapsed()))
            });
        attempts.await.map_err(|failure| failure.error)
    }

    async fn attempt(&self, body: &Value, earlier: usize) -> Result<Value, FailedAttempt> {
        let Endpoint { provider, url, key, .. } = &self.endpoint;
        let mut request = self.client().await?.post(url.clone());
        if !key.expose_secret().is_empty() {
            request = request.bearer_auth(key.expose_secret());
        }
        if earlier > 0 {
            request = request.header("x-typesafe-retry-count", earlier);
        }
        let mut response = request
            .json(body)
            .timeout(self.policy.timeout)
            .send()
            .await
            .map_err(|error| self.transport_error(&error))?;
        let mut bytes = Vec::new();
        while let Some(chunk) =
            response.chunk().await.map_err(|error| self.transport_error(&error))?
        {
            bytes.extend(chunk);
            if bytes.len() > MAX_RESPONSE_BYTES {
                return Err(fault!(
                    BadResponse,
                    "{provider}'s response is over the limit of 8 MB. Check its base URL."
                )
                .into());
            }
        }
        let parsed = serde_json::from_slice::<Value>(&bytes);
        let status = match (response.status().as_u16(), &parsed) {
            // OpenRouter reports a failure during generation with status 200.
            (200, Ok(body)) if body["error"].is_object() => {
                body["error"]["code"].as_u64().map_or(502, |code| code as u16)
            }
            (200, _) => {
                return Ok(parsed.map_err(|_| {
                    fault!(
                        BadResponse,
                        "{provider}'s response is not JSON. Check its base URL, or try again."
                    )
                })?);
            }
            (status, _) => status,
        };
        let retry_after = retry_after(response.headers());
        let mut error =
            self.status_error(status, &parsed.unwrap_or_default(), retry_after.is_some());
        let id = response.headers().get("x-typesafe-request-id").and_then(|id| id.to_str().ok());
        if let Some(id) = id {
            error.message += &format!(" The request's id is {}.", quote_short(id, 80));
        }
        Err(FailedAttempt { error, retry_after })
    }

    fn transport_error(&self, error: &reqwest::Error) -> Failure {
        let provider = self.endpoint.provider;
        if error.is_timeout() {
            return fault!(
                ModelTimeout,
                "{provider} did not answer within {} seconds. Try again.",
                self.policy.timeout.as_secs()
            );
        }
        let cause =
            std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source())
                .last();
        let cause = cause.map(|cause| excerpt(&cause.to_string())).unwrap_or_default();
        fault!(
            ModelUnreachable,
            "{provider} could not be reached ({cause}). Check the network and its base URL."
        )
    }

    fn status_error(&self, status: u16, body: &Value, may_return: bool) -> Failure {
        let Endpoint { provider, key_variable, model, .. } = &self.endpoint;
        // Never `detail[].input`, which echoes the request.
        let places = [
            "/error",
            "/error/message",
            "/message",
            "/detail",
            "/detail/message",
            "/detail/0/msg",
            "/detail/error_type",
        ];
        let said = places
            .iter()
            .find_map(|place| body.pointer(place)?.as_str())
            .unwrap_or("no reason given");
        let said = match self.endpoint.key.expose_secret() {
            "" => excerpt(said),
            key => excerpt(&said.replace(key, crate::ui::MASK)),
        };
        match status {
            // The firewall in front of TypeSafe takes text such as a shell command for an attack.
            403 if body.is_null() => fault!(
                ContentBlocked,
                "{provider}'s firewall turned the request away (403), most likely for text that is on screen."
            ),
            401 | 403 => fault!(
                Unauthorized,
                "{provider} rejected the key or the request ({status}: {said}). Check {key_variable} in the env file."
            ),
            // OpenRouter sets credit aside for each request under way, and then says when to come back.
            402 if may_return => fault!(
                RateLimited,
                "{provider} has too many requests under way for the credit that is left (402). Wait a moment and try again."
            ),
            402 => fault!(
                Unauthorized,
                "{provider} reports no credit left (402). Add credit to the account."
            ),
            429 => fault!(
                RateLimited,
                "{provider}'s rate limit was reached (429). Wait a moment and try again."
            ),
            408 | 500.. => fault!(
                ModelUnavailable,
                "{provider} is overloaded or down ({status}). Try again shortly."
            ),
            _ if status == 413 || said.contains("max_tokens_exceeded") => {
                fault!(
                    ModelRejected,
                    "The request was too large for {provider} ({status}). Offer it less at once."
                )
            }
            300..=399 | 404 => fault!(
                ModelRejected,
                "{provider} has no such endpoint or model ({status}: {said}). Check its base URL and the model \"{model}\"."
            ),
            _ => fault!(
                ModelRejected,
                "{provider} rejected the request ({status}: {said}). Check the model \"{model}\"."
            ),
        }
    }
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = |name| headers.get(name)?.to_str().ok();
    let number = |name| text(name)?.parse::<f64>().ok();
    let date = || {
        Some(
            jiff::fmt::rfc2822::parse(text("retry-after")?)
                .ok()?
                .timestamp()
                .duration_since(jiff::Timestamp::now())
                .as_secs_f64(),
        )
    };
    let seconds = number("retry-after-ms")
        .map(|ms| ms / 1000.0)
        .or_else(|| number("retry-after"))
        .or_else(date)?;
    Duration::try_from_secs_f64(seconds).ok()
}
