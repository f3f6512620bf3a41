//! `cua` and `nodeRepl`: inventories, selecting apps and tabs, the clipboard, images.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::args::{Args, Emit, nonblank};
use super::methods::{CuaMethod, SystemMethod};
use super::{Api, Turn, manual, undefined};
use crate::error::{Result, bail};
use crate::surface::Image;
use crate::surface::browser::{Browser, Tab, TabInfo, parse_url};
use crate::surface::desktop::{Window, WindowInfo};
use crate::ui::text::{list, quote_short};

const MAX_LISTED: usize = 60;
/// The first bytes of every PNG, in base64.
const PNG_SIGNATURE: &str = "iVBORw0KGg";

impl Api {
    pub(super) async fn cua(
        &mut self,
        method: CuaMethod,
        mut args: Args,
        turn: &Turn,
    ) -> Result<Value> {
        match method {
            CuaMethod::GetState
            | CuaMethod::ListApps
            | CuaMethod::ListWindows
            | CuaMethod::ListTabs
            | CuaMethod::ListBrowsers => {
                let Emit { emit, browser } = args.options()?;
                check_browser_id(browser.as_deref())?;
                let (mut inventory, lines) = self.inventory(method).await?;
                if emit {
                    turn.show(&self.masker().text(&lines));
                }
                self.masker().json(&mut inventory);
                Ok(inventory)
            }
            CuaMethod::GetApp => {
                let info = match args.peek(0)["windowId"].as_u64() {
                    Some(id) => self.services.desktop.window(None, id).await?,
                    None => {
                        self.services
                            .desktop
                            .app_window(&nonblank("app name", args.text("app name")?)?)
                            .await?
                    }
                };
                self.select_window(info, turn).await
            }
            CuaMethod::GetWindow => {
                let (pid, id) = (args.required("pid")?, args.required("window id")?);
                args.finish()?;
                let info = self.services.desktop.window(Some(pid), id).await?;
                self.select_window(info, turn).await
            }
            CuaMethod::GetDesktop => {
                self.add_handle(
                    "screen".into(),
                    Arc::new(Window::screen(&self.services.desktop).await?),
                    None,
                );
                turn.show("The whole screen. Use getScreenshot(), then [x, y] targets.");
                Ok(json!({"$handle": "screen"}))
            }
            CuaMethod::CreateBrowserTab => self.create_tab(args, turn).await,
            CuaMethod::GetTab => self.get_tab(args, turn).await,
            CuaMethod::ConfigureCursor => {
                self.services.desktop.configure_cursor(args.options()?).await.map(|()| undefined())
            }
            CuaMethod::GetBrowser => check_browser_id(args.peek(0)["id"].as_str())
                .map(|()| json!({"browserId": Browser::ID})),
            CuaMethod::RewriteDocumentation => {
                turn.show(&manual());
                Ok(undefined())
            }
        }
    }

    pub(super) async fn system(
        &mut self,
        method: SystemMethod,
        mut args: Args,
        turn: &Turn,
    ) -> Result<Value> {
        match method {
            SystemMethod::ReadText => {
                return Ok(self
                    .masker()
                    .text(&self.services.desktop.read_clipboard().await?)
                    .into());
            }
            SystemMethod::WriteText => {
                self.services.desktop.write_clipboard(&args.required::<String>("text")?).await?
            }
            SystemMethod::LaunchApp => {
                let name = args.peek(0)["app"].clone();
                return self
                    .cua(CuaMethod::GetApp, Args::new("launch_app", vec![name]), turn)
                    .await;
            }
            SystemMethod::Write => unreachable!("the prelude formats values itself"),
            SystemMethod::EmitImage => {
                let given = args.peek(0);
                let from_url =
                    given.as_str().and_then(|url| url.strip_prefix("data:image/png;base64,"));
                let base64 =
                    given["$bytes"].as_str().or(given["bytes"]["$bytes"].as_str()).or(from_url);
                match base64.map(|base64| Image { base64: base64.into() }) {
                    Some(image)
                        if image.base64.starts_with(PNG_SIGNATURE) && !image.bytes().is_empty() =>
                    {
                        turn.output.lock().image(image)?
                    }
                    _ => bail!(
                        InvalidArgument,
                        "emitImage takes a PNG, as a Uint8Array or a data URL."
                    ),
                }
            }
        }
        Ok(undefined())
    }

    /// The value to return, and the text to display.
    async fn inventory(&mut self, method: CuaMethod) -> Result<(Value, String)> {
        let (desktop, browser) = (&self.services.desktop, &mut self.services.browser);
        let window_lines = |windows: &[WindowInfo]| {
            lines("windows", windows.iter().filter(|window| window.is_real()).map(WindowInfo::line))
        };
        let tab_lines = |tabs: &[TabInfo]| lines("tabs", tabs.iter().map(TabInfo::line));
        let native = async {
            let windows = desktop.windows(None).await?;
            Result::<_>::Ok((desktop.apps(&windows).await?, windows))
        };
        Ok(match method {
            CuaMethod::ListWindows => desktop
                .windows(None)
                .await
                .map(|windows| (json!({"windows": windows}), window_lines(&windows)))?,
            CuaMethod::ListTabs => {
                browser.tabs().await.map(|tabs| (json!(tabs), tab_lines(&tabs)))?
            }
            CuaMethod::ListBrowsers => {
                (json!([{"id": Browser::ID}]), format!("Browser \"{}\"", Browser::ID))
            }
            CuaMethod::ListApps => {
                let (apps, windows) = native.await?;
                let open = apps.iter().filter(|app| {
                    windows.iter().any(|window| window.is_real() && window.pid == app.pid)
                });
                let shown = lines(
                    "apps with windows",
                    open.map(|app| {
                        format!("{} pid {}", quote_short(&app.name, 60), app.pid.unwrap_or(0))
                    }),
                );
                (
                    json!({"apps": apps}),
                    format!("{shown}\nThe returned list has all {} apps.", apps.len()),
                )
            }
            _ => {
                // Attaching to the user's browser asks their leave, so a mere look doesn't do it.
                let tabs = if browser.is_connected() {
                    browser.tabs().await.unwrap_or_default()
                } else {
                    Vec::new()
                };
                let browsers = json!([{"id": Browser::ID, "tabs": tabs}]);
                let (state, shown) = match native.await {
                    Ok((apps, windows)) => (
                        json!({"apps": apps, "windows": windows, "browsers": browsers}),
                        window_lines(&windows),
                    ),
                    Err(error) => (
                        json!({"apps": [], "windows": [], "browsers": browsers, "errors": [error.message]}),
                        format!("Apps cannot be listed: {error}"),
                    ),
                };
                (
                    state,
                    if tabs.is_empty() { shown } else { format!("{shown}\n{}", tab_lines(&tabs)) },
                )
            }
        })
    }

    async fn select_window(&mut self, info: WindowInfo, turn: &Turn) -> Result<Value> {
        let id = info.id();
        let name = format!("window:{}:{}", id.pid, id.window_id);
        if !self.handles.contains_key(&name) {
            self.add_handle(
                name.clone(),
                Arc::new(Window::open(&self.services.desktop, info).await?),
                None,
            );
        }
        self.select(&name, json!(id), turn).await
    }

    async fn create_tab(&mut self, mut args: Args, turn: &Turn) -> Result<Value> {
        #[derive(Default, Deserialize)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        struct Options {
            #[serde(default)]
            visible: bool,
            #[serde(rename = "sessionName")]
            _session_name: Option<String>,
        }
        let first: Option<String> = args.optional("browser id or URL")?;
        let names_browser =
            args.peek(0).is_string() || first.as_deref().is_none_or(|first| first == Browser::ID);
        let url = if names_browser {
            check_browser_id(first.as_deref()).and_then(|()| args.optional("URL"))?
        } else {
            first
        };
        let options: Options = args.options()?;
        let url = parse_url(url.as_deref().unwrap_or("about:blank"))?;
        self.masker().add_from_url(&url);
        let tab = self.services.browser.open(&url).await?;
        self.services.browser.take_notice().map(|notice| turn.show(notice));
        if options.visible {
            tab.activate().await?;
        }
        let id = tab.id.clone();
        self.add_tab(tab);
        self.select(&id, json!({"id": id}), turn).await
    }

    async fn get_tab(&mut self, mut args: Args, turn: &Turn) -> Result<Value> {
        let url = args.peek(0)["url"].as_str().map(str::to_owned);
        let id: Option<String> =
            if url.is_none() { Some(args.required("tab id or {url}")?) } else { None };
        let tabs = self.services.browser.tabs().await?;
        let matching = |exactly: bool| -> Vec<&TabInfo> {
            let is_at = |tab: &TabInfo| {
                url.as_ref().is_some_and(|url| {
                    if exactly { tab.url == *url } else { tab.url.contains(url) }
                })
            };
            tabs.iter().filter(|tab| is_at(tab) || id.as_ref() == Some(&tab.id)).collect()
        };
        let found = Some(matching(true))
            .filter(|exact| !exact.is_empty())
            .unwrap_or_else(|| matching(false));
        let id = match found[..] {
            [only] => &only.id,
            [] => bail!(
                NotFound,
                "No such tab is open. {}",
                lines("tabs", tabs.iter().map(TabInfo::line))
            ),
            _ => bail!(
                Ambiguous,
                "Several tabs match. Choose one:\n{}",
                list(found.iter().map(|tab| tab.line()), "\n")
            ),
        };
        if self
            .handles
            .get(id)
            .is_none_or(|handle| handle.tab.as_ref().is_some_and(|tab| tab.is_closed()))
        {
            let tab = self.services.browser.tab(id).await?;
            self.add_tab(tab);
        }
        self.select(id, json!({"id": id}), turn).await
    }

    fn add_tab(&mut self, tab: Tab) {
        let tab = Arc::new(tab);
        self.add_handle(tab.id.clone(), tab.clone(), Some(tab));
    }
}

fn check_browser_id(id: Option<&str>) -> Result<()> {
    match id {
        None | Some(Browser::ID) => Ok(()),
        Some(other) => bail!(
            NotFound,
            "There is no browser {}. The id \"chrome\" means the configured one.",
            quote_short(other, 40)
        ),
    }
}

fn lines(what: &str, lines: impl Iterator<Item = String>) -> String {
    let lines: Vec<_> = lines.collect();
    match lines.len() {
        0 => format!("No {what}."),
        1..=MAX_LISTED => format!("Open {what}:\n{}", lines.join("\n")),
        count => format!(
            "The first {MAX_LISTED} of {count} {what}; the returned value has all:\n{}",
            lines[..MAX_LISTED].join("\n")
        ),
    }
}
