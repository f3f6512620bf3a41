//! Opening an app or a document, and finding the window that comes of it.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::client::Desktop;
use super::dialect::Launch;
use super::documents::is_titled_after;
use super::driver::{CallFailure, Reply};
use super::inventory::{AppInfo, WindowInfo};
use super::program::program_names;
use super::tree::WindowState;
use crate::access::App;
use crate::command::{Delivery, Effect, HandleId, Product, Receipt, or_refuse, refuse};
use crate::failure::{Failure, Result, bail, fault};
use crate::ui::text::{quote_short, suggestion};

const LAUNCH_WAIT: Duration = Duration::from_secs(15);
/// How long a window that may not be the right one waits for a better one to appear.
const DOUBT_WAIT: Duration = Duration::from_secs(2);
const PROBED_WINDOWS: usize = 5;
const LAUNCH_POLL: Duration = Duration::from_millis(40);

/// An app that is to be launched, and what was open before.
#[derive(Clone, Copy)]
struct Launching<'a> {
    name: &'a str,
    document: Option<&'a Path>,
    before: &'a [WindowInfo],
    apps: &'a [AppInfo],
}

impl Desktop {
    /// The one window of the app with this name, bundle id or path, launching it if need be.
    /// `permit` is asked before anything is launched.
    pub async fn open_app(&self, name: &str, permit: impl Fn(&App) -> Result<()>) -> Delivery {
        if is_document(Path::new(name)) {
            return self.open_document(Path::new(name), None, permit).await;
        }
        let windows = or_refuse!(self.windows(None).await);
        let lower = name.to_lowercase();
        let named = windows.iter().filter(|window| window.app_name.to_lowercase() == lower);
        let mut open = self.foremost(named, &windows).await;
        let mut apps = Vec::new();
        if open.len() != 1 {
            apps = or_refuse!(self.apps(&windows).await);
        }
        if open.is_empty() {
            let is_of = |app: &AppInfo, window: &WindowInfo| match apps
                .iter()
                .find(|it| it.bundle_id.as_ref() == Some(&window.app_name))
            {
                // One process may have the windows of several apps, as LibreOffice's does.
                Some(owner) => owner.bundle_id == app.bundle_id,
                None => app.pid == window.pid,
            };
            let owned = windows
                .iter()
                .filter(|it| apps.iter().any(|app| app.answers_to(name) && is_of(app, it)));
            open = self.foremost(owned, &windows).await;
        }
        self.drop_dependents(&mut open).await;
        match &open[..] {
            [] => {
                let launching = Launching { name, document: None, before: &windows, apps: &apps };
                self.launch(launching, permit).await
            }
            [window] => giving(Receipt::unneeded(Effect::Confirmed, "it is already open"), window),
            [first, ..] => {
                // The windows of an app that is off limits are not listed either.
                or_refuse!(permit(&App { title: String::new(), ..first.app(&apps) }));
                several_windows(name, &open).into()
            }
        }
    }

    /// Drops the palettes and dialogs that belong to another of `windows`.
    async fn drop_dependents(&self, windows: &mut Vec<WindowInfo>) {
        // The macOS driver does not say what a window belongs to.
        if self.dialect().await.is_ok_and(|dialect| dialect.has_sheets_and_panels) {
            return;
        }
        for owner in windows.clone().iter().take(PROBED_WINDOWS) {
            if windows.len() < 2 || !windows.iter().any(|window| window.id() == owner.id()) {
                continue;
            }
            let (pid, id) = (owner.pid, owner.window_id);
            let request = json!({"pid": pid, "window_id": id, "include_screenshot": false, "max_elements": 1});
            if let Ok(read) = self.ask_for::<WindowState>("get_window_state", request).await {
                let depends = |own| {
                    read.dialogs
                        .iter()
                        .any(|it| it.window_id == own && it.transient_for == Some(id))
                };
                windows.retain(|window| !depends(window.window_id));
            }
        }
    }

    /// Opens a document or folder in `app`, or else in the app that the system would use.
    pub async fn open_document(
        &self,
        path: &Path,
        app: Option<&str>,
        permit: impl Fn(&App) -> Result<()>,
    ) -> Delivery {
        let shown = quote_short(&path.to_string_lossy(), 200);
        if !path.is_absolute() || !path.exists() {
            refuse!(
                NotFound,
                "There is no file or folder {shown}. Give the full path of one that exists."
            );
        }
        let name = match app {
            Some(name) => Some(name.to_owned()),
            None => self.driver.default_app(path).await,
        };
        let Some(name) = name else {
            refuse!(
                NotFound,
                "The system has no app for {shown}, so nothing was opened. Name one."
            );
        };
        let before = or_refuse!(self.windows(None).await);
        let apps = or_refuse!(self.apps(&before).await);
        self.launch(
            Launching { name: &name, document: Some(path), before: &before, apps: &apps },
            permit,
        )
        .await
    }

    async fn launch(
        &self,
        launching: Launching<'_>,
        permit: impl Fn(&App) -> Result<()>,
    ) -> Delivery {
        let Launching { name, document, apps, before } = launching;
        let listed = apps.iter().find(|app| app.answers_to(name) && app.bundle_id.is_some());
        let request = (or_refuse!(self.dialect().await).launch)(Launch {
            bundle_id: listed.and_then(|app| app.bundle_id.as_deref()),
            launch_path: listed.and_then(|app| app.launch_path.as_deref()),
            // The driver would run any name as a command, so only a full path is launched unlisted.
            unlisted: Some(Path::new(name)).filter(|path| path.is_absolute()),
            document,
        });
        let shown = quote_short(name, 80);
        let Some(request) = request else {
            let known =
                apps.iter().map(|app| &app.name).chain(before.iter().map(|it| &it.app_name));
            refuse!(
                NoSuchApp,
                "No app is named {shown}.{}",
                suggestion(name, known.map(String::as_str))
            );
        };
        let unlisted = || App { names: program_names(name), ..App::default() };
        or_refuse!(permit(&listed.map_or_else(unlisted, AppInfo::app)));
        let has_window =
            |app: &&AppInfo| before.iter().any(|it| it.pid.is_some() && it.pid == app.pid);
        let command = listed.filter(has_window).and_then(|app| app.launch_path.as_deref());
        let answer = match command.zip(document) {
            Some((command, path)) if self.driver.hand_over(command, path).await => {
                Ok(Reply { data: json!({}), ..Reply::default() })
            }
            _ => self.call("launch_app", request).await,
        };
        let launched = match answer {
            Err(CallFailure::NotSent(error)) => return Delivery::NotSent(error.into()),
            Err(CallFailure::Lost(error)) => {
                return Receipt::new(Effect::Unknown).despite(error.into()).into();
            }
            Ok(reply) if reply.stopped_before_acting() => {
                return reply.refusal(&self.masker).into();
            }
            // A program that hands its document to a running one ends with no window of its own.
            Ok(reply) if reply.failed() && document.is_some() => Value::Null,
            // The driver also says "refused" of a program that it ran, if no window came of it.
            Ok(reply) if reply.failed() => {
                let said = reply.said(&self.masker);
                let failure =
                    fault!(NoWindowShown, "{shown} may have run, but has shown no window: {said}");
                return Receipt::new(Effect::Unknown).despite(failure).into();
            }
            Ok(reply) => reply.data,
        };
        match self.await_window(&launching, &launched).await {
            Ok(window) => match document.filter(|path| is_titled_after(&window.title, path)) {
                Some(path) => {
                    self.documents.lock().note(window.id(), path);
                    let handle = HandleId::Document(window.id(), path.into());
                    Receipt::confirmed().producing(Product::Handle(handle)).into()
                }
                None => giving(Receipt::confirmed(), &window),
            },
            Err(failure) => Receipt::sent().despite(failure).into(),
        }
    }

    /// `launched` is the driver's reply, or null if that was a failure.
    async fn await_window(
        &self,
        launching: &Launching<'_>,
        launched: &Value,
    ) -> Result<WindowInfo> {
        let Launching { name, document, before, apps } = *launching;
        let running: Vec<_> =
            apps.iter().filter(|app| app.answers_to(name)).map(|app| app.pid).collect();
        let bundle_id =
            apps.iter().find(|app| app.answers_to(name)).and_then(|app| app.bundle_id.as_deref());
        let names = [Some(name), launched["name"].as_str(), bundle_id]
            .map(|name| name.map(str::to_lowercase));
        let is_new =
            |window: &WindowInfo| before.iter().all(|old| old.window_id != window.window_id);
        // A launcher may hand over to another process, so a new window with its name counts too.
        let is_own = |window: &WindowInfo| {
            window.pid.map(u64::from) == launched["pid"].as_u64()
                || running.contains(&window.pid)
                || (is_new(window) && names.contains(&Some(window.app_name.to_lowercase())))
        };
        let has_changed = |window: &WindowInfo| {
            !before
                .iter()
                .any(|old| (old.window_id, &old.title) == (window.window_id, &window.title))
        };
        let has_failed = launched.is_null();
        let (started, mut doubted_since) = (Instant::now(), None);
        while started.elapsed() < LAUNCH_WAIT {
            let windows = self.windows(None).await?;
            let is_sure = |window: &WindowInfo| match document {
                Some(path) => {
                    (is_own(window) || is_new(window))
                        && has_changed(window)
                        && is_titled_after(&window.title, path)
                }
                None => is_own(window) && is_new(window) && !window.title.is_empty(),
            };
            // It may be asking how to import the document, or have had it open already.
            let is_possible = |window: &WindowInfo| {
                is_own(window)
                    && document.is_none_or(|path| {
                        is_new(window) || (!has_failed && is_titled_after(&window.title, path))
                    })
            };
            let mut found = self.foremost(windows.iter().filter(|it| is_sure(it)), &windows).await;
            if found.is_empty()
                && windows.iter().any(|it| it.is_real() && is_possible(it))
                && doubted_since.get_or_insert_with(Instant::now).elapsed() > DOUBT_WAIT
            {
                found = self.foremost(windows.iter().filter(|it| is_possible(it)), &windows).await;
            }
            self.drop_dependents(&mut found).await;
            match &found[..] {
                [] => tokio::time::sleep(LAUNCH_POLL).await,
                [window] => return Ok(window.clone()),
                _ => return Err(several_windows(name, &found)),
            }
        }
        bail!(NoWindowShown, "{} was launched but has shown no window.", quote_short(name, 80))
    }

    /// Those of `windows` that a person would mean first. A sheet counts as its parent.
    async fn foremost<'a>(
        &self,
        windows: impl Iterator<Item = &'a WindowInfo>,
        all: &'a [WindowInfo],
    ) -> Vec<WindowInfo> {
        let rank = |window: &WindowInfo| (window.is_on_screen, !window.title.is_empty());
        let mut windows: Vec<_> = windows.filter(|window| window.is_real()).collect();
        let best = windows.iter().map(|window| rank(window)).max();
        windows.retain(|window| Some(rank(window)) == best);
        let mut owners: Vec<WindowInfo> = Vec::new();
        for window in windows {
            let owner = self.owner_of(window, all).await;
            if owners.iter().all(|known| known.id() != owner.id()) {
                owners.push(owner.clone());
            }
        }
        owners
    }
}

/// A file that is no program, or a folder that is no app.
fn is_document(path: &Path) -> bool {
    let is_program = |file: std::fs::Metadata| match file.is_dir() {
        true => path.extension().is_some_and(|ending| ending == "app"),
        false => file.permissions().mode() & 0o111 != 0,
    };
    path.is_absolute() && path.metadata().is_ok_and(|file| !is_program(file))
}

fn giving(receipt: Receipt, window: &WindowInfo) -> Delivery {
    receipt.producing(Product::Handle(HandleId::Window(window.id()))).into()
}

fn several_windows(name: &str, windows: &[WindowInfo]) -> Failure {
    fault!(Ambiguous, "{} has several windows. Choose one:", quote_short(name, 80))
        .with_places(windows.iter().map(WindowInfo::place))
}
