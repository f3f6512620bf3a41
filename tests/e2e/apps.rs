//! Real work in Debian's apps, judged by files and by asking the toolkit directly.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::desktop::{Desktop, OLD, RECENT, driver};
use crate::support::{Models, Text, checkout, pause, within};

/// Selects the window that has just opened.
const DIALOG: &str = "async function dialog(app, title) {
    for (;;) {
        const found = (await cua.listWindows({emit: false})).windows.find((w) => w.pid == app.pid && w.title.startsWith(title))
        if (found) return cua.getWindow(found.pid, found.window_id)
    }
}";

#[test]
fn mousepad_saves_exactly_what_was_typed() {
    for version in [RECENT, OLD] {
        let desktop = Desktop::new(version);
        let (mut bot, file) = (desktop.setup.start(), desktop.setup.path("my nöte.txt"));
        bot.ok(&format!(
            "{DIALOG}
            let app = await cua.getApp('Mousepad')
            await app.typeText('héllo 日本語👍\\nsecond line')
            await app.pressKey('mod+Home'); await app.pressKey('Right'); await app.pressKey('Delete'); await app.typeText('É')
            await app.pressKey('ctrl+End'); await app.pressKey('ctrl+shift+Left'); await app.typeText('row')
            await app.menu('File', 'Save As…')
            let save = await dialog(app, 'Save As')
            await save.pressKey('mod+a'); await save.typeText({file:?}); await save.click('Save button')"
        ));
        within(5.0, "the file is saved", || {
            std::fs::read(&file).is_ok_and(|bytes| !bytes.is_empty())
        });
        assert_eq!(
            std::fs::read_to_string(&file).unwrap(),
            "hÉllo 日本語👍\nsecond row",
            "{version}"
        );
        bot.ok("await app.menu('File', 'Sav')").has("NOT exact").has("Entries: \"New\"");
    }
}

/// What GTK itself says of the widget factory's controls.
fn widget_states(desktop: &Desktop) -> Value {
    let output = desktop
        .setup
        .program("/usr/bin/python3")
        .arg(checkout("tests/fixtures/widget_states.py"))
        .output()
        .unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
}

#[test]
fn widget_factory_controls_take_values_scroll_and_drag() {
    let desktop = Desktop::new(RECENT);
    let mut bot = desktop.setup.start();
    bot.ok("let app = await cua.getApp('/usr/bin/gtk3-widget-factory')");
    let before = widget_states(&desktop);
    bot.ok("let [, slider, other] = await app.find({role: 'slider'})
        await app.setValue(slider, 20)
        await app.setValue({role: 'combobox', label: 'Left'}, 'Right')
        await app.setValue({role: 'checkbox', label: 'checkbutton', nth: 4}, true)
        await app.click({role: 'tab', label: 'page 2', nth: 0})
        await app.scroll({role: 'AXTextArea'}, 'down')");
    pause(400);
    let after = widget_states(&desktop);
    let count = |states: &Value, role: &str, state: &str| {
        states[role].as_array().unwrap().iter().filter(|own| *own == state).count()
    };
    assert_eq!(after["slider"][0], "20.0");
    assert_eq!(count(&after, "combo box", "Right"), count(&before, "combo box", "Right") + 1);
    assert_eq!(count(&after, "check box", "checked"), count(&before, "check box", "checked") + 1);
    assert_eq!(count(&after, "page tab", "page 2"), 1);
    assert_eq!(count(&after, "scroll bar", "0.0") + 1, count(&before, "scroll bar", "0.0"));
    bot.ok("await app.getScreenshot({emit: false}); await app.drag([620, 152], [850, 152])");
    assert!(widget_states(&desktop)["slider"][0].as_str().unwrap().parse::<f64>().unwrap() > 80.0);
}

#[test]
fn a_qt_editor_saves_a_file() {
    let desktop = Desktop::new(RECENT);
    let (mut bot, file) = (desktop.setup.start(), desktop.setup.path("qt.txt"));
    bot.ok(&format!(
        "{DIALOG}
        let app = await cua.getApp('featherpad')
        await app.typeText({{role: 'AXTextArea'}}, 'Grüße\\nfrom Qt')
        await app.menu('File', 'Save As')
        let save = await dialog(app, 'Save as')
        await save.setValue('File name', {file:?}); await save.click('Save')"
    ));
    within(5.0, "the file is saved", || {
        std::fs::read_to_string(&file).is_ok_and(|text| text.trim_end() == "Grüße\nfrom Qt")
    });
}

#[test]
fn a_gtk4_calculator_multiplies() {
    let desktop = Desktop::new(RECENT);
    let mut bot = desktop.setup.start();
    bot.ok("let app = await cua.getApp('gnome-calculator')").lacks("Gtk").lacks("off-screen");
    bot.ok("for (const key of '16×7=') await app.click({role: 'button', label: key})
        await app.click({role: 'textbox', text: '112'}); await app.pressKey('mod+a'); await app.pressKey('mod+c')");
    let copied = || {
        desktop
            .setup
            .program("xclip")
            .args(["-o", "-selection", "clipboard"])
            .output()
            .unwrap()
            .stdout
    };
    within(5.0, "the product is on the clipboard", || copied() == b"112");
}

#[test]
fn an_archiver_extracts_a_file() {
    let desktop = Desktop::new(RECENT);
    std::fs::write(desktop.setup.path("packed.txt"), "inside").unwrap();
    assert!(
        desktop
            .setup
            .program("tar")
            .args(["cf", "box.tar", "packed.txt"])
            .status()
            .unwrap()
            .success()
    );
    let _archiver = crate::support::processes::Owned(
        desktop
            .setup
            .program("xarchiver")
            .arg("box.tar")
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap(),
    );
    let (mut bot, folder) = (desktop.setup.start(), desktop.setup.path("out"));
    std::fs::create_dir(&folder).unwrap();
    within(10.0, "the archiver is open", || bot.ok("await cua.listWindows()").contains("box.tar"));
    bot.ok(&format!(
        "{DIALOG}
        let app = await cua.getApp('xarchiver')
        await app.waitFor({{label: 'packed.txt'}})
        await app.menu('Action', 'Extract')
        let extract = await dialog(app, 'Extract')
        await extract.setValue({{role: 'textbox', nth: 0}}, {folder:?})
        await extract.setValue('Ensure a containing directory', false); await extract.click('Extract button')"
    ));
    within(5.0, "the file is extracted", || {
        std::fs::read(folder.join("packed.txt")).is_ok_and(|bytes| bytes == b"inside")
    });
}

#[test]
fn web_content_in_a_native_window_is_read_and_used() {
    let (desktop, site) = (Desktop::new(RECENT), crate::support::Site::new());
    site.page("/", "<title>Web app</title><p>Welcome</p><input aria-label=Topic value=old><button onclick='report(document.querySelector(`input`).value)'>Go</button>");
    let mut chromium = desktop.setup.program("chromium");
    chromium.args([
        "--force-renderer-accessibility",
        "--no-first-run",
        "--disable-background-networking",
        "--user-data-dir=web-app",
    ]);
    chromium
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .stderr(std::process::Stdio::null());
    let _app = crate::support::processes::Owned(
        chromium.arg(format!("--app={}", site.url("/"))).spawn().unwrap(),
    );
    let mut bot = desktop.setup.start();
    within(20.0, "the app is open", || bot.ok("await cua.listWindows()").contains("Web app"));
    bot.ok("let {pid, window_id} = (await cua.listWindows()).windows.find((w) => w.title == 'Web app'); let app = await cua.getWindow(pid, window_id); await app.waitFor({text: 'Welcome'})");
    bot.ok("await app.setValue({label: 'Topic'}, 'néw'); await app.click({role: 'button', label: 'Go'})");
    within(5.0, "the page heard of it", || site.reports() == ["néw"]);
}

/// In a reopened dialog the driver's insert misses its field and writes to the focused one.
#[test]
fn values_reach_their_own_fields_in_a_reopened_dialog() {
    let desktop = Desktop::new(RECENT);
    let (mut bot, file) = (desktop.setup.start(), desktop.setup.path("replaced.txt"));
    bot.ok(&format!(
        "{DIALOG}
        let app = await cua.getApp('mousepad')
        await app.typeText('red one\\nblue two'); await app.menu('Search')
        for (const [from, to] of [['none', 'x'], ['red', 'green']]) {{
            await app.menu('Search', 'Find and Replace')
            let find = await dialog(app, 'Find')
            await find.setValue('Search for', from); await find.setValue('Replace with', to)
            if (from == 'red') await find.click({{role: 'button', label: 'Replace'}})
            await find.click('Close')
        }}
        await app.pressKey('mod+s')
        let save = await dialog(app, 'Save As')
        await save.setValue('Name:', {file:?}); await save.click('Save button')"
    ));
    within(5.0, "the file is saved", || std::fs::read(&file).is_ok_and(|bytes| !bytes.is_empty()));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "green one\nblue two");
}

#[test]
fn a_number_does_not_pass_to_a_like_named_key_of_another_layout() {
    let desktop = Desktop::new(RECENT);
    let mut bot = desktop.setup.start();
    bot.ok("let app = await cua.getApp('galculator'); let [clear] = await app.find({label: 'C'})
        await app.menu('View', 'Scientific Mode'); await app.waitFor({label: 'sin'})");
    bot.err("await app.click(clear)").has("[stale]");
}

#[test]
fn the_self_test_passes_and_fails_where_input_is_dropped() {
    let desktop = Desktop::new(RECENT);
    let (status, report, _) = desktop.setup.cli(&["doctor", "--self-test"]);
    assert_eq!(status, 0, "{report}");
    let relay =
        desktop.setup.clone().with("REAL_DRIVER", driver(RECENT)).with("DROPPED_TOOL", "click");
    let relay = relay.with("CUA_DRIVER_BIN", checkout("tests/fixtures/dropping_driver.py"));
    relay.cli(&["doctor", "--self-test"]).1.has("FAILED at: clear it");
}

#[test]
fn the_drivers_scripts_answer_as_the_scripted_mac_says() {
    let desktop = Desktop::new(RECENT);
    let form = desktop.form(0);
    let mut command = desktop.setup.program(driver(RECENT));
    command.arg("mcp");
    let mut client = desktop.setup.start_command(command);
    let mut call = |name: &str, arguments: Value| {
        let mut reply = client.request("tools/call", json!({"name": name, "arguments": arguments}));
        reply["result"]["structuredContent"].take()
    };
    let pid = form.process.0.id();
    let id = call("list_windows", json!({"pid": pid}))["windows"][0]["window_id"].take();
    let read =
        call("get_window_state", json!({"pid": pid, "window_id": id, "tree_format": "both"}));
    let button =
        read["elements"].as_array().unwrap().iter().find(|it| it["label"] == "Submit").unwrap();
    let source = std::fs::read_to_string(checkout("src/surface/desktop/script.js")).unwrap();
    let mut click = |token: &Value| {
        let arguments = json!({"pid": pid, "window_id": id, "element_token": token});
        call(
            "run_script",
            json!({"script": format!("{source}return callEach(cua, 'click', [{arguments}]);")}),
        )
    };
    assert_eq!(click(&button["element_token"])["value"]["effect"], "unverifiable");
    let stale = click(&"s000000ff:1".into());
    stale["error"]["message"].to_string().has("click failed: element_token is stale");
    assert_eq!((&stale["driver_calls"], form.all("submit").len()), (&json!(1), 1));
}

#[test]
fn a_qt_password_field_is_known_by_its_prompt() {
    let (desktop, models) = (Desktop::new(RECENT), Models::new());
    let mut asking = desktop.setup.program("lxqt-openssh-askpass");
    let prompt = asking.arg("Enter passphrase:").stdout(Stdio::piped()).spawn().unwrap();
    let mut bot = models.for_jev(&desktop.setup).start();
    models.script(&[
        &[("operation", "TYPE"), ("field_for_0", "passphrase")],
        &[("operation", "DONE")],
    ]);
    bot.ok(&format!("{DIALOG}; let app = await dialog({{pid: {}}}, 'OpenSSH')", prompt.id()))
        .has("password");
    bot.ok("await app.act('Unlock', {secrets: {password: 'made-up-1'}}); await app.paste({role: 'textbox'}, 'é2')
        await app.click({label: 'OK'}); console.log('made-up-1')")
        .lacks("no effect")
        .lacks("made-up");
    assert_eq!(prompt.wait_with_output().unwrap().stdout.trim_ascii(), "made-up-1é2".as_bytes());
}

#[test]
fn a_documents_handle_takes_no_input_for_another_tab() {
    let desktop = Desktop::new(RECENT);
    let [one, two] = ["one.txt", "two.txt"].map(|name| desktop.setup.path(name));
    for file in [&one, &two] {
        std::fs::write(file, "").unwrap();
    }
    let mut bot = desktop.setup.start();
    bot.ok("let one = await cua.open('~/one.txt', {app: 'Mousepad'}), two = await cua.open('~/two.txt', {app: 'Mousepad'})");
    bot.err("await one.typeText('1')").has("another document");
    bot.ok("await cua.open('~/one.txt', {app: 'Mousepad'}); await one.typeText('1'); await one.pressKey('mod+s')");
    within(5.0, "it is saved", || std::fs::read(&one).unwrap() == b"1");
    assert_eq!(std::fs::read(&two).unwrap(), b"");
}
