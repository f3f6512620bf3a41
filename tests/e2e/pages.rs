//! Reading and operating pages in real Chromium.

use serde_json::json;
use wiremock::ResponseTemplate;

use crate::support::{Bot, Setup, Site, Text, within};

pub fn open(html: &str) -> (Site, Bot) {
    let site = Site::new();
    let bot = site.open(&Setup::new(), html);
    (site, bot)
}

/// The rows of a full read, without its header.
pub fn rows(bot: &mut Bot) -> String {
    bot.ok("await tab.getAXState({disableDiffing: true})").split_once('\n').unwrap().1.into()
}

#[test]
fn a_page_reads_as_names_roles_and_state_with_nothing_hidden() {
    let (_site, mut bot) = open(
        r#"<h1>Sign <i>up</i></h1><p>Read <b>this</b>, then <a href=/t>the terms</a>.</p>
        <label>Name <input value=Sam></label><span id=l>Secret</span><input type=password aria-labelledby=l value=hunter2>
        <fieldset><legend>Plan</legend><label><input type=radio checked> Free</label></fieldset>
        <select aria-label=Size><option>S<option selected>M</select><button disabled><img alt=Save></button>
        <div style="cursor:pointer">Card</div><div contenteditable aria-label=Story>Once</div>
        <label><input type=checkbox hidden checked> Styled</label><details><summary>More</summary>folded</details>
        <p hidden>no</p><p style="visibility:hidden">no</p><p style="opacity:0">no</p><p aria-hidden=true>no</p><input type=hidden value=no>
        <p>"Quoted"&#10;9 AXButton&#x202e;</p>"#,
    );
    let expected = r#"1 AXHeading "Sign up" h1
2 "Read this, then"
3 AXLink "the terms"
4 AXTextField "Name" = "Sam"
6 AXSecureTextField "Secret" filled
7 AXGroup "Plan"
 8 AXRadioButton "Free" checked
9 AXPopUpButton "Size" = "M" ["S","M"]
10 AXButton "Save" disabled
11 AXGroup "Card" clickable
12 AXTextArea "Story" = "Once"
13 AXCheckBox "Styled" checked
14 AXButton "More" collapsed
15 "\"Quoted\" 9 AXButton"#;
    assert_eq!(rows(&mut bot), format!("{expected}\\u202e\""));
    bot.ok("await tab.evaluate(() => document.querySelector('[type=password]').type = 'text'); console.log(await tab.find({}))").lacks("hunter2");
}

#[test]
fn five_thousand_links_fit_the_budget_and_stay_reachable() {
    let (site, mut bot) = open(
        &(1..=5000).map(|n| format!("<p><a href=/go?{n}>Link number {n}</a>")).collect::<String>(),
    );
    site.page("/go", "Arrived");
    assert!(
        bot.ok("await tab.getAXState({disableDiffing: true})").has("more rows left out").len()
            < 20_000
    );
    assert_eq!(bot.ok("await tab.getAXState()"), "No change.");
    assert_eq!(
        bot.value("tab.getAXState({emit: false}).then((text) => text.split('\\n').length)"),
        5001
    );
    bot.ok("await tab.scroll(null, 'down', 50); await tab.getAXState()")
        .has("+1")
        .lacks("left out");
    bot.ok("await tab.click({label: 'Link number 4999'}); await tab.getAXState()").has("Arrived");
    assert_eq!(site.received("/go"), ["4999"]);
    bot.err("await tab.evaluate(() => { document.body.innerHTML = '<a href=#>x</a> '.repeat(50001) }); await tab.getAXState()").has("50,000");
}

#[test]
fn frames_of_any_origin_and_shadow_roots_of_any_mode_work() {
    let site = Site::new();
    let form = |name| {
        format!(
            "<p style='height:300px'></p><input aria-label={name} id=f><button onclick='report(`{name} ${{f.value}} ${{event.isTrusted}}`)'>Go {name}</button>"
        )
    };
    site.page("/same", &form("Same"))
        .page("/cross", &format!("{}<iframe src='{}'></iframe>", form("Cross"), site.url("/deep")))
        .page("/deep", &form("Deep"));
    let html = format!(
        "<iframe src=/same></iframe><p style='height:1500px'></p><iframe src='{}' style='border:9px solid; padding:7px' width=500></iframe>
        <x-card id=a><b slot=s>Slotted</b><i>Unslotted</i></x-card><div id=b></div><script>
        customElements.define('x-card', class extends HTMLElement {{}})
        for (const [host, mode] of [[a, 'open'], [b, 'closed']])
          host.attachShadow({{mode}}).innerHTML = `<input aria-label=${{mode}}><button onclick='report(this.previousSibling.value)'>Go ${{mode}} <slot name=s></slot></button>`
        </script>",
        site.other_site_url("/cross")
    );
    let mut bot = site.open(&Setup::new(), &html);
    rows(&mut bot).has("\"Go open Slotted\"").lacks("Unslotted");
    bot.ok("for (const name of ['Same', 'Cross', 'Deep', 'open', 'closed']) {
        await tab.setValue({label: name}, 'é'); await tab.typeText(name); await tab.click({role: 'button', text: 'Go ' + name})
    }");
    assert_eq!(
        site.reports(),
        ["Same éSame true", "Cross éCross true", "Deep éDeep true", "éopen", "éclosed"]
    );
}

#[test]
fn a_dialog_does_not_hang_the_click_that_opens_it() {
    let (site, mut bot) = open(
        "<button onclick='report(confirm(`Sure?`))'>Ask</button><button onclick='report(prompt(`Name?`))'>Name</button>",
    );
    bot.ok("await tab.click(1); await tab.getAXState()")
        .has("sent")
        .has("confirm dialog \"Sure?\"");
    bot.err("await tab.click(2)").has("dialog");
    bot.ok("await (await tab.getJsDialog()).dismiss(); await tab.click(2); let dialog = await tab.getJsDialog(); await dialog.accept(dialog.type + ' é'); await tab.getAXState()");
    assert_eq!(site.reports(), ["false", "prompt é"]);
    assert_eq!(bot.ok("typeof await tab.getJsDialog()"), "undefined");
}

#[test]
fn a_popup_is_announced_and_usable() {
    let (site, mut bot) = open("<button onclick='window.open(`/popup`)'>Open</button>");
    site.page("/popup", "<button onclick='report(`in popup`); window.close()'>Allow</button>");
    let shown = bot.ok("await tab.click(1); await tab.getAXState()");
    let call = &shown[shown.find("cua.getTab(").expect(&shown)..];
    bot.ok(&format!("let popup = await {call}; await popup.click({{label: 'Allow'}})"));
    assert_eq!(site.reports(), ["in popup"]);
    within(5.0, "the popup has closed", || {
        bot.value("cua.listTabs()").as_array().unwrap().len() == 1
    });
}

#[test]
fn a_read_waits_for_what_input_set_off_but_not_for_ever() {
    let (site, mut bot) = open(
        "<button onclick='fetch(`/slow`).then((r) => r.text()).then((t) => out.textContent = t)'>Load</button><p id=out></p>
        <button onclick='setInterval(() => { out.textContent = Math.random(); fetch(`/slow`) }, 5)'>Churn</button>
        <form action=/slow><input aria-label=Query name=q></form>",
    );
    site.serve(
        "/slow",
        ResponseTemplate::new(200)
            .set_body_string("Loaded")
            .set_delay(std::time::Duration::from_millis(300)),
    );
    bot.ok("await tab.click(1); await tab.getAXState()").has("\"Loaded\"");
    assert!(!bot.js_within(5000, "await tab.click('Churn'); await tab.getAXState()").is_error);
    bot.ok("await tab.reload(); await tab.typeText({label: 'Query'}, 'a b'); await tab.pressKey(null, 'Return'); await tab.getAXState()").has("/slow?q=a+b").has("Loaded");
    bot.ok("await tab.back(); await tab.waitFor({label: 'Load'}); await tab.forward()");
    bot.err("await tab.forward()").has("no page to go forward to");
}

#[test]
fn pointer_and_keyboard_input_arrive_as_a_persons_would() {
    let (site, mut bot) = open(
        "<style>#menu a { display: none } #menu:hover a { display: block }</style><div id=menu>Account<a href=# onclick='report(`profile`)'>Profile</a></div>
        <button ondblclick='report(`double`)' oncontextmenu='report(`right`); return false' onclick='event.shiftKey && report(`shift`)'>Target</button>
        <p draggable=true>Card</p><p ondragover='return false' ondrop='report(`dropped`)' style='margin-top:80px'>Bin</p>
        <textarea aria-label=Note id=note onpaste='report(`paste`)'>one two one</textarea><input aria-label=Short maxlength=3>
        <input type=range aria-label=Level onchange='report(this.value)'>
        <canvas style='position:fixed;left:600px;top:100px' onclick='report([event.offsetX, event.offsetY])'></canvas><p style='height:3000px'>",
    );
    bot.ok("await tab.hover({text: 'Account'}); await tab.click({label: 'Profile'})
        for (const options of [{clickCount: 2}, {mouseButton: 'right'}, {key: 'Shift'}]) await tab.click({label: 'Target'}, options)
        await tab.drag({text: 'Card'}, {text: 'Bin'}); await tab.setValue({label: 'Level'}, 30)
        await tab.selectText({label: 'Note'}, 'two'); await tab.paste('2\\n👍'); await tab.pressKey('mod+End'); await tab.pressKey('BackSpace'); await tab.pressKey('!')
        await tab.evaluate((suffix) => report(note.value + suffix), '\"')
        await tab.getScreenshot({emit: false}); await tab.click([610, 120])");
    assert_eq!(
        site.reports(),
        [
            "profile",
            "double",
            "right",
            "shift",
            "dropped",
            "30",
            "paste",
            "one 2\n👍 on!\"",
            "10,20"
        ]
    );
    bot.err("await tab.scroll(null, 'down'); await tab.click([610, 120])").has("scrolled");
    bot.err("await tab.setValue({label: 'Short'}, 'too long'); await tab.click({label: 'Target'})")
        .has("NOT exact")
        .has("[needs_read]");
    bot.err("await tab.setValue({label: 'Level'}, 300)").has("0 to 100");
    assert_eq!(
        bot.value("tab.evaluate('({$handle: 1, n: [null]})')"),
        json!({"$handle": 1, "n": [null]})
    );
    bot.err("await tab.evaluate(() => { throw new Error('boom') })").has("boom");
}

#[test]
fn files_go_up_and_come_down_whole_but_never_our_own() {
    let (setup, site) = (Setup::new(), Site::new());
    let body = vec![7u8; 20 << 20];
    site.serve(
        "/big",
        ResponseTemplate::new(200)
            .set_body_bytes(body.clone())
            .insert_header("content-disposition", "attachment; filename=\"../my report.bin\""),
    );
    std::fs::create_dir_all(setup.path(".config/jev-bot")).unwrap();
    let [file, env_file, link] =
        ["a b.txt", ".config/jev-bot/.env", "link"].map(|name| setup.path(name));
    std::fs::write(&file, "content").unwrap();
    std::fs::write(&env_file, "OTHER=private").unwrap();
    std::os::unix::fs::symlink(&env_file, &link).unwrap();
    let input = "<input type=file onchange='this.files[0].text().then(report)'";
    let mut bot = site.open(&setup, &format!("{input} aria-label=Plain>{input} hidden id=f><button onclick='f.click()'>Attach</button><a href=/big>Get</a>"));
    bot.ok(&format!(
        "await tab.setFiles({{label: 'Plain'}}, {file:?}); await tab.setFiles('Attach', [{file:?}])"
    ));
    within(5.0, "both uploads arrived", || site.reports() == ["content", "content"]);
    let path = bot.value("tab.download({label: 'Get'})");
    assert!(
        path.as_str().unwrap().ends_with("my report.bin")
            && std::fs::read(path.as_str().unwrap()).unwrap() == body
    );

    for private in [&env_file, &link, &setup.path(".local/share/jev-bot/profile/jev-bot.lock")] {
        bot.err(&format!("await tab.setFiles({{label: 'Plain'}}, {private:?})"))
            .has("keys or logins");
        bot.err(&format!("await tab.goto('file://{}')", private.display())).has("keys or logins");
    }
    std::fs::write(setup.path("page.html"), "<iframe src=.config/jev-bot/.env></iframe>").unwrap();
    bot.err(&format!(
        "await tab.goto('file://{}'); await tab.getAXState()",
        setup.path("page.html").display()
    ))
    .has("off limits")
    .lacks("private");
    bot.err("await tab.goto('javascript:report(1)')").has("not a URL");
}

#[test]
fn react_hears_every_kind_of_input_and_a_reused_row_is_not_mistaken() {
    let site = Site::new();
    let mut bot = site
        .bundle("react.js")
        .open(&Setup::new(), "<div id=root></div><script src=/react.js></script>");
    bot.ok("await tab.setValue({label: 'Name'}, 'Zoë'); await tab.setValue({label: 'Day'}, '2030-01-02'); await tab.setValue({label: 'Size'}, 'L')
        await tab.setValue({label: 'Agree'}, true); await tab.click('Save'); let [apple] = await tab.find({label: 'Open'}); await tab.click(apple); await tab.click({label: 'Add'})");
    bot.err("await tab.click(apple)").has("[stale]");
    bot.err("await tab.setValue({label: 'Size'}, 'XL')").has("Options: \"S\", \"M\", \"L\"");
    assert_eq!(
        site.reports(),
        [r#"{"name":"Zoë","size":"L","agreed":true,"day":"2030-01-02"}"#, "Apple"]
    );
}

#[test]
fn a_web_component_select_and_dialog_work() {
    let site = Site::new();
    let html = "<link rel=stylesheet href=/shoelace.css><script src=/shoelace.js></script>
        <sl-select label=Fruit id=fruit><sl-option value=a>Apple</sl-option><sl-option value=p>Pear</sl-option></sl-select>
        <sl-checkbox id=ripe>Ripe</sl-checkbox><sl-button onclick='box.show()'>Continue</sl-button>
        <sl-dialog label=Details id=box><sl-input label=Note id=note></sl-input>
        <sl-button slot=footer onclick='report([fruit.value, ripe.checked, note.value])'>Finish</sl-button></sl-dialog>";
    let mut bot = site.bundle("shoelace.js").bundle("shoelace.css").open(&Setup::new(), html);
    rows(&mut bot).lacks("Finish");
    bot.ok("await tab.setValue('Fruit', 'Pear'); await tab.setValue({label: 'Ripe'}, true); await tab.click({label: 'Continue'})
        await tab.setValue({label: 'Note'}, 'é'); await tab.click({label: 'Finish'})");
    assert_eq!(site.reports(), ["p,true,é"]);
}

#[test]
fn a_rich_text_editor_takes_text_and_formatting() {
    let site = Site::new();
    let html = "<link rel=stylesheet href=/quill.css><div id=editor><p>Old</p></div><script src=/quill.js></script><button onclick='report(editor.root.innerHTML)'>Done</button>";
    let mut bot = site.bundle("quill.js").bundle("quill.css").open(&Setup::new(), html);
    bot.ok("let [story] = await tab.find({role: 'AXTextArea'}); await tab.setValue(story, 'Héllo 日本\\nsecond'); await tab.typeText(' line')
        await tab.selectText(story, 'second'); await tab.click({label: 'bold'}); await tab.click('Done')");
    assert_eq!(site.reports(), ["<p>Héllo 日本</p><p><strong>second</strong> line</p>"]);
}

#[test]
fn what_is_put_away_stays_out_and_what_escapes_a_collapsed_box_is_read() {
    let (_site, mut bot) = open(
        "<div style='overflow:hidden;height:0'>no<div style='position:fixed;top:300px'>App</div></div>
        <div style='position:fixed;right:0;transform:translateX(100%)'>no</div><div style='opacity:0;pointer-events:none'><button>no</button></div>
        <p style='display:flex'><span>−</span><span>$</span><span>50</span></p><svg><title>no</title><text y=20>Chart</text></svg>
        <dialog id=ask><button>Confirm</button></dialog>",
    );
    assert_eq!(rows(&mut bot), "1 \"App\"\n2 \"−\"\n3 \"$\"\n4 \"50\"\n5 \"Chart\"");
    bot.ok("await tab.evaluate('ask.showModal()')");
    assert_eq!(rows(&mut bot), "6 AXSheet\n 7 AXButton \"Confirm\" focused");
}

#[test]
fn a_read_shows_what_a_person_sees_of_custom_widgets() {
    let (site, mut bot) = open(
        "<input aria-label=Pin style='-webkit-text-security:disc' value=hunter2><button role=combobox aria-label=Account>Savings</button>
        <input type=checkbox id=all aria-label=All onclick='report(checked)'><script>all.indeterminate = true</script>
        <ul role=tree><li role=treeitem>Docs<ul role=group><li role=treeitem>a.txt</ul></ul><ul style='cursor:pointer'><li>Apple<li>Pear</ul>",
    );
    let expected = r#"1 AXSecureTextField "Pin" filled
2 AXPopUpButton "Account" = "Savings"
3 AXCheckBox "All" = "mixed"
4 AXRow "Docs"
5 AXRow "a.txt"
6 AXGroup "Apple" clickable
7 AXGroup "Pear" clickable"#;
    assert_eq!(rows(&mut bot), expected);
    bot.ok("await tab.setValue(3, false)").has("confirmed");
    assert_eq!(site.reports(), ["true", "false"]);
    bot.err("await tab.goto('http://ada:hunter3@127.0.0.1:1/')").has("ada:").lacks("hunter3");
}

#[test]
fn a_password_stays_hidden_when_another_input_takes_its_place() {
    let (_site, mut bot) = open(
        "<input aria-label=User value=hunter2><input id=pin type=password aria-label=Pin value=hunter2><input type=password aria-label=Again value=hunter2>
        <button onclick='pin.outerHTML = `<input aria-label=Shown value=${pin.value}>`'>Show</button>",
    );
    bot.ok("await tab.click('Show')");
    rows(&mut bot)
        .has("AXSecureTextField \"Shown\" filled")
        .has("AXTextField \"User\" = \"••••••\"")
        .lacks("hunter2");
}

#[test]
fn a_read_has_the_menu_that_shows_some_frames_after_its_click() {
    let (_site, mut bot) = open(
        "<style>.shut { display: none } @media (hover: none) { button { display: none } }</style>
        <button id=more onclick='step(4)'>More</button><p id=menu class=shut>Rename</p>
        <span id=caption>Size</span><p id=size role=combobox aria-labelledby='caption size'>Large</p><p role=progressbar aria-valuenow=30></p>
        <script>function step(left) { menu.className = left ? `shut step${left}` : ''; if (left) requestAnimationFrame(() => step(left - 1)) }</script>",
    );
    rows(&mut bot).has("AXPopUpButton \"Size\" = \"Large\"").has("AXProgressIndicator = \"30\"");
    bot.ok("await tab.click('More'); await tab.getAXState()").has("Rename");
}

#[test]
fn a_read_shows_which_field_kept_a_form_from_being_submitted() {
    let (site, mut bot) = open(
        "<form onsubmit='report(`sent`); return false'><input aria-label=Name required><button>Go</button></form>",
    );
    rows(&mut bot).lacks("invalid");
    bot.ok("await tab.click('Go'); await tab.getAXState()")
        .has("~1 AXTextField \"Name\" required focused invalid \"Please fill out");
    bot.ok("await tab.setValue(1, 'Ada'); await tab.click('Go'); await tab.getAXState()")
        .lacks("invalid");
    assert_eq!(site.reports(), ["sent"]);
}

#[test]
fn a_drag_holds_keys_and_passes_its_places() {
    let (site, mut bot) = open(
        "<body style='height:500px' onpointermove='event.buttons && event.x == 300 && report(`via`)' onpointerup='report(`${event.x} ${event.shiftKey}`)'><button>Go</button>",
    );
    bot.ok("await tab.getScreenshot({clip: {label: 'Go'}, numbered: true})").has("Screenshot of 3");
    bot.ok("await tab.getScreenshot({emit: false}); await tab.drag([50, 90], [80, 90], {key: 'shift', via: [[300, 200]]}); await tab.getAXState()");
    assert_eq!(site.reports(), ["via", "80 true"]);
}
