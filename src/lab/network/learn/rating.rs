//! The short match by which a run measures itself against its start. It decides nothing: the gain
//! of a few hours is too small for such a match to prove.

use anyhow::Result;

use crate::lab::games::duel::play_pair;
use crate::lab::games::elo::Elo;
use crate::lab::games::opening::OpeningRecipe;
use crate::lab::games::pace::Pace;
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
            Ok(play_pair(&start, searches, Pace::nodes(nodes)))
        };
        let mut pairs = Vec::new();
        parallel::in_order(0..self.match_pairs, threads, searches, play, |half_points| {
            pairs.push(half_points);
            Ok(true)
        })?;
        Ok(Some(Elo::of_pairs(&pairs)))
    }
}
