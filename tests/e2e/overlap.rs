//! Calls that overlap, and jobs that are long or cut short.

use std::time::Duration;

use wiremock::ResponseTemplate;

use crate::pages::open;
use crate::support::{Setup, Site, Text, within};

#[test]
fn a_wait_blocks_no_input_and_a_race_ends_with_its_winner() {
    let (site, mut bot) =
        open("<button onclick='report(textContent); textContent = `Done`'>Go</button>");
    bot.ok("await Promise.all([tab.waitFor({text: 'Done'}), tab.click({label: 'Go'})])");
    let race = "await Promise.race(['Never', 'Done'].map((text) => tab.waitFor({text}, {timeoutMs: 200000}).then(() => text)))";
    assert_eq!(bot.js_within(300_000, race).text, "Done");
    bot.err("tab.waitFor({text: 'Never'}, {timeoutMs: 100}); 1").has("Nothing matched");
    assert_eq!(site.reports(), ["Go"]);
}

#[test]
fn a_wait_that_began_earlier_is_no_check_of_doubtful_input() {
    let (site, mut bot) = open(
        "<input aria-label=Code maxlength=3 oninput='out.append(`Seen`)'><p id=out></p><button onclick='report(1)'>Pay</button>",
    );
    bot.err(
        "const page = tab.playwright, waits = [tab.waitFor({text: 'Seen'}), page.getByText('Seen').innerText()]
        await page.getByLabel('Code').fill('abcdef'); await Promise.all(waits); await page.getByText('Pay').click()",
    )
    .has("needs_read");
    assert!(site.reports().is_empty());
}

#[test]
fn each_tab_keeps_its_order_and_a_failure_stops_only_what_is_behind_it() {
    let (site, mut bot) = open("<input aria-label=Text oninput='report(location.hash + value)'>");
    bot.ok(&format!("let other = await cua.createBrowserTab('{}')", site.url("/#b")));
    let statuses = bot.value(
        "(await Promise.allSettled([1, 2, 3].flatMap((n) => [tab.setValue(n == 2 ? 999 : {label: 'Text'}, n), other.setValue({label: 'Text'}, n)])))
            .map((it) => it.reason?.code ?? 'ok').join()",
    );
    assert_eq!(statuses, "ok,ok,stale,ok,cancelled,ok");
    let (others, own): (Vec<_>, Vec<_>) =
        site.reports().into_iter().partition(|it| it.starts_with('#'));
    assert_eq!([own.join(" "), others.join(" ")], ["1", "#b1 #b2 #b3"]);
}

#[test]
fn pages_are_opened_side_by_side() {
    let site = Site::new();
    let page = ResponseTemplate::new(200).set_body_raw("<h1>Slow</h1>", "text/html");
    site.serve("/slow", page.set_delay(Duration::from_secs(12)));
    let mut bot = Setup::new().start();
    let opening = format!(
        "await Promise.all([0, 1, 2, 3].map(async (n) => (await cua.createBrowserTab('{}?' + n, {{emit: false}})).getText()))",
        site.url("/slow")
    );
    let call = bot.begin(&opening, 60_000);
    within(30.0, "one has been asked for", || !site.received("/slow").is_empty());
    within(11.0, "all are asked for before any is answered", || site.received("/slow").len() == 4);
    assert_eq!(bot.finish(call).text.matches("# Slow").count(), 4);
}

#[test]
fn a_batch_that_is_stopped_goes_on_from_its_own_counter() {
    let (site, mut bot) = open("<button onclick='report(1)'>Add</button>");
    bot.ok("let done = 0, batch = async (pausesAt) => { while (done < 6) { await tab.click({label: 'Add'}); if (++done == pausesAt) await tab.waitFor({text: 'Never'}, {timeoutMs: 99000}) } }");
    let call =
        bot.begin("try { await batch(3) } finally { await tab.click({label: 'Add'}) }", 300_000);
    within(20.0, "it is halfway", || site.reports().len() == 3);
    crate::support::pause(500);
    bot.cancel(call);
    assert_eq!(bot.ok("done"), "3");
    bot.js_within(200, "await new Promise((done) => setTimeout(done, 400)); done = 99")
        .text
        .has("are kept");
    crate::support::pause(400);
    bot.ok("await batch()");
    assert_eq!(site.reports().len(), 6);
}

#[test]
fn input_that_a_cancelled_call_left_in_doubt_is_named_and_not_repeated() {
    let (site, mut bot) = open(
        "<button onclick='report(`paid`); for (const end = Date.now() + 1500; Date.now() < end;);'>Pay</button>",
    );
    let call = bot.begin("await tab.click({label: 'Pay'})", 30_000);
    within(20.0, "it has arrived", || site.reports() == ["paid"]);
    bot.cancel(call);
    bot.err("await tab.click({label: 'Pay'})").has("\"Pay\" is UNKNOWN").has("needs_read");
    bot.ok("await tab.getAXState()").has("AXButton").lacks("UNKNOWN");
    assert_eq!(site.reports(), ["paid"]);
}

#[test]
fn no_result_is_large_enough_for_a_client_to_cut() {
    let (_site, mut bot) = open(&(0..600).map(|n| format!("<p>Zoë's row {n}")).collect::<String>());
    let failure = bot.err("await tab.getAXState({disableDiffing: true}); await tab.click(99999)");
    assert!(failure.chars().count() < 10_500 && failure.contains("left out here"), "{failure}");
    bot.ok("await tab.getAXState()").has("row 300");
    let long = bot.ok("console.log('é'.repeat(90000))");
    assert!(long.len() < 37_000 && long.contains("Output stops here"));
}
