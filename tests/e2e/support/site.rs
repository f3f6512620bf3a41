//! Pages on loopback. Each can call `report(text)`, and the server's record is the judge.

use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};

use super::{Bot, RUNTIME, Setup, checkout};

/// Synchronous, so that reports arrive in order and before the input that caused them returns.
const PRELUDE: &str = "<!doctype html><meta charset=utf-8><script>function report(text) { const request = new XMLHttpRequest(); request.open('POST', '/report', false); request.send(String(text)) }</script>";

pub struct Site(MockServer);

impl Site {
    pub fn new() -> Self {
        let site = Self(RUNTIME.block_on(MockServer::builder().start()));
        site.serve("/report", ResponseTemplate::new(204));
        site
    }

    pub fn serve(&self, at: &str, response: ResponseTemplate) -> &Self {
        RUNTIME.block_on(Mock::given(path(at)).respond_with(response).mount(&self.0));
        self
    }

    pub fn page(&self, at: &str, html: &str) -> &Self {
        self.serve(
            at,
            ResponseTemplate::new(200).set_body_raw(format!("{PRELUDE}{html}"), "text/html"),
        )
    }

    /// Serves a bundle of third-party code.
    pub fn bundle(&self, name: &str) -> &Self {
        let kind = if name.ends_with(".css") { "text/css" } else { "text/javascript" };
        let body = std::fs::read(checkout(&format!(".tools/bundles/{name}"))).unwrap();
        self.serve(&format!("/{name}"), ResponseTemplate::new(200).set_body_raw(body, kind))
    }

    pub fn url(&self, at: &str) -> String {
        format!("{}{at}", self.0.uri())
    }

    /// The same server under a name that browsers take for another site.
    pub fn other_site_url(&self, at: &str) -> String {
        self.url(at).replace("127.0.0.1", "localhost")
    }

    /// The query and body of each request for this path.
    pub fn received(&self, at: &str) -> Vec<String> {
        let requests = RUNTIME.block_on(self.0.received_requests()).unwrap();
        let content = |request: &wiremock::Request| {
            format!(
                "{}{}",
                request.url.query().unwrap_or_default(),
                String::from_utf8_lossy(&request.body)
            )
        };
        requests.iter().filter(|request| request.url.path() == at).map(content).collect()
    }

    pub fn reports(&self) -> Vec<String> {
        self.received("/report")
    }

    /// Serves `html` at the root, and starts a server whose `tab` shows it.
    pub fn open(&self, setup: &Setup, html: &str) -> Bot {
        let mut bot = setup.start();
        bot.ok(&format!(
            "let tab = await cua.createBrowserTab('chrome', '{}')",
            self.page("/", html).url("/")
        ));
        bot
    }
}
