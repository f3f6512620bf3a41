//! URLs in commands, and the rule that checks a plain navigation with no model.

use url::Url;

use crate::surface::browser::parse_url;

const VERBS: [&str; 5] = ["open", "visit", "go to", "navigate to", "load"];
const SITE_ENDINGS: [&str; 6] = [".com", ".org", ".net", ".edu", ".gov", "localhost"];
/// Endings of files that are also endings of domains.
const FILE_ENDINGS: [&str; 12] =
    [".md", ".py", ".sh", ".rs", ".pl", ".ps", ".so", ".cc", ".tf", ".zip", ".mov", ".app"];

/// Each URL or domain in `text`.
pub fn urls(text: &str) -> impl Iterator<Item = Url> {
    text.split_whitespace().filter_map(as_url)
}

/// Where `text` says to work. A word such as "notes.md" counts only as a last resort, and only
/// with `guesses`: whoever owns that domain would be offered the run's secrets.
pub fn start_url(text: &str, guesses: bool) -> Option<Url> {
    let may_be_a_file = |word: &&str| {
        as_url(word).is_some_and(|url| {
            let host = url.host_str().unwrap_or_default();
            !word.contains("://")
                && !host.starts_with("www.")
                && FILE_ENDINGS.iter().any(|ending| host.ends_with(ending))
        })
    };
    let plain = text.split_whitespace().filter(|word| !may_be_a_file(word)).find_map(as_url);
    plain.or_else(|| urls(text).next().filter(|_| guesses))
}

fn as_url(word: &str) -> Option<Url> {
    let word = word
        .trim_start_matches(['(', '<', '"', '\''])
        .trim_end_matches(['.', ',', ';', ':', '!', '?', ')', '>', '"', '\'']);
    let url = parse_url(word).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let is_public = url
        .domain()
        .and_then(|name| psl::domain(name.as_bytes()))
        .is_some_and(|domain| domain.suffix().is_known());
    let is_local = word.starts_with("localhost:") || word.starts_with("127.0.0.1");
    (word.contains("://") || (!word.contains('@') && (is_public || is_local))).then_some(url)
}

/// The URL of a command that asks for nothing but going there.
pub fn plain_destination(command: &str) -> Option<Url> {
    let (verb, place) = command.trim().rsplit_once(' ')?;
    let url = VERBS.contains(&verb.trim().to_lowercase().as_str()).then(|| as_url(place))??;
    // "Open README.md" names a file, though .md is also a country.
    let is_surely_a_site = |host: &str| {
        host.starts_with("www.") || SITE_ENDINGS.iter().any(|ending| host.ends_with(ending))
    };
    (place.contains("://") || url.domain().is_none_or(is_surely_a_site)).then_some(url)
}

/// Whether `actual` is `wanted`, but for a "www." or an upgrade to HTTPS.
pub fn has_arrived(wanted: &Url, actual: &str) -> bool {
    fn place(url: &Url) -> (Option<&str>, Option<u16>, &str, Option<&str>, Option<&str>) {
        (
            url.host_str().map(|host| host.trim_start_matches("www.")),
            url.port(),
            url.path(),
            url.query(),
            url.fragment(),
        )
    }
    Url::parse(actual).is_ok_and(|actual| {
        (actual.scheme() == wanted.scheme() || actual.scheme() == "https")
            && place(&actual) == place(wanted)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_urls_but_not_addresses_or_file_names() {
        let found = |text| start_url(text, false).map(String::from);
        assert_eq!(
            found("Mail a@b.com about notes.txt, 3.5 on (example.org).").as_deref(),
            Some("https://example.org/")
        );
        assert_eq!(found("open localhost:8080/a").as_deref(), Some("http://localhost:8080/a"));
        assert_eq!(found("Add two items"), None);
        assert_eq!(found("Find notes.md on example.de").as_deref(), Some("https://example.de/"));
        assert_eq!(found("Search docs.rs"), None);
        assert!(start_url("Search docs.rs", true).is_some());
    }

    #[test]
    fn arrival_allows_only_www_and_https() {
        let wanted = plain_destination("Go to http://example.com/a?b=1").unwrap();
        assert!(has_arrived(&wanted, "https://www.example.com/a?b=1"));
        assert!(!has_arrived(&wanted, "https://example.com/a"));
        assert!(!has_arrived(&wanted, "http://example.com:81/a?b=1"));
        assert_eq!(plain_destination("Open example.com and log in"), None);
        assert_eq!(plain_destination("Open README.md"), None);
    }
}
