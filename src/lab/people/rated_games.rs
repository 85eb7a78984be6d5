//! Tables of rated games, divided into parts. They wait in a temporary file, so memory holds only
//! a few bytes for each.

use std::fs::File;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use rand::RngExt;

use super::rated_game::{COLUMNS, Moment, RatedGame};
use crate::parallel;
use crate::progress::Progress;
use crate::random::rng_for;
use crate::table::Table;

/// The lowest rating of each band, and its name.
pub const BANDS: [(i32, &str); 4] =
    [(0, "under 1200"), (1200, "1200-1599"), (1600, "1600-1999"), (2000, "2000 up")];
pub type ByBand<T> = [T; BANDS.len()];
/// Before this ply people play from memory, so the tests leave those moves out.
const FIRST_PLY: usize = 10;
const LEAST_GAMES: usize = 10;

pub fn band_of(elo: i32) -> usize {
    BANDS.partition_point(|&(lowest, _)| lowest <= elo) - 1
}

/// The last of these numbers serves the remaining bands.
pub fn by_band(counts: &[usize]) -> ByBand<usize> {
    std::array::from_fn(|band| counts[band.min(counts.len() - 1)])
}

/// What a game is used for. The three small parts are a twentieth of each table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Portion {
    Policy,
    /// The choice must learn how far to trust the policy, so from games that the policy has not seen.
    Choice,
    /// For choosing among models and parameters.
    Validation,
    /// For reporting on the one that was chosen.
    Test,
}

impl Portion {
    fn of_row(row: usize) -> Self {
        match row % 20 {
            0 => Self::Validation,
            5 => Self::Test,
            7 => Self::Choice,
            _ => Self::Policy,
        }
    }
}

pub struct RatedGames {
    file: Mutex<File>,
    /// Where each game lies in the file.
    places: Vec<(Range<u64>, Portion)>,
}

impl RatedGames {
    pub fn load(paths: &[PathBuf]) -> Result<Self> {
        let mut spool =
            BufWriter::new(tempfile::tempfile().context("cannot make a temporary file")?);
        let (mut places, mut end) = (Vec::new(), 0);
        let mut read = |path: &Path| {
            let first = places.len();
            Table::open(path, COLUMNS)?.for_each(|cells, _| {
                let words = RatedGame::parse(cells)?.to_words();
                spool.write_all(bytemuck::cast_slice(&words))?;
                let start = end;
                end += 2 * words.len() as u64;
                places.push((start..end, Portion::of_row(places.len() - first)));
                Ok(())
            })?;
            ensure!(
                places.len() - first >= LEAST_GAMES,
                "{} games are too few",
                places.len() - first
            );
            Ok(())
        };
        for path in paths {
            read(path).with_context(|| format!("cannot read the games in {}", path.display()))?;
        }
        Ok(Self { file: Mutex::new(spool.into_inner()?), places })
    }

    /// The numbers of the games in these parts.
    pub fn numbers(&self, portions: &[Portion]) -> Vec<usize> {
        (0..self.places.len()).filter(|&game| portions.contains(&self.places[game].1)).collect()
    }

    pub fn game(&self, number: usize) -> Result<RatedGame> {
        let (Range { start, end }, mut file) = (self.places[number].0.clone(), self.file.lock());
        let mut words = vec![0; (end - start) as usize / 2];
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(bytemuck::cast_slice_mut(&mut words))?;
        Ok(RatedGame::from_words(&words))
    }

    /// Up to so many moments from each band, as the game's number and the ply.
    fn sample(
        &self,
        portion: Portion,
        counts: ByBand<usize>,
    ) -> Result<ByBand<Vec<(usize, usize)>>> {
        let (mut bands, mut seen, mut rng) =
            (BANDS.map(|_| Vec::new()), BANDS.map(|_| 0), rng_for(0, 0));
        for number in self.numbers(&[portion]) {
            let game = self.game(number)?;
            let counts_here = |&ply: &usize| {
                portion == Portion::Choice || ply >= FIRST_PLY && game.is_unhurried(ply)
            };
            for ply in (0..game.moves.len()).filter(counts_here) {
                let band = band_of(game.ratings[ply % 2].get());
                seen[band] += 1;
                // Reservoir sampling.
                if bands[band].len() < counts[band] {
                    bands[band].push((number, ply));
                } else if let Some(slot) = bands[band].get_mut(rng.random_range(0..seen[band])) {
                    *slot = (number, ply);
                }
            }
        }
        Ok(bands)
    }

    /// Examines up to so many moments from each band, so that the rare bands can count as much as
    /// the common ones. The findings come by band.
    pub fn examine<State, T: Send>(
        &self,
        portion: Portion,
        counts: ByBand<usize>,
        threads: usize,
        new_state: impl Fn() -> Result<State> + Sync,
        examine: impl Fn(&mut State, Moment) -> Result<Option<T>> + Sync,
    ) -> Result<ByBand<Vec<T>>> {
        let chosen = self.sample(portion, counts)?.concat();
        let (mut findings, progress) =
            (BANDS.map(|_| Vec::new()), Progress::new(chosen.len() as u64, "positions"));
        let work = |state: &mut State, seed: u64| {
            let (number, ply) = chosen[seed as usize];
            let moment = self.game(number)?.moment(ply, seed);
            Ok((band_of(moment.persona.rating.get()), examine(state, moment)?))
        };
        parallel::in_order(0..chosen.len() as u64, threads, new_state, work, |(band, finding)| {
            findings[band].extend(finding);
            progress.advance(1, String::new);
            Ok(true)
        })?;
        progress.finish();
        Ok(findings)
    }
}
