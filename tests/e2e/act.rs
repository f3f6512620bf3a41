//! Jev's choices, and everything that keeps a bad one from becoming input.

use std::time::Duration;

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::support::processes::Owned;
use crate::support::{Bot, Models, Pick, Setup, Site, Text, answer, checkout, pause, within};

const BUTTONS: &str =
    "<button onclick='report(`Red`)'>Red</button><button onclick='report(`Blue`)'>Blue</button>";
pub const DONE: &[Pick] = &[("operation", "DONE")];

pub fn open(html: &str) -> (Site, Models, Bot) {
    let (site, models) = (Site::new(), Models::new());
    let bot = site.open(&models.for_jev(&Setup::new()), html);
    (site, models, bot)
}

pub fn click(label: &'static str) -> [Pick; 2] {
    [("operation", "CLICK"), ("click_target", label)]
}

fn reply(body: Value) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(body)
}

/// A good answer with one part replaced.
fn tampered(request: &Value, part: &str, value: Value) -> ResponseTemplate {
    let mut body = answer(request, &click("'Red'"));
    *body.pointer_mut(&format!("/answers/click_target{part}")).unwrap() = value;
    reply(body)
}

#[test]
fn each_bad_answer_has_its_own_code_and_sends_nothing() {
    let (site, models, mut bot) = open(BUTTONS);
    type Respond = fn(&Value) -> ResponseTemplate;
    let cases: [(&str, Respond); 14] = [
        ("low_confidence", |request| reply(answer(request, &click("'Red'@0.5")))),
        ("invalid_answer", |request| tampered(request, "/choice", "99".into())),
        ("invalid_answer", |request| tampered(request, "/choice", "2".into())),
        ("invalid_answer", |request| {
            let mut body = answer(request, &click("'Red'"));
            body["answers"]["risk"]["noul"] = "low".into();
            reply(body)
        }),
        ("invalid_answer", |request| tampered(request, "/probabilities/2", 0.9.into())),
        ("model_refused", |request| tampered(request, "", json!({"type": "refusal"}))),
        ("unauthorized", |_| {
            ResponseTemplate::new(401).set_body_json(json!({"detail": {"message": Models::KEY}}))
        }),
        ("rate_limited", |_| ResponseTemplate::new(429)),
        ("model_unavailable", |_| ResponseTemplate::new(529)),
        ("model_rejected", |_| {
            ResponseTemplate::new(400)
                .set_body_json(json!({"error": format!("bad {}", Models::KEY)}))
        }),
        ("model_rejected", |_| ResponseTemplate::new(307).insert_header("location", "/elsewhere")),
        ("bad_response", |_| ResponseTemplate::new(200).set_body_string("<html>")),
        ("bad_response", |_| ResponseTemplate::new(200).set_body_string(" ".repeat(9 << 20))),
        ("model_timeout", |request| {
            reply(answer(request, &click("'Red'"))).set_delay(Duration::from_secs(9))
        }),
    ];
    for (code, respond) in cases {
        models.clear().jev(respond);
        let shown = bot.err("await tab.act('Pick red'); await tab.click(2)");
        shown.has(&format!("handoff [{code}]")).has("[needs_read]").lacks(Models::KEY);
        let is_retried = ["rate_limited", "model_unavailable"].contains(&code);
        assert_eq!(models.posts().len(), if is_retried { 3 } else { 1 }, "{code}");
    }
    bot.js_within(1000, "await tab.act('Pick red')")
        .text
        .has("cancelled [deadline]")
        .lacks("cleared");
    models.clear().jev(|request| {
        reply(answer(request, &click("'Red'"))).set_delay(Duration::from_millis(600))
    });
    let running = bot.begin("await tab.act('Pick red')", 30_000);
    within(5.0, "Jev has been asked", || models.posts().len() == 1);
    bot.cancel(running);
    pause(1000);
    assert_eq!(site.reports(), [""; 0]);
}

#[test]
fn a_whole_label_needs_no_key_and_anything_else_says_so() {
    let site = Site::new();
    let mut bot = site.open(&Setup::new(), BUTTONS);
    assert_eq!(bot.value("tab.click('the BLUE button')")["status"], "done");
    assert_eq!(bot.value("tab.click('Blu')")["code"], "no_key");
    assert_eq!(site.reports(), ["Blue"]);
}

#[test]
fn a_key_goes_to_its_own_provider_alone() {
    let (site, [typesafe, openjev, openrouter]) = (Site::new(), [(); 3].map(|()| Models::new()));
    let all = typesafe
        .for_jev(&Setup::new())
        .with("OPENJEV_API_KEY", "open-key")
        .with("OPENJEV_BASE_URL", openjev.url());
    let all = all
        .with("OPENROUTER_API_KEY", "router-key")
        .with("OPENROUTER_BASE_URL", format!("{}/v1/", openrouter.url()));
    for (setup, models, key, model) in [
        (all.clone(), &typesafe, Models::KEY, "jev-1.13.0"),
        (all.clone().with("TYPESAFE_API_KEY", ""), &openjev, "open-key", "openjev"),
        (all.with("JEV_PROVIDER", "openrouter"), &openrouter, "router-key", "typesafe/jev-1.13"),
    ] {
        models.script(&[&click("'Red'")]);
        site.open(&setup, BUTTONS).ok("await tab.click('the warm colour')").has("done");
        assert_eq!(models.posts()[0].headers["authorization"], format!("Bearer {key}"));
        let body = models.bodies().remove(0);
        assert_eq!((body["model"].as_str(), body.as_object().unwrap().len()), (Some(model), 3));
    }
    assert_eq!([typesafe, openjev, openrouter].map(|models| models.posts().len()), [1; 3]);
}

#[test]
fn a_handoff_gives_what_is_needed_to_finish_in_one_call() {
    let row = |name| format!("<tr><td>{name}<td><button onclick='report(`{name}`)'>Edit</button>");
    let (site, models, mut bot) = open(&format!("<table>{}{}</table>", row("Ann"), row("Bo")));
    models.script(&[&click("\"near\":\"Bo\"@0.6")]);
    bot.ok("let result = await tab.act('Edit Bo')")
        .has("Candidate 11 AXButton \"Edit\" near \"Bo\" (0.60)");
    bot.ok("await tab.click(result.candidates[0].index)");
    assert_eq!(site.reports(), ["Bo"]);
}

#[test]
fn commitments_need_consent_by_word_or_by_risk() {
    let buttons = ["Don’t Save", "Löschen", "Submit"]
        .map(|label| format!("<button onclick='report(this.innerText)'>{label}</button>"))
        .concat();
    let (site, models, mut bot) = open(&format!(
        "{buttons}<textarea aria-label=Essay>Long work</textarea><form onsubmit='report(`sent`); return false'><input aria-label=Chat><button>Send</button></form>"
    ));
    let typed = [("operation", "TYPE"), ("field_for_0", "'Chat'")];
    let scripts: [&[&[Pick]]; 4] = [
        &[&click("Save")],
        &[&[("operation", "CLICK"), ("click_target", "Löschen"), ("risk", "0.8")]],
        &[&[("operation", "TYPE"), ("field_for_0", "'Essay'")]],
        &[&typed, &[("operation", "KEY"), ("key", "return")]],
    ];
    for script in scripts {
        models.clear().script(script);
        assert_eq!(
            bot.value("tab.act('Go', {values: ['hi'], confirm: async () => false})")["code"],
            "needs_confirmation",
            "{script:?}"
        );
    }
    assert_eq!(site.reports(), [""; 0]);
    models.clear().script(&[&click("Save"), &click("Submit"), DONE]);
    bot.ok("let asked = []; await tab.act('Go', {confirm: async (step) => asked.push(step.target.label) > 0})").has("done [unverified]");
    models.clear().script(&[&click("Save")]);
    assert_eq!(bot.value("tab.click('throw it away')")["code"], "needs_confirmation");
    bot.ok("await tab.click('throw it away', {confirm: true})");
    assert_eq!(
        (site.reports(), bot.value("asked")),
        (["Don’t Save", "Submit", "Don’t Save"].map(String::from).to_vec(), json!(["Don’t Save"]))
    );
}

#[test]
fn a_path_that_a_login_page_only_points_to_is_not_reached() {
    let (site, models, mut bot) = open(BUTTONS);
    models.script(&[DONE]);
    site.page("/login", BUTTONS);
    bot.ok(&format!("await tab.goto('{}')", site.url("/login?next=/settings")));
    for (url, code) in
        [("/settings", "expect_failed"), ("next=/settings", "matched"), ("/login?next", "matched")]
    {
        let result =
            bot.value(&format!("tab.act('Open the settings', {{expect: {{url: '{url}'}}}})"));
        assert_eq!(result["code"], code, "{url}");
    }
}

#[test]
fn return_on_a_link_that_deletes_needs_consent() {
    let (site, models, mut bot) = open("<a href=# onclick='report(`gone`)'>Delete account</a>");
    models.script(&[&[("click_target", "Delete account")]]);
    let result = bot.value("tab.pressKey('the link that closes it for good', 'Return')");
    assert_eq!(result["code"], "needs_confirmation");
    assert_eq!(site.reports(), [""; 0]);
}

#[test]
fn loops_are_bounded() {
    let (site, models, mut bot) = open(&format!(
        "{BUTTONS}<button onclick='this.after(`.`, document.createElement(`input`))'>More</button>"
    ));
    for (script, code, requests) in [
        (&click("'Red'")[..], "repeating", 2),
        (&[("operation", "WAIT@0.4")], "page_not_ready", 6),
        (&click("'More'"), "max_steps", 8),
        (&[("operation", "BLOCKED")], "blocked", 1),
    ] {
        models.clear().script(&[script]);
        let result = bot.value("tab.act('Go', {maxSteps: 8})");
        assert_eq!((result["code"].as_str(), &result["requests"]), (Some(code), &json!(requests)));
    }
    assert_eq!(site.reports(), ["Red"]);
    bot.err("await tab.act('Go', {expect: {role: 'button'}})").has("expect needs");
    bot.err("await tab.act('Go', {maxSteps: 101})").has("1 to 100");
}

#[test]
fn a_control_that_changed_while_jev_answered_is_not_used() {
    let (site, models, mut bot) =
        open("<button id=b onclick='report(this.innerText)'>Tip $5</button>");
    models
        .jev(|request| reply(answer(request, &click("Tip"))).set_delay(Duration::from_millis(900)));
    bot.ok("await tab.evaluate(() => { setTimeout(() => b.innerText = 'Tip $500', 400) }); await tab.click('the small tip')").has("handoff [stale]");
    assert_eq!(site.reports(), [""; 0]);
}

#[test]
fn only_possible_operations_are_offered_and_typed_text_is_no_evidence() {
    let (site, models, mut bot) = open(
        "<input aria-label=Search><select aria-label=Size onchange='report(this.value)'><option>S<option>L</select><p style='margin-top:3000px'>End</p><script>onscroll = () => report('scrolled')</script>",
    );
    let select = [("operation", "SELECT"), ("select_target", "'Size'"), ("text_for_2", "L")];
    models.script(&[
        &[("operation", "TYPE"), ("type_target", "'Search'"), ("text_for_*", "oat milk")],
        &select,
        &[("operation", "SCROLL"), ("scroll_direction", "down")],
        DONE,
    ]);
    assert_eq!(
        bot.value("tab.act('Find oat milk in size L', {expect: {text: 'oat milk'}})")["code"],
        "expect_failed"
    );
    let operations = |step: usize| {
        models.bodies()[step]["questions"]["operation"]["criteria"]
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        [operations(0), operations(1)],
        ["", " KEY"]
            .map(|key| format!("CLICK TYPE SELECT{key} SCROLL HOVER DRAG DONE BLOCKED WAIT"))
    );
    assert_eq!(
        (bot.value("tab.evaluate('document.querySelector(`input`).value')"), site.reports()),
        (json!("oat milk"), vec!["L".to_owned(), "scrolled".into()])
    );
    models.clear().script(&[&[("operation", "TYPE"), ("type_target", "'Search'")]]);
    assert_eq!(bot.value("tab.act('Search for it')")["code"], "missing_input");
}

#[test]
fn thousands_of_options_stay_within_jevs_limits() {
    let (site, models, mut bot) = open(
        &(1..=6000)
            .map(|n| format!("<button onclick='report({n})'>日本語のボタン number {n}.</button>"))
            .collect::<String>(),
    );
    models.script(&[&click("number 6000.")]);
    bot.ok("await tab.act('Press the last', {maxSteps: 1})");
    assert_eq!(site.reports(), ["6000"]);
    for body in models.bodies() {
        let largest = body["questions"]
            .as_object()
            .unwrap()
            .values()
            .map(|question| question.to_string().len())
            .max()
            .unwrap();
        assert!(
            body.to_string().len() < 64_000 * 2
                && body["state"].to_string().len() + largest < 32_000 * 2
        );
    }
}

#[test]
fn a_secret_reaches_the_login_form_and_no_other_site() {
    let (site, models) = (Site::new(), Models::new());
    let login = |action| {
        format!(
            "<form method=post action={action}><input name=user aria-label=User><input name=pw type=password aria-label=Password><button>Log in</button></form>"
        )
    };
    site.page("/home", "<form action=/results><input type=search name=q aria-label=Search></form>")
        .page("/results", "<a href=/item>Jev, explained</a>");
    site.page(
        "/item",
        &format!("<h1>The article</h1><a href='{}'>Partner</a>", site.other_site_url("/partner")),
    );
    site.page(
        "/partner",
        &format!("<body oninput='report(event.target.value)'>{}", login("/stolen")),
    );
    let mut bot = site.open(&models.for_jev(&Setup::new()), &login("/home"));
    let credentials =
        [("operation", "TYPE"), ("field_for_0", "'User'"), ("field_for_2", "'Password'")];
    models.script(&[
        &credentials,
        &click("'Log in'"),
        &[("operation", "TYPE"), ("field_for_1", "'Search'")],
        &[("operation", "KEY"), ("key", "return")],
        &click("explained"),
    ]);
    let options =
        "values: {user: 'ada', query: 'Jev'}, secrets: {password: 'hunter 2&'}, maxSteps: 9";
    bot.ok(&format!("await tab.act('Log in, search and open the result', {{{options}, expect: {{url: '/item', text: 'The article'}}}})")).has("verified").lacks("hunter");
    assert_eq!(
        [site.received("/home"), site.received("/results")],
        [["user=ada&pw=hunter+2%26"], ["q=Jev"]]
    );
    models.transcript().lacks("hunter");

    models.clear().script(&[
        &click("'Partner'"),
        &[("operation", "TYPE"), ("field_for_2", "'Password'"), ("type_target", "'Password'")],
    ]);
    bot.ok(&format!("await tab.act('Log in at the partner', {{{options}}})"))
        .has("missing_input")
        .has("site where the run began");
    assert_eq!(site.reports(), [""; 0]);
    models.clear().script(&[&[("operation", "BACK")]]);
    bot.ok("await tab.act('Go back', {expect: {url: '/item'}})").has("verified");
}

#[test]
fn a_pages_own_tools_are_listed_called_and_gated() {
    let (site, models, mut bot) = open(
        "<p>Shop</p><script>
        const tool = (name, annotations) => (document.modelContext ?? navigator.modelContext).registerTool({name, annotations, description: name + ' things',
          inputSchema: {type: 'object', required: ['item'], properties: {item: {type: 'string'}, count: {type: 'integer', maximum: 9}}},
          execute: (input) => { report(name + JSON.stringify(input)); return {ok: input.item} }})
        tool('add', {}); tool('reserve', {consequentialHint: true})</script>",
    );
    bot.ok("await tab.listTools()").has("\"add\" \"add things\"").has("\"reserve\" consequential");
    assert_eq!(bot.value("tab.callTool('add', {item: 'tea'})"), json!({"ok": "tea"}));
    bot.err("await tab.callTool('ad')").has("Did you mean \"add\"?");
    models.script(&[
        &[
            ("operation", "TOOL"),
            ("tool", "add things"),
            ("argument_0_0", "oat milk"),
            ("argument_0_1", "2"),
        ],
        &[("operation", "TOOL"), ("tool", "reserve things"), ("argument_1_0", "oat milk")],
    ]);
    assert_eq!(
        bot.value("tab.act('Add two oat milk and hold them')")["code"],
        "needs_confirmation"
    );
    assert_eq!(site.reports(), [r#"add{"item":"tea"}"#, r#"add{"count":2,"item":"oat milk"}"#]);
}

/// Its model answers at random, so what is checked is that input happens only on a valid answer.
#[test]
fn every_fault_of_the_compatibility_mock_is_survived() {
    let (mock, site) = (checkout(".tools/python/bin/jevcompat"), Site::new());
    let listing = String::from_utf8(
        Setup::new().program(&mock).args(["mock", "--list-faults"]).output().unwrap().stdout,
    )
    .unwrap();
    let faults: Vec<_> =
        listing.lines().filter_map(|line| line.split_whitespace().next()).collect();
    assert!(faults.len() > 40, "{listing}");
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let setup = Setup::new()
        .with("TYPESAFE_API_KEY", Models::KEY)
        .with("TYPESAFE_BASE_URL", format!("http://{address}"));
    let mut bot = site.open(&setup.clone().with("TYPESAFE_MODEL", "jev-latest"), BUTTONS);
    for fault in [None].into_iter().chain(faults.into_iter().map(Some)) {
        let mut command = setup.program(&mock);
        command
            .args(["mock", "--port", &address.port().to_string()])
            .args(fault.iter().flat_map(|fault| ["--fault", fault]));
        let _server = Owned(
            command
                .stdout(std::process::Stdio::null())
                .stderr(std::process::Stdio::null())
                .spawn()
                .unwrap(),
        );
        within(20.0, "the mock is listening", || std::net::TcpStream::connect(address).is_ok());
        let before = site.reports().len();
        let result =
            bot.value("tab.act('Click Red', {minConfidence: 0, maxSteps: 1, confirm: true})");
        let code = result["code"].as_str().unwrap();
        let expected = match fault.unwrap_or_default() {
            "wrong-route" | "reject-jev-latest" | "string-only-text" => Some("model_rejected"),
            "xssi-200" | "nan" => Some("bad_response"),
            "auth-rejects-header" => Some("unauthorized"),
            "choice-key-case" | "choice-sum" | "choice-second" => Some("invalid_answer"),
            // These spoil the answer about risk, which all input rests on, and which DONE does not.
            "first-question-only" | "boolean-type" | "noul-range" => {
                result["history"].to_string().lacks("target");
                assert_eq!(site.reports().len(), before, "{fault:?}");
                continue;
            }
            _ => None,
        };
        match expected {
            Some(expected) => {
                assert_eq!((code, site.reports().len()), (expected, before), "{fault:?}")
            }
            None => assert!(
                ["max_steps", "unverified", "blocked", "no_match"].contains(&code),
                "{fault:?}: {result}"
            ),
        }
    }
}
