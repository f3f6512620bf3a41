//! The text and the tables that elements hold.

use serde::{Deserialize, Serialize};

use super::element::{Element, Entry, Visibility};
use super::role::Role;

/// The document, terminal or text area that a window is mainly for.
pub fn main_text(elements: &[Element]) -> Option<&Element> {
    let area = |it: &&Element| it.frame.map_or(0, |frame| (frame.width * frame.height) as u64);
    let areas = elements
        .iter()
        .filter(|it| it.role == Role::TextArea && it.visibility == Visibility::OnScreen);
    elements.iter().find(|it| it.entry == Entry::Document).or_else(|| areas.max_by_key(area))
}

/// `element` and those inside it.
pub fn part_of<'a>(elements: &'a [Element], element: &Element) -> &'a [Element] {
    match elements.iter().position(|it| it.index == element.index) {
        Some(at) => &elements[at..=at + elements[at].descendants],
        None => &[],
    }
}

/// Like [`part_of`], but a heading has all that follows it up to the next one of its rank.
pub fn section_of<'a>(elements: &'a [Element], element: &Element) -> &'a [Element] {
    let (Some(rank), Some(at)) =
        (element.level, elements.iter().position(|it| it.index == element.index))
    else {
        return part_of(elements, element);
    };
    let length = elements[at + 1..]
        .iter()
        .take_while(|it| it.level.is_none_or(|level| level > rank))
        .count();
    &elements[at..=at + length]
}

/// The page's table that `part` is in, or else the largest in it. With no part, the largest of all.
pub fn table_for<'a>(elements: &'a [Element], part: Option<&Element>) -> Option<&'a Element> {
    let is_table = |it: &&Element| it.role == Role::Table;
    let around = part.and_then(|part| {
        let at = elements.iter().position(|it| it.index == part.index)?;
        (0..=at)
            .rev()
            .filter(|&above| above + elements[above].descendants >= at)
            .map(|above| &elements[above])
            .find(is_table)
    });
    let inside = part.map_or(elements, |part| section_of(elements, part));
    around.or_else(|| {
        inside.iter().rev().filter(is_table).max_by_key(|it| (!it.covered, it.descendants))
    })
}

/// What the elements show, one to a line.
pub fn text_of(elements: &[Element]) -> String {
    let showing = elements
        .iter()
        .filter(|it| it.visibility != Visibility::Folded && !it.role.is_menu_entry());
    let texts = showing.map(shown).filter(|text| !text.is_empty());
    texts.collect::<Vec<_>>().join("\n")
}

fn shown(element: &Element) -> &str {
    element.value.as_deref().filter(|value| !value.is_empty()).unwrap_or(&element.label)
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Table {
    /// Empty where the app names none, as for a range of cells.
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// How many rows there are, with those that a limit left out.
    pub total: usize,
}

impl Table {
    fn new(columns: Vec<String>, rows: Vec<Vec<String>>) -> Self {
        Self { total: rows.len(), columns, rows }
    }

    pub fn limited(mut self, limit: Option<usize>) -> Self {
        self.rows.truncate(limit.unwrap_or(usize::MAX));
        self
    }

    /// Cells as a spreadsheet copies them. Only a cell with a line break or a tab is quoted, and an
    /// empty line is a row, so this is not CSV.
    pub fn from_copied(text: &str) -> Self {
        let text = text.replace("\r\n", "\n");
        let (mut rest, mut rows, mut row) = (text.as_str(), Vec::new(), Vec::new());
        while !rest.is_empty() {
            let length = quoted_length(rest);
            let end = length.or(rest.find(['\t', '\n'])).unwrap_or(rest.len());
            row.push(match length {
                Some(_) => rest[1..end - 1].replace("\"\"", "\""),
                None => rest[..end].to_owned(),
            });
            match &rest[end..] {
                "\t" => rows.push([std::mem::take(&mut row), vec![String::new()]].concat()),
                after if !after.starts_with('\t') => rows.push(std::mem::take(&mut row)),
                _ => {}
            }
            rest = rest.get(end + 1..).unwrap_or_default();
        }
        Self::new(Vec::new(), rows)
    }

    /// The list that `part` is, or is in. With none, the one with the most in it.
    pub fn among(elements: &[Element], part: Option<&Element>) -> Option<Self> {
        let lists = lists(elements);
        let own = part.map(|part| part_of(elements, part));
        let is_meant = |list: &&[Element]| {
            own.is_none_or(|own| {
                own.iter().any(|it| it.index == list[0].index)
                    || own
                        .first()
                        .is_some_and(|first| list.iter().any(|it| it.index == first.index))
            })
        };
        let has_headers = |list: &[Element]| list[0].entry == Entry::ColumnHeader;
        let list = lists
            .into_iter()
            .filter(is_meant)
            .max_by_key(|list| (has_headers(list), list.len()))?;
        let columns: Vec<_> = list
            .iter()
            .filter(|it| it.entry == Entry::ColumnHeader)
            .map(|it| it.label.clone())
            .collect();
        let mut rest = list;
        let (mut rows, mut cells, mut tops) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(first) = rest.first() {
            let (own, after) = rest.split_at((1 + first.descendants).min(rest.len()));
            match first.role {
                Role::Row => rows.push(cells_of_row(own)),
                Role::Cell => {
                    cells.push(text_of(own).replace('\n', " "));
                    let is_placed = first.visibility == Visibility::OnScreen;
                    tops.extend(first.frame.filter(|_| is_placed).map(|frame| frame.y));
                }
                _ => {}
            }
            rest = after;
        }
        // GTK lists cells with no rows around them, and may hide their headers.
        let side_by_side = tops.chunk_by(|a, b| a == b).map(<[f64]>::len).max().unwrap_or(1);
        let width = if columns.is_empty() { side_by_side } else { columns.len() };
        rows.extend(cells.chunks(width).map(<[String]>::to_vec));
        Some(Self::new(columns, rows))
    }
}

/// The length of the quoted cell that `text` starts with.
fn quoted_length(text: &str) -> Option<usize> {
    let mut at = text.strip_prefix('"').map(|_| 1)?;
    loop {
        at += text[at..].find('"')? + 1;
        match text[at..].chars().next() {
            Some('"') => at += 1,
            None | Some('\t' | '\n') => return text[..at].contains(['\t', '\n']).then_some(at),
            Some(_) => return None,
        }
    }
}

/// Each run of headers, rows and cells, with what is inside them.
fn lists(elements: &[Element]) -> Vec<&[Element]> {
    let is_header = |it: &Element| it.entry == Entry::ColumnHeader;
    let is_member = |it: &Element| is_header(it) || matches!(it.role, Role::Row | Role::Cell);
    let (mut lists, mut at) = (Vec::new(), 0);
    while at < elements.len() {
        let start = at;
        while elements.get(at).is_some_and(|it| {
            is_member(it) && (at == start || !is_header(it) || is_header(&elements[at - 1]))
        }) {
            at += 1 + elements[at].descendants;
        }
        lists.extend((at > start).then(|| &elements[start..at]));
        at = at.max(start + 1);
    }
    lists
}

fn cells_of_row(row: &[Element]) -> Vec<String> {
    let (mut rest, mut cells) = (&row[1..], Vec::new());
    while let Some(first) = rest.first() {
        let (cell, after) = rest.split_at((1 + first.descendants).min(rest.len()));
        cells.push(text_of(cell).replace('\n', " "));
        rest = after;
    }
    if cells.is_empty() { vec![row[0].label.clone()] } else { cells }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::Rect;
    use crate::ui::outline::snapshot;

    fn written(table: &Table) -> String {
        table.rows.iter().map(|row| row.join("|")).collect::<Vec<_>>().join(";")
    }

    #[test]
    fn copied_cells_keep_their_empty_ones_and_their_quotes() {
        let table = [
            ("a\tb\n1\t\n", "a|b;1|"),
            ("1\n\n3\n", "1;;3"),
            ("a\t\r\n\tb", "a|;|b"),
            ("a\t", "a|"),
            ("\"two\nlines \"\"q\"\"\"\tb\n", "two\nlines \"q\"|b"),
            ("\"said\"\t5\" nail\n\"open\tx\n", "\"said\"|5\" nail;\"open|x"),
        ];
        for (copied, expected) in table {
            assert_eq!(written(&Table::from_copied(copied)), expected, "{copied:?}");
        }
    }

    #[test]
    fn cells_with_no_headers_or_rows_are_grouped_by_where_they_are() {
        let mut elements = snapshot("cell a\ncell 1\ncell b\ncell 2").elements;
        for (cell, y) in elements.iter_mut().zip([0.0, 0.0, 20.0, 20.0]) {
            cell.frame = Some(Rect { y, ..Rect::UNIT });
        }
        assert_eq!(written(&Table::among(&elements, None).unwrap()), "a|1;b|2");
    }

    #[test]
    fn a_list_is_read_by_its_rows() {
        let outline = "row\n text Inbox\nbutton Add\nrow\n cell\n  text Ada\n cell\nrow\n cell\n  text Bo\n cell 7";
        let elements = snapshot(outline).elements;
        assert_eq!(written(&Table::among(&elements, None).unwrap()), "Ada|;Bo|7");
        assert_eq!(written(&Table::among(&elements, Some(&elements[1])).unwrap()), "Inbox");
        assert_eq!(Table::among(&elements, Some(&elements[2])), None);
    }
}
