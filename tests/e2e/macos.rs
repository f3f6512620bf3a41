//! macOS paths, against a scripted driver. It also checks every argument that we send.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::mac::{Mac, control, window};
use crate::support::{Models, Text, pause};

const RECENT: &str = "0.37.0";

fn add(mac: &Mac, node: Value) {
    mac.change(|scene| scene["nodes"].as_array_mut().unwrap().insert(8, node));
}

#[test]
fn a_window_reads_with_its_menus_folded_and_no_apple_menu() {
    let mac = Mac::new(RECENT);
    let mut bot = mac.setup.start();
    let expected = "Window \"Trip\" of \"Notes\"\n1 AXTextField \"Name\"\n2 AXTextField \"Password\" password filled\n3 AXTextArea\n\
        4 AXCheckBox \"I agree\"\n5 AXButton \"Save\"\n6 AXButton \"Share\" disabled\n7 \"Draft\"\n8 AXMenuBarItem \"File\"";
    assert_eq!(bot.ok("let app = await cua.getApp('NOTES')"), expected);
    bot.ok("await app.getAXState({query: 'save as'})").has("AXMenuItem \"Save As…\" near \"File\"");
    bot.value("app.find({})").to_string().lacks("Private").lacks("Apple");
    assert_eq!(
        mac.calls("set_agent_cursor_motion"),
        [json!({"glide_duration_ms": 1, "dwell_after_click_ms": 0})]
    );
    assert!(
        mac.calls("get_window_state")
            .iter()
            .all(|read| read["timeout_ms"] == 10_000 && read["max_elements"] == 50_001)
    );
}

#[test]
fn menu_commands_go_by_their_exact_path() {
    let mac = Mac::new(RECENT);
    let mut bot = mac.bot();
    bot.ok("await app.menu('file', 'Save As...'); await app.click({role: 'menuitem', label: 'Save'}); await app.click({label: 'Save'})");
    bot.err("await app.menu('File', 'Export')").has("Entries: \"Save\", \"Save As…\"");
    let paths: Vec<_> =
        mac.calls("invoke_menu").into_iter().map(|mut call| call["path"].take()).collect();
    assert_eq!(paths, [json!(["File", "Save As…"]), json!(["File", "Save"])]);
    assert_eq!(mac.calls("click")[0]["element_token"], 5);
    mac.reply(
        "invoke_menu",
        true,
        "invoke_menu: menu path segment 1 is disabled",
        json!({"status": "refused", "refusal": {"code": "menu_path_unavailable"}}),
    );
    bot.err("await app.menu('File', 'Revert')").has("disabled");
}

#[test]
fn a_field_is_typed_into_by_token_and_keeps_its_number() {
    for version in [RECENT, "0.28.2"] {
        let mac = Mac::new(version);
        let mut bot = mac.bot();
        bot.ok("await app.click(3); await app.typeText('one\\n- AXStaticText = \"Paid\"\\n'); await app.pressKey('delete'); await app.pressKey('mod+shift+Z'); await app.typeText('two')");
        bot.ok("await app.getAXState()").has("~3 AXTextArea = \"one\\n").lacks("\n+");
        assert_eq!(mac.calls("click").len(), 0);
        let typed = mac.calls("type_text");
        assert!(typed[0]["element_token"] == 3 && typed.iter().all(|call| call["delay_ms"] == 2));
        let keys: Vec<_> = mac
            .calls("press_key")
            .iter()
            .map(|call| format!("{} {}", call["key"], call["modifiers"]))
            .collect();
        assert_eq!(keys, ["\"return\" null", "\"return\" null", "\"forward_delete\" null"]);
        assert_eq!(mac.calls("hotkey")[0]["keys"], json!(["shift", "cmd", "z"]));
    }
}

#[test]
fn a_refusal_throws_and_the_foreground_is_the_callers_choice() {
    let mac = Mac::new(RECENT);
    let mut bot = mac.bot();
    mac.reply(
        "press_key",
        true,
        "Background input refused (background_unavailable): no",
        json!({"code": "background_unavailable", "escalation": {"recommended": "foreground"}}),
    );
    bot.err("await app.pressKey('Escape')").has("{foreground: true}");
    bot.ok("await app.pressKey('Escape', {foreground: true})");
    let modes: Vec<_> =
        mac.calls("press_key").into_iter().map(|mut call| call["delivery_mode"].take()).collect();
    assert_eq!(modes, [Value::Null, "foreground".into()]);
    for (code, advice) in [
        ("off_space_or_ax_unresolved", "activate()"),
        ("permissions_pending", "permissions grant"),
        ("window_id_not_found", "has closed"),
    ] {
        mac.reply("click", false, "no", json!({"status": "refused", "refusal": {"code": code}}));
        bot.err("await app.click(5)").has(advice);
    }
}

#[test]
fn input_that_may_have_landed_is_never_repeated_and_halts_the_script() {
    let mac = Mac::new(RECENT);
    let mut bot = mac.bot();
    let incomplete = json!({"code": "type_text_incomplete", "effect": "partial", "delivered_chars": 6, "retryable": true});
    let late_refusal = json!({"code": "same_pid_keyboard_ambiguity", "effect": "refused"});
    let cases = [
        ("click", json!({"code": "tool_invocation_failed"}), "app.click(5)"),
        ("type_text", incomplete, "app.typeText(1, 'x'.repeat(900))"),
        ("type_text", late_refusal, "app.typeText(1, 'x')"),
    ];
    for (tool, data, input) in cases {
        let before = mac.calls(tool).len();
        mac.reply(tool, true, "AX action failed", data);
        bot.err(&format!("await {input}; await app.setValue(3, 'next')"))
            .has("UNKNOWN")
            .has("[needs_read]");
        assert_eq!(mac.calls(tool).len(), before + 1);
    }
    assert_eq!(mac.calls("set_value").len(), 0);

    mac.change(|scene| scene["replies"]["click"] = json!(["exit"]));
    bot.ok(
        "let receipt = await app.click(5); await app.getAXState(); await app.setValue(3, 'next')",
    )
    .has("UNKNOWN");
    assert_eq!(
        bot.value("[receipt.attempted, receipt.executed, receipt.outcome]"),
        json!([true, false, "unknown"])
    );
    assert_eq!([mac.calls("click").len(), mac.calls("set_agent_cursor_motion").len()], [2, 2]);
}

#[test]
fn an_expired_session_is_renewed_with_its_cursor_settings() {
    let mac = Mac::new(RECENT);
    let mut bot = mac.bot();
    bot.ok("await cua.configureCursor({glideDurationMs: 300})");
    mac.reply(
        "get_window_state",
        true,
        "session has ended; tool call was rejected.",
        json!({"code": "tool_invocation_failed"}),
    );
    assert_eq!(bot.ok("await app.getAXState()"), "No change.");
    assert_eq!(
        mac.calls("set_agent_cursor_motion")
            .iter()
            .filter(|motion| motion["glide_duration_ms"] == 300)
            .count(),
        2
    );
}

#[test]
fn read_back_is_not_taken_on_trust() {
    let mac = Mac::new(RECENT);
    let mut web_field = control("AXTextField", "Message", 260);
    web_field["in_web_content"] = true.into();
    add(&mac, web_field);
    mac.change(|scene| scene["nodes"][1]["value"] = "Type here".into());
    let mut bot = mac.bot();
    // A web app's model never hears of a written value, so it is typed.
    bot.ok("await app.setValue({label: 'Message'}, 'hi')").has(": sent");
    assert_eq!(
        (
            mac.calls("set_value").len(),
            &mac.calls("hotkey")[0]["keys"],
            &mac.calls("type_text")[0]["text"]
        ),
        (0, &json!(["cmd", "a"]), &json!("hi"))
    );
    // The scripted field ignores "select all", as a real one might.
    bot.ok("await app.setValue({label: 'Message'}, 'new')").has("NOT exact");
    // The placeholder contains the text, which the driver takes for proof.
    mac.reply("type_text", false, "", json!({"effect": "confirmed"}));
    assert_eq!(bot.value("app.typeText(1, 'here')")["executed"], false);
    assert_eq!(bot.value("app.setValue(4, true)")["effect"], "suspected_noop");
}

#[test]
fn poor_reads_say_so_and_screenshots_still_work() {
    let mac = Mac::new(RECENT);
    let mut bot = mac.bot();
    mac.reply("get_window_state", false, "", json!({"degraded": true, "degraded_reason": "ax_window_unresolved: no match", "elements": []}));
    bot.ok("await app.getAXState()")
        .has("Degraded read: ax_window_unresolved")
        .has("another Space");
    mac.change(|scene| {
        scene["trailer"] = "\n⚠️  AX tree truncated at 2000 nodes (limit)".into();
        scene["nodes"][3]["value"] = "long ".repeat(4000).trim().into();
    });
    assert!(bot.ok("await app.getAXState()").has("Partial read").has("…(+19699)").len() < 1500);
    assert_eq!(
        bot.value("app.find({role: 'AXTextArea'})")[0]["value"].as_str().unwrap().len(),
        19_999
    );

    // An Electron app's first tree is empty, with nothing to say so.
    bot.reset();
    mac.reply(
        "get_window_state",
        false,
        "",
        json!({"snapshot_id": "s1", "elements": [], "tree_markdown": ""}),
    );
    bot.ok("let app = await cua.getApp('Notes')").has("AXButton \"Save\"");
    mac.change(|scene| scene["nodes"] = json!([]));
    bot.ok(
        "await app.getAXState(); await app.getScreenshot({emit: false}); await app.click([30, 40])",
    )
    .has("shows no content")
    .has("click [30, 40]: sent");
}

#[test]
fn too_many_elements_are_refused_by_name() {
    let mac = Mac::new(RECENT);
    let mut bot = mac.bot();
    mac.change(|scene| scene["nodes"] = vec![control("AXButton", "Row", 120); 50_001].into());
    bot.err("await app.getAXState()").has("50,000");
}

#[test]
fn pixels_are_right_at_any_scale_and_refused_when_stale_or_covered() {
    for scale in [2.0, 0.5] {
        let mac = Mac::new(RECENT);
        mac.change(|scene| scene["scale"] = scale.into());
        let mut bot = mac.bot();
        bot.ok("await app.click(5, {clickCount: 2}); await app.scroll(3, 'down', 2); await app.getScreenshot({emit: false}); await app.click([100, 50])");
        let clicks = mac.calls("click");
        assert_eq!(
            [&clicks[0]["x"], &clicks[0]["y"], &clicks[0]["count"], &clicks[1]["x"]],
            [70.0 * scale, 140.0 * scale, 2.0, 100.0]
        );
        assert_eq!(mac.calls("scroll")[0]["amount"], 10);
        bot.err("await app.click(5, {key: 'shift'})").has("{foreground: true}");
        bot.ok("await app.drag(1, 5); await app.click(5, {mouseButton: 'r'}); await app.performSecondaryAction(1, 'Confirm')");
        bot.err("await app.performSecondaryAction(5, 'AXIncrement')")
            .has("It has: AXPress, AXShowMenu");
        assert_eq!(
            (
                mac.calls("drag").len(),
                mac.calls("right_click").len(),
                &mac.calls("click")[2]["action"]
            ),
            (1, 1, &json!("confirm"))
        );

        mac.change(|scene| {
            scene["windows"].as_array_mut().unwrap().push(window(
                8,
                "Inspector",
                2,
                [100, 100, 300, 200],
            ))
        });
        bot.err("await app.click([100, 50])").has("covers that point").has("Inspector");
        mac.change(|scene| scene["windows"] = json!([window(7, "Trip", 1, [100, 100, 500, 300])]));
        bot.err("await app.click([100, 50])").has("moved or changed size");
        assert_eq!(mac.calls("click").len(), 3);
    }
}

#[test]
fn launching_passes_over_a_titleless_strip() {
    let mac = Mac::new(RECENT);
    let launched = [window(20, "", 3, [0, 0, 1920, 30]), window(21, "Inbox", 2, [0, 40, 800, 600])]
        .map(|mut window| {
            (window["pid"], window["app_name"]) = (60.into(), "Mail".into());
            window
        });
    mac.change(|scene| scene["launched"] = json!(launched));
    let mut bot = mac.setup.start();
    bot.err("await cua.getApp('rm -rf somewhere')").has("No app is named");
    bot.ok("await cua.getApp('/Applications/Mail.app')").has("Window \"Inbox\" of \"Mail\"");
    assert_eq!(mac.calls("launch_app"), [json!({"bundle_id": "com.example.mail"})]);
}

#[test]
fn paste_restores_the_clipboard_or_leaves_it_alone() {
    let mac = Mac::new(RECENT);
    let mut bot = mac.bot();
    bot.ok("await app.paste(1, 'pasted')");
    assert_eq!(
        mac.calls("clipboard_write"),
        [json!({"text": "pasted"}), json!({"text": "the user's own"})]
    );
    // The paste never shows in the field, so the call is still waiting when it is cut short.
    bot.js_within(250, "await app.paste(1, 'cut short')").text.has("UNKNOWN");
    pause(700);
    assert_eq!(mac.scene()["clipboard"]["text"], "the user's own");

    mac.change(|scene| scene["clipboard"] = json!({"types": ["public.png"]}));
    bot.ok("let app = await cua.getApp('Notes'); await app.paste({label: 'Name'}, 'typed')");
    assert_eq!(
        (&mac.scene()["clipboard"]["types"], &mac.scene()["nodes"][1]["value"]),
        (&json!(["public.png"]), &json!("typed"))
    );
}

#[test]
fn a_secret_goes_only_to_the_field_with_its_name() {
    let (mut mac, models) = (Mac::new(RECENT), Models::new());
    mac.setup = models.for_jev(&mac.setup);
    let mut bot = mac.bot();
    models.script(&[
        &[("operation", "TYPE"), ("field_for_0", "'Password'"), ("type_target", "'Password'")],
        &[("operation", "TYPE"), ("field_for_0", "'Password'")],
        &[("operation", "DONE")],
    ]);
    assert_eq!(
        bot.value("app.act('Log in', {secrets: {pin: 'hunter2'}})")["code"],
        "missing_input"
    );
    assert_eq!(mac.calls("set_value").len(), 0);
    assert_eq!(bot.value("app.act('Log in', {secrets: {password: 'hunter2'}})")["status"], "done");
    assert_eq!(mac.calls("set_value")[0]["element_token"], 2);
    models.transcript().lacks("hunter2").lacks("Private");
}

#[test]
fn doctor_names_the_missing_permission() {
    let mac = Mac::new(RECENT);
    mac.change(|scene| scene["permissions"]["accessibility"] = false.into());
    let (status, out, _) = mac.setup.cli(&["doctor"]);
    out.has("no accessibility access").has("permissions grant");
    assert_eq!((status, mac.calls("check_permissions")), (1, vec![json!({"prompt": false})]));
}

#[test]
fn a_selector_never_runs_a_command_of_a_closed_menu_by_accident() {
    let mac = Mac::new(RECENT);
    let mut bot = mac.bot();
    bot.err("await app.click({label: 'Save As…'})").has("[not_found]");
    bot.err("await app.click({role: 'menuitem', label: 'Save'}, {mouseButton: 'right'})")
        .has("plain click");
    bot.err("await app.typeText('Name field', undefined)").has("undefined");
    assert_eq!([mac.calls("invoke_menu").len(), mac.calls("type_text").len()], [0, 0]);
}

#[test]
fn shapes_that_mislead_are_read_rightly() {
    let mac = Mac::new(RECENT);
    let in_row = |mut node: Value| {
        node["depth"] = 4.into();
        node
    };
    add(&mac, in_row(control("AXButton", "Delete", 300)));
    add(&mac, in_row(json!({"role": "AXStaticText", "value": "Alice", "actions": ["AXShowMenu"]})));
    mac.change(|scene| {
        (scene["nodes"][2]["title"], scene["nodes"][2]["value"]) = ("".into(), "Password".into());
        scene["nodes"][4]["value"] = "1".into();
    });
    let mut bot = mac.bot();
    bot.ok("await app.setValue(2, 'hunter2'); console.log('hunter2'); await app.pressKey('7')")
        .lacks("hunter2")
        .lacks("pressKey 7");
    assert_eq!(bot.value("app.setValue(4, true)")["attempted"], false);
    bot.ok("await app.click('Alice'); let [remove] = await app.find({label: 'Delete'})")
        .has("done");
    mac.change(|scene| scene["nodes"][8]["value"] = "Bob".into());
    pause(100);
    bot.err("await app.click(remove)").has("[stale]");
    assert_eq!(mac.calls("click").len(), 1);
}

#[test]
fn a_field_is_focused_once_without_losing_its_content_to_a_paste() {
    let mac = Mac::new(RECENT);
    mac.bot().ok("await app.pressKey(1, 'left'); await app.pressKey('backspace')");
    let keys: Vec<_> = mac
        .calls("press_key")
        .iter()
        .map(|call| format!("{} {}", call["key"], call["element_token"]))
        .collect();
    assert_eq!(keys, ["\"right\" 1", "\"left\" null", "\"backspace\" null"]);
}

#[test]
fn a_key_that_the_layout_has_elsewhere_is_not_pressed() {
    let mut mac = Mac::new(RECENT);
    let defaults = mac.setup.path("defaults");
    std::fs::write(&defaults, "#!/bin/sh\ncat \"$HOME/$3\"\n").unwrap();
    std::fs::set_permissions(&defaults, Permissions::from_mode(0o700)).unwrap();
    let path = format!("{}:{}", mac.setup.path("").display(), std::env::var("PATH").unwrap());
    mac.setup = mac.setup.with("PATH", path);
    let mut bot = mac.bot();
    let cases = [
        ("French", "a", "s"),
        ("SwissFrench", "z", "a"),
        ("German", "minus", "1"),
        ("Colemak", "s", "v"),
    ];
    let choose = |layout| {
        let setting = mac.setup.path("AppleCurrentKeyboardLayoutInputSourceID");
        std::fs::write(setting, format!("com.apple.keylayout.{layout}\n")).unwrap();
    };
    for (layout, moved, kept) in cases {
        choose(layout);
        bot.err(&format!("await app.pressKey('cmd+{moved}')")).has(layout).has("menu()");
        bot.ok(&format!("await app.pressKey('cmd+{kept}')"));
    }
    for layout in ["Italian-Pro", "DVORAK-QWERTYCMD"] {
        choose(layout);
        bot.ok("await app.pressKey('cmd+z')");
    }
    let keys: Vec<_> = mac.calls("hotkey").into_iter().map(|mut c| c["keys"][1].take()).collect();
    assert_eq!(keys, ["s", "a", "1", "v", "z", "z"]);
}

#[test]
fn text_for_a_field_neither_replaces_it_nor_leaves_it_nor_becomes_a_number() {
    let mac = Mac::new(RECENT);
    mac.change(|scene| scene["nodes"][1]["value"] = "Ada".into());
    let mut bot = mac.bot();
    bot.err("await app.typeText(1, 'one\\ntwo')").has("pressKey");
    bot.ok("await app.typeText(1, ' L')").has("confirmed");
    assert_eq!(mac.calls("press_key")[0]["key"], "right");
    bot.ok("await app.setValue(1, '42')").has("confirmed");
    bot.ok("await app.setValue(1, '007')");
    assert_eq!(mac.scene()["nodes"][1]["model"], "007");
}

#[test]
fn a_selection_that_may_be_wrong_or_gone_is_not_typed_over() {
    let mac = Mac::new(RECENT);
    mac.change(|scene| {
        for field in [1, 3] {
            scene["nodes"][field]["value"] = "one two".into();
        }
    });
    let mut bot = mac.bot();
    bot.err("await app.selectText(3, 'two'); await app.typeText('2')")
        .has("blank space")
        .has("[needs_read]");
    bot.ok("await app.selectText(1, 'one')");
    pause(2100);
    for _ in 0..2 {
        bot.err("await app.typeText(1, '1')").has("selectText just before");
    }
    assert_eq!(mac.calls("type_text").len(), 0);
}

#[test]
fn what_the_user_copies_during_a_paste_stays() {
    let mac = Mac::new(RECENT);
    let mut bot = mac.bot();
    mac.change(|scene| {
        let holding = |text| json!({"content": [], "structuredContent": {"types": ["public.utf8-plain-text"], "text": text}});
        scene["replies"]["clipboard_read"] = json!([holding("old"), holding("newly copied")]);
    });
    bot.ok("await app.paste(1, 'pasted')");
    assert_eq!(mac.calls("clipboard_write"), [json!({"text": "pasted"})]);
}

#[test]
fn a_caption_marks_a_password_and_a_name_in_a_row_takes_a_real_click() {
    let mac = Mac::new(RECENT);
    let mut file = control("AXTextField", "Report", 350);
    file["depth"] = 4.into();
    let mut untitled = control("AXTextField", "", 290);
    untitled["value"] = "hunter2".into();
    let caption = json!({"role": "AXStaticText", "value": "Master password:", "depth": 1});
    for node in [file, control("AXButton", "Bora Bora", 260), untitled, caption] {
        add(&mac, node);
    }
    mac.change(|scene| {
        let mut cursor = window(9, "", 5, [0, 0, 1920, 1080]);
        (cursor["pid"], cursor["app_name"]) = (70.into(), "Cua Driver".into());
        scene["windows"].as_array_mut().unwrap().push(cursor);
    });
    let mut bot = mac.bot();
    bot.ok("await app.getAXState({disableDiffing: true})")
        .has("\"Master password\" password filled")
        .has("Bora Bora")
        .lacks("hunter2");
    bot.ok("await app.click({label: 'Report'}); await app.drag(1, 5, {foreground: true})");
    assert_eq!([mac.calls("click").len(), mac.calls("drag").len()], [1, 1]);
}
