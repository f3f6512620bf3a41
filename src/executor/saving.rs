//! Saving a screenshot or a PDF, and never over a file of the user's unasked.

use std::collections::HashSet;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine;

use crate::access::Access;
use crate::command::{Delivery, FileToSave, Product, Receipt, or_refuse, refuse};
use crate::failure::{Result, bail};
use crate::settings::{Settings, expand_home};
use crate::sync::Lock;
use crate::ui::text::quote_short;

#[derive(Clone)]
pub struct Saver {
    downloads: PathBuf,
    access: Access,
    /// The files that we have saved, which may be saved again.
    own: Arc<Lock<HashSet<PathBuf>>>,
}

impl Saver {
    pub fn new(settings: &Settings, access: Access) -> Self {
        Self { downloads: settings.browser.downloads.clone(), access, own: Arc::default() }
    }

    pub fn save(&self, file: &FileToSave) -> Delivery {
        let path = or_refuse!(self.path_for(file));
        let shown = quote_short(&path.to_string_lossy(), 200);
        match write(&path, &file.base64, file.overwrite || self.own.lock().contains(&path)) {
            Ok(()) => {
                self.own.lock().insert(path.clone());
                Receipt::confirmed().producing(Product::File(path)).into()
            }
            Err(error) if error.kind() == ErrorKind::AlreadyExists && path.exists() => refuse!(
                Refused,
                "{shown} exists, so nothing was saved. Give another path, or overwrite: true."
            ),
            Err(error) => {
                refuse!(Unavailable, "{shown} cannot be written ({error}). Give another path.")
            }
        }
    }

    fn path_for(&self, FileToSave { path, extension, .. }: &FileToSave) -> Result<PathBuf> {
        let Some(path) = path else {
            let now = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S-%f");
            return Ok(self.downloads.join(format!("page-{now}.{extension}")));
        };
        let fits = path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
        let Some(path) = std::path::absolute(expand_home(path)).ok().filter(|_| fits) else {
            bail!(InvalidArgument, "The path must end in .{extension}, so nothing was saved.");
        };
        self.access.check_file(&path).map(|()| path)
    }
}

/// The file appears whole or not at all, and only its owner can read it.
fn write(path: &Path, base64: &str, may_replace: bool) -> std::io::Result<()> {
    let bytes = base64::engine::general_purpose::STANDARD.decode(base64);
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&bytes.map_err(std::io::Error::other)?)?;
    if may_replace { file.persist(path) } else { file.persist_noclobber(path) }?;
    Ok(())
}
