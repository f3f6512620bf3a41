//! The macOS driver presses keys by their place on a US keyboard, whatever the user's layout.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tokio::time::timeout;

use crate::settings::ChildEnvironment;

const READ_LIMIT: Duration = Duration::from_secs(2);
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
pub(super) async fn current(environment: &ChildEnvironment) -> Option<String> {
    let mut command = environment.command(Path::new("defaults"));
    command.args(["read", "com.apple.HIToolbox", "AppleCurrentKeyboardLayoutInputSourceID"]);
    let reading = command.stdin(Stdio::null()).kill_on_drop(true).output();
    let output = timeout(READ_LIMIT, reading).await.ok()?.ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Whether the key that gives `character` on a US keyboard gives something else on `layout`.
pub(super) fn moves(layout: &str, character: char, with_command: bool) -> bool {
    let name = layout.rsplit('.').next().unwrap_or(layout).to_lowercase();
    if with_command && name.ends_with("qwertycmd") {
        return false;
    }
    let known = MOVED_LETTERS.iter().find(|(words, _)| words.iter().any(|w| name.contains(w)));
    known.is_some_and(|(_, moved)| {
        moved.contains(character) || (!moved.is_empty() && character.is_ascii_punctuation())
    })
}
