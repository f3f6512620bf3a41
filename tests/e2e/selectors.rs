//! Selectors mean one thing, and a slip in one never widens it.

use serde_json::json;

use crate::pages::open;
use crate::support::Text;

#[test]
fn a_slip_in_a_selector_or_a_call_sends_nothing() {
    let (site, mut bot) = open(
        "<body onclick='report(`click`)' oninput='report(`input`)'><button>Delete all</button><input aria-label=Note><input aria-label=Quantity>",
    );
    bot.ok("let item = {}");
    for (call, said) in [
        ("click({role: 'button', label: item.name})", "undefined or empty"),
        ("click({role: 'button', text: ''})", "undefined or empty"),
        ("click({role: 'button', near: null})", "undefined or empty"),
        ("click({role: 'button', within: {label: item.name}})", "undefined or empty"),
        ("click({role: 'button', label: new RegExp(item.name)})", "would match everything"),
        ("click({nth: 0})", "could match anything"),
        ("click({label: 'Edit', index: 1})", "does not fit"),
        ("click({label: 'Delete all', name: 'Edit'})", "only one of them"),
        ("find({label: item.name})", "undefined or empty"),
        ("waitFor({text: item.name}, {gone: true})", "undefined or empty"),
        ("act('Go', {expect: {text: item.name, url: '/'}})", "undefined or empty"),
        ("typeText('Quantity', 2)", "the target or the text"),
        ("paste('Quantity', 2)", "target first"),
        ("pressKey('a', 2)", "target first"),
    ] {
        bot.err(&format!("await tab.{call}")).has(said);
    }
    assert_eq!(site.reports(), [""; 0]);
    bot.ok("await tab.typeText('7', 3); await tab.getAXState({query: item.name})")
        .has("\"Quantity\" = \"7\"");
}

#[test]
fn names_expressions_rows_and_containers_narrow_a_selector() {
    let row = |name| format!("<tr><td><input value='{name}'><td><button id='{name}'>Edit</button>");
    let address = |name| {
        format!(
            "<fieldset><legend>{name}</legend><div><button id={name}>Clear</button></div></fieldset>"
        )
    };
    let (site, mut bot) = open(&format!(
        "<body onclick='report(event.target.id)'><iframe title=Side srcdoc='<p>One<p>Two<button onclick=\"top.report(`framed`)\">Clear</button>'></iframe>
        <table>{}{}</table>{}{}",
        row("Item 10"),
        row("Item 1"),
        address("Billing"),
        address("Shipping")
    ));
    bot.ok("await tab.click({name: 'Edit', near: 'Item 1'}); await tab.click({label: /^edit$/i, near: 'Item 10'})
        let [billing] = await tab.find({label: 'Billing'})
        for (const within of [{text: /ship/i}, billing, billing.index, {label: 'Side'}]) await tab.click({label: 'Clear', within})");
    assert_eq!(site.reports(), ["Item 1", "Item 10", "Shipping", "Billing", "Billing", "framed"]);
    assert_eq!(bot.value("tab.waitFor({label: 'Edit', near: 'Item 2'}, {gone: true})"), json!([]));
}

#[test]
fn a_disabled_controls_label_is_refused_without_a_model() {
    let (site, mut bot) =
        open("<button disabled>Save</button><button onclick='report(1)'>Save as copy</button>");
    bot.ok("await tab.click('Save')").has("handoff [refused]").has("is disabled");
    assert_eq!(site.reports(), [""; 0]);
}

#[test]
fn near_never_takes_the_button_of_the_next_row() {
    let cells = |name, has_button| match has_button {
        true => format!("<span>{name}</span><button onclick='report(`{name}`)'>Delete</button>"),
        false => format!("<span>{name}</span><span></span>"),
    };
    let rows = [("Ann", true), ("Al", false), ("Bo", true), ("Cy", true)]
        .map(|(name, has)| cells(name, has));
    for footer in [String::new(), cells("Zoe", false)] {
        let (site, mut bot) = open(&format!(
            "<div style='display:grid;grid:auto/1fr 1fr'>{}{footer}</div>",
            rows.concat()
        ));
        let counts = "Promise.all(['Al', 'Zoe'].map(async (near) => (await tab.find({label: 'Delete', near})).length))";
        assert_eq!(bot.value(counts), json!([0, 0]));
        bot.ok("await tab.click({label: 'Delete', near: 'Bo'})");
        assert_eq!(site.reports(), ["Bo"]);
    }
}

#[test]
fn an_id_matches_and_direction_marks_do_not_get_in_the_way() {
    let html =
        "<button onclick='report(1)'>Go</button><button id=second onclick='report(2)'>Go</button>
        <button onclick='report(3)'>&#x2068;Ada&#x2069; &lrm;12</button>";
    let (site, mut bot) = open(html);
    bot.ok("await tab.click({id: 'second'}); await tab.click({label: 'Ada 12'}); await tab.click('Ada 12')");
    bot.ok("await tab.getAXState()");
    assert_eq!(site.reports(), ["2", "3", "3"]);
}
