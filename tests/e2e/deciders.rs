//! Who answers: the providers' quirks, a chat model in Jev's place, and questions with no input.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::support::{Models, Pick, Setup, Site, Text, answer};

const PAGE: &str = "<button onclick='report(`Red`)'>Red</button><button onclick='report(`paid`)'>Pay</button><a href=/next>Next</a>
    <input type=password aria-label=Password oninput='report(this.value)'><p>Two items are in the basket</p>";
const RED: &[Pick] = &[("operation", "CLICK"), ("click_target", "'Red'")];
const DONE: &[Pick] = &[("operation", "DONE")];

fn run(setup: &Setup, site: &Site, flags: &[&str]) -> Value {
    let url = site.page("/", PAGE).page("/next", "More").url("/");
    let (_, printed, log) = setup.cli(&[&["run", "--json", "--url", &url, "Go"], flags].concat());
    printed.parse().expect(&log)
}

#[test]
fn a_busy_provider_is_asked_again_and_a_flaw_in_an_unused_answer_is_let_pass() {
    let (site, models) = (Site::new(), Models::new());
    let mut bot = site.open(&models.for_jev(&Setup::new()), PAGE);
    let asked = AtomicUsize::new(0);
    models.jev(move |request| match asked.fetch_add(1, Ordering::SeqCst) {
        0 => ResponseTemplate::new(529).insert_header("retry-after-ms", "50"),
        1 => ResponseTemplate::new(402).insert_header("retry-after", "0"),
        _ => {
            let mut body = answer(request, RED);
            body["answers"]["type_target"] = json!({"type": "refusal"});
            ResponseTemplate::new(200).set_body_json(body)
        }
    });
    bot.ok("await tab.act('Pick red', {maxSteps: 1})");
    assert_eq!(site.reports(), ["Red"]);
    assert_eq!(models.posts()[2].headers["x-typesafe-retry-count"], "2");

    let said = json!({"error": {"message": "No endpoints found"}});
    let table = [
        (ResponseTemplate::new(429).insert_header("retry-after", "120"), "[rate_limited]"),
        (ResponseTemplate::new(402), "no credit left"),
        (
            ResponseTemplate::new(403).set_body_string("<html>"),
            "[model_refused]: TypeSafe's firewall",
        ),
        (ResponseTemplate::new(404).set_body_json(said), "No endpoints found"),
        (ResponseTemplate::new(400).insert_header("x-typesafe-request-id", "r-7"), "id is \"r-7\""),
    ];
    for (response, expected) in table {
        models.clear().jev(move |_| response.clone());
        bot.ok("await tab.getAXState(); await tab.act('Pick red')").has(expected);
        assert_eq!(models.posts().len(), 1, "{expected}");
    }
}

#[test]
fn a_run_asks_less_of_a_step_that_can_be_undone_unless_it_is_given_a_threshold() {
    let (site, models) = (Site::new(), Models::new());
    let table: [(_, &[&str], _); 3] = [
        ("'Next'@0.55", &[], "unverified"),
        ("'Red'@0.55", &[], "low_confidence"),
        ("'Next'@0.55", &["--min-confidence", "0.55"], "low_confidence"),
    ];
    for (target, flags, code) in table {
        models.clear().script(&[&[("operation", "CLICK"), ("click_target", target)], DONE]);
        assert_eq!(run(&models.for_jev(&Setup::new()), &site, flags)["code"], code, "{target}");
    }
    assert_eq!((site.received("/next").len(), site.reports().len()), (1, 0));
}

#[test]
fn a_local_chat_model_chooses_with_no_key_no_confidence_and_the_same_guards() {
    let (site, models) = (Site::new(), Models::new());
    let chat = Setup::new().with("JEV_PROVIDER", "chat");
    chat.cli(&["js", "-e", "0"]).2.has("OPENROUTER_BASE_URL");
    let mut bot = site.open(&chat.with("OPENROUTER_BASE_URL", models.url()), PAGE);
    let typing = [("operation", "TYPE"), ("field_for_0", "'Password'")];
    models.chat_script(&[&typing, RED, &[("operation", "CLICK"), ("click_target", "'Pay'")]]);
    let result = bot.value("tab.act('Go', {secrets: {password: 'hunter 2'}})");
    assert_eq!((&result["code"], &result["requests"]), (&json!("needs_confirmation"), &json!(3)));
    result["history"].to_string().has(r#""decisionSource":"chat""#).lacks("confidence");
    assert_eq!(site.reports(), ["hunter 2", "Red"]);
    models.transcript().lacks("hunter").lacks("require_parameters").has("max_tokens");
    assert!(!models.posts()[0].headers.contains_key("authorization"));

    models.clear().chat_script(&[&[("answer", "1")]]);
    assert_eq!(bot.value("tab.check('Is anything in the basket?')"), json!({"answer": true}));
    models
        .clear()
        .chat(|_| (json!({"operation": "CLICK", "click_target": "99", "risk": false}), "stop"));
    assert_eq!(bot.value("tab.getAXState().then(() => tab.act('Go'))")["code"], "invalid_answer");
}

#[test]
fn a_fallback_is_asked_only_where_jev_hands_off_and_gives_no_consent() {
    let (site, models) = (Site::new(), Models::new());
    let setup = models.for_jev(&Setup::new());
    setup.cli(&["run", "--fallback", "--url", &site.url("/"), "Go"]).2.has("--fallback needs");
    let setup = setup.with("OPENROUTER_BASE_URL", models.url());
    let unsure: &[Pick] = &[("operation", "CLICK"), ("click_target", "'Red'@0.3")];
    // Jev's first step, the ending, how often the chat model is asked, and the clicks so far.
    let table: [(&[Pick], _, _, _); 5] = [
        (RED, "unverified", 0, 1),
        (unsure, "unverified", 1, 2),
        (&[("operation", "BLOCKED")], "unverified", 1, 3),
        (&[("operation", "BLOCKED"), ("risk", "0.9")], "needs_confirmation", 1, 3),
        (&[("operation", "CLICK"), ("click_target", "'Pay'")], "needs_confirmation", 0, 3),
    ];
    for (first, code, asked, clicks) in table {
        models.clear().script(&[first, DONE]).chat_script(&[RED]);
        assert_eq!(run(&setup, &site, &["--fallback"])["code"], code, "{first:?}");
        let chats = models.posts().iter().filter(|it| it.url.path().contains("chat")).count();
        assert_eq!((chats, site.reports()), (asked, vec!["Red".to_owned(); clicks]), "{first:?}");
    }
}

#[test]
fn check_and_find_give_an_opinion_and_send_nothing() {
    let (site, models) = (Site::new(), Models::new());
    let mut bot = site.open(&models.for_jev(&Setup::new()), PAGE);
    models.script(&[&[("answer", "0.8"), ("match", "Two items@0.9")]]);
    let judgement = bot.value("tab.check('Was the password \"hunter 2\" accepted?')");
    assert_eq!(judgement, json!({"answer": true, "probability": 0.8}));
    let found = bot.value(
        "tab.find('how full the basket is').then(all => all.map(it => [it.label, it.probability]))",
    );
    assert_eq!(found, json!([["Two items are in the basket", 0.9]]));
    models.transcript().lacks("hunter").has("Two items");

    models.clear().script(&[&[]]);
    assert_eq!(bot.value("tab.find('a unicorn')"), json!([]));
    bot.err("await tab.check(' ')").has("question");
    site.open(&Setup::new(), PAGE).err("await tab.check('Is it?')").has("[no_key]");
    assert_eq!(site.reports(), [""; 0]);
}
