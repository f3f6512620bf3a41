//! Our locators beside real Playwright's, on the same pages.

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::support::web_apps::WebApps;
use crate::support::{Site, checkout};

#[test]
fn locators_match_read_and_act_as_playwrights_do() {
    let read = |name: &str| {
        std::fs::read_to_string(checkout(&format!("tests/fixtures/locators/{name}"))).unwrap()
    };
    let (site, apps) = (Site::new(), WebApps::new(&[]));
    for (name, kind) in [("page.html", "html"), ("frame.html", "html"), ("record.js", "javascript")]
    {
        let response = ResponseTemplate::new(200).set_body_raw(read(name), &format!("text/{kind}"));
        site.serve(&format!("/{name}"), response);
    }
    let (mut trials, mut url) = (Vec::new(), String::new());
    for line in read("expressions.txt").lines().skip(1) {
        match line.strip_prefix("@ ") {
            Some("own") => url = site.url("/page.html"),
            Some(page) => url = apps.url("libraries", page),
            None => {
                let source = format!("(page) => {}", line.trim_start_matches("! "));
                trials.push(
                    json!({"url": url, "source": source, "sendsInput": line.starts_with('!')}),
                );
            }
        }
    }
    let file = apps.setup.path("trials.json");
    std::fs::write(&file, json!(trials).to_string()).unwrap();
    let mut peer = apps.setup.program("node");
    peer.arg(checkout("tests/fixtures/playwright_peer.js")).arg(which::which("chromium").unwrap());
    let output = peer.arg(file).output().unwrap();
    let theirs: Vec<Value> =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));

    let mut bot = apps.setup.start();
    bot.ok(&format!("let tab = await cua.createBrowserTab('about:blank');\n{}", read("trial.js")));
    let mut differences = Vec::new();
    for (trial, theirs) in trials.iter().zip(&theirs) {
        let (url, source) = (&trial["url"], trial["source"].as_str().unwrap());
        let ours =
            bot.value(&format!("trial(tab.playwright, {url}, {source}, {})", trial["sendsInput"]));
        if ["value", "error", "record"].iter().any(|part| ours[part] != theirs[part]) {
            differences.push(format!("{source}\n  ours: {ours}\n  theirs: {theirs}"));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    let is_telling = |it: &&Value| it.get("error").is_none() && it["value"] != json!([]);
    assert!(theirs.iter().filter(is_telling).count() >= 150);
}
