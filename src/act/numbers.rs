//! Numbers as people write them, in digits or in English words.

const UNITS: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const SCALES: [(&str, f64); 5] =
    [("dozen", 12.0), ("hundred", 1e2), ("thousand", 1e3), ("million", 1e6), ("billion", 1e9)];

/// The number that all of `text` stands for, in plain digits.
pub fn number(text: &str) -> Option<String> {
    digits(text).or_else(|| spelt(text))
}

/// It may have a currency sign, and commas or spaces between its thousands. Other uses of the comma
/// differ by country, and are not guessed at.
fn digits(text: &str) -> Option<String> {
    let text = text.trim_matches(['$', '€', '£', '¥', '%']);
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let groups: Vec<_> = whole.trim_start_matches(['-', '+']).split([',', ' ']).collect();
    let is_grouped = groups.len() == 1
        || ((1..=3).contains(&groups[0].len())
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3));
    let is_digits =
        groups.iter().chain([&fraction]).all(|it| it.bytes().all(|b| b.is_ascii_digit()));
    let plain = text.replace([',', ' '], "");
    (is_grouped && is_digits && plain.parse::<f64>().is_ok()).then_some(plain)
}

/// One that has at least one word, such as "minus five" or "3 million".
pub fn spelt(text: &str) -> Option<String> {
    let text = text.to_lowercase();
    if text == "half a dozen" {
        return Some("6".into());
    }
    let positive = text.strip_prefix("minus ").or_else(|| text.strip_prefix("negative "));
    let sign = if positive.is_some() { -1.0 } else { 1.0 };
    let words: Vec<_> = positive.unwrap_or(&text).split([' ', '-']).collect();
    // The next part must be less than `room`, so that "two three" is no number.
    let (mut total, mut part, mut room) = (0.0, 0.0, f64::INFINITY);
    for (at, &word) in words.iter().enumerate() {
        if let Some(&(_, scale)) = SCALES.iter().find(|(name, _)| *name == word) {
            part = if at == 0 { scale } else { Some(part * scale).filter(|it| *it > 0.0)? };
            room = if word == "dozen" { 0.0 } else { scale };
            if scale > 1e2 {
                total += std::mem::take(&mut part);
            }
        } else if word != "and" || at == 0 || at + 1 == words.len() || room < 1e2 {
            let unit = UNITS.iter().position(|unit| *unit == word);
            let ten = TENS.iter().position(|ten| *ten == word).map(|n| 20 + 10 * n);
            let is_alone = words.len() == 1 && positive.is_none();
            let written = || digits(word).filter(|_| at == 0 && !is_alone)?.parse().ok();
            let value =
                unit.or(ten).map(|it| it as f64).or_else(written).filter(|it| *it < room)?;
            part += value;
            room = if ten.is_some() { 10.0 } else { 0.0 };
        }
    }
    Some((sign * (total + part)).to_string())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_is_read_whole_or_not_at_all() {
        let table = [
            ("Twenty-one", "21"),
            ("two hundred and five", "205"),
            ("minus five", "-5"),
            ("minus 5", "-5"),
            ("$3 million", "3000000"),
            ("two dozen", "24"),
            ("five thousand three hundred", "5300"),
            ("$1,200.50", "1200.50"),
            ("1 000", "1000"),
            ("-7", "-7"),
        ];
        for (text, expected) in table {
            assert_eq!(super::number(text).as_deref(), Some(expected), "{text}");
        }
        for text in
            ["1.200,50", "0,125", "1,5", "two three", "two and three", "and", "inf", "1-2", ""]
        {
            assert_eq!(super::number(text), None, "{text}");
        }
    }
}
