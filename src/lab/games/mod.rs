//! The lab's games. Work is a list of numbered jobs, each fixed by its number and a seed, so the
//! results are the same on any number of threads or machines.

pub mod duel;
pub mod elo;
pub mod genes;
pub mod gpu;
pub mod inspect;
pub mod opening;
pub mod pace;
pub mod player;
pub mod records;
pub mod referee;
pub mod selfplay;
pub mod slurm;

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::chess::Position;
use crate::parallel;
use crate::progress::Threads;
use crate::random::{SeededRng, rng_for};
use crate::request::Limits;
use crate::search::Search;
use duel::Duels;
use opening::{OpeningRecipe, UnjudgedStart};
use player::Player;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Work {
    /// A job is one game, and its result that game as a game file stores it.
    SelfPlay(SelfPlay),
    /// A job is two games, and its result one byte: the first side's half points.
    Duels(Duels),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SelfPlay {
    pub seed: u64,
    pub nodes: u64,
    pub chess960_percent: u32,
    /// How many games in a hundred begin from a random ending.
    pub endings_percent: u32,
    pub weighted_openings: bool,
}

impl SelfPlay {
    pub fn play(&self, search: &mut Search, number: u64) -> records::Record {
        let (start, limits) = (self.start(search, number), Limits::soft_nodes(self.nodes));
        let lead = referee::training_lead(number);
        referee::play(start, lead, |game| search.analyse(game, &limits).best())
    }

    fn recipe(&self) -> OpeningRecipe {
        OpeningRecipe {
            chess960_percent: self.chess960_percent,
            weighted: self.weighted_openings,
            nodes: self.nodes.min(OpeningRecipe::PLAYABLE.nodes),
            ..OpeningRecipe::PLAYABLE
        }
    }

    fn candidate(&self, rng: &mut SeededRng) -> UnjudgedStart {
        self.recipe().candidate(rng.random_ratio(self.endings_percent, 100), rng)
    }

    fn start(&self, search: &mut Search, number: u64) -> Position {
        let (recipe, rng) = (self.recipe(), &mut rng_for(self.seed, number));
        search.clear();
        match rng.random_ratio(self.endings_percent, 100) {
            true => recipe.draw_ending(rng, search),
            false => recipe.draw(rng, search),
        }
    }
}

impl Work {
    fn run_here(
        &self,
        player: &Player,
        jobs: Range<u64>,
        threads: usize,
        mut take: impl FnMut(Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        let take = |result| take(result).map(|()| true);
        match self {
            Self::SelfPlay(games) => {
                let work = |search: &mut Search, job| Ok(games.play(search, job).encode());
                parallel::in_order(jobs, threads, || player.search(games.nodes), work, take)
            }
            Self::Duels(duels) => {
                let nodes = duels.pace.usual_nodes();
                let searches = || Ok([player.search(nodes)?, player.search(nodes)?]);
                let work =
                    |searches: &mut [Search; 2], job| Ok(vec![duels.play(player, searches, job)?]);
                parallel::in_order(jobs, threads, searches, work, take)
            }
        }
    }
}

/// Where to play.
#[derive(Clone, Debug, clap::Args)]
pub struct Venue {
    #[command(flatten)]
    pub threads: Threads,
    /// Play as Slurm job arrays; the output must be in a folder that all nodes share
    #[arg(long)]
    slurm: bool,
    #[command(flatten)]
    cluster: slurm::Cluster,
}

pub struct Runner {
    pub player: Player,
    venue: Venue,
    /// Holds the shards' files while they run.
    shards: PathBuf,
}

impl Runner {
    pub fn new(player: Player, venue: &Venue, shards: &Path) -> Self {
        Self { player, venue: venue.clone(), shards: shards.to_owned() }
    }

    /// Hands each job's result to `take`, in order.
    pub fn run(
        &self,
        work: &Work,
        jobs: Range<u64>,
        take: impl FnMut(Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        match self.venue.slurm {
            true => self.venue.cluster.run(&self.shards, work, &self.player, jobs, take),
            false => work.run_here(&self.player, jobs, self.venue.threads.count(), take),
        }
    }

    /// The first side's half points, out of 4, in each pairing.
    pub fn duel(&self, duels: Duels) -> Result<Vec<u8>> {
        let (jobs, mut results) = (0..duels.pairings.len() as u64, Vec::new());
        self.run(&Work::Duels(duels), jobs, |result| {
            results.extend(result);
            Ok(())
        })?;
        Ok(results)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Game, Outcome};
    use crate::lab::games::records::{Appender, Collection};

    /// Searches each stored position again, in the same order, and must find what was stored.
    #[test]
    fn a_records_position_score_and_result_belong_together() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games");
        let games = SelfPlay {
            seed: 1,
            nodes: 200,
            chess960_percent: 50,
            endings_percent: 30,
            weighted_openings: true,
        };
        let (mut search, mut file) =
            (Player::default().search(games.nodes).unwrap(), Appender::open(&path).unwrap());
        for number in 0..8 {
            file.append(&games.play(&mut search, number).encode()).unwrap();
        }

        let mut wins = 0;
        for (number, record) in
            (0..).zip(Collection::load(&[path]).unwrap().read(&[0, 1, 2, 3, 4, 5, 6, 7]).unwrap())
        {
            let mut game = Game::new(games.start(&mut search, number));
            record.replay(|_, position, mv, score| {
                assert_eq!(position.fen(), game.position().fen());
                assert_eq!(
                    search.analyse(&game, &Limits::soft_nodes(games.nodes)).best(),
                    Some((mv, score))
                );
                game.play(mv);
            });
            if let Outcome::Win(winner) = record.outcome {
                let (_, last_score) = record.plies.last().unwrap();
                assert_eq!(last_score.get() > 0, game.position().turn() != winner);
                wins += 1;
            }
        }
        assert!(wins > 0);
    }
}
