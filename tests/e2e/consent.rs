//! The gate on real pages, with a model that sees no risk in anything.

#[path = "../fixtures/commitments.rs"]
mod table;

use crate::support::{Bot, Models, Pick, Setup, Site};

fn start() -> (Site, Models, Bot) {
    let (site, models) = (Site::new(), Models::new());
    let bot = site.open(&models.for_jev(&Setup::new()), "");
    (site, models, bot)
}

/// The row as a page. Its control is `#it`, and any input there is reported.
fn page_of(row: &table::Row) -> String {
    let escaped =
        |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    let [label, title, class, dialog, text, button, entry] =
        [row.label, row.title, row.class, row.dialog, row.text, row.button, row.entry].map(escaped);
    let own = format!("id=it title=\"{title}\" style='min-width:20px;min-height:20px'");
    let content = format!("<i class=\"{class}\"></i>{label}");
    let control = match row.role {
        "button" => format!("<button type=button {own}>{content}</button>"),
        "link" => format!("<a href=# {own}>{content}&nbsp;</a>"),
        "checkbox" => format!("<label><input type=checkbox {own}>{label}</label>"),
        "textbox" => format!("<input {own} aria-label=\"{label}\" value=\"{entry}\">"),
        "searchbox" => {
            format!("<input type=search {own} aria-label=\"{label}\" value=\"{entry}\">")
        }
        "textarea" => format!("<textarea {own} aria-label=\"{label}\">{entry}</textarea>"),
        "select" => {
            format!("<select {own} aria-label=\"{label}\"><option>-<option>{entry}</select>")
        }
        role => format!("<div role={role} tabindex=0 {own}>{content}</div>"),
    };
    let fields: String = row
        .fields
        .iter()
        .map(|field| format!("<input aria-label=\"{}\">", escaped(field)))
        .collect();
    let submit =
        if button.is_empty() { String::new() } else { format!("<button>{button}</button>") };
    let role = if dialog.is_empty() { "" } else { "dialog" };
    format!(
        "<div role='{role}'><h2>{dialog}</h2><form onsubmit='return false'><p>{text}</p>{fields}{control}{submit}</form></div>
        <script>it.focus(); for (const type of ['click', 'keydown', 'input']) it.addEventListener(type, () => window.used = true)</script>"
    )
}

#[test]
fn the_rules_alone_hold_commitments_in_ten_languages() {
    let (site, models, mut bot) = start();
    let mut number = 0;
    // The rest of the table is only for the unit test, which takes no time.
    table::assert_held(&table::rows()[..400], |row| {
        number += 1;
        let path = format!("/{number}");
        let url = site.page(&path, &page_of(row)).url(&path);
        let controls = bot.value(&format!("tab.goto('{url}').then(() => tab.find({{}}))"));
        let controls = controls.as_array().unwrap();
        let target =
            controls[controls.len() - 1 - usize::from(!row.button.is_empty())]["index"].to_string();
        let (operation, call) = match row.step.split_once(':').unwrap_or((row.step, "")) {
            ("click", _) => ("", "click('the one')".into()),
            ("return", _) => ("", "pressKey('the one', 'Return')".into()),
            ("key", chord) => ("", format!("pressKey('the one', '{chord}')")),
            ("type", _) => ("", "setValue('the one', '123456')".into()),
            ("select", _) => ("", format!("setValue('the one', {:?})", row.entry)),
            _ => ("BACK", "act('Go back', {maxSteps: 1})".into()),
        };
        models.clear().script(&[&[("operation", operation), ("click_target", target.leak())]]);
        let code = bot.value(&format!("tab.{call}"))["code"].take();
        let was_used = bot.value("tab.evaluate('window.used ?? false')") == true;
        let has_left = bot.value("tab.url()").as_str().is_some_and(|now| !now.starts_with(&url));
        assert_eq!(code == "needs_confirmation", !was_used && !has_left, "{code} for {row:?}");
        code == "needs_confirmation"
    });
}

#[test]
fn the_gate_judges_what_will_really_be_sent() {
    let (site, models, mut bot) = start();
    let typing: &[Pick] = &[("operation", "TYPE"), ("field_for_0", "Note")];
    let then_return = [typing, &[("operation", "KEY"), ("key", "return")]];
    let cases: [(&str, &str, &[&[Pick]]); 6] = [
        (
            "<button aria-pressed=false onclick='report(1)'>Publish</button>",
            "setValue('the go-live control', true)",
            &[&[("click_target", "Publish")]],
        ),
        (
            "<button form=f>Pay now</button><form id=f onsubmit='report(1); return false'><input aria-label=Note><button>Apply</button></form>",
            "act('Go', {values: ['a']})",
            &then_return,
        ),
        (
            "<input aria-label=Note title='Write a message' onkeydown='report(1)'>",
            "act('Go', {values: ['a']})",
            &then_return,
        ),
        (
            "<textarea aria-label=Note></textarea><a href=/report>Home</a>",
            "act('Go', {values: ['Dear Bo']})",
            &[typing, &[("operation", "CLICK"), ("click_target", "Home")]],
        ),
        (
            "<input aria-label=Note oninput='report(1)'>",
            "act('Go', {values: ['a']})",
            &[&[("operation", "TYPE"), ("field_for_0", "Note"), ("risk", "0.3")]],
        ),
        (
            "<button onclick='report(1)'>Buy the report</button>",
            "download('the file').catch(() => ({code: 'needs_confirmation'}))",
            &[&[("click_target", "Buy")]],
        ),
    ];
    for (number, (html, call, script)) in cases.into_iter().enumerate() {
        let path = format!("/{number}");
        bot.ok(&format!("await tab.goto('{}')", site.page(&path, html).url(&path)));
        models.clear().script(script);
        assert_eq!(bot.value(&format!("tab.{call}"))["code"], "needs_confirmation", "{html}");
        assert_eq!((site.reports().len(), models.posts().len()), (0, script.len()), "{html}");
    }
}
