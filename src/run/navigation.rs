//! URLs in commands, and the rule that checks a plain navigation with no model.

use url::Url;

use crate::failure::{Result, bail};
use crate::ui::text::{list, quote_short};
use crate::ui::{address_in, parse_url, site_of};

const VERBS: [&str; 5] = ["open", "visit", "go to", "navigate to", "load"];
const SITE_ENDINGS: [&str; 6] = [".com", ".org", ".net", ".edu", ".gov", "localhost"];

/// Each URL or domain in `text`.
pub fn urls(text: &str) -> impl Iterator<Item = Url> {
    text.split_whitespace().filter_map(as_url)
}

/// Where `text` says to work, if it names any place.
///
/// A user name, a file or a product can look just like a site, and whoever owns that domain would
/// be offered the run's secrets. So where there is any doubt, only a scheme marks the site.
pub fn start_url(text: &str, has_secret: bool) -> Result<Option<Url>> {
    let named = |words: Vec<&str>| {
        let mut urls: Vec<_> = words.into_iter().filter_map(as_url).collect();
        urls.dedup_by_key(|url| site_of(url.as_str()).replacen("https:", "http:", 1));
        urls
    };
    let words = text.split_whitespace();
    let (all, marked) = (
        named(words.clone().collect()),
        named(words.filter(|word| word.contains("://")).collect()),
    );
    match (&marked[..], &all[..]) {
        (_, []) => Ok(None),
        ([only], _) => Ok(Some(only.clone())),
        ([first, ..], _) | (_, [first]) if !has_secret => Ok(Some(first.clone())),
        _ if has_secret => bail!(
            InvalidArgument,
            "Say where to work, since a run with a secret does not guess. Give --url, or write the one address with its https://."
        ),
        _ => bail!(
            InvalidArgument,
            "Say where to work, since that could be {}. Give --url, or write the address with its https://.",
            list(all.iter().map(|url| quote_short(url.host_str().unwrap_or_default(), 80)), " or ")
        ),
    }
}

/// Other numbers with three dots are as likely to be versions.
fn is_nearby(address: std::net::Ipv4Addr) -> bool {
    address.is_loopback() || address.is_private()
}

fn as_url(word: &str) -> Option<Url> {
    let word = address_in(word);
    let url = parse_url(word).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let is_public = url
        .domain()
        .and_then(|name| psl::domain(name.as_bytes()))
        .is_some_and(|domain| domain.suffix().is_known());
    let is_local = word.starts_with("localhost:")
        || word.split([':', '/']).next().and_then(|host| host.parse().ok()).is_some_and(is_nearby);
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
    fn a_start_is_never_a_guess_between_sites_or_for_a_secret() {
        // The request, then its start without a secret and with one. A "?" is a refusal.
        let table = [
            ("Add two items", "", ""),
            ("Mail a@b.com about notes.txt, 3.5 on (example.org).", "https://example.org/", "?"),
            ("open localhost:8080/a", "http://localhost:8080/a", "?"),
            ("Read (`a.org/Mercury_(planet)`).", "https://a.org/Mercury_(planet)", "?"),
            ("See [this](https://a.org/b), twice", "https://a.org/b", "https://a.org/b"),
            ("Open “192.168.1.1” for 1.2.3.4", "http://192.168.1.1/", "?"),
            ("Search docs.rs", "https://docs.rs/", "?"),
            ("On a.org/x, open www.a.org/y", "https://a.org/x", "?"),
            ("Log in as david.kim on intranet.example.com", "?", "?"),
            ("Find notes.md on example.de", "?", "?"),
            ("Find the ASP.NET docs on example.com", "?", "?"),
            ("Log in as wei.li at https://a.org", "https://a.org/", "https://a.org/"),
            ("On https://a.org share https://b.org", "https://a.org/", "?"),
        ];
        for (request, plain, with_secret) in table {
            let start = |has_secret| match start_url(request, has_secret) {
                Ok(url) => url.map(String::from).unwrap_or_default(),
                Err(_) => "?".into(),
            };
            assert_eq!([start(false), start(true)], [plain, with_secret], "{request}");
        }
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
