//! A selector that was unique in the latest read needs no new one, and is as strict as if it had one.

use crate::pages::open;
use crate::support::{Setup, Site, Text};

const SAVE: &str = "<button id=save onclick='report(`first`)'>Save note</button>";

#[test]
fn a_form_is_filled_in_by_selectors_with_no_read() {
    let (site, setup) = (Site::new(), Setup::new().with("RUST_LOG", "debug"));
    let mut bot = site.open(
        &setup,
        "<p><label>Name <input id=who></label><p><label for=city>City</label> <input id=city value=old>
        <label><input type=checkbox id=agreed> Agree</label><a href=#>Name of the rose</a>
        <button onclick='report([who.value, city.value, agreed.checked])'><b>Send</b> it</button><button hidden>Send it</button>",
    );
    let logged = bot.log().len();
    bot.ok("await new Promise((resolve) => setTimeout(resolve, 100))
        await tab.setValue({label: 'Name'}, 'Ada'); await tab.setValue({role: 'textbox', label: 'City'}, 'Oslo')
        await tab.click({label: 'Agree'}); await tab.click({label: 'Send it'})");
    assert_eq!(site.reports(), ["Ada,Oslo,true"]);
    let calls = bot.log().split_off(logged);
    assert!(calls.contains("\"hasNoNamesake\"") && !calls.contains("\"read\""), "{calls}");
}

#[test]
fn a_namesake_is_noticed_however_it_comes() {
    let add = |markup: &str| format!("spot.innerHTML = `{markup}`");
    let in_root = |host: &str, mode: &str| {
        format!(
            "spot.appendChild(document.createElement(`{host}`)).attachShadow({{mode: `{mode}`}}).innerHTML = `<button>Save note</button>`"
        )
    };
    let cases = [
        ("", add("<button>Save note</button>")),
        ("", add("<button>S<b>ave</b>   no<i>te</i></button>")),
        ("", add("<a href=#><img width=9 height=9 alt=\"Save note\"></a>")),
        ("", add("<button title=\"Save note\"></button>")),
        ("", add("<input type=submit value=\"Save note\">")),
        ("", add("<input placeholder=\"Save note\">")),
        ("", add("<div onclick=0>Save note</div>")),
        ("", add("<button aria-labelledby=save>x</button>")),
        ("", add("<iframe srcdoc=\"<button>Save note</button>\"></iframe>")),
        ("", in_root("div", "open")),
        ("", in_root("div", "closed")),
        ("", "spot.attachShadow({mode: `closed`}).innerHTML = `<button>Save note</button>`".into()),
        (
            "<script>customElements.define('x-y', class extends HTMLElement {})</script>",
            in_root("x-y", "closed"),
        ),
        ("<input type=checkbox id=other>", add("<label for=other>Save note</label>")),
        ("<button id=other>Undo</button>", "other.ariaLabel = `Save note`".into()),
        ("<button id=other>Save note <i>later</i></button>", "other.lastChild.remove()".into()),
        ("<button id=other hidden>Save note</button>", "other.hidden = false".into()),
        (
            "<style>input:placeholder-shown ~ #other { display: none }</style><button id=other>Save note</button>",
            "0".into(),
        ),
        (
            "<style>input:not(:placeholder-shown) ~ * i { display: none }</style><button>Save note <i>later</i></button>",
            "0".into(),
        ),
    ];
    let (site, mut bot) = open("");
    for (at, (markup, change)) in cases.iter().enumerate() {
        let page = format!("<input placeholder=Note oninput='{change}'>{SAVE}{markup}<p id=spot>");
        let url = site.page(&format!("/{at}"), &page).url(&format!("/{at}"));
        bot.ok(&format!("await tab.goto('{url}'); await tab.getAXState()"));
        let filled =
            "await tab.setValue({label: 'Note'}, 'x'); await tab.click({label: 'Save note'})";
        let said = bot.js_within(20_000, filled).text;
        assert!(said.contains("matches 2 elements"), "{markup} {change}: {said}");
    }
    assert_eq!(site.reports(), [""; 0]);
}

#[test]
fn a_control_that_is_put_away_gives_its_name_to_the_one_that_follows() {
    let (site, mut bot) = open("");
    let ways = [
        "box.remove()",
        "box.hidden = true",
        "box.ariaHidden = true",
        "box.inert = true",
        "box.style = `height: 0; overflow: hidden`",
        "box.style = `opacity: 0; pointer-events: none`",
        "save.style = `opacity: 0; pointer-events: none; display: block`",
        "save.inert = true",
    ];
    for (at, away) in ways.iter().enumerate() {
        let next = "setTimeout(() => spot.innerHTML = `<button onclick=report(this.id) id=next>Save note</button>`, 200)";
        let page = format!(
            "<input aria-label=Note oninput='{away}; {next}'><div id=box>{SAVE}</div><p id=spot>"
        );
        let url = site.page(&format!("/{at}"), &page).url(&format!("/{at}"));
        bot.ok(&format!("await tab.goto('{url}'); await tab.getAXState()"));
        bot.ok("await tab.setValue({label: 'Note'}, 'x'); await tab.click({label: 'Save note'})");
        assert_eq!(site.reports(), vec!["next"; at + 1], "{away}");
    }
}

#[test]
fn a_dialog_that_a_click_or_a_key_opens_a_frame_later_gets_the_next_input() {
    let (site, mut bot) = open(
        "<input aria-label=Name oninput='report(`behind`)'><button onclick='ask()'>New</button><input aria-label=Find onkeydown='ask()'>
        <script>function ask() {
            const dialog = document.body.appendChild(document.createElement('dialog'))
            requestAnimationFrame(() => { dialog.innerHTML = '<input aria-label=Name oninput=report(value)>'; dialog.showModal() })
        }</script>",
    );
    let openers = ["click({label: 'New'})", "pressKey({label: 'Find'}, 'Enter')"];
    let fills =
        ["setValue({label: 'Name'}, 'Ada')", "playwright.getByLabel('Name').last().fill('Ada')"];
    for (opener, fill) in openers.iter().flat_map(|opener| fills.map(|fill| (opener, fill))) {
        bot.ok(&format!(
            "await tab.reload(); await tab.getAXState(); await tab.{opener}; await tab.{fill}"
        ))
        .has("confirmed");
    }
    assert_eq!(site.reports(), ["Ada"; 4]);
}

#[test]
fn what_a_page_puts_off_for_two_frames_comes_before_the_next_input() {
    let (site, mut bot) = open(
        "<input aria-label=Find oninput='later(() => alice.remove())'>
        <ul><li id=alice>Alice <button onclick='report(`Alice`)'>Delete</button><li>Bob <button onclick='report(`Bob`)'>Delete</button></ul>
        <label><input type=checkbox onchange='later(() => [billing.hidden, shipping.hidden] = [true, false])'> Elsewhere</label>
        <input id=billing aria-label=Street oninput=report(id)><input id=shipping aria-label=Street hidden oninput=report(id)>
        <input aria-label=Task onkeydown='later(() => { report(value); value = `` })'>
        <script>function later(change) {
            document.body.classList.toggle('busy')
            requestAnimationFrame(() => requestAnimationFrame(change))
        }</script>",
    );
    let batch = "await tab.reload(); await tab.getAXState()
        await tab.playwright.getByLabel('Find').fill('Bob'); await tab.playwright.getByRole('button').first().click()
        await tab.click({label: 'Elsewhere'}); await tab.setValue({label: 'Street'}, 'Elm')
        for (const task of 'ab') { await tab.setValue({label: 'Task'}, task); await tab.pressKey({label: 'Task'}, 'Enter') }
        await tab.getAXState()";
    for round in 1..=5 {
        bot.ok(batch);
        assert_eq!(site.reports(), ["Bob", "shipping", "a", "b"].repeat(round));
    }
}

#[test]
fn a_menu_that_no_read_has_seen_is_not_taken_for_a_combo_boxs_list() {
    let (site, mut bot) = open(
        "<button onclick='more.hidden = false'>More</button><input role=combobox aria-label=City>
        <ul id=more role=menu hidden><li role=menuitem onclick='report(`archived`)'>Archive</ul>",
    );
    bot.ok("await tab.click({label: 'More'}); await tab.setValue({label: 'City'}, 'Archive')")
        .has("no option was chosen");
    assert_eq!(site.reports(), [""; 0]);
}
