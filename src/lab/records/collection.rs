//! The games of several files, held as packed as they are on disk.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::{Record, file};

#[derive(Default)]
pub struct Collection {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// The index of each file's first game.
    firsts: Vec<usize>,
}

impl Collection {
    /// Reads and checks every game. A torn last game is skipped with a notice.
    pub fn load(paths: &[PathBuf]) -> Result<Self> {
        let mut games = Self::default();
        for path in paths {
            games.firsts.push(games.len());
            let mut read = || {
                // Opening a pipe could block for ever.
                ensure!(path.metadata()?.is_file(), "it is not a file");
                let file = File::open(path)?;
                games.bytes.try_reserve_exact(file.metadata()?.len().try_into()?)?;
                file::scan(&file, |bytes| games.add(bytes))
            };
            if read().with_context(|| format!("cannot read {}", path.display()))?.torn {
                eprintln!(
                    "{}: skipped the last game, which is only partly written",
                    path.display()
                );
            }
        }
        Ok(games)
    }

    fn add(&mut self, bytes: &[u8]) -> Result<()> {
        Record::decode(bytes)?.check_moves()?;
        self.bytes.extend_from_slice(bytes);
        self.ends.push(self.bytes.len());
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, index: usize) -> Record {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        Record::decode(&self.bytes[start..self.ends[index]])
            .expect("the game was checked on loading")
    }

    pub fn iter(&self) -> impl Iterator<Item = Record> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The games to learn from, and those held out to judge the learning by. Positions of one game
    /// are too alike to be split between the two. A game stays on its side as the files grow.
    pub fn split(&self) -> (Vec<usize>, Vec<usize>) {
        let first_of_file =
            |index| self.firsts[self.firsts.partition_point(|&first| first <= index) - 1];
        (0..self.len()).partition(|&index| (index - first_of_file(index)) % 50 != 1)
    }
}
