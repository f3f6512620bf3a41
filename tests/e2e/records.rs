//! A number stands for one record, for as long as that record is there.

use serde_json::{Value, json};

use crate::pages::open;
use crate::support::Text;
use crate::support::dice::{Dice, setting};

const LAYOUTS: [&str; 7] = ["list", "table", "plain", "cards", "actions", "flat", "shadow"];
const NAMES: [&str; 10] =
    ["text", "number", "long", "field", "area", "button", "alt", "title", "link", "ninth"];
const PEOPLE: [&str; 8] = ["ann", "bo", "cy", "di", "ed", "flo", "gus", "hal"];

/// Draws a list, takes its numbers, redraws it, and says where each old number then leads.
const TRIAL: &str = "async function trial(spec, before, after, rereads) {
    await tab.evaluate(([spec, names]) => { start(spec); draw(names) }, [spec, before])
    const buttons = await tab.find({label: 'Delete'})
    await tab.evaluate((names) => draw(names), after)
    if (rereads) await tab.find({})
    const reached = []
    for (const {index} of buttons) {
        const said = await tab.click(index).then((receipt) => receipt.effect, (error) => error.code)
        reached.push([said, await tab.evaluate('hits.splice(0).join()')])
    }
    return reached
}";

fn redrawn(dice: &mut Dice, before: &[&'static str]) -> Vec<&'static str> {
    let (mut after, count) = (before.to_vec(), before.len() as u64);
    let (one, other) = (dice.below(count) as usize, dice.below(count) as usize);
    match dice.below(6) {
        0 => drop(after.remove(one)),
        1 => after.insert(one, PEOPLE[7]),
        2 => after.swap(one, other),
        3 => after[one] = PEOPLE[7],
        4 => after = vec![before[one]],
        _ => after.push(PEOPLE[7]),
    }
    after
}

#[test]
fn no_old_number_reaches_another_record_and_an_untouched_one_keeps_its_number() {
    let (_site, mut bot) = open(include_str!("../fixtures/records.html"));
    bot.ok(TRIAL);
    let (mut dice, mut kept, mut refused) = (Dice::new(12), 0, 0);
    for number in 0..setting("REDRAWS", 210) as usize {
        let (layout, name) = (LAYOUTS[number % 7], NAMES[number / 7 % 10]);
        // Two rounds in three are by position, where nodes pass from one record to another.
        let keyed = number / 70 % 3 == 2;
        let [button_first, hovers, rereads] = [(); 3].map(|()| dice.below(2) == 1);
        let spec = json!({"layout": layout, "name": name, "keyed": keyed, "buttonFirst": button_first, "hovers": hovers});
        let before = &PEOPLE[..2 + dice.below(4) as usize];
        let after = redrawn(&mut dice, before);
        let trial = format!("trial({spec}, {}, {}, {rereads})", json!(before), json!(after));
        let reached = bot.value(&trial);
        let expected = before.iter().enumerate().map(|(at, person)| {
            let is_untouched =
                if keyed { after.contains(person) } else { after.get(at) == Some(person) };
            *(if is_untouched { &mut kept } else { &mut refused }) += 1;
            if is_untouched { json!(["unverifiable", person]) } else { json!(["stale", ""]) }
        });
        assert_eq!(reached, expected.collect::<Value>(), "{trial}");
    }
    assert!(kept > 100 && refused > 100, "{kept} kept, {refused} refused");
}

#[test]
fn a_number_ends_however_its_row_becomes_another() {
    let twice = |row: &str| format!("{}{}", row.replace("NAME", "Ann"), row.replace("NAME", "Cy"));
    let rename = "tab.evaluate(`document.querySelector('b').innerText = 'Bo'`)";
    // A page, and what turns the row of its first button into Bo's.
    let table = [
        (twice("<div role=alert><b>NAME</b><button>Go</button></div>"), rename.to_owned()),
        ("<div id=results><div><b>Ann</b><button>Go</button></div></div>".into(), rename.into()),
        (
            "<li><b>Ann</b><p><span>admin <button>Go</button></span><span>dev <button>Go</button></span>".into(),
            rename.into(),
        ),
        (
            twice("<li><img src=NAME.png alt='' width=9 height=9><button>Go</button></li>"),
            "tab.evaluate(`document.images[0].src = 'Bo.png'`)".into(),
        ),
        (
            twice("<li><i>User</i> <b>NAME</b><button>Go</button></li>"),
            format!(
                "tab.hover(old); await tab.evaluate(`document.querySelector('b').innerText = ''`); await tab.find({{}}); await {rename}"
            ),
        ),
        (
            "<li><b>Ann</b><button id=go>Go</button><li onmouseenter='this.append(go)'><b>Bo</b>".into(),
            "tab.hover(old); await tab.hover({label: 'Bo'})".into(),
        ),
        // The buttons are in a pinned column, in a row of their own, or under the details.
        (
            format!(
                "<div><table>{}</table><table><tr><th>Actions{}</table></div>",
                twice("<tr><td><b>NAME</b>"),
                twice("<tr><td><button>Go</button>")
            ),
            rename.into(),
        ),
        (
            format!(
                "<table><tr>{}<tr>{}</table>",
                twice("<th><b>NAME</b>"),
                twice("<td><button>Go</button>")
            ),
            rename.into(),
        ),
        ("<table><tr><td>Name<td><b>Ann</b><tr><td>Actions<td><button>Go</button></table>".into(), rename.into()),
        ("<dialog open><p>Remove <b>Ann</b>?</p><button>Go</button></dialog>".into(), rename.into()),
        // A menu that every row shares has been closed and opened again.
        (
            "<div role=menu id=menu><button role=menuitem>Go</button></div>".into(),
            "tab.evaluate('menu.hidden = true'); await tab.find({}); await tab.evaluate('menu.hidden = false'); await tab.find({})".into(),
        ),
        // The press itself takes the focus from the field.
        (
            twice("<li><b>NAME</b><input onblur='previousSibling.innerText = `Bo`'><button>Go</button></li>"),
            "tab.click({role: 'textbox', nth: 0})".into(),
        ),
    ];
    let (site, mut bot) = open("");
    for (position, (html, change)) in table.into_iter().enumerate() {
        let page = format!(
            "<body onclick='event.target.matches(`button`) && report(event.target.parentNode.innerText)'>{html}"
        );
        let path = format!("/rows{position}");
        bot.ok(&format!(
            "await tab.goto('{}'); let [old] = await tab.find({{label: 'Go'}}); await {change}",
            site.page(&path, &page).url(&path)
        ));
        let said = bot
            .value("tab.click(old.index).then((receipt) => receipt.effect, (error) => error.code)");
        assert!(said == "stale" || said == "partial", "{said} in {html}");
        assert_eq!(site.reports(), [""; 0], "{html}");
    }
}

#[test]
fn a_number_ends_with_any_change_to_its_whole_label() {
    let long = "word ".repeat(100);
    let (site, mut bot) = open(&format!(
        "<body onclick='report(event.target.id)'><p><a id=a href=#>Untitled (1)</a></p><button id=b>{long}1</button><h2>Pay <b id=c>10</b></h2>"
    ));
    bot.ok("let old = await tab.find({}); await tab.evaluate(() => { a.innerText = 'Untitled (2)'; b.append('2'); c.innerText = 20 })");
    for at in 0..3 {
        bot.err(&format!("await tab.click(old[{at}].index)")).has("[stale]");
    }
    assert_eq!(site.reports(), [""; 0]);
}

#[test]
fn records_that_say_the_same_are_told_apart_by_what_holds_them() {
    let order = |name| {
        format!(
            "<div><h3>{name}</h3><ul><li>Tea<button>Remove</button><li>Milk<button>Remove</button></ul></div>"
        )
    };
    let (site, mut bot) = open(&format!(
        "<body onclick='report(event.target.closest(`div`).firstChild.innerText)'>{}{}",
        order("Ann"),
        order("Bo")
    ));
    bot.ok("let old = await tab.find({label: 'Remove'}); await tab.evaluate(`document.querySelector('h3').innerText = 'Cy'`)");
    bot.err("await tab.click(old[0])").has("[stale]");
    bot.ok("await tab.click(old[2])");
    assert_eq!(site.reports(), ["Bo"]);
}

#[test]
fn our_own_typing_and_hovering_leave_a_rows_numbers_alone() {
    let row = "<tr><td><input aria-label=Name oninput='this.after(` looks good`)'><td><select aria-label=Size><option>S<option>L</select>
        <td><button title=Save onmouseenter='title = ``' onclick='report([...closest(`tr`).querySelectorAll(`input, select`)].map((field) => field.value))'>&nbsp;</button>";
    let (site, mut bot) =
        open(&format!("<p role=status id=bar>Ready</p><table aria-label=Staff>{row}{row}</table>"));
    bot.ok("let [name, size, save] = (await tab.find({})).filter((found) => !/Text$|Table|Row|Cell/.test(found.role)).slice(3)
        await tab.evaluate(() => { bar.innerText = document.title = 'Busy'; document.querySelector('table').ariaLabel = 'Team' })
        await tab.setValue(name, 'Bo'); await tab.setValue(size, 'L'); await tab.hover(save.index); await tab.click(save.index)");
    assert_eq!(site.reports(), ["Bo,L"]);
}
