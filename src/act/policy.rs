//! What a model's choice may not do by itself.

use super::Supply;
use super::decide::Move;
use crate::surface::Intent;
use crate::ui::text::{mentions, plain_label};
use crate::ui::{Element, Key, Role, Snapshot};

const COMMITTING_WORDS: [&str; 30] = [
    "buy",
    "purchase",
    "pay",
    "place order",
    "place your order",
    "place my order",
    "order now",
    "submit order",
    "confirm order",
    "complete order",
    "confirm payment",
    "submit payment",
    "make payment",
    "book now",
    "donate",
    "transfer",
    "send",
    "resend",
    "publish",
    "delete",
    "remove",
    "erase",
    "trash",
    "discard",
    "destroy",
    "uninstall",
    "dont save",
    "do not save",
    "without saving",
    "overwrite",
];
const RISK_THRESHOLD: f64 = 0.5;

/// Why a step needs someone's consent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Concern {
    Commitment,
    LowConfidence,
}

/// Whether the move buys, pays, sends, deletes or discards. Its words or Jev's `risk` decide.
pub(super) fn is_commitment(chosen: &Move, snapshot: &Snapshot, risk: f64) -> bool {
    let commits = |label: &str| mentions(label, &COMMITTING_WORDS);
    let is_risky = risk >= RISK_THRESHOLD;
    let element = chosen.element.as_ref();
    match &chosen.intent {
        Intent::Click(_) => {
            is_risky
                || element
                    .is_some_and(|element| !element.role.is_toggle() && commits(&element.label))
        }
        Intent::Key(chord) if matches!(chord.key, Key::Return | Key::Space) => {
            is_risky
                || match element {
                    Some(Element { submits: Some(button), .. }) => commits(button),
                    Some(field) if is_search(field) => false,
                    Some(pressed) if !pressed.role.is_editable() && commits(&pressed.label) => true,
                    // Nothing says which button the key would press, so any might be the one.
                    _ => snapshot
                        .elements
                        .iter()
                        .any(|e| e.role == Role::Button && e.is_usable() && commits(&e.label)),
                }
        }
        Intent::Key(_) => is_risky,
        Intent::SetValue(entry) if element.is_some_and(|popup| popup.role == Role::PopUpButton) => {
            is_risky || commits(entry)
        }
        Intent::SetValue(_) => element.is_some_and(|field| {
            // One whose content cannot be read may hold a draft.
            field.role == Role::TextArea
                && field.content().is_none_or(|text| !text.trim().is_empty())
        }),
        Intent::CallTool(name, _) => {
            let tool = snapshot.tools.iter().find(|tool| tool.name == *name);
            commits(name)
                || tool.is_none_or(|tool| tool.consequential || (is_risky && !tool.read_only))
        }
        _ => false,
    }
}

/// Whether a key or a tool call, which has no element to check, would still do what was judged.
pub(super) fn still_applies(intent: &Intent, judged: &Snapshot, now: &Snapshot) -> bool {
    if let Intent::CallTool(name, _) = intent {
        let tool =
            |snapshot: &Snapshot| snapshot.tools.iter().find(|tool| tool.name == *name).cloned();
        return now.id == judged.id && tool(now) == tool(judged);
    }
    // A key goes wherever the focus is.
    let controls = |snapshot: &Snapshot| -> Vec<u64> {
        snapshot.elements.iter().filter(|e| e.is_usable()).map(|e| e.index).collect()
    };
    controls(now) == controls(judged)
}

pub(super) fn may_submit(chosen: &Move) -> bool {
    match &chosen.intent {
        Intent::Click(_) => chosen
            .element
            .as_ref()
            .is_some_and(|element| !element.role.is_toggle() && !element.role.is_choice()),
        Intent::Key(chord) => chord.key == Key::Return,
        _ => false,
    }
}

pub(super) fn is_search(field: &Element) -> bool {
    field.role == Role::SearchField
        || (field.role.is_editable() && mentions(&field.label, &["search"]))
}

/// A secret goes only into a password field of the app or site where the run began.
pub(super) fn may_take_secret(field: &Element, secret: &Supply, home: Option<&str>) -> bool {
    let is_home = match (field.site.as_deref(), home) {
        (None, None) => true,
        // A site may move to HTTPS, but never back.
        (Some(site), Some(home)) => {
            !site.is_empty() && (site == home || site.replacen("https:", "http:", 1) == home)
        }
        _ => false,
    };
    let is_named =
        secret.name.as_deref().is_some_and(|name| plain_label(name) == plain_label(&field.label));
    is_home && (field.role == Role::SecureTextField || (field.could_be_password && is_named))
}
