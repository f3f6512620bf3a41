//! `jev-bot run`, and the reports that it and `--trace` write.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use rustix::process::Signal;
use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::support::mac::Mac;
use crate::support::{
    BINARY, Models, Pick, Setup, Site, Text, answer, files, json_lines, processes, within,
};

const DONE: &[Pick] = &[("operation", "DONE")];
const BUTTON: &str = "<button onclick='report(`clicked`)'>Go</button>";

pub fn latest_run(setup: &Setup) -> PathBuf {
    std::fs::read_dir(setup.path("runs")).unwrap().map(|entry| entry.unwrap().path()).max().unwrap()
}

pub fn result(setup: &Setup) -> Value {
    assert!(latest_run(setup).join("report.html").exists());
    serde_json::from_slice(&std::fs::read(latest_run(setup).join("result.json")).unwrap()).unwrap()
}

/// Every artifact is there, versioned, private, and free of secrets and keys.
pub fn assert_full_report(setup: &Setup, secrets: &[&str]) {
    let folder = latest_run(setup);
    for name in [
        "report.html",
        "result.json",
        "eval.json",
        "events.jsonl",
        "steps.jsonl",
        "final.png",
        "final.observation.json",
        "evidence/step-001-before.png",
    ] {
        assert!(folder.join(name).exists(), "{name} is missing");
    }
    for path in files(&folder).into_iter().chain([folder]) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
        let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap_or_default()).into_owned();
        [secrets, &[Models::KEY, Models::CHAT_KEY]]
            .concat()
            .iter()
            .for_each(|secret| _ = text.lacks(secret));
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("json") => assert_eq!(serde_json::from_str::<Value>(&text).unwrap()["version"], 1),
            Some("jsonl") => assert!(json_lines(&path).iter().all(|line| line["version"] == 1)),
            _ => {}
        }
    }
}

/// A server whose `tab` shows the latest report.
fn open_report(setup: &Setup) -> crate::support::Bot {
    let mut bot = setup.start();
    bot.ok(&format!(
        "let tab = await cua.createBrowserTab('file://{}')",
        latest_run(setup).join("report.html").display()
    ));
    bot
}

#[test]
fn a_planned_goal_runs_on_a_shop_and_its_report_can_be_stepped_through() {
    let (site, models) = (Site::new(), Models::new());
    site.page("/", include_str!("../fixtures/shop.html"));
    models.chat(|_| (json!({"commands": ["Sign in", "Search for milk", "Add the oat milk to the basket"], "rationale": "Three outcomes"}), "stop"));
    models.script(&[
        &[("operation", "TYPE"), ("field_for_1", "'Email'"), ("field_for_2", "'Password'")],
        &[("operation", "CLICK"), ("click_target", "'Sign in'")],
        DONE,
        &[("operation", "TYPE"), ("field_for_0", "'Search'")],
        &[("operation", "KEY"), ("key", "return")],
        DONE,
        &[("operation", "CLICK@0.93"), ("click_target", "Oat milk@0.88"), ("risk", "0.04")],
        DONE,
    ]);
    let setup = models.for_both(&Setup::new()).with("SHOP_PASSWORD", "hunter2");
    let flags = "--value email=me@example.com --text milk --secret-env SHOP_PASSWORD --expect-url 127.0.0.1 --trace steps.json --screenshot end.png";
    let (url, goal) = (site.url("/"), "Sign in, find milk and add the oat milk to my basket");
    let (status, out, err) = setup.cli(
        &[
            &["run", "--url", &url, "--goal", goal, "--expect-text", "Basket: Oat milk"],
            &flags.split(' ').collect::<Vec<_>>()[..],
        ]
        .concat(),
    );
    assert_eq!(status, 0, "{out}{err}");
    assert_eq!(site.reports(), ["login me@example.com hunter2", "add Oat milk"]);
    out.has("CLICK")
        .lacks("hunter2")
        .lines()
        .last()
        .unwrap()
        .to_owned()
        .has("passed · verified")
        .has("9 requests")
        .has("about $0.0");
    assert_full_report(&setup, &["hunter2"]);
    assert!(latest_run(&setup).join("plan.json").exists() && setup.path("end.png").exists());
    std::fs::read_to_string(setup.path("steps.json")).unwrap().has("click_target").lacks("hunter2");
    models.transcript().lacks("hunter2");
    let bodies = models.bodies();
    bodies[0].to_string().has("email").lacks("me@example.com");
    bodies.last().unwrap().to_string().has("verdict").has("Add to basket").lacks("DONE");

    let mut bot = open_report(&setup);
    bot.ok("await tab.getAXState({disableDiffing: true})")
        .has("Step 1")
        .has("field for email")
        .lacks("Step 2");
    bot.ok("await tab.pressKey('Right'); await tab.waitFor({label: 'Step 2'}); await tab.click({role: 'link', text: 'Add to basket'}); await tab.getAXState()").has("Step 7").has("88%");
    assert_eq!(bot.value("tab.evaluate(() => [...document.querySelectorAll('section:not([hidden]) :is(img, .mark)')].map((e) => e.offsetWidth > 20))"), json!([true, true]));
    if let Some(path) = std::env::var_os("REPORT_SCREENSHOT") {
        let shown =
            bot.js_within(9000, "await tab.getScreenshot()").result["content"][0]["data"].take();
        std::fs::write(path, jev_bot::Image { base64: shown.as_str().unwrap().into() }.bytes())
            .unwrap();
    }
    bot.ok("await tab.click({label: 'Request'}); await tab.waitFor({text: 'recent_actions'}); await tab.click({text: 'Final state'}); await tab.waitFor({text: 'Basket: Oat milk'})");
}

#[test]
fn markup_stays_text_and_a_shown_secret_is_in_no_artifact() {
    let (site, models) = (Site::new(), Models::new());
    let markup = "&lt;/title>&lt;img src=x onerror=alert(1)>&lt;/script>\u{1b}[2J";
    site.page("/", &format!("<title>{markup}</title><input type=password aria-label=Password oninput='echo.append(this.value)'><button>{markup}</button><p id=echo>"));
    models.script(&[
        &[("operation", "CLICK"), ("click_target", "onerror")],
        &[("operation", "TYPE"), ("field_for_0", "Password")],
        DONE,
    ]);
    let setup = models.for_jev(&Setup::new());
    let (status, out, err) = setup.cli(&[
        "run",
        &format!("On {} <b>type</b> hunter2", site.url("/")),
        "--secret",
        "hunter2",
        "--json",
    ]);
    assert_eq!(
        (status, &serde_json::from_str::<Value>(&out).unwrap()["status"]),
        (0, &json!("done"))
    );
    (out + &err).lacks("hunter2").lacks("\u{1b}");
    assert!(!latest_run(&setup).join("final.png").exists());
    files(&latest_run(&setup)).iter().for_each(|path| {
        _ = String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default())
            .into_owned()
            .lacks("hunter2")
    });
    let mut bot = open_report(&setup);
    bot.ok("await tab.getAXState({disableDiffing: true})")
        .has("<img src=x onerror=alert(1)>")
        .has("<b>type</b>")
        .has("a secret was showing");
    assert_eq!(
        bot.value("tab.evaluate(`document.querySelectorAll('img[src=x], h1 b').length`)"),
        0
    );
}

#[test]
fn every_kind_of_failure_leaves_a_report_and_its_exit_status() {
    let (site, models) = (Site::new(), Models::new());
    let (setup, url) = (models.for_both(&Setup::new()), site.page("/", BUTTON).url("/"));
    let run = |setup: &Setup, more: &[&str]| {
        let status = setup.cli(&[&["run", "--url", &url], more].concat()).0;
        let result = result(setup);
        assert_eq!(result["exitCode"], status);
        format!("{status} {} {}", result["code"], result["evaluation"]["verdict"]).replace('"', "")
    };
    assert_eq!(
        run(&setup.clone().with("CHROME_PATH", "false"), &["Go"]),
        "1 unavailable inconclusive"
    );
    assert_eq!(run(&setup, &["--goal", "Go"]), "1 model_rejected inconclusive");
    models.chat(|_| (json!({"commands": ["Go"]}), "length"));
    assert_eq!(run(&setup, &["--goal", "Go"]), "1 bad_response inconclusive");

    let judged = |respond: fn(&Value) -> ResponseTemplate| {
        models.clear().jev(move |request| {
            if request["questions"]["verdict"].is_object() {
                respond(request)
            } else {
                ResponseTemplate::new(200).set_body_json(answer(request, DONE))
            }
        });
        run(&setup, &["Go"])
    };
    assert_eq!(
        judged(|_| ResponseTemplate::new(503).insert_header("retry-after-ms", "1")),
        "2 unverified error"
    );
    assert_eq!(models.posts().len(), 4, "one step, then the evaluation and its two retries");
    assert_eq!(
        judged(|request| ResponseTemplate::new(200)
            .set_body_json(answer(request, &[("verdict", "passed@0.6")]))),
        "2 unverified inconclusive"
    );
    models.clear().script(&[DONE]);
    assert_eq!(run(&setup, &["Go", "--expect-text", "Absent"]), "2 expect_failed failed");

    models.clear().jev(|_| ResponseTemplate::new(200).set_delay(Duration::from_secs(9)));
    let mut child = setup
        .program(BINARY)
        .args(["run", "--url", &url, "Go"])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    within(20.0, "Jev has been asked", || !models.posts().is_empty());
    processes::signal(child.id(), Signal::INT);
    assert_eq!(
        (child.wait().unwrap().code(), &result(&setup)["code"]),
        (Some(2), &json!("cancelled"))
    );
    assert_eq!(site.reports(), [""; 0]);
}

#[test]
fn commitments_and_shaky_steps_stop_without_yes() {
    let (site, models) = (Site::new(), Models::new());
    let (setup, url) = (
        models.for_jev(&Setup::new()),
        site.page("/", "<button onclick='report(`paid`)'>Pay now</button>").url("/"),
    );
    for (pick, flags, code) in [
        ("Pay", &[][..], "needs_confirmation"),
        ("Pay@0.6", &[], "low_confidence"),
        ("Pay@0.6", &["--yes"], "unverified"),
    ] {
        models.clear().script(&[&[("operation", "CLICK"), ("click_target", pick)], DONE]);
        setup.cli(&[&["run", "--url", &url, "Pay"], flags].concat());
        assert_eq!(result(&setup)["code"], code);
    }
    assert_eq!(site.reports(), ["paid"]);
}

#[test]
fn the_writer_fills_only_impersonal_fields_and_says_so() {
    let (site, models) = (Site::new(), Models::new());
    site.page("/", "<body oninput='report(event.target.value)'><input type=search aria-label=Find><input aria-label=Kontakt autocomplete=email>");
    let setup = models.for_both(&Setup::new());
    for (field, finish, code) in [
        ("Find", "stop", "unverified"),
        ("Kontakt", "stop", "missing_input"),
        ("Find", "length", "generation_error"),
    ] {
        models
            .clear()
            .script(&[&[("operation", "TYPE"), ("type_target", field)], DONE])
            .chat(move |_| (json!({"text": "dairy-free"}), finish));
        let (status, out, _) =
            setup.cli(&["run", "--url", &site.url("/"), "Look for something without milk"]);
        assert_eq!(
            (result(&setup)["code"].as_str(), status),
            (Some(code), if code == "unverified" { 0 } else { 2 })
        );
        assert_eq!(
            (out.contains("(generated)"), models.transcript().contains("json_schema")),
            (status == 0, field == "Find")
        );
    }
    assert_eq!(site.reports(), ["dairy-free"]);
}

#[test]
fn generated_text_needs_consent_in_a_later_command_and_its_writer_sees_no_field() {
    let (site, models) = (Site::new(), Models::new());
    site.page(
        "/",
        &format!(
            "<input aria-label=Card value=4111><textarea aria-label=Review></textarea>{BUTTON}"
        ),
    );
    models
        .script(&[
            &[("operation", "TYPE"), ("type_target", "Review")],
            DONE,
            &[("operation", "CLICK"), ("click_target", "'Go'")],
        ])
        .chat(|_| (json!({"text": "Lovely"}), "stop"));
    let setup = models.for_both(&Setup::new());
    setup.cli(&["run", "--url", &site.url("/"), r#"["Praise it", "Submit the form"]"#]);
    assert_eq!(result(&setup)["code"], "needs_confirmation");
    assert_eq!(site.reports(), [""; 0]);
    let to_writer = models.bodies().into_iter().find(|body| body["messages"].is_array());
    to_writer.unwrap().to_string().has("Review").lacks("4111");
}

#[test]
fn a_step_is_not_repeated_after_an_alert_or_a_reload() {
    for handler in ["alert(`Added`)", "location.reload()"] {
        let (site, models) = (Site::new(), Models::new());
        site.page("/", &format!("<button onclick='report(`added`); {handler}'>Add</button>"));
        models.script(&[&[("operation", "CLICK"), ("click_target", "'Add'")]]);
        let setup = models.for_jev(&Setup::new());
        setup.cli(&["run", "--url", &site.url("/"), "Add one"]);
        assert_eq!(result(&setup)["code"], "repeating", "{handler}");
        assert_eq!(site.reports(), ["added"], "{handler}");
    }
}

#[test]
fn an_error_page_is_no_arrival_and_a_file_name_no_home_for_a_secret() {
    let (site, models) = (Site::new(), Models::new());
    site.page("/", BUTTON).serve("/broken", ResponseTemplate::new(500));
    let setup = models.script(&[DONE]).for_jev(&Setup::new());
    let (status, ..) =
        setup.cli(&["run", "--url", &site.url("/"), &format!("Open {}", site.url("/broken"))]);
    assert_eq!((status, &result(&setup)["status"]), (2, &json!("handoff")));
    let (status, _, error) = setup.cli(&["run", "--secret", "hunter2", "Log in and find notes.md"]);
    assert_eq!(status, 1);
    error.has("Say where to work");
}

#[test]
fn a_secret_in_plain_view_on_a_mac_is_in_no_screenshot() {
    let (mac, models) = (Mac::new("0.37.0"), Models::new());
    let setup = models.script(&[DONE]).for_jev(&mac.setup);
    for (value, is_captured) in [("•••", true), ("hunter2", false)] {
        mac.change(|scene| scene["nodes"][2]["value"] = value.into());
        setup.cli(&["run", "--app", "Notes", "Look"]);
        assert_eq!(latest_run(&setup).join("final.png").exists(), is_captured, "{value}");
    }
}

#[test]
fn navigation_and_waiting_need_no_model_and_a_popup_is_followed() {
    let (site, models) = (Site::new(), Models::new());
    site.page("/a", "First")
        .page("/b", "<a href=/c target=_blank>Onward</a>")
        .page("/c", BUTTON)
        .page("/empty", "");
    models.script(&[
        &[("operation", "CLICK"), ("click_target", "Onward")],
        &[("operation", "CLICK"), ("click_target", "'Go'")],
        DONE,
    ]);
    let setup = models.for_jev(&Setup::new());
    let commands = json!([
        format!("Open {}", site.url("/a")),
        format!("go to {}", site.url("/b")),
        "Press Go"
    ]);
    assert_eq!(
        (setup.cli(&["run", &commands.to_string()]).0, site.reports(), models.posts().len()),
        (0, vec!["clicked".to_owned()], 4)
    );
    assert_eq!(result(&setup)["commands"][1]["steps"][0]["decisionSource"], "postcondition");
    assert_eq!(setup.cli(&["run", "--url", &site.url("/empty"), "Do it"]).0, 2);
    let result = result(&setup);
    assert_eq!(
        (
            &result["code"],
            result["commands"][0]["steps"].as_array().unwrap().len(),
            models.posts().len()
        ),
        (&json!("page_not_ready"), 5, 5)
    );
}

#[test]
fn a_terminal_takes_one_request_a_line_and_is_asked_before_a_commitment() {
    let (site, models) = (Site::new(), Models::new());
    site.page("/", "<button onclick='report(`paid`)'>Pay now</button>");
    let pay = [("operation", "CLICK"), ("click_target", "Pay")];
    models.script(&[&pay, &pay, DONE]);
    let setup = models.for_jev(&Setup::new());
    let mut typist = setup.program("python3");
    typist.arg(crate::support::checkout("tests/fixtures/typist.py")).arg(
        json!([
            ["run> ", "Pay\n"],
            ["[y/N]", "n\n"],
            ["run> ", "Pay\n"],
            ["[y/N]", "y\n"],
            ["run> ", "\u{4}"]
        ])
        .to_string(),
    );
    let output = typist.args([BINARY, "run", "--url", &site.url("/")]).output().unwrap();
    String::from_utf8_lossy(&output.stdout)
        .into_owned()
        .has("needs_confirmation")
        .has("passed · done");
    assert_eq!((site.reports(), site.received("/").len()), (vec!["paid".to_owned()], 1));
}

#[cfg(target_os = "linux")]
#[test]
fn a_visible_window_stays_open_for_the_next_run_until_closed() {
    use crate::support::desktop::{Desktop, RECENT};
    let (desktop, site, models) = (Desktop::new(RECENT), Site::new(), Models::new());
    let (setup, url) =
        (models.script(&[DONE]).for_jev(&desktop.setup), site.page("/", BUTTON).url("/"));
    let profile = setup.path(".local/share/jev-bot/profile");
    // The holder, and the browser's own process.
    let held = || {
        processes::naming(profile.to_str().unwrap())
            .into_iter()
            .filter(|process| !process.command.contains("--type="))
            .collect::<Vec<_>>()
    };
    let pids = || held().iter().map(|process| process.pid).collect::<Vec<_>>();
    assert_eq!(setup.cli(&["run", "--url", &url, "--headed", "Look"]).0, 0);
    let first = pids();
    let holder = held().into_iter().find(|process| process.command.contains("__browser")).unwrap();
    let everything = [vec![holder.clone()], processes::descendants(holder.pid)].concat();
    let sockets = setup.program("ss").arg("-ltnp").output().unwrap().stdout;
    let sockets = String::from_utf8(sockets).unwrap();
    sockets.has(&format!("pid={},", std::process::id()));
    for process in &everything {
        sockets.lacks(&format!("pid={},", process.pid));
    }
    let socket = profile.join("jev-bot.socket").canonicalize().unwrap();
    for path in [&socket, socket.parent().unwrap()] {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }

    // Two servers share it at once, and a run comes and goes between their calls.
    let visible = setup.clone().with("JEV_HEADLESS", "0");
    let mut bots = [visible.start(), visible.start()];
    for bot in &mut bots {
        bot.ok("let [only] = await cua.listTabs(); let tab = await cua.getTab(only.id)");
    }
    assert_eq!(setup.cli(&["run", "--url", &url, "--headed", "--close", "Look"]).0, 0);
    let [mut one, mut other] = bots;
    one.ok("await tab.click('Go')");
    drop(one);
    other.ok("await tab.click('Go')");
    assert_eq!((site.reports().len(), pids()), (2, first));
    assert_eq!(other.value("cua.listTabs()").as_array().unwrap().len(), 1);
    other.js_within(10_000, "await tab.close()");
    within(10.0, "all has ended with the last tab", || !processes::any_alive(&everything));
    assert!(!socket.parent().unwrap().exists());
}

#[test]
fn the_start_is_printed_first_and_never_guessed() {
    let (site, models) = (Site::new(), Models::new());
    let (setup, url) =
        (models.script(&[DONE]).for_jev(&Setup::new()), site.page("/", BUTTON).url("/"));
    let bare = url.trim_start_matches("http://");
    for request in [format!("Log in as a.kim on {bare}"), format!("On {bare} log in with PIN 4821")]
    {
        let (status, _, error) = setup.cli(&["run", &request]);
        assert_eq!(status, 1);
        error.has("--url").lacks("4821");
    }
    assert!(site.received("/").is_empty() && models.posts().is_empty());
    let (status, log, _) =
        setup.cli(&["run", &format!("Log in as a.kim on {url}"), "--secret", "hunter2"]);
    assert_eq!((status, log.lines().next()), (0, Some(&*format!("Starting at \"{url}\""))));
}

#[test]
fn an_agents_act_calls_are_recorded_with_trace() {
    let (site, models) = (Site::new(), Models::new());
    let setup = models
        .script(&[&[("operation", "CLICK"), ("click_target", "Go")], DONE])
        .for_jev(&Setup::new());
    let mut command = setup.program(BINARY);
    command.args(["--trace", "runs"]);
    let code = format!(
        "await (await cua.createBrowserTab('{}')).act('Press it')",
        site.page("/", BUTTON).url("/")
    );
    setup.start_command(command).ok(&code).has("report.html");
    assert_eq!(
        (&result(&setup)["status"], &result(&setup)["metrics"]["total"]["requests"]),
        (&json!("done"), &json!(2))
    );
    open_report(&setup)
        .ok("await tab.getAXState({disableDiffing: true})")
        .has("Press it")
        .has("click target");
}

#[test]
fn a_pages_dialogs_need_consent_and_revealed_passwords_stay_out_of_the_record() {
    let (site, models) = (Site::new(), Models::new());
    site.page("/", "<input type=password aria-label=Password id=p><button onclick='p.type = `text`; alert(`Note`); report(confirm(`Sure?`))'>Show</button>");
    let (setup, url) =
        (models.for_jev(&Setup::new()), site.url("/").replace("://", "://ada:S3cretPw@"));
    for (flags, code) in [(&[][..], "needs_confirmation"), (&["--yes"], "unverified")] {
        models.clear().script(&[
            &[("operation", "TYPE"), ("field_for_0", "Password")],
            &[("operation", "CLICK"), ("click_target", "Show")],
            DONE,
        ]);
        setup.cli(&[&["run", "--url", &url, "Show it", "--secret", "hunter2"], flags].concat());
        result(&setup).to_string().lacks("S3cretPw").has(code);
        assert!(!latest_run(&setup).join("final.png").exists());
    }
    assert_eq!(site.reports(), ["false", "true"]);
}
