//! Work in other people's web software, judged by its own data.

use serde_json::{Value, json};

use crate::support::web_apps::{LOG_IN, WebApps};
use crate::support::{Text, checkout, within};

#[test]
fn streamlits_ten_widgets_are_set() {
    let apps = WebApps::new(&["streamlit"]);
    let mut bot = apps.open("streamlit", "/");
    bot.ok("await tab.waitFor({label: 'Save'}, {timeoutMs: 30000}); await tab.waitFor({role: 'slider'})
        const values = {Name: 'Ada', Hours: 38, Notes: 'one\\ntwo', 'I agree': true, Fast: true, Fixed: true, Region: 'West', Perks: 'Lunch', Level: 8}
        for (const [label, value] of Object.entries(values)) await tab.setValue({label}, value)
        await tab.getAXState(); await tab.click({label: 'Save'})");
    let wanted = json!({
        "name": "Ada", "hours": 38, "notes": "one\ntwo", "agrees": true, "fast": true, "rate": "Fixed",
        "region": "West", "perks": ["Lunch"], "level": 8, "saved": true,
    });
    let held = || {
        serde_json::from_slice::<Value>(&std::fs::read(apps.setup.path("widgets.json")).unwrap())
    };
    within(10.0, "the app has heard of the click", || {
        held().is_ok_and(|held| held["saved"] == true)
    });
    assert_eq!(held().unwrap(), wanted);
}

#[test]
fn a_python_file_is_edited_exactly_in_each_editor() {
    let apps = WebApps::new(&[]);
    for page in ["/monaco.html", "/monaco.html?textarea", "/codemirror5.html", "/codemirror6.html"]
    {
        let mut bot = apps.open("libraries", page);
        bot.ok("let [editor] = await tab.waitFor({role: 'textbox', text: 'step_3'}, {timeoutMs: 20000}); await tab.getAXState({disableDiffing: true})")
            .has("truncated");
        bot.err("await tab.setValue(editor, editor.value.replace('0', '1'))").has("getText()");
        let original = bot.value("tab.evaluate('code')");
        assert_eq!(bot.value("tab.getText(editor)"), original, "{page}");
        let mut wanted = original.as_str().unwrap().replace("item * 120", "f(item,\n  \"é\"");
        bot.ok(
            r#"await tab.selectText(editor, 'item * 120'); await tab.typeText('f(item,\n  "é"')"#,
        );
        assert_eq!(bot.value("tab.evaluate('editor.getValue()')"), wanted, "{page}");
        wanted += "if x:\n    y = {\n";
        bot.ok(&format!("await tab.setValue(editor, {})", json!(wanted))).has("confirmed");
        assert_eq!(bot.value("tab.evaluate('editor.getValue()')"), wanted, "{page}");
        bot.err("await tab.selectText(editor, 'purple')").has("not in");
        bot.ok("await tab.setValue(editor, '')").has("confirmed");
        assert_eq!(bot.value("tab.evaluate('editor.getValue()')"), "", "{page}");
    }
}

#[test]
fn every_row_of_a_grid_that_draws_only_some_comes_out_in_its_columns() {
    let apps = WebApps::new(&[]);
    for (page, width, count) in
        [("/ag-grid.html", 20, 300), ("/tabulator.html", 5, 300), ("/ag-grid.html?extras", 20, 100)]
    {
        let mut bot = apps.open("libraries", page);
        bot.ok("await tab.waitFor({text: 'name3'}); await tab.getAXState()").has("getTable()");
        let shown = bot.ok("let table = await tab.getTable(); undefined");
        assert_eq!(shown.contains("Only 100 rows"), count < 300, "{shown}");
        let rows = format!(
            "records.slice(0, {count}).map((it) => fields.slice(0, {width}).map((field) => String(it[field] ?? '')))"
        );
        assert_eq!(
            bot.value("table.rows"),
            bot.value(&format!("tab.evaluate({rows:?})")),
            "{page}"
        );
        assert_eq!(
            bot.value("[table.total, table.columns[3].toLowerCase()]"),
            json!([300, "credit"])
        );
        // It is back where it was.
        bot.ok("await tab.waitFor({label: 'name0'})");
    }
    let mut bot = apps.open("libraries", "/ag-grid.html");
    bot.ok("for (const order of ['ascending', 'descending']) { await tab.click({role: 'columnheader', label: 'Id'}); await new Promise((done) => setTimeout(done, 800)) }
        await tab.getAXState({disableDiffing: true})").has("\"Id\" descending");
    assert_eq!(
        bot.value("(await tab.getTable({limit: 2})).rows.map((row) => row[1])"),
        json!(["name299", "name298"])
    );
}

#[test]
fn a_django_user_is_given_two_permissions() {
    let apps = WebApps::new(&["django"]);
    let mut bot = apps.open("django", "/admin/auth/user/");
    bot.ok(&format!("{LOG_IN}; await tab.click({{role: 'link', label: 'user07'}})
        await tab.getAXState({{query: 'Can change group'}})
        const [list] = await tab.find({{role: 'combobox', label: /^Available user permissions/}})
        await tab.setValue(list, list.options.filter((option) => /Can (change group|view user)/.test(option)))
        await tab.click({{label: 'Choose selected user permissions'}}); await tab.click({{role: 'button', label: 'Save'}})
        await tab.waitFor({{text: 'changed successfully'}})"))
        .has("\"Authentication and Authorization | group | Can change group\"");
    let asking = "from django.contrib.auth.models import User; print(sorted(User.objects.get(username='user07').get_all_permissions()))";
    let mut manage = apps.setup.program(checkout(".tools/webapps/bin/python"));
    let answer = manage.args(["manage.py", "shell", "-c", asking]).output().unwrap().stdout;
    String::from_utf8(answer).unwrap().has("['auth.change_group', 'auth.view_user']");
}

#[test]
fn searchable_selects_keep_the_option_that_is_named() {
    let mut bot = WebApps::new(&[]).open("libraries", "/selects.html");
    bot.ok("await tab.setValue({role: 'combobox', label: 'Bin'}, 'No. 15'); await tab.setValue({role: 'combobox', nth: 0}, 'No. 120')");
    assert_eq!(bot.value("tab.evaluate('[shelf.value, bin.value]')"), json!(["No. 120", "No. 15"]));
}

#[test]
fn a_section_of_a_long_manual_is_found_and_read() {
    let apps = WebApps::new(&[]);
    let mut bot = apps.open("libraries", "/docs/library/stdtypes.html");
    let found = bot.ok("await tab.getAXState({query: 'removesuffix'})");
    assert!(
        found.has("If the string ends with the suffix").has("\"String Methods\" h3").len() < 4000
    );
    assert!(bot.value("tab.find({role: 'heading'})").as_array().unwrap().len() > 50);
    let section = bot.value("tab.getText({role: 'heading', text: 'Boolean Operations'})");
    section.as_str().unwrap().to_owned().has("\nx or y\tif x is false").lacks("Comparisons");
}
