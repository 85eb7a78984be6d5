//! Reading and writing whole files with care: bounded in size, and never left half written.

mod format;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
pub use format::{Format, check_version, checked, read_versioned, with_checksum};

/// The bytes of an ordinary file of at most `limit` bytes. A pipe or a device could block for ever.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a file");
    ensure!(metadata.len() <= limit, "it is larger than the limit of {} MiB", limit >> 20);
    let mut bytes = Vec::new();
    File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Text as editors and GUIs write it: UTF-8 or UTF-16 by its byte order mark, else UTF-8 if it
/// is valid, else Latin-1.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(
            &rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>(),
        )
        .into()
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => match str::from_utf8(rest) {
            Ok(text) => text.into(),
            Err(_) => rest.iter().map(|&byte| char::from(byte)).collect(),
        },
    }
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

/// Replaces a file all at once, so that a kill or a full disk leaves the old one whole.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |file| Ok(file.write_all(bytes.as_ref())?))
}

/// Like [`write()`], for contents too large to hold in memory.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    // Renaming over a device such as /dev/stdout would replace the device.
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return fill(&mut File::create(path).with_context(cannot_write)?);
    }
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let draft = path.with_added_extension(format!("{}.part", std::process::id()));
    let mut file = File::create(&draft).with_context(cannot_write)?;
    let written = fill(&mut file)
        .and_then(|()| Ok(file.sync_all().and_then(|()| fs::rename(&draft, path))?));
    if written.is_err() {
        let _ = fs::remove_file(&draft);
    }
    written.with_context(cannot_write)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_encodings_give_the_same_text() {
        let encodings: [&[u8]; 5] = [
            b"\xc3\xa9t",
            b"\xef\xbb\xbf\xc3\xa9t",
            b"\xe9t",
            b"\xff\xfe\xe9\0t\0",
            b"\xfe\xff\0\xe9\0t",
        ];
        for bytes in encodings {
            assert_eq!(decode(bytes), "ét");
        }
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept");
        write(&path, "old").unwrap();
        write_with(&path, |file| {
            Ok(file.write_all(b"new").and(Err(std::io::ErrorKind::StorageFull.into()))?)
        })
        .unwrap_err();
        assert_eq!(read(&path, 10).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
