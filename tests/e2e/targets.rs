//! Input in a page reaches what was meant or nothing, and its receipt says which.

use crate::pages::{open, rows};
use crate::support::Text;

#[test]
fn a_covered_or_swapped_target_is_never_clicked_through() {
    let (site, mut bot) = open(
        "<button onclick='report(`pay`)'>Pay</button><div id=banner style='position:fixed;inset:0 0 auto;height:60px' onclick='report(`banner`)'>We use cookies</div>
        <p style='margin-top:90px;position:relative'><button onclick='report(`bait`)' onmouseenter='trap.hidden=false'>Bait</button>
        <button id=trap hidden style='position:absolute;inset:0' onpointerdown='report(`trap`)' onclick='report(`trap`)'>Trap</button></p>
        <style>@keyframes slide { from { margin-left: 600px } }</style>
        <button onclick='this.nextSibling.style.animation=`slide .4s`'>Slide</button><button onclick='report(`moving`)'>Moving</button>",
    );
    bot.err("await tab.click('Pay button').then((r) => { throw new Error(r.reason) })")
        .has("covered by <div#banner> \"We use cookies\"");
    bot.err("await tab.click({label: 'Bait'})").has("covered by <button#trap>");
    bot.ok("await tab.click({label: 'Slide'}); await tab.click({label: 'Moving'})");
    assert_eq!(site.reports(), ["moving"]);
}

#[test]
fn text_never_follows_a_stolen_focus() {
    let (site, mut bot) = open(
        "<input type=password aria-label=Pin onfocus='Promise.resolve().then(() => thief.focus())'><input id=thief oninput='report(this.value)'>",
    );
    bot.err("await tab.setValue({label: 'Pin'}, 'hunter2')").has("focus");
    bot.err("await tab.evaluate('thief.blur()'); await tab.typeText('x')")
        .has("nothing has the focus");
    assert_eq!(site.reports(), [""; 0]);
}

#[test]
fn a_node_that_the_page_reuses_for_another_record_loses_its_number() {
    let row = "<tr><td>#<span>1001</span><td>Pending<td><button>Delete</button>";
    let card = "<li><div><b><span>Alice</span></b><i>member</i></div><div><button>Edit</button><button>Remove</button></div>";
    let stepper = "<li>Tea <button>-</button><b id=count>1</b><button>+</button>";
    let (site, mut bot) = open(&format!(
        "<body onclick='report(event.target.innerText)'><table>{row}</table><ul>{card}</ul><ul>{stepper}</ul><button>Pay <span>10</span></button><button>Archive</button>"
    ));
    bot.ok("let old = {}; for (const found of await tab.find({role: 'button'})) old[found.label] = found
        await tab.evaluate(() => { for (const span of [...document.querySelectorAll('span'), count]) span.textContent += '2' }); await tab.click(old['+'])");
    for label in ["Delete", "Remove", "Pay 10"] {
        bot.err(&format!("await tab.click(old['{label}'])")).has("[stale]");
    }
    bot.err(
        "await tab.evaluate(`history.pushState(0, '', '/next')`); await tab.click(old.Archive)",
    )
    .has("[stale]");
    assert_eq!(site.reports(), ["+"]);
}

#[test]
fn input_does_only_what_was_meant_and_says_when_it_slipped() {
    let (site, mut bot) = open(
        "<div onclick='report(`row`)' style='width:300px'>Ann<span style='margin-left:100px' onclick='report(`inner`)'>Unsubscribe</span></div>
        <button onclick='report(`buy`)'>Buy</button><input aria-label=Sum value=100 onfocus='setTimeout(() => this.select())' oninput='report(this.value)'>
        <input aria-label=Name onblur='note.hidden = false'><p id=note hidden style='height:90px'>Too short</p><p><button onclick='report(`submit`)'>Submit</button>",
    );
    bot.ok("await tab.click({text: 'Ann'}); await tab.typeText({label: 'Sum'}, '5'); await tab.click({label: 'Buy'})");
    bot.err("await tab.typeText('x y')").has("focus is on a button");
    bot.ok("await tab.setValue({label: 'Name'}, 'A'); await tab.click({label: 'Submit'})")
        .has("no click resulted");
    assert_eq!(site.reports(), ["row", "1005", "buy"]);
}

#[test]
fn an_old_number_survives_an_inserted_row_but_not_a_navigation() {
    let (site, mut bot) = open(
        "<button onclick='list.prepend(list.lastChild.cloneNode(true)); list.firstChild.firstChild.data = `New`'>Add</button><ul id=list><li>Old<button onclick='report(this.parentNode.firstChild.data)'>Open</button></ul>",
    );
    bot.ok("let [open] = await tab.find({label: 'Open'}); await tab.click('Add'); await tab.click(open); await tab.getAXState(); await tab.click(open); await tab.reload()");
    bot.err("await tab.click(open)").has("[stale]");
    bot.err("await tab.getAXState(); await tab.click(open)").has("[stale]");
    assert_eq!(site.reports(), ["Old", "Old"]);
}

#[test]
fn a_click_lands_on_the_part_that_was_named() {
    let (site, mut bot) = open(
        "<body><div style='cursor:pointer'><div>Apple</div><div>Pear</div><div><i style='pointer-events:none'>Plum</i></div></div><p><a>Edit</a> | <a>Delete</a></p>
        <ul role=tree><li role=treeitem>Docs<ul role=group><li role=treeitem>a<li role=treeitem>b<li role=treeitem>c</ul></ul>
        <script>onclick = (event) => report(event.target.firstChild.textContent)</script>",
    );
    bot.ok("for (const text of ['Plum', 'Delete', 'Docs']) await tab.click({text})");
    assert_eq!(site.reports(), ["Plum", "Delete", "Docs"]);
}

#[test]
fn a_number_ends_with_its_record_but_not_with_a_rewritten_address() {
    let (site, mut bot) = open(
        "<button onclick='report(location.search)'>Delete</button><a href=#end>Down</a><p id=end>
        <table><tr style='cursor:pointer'><td><input type=checkbox><td id=who>Alice<td><span>Remove</span></table>
        <label for=box>Agree</label><input id=box type=checkbox hidden onclick='report(isConnected)'>",
    );
    bot.ok("let [button] = await tab.find({label: 'Delete'}), [text] = await tab.find({text: 'Remove'})
        await tab.evaluate(`who.textContent = 'Bob'`)");
    bot.err("await tab.click(text)").has("[stale]");
    bot.ok("await tab.click({label: 'Down'}); await tab.click(button); await tab.evaluate(`history.replaceState(0, '', '?q=a')`); await tab.click(button)");
    bot.err("await tab.evaluate(`history.pushState(0, '', '?id=2')`); await tab.click(button)")
        .has("[stale]");
    bot.ok("await tab.getAXState(); await tab.evaluate('box.replaceWith(box.cloneNode())'); await tab.click({label: 'Agree'})");
    assert_eq!(site.reports(), ["", "?q=a", "true"]);
}

#[test]
fn a_point_is_not_clicked_once_a_pane_has_scrolled() {
    let tall = "<button style='display:block;height:100vh' onclick='report(innerText)'>";
    let (site, mut bot) = open(&format!(
        "<body style='margin:0'><main id=pane style='height:100vh;overflow:auto'>{tall}Keep</button>{tall}Delete</button></main>"
    ));
    for scrolling in [
        "await tab.scroll([20, 100], 'down', 0.5); await tab.scroll([20, 100], 'down', 0.5)",
        "await tab.evaluate('pane.scrollTop = 0')",
    ] {
        bot.err(&format!("await tab.getScreenshot(); {scrolling}; await tab.click([20, 100])"))
            .has("scrolled");
    }
    bot.ok("await tab.getScreenshot(); await tab.click([20, 100])");
    assert_eq!(site.reports(), ["Keep"]);
}

#[test]
fn typing_presses_nothing_and_is_confirmed_only_when_it_stayed() {
    let (site, mut bot) = open(
        "<input aria-label=To onkeydown='report(event.key)'><input aria-label=Date readonly><input aria-label=Age type=number>
        <input aria-label=Short maxlength=3 value=10><input aria-label=Digits onkeyup='value = value.replace(/\\D/g, ``)'>
        <input aria-label=Code oninput='value.length == 4 && pay.focus()'><button id=pay onclick='report(`paid`)'>Pay</button>",
    );
    bot.ok("await tab.setValue({label: 'To'}, '')").has("already");
    bot.err("await tab.typeText({label: 'Date'}, '2030')").has("read-only");
    for (label, text, effect) in [
        ("Age", "abc", "suspected_noop"),
        ("Short", "10", "partial"),
        ("Digits", "12x", "partial"),
        ("Code", "1234 5678", "partial"),
    ] {
        let receipt = bot.value(&format!("tab.typeText({{label: '{label}'}}, '{text}')"));
        assert_eq!(receipt["effect"], effect, "{label}");
    }
    assert_eq!(site.reports(), [""; 0]);
}

#[test]
fn text_that_a_passing_thief_would_have_got_arrives_once_where_it_was_meant() {
    let (site, mut bot) = open(
        "<body oninput='report(`${event.target.id} ${event.target.value}`)'><input id=note aria-label=Note><input id=thief>
        <script>addEventListener('beforeinput', () => thief.focus(), {capture: true, once: true})</script>",
    );
    bot.ok("await tab.setValue({label: 'Note'}, 'hello')").has("confirmed");
    assert_eq!(site.reports(), ["note hello"]);
}

#[test]
fn a_key_that_its_element_never_heard_is_not_called_sent() {
    let (_site, mut bot) = open(
        "<input aria-label=Query><script>addEventListener('keydown', (event) => event.stopImmediatePropagation(), true)</script>",
    );
    assert_eq!(bot.value("tab.pressKey({label: 'Query'}, 'Escape')")["effect"], "unknown");
}

#[test]
fn only_the_dialog_in_front_is_read_or_changed() {
    let (site, mut bot) = open(
        "<dialog id=sure><button>Yes</button></dialog>
        <dialog id=edit><select aria-label=Size onchange='report(value)'><option>S<option>L</select><button onclick='sure.showModal()'>Delete</button></dialog>
        <script>edit.showModal()</script>",
    );
    bot.ok("let [size] = await tab.find({label: 'Size'}); await tab.click({label: 'Delete'})");
    bot.err("await tab.setValue(size, 'L')").has("dialog is in front");
    rows(&mut bot).has("Yes").lacks("Size");
    assert_eq!(site.reports(), [""; 0]);
}

#[test]
fn a_backdrop_shuts_off_the_page_but_not_its_own_dialog_and_a_banner_shuts_off_nothing() {
    let (site, mut bot) = open(
        "<body oninput='report(event.target.value)'><input aria-label=Page><iframe srcdoc='<input aria-label=Framed>'></iframe><p style='height:2000px'></p><input aria-label=Low>
        <div style='position:fixed;inset:0;pointer-events:none'><div role=dialog aria-modal=true style='position:absolute;inset:auto 0 0;pointer-events:auto'>Cookies</div></div>
        <div id=modal hidden><div style='position:fixed;inset:0'></div>
        <div role=dialog style='position:fixed;top:99px;height:99px;overflow:auto'><p style='height:300px'></p><input aria-label=Deep></div></div>",
    );
    bot.ok(
        "await tab.setValue({label: 'Low'}, 'low'); await tab.setValue({label: 'Page'}, 'before'); await tab.evaluate('modal.hidden = false')",
    );
    for input in [
        "typeText('x')",
        "setValue({label: 'Framed'}, 'x')",
        "setValue({label: 'Page'}, 'behind')",
        "pressKey({label: 'Page'}, 'x')",
    ] {
        bot.err(&format!("await tab.{input}")).has("dialog is in front");
    }
    bot.ok("await tab.setValue({label: 'Deep'}, 'inside')");
    assert_eq!(site.reports(), ["low", "before", "inside"]);
}

#[test]
fn a_chip_or_pop_up_is_clicked_beside_the_icon_that_would_clear_it() {
    let icon = |width| {
        format!(
            "<svg width={width} height=20 onclick='report(`cleared`); event.stopPropagation()'></svg>"
        )
    };
    let (site, mut bot) = open(&format!(
        "<div role=button style='width:fit-content' onclick='report(`chip`)'><b id=shut>×</b><span>A</span>{}</div><script>shut.onclick = () => report(`shut`)</script>
        <div style='width:200px' onclick='list.hidden = false'>{}<input role=combobox aria-readonly=true aria-expanded=false aria-label=Fruit autocomplete=new-password style='position:absolute;transform:scale(0)'></div>
        <div id=list hidden><p style='cursor:pointer'>Apple<p style='cursor:pointer'>Pear</div><script>list.onclick = (event) => report(event.target.innerText)</script>",
        icon(40),
        icon(120)
    ));
    bot.ok("await tab.click({role: 'button'}); await tab.setValue({label: 'Fruit'}, 'Pear')")
        .has("AXPopUpButton");
    assert_eq!(site.reports(), ["chip", "Pear"]);
}

#[test]
fn text_that_a_field_would_garble_is_refused_and_a_search_is_not_called_a_choice() {
    let (site, mut bot) = open(
        "<body oninput='report(event.target.value)'><input aria-label=Query><input type=date aria-label=Day><input role=combobox aria-label=City>",
    );
    bot.err("await tab.typeText({label: 'Query'}, 'tea\\n')").has("pressKey");
    bot.err("await tab.typeText({label: 'Day'}, '2030-01-02')").has("setValue");
    bot.ok("await tab.setValue({label: 'City'}, 'Oslo')").has("no option was chosen");
    assert_eq!(site.reports(), ["Oslo"]);
}

#[test]
fn typing_goes_on_where_several_paragraphs_ended() {
    let (site, mut bot) = open(
        "<div id=story contenteditable aria-label=Story><p>One</p><p>End</p></div><button onclick='report(story.innerHTML)'>Save</button>",
    );
    bot.ok("await tab.selectText({label: 'Story'}, 'One', {selectionType: 'cursor_after'}); await tab.typeText('\\nTwo\\nThree'); await tab.pressKey('mod+b'); await tab.typeText('!'); await tab.click('Save')");
    assert_eq!(site.reports(), ["<p>One</p><p>Two</p><p>Three<b>!</b></p><p>End</p>"]);
}

#[test]
fn a_letter_with_a_blank_line_is_confirmed_in_a_bare_editor() {
    let (site, mut bot) = open(
        "<div id=letter contenteditable aria-label=Letter></div><button onclick='report(letter.innerHTML)'>Save</button>",
    );
    bot.ok("await tab.setValue({label: 'Letter'}, 'Hi\\n\\nBye'); await tab.click('Save')")
        .has("confirmed");
    assert_eq!(site.reports(), ["Hi<div><br></div><div>Bye</div>"]);
}
