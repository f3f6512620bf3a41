//! What the prelude has libraries do for it, inside the worker.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use icu_collator::Collator;
use icu_collator::options::{CollatorOptions, Strength};
use icu_list::ListFormatter;
use icu_list::options::{ListFormatterOptions, ListLength};
use icu_locale_core::{Locale, locale};
use serde::Deserialize;
use serde_json::{Value, json};
use url::{Url, form_urlencoded, quirks};

use super::{cell, dates, numbers};

/// The message of a failure is shown to the script's author.
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Request {
    RewriteCell(String),
    /// Parses an address, and may then change one of its parts.
    Url {
        text: String,
        base: Option<String>,
        change: Option<(String, String)>,
    },
    ParseQuery(String),
    WriteQuery(Vec<(String, String)>),
    Encode(String),
    Decode {
        base64: String,
        label: String,
        is_fatal: bool,
        keeps_mark: bool,
    },
    /// The proper spelling of a locale, or the user's own.
    Locale(Option<String>),
    /// The same, for a time zone.
    TimeZone(Option<String>),
    Date {
        locale: String,
        ms: i64,
        options: dates::Options,
    },
    Number {
        locale: String,
        digits: String,
        options: numbers::Options,
    },
    Plural {
        locale: String,
        digits: String,
        is_ordinal: bool,
    },
    Compare {
        locale: String,
        texts: [String; 2],
        sensitivity: Option<String>,
    },
    List {
        locale: String,
        items: Vec<String>,
        kind: String,
        style: String,
    },
}

pub fn answer(request: &str) -> std::result::Result<Value, String> {
    let request = serde_json::from_str(request).map_err(|error| {
        let said = error.to_string();
        format!("This cannot be formatted here: {}", said.split(" at line").next().unwrap_or(&said))
    })?;
    carry_out(request).map_err(|error| error.to_string())
}

fn carry_out(request: Request) -> Result<Value> {
    Ok(match request {
        Request::RewriteCell(code) => cell::rewrite(&code)?.into(),
        Request::Url { text, base, change } => url_parts(&text, base.as_deref(), change)
            .map_err(|error| format!("Invalid URL: {error}"))?,
        Request::ParseQuery(query) => {
            json!(form_urlencoded::parse(query.as_bytes()).collect::<Vec<_>>())
        }
        Request::WriteQuery(pairs) => {
            form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish().into()
        }
        Request::Encode(text) => BASE64.encode(text).into(),
        Request::Decode { base64, label, is_fatal, keeps_mark } => {
            let encoding = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())
                .ok_or_else(|| format!("There is no encoding {label:?}"))?;
            let bytes = BASE64.decode(base64)?;
            let (text, has_errors) = match keeps_mark {
                true => encoding.decode_without_bom_handling(&bytes),
                false => encoding.decode_with_bom_removal(&bytes),
            };
            if has_errors && is_fatal {
                return Err(format!("The data is not valid {}", encoding.name()).into());
            }
            json!([text, encoding.name().to_lowercase()])
        }
        Request::Locale(Some(name)) => parse_locale(&name)?.to_string().into(),
        Request::Locale(None) => {
            let own = sys_locale::get_locale().and_then(|name| parse_locale(&name).ok());
            own.unwrap_or(locale!("en-US")).to_string().into()
        }
        Request::TimeZone(name) => {
            dates::time_zone(name.as_deref())?.iana_name().unwrap_or("UTC").into()
        }
        Request::Date { locale, ms, options } => {
            json!(dates::format(&parse_locale(&locale)?, ms, &options)?)
        }
        Request::Number { locale, digits, options } => {
            numbers::format(&parse_locale(&locale)?, &digits.replace("e+", "e"), &options)?.into()
        }
        Request::Plural { locale, digits, is_ordinal } => {
            numbers::plural(&parse_locale(&locale)?, &digits, is_ordinal)?.into()
        }
        Request::Compare { locale, texts: [one, other], sensitivity } => {
            let mut options = CollatorOptions::default();
            options.strength = Some(match sensitivity.as_deref() {
                Some("base") => Strength::Primary,
                Some("accent") => Strength::Secondary,
                None | Some("variant") => Strength::Tertiary,
                _ => return Err("The sensitivity is base, accent or variant".into()),
            });
            let collator = Collator::try_new(parse_locale(&locale)?.into(), options)?;
            (collator.compare(&one, &other) as i8).into()
        }
        Request::List { locale, items, kind, style } => {
            format_list(&parse_locale(&locale)?, &items, &kind, &style)?.into()
        }
    })
}

fn parse_locale(name: &str) -> Result<Locale> {
    name.parse().map_err(|_| format!("{name:?} is no locale. Write one such as \"en-GB\"").into())
}

fn url_parts(text: &str, base: Option<&str>, change: Option<(String, String)>) -> Result<Value> {
    let base = base.map(Url::parse).transpose()?;
    let mut url = Url::options().base_url(base.as_ref()).parse(text)?;
    if let Some((part, value)) = change {
        // The standard has a value that does not fit change nothing.
        match &*part {
            "protocol" => _ = quirks::set_protocol(&mut url, &value),
            "username" => _ = quirks::set_username(&mut url, &value),
            "password" => _ = quirks::set_password(&mut url, &value),
            "host" => _ = quirks::set_host(&mut url, &value),
            "hostname" => _ = quirks::set_hostname(&mut url, &value),
            "port" => _ = quirks::set_port(&mut url, &value),
            "pathname" => quirks::set_pathname(&mut url, &value),
            "search" => quirks::set_search(&mut url, &value),
            "hash" => quirks::set_hash(&mut url, &value),
            "href" => quirks::set_href(&mut url, &value)?,
            _ => {}
        }
    }
    Ok(json!({
        "href": quirks::href(&url), "origin": quirks::origin(&url), "protocol": quirks::protocol(&url),
        "username": quirks::username(&url), "password": quirks::password(&url),
        "host": quirks::host(&url), "hostname": quirks::hostname(&url), "port": quirks::port(&url),
        "pathname": quirks::pathname(&url), "search": quirks::search(&url), "hash": quirks::hash(&url),
    }))
}

fn format_list(locale: &Locale, items: &[String], kind: &str, style: &str) -> Result<String> {
    let options = ListFormatterOptions::default().with_length(match style {
        "long" => ListLength::Wide,
        "short" => ListLength::Short,
        "narrow" => ListLength::Narrow,
        _ => return Err("A list's style is long, short or narrow".into()),
    });
    let formatter = match kind {
        "conjunction" => ListFormatter::try_new_and(locale.into(), options),
        "disjunction" => ListFormatter::try_new_or(locale.into(), options),
        "unit" => ListFormatter::try_new_unit(locale.into(), options),
        _ => return Err("A list's type is conjunction, disjunction or unit".into()),
    };
    Ok(formatter?.format(items.iter()).to_string())
}
