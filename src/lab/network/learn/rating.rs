//! The short match by which a run measures itself against its start. It decides nothing: the gain
//! of a few hours is too small for such a match to prove.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::lab::games::duel::play_pair;
use crate::lab::games::opening::OpeningRecipe;
use crate::lab::games::player::Player;
use crate::parallel;
use crate::random::rng_for;
use crate::search::Search;

#[derive(Debug, clap::Args)]
#[group(id = "rating")]
pub struct Args {
    /// Play a match against the starting network after every so many rounds; 0 plays none
    #[arg(long, default_value_t = 50, value_name = "ROUNDS")]
    match_every: u64,
    /// That match's pairs of games
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..))]
    match_pairs: u64,
    /// Its nodes a move
    #[arg(long, default_value_t = 1000, value_parser = crate::lab::support::nodes())]
    match_nodes: u64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Elo {
    pub gain: f64,
    /// Half the width of the 95% interval.
    pub margin: f64,
}

impl Args {
    /// The first player's lead, if a match is due.
    pub fn after_round(
        &self,
        rounds: u64,
        players: &[Player; 2],
        threads: usize,
    ) -> Result<Option<Elo>> {
        if !rounds.is_multiple_of(self.match_every) {
            return Ok(None);
        }
        let nodes = self.match_nodes;
        let searches = || Ok([players[0].search(nodes)?, players[1].search(nodes)?]);
        let play = |searches: &mut [Search; 2], pair| {
            searches[1].clear();
            let start = OpeningRecipe::PLAYABLE.draw(&mut rng_for(rounds, pair), &mut searches[1]);
            Ok(play_pair(&start, searches, nodes))
        };
        let mut pairs = Vec::new();
        parallel::in_order(0..self.match_pairs, threads, searches, play, |half_points| {
            pairs.push(half_points);
            Ok(true)
        })?;
        Ok(Some(Elo::of_pairs(&pairs)))
    }
}

impl Elo {
    /// From the half points, out of 4, in each pair of games.
    fn of_pairs(pairs: &[u8]) -> Self {
        let (count, scores) = (pairs.len() as f64, pairs.iter().map(|&half| f64::from(half) / 4.0));
        let mean = scores.clone().sum::<f64>() / count;
        let error = 1.96 * scores.map(|score| (score - mean).powi(2)).sum::<f64>().sqrt() / count;
        let elo = |score: f64| -400.0 * (1.0 / score.clamp(0.001, 0.999) - 1.0).log10();
        Self { gain: elo(mean), margin: (elo(mean + error) - elo(mean - error)) / 2.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_quarters_of_the_points_are_191_elo() {
        let Elo { gain, margin } = Elo::of_pairs(&[2, 4].repeat(50));
        assert_eq!((gain.round(), margin.round()), (191.0, 46.0));
    }
}
