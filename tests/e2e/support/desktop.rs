//! A private Linux desktop with the real driver, and the form that records what is done to it.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

use super::processes::{Owned, descendant};
use super::{Bot, Setup, checkout, json_lines, within};

pub const RECENT: &str = "0.37.0";
pub const OLD: &str = "0.28.2";
pub const SELECT_FORM: &str = "let app = await cua.getApp('form.py')";

pub fn driver(version: &str) -> PathBuf {
    checkout(&format!(".tools/cua-driver-{version}"))
}

pub struct Desktop {
    pub setup: Setup,
    session: Owned,
}

impl Desktop {
    pub fn new(version: &str) -> Self {
        let mut command = Command::new(checkout("scripts/desktop"));
        let mut session = command
            .args(["sh", "-c", "env; echo READY; cat"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(session.stdout.take().unwrap()).lines().map_while(Result::ok);
        let mut setup = Setup::new().with("CUA_DRIVER_BIN", driver(version));
        for line in lines.take_while(|line| line != "READY") {
            let wanted = [
                "DISPLAY",
                "DBUS_",
                "XDG_",
                "GDK_",
                "GTK_",
                "GIO_",
                "GSETTINGS_",
                "ACCESSIBILITY_",
                "CUA_DRIVER_RS_",
            ];
            if let Some((name, value)) =
                line.split_once('=').filter(|_| wanted.iter().any(|start| line.starts_with(start)))
            {
                setup = setup.with(name, value);
            }
        }
        Self { setup, session: Owned(session) }
    }

    pub fn window_manager(&self) -> u32 {
        descendant(self.session.0.id(), "openbox").unwrap()
    }

    /// Opens the form, with this many extra buttons.
    pub fn form(&self, buttons: usize) -> Form {
        let record =
            tempfile::NamedTempFile::new_in(self.setup.path("")).unwrap().keep().unwrap().1;
        let mut command = self.setup.program("/usr/bin/python3");
        let process = Owned(
            command
                .arg(checkout("tests/fixtures/form.py"))
                .arg(&record)
                .arg(buttons.to_string())
                .spawn()
                .unwrap(),
        );
        within(20.0, "the form is open", || !json_lines(&record).is_empty());
        Form { record, process }
    }

    /// Starts the driver as a daemon, as macOS runs it, and has the server relay to it.
    pub fn daemon(&mut self, version: &str) -> Owned {
        let socket = self.setup.path("driver.sock");
        let _ = std::fs::remove_file(&socket);
        self.setup = self.setup.clone().with("CUA_DRIVER_SOCKET", &socket);
        let mut command = self.setup.program(driver(version));
        let daemon = command
            .args(["serve", "--socket"])
            .arg(&socket)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        within(20.0, "the daemon is listening", || socket.exists());
        Owned(daemon)
    }
}

pub struct Form {
    record: PathBuf,
    pub process: Owned,
}

impl Form {
    /// Everything since it opened.
    pub fn events(&self) -> Vec<Value> {
        json_lines(&self.record).split_off(1)
    }

    pub fn all(&self, kind: &str) -> Vec<Value> {
        self.events().into_iter().filter(|event| event["event"] == kind).collect()
    }

    /// Each click, as "Open Apple" or "Submit".
    pub fn clicks(&self) -> Vec<String> {
        let name = |click: Value| {
            [&click["label"], &click["row"]]
                .iter()
                .filter_map(|part| part.as_str())
                .collect::<Vec<_>>()
                .join(" ")
        };
        self.all("click").into_iter().map(name).collect()
    }

    pub fn value(&self, field: &str) -> String {
        let last = self.all("change").into_iter().rfind(|change| change["field"] == field);
        last.map_or_else(String::new, |change| change["value"].as_str().unwrap().into())
    }
}

/// A server whose `app` is the form.
pub fn bot_on_form(setup: &Setup) -> Bot {
    let mut bot = setup.start();
    bot.ok(SELECT_FORM);
    bot
}
