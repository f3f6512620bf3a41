//! Reading an app or tab.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::args::{self, Args};
use super::methods::ReadMethod;
use super::{Context, Handle, Turn, bytes};
use crate::error::{Result, bail};
use crate::surface::Capture;
use crate::ui::{Display, Element, Selector, Snapshot, Visibility, render_whole};

const DEFAULT_WAIT: Duration = Duration::from_secs(5);
/// A wait ends this long before its call would, so that the variables survive.
const DEADLINE_MARGIN: Duration = Duration::from_millis(500);

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
struct ReadOptions {
    emit: Option<bool>,
    disable_diffing: bool,
    query: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
struct WaitOptions {
    gone: bool,
    timeout_ms: Option<u64>,
}

impl Handle {
    pub(super) fn show_changes(&mut self, snapshot: &Snapshot, turn: &Turn) {
        if turn.show(&self.display.changes(snapshot)) {
            self.view.announced();
        } else {
            self.display.forget();
        }
    }
}

impl Context<'_> {
    pub(super) async fn read(&mut self, method: ReadMethod, mut args: Args) -> Result<Value> {
        let value = match method {
            ReadMethod::GetAxState => self.state(args.options()?).await?,
            ReadMethod::GetScreenshot | ReadMethod::Screenshot => {
                self.screenshot(args.options::<ReadOptions>()?.emit).await?
            }
            ReadMethod::GetBoth => {
                let options = ReadOptions { disable_diffing: true, ..args.options()? };
                let screenshot = self.screenshot(options.emit).await?;
                json!({"state": self.state(options).await?, "screenshot": screenshot})
            }
            ReadMethod::Find => {
                let selector = if args.is_empty() { Selector::default() } else { args.selector()? };
                args.finish()?;
                json!(selector.find(&self.handle.view.read().await?.elements))
            }
            ReadMethod::WaitFor => {
                let selector = args.selector()?;
                json!(self.wait_for(&selector, args.options()?).await?)
            }
        };
        self.handle.view.resume();
        Ok(value)
    }

    async fn state(&mut self, options: ReadOptions) -> Result<Value> {
        let query = args::query(options.query)?;
        let snapshot = self.handle.view.survey().await?;
        match (&query, options.emit.unwrap_or(true)) {
            (_, false) => {}
            (Some(query), _) => _ = self.turn.show(&Display::matching(&snapshot, query)),
            (None, _) => {
                if options.disable_diffing {
                    self.handle.display.forget();
                }
                self.handle.show_changes(&snapshot, self.turn);
            }
        }
        Ok(render_whole(&snapshot, query.as_deref()).into())
    }

    async fn screenshot(&mut self, emit: Option<bool>) -> Result<Value> {
        let image = self.handle.view.capture(Capture::Screenshot).await?;
        let value = bytes(&image);
        if emit.unwrap_or(true) {
            self.turn.output.lock().image(image)?;
        }
        Ok(value)
    }

    async fn wait_for(
        &mut self,
        selector: &Selector,
        options: WaitOptions,
    ) -> Result<Vec<Element>> {
        let left = self
            .turn
            .deadline
            .saturating_duration_since(Instant::now())
            .saturating_sub(DEADLINE_MARGIN);
        let patience = options.timeout_ms.map_or(DEFAULT_WAIT, Duration::from_millis).min(left);
        let view = &mut self.handle.view;
        let found = view.poll(patience, |snapshot| {
            let mut found = selector.find(&snapshot.elements);
            found.retain(|element| element.visibility != Visibility::Folded);
            // A read that missed things cannot show that something has gone.
            let is_gone =
                found.is_empty() && snapshot.degraded.is_none() && snapshot.partial.is_none();
            (if options.gone { is_gone } else { !found.is_empty() })
                .then(|| found.into_iter().cloned().collect())
        });
        match found.await? {
            Some(found) => Ok(found),
            None if options.gone => {
                bail!(Timeout, "{selector} had not gone after {} ms.", patience.as_millis())
            }
            None => Err(selector.not_found(view.latest(), patience.as_millis())),
        }
    }
}
