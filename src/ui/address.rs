//! Addresses: what counts as a URL or a site, and whether a tab is at an expected one.

use percent_encoding::percent_decode_str;
use url::{Host, Position, Url};

use super::text::quote_short;
use crate::failure::{Result, fault};

const QUOTES: [char; 9] = ['"', '\'', '`', '“', '”', '‘', '’', '«', '»'];

/// The address in a word, without the quotes, brackets, Markdown or punctuation around it.
pub fn address_in(word: &str) -> &str {
    let word = word.rsplit_once("](").map_or(word, |(_, address)| address);
    let mut word = word.trim_start_matches(['(', '<', '*']).trim_start_matches(QUOTES);
    loop {
        word = word.trim_end_matches(|c| ".,;:!?>*".contains(c) || QUOTES.contains(&c));
        match word.strip_suffix(')') {
            Some(rest) if rest.matches(')').count() >= rest.matches('(').count() => word = rest,
            _ => return word,
        }
    }
}

/// A URL as people write it: "example.com" means HTTPS, "localhost:3000" HTTP, and a path a file.
pub fn parse_url(text: &str) -> Result<Url> {
    parse_url_from(text, None)
}

/// Like [`parse_url`], but a path is taken from `base` if that has paths.
pub fn parse_url_from(text: &str, base: Option<&Url>) -> Result<Url> {
    let text = text.trim();
    let is_wrapped = text.starts_with(QUOTES) || text.starts_with('<');
    let text = if is_wrapped { address_in(text) } else { text };
    let scheme = text.split_once(':').filter(|(scheme, rest)| {
        scheme.chars().all(|c| c.is_ascii_alphabetic())
            && !rest.starts_with(|c: char| c.is_ascii_digit())
    });
    let parsed = match base.filter(|base| !base.cannot_be_a_base()) {
        _ if scheme.is_some() && !text.starts_with(':') => Url::parse(text).ok(),
        Some(base) if is_path(text) && !text.starts_with('~') => base.join(text).ok(),
        _ if is_path(text) && !text.starts_with("//") => file_url(text),
        _ => site_url(text.trim_start_matches("//")),
    };
    let is_openable =
        |url: &Url| matches!(url.scheme(), "http" | "https" | "file" | "about" | "data");
    parsed.filter(is_openable).ok_or_else(|| {
        fault!(
            InvalidArgument,
            "{} is not a URL that a tab can open. Use http, https, file, data or about.",
            quote_short(text, 100)
        )
    })
}

fn is_path(text: &str) -> bool {
    let first = text.split(['/', '?', '#']).next().unwrap_or_default();
    let is_page = [".html", ".htm", ".php"].iter().any(|ending| first.ends_with(ending));
    !text.is_empty() && (is_page || ["", ".", "..", "~"].contains(&first))
}

fn file_url(text: &str) -> Option<Url> {
    // Elsewhere these signs may be part of a file's name.
    let end = [".html?", ".html#"].iter().filter_map(|mark| Some(text.find(mark)? + 5)).min();
    let (text, rest) = text.split_at(end.unwrap_or(text.len()));
    let path = match text.strip_prefix("~/") {
        Some(rest) => std::env::home_dir()?.join(rest),
        None if text.starts_with(['?', '#']) => return None,
        None => std::path::absolute(text).ok()?,
    };
    Url::from_file_path(path).ok()?.join(rest).ok()
}

fn site_url(text: &str) -> Option<Url> {
    let mut url = Url::parse(&format!("https://{text}")).ok()?;
    // What looks like a login is more likely an email address, or a scheme that we don't know.
    if !url.username().is_empty() {
        return None;
    }
    if !matches!(url.host(), Some(Host::Domain(name)) if name.rsplit('.').next() != Some("localhost"))
    {
        url.set_scheme("http").ok()?;
    }
    Some(url)
}

/// The scheme and registrable domain, or the whole origin where there is no such domain.
/// Empty for an origin that has no identity.
pub fn site_of(url: &str) -> String {
    let Some(url) = Url::parse(url).ok().filter(|url| url.origin().is_tuple()) else {
        return String::new();
    };
    match url.domain().and_then(psl::domain_str) {
        Some(domain) => format!("{}://{domain}", url.scheme()),
        None => url.origin().ascii_serialization(),
    }
}

/// Whether `part` is made of whole pieces of `address`: names of the host, segments of the path
/// and, if it has `=`, `?` or `#`, parameters.
pub fn is_in_address(part: &str, address: &str) -> bool {
    let Ok(url) = Url::parse(address) else { return false };
    let origin = match url.has_host() {
        true => format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::BeforePath]),
        false => format!("{}:", url.scheme()),
    };
    let part = decoded(part.trim());
    let page = format!("{origin}{}", decoded(url.path()));
    let whole = match part.contains(['=', '?', '#']) {
        true => format!("{page}{}", decoded(&url[Position::AfterPath..])),
        false => page.clone(),
    };
    let starts_well = |at: usize| {
        let before = &whole[..at];
        if part.starts_with(['?', '&', '#']) {
            true
        } else if at >= page.len() {
            // An address inside a parameter, as in `/login?next=/orders?id=1`, is where we are not.
            before.ends_with(['?', '&', '#'])
        } else {
            let in_host =
                at < origin.len() && (before.ends_with(['.', ':']) || part.starts_with(':'));
            let in_path = at >= origin.len() && part.starts_with('/');
            at == 0 || (before.ends_with('/') && !part.starts_with('/')) || in_host || in_path
        }
    };
    let ends_well = |end: usize| {
        let separators: &[char] = match end {
            _ if end < origin.len() => &[':'],
            _ if end < page.len() => &['/'],
            _ => &['/', '?', '&', '#', '='],
        };
        end == whole.len()
            || whole[end..].starts_with(separators)
            || part.ends_with(['/', '?', '=', '#'])
    };
    let starts = whole.char_indices().map(|(at, _)| at);
    starts
        .filter(|&at| whole[at..].starts_with(&part))
        .any(|at| starts_well(at) && ends_well(at + part.len()))
}

/// Decodes escapes, except those of separators, which would make one piece look like two.
fn decoded(text: &str) -> String {
    const SEPARATORS: [&str; 5] = ["2F", "3F", "26", "23", "3D"];
    let mut protected = text.to_owned();
    for code in SEPARATORS {
        for spelling in [code.to_owned(), code.to_lowercase()] {
            protected = protected.replace(&format!("%{spelling}"), &format!("%25{code}"));
        }
    }
    percent_decode_str(&protected).decode_utf8_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_taken_as_people_write_it() {
        // What was written, then what it means with no page open, and on one.
        let table = [
            ("a.org/wiki/Help:Contents", "https://a.org/wiki/Help:Contents", ""),
            ("a.org/in?next=https://b.org/", "https://a.org/in?next=https://b.org/", ""),
            ("app.localhost:3000", "http://app.localhost:3000/", ""),
            ("[::1]:80/a", "http://[::1]/a", ""),
            ("“https://a.org/x_(y)”", "https://a.org/x_(y)", ""),
            ("//b.org/x", "https://b.org/x", "http://b.org/x"),
            ("/tmp/my page.html", "file:///tmp/my%20page.html", "http://c.org/tmp/my%20page.html"),
            ("?page=2", "?", "http://c.org/shop/list?page=2"),
            ("/a#1/b.html?c#d", "file:///a%231/b.html?c#d", "http://c.org/a#1/b.html?c#d"),
            ("bo@a.org", "?", ""),
            ("javascript:go()", "?", ""),
            ("view-source:a.org", "?", ""),
            ("", "?", ""),
        ];
        let page = Url::parse("http://c.org/shop/list").unwrap();
        for (text, alone, on_page) in table {
            let parsed = |base| parse_url_from(text, base).map_or("?".into(), String::from);
            let on_page = if on_page.is_empty() { alone } else { on_page };
            assert_eq!([parsed(None), parsed(Some(&page))], [alone, on_page], "{text}");
        }
        assert_eq!(parse_url_from("../a.html", Some(&page)).unwrap().path(), "/a.html");
        assert_eq!(parse_url("site.html").unwrap().scheme(), "file");
    }
}
