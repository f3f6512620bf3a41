//! The driver's `tree_markdown`, the only place where static text and disabled controls appear.
//!
//! It escapes nothing, so an app's text can imitate a row. Actionable elements therefore come
//! only from the structured list, which also tells how many lines each one's content covers.

use super::tree::Listed;

#[derive(Debug, PartialEq)]
pub(super) enum Row<'a> {
    /// The element at this position of the structured list, and its `id=` attribute.
    Listed {
        position: usize,
        identifier: Option<&'a str>,
    },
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
            let Some(element) = listed.get(next).filter(|element| element.element_index == index)
            else {
                continue;
            };
            skip_content(&mut rest, element);
            rows.push(Row::Listed {
                position: next,
                identifier: identifier(&record[..record.len() - rest.len()]),
            });
            next += 1;
            continue;
        }
        let body_at = line.len() - body.len();
        let consumed =
            |rest: &str| record[body_at..record.len() - rest.len()].trim_end_matches('\n');
        let opens_quote = body.contains('"');
        while opens_quote && !rest.is_empty() {
            let mut after = rest;
            let following = row_start(take_line(&mut after)).map(|(_, body)| index_of(body));
            let is_next_listed = following
                .flatten()
                .is_some_and(|i| listed.get(next).is_some_and(|e| e.element_index == i));
            let closed = consumed(rest).ends_with(['"', ')']);
            if is_next_listed || (closed && (following.is_some() || rest.starts_with('\n'))) {
                break;
            }
            rest = after;
        }
        let (role, text) = role_and_text(consumed(rest));
        rows.push(Row::Plain { depth, role, text });
    }
    rows.extend((next..listed.len()).map(|position| Row::Listed { position, identifier: None }));
    rows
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

fn identifier(record: &str) -> Option<&str> {
    let attributes = record.rsplit_once(" [id=")?.1;
    [" help=", " actions=", "]"]
        .iter()
        .filter_map(|end| attributes.find(end))
        .min()
        .map(|end| &attributes[..end])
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

    proptest! {
        #![proptest_config(crate::seeded(4000))]

        #[test]
        fn any_text_yields_each_listed_element_once_and_in_order(
            markdown in r#"(- |  |\[[0-3]\] |label|AXRow| = |"|\(|\)|\n| \[id=|\]|é|\r){0,40}"#,
            values in prop::collection::vec("[a\n\"é-]{0,5}", 0..4),
        ) {
            let listed: Vec<_> = (0..).zip(&values).map(|(index, value)| listed(index, value)).collect();
            let position = |row| if let Row::Listed { position, .. } = row { Some(position) } else { None };
            let positions: Vec<_> = rows(&markdown, &listed).into_iter().filter_map(position).collect();
            prop_assert_eq!(positions, (0..listed.len()).collect::<Vec<_>>());
        }
    }
}
