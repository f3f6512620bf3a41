//! `cua` and `nodeRepl`: inventories, selecting apps and tabs, the clipboard, images.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::advice::{explain, place_line};
use super::args::{Args, nonblank};
use super::js_call::JsCall;
use super::manual::manual;
use super::methods::{CuaMethod, SystemMethod};
use super::options::{
    AppOptions, ListOptions, Mode, OpenOptions, ScreenshotOptions, TabOptions, WindowOptions,
};
use super::state::Api;
use super::wire::{self, Receiver, undefined};
use crate::command::{Action, Command, HandleId};
use crate::executor::{BROWSER_ID, Origin, Polling, TabInfo, WindowInfo};
use crate::failure::{Cause, Result, bail, fault};
use crate::image::Image;
use crate::ui::parse_url;
use crate::ui::text::quote_short;

const WINDOW_WAIT: Duration = Duration::from_secs(10);
/// For this long, only a window that nobody has worked in yet is taken for the awaited one.
const FRESH_WINDOW_WAIT: Duration = Duration::from_millis(1500);
const MAX_LISTED: usize = 60;
/// The first bytes of every PNG, in base64.
const PNG_SIGNATURE: &str = "iVBORw0KGg";

impl Api {
    pub(super) async fn cua(
        &mut self,
        method: CuaMethod,
        mut args: Args,
        call: &JsCall,
    ) -> Result<Value> {
        match method {
            CuaMethod::GetState
            | CuaMethod::ListApps
            | CuaMethod::ListWindows
            | CuaMethod::ListTabs
            | CuaMethod::ListBrowsers => {
                let ListOptions { emit, browser } = args.options()?;
                check_browser_id(browser.as_deref())?;
                let (inventory, lines) = self.inventory(method).await?;
                if emit.unwrap_or(true) {
                    call.show(&lines);
                }
                Ok(inventory)
            }
            CuaMethod::GetApp => {
                let window = args.peek(0)["windowId"].as_u64();
                let name = match window {
                    Some(_) => args.required::<Value>("window").map(|_| String::new())?,
                    None => nonblank("app name", args.text("app name")?)?,
                };
                let options = args.options()?;
                let handle = match window {
                    Some(id) => HandleId::Window(self.executor.find_window(None, id).await?),
                    None => self.executor.open(&Command::OpenApp { name }).await?,
                };
                self.select_app(handle, options, call).await
            }
            CuaMethod::Open => {
                let path = nonblank("path", args.text("path")?)?.into();
                let OpenOptions { app, emit } = args.options()?;
                let handle = self.executor.open(&Command::OpenDocument { path, app }).await?;
                self.select(handle, emit, call).await
            }
            CuaMethod::GetWindow => {
                let (pid, id) = (args.required("pid")?, args.required("window id")?);
                let options = args.options()?;
                let window = self.executor.find_window(Some(pid), id).await?;
                self.select_app(HandleId::Window(window), options, call).await
            }
            CuaMethod::GetDesktop => {
                let ListOptions { emit, .. } = args.options()?;
                self.executor.attach(&HandleId::Screen).await?.resume();
                if emit.unwrap_or(true) {
                    call.show("The whole screen. Use getScreenshot(), then [x, y] targets.");
                }
                Ok(wire::object(Receiver::Handle(HandleId::Screen), json!({})))
            }
            CuaMethod::CreateBrowserTab => self.create_tab(args, call).await,
            CuaMethod::GetTab => self.get_tab(args, call).await,
            CuaMethod::ConfigureCursor => {
                self.execute(Command::ConfigureCursor(args.options()?)).await
            }
            CuaMethod::GetBrowser => check_browser_id(args.peek(0)["id"].as_str())
                .map(|()| json!({"browserId": BROWSER_ID})),
            CuaMethod::RewriteDocumentation => {
                call.show(&manual());
                Ok(undefined())
            }
        }
    }

    pub(super) async fn system(
        &mut self,
        method: SystemMethod,
        mut args: Args,
        call: &JsCall,
    ) -> Result<Value> {
        match method {
            SystemMethod::ReadText => return Ok(self.executor.clipboard_text().await?.into()),
            SystemMethod::WriteText => {
                return self
                    .execute(Command::WriteClipboard { text: args.required("text")? })
                    .await;
            }
            SystemMethod::LaunchApp => {
                let name = args.peek(0)["app"].clone();
                return self
                    .cua(CuaMethod::GetApp, Args::new("launch_app", vec![name]), call)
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
                        call.output.lock().image(image)?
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
        let window_lines = |windows: &[WindowInfo]| {
            lines(
                "windows",
                windows
                    .iter()
                    .filter(|window| window.is_real())
                    .map(|window| place_line(&window.place())),
            )
        };
        Ok(match method {
            CuaMethod::ListWindows => {
                let (windows, _) = self.executor.windows_and_apps(false).await?;
                (json!({"windows": windows}), window_lines(&windows))
            }
            CuaMethod::ListTabs => {
                self.executor.tabs().await.map(|tabs| (json!(tabs), tab_lines(&tabs)))?
            }
            CuaMethod::ListBrowsers => {
                (json!([{"id": BROWSER_ID}]), format!("Browser \"{}\"", BROWSER_ID))
            }
            CuaMethod::ListApps => {
                let (windows, apps) = self.executor.windows_and_apps(true).await?;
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
                let tabs = if self.executor.is_browser_connected() {
                    self.executor.tabs().await.unwrap_or_default()
                } else {
                    Vec::new()
                };
                let browsers = json!([{"id": BROWSER_ID, "tabs": tabs}]);
                let (state, shown) = match self.executor.windows_and_apps(true).await {
                    Ok((windows, apps)) => (
                        json!({"apps": apps, "windows": windows, "browsers": browsers}),
                        window_lines(&windows),
                    ),
                    Err(error) => (
                        json!({"apps": [], "windows": [], "browsers": browsers, "errors": [explain(&error)]}),
                        format!("Apps cannot be listed: {}", explain(&error)),
                    ),
                };
                (
                    state,
                    if tabs.is_empty() { shown } else { format!("{shown}\n{}", tab_lines(&tabs)) },
                )
            }
        })
    }

    async fn execute(&mut self, command: Command) -> Result<Value> {
        let receipt = self.executor.execute(&command, &Origin::Caller).await.completed()?;
        if receipt.is_doubtful() {
            bail!(Unavailable, "That did not go as planned: {receipt}.");
        }
        Ok(undefined())
    }

    pub(super) async fn wait_for_window(
        &mut self,
        handle: &HandleId,
        args: Args,
        call: &JsCall,
    ) -> Result<Value> {
        let WindowOptions { emit, title, timeout_ms } = args.options()?;
        let limit = call.time_to_wait(timeout_ms, WINDOW_WAIT);
        let (started, mut polling) = (Instant::now(), Polling::new(limit));
        let mut context = self.context(handle, call);
        let opened = loop {
            let is_late = started.elapsed() >= FRESH_WINDOW_WAIT.min(limit);
            if let Some(opened) =
                context.executor.opened_window(handle, title.as_ref(), is_late).await?
            {
                break opened;
            }
            if !context.pause(&mut polling).await? && is_late {
                let wanted = title.map(|it| format!(" with {it} in its title")).unwrap_or_default();
                bail!(
                    NoWindowShown,
                    "No window{wanted} opened after the latest input, within {} ms.",
                    limit.as_millis()
                );
            }
        };
        self.executor.release();
        self.select(opened, emit, call).await
    }

    async fn select_app(
        &mut self,
        handle: HandleId,
        AppOptions { emit, mode, activate }: AppOptions,
        call: &JsCall,
    ) -> Result<Value> {
        if activate == Some(true) {
            self.executor.attach(&handle).await?.resume();
            self.execute(Command::on(&handle, Action::Activate)).await?;
        }
        let is_visual = mode == Some(Mode::Visual);
        let selected =
            self.select(handle.clone(), if is_visual { Some(false) } else { emit }, call).await?;
        if is_visual {
            self.context(&handle, call)
                .screenshot(ScreenshotOptions { emit, ..Default::default() })
                .await?;
        }
        Ok(selected)
    }

    /// Reads a handle's whole state, displays it unless told not to, and gives the handle to the script.
    async fn select(
        &mut self,
        handle: HandleId,
        emit: Option<bool>,
        call: &JsCall,
    ) -> Result<Value> {
        self.jev.warm();
        let view = self.executor.attach(&handle).await?;
        let seen = view.survey_unless_hung().await;
        view.resume();
        let mut context = self.context(&handle, call);
        match seen {
            Ok(_) if emit == Some(false) => {}
            Ok(snapshot) => {
                context.forget_display();
                context.show_changes(&snapshot);
            }
            // The handle is the only way to close such a tab.
            Err(failure) if matches!(failure.cause, Cause::PageHung | Cause::PageCrashed) => {
                call.show(&explain(&failure));
            }
            Err(failure) => return Err(failure),
        }
        let fields = match &handle {
            HandleId::Window(id) | HandleId::Document(id, _) => json!(id),
            HandleId::Tab(id) => json!({"id": id}),
            HandleId::Screen => json!({}),
        };
        Ok(wire::object(Receiver::Handle(handle), fields))
    }

    async fn create_tab(&mut self, mut args: Args, call: &JsCall) -> Result<Value> {
        let first: Option<String> = args.optional("browser id or URL")?;
        let names_browser =
            args.peek(0).is_string() || first.as_deref().is_none_or(|first| first == BROWSER_ID);
        let url = if names_browser {
            check_browser_id(first.as_deref()).and_then(|()| args.optional("URL"))?
        } else {
            first
        };
        let options: TabOptions = args.options()?;
        let url = parse_url(url.as_deref().unwrap_or("about:blank"))?;
        let tab = self.executor.open(&Command::OpenTab { url }).await?;
        if options.visible == Some(true) {
            // The tab is open whether or not it comes forward, and the display says if it did.
            let _ =
                self.executor.execute(&Command::on(&tab, Action::Activate), &Origin::Caller).await;
        }
        self.select(tab, options.emit, call).await
    }

    async fn get_tab(&mut self, mut args: Args, call: &JsCall) -> Result<Value> {
        let url = args.peek(0)["url"].as_str().map(str::to_owned);
        let id: Option<String> = match url {
            None => Some(args.required("tab id or {url}")?),
            Some(_) => args.required::<Value>("url").map(|_| None)?,
        };
        let ListOptions { emit, browser } = args.options()?;
        check_browser_id(browser.as_deref())?;
        let found = self.executor.find_tabs(id.as_deref(), url.as_deref()).await?;
        match &found[..] {
            [only] => self.select(HandleId::Tab(only.id.clone()), emit, call).await,
            [] => match &self.executor.tabs().await?[..] {
                [] => bail!(NotFound, "No such tab is open. No tabs."),
                tabs => Err(fault!(NotFound, "No such tab is open. Open tabs:")
                    .with_places(tabs.iter().map(TabInfo::place))),
            },
            _ => Err(fault!(Ambiguous, "Several tabs match. Choose one:")
                .with_places(found.iter().map(|tab| tab.place()))),
        }
    }
}

fn tab_lines(tabs: &[TabInfo]) -> String {
    lines("tabs", tabs.iter().map(|tab| place_line(&tab.place())))
}

fn check_browser_id(id: Option<&str>) -> Result<()> {
    match id {
        None | Some(BROWSER_ID) => Ok(()),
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
