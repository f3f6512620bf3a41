//! What `act` offers, what that costs, and where it follows. `scripts/eval` covers whole tasks.

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::act::{DONE, click, open};
use crate::support::{Models, Setup, Site, Text, answer};

/// The bytes of the first request, and its state as text.
fn first_request(models: &Models) -> (usize, String) {
    (models.posts()[0].body.len(), models.bodies()[0]["state"].to_string().replace("\\\"", "'"))
}

#[test]
fn a_portal_costs_little_and_its_other_links_are_still_within_reach() {
    let link =
        |n| format!("<li><a href=#{n} onclick='report({n})'>Guide to municipal service {n}</a>");
    let section = |s| {
        let links: String = (s * 10..s * 10 + 10).map(link).collect();
        format!(
            "<section><h2>Department {s}</h2><p>What department {s} does for residents, and how to reach it in office hours.</p><ul>{links}</ul></section>"
        )
    };
    let sections: String = (0..30).map(section).collect();
    let (site, models, mut bot) = open(&format!("<input type=search aria-label=Search>{sections}"));
    models.script(&[&click("service 287'")]);
    bot.ok("await tab.act('Open the guide to service 287', {maxSteps: 1}); await tab.getAXState()");
    let (bytes, state) = first_request(&models);
    assert!(bytes <= 25_000 && models.posts().len() == 1, "{bytes}");
    state.has("link 'Guide to municipal service 287'");

    models.clear().script(&[&click("service 250'")]);
    bot.ok("await tab.act('Open the one 37 before 287', {maxSteps: 1})");
    assert_eq!(site.reports(), ["287", "250"]);
}

#[test]
fn a_table_with_a_drop_down_in_each_row_costs_little() {
    let row = |n| {
        let name = if n == 83 { "Ada Silva".into() } else { format!("Member Number{n}") };
        format!(
            "<tr><td><input type=checkbox><td><a href=#{n}>{name}</a><td>member{n}@example.com<td><select onchange='report(`{n} ` + this.value)'><option>Viewer<option>Editor<option>Admin</select><td><button>Edit</button> <button>Remove</button>"
        )
    };
    let (site, models, mut bot) =
        open(&format!("<table>{}</table>", String::from_iter((0..100).map(row))));
    models.script(&[&[
        ("operation", "SELECT"),
        ("select_target", "Ada Silva"),
        ("text_for_*", "Admin"),
    ]]);
    bot.ok("await tab.act(`Set Ada Silva's role to Admin`, {maxSteps: 1})");
    let (bytes, state) = first_request(&models);
    assert!(bytes <= 40_000 && models.posts().len() == 2, "{bytes}");
    state
        .has(r#"select ''","current_value":"Viewer","near":"Ada Silva"#)
        .has("Ada Silva | member83@");
    assert_eq!(site.reports(), ["83 Admin"]);
}

#[test]
fn twelve_fields_are_filled_from_one_sentence_in_three_requests() {
    let wanted = [
        ("'Name'", "text", "Maria da Silva"),
        ("'Email'", "email", "maria@example.com"),
        ("'Phone'", "tel", "+351 21 555 0100"),
        ("'Company'", "text", "Acme Rocket Works"),
        ("'Title'", "text", "Head of Data Engineering"),
        ("'Street'", "text", "42 Rua das Flores"),
        ("'Code'", "text", "1200-195"),
        ("'Size'", "number", "3"),
        ("'Start'", "date", "2027-03-05"),
        ("'News'", "checkbox", "checked"),
        ("'Country'", "select", "Portugal"),
        ("'Notes'", "textarea", "please ring twice, as the bell on the left is broken"),
    ];
    let countries: String = (0..240).map(|n| format!("<option>Country {n}")).collect();
    let field = |(label, kind, _)| match kind {
        "select" => {
            format!("<select name=f aria-label={label}>{countries}<option>Portugal</select>")
        }
        "textarea" => format!("<textarea name=f aria-label={label}></textarea>"),
        _ => format!(
            "<input name=f type={kind} aria-label={label} {}>",
            if kind == "checkbox" { "value=checked" } else { "" }
        ),
    };
    let (site, models, mut bot) = open(&format!(
        "<form onsubmit='report(new FormData(this).getAll(`f`).join(`|`)); this.after(`Welcome`); return false'>{}<button>Register</button></form>",
        wanted.map(field).concat()
    ));
    let mut filling = vec![("operation", "TYPE"), ("type_target", "'Name'")];
    filling.extend(wanted.map(|(label, _, value)| (label, value)));
    models.script(&[&filling, &click("'Register'")]);
    let goal = "Register Maria da Silva with email maria@example.com, phone +351 21 555 0100, company Acme Rocket Works, \
        job title Head of Data Engineering, street 42 Rua das Flores, postal code 1200-195, country Portugal, team size three, \
        start date March 5, 2027, wanting news, and notes: please ring twice, as the bell on the left is broken.";
    let result = bot.value(&format!("tab.act('{goal}', {{expect: {{text: 'Welcome'}}}})"));
    assert_eq!((&result["status"], &result["requests"]), (&json!("verified"), &json!(3)));
    assert_eq!(site.reports(), [wanted.map(|(.., value)| value).join("|")]);
    models.transcript().lacks("\"+351 21 555\"").lacks("\"42 Rua das\"");
}

#[test]
fn equally_right_options_pool_and_an_unsure_field_is_left_alone() {
    let boxes = ["Red", "Blue", "Green"]
        .map(|it| format!("<label><input type=checkbox onchange='report(`{it}`)'>{it}</label>"));
    let links = "<a href=/shoe>Shoe</a> <a href=/shoe>Shoe, in red</a> <a href=/shoe data-method=delete>Archive</a>";
    let (site, models, mut bot) = open(&format!("{}{links}", boxes.concat()));
    site.page("/shoe", "One shoe");
    let mut split_between = |keys: [&'static str; 2]| {
        models.clear().jev(move |request| {
            let picks = [
                ("operation", "CLICK"),
                ("click_target", keys[0]),
                ("'Red'", "checked"),
                ("'Blue'", "checked"),
                ("'Green'", "checked@0.6"),
            ];
            let mut body = answer(request, &picks);
            for (key, p) in
                body["answers"]["click_target"]["probabilities"].as_object_mut().unwrap()
            {
                *p = if keys.contains(&&**key) { 0.5 } else { 0.0 }.into();
            }
            ResponseTemplate::new(200).set_body_json(body)
        });
        bot.value("tab.getAXState().then(() => tab.act('Go', {maxSteps: 1}))")["code"].clone()
    };
    let codes = [["1", "2"], ["4", "6"], ["4", "5"]].map(&mut split_between);
    assert_eq!(codes, ["max_steps", "low_confidence", "max_steps"]);
    assert_eq!(
        (site.reports(), site.received("/shoe").len()),
        (vec!["Red".to_owned(), "Blue".into()], 1)
    );
}

#[test]
fn typing_submits_only_a_form_that_is_ready_and_through_the_gate() {
    let form = |fields: &str, button| {
        format!(
            "<form onsubmit='report(this[0].value); return false'><input aria-label=Words>{fields}<button>{button}</button></form>"
        )
    };
    let table = [
        (form("", "Search"), "max_steps", 1),
        (form("<input aria-label=More>", "Search"), "max_steps", 0),
        (
            "<input aria-label=Words onkeydown='report(event.key)'><input type=password>".into(),
            "max_steps",
            0,
        ),
        (form("", "Pay now"), "needs_confirmation", 0),
        (
            form("", "Next")
                .replace("<input", "<input oninput='this.nextSibling.innerText = `Buy`'"),
            "needs_confirmation",
            0,
        ),
    ];
    for (html, code, submissions) in table {
        let (site, models, mut bot) = open(&html);
        models.script(&[&[
            ("operation", "TYPE"),
            ("type_target", "'Words'"),
            ("'Words'", "oat milk"),
            ("submit", "0.95"),
        ]]);
        let result = bot.value("tab.act('Look for oat milk', {maxSteps: 1})");
        assert_eq!((&result["code"], &result["requests"]), (&json!(code), &json!(1)), "{html}");
        assert_eq!(site.reports(), vec!["oat milk"; submissions], "{html}");
    }
}

#[test]
fn page_text_is_offered_only_within_its_site_and_never_a_secret() {
    let (site, models) = (Site::new(), Models::new());
    site.page("/frame", "<p>Their code QQ-1</p>");
    let html = format!(
        "<p>Order AB-77 has shipped</p><p>Key {}</p><input type=password aria-label=Pin value=4417-ok><iframe src='{}'></iframe><input aria-label=Reference oninput='report(this.value)'>",
        Models::KEY,
        site.other_site_url("/frame")
    );
    let mut bot = site.open(&models.for_jev(&Setup::new()), &html);
    let copying = [
        ("operation", "TYPE"),
        ("type_target", "'Reference'"),
        ("text_for_*", "page"),
        ("passage_for_*", "'Order AB"),
        ("part_for_*", "2 of 4"),
    ];
    models.script(&[&copying]);
    bot.ok("await tab.act('Enter the order number', {maxSteps: 1})");
    assert_eq!(site.reports(), ["AB-77"]);
    let passages =
        models.bodies()[1]["questions"].as_object().unwrap().values().next().unwrap()["criteria"]
            .clone();
    assert_eq!(Vec::from_iter(passages.as_object().unwrap().keys()), ["p0", "none"]);
}

#[test]
fn a_side_pane_is_scrolled_and_each_step_is_told_what_it_changed() {
    let rows: String = (1..=20).map(|n| format!("<p>Row {n}</p>")).collect();
    let (_site, models, mut bot) = open(&format!(
        "<div style='float: right; width: 200px; height: 150px; overflow: auto' onscroll='this.append(`Loaded`); this.onscroll = null'>{rows}</div><button>Dead</button>"
    ));
    models.script(&[
        &click("'Dead'"),
        &[("operation", "SCROLL"), ("scroll_direction", "'Row 1'")],
        DONE,
    ]);
    bot.ok("await tab.act('Load more')");
    let steps = models.bodies()[2]["state"]["recent_actions"].clone();
    let changes = Vec::from_iter(steps.as_array().unwrap().iter().map(|step| &step["change"]));
    assert_eq!(changes, ["nothing visible changed", "now: text \"Loaded\""]);
    steps[0]["action"].to_string().has("] button ");
}

#[test]
fn act_follows_alerts_and_pop_ups_and_keeps_its_secrets_at_home() {
    let (site, models) = (Site::new(), Models::new());
    site.page("/popup", "<input type=password aria-label=Password oninput='report(this.value)'><button onclick='report(`allowed`); window.close()'>Allow</button>");
    let html = format!(
        "<button onclick='alert(`Hello`)'>Greet</button><button onclick='report(confirm(`Erase all?`))'>Tidy</button><button onclick='window.open(`{}`)'>Link</button>",
        site.other_site_url("/popup")
    );
    let mut bot = site.open(&models.for_jev(&Setup::new()), &html);
    models.script(&[&click("'Greet'"), &click("'Link'"), &click("'Allow'"), DONE]);
    let result = bot.value("tab.act('Link it', {maxSteps: 9})");
    let steps: Vec<&Value> =
        result["history"].as_array().unwrap().iter().map(|it| &it["operation"]).collect();
    assert_eq!(steps, ["CLICK", "ACCEPT", "CLICK", "CLICK", "DONE"], "{result}");

    models.clear().script(&[&click("'Tidy'")]);
    bot.ok("await tab.act('Tidy up')").has("handoff [blocked]");
    bot.ok("await (await tab.getJsDialog()).dismiss(); await tab.getAXState()");

    let typing =
        [("operation", "TYPE"), ("type_target", "'Password'"), ("field_for_0", "'Password'")];
    models.clear().script(&[&click("'Link'"), &typing]);
    let shown =
        bot.err("await tab.act('Log in', {secrets: {password: 'hunter 2'}}); await tab.click(1)");
    shown.has("[missing_input]").has("It ended in").has("cua.getTab(").has("[needs_read]");
    assert_eq!(site.reports(), ["allowed", "false"]);
}

#[test]
fn following_takes_no_advert_for_proof_no_older_question_for_ours_and_types_nothing_twice() {
    let (site, models) = (Site::new(), Models::new());
    site.page("/advert", "<p>Thank you for visiting</p>");
    let html = format!(
        "<input aria-label=Name><button onclick='alert(`Hello`)'>Greet</button><button onclick='report(confirm(`Erase all?`))'>Tidy</button><button onclick='window.open(`{}`)'>More</button>",
        site.other_site_url("/advert")
    );
    let mut bot = site.open(&models.for_jev(&Setup::new()), &html);
    let typing = [("operation", "TYPE"), ("field_for_0", "'Name'")];
    models.script(&[&typing, &click("'Greet'"), &typing]);
    bot.ok("await tab.act('Go', {text: 'hello'})");
    assert_eq!(bot.value("tab.evaluate('document.querySelector(`input`).value')"), "hello");

    bot.ok("await tab.getAXState(); await tab.click({label: 'Tidy'}); await tab.getAXState()");
    bot.ok("await tab.act('Go', {confirm: true})").has("handoff [blocked]");
    bot.ok("await (await tab.getJsDialog()).dismiss(); await tab.getAXState()");
    assert_eq!(site.reports(), ["false"]);

    models.clear().script(&[&click("'More'"), DONE]);
    assert_eq!(bot.value("tab.act('Go', {expect: {text: 'Thank you'}})")["code"], "expect_failed");
}

#[test]
fn a_drag_is_judged_by_both_its_ends() {
    let (site, models, mut bot) = open(
        "<body onmouseup='report(event.target.innerText)'><p><button>Slide to pay $49</button><p><button title=Delete>Zone</button><p><button>Notes</button><p><button>Shelf</button>",
    );
    let table = [
        ("'Slide", "'Shelf'", "needs_confirmation"),
        ("'Notes'", "'Zone'", "needs_confirmation"),
        ("'Notes'", "'Shelf'", "max_steps"),
    ];
    for (from, to, code) in table {
        models.clear().script(&[&[
            ("operation", "DRAG"),
            ("drag_target", from),
            ("drop_target", to),
        ]]);
        assert_eq!(bot.value("tab.act('Move it', {maxSteps: 1})")["code"], code, "{from} {to}");
    }
    assert_eq!(site.reports(), ["Shelf"]);
}

#[test]
fn text_is_kept_by_a_page_that_saves_on_blur_and_a_hidden_select_is_not_offered() {
    let (site, models, mut bot) = open(
        "<input aria-label=Name onchange='report(this.value)'><input type=date aria-label=Start onchange='report(this.value)'>
        <select aria-label=Backing style='position: absolute; width: 1px; border: 0; padding: 0'><option>One</select>",
    );
    models.script(&[&[
        ("operation", "TYPE"),
        ("type_target", "'Name'"),
        ("'Name'", "Ada"),
        ("'Start'", "2027-03-05"),
    ]]);
    bot.ok("await tab.act('Ada starts on 5 March 2027', {maxSteps: 1}); await tab.getAXState()");
    assert_eq!(site.reports(), ["Ada", "2027-03-05"]);
    models.transcript().lacks("Backing");
}
