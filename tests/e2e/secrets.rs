//! No secret gets out, and masking harms nothing.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::run::{latest_run, result};
use crate::support::dice::Dice;
use crate::support::{BINARY, Models, Pick, Setup, Site, Text, answer, files, processes, within};

const MASK: &str = "••••••";
/// The pages write this before the secret wherever they show it, so that even a secret such as "a"
/// can be looked for.
const MARK: &str = "ZQ-";
const COMMON_WORDS: &str =
    "pass|done|admin|home|true|button|status|passed|version|report|2027|sent|Password|runs|the|1";
const LOGIN: &str = "<input type=password aria-label=Kxj id=p><p id=echo></p>
    <form action=/hop accept-charset=ISO-8859-1><input type=hidden name=x></form>
    <script>const marked = () => 'Z' + `Q-${p.value}-QZ`</script>
    <button onclick='p.type = `text`; echo.innerText = document.title = marked()'>Wvx</button>
    <button onclick='report(p.value); window.name = marked()
        if (p.value.length % 2) location = `/hop?x=${marked()}#${marked()}`
        else document.forms[0].x.value = marked(), document.forms[0].submit()'>Jqz</button>";
const HOP: &str =
    "<script>location.replace('/home?next=' + encodeURIComponent(location.href))</script>";
const HOME: &str = "<h1>Yzw</h1><script>
    const marked = window.name, letters = [...marked.slice(0, -3)]
    const add = (tag, properties) => document.body.append(Object.assign(document.createElement(tag), properties))
    if (letters.length > 9) add('p', {innerText: letters.slice(0, -2).join('') + '…'})
    for (const limit of [80, 120, 200, 300, 400]) {
        const text = 'x'.repeat(limit - 11) + ' ' + marked
        add('li', {innerText: text})
        for (const label of [text, 'Row']) document.body.lastChild.append(Object.assign(document.createElement('button'), {innerText: label}))
    }
    add('textarea', {value: marked})
    document.title = 'y'.repeat(70) + ' ' + marked
    </script>";

fn generated_secrets() -> Vec<String> {
    let alphabets = [
        "abcdefghijklmnopqrstuvwxyz",
        "aB3dE5gH7jK9",
        "0123456789",
        "ab cd ef gh",
        "aZ !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~",
        "äöüßéèñçøå a1",
        "абвгдежзик 12",
        "密码安全登录パスワード비밀",
        "كلمةسرية😀🔑a",
    ];
    let (mut dice, mut secrets) =
        (Dice::new(13), BTreeSet::from_iter(COMMON_WORDS.split('|').map(String::from)));
    while secrets.len() < 200 {
        let letters: Vec<_> =
            alphabets[dice.below(alphabets.len() as u64) as usize].chars().collect();
        let length = [1, 2, 3, 4, 6, 9, 14, 22, 40][dice.below(9) as usize];
        let secret: String =
            (0..length).map(|_| letters[dice.below(letters.len() as u64) as usize]).collect();
        // One that is part of the mark would hide the mark too.
        if secret.trim() == secret && !MARK.contains(&secret) {
            secrets.insert(secret);
        }
    }
    secrets.into_iter().collect()
}

/// Each mark must be followed by the mask, or by no more than the three bytes that a cut may leave.
#[track_caller]
fn assert_masked(text: &str, source: &str) -> usize {
    let after_marks = text.split(MARK).skip(1);
    let check = |rest: &str| {
        let start: String = rest.chars().take(12).collect();
        let is_cut = start.find('…').is_some_and(|at| at <= 8) && !start.contains("QZ");
        let is_cut_silently = start.find('"').is_some_and(|at| at <= 3) && !start.contains("QZ");
        assert!(rest.starts_with('•') || is_cut || is_cut_silently, "{source} has {MARK}{start}");
    };
    after_marks.map(check).count()
}

#[track_caller]
fn assert_no_file_has_a_mark(setup: &Setup) {
    let in_utf16: String = MARK.chars().flat_map(|c| [c, '\0']).collect();
    for path in files(&setup.path("")) {
        let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap_or_default()).into_owned();
        // Three bytes turn up by chance in a picture, and in the browser's own large files.
        match path.extension().and_then(|ending| ending.to_str()) {
            Some("png") => {}
            Some("json" | "jsonl" | "html") => _ = assert_masked(&text, path.to_str().unwrap()),
            _ => assert!(!text.contains("-QZ") || !text.contains(MARK), "{path:?}"),
        }
        assert!(!text.contains(&in_utf16), "{path:?}");
    }
}

fn login_site() -> (Site, Models) {
    let (site, models) = (Site::new(), Models::new());
    site.page("/", LOGIN).page("/hop", HOP).page("/home", HOME);
    models.jev(|request| {
        let picks: &[Pick] = match request["state"]["recent_actions"].as_array().map(Vec::len) {
            Some(0) => &[("operation", "TYPE"), ("field_for_0", "'Kxj'")],
            Some(1) => &[("operation", "CLICK"), ("click_target", "'Wvx'")],
            Some(2) => &[("operation", "CLICK"), ("click_target", "'Jqz'")],
            _ => &[("operation", "DONE"), ("verdict", "passed")],
        };
        ResponseTemplate::new(200).set_body_json(answer(request, picks))
    });
    (site, models)
}

/// Logs in with every secret, and gives each server a few, so that one does not hide the others.
fn log_in_through_mcp(code: impl Fn(&Value) -> String, expected: &str) {
    let ((site, models), secrets) = (login_site(), generated_secrets());
    for group in secrets.chunks(10) {
        let setup = models.for_jev(&Setup::new()).with("RUST_LOG", "trace").with("JEV_DEBUG", "1");
        let mut command = setup.program(BINARY);
        command.args(["--trace", "traces"]);
        let mut bot = setup.start_command(command);
        for secret in group {
            let shown = bot.ok(&format!(
                "let tab = await cua.createBrowserTab('{}'); {}
                console.log(await tab.url(), await tab.title(), await tab.find({{}}), await cua.listTabs())
                console.log(await tab.evaluate('[document.querySelector(`textarea`).value, location.href]')); await tab.close()",
                site.url("/"),
                code(&json!(secret))
            ));
            assert!(assert_masked(shown.has(expected), secret) > 8, "{shown}");
        }
        assert_masked(&bot.log(), "the log");
        drop(bot);
        assert_no_file_has_a_mark(&setup);
    }
    assert_masked(&models.transcript(), "a request");
    assert_eq!(site.reports(), secrets);
}

#[test]
fn generated_secrets_stay_out_of_what_a_script_shows() {
    let code = |secret: &Value| {
        format!(
            "await tab.setValue('Kxj', {secret}); await tab.click('Wvx'); await tab.getAXState()
            await tab.click('Jqz'); await tab.waitFor({{label: 'Yzw'}}); await tab.getAXState()"
        )
    };
    log_in_through_mcp(code, ": confirmed");
}

#[test]
fn generated_secrets_stay_out_of_what_act_asks_and_records() {
    let code = |secret: &Value| {
        format!(
            "console.log('Result:', (await tab.act('Log in', {{secrets: {{key: {secret}}}}})).status)"
        )
    };
    log_in_through_mcp(code, " done");
}

#[test]
fn generated_secrets_stay_out_of_a_run_and_leave_its_result_whole() {
    let ((site, models), mut secrets) = (login_site(), generated_secrets());
    // Each run starts a browser, so besides the common words, a fifth will do.
    let mut position = 0;
    secrets.retain(|secret| {
        position += 1;
        position % 5 == 0 || COMMON_WORDS.split('|').any(|word| word == secret)
    });
    for secret in &secrets {
        let setup = models.for_jev(&Setup::new()).with("WORD", secret).with("RUST_LOG", "trace");
        let flags =
            ["--secret-env", "WORD", "--json", "--trace", "steps.json", "--expect-text", "Yzw"];
        let (status, json, log) =
            setup.cli(&[&["run", "--url", &site.url("/"), "Log in"], &flags[..]].concat());
        let printed: Value = serde_json::from_str(&json).unwrap();
        let outcome = [
            &printed["status"],
            &printed["evaluation"]["verdict"],
            &printed["commands"][0]["steps"][0]["receipt"]["effect"],
        ];
        assert_eq!(
            (status, json!(outcome)),
            (0, json!(["verified", "passed", "confirmed"])),
            "{secret}"
        );
        assert_eq!(printed, result(&setup));
        assert_eq!(
            printed["report"],
            json!(latest_run(&setup).canonicalize().unwrap().join("report.html"))
        );
        assert!(!latest_run(&setup).join("final.png").exists(), "{secret}");
        assert_masked(&format!("{json}{log}"), secret);
        assert_no_file_has_a_mark(&setup);
    }
    assert!(assert_masked(&models.transcript(), "a request") > secrets.len());
    assert_eq!(site.reports(), secrets);
}

#[test]
fn a_secret_is_known_by_its_name_its_field_or_the_goal() {
    let (site, models) = (Site::new(), Models::new());
    let html = "<input aria-label=User><input type=password aria-label='Magic word *' oninput=report(value)>
        <input aria-label=Code oninput=report(value)>";
    let mut bot = site.open(&models.for_jev(&Setup::new()), html);
    let table = [
        ("'Log in', {values: {Passwort: 'madeup-a1'}}", "'Magic word"),
        ("'Log in', {values: {'magic word': 'madeup-b2'}}", "'Magic word"),
        ("'Log in as ada with the password madeup-c3.'", "'Magic word"),
        ("'Log in', {values: {totp: 'madeup-d4'}}", "'Code'"),
    ];
    for (arguments, field) in table {
        models
            .clear()
            .script(&[&[("operation", "TYPE"), ("field_for_0", field)], &[("operation", "DONE")]]);
        bot.ok(&format!("await tab.act({arguments})")).has("done").lacks("madeup");
        models.transcript().lacks("madeup");
    }
    assert_eq!(site.reports(), ["madeup-a1", "madeup-b2", "madeup-c3", "madeup-d4"]);
}

#[test]
fn a_password_that_was_there_before_us_is_masked_when_it_shows() {
    let html = "<div id=box><input type=password aria-label=Key value=madeup-e5></div>
        <button onclick='box.innerHTML = `<p>It is madeup-e5<p><input aria-label=Other value=madeup-e5>`'>Show</button>
        <input aria-label='Current password' value=madeup-f6><input aria-label='Password hint' value=pet>";
    let mut bot = Site::new().open(&Setup::new(), html);
    bot.ok("await tab.click('Show'); await tab.getAXState({disableDiffing: true})")
        .has("It is •")
        .has("\"pet\"")
        .lacks("madeup");
}

#[test]
fn a_password_is_masked_before_any_read_and_in_the_name_of_a_download() {
    let site = Site::new();
    site.page("/filled", "<input type=password id=p value=sunshine><a href=data:,x download=copy-sunshine.txt>Get</a>");
    let mut bot = site
        .open(&Setup::new(), "<select aria-label=Card><option><option>Visa ••••••••4242</select>");
    bot.ok("await tab.setValue({label: 'Card'}, 'Visa ••••••••4242')").has("confirmed");
    let code = format!(
        "await tab.goto('{}'); console.log(await tab.evaluate('p.value')); await tab.download('Get')",
        site.url("/filled")
    );
    bot.ok(&code).has("Downloaded").lacks("sunshine");
    bot.err(
        "await tab.evaluate(`p.type = 'text'`); await tab.pressKey({role: 'textbox'}, 'mod+c')",
    )
    .has("secret on the clipboard");
    bot.err("await cua.clipboard.writeText('ada / sunshine')").has("secret on the clipboard");
}

#[test]
fn a_value_that_turned_out_to_be_a_secret_stays_one_for_the_whole_run() {
    let (site, models) = (Site::new(), Models::new());
    let html = "<input type=password aria-label=Zugang><input aria-label=Comment oninput=report(value)><button onclick='document.querySelector(`input`).remove()'>Go</button>";
    let comment: &[Pick] =
        &[("operation", "TYPE"), ("field_for_0", "'Comment'"), ("type_target", "'Comment'")];
    models.script(&[
        &[("operation", "CLICK"), ("click_target", "'Go'")],
        &[("operation", "DONE")],
        comment,
    ]);
    let arguments = [
        "run",
        "--url",
        &site.page("/", html).url("/"),
        r#"["One", "Two"]"#,
        "--value",
        "Zugang=madeup-h8",
    ];
    models.for_jev(&Setup::new()).cli(&arguments).1.has("2/2");
    models.transcript().lacks("madeup");
    assert!(site.reports().is_empty());
}

#[test]
fn no_screenshot_is_kept_of_a_secret_that_a_read_leaves_out() {
    let (site, models) = (Site::new(), Models::new());
    let setup = models.script(&[&[("operation", "DONE")]]).for_jev(&Setup::new());
    site.page("/inner", "<p aria-hidden=true>madeup-g7");
    let framed =
        format!("<iframe aria-hidden=true src={}></iframe>", site.other_site_url("/inner"));
    let table = [
        (
            "<p>madeup-g7<dialog id=d><button>OK</button></dialog><script>d.showModal()</script>",
            false,
        ),
        ("<button aria-label=Copy>made<b>up-g7</b></button>", false),
        ("<input aria-label=Name placeholder=madeup-g7>", false),
        ("<input aria-hidden=true value=madeup-g7>", false),
        ("<style>p::after { content: 'madeup-g7' }</style><p>", false),
        (&framed, false),
        (
            "<input type=password value=madeup-g7><input type=hidden value=madeup-g7><p hidden>madeup-g7</p>",
            true,
        ),
    ];
    for (position, (html, is_taken)) in table.into_iter().enumerate() {
        let path = format!("/{position}");
        let url = site.page(&path, &format!("<h1>Home</h1>{html}")).url(&path);
        assert_eq!(setup.cli(&["run", "--url", &url, "Look", "--secret", "madeup-g7"]).0, 0);
        assert_eq!(latest_run(&setup).join("final.png").exists(), is_taken, "{html}");
    }
}

#[test]
fn the_mask_is_never_written_and_never_hides_a_word_from_our_own_checks() {
    let (site, models) = (Site::new(), Models::new());
    let html = "<input type=password aria-label=Pin><textarea id=t aria-label=Notes>Call 555-1234</textarea>
        <p>Welcome admin</p><button onclick='report(`clicked`)'>Delete admin</button>";
    let mut bot = site.open(&models.for_jev(&Setup::new()), html);
    bot.ok("for (const text of ['1234', 'admin', 'Delete']) await tab.setValue('Pin', text)
        let [notes] = await tab.find({label: 'Notes'}), longer = notes.value + ' today'");
    for writing in [
        "tab.setValue(notes, longer)",
        "tab.paste(notes, longer)",
        "tab.evaluate((text) => t.value = text, longer)",
        "tab.goto('http://localhost:1/?q=' + encodeURIComponent(longer))",
        "cua.clipboard.writeText(longer)",
    ] {
        bot.err(&format!("await {writing}")).has(&format!("has {MASK}"));
    }
    bot.ok("await tab.typeText(notes, ' today')");
    assert_eq!(bot.value("tab.evaluate(`t.value == 'Call 555-12' + '34 today'`)"), true);
    bot.err("await cua.clipboard.writeText('1234')").has("secret on the clipboard");
    bot.err("await tab.setValue(notes, '1234'); await tab.pressKey('mod+a'); await tab.pressKey('mod+c')").has("secret on the clipboard");

    assert_eq!(
        bot.value("tab.act('Look', {expect: {text: 'Welcome admin'}})")["status"],
        "verified"
    );
    models.script(&[&[("operation", "CLICK"), ("click_target", "button")]]);
    assert_eq!(bot.value("tab.act('Tidy up')")["code"], "needs_confirmation");
    assert!(site.reports().is_empty());
    bot.ok("await tab.click('Delete admin'); await tab.click({text: /admin$/, role: 'button'}); await tab.click((await tab.find({role: 'button'}))[0])");
    assert_eq!(site.reports().len(), 3);
}

#[test]
fn a_secret_on_the_command_line_is_in_no_list_of_processes() {
    let (site, models) = (Site::new(), Models::new());
    models.jev(|_| ResponseTemplate::new(500).set_delay(std::time::Duration::from_secs(5)));
    let secret = format!("madeup-{}", std::process::id());
    let setup = models.for_jev(&Setup::new());
    let mut command = setup.program(BINARY);
    let url = site.page("/", "<p>Hello").url("/");
    command
        .args(["run", "--url", &url, "Look", "--secret", &secret])
        .stdout(std::process::Stdio::null());
    let run = processes::Owned(command.spawn().unwrap());
    within(20.0, "the run is under way", || !models.posts().is_empty());
    assert!(processes::state(run.0.id()).is_some() && processes::naming(&secret).is_empty());
}

#[cfg(target_os = "linux")]
mod native {
    use super::*;
    use crate::support::desktop::{Desktop, OLD, RECENT, SELECT_FORM, bot_on_form};
    use crate::support::pause;

    #[test]
    fn a_password_does_not_follow_the_focus_into_another_app() {
        let desktop = Desktop::new(RECENT);
        let (form, mut bot) = (desktop.form(0), bot_on_form(&desktop.setup));
        let other = desktop.form(0);
        let raise = || {
            let search = [
                "search",
                "--all",
                "--onlyvisible",
                "--pid",
                &other.process.0.id().to_string(),
                "--name",
                "Test form",
                "windowactivate",
            ];
            // The search fails when a window, such as the driver's cursor, closes under it.
            within(5.0, "the other form is raised", || {
                desktop.setup.program("xdotool").args(search).status().unwrap().success()
            });
        };
        let password = "madeup-pass-".repeat(25);
        for (position, delay) in [0, 100, 200, 300, 500].into_iter().enumerate() {
            let method = ["setValue", "typeText", "paste"][position % 3];
            let call = bot
                .begin(&format!("await app.{method}({{label: 'Password'}}, '{password}')"), 30_000);
            pause(delay);
            raise();
            bot.finish(call);
        }
        form.value("Password").has(&password);
        assert_eq!(other.all("change"), Vec::<Value>::new());

        // Text that is no secret does go as keys, and its receipt says when they may have strayed.
        bot.ok("await app.pressKey('Tab')");
        // Whether the other form gets the focus between two keys is a race, so it is run until it does.
        let strays = |_| {
            let call = bot.begin("await app.typeText('x'.repeat(400))", 30_000);
            let started = std::time::Instant::now();
            while other.all("change").is_empty() && started.elapsed().as_secs() < 5 {
                raise();
                pause(20);
            }
            let said = bot.finish(call).text;
            (!other.all("change").is_empty()).then_some(said)
        };
        (0..6).find_map(strays).expect("some keys have strayed").has("focus moved to another app");
    }

    #[test]
    fn a_secret_arrives_exactly_with_no_return_and_no_clipboard() {
        for version in [RECENT, OLD] {
            let desktop = Desktop::new(version);
            let (form, mut bot) =
                (desktop.form(0), bot_on_form(&desktop.setup.clone().with("RUST_LOG", "debug")));
            let long = "pä密😀 a long one, of the kind that is pasted";
            // The second round has another window of the app open.
            for opening in ["", "await app.click('Help'); await app.getAXState();"] {
                for secret in ["first-1", long] {
                    bot.ok(&format!(
                        "{opening} await app.setValue({{label: 'Password'}}, '{secret}')"
                    ));
                    assert_eq!(form.value("Password"), secret);
                }
            }
            bot.ok(&format!("await app.typeText({{label: 'Password'}}, '-é'); await app.paste({{label: 'City'}}, '{long}')"));
            assert_eq!(
                [form.value("Password"), form.value("City")],
                [format!("{long}-é"), long.into()]
            );
            bot.err(&format!("await app.pressKey('Tab'); await app.typeText('{long}')"))
                .has("Name its field");
            bot.ok(
                "await app.pressKey({label: 'Password'}, 'mod+a'); await app.typeText('second-2')",
            );
            assert_eq!(form.value("Password"), "second-2");
            assert!(form.all("return").is_empty());
            bot.log().lacks("clipboard_write");
        }
    }

    #[test]
    fn the_users_clipboard_outlasts_the_process_that_borrowed_it() {
        let desktop = Desktop::new(RECENT);
        let (form, setup) = (desktop.form(0), &desktop.setup);
        let copying = "printf mine | xclip -selection clipboard >/dev/null 2>&1";
        assert!(setup.program("sh").args(["-c", copying]).status().unwrap().success());
        setup.cli(&["js", "-e", &format!("{SELECT_FORM}; await app.paste('City', 'lent')")]);
        pause(300);
        let pasted = setup.program("xclip").args(["-o", "-selection", "clipboard"]).output();
        assert_eq!((form.value("City"), pasted.unwrap().stdout), ("lent".into(), b"mine".into()));
    }
}
