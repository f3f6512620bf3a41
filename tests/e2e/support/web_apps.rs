//! Other people's web software, served by `tests/fixtures/webapps`.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use super::{Bot, Setup, checkout};

pub const LOG_IN: &str = "await tab.setValue({label: 'Username:'}, 'admin'); await tab.setValue({label: 'Password:'}, 'made-up-password')
    await tab.click({role: 'button', label: 'Log in'}); await tab.waitFor({label: 'Log out'})";

pub struct WebApps {
    pub setup: Setup,
    addresses: HashMap<String, String>,
    server: Child,
}

impl WebApps {
    /// Their data is in the home folder of `setup`.
    pub fn new(names: &[&str]) -> Self {
        let setup = Setup::new();
        let mut command = setup.program(checkout(".tools/webapps/bin/python"));
        command.arg("-B").arg(checkout("tests/fixtures/webapps/serve.py")).arg(setup.path(""));
        let mut server =
            command.args(names).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(server.stdout.take().unwrap()).lines().next();
        let addresses = serde_json::from_str(&line.expect("they start").unwrap()).unwrap();
        Self { setup, addresses, server }
    }

    pub fn url(&self, app: &str, path: &str) -> String {
        format!("{}{path}", self.addresses[app])
    }

    /// Starts a server whose `tab` shows that page.
    pub fn open(&self, app: &str, path: &str) -> Bot {
        let mut bot = self.setup.start();
        bot.ok(&format!("let tab = await cua.createBrowserTab('{}')", self.url(app, path)));
        bot
    }
}

impl Drop for WebApps {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        let _ = self.server.wait();
    }
}
