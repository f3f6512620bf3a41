//! The ways in which a browser, a page or one of our own messages may write a secret.

use std::collections::BTreeSet;

use encoding_rs::*;
use icu_normalizer::ComposingNormalizerBorrowed;
use percent_encoding::percent_decode_str;

use crate::ui::secret_words::is_distinctive;
use crate::ui::text::quote;

/// A form or a query is encoded as its page is.
const PAGE_ENCODINGS: [&Encoding; 19] = [
    UTF_8,
    WINDOWS_874,
    WINDOWS_1250,
    WINDOWS_1251,
    WINDOWS_1252,
    WINDOWS_1253,
    WINDOWS_1254,
    WINDOWS_1255,
    WINDOWS_1256,
    WINDOWS_1257,
    WINDOWS_1258,
    ISO_8859_2,
    ISO_8859_15,
    KOI8_R,
    SHIFT_JIS,
    EUC_JP,
    GBK,
    BIG5,
    EUC_KR,
];

/// Percent escapes are not among these. Each encoder escapes other characters, so it is the text
/// that is decoded instead.
pub fn spellings_of(secret: &str) -> BTreeSet<Vec<u8>> {
    let unquoted = |quoted: String| quoted[1..quoted.len() - 1].to_owned();
    let in_markup = secret.replace('&', "&amp;").replace('\u{a0}', "&nbsp;");
    let without_tags = in_markup.replace('<', "&lt;").replace('>', "&gt;");
    let mut texts = vec![
        secret.to_owned(),
        secret.split_whitespace().collect::<Vec<_>>().join(" "),
        ComposingNormalizerBorrowed::new_nfc().normalize(secret).into_owned(),
        unquoted(serde_json::Value::from(secret).to_string()),
        unquoted(quote(secret)),
        in_markup.replace('"', "&quot;"),
        without_tags.replace('"', "&quot;"),
        without_tags,
        // A URL drops tabs and line breaks, and its path has no backslashes.
        secret.replace(['\t', '\n', '\r'], ""),
        secret.replace('\\', "/"),
        // A browser names a download so.
        secret.replace(|c| "\"*/:<>?\\|~".contains(c), "_"),
        // A server that is sent it unescaped reads each plus as a space.
        secret.replace('+', " "),
    ];
    // A host name or a style changes the case. In an ordinary word, that would hide labels.
    if is_distinctive(secret) {
        texts.extend([secret.to_lowercase(), secret.to_uppercase()]);
        // An icon is named so, from its class.
        texts.push(secret.replace(['-', '_'], " "));
    }
    let mut spellings = BTreeSet::new();
    for text in texts.iter().map(|text| text.trim()).filter(|text| !text.is_empty()) {
        spellings.insert(percent_decode_str(text).collect());
        for text in [text, &text.replace(' ', "+")] {
            spellings.extend(PAGE_ENCODINGS.map(|encoding| encoding.encode(text).0.into_owned()));
        }
    }
    spellings
}
