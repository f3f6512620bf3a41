//! Sending a plan, which may take several inputs, and reading back its result.

use std::collections::HashSet;
use std::time::Duration;

use super::plan::Plan;
use super::polling::Polling;
use super::view::View;
use crate::command::{Click, Delivery, Effect, Receipt, first_part, or_refuse, refuse};
use crate::failure::{Cause, Failure, fault};
use crate::surface::{Input, Manner, Spot};
use crate::ui::text::{has_phrase, plain_label};
use crate::ui::{Chord, Element, Key, Role, Snapshot, Visibility, entry_named, no_entry};

const POPUP_WAIT: Duration = Duration::from_millis(1500);
const SUGGESTION_WAIT: Duration = Duration::from_millis(500);
const MAX_SLIDER_STEPS: f64 = 500.0;
const READ_BACK_WAIT: Duration = Duration::from_millis(500);

pub async fn send(view: &mut View, plan: Plan<'_>, manner: Manner<'_>) -> Delivery {
    // The words that named the target say nothing of the entries that it opens.
    let mut sender =
        Sender { manner: Manner { foreground: manner.foreground, ..Manner::default() }, view };
    match plan {
        Plan::Nothing => Receipt::unneeded(Effect::Confirmed, "it already has that value").into(),
        Plan::Toggle { toggle, wanted } => sender.toggle(toggle, wanted).await,
        Plan::Choose { popup, entry } => sender.choose(popup, entry).await,
        Plan::Search { field, text } => sender.search(field, text).await,
        Plan::WalkMenu(path) => sender.walk_menu(path).await,
        Plan::Send(input) => match (sender.view.send(input, manner).await, input) {
            // Only by trying does the Linux driver say which pop-ups it cannot set.
            (Delivery::NotSent(refusal), Input::SetValue(popup, entry))
                if refusal.cause == Cause::NotSettable
                    && popup.role == Role::PopUpButton
                    && popup.is_numbered() =>
            {
                sender.choose(popup, entry).await
            }
            (Delivery::NotSent(refusal), Input::SetValue(slider, value))
                if refusal.cause == Cause::NotSettable
                    && slider.role == Role::Slider
                    && slider.site.is_some() =>
            {
                sender.slide(slider, value).await.unwrap_or(refusal.into())
            }
            (delivery, _) => delivery,
        },
    }
}

struct Sender<'a> {
    view: &'a mut View,
    manner: Manner<'a>,
}

impl Sender<'_> {
    async fn click(&mut self, element: &Element) -> Delivery {
        if element.disabled {
            refuse!(Disabled, "{} is disabled, so it was not chosen.", element.title());
        }
        self.view.send(Input::Click(Spot::Element(element), Click::PLAIN), self.manner).await
    }

    async fn toggle(&mut self, toggle: &Element, wanted: bool) -> Delivery {
        let is_wanted = |now: &Element| now.checked == Some(wanted) && !now.is_mixed();
        let mut receipt = first_part!(self.click(toggle).await);
        // A click takes a partly checked box to either state, as the page sees fit.
        if toggle.is_mixed() {
            receipt = self.read_back(receipt, toggle, |now| !now.is_mixed()).await;
            match self.view.refresh(toggle).await.ok().flatten() {
                Some(now) if receipt.executed && !is_wanted(&now) => {
                    receipt = self.click(&now).await.after_earlier_part();
                }
                Some(now) if is_wanted(&now) || receipt.is_doubtful() => return receipt.into(),
                _ => {
                    return Receipt::partial(
                        "it was partly checked, and what the click made it can't be seen",
                    )
                    .into();
                }
            }
        }
        self.read_back(receipt, toggle, is_wanted).await.into()
    }

    /// Moves a slider that a page draws itself by its arrow keys. The first shows how far each goes.
    /// `None`, with nothing sent, if it reports no number.
    async fn slide(&mut self, slider: &Element, value: &str) -> Option<Delivery> {
        let number = |slider: &Element| slider.value.as_deref()?.parse::<f64>().ok();
        let slider = self.view.refresh(slider).await.ok()??;
        let (start, wanted) = (number(&slider)?, value.trim().parse::<f64>().ok()?);
        let key = Chord::plain(if wanted > start { Key::Right } else { Key::Left });
        let press = Input::Key(Some(&slider), key);
        let sliding = async {
            if start == wanted {
                return Receipt::unneeded(Effect::Confirmed, "it already has that value").into();
            }
            let receipt = first_part!(self.view.send(press, self.manner).await);
            let moved = self.read_back(receipt, &slider, |now| number(now) != Some(start));
            let receipt = first_part!(Delivery::Sent(moved.await));
            let now = self.view.refresh(&slider).await.ok().flatten();
            let now = now.as_ref().and_then(number).unwrap_or(start);
            let steps = ((wanted - now) / (now - start)).round();
            if !(0.0..=MAX_SLIDER_STEPS).contains(&steps) {
                return Receipt::partial("it moved a step, but its keys can't get it there").into();
            }
            for _ in 0..steps as usize {
                let pressed = self.view.send(press, self.manner).await;
                first_part!(Delivery::Sent(pressed.after_earlier_part()));
            }
            let is_there = |now: &Element| number(now).is_some_and(|it| (it - wanted).abs() < 1e-9);
            match self.read_back(receipt.at_most_sent(), &slider, is_there).await {
                ended if ended.is_doubtful() => Receipt::partial("it stopped at another value"),
                ended => ended,
            }
            .into()
        };
        Some(sliding.await)
    }

    async fn choose(&mut self, popup: &Element, entry: &str) -> Delivery {
        let popup = or_refuse!(self.view.locate_afresh(popup.index).await);
        let receipt = first_part!(self.descend(popup.clone(), &[entry]).await);
        if popup.content().is_none_or(str::is_empty) {
            return receipt.into();
        }
        let entry = plain_label(entry);
        // A page's pop-up may show a button to clear it.
        let is_entry = |value: &str| plain_label(value.trim_matches(['×', '✕'])) == entry;
        // It may also show a tag for each of several choices, but "Not approved" has a phrase too.
        let before = plain_label(popup.content().unwrap_or_default());
        let has_entry = |value: &str| {
            popup.site.is_some()
                && has_phrase(&plain_label(value), &entry)
                && !has_phrase(&before, &entry)
        };
        let shows = |now: &Element, fits: &dyn Fn(&str) -> bool| {
            now.fits(|now| now.content().is_some_and(fits))
        };
        let holds = |now: &Element| shows(now, &is_entry) || shows(now, &has_entry);
        let receipt = self.read_back(receipt, &popup, holds).await;
        match self.view.latest().element(popup.index) {
            Some(now) if !shows(now, &is_entry) => receipt.at_most_sent().into(),
            _ => receipt.into(),
        }
    }

    /// Many combo boxes keep only what is chosen from their list, and drop typed text later.
    async fn search(&mut self, field: &Element, text: &str) -> Delivery {
        // Entries that were showing before the typing belong to something else.
        let entries = Entries::opened_by(field, &*or_refuse!(self.view.current().await));
        let typed = first_part!(self.view.send(Input::SetValue(field, text), self.manner).await);
        let offered = self.view.poll(SUGGESTION_WAIT, |snapshot| {
            let options =
                entries.among(snapshot).filter(|it| it.role == Role::MenuItem && !it.disabled);
            Ok(entry_named(options, text).cloned())
        });
        let Ok(Some(option)) = offered.await else {
            let reason = "as text; no option was chosen, since none has just that text, so read and click one if it needs that";
            return typed.at_most_sent().because(reason).into();
        };
        let chosen = first_part!(Delivery::Sent(self.click(&option).await.after_earlier_part()));
        // One that shows its choice beside the field empties the field.
        let holds = |now: &Element| {
            now.value.as_deref().is_some_and(|it| plain_label(it) == plain_label(text))
        };
        let Ok(now) = self.view.read().await else { return chosen.into() };
        let field = now.element(field.index);
        // The field has had that text since it was typed, so it is the list's closing that shows a choice.
        let is_open = entries.among(&now).next().is_some();
        let receipt = match field.is_some_and(holds) && !is_open {
            true => chosen.revised(Receipt::confirmed()),
            false => chosen,
        };
        // A list that takes several choices stays open over the page. In a dialog, Escape could dismiss that too.
        if let Some(field) = field.filter(|it| it.expanded == Some(true) && is_open) {
            let escape = Input::Key(Some(field), Chord::plain(Key::Escape));
            let is_in_dialog = now.elements.iter().any(|it| it.role == Role::Sheet);
            if is_in_dialog || self.view.send(escape, self.manner).await.unless_stopped().is_break()
            {
                return receipt
                    .because("its option was clicked, and the list is still open")
                    .into();
            }
        }
        let outcome = if receipt.executed { "chosen" } else { "clicked" };
        receipt.because(format!("its option was {outcome}")).into()
    }

    /// A long list shows an entry only once it has been typed in the field that opened with it.
    async fn narrow_down(&mut self, entries: &Entries, name: &str) -> Option<Element> {
        let is_filter = |it: &&Element| {
            it.focused
                && it.role.is_editable()
                && it.value.as_deref() == Some("")
                && !entries.fields_before.contains(&it.index)
        };
        let filter = self.view.latest().elements.iter().find(is_filter)?.clone();
        self.view
            .send(Input::Type(Some(&filter), name), self.manner)
            .await
            .unless_stopped()
            .continue_value()?;
        let looking =
            self.view.poll(POPUP_WAIT, |now| Ok(entry_named(entries.among(now), name).cloned()));
        looking.await.ok().flatten()
    }

    /// Closed menus list no items here, so they are opened as a person would open them.
    async fn walk_menu(&mut self, path: &[String]) -> Delivery {
        let snapshot = self.view.latest().clone();
        let tops = || snapshot.elements.iter().filter(|element| element.role == Role::MenuBarItem);
        let top =
            or_refuse!(entry_named(tops(), &path[0]).ok_or_else(|| no_entry(&path[0], tops())));
        let names: Vec<_> = path[1..].iter().map(String::as_str).collect();
        self.descend(top.clone(), &names).await
    }

    /// Clicks `opener`, then the entry with each of `names` as it appears.
    async fn descend(&mut self, mut opener: Element, names: &[&str]) -> Delivery {
        let mut has_clicked = false;
        for (level, name) in names.iter().enumerate() {
            let entries = Entries::opened_by(&opener, self.view.latest());
            if opener.expanded != Some(true) {
                first_part!(self.click_next(&opener, has_clicked).await);
                has_clicked = true;
            }
            let looking = self.view.poll(POPUP_WAIT, |snapshot| {
                Ok(entry_named(entries.among(snapshot), name).cloned())
            });
            let found = match looking.await {
                Ok(None) => Ok(self.narrow_down(&entries, name).await),
                found => found,
            };
            let failure = match found {
                Ok(Some(entry)) if !entry.disabled => {
                    opener = entry;
                    continue;
                }
                Ok(Some(entry)) => {
                    fault!(Disabled, "{} is disabled, so it was not chosen.", entry.title())
                }
                Ok(None) => no_entry(name, entries.among(self.view.latest())),
                Err(failure) => failure,
            };
            if !has_clicked {
                return failure.into();
            }
            return self.abandon(&entries, level + 1, failure).await.into();
        }
        self.click_next(&opener, has_clicked).await
    }

    async fn click_next(&mut self, element: &Element, has_clicked: bool) -> Delivery {
        let delivery = self.click(element).await;
        if has_clicked { delivery.after_earlier_part().into() } else { delivery }
    }

    /// Closes the menus that we opened.
    async fn abandon(&mut self, entries: &Entries, levels: usize, why: Failure) -> Receipt {
        let receipt = Receipt::partial(format!("it was clicked open, but: {why}"));
        let is_open = |snapshot: &Snapshot| entries.among(snapshot).next().is_some();
        // With nothing open, Escape could dismiss a dialog.
        if !is_open(self.view.latest()) {
            return receipt;
        }
        for _ in 0..levels {
            let escape = self.view.send(Input::Key(None, Chord::plain(Key::Escape)), self.manner);
            if escape.await.unless_stopped().is_break() {
                return receipt;
            }
        }
        let closing = self.view.poll(READ_BACK_WAIT, |now| Ok((!is_open(now)).then_some(())));
        Receipt { was_undone: matches!(closing.await, Ok(Some(()))), ..receipt }
    }

    /// Upgrades or doubts a receipt by what the element shows afterwards.
    async fn read_back(
        &mut self,
        receipt: Receipt,
        element: &Element,
        holds: impl Fn(&Element) -> bool,
    ) -> Receipt {
        if receipt.is_doubtful() {
            return receipt;
        }
        let mut polling = Polling::new(READ_BACK_WAIT);
        loop {
            match self.view.refresh(element).await {
                Ok(Some(now)) if holds(&now) => return receipt.revised(Receipt::confirmed()),
                Ok(Some(_)) if polling.pause().await => {}
                Ok(Some(_)) => return receipt.revised(Receipt::new(Effect::SuspectedNoop)),
                // The element has gone, or cannot be read, so all that is known is that it was sent.
                Ok(None) | Err(_) => return receipt,
            }
        }
    }
}

/// Tells the entries of one menu or pop-up from whatever else is showing.
struct Entries {
    /// Some pages give their options no role. Only their appearing marks those.
    may_be_roleless: bool,
    showing_before: HashSet<u64>,
    fields_before: HashSet<u64>,
}

impl Entries {
    fn opened_by(opener: &Element, before: &Snapshot) -> Self {
        let mut entries = Self {
            may_be_roleless: opener.expanded == Some(false),
            showing_before: HashSet::new(),
            fields_before: before
                .elements
                .iter()
                .filter(|it| it.role.is_editable())
                .map(|it| it.index)
                .collect(),
        };
        // Where it is open already, only the page can say which entries are its own.
        let is_open = opener.expanded == Some(true);
        let knows_own = (opener.site.is_some() && opener.role == Role::ComboBox)
            || before.elements.iter().any(|it| it.is_offered);
        let others = entries.among(before).filter(|it| !is_open || (knows_own && !it.is_offered));
        entries.showing_before = others.map(|entry| entry.index).collect();
        entries
    }

    fn among<'a>(&self, snapshot: &'a Snapshot) -> impl Iterator<Item = &'a Element> {
        snapshot.elements.iter().filter(|element| {
            let is_entry = match element.role {
                Role::MenuItem | Role::Row | Role::Cell => !element.is_layout,
                Role::Group => self.may_be_roleless && element.is_control(),
                _ => false,
            };
            is_entry
                && element.visibility != Visibility::Folded
                && !self.showing_before.contains(&element.index)
        })
    }
}
