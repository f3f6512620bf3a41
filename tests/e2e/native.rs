//! The recording form, through the real driver.

use rustix::process::Signal;
use serde_json::json;

use crate::support::desktop::{Desktop, OLD, RECENT, SELECT_FORM, bot_on_form};
use crate::support::{BINARY, Models, Text, checkout, pause, processes, within};

const VALUE: &str = "Zoë \"日本\" 👍";

/// The real Codex CLI fills and submits the form, in direct mode and in code mode.
fn codex_fills_the_form(desktop: &Desktop) {
    // Codex clears the environment, so everything comes from the env file.
    let lines = desktop
        .setup
        .variables
        .iter()
        .map(|(name, value)| format!("{}='{}'\n", name.display(), value.display()));
    let env_file = desktop.setup.path("codex.env");
    std::fs::write(&env_file, lines.collect::<String>()).unwrap();
    for mode in [&[][..], &["--code-mode"]] {
        let form = desktop.form(0);
        let fill = format!(
            "await app.setValue({{label: 'Name'}}, {}); await app.click({{label: 'Submit'}}); await app.getAXState()",
            json!(VALUE)
        );
        let mut drive = desktop.setup.program(checkout("scripts/codex-drive"));
        drive
            .arg("--codex")
            .arg(checkout("tests/node_modules/.bin/codex"))
            .args(mode)
            .arg(format!("{BINARY} --env-file {}", env_file.display()));
        let output = drive
            .args([
                "js".into(),
                json!({"code": SELECT_FORM}).to_string(),
                json!({"code": fill}).to_string(),
            ])
            .output()
            .unwrap();
        format!(
            "{}{}",
            String::from_utf8_lossy(&output.stdout),
            String::from_utf8_lossy(&output.stderr)
        )
        .has("Thanks, Zoë");
        assert_eq!(form.clicks(), ["Submit"]);
        assert_eq!(form.all("submit")[0]["Name"], VALUE);
    }
}

#[test]
fn codex_fills_the_form_on_both_drivers() {
    for version in [RECENT, OLD] {
        codex_fills_the_form(&Desktop::new(version));
    }
}

#[test]
fn codex_fills_the_form_through_the_relay() {
    for version in [RECENT, OLD] {
        let mut desktop = Desktop::new(version);
        let _daemon = desktop.daemon(version);
        codex_fills_the_form(&desktop);
    }
}

#[test]
fn a_read_comes_after_a_click_that_a_busy_window_manager_holds() {
    let desktop = Desktop::new(RECENT);
    let (form, mut bot) = (desktop.form(0), bot_on_form(&desktop.setup));
    let manager = desktop.window_manager();
    processes::signal(manager, Signal::STOP);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            pause(2000);
            processes::signal(manager, Signal::CONT);
        });
        bot.ok("await app.click({label: 'Submit'}); await app.getAXState()").has("Thanks");
    });
    assert_eq!(form.clicks(), ["Submit"]);
}

#[test]
fn a_number_follows_its_element_and_never_another() {
    for version in [RECENT, OLD] {
        let desktop = Desktop::new(version);
        let (form, mut bot) = (desktop.form(0), bot_on_form(&desktop.setup));
        bot.ok("let [apple, banana] = (await app.find({label: 'Open'})).map((e) => e.index); let [remove] = await app.find({label: 'Remove'})");
        bot.ok("await app.click({label: 'Add row'}); await app.click(apple); await app.click(banana); await app.click(remove)");
        bot.err("await app.click(apple)").has("[stale]").has("nothing was sent");
        bot.err("await app.click({label: 'Open'})").has("near \"New 1\"").has("near \"Banana\"");
        assert_eq!(form.clicks(), ["Add row", "Open Apple", "Open Banana", "Remove Apple"]);
        bot.reset();
        bot.ok(SELECT_FORM);
        bot.err("await app.click(10)").has("[stale]");
    }
}

#[test]
fn reads_show_static_text_changes_and_new_windows() {
    let desktop = Desktop::new(RECENT);
    let (_form, mut bot) = (desktop.form(0), desktop.setup.start());
    bot.ok("await cua.getState()").has("\"Test form\": cua.getWindow(");
    bot.ok(SELECT_FORM)
        .has("AXTextField \"Name\"")
        .has("\"Not submitted\"")
        .has("AXButton \"Archive\" disabled");
    assert_eq!(bot.ok("await app.getAXState()"), "No change.");
    bot.ok("await app.setValue({label: 'Name'}, 'Sam'); await app.click({label: 'Submit'}); await app.getAXState({emit: false})");
    bot.ok("await app.getAXState()")
        .has("~2 AXTextField \"Name\" = \"Sam\"")
        .has("\"Thanks, Sam\"")
        .has("Removed: ")
        .lacks("Email");
    bot.ok("await app.click('Help'); await app.waitFor({text: 'Not submitted'}, {gone: true}); await app.getAXState()").has("Opened window \"Form help\"");
    bot.ok("await cua.getApp('form.py')").has("Window \"Test form\"");
    // That window was open before this input.
    bot.err("await app.click('Submit'); await app.waitForWindow({timeoutMs: 300})")
        .has("No window opened");
    let _second = desktop.form(0);
    bot.err(SELECT_FORM).has("several windows").has("\"Test form\": cua.getWindow(");
    let both = bot.js_within(20_000, "await app.getAXStateAndScreenshot()");
    assert_eq!(both.result["content"][0]["mimeType"], "image/png");
    both.text.has("AXButton \"Submit\"");
}

#[test]
fn text_is_exact_and_goes_where_the_caret_is() {
    for version in [RECENT, OLD] {
        let desktop = Desktop::new(version);
        let (form, mut bot) = (desktop.form(0), bot_on_form(&desktop.setup));
        bot.ok("await cua.clipboard.writeText('mine'); await app.click({label: 'City'}); await app.typeText('héllo 日本語👍')");
        bot.ok("await app.pressKey('Home'); await app.pressKey('delete'); await app.typeText('H'); await app.pressKey('End'); await app.pressKey('BackSpace'); await app.paste('!')");
        assert_eq!(form.value("City"), "Héllo 日本語!", "{version}");
        bot.ok("await app.setValue({label: 'Name'}, 'old'); await app.typeText(' er'); await app.pressKey('mod+a'); await app.typeText('new')");
        assert_eq!(form.value("Name"), "new");
        assert_eq!(bot.value("cua.clipboard.readText()"), "mine");
        assert_eq!(form.clicks(), [""; 0]);
    }
}

#[test]
fn a_value_replaces_the_field_and_presses_no_return() {
    for version in [RECENT, OLD] {
        let desktop = Desktop::new(version);
        let (form, mut bot) = (desktop.form(0), bot_on_form(&desktop.setup));
        bot.ok("let [name, email, , password] = await app.find({role: 'textbox'})
            for (const text of ['one', 'two']) for (const field of [name, email, password]) await app.setValue(field, field == password ? 'pw ' + text : text)
            await app.setValue(email, '')");
        assert_eq!(
            ["Name", "Email", "Password"].map(|field| form.value(field)),
            ["two", "", "pw two"]
        );
        assert_eq!(form.all("return").len(), 0);
    }
}

#[test]
fn a_click_finds_its_control_after_filling_in_a_field_has_moved_it() {
    let desktop = Desktop::new(RECENT);
    let (form, mut bot) = (desktop.form(0), bot_on_form(&desktop.setup));
    bot.ok("let city, box, submit, fields = async () => (await app.find({label: /^(City|Subscribe|Submit)$/})).filter((it) => it.role != 'AXStaticText')");
    for gap in [60, 0, 100] {
        bot.ok(&format!(
            "[city, box, submit] = await fields(); await app.setValue(city, 'gap {gap}')
            await app.click(box); await app.click(submit)"
        ));
    }
    assert_eq!(form.clicks(), ["Submit"; 3]);
    let ticks: Vec<_> = form.all("submit").iter().map(|it| it["subscribe"].clone()).collect();
    assert_eq!(ticks, [true, false, true]);
    bot.err("[city, , submit] = await fields(); await app.setValue(city, 'twin'); await app.click(submit)").has("[stale]");
    assert_eq!(form.clicks(), ["Submit"; 3]);
}

#[test]
fn a_click_is_not_taken_by_a_fields_suggestions() {
    let desktop = Desktop::new(RECENT);
    let (form, mut bot) = (desktop.form(0), bot_on_form(&desktop.setup));
    bot.ok("await app.setValue({label: 'City'}, 'É'); await app.click({label: 'Subscribe'}); await app.click({label: 'Submit'})");
    let submitted = &form.all("submit")[0];
    assert_eq!((&submitted["City"], &submitted["subscribe"]), (&json!("É"), &json!(true)));
}

#[test]
fn text_follows_a_value_that_has_replaced_another() {
    let desktop = Desktop::new(RECENT);
    let (form, mut bot) = (desktop.form(0), bot_on_form(&desktop.setup));
    bot.ok("await app.setValue({label: 'Name'}, 'old'); await app.getAXState()");
    bot.ok("await app.setValue({label: 'Name'}, 'Ada'); await app.typeText(' L')").lacks("NOT");
    assert_eq!((form.value("Name"), form.all("return").len()), ("Ada L".into(), 0));
}

#[test]
fn selecting_text_and_long_typing() {
    let desktop = Desktop::new(RECENT);
    let (form, mut bot) = (desktop.form(0), bot_on_form(&desktop.setup));
    bot.ok("let [name] = await app.find({role: 'textbox'}); await app.setValue(name, 'a👍 b a')");
    bot.err("await app.selectText(name, 'a')").has("more than once");
    bot.ok("await app.selectText(name, 'b'); await app.typeText('X')")
        .has("selectText 2 AXTextField \"Name\": confirmed");
    bot.ok("await app.selectText(name, 'a', {prefix: 'X ', selectionType: 'cursor_before'}); await app.typeText('_')");
    assert_eq!(form.value("Name"), "a👍 X _a");
    bot.ok("await app.typeText({label: 'City'}, 'x'.repeat(2000)); await app.typeText({label: 'Email'}, 'é'.repeat(2000))");
    assert_eq!([form.value("City"), form.value("Email")], ["x".repeat(2000), "é".repeat(2000)]);
}

#[test]
fn a_password_is_masked_once_it_has_been_sent() {
    let desktop = Desktop::new(RECENT);
    let (form, mut bot) =
        (desktop.form(0), bot_on_form(&desktop.setup.clone().with("RUST_LOG", "trace")));
    let shown = bot.ok("await app.setValue({label: 'Password'}, 'hunter 2'); await app.setValue({label: 'Name'}, 'hunter 2'); console.log(await app.getAXState(), encodeURIComponent('hunter 2'))");
    shown.has("AXTextField \"Name\" = \"••••••\"").lacks("hunter");
    bot.ok("await app.click({label: 'City'}); await app.pressKey('Tab'); await app.typeText('tabbed-in'); console.log('tabbed-in')").lacks("tabbed-in");
    bot.err("throw new Error('hunter 2')").lacks("hunter");
    assert_eq!(form.value("Password"), "tabbed-in");
    bot.log().has("driver call").lacks("hunter").lacks("tabbed-in");
}

#[test]
fn mistakes_get_a_short_error_and_send_nothing() {
    let desktop = Desktop::new(RECENT);
    let (form, mut bot) = (desktop.form(0), bot_on_form(&desktop.setup));
    for (code, advice) in [
        ("app.pressKey('Retrun')", "Did you mean \"return\"?"),
        ("app.pressKey('cnd+s')", "Use mod, cmd"),
        ("app.clik(10)", "Did you mean \"click\"?"),
        ("app.click(10, {button: 'left'})", "mouseButton"),
        ("app.click({title: 'Submit'})", "`label`"),
        ("app.click([5, 5])", "getScreenshot()"),
        ("app.getScreenshot({emit: false}).then(() => app.click([5000, 5]))", "outside the"),
        ("app.click({label: 'Archive'})", "is disabled"),
        ("app.typeText(undefined, 'x')", "needs its target"),
        ("app.typeText({label: 'Submit'}, 'x')", "takes no text"),
        ("app.typeText({label: 'Name'}, 'x'.repeat(8001))", "8,000"),
        ("app.setValue({label: 'Name'}, 'x'.repeat(200001))", "200,000"),
        ("app.getScreenshot({query: 'Name'})", "getAXStateAndScreenshot"),
        (
            "app.getScreenshot({clip: {x: 9000, y: 0, width: 5, height: 5}}).catch(() => app.click([5, 5]))",
            "screenshot failed",
        ),
        ("Promise.all([app.click(9999), app.click({label: 'Submit'})])", "[stale]"),
        ("cua.getApp('galculatr')", "Did you mean \"Galculator\"?"),
    ] {
        assert!(bot.err(&format!("await {code}")).has(advice).len() < 400, "{code}");
    }
    assert_eq!(form.events().first(), None);
}

#[test]
fn coordinates_hit_their_window_or_nothing() {
    let desktop = Desktop::new(RECENT);
    let (form, mut bot) = (desktop.form(0), bot_on_form(&desktop.setup));
    let submit = "[50, 217]";
    // A second app opens in the middle of the screen, over the form.
    bot.ok(
        "await app.getScreenshot({emit: false}); let calculator = await cua.getApp('galculator')",
    );
    bot.ok(&format!("await app.click({submit})"));
    within(3.0, "the form was clicked", || form.clicks() == ["Submit"]);
    assert_eq!(bot.ok("await calculator.getAXState()"), "No change.");
    let window = bot.value("app.windowId").to_string();
    assert!(
        desktop
            .setup
            .program("xdotool")
            .args(["windowmove", "--sync", &window, "40", "40"])
            .status()
            .unwrap()
            .success()
    );
    bot.err(&format!("await app.click({submit})")).has("moved or changed size");
    bot.ok("let screen = await cua.getDesktop(); await screen.getScreenshot({emit: false}); let {bounds} = (await cua.listWindows({emit: false})).windows.find((w) => w.title == 'Test form')");
    bot.ok("await screen.click([bounds.x + 50, bounds.y + 217])");
    within(3.0, "the form was clicked again", || form.clicks() == ["Submit", "Submit"]);
}

#[test]
fn the_session_outlives_its_driver_its_daemon_and_an_expired_session() {
    let mut desktop = Desktop::new(RECENT);
    let form = desktop.form(0);
    let mut bot =
        bot_on_form(&desktop.setup.clone().with("CUA_DRIVER_RS_SESSION_IDLE_TTL_SECS", "1"));
    processes::signal(processes::descendant(bot.child.id(), "cua-driver").unwrap(), Signal::KILL);
    pause(1100);
    bot.ok("await app.click(10)");
    pause(2500);
    bot.ok("await app.click(10)");

    let daemon = desktop.daemon(RECENT);
    let mut relayed = bot_on_form(&desktop.setup);
    drop(daemon);
    let _daemon = desktop.daemon(RECENT);
    relayed.ok("await app.click({label: 'Submit'})");
    assert_eq!(form.clicks(), ["Submit"; 3]);
    drop(form);
    relayed.err("await app.getAXState()").has("[closed]");
}

#[test]
fn the_documented_jev_examples_work_on_the_form() {
    let (desktop, models) = (Desktop::new(RECENT), Models::new());
    let (form, mut bot) = (desktop.form(0), bot_on_form(&models.for_jev(&desktop.setup)));
    models.script(&[&[
        ("operation", "TYPE"),
        ("field_for_0", "'Name'"),
        ("click_target", "'Submit'"),
    ]]);
    let result = bot.value(
        r#"app.act("Enter the supplied name in the empty Name field", {
            text: "Sam", expect: { role: "AXTextField", labelEquals: "Name", valueEquals: "Sam" }, maxSteps: 2 })"#,
    );
    assert_eq!(
        (&result["status"], &result["requests"], &result["observation"]["windowTitle"]),
        (&json!("verified"), &json!(1), &json!("Test form"))
    );
    assert_eq!(bot.value("app.setValue('Name field', 'Ada')")["requests"], 0);
    assert_eq!(bot.value("app.click('the button that sends the form off')")["status"], "done");
    assert_eq!(
        (form.all("submit")[0]["Name"].clone(), form.clicks()),
        (json!("Ada"), vec!["Submit".to_owned()])
    );
}

#[test]
fn a_whole_form_takes_two_requests_and_its_password_goes_nowhere_else() {
    for version in [RECENT, OLD] {
        let (desktop, models) = (Desktop::new(version), Models::new());
        let setup = models.for_jev(&desktop.setup).with("RUST_LOG", "trace").with("JEV_DEBUG", "1");
        let (form, mut bot) = (desktop.form(0), bot_on_form(&setup));
        let fill = [
            ("operation", "TYPE"),
            ("field_for_0", "'Name'"),
            ("field_for_1", "'Email'"),
            ("field_for_2", "'City'"),
            ("field_for_3", "'Password'"),
        ];
        models.script(&[&fill, &[("operation", "CLICK"), ("click_target", "'Submit'")]]);
        let shown = bot.ok("let r = await app.act('Sign up with the password hunter2', {values: {name: 'Zoë', email: 'z@example.com', city: 'Oslo', password: 'hunter2'}, expect: {text: 'Thanks, Zoë'}})");
        shown.has("verified [matched]").lacks("hunter2");
        assert_eq!(models.posts().len(), 2);
        assert_eq!(
            form.all("submit"),
            [
                json!({"event": "submit", "subscribe": false, "Name": "Zoë", "Email": "z@example.com", "City": "Oslo", "Password": "hunter2"})
            ]
        );
        assert_eq!(bot.ok("JSON.stringify(r).includes('hunter' + 2)"), "false");
        models.transcript().lacks("hunter2");
        bot.log().has("operation: TYPE 0.96").lacks("hunter2").lacks(Models::KEY);
        for child in processes::descendants(bot.child.id()) {
            String::from_utf8_lossy(
                &std::fs::read(format!("/proc/{}/environ", child.pid)).unwrap(),
            )
            .into_owned()
            .lacks(Models::KEY);
        }
    }
}

#[test]
fn the_last_of_a_thousand_buttons_takes_two_round_trips() {
    let (desktop, models) = (Desktop::new(RECENT), Models::new());
    let (form, mut bot) = (desktop.form(1000), bot_on_form(&models.for_jev(&desktop.setup)));
    models.script(&[&[("click_target", "'Item 1000'")]]);
    bot.ok("await app.click('the very last item')").has("done");
    assert_eq!((form.clicks(), models.posts().len()), (vec!["Item 1000".to_owned()], 2));
}

#[test]
fn a_commitment_waits_for_confirmation_and_done_is_not_proof() {
    let (desktop, models) = (Desktop::new(RECENT), Models::new());
    let (form, mut bot) = (desktop.form(0), bot_on_form(&models.for_jev(&desktop.setup)));
    models.script(&[&[("operation", "CLICK"), ("click_target", "'Delete account'")]]);
    let result = bot.value("app.act('Get rid of my account')");
    assert_eq!((&result["code"], &result["element"]), (&json!("needs_confirmation"), &json!(11)));
    models.clear().script(&[&[("operation", "DONE")]]);
    let result = bot.value("app.act('Submit', {expect: {text: 'Thanks'}})");
    assert_eq!([&result["status"], &result["code"]], ["handoff", "expect_failed"]);
    assert_eq!(form.events().first(), None);
}

#[test]
fn a_goal_runs_in_the_form() {
    let (desktop, models) = (Desktop::new(RECENT), Models::new());
    let form = desktop.form(0);
    let fill = [("operation", "TYPE"), ("field_for_0", "'Name'"), ("field_for_1", "'Password'")];
    let click = |label| [("operation", "CLICK"), ("click_target", label)];
    models.script(&[
        &fill,
        &click("'Help'"),
        &click("'Close'"),
        &click("'Submit'"),
        &[("operation", "DONE")],
    ]);
    let setup = models.for_jev(&desktop.setup);
    let (status, out, err) = setup.cli(&[
        "run",
        "--app",
        "form.py",
        "--goal",
        "Sign up",
        "--value",
        "name=Zoë",
        "--secret",
        "hunter2",
        "--expect-text",
        "Thanks, Zoë",
    ]);
    assert_eq!(status, 0, "{out}{err}");
    assert_eq!(
        (form.clicks(), form.value("Password")),
        (vec!["Help".to_owned(), "Submit".to_owned()], "hunter2".to_owned())
    );
    crate::run::assert_full_report(&setup, &["hunter2"]);
}

#[test]
fn doctor_finds_the_driver_and_its_windows() {
    let desktop = Desktop::new(RECENT);
    let form = desktop.form(0);
    let (status, out, _) = desktop.setup.cli(&["doctor"]);
    out.has("\"driver\": \"connected\"").has("Test form").has("TYPESAFE_API_KEY");
    assert_eq!((status, form.events().len()), (0, 0));
}
