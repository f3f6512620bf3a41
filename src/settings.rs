//! Variables from the environment and the env file, resolved once into typed settings.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use secrecy::SecretString;
use url::Url;

use crate::error::Result;
use crate::failure::{bail, fault};
use crate::ui::text::quote_short;

const KEY_VARIABLES: [&str; 3] = ["TYPESAFE_API_KEY", "OPENJEV_API_KEY", "OPENROUTER_API_KEY"];
const DEFAULT_JEV_MODEL: &str = "jev-1.13.0";
/// Two names for one setting.
const MODEL_VARIABLES: [&str; 2] = ["TYPESAFE_DEFAULT_MODEL", "TYPESAFE_MODEL"];
const CHAT_ROUTE: &str = "chat/completions";
const MAX_ENV_FILE_BYTES: u64 = 1 << 20;

/// Everything that can be configured. `Debug` output holds no key.
#[derive(Debug, Clone)]
pub struct Settings {
    pub driver_bin: Option<PathBuf>,
    /// A daemon to relay to, in place of the driver's default.
    pub driver_socket: Option<PathBuf>,
    /// `None` without a key for the chosen provider.
    pub jev: Option<Endpoint>,
    /// OpenRouter's chat endpoint, for the planner and the text writer.
    pub chat: Option<Endpoint>,
    /// The chat model chooses in Jev's place.
    pub(crate) chat_decides: bool,
    /// The chat endpoint for those who ask for a chat model to choose. It may have no key.
    pub(crate) chat_decider: Option<Endpoint>,
    pub browser: BrowserSettings,
    /// Print Jev's probabilities and timings on stderr.
    pub debug: bool,
    pub log_filter: Option<String>,
    pub(crate) access: AccessSettings,
    pub(crate) env_file: Option<PathBuf>,
    pub(crate) children: ChildEnvironment,
    pub(crate) keys: Vec<SecretString>,
}

/// A model, where it is served, and the key that goes there and nowhere else.
#[derive(Debug, Clone)]
pub struct Endpoint {
    pub provider: &'static str,
    pub key_variable: &'static str,
    pub url: Url,
    pub model: String,
    /// It is empty for a local server that needs none.
    pub key: SecretString,
}

impl Endpoint {
    pub(crate) fn is_openrouter(&self) -> bool {
        self.provider == OPENROUTER.name
    }
}

#[derive(Debug, Clone)]
pub struct BrowserSettings {
    pub choice: BrowserChoice,
    pub executable: Option<PathBuf>,
    pub profile: PathBuf,
    pub downloads: PathBuf,
    pub headless: bool,
    /// Leave a visible window open when this process ends, for the next run.
    pub outlive: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum BrowserChoice {
    Auto,
    Yours,
    Own,
    Address(String),
}

impl std::str::FromStr for BrowserChoice {
    type Err = crate::error::Error;

    fn from_str(text: &str) -> Result<Self> {
        let has_port = text.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
        Ok(match &*text.to_lowercase() {
            "auto" => Self::Auto,
            "yours" => Self::Yours,
            "own" => Self::Own,
            _ if has_port && !text.contains('/') => Self::Address(text.into()),
            _ => bail!(
                InvalidArgument,
                "The browser (JEV_BROWSER) must be auto, yours, own or host:port."
            ),
        })
    }
}

/// What the user has allowed beyond the defaults, or has confined us to.
#[derive(Debug, Clone)]
pub(crate) struct AccessSettings {
    pub home: PathBuf,
    pub files: Vec<PathBuf>,
    pub apps: Vec<String>,
    pub only: Vec<String>,
}

/// How a child's environment differs from ours.
#[derive(Clone, Default)]
pub(crate) struct ChildEnvironment {
    added: Vec<(String, String)>,
    withheld: Vec<String>,
}

impl ChildEnvironment {
    pub fn withhold(&mut self, name: &str) {
        self.withheld.push(name.to_owned());
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn get(&self, name: &str) -> Option<String> {
        let added = self.added.iter().rfind(|(added, _)| added == name);
        added.map(|(_, value)| value.clone()).or_else(|| std::env::var(name).ok())
    }

    pub fn command(&self, program: &Path) -> tokio::process::Command {
        let mut command = tokio::process::Command::new(program);
        command.envs(self.added.iter().cloned());
        for name in self.withheld.iter().map(String::as_str).chain(KEY_VARIABLES) {
            command.env_remove(name);
        }
        command
    }
}

impl std::fmt::Debug for ChildEnvironment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.added.iter().map(|(name, _)| name)).finish()
    }
}

impl Settings {
    /// Settings from the process environment alone.
    pub fn from_env() -> Result<Self> {
        Self::from_variables(process_variables())
    }

    /// Settings from the process environment, then `env_file` or the default file.
    pub fn load(env_file: Option<&Path>) -> Result<Self> {
        let path = env_file.map_or_else(default_env_file, Path::to_owned);
        let mut from_file = match env_file {
            None if !path.exists() => Vec::new(),
            _ => read_env_file(&path)?,
        };
        let inherited: HashMap<_, _> =
            process_variables().filter(|(_, value)| !value.is_empty()).collect();
        let is_inherited = |name: &str| match MODEL_VARIABLES.contains(&name) {
            true => MODEL_VARIABLES.iter().any(|name| inherited.contains_key(*name)),
            false => inherited.contains_key(name),
        };
        // One that the environment overrides is no less secret.
        let stored_keys: Vec<_> = (from_file.iter())
            .filter(|(name, _)| KEY_VARIABLES.contains(&name.as_str()))
            .map(|(_, key)| key.as_str().into())
            .collect();
        from_file.retain(|(name, value)| !is_inherited(name) && !value.is_empty());
        let mut settings = Self::from_variables(from_file.iter().cloned().chain(inherited))?;
        // Clients such as Codex clear the environment, so DISPLAY may come from the file.
        from_file.retain(|(name, _)| !crate::ui::names_a_secret(name));
        settings.children.added = from_file;
        settings.keys.extend(stored_keys);
        settings.env_file = Some(path);
        Ok(settings)
    }

    /// Settings from the given variables. A blank value counts as unset.
    pub fn from_variables(variables: impl IntoIterator<Item = (String, String)>) -> Result<Self> {
        let variables = Variables(variables.into_iter().collect());
        let data = data_folder();
        let chat_decides =
            variables.get("JEV_PROVIDER").is_some_and(|name| name.eq_ignore_ascii_case("chat"));
        let chat_decider = variables.chat_decider()?;
        if chat_decides && chat_decider.is_none() {
            bail!(
                InvalidArgument,
                "JEV_PROVIDER=chat needs OPENROUTER_API_KEY, or an address such as http://127.0.0.1:8080 in OPENROUTER_BASE_URL."
            );
        }
        Ok(Self {
            driver_bin: variables.path("CUA_DRIVER_BIN"),
            driver_socket: variables.path("CUA_DRIVER_SOCKET"),
            jev: if chat_decides { chat_decider.clone() } else { variables.jev()? },
            chat: match chat_decides {
                true => chat_decider.clone(),
                false => variables.keyed(&OPENROUTER, CHAT_ROUTE, variables.chat_model())?,
            },
            chat_decides,
            chat_decider,
            browser: BrowserSettings {
                choice: variables.get("JEV_BROWSER").unwrap_or("auto").parse()?,
                executable: variables.path("CHROME_PATH"),
                profile: variables.path("JEV_PROFILE").unwrap_or_else(|| data.join("profile")),
                downloads: data.join("downloads"),
                headless: variables.flag("JEV_HEADLESS")?,
                outlive: false,
            },
            debug: variables.flag("JEV_DEBUG")?,
            log_filter: variables.get("RUST_LOG").map(Into::into),
            access: AccessSettings {
                home: home(),
                files: variables.folders("JEV_ALLOW_FILES")?,
                apps: variables.list("JEV_ALLOW_APPS", &[]),
                only: variables.only()?,
            },
            env_file: None,
            children: ChildEnvironment::default(),
            keys: KEY_VARIABLES
                .iter()
                .filter_map(|name| variables.get(name))
                .map(Into::into)
                .collect(),
        })
    }

    /// Files and folders that hold keys or logins, which no tab may open or upload.
    pub(crate) fn private_paths(&self) -> Vec<PathBuf> {
        let always = [default_env_file(), self.browser.profile.clone(), "/proc".into()];
        always.into_iter().chain(self.env_file.clone()).collect()
    }
}

struct Provider {
    name: &'static str,
    key_variable: &'static str,
    url_variable: &'static str,
    default_url: &'static str,
}

const TYPESAFE: Provider = Provider {
    name: "TypeSafe",
    key_variable: "TYPESAFE_API_KEY",
    url_variable: "TYPESAFE_BASE_URL",
    default_url: "https://api.typesafe.ai",
};
const OPENJEV: Provider = Provider {
    name: "OpenJEV",
    key_variable: "OPENJEV_API_KEY",
    url_variable: "OPENJEV_BASE_URL",
    default_url: "https://api.openjev.sh",
};
const OPENROUTER: Provider = Provider {
    name: "OpenRouter",
    key_variable: "OPENROUTER_API_KEY",
    url_variable: "OPENROUTER_BASE_URL",
    default_url: "https://openrouter.ai/api",
};

struct Variables(HashMap<String, String>);

impl Variables {
    fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        self.get(name).map(expand_home)
    }

    /// Items are separated by commas, semicolons, line breaks or any of `others`.
    fn list(&self, name: &str, others: &[char]) -> Vec<String> {
        let is_separator = |c: char| ",;\n".contains(c) || others.contains(&c);
        let items = self.get(name).unwrap_or_default().split(is_separator);
        let items = items.map(|item| item.trim().trim_matches(['"', '\'']));
        // A folder or a site's path covers all that is under it anyway.
        let items = items.map(|item| item.strip_suffix("/*").unwrap_or(item));
        items.filter(|item| !item.is_empty()).map(Into::into).collect()
    }

    fn folders(&self, name: &str) -> Result<Vec<PathBuf>> {
        let folders: Vec<_> = self.list(name, &[':']).iter().map(expand_home).collect();
        if !folders.iter().all(|folder| folder.is_absolute()) {
            bail!(
                InvalidArgument,
                "{name} takes full paths of folders, with commas between them, such as ~/.config/app,/etc/ssh."
            );
        }
        Ok(folders)
    }

    /// A list that was meant to confine us must not turn out to allow everything.
    fn only(&self) -> Result<Vec<String>> {
        let only = self.list("JEV_ONLY", &[]);
        if only.is_empty() && self.get("JEV_ONLY").is_some() {
            bail!(InvalidArgument, "JEV_ONLY takes apps and sites, such as TextEdit,example.com.");
        }
        Ok(only)
    }

    fn flag(&self, name: &str) -> Result<bool> {
        match self.get(name).map(str::to_ascii_lowercase).as_deref() {
            None | Some("0" | "false" | "no" | "off") => Ok(false),
            Some("1" | "true" | "yes" | "on") => Ok(true),
            Some(_) => bail!(InvalidArgument, "{name} must be 1 or 0."),
        }
    }

    fn jev(&self) -> Result<Option<Endpoint>> {
        let only_openjev =
            self.get(TYPESAFE.key_variable).is_none() && self.get(OPENJEV.key_variable).is_some();
        let (provider, default_model) =
            match self.get("JEV_PROVIDER").map(str::to_ascii_lowercase).as_deref() {
                None if only_openjev => (&OPENJEV, "openjev"),
                None | Some("typesafe") => (&TYPESAFE, DEFAULT_JEV_MODEL),
                Some("openjev") => (&OPENJEV, "openjev"),
                Some("openrouter") => (&OPENROUTER, "typesafe/jev-1.13"),
                Some(_) => {
                    bail!(
                        InvalidArgument,
                        "JEV_PROVIDER must be typesafe, openjev, openrouter or chat."
                    )
                }
            };
        let model = MODEL_VARIABLES.iter().find_map(|name| self.get(name));
        self.keyed(provider, "systemone", model.unwrap_or(default_model))
    }

    fn chat_model(&self) -> &str {
        self.get("OPENROUTER_MODEL").unwrap_or("openrouter/free")
    }

    fn chat_decider(&self) -> Result<Option<Endpoint>> {
        let address = self.get(OPENROUTER.url_variable).and_then(|url| Url::parse(url).ok());
        if address.as_ref().and_then(Url::host_str).is_none_or(|host| host == "openrouter.ai") {
            return self.keyed(&OPENROUTER, CHAT_ROUTE, self.chat_model());
        }
        let server = Provider { name: "The chat server", ..OPENROUTER };
        self.endpoint(&server, CHAT_ROUTE, self.chat_model()).map(Some)
    }

    /// `None` without the provider's key.
    fn keyed(&self, provider: &Provider, route: &str, model: &str) -> Result<Option<Endpoint>> {
        self.get(provider.key_variable).map(|_| self.endpoint(provider, route, model)).transpose()
    }

    fn endpoint(&self, provider: &Provider, route: &str, model: &str) -> Result<Endpoint> {
        let Provider { name, key_variable, url_variable, default_url } = *provider;
        let key = self.get(key_variable).unwrap_or_default();
        if !key.chars().all(|c| c.is_ascii_graphic()) {
            bail!(
                InvalidArgument,
                "{key_variable} holds a space or an unusual character. Copy the key again."
            );
        }
        let base = self.get(url_variable).unwrap_or(default_url);
        let base = base.trim_end_matches('/').trim_end_matches("/v1");
        let url = Url::parse(&format!("{base}/v1/{route}"))
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| {
                fault!(InvalidArgument, "{url_variable} must be a URL such as {default_url}.")
            })?;
        Ok(Endpoint { provider: name, key_variable, url, model: model.into(), key: key.into() })
    }
}

pub(crate) fn expand_home(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    path.strip_prefix("~").map_or_else(|_| path.into(), |rest| home().join(rest))
}

fn process_variables() -> impl Iterator<Item = (String, String)> {
    std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
}

pub(crate) fn home() -> PathBuf {
    etcetera::choose_base_strategy()
        .map_or_else(|_| "/nonexistent".into(), |base| base.home_dir().into())
}

pub(crate) fn data_folder() -> PathBuf {
    home().join(".local/share/jev-bot")
}

pub(crate) fn default_env_file() -> PathBuf {
    home().join(".config/jev-bot/.env")
}

fn read_env_file(path: &Path) -> Result<Vec<(String, String)>> {
    use std::io::Read;
    let name = quote_short(&path.to_string_lossy(), 300);
    let mut text = String::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_ENV_FILE_BYTES + 1).read_to_string(&mut text))
        .map_err(|error| {
            fault!(
                InvalidArgument,
                "Cannot read the env file {name}: {error}. It must be a UTF-8 text file."
            )
        })?;
    if text.len() as u64 > MAX_ENV_FILE_BYTES {
        bail!(Limit, "The env file {name} is over the limit of 1 MB. Check the path.");
    }
    let text = format!("{}\n", text.trim_start_matches('\u{feff}'));
    dotenvy::from_read_iter(text.as_bytes()).collect::<Result<_, _>>().map_err(|error| {
        // The library's own message quotes the line, which may hold a key.
        let offset = match &error {
            dotenvy::Error::LineParse(line, _) => start_of_line(&text, line),
            _ => 0,
        };
        let line = text[..offset].matches('\n').count() + 1;
        fault!(InvalidArgument, "Line {line} of {name} is not NAME=value. Quote a value that holds spaces, and close its quotes.").into()
    })
}

/// Where `line` stands in `text` as a line of its own, give or take a comment after it.
fn start_of_line(text: &str, line: &str) -> usize {
    let is_whole = |&at: &usize| {
        let rest = &text[at + line.len()..];
        (at == 0 || text[..at].ends_with('\n'))
            && (rest.is_empty() || rest.starts_with(['\r', '\n', '#']))
    };
    text.match_indices(line).map(|(at, _)| at).find(is_whole).or(text.find(line)).unwrap_or(0)
}
