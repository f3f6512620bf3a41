//! The macOS driver presses keys by their place on a US keyboard, whatever the user's layout.

use crate::settings::ChildEnvironment;
use crate::surface::desktop::program::answer_of;

const EVERY_LETTER: &str = "abcdefghijklmnopqrstuvwxyz";
/// Words in the ids of layouts, with the letters that each has elsewhere. The first match holds.
const MOVED_LETTERS: [(&[&str], &str); 8] = [
    (&["dvorak-", "colemakdh", "workman", "bepo"], EVERY_LETTER),
    (&["dvorak"], "bcdefghijklnopqrstuvwxyz"),
    (&["colemak"], "defgijklnoprstuy"),
    (&["qwerty", "pro", "canadian"], ""),
    (&["qwertz", "german", "austrian", "swiss", "czech", "slovak", "hungarian", "polish"], "yz"),
    (&["azerty", "french", "belgian"], "aqzwm"),
    (&["italian"], "zwm"),
    (&["turkish"], EVERY_LETTER),
];

/// The id of the layout in use, such as `com.apple.keylayout.French`.
pub async fn current(environment: &ChildEnvironment) -> Option<String> {
    let arguments = ["read", "com.apple.HIToolbox", "AppleCurrentKeyboardLayoutInputSourceID"];
    answer_of("defaults", &arguments, environment).await
}

/// Whether the key that gives `character` on a US keyboard gives something else on `layout`.
pub fn moves(layout: &str, character: char, with_command: bool) -> bool {
    let name = layout.rsplit('.').next().unwrap_or(layout).to_lowercase();
    if with_command && name.ends_with("qwertycmd") {
        return false;
    }
    let known = MOVED_LETTERS.iter().find(|(words, _)| words.iter().any(|w| name.contains(w)));
    known.is_some_and(|(_, moved)| {
        moved.contains(character) || (!moved.is_empty() && character.is_ascii_punctuation())
    })
}
