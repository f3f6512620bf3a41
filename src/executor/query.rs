//! Asking a page itself for elements, for what it has logged, and how far it has loaded.

use futures::future::BoxFuture;
use url::Url;

use super::polling::Polling;
use super::view::View;
use crate::failure::Result;
use crate::surface::{Awaited, Loading, Occurrence, Tracking};
use crate::ui::{
    Element, Entry, LogEntry, Matches, Property, Query, RequestEntry, Role, Selector, Step,
    Visibility, parse_url_from,
};

/// How many of several matches a refusal describes.
const SHOWN_MATCHES: usize = 5;
const MAX_UNLISTED: usize = 200;

impl View {
    /// Looks once, and describes up to `limit` of the matches.
    pub async fn query(
        &mut self,
        steps: &[Step],
        property: Option<&Property>,
        limit: usize,
    ) -> Result<Matches> {
        let matches = self.surface.query(steps, property, limit).await;
        self.ensure_allowed().await?;
        Ok(self.masker.mask(matches?))
    }

    /// Looks once for the target of the next input.
    pub(super) async fn query_for_input(&mut self, steps: &[Step]) -> Result<Matches> {
        let matches = self.surface.query_for_input(steps, SHOWN_MATCHES).await;
        self.ensure_allowed().await?;
        Ok(self.masker.mask(matches?))
    }

    /// Looks once for a query that is to stand for one element.
    pub async fn query_one(
        &mut self,
        query: &Query,
        property: Option<&Property>,
    ) -> Result<Matches> {
        let matches = self.query(&query.steps, property, SHOWN_MATCHES).await?;
        query.ensure_single(&matches).map(|()| matches)
    }

    /// Waits for the query's one match.
    pub(super) async fn await_one(&mut self, query: &Query) -> Result<Element> {
        let mut polling = Polling::new(query.wait);
        loop {
            if let Some(element) = self.query_one(query, None).await?.elements.pop() {
                return Ok(element);
            }
            if !polling.pause().await {
                return Err(query.not_found());
            }
        }
    }

    /// The element as it is now, unless it has gone.
    pub(super) async fn refresh(&mut self, element: &Element) -> Result<Option<Element>> {
        if element.is_numbered() {
            return Ok(self.read().await?.element(element.index).cloned());
        }
        Ok(self.masker.mask(self.surface.describe(element).await?).elements.pop())
    }

    /// The selector with the page's answers to its `css` and `testId`, for the latest read.
    pub async fn bind(&self, selector: &Selector) -> Result<Selector> {
        let mut bound = selector.clone();
        if selector.asks_page() {
            bound.allowed = Some(self.surface.listed(&selector.page_steps(), false).await?);
        }
        match selector.within.as_deref() {
            // Such a container need not be in the read.
            Some(container) if container.asks_page() && container.is_only_for_page() => {
                let mut inside = self.surface.listed(&container.page_steps(), true).await?;
                inside.retain(|it| bound.allowed.as_ref().is_none_or(|own| own.contains(it)));
                (bound.allowed, bound.within) = (Some(inside), None);
            }
            Some(container) => bound.within = Some(Box::new(Box::pin(self.bind(container)).await?)),
            None => {}
        }
        Ok(bound)
    }

    /// What `css` or `testId` alone matches, and the latest read has no row for, such as a spinner.
    pub async fn unlisted(&mut self, selector: &Selector) -> Result<Vec<Element>> {
        if !(selector.asks_page() && selector.is_only_for_page()) {
            return Ok(Vec::new());
        }
        let steps = [selector.page_steps(), vec![Step::Visible { holds: true }, Step::Unlisted]];
        Ok(self.query(&steps.concat(), None, MAX_UNLISTED).await?.elements)
    }

    /// The selector's one element, if the page can name it and input to it needs no read.
    pub(super) async fn pick_in_page(&mut self, selector: &Selector) -> Result<Option<Element>> {
        let is_one_document = self.surface.tracking() == Tracking::Identity
            && selector.is_only_for_page()
            && !self.surface.has_frames();
        if !is_one_document {
            return Ok(None);
        }
        let Matches { count, mut elements, .. } =
            self.query_for_input(&selector.page_steps()).await?;
        let is_plain = |it: &Element| {
            let has_parts = matches!(it.role, Role::PopUpButton | Role::ComboBox | Role::Slider);
            (!has_parts || it.entry == Entry::Options) && it.entry != Entry::CodeEditor
        };
        Ok(elements.pop().filter(|it| {
            count == 1 && it.is_control() && it.visibility != Visibility::Folded && is_plain(it)
        }))
    }

    pub async fn logs(&self) -> Result<Vec<LogEntry>> {
        let logs = self.surface.logs().await;
        self.ensure_allowed().await?;
        Ok(self.masker.mask(logs))
    }

    pub async fn requests(&self) -> Result<Vec<RequestEntry>> {
        let requests = self.surface.requests().await;
        self.ensure_allowed().await?;
        Ok(self.masker.mask(requests))
    }

    /// The page as a PDF, in base64.
    pub async fn pdf(&self) -> Result<String> {
        let pdf = self.surface.pdf().await;
        self.ensure_allowed().await?;
        pdf
    }

    /// How far the page has loaded, once any navigation that input set off has begun.
    pub async fn loading(&self) -> Loading {
        self.surface.loading().await
    }

    /// Starts to watch for an event. The future needs no hold on the view.
    pub async fn expect(&self, event: Awaited) -> Result<BoxFuture<'static, Result<Occurrence>>> {
        self.ensure_allowed().await?;
        self.surface.expect(event).await
    }

    /// An address as it would be meant on the page that is showing.
    pub fn resolve_url(&self, text: &str) -> Result<Url> {
        parse_url_from(text, self.surface.base_url().as_ref())
    }
}
