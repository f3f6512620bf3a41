//! The protocol, and the rules of the JavaScript session.

use std::time::Instant;

use rustix::process::Signal;
use serde_json::json;

use crate::support::{BINARY, Setup, Text, checkout, pause, processes};

/// Runs each cell in one session, and compares what it shows.
#[track_caller]
fn check(cells: &[(&str, &str)]) {
    let mut bot = Setup::new().start();
    for (code, expected) in cells {
        assert_eq!(bot.js_within(20_000, code).text, *expected, "{code}");
    }
}

#[test]
fn declarations_persist_and_can_be_made_again() {
    check(&[
        (
            "let a = 1; const {b, c: [d = 4]} = {b: 2, c: []}; var e = await Promise.resolve(5)",
            "(no output)",
        ),
        (
            "f(); function f() { return a + g() } function g() { return 10 } class K { static n = 7 }",
            "(no output)",
        ),
        ("[a, b, d, e, f(), K.n, f.name]", "[1, 2, 4, 5, 11, 7, \"f\"]"),
        ("const a = 100; function g() { return 20 } class K {}; f()", "120"),
        ("let b; var e; [b, e]", "[undefined, 5]"),
        (
            "for (var i = 0; i < 3; i++) { var last = i; let inner = 1 }\n[i, last, typeof inner]",
            "[3, 2, \"undefined\"]",
        ),
        ("let p = 1\nlet [q] = [2]\n;(p + q)", "3"),
        ("'only a string'", "only a string"),
        ("let r = 1\r\nr + 1 // CRLF, and a comment", "2"),
    ]);
}

#[test]
fn a_string_that_looks_like_code_stays_as_written() {
    let text = "import.source(a) import.defer(b) %OptimizeFunctionOnNextCall(c)";
    check(&[("var eval = 1", "(no output)"), (&format!("console.log('{text}')"), text)]);
}

#[test]
fn an_error_keeps_variables_and_output_and_names_the_line() {
    check(&[
        (
            "let kept = 1; console.log('before')\n\nkept.x.y",
            "before\nThe call failed. TypeError: Cannot read properties of undefined (reading 'y') (line 3)",
        ),
        ("1\nlet = = 2", "The call failed. SyntaxError: Unexpected token (line 2)"),
        (
            "kept\nawait cua.getWindow('x')",
            "The call failed. [invalid_argument] getWindow: bad pid: expected a whole number. Nothing was sent. (line 2)",
        ),
        (
            "setTimeout(() => { throw new Error('late') }); await new Promise(() => {})",
            "The call failed. Error: late (line 1)",
        ),
        (
            "cua.getWindow(); 'not awaited'",
            "The call failed. [invalid_argument] getWindow needs its pid. (line 1)",
        ),
        ("kept", "1"),
    ]);
}

#[test]
fn values_are_shown_readably() {
    check(&[
        (
            "let o = {a: [1n, 'x'], 'b c': new Set([null])}; o.self = o; o",
            "{a: [1n, \"x\"], \"b c\": Set {null}, self: [Circular]}",
        ),
        (
            "await nodeRepl.write(new Uint8Array(3)); console.error('a', 1); 'not shown'",
            "Uint8Array(3 bytes)\na 1",
        ),
        ("'\\ud800'", "\u{fffd}"),
    ]);
}

#[test]
fn scripts_reach_nothing_of_the_machine() {
    let mut bot = Setup::new().start();
    assert_eq!(
        bot.ok(
            "[typeof Deno, typeof process, typeof fetch, typeof require, typeof __bootstrap].join()"
        ),
        ["undefined"; 5].join(",")
    );
    for module in ["node:fs", "file:///etc/passwd", "ext:core/mod.js", "ext:core/ops"] {
        bot.err(&format!("await import('{module}')"));
    }
    bot.err("import fs from 'node:fs'").has("cannot import");
}

#[test]
fn timers_end_with_their_call() {
    let mut bot = Setup::new().start();
    bot.ok("let fired = 0; setTimeout(() => fired++, 30); clearTimeout(setTimeout(() => fired++, 1)); await new Promise((done) => setTimeout(done, 5))");
    pause(100);
    assert_eq!(bot.ok("fired"), "0");
}

#[test]
fn runaway_code_ends_on_time_and_the_next_call_works() {
    let mut bot = Setup::new().start();
    for (code, cause) in [
        ("for (;;) {}", "timed out"),
        ("new Array(2 ** 32 - 1).indexOf(1)", "timed out"),
        ("let heap = []; for (;;) heap.push(new Array(1e6).fill(1))", "256 MB"),
        (
            "let heap = []; for (;;) try { heap.push(new Uint8Array(1e7).fill(1)) } catch {}",
            "256 MB",
        ),
    ] {
        bot.ok("let kept = 1");
        let started = Instant::now();
        let reply = bot.js_within(2000, &format!("console.log('began'); {code}"));
        assert!(started.elapsed().as_millis() < 2200, "{code} took {:?}", started.elapsed());
        reply.text.has("began").has(cause).has("Variables and handles were cleared");
        assert_eq!(bot.ok("typeof kept"), "undefined");
    }
}

#[test]
fn a_script_that_is_only_waiting_keeps_its_variables_when_its_time_is_up() {
    let mut bot = Setup::new().start();
    bot.ok("let kept = 1");
    bot.js_within(300, "kept++; await new Promise(() => {})").text.has("timed out").has("are kept");
    let arguments = json!({"code": "kept", "timeout_ms": 1000.0});
    let reply = bot.request("tools/call", json!({"name": "js", "arguments": arguments}));
    assert_eq!(reply["result"]["content"][0]["text"], "2");
}

#[test]
fn a_script_is_taken_as_people_write_and_save_it() {
    check(&[
        ("#!/usr/bin/env -S jev-bot js\nconsole.assert(true, 'no'); 1", "1"),
        ("```js\nconsole.assert(false, 2)\n```\n", "Assertion failed: 2"),
        (
            "let n: number = 1",
            "The call failed. SyntaxError: this is TypeScript. Leave out the types (line 1)",
        ),
        (
            "const cua = 1",
            "The call failed. SyntaxError: cua is a global already. Choose another name",
        ),
    ]);
    let (setup, script) = (Setup::new(), "\u{feff}#!/bin/x\r\n'é'\r\n");
    for bytes in
        [script.into(), script.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()]
    {
        std::fs::write(setup.path("job.js"), bytes).unwrap();
        assert_eq!(setup.cli(&["js", "job.js"]).1, "é\n");
    }
}

#[test]
fn the_standard_globals_and_locales_agree_with_node_or_throw() {
    let setup = Setup::new().with("TZ", "America/New_York").with("LANG", "en_GB.UTF-8");
    let table = std::fs::read_to_string(checkout("tests/fixtures/globals.txt")).unwrap();
    let prelude = "const at = new Date(Date.UTC(2030, 0, 2, 20, 4, 5));";
    let all = format!(
        "[{}].map((it) => JSON.stringify(it)).join('\\n')",
        table.lines().collect::<Vec<_>>().join(",\n")
    );
    let theirs = setup.program("node").arg("-p").arg(format!("{prelude}{all}")).output().unwrap();
    let theirs = String::from_utf8(theirs.stdout).unwrap().replace('\u{202f}', " ");
    assert_eq!(theirs.lines().count(), table.lines().count());
    let mut bot = setup.start();
    bot.ok(prelude);
    let differences: Vec<_> = (table.lines().zip(theirs.lines()))
        .map(|(code, theirs)| {
            (code, bot.js_within(9000, &format!("JSON.stringify({code})")).text, theirs)
        })
        .filter(|(_, ours, theirs)| ours.replace('\u{202f}', " ") != *theirs)
        .collect();
    assert!(differences.is_empty(), "{differences:#?}");
    for code in [
        "at.toLocaleString('en', {timeZoneName: 'short'})",
        "(1).toLocaleString('en', {notation: 'compact'})",
        "at.toLocaleString('en', {timeZone: 'Mars/Base'})",
        "at.toLocaleString('en_GB')",
        "at.toLocaleDateString('ar-EG', {year: '2-digit'})",
        "at.toLocaleDateString('de', {year: 'numeric', month: 'short', day: 'numeric'})",
        "new Intl.RelativeTimeFormat('en')",
    ] {
        bot.err(code).has("RangeError");
    }
}

#[test]
fn a_crash_between_calls_is_reported_before_anything_runs() {
    let mut bot = Setup::new().start();
    bot.ok("let kept = 1");
    processes::signal(processes::descendant(bot.child.id(), "__worker").unwrap(), Signal::KILL);
    pause(100);
    bot.err("console.log('ran')").has("cleared").lacks("ran\n");
    assert_eq!(bot.ok("1 + 1"), "2");
}

#[test]
fn one_call_at_a_time_and_a_cancelled_one_makes_way() {
    let mut bot = Setup::new().start();
    bot.ok("let kept = 1");
    let running = bot.begin("for (;;) {}", 30_000);
    pause(100);
    bot.err("1").has("still running");
    assert_eq!(bot.reset()["isError"], true);
    bot.cancel(running);
    bot.ok("typeof kept").has("undefined");
}

#[test]
fn the_manual_comes_first_and_again_after_reset() {
    let mut bot = Setup::new().start();
    let manual = |bot: &mut crate::support::Bot| {
        bot.js_within(9000, "let kept = 1").result["content"].to_string()
    };
    let first = manual(&mut bot);
    assert!(first.contains("jev-bot manual") && first.len() < 5000);
    manual(&mut bot).lacks("manual");
    bot.reset();
    assert_eq!(bot.js_within(9000, "typeof kept").result["content"].as_array().unwrap().len(), 2);
    assert_eq!(bot.ok("typeof kept"), "undefined");
}

#[test]
fn the_tools_are_described_honestly_and_unknown_methods_answered() {
    let mut bot = Setup::new().start();
    let tools = bot.request("tools/list", json!({}))["result"]["tools"].take();
    assert_eq!([&tools[0]["name"], &tools[1]["name"]], ["js", "reset"]);
    assert_eq!(
        tools[0]["annotations"],
        json!({"readOnlyHint": false, "destructiveHint": true, "openWorldHint": true})
    );
    assert!(tools[0]["description"].as_str().unwrap().len() < 2000);
    assert_eq!(bot.request("no/such", json!({}))["error"]["code"], -32601);
    assert!(bot.js_within(9000, "1").result.get("structuredContent").is_none());
}

#[test]
fn each_limit_is_named_under_a_memory_cap() {
    let setup = Setup::new();
    let mut capped = setup.program("sh");
    capped.args(["-c", "ulimit -d 1000000; exec \"$0\"", BINARY]);
    let mut bot = setup.start_command(capped);
    bot.err(&"1;".repeat(25_001)).has("50,000");
    bot.err("  \n").has("blank");
    bot.js_within(300_001, "1").text.has("300000");
    let titled = bot.request(
        "tools/call",
        json!({"name": "js", "arguments": {"code": "1", "title": "t".repeat(201)}}),
    );
    titled.to_string().has("1 to 200");
    let oversized = bot
        .request("tools/call", json!({"name": "js", "arguments": {"code": "1".repeat(17 << 20)}}));
    oversized["error"].to_string().has("16 MB");
    bot.err("console.log('x'.repeat(100_001))").has("100,000");
    bot.err("for (;;) console.log('line')").has("100,000");
    let png = "let png = new Uint8Array(SIZE); png.set([137, 80, 78, 71, 13, 10, 26, 10]);";
    bot.err(&format!("{} await nodeRepl.emitImage(png)", png.replace("SIZE", "9e6"))).has("8 MB");
    let many = bot.js_within(
        9000,
        &format!(
            "{} for (;;) {{ await nodeRepl.emitImage(png); console.log(1) }}",
            png.replace("SIZE", "9")
        ),
    );
    assert!(
        many.text.contains("32 blocks") && many.result["content"].as_array().unwrap().len() <= 32
    );
    bot.err("await cua.getApp('x'.repeat(2e7))").has("16 MB");
    bot.err("let heap = []; for (;;) heap.push({n: heap.length})").has("256 MB");
    bot.err(&"(".repeat(40_000));
    assert_eq!(bot.ok("1 + 1"), "2");
}

#[test]
fn the_official_client_connects_lists_calls_sees_progress_and_cancels() {
    let output = Setup::new()
        .program("node")
        .arg(checkout("tests/fixtures/sdk_client.js"))
        .arg(BINARY)
        .output()
        .unwrap();
    let seen: serde_json::Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    assert_eq!(
        seen,
        json!({"tools": ["js", "reset"], "sum": "42", "progress": 1, "cancelled": true, "afterwards": "undefined"})
    );
}
