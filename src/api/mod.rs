//! The methods that scripts call: their arguments, their checks and what they display.

mod act;
mod args;
mod cua;
mod input;
mod manual;
mod methods;
mod read;
mod tab;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use self::args::Args;
use self::methods::{AppMethod, DialogMethod, InputMethod, Methods, ReadMethod, TabMethod};
use crate::error::{Code, Result, bail, fault};
use crate::jev::Jev;
use crate::output::Output;
use crate::repl::Call;
use crate::services::Services;
use crate::surface::browser::Tab;
use crate::surface::{Image, Surface, View};
use crate::sync::Lock;
use crate::ui::text::{quote_short, suggestion};
use crate::ui::{Display, Masker};

pub use manual::{DESCRIPTION, declarations, manual};

/// A question for the script's `confirm` function, and where its answer goes.
pub type Question = (Value, oneshot::Sender<bool>);

/// The `js` call in progress.
pub struct Turn {
    pub output: Lock<Output>,
    pub deadline: Instant,
    pub questions: mpsc::UnboundedSender<Question>,
}

impl Turn {
    /// Displays text whose parts are already masked.
    fn show(&self, text: &str) -> bool {
        self.output.lock().text(text)
    }
}

pub struct Api {
    pub services: Services,
    /// Where `act` calls are recorded.
    trace: Option<PathBuf>,
    handles: HashMap<String, Handle>,
}

/// An app or tab that a script holds. Selecting it again gives the same numbers.
struct Handle {
    view: View,
    display: Display,
    tab: Option<Arc<Tab>>,
}

/// One method call on a handle.
struct Context<'a> {
    handle: &'a mut Handle,
    turn: &'a Turn,
    jev: &'a Jev,
    trace: Option<&'a std::path::Path>,
}

impl Api {
    pub fn new(services: Services, trace: Option<PathBuf>) -> Self {
        Self { services, trace, handles: HashMap::new() }
    }

    pub fn masker(&self) -> &Masker {
        &self.services.shared.masker
    }

    pub fn begin_turn(&mut self) {
        self.handles.retain(|_, handle| handle.tab.as_ref().is_none_or(|tab| !tab.is_closed()));
        self.handles.values_mut().for_each(|handle| handle.view.resume());
    }

    pub fn forget_handles(&mut self) {
        self.handles.clear();
    }

    pub async fn call(&mut self, call: Call, turn: &Turn) -> Result<Value> {
        let started = Instant::now();
        let Call { receiver, method, args } = call;
        let result = self.dispatch(&receiver, &method, Args::new(&method, args), turn).await;
        tracing::debug!(
            ok = result.is_ok(),
            ms = started.elapsed().as_millis(),
            "{}",
            self.masker().text(&quote_short(&method, 40))
        );
        if result.as_ref().is_err_and(|error| error.code == Code::Closed) {
            self.handles.remove(&receiver);
        }
        result.map_err(|error| self.masker().error(error))
    }

    async fn dispatch(
        &mut self,
        receiver: &str,
        name: &str,
        args: Args,
        turn: &Turn,
    ) -> Result<Value> {
        match receiver {
            "cua" => return self.cua(lookup(receiver, name)?, args, turn).await,
            "clipboard" | "computer" | "nodeRepl" => {
                return self.system(lookup(receiver, name)?, args, turn).await;
            }
            _ => {}
        }
        let dialog_of = receiver.strip_prefix("dialog:");
        let Some(handle) = self.handles.get_mut(dialog_of.unwrap_or(receiver)) else {
            bail!(
                Closed,
                "That window or tab has closed, so nothing was sent. cua.getState() lists the open ones."
            );
        };
        let tab = handle.tab.clone();
        let mut context =
            Context { handle, turn, jev: &self.services.jev, trace: self.trace.as_deref() };
        if let (Some(tab), Some(_)) = (&tab, dialog_of) {
            return context.dialog(tab, lookup::<DialogMethod>("dialog", name)?, args).await;
        }
        match (
            ReadMethod::named(name),
            InputMethod::named(name),
            &tab,
            AppMethod::named(name),
            TabMethod::named(name),
        ) {
            (Some(method), ..) => context.read(method, args).await,
            (_, Some(method), ..) => context.input(method, args).await,
            (_, _, None, Some(AppMethod::Menu), _) => context.menu(args).await,
            (_, _, Some(tab), _, Some(method)) => context.tab(tab, method, args).await,
            _ => {
                let (kind, own) = if tab.is_some() {
                    ("tab", TabMethod::SPECS)
                } else {
                    ("app", AppMethod::SPECS)
                };
                Err(unknown_method(
                    kind,
                    name,
                    [ReadMethod::SPECS, InputMethod::SPECS, own]
                        .concat()
                        .iter()
                        .map(|spec| spec.name),
                ))
            }
        }
    }

    fn add_handle(&mut self, name: String, surface: Arc<dyn Surface>, tab: Option<Arc<Tab>>) {
        let view = self.services.view(surface);
        self.handles.insert(name, Handle { view, display: Display::default(), tab });
    }

    /// Displays a handle's whole state, and gives it to the script.
    async fn select(&mut self, name: &str, fields: Value, turn: &Turn) -> Result<Value> {
        let handle = self.handles.get_mut(name).expect("just selected");
        let snapshot = handle.view.survey().await?;
        handle.view.resume();
        handle.display.forget();
        handle.show_changes(&snapshot, turn);
        Ok(json!({"$handle": name, "fields": fields}))
    }
}

fn lookup<M: Methods>(receiver: &str, name: &str) -> Result<M> {
    let own =
        || M::SPECS.iter().filter(|spec| spec.owner.ends_with(receiver)).map(|spec| spec.name);
    M::named(name)
        .filter(|_| own().any(|known| known == name))
        .ok_or_else(|| unknown_method(receiver, name, own()))
}

fn unknown_method<'a>(
    receiver: &str,
    name: &str,
    known: impl Iterator<Item = &'a str>,
) -> crate::Error {
    let known: Vec<_> = known.collect();
    let hint = suggestion(name, known.iter().copied());
    fault!(
        InvalidArgument,
        "{receiver} has no method {}.{hint} It has: {}.",
        quote_short(name, 40),
        known.join(", ")
    )
}

fn undefined() -> Value {
    json!({"$undefined": true})
}

fn bytes(image: &Image) -> Value {
    json!({"$bytes": image.base64})
}
