//! Where this process keeps its indexes. Processes that share a data folder each lock a numbered folder in it.

use std::{
    fs::{self, DirBuilder, File, TryLockError},
    io,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use domain::WorkspaceId;

pub struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    pub fn claim(parent: &Path) -> io::Result<Self> {
        let mut number = 0;
        loop {
            let path = parent.join(number.to_string());
            DirBuilder::new().recursive(true).mode(0o700).create(&path)?;
            let lock = File::create(path.join("lock"))?;
            match lock.try_lock() {
                Ok(()) => return Ok(Self { path, _lock: lock }),
                Err(TryLockError::WouldBlock) => number += 1,
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }

    pub fn of(&self, workspace: WorkspaceId) -> PathBuf {
        self.path.join(workspace.as_str())
    }

    pub fn keep_only(&self, workspaces: &[WorkspaceId]) {
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().parse().is_ok_and(|id| !workspaces.contains(&id)) {
                _ = fs::remove_dir_all(entry.path());
            }
        }
    }
}
