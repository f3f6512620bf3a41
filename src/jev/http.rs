//! Posting JSON to a model provider, and naming what went wrong.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use reqwest::header::HeaderMap;
use secrecy::ExposeSecret;
use serde_json::Value;
use tokio::sync::OnceCell;

use crate::failure::{Cause, Failure, Result, fault};
use crate::settings::Endpoint;
use crate::ui::text::excerpt;

const MAX_RESPONSE_BYTES: usize = 8 << 20;
const KEEP_WARM: Duration = Duration::from_secs(300);
const MAX_RETRY_AFTER: Duration = Duration::from_secs(60);

/// How long one attempt may take, and how many more are made.
#[derive(Debug, Clone, Copy)]
pub struct RetryPolicy {
    pub timeout: Duration,
    pub retries: usize,
}

impl RetryPolicy {
    /// Inside `js`, where the calling agent decides what to try next.
    pub const INTERACTIVE: Self = Self { timeout: Duration::from_secs(8), retries: 0 };
    /// As TypeSafe's own SDKs do.
    pub const UNATTENDED: Self = Self { timeout: Duration::from_secs(10), retries: 2 };
}

pub struct Provider {
    pub endpoint: Endpoint,
    policy: RetryPolicy,
    client: OnceCell<reqwest::Client>,
}

struct FailedAttempt {
    error: Failure,
    transient: bool,
    retry_after: Option<Duration>,
}

impl From<Failure> for FailedAttempt {
    fn from(error: Failure) -> Self {
        let transient = matches!(
            error.cause,
            Cause::ModelTimeout
                | Cause::ModelUnreachable
                | Cause::ModelUnavailable
                | Cause::RateLimited
        );
        Self { error, transient, retry_after: None }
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
            .with_max_times(self.policy.retries)
            .with_jitter();
        let attempts = (|| self.attempt(&body))
            .retry(backoff)
            .when(|failure| failure.transient)
            .adjust(|failure, delay| delay.map(|delay| failure.retry_after.unwrap_or(delay)));
        attempts.await.map_err(|failure| failure.error)
    }

    async fn attempt(&self, body: &Value) -> Result<Value, FailedAttempt> {
        let Endpoint { provider, url, key, .. } = &self.endpoint;
        let request = self.client().await?.post(url.clone()).bearer_auth(key.expose_secret());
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
        let error = self.status_error(status, &parsed.unwrap_or_default());
        Err(FailedAttempt { retry_after: retry_after(response.headers()), ..error.into() })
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

    fn status_error(&self, status: u16, body: &Value) -> Failure {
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
        let said = excerpt(&said.replace(self.endpoint.key.expose_secret(), crate::ui::MASK));
        match status {
            401 | 403 => fault!(
                Unauthorized,
                "{provider} rejected the key or the request ({status}). Check {key_variable} in the env file."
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
                "{provider} has no such endpoint or model ({status}). Check its base URL and the model \"{model}\"."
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
    Duration::try_from_secs_f64(seconds).ok().filter(|wait| *wait <= MAX_RETRY_AFTER)
}
