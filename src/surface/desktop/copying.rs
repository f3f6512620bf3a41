//! Reading and selecting in a long text, by what copying gives.
//!
//! The tree has only the start of a long text, and editors wrap lines as they please. So the caret
//! is moved with Shift held from the start of the text, and each copy tells how far it has got.

use std::ops::Range;
use std::time::Duration;

use unicode_segmentation::UnicodeSegmentation;

use super::clipboard::Loan;
use super::parts::Parts;
use crate::command::{Delivery, Receipt, Selection, first_part, or_refuse};
use crate::failure::{Result, bail, fault};
use crate::ui::{Chord, Element, Entry, Key, Modifiers};

const COPY_WAIT: Duration = Duration::from_millis(1500);
/// Keys that go forwards and back, and the distance in bytes from which each pair is worth trying.
const STRIDES: [(Key, Key, usize); 2] =
    [(Key::PageDown, Key::PageUp, 2000), (Key::Down, Key::Up, 40)];
const ROUNDS: usize = 4;
const TERMINAL_KEYS: Modifiers = Modifiers { shift: true, ..Modifiers::PRIMARY };

/// A window's keys, with the clipboard on loan.
struct Copier<'a> {
    parts: &'a Parts,
    loan: Loan,
    foreground: bool,
}

/// Why the keys did not do what they were meant to. Something has been sent by then.
type Setback = Receipt;

impl Parts {
    /// Copies all the text that `element` is part of, and leaves the caret at its end.
    pub async fn copy_text(&self, element: &Element, foreground: bool) -> Delivery {
        let mut copier = or_refuse!(Copier::new(self, foreground).await);
        if element.entry != Entry::Terminal {
            self.keyboard.note_focus(None);
            first_part!(self.keyboard.focus(Some(element), foreground).await);
        }
        let copied = copier.copy_all(element).await;
        copier.finish(copied.map(holding)).await
    }

    pub async fn copy_selection(&self, foreground: bool) -> Delivery {
        // In a terminal, the usual keys would interrupt its program.
        if self.reader.landmark(|it| it.entry == Entry::Terminal).is_some() {
            return fault!(Unsupported, "A terminal has no table to copy.").into();
        }
        let mut copier = or_refuse!(Copier::new(self, foreground).await);
        let copied = copier.copy_cells().await;
        copier.finish(copied).await
    }

    pub async fn select_by_copying(
        &self,
        element: &Element,
        selection: &Selection,
        foreground: bool,
    ) -> Delivery {
        let mut copier = or_refuse!(Copier::new(self, foreground).await);
        self.keyboard.note_focus(None);
        first_part!(self.keyboard.focus(Some(element), foreground).await);
        let whole = match copier.copy_all(element).await {
            Ok(whole) => whole,
            Err(setback) => return copier.finish(Err(setback)).await,
        };
        // So far only the caret has moved, as it does when a field is focused.
        let range = match copier.range_of(selection, &whole, element) {
            Ok(range) => range,
            Err(mut refusal) => {
                copier.loan.give_back().await;
                refusal.message.push_str(" The caret is now at the end of the text.");
                return refusal.into();
            }
        };
        let selected = copier.select(&whole, range, element).await;
        self.keyboard.note_selection(element);
        copier.finish(selected).await
    }
}

/// `selection` spans all of `paragraph`, which ends a line or a cell of `whole`. Its start is no
/// guide, since a copy may put a bullet or a number there.
fn position_of_paragraph(
    selection: &Selection,
    whole: &str,
    paragraph: &Element,
) -> Result<Range<usize>> {
    let ends_line = |(at, own): &(usize, &str)| {
        let rest = whole[at + own.len()..].trim_start_matches(' ');
        rest.is_empty() || rest.starts_with(['\n', '\r', '\t'])
    };
    if paragraph.truncated {
        return selection.position_in(whole, paragraph);
    }
    match whole.match_indices(&paragraph.label).filter(ends_line).collect::<Vec<_>>()[..] {
        [(at, _)] => {
            let start = at + selection.prefix.len();
            Ok(start..start + selection.text.len())
        }
        [] => selection.position_in(whole, paragraph),
        _ => bail!(
            Ambiguous,
            "Another paragraph has the same text as {}. Use the app's Find.",
            paragraph.title()
        ),
    }
}

fn holding(text: String) -> Receipt {
    Receipt { output: Some(text.into()), ..Receipt::sent() }
}

impl<'a> Copier<'a> {
    async fn new(parts: &'a Parts, foreground: bool) -> Result<Self> {
        Ok(Self { loan: parts.link.desktop.borrow_clipboard("").await?, parts, foreground })
    }

    async fn finish(self, outcome: Result<Receipt, Setback>) -> Delivery {
        let (Ok(receipt) | Err(receipt)) = outcome;
        let is_restored = self.loan.give_back().await;
        if is_restored { receipt } else { receipt.because("the clipboard could not be restored") }
            .into()
    }

    fn key_limit(&self) -> usize {
        (self.parts.link.dialect.max_caret_keys)(&self.parts.link.features)
    }

    fn range_of(
        &self,
        selection: &Selection,
        whole: &str,
        element: &Element,
    ) -> Result<Range<usize>> {
        let range = selection.range_at(match element.entry {
            Entry::Paragraph => position_of_paragraph(selection, whole, element)?,
            _ => selection.position_in(whole, element)?,
        });
        if whole[range.clone()].graphemes(true).count() > self.key_limit() {
            bail!(
                Limit,
                "A selection here is up to {} characters long. Select less.",
                self.key_limit()
            );
        }
        Ok(range)
    }

    async fn press(&self, modifiers: Modifiers, key: Key, times: usize) -> Result<(), Setback> {
        if times > self.key_limit() {
            return Err(Receipt::partial("the place is too far to reach by keys"));
        }
        let chords = std::iter::repeat_n(Chord::new(modifiers, key), times);
        let receipt =
            self.parts.keyboard.press_all(None, chords, self.foreground).await.after_earlier_part();
        if receipt.is_doubtful() { Err(receipt) } else { Ok(()) }
    }

    async fn try_copy(&mut self, modifiers: Modifiers) -> Result<Option<String>, Setback> {
        if !self.loan.clear().await {
            return Err(Receipt::partial("the clipboard could not be emptied"));
        }
        self.press(modifiers, Key::Char('c'), 1).await?;
        Ok(self.loan.await_copy(COPY_WAIT).await)
    }

    async fn copy(&mut self, modifiers: Modifiers) -> Result<String, Setback> {
        self.try_copy(modifiers).await?.ok_or_else(|| Receipt::partial("the app copied nothing"))
    }

    async fn copy_cells(&mut self) -> Result<Receipt, Setback> {
        let Some(text) = self.try_copy(Modifiers::PRIMARY).await? else {
            let nothing = fault!(CellsUnread, "No cell with anything in it is selected.");
            return Ok(Receipt::sent().despite(nothing));
        };
        // A spreadsheet offers its cells in several formats, and a field its text in one.
        let has_it = |field: &Element| field.content().is_some_and(|own| own.contains(&text));
        if self.parts.reader.fields().iter().any(has_it) && self.loan.is_plain().await {
            let in_field = fault!(
                Unavailable,
                "The focus is in a field, not among the cells. Press Return or Escape to leave it."
            );
            return Ok(Receipt::sent().despite(in_field));
        }
        Ok(holding(text))
    }

    async fn copy_all(&mut self, element: &Element) -> Result<String, Setback> {
        if element.entry == Entry::Terminal {
            self.press(TERMINAL_KEYS, Key::Char('a'), 1).await?;
            return self.copy(TERMINAL_KEYS).await;
        }
        // In a table, a word processor selects the cell, then the table, and then everything.
        let times = if element.entry == Entry::Paragraph { 3 } else { 1 };
        self.press(Modifiers::PRIMARY, Key::Char('a'), times).await?;
        let copied = self.copy(Modifiers::PRIMARY).await;
        // Left selected, all of it would be replaced by the next key.
        self.press(Modifiers::PRIMARY, self.parts.link.dialect.text_end, 1).await?;
        let (whole, known) = (copied?, element.value.as_deref().unwrap_or_default());
        match whole.contains(known.trim()) {
            true => Ok(whole),
            false => Err(Receipt::partial("other text was copied than the field's")),
        }
    }

    /// The caret is at the end of the text to begin with.
    async fn select(
        &mut self,
        whole: &str,
        range: Range<usize>,
        element: &Element,
    ) -> Result<Receipt, Setback> {
        if range.start == whole.len() {
            return Ok(Receipt::sent());
        }
        self.press(Modifiers::PRIMARY, self.parts.link.dialect.text_start, 1).await?;
        if range.start > 0 {
            self.extend_to(whole, range.start).await?;
            self.press(Modifiers::NONE, Key::Right, 1).await?;
            // A word processor ends the selection and also moves on.
            self.press(Modifiers::NONE, Key::Left, usize::from(element.entry == Entry::Paragraph))
                .await?;
        }
        if range.is_empty() {
            return Ok(Receipt::sent());
        }
        let wanted = &whole[range];
        self.press(Modifiers::SHIFT, Key::Right, wanted.graphemes(true).count()).await?;
        match self.copy(Modifiers::PRIMARY).await? == wanted {
            true => Ok(Receipt::confirmed()),
            false => Err(Receipt::partial("other text was selected")),
        }
    }

    /// Selects from the start of the text to the byte `goal`.
    async fn extend_to(&mut self, whole: &str, goal: usize) -> Result<(), Setback> {
        // With one character selected, every copy gives something.
        self.press(Modifiers::SHIFT, Key::Right, 1).await?;
        let mut at = whole.graphemes(true).next().map_or(0, str::len);
        for (forwards, back, least) in STRIDES {
            let mut stride = None;
            for _ in 0..=ROUNDS {
                let distance = at.abs_diff(goal);
                let times =
                    stride.map_or(usize::from(distance >= least), |stride| distance / stride);
                if times == 0 {
                    break;
                }
                self.press(Modifiers::SHIFT, if at < goal { forwards } else { back }, times)
                    .await?;
                let before = std::mem::replace(&mut at, self.measure().await?);
                if at == before {
                    break;
                }
                stride = Some(at.abs_diff(before).div_ceil(times));
            }
        }
        for _ in 0..ROUNDS {
            let Some(between) =
                whole.get(at.min(goal)..at.max(goal).min(whole.len())).filter(|_| at != goal)
            else {
                break;
            };
            let arrow = if at < goal { Key::Right } else { Key::Left };
            self.press(Modifiers::SHIFT, arrow, between.graphemes(true).count().max(1)).await?;
            at = self.measure().await?;
        }
        if at == goal {
            Ok(())
        } else {
            Err(Receipt::partial("the caret could not be brought there"))
        }
    }

    async fn measure(&mut self) -> Result<usize, Setback> {
        Ok(self.try_copy(Modifiers::PRIMARY).await?.map_or(0, |text| text.len()))
    }
}
