use proptest::prelude::*;

use super::*;
use crate::ui::Role;
use crate::ui::outline::Window;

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

proptest! {
    #![proptest_config(crate::seeded(3000))]

    #[test]
    fn any_text_stays_on_its_row_and_within_the_budget(texts in prop::collection::vec(".{0,40}[\n\r\u{2028}\"]?.{0,9}", 1..4), copies in 1..400usize) {
        let element = |(index, text): (u64, &String)| Element { index, role: Role::named(text), label: text.repeat(9), value: Some(text.clone()), ..Element::default() };
        let elements: Vec<_> = (1..).zip(texts.iter().cycle().take(copies)).map(element).collect();
        let snapshot = Snapshot { title: texts[0].repeat(99), elements, ..Snapshot::default() };
        prop_assert_eq!(render_whole(&snapshot, None).split(['\n', '\r', '\u{2028}']).count(), copies + 1);
        prop_assert!(Display::default().changes(&snapshot).len() < 20_000);
    }
}
