//! The methods that only tabs have.

use serde_json::{Value, json};

use super::args::{Args, Emit};
use super::methods::{DialogMethod, TabMethod};
use super::{Context, undefined};
use crate::error::{Result, bail};
use crate::surface::Intent;
use crate::surface::browser::{Tab, parse_url};
use crate::ui::Action;
use crate::ui::text::{prefix, quote_short};

const MAX_TOOLS_SHOWN: usize = 20;

impl Context<'_> {
    pub(super) async fn tab(
        &mut self,
        tab: &Tab,
        method: TabMethod,
        mut args: Args,
    ) -> Result<Value> {
        let masker = self.handle.view.masker().clone();
        let mut data = match method {
            TabMethod::Goto | TabMethod::Back | TabMethod::Forward | TabMethod::Reload => {
                return self.navigate(tab, method, args).await;
            }
            TabMethod::Hover => {
                return self
                    .apply(Some(args.target()?), Intent::Hover, args.input_options(&[])?)
                    .await;
            }
            TabMethod::SetFiles => {
                let target = args.target()?;
                let paths = if args.peek(0).is_string() {
                    vec![args.required("path")?]
                } else {
                    args.required("paths")?
                };
                return self
                    .apply(Some(target), Intent::SetFiles(paths), args.input_options(&[])?)
                    .await;
            }
            TabMethod::Download => return self.download(tab, args).await,
            TabMethod::Close => tab.close().await.map(|()| None)?,
            // Tabs stay open whether or not they are marked.
            TabMethod::MarkDeliverable | TabMethod::MarkHandoff => None,
            TabMethod::Url | TabMethod::Title => {
                let (url, title) = tab.address().await?;
                Some(if method == TabMethod::Url { url } else { title }.into())
            }
            TabMethod::Evaluate => {
                self.handle.view.ensure_not_halted()?;
                self.handle.view.invalidate();
                tab.evaluate(&expression(args)?).await?
            }
            TabMethod::GetJsDialog => {
                let Some(mut fields) = tab.awaited_dialog().await.map(|dialog| json!(dialog))
                else {
                    return Ok(undefined());
                };
                masker.json(&mut fields);
                return Ok(json!({"$handle": format!("dialog:{}", tab.id), "fields": fields}));
            }
            TabMethod::ListTools => {
                let Emit { emit, .. } = args.options()?;
                let snapshot = self.handle.view.read().await?;
                let line = |tool: &crate::ui::PageTool| {
                    let risk = if tool.consequential { " consequential" } else { "" };
                    format!(
                        "\n{}{risk} {} {}",
                        quote_short(&tool.name, 80),
                        quote_short(&tool.description, 200),
                        prefix(&tool.input_schema.to_string(), 600)
                    )
                };
                if emit {
                    let lines: String =
                        snapshot.tools.iter().take(MAX_TOOLS_SHOWN).map(line).collect();
                    self.turn.show(&masker.text(&format!(
                        "The page declares {} tools.{lines}",
                        snapshot.tools.len()
                    )));
                }
                Some(json!(snapshot.tools))
            }
            TabMethod::CallTool => {
                let (name, input): (_, serde_json::Map<_, _>) =
                    (args.text("tool name")?, args.options()?);
                let mut receipt =
                    self.perform(Action::CallTool(&name, &input.into()), false).await?;
                let output = receipt.get_mut("output").map(Value::take);
                output
                    .iter()
                    .for_each(|output| _ = self.turn.show(prefix(&output.to_string(), 4000)));
                output
            }
        };
        data.iter_mut().for_each(|data| masker.json(data));
        // The wrapper keeps a page's own "$" keys from being taken for ours.
        Ok(data.map_or_else(undefined, |data| json!({"$json": data})))
    }

    async fn navigate(&mut self, tab: &Tab, method: TabMethod, mut args: Args) -> Result<Value> {
        self.handle.view.ensure_not_halted()?;
        self.handle.view.invalidate();
        match method {
            TabMethod::Goto => {
                let url = parse_url(&args.required::<String>("URL")?)?;
                self.handle.view.masker().add_from_url(&url);
                tab.goto(&url).await?
            }
            TabMethod::Reload => tab.reload().await?,
            _ => tab.traverse(if method == TabMethod::Back { -1 } else { 1 }).await?,
        }
        let url = tab.info().await?.url;
        self.turn.show(&format!("At {}", quote_short(&self.handle.view.masker().text(&url), 200)));
        Ok(undefined())
    }

    async fn download(&mut self, tab: &Tab, mut args: Args) -> Result<Value> {
        let (target, options) = (args.target()?, args.input_options(&[])?);
        let expected = tab.expect_download().await?;
        let clicked =
            self.apply(Some(target), Intent::Click(crate::ui::Click::PLAIN), options).await?;
        if clicked["status"] == "handoff" {
            bail!(NoMatch, "Nothing was clicked, so nothing was downloaded.");
        }
        let path = tab.finish_download(expected).await?.to_string_lossy().into_owned();
        self.turn.show(&format!("Downloaded {}", crate::ui::text::quote(&path)));
        Ok(path.into())
    }

    pub(super) async fn dialog(
        &mut self,
        tab: &Tab,
        method: DialogMethod,
        mut args: Args,
    ) -> Result<Value> {
        self.handle.view.invalidate();
        tab.answer_dialog(method == DialogMethod::Accept, args.optional("text")?)
            .await
            .map(|()| undefined())
    }
}

/// Source text as it is, or a function applied to its argument.
fn expression(mut args: Args) -> Result<String> {
    let Some(function) = args.peek(0)["$function"].as_str().map(str::to_owned) else {
        return args.required("code");
    };
    args.required::<Value>("code")?;
    // As a string to parse, the argument stays data: a literal could set __proto__.
    let argument = args
        .optional::<Value>("argument")?
        .map(|argument| format!("JSON.parse({})", Value::from(argument.to_string())));
    Ok(format!("({function}\n)({})", argument.unwrap_or_default()))
}
