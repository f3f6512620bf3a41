//! Taking a script's call to its method, and wording its failure.

use std::time::Instant;

use serde_json::{Value, json};

use super::advice::{explain, instead_of};
use super::args::Args;
use super::chain::{ensure_all_of, query_of};
use super::js_call::JsCall;
use super::methods::{AppMethod, ChooserMethod, InputMethod, Methods, ReadMethod, TabMethod};
use super::options::Common;
use super::playwright::{OF_KEYBOARD, OF_PAGE};
use super::state::Api;
use super::wire::{Located, Receiver};
use crate::command::{Action, HandleId};
use crate::error::{Code, Error};
use crate::failure::{Failure, Result, bail, fault};
use crate::repl::Call;
use crate::ui::Outside;
use crate::ui::text::{quote_short, suggestion};

impl Api {
    pub async fn call(
        &self,
        Call { id, receiver, method, args }: Call,
        call: &JsCall,
    ) -> Result<Value, Error> {
        let started = Instant::now();
        let result = self.fork(id).serve(receiver, &method, args, call).await;
        self.executor.announce();
        tracing::debug!(
            ok = result.is_ok(),
            ms = started.elapsed().as_millis(),
            "{}",
            self.masker().text(&quote_short(&method, 40))
        );
        result.map_err(|failure| {
            failure.code().error(explain(&self.masker().mask(Outside::new(failure))))
        })
    }

    async fn serve(
        &mut self,
        receiver: Value,
        name: &str,
        args: Vec<Value>,
        call: &JsCall,
    ) -> Result<Value> {
        let Ok(receiver) = serde_json::from_value::<Receiver>(receiver) else {
            bail!(InvalidArgument, "That is no app, tab or dialog.");
        };
        let handle = receiver.handle().cloned();
        if let Some(handle) = &handle {
            args.iter().chain([&json!(receiver)]).try_for_each(|it| ensure_all_of(handle, it))?;
            self.executor.hold(handle).await?;
        }
        let result = self.dispatch(receiver, name, Args::new(name, args), call).await;
        if let (Some(handle), Err(failure)) = (&handle, &result)
            && failure.code() == Code::Closed
        {
            self.executor.forget(handle);
        }
        result
    }

    async fn dispatch(
        &mut self,
        receiver: Receiver,
        name: &str,
        mut args: Args,
        call: &JsCall,
    ) -> Result<Value> {
        let own_name = |names: &[(&str, &'static str)]| {
            names.iter().find(|(theirs, _)| *theirs == name).map(|(_, own)| *own)
        };
        match receiver {
            Receiver::Cua => self.cua(lookup("cua", name)?, args, call).await,
            Receiver::Clipboard => self.system(lookup("clipboard", name)?, args, call).await,
            Receiver::Computer => self.system(lookup("computer", name)?, args, call).await,
            Receiver::NodeRepl => self.system(lookup("nodeRepl", name)?, args, call).await,
            Receiver::Dialog(tab) => {
                self.context(&tab, call).dialog(lookup("dialog", name)?, args).await
            }
            Receiver::Handle(handle) => self.dispatch_on(&handle, name, args, call).await,
            Receiver::Dev(tab) => self.context(&tab, call).dev(lookup("dev", name)?, args).await,
            Receiver::Playwright(tab) => match own_name(OF_PAGE) {
                Some(own) => self.dispatch_on(&tab, own, args, call).await,
                None => self.context(&tab, call).page(lookup("playwright", name)?, args).await,
            },
            Receiver::Keyboard(tab) => match own_name(OF_KEYBOARD) {
                Some(own) => self.dispatch_on(&tab, own, args, call).await,
                None => Err(unknown_method("keyboard", name, OF_KEYBOARD.iter().map(|it| it.0))),
            },
            Receiver::Mouse(_) => bail!(
                Unsupported,
                "There is no mouse. Use tab.click, hover, drag or scroll, with a target or [x, y] of a screenshot."
            ),
            Receiver::Chooser { handle: tab, id } => {
                let ChooserMethod::SetFiles = lookup("chooser", name)?;
                let files = Action::AnswerChooser { id, paths: args.paths()? };
                self.context(&tab, call).apply(None, files, Common::default()).await
            }
            Receiver::Locator(Located { handle, chain }) => {
                let method = lookup("locator", name)?;
                self.context(&handle, call).locator(method, query_of(&chain)?, args).await
            }
        }
    }

    async fn dispatch_on(
        &mut self,
        handle: &HandleId,
        name: &str,
        args: Args,
        call: &JsCall,
    ) -> Result<Value> {
        if ReadMethod::named(name) == Some(ReadMethod::WaitForWindow) {
            return self.wait_for_window(handle, args, call).await;
        }
        let mut context = self.context(handle, call);
        if let Some(method) = ReadMethod::named(name) {
            return context.read(method, args).await;
        }
        if let Some(method) = InputMethod::named(name) {
            return context.input(method, args).await;
        }
        let (kind, own) = match (handle, TabMethod::named(name), AppMethod::named(name)) {
            (HandleId::Tab(_), Some(method), _) => return context.tab(method, args).await,
            (HandleId::Tab(_), ..) => ("tab", TabMethod::SPECS),
            (.., Some(method)) => return context.app(method, args).await,
            _ => ("app", AppMethod::SPECS),
        };
        let specs = [ReadMethod::SPECS, InputMethod::SPECS, own].concat();
        Err(unknown_method(kind, name, specs.iter().map(|spec| spec.name)))
    }
}

fn lookup<M: Methods>(receiver: &str, name: &str) -> Result<M> {
    let own =
        || M::SPECS.iter().filter(|spec| spec.owner.ends_with(receiver)).map(|spec| spec.name);
    M::named(name)
        .filter(|_| own().any(|known| known == name))
        .ok_or_else(|| unknown_method(receiver, name, own()))
}

fn unknown_method<'a>(receiver: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Failure {
    let known: Vec<_> = known.collect();
    let rest = match receiver {
        "playwright" => {
            " Also locator, the getBy methods, keyboard, and the tab's own, such as goto."
        }
        "locator" => " Also those that narrow it, such as filter, nth and getByRole.",
        _ => "",
    };
    let hint =
        match instead_of(name).filter(|_| ["tab", "playwright", "locator"].contains(&receiver)) {
            Some(advice) => format!(" {advice}"),
            None => suggestion(name, known.iter().copied()),
        };
    fault!(
        InvalidArgument,
        "{receiver} has no method {}.{hint} It has: {}.{rest}",
        quote_short(name, 40),
        known.join(", ")
    )
}
