//! The file that a command was asked to write. It is checked before the work begins, so that a
//! slip on the command line destroys nothing and wastes no time.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;

use super::compression::{self, Compression};
use super::replace::{self, Draft};
use super::{Kind, is_dash, write_with};

/// How much of a file is looked at to tell its kind.
const HEAD_BYTES: u64 = 1 << 16;

pub struct Output {
    path: PathBuf,
    compression: Compression,
}

impl Output {
    /// Refuses a file that is one of the inputs, holds data of another kind, or cannot be written.
    pub fn check(
        path: &Path,
        kind: Kind,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self> {
        let mut output = Self { path: path.to_owned(), compression: Compression::No };
        let check = || {
            let is_input = inputs.into_iter().any(|input| output.is(input.as_ref()));
            ensure!(!is_input, "it is also an input; choose another name");
            if !output.is_stream() {
                Draft::begin(path)?;
                output.compression = compression_for(path, kind)?;
            }
            Ok(())
        };
        check().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(output)
    }

    /// Whether this is that input, under whatever name.
    pub fn is(&self, input: &Path) -> bool {
        let same = identity(&self.path, Handle::stdout).zip(identity(input, Handle::stdin));
        same.is_some_and(|(output, input)| output == input)
    }

    /// Whether both would write one file, which need not exist yet.
    pub fn clashes_with(&self, other: &Self) -> bool {
        let place = |path: &Path| {
            let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).ok()?;
            Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?))
        };
        !self.is_stream() && place(&self.path) == place(&other.path)
    }

    /// Whether what is written goes out at once, instead of replacing a file at the end.
    pub fn is_stream(&self) -> bool {
        replace::is_stream(&self.path)
    }

    /// Prints a line for the user, where it cannot get into the file.
    pub fn say(&self, line: impl Display) {
        let _ = match replace::is_stdout(&self.path) {
            true => writeln!(io::stderr(), "{line}"),
            false => writeln!(io::stdout(), "{line}"),
        };
    }

    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(|out| Ok(out.write_all(bytes.as_ref())?))
    }

    /// If `fill` fails, the old file stays.
    pub fn write_with(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let buffered = |out: &mut dyn Write| {
            let mut out = BufWriter::new(out);
            fill(&mut out)?;
            Ok(out.flush()?)
        };
        write_with(&self.path, |file| match self.compression {
            Compression::No => buffered(file),
            compression => compression::pack(file, compression, buffered),
        })
    }
}

/// None for all but an ordinary file: opening a pipe could block, and a terminal serves both ways.
fn identity(path: &Path, dash: fn() -> io::Result<Handle>) -> Option<Handle> {
    match is_dash(path) {
        true => dash().ok().filter(|it| it.as_file().metadata().is_ok_and(|data| data.is_file())),
        false => path.is_file().then(|| Handle::from_path(path).ok())?,
    }
}

/// A compressed file stays compressed, and a new one is what its name says.
fn compression_for(path: &Path, kind: Kind) -> Result<Compression> {
    let (mut head, mut old) = (Vec::new(), Compression::No);
    if let Ok(file) = File::open(path) {
        let contents;
        (contents, old) = compression::unpack(file)?;
        contents.take(HEAD_BYTES).read_to_end(&mut head).context("what it holds is damaged")?;
    }
    if let Some(other) = Kind::of(&head).filter(|&other| other != kind) {
        bail!("it holds {other}, which would be lost; choose another name, or delete it first");
    }
    let compression = match old {
        Compression::No => compression::named_by(path).unwrap_or(old),
        _ => old,
    };
    ensure!(
        compression == Compression::No || matches!(kind, Kind::Pgn | Kind::Epd),
        "only PGN and EPD can be written compressed"
    );
    Ok(compression)
}
