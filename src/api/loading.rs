//! Waiting for a tab to get to an address, and to load.

use std::time::Duration;

use serde_json::Value;

use super::context::Context;
use super::wire::undefined;
use crate::executor::{Polling, Stage};
use crate::failure::{Result, bail};
use crate::ui::{Pattern, RegExp, Source};

const LOAD_WAIT: Duration = Duration::from_secs(20);

#[derive(Default)]
pub struct Arrival {
    pub url: Option<Pattern>,
    pub stage: Option<Stage>,
    /// The page that is showing now will not do.
    pub is_elsewhere: bool,
    pub timeout_ms: Option<u64>,
}

impl Context<'_> {
    pub async fn await_arrival(&mut self, arrival: Arrival) -> Result<Value> {
        let limit = self.call.time_to_wait(arrival.timeout_ms, LOAD_WAIT);
        let (mut polling, mut now) = (Polling::new(limit), self.view()?.loading().await);
        let left = arrival.is_elsewhere.then_some(now.navigations);
        loop {
            // A path is taken from wherever the tab has got to.
            let url = arrival.url.as_ref().map(|url| self.address_pattern(url)).transpose()?;
            let is_at = |url: &Pattern| now.address.compare(|address| url.matches_whole(address));
            let is_there = left != Some(now.navigations) && url.as_ref().map_or(Ok(true), is_at)?;
            if is_there && now.stage >= Some(arrival.stage.unwrap_or_default()) {
                return Ok(undefined());
            }
            if !self.pause(&mut polling).await? {
                let lack = match arrival.url {
                    _ if is_there => "finished loading".into(),
                    Some(url) => format!("got to {url}"),
                    None => "navigated".to_owned(),
                };
                bail!(
                    Timeout,
                    "The tab had not {lack} after {} ms. Read it to see where it is.",
                    limit.as_millis()
                );
            }
            now = self.view()?.loading().await;
        }
    }

    /// Text is a whole address, or a glob of one.
    fn address_pattern(&mut self, given: &Pattern) -> Result<Pattern> {
        let Some(text) = given.literal() else { return Ok(given.clone()) };
        let is_glob = text.contains(['*', '{']);
        let whole = match text.strip_prefix('/') {
            _ if !is_glob => return Ok(Pattern::Literal(self.view()?.resolve_url(text)?.into())),
            Some(path) => format!("{}{path}", self.view()?.resolve_url("/")?),
            None => text.into(),
        };
        RegExp::try_from(Source { text: glob_source(&whole), flags: String::new() })
            .map(Pattern::RegExp)
    }
}

/// `**` is anything, `*` anything but a slash, and `{a,b}` either.
fn glob_source(glob: &str) -> String {
    let (mut source, mut rest, mut is_in_choice) = (String::from("^"), glob, false);
    while let Some(first) = rest.chars().next() {
        let (length, part) = match first {
            '/' if rest.starts_with("/**/") => (3, "(/.*)?".into()),
            '*' if rest.starts_with("**") => (2, ".*".into()),
            '*' => (1, "[^/]*".into()),
            '{' => (1, "(".into()),
            '}' => (1, ")".into()),
            ',' if is_in_choice => (1, "|".into()),
            other => (other.len_utf8(), fancy_regex::escape(&other.to_string()).into_owned()),
        };
        is_in_choice = first == '{' || (is_in_choice && first != '}');
        source += &part;
        rest = &rest[length..];
    }
    source + "$"
}
