//! What the macOS driver's rows mean: their names, their rows, and what a sheet shuts off.

use crate::surface::desktop::dialect::Reading;
use crate::surface::desktop::features::Features;
use crate::surface::desktop::listed::{Attributes, Listed, lend_tokens_to_text, unlisted_element};
use crate::surface::desktop::passwords::is_password_prompt;
use crate::ui::text::{without_direction_marks, words};
use crate::ui::{Element, Locator, Phrases, Rect, Role, Visibility, Wording, names_a_password};

/// A table, a row and a cell.
const ROW_DEPTH: usize = 4;
const CAPTION_WORDS: usize = 10;
const TITLE_BAR_HEIGHT: f64 = 40.0;
const TITLE_BAR_BUTTON_SIDE: f64 = 20.0;
pub const CLOSE_WINDOW: &str = "Close window";
/// Each button of a title bar: the farthest that it starts from the window's edge, and its subrole.
const TITLE_BAR_BUTTONS: [(f64, &[&str], &str); 3] = [
    (26.0, &["AXCloseButton"], CLOSE_WINDOW),
    (47.0, &["AXMinimizeButton"], "Minimize window"),
    (75.0, &["AXZoomButton", "AXFullScreenButton"], "Zoom window"),
];
/// Each of these is a whole placeholder, or the start of one.
static HINTS: Phrases = Phrases::new([
    "search|filter|required|optional",
    "搜索|搜尋",
    "buscar",
    "suchen",
    "検索",
    "rechercher",
    "pesquisar",
    "поиск",
    "cerca",
    "검색",
]);
static INVITATION: Phrases = Phrases::new([
    "type|enter|write|add|find|ask",
    "输入",
    "escribe|introduce",
    "eingeben|schreiben",
    "入力",
    "saisissez|écrivez",
    "digite|escreva",
    "введите",
    "inserisci|scrivi",
    "입력",
]);

pub fn listed_element(listed: &Listed, attributes: Attributes<'_>, _: &Features) -> Element {
    let Attributes { identifier, help, is_titled } = attributes;
    let subrole = listed.subrole.as_deref().unwrap_or_default();
    let role = match subrole {
        "AXSecureTextField" => Role::SecureTextField,
        _ => Role::named(&listed.role),
    };
    let given = listed.label.as_deref().unwrap_or_default();
    let mut element = listed.element(role, given);
    // The label falls back to the identifier, which a real title may also equal.
    if given == identifier && !is_titled {
        element.label.clear();
    }
    element.label = without_direction_marks(&element.label).into_owned();
    // AppKit numbers these as it loads a window, differently in each release.
    if !identifier.starts_with("_NS:") {
        element.id = identifier.into();
    }
    if element.label.is_empty() {
        element.hint = format!("{} {help}", element.id).trim().into();
    }
    let may_be_in_title_bar = listed.depth == 1 && element.frame.is_some_and(is_small);
    if element.label.is_empty() && element.role == Role::Button && !may_be_in_title_bar {
        element.label = help.into();
    }
    if let Some((.., name)) = TITLE_BAR_BUTTONS.iter().find(|(_, own, _)| own.contains(&subrole)) {
        (element.label, element.is_window_button) = ((*name).into(), true);
    }
    if element.role.is_editable() {
        take_placeholder(&mut element, listed.placeholder.as_deref());
    }
    element.could_be_password = element.role == Role::TextField;
    element
}

pub fn plain_element(role: &str, text: &str) -> Element {
    unlisted_element(Role::named(role), &without_direction_marks(text))
}

/// The driver gives an empty field's placeholder as its value, and only a newer one says so. Where
/// we have to guess, the content counts as unknown, and not as empty.
fn take_placeholder(field: &mut Element, reported: Option<&str>) {
    let value = field.value.get_or_insert_default();
    match reported {
        Some(placeholder) => {
            if value == placeholder {
                value.clear();
            }
            field.placeholder = placeholder.into();
        }
        None if field.role != Role::TextArea && looks_like_placeholder(value, &field.label) => {
            field.placeholder = field.value.take().unwrap_or_default();
        }
        None => {}
    }
}

/// A guess takes the text out of the field's value, so it is made only where the text will serve as
/// the field's name, or where it would be taken for a password.
fn looks_like_placeholder(text: &str, label: &str) -> bool {
    let wording = Wording::new(text);
    let is_hint = wording.has(&HINTS) && wording.bytes_besides(&[&HINTS]) == 0;
    let is_invitation = (text.ends_with('…') || text.ends_with("..."))
        && (wording.has(&HINTS) || wording.has(&INVITATION));
    match label {
        "" => {
            is_hint || is_invitation || (names_a_password(text) && !text.contains(char::is_numeric))
        }
        _ => is_hint && is_password_prompt(label),
    }
}

pub fn tidy(elements: &mut Vec<Element>, _: &mut Reading<'_>) {
    elements.retain(|element| !(element.role.is_text() && element.label.is_empty()));
    drop_redundant_parts(elements);
    if let Some(window) =
        elements.first().filter(|it| it.role == Role::Window).and_then(|it| it.frame)
    {
        name_title_bar_buttons(elements, window);
    }
    mark_unlisted_rows(elements);
    lend_tokens_to_text(elements);
    take_captions(elements);
    shut_off_behind_sheet(elements);
}

/// Drops the parts of scroll bars, and text that only repeats the label of its parent.
fn drop_redundant_parts(elements: &mut Vec<Element>) {
    let mut ancestors: Vec<(usize, Role, String)> = Vec::new();
    elements.retain(|element| {
        ancestors.retain(|(depth, ..)| *depth < element.depth);
        let is_redundant = ancestors.last().is_some_and(|(_, role, label)| {
            let is_echo = element.role == Role::StaticText && element.label == *label;
            *role == Role::ScrollBar || (is_echo && (role.is_control() || role.is_text()))
        });
        if !is_redundant {
            ancestors.push((element.depth, element.role.clone(), element.label.clone()));
        }
        !is_redundant
    });
}

fn is_small(frame: Rect) -> bool {
    frame.width.max(frame.height) <= TITLE_BAR_BUTTON_SIDE
}

/// They have no name, and a disabled one is left out, so only their place tells them apart.
fn name_title_bar_buttons(elements: &mut [Element], window: Rect) {
    let is_bare = |it: &&mut Element| {
        it.role == Role::Button && it.depth == 1 && it.label.is_empty() && it.id.is_empty()
    };
    for button in elements.iter_mut().filter(is_bare) {
        let Some(frame) =
            button.frame.filter(|frame| is_small(*frame) && frame.y - window.y < TITLE_BAR_HEIGHT)
        else {
            continue;
        };
        let offset = frame.x - window.x;
        if let Some((.., name)) = TITLE_BAR_BUTTONS.iter().find(|(limit, ..)| offset <= *limit) {
            (button.label, button.is_window_button) = ((*name).into(), true);
            button.hint.clear();
        }
    }
}

/// macOS omits tables, rows and cells that have no actions, leaving only a jump in depth.
fn mark_unlisted_rows(elements: &mut [Element]) {
    let mut above = vec![0];
    for element in elements {
        while above.len() > 1 && above.last() >= Some(&element.depth) {
            above.pop();
        }
        element.in_row = !element.in_web_content
            && above.last().is_some_and(|depth| element.depth >= depth + ROW_DEPTH);
        element.repeated = element.in_row;
        above.extend((!element.role.is_leaf()).then_some(element.depth));
        // The driver selects the row of a text that is clicked.
        if element.in_row && element.role.is_text() && element.locator != Locator::None {
            element.actions.push("AXPress".into());
        }
    }
}

/// The driver does not read the text that titles a control, so that is taken from just before it.
fn take_captions(elements: &mut [Element]) {
    let lacks_name = |it: &Element| {
        let takes_caption = it.role.is_check_box_or_radio() || it.role.holds_value();
        let is_apart = it.in_row || it.in_web_content || it.locator == Locator::None;
        takes_caption
            && !is_apart
            && it.label.is_empty()
            && !matches!(it.role, Role::TextArea | Role::ScrollBar)
    };
    let window = elements.first().filter(|it| it.role == Role::Window).and_then(|it| it.frame);
    let is_text = |at: usize, of: &Element| {
        elements.get(at).is_some_and(|it| it.role == Role::StaticText && it.depth == of.depth)
    };
    let mut captions = Vec::new();
    // In a run of boxes and texts that ends with a text, each text could belong to the box before it.
    let mut run_ends_with_text = vec![false; elements.len()];
    for (at, control) in elements.iter().enumerate().rev().filter(|(_, it)| lacks_name(it)) {
        let next = (at + 1..).find(|&after| !is_text(after, control)).unwrap_or(at + 1);
        run_ends_with_text[at] = next > at + 1
            && (!elements.get(next).is_some_and(lacks_name) || run_ends_with_text[next]);
        let is_at_end_of_line =
            control.frame.zip(window).is_some_and(|(own, window)| own.x > window.centre().x);
        let is_switch = control.role.is_check_box_or_radio();
        if is_switch && run_ends_with_text[at] && !is_at_end_of_line {
            continue;
        }
        // Of two texts before a switch, the first may be a heading, or the second a subtitle.
        let before = (0..at).rev().take(if is_switch { 2 } else { 1 });
        let texts =
            before.take_while(|&before| is_text(before, control)).map(|it| &elements[it].label);
        let is_caption =
            |text: &&String| !text.ends_with(['.', '。']) && words(text).len() <= CAPTION_WORDS;
        let mut texts: Vec<_> =
            texts.filter(is_caption).map(|it| it.trim_end_matches([':', '：', ' '])).collect();
        texts.reverse();
        captions.extend((!texts.is_empty()).then(|| (at, texts.join(", "))));
    }
    for (at, caption) in captions {
        let control = &mut elements[at];
        (control.label, control.label_may_be_value) = (caption, false);
        // With a name of its own, a field keeps what was only guessed to be a placeholder.
        if control.role.is_editable()
            && control.value.is_none()
            && !is_password_prompt(&control.label)
        {
            control.value = Some(std::mem::take(&mut control.placeholder));
        }
    }
}

/// Accessibility would reach the controls behind a sheet, which a person cannot.
fn shut_off_behind_sheet(elements: &mut [Element]) {
    let Some(sheet) = elements.iter().rposition(|it| it.role == Role::Sheet) else { return };
    let depth = elements[sheet].depth;
    let inside = elements[sheet + 1..].iter().take_while(|it| it.depth > depth).count();
    let outside_menus = elements.iter_mut().take_while(|it| it.role != Role::MenuBar);
    for (at, element) in outside_menus.enumerate() {
        if !(sheet..=sheet + inside).contains(&at) {
            element.disabled = element.is_control();
            element.visibility = Visibility::Folded;
        }
    }
}
