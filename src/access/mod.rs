//! Which files, apps and sites may be touched.
//!
//! These are guards against mistakes and steered agents, not a sandbox. The executor applies them
//! to every command and read, and the browser to what a page sets off by itself.

mod apps;
mod files;
mod sites;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use url::Url;

pub use self::apps::App;
use self::apps::Kind;
use self::files::Files;
use crate::failure::{Result, bail, fault};
use crate::settings::Settings;
use crate::ui::text::quote_short;

const WHERE_TO_SET: &str = "in jev-bot's env file, and restart it";

/// Clones share their state.
#[derive(Clone)]
pub struct Access(Arc<Rules>);

struct Rules {
    /// The file and app guards are for an MCP client, which may have no shell of its own.
    is_guarded: AtomicBool,
    files: Files,
    allowed_apps: Vec<String>,
    only: Vec<String>,
}

impl Access {
    pub fn new(settings: &Settings) -> Self {
        Self(Arc::new(Rules {
            is_guarded: AtomicBool::new(false),
            files: Files::new(settings),
            allowed_apps: settings.access.apps.clone(),
            only: settings.access.only.clone(),
        }))
    }

    /// Turns on the file guard and the app guard.
    pub fn guard(&self) {
        self.0.is_guarded.store(true, Ordering::Relaxed);
    }

    fn is_guarded(&self) -> bool {
        self.0.is_guarded.load(Ordering::Relaxed)
    }

    /// Whether `JEV_ONLY` is set.
    pub fn is_confined(&self) -> bool {
        !self.0.only.is_empty()
    }

    /// Whether any app could be refused, and so whether it is worth asking which one this is.
    pub fn limits_apps(&self) -> bool {
        self.is_guarded() || self.is_confined()
    }

    pub fn check_file(&self, path: &Path) -> Result<()> {
        let shown = quote_short(&path.to_string_lossy(), 200);
        if self.0.files.holds_our_keys(path) {
            bail!(OffLimits, "{shown} holds jev-bot's keys or logins, so it is off limits.");
        }
        if self.is_guarded() && self.0.files.is_refused(path) {
            bail!(
                OffLimits,
                "{shown} is off limits, as hidden files and system secrets are. The user can add its folder to JEV_ALLOW_FILES {WHERE_TO_SET}."
            );
        }
        Ok(())
    }

    pub fn check_url(&self, address: &str) -> Result<()> {
        let inner = address.trim_start_matches("view-source:").trim_start_matches("blob:");
        let Ok(url) = Url::parse(inner.trim_start_matches("filesystem:")) else { return Ok(()) };
        if url.scheme() == "file" {
            let path = url.to_file_path().map_err(|()| {
                fault!(OffLimits, "{} is no file of this machine.", quote_short(address, 200))
            })?;
            self.check_file(&path)?;
            if self.0.files.is_allowed(&path) {
                return Ok(());
            }
        }
        if sites::is_password_manager(&url) {
            return self.check_app(&App::named("password-manager"));
        }
        let is_listed = self.0.only.iter().any(|entry| sites::covers(entry, &url));
        if self.is_confined() && !is_listed && !sites::is_blank(&url) {
            return self.not_listed(&sites::name_of(&url));
        }
        Ok(())
    }

    pub fn check_app(&self, app: &App) -> Result<()> {
        if self.is_confined() && !self.is_listed(app) {
            return self.not_listed(app.name());
        }
        if !self.is_guarded() {
            return Ok(());
        }
        let is_allowed = |entry: &String| entry == "*" || app.answers_to(entry);
        if let Some(kind) = app.kind().filter(|_| !self.0.allowed_apps.iter().any(is_allowed)) {
            let why = if app.hosts_terminal { "has a terminal in it, and is" } else { "is" };
            bail!(
                OffLimits,
                "{} {why} off limits, as {kind} are. The user can add it to JEV_ALLOW_APPS {WHERE_TO_SET}.",
                quote_short(app.name(), 80)
            );
        }
        let paths = files::in_title(&app.title).into_iter();
        paths.map(Some).try_for_each(|path| self.check_paths_in(app, path))
    }

    /// A path that is typed into an app's dialog or address bar opens or writes that file.
    pub fn check_typing(&self, app: &App, text: &str) -> Result<()> {
        if !self.is_guarded() {
            return Ok(());
        }
        self.check_paths_in(app, self.0.files.typed(text))
    }

    /// A terminal that has been allowed can reach every file anyway.
    fn check_paths_in(&self, app: &App, path: Option<PathBuf>) -> Result<()> {
        match path.filter(|_| app.kind() != Some(Kind::Terminal)) {
            Some(path) => self.check_file(&self.0.files.expanded(&path)),
            None => Ok(()),
        }
    }

    /// From the screen as a whole, any app can be reached.
    pub fn check_screen(&self) -> Result<()> {
        if self.is_confined() { self.not_listed("the whole screen") } else { Ok(()) }
    }

    /// Whether `JEV_ONLY`, if it is set, has this app.
    pub fn is_listed(&self, app: &App) -> bool {
        !self.is_confined() || self.0.only.iter().any(|entry| app.answers_to(entry))
    }

    fn not_listed(&self, name: &str) -> Result<()> {
        bail!(
            OffLimits,
            "{} is off limits, since JEV_ONLY allows only {}. The user can change that {WHERE_TO_SET}.",
            quote_short(name, 80),
            self.0.only.join(", ")
        )
    }
}
