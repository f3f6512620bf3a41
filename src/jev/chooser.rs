//! The seam between our questions and whatever answers them.

use async_trait::async_trait;
use serde_json::Value;

use super::http::Provider;
use super::question::Request;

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
