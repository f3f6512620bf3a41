//! What a developer needs to test their own site.

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::pages::open;
use crate::support::{BINARY, Bot, Setup, Site, Text, checkout};

const BROKEN: &str = "<meta name=viewport content='width=device-width'><body style='margin: 0'><div style='height: 3000px'>Shop</div>
    <script>console.warn('%c%s of %d', 'color: red', 'one', 2, {a: [1], b: 'x'}); fetch('/api/cart'); checkout()</script>";

fn size_of(bot: &mut Bot, screenshot: &str) -> Value {
    bot.value(&format!(
        "{screenshot}.then((png) => [16, 20].map((at) => new DataView(png.buffer).getUint32(at)))"
    ))
}

#[test]
fn codex_finds_a_broken_pages_faults_at_phone_size_in_one_call() {
    let (site, setup) = (Site::new(), Setup::new());
    let lines = setup
        .variables
        .iter()
        .map(|(name, value)| format!("{}='{}'\n", name.display(), value.display()));
    std::fs::write(setup.path("codex.env"), lines.collect::<String>()).unwrap();
    let check = format!(
        "const tab = await cua.createBrowserTab('about:blank'); await tab.setViewportSize({{width: 390, height: 844}}); await tab.goto('{}')
        console.log(await tab.dev.logs({{levels: ['error']}}), await tab.dev.requests({{failed: true}}))
        await tab.screenshot({{fullPage: true, path: {:?}}})",
        site.page("/", BROKEN).url("/"),
        setup.path("shots/phone.png")
    );
    let long = r#"for (let n = 0; n < 5000; n++) console.log(`"row" "${n}"`)"#;
    let mut drive = setup.program(checkout("scripts/codex-drive"));
    drive.arg("--codex").arg(checkout("tests/node_modules/.bin/codex"));
    drive.arg(format!("{BINARY} --env-file {}", setup.path("codex.env").display())).arg("js");
    let output = drive
        .args([check, long.into()].map(|code| json!({"code": code}).to_string()))
        .output()
        .unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    said.has("checkout is not defined")
        .has("/api/cart")
        .has("404")
        .has("Output stops here")
        .lacks("truncated");
    let size = imagesize::size(setup.path("shots/phone.png")).unwrap();
    assert_eq!((size.width, size.height), (390, 3000));
}

#[test]
fn logs_and_requests_are_kept_filtered_bounded_and_masked() {
    let (site, mut bot) = open(BROKEN);
    site.serve("/old", ResponseTemplate::new(302).insert_header("location", "/report"));
    assert_eq!(
        bot.value("tab.dev.logs({levels: ['warning']})")[0]["message"],
        "one of 2 {a: Array(1), b: \"x\"}"
    );
    bot.ok("await tab.evaluate(() => fetch('/old').then(() => fetch('http://127.0.0.1:1/')).catch(() => {}))");
    let outcomes = "(await tab.dev.requests()).map((it) => it.status ?? it.error)";
    assert_eq!(bot.value(outcomes), json!([200, 404, 302, 204, "net::ERR_UNSAFE_PORT"]));
    assert_eq!(bot.value("(await tab.dev.requests({failed: true, filter: /cart/})).length"), 1);
    bot.ok("await tab.evaluate(() => { for (let n = 0; n < 3000; n++) console.log(n); console.log('x'.repeat(1e6), '\\ud800') })");
    assert_eq!(bot.value("(await tab.dev.logs({limit: 5000})).length"), 1000);
    bot.ok("await tab.dev.logs({limit: 2})").has("2999").has("too long to keep").lacks("2998");
    site.page("/in", "<input type=password value='made up/pass 9' id=field><script>
        console.log({text: 'x '.repeat(21) + field.value + ' y'.repeat(60)}, field.value); fetch('/in?p=' + encodeURIComponent(field.value))</script>");
    bot.ok("await tab.goto('/in'); console.log(await tab.dev.logs({limit: 1}), await tab.dev.requests({limit: 1}))")
        .has("••••••")
        .lacks("made")
        .lacks("pass");
}

#[test]
fn screenshots_and_pdfs_are_saved_but_over_no_file_of_the_users() {
    let (site, setup) = (Site::new(), Setup::new());
    let mut bot = site.open(&setup, "<body style='margin: 0; height: 5000px'><button style='position: absolute; top: 4000px; width: 80px; height: 30px'>Far</button>");
    std::fs::write(setup.path("mine.png"), "mine").unwrap();
    bot.err("await tab.screenshot({path: 'mine.png'})").has("overwrite: true");
    bot.err("await tab.screenshot({path: '~/.config/a.png'})").has("JEV_ALLOW_FILES");
    bot.err("await tab.pdf({path: 'notes.txt'})").has(".pdf");
    assert_eq!(std::fs::read(setup.path("mine.png")).unwrap(), b"mine");
    bot.ok("for (const _ of 'ab') await tab.screenshot({path: 'new.png'}); await tab.screenshot({path: 'mine.png', overwrite: true})");
    assert!(imagesize::size(setup.path("mine.png")).is_ok());
    assert!(std::fs::read(bot.value("tab.pdf()").as_str().unwrap()).unwrap().starts_with(b"%PDF"));
    assert_eq!(size_of(&mut bot, "tab.screenshot({fullPage: true, numbered: true})")[1], 2000);
    assert_eq!(
        size_of(
            &mut bot,
            "tab.screenshot({fullPage: true, clip: tab.playwright.getByText('Far')})"
        ),
        json!([80, 30])
    );
    bot.err("await tab.click([9, 9])").has("full page");
}

#[test]
fn a_point_of_a_shrunken_screenshot_lands_where_it_shows() {
    let (site, mut bot) = open("<script>onclick = (event) => report([event.x, event.y])</script>");
    bot.ok("await tab.setViewportSize({width: 4000, height: 400})").has("confirmed");
    assert_eq!(size_of(&mut bot, "tab.screenshot()"), json!([2000, 200]));
    bot.ok("await tab.click([1500, 100]); await tab.screenshot({clip: {x: 50, y: 50, width: 99, height: 99}}); await tab.click([10, 10])");
    assert_eq!(site.reports(), ["3000,200", "120,120"]);
}

#[test]
fn evaluate_takes_elements_and_gives_what_json_lacks() {
    let (site, mut bot) = open("<title>T</title><a href=/a data-id=7>Item</a>");
    for (code, shown) in [
        ("'() => document.title'", "T"),
        ("'function (n) { return n + 1 }', 1", "2"),
        ("'window.pay = () => report(1)'", "(no output)"),
        ("() => ({a: 1, toJSON() { return this }})", "{a: 1}"),
        ("'let n = 0; 1 / n'", "Infinity"),
        (
            "() => ({at: [new Date(0)], n: NaN, big: 2n ** 70n, $json: 1})",
            "{at: [1970-01-01T00:00:00.000Z], n: NaN, big: 1180591620717411303424n, $json: 1}",
        ),
        (
            "'new DOMRect(1, 2, 3, 4)'",
            "{x: 1, y: 2, width: 3, height: 4, top: 2, right: 4, bottom: 6, left: 1}",
        ),
        (
            "() => { const own = {all: new Set([document.body])}; return own.own = own }",
            "{all: [\"<body>\"], own: \"[Circular]\"}",
        ),
        ("(link) => link.dataset.id, (await tab.find({label: 'Item'}))[0]", "7"),
        (
            "({one, other}) => one === other, {one: tab.playwright.locator('a'), other: (await tab.find({role: 'link'}))[0]}",
            "true",
        ),
    ] {
        assert_eq!(bot.ok(&format!("await tab.evaluate({code})")), shown);
    }
    assert!(site.reports().is_empty());
}

#[test]
fn a_pages_tool_gives_its_own_error_and_is_cancelled_with_its_call() {
    let (site, mut bot) = open(
        "<form toolname=book tooldescription=Books action=/booked><input name=guest aria-label=Guest><button>Book</button></form>
        <script>const tools = document.modelContext ?? navigator.modelContext
        tools.registerTool({name: 'add', description: 'Adds', execute() { throw new Error('Out of stock') }})
        tools.registerTool({name: 'slow', description: 'Waits', execute: (_, {signal}) => new Promise(() => { signal.onabort = () => report('aborted') })})</script>",
    );
    bot.ok("await tab.callTool('add')").has("Error: Out of stock");
    bot.js_within(1000, "await tab.callTool('slow')").text.has("UNKNOWN");
    crate::support::within(5.0, "the tool is told", || site.reports() == ["aborted"]);
    bot.ok("await tab.callTool('book', {guest: 'Ada'}); await tab.getAXState()")
        .has("not submitted")
        .has("= \"Ada\"");
    assert!(site.received("/booked").is_empty());
    bot.ok("await tab.click({label: 'Book'}); await tab.getAXState()");
    assert_eq!(site.received("/booked"), ["guest=Ada"]);
}

#[test]
fn watching_requests_does_not_crash_a_page_on_a_tiny_untyped_answer() {
    let (site, mut bot) = open("");
    for size in 0..4 {
        site.serve(
            &format!("/{size}"),
            ResponseTemplate::new(200).set_body_bytes("1".repeat(size)),
        );
        let fetching = format!("tab.evaluate(`fetch('/{size}').then((it) => it.text())`)");
        assert_eq!(bot.value(&fetching), "1".repeat(size));
    }
    bot.ok("await tab.getAXState()");
}
