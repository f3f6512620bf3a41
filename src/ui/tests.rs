//! The pure model, tested as text in and text out, and by its properties.

use std::collections::HashMap;

use proptest::prelude::*;
use serde_json::json;

use super::address::is_in_address;
use super::outline::{Window, snapshot, tree};
use super::*;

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
fn a_number_outlasts_its_ancestors_labels_and_the_status_bar_but_not_its_tab() {
    let list = |title, status| {
        format!(
            "group {title}\n text A\n button Open\n text B\n button Open\n AXStatusBar {status}\n  text {status}"
        )
    };
    check_numbers(&[
        (&list("Untitled", "Ready"), &[3, 5]),
        (&list("Report", "1 selected"), &[3, 5]),
    ]);
    check_numbers(&[
        ("tab a.txt !selected\n textarea Text", &[1, 2]),
        ("tab *a.txt !selected\n textarea Text", &[3, 2]),
        ("tab b.txt !selected\n textarea Text", &[4, 5]),
    ]);
}

#[test]
fn a_number_ends_with_the_name_of_its_card_or_of_its_rows_button() {
    check_numbers(&[
        ("group Ann\n button Delete\ngroup Bo\n button Delete", &[2, 4]),
        ("group Bo\n button Delete", &[4]),
        ("group Cy\n button Delete", &[6]),
    ]);
    check_numbers(&[
        ("button Next\ngroup Ann\n button Delete", &[1, 3]),
        ("button Next\ngroup Bo\n button Delete", &[1, 5]),
    ]);
    check_numbers(&[
        ("row\n button Ann\n button Delete", &[2, 3]),
        ("row\n button Bo\n button Delete", &[5, 6]),
    ]);
}

#[test]
fn near_takes_only_text_that_is_surely_the_twins_own() {
    let before = "text Alice\nbutton Delete\ntext Carol\ntext Bob\nbutton Delete";
    let after = "button Delete\ntext Alice\ntext Carol\nbutton Delete\ntext Bob";
    let either = "text Alice\nbutton Delete\ntext Bob\nbutton Delete\ntext Carol";
    let grouped =
        "group\n text Alice\n button Delete\n text admin\ngroup\n text Bob\n button Delete";
    let table = [
        (before, "Bob", Some(5)),
        (before, "Carol", None),
        (after, "Alice", Some(1)),
        (after, "Carol", None),
        (either, "Carol", None),
        (grouped, "admin", Some(3)),
        (grouped, "Bob", Some(7)),
    ];
    for (window, near, expected) in table {
        let selector: Selector =
            serde_json::from_value(json!({"label": "Delete", "near": near})).unwrap();
        let elements = snapshot(window).elements;
        let picked = selector.pick(&elements).unwrap().map(|element| element.index);
        assert_eq!(picked, expected, "{near} in {window:?}");
    }
}

#[test]
fn a_new_title_leaves_twins_their_numbers() {
    check_numbers(&[
        ("window One\n group Ann\n  button Delete\n button Delete", &[3, 4]),
        ("window Two\n group Ann\n  button Delete\n button Delete", &[3, 4]),
    ]);
}

#[test]
fn every_term_of_a_selector_narrows_it() {
    let window = snapshot(
        "text Edit\ngroup Billing\n textbox City=Oslo\ngroup Shipping\n textbox City=\n\
         row\n text Item 1\n button Edit\nrow\n text Item 10\n button Edit\nmenuitem Edit !folded\nlink Billing",
    );
    let expression = |source, flags| json!({"$regexp": source, "flags": flags});
    // A selector, all that it finds, and what it picks for input.
    let table = [
        (json!({"label": "Edit"}), "1 8 11 12", "SeveralElements"),
        (json!({"label": "Edit", "nth": 1}), "11", "11"),
        (json!({"label": "Edit", "nth": 2}), "", ""),
        (json!({"label": "Edit", "role": "menuitem"}), "12", "12"),
        (json!({"label": "Edit", "near": "Item 1"}), "8", "8"),
        (json!({"label": "Edit", "near": "Item 2"}), "", ""),
        (json!({"label": "Edi"}), "", ""),
        (json!({"text": "Osl"}), "3", "3"),
        (json!({"label": expression("^item \\d$", "i")}), "7", "7"),
        (json!({"label": expression("^item", "")}), "", ""),
        (json!({"text": expression("^(?!Item 10)Item", "g")}), "7", "7"),
        (json!({"label": "City", "within": {"label": "Shipping"}}), "5", "5"),
        (json!({"label": "City", "within": {"label": "Billing"}}), "3", "3"),
        (json!({"label": "Edit", "within": {"index": 9}}), "11", "11"),
        (json!({"label": "Edit", "within": {"role": "row", "near": "Item 10"}}), "11", "11"),
        (json!({"label": "City", "within": {"label": "Absent"}}), "", ""),
        (json!({"label": "Edit", "within": {"role": "row"}}), "SeveralElements", "SeveralElements"),
    ];
    let numbers = |found: crate::failure::Result<Vec<&Element>>| match found {
        Ok(found) => {
            found.iter().map(|element| element.index.to_string()).collect::<Vec<_>>().join(" ")
        }
        Err(failure) => format!("{:?}", failure.cause),
    };
    for (terms, all, picked) in table {
        let selector: Selector = serde_json::from_value(terms.clone()).unwrap();
        let one = selector.pick(&window.elements).map(Vec::from_iter);
        assert_eq!(
            [numbers(selector.find(&window.elements)), numbers(one)],
            [all, picked],
            "{terms}"
        );
    }
}

#[test]
fn an_expected_address_is_made_of_whole_pieces() {
    let table = [
        ("/orders/1", "https://a.com/orders/1", true),
        ("/orders/1", "https://a.com/orders/1/edit?x=2", true),
        ("/orders/1", "https://a.com/orders/17", false),
        ("orders", "https://a.com/preorders", false),
        ("/settings", "https://settings/", false),
        ("/settings", "https://a.com/login?next=/settings", false),
        ("/settings", "https://a.com/login#next=/settings", false),
        ("/settings", "https://a.com/login%2Fsettings", false),
        ("/settings?tab=1", "https://a.com/login?next=/settings?tab=1", false),
        ("https://a.com/settings", "https://a.com/login?next=https://a.com/settings", false),
        ("https://a.com/settings", "https://ada:pw@a.com/settings", true),
        ("Alan_Turing", "https://en.wikipedia.org/wiki/Alan_Turing#Life", true),
        ("Alan_Turing", "https://en.wikipedia.org/search?q=Alan_Turing", false),
        ("wikipedia.org/wiki", "https://en.wikipedia.org/wiki/A", true),
        ("pedia.org", "https://en.wikipedia.org/", false),
        ("a.com", "https://a.com.example.org/", false),
        ("127.0.0.1", "http://127.0.0.1:8080/", true),
        ("localhost:80", "http://localhost:8080/", false),
        ("Zürich", "https://a.com/Z%C3%BCrich", true),
        ("q=1", "https://a.com/?page=2&q=1", true),
        ("q=1", "https://a.com/?q=12", false),
        ("q=1", "https://a.com/?faq=1", false),
        ("q=", "https://a.com/?q=tea", true),
        ("#/settings", "https://a.com/#/settings/account", true),
    ];
    for (part, address, holds) in table {
        assert_eq!(is_in_address(part, address), holds, "{part} in {address}");
    }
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
    fn a_chord_that_parses_prints_as_itself(text in "((?i:cmd|ctrl|shift|mod|alt)\\+| |\\+|KP_|é){0,3}(\\PC|(?i:tab|f[0-9]{1,2}|plus))?") {
        if let Ok(chord) = text.parse::<Chord>() {
            prop_assert_eq!(chord.to_string().parse::<Chord>().ok(), Some(chord));
        }
    }
}
