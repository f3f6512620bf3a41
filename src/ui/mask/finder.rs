//! Finding secrets in a text: whole, escaped in a URL, or cut short.

use std::ops::Range;

use aho_corasick::AhoCorasick;

use crate::ui::secret_words::is_distinctive;

/// A shorter secret counts only as a word of its own, and a shorter piece of one not at all.
const MIN_BYTES: usize = 4;
/// A piece of this many characters counts even where nothing shows that it was cut.
const TELLING_CHARS: usize = 8;
/// An address can be a parameter of an address that is itself a parameter.
const MAX_DECODINGS: usize = 3;
const HALF_CHARACTER: &[u8] = "\u{fffd}".as_bytes();
const CUT_MARKS: [&str; 4] = ["…", "..", "**", "••"];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spelling {
    pub bytes: Vec<u8>,
    /// The secret that it spells is distinctive.
    pub is_distinctive: bool,
}

pub struct Found {
    pub span: Range<usize>,
    pub is_distinctive: bool,
}

pub struct Finder {
    spellings: Vec<Spelling>,
    /// Two patterns for each spelling: its first bytes, and its last.
    ends: AhoCorasick,
}

impl Finder {
    pub fn new(spellings: Vec<Spelling>) -> Self {
        let ends = spellings.iter().flat_map(|Spelling { bytes, .. }| {
            [&bytes[..bytes.len().min(MIN_BYTES)], &bytes[bytes.len().saturating_sub(MIN_BYTES)..]]
        });
        Self { ends: AhoCorasick::new(ends).expect("the patterns are short"), spellings }
    }

    pub fn find(&self, text: &str) -> Vec<Found> {
        let mut found = self.find_in(text.as_bytes());
        // Half of a character that only happens to have the same bytes is no secret.
        found.retain(|found| text.get(found.span.clone()).is_some());
        let mut decoded = Decoded::from(text.as_bytes(), |at| at);
        for _ in 0..MAX_DECODINGS {
            let Some(Decoded { bytes, origins }) = decoded else { break };
            for Found { span, is_distinctive } in self.find_in(&bytes) {
                let span = origins[span.start]..origins[span.end];
                if text.get(span.clone()).is_some() {
                    found.push(Found { span, is_distinctive });
                }
            }
            decoded = Decoded::from(&bytes, |at| origins[at]);
        }
        found
    }

    fn find_in(&self, text: &[u8]) -> Vec<Found> {
        let ends = self.ends.find_overlapping_iter(text);
        ends.filter_map(|end| {
            let pattern = end.pattern().as_usize();
            let Spelling { bytes, is_distinctive } = &self.spellings[pattern / 2];
            let span = match pattern % 2 {
                0 => beginning_at(end.start(), text, bytes),
                _ => ending_at(end.end(), text, bytes),
            };
            Some(Found { span: span?, is_distinctive: *is_distinctive })
        })
        .collect()
    }
}

/// The secret, or a telling beginning of it, that starts at `start`.
fn beginning_at(start: usize, text: &[u8], secret: &[u8]) -> Option<Range<usize>> {
    let mut length = text[start..].iter().zip(secret).take_while(|(a, b)| a == b).count();
    if length == secret.len() {
        // Inside other words, a letter or two is not the secret, and masking it would give it away.
        let beside = [text[..start].last(), text.get(start + length)];
        let is_word = !beside.into_iter().flatten().any(u8::is_ascii_alphanumeric);
        return (length >= MIN_BYTES || is_word).then_some(start..start + length);
    }
    while length > 0 && continues_character(text, start + length) {
        length -= 1;
    }
    // A page's cut may leave half a character, and ours put the mark after the closing quote.
    let rest = text[start + length..].trim_ascii_start();
    let rest = rest.strip_prefix(HALF_CHARACTER).unwrap_or(rest);
    let rest = rest.strip_prefix(b"\"").unwrap_or(rest);
    let is_marked = CUT_MARKS.iter().any(|mark| rest.starts_with(mark.as_bytes()));
    let is_parameter = text[..start].ends_with(b"=") && b"&#".contains(&secret[length]);
    Some(start..start + length).filter(|span| tells(&text[span.clone()], is_marked || is_parameter))
}

/// A telling end of the secret that stops at `end`.
fn ending_at(end: usize, text: &[u8], secret: &[u8]) -> Option<Range<usize>> {
    let pairs = text[..end].iter().rev().zip(secret.iter().rev());
    let length = pairs.take_while(|(a, b)| a == b).count();
    let start = (end - length..end).find(|&at| !continues_character(text, at))?;
    let before = text[..start].trim_ascii_end();
    let before = before.strip_suffix(HALF_CHARACTER).unwrap_or(before);
    let is_marked = CUT_MARKS.iter().any(|mark| before.ends_with(mark.as_bytes()));
    (length < secret.len() && tells(&text[start..end], is_marked)).then_some(start..end)
}

/// Whether a piece of a secret stands there as such, and not by chance.
fn tells(piece: &[u8], is_cut: bool) -> bool {
    let is_unlikely = |piece: &str| piece.chars().count() >= TELLING_CHARS && is_distinctive(piece);
    piece.len() >= MIN_BYTES && (is_cut || is_unlikely(&String::from_utf8_lossy(piece)))
}

fn continues_character(text: &[u8], at: usize) -> bool {
    text.get(at).is_some_and(|byte| byte & 0xc0 == 0x80)
}

/// A text with its percent escapes decoded.
struct Decoded {
    bytes: Vec<u8>,
    /// Where each byte, and the end, stood in the original text.
    origins: Vec<usize>,
}

impl Decoded {
    /// `None` if there is nothing to decode.
    fn from(text: &[u8], origin_of: impl Fn(usize) -> usize) -> Option<Self> {
        if !text.contains(&b'%') {
            return None;
        }
        let digit = |at: usize| char::from(*text.get(at)?).to_digit(16);
        let escaped = |at: usize| Some((digit(at + 1)? * 16 + digit(at + 2)?) as u8);
        let (mut bytes, mut origins, mut at) = (Vec::new(), Vec::new(), 0);
        while at < text.len() {
            let escaped = if text[at] == b'%' { escaped(at) } else { None };
            bytes.push(escaped.unwrap_or(text[at]));
            origins.push(origin_of(at));
            at += if escaped.is_some() { 3 } else { 1 };
        }
        origins.push(origin_of(at));
        (bytes.len() < text.len()).then_some(Self { bytes, origins })
    }
}
