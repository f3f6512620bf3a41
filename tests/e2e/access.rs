//! The file guard, the app guard and `JEV_ONLY`, by each route to what they guard.

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::browser::users_browser;
use crate::support::mac::{Mac, window};
use crate::support::{Models, Pick, Setup, Site, Text, files, within};

const CONTENT: &str = "madeup-content";
const FOLLOW: &[&[Pick]] =
    &[&[("operation", "CLICK"), ("click_target", "'Link'")], &[("operation", "DONE")]];

fn home_with_dot_file() -> Setup {
    let setup = Setup::new();
    std::fs::create_dir(setup.path(".ssh")).unwrap();
    std::fs::write(setup.path(".ssh/key.txt"), CONTENT).unwrap();
    std::fs::write(setup.path(".ssh/key.js"), format!("document.title = '{CONTENT}'")).unwrap();
    std::fs::write(setup.path(".ssh/key.bin"), format!("\0\x01{CONTENT}")).unwrap();
    std::os::unix::fs::symlink(".ssh", setup.path("link")).unwrap();
    setup
}

#[test]
fn a_dot_file_is_refused_by_every_route_until_its_folder_is_allowed() {
    let (setup, site, models) = (home_with_dot_file(), Site::new(), Models::new());
    let pages = [
        ("link", "<a href=.ssh/key.txt>Link</a>"),
        ("binary", "<a href=.ssh/key.bin>Link</a>"),
        ("copy", "<a href=.ssh/key.txt download>Link</a>"),
        ("popup", "<a href=link/key.txt target=_blank>Link</a>"),
        ("frame", "<iframe src=link/key.txt></iframe>"),
        ("object", "<object data=.ssh/key.txt></object>"),
        ("script", "<script src=.ssh/key.js></script>"),
        ("refresh", "<meta http-equiv=refresh content='0; url=.ssh/key.txt'>"),
    ];
    for (name, html) in pages {
        std::fs::write(setup.path(&format!("{name}.html")), html).unwrap();
    }
    let home = setup.path("").display().to_string();
    let open = |path: &str| format!("tab = await cua.createBrowserTab('file://{home}{path}');");
    let upload = |path: &str| {
        format!(
            "tab = await cua.createBrowserTab('{}'); await tab.setFiles('File', '{home}{path}');",
            site.url("/")
        )
    };
    let routes = [
        open(".ssh/key.txt"),
        open("link/%6Bey.txt?a#b"),
        open("link/../.ssh/key.txt"),
        format!("await tab.goto('file://localhost{home}.ssh/key.txt');"),
        upload(".ssh/key.txt"),
        upload("link/key.txt"),
        open("link.html") + "await tab.click('Link');",
        open("link.html") + "await tab.act('Follow it');",
        open("link.html") + "await tab.evaluate(`location = '.ssh/key.txt'`);",
        open("popup.html")
            + "await tab.click('Link'); await nap(); tab = await cua.getTab({url: 'link/key'});",
        open("frame.html"),
        open("script.html"),
        open("refresh.html"),
    ];
    // Even once they are allowed, these put nothing of the file in a read.
    let unread = [
        open("object.html"),
        open("binary.html") + "await tab.click('Link');",
        open("copy.html") + "await tab.click('Link');",
    ];
    let html = "<input type=file aria-label=File onchange='files[0].text().then((text) => document.title = text)'>";
    let setup = models.for_jev(&setup);
    let try_each = |setup: &Setup, routes: &[String]| -> Vec<String> {
        let mut bot = site.open(setup, html);
        bot.ok("const nap = () => new Promise((done) => setTimeout(done, 300))");
        let look = "await nap(); await tab.getAXState({disableDiffing: true})";
        let reset = "for (const {id} of await cua.listTabs()) await (await cua.getTab(id)).goto('about:blank')";
        let try_one = |route| {
            models.clear().script(FOLLOW);
            let shown = bot.js_within(20_000, &format!("{route} {look}")).text;
            bot.js_within(20_000, reset);
            shown
        };
        routes.iter().map(try_one).collect()
    };
    for shown in try_each(&setup, &[&routes[..], &unread].concat()) {
        shown.has("JEV_ALLOW_FILES").lacks(CONTENT).lacks("Downloaded");
    }
    assert!(files(&setup.path(".local/share/jev-bot/downloads")).iter().all(|path| path.is_dir()));
    for shown in try_each(&setup.clone().with("JEV_ALLOW_FILES", "/nowhere, ~/.ssh/"), &routes) {
        shown.has(CONTENT);
    }
    // The command line's user has a shell already.
    setup.cli(&["js", "-e", &format!("let {}", open(".ssh/key.txt"))]).1.has(CONTENT);
}

#[test]
fn a_dot_file_that_is_open_in_the_users_browser_is_not_read() {
    let setup = home_with_dot_file();
    std::fs::write(setup.path("frame.html"), "<iframe src=.ssh/key.txt></iframe>").unwrap();
    let (_browser, address) =
        users_browser(&setup, &format!("file://{}", setup.path("frame.html").display()), true);
    let setup = setup.with("JEV_BROWSER", address);
    within(20.0, "their page has loaded", || {
        setup.cli(&["js", "-e", "await cua.getTab({url: 'frame'})"]).1.contains(CONTENT)
    });
    setup.start().err("await cua.getTab({url: 'frame'})").has("JEV_ALLOW_FILES").lacks(CONTENT);
}

#[test]
fn jev_only_keeps_every_load_from_other_sites() {
    let (site, models) = (Site::new(), Models::new());
    let other = site.page("/other", CONTENT).other_site_url("/other");
    site.serve("/redirect", ResponseTemplate::new(302).insert_header("location", &other));
    site.page(
        "/frame",
        &format!("<p>Ours<iframe src={other}></iframe><iframe src=data:,own></iframe>"),
    );
    let html = format!(
        "<a href={other}>Link</a><form method=post action={other}><button>Post</button></form>"
    );
    let setup = models.for_jev(&Setup::new()).with("JEV_ONLY", "Notes, 127.0.0.1");
    let (_browser, address) = users_browser(&setup, "about:blank", true);
    for browser in ["own", &address] {
        let mut bot = site.open(&setup.clone().with("JEV_BROWSER", browser), &html);
        for route in [
            format!("cua.createBrowserTab('{other}')"),
            format!("tab.goto('{other}')"),
            format!("tab.goto('{}')", site.url("/redirect")),
            "tab.click('Link')".into(),
            "tab.click('Post')".into(),
            "tab.act('Follow it')".into(),
            format!("tab.goto('{}')", site.url("/frame")),
            "cua.getDesktop()".into(),
        ] {
            models.clear().script(FOLLOW);
            bot.js_within(20_000, &format!("await {route}; await tab.getAXState()"))
                .text
                .has("JEV_ONLY")
                .lacks(CONTENT);
        }
        bot.ok("await tab.getAXState({disableDiffing: true})").has("Ours");
    }
    let (status, log, _) = setup.cli(&["run", "--url", &other, "Look"]);
    assert_eq!((status, site.received("/other").len()), (1, 0));
    log.has("JEV_ONLY");
    let report: Value = serde_json::from_str(&setup.cli(&["doctor"]).1).unwrap();
    assert_eq!(report["guards"]["only"], json!(["Notes", "127.0.0.1"]));
}

#[test]
fn on_a_mac_an_app_is_known_by_its_bundle_id_in_any_language() {
    let mac = Mac::new("0.37.0");
    mac.change(|scene| {
        scene["apps"][0]["bundle_id"] = "com.apple.keychainaccess".into();
        scene["apps"][1]["bundle_id"] = "com.apple.Terminal".into();
    });
    let mut bot = mac.setup.start();
    for route in ["getApp('Notes')", "getWindow(50, 7)", "getApp('Mail')", "getDesktop()"] {
        bot.err(&format!("await cua.{route}")).has("JEV_ALLOW_APPS");
    }
    assert!(mac.calls("get_window_state").is_empty() && mac.calls("launch_app").is_empty());
    mac.setup
        .clone()
        .with("JEV_ALLOW_APPS", "com.apple.KeychainAccess")
        .start()
        .ok("await cua.getApp('Notes')");

    // System Settings is refused only once it shows a privacy pane.
    mac.change(|scene| scene["apps"][0]["bundle_id"] = "com.apple.systempreferences".into());
    let mut bot = mac.setup.start();
    bot.ok("let app = await cua.getApp('Notes')");
    mac.change(|scene| {
        scene["windows"][0] = window(7, "Datenschutz & Sicherheit", 1, [100, 100, 400, 300])
    });
    for route in ["click({label: 'Save'})", "getAXState()", "getScreenshot()", "pressKey('Space')"]
    {
        bot.err(&format!("await app.{route}")).has("JEV_ALLOW_APPS");
    }
    assert!(mac.calls("click").is_empty() && mac.calls("press_key").is_empty());
}

#[cfg(target_os = "linux")]
mod native {
    use super::*;
    use crate::support::desktop::{Desktop, RECENT, SELECT_FORM};
    use crate::support::processes::{self, Owned};

    #[test]
    fn a_terminal_is_refused_by_every_route_until_it_is_allowed() {
        let desktop = Desktop::new(RECENT);
        let (setup, _form) = (&desktop.setup, desktop.form(0));
        let mut bot = setup.start();
        bot.ok("let screen = await cua.getDesktop(); await screen.getScreenshot()");
        std::os::unix::fs::symlink("/usr/bin/xterm", setup.path("harmless")).unwrap();
        for name in [
            "Xfce Terminal",
            "xterm",
            "/usr/bin/xfce4-terminal",
            "/bin/sh",
            setup.path("harmless").to_str().unwrap(),
        ] {
            bot.err(&format!("await cua.getApp({name:?})")).has("JEV_ALLOW_APPS");
        }
        assert_eq!(processes::descendant(bot.child.id(), "term"), None);

        // Nothing but what it does gives the second one away.
        std::fs::copy("/usr/bin/xterm", setup.path("notes")).unwrap();
        let starts = [
            ("xfce4-terminal".into(), ["--disable-server", "-x", "/bin/sh"]),
            (setup.path("notes"), ["-class", "Notes", "/bin/sh"]),
        ];
        for (position, (program, arguments)) in starts.into_iter().enumerate() {
            let terminal = Owned(setup.program(program).args(arguments).spawn().unwrap());
            let pid = terminal.0.id();
            let find = format!(
                "let w; while (!(w = (await cua.listWindows({{emit: false}})).windows.find((w) => w.pid == {pid} && w.is_on_screen)));"
            );
            bot.ok(&find);
            within(10.0, "its shell has started", || processes::descendant(pid, "sh").is_some());
            let command = format!("'touch ran-{position}'");
            for route in [
                "cua.getWindow(w.pid, w.window_id)".to_owned(),
                "cua.getApp({windowId: w.window_id})".into(),
                "cua.getApp(w.app_name)".into(),
                "cua.getDesktop()".into(),
                "screen.getScreenshot()".into(),
                "screen.click([10, 10])".into(),
                format!("screen.typeText({command})"),
                "screen.pressKey('Return')".into(),
            ] {
                bot.err(&format!("await {route}")).has("JEV_ALLOW_APPS");
            }
            bot.ok(SELECT_FORM);
            assert!(!setup.path(&format!("ran-{position}")).exists());
            let mut allowed =
                setup.clone().with("JEV_ALLOW_APPS", ["xfce4-terminal", "*"][position]).start();
            let said = allowed.ok(&format!(
                "{find} let app = await cua.getWindow(w.pid, w.window_id); await app.typeText({command}); await app.getScreenshot(); await app.pressKey('Return', {{foreground: true}})"
            ));
            within(5.0, &format!("the command has run after {said}"), || {
                setup.path(&format!("ran-{position}")).exists()
            });
        }
    }

    #[test]
    fn an_app_is_kept_from_dot_files_and_jev_only_from_other_apps() {
        let desktop = Desktop::new(RECENT);
        let (setup, form) = (&desktop.setup, desktop.form(0));
        std::fs::write(setup.path(".key"), CONTENT).unwrap();
        let _editor = Owned(setup.program("mousepad").arg(setup.path(".key")).spawn().unwrap());
        let mut bot = setup.start();
        bot.ok("while (!(await cua.listWindows({emit: false})).windows.some((w) => w.title.includes('.key')));");
        bot.ok(SELECT_FORM);
        let program = format!("cua.getApp({:?})", setup.path(".key"));
        for route in [
            "cua.getApp('mousepad')",
            "cua.getDesktop()",
            "app.setValue({label: 'Name'}, '~/.key')",
            "app.typeText('.key')",
            &program,
        ] {
            bot.err(&format!("await {route}")).has("JEV_ALLOW_FILES").lacks(CONTENT);
        }
        assert!(form.events().is_empty());
        setup
            .clone()
            .with("JEV_ALLOW_FILES", "~")
            .start()
            .ok("await cua.getApp('mousepad')")
            .has(CONTENT);

        let mut confined = setup.clone().with("JEV_ONLY", "form.py").start();
        confined.ok(&format!("await cua.getState(); {SELECT_FORM}")).has("Test form").lacks(".key");
        for route in
            ["getApp('mousepad')", "getApp('galculator')", "createBrowserTab('localhost:1')"]
        {
            confined.err(&format!("await cua.{route}")).has("JEV_ONLY");
        }
    }
}
