//! What all of Farsight's own formats share: a version, and in the binary ones a signature and a
//! checksum.

use std::path::Path;

use anyhow::{Context, Result, ensure};

/// A binary format. Its files begin with the signature and the version.
pub struct Format {
    pub name: &'static str,
    pub signature: [u8; 8],
    /// The version that is written. All earlier ones are read too.
    pub version: u32,
}

impl Format {
    pub const HEADER_BYTES: usize = 12;

    pub fn header(&self) -> Vec<u8> {
        [&self.signature[..], &self.version.to_le_bytes()].concat()
    }

    /// The file's version.
    pub fn check_header(&self, bytes: &[u8]) -> Result<u32> {
        let rest = bytes.strip_prefix(&self.signature);
        let rest = rest.with_context(|| format!("it is not a Farsight {}", self.name))?;
        let version = u32::from_le_bytes(*rest.first_chunk().context("it is truncated")?);
        check_version(version.into(), self.version.into())?;
        Ok(version)
    }

    /// A whole file: the header, this body, and the checksum.
    pub fn seal(&self, body: impl IntoIterator<Item = u8>) -> Vec<u8> {
        with_checksum(self.header().into_iter().chain(body).collect())
    }

    /// The body of a sound file.
    pub fn unseal<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8]> {
        self.check_header(bytes)?;
        checked(bytes)?.get(Self::HEADER_BYTES..).context("it is truncated")
    }
}

/// Every format of ours carries a version, and a newer one is refused rather than misread.
pub fn check_version(found: i64, known: i64) -> Result<()> {
    ensure!(
        (1..=known).contains(&found),
        "it has version {found}, and this Farsight reads up to version {known}"
    );
    Ok(())
}

/// A TOML file of ours that has a `version`.
pub fn read_versioned<T: serde::de::DeserializeOwned>(path: &Path, version: i64) -> Result<T> {
    let parse = || {
        let table: toml::Table =
            toml::from_slice(&super::read(path, 1 << 30)?).context("it is corrupt")?;
        check_version(
            table.get("version").and_then(toml::Value::as_integer).context("it has no version")?,
            version,
        )?;
        table.try_into().context("it is corrupt")
    };
    parse().with_context(|| format!("cannot read {}", path.display()))
}

/// Takes the first bytes off a body.
pub fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
    let (&first, rest) = bytes.split_first_chunk().context("it is truncated")?;
    *bytes = rest;
    Ok(first)
}

/// These bytes and then their CRC-32.
pub fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The bytes before a checksum that matches them.
pub fn checked(bytes: &[u8]) -> Result<&[u8]> {
    let sound = bytes
        .split_last_chunk()
        .filter(|&(contents, sum)| crc32fast::hash(contents).to_le_bytes() == *sum);
    Ok(sound.context("it is truncated or corrupt: the checksum is wrong")?.0)
}
