//! Key chords, in macOS spelling (`Cmd+S`) or xdotool's (`super+s`).

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::text::{quote_short, suggestion};
use crate::failure::{Failure, Result, bail};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Modifiers {
    pub control: bool,
    pub alt: bool,
    pub shift: bool,
    /// Command on macOS, Super elsewhere.
    pub meta: bool,
    /// `mod`: Command on macOS, Control elsewhere.
    pub primary: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Return,
    Tab,
    Escape,
    Space,
    Backspace,
    /// Erases forwards.
    Delete,
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
    Function(u8),
    /// An unshifted key of the US layout.
    Char(char),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Chord {
    pub modifiers: Modifiers,
    pub key: Key,
}

/// The first name of each key is the one we print.
const NAMED_KEYS: [(Key, &[&str]); 14] = [
    (Key::Return, &["return", "enter"]),
    (Key::Tab, &["tab"]),
    (Key::Escape, &["escape", "esc"]),
    (Key::Space, &["space"]),
    (Key::Backspace, &["backspace"]),
    (Key::Delete, &["delete", "del", "forwarddelete"]),
    (Key::Up, &["up", "arrowup"]),
    (Key::Down, &["down", "arrowdown"]),
    (Key::Left, &["left", "arrowleft"]),
    (Key::Right, &["right", "arrowright"]),
    (Key::Home, &["home"]),
    (Key::End, &["end"]),
    (Key::PageUp, &["pageup", "prior"]),
    (Key::PageDown, &["pagedown", "next"]),
];
#[rustfmt::skip]
const NAMED_SYMBOLS: [(&str, char); 37] = [
    ("plus", '+'), ("add", '+'), ("minus", '-'), ("subtract", '-'), ("equal", '='), ("comma", ','),
    ("period", '.'), ("decimal", '.'), ("slash", '/'), ("divide", '/'), ("backslash", '\\'),
    ("asterisk", '*'), ("multiply", '*'), ("semicolon", ';'), ("colon", ':'), ("apostrophe", '\''),
    ("quotedbl", '"'), ("grave", '`'), ("asciitilde", '~'), ("bracketleft", '['),
    ("bracketright", ']'), ("braceleft", '{'), ("braceright", '}'), ("parenleft", '('),
    ("parenright", ')'), ("less", '<'), ("greater", '>'), ("question", '?'), ("exclam", '!'),
    ("at", '@'), ("numbersign", '#'), ("dollar", '$'), ("percent", '%'), ("asciicircum", '^'),
    ("ampersand", '&'), ("underscore", '_'), ("bar", '|'),
];
const UNSHIFTED: &str = "`1234567890-=[]\\;',./";
const SHIFTED: &str = "~!@#$%^&*()_+{}|:\"<>?";

impl Modifiers {
    pub const NONE: Self =
        Self { control: false, alt: false, shift: false, meta: false, primary: false };
    pub const SHIFT: Self = Self { shift: true, ..Self::NONE };
    pub const PRIMARY: Self = Self { primary: true, ..Self::NONE };

    /// Replaces `mod` with the platform's own key.
    pub fn resolved(self, on_macos: bool) -> Self {
        Self {
            control: self.control || (self.primary && !on_macos),
            meta: self.meta || (self.primary && on_macos),
            primary: false,
            ..self
        }
    }

    /// The held keys by name. `meta` is the platform's name for that key.
    pub fn names(self, meta: &'static str) -> Vec<&'static str> {
        let Self { primary, control, alt, shift, .. } = self;
        let keys = [
            (primary, "mod"),
            (control, "ctrl"),
            (alt, "alt"),
            (shift, "shift"),
            (self.meta, meta),
        ];
        keys.into_iter().filter_map(|(held, name)| held.then_some(name)).collect()
    }

    /// Whether a letter would be a shortcut rather than text.
    pub fn make_shortcut(self) -> bool {
        Self { shift: false, ..self } != Self::NONE
    }
}

impl FromStr for Modifiers {
    type Err = Failure;

    fn from_str(text: &str) -> Result<Self> {
        let mut held = Self::NONE;
        for name in text.split('+') {
            let lower = name.trim().to_ascii_lowercase();
            match lower.trim_end_matches("_l").trim_end_matches("_r") {
                "ctrl" | "control" => held.control = true,
                "alt" | "option" | "opt" => held.alt = true,
                "shift" => held.shift = true,
                "cmd" | "command" | "super" | "meta" => held.meta = true,
                "mod" | "controlormeta" => held.primary = true,
                _ => bail!(
                    InvalidArgument,
                    "Unknown modifier {}. Use mod, cmd (super), ctrl, alt (option) or shift.",
                    quote_short(name, 40)
                ),
            }
        }
        Ok(held)
    }
}

impl Key {
    pub fn name(self) -> String {
        match self {
            Self::Function(number) => format!("f{number}"),
            Self::Char(c) => c.to_string(),
            named => NAMED_KEYS.iter().find(|(key, _)| *key == named).expect("listed").1[0].into(),
        }
    }
}

impl Chord {
    pub const fn new(modifiers: Modifiers, key: Key) -> Self {
        Self { modifiers, key }
    }

    pub const fn plain(key: Key) -> Self {
        Self::new(Modifiers::NONE, key)
    }

    /// The chord that types `c` on a US keyboard.
    pub fn typing(c: char) -> Option<Self> {
        match (c, SHIFTED.find(c)) {
            (' ', _) => Some(Self::plain(Key::Space)),
            (_, Some(i)) => {
                Some(Self::new(Modifiers::SHIFT, Key::Char(UNSHIFTED.as_bytes()[i].into())))
            }
            ('A'..='Z', _) => Some(Self::new(Modifiers::SHIFT, Key::Char(c.to_ascii_lowercase()))),
            _ => c.is_ascii_graphic().then_some(Self::plain(Key::Char(c))),
        }
    }

    /// The character that its key stands for, with Shift applied.
    pub fn character(&self) -> Option<char> {
        match (self.key, self.modifiers.shift) {
            (Key::Space, _) => Some(' '),
            (Key::Char(c), false) => Some(c),
            (Key::Char(c), true) => Some(
                UNSHIFTED.find(c).map_or(c.to_ascii_uppercase(), |i| SHIFTED.as_bytes()[i].into()),
            ),
            _ => None,
        }
    }

    /// Whether it matters which field gets it.
    pub fn concerns_field(&self) -> bool {
        self.stays_in_field() || matches!(self.key, Key::Return | Key::Tab)
    }

    /// Whether it edits or moves within a field, rather than possibly leaving it.
    pub fn stays_in_field(&self) -> bool {
        match self.key {
            Key::Return | Key::Tab | Key::Escape | Key::Function(_) => false,
            Key::Char(c) => !self.modifiers.make_shortcut() || "acvxyz".contains(c),
            _ => true,
        }
    }
}

impl FromStr for Chord {
    type Err = Failure;

    fn from_str(text: &str) -> Result<Self> {
        let text = if text == " " { "space" } else { text.trim() };
        // A final "+" is the key, not a separator.
        let body = text.strip_suffix('+').unwrap_or(text);
        let (mut modifiers, name) = match body.rfind('+') {
            Some(at) => (text[..at].parse()?, text[at + 1..].trim()),
            None => (Modifiers::NONE, text),
        };
        // In "Cmd+S" the capital is only spelling; alone, "S" types a capital.
        let spelling =
            if modifiers.make_shortcut() { name.to_ascii_lowercase() } else { name.into() };
        let Some(chord) = single_key(&spelling) else {
            bail!(
                InvalidArgument,
                "Unknown key {}.{} Keys: a letter, digit or symbol, f1 to f12, {}. Text is typed, not pressed.",
                quote_short(name, 40),
                suggestion(name, NAMED_KEYS.map(|(_, names)| names[0])),
                NAMED_KEYS.map(|(_, names)| names[0]).join(", ")
            )
        };
        modifiers.shift |= chord.modifiers.shift;
        Ok(Self::new(modifiers, chord.key))
    }
}

fn single_key(name: &str) -> Option<Chord> {
    if let Ok(c) = name.parse() {
        return Chord::typing(c);
    }
    let name = name.to_ascii_lowercase();
    let name = name.trim_start_matches("kp_").replace('_', "");
    // A page's names for keys, such as "KeyA" and "Digit1".
    if let Some(Ok(c)) = name.strip_prefix("key").or(name.strip_prefix("digit")).map(str::parse) {
        return Chord::typing(c);
    }
    let symbol = NAMED_SYMBOLS.iter().find(|(known, _)| *known == name).map(|(_, c)| *c);
    let function = (1..=12).find(|number| name == format!("f{number}")).map(Key::Function);
    let named =
        NAMED_KEYS.iter().find(|(_, names)| names.contains(&name.as_str())).map(|(key, _)| *key);
    let digit = name.parse().ok().filter(char::is_ascii_digit);
    named.or(function).map(Chord::plain).or_else(|| Chord::typing(symbol.or(digit)?))
}

impl std::fmt::Display for Chord {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.modifiers.names("cmd").iter().try_for_each(|name| write!(f, "{name}+"))?;
        f.write_str(&self.key.name())
    }
}

impl From<Chord> for String {
    fn from(chord: Chord) -> Self {
        chord.to_string()
    }
}

impl TryFrom<String> for Chord {
    type Error = Failure;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}
