//! Making the engine better: games, fitting, training and tuning.

mod adam;
pub mod fit;
pub mod fit_wdl;
pub mod games;
pub mod genfens;
pub mod inspect;
pub mod list;
pub mod make_book;
pub mod network;
pub mod people;
mod plot;
pub mod records;
pub mod selfplay;
pub mod suite;
pub mod tuning;

use std::fs::{File, TryLockError};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::builder::RangedU64ValueParser;

/// Reads a command-line value from 0 to 1.
fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or("it must be a number from 0 to 1")
}

/// Seeds are stored in TOML, whose integers are signed.
fn seed() -> RangedU64ValueParser {
    RangedU64ValueParser::new().range(0..=i64::MAX as u64)
}

fn nodes() -> RangedU64ValueParser {
    RangedU64ValueParser::new().range(1..=1_000_000_000)
}

/// Creates a run's folder, and keeps other runs out of it until the file is dropped.
fn lock_folder(folder: &Path) -> Result<File> {
    crate::files::create_folder(folder)?;
    let path = folder.join("lock");
    let file = File::options().create(true).append(true).open(&path);
    let file = file.with_context(|| format!("cannot write {}", path.display()))?;
    lock(&file).with_context(|| format!("cannot use {}", folder.display()))?;
    Ok(file)
}

/// A file system that has no locks is no reason to refuse.
fn lock(file: &File) -> Result<()> {
    ensure!(
        !matches!(file.try_lock(), Err(TryLockError::WouldBlock)),
        "another run is writing to it"
    );
    Ok(())
}
