//! The terminal commands, the env file, and the library.

use std::sync::Arc;

use jev_bot::{CallFailure, Chooser, Driver, Platform, Profile, Reply, Request, Session, Settings};
use serde_json::{Value, json};

use crate::support::{BINARY, Setup, Text, answer, checkout};

#[test]
fn js_runs_code_files_and_standard_input() {
    let setup = Setup::new();
    assert_eq!(setup.cli(&["js", "-e", "6 * 7"]), (0, "42\n".into(), String::new()));
    std::fs::write(setup.path("my script.js"), "\u{feff}console.log('é')\r\nnope\r\n").unwrap();
    let (status, out, err) = setup.cli(&["js", "my script.js"]);
    assert_eq!(
        (status, out.as_str(), err.as_str()),
        (1, "é\n", "The call failed. ReferenceError: nope is not defined (line 2)\n")
    );
    let piped = setup
        .program(BINARY)
        .args(["js", "-"])
        .stdin(std::fs::File::open(setup.path("my script.js")).unwrap())
        .output()
        .unwrap();
    assert_eq!(piped.stdout, "é\n".as_bytes());
    setup.cli(&["js", "missing.js"]).2.has("Cannot read missing.js");

    let (_, out, _) = setup.clone().with("TMPDIR", setup.path("")).cli(&[
        "js",
        "-e",
        "nodeRepl.emitImage(new Uint8Array([137, 80, 78, 71, 13, 10, 26, 10]))",
    ]);
    assert_eq!(
        std::fs::read(out.trim().strip_prefix("Image: ").unwrap()).unwrap(),
        b"\x89PNG\r\n\x1a\n"
    );
}

fn doctor(setup: &Setup, env_file: &str) -> (Value, String) {
    std::fs::write(setup.path("settings"), env_file).unwrap();
    let (status, out, err) = setup.cli(&["doctor", "--env-file", "settings"]);
    assert_eq!(status, 1, "there is no driver here");
    (serde_json::from_str(&out).unwrap_or_default(), out + &err)
}

#[test]
fn env_files_work_as_people_save_them() {
    let setup = Setup::new();
    for text in [
        "TYPESAFE_API_KEY=k3y\nTYPESAFE_MODEL=m",
        "\u{feff}TYPESAFE_API_KEY=k3y\r\n\r\n# note\r\nTYPESAFE_MODEL=m\r\n",
        "export TYPESAFE_API_KEY=\"k3y\"\n  export TYPESAFE_MODEL='m' # why",
        "TYPESAFE_API_KEY = k3y \r\nTYPESAFE_DEFAULT_MODEL=\nTYPESAFE_MODEL\t= m ",
    ] {
        let (report, all) = doctor(&setup, text);
        assert_eq!(
            (&report["keyConfigured"], &report["model"]),
            (&json!(true), &json!("m")),
            "{text:?}: {all}"
        );
        all.lacks("k3y").has("CUA_DRIVER_BIN");
    }
    assert_eq!(
        doctor(&setup.with("TYPESAFE_MODEL", "inherited"), "TYPESAFE_API_KEY=k\nTYPESAFE_MODEL=m")
            .0["model"],
        "inherited"
    );
}

#[test]
fn a_key_in_the_env_file_is_masked_even_when_another_is_in_use() {
    let setup = Setup::new().with("TYPESAFE_API_KEY", "inherited-key");
    std::fs::write(setup.path("settings"), "TYPESAFE_API_KEY=stored-key").unwrap();
    let shown = setup.cli(&["js", "--env-file", "settings", "-e", "'stored-key inherited-key'"]).1;
    assert_eq!(shown.trim(), "•••••• ••••••");
}

#[test]
fn a_malformed_env_file_names_its_line_and_no_value() {
    let setup = Setup::new();
    for (text, line) in [
        ("A=1\n\nTYPESAFE_API_KEY k3y\n", 3),
        ("A=1\r\nB=\"k3y\r\nC=2\r\n", 2),
        ("A=k3y\n# k3y\nk3y\n", 3),
        ("A='one\ntwo'\nB=k3y and more\n", 3),
    ] {
        doctor(&setup, text).1.has(&format!("Line {line} of")).lacks("k3y");
    }
    doctor(&setup, "JEV_BROWSER=k3y").1.has("auto, yours, own or host:port").lacks("k3y");
    setup.cli(&["--env-file", "absent"]).2.has("Cannot read the env file");
}

#[test]
fn only_the_default_env_file_is_read_unasked() {
    let setup = Setup::new();
    std::fs::write(setup.path(".env"), "TYPESAFE_API_KEY=k").unwrap();
    setup.cli(&["doctor"]).1.has("\"keyConfigured\": false");
    std::fs::create_dir_all(setup.path(".config/jev-bot")).unwrap();
    std::fs::copy(setup.path(".env"), setup.path(".config/jev-bot/.env")).unwrap();
    setup.cli(&["doctor"]).1.has("\"keyConfigured\": true");
    assert!(
        doctor(&setup, &std::fs::read_to_string(checkout(".env.example")).unwrap()).0.is_object()
    );
}

#[test]
fn help_has_examples_and_usage_errors_exit_with_1() {
    let setup = Setup::new();
    for command in [&["--help"][..], &["js", "--help"], &["run", "--help"]] {
        setup.cli(command).1.has("Examples:").lacks("__worker");
    }
    setup.cli(&["completions", "zsh"]).1.has("--expect-text");
    for (args, advice) in [
        (&["run", "--nope"][..], "--nope"),
        (&["run"], "Say what to do"),
        (&["run", "Do it"], "Say where"),
        (&["run", "--url", "a.com", "--commands", "[]"], "1 to 20"),
    ] {
        let (status, _, err) = setup.cli(args);
        err.has(advice);
        assert_eq!(status, 1);
    }
    assert!(!setup.path("runs").exists());
}

#[test]
fn the_manual_the_docs_and_the_declarations_match_the_methods_that_exist() {
    let (setup, mac) = (Setup::new(), crate::support::mac::Mac::new("0.37.0"));
    let (declared, docs) =
        (setup.cli(&["types"]).1, std::fs::read_to_string(checkout("docs/api.md")).unwrap());
    let docs = docs + &std::fs::read_to_string(checkout("docs/playwright.md")).unwrap();
    let mut bot = mac.bot();
    let manual = bot.js_within(9000, "await cua.rewriteDocumentation()").result.to_string();
    bot.ok("let tab = await cua.createBrowserTab('about:blank')");
    let aliases = docs.split("## Codex").nth(1).unwrap();
    let mut existing =
        std::collections::BTreeSet::from(["accept".to_owned(), "dismiss".to_owned()]);
    for receiver in [
        "cua",
        "cua.clipboard",
        "cua.computer",
        "nodeRepl",
        "app",
        "tab",
        "tab.dev",
        "tab.playwright",
        "tab.playwright.locator('a')",
    ] {
        let listing = bot.err(&format!("await {receiver}.zzz()"));
        existing.extend(
            listing
                .split("It has: ")
                .nth(1)
                .unwrap()
                .split('.')
                .next()
                .unwrap()
                .split(", ")
                .map(String::from),
        );
    }
    let methods = declared
        .lines()
        .filter(|line| line.contains("): Promise<"))
        .map(|line| line.trim().split('(').next().unwrap().to_owned());
    assert_eq!(methods.collect::<std::collections::BTreeSet<_>>(), existing);
    for call in existing.iter().map(|name| format!("{name}(")) {
        docs.has(&call);
        assert!(manual.contains(&call) || aliases.contains(&call), "{call} is not in the manual");
    }

    // The docs' examples must type-check against the declarations.
    let examples = docs
        .split("```js\n")
        .skip(1)
        .map(|rest| format!("{{\n{}}}\n", rest.split("```").next().unwrap()));
    std::fs::write(setup.path("api.d.ts"), &declared).unwrap();
    std::fs::write(
        setup.path("examples.mts"),
        format!("declare const app: App, tab: Tab;\n{}export {{}}", examples.collect::<String>()),
    )
    .unwrap();
    let mut tsc = setup.program(checkout("tests/node_modules/.bin/tsc"));
    let checked = tsc
        .args([
            "--noEmit",
            "--strict",
            "--target",
            "esnext",
            "--module",
            "esnext",
            "api.d.ts",
            "examples.mts",
        ])
        .output()
        .unwrap();
    assert!(checked.status.success(), "{}", String::from_utf8_lossy(&checked.stdout));
}

/// A desktop with one button, and a model that always wants it.
#[derive(Default)]
struct Embedded(std::sync::Mutex<Vec<String>>);

#[jev_bot::async_trait]
impl Driver for Embedded {
    async fn profile(&self) -> jev_bot::Result<Profile> {
        Ok(Profile { platform: Platform::Mac, version: "0.37.0".into(), connection: 0 })
    }

    async fn call(&self, tool: &str, _: Value) -> Result<Reply, CallFailure> {
        self.0.lock().unwrap().push(tool.into());
        let button =
            json!({"element_index": 0, "element_token": "s:0", "role": "AXButton", "label": "OK"});
        let window = json!({"pid": 1, "window_id": 2, "app_name": "Own", "title": "Own", "is_on_screen": true});
        Ok(Reply { data: json!({"windows": [window], "elements": [button]}), ..Reply::default() })
    }
}

#[jev_bot::async_trait]
impl Chooser for Embedded {
    async fn choose(&self, request: &Request) -> jev_bot::Result<Value> {
        Ok(answer(&json!(request), &[("click_target", "'OK'")]))
    }
}

#[tokio::test]
async fn the_library_takes_its_own_driver_and_chooser() {
    let parts = Arc::new(Embedded::default());
    let session = Session::builder(Settings::from_variables([]).unwrap())
        .worker(BINARY)
        .driver(parts.clone())
        .chooser(parts.clone())
        .build();
    assert!(parts.0.lock().unwrap().is_empty());
    session
        .execute("let app = await cua.getApp('own'); await app.click('agree')")
        .await
        .to_string()
        .has("done: CLICK 1 AXButton \"OK\"");
    assert_eq!(parts.0.lock().unwrap().iter().filter(|tool| *tool == "click").count(), 1);
    session.reset().await.unwrap();
    assert_eq!(session.execute("typeof app").await.to_string(), "undefined");
    let (running, ()) = tokio::join!(session.execute("for (;;) {}"), session.close());
    running.to_string().has("[cancelled]");
    session.close().await;
    assert!(session.execute("1").await.is_error);
}

#[test]
fn run_reads_an_env_file_that_is_a_pipe() {
    let setup = Setup::new();
    let piping =
        r#"echo JEV_ONLY=example.com | "$0" run --env-file /dev/stdin --url localhost:1 Look"#;
    let output = setup.program("sh").args(["-c", piping, BINARY]).output().unwrap();
    String::from_utf8(output.stdout).unwrap().has("JEV_ONLY");
}
