//! Numbers, dates and times from the goal, written as a field wants them.

use indexmap::IndexSet;
use jiff::civil::{Date, Time};
use jiff::fmt::strtime::BrokenDownTime;

use super::numbers::{number, spelt};
use super::spans::bare;
use crate::ui::{Element, Role};

/// Commas and the endings of "1st" and the like are taken out before these are tried.
const DATES: [&str; 11] = [
    "%Y-%m-%d", "%Y/%m/%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%B %d %Y",
    "%b %d %Y", "%d %B %Y", "%d %b %Y",
];
const MONTHS: [&str; 4] = ["%Y-%m", "%m/%Y", "%B %Y", "%b %Y"];
const TIMES: [&str; 6] = ["%I:%M %p", "%I:%M%p", "%I %p", "%I%p", "%H:%M", "%H:%M:%S"];
const ISO_DATE: &str = "%Y-%m-%d";
/// The most words that a date or a number takes.
const MAX_WORDS: usize = 8;

/// What a field takes.
#[derive(Debug, Clone, PartialEq)]
pub enum Format {
    Text,
    /// Any text, though what it holds now is a date such as 2027-03-05.
    TextOrDate,
    Email,
    Number,
    /// With the pattern for `strftime`.
    Date(String),
    Month,
    Time,
    DateAndTime,
}

/// A value as the field wants it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Reading {
    pub text: String,
    /// The same in words, since 03/04 is two dates.
    pub means: Option<String>,
}

impl Format {
    pub fn of(field: &Element) -> Self {
        let kind = field.hint.split(' ').next().filter(|_| field.site.is_some());
        match kind.unwrap_or_default() {
            _ if field.role == Role::Slider => Self::Number,
            "number" | "range" => Self::Number,
            "email" => Self::Email,
            "date" => Self::Date(ISO_DATE.into()),
            "month" => Self::Month,
            "time" => Self::Time,
            "datetime-local" => Self::DateAndTime,
            _ if let Some(pattern) = shown_pattern(field) => Self::Date(pattern),
            _ if field.value.as_ref().is_some_and(|it| Date::strptime(ISO_DATE, it).is_ok()) => {
                Self::TextOrDate
            }
            _ => Self::Text,
        }
    }

    /// Whether text could be taken as it stands.
    pub fn admits(&self, text: &str) -> bool {
        match self {
            Self::Text | Self::TextOrDate => true,
            Self::Email => text.contains('@') && !text.replace(", ", ",").contains(' '),
            _ => false,
        }
    }

    /// The values of this kind that `text` mentions.
    pub fn readings(&self, text: &str) -> IndexSet<Reading> {
        let words: Vec<_> = text.split_whitespace().collect();
        let plain = |text: String| Reading { text, means: None };
        let dated = |date: Date, text: String| Reading {
            text,
            means: Some(date.strftime("%-d %B %Y").to_string()),
        };
        match self {
            Self::Email => IndexSet::new(),
            Self::TextOrDate => Self::Date(ISO_DATE.into()).readings(text),
            Self::Text => found(&words, |it| Vec::from_iter(spelt(it))).map(plain).collect(),
            Self::Number => found(&words, |it| Vec::from_iter(number(it))).map(plain).collect(),
            Self::Time => found(&words, times).map(plain).collect(),
            Self::Month => found(&words, months).map(plain).collect(),
            Self::Date(pattern) => {
                found(&words, dates).map(|it| dated(it, it.strftime(pattern).to_string())).collect()
            }
            Self::DateAndTime => {
                let times: Vec<_> = found(&words, times).collect();
                let on = |date| times.iter().map(move |time| dated(date, format!("{date}T{time}")));
                found(&words, dates).flat_map(on).collect()
            }
        }
    }

    /// A date or time that the caller gave, rewritten for the field if it can be read only one way.
    pub fn rewrite(&self, text: &str) -> Option<String> {
        let all = match self {
            Self::Date(pattern) => {
                dates(text).into_iter().map(|date| date.strftime(pattern).to_string()).collect()
            }
            Self::Month => months(text),
            Self::Time => times(text),
            _ => Vec::new(),
        };
        all.first().filter(|first| all.iter().all(|other| other == *first)).cloned()
    }
}

/// What `parse` finds in the longest runs of words, so that "8:22 PM" is not also "8:22".
fn found<T>(words: &[&str], parse: impl Fn(&str) -> Vec<T>) -> impl Iterator<Item = T> {
    let (mut all, mut rest) = (Vec::new(), words);
    while !rest.is_empty() {
        let before = &words[..words.len() - rest.len()];
        let lengths = (1..=MAX_WORDS.min(rest.len())).rev();
        let mut tries = lengths.map(|length| (length, parse(bare(&rest[..length].join(" ")))));
        let (length, values) = tries.find(|(_, it)| !it.is_empty()).unwrap_or((1, Vec::new()));
        rest = &rest[length..];
        if !is_fragment(before, rest) {
            all.extend(values);
        }
    }
    all.into_iter()
}

/// Whether the words around a value make it part of another, as in "two and a half" or "ten past 8".
fn is_fragment(before: &[&str], after: &[&str]) -> bool {
    let goes_on = match after {
        ["and", "a", part, ..] => matches!(bare(part), "half" | "quarter"),
        ["point", next, ..] => number(bare(next)).is_some(),
        _ => false,
    };
    goes_on || matches!(before, [.., "quarter" | "minutes", "to"] | [.., "past" | "point"])
}

/// A pattern such as DD/MM/YYYY in the field's own words.
fn shown_pattern(field: &Element) -> Option<String> {
    let words = format!("{} {} {}", field.label, field.placeholder, field.hint).to_lowercase();
    let orders = [["dd", "mm", "yyyy"], ["mm", "dd", "yyyy"], ["yyyy", "mm", "dd"]];
    let mut shown = orders.iter().flat_map(|order| ["/", "-", "."].map(|mark| order.join(mark)));
    let pattern = shown.find(|pattern| words.contains(pattern));
    pattern.map(|it| it.replace("yyyy", "%Y").replace("mm", "%m").replace("dd", "%d"))
}

fn parsed<'a>(patterns: &'a [&str], text: &str) -> impl Iterator<Item = BrokenDownTime> + use<'a> {
    fn without_ending(word: &str) -> &str {
        let day = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending));
        day.filter(|day| day.parse::<u8>().is_ok()).unwrap_or(word)
    }
    let words = text.split([' ', ',']).filter(|word| !matches!(*word, "" | "of"));
    let text = Vec::from_iter(words.map(without_ending)).join(" ");
    // "%Y" would take the 27 of 3/4/27 for a year of antiquity.
    (patterns.iter().filter_map(move |pattern| BrokenDownTime::parse(pattern, &text).ok()))
        .filter(|parts| parts.year().is_none_or(|year| year >= 1000))
}

fn dates(text: &str) -> Vec<Date> {
    parsed(&DATES, text).filter_map(|parts| parts.to_date().ok()).collect()
}

fn months(text: &str) -> Vec<String> {
    let written = |it: BrokenDownTime| Some(format!("{}-{:02}", it.year()?, it.month()?));
    parsed(&MONTHS, text).filter_map(written).collect()
}

fn times(text: &str) -> Vec<String> {
    let written =
        |it: Time| it.strftime(if it.second() == 0 { "%H:%M" } else { "%H:%M:%S" }).to_string();
    let text = text.to_lowercase().replace(".m.", "m").replace(".m", "m");
    parsed(&TIMES, &text).filter_map(|parts| parts.to_time().ok()).map(written).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_written_as_the_field_wants_them() {
        // The field's type, its label, the goal, and what is offered beside the goal's own words.
        let table = [
            ("number", "", "Add three, or twenty-one, for $1,200.50", "3 21 1200.50"),
            ("number", "", "Set it to -7, not 1,5 or infinity", "-7"),
            ("number", "", "From minus five to two hundred, or $3 million", "-5 200 3000000"),
            ("number", "", "two and a half, one point five, 1.5 million", "1500000"),
            ("time", "", "quarter to 8 pm or ten past 9 am", ""),
            ("text", "", "half a dozen eggs", "6"),
            ("date", "", "Leave on 09/10/2012.", "2012-09-10 2012-10-09"),
            ("date", "", "From March 5th, 2027 to the 1st of Apr 2027", "2027-03-05 2027-04-01"),
            ("date", "", "On 31/02/2027 or 3/4/27", ""),
            ("text", "Born (DD.MM.YYYY)", "Born on 1815-12-10", "10.12.1815"),
            ("time", "", "At 8:22 PM, 12am, 9 a.m. or 07:05", "20:22 00:00 09:00 07:05"),
            ("month", "", "Expires in May 2031", "2031-05"),
            ("datetime-local", "", "5 May 2031 at 2:30pm", "2031-05-05T14:30"),
        ];
        for (kind, label, goal, expected) in table {
            let site = Some("https://a.com".into());
            let field = Element { hint: kind.into(), label: label.into(), site, ..<_>::default() };
            let readings = Format::of(&field).readings(goal).into_iter().map(|it| it.text);
            assert_eq!(Vec::from_iter(readings).join(" "), expected, "{goal}");
        }
    }

    #[test]
    fn a_given_date_is_rewritten_only_if_it_has_one_reading() {
        let rewritten = ["13/10/2012", "May 4, 2012", "09/10/2012", "soon"]
            .map(|text| Format::Date(ISO_DATE.into()).rewrite(text).unwrap_or_default());
        assert_eq!(rewritten, ["2012-10-13", "2012-05-04", "", ""]);
    }
}
