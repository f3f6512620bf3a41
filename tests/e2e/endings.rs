//! Closed streams, full disks and calls that are cut short.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::mac::Mac;
use crate::support::{BINARY, Models, Setup, Site, Text, processes, within};

const BUTTON: &str = "<button onclick='report(`clicked`)'>Go</button>";

fn full() -> Stdio {
    File::options().write(true).open("/dev/full").unwrap().into()
}

fn closed() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

fn clicking(models: &Models) -> Setup {
    models
        .clear()
        .script(&[&[("operation", "CLICK"), ("click_target", "'Go'")], &[("operation", "DONE")]]);
    models.for_jev(&Setup::new()).with("RUST_LOG", "debug").with("JEV_DEBUG", "1")
}

#[test]
fn a_lost_stream_is_a_failure_and_the_other_stream_has_the_result() {
    let (site, models) = (Site::new(), Models::new());
    let url = site.page("/", BUTTON).url("/");
    let script = format!("await (await cua.createBrowserTab('{url}')).click('Go')");
    let run = ["run", "--url", &url, "Go", "--json"];
    for lost in [full, closed] {
        let table: [(&[&str], bool, i32, &str); 4] = [
            (&run, true, 2, r#""verdict":"passed""#),
            (&run, false, 2, r#""verdict":"passed""#),
            (&["js", "-e", &script], true, 1, "\"Go\": sent"),
            (&["types"], true, 1, ""),
        ];
        for (arguments, loses_stdout, status, result) in table {
            let setup = clicking(&models);
            let mut command = setup.program(BINARY);
            let output = match loses_stdout {
                true => command.stdout(lost()),
                false => command.stderr(lost()),
            };
            let output = output.args(arguments).output().unwrap();
            let rest = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert_eq!(output.status.code(), Some(status), "{arguments:?}: {rest}");
            rest.has(result).lacks("panicked");
        }
    }
    assert_eq!(site.reports().len(), 6);
}

#[test]
fn a_full_disk_does_not_hide_the_result_of_a_run() {
    let (site, models) = (Site::new(), Models::new());
    let setup = clicking(&models);
    let mounting = "mkdir small && mount -t tmpfs -o size=4k none small && exec \"$@\"";
    let mut command = setup.program("unshare");
    command.args(["--map-root-user", "--mount", "sh", "-c", mounting, "sh", BINARY]);
    command.args([
        "run",
        "--url",
        &site.page("/", BUTTON).url("/"),
        "Go",
        "--json",
        "--out",
        "small",
    ]);
    let output = command.output().unwrap();
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    let said = [&result["exitCode"], &result["evaluation"]["verdict"], &result["report"]];
    assert_eq!((output.status.code(), json!(said)), (Some(2), json!([2, "passed", null])));
    result["warnings"].to_string().has("No space left");
    assert_eq!(site.reports(), ["clicked"]);
}

#[test]
fn a_server_that_cannot_reply_stops_acting() {
    let (site, setup) = (Site::new(), Setup::new());
    let mut command = setup.program(BINARY);
    let mut server =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    let client = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    let code = format!(
        "let tab = await cua.createBrowserTab('{}'); for (;;) await tab.click('Go')",
        site.page("/", BUTTON).url("/")
    );
    for mut message in [
        json!({"id": 1, "method": "initialize", "params": client}),
        json!({"method": "notifications/initialized"}),
        json!({"id": 2, "method": "tools/call", "params": {"name": "js", "arguments": {"code": code}}}),
    ] {
        message["jsonrpc"] = "2.0".into();
        writeln!(input, "{message}").unwrap();
    }
    let mut replies = BufReader::new(server.stdout.take().unwrap());
    replies.read_line(&mut String::new()).unwrap();
    within(20.0, "it is clicking", || site.reports().len() > 1);
    drop(replies);
    within(5.0, "it has ended", || server.try_wait().unwrap().is_some());
    assert_eq!(server.wait().unwrap().code(), Some(1));
}

#[test]
fn the_clipboard_is_restored_when_the_process_ends_during_a_paste() {
    for signal in [None, Some(Signal::TERM), Some(Signal::INT)] {
        let mac = Mac::new("0.37.0");
        let code = "let app = await cua.getApp('Notes'); for (;;) await app.paste('Name', 'lent')";
        let mut command = mac.setup.program(BINARY);
        command
            .args(["js", "--timeout-ms", "3000", "-e", code])
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let mut process = command.spawn().unwrap();
        let lent = |call: &Value| call["text"] == "lent";
        within(10.0, "the clipboard is lent", || {
            mac.calls("clipboard_write").last().is_some_and(lent)
        });
        if let Some(signal) = signal {
            processes::signal(process.id(), signal);
        }
        assert_eq!(process.wait().unwrap().code(), Some(1));
        assert_eq!(mac.scene()["clipboard"]["text"], "the user's own");
    }
}
