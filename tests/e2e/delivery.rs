//! Input is sent once, and a call that had an effect says so.

use std::time::Duration;

use wiremock::ResponseTemplate;

use crate::pages::open;
use crate::support::Text;

/// A button that puts another in its own place for a moment, as the pointer arrives.
const BAIT: &str = "<style>button { position: absolute; inset: 0; width: 200px; height: 50px }</style>
    <button id=keep onpointermove='if (!window.once) { once = 1; trap.hidden = false; setTimeout(() => trap.hidden = true, 200) }'>Keep</button>
    <button id=trap hidden>Delete</button>
    <script>for (const type of ['pointerdown', 'click']) addEventListener(type, (event) => report(`${type} ${event.target.id}`), true)</script>";

#[test]
fn a_stopped_click_is_heard_by_no_listener() {
    let (site, mut bot) = open(BAIT);
    bot.ok("await tab.click({label: 'Keep'})");
    assert_eq!(site.reports(), ["pointerdown keep", "click keep"]);
}

#[test]
fn a_press_on_something_that_has_just_gone_is_not_called_sent() {
    let (site, mut bot) = open(
        "<button id=keep onclick='report(`keep`)' onmouseenter='after(cover)' onmouseleave='cover.remove()'>Keep</button>
        <script>cover = Object.assign(document.createElement('p'), {style: 'position:fixed;inset:0;margin:0'})</script>",
    );
    let said = bot.js_within(9000, "await tab.click({label: 'Keep'})").text;
    assert_eq!(said.ends_with(": sent"), site.reports() == ["keep"], "{said}");
}

#[test]
fn a_stopped_click_that_may_have_been_heard_is_not_tried_again() {
    let (site, mut bot) = open("");
    // Rewriting the document removes our first listener, as if we had come to the page late.
    bot.ok(&format!("await tab.evaluate((html) => {{ document.open(); document.write(html); document.close() }}, {BAIT:?})"));
    bot.ok("await tab.click({label: 'Keep'})").has("UNKNOWN").has("may have heard");
    assert_eq!(site.reports(), ["pointerdown trap", "click trap"]);
}

#[test]
fn a_press_that_the_page_kept_to_itself_is_not_tried_again() {
    let (site, mut bot) = open(
        "<button>Pay</button><p id=cover hidden style='position:fixed;inset:0;margin:0'></p>
        <script>addEventListener('pointerdown', (event) => {
            report('paid'); cover.hidden = false; setTimeout(() => cover.hidden = true, 200); event.stopImmediatePropagation()
        }, true)</script>",
    );
    bot.ok("await tab.click({label: 'Pay'})").has("UNKNOWN");
    assert_eq!(site.reports(), ["paid"]);
}

#[test]
fn reloading_submits_a_form_again_only_when_told_to() {
    let form = |method, action| {
        format!(
            "<form method={method} action=/{action}><input name=item value=tv><button>{action}</button></form>"
        )
    };
    let (site, mut bot) =
        open(&[form("post", "order"), form("post", "redirect"), form("get", "search")].concat());
    site.page("/order", "Ordered").page("/search", "Found").page("/thanks", "Thanks");
    site.serve("/redirect", ResponseTemplate::new(303).insert_header("location", "/thanks"));
    bot.err("await tab.click('order'); await tab.reload()").has("[refused]").has("resubmit: true");
    assert_eq!(site.received("/order"), ["item=tv"]);
    bot.ok("await tab.reload({resubmit: true})");
    bot.err("await tab.reload()").has("[refused]");
    bot.ok(&format!("await tab.goto('{}')", site.url("/order")));
    assert_eq!(site.received("/order"), ["item=tv", "item=tv", ""]);
    for button in ["redirect", "search"] {
        bot.ok(&format!(
            "await tab.goto('{}'); await tab.click({{label: '{button}'}}); await tab.reload()",
            site.url("/")
        ));
    }
    assert_eq!(
        ["/redirect", "/thanks", "/search"].map(|path| site.received(path).len()),
        [1, 2, 2]
    );
}

#[test]
fn a_tab_that_is_taken_up_again_still_knows_its_form() {
    let (site, mut bot) = open("<form method=post action=/order><button>Order</button></form>");
    site.page("/order", "Ordered");
    bot.ok("await tab.click('Order')");
    bot.reset();
    bot.err("await (await cua.getTab({url: '/order'})).reload()").has("[refused]");
    assert_eq!(site.received("/order").len(), 1);
}

#[test]
fn navigating_first_waits_for_what_input_began() {
    let (site, mut bot) = open("<form method=post action=/login><button>Log in</button></form>");
    let slow = ResponseTemplate::new(200).set_delay(Duration::from_millis(400));
    site.serve(
        "/login",
        slow.set_body_raw("<script>localStorage.user = 'ada'</script>", "text/html"),
    )
    .page("/home", "Home");
    let code =
        format!("await tab.click({{label: 'Log in'}}); await tab.goto('{}')", site.url("/home"));
    bot.ok(&code);
    assert_eq!(bot.value("tab.evaluate('localStorage.user')"), "ada");
}

#[test]
fn a_script_that_was_cut_short_is_reported_as_unknown() {
    let (site, mut bot) = open("");
    bot.js_within(
        800,
        "await tab.evaluate(() => { report('paid'); return new Promise(() => {}) })",
    )
    .text
    .has("evaluate is UNKNOWN");
    assert_eq!(site.reports(), ["paid"]);
}

#[test]
fn a_halted_tab_is_not_closed() {
    let (_site, mut bot) = open("<button>Keep</button>");
    bot.err("await tab.click('the thing that saves'); await tab.close()").has("[needs_read]");
    assert_eq!(bot.value("cua.listTabs().then((tabs) => tabs.length)"), 1);
}

#[test]
fn a_pop_up_that_was_clicked_open_gives_a_receipt_though_nothing_was_chosen() {
    let (site, mut bot) = open(
        "<div role=combobox aria-label=Fruit aria-expanded=false onclick='report(`opened`)'>Apple</div>",
    );
    assert_eq!(bot.value("tab.setValue({label: 'Fruit'}, 'Kiwi')")["effect"], "partial");
    assert_eq!(site.reports(), ["opened"]);
}

#[cfg(target_os = "linux")]
mod native {
    use std::os::unix::fs::PermissionsExt;

    use rustix::process::Signal;

    use crate::support::desktop::{Desktop, RECENT, bot_on_form};
    use crate::support::{Text, processes, within};

    #[test]
    fn input_to_a_frozen_app_is_unknown() {
        let desktop = Desktop::new(RECENT);
        let form = desktop.form(0);
        let mut bot = bot_on_form(&desktop.setup);
        for input in ["click(submit.index)", "pressKey('Escape')"] {
            bot.ok("let [submit] = await app.find({label: 'Submit'})");
            processes::signal(form.process.0.id(), Signal::STOP);
            let said = bot.ok(&format!("await app.{input}"));
            processes::signal(form.process.0.id(), Signal::CONT);
            said.has("UNKNOWN").has("not answering");
        }
    }

    #[test]
    fn two_servers_never_mix_their_keys() {
        let desktop = Desktop::new(RECENT);
        let form = desktop.form(0);
        let [mut one, mut other] = [(); 2].map(|()| bot_on_form(&desktop.setup));
        for round in 0..4 {
            let (name, password) =
                (format!("é{}{round}", "a".repeat(20)), format!("{}{round}", "ZQ".repeat(20)));
            let calls = [
                one.begin(&format!("await app.setValue({{label: 'Name'}}, '{name}')"), 30_000),
                other.begin(
                    &format!("await app.setValue({{label: 'Password'}}, '{password}')"),
                    30_000,
                ),
            ];
            assert!(!one.finish(calls[0]).is_error && !other.finish(calls[1]).is_error);
            within(3.0, "each field has its own text", || {
                (form.value("Name"), form.value("Password")) == (name.clone(), password.clone())
            });
        }
        one.ok("await app.typeText({label: 'City'}, 'Os')");
        other.ok("await app.typeText({label: 'Email'}, 'é')");
        one.err("await app.typeText('lo')").has("Another jev-bot");
        one.ok("await app.typeText({label: 'City'}, 'lo')");
        // A call that sends nothing disturbs nobody, but input to the screen may reach any app.
        other.err("await app.setValue({label: 'Submit'}, 'x')").has("takes no value");
        one.ok("await app.typeText('!')");
        other.ok("await (await cua.getDesktop()).pressKey('F7')");
        one.err("await app.typeText('?')").has("Another jev-bot");
        assert_eq!([form.value("City"), form.value("Email")], ["Oslo!", "é"]);
    }

    #[test]
    fn a_program_that_ran_is_not_reported_as_refused() {
        let desktop = Desktop::new(RECENT);
        let script = desktop.setup.path("mine.sh");
        std::fs::write(&script, "#!/bin/sh\ntouch \"$0.ran\"\n").unwrap();
        std::fs::set_permissions(&script, PermissionsExt::from_mode(0o755)).unwrap();
        desktop
            .setup
            .start()
            .err(&format!("await cua.getApp({script:?})"))
            .has("shown no window")
            .lacks("refused");
        assert!(desktop.setup.path("mine.sh.ran").exists());
    }
}
