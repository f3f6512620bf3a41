//! A document's rows as elements.

use std::ops::Range;
use std::sync::Arc;

use super::protocol::{Details, Flags, Row, Span};
use crate::failure::{Failure, fault};
use crate::ui::text::shortened;
use crate::ui::{Element, Locator, Outside, Rect, Role, Visibility};

/// How much of its row's text an element is shown with.
const CONTEXT_PIECES: usize = 8;
const CONTEXT_CHARS: usize = 200;
/// How far into a row that text is looked for.
const CONTEXT_REACH: usize = 120;
const TABLE_PARTS: [&str; 4] = ["table", "row", "cell", "columnheader"];

/// What the rows have only a part of.
pub fn gaps_of(rows: &[Row]) -> Vec<Failure> {
    let totals = rows.iter().filter_map(|row| row.details.as_ref()?.total_rows);
    let mut gaps: Vec<_> = totals
        .map(|total| match total > 0.0 {
            true => fault!(
                RowsUnread,
                "the rows that a grid does not draw. It says that it has {total}."
            ),
            false => fault!(RowsUnread, "the rows that a grid does not draw."),
        })
        .collect();
    if rows.iter().any(|row| Flags::from_bits_truncate(row.flags).contains(Flags::TRUNCATED)) {
        gaps.push(fault!(TextUnread, "the exact and whole text of what is marked truncated."));
    }
    gaps
}

pub fn elements_of(rows: Vec<Row>, document: u64, site: &Arc<str>) -> Vec<Element> {
    let count = rows.len();
    let in_record: Vec<_> = rows
        .iter()
        .map(|row| Flags::from_bits_truncate(row.flags).contains(Flags::IN_RECORD))
        .collect();
    let element = |(at, row)| element_of(row, |span| positions(span, at, count), document, site);
    let mut elements: Vec<_> = rows.into_iter().enumerate().map(element).collect();
    for at in 0..count {
        if in_record[at] && elements[at].role != Role::StaticText {
            elements[at].context = context_of(at, &elements);
        }
    }
    elements
}

pub fn identity(document: u64, id: u64) -> u64 {
    document << 32 | id
}

fn positions((before, from): Span, at: usize, count: usize) -> Option<Range<usize>> {
    Some(at.saturating_sub(before)..(at + from).min(count)).filter(|range| !range.is_empty())
}

fn element_of(
    row: Row,
    positions: impl Fn(Span) -> Option<Range<usize>>,
    document: u64,
    site: &Arc<str>,
) -> Element {
    let has = |flag| Flags::from_bits_truncate(row.flags).contains(flag);
    let role = Role::known(&row.role).unwrap_or_default();
    let Details {
        inside,
        form,
        entry,
        options,
        hint,
        placeholder,
        id,
        submits,
        guess,
        url,
        message,
        level,
        sort,
        position,
        ..
    } = row.details.map(|details| *details).unwrap_or_default();
    let is_layout = TABLE_PARTS.contains(&&*row.role) && !has(Flags::CLICKABLE);
    let presses = has(Flags::CLICKABLE) || (role.is_control() && !role.is_editable() && !is_layout);
    let (value, password) = match role {
        Role::SecureTextField => (None, row.value.map(Outside::new)),
        _ if has(Flags::MIXED) => (Some(Element::MIXED.into()), None),
        _ => (row.value, None),
    };
    Element {
        actions: if presses { vec!["AXPress".into()] } else { Vec::new() },
        disabled: has(Flags::DISABLED),
        checked: has(Flags::CHECKABLE).then(|| has(Flags::CHECKED)),
        expanded: has(Flags::EXPANDABLE).then(|| has(Flags::EXPANDED)),
        selected: has(Flags::SELECTED),
        filled: has(Flags::FILLED),
        invalid: has(Flags::INVALID),
        focused: has(Flags::FOCUSED),
        shows_focus: has(Flags::SHOWS_FOCUS),
        required: has(Flags::REQUIRED),
        readonly: has(Flags::READONLY),
        current: has(Flags::CURRENT),
        struck: has(Flags::STRUCK),
        covered: has(Flags::COVERED),
        truncated: has(Flags::TRUNCATED),
        is_multiple: has(Flags::MULTIPLE),
        is_offered: has(Flags::OFFERED),
        suggests: has(Flags::SUGGESTS),
        has_more_below: has(Flags::MORE_BELOW),
        has_more_above: has(Flags::MORE_ABOVE),
        edited: has(Flags::EDITED),
        leaves_page: has(Flags::LEAVES_PAGE),
        continues_line: has(Flags::CONTINUES_LINE),
        visibility: if has(Flags::FOLDED) {
            Visibility::Folded
        } else if has(Flags::ON_SCREEN) {
            Visibility::OnScreen
        } else {
            Visibility::OffScreen
        },
        frame: Some(Rect { x: row.x, y: row.y, width: row.width, height: row.height }),
        identity: identity(document, row.id),
        locator: Locator::Node { document, id: row.id },
        site: Some(site.clone()),
        label_is_guess: guess.is_some(),
        label: guess.unwrap_or(row.name),
        message: message.filter(|message| !message.is_empty()),
        is_layout,
        url,
        level,
        sort,
        position,
        id: id.unwrap_or_default(),
        value,
        password,
        depth: row.depth,
        descendants: inside.unwrap_or(0),
        row: positions(row.row),
        form: form.and_then(&positions),
        entry: entry.unwrap_or_default(),
        options: options.unwrap_or_default(),
        hint: hint.unwrap_or_default(),
        placeholder: placeholder.unwrap_or_default(),
        submits: submits.map(Box::new),
        role,
        ..Element::default()
    }
}

/// What a person would name an element's row by: its text, or else its fields, or else its buttons.
fn context_of(at: usize, elements: &[Element]) -> String {
    let Some(row) = elements[at].row.clone() else { return String::new() };
    let text_of: [fn(&Element) -> Option<&str>; 3] = [
        |other| {
            let is_text =
                other.role != Role::Button && !other.role.holds_value() && !other.label_is_guess;
            (is_text && other.visibility != Visibility::Folded).then_some(&other.label)
        },
        |other| other.value.as_deref(),
        |other| (other.role == Role::Button).then_some(&other.label),
    ];
    for text_of in text_of {
        let others = row.clone().take(CONTEXT_REACH).filter(|&other| other != at);
        let texts = others.filter_map(|other| text_of(&elements[other]));
        let pieces: Vec<_> = texts
            .filter(|text| !text.is_empty() && *text != elements[at].label)
            .map(|text| shortened(text, CONTEXT_CHARS))
            .take(CONTEXT_PIECES)
            .collect();
        if !pieces.is_empty() {
            return shortened(&pieces.join(" "), CONTEXT_CHARS).into_owned();
        }
    }
    String::new()
}
