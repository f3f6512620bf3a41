use std::os::unix::fs::symlink;

use super::*;

fn guarded(home: &Path, variables: &[(&str, &str)]) -> Access {
    let variables = variables.iter().map(|(name, value)| (name.to_string(), value.to_string()));
    let mut settings = Settings::from_variables(variables).unwrap();
    settings.access.home = home.into();
    settings.browser.downloads = home.join(".local/downloads");
    let access = Access::new(&settings);
    access.guard();
    access
}

/// The setting that a refusal names.
fn verdict(checked: Result<()>) -> &'static str {
    let Err(refusal) = checked else { return "" };
    let mut settings = ["JEV_ALLOW_FILES", "JEV_ALLOW_APPS", "JEV_ONLY"].into_iter();
    settings.find(|setting| refusal.message.contains(setting)).unwrap_or("always")
}

#[test]
fn hidden_files_are_refused_however_they_are_spelt() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    for name in [".ssh", "dotfiles/aws", "docs", ".notes", ".runs/1/evidence", ".local/downloads"] {
        std::fs::create_dir_all(home.join(name)).unwrap();
    }
    for name in [".ssh/id", ".runs/1/report.html", ".runs/1/result.json", ".runs/1/events.jsonl"] {
        std::fs::write(home.join(name), "").unwrap();
    }
    let links = [
        ("docs/key", "../.ssh/id"),
        ("docs/keys", "../.ssh"),
        (".aws", "dotfiles/aws"),
        (".notes/out", "../.ssh"),
        (".local/downloads/key", "../../.ssh/id"),
    ];
    for (link, target) in links {
        symlink(target, home.join(link)).unwrap();
    }
    let access = guarded(home, &[("JEV_ALLOW_FILES", home.join(".notes").to_str().unwrap())]);
    let refused = ".ssh|.ssh/id|.SSH/id|.ssh/new|docs/../.ssh//id|docs/key|docs/keys/id|docs/keys/../.bashrc|\
        .aws/credentials|docs/app/.env|Library/Mail/a|library/Keychains|.notes/out/id|.notes/../.ssh/id|\
        .local/downloads/key|.runs/other|/etc/shadow|/private/etc/ssh/key|/home/bob/.netrc|\
        /System/Volumes/Data/Users/bob/Library/Cookies";
    for path in refused.split('|') {
        assert_eq!(verdict(access.check_file(&home.join(path))), "JEV_ALLOW_FILES", "{path}");
    }
    let allowed = "docs/a.txt|docs/Library/a|Library/Mobile Documents/a|Library/CloudStorage/a|.notes/a|\
        .local/downloads/a|.runs/1/report.html|.runs/1/evidence/a.png|/etc/hosts|/opt/.a";
    for path in allowed.split('|') {
        assert_eq!(verdict(access.check_file(&home.join(path))), "", "{path}");
    }
    let url = format!("view-source:file://localhost{}/%2Essh/id?x#y", home.display());
    assert_eq!(verdict(access.check_url(&url)), "JEV_ALLOW_FILES");
    assert_eq!(verdict(access.check_url("file:///proc/self/environ")), "always");

    let editor = App::named("Editor");
    for text in
        ["~/.ssh/id", ".ssh/id", "\"~/.ssh/id\"\n", &format!("file://{}/.a", home.display())]
    {
        assert_eq!(verdict(access.check_typing(&editor, text)), "JEV_ALLOW_FILES", "{text}");
    }
    for text in ["~/docs/a", ".5", "...", "..", "See ~/.ssh/id"] {
        assert_eq!(verdict(access.check_typing(&editor, text)), "", "{text}");
    }
    let titled =
        |title: &str| verdict(access.check_app(&App { title: title.into(), ..editor.clone() }));
    let refused = "*~/.ssh/id - Editor|.bashrc (~) - Editor|*.bashrc - ~ - Editor|id - ~/.ssh - Editor|Editor [~/.ssh/id]";
    for title in refused.split('|') {
        assert_eq!(titled(title), "JEV_ALLOW_FILES", "{title}");
    }
    for title in ["~/docs/a - Editor", "a - ~/docs - Editor", "About ~/.ssh", ".NET - Notes"] {
        assert_eq!(titled(title), "", "{title}");
    }
}

#[test]
fn apps_are_refused_by_kind_until_allowed() {
    let table = [
        ("Terminal", "", true),
        ("Терминал|com.apple.Terminal", "", true),
        ("xfce4-terminal", "", true),
        ("Trousseaux d’accès|com.apple.keychainaccess", "", true),
        ("KeePassXC", "", true),
        ("1Password 7", "", true),
        ("SecurityAgent", "", true),
        ("System Settings", "Privacy & Security", true),
        ("Systemeinstellungen|com.apple.systempreferences", "Datenschutz & Sicherheit", true),
        ("System Settings", "Displays", false),
        ("Notes", "Privacy", false),
        ("Steam", "Terminal", false),
    ];
    for (names, title, is_refused) in table {
        let names: Vec<String> = names.split('|').map(Into::into).collect();
        let listed = format!("Other, {}", names.last().unwrap().to_uppercase());
        let app = App { names, title: title.into(), hosts_terminal: false };
        let check = |allowed: &str| {
            verdict(guarded(Path::new("/a"), &[("JEV_ALLOW_APPS", allowed)]).check_app(&app))
        };
        let expected = if is_refused { "JEV_ALLOW_APPS" } else { "" };
        assert_eq!(["Other", &listed, "*"].map(check), [expected, "", ""], "{app:?}");
    }
    let unguarded = Access::new(&Settings::from_variables([]).unwrap());
    assert_eq!(verdict(unguarded.check_app(&App::named("Terminal"))), "");
    let access = guarded(Path::new("/a"), &[]);
    assert_eq!(verdict(access.check_url("chrome://password-manager/passwords")), "JEV_ALLOW_APPS");
}

#[test]
fn only_listed_sites_and_apps_are_allowed() {
    let only = "Mail, example.com; https://*.secure.org, localhost:80,shop.net/cart/*";
    let access = guarded(Path::new("/a"), &[("JEV_ONLY", only)]);
    let allowed = "https://example.com/a|http://www.example.com.:8080|blob:https://example.com/1|about:blank|\
        https://a.secure.org|http://localhost|https://shop.net/cart|https://shop.net/cart/1?a";
    for url in allowed.split('|') {
        assert_eq!(verdict(access.check_url(url)), "", "{url}");
    }
    let refused = "https://notexample.com|https://example.com.evil.org|https://example.com@evil.org|\
        http://secure.org|http://localhost:81|https://shop.net/carts|https://a.mail|data:text/html,a|\
        file:///tmp/a.html|chrome://history|chrome://password-manager";
    for url in refused.split('|') {
        assert_eq!(verdict(access.check_url(url)), "JEV_ONLY", "{url}");
    }
    let apps = ["mail", "Notes"].map(|name| verdict(access.check_app(&App::named(name))));
    assert_eq!((apps, verdict(access.check_screen())), (["", "JEV_ONLY"], "JEV_ONLY"));
}
