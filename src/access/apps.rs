//! The kinds of app that give a shell, hold passwords or grant permissions.

use crate::ui::{Phrases, Wording};

// These are names, programs and bundle ids, in lower case. A `*` stands for any ending.
const TERMINALS: &str = "com.apple.terminal|com.googlecode.iterm2|iterm|iterm2|dev.warp.*|warp|\
com.mitchellh.ghostty|ghostty|net.kovidgoyal.kitty|kitty|org.alacritty|alacritty|com.github.wez.wezterm|wezterm*|\
co.zeit.hyper|hyper|org.tabby|tabby|com.termius*|termius|com.raphaelamorim.rio|rio|dev.commandline.waveterm|\
xterm|uxterm|rxvt|urxvt*|konsole|org.kde.konsole|yakuake|guake|tilda|tilix|terminator|terminology|termite|sakura|\
foot|footclient|st|stterm|kgx|org.gnome.console|ptyxis|lxterminal|qterminal|mlterm|roxterm|putty|cool-retro-term|\
sh|bash|zsh|dash|fish|ksh|csh|tcsh|tmux|screen";
const PASSWORD_MANAGERS: &str = "password-manager|com.apple.keychainaccess|keychain access|com.apple.passwords*|passwords|\
com.1password.*|com.agilebits.*|1password*|com.bitwarden.*|bitwarden|org.keepassxc.*|org.keepassx.*|keepass*|\
com.lastpass.*|lastpass|com.dashlane.*|dashlane|in.sinew.enpass*|enpass|com.nordsec.nordpass|nordpass|\
me.proton.pass*|proton pass|proton-pass|com.callpod.*|keeper password manager|com.sibersystems.*|roboform|\
com.markmcguill.strongbox*|strongbox|com.hicknhacksoftware.macpass|macpass|keeweb|buttercup|pwsafe|qtpass|\
seahorse|org.gnome.seahorse*|org.gnome.world.secrets|kwalletmanager*|org.kde.kwallet*";
const PROMPTS: &str = "com.apple.securityagent|securityagent|com.apple.usernotificationcenter|usernotificationcenter|\
com.apple.accessibility.universalaccessauthwarn|universalaccessauthwarn|com.apple.localauthentication.*|coreautha|\
com.apple.coreservices.uiagent|coreservicesuiagent|polkit*|lxpolkit|xfce-polkit|gcr-prompter|pinentry*|ssh-askpass|\
ksshaskpass";
const SYSTEM_SETTINGS: &str = "com.apple.systempreferences|system settings|system preferences";
/// The titles of the panes of System Settings that grant permissions or show passwords.
static PRIVACY_PANES: Phrases = Phrases::new([
    "privacy|security|password*|accessibility|full disk access|recording|automation|input monitoring|files folders|files and folders|app management|developer tools|camera|microphone|location services|filevault",
    "隐私|隱私|安全性|密码|密碼|辅助功能|磁盘访问|录制",
    "privacidad|seguridad|contraseña*|accesibilidad|acceso total|grabación",
    "datenschutz|sicherheit|passw*|bedienungshilfen|festplattenvollzugriff|*aufnahme",
    "プライバシー|セキュリティ|パスワード|アクセシビリティ|フルディスク|収録",
    "confidentialité|sécurité|de passe|accessibilité|accès complet|enregistrement",
    "privacidade|segurança|senha*|acessibilidade|acesso total|gravação",
    "конфиденциальность|безопасность|парол*|универсальный доступ|доступ к диску|запись",
    "sicurezza|accessibilità|accesso completo|registrazione",
    "개인정보|보안|암호|손쉬운사용|디스크접근|기록",
]);

/// An app, as one of its windows shows it.
#[derive(Debug, Clone, Default)]
pub struct App {
    /// Its name first, then its bundle id, its program and whatever else it goes by.
    pub names: Vec<String>,
    pub title: String,
    /// It runs programs on a terminal of its own, whatever it is called.
    pub hosts_terminal: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Terminal,
    PasswordManager,
    Prompt,
}

impl App {
    pub(super) fn named(name: &str) -> Self {
        Self { names: vec![name.into()], ..Self::default() }
    }

    pub(super) fn name(&self) -> &str {
        self.names.iter().find(|name| !name.is_empty()).map_or("that app", String::as_str)
    }

    pub(super) fn answers_to(&self, given: &str) -> bool {
        let plain = |name: &str| name.to_lowercase().trim_end_matches(".app").to_owned();
        self.names.iter().any(|name| plain(name) == plain(given))
    }

    /// Whether some of its panes are refused and others not, so that its title must be current.
    pub fn has_guarded_panes(&self) -> bool {
        self.is_among(SYSTEM_SETTINGS)
    }

    pub(super) fn kind(&self) -> Option<Kind> {
        let says_terminal = |name: &String| {
            name.to_lowercase().split(|c: char| !c.is_alphanumeric()).any(|word| word == "terminal")
        };
        let shows_privacy = || Wording::new(&self.title).has(&PRIVACY_PANES);
        if self.hosts_terminal || self.is_among(TERMINALS) || self.names.iter().any(says_terminal) {
            Some(Kind::Terminal)
        } else if self.is_among(PASSWORD_MANAGERS) {
            Some(Kind::PasswordManager)
        } else if self.is_among(PROMPTS) || (self.has_guarded_panes() && shows_privacy()) {
            Some(Kind::Prompt)
        } else {
            None
        }
    }

    fn is_among(&self, list: &str) -> bool {
        self.names.iter().map(|name| name.to_lowercase()).any(|name| {
            list.split('|').any(|known| match known.strip_suffix('*') {
                Some(start) => name.starts_with(start),
                None => name == known,
            })
        })
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Terminal => "terminals",
            Self::PasswordManager => "password managers",
            Self::Prompt => "the system's privacy settings and prompts",
        })
    }
}
