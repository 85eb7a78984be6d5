//! The games of several files. They stay on disk, and are read when they are wanted.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Record, file};

#[derive(Default)]
pub struct Collection {
    games: Vec<GameLocation>,
    /// Each file, and the index of its first game.
    files: Vec<(PathBuf, usize)>,
}

struct GameLocation {
    offset: u64,
    length: u16,
    checksum: u32,
}

impl Collection {
    pub fn load(paths: &[PathBuf]) -> Result<Self> {
        let mut games = Self::default();
        paths.iter().try_for_each(|path| games.add_file(path))?;
        Ok(games)
    }

    /// Checks every game, and adds none unless all are sound. A torn last game gets a notice.
    fn add_file(&mut self, path: &Path) -> Result<()> {
        let mut games = Vec::new();
        let mut check = || {
            // Opening a pipe could block for ever.
            ensure!(path.metadata()?.is_file(), "it is not a file");
            file::scan(&File::open(path)?, |bytes, offset| {
                let (length, checksum) = (bytes.len() as u16, crc32fast::hash(bytes));
                games.push(GameLocation { offset, length, checksum });
                Record::decode(bytes)?.check_moves()
            })
        };
        if check().with_context(|| format!("cannot read {}", path.display()))?.torn {
            eprintln!("{}: skipped the last game, which is only partly written", path.display());
        }
        self.files.push((path.to_owned(), self.len()));
        self.games.append(&mut games);
        Ok(())
    }

    pub fn append(&mut self, other: Self) {
        let before = self.len();
        self.files.extend(other.files.into_iter().map(|(path, first)| (path, before + first)));
        self.games.extend(other.games);
    }

    pub fn len(&self) -> usize {
        self.games.len()
    }

    /// The indices of the games from this file.
    pub fn places_of(&self, path: &Path) -> Range<usize> {
        let mut firsts = self.files.iter().skip_while(|it| it.0 != path).map(|it| it.1);
        firsts.next().unwrap_or(self.len())..firsts.next().unwrap_or(self.len())
    }

    /// Tells one set of games from another, in whatever order they come.
    pub fn checksum(&self) -> u32 {
        self.games.iter().map(|game| game.checksum).fold(0, u32::wrapping_add)
    }

    /// These games, in the order of the files.
    pub fn read(&self, indices: &[usize]) -> Result<Vec<Record>> {
        let (mut indices, mut games) = (indices.to_vec(), Vec::new());
        indices.sort_unstable();
        self.stream(indices).try_for_each(|game| game.map(|game| games.push(game)))?;
        Ok(games)
    }

    pub fn iter(&self) -> impl Iterator<Item = Result<Record>> {
        self.stream(0..self.len())
    }

    /// These games, one at a time. A file stays open while they come from it.
    pub fn stream(
        &self,
        indices: impl IntoIterator<Item = usize>,
    ) -> impl Iterator<Item = Result<Record>> {
        let mut open: Option<(usize, File)> = None;
        indices.into_iter().map(move |index| {
            let (path, first) = self.file_of(index);
            let mut read = || {
                let (_, file) = match open.take().filter(|(other, _)| other == first) {
                    Some(same) => open.insert(same),
                    None => open.insert((*first, File::open(path)?)),
                };
                self.games[index].read(file)
            };
            read().with_context(|| format!("cannot read {}", path.display()))
        })
    }

    /// The games to learn from, and those held out to judge the learning by. Positions of one game
    /// are too alike to be split between the two. A game stays on its side as the files grow.
    pub fn split(&self) -> (Vec<usize>, Vec<usize>) {
        (0..self.len()).partition(|&index| (index - self.file_of(index).1) % 50 != 1)
    }

    fn file_of(&self, index: usize) -> &(PathBuf, usize) {
        &self.files[self.files.partition_point(|&(_, first)| first <= index) - 1]
    }
}

impl GameLocation {
    fn read(&self, file: &mut File) -> Result<Record> {
        let mut bytes = vec![0; self.length.into()];
        file.seek(SeekFrom::Start(self.offset))?;
        file.read_exact(&mut bytes)?;
        ensure!(crc32fast::hash(&bytes) == self.checksum, "it has changed since it was opened");
        Record::decode(&bytes)
    }
}
