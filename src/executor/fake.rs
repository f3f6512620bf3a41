//! A surface that shows an outline and records what it is sent, for tests.

use std::sync::Arc;

use async_trait::async_trait;

use super::execute::Executor;
use crate::command::{Delivery, HandleId, Receipt};
use crate::failure::{Result, bail};
use crate::image::Image;
use crate::place::Place;
use crate::settings::Settings;
use crate::surface::{Abilities, Capture, Input, Manner, Surface, Tracking, ValueRoute};
use crate::sync::Lock;
use crate::ui::outline::tree;
use crate::ui::{Element, Identifier, Outside, Role, Snapshot};

pub const HANDLE: HandleId = HandleId::Screen;

/// What the fake does when it gets an input. By default it takes it, and stays as it is.
#[derive(Clone)]
pub enum Reaction {
    Show(&'static str),
    Answer(Delivery),
    Hang,
}

#[derive(Default)]
pub struct Fake {
    outline: Lock<String>,
    identifier: Lock<Identifier>,
    reactions: Vec<(&'static str, Reaction)>,
    sent: Lock<Vec<String>>,
}

impl Fake {
    /// An executor whose [`HANDLE`] is a fake that has been read once. Each reaction is for the
    /// input that is recorded as its text.
    pub async fn start(
        outline: &str,
        reactions: &[(&'static str, Reaction)],
    ) -> (Executor, Arc<Self>) {
        let fake = Arc::new(Self { reactions: reactions.to_vec(), ..Self::default() });
        fake.show(outline);
        let mut executor = Executor::new(&Settings::from_variables([]).unwrap(), None);
        executor.register(HANDLE, fake.clone());
        executor.view(&HANDLE).unwrap().read().await.unwrap();
        (executor, fake)
    }

    pub fn show(&self, outline: &str) {
        *self.outline.lock() = outline.into();
    }

    /// Each input that arrived, as "click Save" or "set Name=Ada".
    pub fn sent(&self) -> String {
        self.sent.lock().join("; ")
    }
}

#[async_trait]
impl Surface for Fake {
    fn abilities(&self) -> Abilities {
        Abilities::default()
    }

    fn tracking(&self) -> Tracking {
        Tracking::Position
    }

    async fn observe(&self) -> Result<Outside<Snapshot>> {
        let mut elements = tree(&self.outline.lock());
        self.identifier.lock().identify(&mut elements);
        Ok(Outside::new(Snapshot { elements, can_go_back: true, ..Snapshot::default() }))
    }

    async fn opened(&self) -> Outside<Vec<Place>> {
        Outside::default()
    }

    async fn capture(&self, _: Capture) -> Result<Image> {
        bail!(Unsupported, "A fake has no pixels.")
    }

    async fn seen_text(&self, element: &Element) -> Outside<String> {
        let seen =
            |real: &Element| if real.hint == "unseen" { String::new() } else { real.label.clone() };
        element.unmasked().map(seen)
    }

    fn value_route(&self, element: &Element, _: &Snapshot) -> ValueRoute {
        if element.role == Role::PopUpButton { ValueRoute::Open } else { ValueRoute::Direct }
    }

    async fn send(&self, input: Input<'_>, _: Manner<'_>) -> Delivery {
        let target = input.element().map(|element| [&*element.label, &element.context].join(" "));
        let target = target.as_deref().unwrap_or_default().trim();
        let line = match input {
            Input::Click(..) => format!("click {target}"),
            Input::SetValue(_, text) => format!("set {target}={text}"),
            Input::Type(_, text) => format!("type {target}={text}"),
            Input::Key(_, chord) => format!("key {target}={chord}"),
            Input::Evaluate(script, _) => format!("evaluate {}", script.source),
            other => format!("{other:?}"),
        };
        let reaction =
            self.reactions.iter().find(|(trigger, _)| *trigger == line).map(|(_, to)| to);
        if !matches!(reaction, Some(Reaction::Answer(Delivery::NotSent(_)))) {
            self.sent.lock().push(line);
        }
        match reaction {
            Some(Reaction::Answer(delivery)) => return delivery.clone(),
            Some(Reaction::Show(outline)) => self.show(outline),
            Some(Reaction::Hang) => std::future::pending().await,
            None => {}
        }
        Receipt::sent().into()
    }
}
