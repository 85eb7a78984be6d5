//! The games of the latest rounds, in one game file a round.

use std::fs;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::files;
use crate::lab::games::records::{Appender, Collection};
use crate::parallel;

pub struct ReplayWindow(PathBuf);

/// The rounds whose games `round` trains on. They lie at even distances behind it, so each game is
/// used `reuse` times, and has faded from the weights before it comes again.
pub fn due(round: u64, window: u64, reuse: u64) -> impl Iterator<Item = u64> {
    let reuse = reuse.min(window);
    (0..reuse).filter_map(move |turn| round.checked_sub(turn * window / reuse))
}

impl ReplayWindow {
    pub fn open(folder: PathBuf) -> Result<Self> {
        files::create_folder(&folder).map(|()| Self(folder))
    }

    /// The file of a round that is to have so many games, and the numbers of those that it lacks.
    pub fn append_to(&self, round: u64, games: u64) -> Result<(Appender, Range<u64>)> {
        let path = self.path(round);
        if path.exists() && self.games(&[round], 1)?.len() == 0 {
            self.remove(round)?;
        }
        let (file, first) = (Appender::open(&path)?, round * games);
        let lacking = first + file.games().min(games)..first + games;
        Ok((file, lacking))
    }

    /// The games of these rounds, but for files that are gone or damaged.
    pub fn games(&self, rounds: &[u64], threads: usize) -> Result<Collection> {
        let paths = Vec::from_iter(rounds.iter().map(|&it| self.path(it)).filter(|it| it.exists()));
        let load = |(): &mut (), file: u64| Ok(Collection::load(&paths[file as usize..][..1]));
        let mut games = Collection::default();
        parallel::in_order(
            0..paths.len() as u64,
            threads,
            || Ok(()),
            load,
            |file| {
                match file {
                    Ok(more) => games.append(more),
                    Err(error) => eprintln!("{error:#}; going on without it"),
                }
                Ok(true)
            },
        )?;
        Ok(games)
    }

    /// Where a round's games are among some that [`Self::games`] has given.
    pub fn places_of(&self, round: u64, games: &Collection) -> Range<usize> {
        games.places_of(&self.path(round))
    }

    pub fn drop_before(&self, first: u64) -> Result<()> {
        self.rounds()?
            .into_iter()
            .filter(|&round| round < first)
            .try_for_each(|old| self.remove(old))
    }

    /// The round after the last that has a file.
    pub fn next_round(&self) -> Result<u64> {
        Ok(self.rounds()?.into_iter().max().map_or(0, |last| last + 1))
    }

    fn rounds(&self) -> Result<Vec<u64>> {
        let number = |entry: fs::DirEntry| {
            let counted: u32 = entry.file_name().to_str()?.strip_suffix(".games")?.parse().ok()?;
            u64::from(counted).checked_sub(1).filter(|&round| self.path(round) == entry.path())
        };
        let entries =
            fs::read_dir(&self.0).with_context(|| format!("cannot read {}", self.0.display()))?;
        Ok(entries.flatten().filter_map(number).collect())
    }

    fn remove(&self, round: u64) -> Result<()> {
        let path = self.path(round);
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))
    }

    /// People count rounds from 1.
    fn path(&self, round: u64) -> PathBuf {
        self.0.join(format!("{:06}.games", round + 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_round_is_used_as_often_as_asked_while_it_is_in_the_window() {
        for (window, reuse, times) in [(64, 8, 8), (10, 3, 3), (2, 5, 2)] {
            let users = (0..200).filter(|&round| due(round, window, reuse).any(|used| used == 20));
            let users: Vec<_> = users.collect();
            assert_eq!((users.len(), users[0]), (times, 20));
            assert!(users[times - 1] < 20 + window);
        }
    }
}
