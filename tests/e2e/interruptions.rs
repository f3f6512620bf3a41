//! What the browser itself puts between a script and its page.

use wiremock::ResponseTemplate;

use crate::pages::open;
use crate::support::{Text, pause};

#[test]
fn printing_and_a_permission_prompt_are_named_and_stop_nothing() {
    let (site, mut bot) = open(
        "<button onclick='print()'>Print</button><button onclick='navigator.geolocation.getCurrentPosition(() => {})'>Locate</button>
        <button onclick='report(`next`)'>Next</button><a href=/slip>Slip</a>",
    );
    site.page("/slip", "Paid<script>print()</script>");
    bot.ok("for (const label of ['Print', 'Locate', 'Next']) await tab.click({label}); await tab.getAXState()")
        .has("Nothing was printed")
        .has("the user's location");
    assert_eq!(site.reports(), ["next"]);
    bot.ok("await tab.click({label: 'Slip'}); await tab.getAXState()")
        .has("Paid")
        .has("Nothing was printed");
}

#[test]
fn a_login_challenge_is_named_and_the_next_page_takes_clicks() {
    let (site, mut bot) =
        open("<button onclick='report(`next`)'>Next</button><a href=/stock>Stock</a>");
    site.serve(
        "/stock",
        ResponseTemplate::new(401).insert_header("www-authenticate", "Basic realm=Stock"),
    );
    bot.ok(&format!(
        "await tab.goto('{}').catch((error) => console.log(error.message)); await tab.goto('{}'); await tab.click({{label: 'Next'}})",
        site.url("/stock"),
        site.url("/")
    ))
    .has("HTTP authentication");
    assert_eq!(site.reports(), ["next"]);
    bot.ok("await tab.click({label: 'Stock'}); await tab.getAXState()").has("HTTP authentication");
}

#[test]
fn a_pdf_is_downloaded_by_one_request_or_named_in_its_viewer() {
    let (site, mut bot) =
        open("<a href=/tariff.pdf>Here</a> <a href=/tariff.pdf target=_blank>Beside</a>");
    let body = b"%PDF-1.1\n%%EOF\n";
    site.serve(
        "/tariff.pdf",
        ResponseTemplate::new(200).set_body_raw(body.to_vec(), "application/pdf"),
    );
    for label in ["Here", "Beside"] {
        let path = bot.value(&format!("tab.download({{label: '{label}'}})"));
        assert_eq!(std::fs::read(path.as_str().unwrap()).unwrap(), body);
    }
    assert_eq!(site.received("/tariff.pdf").len(), 2);
    bot.ok("await tab.click({label: 'Here'}); await tab.getAXState()").has("this is a PDF");
}

#[test]
fn a_tab_behind_the_one_that_it_opened_still_gives_screenshots() {
    let (site, mut bot) = open(
        "<a href=/one target=_blank>One</a> <button onclick='setTimeout(window.open, 400, `/two`)'>Two</button>",
    );
    site.page("/one", "First").page("/two", "Second");
    bot.ok("await tab.click({label: 'One'}); await tab.waitForWindow()").has("First");
    bot.ok("await tab.click({label: 'Two'}); await tab.waitForWindow()").has("Second");
    for _ in 0..4 {
        assert!(!bot.js_within(5000, "await tab.getScreenshot({emit: false})").is_error);
        pause(300);
    }
}
