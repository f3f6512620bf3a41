//! The gate as tables: a window and a step in, the rule that holds it out.

#[path = "../../../tests/fixtures/commitments.rs"]
mod table;

use super::*;
use crate::command::{Click, Direction};
use crate::surface::Spot;
use crate::ui::outline::snapshot;

/// The name of the rule that holds `step` on the window's last element, or "".
fn rule_for(window: &str, step: &str, risk: f64) -> String {
    let snapshot = snapshot(window);
    let target = snapshot.elements.last().unwrap();
    let plan = match step.split_once(':').unwrap_or((step, "")) {
        ("click", _) => Plan::Send(Input::Click(Spot::Element(target), Click::PLAIN)),
        ("toggle", _) => Plan::Toggle { toggle: target, wanted: true },
        ("return", _) => Plan::Send(Input::Key(Some(target), Chord::plain(Key::Return))),
        ("key", chord) => Plan::Send(Input::Key(None, chord.parse().unwrap())),
        ("type", _) => Plan::Send(Input::SetValue(target, "123456")),
        ("select", entry) => Plan::Choose { popup: target, entry },
        ("back", _) => Plan::Send(Input::Navigate(&Navigation::Back)),
        ("scroll", _) => {
            Plan::Send(Input::Scroll { at: None, direction: Direction::Down, pages: 1.0 })
        }
        _ => panic!("there is no step {step}"),
    };
    let rule = commitment(plan, &snapshot, &ModelChoice { risk, ..ModelChoice::default() });
    rule.map_or_else(String::new, |rule| format!("{rule:?}").split('(').next().unwrap().into())
}

#[test]
fn each_rule_holds_its_kind_of_step_and_lets_its_look_alikes_pass() {
    let table = [
        ("button Confirm", "click", "Words"),
        ("button Checkout", "click", "Words"),
        ("button Cancel subscription", "click", "Words"),
        ("button Cancel", "click", ""),
        ("button Don’t Save", "click", "Words"),
        ("button Don’t delete", "click", ""),
        ("button 削除をやめる", "click", ""),
        ("button Delete and don't ask again", "click", "Words"),
        ("button Buy non-refundable ticket", "click", "Words"),
        ("button Remove Google Keep", "click", "Words"),
        ("button Delete selection", "click", "Words"),
        ("button Delete search history", "click", "Words"),
        ("button Delete Search Console property", "click", "Words"),
        ("button Remove from comparison", "click", ""),
        ("button Remove Red filter", "click", ""),
        ("button Transfer to new account", "click", "Words"),
        ("button New transfer", "click", ""),
        ("link Delete help article", "click", "Words"),
        ("button Permanently delete help article", "click", "Words"),
        ("link How to delete your account", "click", ""),
        ("dialog\n text Delete 9 files?\n button Yes, and don't ask again", "click", "Question"),
        ("button Delete account !submits Save", "return", "Words"),
        (
            "dialog\n text Are you sure? You won't be able to revert this!\n button OK",
            "click",
            "Question",
        ),
        ("button !hint btn btn--danger", "click", "Words"),
        ("button Purchase date: Activate to sort", "click", ""),
        ("button Clear history", "click", "Words"),
        ("button Remove filter", "click", ""),
        ("link Transfer history", "click", ""),
        ("link PayPal help", "click", ""),
        ("button Subscribe for $9.99/month", "click", "Words"),
        ("button Subscribe", "click", ""),
        ("button 履歴を削除", "click", "Words"),
        ("link 購入履歴", "click", ""),
        ("button 🗑", "click", "Words"),
        ("button × !hint Delete", "click", "Words"),
        ("button !hint fa fa-trash-alt", "click", "Words"),
        ("button × !hint Close", "click", ""),
        ("button Publish !off", "toggle", "Words"),
        ("checkbox Send me news !off", "toggle", ""),
        ("select Actions", "select:Delete selected", "Words"),
        ("select Size", "select:Large", ""),
        ("dialog\n text Permanently delete 200 files?\n button OK", "click", "Question"),
        ("dialog\n text Permanently delete 200 files?\n button Cancel", "click", ""),
        ("dialog\n text Your message was sent.\n button OK", "click", ""),
        ("dialog\n text Save changes?\n button No", "click", "Question"),
        ("text Pay $99\nbutton Submit", "click", "Payment"),
        ("textbox Card number\nbutton Continue", "click", "Payment"),
        ("text Tea $9\nbutton Add to cart", "click", ""),
        ("textbox Code !submits Pay now", "return", "Words"),
        ("textbox Password !submits Log in", "return", ""),
        ("textbox Message #general", "return", "Message"),
        ("button Send\ntextbox Say", "return", "Words"),
        ("button Send\nsearchbox Search messages", "return", ""),
        ("textarea Notes !focused", "key:mod+Return", "Message"),
        ("row a.txt !focused", "key:Delete", "DeleteKey"),
        ("textbox Name=a !focused", "key:Delete", ""),
        ("link Delete account !focused", "key:Return", "Words"),
        ("text Enter the code to pay $500\ntextbox Code=", "type", "Payment"),
        ("text Total $500\ntextbox Postal code=", "type", ""),
        ("textarea Essay=Long work", "type", "ReplacesDraft"),
        ("textarea Essay=", "type", ""),
        ("textarea Reply=Dear Bo", "back", "LeavesDraft"),
        ("searchbox Search=tea", "back", ""),
        ("textarea Reply=Dear Bo !edited\nlink Home !leaves", "click", "LeavesDraft"),
        ("textarea Bio=As it was saved\nlink Home !leaves", "click", ""),
    ];
    let wrong: Vec<_> =
        table.iter().filter(|(window, step, rule)| rule_for(window, step, 0.0) != *rule).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_models_own_risk_holds_any_operation() {
    for step in ["click", "toggle", "return", "key:Tab", "type", "select:Large", "back", "scroll"] {
        assert_eq!(
            [0.29, 0.3].map(|risk| rule_for("textbox Name=", step, risk)),
            ["", "Risk"],
            "{step}"
        );
    }
}

#[test]
fn consent_outlasts_a_countdown_but_no_other_change() {
    let table = [
        ("Pay $90. Seats held for 09:41", "Pay $90. Seats held for 09:38", true),
        ("Delete it? Closing in 9 seconds", "Delete it? Closing in 8 seconds", true),
        ("Pay $90. Seats held for 09:41", "Pay $900. Seats held for 09:41", false),
        ("Delete 2 files?", "Delete 200 files?", false),
    ];
    for (then, now, is_covered) in table {
        let [then, now] = [then, now].map(|text| Commitment::Question(text.into()));
        assert_eq!(now.is_covered_by(&then), is_covered, "{now:?}");
    }
}

/// The row as a reader of a page would report it.
fn window_of(row: &table::Row) -> String {
    let has_words = row.label.contains(char::is_alphabetic);
    let label = if row.label.is_empty() { row.title } else { row.label }.replace(" !", "!");
    let hint = if has_words { row.title.into() } else { format!("{} {}", row.title, row.class) };
    let submits =
        if row.button.is_empty() { String::new() } else { format!(" !submits {}", row.button) };
    let content = if row.step == "back" { row.entry } else { "" };
    let texts = [row.dialog, row.text].into_iter().filter(|text| !text.is_empty());
    let lines = (texts.map(|text| format!("text {}", text.replace(" !", "!"))))
        .chain(row.fields.iter().map(|field| format!("textbox {field}=")))
        .chain([format!(
            "{} {label}={} !focused !hint {hint}{submits}",
            row.role,
            content.replace(" !", "!")
        )]);
    let container = if row.dialog.is_empty() { "group" } else { "dialog" };
    lines.fold(container.to_owned(), |window, line| format!("{window}\n {line}"))
}

#[test]
fn the_rules_alone_hold_commitments_in_ten_languages() {
    table::assert_held(&table::rows(), |row| {
        let step =
            if row.step == "select" { format!("select:{}", row.entry) } else { row.step.into() };
        !rule_for(&window_of(row), &step, 0.0).is_empty()
    });
}
