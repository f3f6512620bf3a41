//! Whole texts and tables, of apps and tabs.

use serde_json::Value;

use super::args::Args;
use super::context::Context;
use super::options::{TableOptions, TextOptions};
use super::render::{gap_notes, partial_note};
use crate::command::{Action, Delivery, HandleId, Target};
use crate::failure::{Cause, Result, bail, fault};
use crate::ui::{Element, Entry, MASK, Role, Table, content};

impl Context<'_> {
    /// Reads, and gives the element that the first argument names, if there is one.
    async fn read_for(&mut self, args: &mut Args) -> Result<Option<Element>> {
        let is_options = |first: &Value| first.get("limit").or(first.get("foreground")).is_some();
        let element = if args.peek(0).is_null() {
            args.optional::<()>("target")?;
            None
        } else if is_options(args.peek(0)) {
            None
        } else {
            Some(self.view()?.element(&args.exact_target()?).await?)
        };
        let snapshot = self.view()?.current().await?;
        if let Some(why) = &snapshot.degraded {
            return Err(why.clone());
        }
        if let Some(note) = partial_note(&snapshot) {
            self.call.show(&note);
        }
        if let Some(field) = element.as_ref().filter(|it| it.is_password()) {
            bail!(Refused, "{} is a password field, which is not read.", field.title());
        }
        self.view()?.resume();
        Ok(element)
    }

    pub async fn get_text(&mut self, mut args: Args) -> Result<String> {
        let named = self.read_for(&mut args).await?;
        let TextOptions { foreground } = args.options()?;
        if matches!(self.handle, HandleId::Tab(_)) {
            return self.text_of_page(named).await;
        }
        let snapshot = self.view()?.latest().clone();
        let Some(element) = named.as_ref().or_else(|| content::main_text(&snapshot.elements))
        else {
            self.call.show("No document or text area can be read here, so this is the text of the window's controls.");
            gap_notes(&snapshot).for_each(|note| _ = self.call.show(&note));
            return Ok(content::text_of(&snapshot.elements));
        };
        let part = content::part_of(&snapshot.elements, element);
        // A document is reached through one of its paragraphs, and has none while it is empty.
        let reachable = part.iter().find(|it| {
            it.entry == Entry::Paragraph || it.entry != Entry::Document && it.index == element.index
        });
        match reachable.filter(|_| element.needs_copying()) {
            Some(own) => {
                self.copy(Action::CopyText, Some(Target::Number(own.index)), foreground).await
            }
            None if element.role.is_editable() => Ok(element.content().unwrap_or_default().into()),
            None if element.entry == Entry::Document => Ok(content::text_of(&part[1..])),
            None => Ok(content::text_of(part)),
        }
    }

    async fn text_of_page(&mut self, named: Option<Element>) -> Result<String> {
        let snapshot = self.view()?.latest().clone();
        match named {
            Some(editor) if editor.entry == Entry::CodeEditor => {
                self.copy(Action::CopyText, Some(Target::Number(editor.index)), None).await
            }
            Some(field) if field.role.holds_value() => Ok(field.value.unwrap_or_default()),
            Some(part) => self.view()?.text(Some(&part)).await,
            None => {
                gap_notes(&snapshot).for_each(|note| _ = self.call.show(&note));
                self.view()?.text(None).await
            }
        }
    }

    async fn table_of_page(
        &mut self,
        named: Option<Element>,
        limit: Option<usize>,
    ) -> Result<Table> {
        let snapshot = self.view()?.latest().clone();
        let Some(table) = content::table_for(&snapshot.elements, named.as_ref()) else {
            bail!(NoSuchElement, "There is no table or grid there.");
        };
        let collecting =
            self.execute(Action::CollectRows { limit }, Some(Target::Number(table.index)), false);
        let output = collecting.await.completed()?.output.unwrap_or_default();
        let is_cut = output["isCut"] == true;
        let table: Table = serde_json::from_value(output)
            .map_err(|_| fault!(Unavailable, "The table's rows could not be read."))?;
        let count = table.rows.len();
        if (is_cut || count < table.total) && count < limit.unwrap_or(usize::MAX) {
            self.call.show(&format!("Only {count} rows could be reached. Page through the grid, or filter it, for the rest."));
        }
        Ok(table.limited(limit))
    }

    pub async fn get_table(&mut self, mut args: Args) -> Result<Table> {
        let named = self.read_for(&mut args).await?;
        let TableOptions { limit, foreground } = args.options()?;
        if matches!(self.handle, HandleId::Tab(_)) {
            return self.table_of_page(named, limit).await;
        }
        let snapshot = self.view()?.latest().clone();
        let elements = &snapshot.elements;
        let is_grid = |it: &Element| it.role == Role::Table && it.descendants == 0;
        let sheet = elements.iter().find(|it| it.entry == Entry::Spreadsheet || is_grid(it));
        let listed = match &named {
            Some(element) if is_grid(element) || element.entry == Entry::Spreadsheet => None,
            None if sheet.is_some_and(|it| it.entry == Entry::Spreadsheet) => None,
            _ => Table::among(elements, named.as_ref()),
        };
        let has_several = elements.iter().filter(|it| is_grid(it)).count() > 1;
        // Some spreadsheets show accessibility only an empty area.
        let has_cells = sheet.is_some()
            || (named.is_none() && snapshot.gaps.iter().any(|gap| gap.cause == Cause::NoTree));
        let table = match listed {
            Some(table) => table,
            None if named.is_some() && has_several => bail!(
                Ambiguous,
                "This window has several grids, and only the one with the focus can be read. Select cells in it, and call getTable() with no target."
            ),
            None if has_cells && snapshot.partial.is_none() => {
                Table::from_copied(&self.copy(Action::CopySelection, None, foreground).await?)
            }
            None => bail!(NoSuchElement, "There is no table or list there whose rows can be read."),
        };
        Ok(table.limited(limit))
    }

    async fn copy(
        &mut self,
        action: Action,
        target: Option<Target>,
        foreground: Option<bool>,
    ) -> Result<String> {
        match self.execute(action, target, foreground == Some(true)).await {
            Delivery::NotSent(refusal) => Err(refusal),
            Delivery::Sent(receipt) => match (&receipt.output, receipt.setback.clone()) {
                (Some(Value::String(text)), _) => {
                    if text.contains(MASK) && !matches!(self.handle, HandleId::Tab(_)) {
                        self.call.show("The text has a secret, which was on the clipboard while it was copied. It will not be copied again.");
                    }
                    Ok(text.clone())
                }
                (_, Some(setback)) => Err(*setback),
                _ => bail!(
                    Unavailable,
                    "The text could not be copied: {}.",
                    receipt.reason.unwrap_or_default()
                ),
            },
        }
    }
}
