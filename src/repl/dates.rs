//! Dates and times as a locale writes them.

use std::fmt::Write;

use icu_datetime::fieldsets::builder::{DateFields, FieldSetBuilder};
use icu_datetime::input::{Date, DateTime, Time};
use icu_datetime::options::{Length, TimePrecision, YearStyle};
use icu_datetime::preferences::HourCycle;
use icu_datetime::{DateTimeFormatter, DateTimeFormatterPreferences};
use icu_locale_core::Locale;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use writeable::{PartsWrite, Writeable};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Those of `Intl.DateTimeFormat` that are honoured. Any other is refused.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Options {
    date_style: Option<DateStyle>,
    time_style: Option<TimeStyle>,
    weekday: Option<Width>,
    year: Option<Width>,
    month: Option<Width>,
    day: Option<Width>,
    hour: Option<Width>,
    minute: Option<Width>,
    second: Option<Width>,
    hour12: Option<bool>,
    hour_cycle: Option<Cycle>,
    time_zone: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum DateStyle {
    Full,
    Long,
    Medium,
    Short,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum TimeStyle {
    Medium,
    Short,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Width {
    Numeric,
    #[serde(rename = "2-digit")]
    TwoDigits,
    Short,
    Long,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Cycle {
    H12,
    H23,
}

#[derive(Serialize)]
pub struct Part {
    #[serde(rename = "type")]
    kind: &'static str,
    value: String,
}

/// The zone with this name, or else the user's own.
pub fn time_zone(name: Option<&str>) -> Result<TimeZone> {
    let Some(name) = name else { return Ok(TimeZone::system()) };
    TimeZone::get(name)
        .map_err(|_| format!("{name:?} is no time zone. Write one such as \"Europe/Paris\"").into())
}

pub fn format(locale: &Locale, ms: i64, options: &Options) -> Result<Vec<Part>> {
    let local = jiff::Timestamp::from_millisecond(ms)?
        .to_zoned_datetime(time_zone(options.time_zone.as_deref())?);
    let moment = DateTime {
        date: Date::try_new_iso(local.year().into(), local.month() as u8, local.day() as u8)?,
        time: Time::try_new(local.hour() as u8, local.minute() as u8, local.second() as u8, 0)?,
    };
    let mut preferences = DateTimeFormatterPreferences::from(locale);
    if let Some(is_12) = options.hour12.or(options.hour_cycle.map(|it| it == Cycle::H12)) {
        preferences.hour_cycle = Some(if is_12 { HourCycle::H12 } else { HourCycle::H23 });
    }
    let write = |fields: FieldSetBuilder| -> Result<Vec<Part>> {
        let formatter =
            DateTimeFormatter::try_new(preferences, fields.build_composite_datetime()?)?;
        let mut parts = Parts { all: Vec::new(), kind: "literal" };
        formatter.format(&moment).write_to_parts(&mut parts)?;
        Ok(parts.all)
    };
    let name_of_day = |width: Width| -> Result<String> {
        let mut fields = FieldSetBuilder::new();
        fields.date_fields = Some(DateFields::E);
        fields.length = Some(if width == Width::Long { Length::Long } else { Length::Medium });
        Ok(write(fields)?.into_iter().map(|part| part.value).collect())
    };
    let mut fields = options.fields()?;
    let mut parts = write(fields.clone())?;
    // Some locales have no month's name in their medium form. Those that have one in the long form
    // would need a pattern that the library lacks.
    let has_name = |parts: &[Part]| {
        parts.iter().any(|part| part.kind == "month" && !part.value.starts_with(char::is_numeric))
    };
    if options.month == Some(Width::Short) && !has_name(&parts) {
        fields.length = Some(Length::Long);
        parts = write(fields)?;
        if has_name(&parts) {
            return Err("That locale has no short month here. Use \"long\" or \"numeric\"".into());
        }
    }
    // The library takes one length for the whole, where JavaScript has a width for each part.
    for part in &mut parts {
        match (part.kind, options.width_of(part.kind)) {
            ("weekday", Some(width)) if Some(width) != options.month => {
                part.value = name_of_day(width)?;
            }
            (_, Some(Width::TwoDigits)) if part.value.chars().count() != 2 => {
                let number: u32 =
                    part.value.parse().map_err(|_| "That locale has no \"2-digit\" here")?;
                part.value = format!("{:02}", number % 100);
            }
            _ => {}
        }
    }
    Ok(parts)
}

impl Options {
    fn width_of(&self, kind: &str) -> Option<Width> {
        match kind {
            "weekday" => self.weekday,
            "year" => self.year,
            "month" => self.month,
            "day" => self.day,
            "hour" => self.hour,
            _ => None,
        }
    }

    fn fields(&self) -> Result<FieldSetBuilder> {
        const UNUSUAL: &str =
            "That mix of parts cannot be formatted here. Ask for them one at a time";
        let has = |part: Option<Width>| part.is_some();
        let mut fields = FieldSetBuilder::new();
        fields.date_fields =
            match (self.date_style, [self.year, self.month, self.day, self.weekday].map(has)) {
                (Some(DateStyle::Full), _) | (_, [true, true, true, true]) => {
                    Some(DateFields::YMDE)
                }
                (Some(_), _) | (_, [true, true, true, false]) => Some(DateFields::YMD),
                (_, [false, true, true, true]) => Some(DateFields::MDE),
                (_, [false, true, true, false]) => Some(DateFields::MD),
                (_, [true, true, false, false]) => Some(DateFields::YM),
                (_, [false, false, true, true]) => Some(DateFields::DE),
                (_, [true, false, false, false]) => Some(DateFields::Y),
                (_, [false, true, false, false]) => Some(DateFields::M),
                (_, [false, false, true, false]) => Some(DateFields::D),
                (_, [false, false, false, true]) => Some(DateFields::E),
                (_, [false, false, false, false]) => None,
                _ => return Err(UNUSUAL.into()),
            };
        fields.time_precision =
            match (self.time_style, [self.hour, self.minute, self.second].map(has)) {
                (Some(TimeStyle::Medium), _) | (_, [true, true, true]) => {
                    Some(TimePrecision::Second)
                }
                (Some(TimeStyle::Short), _) | (_, [true, true, false]) => {
                    Some(TimePrecision::Minute)
                }
                (_, [true, false, false]) => Some(TimePrecision::Hour),
                (_, [false, false, false]) => None,
                _ => return Err(UNUSUAL.into()),
            };
        fields.length = Some(match (self.date_style, self.month) {
            (Some(DateStyle::Full | DateStyle::Long), _) | (_, Some(Width::Long)) => Length::Long,
            (Some(DateStyle::Medium), _) | (_, Some(Width::Short)) => Length::Medium,
            _ => Length::Short,
        });
        fields.year_style = self.year.map(|_| YearStyle::Full);
        Ok(fields)
    }
}

/// Collects formatted text, with what each piece of it is.
struct Parts {
    all: Vec<Part>,
    kind: &'static str,
}

impl Write for Parts {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        // Browsers give a plain space before "PM" too, and forms expect one.
        let text = text.replace('\u{202f}', " ");
        match self.all.last_mut() {
            Some(last) if last.kind == self.kind => last.value += &text,
            _ => self.all.push(Part { kind: self.kind, value: text }),
        }
        Ok(())
    }
}

impl PartsWrite for Parts {
    type SubPartsWrite = Self;

    fn with_part(
        &mut self,
        part: writeable::Part,
        mut write: impl FnMut(&mut Self) -> std::fmt::Result,
    ) -> std::fmt::Result {
        let outer = self.kind;
        if part.category == "datetime" {
            self.kind = part.value;
        }
        write(self)?;
        self.kind = outer;
        Ok(())
    }
}
