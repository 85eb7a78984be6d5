//! Openings made from a seed: a few random moves, kept if a short search finds them playable.

use std::ops::RangeInclusive;

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use crate::chess::{Game, Position};
use crate::search::{Limits, Search};

/// The generator for one job of a run. Its numbers are the same on every machine.
pub fn rng_for(seed: u64, job: u64) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(job);
    rng
}

#[derive(Clone, Debug)]
pub struct Recipe {
    /// Random plies to play, or one more, so that either side may be left to move.
    pub plies: usize,
    /// How many openings in a hundred begin from a Chess960 start.
    pub chess960_percent: u32,
    /// The nodes of the search that judges an opening, and the lead it may find for either side.
    pub nodes: u64,
    pub lead: RangeInclusive<i32>,
}

impl Recipe {
    /// Varied, and not yet decided.
    pub const PLAYABLE: Self = Self { plies: 8, chess960_percent: 0, nodes: 1000, lead: 0..=400 };

    pub fn draw(&self, rng: &mut ChaCha8Rng, search: &mut Search) -> Position {
        loop {
            let start = match rng.random_ratio(self.chess960_percent, 100) {
                true => Position::chess960(rng.random_range(0..960)),
                false => Position::default(),
            };
            if let Some(opening) = self.try_from(&start, rng, search) {
                return opening;
            }
        }
    }

    pub fn try_from(
        &self,
        start: &Position,
        rng: &mut ChaCha8Rng,
        search: &mut Search,
    ) -> Option<Position> {
        let mut position = start.clone();
        for _ in 0..self.plies + usize::from(rng.random::<bool>()) {
            position = position.play(*position.legal_moves().choose(rng)?);
        }
        let game = Game::new(position);
        let (_, score) = search.analyse(&game, &Limits::soft_nodes(self.nodes)).best()?;
        self.lead.contains(&score.get().abs()).then(|| game.position().clone())
    }
}
