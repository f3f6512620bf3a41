//! `tab.playwright` and the page's own selectors, where they have our checks.

use serde_json::Value;
use wiremock::ResponseTemplate;

use crate::pages::open;
use crate::support::{Setup, Site, Text};

#[test]
fn a_locator_never_widens_and_hits_nothing_but_its_element() {
    let (site, mut bot) = open(
        "<div id=row style='width: 300px; text-align: center' onclick='report(event.target.localName)'>a <button>Delete</button> b</div>
        <p style='position: relative'><button id=under onclick='report(`under`)'>Under</button><b onclick='report(`cover`)' style='position: absolute; inset: -9px'></b>",
    );
    bot.ok("let page = tab.playwright, other = await cua.createBrowserTab('about:blank')");
    for (code, said) in [
        ("page.getByRole('button', {name: undefined}).first().click()", "undefined or empty"),
        ("page.getByText('').first().click()", "not empty"),
        ("page.locator('p').filter({hasText: ''}).click()", "undefined or empty"),
        ("page.getByText('Del', {exact: 'true'}).click()", "true or false"),
        ("page.getByRole('button').click()", "matches 2 elements"),
        ("page.locator('#under').click({force: true, timeoutMs: 1})", "covered by <b>"),
        ("page.locator('#row').click({position: {x: 1, y: 1}})", "unknown field `position`"),
        ("other.click(page.locator('#row'))", "another tab's"),
        ("page.waitForSelector('#row')", "locator(selector).waitFor()"),
        ("tab.getByRole('button')", "in tab.playwright"),
        ("expect(1)", "waitFor()"),
        ("page.mouse.click(1, 1)", "tab.click"),
    ] {
        bot.err(&format!("await {code}")).has(said);
    }
    bot.ok("const filter = {hasText: 'Delete'}, row = page.locator('div, p', filter); filter.hasText = 'Under'; await row.click()");
    assert_eq!(site.reports(), ["div"]);
}

#[test]
fn a_locator_gives_up_no_password() {
    let (site, mut bot) = open("");
    let fill = "<input type=password id=a value=first-pass-1><label>Password <input id=b value=second-pass-2></label>";
    bot.ok(&format!("await tab.evaluate(() => {{ document.body.innerHTML = '{fill}' }}); let page = tab.playwright"));
    bot.err("await page.locator('#a').inputValue()").has("password field is not read");
    let reads = "[await page.locator('#b').inputValue(), await page.locator('body').innerHTML(), await page.locator('#a').evaluate((it) => it.value)]";
    bot.ok(reads).has("••••••").lacks("-pass-");
    site.page(
        "/in",
        "<input type=password id=own value=third-pass-3><script>console.log(own.value)</script>",
    );
    site.page("/out", &format!("<iframe src={}></iframe>", site.other_site_url("/in")));
    bot.ok("await tab.goto('/out', {waitUntil: 'load'}); console.log(await page.frameLocator('iframe').locator('body').innerHTML())")
        .has("value=\"••••••\"");
}

#[test]
fn css_and_test_ids_are_terms_of_a_selector() {
    let site = Site::new();
    site.page("/inner", "<button data-testid=far onclick='report(`far`)'>Far</button>");
    let mut bot = site.open(
        &Setup::new(),
        "<div id=one><button class=add onclick='report(1)'>Add</button></div><div id=two><button class=add onclick='report(2)'>Add</button></div>
        <button data-testid=buy onclick='report(`buy`); setTimeout(() => spinner.remove(), 200)'><i></i></button><div id=spinner style='height: 9px'></div>",
    );
    bot.err("await tab.click({css: '.add'})").has("matches 2 elements");
    bot.err("await tab.click({css: 'a['})").has("not valid");
    bot.err("await tab.waitFor({css: '#spinner'}, {gone: true, timeoutMs: 50})")
        .has("had not gone");
    bot.err("await tab.click((await tab.find({css: '#spinner'}))[0])").has("has no number");
    bot.ok(
        "await tab.click({css: '.add', nth: 0}); await tab.click({label: 'Add', within: {css: '#two'}})
        await tab.click({testId: 'buy'}); await tab.waitFor({css: '#spinner'}, {gone: true})
        await tab.evaluate(() => { document.body.append(Object.assign(document.createElement('iframe'), {src: '/inner'})) })
        await tab.click({testId: 'far'})",
    );
    assert_eq!(site.reports(), ["1", "2", "buy", "far"]);
}

#[test]
fn navigations_downloads_and_file_choosers_are_waited_for() {
    let (site, setup) = (Site::new(), Setup::new());
    let slow = std::time::Duration::from_millis(300);
    site.serve(
        "/next",
        ResponseTemplate::new(200).set_delay(slow).set_body_raw("<h1>Next</h1>", "text/html"),
    );
    site.serve(
        "/logo.svg",
        ResponseTemplate::new(200)
            .set_body_raw("<svg xmlns='http://www.w3.org/2000/svg'/>", "image/svg+xml"),
    );
    std::fs::write(setup.path("a.txt"), "mine").unwrap();
    std::fs::write(setup.path(".hidden"), "key").unwrap();
    let mut bot = site.open(
        &setup,
        "<a href='data:,list' download=list.txt>Export</a><a href=/next target=_blank>Help</a><b role=button><img src=/none.svg><img src=/logo.svg alt=Logo></b><button onclick='setTimeout(() => location = `/next`, 100)'>Next</button>
        <button onclick='const input = document.createElement(`input`); input.type = `file`; input.onchange = async () => report(await input.files[0].text()); input.click(); window.kept = input'>Attach</button>",
    );
    bot.ok("let page = tab.playwright, after = async (event, text) => (await Promise.all([page.waitForEvent(event), page.getByText(text).click()]))[0]");
    let content = |path: Value| std::fs::read_to_string(path.as_str().unwrap()).unwrap();
    assert_eq!(content(bot.value("(await after('download', 'Export')).path()")), "list");
    content(bot.value("page.getByAltText('Logo').downloadMedia()")).has("<svg");
    assert_eq!(
        bot.value("(globalThis.chooser = await after('filechooser', 'Attach')).isMultiple()"),
        false
    );
    bot.ok("let earlier = chooser; chooser = await after('filechooser', 'Attach')");
    bot.err(&format!("await earlier.setFiles({:?})", setup.path("a.txt"))).has("has gone");
    bot.err(&format!("await chooser.setFiles({:?})", setup.path(".hidden"))).has("JEV_ALLOW_FILES");
    bot.ok(&format!("await chooser.setFiles({:?})", setup.path("a.txt")));
    crate::support::within(5.0, "the page has the file", || site.reports() == ["mine"]);
    assert_eq!(bot.value("(await after('popup', 'Help')).locator('h1').innerText()"), "Next");
    bot.err("await page.waitForURL('/next', {timeoutMs: 50})").has("had not got to");
    let heading = "page.expectNavigation(() => page.getByText('Next').click(), {url: /next$/}).then(() => page.domSnapshot())";
    bot.ok(&format!("console.log(await {heading})")).has("AXHeading \"Next\"");
    bot.ok("await page.waitForLoadState({state: 'networkidle'}); await page.waitForURL('/next'); await page.waitForTimeout(1)");
}
