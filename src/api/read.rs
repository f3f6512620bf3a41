//! Reading an app or tab.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::advice::explain;
use super::args::{self, Args};
use super::context::Context;
use super::methods::ReadMethod;
use super::options::{ReadOptions, ScreenshotOptions, WaitOptions};
use super::render::{Display, gap_notes, partial_note, render_whole};
use super::wire::bytes;
use crate::act::{self, GivenText};
use crate::executor::{Clip, Framing, Polling};
use crate::failure::{Result, bail};
use crate::ui::{Element, Selector, Snapshot};

const DEFAULT_WAIT: Duration = Duration::from_secs(5);

impl Context<'_> {
    pub async fn read(&mut self, method: ReadMethod, mut args: Args) -> Result<Value> {
        let was_halted = self.view()?.is_halted();
        let value = match method {
            ReadMethod::GetAxState => self.state(args.options()?).await?,
            ReadMethod::GetScreenshot | ReadMethod::Screenshot => {
                let options: ScreenshotOptions = args.options()?;
                if options.query.is_some() || options.disable_diffing.is_some() {
                    bail!(
                        InvalidArgument,
                        "A screenshot takes no query or disableDiffing. getAXStateAndScreenshot does."
                    );
                }
                self.screenshot(options).await?
            }
            ReadMethod::GetBoth => {
                let options: ScreenshotOptions = args.options()?;
                let reading = ReadOptions {
                    emit: options.emit,
                    disable_diffing: options.disable_diffing.or(Some(true)),
                    query: options.query.clone(),
                };
                let screenshot = self.screenshot(options).await?;
                json!({"state": self.state(reading).await?, "screenshot": screenshot})
            }
            ReadMethod::Check => {
                let (question, snapshot) = self.read_for_model("question", args).await?;
                // An opinion is no look at what doubtful input did, so the handle stays halted.
                return Ok(json!(act::check(self.jev, &snapshot, &question).await?));
            }
            ReadMethod::Find if args.peek(0).is_string() => {
                let (description, snapshot) = self.read_for_model("description", args).await?;
                json!(act::find(self.jev, &snapshot, &description).await?)
            }
            ReadMethod::Find => {
                let selector = if args.is_empty() { Selector::default() } else { args.selector()? };
                args.finish()?;
                if selector.may_mean_menu_item() {
                    self.view()?.include_menus();
                }
                let snapshot = self.view()?.read().await?;
                let found = self.matches(&selector, &snapshot, false).await?;
                let gaps =
                    gap_notes(&snapshot).filter(|_| found.is_empty() && selector.seeks_text());
                for note in partial_note(&snapshot).into_iter().chain(gaps) {
                    self.call.show(&note);
                }
                json!(found)
            }
            ReadMethod::GetText => return self.get_text(args).await.map(Value::from),
            ReadMethod::GetTable => return self.get_table(args).await.map(|table| json!(table)),
            ReadMethod::WaitForWindow => unreachable!("it gives a handle, which a context cannot"),
            ReadMethod::WaitFor => {
                let selector = args.selector()?;
                json!(self.wait_for(&selector, args.options()?).await?)
            }
        };
        self.resume_if(was_halted).map(|()| value)
    }

    /// The call's one text, masked, and a read that a model can be asked about.
    async fn read_for_model(
        &mut self,
        name: &str,
        mut args: Args,
    ) -> Result<(String, Arc<Snapshot>)> {
        let text = args::nonblank(name, args.text(name)?)?;
        args.finish()?;
        let snapshot = self.view()?.read().await?;
        if let Some(why) = &snapshot.degraded {
            return Err(why.clone());
        }
        if let Some(note) = partial_note(&snapshot) {
            self.call.show(&note);
        }
        let (masker, mut secrets) = (self.executor.masker(), Vec::new());
        GivenText::add_from_goal(&mut secrets, &text);
        GivenText::mask_all(&mut secrets, masker);
        Ok((masker.text(&text).into_owned(), snapshot))
    }

    async fn state(&mut self, options: ReadOptions) -> Result<Value> {
        let query = args::query(options.query)?;
        if query.is_some() {
            self.view()?.include_menus();
        }
        let snapshot = self.view()?.survey().await?;
        match (&query, options.emit.unwrap_or(true)) {
            (_, false) => {}
            (Some(query), _) => {
                if self.call.show(&Display::matching(&snapshot, query)) {
                    self.view()?.announced();
                }
            }
            (None, _) => {
                if options.disable_diffing == Some(true) {
                    self.forget_display();
                }
                self.show_changes(&snapshot);
            }
        }
        Ok(render_whole(&snapshot, query.as_deref()).into())
    }

    pub async fn screenshot(&mut self, options: ScreenshotOptions) -> Result<Value> {
        let clip = options.clip.map(clip).transpose()?;
        tokio::time::sleep(self.call.time_to_wait(options.settle_ms, Duration::ZERO)).await;
        let is_full_page = options.full_page == Some(true);
        let framing = Framing { clip, is_numbered: options.numbered == Some(true), is_full_page };
        let screenshot = self.view()?.screenshot(framing).await?;
        let (value, is_shrunk) = (bytes(&screenshot.image), screenshot.original.is_some());
        if options.path.is_some() {
            let saved = screenshot.original.unwrap_or_else(|| screenshot.image.clone());
            self.save("png", saved.base64, options.path, options.overwrite).await?;
        }
        if options.emit.unwrap_or(true) {
            let size = screenshot.image.size();
            self.call.output.lock().image(screenshot.image)?;
            if let Some((width, height)) = size {
                let shrunk = if is_shrunk {
                    ", shrunk to fit. A clip or a saved one is full size"
                } else {
                    ""
                };
                self.call.show(&format!("Screenshot of {width}x{height} pixels{shrunk}."));
            }
        }
        if let Some(flaw) = screenshot.flaw {
            self.call.show(&explain(&flaw));
        }
        Ok(value)
    }

    async fn wait_for(
        &mut self,
        selector: &Selector,
        options: WaitOptions,
    ) -> Result<Vec<Element>> {
        let limit = self.call.time_to_wait(options.timeout_ms, DEFAULT_WAIT);
        let (mut polling, gone) = (Polling::new(limit), options.gone == Some(true));
        let mut snapshot = self.view()?.current().await?;
        loop {
            let found = self.matches(selector, &snapshot, true).await?;
            // A read that missed things cannot show that something has gone.
            let is_gone =
                found.is_empty() && snapshot.degraded.is_none() && snapshot.partial.is_none();
            if (gone && is_gone) || (!gone && !found.is_empty()) {
                return Ok(found);
            }
            match self.pause(&mut polling).await? {
                true => snapshot = self.view()?.read().await?,
                false if gone => {
                    bail!(Timeout, "{selector} had not gone after {} ms.", limit.as_millis())
                }
                false => return Err(selector.not_found(&snapshot, limit.as_millis())),
            }
        }
    }

    /// `snapshot` must be the latest read.
    async fn matches(
        &mut self,
        selector: &Selector,
        snapshot: &Snapshot,
        is_showing: bool,
    ) -> Result<Vec<Element>> {
        let bound = self.view()?.bind(selector).await?;
        let listed = match is_showing {
            true => bound.find_showing(&snapshot.elements)?,
            false => bound.find(&snapshot.elements)?,
        };
        Ok(listed.into_iter().cloned().chain(self.view()?.unlisted(selector).await?).collect())
    }
}

fn clip(given: Value) -> Result<Clip> {
    let is_box = given.get("width").is_some();
    let mut args = Args::new("clip", vec![given]);
    if is_box {
        args.required("clip").map(Clip::Box)
    } else {
        args.exact_target().map(Clip::Element)
    }
}
