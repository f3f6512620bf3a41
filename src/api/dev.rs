//! `tab.dev`: a page's console and its requests.

use serde_json::{Value, json};

use super::args::Args;
use super::context::Context;
use super::methods::DevMethod;
use super::options::{LogOptions, RequestOptions};
use crate::failure::Result;
use crate::ui::Pattern;
use crate::ui::text::shortened;

const DEFAULT_LIMIT: usize = 100;
const MAX_SHOWN_CHARS: usize = 2000;

impl Context<'_> {
    pub async fn dev(&mut self, method: DevMethod, args: Args) -> Result<Value> {
        Ok(match method {
            DevMethod::Logs => {
                let LogOptions { filter, levels, limit } = args.options()?;
                let mut logs = self.view()?.logs().await?;
                logs.retain(|log| levels.as_ref().is_none_or(|levels| levels.contains(&log.level)));
                json!(latest(logs, |log| &mut log.message, filter, limit)?)
            }
            DevMethod::Requests => {
                let RequestOptions { filter, failed, limit } = args.options()?;
                let mut requests = self.view()?.requests().await?;
                requests
                    .retain(|request| failed.is_none_or(|failed| failed == request.has_failed()));
                json!(latest(requests, |request| &mut request.url, filter, limit)?)
            }
        })
    }
}

/// The last entries whose text has `filter`, oldest first.
fn latest<T>(
    entries: Vec<T>,
    text_of: impl Fn(&mut T) -> &mut String,
    filter: Option<Pattern>,
    limit: Option<usize>,
) -> Result<Vec<T>> {
    let mut kept = Vec::new();
    for mut entry in entries {
        let text = text_of(&mut entry);
        if filter.as_ref().map_or(Ok(true), |filter| filter.is_in(text))? {
            *text = shortened(text, MAX_SHOWN_CHARS).into_owned();
            kept.push(entry);
        }
    }
    Ok(kept.split_off(kept.len().saturating_sub(limit.unwrap_or(DEFAULT_LIMIT))))
}
