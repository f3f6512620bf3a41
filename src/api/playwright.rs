//! The methods of `tab.playwright` itself.

use std::time::Duration;

use serde_json::{Value, json};

use super::args::Args;
use super::context::Context;
use super::loading::Arrival;
use super::methods::PageMethod;
use super::options::{ArrivalOptions, LoadOptions, LocatorOptions};
use super::render::render_whole;
use crate::executor::{Awaited, Occurrence};
use crate::failure::{Result, bail};

const EVENT_WAIT: Duration = Duration::from_secs(20);

/// Playwright's names for methods that a tab has itself.
pub const OF_PAGE: &[(&str, &str)] = &[
    ("evaluate", "evaluate"),
    ("goto", "goto"),
    ("goBack", "back"),
    ("goForward", "forward"),
    ("reload", "reload"),
    ("url", "url"),
    ("title", "title"),
    ("screenshot", "screenshot"),
    ("pdf", "pdf"),
    ("setViewportSize", "setViewportSize"),
    ("close", "close"),
];
pub const OF_KEYBOARD: &[(&str, &str)] =
    &[("press", "pressKey"), ("type", "typeText"), ("insertText", "typeText")];

impl Context<'_> {
    pub async fn page(&mut self, method: PageMethod, mut args: Args) -> Result<Value> {
        let arrival = match method {
            PageMethod::DomSnapshot => {
                let view = self.view()?;
                let snapshot = view.survey().await?;
                view.resume();
                return Ok(render_whole(&snapshot, None).into());
            }
            PageMethod::WaitForEvent => return self.wait_for_event(args).await,
            PageMethod::WaitForTimeout => unreachable!("the prelude has its own timers"),
            PageMethod::WaitForLoadState => {
                let first = if args.peek(0).is_object() { None } else { args.optional("state")? };
                let LoadOptions { state, timeout_ms } = args.options()?;
                Arrival { stage: first.or(state), timeout_ms, ..Arrival::default() }
            }
            PageMethod::WaitForUrl | PageMethod::ExpectNavigation => {
                let is_elsewhere = method == PageMethod::ExpectNavigation;
                let first = if is_elsewhere { None } else { Some(args.required("URL")?) };
                let ArrivalOptions { url, wait_until, timeout_ms } = args.options()?;
                Arrival { url: first.or(url), stage: wait_until, is_elsewhere, timeout_ms }
            }
        };
        self.await_arrival(arrival).await
    }

    async fn wait_for_event(&mut self, mut args: Args) -> Result<Value> {
        let (event, what) = match &*args.text("event")? {
            "download" => (Awaited::Download, "No download had finished"),
            "filechooser" => (Awaited::FileChooser, "No file chooser had opened"),
            _ => bail!(
                Unsupported,
                "The events are download, filechooser and popup. For others, use tab.getJsDialog(), tab.dev.logs() or tab.dev.requests()."
            ),
        };
        let LocatorOptions { timeout_ms, .. } = args.options()?;
        let limit = self.call.time_to_wait(timeout_ms, EVENT_WAIT);
        let occurring = self.view()?.expect(event).await?;
        let Ok(occurred) = self.stand_aside(tokio::time::timeout(limit, occurring)).await? else {
            bail!(
                Timeout,
                "{what} after {} ms. Begin the wait before the input that causes it.",
                limit.as_millis()
            );
        };
        Ok(match occurred? {
            Occurrence::FileChooser { id, is_multiple } => {
                json!({"id": id, "isMultiple": is_multiple})
            }
            Occurrence::Downloaded(path) => {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                json!({"path": path.to_string_lossy(), "name": name})
            }
        })
    }
}
