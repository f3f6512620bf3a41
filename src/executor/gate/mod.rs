//! The gate: which of a model's choices are commitments, and so need someone's consent.
//!
//! It judges the plan, which is what will really be sent, whatever action was asked for. The
//! model's own risk answer can hold any plan. The rules here hold one whatever that answer is.

mod meaning;
mod surroundings;
#[cfg(test)]
mod tests;
mod words;

use self::surroundings::Surroundings;
use super::origin::ModelChoice;
use super::plan::Plan;
use crate::command::Navigation;
use crate::surface::{Input, Spot};
use crate::ui::text::quote_short;
use crate::ui::{Chord, DialogKind, Element, Key, Maskable, Masker, Role, Snapshot};

const RISK_THRESHOLD: f64 = 0.3;
/// This many characters in a one-line field are writing that someone would miss.
const DRAFT_CHARS: usize = 40;

/// The rule that holds a step.
#[derive(Debug, Clone, PartialEq)]
pub enum Commitment {
    /// The control's own words, tooltip or icon.
    Words(String),
    /// It answers this question.
    Question(String),
    /// It submits a form with this text, which has a price or card fields.
    Payment(String),
    Message,
    Resubmission,
    Script,
    DeleteKey,
    ReplacesDraft,
    LeavesDraft,
    ConsequentialTool,
    GeneratedText,
    Risk,
}

impl Commitment {
    /// Whether consent to `agreed` covers this. Consent to one question is not consent to the next.
    pub fn is_covered_by(&self, agreed: &Self) -> bool {
        match (self, agreed) {
            (Self::Question(now), Self::Question(then))
            | (Self::Payment(now), Self::Payment(then)) => {
                meaning::without_countdown(now) == meaning::without_countdown(then)
            }
            _ => self == agreed,
        }
    }
}

impl Maskable for Commitment {
    fn mask(&mut self, masker: &Masker) {
        if let Self::Words(text) | Self::Question(text) | Self::Payment(text) = self {
            text.mask(masker);
        }
    }
}

pub fn commitment(plan: Plan<'_>, snapshot: &Snapshot, choice: &ModelChoice) -> Option<Commitment> {
    let by_rule = match plan {
        Plan::Nothing => return None,
        Plan::Send(input) => of_input(input, snapshot),
        Plan::Toggle { toggle, .. } => of_press(toggle, snapshot),
        Plan::Choose { entry, .. } => of_words(entry),
        Plan::Search { field, text } => of_words(text).or_else(|| of_typing(field, snapshot)),
        Plan::WalkMenu(path) => of_words(path.last()?),
    };
    by_rule
        .or(choice.submits_generated_text.then_some(Commitment::GeneratedText))
        .or((choice.risk >= RISK_THRESHOLD).then_some(Commitment::Risk))
}

/// Whether Return in this field only searches.
pub fn is_search(field: &Element) -> bool {
    field.role == Role::SearchField
        || (field.role.is_editable() && meaning::is_search_field(&field.label))
}

fn of_input(input: Input<'_>, snapshot: &Snapshot) -> Option<Commitment> {
    let focused = || snapshot.elements.iter().find(|element| element.focused);
    match input {
        Input::Click(..) | Input::Download(_) | Input::Secondary(..) => {
            of_press(input.element()?, snapshot)
        }
        Input::Key(element, chord) => of_key(element.or_else(focused), chord, snapshot),
        Input::SetValue(popup, entry) if popup.role == Role::PopUpButton => of_words(entry),
        Input::SetOptions(_, labels) => labels.iter().find_map(|label| of_words(label)),
        // A text area whose content cannot be read may hold a draft.
        Input::SetValue(field, _) if field.role == Role::TextArea => {
            let is_empty = field.content().is_some_and(|text| text.trim().is_empty());
            (!is_empty).then_some(Commitment::ReplacesDraft)
        }
        Input::SetValue(field, _) => of_typing(field, snapshot),
        Input::Type(field, _) | Input::Paste(field, _) => {
            of_typing(field.or_else(focused)?, snapshot)
        }
        Input::Menu(path) => of_words(path.last()?),
        Input::CallTool(name, _) => of_words(name).or_else(|| {
            let is_consequential = snapshot.tool(name).is_none_or(|tool| tool.consequential);
            is_consequential.then_some(Commitment::ConsequentialTool)
        }),
        Input::Navigate(Navigation::Reload { resubmit: true }) => Some(Commitment::Resubmission),
        Input::Navigate(_) | Input::Close => of_leaving(snapshot),
        Input::AnswerDialog { accept, .. } => {
            let dialog = snapshot.dialog.as_ref()?;
            (accept && dialog.kind != DialogKind::Alert)
                .then(|| Commitment::Question(dialog.message.clone()))
        }
        Input::Evaluate(..) | Input::Choose(..) => Some(Commitment::Script),
        // Either end may say what is at stake: "Slide to pay", or a bin.
        Input::Drag { from, to, .. } => ([to, from].into_iter().filter_map(Spot::element))
            .find_map(|end| of_words(&end.label).or_else(|| of_press(end, snapshot))),
        Input::Hover(_)
        | Input::Scroll { .. }
        | Input::Select(..)
        | Input::SelectInWhole(..)
        | Input::CopyText(_)
        | Input::CopySelection
        | Input::CollectRows(..)
        | Input::SetFrame(_)
        | Input::SetFiles(..)
        | Input::AnswerChooser(..)
        | Input::DownloadMedia(_)
        | Input::SetViewport(_)
        | Input::Activate => None,
    }
}

fn of_words(label: &str) -> Option<Commitment> {
    meaning::label_commits(label, false).then(|| Commitment::Words(label.to_owned()))
}

fn of_press(element: &Element, snapshot: &Snapshot) -> Option<Commitment> {
    // These only change what a later button does, or what is shown.
    if element.role.is_check_box_or_radio()
        || element.role.holds_value()
        || element.role == Role::Tab
    {
        return None;
    }
    let is_link = element.role == Role::Link;
    let by_words = of_button(&element.label, &element.hint, is_link, Some(element), snapshot);
    let has_own_draft = || snapshot.elements.iter().any(|field| field.edited && holds_draft(field));
    by_words.or_else(|| (element.leaves_page && has_own_draft()).then_some(Commitment::LeavesDraft))
}

/// Judges a button by its words, and then by what stands around `place`.
fn of_button(
    label: &str,
    hint: &str,
    is_link: bool,
    place: Option<&Element>,
    snapshot: &Snapshot,
) -> Option<Commitment> {
    if meaning::label_commits(label, is_link) {
        return Some(Commitment::Words(label.to_owned()));
    }
    if meaning::hint_commits(hint) {
        return Some(Commitment::Words(hint.to_owned()));
    }
    let around = Surroundings::of(place, snapshot);
    if meaning::declines_saving(label, &around.text) {
        return Some(Commitment::Question(around.text));
    }
    if !meaning::only_agrees(label) {
        let is_button =
            place.is_some_and(|element| element.role == Role::Button || element.submits.is_some());
        return if is_button && !meaning::steps_aside(label) {
            of_unknown_verb(label, around)
        } else {
            None
        };
    }
    let is_unexplained = around.text.is_empty() && meaning::only_confirms(label);
    of_agreeing(around).or_else(|| is_unexplained.then(|| Commitment::Words(label.to_owned())))
}

/// No list has every verb. Where the surroundings leave no doubt of what is at stake, any button
/// that is not a known way out counts.
fn of_unknown_verb(label: &str, around: Surroundings<'_>) -> Option<Commitment> {
    let is_checkout = around.has_card_field() && meaning::has_price(&around.text);
    if around.is_dialog && meaning::question_commits(&around.text) {
        Some(Commitment::Question(around.text))
    } else if is_checkout || meaning::names_payment_means(&format!("{label} {}", around.text)) {
        Some(Commitment::Payment(around.text))
    } else {
        None
    }
}

fn of_agreeing(around: Surroundings<'_>) -> Option<Commitment> {
    let (has_card_field, text) = (around.has_card_field(), around.text);
    if meaning::question_commits(&text) {
        Some(Commitment::Question(text))
    } else if meaning::names_charge(&text) || has_card_field {
        Some(Commitment::Payment(text))
    } else {
        None
    }
}

fn of_key(target: Option<&Element>, chord: Chord, snapshot: &Snapshot) -> Option<Commitment> {
    let field = target.filter(|element| element.role.is_editable());
    let is_shortcut = chord.modifiers.make_shortcut();
    match (chord.key, field, target) {
        (Key::Delete | Key::Backspace, None, _) => Some(Commitment::DeleteKey),
        (Key::Char('w' | 'q' | 'r'), ..) if is_shortcut => of_leaving(snapshot),
        (Key::Return, Some(field), _) if is_search(field) && field.submits.is_none() => None,
        (Key::Return, Some(field), _) if is_shortcut && field.role == Role::TextArea => {
            Some(Commitment::Message)
        }
        (Key::Return, Some(field), _) => of_return_in(field, snapshot),
        (Key::Return | Key::Space, None, Some(pressed)) if pressed.is_control() => {
            // A button presses itself. In a form's other controls, Return presses its first button.
            match pressed.submits {
                Some(_) if chord.key == Key::Return && pressed.role != Role::Button => {
                    of_return_in(pressed, snapshot)
                }
                _ => of_press(pressed, snapshot),
            }
        }
        (Key::Return | Key::Space, None, _) => of_any_button(None, snapshot),
        _ => None,
    }
}

fn of_return_in(field: &Element, snapshot: &Snapshot) -> Option<Commitment> {
    let is_message =
        !is_search(field) && meaning::is_message_field(&format!("{} {}", field.label, field.hint));
    let by_button = match &field.submits {
        Some(button) => of_button(&button.label, &button.hint, false, Some(field), snapshot),
        None => of_any_button(Some(field), snapshot),
    };
    by_button.or(is_message.then_some(Commitment::Message))
}

/// Nothing says which button a key would press, so any might be the one.
fn of_any_button(place: Option<&Element>, snapshot: &Snapshot) -> Option<Commitment> {
    let buttons = snapshot
        .elements
        .iter()
        .filter(|element| element.role == Role::Button && element.is_usable());
    // A long list has the same few buttons over and over.
    let mut seen = std::collections::HashSet::new();
    let mut distinct = buttons.filter(|button| seen.insert((&button.label, &button.hint)));
    let committing = distinct.find(|button| {
        meaning::label_commits(&button.label, false) || meaning::hint_commits(&button.hint)
    });
    committing
        .map(|button| Commitment::Words(button.label.clone()))
        .or_else(|| of_agreeing(Surroundings::of(place, snapshot)))
}

/// The last digit of a code often submits it.
fn of_typing(field: &Element, snapshot: &Snapshot) -> Option<Commitment> {
    if !meaning::is_code_field(&field.label, &field.hint) {
        return None;
    }
    let text = Surroundings::of(Some(field), snapshot).text;
    meaning::names_charge(&text).then_some(Commitment::Payment(text))
}

fn of_leaving(snapshot: &Snapshot) -> Option<Commitment> {
    snapshot.elements.iter().any(holds_draft).then_some(Commitment::LeavesDraft)
}

fn holds_draft(field: &Element) -> bool {
    let text = field.content().unwrap_or_default().trim();
    match field.role {
        _ if text.is_empty() || is_search(field) => false,
        Role::TextArea => true,
        Role::TextField => {
            meaning::is_message_field(&field.label) || text.chars().count() >= DRAFT_CHARS
        }
        _ => false,
    }
}

impl std::fmt::Display for Commitment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Words(words) => {
                write!(f, "it would use a control marked {}", quote_short(words, 80))
            }
            Self::Question(text) => write!(f, "it would answer {}", quote_short(text, 200)),
            Self::Payment(_) => f.write_str("it would submit a price or card details"),
            Self::Message => f.write_str("it would send what has been written"),
            Self::Resubmission => f.write_str("it would post a form again"),
            Self::Script => f.write_str("nothing says what the script would do"),
            Self::DeleteKey => f.write_str("that key deletes what is selected"),
            Self::ReplacesDraft => f.write_str("it would replace what is in a text area"),
            Self::LeavesDraft => f.write_str("it would leave a draft behind"),
            Self::ConsequentialTool => f.write_str("the page's tool may have consequences"),
            Self::GeneratedText => f.write_str("it would submit text that a model wrote"),
            Self::Risk => f.write_str("the model judged it risky"),
        }
    }
}
