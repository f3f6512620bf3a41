//! Controls of a page that only a person would know for controls.

use serde_json::json;

use crate::pages::{open, rows};
use crate::support::Text;

#[test]
fn an_input_that_is_hidden_behind_its_drawing_is_used_and_a_trap_is_not_listed() {
    let (site, mut bot) = open(
        "<style>span { position: absolute; width: 1px; height: 1px; overflow: hidden }</style>
        <p><label><span><input type=checkbox role=switch onchange='report(`fast`)'></span>Fast</label>
        <div style='width: 40px; height: 20px' onmouseup='report(`dark`)'><input type=checkbox aria-label=Dark style='width: 0; height: 0; margin: 0'></div>
        <span><input aria-label=Trap></span>",
    );
    rows(&mut bot).lacks("Trap");
    bot.ok("await tab.setValue({label: 'Fast'}, true); await tab.click({label: 'Dark'})");
    assert_eq!(site.reports(), ["fast", "dark"]);
}

#[test]
fn what_has_only_a_listener_is_a_control_unless_it_delegates() {
    let row = |name| {
        format!("<div class=mail><b>{name}</b> <i class='fa fa-star'></i><i class=reply></i></div>")
    };
    let (site, mut bot) = open(&format!(
        "<style>i {{ display: inline-block; width: 16px; height: 16px }}</style>{}{}<div id=bar><u>One</u> <u>Two</u></div><p id=late>Late</p>
        <button><svg><title>Undo</title></svg></button><a href=/cart><img src=/shopping-cart.png width=9></a><iframe srcdoc='<p onclick=0>In'></iframe>
        <script>for (const it of document.querySelectorAll('.mail, i, #bar')) it.addEventListener('click', (event) => {{
            event.stopPropagation(); report(it.className + it.closest('div').innerText.trim()) }})</script>",
        row("Ada"),
        row("Bo")
    ));
    rows(&mut bot)
        .has("\n7 \"One Two\"\n")
        .has("AXButton \"Undo\"")
        .has("AXLink \"shopping cart\"")
        .has("\"In\" clickable");
    bot.ok("await tab.click({label: 'star', near: 'Bo'}); await tab.click({label: 'Ada'})");
    assert_eq!(site.reports(), ["fa fa-starBo", "mailAda"]);
    bot.ok("await tab.evaluate(() => { late.onclick = () => {}; return fetch('/report').then(() => 0) }); await tab.getAXState()")
        .has("\"Late\" clickable");
}

#[test]
fn a_closed_root_is_found_on_a_host_with_children_in_a_page_of_any_size() {
    for filler in [0, 400] {
        let (site, mut bot) = open(&format!(
            "{}<article id=host>Own words</article><script>host.attachShadow({{mode: 'closed'}}).innerHTML = '<slot></slot><button onclick=report(1)>Inner</button>'</script>",
            "<p>Text".repeat(filler)
        ));
        bot.ok("await tab.click({label: 'Inner'})");
        assert_eq!(site.reports(), ["1"]);
    }
}

#[test]
fn a_press_reaches_what_a_label_or_a_tab_lies_on() {
    let (site, mut bot) = open(
        "<svg><rect width=120 height=40 onclick='report(`node`)'/><text y=25 style='pointer-events: none'>Step 1</text></svg>
        <p role=tab style='width: fit-content'><a href=# onclick='report(`tab`)' style='display: block'>Two</a></p>
        <a href=# onclick='report(`bug`)'><span onmouseover='ariaLabel = `Not working`'>bug</span></a>",
    );
    bot.ok("for (const target of [{label: 'Step 1'}, {role: 'tab'}, {label: 'Two'}, {label: 'bug'}]) await tab.click(target)");
    assert_eq!(site.reports(), ["node", "tab", "tab", "bug"]);
}

#[test]
fn a_multiple_select_takes_a_list_and_a_combo_box_its_exact_option() {
    let (_site, mut bot) = open(
        "<select multiple id=state aria-label=State><option selected>open<option>packed<option>sent</select><select aria-label=Size><option>S<option>XL</select>
        <input id=region role=combobox aria-label=Region aria-expanded=false oninput='offers.hidden = false'>
        <div id=offers role=listbox hidden onclick='region.value = window.chosen = event.target.innerText; offers.hidden = true'><p role=option>Western Isles<p role=option>West</div>",
    );
    let held = "tab.evaluate('[[...state.selectedOptions].map((it) => it.text), window.chosen]')";
    bot.ok("await tab.setValue({label: 'State'}, ['packed', 'sent']); await tab.setValue({label: 'Region'}, 'West')").has("confirmed (its option");
    assert_eq!(bot.value(held), json!([["packed", "sent"], "West"]));
    bot.err("await tab.setValue({label: 'State'}, ['open', 'lost'])").has("no single option");
    bot.err("await tab.setValue({label: 'Size'}, ['S'])").has("multiple select");
    bot.err("await tab.click({label: 'XL'})").has("Use setValue");
    bot.ok("await tab.click({role: 'option', label: 'open'}); await tab.setValue({label: 'Region'}, 'Wes')").has("sent (as text");
    assert_eq!(bot.value(held), json!([["open"], "West"]));
}

#[test]
fn scrolling_finds_the_pane_and_a_drag_crosses_screens() {
    let (site, mut bot) = open(
        "<body style='margin: 0; height: 100vh; overflow: hidden'><div id=pane style='width: 200px; height: 100%; overflow: auto'>
        <p draggable=true>Card<p style='height: 4000px'><p ondragover='return false' ondrop='report(`dropped`)'>Bin</div>",
    );
    bot.ok("await tab.scroll(null, 'down')").has("confirmed");
    assert_ne!(bot.value("tab.evaluate('pane.scrollTop')"), 0);
    bot.ok("await tab.drag({text: 'Card'}, {text: 'Bin'}); await tab.getAXState()");
    assert_eq!(site.reports(), ["dropped"]);
}

#[test]
fn a_choice_is_made_only_in_the_controls_own_list_and_confirmed_only_if_it_shows() {
    let (site, mut bot) = open(
        "<input role=combobox aria-label=City aria-expanded=true aria-controls=cities><ul id=cities role=listbox></ul>
        <ul role=menu><li role=menuitem onclick='report(`archived`)'>Archive</ul>
        <input role=combobox aria-label=Town oninput='towns.hidden = false'><ul id=towns role=listbox hidden><li role=option>Rome</ul>
        <div id=verdict role=combobox aria-label=Status aria-expanded=false onclick='verdicts.hidden = false'>Choose</div>
        <ul id=verdicts role=listbox hidden onclick='hidden = true; verdict.textContent = `Not approved`'><li role=option>Approved</ul>",
    );
    for (label, value) in [("City", "Archive"), ("Town", "Rome"), ("Status", "Approved")] {
        bot.ok(&format!("await tab.setValue({{label: '{label}'}}, '{value}')")).has(": sent");
    }
    assert!(site.reports().is_empty());
}

#[test]
fn a_slider_that_a_page_draws_is_moved_by_its_keys() {
    let (_site, mut bot) = open(
        "<div id=knob role=slider tabindex=0 aria-label=Level aria-valuenow=20
        onkeydown='ariaValueNow = Math.min(+ariaValueNow + (event.key == `ArrowRight` ? 5 : -5), 60)'>==</div>",
    );
    for (value, effect, held) in
        [(45, "confirmed", "45"), (5, "confirmed", "5"), (99, "NOT exact", "60")]
    {
        bot.ok(&format!("await tab.setValue({{label: 'Level'}}, {value})")).has(effect);
        assert_eq!(bot.value("tab.evaluate('knob.ariaValueNow')"), held);
    }
    bot.ok("await tab.playwright.getByRole('slider').fill('30')").has("confirmed");
    assert_eq!(bot.value("tab.evaluate('knob.ariaValueNow')"), "30");
}

#[test]
fn a_tab_behind_another_draws_as_one_in_front_does() {
    let (_site, mut bot) = open(
        "<button onclick='let left = 40; (function draw() { left-- ? requestAnimationFrame(draw) : out.append(`Drawn`); document.body.style.margin = left + `px` })()'>Open</button><p id=out>",
    );
    bot.ok("await cua.createBrowserTab('about:blank'); await tab.click({label: 'Open'}); await tab.waitFor({text: 'Drawn'})");
}

#[test]
fn a_pop_up_is_not_covered_by_its_own_value() {
    let (site, mut bot) = open(
        "<div role=combobox aria-label=Author onclick='report(`opened`)'><div role=textbox aria-readonly=true>Search</div></div>",
    );
    bot.ok("await tab.click({label: 'Author'})");
    assert_eq!(site.reports(), ["opened"]);
}

#[test]
fn a_read_waits_for_a_dialog_that_follows_its_backdrop() {
    let (_site, mut bot) = open(
        "<button onclick='shade.hidden = false; shade.animate({opacity: [0, 1]}, 150).onfinish = () => box.hidden = false'>Delete</button>
        <div id=shade hidden style='position: fixed; inset: 0'><p id=box role=dialog hidden>Are you sure?</div>",
    );
    bot.ok("await tab.click({label: 'Delete'}); await tab.getAXState()").has("Are you sure?");
}
