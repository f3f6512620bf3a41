//! Which paths are hidden files or system secrets, however they are spelt.

use std::path::{Component, Path, PathBuf};

use crate::settings::Settings;
use crate::ui::text::TITLE_SEPARATORS;

const SYSTEM_SECRETS: [&str; 25] = [
    "/dev",
    "/etc/gshadow",
    "/etc/gshadow-",
    "/etc/krb5.keytab",
    "/etc/letsencrypt",
    "/etc/master.passwd",
    "/etc/networkmanager",
    "/etc/pki/tls/private",
    "/etc/security",
    "/etc/shadow",
    "/etc/shadow-",
    "/etc/ssh",
    "/etc/ssl/private",
    "/etc/sudoers",
    "/etc/sudoers.d",
    "/etc/wireguard",
    "/library/application support/com.apple.tcc",
    "/library/keychains",
    "/run/credentials",
    "/run/secrets",
    "/sys",
    "/system/library/keychains",
    "/var/db",
    "/var/root",
    "/var/run/secrets",
];
/// Other ways in which macOS spells the root.
const ROOT_ALIASES: [&str; 3] = ["/.nofollow", "/system/volumes/data", "/private"];
const CLOUD_DRIVES: [&str; 2] = ["library/mobile documents", "library/cloudstorage"];

pub struct Files {
    home: PathBuf,
    /// The env file and the browser profile.
    private: Vec<PathBuf>,
    /// `JEV_ALLOW_FILES`, and our own downloads.
    allowed: Vec<PathBuf>,
}

impl Files {
    pub fn new(settings: &Settings) -> Self {
        let downloads = settings.browser.downloads.clone();
        Self {
            home: settings.access.home.clone(),
            private: settings.private_paths(),
            allowed: settings.access.files.iter().cloned().chain([downloads]).collect(),
        }
    }

    pub fn holds_our_keys(&self, path: &Path) -> bool {
        let private: Vec<_> = self.private.iter().flat_map(|path| spellings(path)).collect();
        spellings(path).iter().any(|path| private.iter().any(|private| path.starts_with(private)))
    }

    /// A link out of an allowed folder is not allowed for being in it.
    pub fn is_allowed(&self, path: &Path) -> bool {
        let real = resolved(path);
        self.allowed.iter().any(|folder| real.starts_with(resolved(folder))) || is_in_report(&real)
    }

    pub fn is_refused(&self, path: &Path) -> bool {
        let homes = spellings(&self.home);
        let is_sensitive = |path: &PathBuf| {
            let own = homes.iter().find_map(|home| path.strip_prefix(home).ok());
            match own.filter(|_| self.home.parent().is_some()).or(in_other_home(path)) {
                Some(inner) => is_hidden(inner),
                None => SYSTEM_SECRETS.iter().any(|secret| path.starts_with(secret)),
            }
        };
        spellings(path).iter().any(is_sensitive) && !self.is_allowed(path)
    }

    /// The file that `text` names, if it is nothing but a path.
    pub fn typed(&self, text: &str) -> Option<PathBuf> {
        let text = text.trim().trim_matches(['"', '\'']);
        if text.starts_with("file:") {
            return url::Url::parse(text).ok()?.to_file_path().ok();
        }
        // A dialog usually begins in the home folder, or just inside it.
        let from_home = text.trim_start_matches("../").trim_start_matches("./");
        let is_dot_file = from_home.starts_with('.')
            && Path::new(from_home).iter().next().is_some_and(|name| self.home.join(name).exists());
        match is_dot_file {
            _ if text.contains('\n') => None,
            true => Some(self.home.join(from_home)),
            false => is_path(text).then(|| text.into()),
        }
    }

    pub fn expanded(&self, path: &Path) -> PathBuf {
        path.strip_prefix("~").map_or_else(|_| path.into(), |rest| self.home.join(rest))
    }
}

fn is_path(text: &str) -> bool {
    text.starts_with('/') || text.starts_with("~/")
}

/// The files that a window may be showing, if its title is like "~/a.txt - Editor", "a.txt (~/b)"
/// or "a.txt - ~/b - Editor".
pub fn in_title(title: &str) -> Vec<PathBuf> {
    let mut parts = vec![title];
    for separator in TITLE_SEPARATORS {
        parts = parts.iter().flat_map(|part| part.split(separator)).collect();
    }
    let parts: Vec<_> = parts.iter().map(|part| part.trim_start_matches(['*', '•', ' '])).collect();
    let paths = parts.iter().filter(|part| is_path(part) || **part == "~");
    paths.flat_map(|path| [PathBuf::from(path), Path::new(path).join(parts[0])]).collect()
}

fn is_hidden(in_home: &Path) -> bool {
    let is_cloud = CLOUD_DRIVES.iter().any(|drive| in_home.starts_with(drive));
    in_home.iter().any(|name| name.as_encoded_bytes().starts_with(b"."))
        || (in_home.starts_with("library") && !is_cloud)
}

fn in_other_home(path: &Path) -> Option<&Path> {
    path.strip_prefix("/root").ok().or_else(|| {
        let mut names = path.strip_prefix("/home").or(path.strip_prefix("/users")).ok()?.iter();
        names.next().map(|_user| names.as_path())
    })
}

/// Whether it is in the folder of a run, or among that run's evidence.
fn is_in_report(path: &Path) -> bool {
    let is_run = |folder: &Path| {
        ["report.html", "result.json", "events.jsonl", "evidence"]
            .iter()
            .all(|name| folder.join(name).exists())
    };
    let is_plain = path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."));
    let folder = path.parent().unwrap_or(path);
    let outer = folder.parent().filter(|_| folder.ends_with("evidence"));
    is_plain && is_run(outer.unwrap_or(folder))
}

/// The path with each of its links followed in turn. `~/.ssh` may itself be a link to a folder
/// with an ordinary name, so the end of the chain alone would not tell. Case is ignored, as macOS
/// ignores it.
fn spellings(path: &Path) -> Vec<PathBuf> {
    let target = path.read_link().ok().and_then(|target| Some(path.parent()?.join(target)));
    let comparable = |path: PathBuf| {
        let lower = PathBuf::from(without_dots(&path).to_string_lossy().to_lowercase());
        ROOT_ALIASES.iter().fold(lower, |path, alias| match path.strip_prefix(alias) {
            Ok(rest) => Path::new("/").join(rest),
            Err(_) => path,
        })
    };
    followed(path).chain(target).chain([path.to_owned()]).map(comparable).collect()
}

/// The path with its links followed, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    without_dots(&followed(path).next().unwrap_or_else(|| path.into()))
}

/// The path with the links in ever less of its start followed.
fn followed(path: &Path) -> impl Iterator<Item = PathBuf> {
    path.ancestors()
        .filter_map(|start| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?)))
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = plain.pop(),
            component => plain.push(component),
        }
    }
    plain
}
