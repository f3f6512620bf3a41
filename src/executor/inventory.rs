//! Questions about the machine that change nothing on it.

use serde_json::Value;

use super::execute::Executor;
use crate::command::HandleId;
use crate::failure::{Result, fault};
use crate::place::WindowId;
use crate::surface::browser::TabInfo;
use crate::surface::desktop::{AppInfo, Profile, WindowInfo};
use crate::ui::{Outside, Pattern};

impl Executor {
    /// The windows, and the apps if they are wanted. What `JEV_ONLY` leaves out is not listed.
    pub async fn windows_and_apps(
        &self,
        wants_apps: bool,
    ) -> Result<(Vec<WindowInfo>, Vec<AppInfo>)> {
        let mut windows = self.desktop.windows(None).await?;
        let mut apps = match wants_apps || self.access().is_confined() {
            true => self.desktop.apps(&windows).await?,
            false => Vec::new(),
        };
        if self.access().is_confined() {
            windows.retain(|window| self.access().is_listed(&window.app(&apps)));
            apps.retain(|app| self.access().is_listed(&app.app()));
        }
        Ok(self.masker().mask(Outside::new((windows, apps))))
    }

    /// Fails with a list of the open windows if there is no such window.
    pub async fn find_window(&self, pid: Option<u32>, window_id: u64) -> Result<WindowId> {
        if let Some(window) = self.desktop.window(pid, window_id).await? {
            return Ok(window);
        }
        let (windows, _) = self.windows_and_apps(false).await?;
        let open = windows.iter().filter(|window| window.is_real()).map(WindowInfo::place);
        Err(fault!(NotFound, "There is no such window. Open windows:").with_places(open))
    }

    /// The window that input to `handle` has opened. Until `is_late`, only one that nobody has
    /// worked in yet will do.
    pub async fn opened_window(
        &mut self,
        handle: &HandleId,
        title: Option<&Pattern>,
        is_late: bool,
    ) -> Result<Option<HandleId>> {
        let (surface, mut first) = (self.view(handle)?.surface.clone(), None);
        for window in surface.neighbours().await? {
            let fits = match title {
                Some(title) => window.title.compare(|own| title.is_in(own))?,
                None => window.is_new && window.is_same_app,
            };
            let found = match (handle, window.id) {
                (HandleId::Document(own, _), HandleId::Window(id)) if *own == id => handle.clone(),
                (_, other) => other,
            };
            if fits && window.is_new && (found == *handle || !self.has(&found)) {
                return Ok(Some(found));
            }
            first = first.or(fits.then_some(found));
        }
        Ok(first.filter(|_| is_late))
    }

    /// This attaches to a running browser, but launches none. Tabs that are off limits are left out.
    pub async fn tabs(&mut self) -> Result<Vec<TabInfo>> {
        let mut tabs = self.browser.tabs().await?;
        tabs.retain(|tab| self.access().check_url(&tab.url).is_ok());
        Ok(self.masker().mask(Outside::new(tabs)))
    }

    /// The tabs with this id or address, or else those whose address has it as a part.
    pub async fn find_tabs(&mut self, id: Option<&str>, url: Option<&str>) -> Result<Vec<TabInfo>> {
        let mut tabs = self.browser.tabs().await?;
        let masker = self.masker();
        let is_at = |tab: &TabInfo, fits: fn(&str, &str) -> bool| {
            url.is_some_and(|url| fits(&tab.url, url) || fits(&masker.text(&tab.url), url))
        };
        let is_exact = |tab: &TabInfo| id == Some(&tab.id) || is_at(tab, |at, url| at == url);
        match tabs.iter().any(is_exact) {
            true => tabs.retain(is_exact),
            false => tabs.retain(|tab| is_at(tab, |at, url| at.contains(url))),
        }
        let (allowed, refused): (Vec<_>, Vec<_>) =
            tabs.into_iter().partition(|tab| self.access().check_url(&tab.url).is_ok());
        if let ([], [tab, ..]) = (&allowed[..], &refused[..]) {
            self.access().check_url(&tab.url)?;
        }
        Ok(masker.mask(Outside::new(allowed)))
    }

    pub fn is_browser_connected(&self) -> bool {
        self.browser.is_connected()
    }

    pub async fn clipboard_text(&self) -> Result<String> {
        Ok(self.masker().mask(Outside::new(self.desktop.read_clipboard().await?)))
    }

    pub async fn driver_profile(&self) -> Result<Profile> {
        self.desktop.profile().await
    }

    /// The driver's own report of its permissions.
    pub async fn driver_permissions(&self) -> Result<Value> {
        self.desktop.permissions().await
    }
}
