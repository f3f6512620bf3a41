//! Launching, attaching, and surviving what can go wrong with a browser.

use std::process::Stdio;

use rustix::process::Signal;

use crate::support::processes::{self, Owned};
use crate::support::{Setup, Site, Text, within};

const BUTTON: &str = "<button onclick='report(`clicked`)'>Go</button>";

/// A browser that the user started, with debugging on and a tab of their own.
pub fn users_browser(setup: &Setup, url: &str, headless: bool) -> (Owned, String) {
    let (_, report, _) = setup.cli(&["doctor"]);
    let executable = serde_json::from_str::<serde_json::Value>(&report).unwrap()["browser"].take();
    let profile = setup.path(".config/chromium");
    let mut command = setup.program(executable.as_str().unwrap());
    command.args([
        "--remote-debugging-port=0",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
    ]);
    command
        .args(headless.then_some("--headless"))
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    let browser = Owned(
        command
            .arg(format!("--user-data-dir={}", profile.display()))
            .arg(url)
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    let port = || std::fs::read_to_string(profile.join("DevToolsActivePort")).unwrap_or_default();
    within(20.0, "the browser is listening", || port().contains('\n'));
    (browser, format!("127.0.0.1:{}", port().lines().next().unwrap()))
}

#[test]
fn the_users_browser_is_attached_to_and_never_closed() {
    let (setup, site) = (Setup::new().with("JEV_HEADLESS", "0"), Site::new());
    setup
        .clone()
        .with("JEV_BROWSER", "yours")
        .start()
        .err("await cua.listTabs()")
        .has("chrome://inspect");
    let (_browser, address) =
        users_browser(&setup, &site.page("/theirs", BUTTON).url("/theirs"), true);
    within(20.0, "their page has loaded", || !site.received("/theirs").is_empty());
    for choice in ["auto", "yours", &address] {
        let mut bot = setup.clone().with("JEV_BROWSER", choice).start();
        bot.ok("let tab = await cua.getTab({url: '/theirs'}); await tab.click({label: 'Go'}); await (await cua.createBrowserTab('about:blank')).close()");
        assert_eq!(processes::descendant(bot.child.id(), "--user-data-dir"), None);
    }
    assert_eq!(site.reports(), ["clicked"; 3]);
}

#[cfg(target_os = "linux")]
#[test]
fn reading_and_clicking_take_no_focus_and_a_choice_lights_up() {
    use crate::support::desktop::{Desktop, RECENT};
    let (desktop, site, models) =
        (Desktop::new(RECENT), Site::new(), crate::support::Models::new());
    let setup = models.for_jev(&desktop.setup).with("JEV_HEADLESS", "0");
    site.page("/", "<button onclick='report(this.getAnimations().length)'>Go</button>")
        .page("/theirs", "<title>Theirs</title>");
    let _browser = users_browser(&setup, &site.url("/theirs"), false);
    let xdotool = |args: &[&str]| {
        String::from_utf8(setup.program("xdotool").args(args).output().unwrap().stdout).unwrap()
    };
    within(20.0, "their window is open", || {
        xdotool(&["getactivewindow", "getwindowname"]).starts_with("Theirs")
    });
    let _form = desktop.form(0);
    let mut bot = setup.start();
    models.script(&[&[("click_target", "'Go'")]]);
    bot.ok(&format!("let tab = await cua.createBrowserTab('{}'); await tab.getAXStateAndScreenshot(); await tab.click(1); await tab.click('the only control')", site.url("/")));
    assert_eq!(site.reports(), ["0", "1"]);
    assert_eq!(xdotool(&["getactivewindow", "getwindowname"]), "Test form\n");
    xdotool(&["search", "--name", "Theirs", "getwindowname"]).has("Theirs");
}

#[test]
fn the_profile_persists_and_a_second_server_gets_a_temporary_one() {
    let (setup, site) = (Setup::new(), Site::new());
    let html =
        "<script>report(localStorage.visits = Number(localStorage.visits ?? 0) + 1)</script>";
    drop(site.open(&setup, html));
    let first = site.open(&setup, html);
    setup
        .start()
        .ok(&format!("await cua.createBrowserTab('{}')", site.url("/")))
        .has("temporary profile");
    assert_eq!(site.reports(), ["1", "2", "1"]);
    let browser = processes::descendants(first.child.id())
        .into_iter()
        .find(|process| process.command.contains("--user-data-dir"))
        .unwrap();
    browser.command.has("--remote-debugging-pipe").lacks("--remote-debugging-port");
}

#[test]
fn each_failure_is_named_and_the_session_goes_on() {
    let site = Site::new();
    let mut bot = site.open(&Setup::new(), BUTTON);
    let reopen =
        format!("tab = await cua.createBrowserTab('{}'); await tab.click('Go')", site.url("/"));
    let closed_port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    bot.err(&format!("await tab.goto('{closed_port}')")).has("ERR_CONNECTION_REFUSED");
    bot.ok("await tab.getAXState()").has("failed to load");
    bot.ok(&format!("await tab.goto('{}'); await tab.click('Go')", site.url("/")));

    let renderers = processes::descendants(bot.child.id())
        .into_iter()
        .filter(|process| process.command.contains("--type=renderer"));
    renderers.for_each(|renderer| processes::signal(renderer.pid, Signal::KILL));
    bot.err("await tab.getAXState()").has("crashed");
    bot.ok("await tab.reload(); await tab.click('Go')");

    bot.err("await tab.close(); await tab.getAXState()").has("[closed]");
    bot.ok(&reopen);
    processes::signal(
        processes::descendant(bot.child.id(), "--remote-debugging-pipe").unwrap(),
        Signal::KILL,
    );
    bot.err("await tab.getAXState()").has("[closed]");
    bot.ok(&reopen);
    assert_eq!(site.reports(), ["clicked"; 4]);
    Setup::new()
        .with("CHROME_PATH", "false")
        .start()
        .err("await cua.createBrowserTab('about:blank')")
        .has("did not start");
}

#[test]
fn a_password_reaches_no_file_and_autofill_keeps_nothing() {
    let (setup, site) = (Setup::new(), Site::new());
    let password = format!("pw-{}-{}", std::process::id(), jiff::Timestamp::now().as_nanosecond());
    let [stamp, planted] = ["stamp", "planted"].map(|name| setup.path(name));
    std::fs::write(&stamp, "").unwrap();
    let mut bot = site.page("/in", "Welcome").open(
        &setup.clone().with("RUST_LOG", "trace"),
        "<form method=post action=/in><input name=u aria-label=User><input type=password aria-label=Key name=p><button>Go</button></form>",
    );
    bot.ok(&format!(
        "await tab.setValue('User', 'ada-typed'); await tab.setValue('Key', '{password}'); await tab.click('Go'); await tab.getAXState()"
    ));
    assert_eq!(site.received("/in"), [format!("u=ada-typed&p={password}")]);
    drop(bot);
    let autofill = std::fs::read(setup.path(".local/share/jev-bot/profile/Default/Web Data"));
    String::from_utf8_lossy(&autofill.unwrap()).into_owned().lacks("ada-typed");

    // The home folder is in there, and so is whatever a process with no environment writes.
    std::fs::write(&planted, &password).unwrap();
    let mut search = setup.program("find");
    search.arg(std::env::temp_dir()).args(["-type", "f", "-newer"]).arg(&stamp);
    let found = search.args(["-exec", "grep", "-lF", &password, "{}", "+"]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&found.stdout).trim(), planted.to_str().unwrap());
}

#[test]
fn a_hung_tab_can_be_selected_and_closed() {
    let site = Site::new();
    let url = site.page("/spin", "<button onclick='for (;;);'>Spin</button>").url("/spin");
    let mut bot = site.open(&Setup::new(), BUTTON);
    // With a selector the call times out and clears its handle, and with a label it keeps it.
    for target in ["{label: 'Spin'}", "'Spin'"] {
        let spin = format!("await (await cua.createBrowserTab('{url}')).click({target})");
        bot.js_within(2500, &spin).text.has("UNKNOWN");
        let closed = bot.js_within(15_000, "await (await cua.getTab({url: '/spin'})).close()");
        closed.text.has("not answering").lacks("The call failed");
        bot.ok("await cua.listTabs()").lacks("/spin");
    }
}

#[test]
fn a_profile_keeps_the_saved_tabs_that_it_had() {
    let (setup, site) = (Setup::new(), Site::new());
    let saved = setup.path(".local/share/jev-bot/profile/Default/Sessions");
    std::fs::create_dir_all(&saved).unwrap();
    std::fs::write(saved.join("Tabs_1"), "earlier").unwrap();
    // The first server has no chance to put anything back.
    let mut killed = site.open(&setup, BUTTON);
    let browser = processes::descendants(killed.child.id());
    killed.child.kill().unwrap();
    within(10.0, "its browser has ended", || !processes::any_alive(&browser));
    drop(site.open(&setup, BUTTON));
    assert_eq!(crate::support::files(&saved), [saved.join("Tabs_1")]);
    assert_eq!(std::fs::read_to_string(saved.join("Tabs_1")).unwrap(), "earlier");
}
