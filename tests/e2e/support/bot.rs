//! The binary in an environment of its own, and an MCP client for it.

use std::ffi::{OsStr, OsString};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::BINARY;

/// A home folder and variables. Nothing of the developer's own is inherited, keys least of all.
/// With `WINDOWED` set, the browser has a window on the display that the tests were given.
#[derive(Clone)]
pub struct Setup {
    home: Arc<TempDir>,
    pub variables: Vec<(OsString, OsString)>,
}

impl Setup {
    pub fn new() -> Self {
        let home = Arc::new(TempDir::new().unwrap());
        let setup = Self { home: home.clone(), variables: Vec::new() };
        let setup = setup
            .with("HOME", home.path())
            .with("PATH", std::env::var_os("PATH").unwrap())
            .with("JEV_HEADLESS", "1");
        let setup = match std::env::var_os("WINDOWED").and(std::env::var_os("DISPLAY")) {
            Some(display) => setup.with("JEV_HEADLESS", "0").with("DISPLAY", display),
            None => setup,
        };
        setup
            .with("CUA_DRIVER_BIN", "/nonexistent")
            .with("CUA_DRIVER_RS_TELEMETRY_ENABLED", "false")
            .with("LANG", "C.UTF-8")
    }

    pub fn with(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.variables.retain(|(known, _)| known != name);
        self.variables.push((name.into(), value.as_ref().into()));
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(self.variables.iter().cloned())
            .current_dir(self.home.path())
            .stdin(Stdio::null());
        command
    }

    /// The exit status, stdout and stderr of one command.
    pub fn cli(&self, args: &[&str]) -> (i32, String, String) {
        let output = self.program(BINARY).args(args).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    pub fn start(&self) -> Bot {
        self.start_command(self.program(BINARY))
    }

    pub fn start_command(&self, mut command: Command) -> Bot {
        let log = tempfile::NamedTempFile::new_in(self.home.path()).unwrap().keep().unwrap();
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log.0).spawn().unwrap();
        let (lines, (sender, incoming)) =
            (BufReader::new(child.stdout.take().unwrap()).lines(), mpsc::channel());
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let mut bot = Bot {
            stdin: child.stdin.take(),
            child,
            incoming,
            unclaimed: Vec::new(),
            last_id: 0,
            log: log.1,
            _setup: self.clone(),
        };
        let client = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        bot.request("initialize", client);
        bot.notify("notifications/initialized", json!({}));
        bot
    }
}

pub struct Bot {
    pub child: Child,
    pub stdin: Option<ChildStdin>,
    incoming: mpsc::Receiver<String>,
    unclaimed: Vec<Value>,
    last_id: u64,
    log: PathBuf,
    _setup: Setup,
}

pub struct Reply {
    /// Without the manual.
    pub text: String,
    pub is_error: bool,
    pub result: Value,
}

impl Bot {
    fn write(&mut self, message: Value) {
        self.stdin.as_ref().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.write(
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}),
        );
        self.last_id
    }

    fn response(&mut self, id: u64) -> Value {
        loop {
            if let Some(position) = self.unclaimed.iter().position(|message| message["id"] == id) {
                return self.unclaimed.remove(position);
            }
            let line = self
                .incoming
                .recv_timeout(Duration::from_secs(70))
                .unwrap_or_else(|_| panic!("no response. Log:\n{}", self.log()));
            self.unclaimed.push(serde_json::from_str(&line).expect("stdout carries only protocol"));
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.response(id)
    }

    /// Starts a `js` call without waiting for it.
    pub fn begin(&mut self, code: &str, timeout_ms: u64) -> u64 {
        self.send(
            "tools/call",
            json!({"name": "js", "arguments": {"code": code, "timeout_ms": timeout_ms}}),
        )
    }

    pub fn finish(&mut self, id: u64) -> Reply {
        let result = self.response(id)["result"].take();
        let texts =
            result["content"].as_array().unwrap().iter().filter_map(|block| block["text"].as_str());
        let text =
            texts.filter(|text| !text.starts_with("jev-bot manual")).collect::<Vec<_>>().join("\n");
        Reply { text, is_error: result["isError"] == true, result }
    }

    pub fn cancel(&mut self, id: u64) {
        self.notify("notifications/cancelled", json!({"requestId": id}));
    }

    pub fn js_within(&mut self, timeout_ms: u64, code: &str) -> Reply {
        let id = self.begin(code, timeout_ms);
        self.finish(id)
    }

    #[track_caller]
    pub fn ok(&mut self, code: &str) -> String {
        let reply = self.js_within(60_000, code);
        assert!(!reply.is_error, "{code}\n{}", reply.text);
        reply.text
    }

    #[track_caller]
    pub fn err(&mut self, code: &str) -> String {
        let reply = self.js_within(60_000, code);
        assert!(
            reply.is_error && reply.text.contains("The call failed."),
            "expected a failure of {code}\n{}",
            reply.text
        );
        reply.text
    }

    /// The value of an expression.
    #[track_caller]
    pub fn value(&mut self, expression: &str) -> Value {
        self.ok(&format!(
            "globalThis.$value = [...JSON.stringify(await ({expression})) ?? 'null']; undefined"
        ));
        // A client is given only so much at a time.
        const PART: usize = 8000;
        let mut json = String::new();
        loop {
            let part = self.ok(&format!(
                "`<${{$value.splice(0, {PART}).join('')}}>${{+($value.length > 0)}}`"
            ));
            json += &part[1..part.len() - 2];
            if part.ends_with('0') {
                return serde_json::from_str(&json).unwrap();
            }
        }
    }

    pub fn reset(&mut self) -> Value {
        self.request("tools/call", json!({"name": "reset", "arguments": {}}))["result"].take()
    }

    pub fn log(&self) -> String {
        read(&self.log)
    }
}

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned()
}

impl Drop for Bot {
    fn drop(&mut self) {
        self.stdin = None;
        let _ = self.child.wait();
    }
}
