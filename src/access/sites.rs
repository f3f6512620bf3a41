//! Whether an address belongs to a site that `JEV_ONLY` lists.

use url::{Position, Url};

/// "example.com" covers its subdomains, on any port and scheme unless it names one.
pub fn covers(entry: &str, url: &Url) -> bool {
    let (scheme, rest) = entry.split_once("://").map_or((None, entry), |(a, b)| (Some(a), b));
    let place = rest.trim_start_matches("*.");
    // With a scheme that has no default port, none is dropped.
    let (Ok(site), Ok(with_port)) =
        (Url::parse(&format!("http://{place}")), Url::parse(&format!("site://{place}")))
    else {
        return false;
    };
    let (Some(listed), Some(host)) = (site.host_str(), url.host_str()) else { return false };
    // The name of an app, such as "Mail", could also be the end of a domain.
    let has_subdomains = listed.contains('.') || listed == "localhost";
    let host = host.trim_end_matches('.');
    let folder = format!("{}/", site.path().trim_end_matches('/'));
    matches!(url.scheme(), "http" | "https")
        && scheme.is_none_or(|scheme| scheme.eq_ignore_ascii_case(url.scheme()))
        && (host == listed || (has_subdomains && host.ends_with(&format!(".{listed}"))))
        && with_port.port().is_none_or(|port| url.port_or_known_default() == Some(port))
        && format!("{}/", url.path()).starts_with(&folder)
}

/// An empty page, or the browser's error page, which belong to no site.
pub fn is_blank(url: &Url) -> bool {
    url.scheme() == "chrome-error"
        || (url.scheme() == "about" && matches!(url.path(), "blank" | "srcdoc"))
}

/// The browser's own list of saved passwords.
pub fn is_password_manager(url: &Url) -> bool {
    matches!(url.scheme(), "chrome" | "edge" | "brave")
        && url[Position::BeforeHost..Position::AfterPath].contains("password")
}

/// The rest of a refused address is not shown, since it is no business of the caller's.
pub fn name_of(url: &Url) -> String {
    match url.host_str() {
        Some(_) => url[Position::BeforeHost..Position::AfterPort].to_owned(),
        None => format!("{}:", url.scheme()),
    }
}
