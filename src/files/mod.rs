//! Reading and writing files with care: bounded in size, and never left half written.

#[cfg(feature = "cli")]
mod compression;
mod format;
#[cfg(feature = "cli")]
mod kind;
#[cfg(feature = "cli")]
mod output;
#[cfg(feature = "cli")]
mod replace;
#[cfg(feature = "cli")]
mod text;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
pub use format::{Format, check_version, checked, read_versioned, take, with_checksum};
#[cfg(feature = "cli")]
pub use {
    kind::Kind,
    output::Output,
    replace::{write, write_with},
    text::{Encoding, TextReader, parse_encoding},
};

/// Whether a path is `-`, which stands for standard input or output.
fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The bytes of an ordinary file of at most `limit` bytes. A pipe or a device could block for ever.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a file");
    ensure!(metadata.len() <= limit, "it is larger than the limit of {} MiB", limit >> 20);
    let mut bytes = Vec::new();
    File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot create the folder {}", path.display()))
}

/// Refuses to go on with the run in `folder` under other settings, and names those that differ.
pub fn check_same_settings<T: serde::Serialize>(
    folder: &Path,
    stored: &T,
    asked: &T,
) -> Result<()> {
    let (stored, asked) = (toml::Table::try_from(stored)?, toml::Table::try_from(asked)?);
    let brief = |value: Option<&toml::Value>| match value {
        Some(toml::Value::Float(number)) => (*number as f32).to_string(),
        Some(value) => value.to_string().chars().take(60).collect(),
        None => "unset".to_owned(),
    };
    let names: BTreeSet<_> = stored
        .keys()
        .chain(asked.keys())
        .filter(|&name| stored.get(name) != asked.get(name))
        .collect();
    let differences: Vec<_> = names
        .into_iter()
        .map(|name| {
            format!("{name} is {}, not {}", brief(stored.get(name)), brief(asked.get(name)))
        })
        .collect();
    ensure!(
        differences.is_empty(),
        "{} holds a run with other settings (its {}); repeat those, or choose another folder",
        folder.display(),
        differences.join("; its ")
    );
    Ok(())
}
