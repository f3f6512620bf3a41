//! The methods that only tabs have.

use serde_json::{Value, json};

use super::args::Args;
use super::context::Context;
use super::loading::Arrival;
use super::methods::{DialogMethod, TabMethod};
use super::options::{GotoOptions, ListOptions, PdfOptions, ReloadOptions};
use super::outcome::{downloaded, finished};
use super::targets::GivenTarget;
use super::wire::{self, Receiver, undefined};
use crate::command::{Action, Delivery, Navigation, Script, Size};
use crate::failure::{Result, bail};
use crate::ui::PageTool;
use crate::ui::text::{prefix, quote_short};

const MAX_TOOLS_SHOWN: usize = 20;
const VIEWPORT_SIDES: std::ops::RangeInclusive<u32> = 100..=8000;

impl Context<'_> {
    pub async fn tab(&mut self, method: TabMethod, mut args: Args) -> Result<Value> {
        let action = match method {
            TabMethod::Goto => return self.goto(args).await,
            TabMethod::Back => Action::Navigate(Navigation::Back),
            TabMethod::Forward => Action::Navigate(Navigation::Forward),
            TabMethod::Reload => {
                let ReloadOptions { resubmit } = args.options()?;
                Action::Navigate(Navigation::Reload { resubmit: resubmit.unwrap_or(false) })
            }
            TabMethod::Close => Action::Close,
            TabMethod::Evaluate => {
                let script = args.script(Script::default())?;
                args.finish()?;
                return self.evaluate(script).await;
            }
            TabMethod::SetFiles => {
                let (target, files) = (args.target()?, Action::SetFiles(args.paths()?));
                return self.apply(Some(target), files, args.common_options()?).await;
            }
            TabMethod::SetViewportSize => {
                let size: Size = args.required("size")?;
                if ![size.width, size.height].iter().all(|side| VIEWPORT_SIDES.contains(side)) {
                    bail!(InvalidArgument, "A viewport's width and height go from 100 to 8,000.");
                }
                return self.apply(None, Action::SetViewport(size), args.common_options()?).await;
            }
            TabMethod::Pdf => {
                let PdfOptions { path, overwrite } = args.options()?;
                let base64 = self.view()?.pdf().await?;
                return self.save("pdf", base64, path, overwrite).await;
            }
            TabMethod::CallTool => {
                let (name, input): (_, serde_json::Map<_, _>) =
                    (args.text("tool name")?, args.options()?);
                return match self
                    .execute(Action::CallTool { name, input: input.into() }, None, false)
                    .await
                {
                    Delivery::Sent(receipt) => Ok(wire::data(receipt.output)),
                    Delivery::NotSent(refusal) => Err(refusal),
                };
            }
            TabMethod::Download => return self.download(args).await,
            // Tabs stay open whether or not they are marked.
            TabMethod::MarkDeliverable | TabMethod::MarkHandoff => return Ok(undefined()),
            TabMethod::Url | TabMethod::Title => {
                let (url, title) = self.view()?.address().await?;
                return Ok(if method == TabMethod::Url { url } else { title }.into());
            }
            TabMethod::GetJsDialog => return self.open_dialog().await,
            TabMethod::ListTools => return self.list_tools(args.options()?).await,
        };
        Ok(wire::data(finished(self.execute(action, None, false).await)?.output))
    }

    async fn goto(&mut self, mut args: Args) -> Result<Value> {
        let url = self.view()?.resolve_url(&args.required::<String>("URL")?)?;
        let GotoOptions { wait_until: stage, timeout_ms } = args.options()?;
        finished(self.execute(Action::Navigate(Navigation::Goto(url)), None, false).await)?;
        match stage {
            Some(_) => {
                self.await_arrival(Arrival { stage, timeout_ms, ..Arrival::default() }).await
            }
            None => Ok(undefined()),
        }
    }

    async fn open_dialog(&mut self) -> Result<Value> {
        let view = self.view()?;
        let Some(dialog) = view.dialog().await? else { return Ok(undefined()) };
        // The dialog is all that a read could show.
        view.resume();
        Ok(wire::object(Receiver::Dialog(self.handle.clone()), json!(dialog)))
    }

    pub async fn dialog(&mut self, method: DialogMethod, mut args: Args) -> Result<Value> {
        let action = Action::AnswerDialog {
            accept: method == DialogMethod::Accept,
            text: args.optional("text")?,
        };
        finished(self.execute(action, None, false).await).map(|_| undefined())
    }

    async fn list_tools(&mut self, options: ListOptions) -> Result<Value> {
        let snapshot = self.view()?.read().await?;
        let line = |tool: &PageTool| {
            let risk = if tool.consequential { " consequential" } else { "" };
            format!(
                "\n{}{risk} {} {}",
                quote_short(&tool.name, 80),
                quote_short(&tool.description, 200),
                prefix(&tool.input_schema.to_string(), 600)
            )
        };
        if options.emit.unwrap_or(true) {
            let lines: String = snapshot.tools.iter().take(MAX_TOOLS_SHOWN).map(line).collect();
            self.call.show(&format!("The page declares {} tools.{lines}", snapshot.tools.len()));
        }
        Ok(wire::data(Some(json!(snapshot.tools))))
    }

    async fn download(&mut self, mut args: Args) -> Result<Value> {
        let delivery = match (args.target()?, args.common_options()?) {
            (GivenTarget::Exact(target), options) => {
                self.execute(Action::Download, Some(target), options.foreground).await
            }
            (GivenTarget::Description(description), options) => {
                let mut outcome = self.act_on(description, Action::Download, options).await?;
                match outcome.history.pop().and_then(|step| step.receipt) {
                    Some(receipt) => receipt.into(),
                    None => bail!(NoMatch, "Nothing was clicked, so nothing was downloaded."),
                }
            }
        };
        downloaded(delivery)
    }
}
