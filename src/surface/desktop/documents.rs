//! Which document a window is showing, as far as its title tells.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::place::WindowId;
use crate::ui::text::TITLE_SEPARATORS;

/// The documents that we have opened in each window, the latest last.
#[derive(Default)]
pub struct Documents(HashMap<WindowId, Vec<PathBuf>>);

impl Documents {
    pub fn note(&mut self, window: WindowId, path: &Path) {
        let opened = self.0.entry(window).or_default();
        opened.retain(|known| known != path);
        opened.push(path.into());
    }

    pub fn are_several_in(&self, window: WindowId) -> bool {
        self.0.get(&window).is_some_and(|opened| opened.len() > 1)
    }

    pub fn showing_in(&self, window: WindowId, title: &str) -> Option<&PathBuf> {
        self.0.get(&window)?.iter().rfind(|path| is_titled_after(title, path))
    }
}

/// Whether one part of the title is the document's path or name. A name may lack its extension.
pub fn is_titled_after(title: &str, document: &Path) -> bool {
    let names = [document.file_name(), document.file_stem()];
    names.into_iter().flatten().map(|name| name.to_string_lossy()).any(|name| {
        title.match_indices(&*name).any(|(at, _)| {
            let (before, after) =
                (title[..at].trim_end_matches(['*', '•']), &title[at + name.len()..]);
            let folder = document.parent().and_then(Path::file_name).unwrap_or_default();
            let is_in_folder = before.ends_with(&format!("{}/", folder.to_string_lossy()))
                || before.ends_with("~/");
            let after = after.trim_start_matches(['*', '/']);
            (before.trim().is_empty()
                || is_in_folder
                || TITLE_SEPARATORS.iter().any(|it| before.ends_with(it)))
                && (after.trim().is_empty()
                    || TITLE_SEPARATORS.iter().any(|it| after.starts_with(it)))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_names_a_document_only_as_a_whole() {
        let path = Path::new("/home/a/work/draft.txt");
        for title in [
            "draft",
            "draft.txt — Edited",
            "*~/work/draft.txt - Editor",
            "Editor - draft.txt",
            "draft.txt (~/work)",
        ] {
            assert!(is_titled_after(title, path), "{title}");
        }
        for title in
            ["Thesis final draft.rtf", "draft.rtf", "old draft.txt", "~/other/draft.txt", "draft 2"]
        {
            assert!(!is_titled_after(title, path), "{title}");
        }
    }
}
