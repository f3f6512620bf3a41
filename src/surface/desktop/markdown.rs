//! The driver's `tree_markdown`, the only place where static text and disabled controls appear.
//!
//! It escapes nothing, so an app's text can imitate a row. Actionable elements therefore come
//! only from the structured list, which also tells how many lines each one's content covers.

use super::listed::{Attributes, Listed};

#[derive(Debug, PartialEq)]
pub(super) enum Row<'a> {
    /// The element at this position of the structured list, and what its row adds to that.
    Listed {
        position: usize,
        attributes: Attributes<'a>,
    },
    /// The element at this position of the list, for which the driver wrote no row.
    Unwritten(usize),
    Plain {
        depth: usize,
        role: &'a str,
        text: &'a str,
    },
}

/// Every row in reading order. Each of `listed` appears exactly once.
pub(super) fn rows<'a>(markdown: &'a str, listed: &[Listed]) -> Vec<Row<'a>> {
    let mut rows = Vec::with_capacity(listed.len());
    let (mut rest, mut next) = (markdown, 0);
    while !rest.is_empty() {
        let record = rest;
        let line = take_line(&mut rest);
        let Some((depth, body)) = row_start(line) else { continue };
        if let Some(index) = index_of(body) {
            let Some(position) = position_of(index, listed, next) else { continue };
            rows.extend((next..position).map(Row::Unwritten));
            skip_content(&mut rest, &listed[position]);
            let attributes = attributes(&record[..record.len() - rest.len()]);
            rows.push(Row::Listed { position, attributes });
            next = position + 1;
            continue;
        }
        let body_at = line.len() - body.len();
        let consumed =
            |rest: &str| record[body_at..record.len() - rest.len()].trim_end_matches('\n');
        let opens_quote = body.contains('"');
        while opens_quote && !rest.is_empty() {
            let mut after = rest;
            let following = row_start(take_line(&mut after)).map(|(_, body)| index_of(body));
            let is_next_listed =
                following.flatten().and_then(|index| position_of(index, listed, next)).is_some();
            let closed = consumed(rest).ends_with(['"', ')']);
            if is_next_listed || (closed && (following.is_some() || rest.starts_with('\n'))) {
                break;
            }
            rest = after;
        }
        let (role, text) = role_and_text(consumed(rest));
        rows.push(Row::Plain { depth, role, text });
    }
    rows.extend((next..listed.len()).map(Row::Unwritten));
    rows
}

/// Where the element with `index` is listed, if its row may come next. The driver leaves out the
/// row of a text that repeats its parent. Nothing else may be passed over, or an app's text could
/// pose as a later row.
fn position_of(index: u64, listed: &[Listed], next: usize) -> Option<usize> {
    let is_passed = |it: &&Listed| it.element_index < index && it.role == "AXStaticText";
    let position = next + listed[next..].iter().take_while(is_passed).count();
    (listed.get(position)?.element_index == index).then_some(position)
}

pub(super) fn has_sheet(markdown: &str) -> bool {
    markdown.lines().filter_map(row_start).any(|(depth, body)| {
        let unnumbered = body.strip_prefix('[').and_then(|rest| rest.split_once("] "));
        depth == 1 && unnumbered.map_or(body, |(_, rest)| rest).starts_with("AXSheet")
    })
}

fn take_line<'a>(rest: &mut &'a str) -> &'a str {
    let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
    *rest = after;
    line
}

fn row_start(line: &str) -> Option<(usize, &str)> {
    let unindented = line.trim_start_matches(' ');
    Some(((line.len() - unindented.len()) / 2, unindented.strip_prefix("- ")?))
}

fn index_of(body: &str) -> Option<u64> {
    body.strip_prefix('[')?.split_once("] ")?.0.parse().ok()
}

/// Passes over the further lines of a label or value that holds newlines.
fn skip_content(rest: &mut &str, element: &Listed) {
    for text in [&element.label, &element.value].into_iter().flatten() {
        for expected in text.split('\n').skip(1) {
            let mut after = *rest;
            let line = take_line(&mut after);
            let matches = if expected.is_empty() {
                row_start(line).is_none()
            } else {
                line.starts_with(expected)
            };
            if !matches {
                break;
            }
            *rest = after;
        }
    }
}

/// macOS ends a row with `[id=… help="…" actions=[…]]`, each part optional.
fn attributes(record: &str) -> Attributes<'_> {
    let own =
        record.rsplit_once("actions=[").map_or(record.trim_end_matches([']', '\n']), |it| it.0);
    let (own, help) = own.rsplit_once("help=\"").unwrap_or((own, ""));
    let (head, identifier) = own.rsplit_once(" [id=").unwrap_or((own, ""));
    Attributes {
        identifier: identifier.trim_end(),
        help: help.trim_end().trim_end_matches('"'),
        is_titled: head.contains(['"', '(']),
    }
}

/// Linux writes `role = "text"`. macOS writes `Role "title" = "value" (description)`, each
/// part optional.
fn role_and_text(record: &str) -> (&str, &str) {
    let (role, details) = record.split_at(record.find(['"', '=', '(']).unwrap_or(record.len()));
    let text = match details.split_once('"') {
        Some((before, quoted)) if !before.starts_with('(') => {
            let inner = quoted.rsplit_once('"').map_or(quoted, |(inner, _)| inner);
            let title = inner.split_once("\" = \"").filter(|_| before.is_empty());
            title.map_or(inner, |(title, _)| title)
        }
        _ => details.trim_start_matches('(').trim_end_matches(')'),
    };
    (role.trim(), text)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn listed(element_index: u64, value: &str) -> Listed {
        Listed { element_index, value: Some(value.into()), ..Listed::default() }
    }

    fn plain_rows<'a>(markdown: &'a str, listed: &[Listed]) -> Vec<(&'a str, &'a str)> {
        let plain =
            |row| if let Row::Plain { role, text, .. } = row { Some((role, text)) } else { None };
        rows(markdown, listed).into_iter().filter_map(plain).collect()
    }

    #[test]
    fn reads_both_platforms_rows() {
        let markdown = "- label = \"say \"hi\"\"\n  - push button = \"Go\" (disabled)\n- AXButton \"Go\" = \"1\" (Tip)\n- AXImage (Logo)\n- AXSheet\n- label = \"one\n- two\nthree\"\n\n⚠️  AX tree truncated";
        let expected = [
            ("label", "say \"hi\""),
            ("push button", "Go"),
            ("AXButton", "Go"),
            ("AXImage", "Logo"),
            ("AXSheet", ""),
            ("label", "one\n- two\nthree"),
        ];
        assert_eq!(plain_rows(markdown, &[]), expected);
    }

    #[test]
    fn a_fields_content_cannot_pose_as_rows() {
        let content = "a\n- label = \"Saved\"\n- [1] push button \"Pay\"\nz";
        let markdown = format!(
            "- [0] text \"Note\" value=\"{content}\" [actions=[]]\n- label = \"Real\"\n- [1] push button \"OK\"\n"
        );
        assert_eq!(
            plain_rows(&markdown, &[listed(0, content), listed(1, "")]),
            [("label", "Real")]
        );
    }

    #[test]
    fn only_static_text_may_be_missing_from_the_rows() {
        let positions = |role: &str| -> Vec<_> {
            let listed = [(0, "AXLink"), (1, role), (2, "AXButton")];
            let listed = listed.map(|(element_index, role)| Listed {
                element_index,
                role: role.into(),
                ..Listed::default()
            });
            let markdown =
                "- [0] AXLink\n- AXStaticText = \"a\"\n- [2] AXButton\n- AXStaticText = \"b\"\n";
            let position = |row| {
                if let Row::Listed { position, .. } | Row::Unwritten(position) = row {
                    position
                } else {
                    9
                }
            };
            rows(markdown, &listed).into_iter().map(position).collect()
        };
        assert_eq!(positions("AXStaticText"), [0, 9, 1, 2, 9]);
        assert_eq!(positions("AXButton"), [0, 9, 9, 1, 2]);
    }

    #[test]
    fn a_row_gives_its_identifier_and_help() {
        let table = [
            (
                "- [1] AXButton (Clear) [id=AllClear help=\"Hold it\" actions=[press]]\n",
                "AllClear",
                "Hold it",
                true,
            ),
            (
                "- [1] AXTextArea [id=First Text View actions=[showmenu]]\n",
                "First Text View",
                "",
                false,
            ),
            ("- [1] AXTextField [id=name]\n", "name", "", false),
            ("- [1] AXButton [id= actions=[press]]\n", "", "", false),
            ("- [1] AXButton [help=\"Zoom\" actions=[press]]\n", "", "Zoom", false),
        ];
        for (row, identifier, help, is_titled) in table {
            assert_eq!(attributes(row), Attributes { identifier, help, is_titled });
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(4000))]

        #[test]
        fn any_text_yields_each_listed_element_once_and_in_order(
            markdown in r#"(- |  |\[[0-3]\] |label|AXRow| = |"|\(|\)|\n| \[id=|\]|é|\r){0,40}"#,
            values in prop::collection::vec("[a\n\"é-]{0,5}", 0..4),
        ) {
            let listed: Vec<_> = (0..).zip(&values).map(|(index, value)| listed(index, value)).collect();
            let position = |row| if let Row::Listed { position, .. } | Row::Unwritten(position) = row { Some(position) } else { None };
            let positions: Vec<_> = rows(&markdown, &listed).into_iter().filter_map(position).collect();
            prop_assert_eq!(positions, (0..listed.len()).collect::<Vec<_>>());
        }
    }
}
