//! Keeps two runs from writing to the same place.

use std::fs::{File, TryLockError};
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// Creates a run's folder, and keeps other runs out of it until the file is dropped.
pub fn lock_folder(folder: &Path) -> Result<File> {
    crate::files::create_folder(folder)?;
    let path = folder.join("lock");
    let file = File::options().create(true).append(true).open(&path);
    let file = file.with_context(|| format!("cannot write {}", path.display()))?;
    lock(&file).with_context(|| format!("cannot use {}", folder.display()))?;
    Ok(file)
}

/// A file system that has no locks is no reason to refuse.
pub fn lock(file: &File) -> Result<()> {
    ensure!(
        !matches!(file.try_lock(), Err(TryLockError::WouldBlock)),
        "another run is writing to it"
    );
    Ok(())
}
