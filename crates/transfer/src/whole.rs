use std::{fs::File, path::Path};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

/// Writes beside `path` and then renames, so whatever is at `path` is whole. Only its owner can read it.
pub async fn write_whole<T>(path: &Path, write: impl AsyncFnOnce(&File) -> Result<T>) -> Result<T> {
    let path = std::path::absolute(path)?;
    let cannot = || format!("cannot write {}", path.display());
    ensure!(!path.exists() || path.is_file(), "{} is not a file; give the name of one", path.display());
    let folder =
        path.parent().filter(|folder| folder.is_dir()).context("its folder does not exist").with_context(cannot)?;
    let draft = NamedTempFile::new_in(folder).with_context(cannot)?;
    let written = write(draft.as_file()).await?;
    draft.as_file().sync_all().with_context(cannot)?;
    draft.persist(&path).with_context(cannot)?;
    File::open(folder)?.sync_all()?;
    Ok(written)
}
