//! Every download is announced, and none of the user's is touched.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::thread::JoinHandle;

use wiremock::ResponseTemplate;

use crate::browser::users_browser;
use crate::run::result;
use crate::support::{Models, Setup, Site, Text, files, pause, within};

const LINKS: &str =
    "<a href=/file>Get</a> <a href=/file target=_blank>Beside</a> <button>Nothing</button>";

fn site() -> Site {
    let site = Site::new();
    let file = |name: &str| {
        let header = format!("attachment; filename={name}");
        ResponseTemplate::new(200)
            .set_body_raw(name, "text/plain")
            .insert_header("content-disposition", header)
    };
    site.serve("/file", file("ours.txt")).serve("/their-file", file("theirs.txt"));
    site
}

fn saved(setup: &Setup) -> Vec<PathBuf> {
    let folders = ["Downloads", ".local/share/jev-bot/downloads"].map(|name| setup.path(name));
    let all = folders.iter().filter(|folder| folder.exists()).flat_map(|folder| files(folder));
    all.filter(|path| path.is_file()).collect()
}

#[track_caller]
fn assert_announced(shown: &str) {
    let paths: Vec<_> = shown.lines().filter_map(|line| line.strip_prefix("Downloaded ")).collect();
    let [path] = paths[..] else { panic!("not one download in:\n{shown}") };
    assert_eq!(std::fs::read_to_string(path.trim_matches('"')).unwrap(), "ours.txt");
}

#[test]
fn a_download_is_announced_however_it_began_and_a_refused_one_is_not_saved() {
    let (setup, site, models) = (Setup::new(), site(), Models::new());
    let mut bot = site.open(&setup, LINKS);
    let file = site.url("/file");
    for refused in [format!("tab.goto('{file}')"), format!("cua.createBrowserTab('{file}')")] {
        bot.err(&format!("await {refused}")).has("not saved").lacks("Downloaded");
    }
    pause(500);
    assert_eq!(saved(&setup), Vec::<PathBuf>::new());
    for code in [
        "tab.click('Get')",
        "tab.download('Get')",
        "tab.download('Beside')",
        "tab.evaluate('document.links[0].click()')",
    ] {
        assert_announced(&bot.ok(&format!("await {code}; await tab.getAXState()")));
    }
    drop(bot);

    // These end their browser straight after the click.
    let script = format!("await (await cua.createBrowserTab('{}')).click('Get')", site.url("/"));
    assert_announced(&setup.cli(&["js", "-e", &script]).1);
    models
        .script(&[&[("operation", "CLICK"), ("click_target", "'Get'")], &[("operation", "DONE")]]);
    assert_announced(&models.for_jev(&setup).cli(&["run", "--url", &site.url("/"), "Get it"]).1);
    assert!(saved(&setup).contains(&result(&setup)["downloads"][0].as_str().unwrap().into()));
    assert_eq!(saved(&setup).len(), 6);
}

#[test]
fn another_tabs_download_is_left_to_the_user_under_its_own_name() {
    let (setup, site) = (Setup::new(), site());
    // Their page downloads once ours has been clicked, while we are waiting for a file.
    let theirs =
        "<script>new BroadcastChannel('a').onmessage = () => location = '/their-file'</script>";
    let (_browser, address) =
        users_browser(&setup, &site.page("/theirs", theirs).url("/theirs"), true);
    within(20.0, "their page has loaded", || !site.received("/theirs").is_empty());
    let html = format!(
        "{LINKS}<script>document.querySelector('button').onclick = () => new BroadcastChannel('a').postMessage(1)</script>"
    );
    let mut bot = site.open(&setup.clone().with("JEV_BROWSER", address), &html);
    bot.err("await tab.download('Nothing')").has("no download began").lacks("theirs");
    bot.err(&format!("await tab.goto('{}')", site.url("/file"))).has("not saved");
    assert_announced(&bot.ok("await tab.download('Get')"));
    assert_eq!(files(&setup.path("Downloads")), [setup.path("Downloads/theirs.txt")]);
    assert_announced(&bot.ok("await tab.click('Get'); await tab.getAXState()"));
    drop(bot);
    assert_eq!(std::fs::read_to_string(setup.path("Downloads/theirs.txt")).unwrap(), "theirs.txt");
}

#[test]
fn in_our_own_browser_too_a_download_that_is_not_ours_goes_to_the_users_folder() {
    let (setup, site) = (Setup::new(), site());
    std::fs::create_dir(setup.path("Downloads")).unwrap();
    std::fs::write(setup.path("Downloads/theirs.txt"), "earlier").unwrap();
    let mut bot =
        site.open(&setup, "<script>setTimeout(() => location = '/their-file', 1500)</script>");
    // With its handle gone, the tab is no longer ours.
    bot.reset();
    let copy = setup.path("Downloads/theirs (1).txt");
    within(10.0, "it has been saved", || {
        std::fs::read(&copy).is_ok_and(|text| text == b"theirs.txt")
    });
    assert_eq!(std::fs::read_to_string(setup.path("Downloads/theirs.txt")).unwrap(), "earlier");
}

#[test]
fn a_slow_download_is_waited_for_in_a_browser_that_is_not_ours_alone() {
    let (setup, site) = (Setup::new(), Site::new());
    let (_browser, address) = users_browser(&setup, "about:blank", true);
    let (script, serving) = start_download(&site, 10_000);
    let finishing = std::thread::spawn(move || {
        let mut socket = serving.join().unwrap();
        pause(3000);
        socket.write_all(&[b'x'; 5000]).unwrap();
        socket
    });
    setup
        .clone()
        .with("JEV_BROWSER", address)
        .cli(&["js", "-e", &script])
        .1
        .has("Downloads/slow.bin");
    drop(finishing.join());
}

/// A script that clicks a link, and a server that sends the first 5,000 bytes of its file.
fn start_download(site: &Site, length: usize) -> (String, JoinHandle<TcpStream>) {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let html = format!("<a href=http://{}/>Get</a>", server.local_addr().unwrap());
    let script = format!(
        "await (await cua.createBrowserTab('{}')).click('Get')",
        site.page("/", &html).url("/")
    );
    let serving = std::thread::spawn(move || {
        let (mut socket, _) = server.accept().unwrap();
        socket.read_exact(&mut [0; 16]).unwrap();
        let head = format!(
            "HTTP/1.1 200 OK\r\nContent-Length: {length}\r\nContent-Disposition: attachment; filename=slow.bin"
        );
        write!(socket, "{head}\r\n\r\n{}", "x".repeat(5000)).unwrap();
        socket
    });
    (script, serving)
}

#[test]
fn a_download_that_stalls_does_not_hold_up_the_end() {
    let (setup, site) = (Setup::new(), Site::new());
    let (script, serving) = start_download(&site, 99_999);
    setup.cli(&["js", "-e", &script]).1.has("\"slow.bin\" did not finish");
    drop(serving.join());
    assert_eq!(saved(&setup), Vec::<PathBuf>::new());
}
