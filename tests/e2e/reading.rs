//! What a read of a page keeps of its meaning.

use serde_json::json;
use wiremock::ResponseTemplate;

use crate::pages::{open, rows};
use crate::support::{Setup, Site, Text, within};

const LEDGER: &str = "<table><caption>Ledger</caption><tr><th rowspan=2>Name<th colspan=2 aria-sort=descending>Amount<tr><th>Debit<th>Credit
    <tr><td rowspan=2>Ada<td>50<td onclick=''><tr><td><td>— <button onclick='report(`second`)'>Edit</button>
    <tr><td>Bo<td><input aria-label=Sum value=7><input type=password value=hunter2><td id=last></table>";

#[test]
fn a_table_is_one_line_a_row_with_each_cell_in_its_column() {
    let (site, mut bot) = open(&format!(
        "{LEDGER}<script>addEventListener('click', (event) => event.target == last && report('empty'))</script>"
    ));
    let expected = r#"1 AXTable "Ledger"
 2 "Ledger"
 3 AXRow | "Name" | "Amount" descending
 8 AXRow | | "Debit" | "Credit"
 13 AXRow | "Ada" | "50" | 18 ""
 19 AXRow | | | "—" 23 AXButton "Edit"
 24 AXRow | "Bo" | 28 AXTextField "Sum" = "7" 29 AXSecureTextField filled |"#;
    assert_eq!(rows(&mut bot), expected);
    let table = json!({"columns": ["Name", "Amount Debit", "Amount Credit"], "rows": [["Ada", "50", ""], ["", "", "— Edit"], ["Bo", "7", ""]], "total": 3});
    assert_eq!(bot.value("tab.getTable({text: 'Bo'})"), table);
    bot.ok("await tab.click({role: 'cell', within: {role: 'row', text: 'Bo'}, nth: 2}); await tab.click({label: 'Edit'})");
    assert_eq!(site.reports(), ["empty", "second"]);
    bot.ok("await tab.getAXState({query: 'ada 50'})")
        .has("1 matching")
        .has("\"Debit\"")
        .lacks("\"Bo\"");
    bot.ok("await tab.setValue({label: 'Sum'}, 8); await tab.getAXState()")
        .has("~24 AXRow | \"Bo\"")
        .lacks("Ada");
    assert_eq!(bot.value("tab.find({role: 'columnheader'})").as_array().unwrap().len(), 4);
}

#[test]
fn a_table_too_large_for_its_cells_to_be_listed_is_still_read() {
    let (_site, mut bot) = open(&format!("<table>{}", "<tr><td>a<td>b<td>c".repeat(8000)));
    bot.ok("await tab.getAXState()").has("rows and cells of tables");
}

#[test]
fn text_keeps_its_lines_its_raised_figures_and_what_is_struck_out() {
    let (_site, mut bot) = open(
        "<h2>Use <a href=/u>#</a></h2><pre>if x:\n    <b>go</b>()\n}</pre><p>10<sup>3</sup>, H<sub>2</sub>O, x<sup>n</sup>, 1<sup>st</sup>
        <p><del>$20</del> $10<p><a href=/p aria-current=page><s>$5</s> $4</a><input aria-label=Id readonly required><h2>Next</h2>",
    );
    let expected = r##"1 AXHeading "Use #" h2
2 AXLink "#"
3 "if x:\n    go()\n}"
4 "10³, H₂O, x^(n), 1st"
5 "$20" struck
6 "$10"
7 AXLink "~~$5~~ $4" current
8 AXTextField "Id" required readonly
9 AXHeading "Next" h2"##;
    assert_eq!(rows(&mut bot), expected);
    let text = "## Use #\n\n```\nif x:\n    go()\n}\n```\n\n10³, H₂O, x^(n), 1st\n\n~~$20~~ $10\n\n~~$5~~ $4";
    assert_eq!(bot.value("tab.getText(1)"), text);
    bot.ok("await tab.waitFor({text: 'if x: go()'}); console.log((await tab.find({label: '#'}))[0].url)").has("/u");
    bot.ok("await tab.pressKey('Tab'); await tab.getAXState()").has("~2 AXLink \"#\" focused");
    // A found element is a target, whatever it says of its state.
    bot.ok("for (const found of await tab.find({})) await tab.hover(found)");
}

#[test]
fn long_text_and_frames_are_reached_or_their_limit_is_named() {
    let site = Site::new();
    for level in 1..9 {
        site.page(
            &format!("/{level}"),
            &format!("Level {level}<iframe src=/{}></iframe>", level + 1),
        );
    }
    let log = "word word\n".repeat(3000);
    let mut bot = site.open(&Setup::new(), &format!("<pre>{log}BUILD FAILED</pre><input type=password value=hunter2>hunter2<iframe src=/1></iframe>"));
    bot.ok("await tab.getAXState({query: 'build failed'})").has("BUILD FAILED").has("6 deep");
    let text = bot.value("tab.getText()").as_str().unwrap().to_owned();
    text.has(&log).has("Level 6").lacks("hunter2");
}

#[test]
fn a_read_names_what_happened_since_the_last() {
    let (site, mut bot) = open(
        "<button onclick='save()'>Save</button><a href=/lost>Lost</a><p role=status id=state></p><script>function save() {
            const toast = Object.assign(document.createElement('p'), {role: 'alert', textContent: 'Quota reached'});
            document.body.append(toast); state.textContent = 'Draft';
            fetch('/nothing').then(() => { toast.remove(); setTimeout(() => report('gone')) }); missing() }</script>",
    );
    site.serve("/lost", ResponseTemplate::new(410).set_body_string("Gone"));
    bot.ok("await tab.click({label: 'Save'})");
    within(5.0, "the alert has gone", || site.reports() == ["gone"]);
    bot.ok("await tab.find({}); await tab.getAXState()")
        .has("came and went: \"Quota reached\"")
        .has("errors in the page: 1")
        .has("failed: 1")
        .lacks("went: \"Draft");
    assert_eq!(bot.ok("await tab.getAXState()"), "No change.");
    bot.ok("await tab.click({label: 'Lost'}); await tab.getAXState()")
        .has("HTTP status 410")
        .lacks("Draft");
    bot.ok("await tab.reload()").has("(HTTP 410)");
}

#[test]
fn what_a_dialog_covers_is_left_out_and_comes_back_unlisted() {
    let (site, mut bot) = open(
        "<button onclick='box.hidden = menu.hidden = false'>Save all</button><p style='height: 2000px'></p><a href=/>Far</a>
        <div id=box hidden style='position: fixed; inset: 0'><div role=dialog><button onclick='box.hidden = menu.hidden = true; report(`inner`)'>Save</button></div></div>
        <p id=menu hidden style='position: absolute; top: 99px'><button>Pop-up</button>",
    );
    bot.ok("await tab.click({text: 'Save'}); await tab.getAXState()")
        .has("Pop-up")
        .has("2 rows behind the dialog")
        .lacks("Removed");
    bot.ok("await tab.getAXState({query: 'far'})").has("AXLink \"Far\" covered");
    bot.ok("await tab.click({text: 'Save'}); await tab.getAXState()").lacks("Far");
    assert_eq!(site.reports(), ["inner"]);
}

#[test]
fn half_an_emoji_comes_back_as_a_replacement_character() {
    let (_site, mut bot) = open("");
    let texts = bot.value(r"tab.evaluate(() => ['🛶'[0], '🛶', '\\ud83d'])");
    assert_eq!(texts, json!(["\u{fffd}", "🛶", "\\ud83d"]));
}

#[test]
fn no_row_is_lost_and_no_cell_leaves_its_column() {
    let cases = [
        (
            "<tbody><tr><th>Item<th>Qty<tr><td>Apple<td>1<tfoot><tr><td>Total<td>3",
            json!([["Apple", "1"], ["Total", "3"]]),
        ),
        (
            "<thead><tr><th>Item<th>Qty<tr><td><input><td><tbody><tr><th colspan=2>Fruit<tr><td>Fig<td>2",
            json!([["Fruit", ""], ["Fig", "2"]]),
        ),
        (
            "<tr><th>Item<th>Qty<tr><td role=presentation>Fig<td>2<tr><td style='visibility: hidden'>-<td>3",
            json!([["Fig", "2"], ["", "3"]]),
        ),
    ];
    let site = Site::new();
    let mut bot = site.open(&Setup::new(), "");
    for (at, (html, rows)) in cases.into_iter().enumerate() {
        let page = format!(
            "<div style='height: 99px; overflow: auto'><table>{html}</table><p style='height: 900px'>Text</div>"
        );
        let url = site.page(&format!("/{at}"), &page).url(&format!("/{at}"));
        bot.ok(&format!("await tab.goto('{url}'); await tab.getAXState()")).lacks("Not shown");
        let table = bot.value("tab.getTable()");
        assert_eq!([&table["columns"], &table["rows"]], [&json!(["Item", "Qty"]), &rows]);
    }
    rows(&mut bot).has("AXRow | | \"3\"");
}

#[test]
fn whole_text_keeps_columns_and_numbers_and_has_no_field_that_a_read_lacks() {
    let (_site, mut bot) = open(
        "<table><tr><th>Name<th>Debit<th>Credit<tr><td rowspan=2>Ada<td>1<td>2<tr><td>50<td><tr><td colspan=2>Total<td>99</table>
        <ol reversed><li>b<li value=7>a</ol><p>Owed <span aria-hidden=true>$1,200</span><span style='position: absolute; width: 1px; height: 1px; overflow: hidden'>1200 dollars</span></p>
        <label inert>Password <input value=behind-1></label>",
    );
    let text = "Name\tDebit\tCredit\nAda\t1\t2\n\t50\t\nTotal\t\t99\n\n2. b\n7. a\n\nOwed $1,200\n\nPassword";
    assert_eq!(bot.value("tab.getText()"), text);
    rows(&mut bot).has("$1,200");
}

#[test]
fn rows_that_a_grid_draws_blank_at_first_are_waited_for() {
    let (_site, mut bot) = open(
        "<div role=grid aria-rowcount=41><div role=row aria-rowindex=1><b role=columnheader>N</b></div>
        <div id=pane style='height: 200px; overflow: auto'><div id=room style='height: 800px; position: relative'></div></div></div>
        <script>function draw(isLoaded) { room.innerHTML = '';
            for (let at = pane.scrollTop / 20 | 0, end = Math.min(at + 12, 40); at < end; at++)
                room.innerHTML += `<div role=row aria-rowindex=${at + 2} style='position: absolute; top: ${at * 20}px; height: 20px'><b role=gridcell>${isLoaded ? at : ''}</b></div>` }
        draw(true); pane.onscroll = () => { draw(false); clearTimeout(window.loading); loading = setTimeout(draw, 150, true) }</script>",
    );
    let expected: Vec<_> = (0..40).map(|at| [at.to_string()]).collect();
    assert_eq!(bot.value("tab.getTable()")["rows"], json!(expected));
}

#[test]
fn a_cell_with_only_an_icon_or_a_drawn_checkbox_is_not_empty() {
    let (_site, mut bot) = open(
        "<style>i::before { content: '*' }</style><table><tr><th>Pick<th>Active<th>Paid
        <tr><td><b role=checkbox aria-checked=true aria-label=Pick></b><td><i title=yes></i><td><i class='fa fa-minus-circle'></i>",
    );
    assert_eq!(bot.value("tab.getTable()")["rows"], json!([["[x]", "yes", "minus circle"]]));
    rows(&mut bot).has("\"yes\"").has("\"minus circle\"");
}
