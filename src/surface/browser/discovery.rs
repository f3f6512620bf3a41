//! Finding a browser: one to launch, or one that is running and allows debugging.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::failure::{Result, fault};
use crate::settings::{BrowserSettings, home};

/// Each browser's macOS app, its commands elsewhere, and its data folders under the home folder.
const BROWSERS: [(&str, &[&str], [&str; 2]); 5] = [
    (
        "Google Chrome",
        &["google-chrome", "google-chrome-stable"],
        ["Library/Application Support/Google/Chrome", ".config/google-chrome"],
    ),
    (
        "Microsoft Edge",
        &["microsoft-edge"],
        ["Library/Application Support/Microsoft Edge", ".config/microsoft-edge"],
    ),
    (
        "Brave Browser",
        &["brave-browser", "brave"],
        [
            "Library/Application Support/BraveSoftware/Brave-Browser",
            ".config/BraveSoftware/Brave-Browser",
        ],
    ),
    (
        "Chromium",
        &["chromium", "chromium-browser"],
        ["Library/Application Support/Chromium", ".config/chromium"],
    ),
    ("Arc", &[], ["Library/Application Support/Arc/User Data", ".config/arc"]),
];
const PORT_FILE: &str = "DevToolsActivePort";
const LOOKUP_LIMIT: Duration = Duration::from_secs(5);

pub fn find_executable(settings: &BrowserSettings) -> Result<PathBuf> {
    if let Some(path) = &settings.executable {
        return which::which(path).map_err(|_| fault!(Unavailable, "CHROME_PATH ({}) is not a program. On macOS it ends in Contents/MacOS/ and the app's name.", path.display()));
    }
    let candidates = BROWSERS.iter().flat_map(|(app, commands, _)| {
        let bundles = [PathBuf::from("/"), home()]
            .map(|root| root.join(format!("Applications/{app}.app/Contents/MacOS/{app}")));
        bundles.into_iter().chain(commands.iter().map(PathBuf::from))
    });
    let found = candidates.filter_map(|candidate| which::which(candidate).ok()).next();
    found.ok_or_else(|| {
        fault!(
            Unavailable,
            "No browser was found. Install Chrome, Edge, Brave or Chromium, or set CHROME_PATH."
        )
    })
}

/// The user's own browser, if remote debugging is switched on in it.
pub(super) async fn users_endpoint() -> Option<String> {
    for folder in BROWSERS.iter().flat_map(|(_, _, folders)| folders) {
        if let Some(endpoint) = profile_endpoint(&home().join(folder)).await {
            return Some(endpoint);
        }
    }
    None
}

/// The WebSocket of the browser that is running on `profile`. The file outlives its browser.
async fn profile_endpoint(profile: &Path) -> Option<String> {
    let text = std::fs::read_to_string(profile.join(PORT_FILE)).ok()?;
    let mut lines = text.lines();
    let (port, path) =
        (lines.next()?.parse::<u16>().ok()?, lines.next().filter(|path| path.starts_with('/'))?);
    tokio::net::TcpStream::connect(("127.0.0.1", port)).await.ok()?;
    Some(format!("ws://127.0.0.1:{port}{path}"))
}

pub(super) async fn address_endpoint(address: &str) -> Result<String> {
    let lookup = async {
        let client = reqwest::Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .timeout(LOOKUP_LIMIT)
            .build()
            .ok()?;
        let response = client.get(format!("http://{address}/json/version")).send().await.ok()?;
        // Debugging that was switched on in the browser's settings serves only the socket.
        if response.status() == reqwest::StatusCode::NOT_FOUND {
            return Some("/devtools/browser".to_owned());
        }
        let version: serde_json::Value = response.json().await.ok()?;
        Some(url::Url::parse(version["webSocketDebuggerUrl"].as_str()?).ok()?.path().to_owned())
    };
    let path = lookup.await.ok_or_else(|| fault!(Unavailable, "No browser answers at {address}. Start one with --remote-debugging-port, or set JEV_BROWSER=own."))?;
    Ok(format!("ws://{address}{path}"))
}
