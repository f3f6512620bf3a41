use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::ui::Outside;
use crate::ui::text::{quote_short, shortened};

fn knowing(secrets: &[&str]) -> Masker {
    let masker = Masker::default();
    secrets.iter().for_each(|secret| masker.add(secret));
    masker
}

#[test]
fn a_secret_is_masked_however_it_is_spelt_or_cut() {
    let table = [
        ("Tr0ub@dor !x", "Tr0ub%40dor%20!x Tr0ub@dor%20!x Tr0ub%40dor+%21x", "# # #"),
        ("tr0 ub&4d'or", "/a?x=tr0%20ub&4d%27or#tr0%20ub&4d'or", "/a?x=###"),
        ("tr0 ub&4d'or", "?next=%2Fa%3Fx%3Dtr0%2Bub%25264d%2527or", "?next=%2Fa%3Fx%3D#"),
        ("tr0 ub&4d'or", "/b?x=tr0+ub", "/b?x=#"),
        ("pässw0rd", "p=p%E4ssw0rd&q=p%c3%a4ssw0rd", "p=#&q=#"),
        ("пароль", "%EF%E0%F0%EE%EB%FC", "#"),
        ("密码x", "p=%26%2323494%3B%26%2330721%3Bx", "p=#"),
        ("パスワード", "%83p%83X%83%8F%81%5B%83h", "#"),
        ("50%25 off", "?x=50%25%20off", "?x=#"),
        ("a<b>&\"c", "a&lt;b&gt;&amp;\"c a<b>&\\\"c", "# #"),
        ("Hunter2", "HUNTER2 hunter2.example.com", "# #.example.com"),
        ("correct horse", "It is correct h… or corr... or ****orse", "It is #… or #... or ****#"),
        ("abcd😀e", "abcd\u{fffd}…", "#\u{fffd}…"),
        ("tr0ub:4dor?x", "backup-tr0ub_4dor_x.txt", "backup-#.txt"),
        ("x9-Long-secret-1", "x9-Long-sec", "#"),
        ("Password123!", "Password: Pass it on", "Password: Pass it on"),
        ("password", "Password", "Password"),
        ("a", "Save a copy", "Save # copy"),
    ];
    for (secret, text, expected) in table {
        assert_eq!(knowing(&[secret]).text(text).replace(MASK, "#"), expected, "{secret}");
    }
}

#[test]
fn our_own_words_are_not_masked_but_what_they_quote_is() {
    let masker = knowing(&["sent", "pass", "2027", "hunter2"]);
    let mut record = json!({
        "verdict": "passed",
        "report": "/runs/2027-01-05/report.html",
        "reason": "Nothing was sent to \"sent \\\" pass\", nor to hunter2.",
    });
    masker.recheck(&mut record);
    let expected = json!({
        "verdict": "passed",
        "report": "/runs/2027-01-05/report.html",
        "reason": "Nothing was sent to \"•••••• \\\" ••••••\", nor to ••••••.",
    });
    assert_eq!(record, expected);
    let data = Outside::new(json!({"pass": "passed", "hunter2": [2027, 20270]}));
    assert_eq!(masker.mask(data), json!({"pass": "••••••ed", MASK: [MASK, 20270]}));
    let texts = ["a pass", "a passage", "myhunter2is"];
    assert_eq!(texts.map(|text| masker.is_secret(text)), [true, false, true]);
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn no_secret_survives_masking(secrets in prop::collection::vec("[ab\"é]{4,6}", 1..4), text in "[ab\"é]{0,200}") {
        let masker = Masker::default();
        secrets.iter().for_each(|secret| masker.add(secret));
        let masked = masker.text(&text);
        prop_assert!(secrets.iter().all(|secret| !masked.contains(secret)));
        prop_assert_eq!(masked == text, secrets.iter().all(|secret| !text.contains(secret)));
    }

    #[test]
    fn a_cut_before_masking_leaves_no_more_than_three_bytes(secret in "[a-e]{4}[a-e é密\"%&]{0,20}", limit in 0..30usize) {
        let (masker, text) = (knowing(&[&secret]), format!("xyz {secret} xyz"));
        for cut in [quote_short(&text, limit), shortened(&text, limit).into_owned()] {
            prop_assert!(!masker.message(&format!("\"{}", cut.trim_start_matches('"'))).contains(&secret[..4]), "{cut}");
        }
    }

    #[test]
    fn any_text_can_be_masked(secret in "\\PC{1,8}", text in "(\\PC|%[89C-F][0-9A-F]|%25|…){0,30}") {
        let masker = knowing(&[&secret]);
        let text = format!("{text} {secret} {text}");
        prop_assert_eq!(masker.text(&text).contains(MASK), !secret.trim().is_empty());
    }
}
