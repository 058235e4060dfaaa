//! Writes a file whole or not at all, and never over one of another kind.

use std::{fs::File, io::Read, os::unix::fs::OpenOptionsExt as _, path::Path};

use anyhow::{Context, Result, ensure};
use atomic_write_file::{OpenOptions, unix::OpenOptionsExt as _};
use domain::BACKUP_MANIFEST;
use formats::{export::SHEET_START, manifest};
use zip::ZipArchive;

/// Where a zip has the name of its first entry.
const FIRST_NAME: usize = 30;

/// What is being written. It replaces only an empty file, or an earlier one of its kind.
#[derive(Clone, Copy)]
pub enum Kind {
    Export,
    Backup,
}

/// Only its owner can read the file. On Linux it has no name until it is whole, so even a crash leaves nothing behind.
pub async fn write_whole<T>(path: &Path, kind: Kind, write: impl AsyncFnOnce(&File) -> Result<T>) -> Result<T> {
    let path = std::path::absolute(path)?;
    let cannot = || format!("cannot write {}", path.display());
    if path.exists() {
        ensure!(path.is_file(), "{} is not a file; give the name of one", path.display());
        ensure!(
            kind.may_replace(File::open(&path).with_context(cannot)?)?,
            "{} exists and is not {}; give another name, or delete it first",
            path.display(),
            kind.name(),
        );
    }
    path.parent().filter(|folder| folder.is_dir()).context("its folder does not exist").with_context(cannot)?;
    let draft = OpenOptions::new().read(true).preserve_mode(false).mode(0o600).open(&path).with_context(cannot)?;
    let written = write(draft.as_file()).await?;
    draft.commit().with_context(cannot)?;
    Ok(written)
}

impl Kind {
    fn may_replace(self, file: File) -> Result<bool> {
        let mut start = Vec::new();
        (&file).take(256).read_to_end(&mut start)?;
        Ok(start.is_empty()
            || match self {
                // Even one that was cut short.
                Self::Backup => {
                    start.get(FIRST_NAME..).is_some_and(|name| name.starts_with(BACKUP_MANIFEST.as_bytes()))
                }
                Self::Export => {
                    start.starts_with(SHEET_START.as_bytes())
                        || ZipArchive::new(file).is_ok_and(|zip| zip.index_for_name(manifest::PATH).is_some())
                }
            })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Export => "an earlier export",
            Self::Backup => "an earlier backup",
        }
    }
}
