//! Office work in Debian's apps, judged by the files that result.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use base64::Engine;
use serde_json::json;

use crate::support::desktop::{Desktop, RECENT, bot_on_form};
use crate::support::processes::Owned;
use crate::support::{Bot, Text, checkout, pause, within};

const NO_TIPS: &str = r#"<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/Product"><prop oor:name="ooSetupLastVersion"><value>7.4</value></prop></item>
</oor:items>"#;

fn start() -> (Desktop, Bot) {
    let mut desktop = Desktop::new(RECENT);
    let settings = desktop.setup.path("settings");
    fs::create_dir_all(settings.join("libreoffice/4/user")).unwrap();
    fs::write(settings.join("libreoffice/4/user/registrymodifications.xcu"), NO_TIPS).unwrap();
    desktop.setup =
        desktop.setup.clone().with("XDG_CONFIG_HOME", settings).with("JEV_ALLOW_APPS", "*");
    let mut bot = desktop.setup.start();
    bot.ok(&format!(
        "const home = {:?}; await cua.clipboard.writeText('mine')",
        desktop.setup.path("")
    ));
    (desktop, bot)
}

/// One part of an office file, once that has been written.
fn unzipped(desktop: &Desktop, file: &str, part: &str) -> String {
    let read = || desktop.setup.program("unzip").args(["-p", file, part]).output().unwrap();
    within(20.0, "the file is saved", || read().status.success());
    String::from_utf8(read().stdout).unwrap()
}

fn folder_with(desktop: &Desktop, names: impl IntoIterator<Item = String>) -> PathBuf {
    let folder = desktop.setup.path("inbox");
    fs::create_dir(&folder).unwrap();
    names.into_iter().for_each(|name| fs::write(folder.join(name), "").unwrap());
    folder
}

fn long_note(path: &Path) -> String {
    let text: String =
        (0..400).map(|n| format!("line {n}: the colour of item {n} is grey\n")).collect();
    fs::write(path, &text).unwrap();
    text
}

#[test]
fn a_budget_is_entered_read_back_and_saved_as_xlsx() {
    let (desktop, mut bot) = start();
    bot.ok("let calc = await cua.getApp('LibreOffice Calc')
        await calc.typeText('Rent\\t500\\nFood\\t200\\nTotal\\t=SUM(B1:B2)\\n')
        await calc.pressKey('mod+Home'); await calc.pressKey('mod+shift+End')
        let table = await calc.getTable()
        await calc.menu('File', 'Save As')
        let save = await calc.waitForWindow({title: 'Save', emit: false})
        await save.setValue({role: 'textbox'}, home + 'budget.xlsx'); await save.click({role: 'button', label: 'Save'})
        await (await calc.waitForWindow()).click({role: 'button', label: /Excel/})")
        .has("the spreadsheet's cells")
        .lacks("Partial read")
        .lacks("NOT exact")
        .lacks("\"0.0\"");
    assert_eq!(
        bot.value("table.rows"),
        json!([["Rent", "500"], ["Food", "200"], ["Total", "700"]])
    );
    unzipped(&desktop, "budget.xlsx", "xl/worksheets/sheet1.xml").has("SUM(B1:B2)</f><v>700<");
    assert_eq!(bot.value("cua.clipboard.readText()"), "mine");

    bot.err(
        "await calc.pressKey('mod+shift+F5'); await calc.pressKey('mod+a'); await calc.getTable()",
    )
    .has("focus is in a field");
    bot.ok("await calc.typeText('H9\\n'); await calc.getTable().catch(() => {}); await calc.pressKey('mod+Home'); await calc.getText()").has("getTable()");

    // Copied cells can't be put back on the clipboard, so nothing borrows it.
    bot.ok("await calc.pressKey('mod+c'); await new Promise((done) => setTimeout(done, 500))");
    bot.err("await calc.paste('a\\tb')").has("nothing was sent");
    bot.err("await calc.getTable()").has("writeText");

    // Both windows are in the tree that the driver gives for either.
    bot.ok("let writer = await cua.getApp('LibreOffice Writer')").has("Page Break").lacks("Sheet1");
    bot.err("await calc.click({role: 'button', label: 'Page Break'})").has("[not_found]");
    bot.ok("await cua.getApp('LibreOffice Calc')").has("budget.xlsx");
}

#[test]
fn a_word_is_made_bold_and_the_document_exported() {
    let (desktop, mut bot) = start();
    bot.ok("let writer = await cua.getApp('LibreOffice Writer', {emit: false})
        await writer.typeText('Sales grew well too\\nSales grew well')
        await writer.selectText({label: 'Sales grew well'}, 'grew'); await writer.click({label: 'Bold'})
        let text = await writer.getText()
        for (const [menu, name] of [[['Export As', 'Export Directly as PDF'], 'report.pdf'], [['Save As'], 'report.odt']]) {
            await writer.menu('File', ...menu)
            const save = await writer.waitForWindow({emit: false})
            await save.setValue({role: 'textbox'}, home + name); await save.pressKey('Return')
            await save.waitFor({role: 'textbox'}, {gone: true}).catch(() => {})
        }");
    assert_eq!(bot.value("text"), "Sales grew well too\nSales grew well");
    unzipped(&desktop, "report.odt", "content.xml")
        .has("Sales <text:span text:style-name=\"T1\">grew</text:span> well<")
        .has("font-weight=\"bold\"");
    assert!(fs::read(desktop.setup.path("report.pdf")).unwrap().starts_with(b"%PDF"));
}

#[test]
fn a_file_is_renamed_through_its_context_menu() {
    let (desktop, mut bot) = start();
    let folder = folder_with(&desktop, ["a.txt", "b.txt"].map(String::from));
    bot.ok("let files = await cua.open('~/inbox', {app: 'Thunar'})")
        .has("view of icons")
        .lacks("Empty Trash");
    bot.ok("await files.pressKey('mod+2'); let [b] = await files.waitFor({label: 'b.txt'})
        await files.click({label: 'a.txt'}); await files.getAXState(); await files.click(b, {mouseButton: 'right'})
        await files.click({text: 'Rename'})
        let rename = await files.waitForWindow()
        await rename.setValue({role: 'textbox'}, 'c.txt'); await rename.click({role: 'button', label: 'Rename'})
        await files.waitFor({label: 'c.txt'})");
    assert_eq!(
        ["a.txt", "b.txt", "c.txt"].map(|name| folder.join(name).exists()),
        [true, false, true]
    );
    let table = bot.value("files.getTable({limit: 1})");
    assert_eq!(
        json!([table["columns"][0], table["rows"][0][0], table["total"]]),
        json!(["Name", "a.txt", 2])
    );
    bot.ok("await files.setFrame({x: 40, width: 700})").has("confirmed");
    assert_eq!(bot.value("cua.listWindows()")["windows"][0]["bounds"]["width"], 700.0);
    bot.ok("await files.close()").has("confirmed");
    assert_eq!(bot.value("cua.listWindows()")["windows"], json!([]));
}

#[test]
fn a_huge_list_is_passed_over_and_every_search_says_so() {
    let (desktop, mut bot) = start();
    folder_with(&desktop, (0..5000).map(|n| format!("f{n:04}.txt")));
    bot.ok("let files = await cua.open('~/inbox', {app: 'Thunar'}); await files.waitFor({text: 'bytes'}, {timeoutMs: 20000})");
    bot.ok("await files.find({label: 'f4500.txt'})").has("view of icons");
    bot.ok("await files.pressKey('mod+2'); await files.waitFor({label: 'Details view'}, {timeoutMs: 40000})");
    bot.ok("await files.find({label: 'f4500.txt'})").has("too long to read");
    bot.err("await files.click({label: 'f4500.txt'})").has("partial").lacks("Did you mean");
    bot.ok("await files.typeText('f4500'); await files.waitFor({text: 'f4500.txt'}); await files.find({label: 'File'})");
    assert_eq!(bot.value("files.find({role: 'menu', label: 'File'})").as_array().unwrap().len(), 1);
}

#[test]
fn one_line_of_a_long_file_changes_and_no_other_byte() {
    let (desktop, mut bot) = start();
    let (path, saved) = (desktop.setup.path("long.txt"), |path: &Path, text: &str| {
        within(5.0, "the file is as it should be", || fs::read_to_string(path).unwrap() == text)
    });
    let text = long_note(&path).replace("377 is grey", "377 is blue");
    bot.ok("let note = await cua.open('~/long.txt', {app: 'Mousepad'})
        await note.selectText({role: 'textbox'}, 'grey', {prefix: 'item 377 is '})
        await note.typeText('blue'); await note.pressKey('mod+s')")
        .has("truncated");
    saved(&path, &text);
    bot.ok("let [area] = await note.find({role: 'textbox'})");
    for edit in ["replace('line 1:', '')", "toUpperCase()", "slice(500, 900)"] {
        bot.err(&format!("await note.setValue(area, area.value.{edit})")).has("getText()");
    }
    bot.ok("await note.setValue(area, (await note.getText()).replace('line 1:', 'é:')); await note.pressKey('mod+s')");
    saved(&path, &text.replace("line 1:", "é:"));
    bot.err("await note.setValue(area, area.value)").has("more than was read");
    bot.err("await note.selectText(area, 'purple')").has("not in");
    // The last line is now one that the start has too.
    bot.ok("await note.setValue(area, (await note.getText()) + 'grey'); await note.getText()");
    bot.err("await note.setValue(area, area.value)").has("more than was read");
    assert_eq!(bot.value("cua.clipboard.readText()"), "mine");

    bot.ok("await (await cua.createBrowserTab('data:text/html,<input type=password>')).setValue({role: 'textbox'}, 'item 399 is')");
    bot.ok("await note.getText()").has("has a secret");
    bot.err("await note.getText()").has("works by copying");
}

#[test]
fn what_is_hidden_is_not_offered() {
    let (desktop, mut bot) = start();
    for name in ["one.txt", "two.txt"] {
        fs::write(desktop.setup.path(name), name).unwrap();
    }
    bot.ok("await cua.open('~/one.txt', {app: 'Mousepad'}); let note = await cua.open('~/two.txt', {app: 'Mousepad'})");
    assert_eq!(
        bot.value("(await note.find({role: 'textbox'})).map((it) => it.value)"),
        json!(["two.txt"])
    );
    bot.ok("await note.menu('File', 'Save As'); let save = await note.waitForWindow()");
    assert_eq!(
        bot.value("(await save.find({role: 'textbox'})).map((it) => it.value)"),
        json!(["two.txt"])
    );
    bot.err("await save.waitForWindow({timeoutMs: 200})").has("No window opened");
    // The dialog doesn't make its app ambiguous.
    bot.ok("await cua.getApp('Mousepad')").has("two.txt - Mousepad");
}

#[test]
fn a_terminal_takes_a_paste_and_gives_its_text() {
    let (desktop, mut bot) = start();
    let mut terminal = desktop.setup.program("xfce4-terminal");
    let _terminal = Owned(terminal.args(["--disable-server", "-x", "sh"]).spawn().unwrap());
    within(20.0, "it is open", || bot.value("cua.listWindows()")["windows"] != json!([]));
    bot.ok("let shell = await cua.getApp('xfce4-terminal'); await shell.paste('echo $((6 * 7)) | tee out\\n')")
        .has("the terminal's text");
    within(5.0, "it has run", || desktop.setup.path("out").exists());
    bot.value("shell.getText()").to_string().has("\\n42\\n");
}

#[test]
fn an_app_with_no_tree_takes_keys_as_keys_and_a_drag_along_a_path() {
    let (desktop, mut bot) = start();
    let record = desktop.setup.path("record");
    let mut command = desktop.setup.program("/usr/bin/python3");
    command.arg(checkout("tests/fixtures/pad.py")).stdout(File::create(&record).unwrap());
    let _pad = Owned(command.spawn().unwrap());
    within(20.0, "it is open", || bot.value("cua.listWindows()")["windows"] != json!([]));
    bot.ok("let pad = await cua.getApp('Tk', {mode: 'visual', activate: true})")
        .has("Screenshot of 300x")
        .lacks("Degraded");
    bot.ok("await pad.typeText('A name of more than 24 letters\\tRome\\n', {at: [150, 210]})
        await pad.drag([10, 10], [20, 20], {via: [[90, 10]]}); await pad.drag([30, 30], [40, 40], {key: 'shift'})
        await pad.getScreenshot({clip: {x: 100, y: 50, width: 40, height: 40}}); await pad.hover([7, 8])")
        .has("Screenshot of 40x40");
    bot.err("await pad.click([41, 8])").has("outside the 40x40");
    pause(200);
    let events = fs::read_to_string(record).unwrap();
    events
        .has("['A name of more than 24 letters', 'Rome']")
        .has("Motion 90 10")
        .has("ButtonRelease 20 20 0");
    events.has("ButtonRelease 40 40 1").has("Motion 107 58");
}

#[test]
fn a_screenshot_has_no_cursor_and_nothing_of_another_window() {
    let desktop = Desktop::new(RECENT);
    let (_form, mut bot) = (desktop.form(0), bot_on_form(&desktop.setup));
    let mut picture = |code: &str| {
        let result = bot.js_within(30_000, code).result;
        let image =
            result["content"].as_array().unwrap().iter().find_map(|block| block["data"].as_str());
        let bytes = base64::engine::general_purpose::STANDARD.decode(image.expect("a screenshot"));
        raster::load_from_memory(&bytes.unwrap()).unwrap().into_rgb8()
    };
    let count =
        |picture: &raster::RgbImage, colour| picture.pixels().filter(|it| it.0 == colour).count();
    let clicked = picture("await app.click('Subscribe'); await app.getScreenshot()");
    assert!(count(&clicked, [0, 0, 0]) < 200 && count(&clicked, [255, 221, 0]) == 0);
    let button = picture("await app.getScreenshot({numbered: true, clip: {label: 'Submit'}})");
    assert!(button.height() < 50 && button.get_pixel(0, 0).0 == [255, 221, 0]);

    let cover = desktop.form(0);
    let cover = format!("let cover = (await cua.listWindows()).windows.find((it) => it.pid == {})
        await (await cua.getWindow(cover.pid, cover.window_id)).setFrame({{x: 0, y: 0, width: 1600, height: 1000}})", cover.process.0.id());
    let covered = picture(&format!("{cover}; await app.getScreenshot()"));
    assert!(count(&covered, [0, 0, 0]) > covered.pixels().len() * 9 / 10);
    bot.ok("await app.getScreenshot({emit: false})").has("activate()");
    bot.ok("await app.activate(); await app.getScreenshot()").lacks("black");
    bot.err("await app.drag([9, 9], [9, 50], {via: [[50, 50]]})").has("straight line");
}

#[test]
fn a_long_password_typed_into_keepassxc_stays_off_the_clipboard() {
    let (desktop, _) = start();
    let password = "made-up-long-master-password-0123456789";
    let creating = format!(
        "printf '%s\\n' {password} {password} | keepassxc-cli db-create -q -p -t 100 vault.kdbx"
    );
    assert!(desktop.setup.program("sh").args(["-c", &creating]).status().unwrap().success());
    let mut bot = desktop.setup.clone().with("RUST_LOG", "debug").start();
    bot.ok(&format!("let vault = await cua.open('~/vault.kdbx', {{app: 'KeePassXC'}}); await vault.typeText('{password}\\n')"))
        .lacks("no effect")
        .lacks("lower case");
    within(20.0, "it is unlocked", || {
        !bot.value("cua.listWindows()").to_string().contains("Locked")
    });
    bot.log().lacks("clipboard_write");
}

#[test]
fn a_spreadsheet_with_no_cells_in_its_tree_is_read_and_saved_from_its_toolbar() {
    let (desktop, mut bot) = start();
    fs::write(desktop.setup.path("fruit.csv"), "pears,1\nplums,2\n").unwrap();
    bot.ok("let sheet = await cua.open('~/fruit.csv', {app: 'gnumeric'}); await sheet.pressKey('mod+shift+End'); await sheet.getText()")
        .has("text of the window's controls");
    assert_eq!(bot.value("sheet.getTable()")["rows"], json!([["pears", "1"], ["plums", "2"]]));
    // Pressed through accessibility, this button would leave the app unable to answer.
    bot.ok("await sheet.click({role: 'button', label: 'Open'}); await (await sheet.waitForWindow()).click({label: 'Cancel'})")
        .lacks("Degraded");
    bot.ok("await sheet.menu('File', 'Save As'); let save = await sheet.waitForWindow(); let [kind] = await save.find({text: '*.gnumeric'})");
    bot.err("await save.setValue(kind, 'xlsx')").has("no such entry").has("ISO/IEC 29500");
    bot.ok("await save.click(kind); await save.getAXState()");
    pause(1500);
    bot.ok("await save.click({role: 'menuitem', text: '29500'}); await save.click({role: 'button', label: 'Save'})");
    unzipped(&desktop, "fruit.xlsx", "xl/worksheets/sheet1.xml").has("<v>2</v>");
}

#[test]
fn a_field_in_a_grid_that_is_listed_backwards_has_its_own_caption() {
    let (desktop, mut bot) = start();
    let notebook = folder_with(&desktop, []);
    let _zim = Owned(
        desktop
            .setup
            .program("zim")
            .arg("--standalone")
            .arg(&notebook)
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    let home = "(await cua.listWindows()).windows.find((it) => it.title.startsWith('Home'))";
    within(20.0, "it is open", || !bot.value(home).is_null());
    bot.ok(&format!("let {{pid, window_id}} = {home}"));
    bot.ok("let zim = await cua.getWindow(pid, window_id); await zim.menu('File', 'New Page'); let page = await zim.waitForWindow()
        await page.setValue({label: 'Page Name:'}, 'Plan'); await page.click({label: 'OK'})")
        .lacks("AXTextField \"Page Template");
    within(10.0, "the page is there", || notebook.join("Plan.txt").exists());
}
