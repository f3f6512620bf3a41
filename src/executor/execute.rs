//! The executor itself: the connections, the handles, and `execute`.

use std::collections::HashMap;
use std::sync::Arc;

use secrecy::ExposeSecret;

use super::allow::{ensure_unmasked, secret_on_clipboard};
use super::handles::Handles;
use super::origin::Origin;
use super::perform::{Request, perform};
use super::saving::Saver;
use super::view::View;
use crate::access::Access;
use crate::command::{Action, Command, Delivery, HandleId, Navigation, Product, Text, or_refuse};
use crate::event::{Event, Events};
use crate::failure::{Result, bail, fault};
use crate::settings::{Settings, expand_home};
use crate::surface::Surface;
use crate::surface::browser::{Browser, News};
use crate::surface::desktop::{Desktop, Driver, DriverProcess, Window};
use crate::sync::Lock;
use crate::ui::text::quote_short;
use crate::ui::{Counter, Masker, Outside};

/// Nothing in here starts or connects until it is used.
pub struct Executor {
    pub(super) desktop: Desktop,
    pub(super) browser: Arc<Browser>,
    handles: Handles,
    saver: Saver,
    counter: Counter,
    masker: Masker,
    access: Access,
    events: Events,
    secrets: HashMap<String, String>,
    /// The title of the command being sent. It stays set when a call is cut short.
    in_flight: Option<String>,
    /// The titles of the commands that forks were sending when they were dropped.
    abandoned: Arc<Lock<Vec<String>>>,
}

impl Drop for Executor {
    fn drop(&mut self) {
        if let Some(title) = self.in_flight.take() {
            for view in self.handles.held() {
                view.halt(format!("{title} had an unknown outcome"));
            }
            self.abandoned.lock().push(title);
        }
    }
}

impl Executor {
    /// Uses `driver`, or else starts Cua Driver when it is needed.
    pub fn new(settings: &Settings, driver: Option<Arc<dyn Driver>>) -> Self {
        let masker = Masker::default();
        // A key could be on screen, in an editor that has the env file open.
        for key in &settings.keys {
            masker.add(key.expose_secret());
        }
        let access = Access::new(settings);
        let driver = driver.unwrap_or_else(|| Arc::new(DriverProcess::new(settings)));
        Self {
            desktop: Desktop::new(driver, masker.clone()),
            browser: Arc::new(Browser::new(settings, access.clone(), masker.clone())),
            saver: Saver::new(settings, access.clone()),
            access,
            handles: Handles::default(),
            counter: Counter::default(),
            masker,
            events: Events::default(),
            secrets: HashMap::new(),
            in_flight: None,
            abandoned: Arc::default(),
        }
    }

    /// An executor for one piece of work that may overlap others. It has the same connections and
    /// handles, and the listeners so far.
    pub fn fork(&self) -> Self {
        Self {
            desktop: self.desktop.clone(),
            browser: self.browser.clone(),
            handles: self.handles.fork(),
            saver: self.saver.clone(),
            counter: self.counter.clone(),
            masker: self.masker.clone(),
            access: self.access.clone(),
            events: self.events.fork(),
            secrets: self.secrets.clone(),
            in_flight: None,
            abandoned: self.abandoned.clone(),
        }
    }

    pub fn masker(&self) -> &Masker {
        &self.masker
    }

    pub fn access(&self) -> &Access {
        &self.access
    }

    pub fn events(&self) -> &Events {
        &self.events
    }

    /// Carries out one command, and tells the listeners.
    pub async fn execute(&mut self, command: &Command, origin: &Origin) -> Delivery {
        let delivery = self.dispatch(command, origin).await;
        let title = self.in_flight.take().unwrap_or_default();
        let delivery = self.masked(delivery);
        let is_step = !matches!(origin, Origin::Caller);
        self.events.emit(Event::Delivered { command, title: &title, delivery: &delivery, is_step });
        self.announce();
        delivery
    }

    /// Tells the listeners of what the browser has done by itself, such as finishing a download.
    pub fn announce(&self) {
        for news in self.browser.take_news() {
            match news {
                News::Notice(notice) => {
                    self.events.emit(Event::Notice(&self.masker.message(&notice)))
                }
                News::Downloaded(path) => self.events.emit(Event::Downloaded(&path)),
            }
        }
    }

    /// Like [`Self::announce`], once downloads that have only just begun have had a moment.
    pub async fn announce_when_ready(&self) {
        self.browser.await_new_downloads().await;
        self.announce();
    }

    /// Waits for every download that input has set off, since ending our browser would end them.
    pub async fn finish_downloads(&self) {
        for surface in self.handles.surfaces() {
            surface.await_departure().await;
        }
        self.announce_when_ready().await;
        self.browser.await_downloads().await;
        self.announce();
    }

    /// Carries out a command that opens an app or a tab, and begins work there.
    pub async fn open(&mut self, command: &Command) -> Result<HandleId> {
        let Some(Product::Handle(handle)) =
            self.execute(command, &Origin::Caller).await.completed()?.product
        else {
            bail!(InvalidArgument, "That command opens nothing.");
        };
        self.attach(&handle).await?;
        Ok(handle)
    }

    async fn dispatch(&mut self, command: &Command, origin: &Origin) -> Delivery {
        or_refuse!(ensure_unmasked(command));
        match command {
            Command::Perform { handle, action, target, foreground } => {
                if let Action::Navigate(Navigation::Goto(url)) = action {
                    self.masker.add_from_url(url);
                }
                let text = or_refuse!(text_of(action.text(), &self.secrets));
                let view = or_refuse!(self.handles.hold(handle).await);
                let request = Request {
                    action,
                    target: target.as_ref(),
                    text,
                    foreground: *foreground,
                    origin,
                };
                perform(view, request, &mut self.in_flight).await
            }
            Command::OpenApp { name } => {
                self.in_flight =
                    Some(format!("opening {}", quote_short(&self.masker.text(name), 80)));
                if name.starts_with('/') {
                    or_refuse!(self.access.check_file(name.as_ref()));
                }
                self.desktop.open_app(name, |app| self.access.check_app(app)).await
            }
            Command::OpenDocument { path, app } => {
                let path = expand_home(path);
                let shown = self.masker.text(&path.to_string_lossy()).into_owned();
                self.in_flight = Some(format!("opening {}", quote_short(&shown, 200)));
                or_refuse!(self.access.check_file(&path));
                if let Some(program) = app.as_ref().filter(|name| name.starts_with('/')) {
                    or_refuse!(self.access.check_file(program.as_ref()));
                }
                self.desktop
                    .open_document(&path, app.as_deref(), |app| self.access.check_app(app))
                    .await
            }
            Command::OpenTab { url } => self.open_tab(url).await,
            Command::CloseEmptyBrowser => self.browser.close_if_empty().await,
            Command::WriteClipboard { text } if self.masker.is_secret(text) => {
                secret_on_clipboard().into()
            }
            Command::WriteClipboard { text } => {
                self.in_flight = Some("writing the clipboard".into());
                self.desktop.write_clipboard(text).await
            }
            Command::Save(file) => self.saver.save(file),
            Command::ConfigureCursor(motion) => self.desktop.configure_cursor(motion.clone()).await,
        }
    }

    async fn open_tab(&mut self, url: &url::Url) -> Delivery {
        self.masker.add_from_url(url);
        or_refuse!(self.access.check_url(url.as_str()));
        self.in_flight = Some("opening a tab".into());
        let (delivery, tab) = self.browser.open(url).await;
        let Some(tab) = tab else { return delivery };
        let handle = HandleId::Tab(tab.target_id().to_owned());
        self.register(handle.clone(), Arc::new(tab));
        delivery.map(|receipt| receipt.producing(Product::Handle(handle)))
    }

    fn masked(&self, delivery: Delivery) -> Delivery {
        match delivery {
            Delivery::Sent(receipt) => self.masker.mask(Outside::new(receipt)).into(),
            Delivery::NotSent(refusal) => self.masker.mask(Outside::new(refusal)).into(),
        }
    }

    /// The title of the command that was being sent when its call was cut short.
    pub fn take_interrupted(&mut self) -> Option<String> {
        self.in_flight.take()
    }

    /// The same, for the forks that have been dropped.
    pub fn take_abandoned(&self) -> Vec<String> {
        std::mem::take(&mut self.abandoned.lock())
    }

    /// Masks `secret` from now on, and gives the text by which commands can enter it.
    pub fn keep_secret(&mut self, name: &str, secret: &str) -> Text {
        self.masker.add(secret);
        let mut names =
            std::iter::once(name.to_owned()).chain((2..).map(|n| format!("{name} {n}")));
        let is_free = |name: &String| self.secrets.get(name).is_none_or(|kept| kept == secret);
        let name = names.find(is_free).expect("the names are endless");
        self.secrets.insert(name.clone(), secret.to_owned());
        Text::Secret(name)
    }

    /// Begins work in a window or tab that is open. This has no effect on it.
    pub async fn attach(&mut self, handle: &HandleId) -> Result<&mut View> {
        if !self.hold(handle).await.is_ok_and(|view| !view.surface.is_closed()) {
            let surface: Arc<dyn Surface> = match handle {
                HandleId::Window(id) => Arc::new(Window::open(&self.desktop, *id).await?),
                HandleId::Document(id, path) => {
                    Arc::new(Window::open(&self.desktop, *id).await?.showing(path))
                }
                HandleId::Screen => {
                    self.access.check_screen()?;
                    Arc::new(Window::screen(&self.desktop).await?)
                }
                HandleId::Tab(id) => Arc::new(self.browser.tab(id).await?),
            };
            self.register(handle.clone(), surface);
        }
        self.view(handle)?.ensure_allowed().await?;
        self.view(handle)
    }

    pub(super) fn register(&mut self, handle: HandleId, surface: Arc<dyn Surface>) {
        let (masker, access) = (self.masker.clone(), self.access.clone());
        self.handles.insert(handle, View::new(surface, self.counter.clone(), masker, access));
    }

    /// Waits for this executor's turn with a view, which lasts until it is released or dropped.
    pub async fn hold(&mut self, handle: &HandleId) -> Result<&mut View> {
        self.handles.hold(handle).await
    }

    pub fn release(&mut self) {
        self.handles.release();
    }

    /// A view that this executor holds.
    pub fn view(&mut self, handle: &HandleId) -> Result<&mut View> {
        self.handles.get(handle)
    }

    pub fn has(&self, handle: &HandleId) -> bool {
        self.handles.has(handle)
    }

    pub fn forget(&mut self, handle: &HandleId) {
        self.handles.retain(|other, _| other != handle);
    }

    pub fn forget_all(&mut self) {
        self.handles.retain(|_, _| false);
    }

    /// The caller has seen what came of its commands, so halted handles take input again.
    pub fn resume_all(&mut self) {
        self.handles.retain(|_, surface| !surface.is_closed());
        self.handles.resume_all();
    }

    /// Ends the driver, and a browser that we launched.
    pub async fn close(&mut self) {
        tokio::join!(self.desktop.close(), self.browser.close());
    }
}

fn text_of<'a>(text: Option<&'a Text>, secrets: &'a HashMap<String, String>) -> Result<&'a str> {
    match text {
        None => Ok(""),
        Some(Text::Literal(text)) => Ok(text),
        Some(Text::Secret(name)) => secrets.get(name).map(String::as_str).ok_or_else(|| {
            fault!(
                InvalidArgument,
                "No secret is named {}, so nothing was sent.",
                quote_short(name, 60)
            )
        }),
    }
}
