//! Operations made of several simple ones, written once for every surface.

use std::collections::HashSet;
use std::time::Duration;

use super::View;
use crate::error::{Code, Error, Result, bail, fault};
use crate::ui::text::{plain_label, quote_short};
use crate::ui::{
    Action, Chord, Click, Effect, Element, Key, Receipt, Role, Snapshot, Spot, Visibility,
};

const POPUP_WAIT: Duration = Duration::from_millis(1500);
const READ_BACK_WAIT: Duration = Duration::from_millis(500);

impl View {
    /// Gives a field, slider, checkbox or pop-up this value.
    pub async fn set_value(
        &mut self,
        element: &Element,
        value: &str,
        foreground: bool,
    ) -> Result<Receipt> {
        // It counts as under way between its clicks too.
        self.mark_in_flight(Some(Action::SetValue(element, value).title()));
        let result = self.give_value(element, value, foreground).await;
        self.mark_in_flight(None);
        result
    }

    async fn give_value(
        &mut self,
        element: &Element,
        value: &str,
        foreground: bool,
    ) -> Result<Receipt> {
        if element.role.is_toggle() || element.checked.is_some() {
            return self.set_toggle(element.index, value, foreground).await;
        }
        if !element.role.holds_value() {
            bail!(
                InvalidArgument,
                "{} takes no value. setValue works on fields, sliders, checkboxes and pop-ups; use click here.",
                element.title()
            );
        }
        if element.role == Role::Slider && !value.trim().parse::<f64>().is_ok_and(f64::is_finite) {
            bail!(InvalidArgument, "{} takes a number, such as \"20\".", element.title());
        }
        // A GTK combo box that takes text does so through a field inside it.
        let snapshot = self.latest().clone();
        let inner =
            snapshot.elements.iter().skip_while(|other| other.index != element.index).nth(1);
        let inner = inner.filter(|inner| {
            element.role == Role::PopUpButton
                && inner.depth > element.depth
                && inner.role.is_editable()
        });
        let element = inner.unwrap_or(element);
        match self.perform(Action::SetValue(element, value), foreground).await {
            Err(error) if error.code == Code::Unsupported && element.role.is_choice() => {
                self.choose(element.index, value, foreground).await
            }
            result => result,
        }
    }

    async fn set_toggle(&mut self, index: u64, value: &str, foreground: bool) -> Result<Receipt> {
        let wanted = match value.trim().to_lowercase().as_str() {
            "1" | "true" | "on" | "yes" | "checked" => true,
            "0" | "false" | "off" | "no" | "unchecked" => false,
            _ => bail!(InvalidArgument, "Element {index} takes true or false."),
        };
        self.ensure_not_halted()?;
        let mut toggle = self.locate_afresh(index).await?;
        // A click takes a partly checked box to either state, as the page sees fit.
        if toggle.is_mixed() {
            let receipt = self.click(&toggle, foreground).await?;
            let receipt = self.read_back(receipt, index, |now| !now.is_mixed()).await;
            match self.latest().element(index) {
                Some(now) if receipt.effect == Effect::Confirmed && now.checked != Some(wanted) => {
                    toggle = now.clone()
                }
                _ => return Ok(receipt),
            }
        }
        match toggle.checked {
            None => bail!(
                Unsupported,
                "{} does not report its state. Check a screenshot, then click it.",
                toggle.title()
            ),
            Some(now) if now == wanted => {
                return Ok(Receipt::unneeded(Effect::Confirmed, "it already has that value"));
            }
            Some(true) if toggle.role == Role::RadioButton => {
                bail!(InvalidArgument, "A radio button is cleared by choosing another one.")
            }
            Some(_) => {}
        }
        let receipt = self.click(&toggle, foreground).await?;
        Ok(self.read_back(receipt, index, |now| now.checked == Some(wanted)).await)
    }

    /// Opens a pop-up and clicks the entry.
    async fn choose(&mut self, index: u64, entry: &str, foreground: bool) -> Result<Receipt> {
        let popup = self.locate_afresh(index).await?;
        let receipt = match self.open_to(&popup, entry, 1, foreground).await? {
            Ok(item) => self.click(&item, foreground).await?,
            Err(receipt) => receipt,
        };
        let entry = plain_label(entry);
        let holds = |now: &Element| now.content().is_some_and(|value| plain_label(value) == entry);
        let reports_value = popup.content().is_some_and(|value| !value.is_empty());
        Ok(if reports_value { self.read_back(receipt, index, holds).await } else { receipt })
    }

    /// Runs a command of the menu bar.
    pub async fn menu(&mut self, path: &[String], foreground: bool) -> Result<Receipt> {
        self.mark_in_flight(Some(Action::Menu(path).title()));
        let result = self.walk_menu(path, foreground).await;
        self.mark_in_flight(None);
        result
    }

    async fn walk_menu(&mut self, path: &[String], foreground: bool) -> Result<Receipt> {
        self.ensure_not_halted()?;
        let snapshot = self.current().await?;
        match self.perform(Action::Menu(path), foreground).await {
            Err(error) if error.code == Code::Unsupported => {}
            result => return result,
        }
        // Closed menus list no items here, so open them as a person would.
        let tops = || snapshot.elements.iter().filter(|element| element.role == Role::MenuBarItem);
        let top = named(tops(), &path[0]).ok_or_else(|| no_entry(&path[0], tops()))?;
        let mut opener = self.locate_afresh(top.index).await?;
        for (opened, name) in path.iter().enumerate().skip(1) {
            match self.open_to(&opener, name, opened, foreground).await? {
                Ok(item) => opener = item,
                Err(receipt) => return Ok(receipt),
            }
        }
        self.click(&opener, foreground).await
    }

    /// Clicks `opener` and finds `name` among the entries that appear. Without it, closes
    /// the `levels` of menu now open. The inner error is a click whose outcome is in doubt.
    async fn open_to(
        &mut self,
        opener: &Element,
        name: &str,
        levels: usize,
        foreground: bool,
    ) -> Result<Result<Element, Receipt>> {
        let is_entry = |element: &Element| {
            // Some pages give their options no role. Only their appearing marks those.
            let is_roleless = element.role == Role::Group
                && element.is_control()
                && opener.expanded == Some(false);
            (is_roleless || matches!(element.role, Role::MenuItem | Role::Row | Role::Cell))
                && element.visibility != Visibility::Folded
        };
        let showing: HashSet<u64> = match opener.expanded {
            Some(true) => HashSet::new(),
            _ => self.latest().elements.iter().filter(|e| is_entry(e)).map(|e| e.index).collect(),
        };
        if opener.expanded != Some(true) {
            let receipt = self.click(opener, foreground).await?;
            if receipt.is_doubtful() {
                return Ok(Err(receipt));
            }
        }
        let entries = |snapshot: &Snapshot| -> Vec<Element> {
            let new =
                snapshot.elements.iter().filter(|e| is_entry(e) && !showing.contains(&e.index));
            new.cloned().collect()
        };
        let found = self
            .poll(POPUP_WAIT, |snapshot| named(entries(snapshot).iter(), name).cloned())
            .await?;
        let error = match found {
            Some(entry) if !entry.disabled => return Ok(Ok(entry)),
            Some(entry) => fault!(Refused, "{} is disabled, so it was not chosen.", entry.title()),
            None => no_entry(name, entries(self.latest()).iter()),
        };
        // With nothing open, Escape could dismiss a dialog.
        if !entries(self.latest()).is_empty() {
            for _ in 0..levels {
                let _ =
                    self.perform(Action::Key(None, Chord::plain(Key::Escape)), foreground).await;
            }
        }
        Err(error)
    }

    async fn click(&mut self, element: &Element, foreground: bool) -> Result<Receipt> {
        self.perform(Action::Click(Spot::Element(element), Click::PLAIN), foreground).await
    }

    /// Upgrades or doubts a receipt by what the element shows afterwards.
    async fn read_back(
        &mut self,
        receipt: Receipt,
        index: u64,
        holds: impl Fn(&Element) -> bool,
    ) -> Receipt {
        if receipt.is_doubtful() {
            return receipt;
        }
        let settled = |snapshot: &Snapshot| match snapshot.element(index) {
            Some(now) => holds(now).then_some(true),
            None => Some(false),
        };
        match self.poll(READ_BACK_WAIT, settled).await {
            Ok(Some(true)) => receipt.revised(Receipt::confirmed()),
            Ok(None) => {
                self.halt(format!("element {index} did not take its value"));
                receipt.revised(Receipt::new(Effect::SuspectedNoop))
            }
            Ok(Some(false)) | Err(_) => receipt,
        }
    }
}

/// The only entry with this name, preferring the exact spelling.
pub(super) fn named<'a>(
    entries: impl Iterator<Item = &'a Element>,
    name: &str,
) -> Option<&'a Element> {
    let plain = plain_label(name);
    let mut alike: Vec<_> = entries.filter(|entry| plain_label(&entry.label) == plain).collect();
    if alike.len() > 1 {
        alike.retain(|entry| entry.label == name);
    }
    (alike.len() == 1).then(|| alike[0])
}

pub(super) fn no_entry<'a>(name: &str, entries: impl Iterator<Item = &'a Element>) -> Error {
    let labels = entries.filter(|entry| !entry.label.is_empty());
    let labels: Vec<_> = labels.map(|entry| quote_short(&entry.label, 40)).take(60).collect();
    let there = if labels.is_empty() {
        "none readable; try a screenshot".into()
    } else {
        labels.join(", ")
    };
    fault!(
        NotFound,
        "No single entry is named {}, so none was chosen. Entries: {there}.",
        quote_short(name, 80)
    )
}
