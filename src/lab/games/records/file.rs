//! The framing of a game file. Games are only ever appended, each with its length and checksum, so
//! a kill or a full disk can tear the last one and no other.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::files::Format;

pub const FORMAT: Format = Format { name: "game file", signature: *b"FARSGAME", version: 1 };

/// How much of a file is whole.
#[derive(Default)]
pub struct Extent {
    pub games: u64,
    bytes: u64,
    pub torn: bool,
}

/// Hands each game's bytes to `visit`, with their offset in the file.
pub fn scan(file: &File, mut visit: impl FnMut(&[u8], u64) -> Result<()>) -> Result<Extent> {
    let (mut reader, mut buffer) = (BufReader::with_capacity(1 << 16, file), Vec::new());
    let mut read = |buffer: &mut Vec<u8>, count: usize| {
        buffer.clear();
        reader.by_ref().take(count as u64).read_to_end(buffer).map(|got| got == count)
    };

    if !read(&mut buffer, Format::HEADER_BYTES)? && FORMAT.header().starts_with(&buffer) {
        return Ok(Extent { torn: !buffer.is_empty(), ..Extent::default() });
    }
    FORMAT.check_header(&buffer)?;

    let mut extent = Extent { bytes: buffer.len() as u64, ..Extent::default() };
    while read(&mut buffer, 8)? {
        let corrupt = || format!("game {} at byte {} is corrupt", extent.games + 1, extent.bytes);
        let word = |at: usize| u16::from_le_bytes([buffer[at], buffer[at + 1]]);
        let (length, checksum) = (word(0), u32::from(word(4)) | u32::from(word(6)) << 16);
        // Without its complement, a damaged length could pass for a torn end.
        ensure!(word(2) == !length, "{}: its length is damaged", corrupt());
        if !read(&mut buffer, length.into())? {
            return Ok(Extent { torn: true, ..extent });
        }
        ensure!(crc32fast::hash(&buffer) == checksum, "{}: its checksum is wrong", corrupt());
        visit(&buffer, extent.bytes + 8).with_context(corrupt)?;
        extent.games += 1;
        extent.bytes += 8 + u64::from(length);
    }
    Ok(Extent { torn: !buffer.is_empty(), ..extent })
}

/// The one writer of a game file.
pub struct Appender {
    file: File,
    path: PathBuf,
    games: u64,
}

impl Appender {
    /// Creates the file, or checks it and cuts off a torn last game.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            let mut file =
                File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            ensure!(file.metadata()?.is_file(), "it is not a file");
            crate::lab::support::lock(&file)?;
            let extent = scan(&file, |_, _| Ok(()))?;
            if extent.torn {
                eprintln!(
                    "{}: dropped the last game, which was only partly written",
                    path.display()
                );
                file.set_len(extent.bytes)?;
            }
            file.seek(SeekFrom::Start(extent.bytes))?;
            if extent.bytes == 0 {
                file.write_all(&FORMAT.header())?;
            }
            Ok(Self { file, path: path.to_owned(), games: extent.games })
        };
        open().with_context(|| format!("cannot append to {}", path.display()))
    }

    pub fn games(&self) -> u64 {
        self.games
    }

    /// Appends an encoded game.
    pub fn append(&mut self, body: &[u8]) -> Result<()> {
        let length = u16::try_from(body.len()).context("the game is too long to store")?;
        let frame = [
            &length.to_le_bytes()[..],
            &(!length).to_le_bytes(),
            &crc32fast::hash(body).to_le_bytes(),
            body,
        ];
        self.file
            .write_all(&frame.concat())
            .with_context(|| format!("cannot append to {}", self.path.display()))?;
        self.games += 1;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::chess::Outcome;
    use crate::chess::testing::random_games;
    use crate::lab::games::records::{Collection, Record};
    use crate::score::Score;

    fn write_games(path: &Path, count: u64) -> Vec<u8> {
        let mut file = Appender::open(path).unwrap();
        for (start, moves) in random_games(count).skip(file.games() as usize) {
            let plies = moves.iter().take(10).map(|&mv| (mv, Score::from_eval(-5))).collect();
            file.append(&Record { start, plies, outcome: Outcome::Draw }.encode()).unwrap();
        }
        fs::read(path).unwrap()
    }

    #[test]
    fn a_file_cut_anywhere_keeps_its_whole_games_and_can_be_finished() {
        let folder = tempfile::tempdir().unwrap();
        let paths = [folder.path().join("games")];
        let ends = [1, 2, 3].map(|count| write_games(&paths[0], count).len());
        let whole = fs::read(&paths[0]).unwrap();
        for cut in 0..whole.len() {
            fs::write(&paths[0], &whole[..cut]).unwrap();
            assert_eq!(
                Collection::load(&paths).unwrap().len(),
                ends.iter().filter(|&&end| end <= cut).count()
            );
            assert_eq!(write_games(&paths[0], 3), whole);
        }
    }

    #[test]
    fn any_damaged_byte_is_reported_and_nothing_is_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let paths = [folder.path().join("games")];
        let whole = write_games(&paths[0], 2);
        for offset in 0..whole.len() {
            let mut damaged = whole.clone();
            damaged[offset] ^= 0x42;
            fs::write(&paths[0], &damaged).unwrap();
            let cause = match offset {
                0..8 => "not a Farsight game file",
                8..12 => "version",
                _ => "is corrupt",
            };
            for error in [Collection::load(&paths).err(), Appender::open(&paths[0]).err()] {
                let message = format!("{:#}", error.unwrap());
                assert!(message.contains(cause) && message.contains("games"), "{message}");
            }
            assert_eq!(fs::read(&paths[0]).unwrap(), damaged);
        }
    }

    #[test]
    fn a_second_writer_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games");
        let _first = Appender::open(&path).unwrap();
        assert!(format!("{:#}", Appender::open(&path).err().unwrap()).contains("another run"));
    }
}
