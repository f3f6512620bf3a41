//! The pure model, tested as text in and text out, and by its properties.

use std::collections::HashMap;

use proptest::prelude::*;

use super::*;

/// One element a line: indentation, role, then label, with "=value" if it has one.
fn tree(outline: &str) -> Vec<Element> {
    let element = |line: &str| {
        let (role, text) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        let (label, value) =
            text.split_once('=').map_or((text, None), |(label, value)| (label, Some(value.into())));
        Element {
            role: Role::named(role),
            label: label.into(),
            value,
            depth: line.len() - line.trim_start().len(),
            ..Element::default()
        }
    };
    outline.lines().map(element).collect()
}

struct Window(Identifier, Numbering);

impl Window {
    fn new() -> Self {
        Self(Identifier::default(), Numbering::new(Counter::default(), false))
    }

    fn read(&mut self, outline: &str) -> Snapshot {
        let mut elements = tree(outline);
        self.0.identify(&mut elements);
        self.1.assign(&mut elements);
        Snapshot { elements, ..Snapshot::default() }
    }
}

/// Reads each outline in turn, and compares the numbers of its controls.
#[track_caller]
fn check_numbers(reads: &[(&str, &[u64])]) {
    let mut window = Window::new();
    for (outline, expected) in reads {
        let controls = window
            .read(outline)
            .elements
            .into_iter()
            .filter(|e| e.is_control() && e.role != Role::Row);
        assert_eq!(
            controls.map(|element| element.index).collect::<Vec<_>>(),
            *expected,
            "{outline}"
        );
    }
}

#[test]
fn a_control_keeps_its_number_while_text_around_it_changes() {
    check_numbers(&[
        ("text 0\nbutton Add\ntextbox =", &[2, 3]),
        ("text 1\ntext New\nbutton Add\ntextbox =typed", &[2, 3]),
        ("button Stop", &[6]),
        ("button Add", &[7]),
    ]);
}

#[test]
fn the_last_row_does_not_inherit_another_rows_number() {
    check_numbers(&[
        ("text A\nbutton Open\ntext B\nbutton Open", &[2, 4]),
        ("text B\nbutton Open", &[4]),
        ("text C\nbutton Open", &[6]),
    ]);
}

#[test]
fn twins_that_nothing_tells_apart_go_by_place_only_while_nothing_moves() {
    check_numbers(&[
        ("textbox =a\ntextbox =b", &[1, 2]),
        ("textbox =a\ntextbox =edited", &[1, 2]),
        ("textbox =edited\ntextbox =a", &[3, 4]),
        ("textbox =edited\ntextbox =a\ntextbox =", &[5, 6, 7]),
    ]);
}

#[test]
fn editing_a_field_in_a_row_keeps_the_field_but_not_the_rows_buttons() {
    check_numbers(&[
        ("row\n textbox =a\n button Delete", &[2, 3]),
        ("row\n textbox =b\n button Delete", &[2, 4]),
    ]);
}

#[test]
fn a_display_shows_changes_and_a_query_leaves_its_baseline_alone() {
    let (mut window, mut display) = (Window::new(), Display::default());
    let first = window.read("group Box\n text Name\n textbox Name=a\ntext One\ntext Two");
    assert_eq!(
        display.changes(&first),
        "Window \"\" of \"\"\n1 AXGroup \"Box\"\n 3 AXTextField \"Name\" = \"a\"\n4 \"One\"\n5 \"Two\""
    );
    let second = window.read("group Box\n text Name\n textbox Name=b\ntext Three");
    assert_eq!(Display::matching(&second, "THREE"), "Window \"\" of \"\", 1 matching\n6 \"Three\"");
    assert_eq!(
        display.changes(&second),
        "Changes:\n~3 AXTextField \"Name\" = \"b\"\n+6 \"Three\"\nRemoved: 4-5"
    );
    assert_eq!(display.changes(&second), "No change.");
}

#[test]
fn a_description_matches_only_a_whole_label() {
    let elements = tree("textbox Name:\nbutton Name\nbutton Save As…\nbutton The End");
    let found = |description| {
        match_whole_label(description, &elements)
            .iter()
            .map(|e| e.role.word().to_owned())
            .collect::<Vec<_>>()
            .join(",")
    };
    let descriptions = [
        "the NAME field",
        "name",
        "\"Save as\" button",
        "the end",
        "Save",
        "Name link",
        "not the Name field",
    ];
    assert_eq!(
        descriptions.map(found),
        ["textbox", "textbox,button", "button", "button", "", "", ""]
    );
}

#[test]
fn a_secret_is_masked_however_a_url_spells_it_and_a_short_one_only_as_a_word() {
    let masker = Masker::default();
    ["Tr0ub@dor !x", "a"].into_iter().for_each(|secret| masker.add(secret));
    let spellings = "Tr0ub%40dor%20!x Tr0ub@dor%20!x Tr0ub%40dor+%21x Save a copy";
    assert_eq!(masker.text(spellings), format!("{MASK} {MASK} {MASK} Save {MASK} copy"));
}

#[test]
fn chords_parse_in_either_spelling() {
    let parsed =
        |text: &str| text.parse::<Chord>().map_or("error".into(), |chord| chord.to_string());
    let spellings = [
        "Cmd+S",
        "super+s",
        "S",
        "ctrl++",
        "Control_L+Page_Down",
        "KP_0",
        "shift+Tab",
        "mod+comma",
        "F12",
        "F13",
        "cmd+",
        "",
        "é",
    ];
    let expected = [
        "cmd+s",
        "cmd+s",
        "shift+s",
        "ctrl+shift+=",
        "ctrl+pagedown",
        "0",
        "shift+tab",
        "mod+,",
        "f12",
        "error",
        "error",
        "error",
        "error",
    ];
    assert_eq!(spellings.map(parsed), expected);
}

/// A list of named rows, in one of the layouts that toolkits produce.
fn list(layout: usize, names: &[u8], status: u8) -> String {
    let row = |name: &u8| match layout % 6 {
        0 => format!("text Item {name}\nbutton Open\n"),
        1 => format!("button Open\ntext Item {name}\n"),
        2 => format!("row\n text Item {name}\n button Open\n"),
        3 => format!(
            "checkbox Item {name}\ntext {}\nbutton Open\nbutton Remove\n",
            if *name == status { "done" } else { "pending" }
        ),
        4 => format!("textbox =Item {name}\nbutton Open\n"),
        _ => format!("  text Item {name}\n   button Open\n"),
    };
    let (heading, footer) =
        (["", "text Heading\n"][layout / 6 % 2], ["", "button Add\n"][layout / 12]);
    format!("{heading}{}{footer}", names.iter().map(row).collect::<String>())
}

proptest! {
    #![proptest_config(crate::seeded(3000))]

    #[test]
    fn no_number_ever_moves_to_another_row(
        layout in 0..24usize,
        reads in prop::collection::vec((prop::sample::subsequence((0..6u8).collect::<Vec<_>>(), 2..6).prop_shuffle(), 1..6usize, 0..6u8), 2..6),
    ) {
        let (mut window, mut owners) = (Window::new(), HashMap::new());
        for (i, (names, keep, status)) in reads.iter().enumerate() {
            // It is known for a list from the first read, and may then shrink to one row.
            let names = &names[..if i == 0 { names.len() } else { names.len().min(*keep) }];
            let snapshot = window.read(&list(layout, names, *status));
            for (button, name) in snapshot.elements.iter().filter(|element| element.label == "Open").zip(names) {
                prop_assert_eq!(*owners.entry(button.index).or_insert(*name), *name);
            }
        }
    }

    #[test]
    fn any_text_stays_on_its_row_and_within_the_budget(texts in prop::collection::vec(".{0,40}[\n\r\u{2028}\"]?.{0,9}", 1..4), copies in 1..400usize) {
        let element = |(index, text): (u64, &String)| Element { index, role: Role::named(text), label: text.repeat(9), value: Some(text.clone()), ..Element::default() };
        let elements: Vec<_> = (1..).zip(texts.iter().cycle().take(copies)).map(element).collect();
        let snapshot = Snapshot { title: texts[0].repeat(99), elements, ..Snapshot::default() };
        prop_assert_eq!(render_whole(&snapshot, None).split(['\n', '\r', '\u{2028}']).count(), copies + 1);
        prop_assert!(Display::default().changes(&snapshot).len() < 20_000);
    }

    #[test]
    fn no_secret_survives_masking(secrets in prop::collection::vec("[ab\"é]{4,6}", 1..4), text in "[ab\"é]{0,200}") {
        let masker = Masker::default();
        secrets.iter().for_each(|secret| masker.add(secret));
        let masked = masker.text(&text);
        prop_assert!(secrets.iter().all(|secret| !masked.contains(secret)));
        prop_assert_eq!(masked == text, secrets.iter().all(|secret| !text.contains(secret)));
    }

    #[test]
    fn a_chord_that_parses_prints_as_itself(text in "((?i:cmd|ctrl|shift|mod|alt)\\+| |\\+|KP_|é){0,3}(\\PC|(?i:tab|f[0-9]{1,2}|plus))?") {
        if let Ok(chord) = text.parse::<Chord>() {
            prop_assert_eq!(chord.to_string().parse::<Chord>().ok(), Some(chord));
        }
    }
}
