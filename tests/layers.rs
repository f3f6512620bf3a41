//! What each part of `src/` may import, checked against the source.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use syn::visit::Visit;
use syn::{Item, UseTree};

/// Any module may import these, which import nothing but each other.
const BASE: [&str; 6] = ["error", "failure", "place", "image", "sync", "declarations"];
const LAYERS: [(&str, &[&str]); 19] = [
    ("ui", &[]),
    ("command", &["ui"]),
    ("child", &["ui"]),
    ("settings", &["ui"]),
    ("output", &["ui"]),
    ("repl", &["ui", "child"]),
    ("access", &["ui", "settings"]),
    ("jev", &["ui", "settings"]),
    ("event", &["ui", "command", "jev"]),
    // Only the executor imports this, so nothing else can reach a surface's effects.
    ("surface", &["ui", "command", "settings", "child", "access"]),
    ("executor", &["ui", "command", "settings", "event", "surface", "access"]),
    ("act", &["ui", "command", "event", "executor", "jev"]),
    ("trace", &["ui", "command", "event", "jev", "act"]),
    ("api", &["ui", "command", "event", "executor", "jev", "act", "trace", "output", "repl"]),
    ("run", &["ui", "command", "event", "executor", "jev", "act", "trace", "settings"]),
    ("helper", &["child", "repl", "executor"]),
    ("session", &["access", "ui", "executor", "jev", "api", "output", "repl", "settings"]),
    ("mcp", &["ui", "api", "output", "session"]),
    (
        "cli",
        &["ui", "event", "executor", "act", "api", "run", "output", "session", "mcp", "settings"],
    ),
];
/// Names that only a script's author would know, and the layers that must not give such advice.
const SCRIPT_WORDS: [&str; 7] =
    ["cua.", "tab.", "getAXState", "getScreenshot", "maxSteps", "{foreground", "Use setValue"];
const NEUTRAL_LAYERS: [&str; 8] =
    ["access", "ui", "command", "surface", "executor", "jev", "act", "run"];

type Module = Vec<String>;

/// One source file, without its tests.
#[derive(Default)]
struct Source {
    module: Module,
    /// Every path that it names within the crate, from the crate's root.
    paths: Vec<Module>,
    strings: Vec<String>,
}

impl Source {
    fn note(&mut self, path: &[String]) {
        let ups = path.iter().take_while(|name| *name == "super").count();
        match path.first().map(String::as_str) {
            Some("crate") => self.paths.push(path[1..].to_vec()),
            Some("self") => self.paths.push([&self.module, &path[1..]].concat()),
            Some("super") => {
                self.paths.push([&self.module[..self.module.len() - ups], &path[ups..]].concat())
            }
            _ => {}
        }
    }

    fn note_use(&mut self, prefix: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.note_use(&with(&path.ident), &path.tree),
            UseTree::Name(name) => self.note(&with(&name.ident)),
            UseTree::Rename(name) => self.note(&with(&name.ident)),
            UseTree::Glob(_) => self.note(prefix),
            UseTree::Group(group) => {
                group.items.iter().for_each(|item| self.note_use(prefix, item))
            }
        }
    }

    /// The arguments of a macro are only tokens, which may hold paths and messages too.
    fn note_tokens(&mut self, tokens: proc_macro2::TokenStream) {
        use proc_macro2::TokenTree;
        let mut path = Vec::new();
        for token in tokens {
            match token {
                TokenTree::Ident(name)
                    if name == "crate" || name == "super" || !path.is_empty() =>
                {
                    path.push(name.to_string());
                    continue;
                }
                TokenTree::Punct(mark) if mark.as_char() == ':' => continue,
                TokenTree::Group(group) => self.note_tokens(group.stream()),
                TokenTree::Literal(literal) => self.strings.push(literal.to_string()),
                _ => {}
            }
            self.note(&std::mem::take(&mut path));
        }
        self.note(&path);
    }
}

impl Visit<'_> for Source {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(module) if module.ident == "tests" => {}
            Item::Use(import) => self.note_use(&[], &import.tree),
            _ => syn::visit::visit_item(self, item),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.note(
            &path.segments.iter().map(|segment| segment.ident.to_string()).collect::<Vec<_>>(),
        );
        syn::visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.note_tokens(call.tokens.clone());
        syn::visit::visit_macro(self, call);
    }

    fn visit_lit_str(&mut self, literal: &syn::LitStr) {
        self.strings.push(literal.value());
    }

    fn visit_attribute(&mut self, _: &syn::Attribute) {}

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |path: PathBuf| {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap().strip_suffix(".rs")?;
        if name == "lib" || name == "main" || name.ends_with("tests") {
            return None;
        }
        let module = name.trim_end_matches("/mod").split('/').map(Into::into).collect();
        let mut source = Source { module, ..Source::default() };
        source.visit_file(&syn::parse_file(&std::fs::read_to_string(&path).unwrap()).unwrap());
        Some(source)
    };
    let sources: Vec<_> = files(&root).into_iter().filter_map(read).collect();
    assert!(sources.iter().map(|source| source.paths.len()).sum::<usize>() > 500);
    sources
}

#[test]
fn each_layer_imports_only_what_its_row_allows() {
    let mut breaches = BTreeSet::new();
    for Source { module, paths, .. } in sources() {
        let layer = module[0].as_str();
        let row = LAYERS.iter().find(|(name, _)| *name == layer).map(|(_, allowed)| *allowed);
        assert!(row.is_some() || BASE.contains(&layer), "{layer} has no row");
        let allowed = [row.unwrap_or_default(), &BASE, &[layer]].concat();
        for imported in paths.iter().filter_map(|path| path.first()) {
            if !allowed.contains(&imported.as_str()) {
                breaches.insert(format!("{} imports {imported}", module.join("::")));
            }
        }
    }
    assert!(breaches.is_empty(), "{breaches:#?}");
}

#[test]
fn no_module_imports_itself_through_others() {
    let sources = sources();
    let modules: BTreeSet<_> = sources.iter().map(|source| &source.module).collect();
    let mut imports: BTreeMap<&Module, BTreeSet<&Module>> = BTreeMap::new();
    for Source { module, paths, .. } in &sources {
        let home = |path: &Module| {
            modules
                .iter()
                .copied()
                .filter(|known| path.starts_with(known))
                .max_by_key(|known| known.len())
        };
        // A folder stands for all that is in it, since it passes their names on.
        let children = modules
            .iter()
            .copied()
            .filter(|other| other.len() == module.len() + 1 && other.starts_with(module));
        imports.insert(
            module,
            paths
                .iter()
                .filter_map(home)
                .chain(children)
                .filter(|other| *other != module)
                .collect(),
        );
    }
    // A module that imports nothing, or that nothing imports, is in no cycle.
    loop {
        let is_imported = |module: &Module| imports.values().any(|needs| needs.contains(module));
        let is_end = |(module, needs): &(&&Module, &BTreeSet<&Module>)| {
            !is_imported(module) || needs.iter().all(|need| !imports.contains_key(need))
        };
        let Some((&end, _)) = imports.iter().find(is_end) else { break };
        imports.remove(end);
    }
    let left: Vec<_> = imports.keys().map(|module| module.join("::")).collect();
    assert!(left.is_empty(), "these form a cycle: {left:#?}");
}

#[test]
fn only_the_script_front_end_names_the_script_api() {
    let neutral =
        sources().into_iter().filter(|source| NEUTRAL_LAYERS.contains(&source.module[0].as_str()));
    let names_api = |text: &String| {
        let is_call = |(at, word): (usize, &str)| {
            !word.ends_with('.') || text[at + word.len()..].starts_with(char::is_lowercase)
        };
        SCRIPT_WORDS.iter().any(|word| text.match_indices(word).any(is_call))
    };
    let advice: Vec<_> = neutral.flat_map(|source| source.strings).filter(names_api).collect();
    assert!(advice.is_empty(), "{advice:#?}");
}
