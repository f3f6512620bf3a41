//! The long-lived connections, wired together once for `js` and `run` alike.

use std::sync::Arc;

use secrecy::ExposeSecret;

use crate::jev::http::Patience;
use crate::jev::{Chooser, Jev};
use crate::settings::Settings;
use crate::surface::browser::Browser;
use crate::surface::desktop::{Desktop, Driver, DriverProcess};
use crate::surface::{Shared, Surface, View};

/// Nothing in here starts or connects until it is used.
pub struct Services {
    pub shared: Shared,
    pub desktop: Desktop,
    pub browser: Browser,
    pub jev: Jev,
}

impl Services {
    pub fn new(
        settings: &Settings,
        driver: Option<Arc<dyn Driver>>,
        chooser: Option<Arc<dyn Chooser>>,
        patience: Patience,
    ) -> Self {
        let shared = Shared::default();
        // A key could be on screen, in an editor that has the env file open.
        settings.keys.iter().for_each(|key| shared.masker.add(key.expose_secret()));
        Self {
            desktop: Desktop::new(driver.unwrap_or_else(|| Arc::new(DriverProcess::new(settings)))),
            browser: Browser::new(settings),
            jev: Jev::new(settings, chooser, patience, shared.masker.clone()),
            shared,
        }
    }

    pub fn view(&self, surface: Arc<dyn Surface>) -> View {
        self.jev.warm();
        View::new(surface, self.shared.clone())
    }

    pub async fn close(&mut self) {
        tokio::join!(self.desktop.close(), self.browser.close());
    }
}
