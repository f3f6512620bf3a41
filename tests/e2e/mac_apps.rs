//! A first hour on a Mac, in the scripted driver's scenes, judged by what those apps hold.

use serde_json::{Value, json};

use crate::support::mac::Mac;
use crate::support::{Bot, Models, Text, checkout};

const RECENT: &str = "0.37.0";
const OLD: &str = "0.28.2";
const NEWER: &str = "0.43.0";

fn open(version: &str, app: &str) -> (Mac, Bot, String) {
    let mac = Mac::new(version);
    let mut bot = mac.setup.start();
    let shown = bot.ok(&format!("let app = await cua.getApp('{app}')"));
    (mac, bot, shown)
}

fn open_document(version: &str, text: &str) -> (Mac, Bot) {
    let mac = Mac::new(version);
    std::fs::write(mac.setup.path("draft.txt"), text).unwrap();
    let mut bot = mac.setup.start();
    bot.ok("let app = await cua.open('~/draft.txt', {app: 'TextEdit'})");
    (mac, bot)
}

/// The statements about apps in each block of JavaScript, or each quoted run of calls, in `text`.
fn native_examples(text: &str, fence: &str) -> Vec<String> {
    let code = text.split(fence).skip(1).step_by(2).filter(|code| code.contains("await "));
    let native = code.map(|code| code.trim_start_matches("js\n").split("let tab").next().unwrap());
    native.filter(|code| code.contains("app") && !code.contains("tab.")).map(Into::into).collect()
}

#[test]
fn every_native_example_in_the_docs_runs_as_written() {
    let pages = std::fs::read_dir(checkout("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let mut saved = Vec::new();
    for page in pages.chain([checkout("README.md"), checkout("docs/skill/SKILL.md")]) {
        let text = std::fs::read_to_string(page).unwrap();
        for example in native_examples(&text, "```").iter().filter(|it| it.contains("cua.")) {
            let mac = Mac::new(RECENT);
            std::fs::write(mac.setup.path("draft.txt"), "Total: ").unwrap();
            let shown = mac.setup.start().ok(example);
            shown.lacks("NOT exact").lacks("UNKNOWN").lacks("no effect");
            if example.contains("Calculator") {
                shown.has("\"112\"");
            }
            saved.push(std::fs::read_to_string(mac.setup.path("draft.txt")).unwrap());
        }
    }
    saved.sort();
    assert_eq!(saved, ["Draft", "Total: 112"]);
}

#[test]
fn the_example_in_the_tools_description_runs_as_written() {
    let mac = Mac::new(RECENT);
    let mut bot = mac.setup.start();
    let tools = bot.request("tools/list", json!({}));
    for code in native_examples(tools["result"]["tools"][0]["description"].as_str().unwrap(), "`") {
        bot.ok(&code);
    }
    assert_eq!(mac.node("role", "AXStaticText")["value"], "\u{200e}78");
}

#[test]
fn calculator_works_by_id_in_any_language_and_on_each_driver() {
    for version in [OLD, RECENT, NEWER] {
        let mac = Mac::new(version);
        mac.change(|scene| scene["language"] = "de".into());
        let mut bot = mac.setup.start();
        bot.ok("let app = await cua.getApp('com.apple.calculator')")
            .has("\"Close window\"\n23 AXButton \"Zoom window\"\n24 AXButton \"Minimize window\"");
        bot.ok("for (const id of ['Six', 'Multiply', 'Seven', 'Equals']) await app.click({id})");
        assert_eq!(bot.value("app.waitFor({role: 'text', label: '42'})")[0]["label"], "42");
        assert_eq!(bot.value("app.find({label: 'Mal'})")[0]["id"], "Multiply");
        assert_eq!(mac.calls("run_script").is_empty(), version == OLD);
    }
}

#[test]
fn a_pruned_row_leaves_twins_with_their_own_text() {
    for version in [OLD, RECENT] {
        let (mac, mut bot, shown) = open(version, "Safari");
        shown.has("AXLink \"Inbox\"\n 3 \"Apple\"\n 4 AXButton \"Delete\"\n 5 \"Banana\"");
        assert_eq!(bot.value("app.find({label: 'Delete', near: 'Banana'})")[0]["id"], "banana");
        bot.ok("await app.setValue({label: 'Subject'}, 'Hi')").has(": sent");
        assert_eq!(mac.node("title", "Subject")["model"], "Hi");
    }
}

#[test]
fn a_sidebar_item_is_clicked_by_its_name() {
    for target in [
        "{text: 'Documents'}",
        "{role: 'row', text: 'Documents'}",
        "{role: 'cell', label: 'Documents'}",
        "'Documents'",
    ] {
        let (mac, mut bot, _) = open(RECENT, "TextEdit");
        bot.ok(&format!("await app.click({target})"));
        let nodes = mac.scene()["windows"][1]["nodes"].as_array().unwrap().clone();
        let selected = nodes.iter().position(|node| node["selected"] == true).unwrap();
        assert_eq!(nodes[selected + 2]["value"], "Documents", "{target}");
    }
}

#[test]
fn menus_are_read_only_when_they_are_needed_and_run_in_the_foreground() {
    let (mac, mut bot) = open_document(RECENT, "old");
    bot.ok("await app.getAXState({query: 'dupl'}); let [fonts] = await app.find({label: 'Show Fonts'})")
        .has("Duplicate");
    bot.ok("await app.setValue({role: 'textbox'}, 'new'); await app.getAXState()");
    let whole: Vec<_> =
        mac.calls("get_window_state").iter().map(|read| read["full_output"] == true).collect();
    assert_eq!(whole[..4], [false, true, true, false]);
    bot.err("await app.menu('File', 'Save')").has("{foreground: true}");
    bot.ok("await app.menu('File', 'Save', {foreground: true})");
    assert_eq!(std::fs::read_to_string(mac.setup.path("draft.txt")).unwrap(), "new");
    let refusal = json!({"code": "window_not_key", "effect": "refused"});
    mac.reply("invoke_menu", true, "no menu action was dispatched", refusal);
    bot.err("await app.menu('File', 'Duplicate')").lacks("UNKNOWN");

    // A panel is listed only among its own app's windows.
    let shown = bot.ok("await app.click(fonts); await app.getAXState()");
    let call = shown.split_once("Opened window \"Fonts\": ").unwrap().1;
    bot.ok(&format!("await (await {call}).click({{label: 'Bold'}}, {{clickCount: 2}})"))
        .has(": sent");
}

#[test]
fn a_sheet_is_part_of_its_window_and_shuts_off_the_rest() {
    let (mac, mut bot, _) = open(RECENT, "TextEdit");
    bot.ok("await app.click({label: 'New Document'}); app = await cua.getApp('TextEdit')
        let [area] = await app.find({role: 'textbox'}); await app.setValue(area, 'Hello')")
        .lacks("First Text View");
    let shown =
        bot.ok("await app.menu('File', 'Save…', {foreground: true}); await app.getAXState()");
    shown.has("AXSheet").has("AXTextField \"Save As\" = \"Untitled\"").lacks("Opened window");
    bot.err("await app.setValue(area, 'behind')").has("disabled");
    let sheet = mac.scene()["windows"][2]["window_id"].clone();
    for call in ["getApp('TextEdit')".to_owned(), format!("getWindow(app.pid, {sheet})")] {
        bot.ok(&format!("await cua.{call}")).has("Window \"Untitled\"").has("AXSheet");
    }
    bot.err("await app.setValue({label: 'Where'}, 'Moon')").has("no such entry").has("Desktop");
    bot.ok("await app.setValue({role: 'textbox'}, 'note'); await app.setValue({label: 'Where'}, 'Desktop')
        await app.click({role: 'button', label: 'Save'}, {clickCount: 2}); await app.typeText(area, '!')");
    assert_eq!(std::fs::read_to_string(mac.setup.path("Desktop-note")).unwrap(), "Hello");
}

#[test]
fn an_electron_app_takes_text_and_choices_in_the_background() {
    let (mac, mut bot, _) = open(RECENT, "Chat");
    let message = || mac.node("description", "Message")["model"].clone();
    bot.ok("await app.setValue({label: 'Message'}, 'hi')").lacks("NOT exact");
    assert_eq!(message(), "hi");
    bot.ok("await app.typeText({label: 'Message'}, ' all')").lacks("NOT exact");
    assert_eq!(message(), "hi all");
    bot.ok("await app.setValue({label: 'Message'}, 'a\\nb'); await app.setValue({label: 'Status'}, 'Busy')");
    assert_eq!([message(), mac.node("title", "Status")["value"].clone()], ["a\nb", "Busy"]);
    bot.err("await app.click({label: 'Status'})").has("setValue");
    assert_eq!(mac.scene()["clipboard"]["text"], "the user's own");
    assert_eq!(mac.calls("bring_to_front").len(), 0);
}

#[test]
fn switches_take_their_captions_and_typed_text_reaches_the_model() {
    let (mac, mut bot, shown) = open(RECENT, "System Settings");
    shown.has("AXCheckBox \"Reduce motion\"").has("AXTextField \"Owner\" = \"Ada\"").lacks("_NS");
    bot.ok("await app.setValue({label: 'Increase contrast'}, true); await app.setValue({label: 'Owner'}, '007')")
        .lacks(": sent");
    assert_eq!(
        bot.value("app.find({role: 'checkbox', text: 'Wi-Fi'})")[0]["label"],
        "Wi\u{2011}Fi, Off"
    );
    let values = ["AX_SWITCH_0", "AX_SWITCH_1"].map(|id| mac.node("id", id)["value"].clone());
    assert_eq!(json!([values, mac.node("id", "_NS:9")["model"]]), json!([["0", "1"], "007"]));
    mac.change(|scene| {
        let nodes = scene["windows"][1]["nodes"].as_array_mut().unwrap();
        nodes.iter_mut().for_each(|node| node["is_read_only"] = true.into());
    });
    bot.ok("await app.setValue({label: 'Owner'}, 'Bo')").has("no effect").lacks("UNKNOWN");
}

#[test]
fn a_placeholder_names_its_field_and_is_no_value() {
    for version in [RECENT, NEWER] {
        let (mac, mut bot, shown) = open(version, "Finder");
        shown.has("AXTextField \"Search\"\n");
        bot.ok(
            "let [search] = await app.find({label: 'Search'}); await app.setValue(search, 'tax')
            await app.typeText(search, 'es'); await app.getAXState()",
        )
        .has("AXTextField \"Search\" = \"taxes\"");
        bot.ok("await app.setValue(search, 'Find me...'); await app.getAXState()")
            .has("= \"Find me...\"");
        bot.ok(
            "await app.click({text: 'Report.pdf'}); await app.scroll({text: 'Documents'}, 'down')",
        );
        assert_eq!(mac.calls("click").len(), 1);
        assert!(mac.calls("scroll")[0]["element_token"].is_number());
    }
}

#[test]
fn a_far_selection_takes_few_calls() {
    let text =
        format!("{0}the target here. {0}", "Some plain words go here, and then more. ".repeat(9));
    let (mac, mut bot) = open_document(RECENT, &text);
    bot.ok("await app.selectText({role: 'textbox'}, 'target'); await app.typeText('mark')")
        .has("confirmed");
    assert_eq!(mac.node("role", "AXTextArea")["model"], text.replace("target", "mark"));
    assert!(mac.calls("run_script").len() < 20 && mac.simulated_ms() < 20_000);
}

#[test]
fn a_form_costs_less_than_half_of_five_plain_calls_and_a_stale_token_is_not_retried() {
    let (mac, mut bot, _) = open(RECENT, "Form");
    let before = mac.simulated_ms();
    bot.ok("for (const field of [1, 2, 3]) await app.setValue(field, 'Ada'); await app.click(4); await app.click(5)");
    assert!(mac.simulated_ms() - before <= 5 * 350 / 2);
    assert_eq!(
        [&mac.node("title", "City")["model"], &mac.node("title", "Subscribe")["value"]],
        ["Ada", "1"]
    );
    mac.reply("click", true, "element_token is stale; read again", json!({}));
    bot.err("await app.click(5)").has("[stale]");
    assert_eq!(mac.calls("click").len(), 3);

    // The user can switch the driver's scripts off.
    mac.reply("run_script", true, "denied by policy", json!({"code": "permission_denied"}));
    bot.ok("await app.click(4)");
    assert_eq!(mac.node("title", "Subscribe")["value"], "0");
}

#[test]
fn the_screen_takes_the_foreground_when_given_it_and_an_old_driver_drags_only_there() {
    Mac::new(OLD).bot().err("await app.drag(1, 5)").has("{foreground: true}");
    let mac = Mac::new(RECENT);
    let mut bot = mac.bot();
    bot.ok("let screen = await cua.getDesktop(); await screen.getScreenshot({emit: false})");
    bot.err("await screen.click([9, 9])").has("{foreground: true}");
    bot.ok("await screen.click([9, 9], {foreground: true})").has(": sent");
}

#[test]
fn doctor_checks_three_consents_and_the_version() {
    let report =
        |mac: &Mac| -> Value { serde_json::from_str(&mac.setup.cli(&["doctor"]).1).unwrap() };
    let mac = Mac::new(RECENT);
    report(&mac)["problems"].to_string().lacks("permissions grant").lacks("untested");
    for consent in ["direct_capture_verification", "screen_recording", "accessibility"] {
        mac.change(|scene| scene["permissions"][consent] = false.into());
    }
    assert_eq!(report(&mac)["problems"].to_string().matches("permissions grant").count(), 3);
    mac.change(|scene| scene["is_pending"] = true.into());
    report(&mac)["problems"].to_string().has("permissions grant");
    report(&Mac::new(NEWER))["problems"].to_string().has("0.43.0 is untested");
}

#[test]
fn the_self_test_passes_and_names_the_step_whose_input_is_dropped() {
    for version in [RECENT, OLD] {
        let mac = Mac::new(version);
        let (status, report, _) = mac.setup.cli(&["doctor", "--self-test"]);
        assert_eq!(status, 0, "{report}");
        report.has(version).has("ms  save it").lacks("Trip").lacks("/");
    }
    for (tool, step) in [
        ("click", "multiply"),
        ("set_value", "replace its text"),
        ("type_text", "type."),
        ("hotkey", "save it"),
    ] {
        let mac = Mac::new(RECENT);
        mac.change(|scene| scene["dropped"] = json!([tool]));
        let (status, report, _) = mac.setup.cli(&["doctor", "--self-test"]);
        report.has(&format!("FAILED at: {step}"));
        assert_eq!(status, 1);
    }
}

#[test]
fn a_window_that_closes_after_a_step_is_not_called_unsent() {
    let (mut mac, models) = (Mac::new(RECENT), Models::new());
    mac.setup = models.for_jev(&mac.setup);
    models.script(&[&[("operation", "CLICK"), ("click_target", "Close window")]]);
    let (status, log, _) = mac.setup.cli(&["run", "--app", "Form", "--yes", "Close it"]);
    log.has("then the window closed").lacks("nothing was sent");
    assert_eq!(status, 2);
}

#[test]
fn a_field_that_refuses_typing_is_not_left_empty() {
    let (mac, mut bot, _) = open(RECENT, "System Settings");
    mac.reply("type_text", true, "Background input refused (window_not_key): no", json!({}));
    bot.ok("await app.setValue({label: 'Owner'}, 'Bo')").has("written and not typed");
    assert_eq!(mac.node("id", "_NS:9")["value"], "Bo");
    bot.ok("await app.setValue({label: 'Owner'}, 'Cy', {foreground: true})").has("confirmed");
    assert_eq!(mac.calls("type_text")[1]["delivery_mode"], "foreground");

    bot.ok("app = await cua.getApp('Chat')");
    mac.change(|scene| scene["clipboard"] = json!({"types": ["public.png"]}));
    bot.ok("await app.setValue({label: 'Message'}, 'a\\nb')").lacks("NOT exact");
    assert_eq!(mac.node("description", "Message")["value"], "a\nb");
}

#[test]
fn windows_are_awaited_and_closed_and_keys_are_keys() {
    let (mac, mut bot, _) = open(RECENT, "TextEdit");
    bot.ok("await app.click({label: 'New Document'}); let doc = await app.waitForWindow()")
        .has("Window \"Untitled\"");
    bot.ok("await doc.menu('File', 'Save…', {foreground: true}); let sheet = await doc.waitForWindow({title: 'Save'})").has("AXSheet");
    bot.ok("await sheet.click({role: 'textbox'}); await sheet.typeText('a\\tb\\n')");
    let keys: Vec<_> = mac.calls("press_key").iter().map(|call| call["key"].clone()).collect();
    assert_eq!(keys[keys.len() - 2..], ["tab", "return"]);
    assert!(
        mac.calls("type_text")
            .iter()
            .all(|call| ["a", "b"].contains(&call["text"].as_str().unwrap()))
    );
    bot.err("await doc.close()").has("no Close button");
    bot.ok("await sheet.click({id: 'OKButton'}); await doc.close()").has("close: confirmed");

    bot.ok("app = await cua.getApp('Finder', {emit: false})");
    assert_eq!(
        bot.value("app.getTable({text: 'Budget'})")["rows"],
        json!([["Report.pdf"], ["Budget.numbers"]])
    );
    bot.err("await app.hover({text: 'Budget'})").has("{foreground: true}");
}
