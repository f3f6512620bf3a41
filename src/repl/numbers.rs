//! Numbers as a locale writes them.

use fixed_decimal::{Decimal, Sign, SignedRoundingMode, UnsignedRoundingMode};
use icu_decimal::DecimalFormatter;
use icu_decimal::options::GroupingStrategy;
use icu_experimental::dimension::currency::CurrencyType;
use icu_experimental::dimension::currency::formatter::CurrencyFormatter;
use icu_experimental::dimension::percent::formatter::PercentFormatter;
use icu_locale_core::Locale;
use icu_plurals::PluralRules;
use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const HALF_UP: SignedRoundingMode = SignedRoundingMode::Unsigned(UnsignedRoundingMode::HalfExpand);

/// Those of `Intl.NumberFormat` that are honoured. Any other is refused.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Options {
    style: Style,
    currency: Option<String>,
    currency_display: CurrencyDisplay,
    use_grouping: Option<bool>,
    minimum_integer_digits: Option<u8>,
    minimum_fraction_digits: Option<u8>,
    maximum_fraction_digits: Option<u8>,
    maximum_significant_digits: Option<u8>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Style {
    #[default]
    Decimal,
    Percent,
    Currency,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
enum CurrencyDisplay {
    #[default]
    Symbol,
    NarrowSymbol,
    Code,
}

/// `digits` is the number as JavaScript writes it.
pub fn format(locale: &Locale, digits: &str, options: &Options) -> Result<String> {
    let mut number: Decimal = digits.parse()?;
    let model = model(locale, number.sign(), options)?;
    let (start, end) = model
        .find(char::is_numeric)
        .zip(model.rfind(char::is_numeric))
        .ok_or("That locale has no digits")?;
    let end = model.ceil_char_boundary(end + 1);
    let usual = model[start..end].matches(char::is_numeric).count() as u8 - 1;
    let usual_most = if options.style == Style::Decimal { 3 } else { usual };
    let (least, most) = match (options.minimum_fraction_digits, options.maximum_fraction_digits) {
        (Some(least), Some(most)) if least > most => {
            return Err("minimumFractionDigits is over maximumFractionDigits".into());
        }
        (least, Some(most)) => (least.unwrap_or(usual.min(most)), most),
        (least, None) => (least.unwrap_or(usual), usual_most.max(least.unwrap_or(0))),
    };
    if options.style == Style::Percent {
        number.multiply_pow10(2);
    }
    let (least, last) = match options.maximum_significant_digits {
        Some(count) => (0, number.nonzero_magnitude_start() + 1 - i16::from(count)),
        None => (least, -i16::from(most)),
    };
    number.round_with_mode(last, HALF_UP);
    number.trim_start();
    number.trim_end();
    number.pad_start(options.minimum_integer_digits.unwrap_or(1).into());
    number.pad_end(-i16::from(least));
    let grouping = match options.use_grouping {
        None => GroupingStrategy::Auto,
        Some(true) => GroupingStrategy::Always,
        Some(false) => GroupingStrategy::Never,
    };
    let formatter = DecimalFormatter::try_new(locale.into(), grouping.into())?;
    let number = number.with_sign(Sign::None);
    Ok(format!("{}{}{}", &model[..start], formatter.format(&number), &model[end..]))
}

/// One, or minus one, in this style. It shows what goes around a number, and the usual decimals.
/// The library's own formatter for currencies takes no other number of decimals.
fn model(locale: &Locale, sign: Sign, options: &Options) -> Result<String> {
    let one = Decimal::from(1).with_sign(sign);
    Ok(match options.style {
        Style::Decimal => {
            DecimalFormatter::try_new(locale.into(), Default::default())?.format(&one).to_string()
        }
        Style::Percent => {
            PercentFormatter::try_new(locale.into(), Default::default())?.format(&one).to_string()
        }
        Style::Currency => {
            let code = options.currency.as_deref().unwrap_or_default().to_lowercase();
            let code = CurrencyType::try_from_str(&code)
                .map_err(|_| "The style currency needs a currency, such as \"EUR\"")?;
            let new = match options.currency_display {
                CurrencyDisplay::Symbol => CurrencyFormatter::try_new_symbol,
                CurrencyDisplay::NarrowSymbol => CurrencyFormatter::try_new_symbol_narrow,
                CurrencyDisplay::Code => CurrencyFormatter::try_new_code,
            };
            new(locale.into(), code, Default::default())?.format_fixed_decimal(&one).to_string()
        }
    })
}

pub fn plural(locale: &Locale, digits: &str, is_ordinal: bool) -> Result<String> {
    let rules = match is_ordinal {
        true => PluralRules::try_new_ordinal(locale.into()),
        false => PluralRules::try_new_cardinal(locale.into()),
    };
    Ok(format!("{:?}", rules?.category_for(&digits.parse::<Decimal>()?)).to_lowercase())
}
