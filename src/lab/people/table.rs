//! A table of rated games, and the moments in them that a fit may use.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rand::seq::SliceRandom;

use super::rows;
use crate::chess::{Game, Move, Position};
use crate::human::Rating;
use crate::parallel;
use crate::progress::Progress;
use crate::random::rng_for;

/// The lowest rating of each band, and its name.
pub const BANDS: [(i32, &str); 4] =
    [(0, "under 1200"), (1200, "1200-1599"), (1600, "1600-1999"), (2000, "2000 up")];
/// Before this ply people play from memory, and with less time than this they only guess.
const FIRST_PLY: usize = 10;
const LEAST_SECONDS: f32 = 30.0;
/// One game in this many is held out of every fit.
const HELD_OUT: usize = 10;

pub struct RatedGame {
    /// White's and then Black's.
    pub ratings: [Rating; 2],
    pub moves: Vec<Move>,
    /// The seconds left after each move, if known.
    clocks: Vec<f32>,
}

impl RatedGame {
    pub fn is_unhurried(&self, ply: usize) -> bool {
        ply.checked_sub(2)
            .and_then(|earlier| self.clocks.get(earlier))
            .is_none_or(|&seconds| seconds >= LEAST_SECONDS)
    }
}

/// A person about to move.
pub struct Moment {
    pub game: Game,
    pub rating: Rating,
    pub played: Move,
    /// Differs from moment to moment.
    pub seed: u64,
}

pub struct RatedGames(Vec<RatedGame>);

impl RatedGames {
    pub fn load(path: &Path) -> Result<Self> {
        let read = || Self::parse(&rows::load(path)?);
        read().with_context(|| format!("cannot read the games in {}", path.display()))
    }

    fn parse(text: &str) -> Result<Self> {
        let columns = ["white_elo", "black_elo", "moves", "clocks?"];
        let games = rows::read(text, columns, |[white, black, moves, clocks]| {
            let clocks = clocks.split_whitespace().map(str::parse).collect::<Result<_, _>>();
            Ok(RatedGame {
                ratings: [Rating::new(rows::rating(white)?), Rating::new(rows::rating(black)?)],
                moves: rows::moves(Position::default(), moves)?,
                clocks: clocks.context("a clock is not a number")?,
            })
        })?;
        ensure!(games.len() >= HELD_OUT, "{} games are too few", games.len());
        Ok(Self(games))
    }

    pub fn games(&self, held_out: bool) -> impl Iterator<Item = &RatedGame> {
        self.0
            .iter()
            .enumerate()
            .filter(move |(index, _)| (index % HELD_OUT == 0) == held_out)
            .map(|(_, game)| game)
    }

    /// Examines up to so many moments from each band, so that the rare bands can count as much as
    /// the common ones. The findings come by band.
    pub fn examine<State, T: Send>(
        &self,
        held_out: bool,
        counts: [usize; BANDS.len()],
        threads: usize,
        new_state: impl Fn() -> Result<State> + Sync,
        examine: impl Fn(&mut State, Moment) -> Result<Option<T>> + Sync,
    ) -> Result<[Vec<T>; BANDS.len()]> {
        let mut bands = BANDS.map(|_| Vec::new());
        for game in self.games(held_out) {
            for ply in (FIRST_PLY..game.moves.len()).filter(|&ply| game.is_unhurried(ply)) {
                bands[BANDS.partition_point(|&(lowest, _)| lowest <= game.ratings[ply % 2].get())
                    - 1]
                .push((game, ply));
            }
        }
        let mut chosen = Vec::new();
        for (band, places) in bands.iter_mut().enumerate() {
            places.shuffle(&mut rng_for(0, band as u64));
            chosen.extend(places.iter().take(counts[band]).map(|&(game, ply)| (band, game, ply)));
        }

        let (mut findings, progress) =
            (BANDS.map(|_| Vec::new()), Progress::new(chosen.len() as u64, "positions"));
        let work = |state: &mut State, seed: u64| {
            let ((band, rated, ply), mut game) = (chosen[seed as usize], Game::default());
            rated.moves[..ply].iter().for_each(|&mv| game.play(mv));
            Ok((
                band,
                examine(
                    state,
                    Moment { game, rating: rated.ratings[ply % 2], played: rated.moves[ply], seed },
                )?,
            ))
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
