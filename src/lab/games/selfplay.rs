//! `farsight-lab selfplay`: games against itself, appended to a file.

use std::path::PathBuf;

use anyhow::Result;
use indicatif::HumanCount;

use super::player::PlayerArgs;
use super::records::{Appender, Record};
use super::{Runner, SelfPlay, Venue, Work};
use crate::progress::{Progress, say};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The game file to create or append to
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many games to add
    #[arg(long, default_value_t = 100_000)]
    games: u64,
    /// Fixes the games, together with the number already in the file [default: random]
    #[arg(long, value_parser = crate::lab::support::seed())]
    seed: Option<u64>,
    /// No iteration starts after this many nodes
    #[arg(long, default_value_t = 1000, value_parser = crate::lab::support::nodes())]
    nodes: u64,
    #[command(flatten)]
    starts: Starts,
    #[command(flatten)]
    player: PlayerArgs,
    #[command(flatten)]
    venue: Venue,
}

/// Where games begin.
#[derive(Debug, clap::Args)]
pub struct Starts {
    /// The percentage of openings that are Chess960
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(0..=100))]
    chess960: u32,
    /// The percentage of games that begin from a random ending
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(0..=100))]
    endings: u32,
    /// Draw an opening's random moves from all legal ones alike, instead of by piece
    #[arg(long)]
    uniform_openings: bool,
}

impl Starts {
    pub fn games(&self, seed: u64, nodes: u64) -> SelfPlay {
        SelfPlay {
            seed,
            nodes,
            chess960_percent: self.chess960,
            endings_percent: self.endings,
            weighted_openings: !self.uniform_openings,
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let shards = args.out.with_added_extension("shards");
    let runner = Runner::new(args.player.load()?, &args.venue, &shards);
    let mut file = Appender::open(&args.out)?;
    let seed = args.seed.or_else(|| crate::lab::games::slurm::unfinished_seed(&shards));
    let (seed, first) = (seed.unwrap_or_else(|| rand::random::<u64>() >> 1), file.games());
    eprintln!(
        "Adding {} games to the {first} in {}, with seed {seed}",
        args.games,
        args.out.display()
    );

    let work = Work::SelfPlay(args.starts.games(seed, args.nodes));
    let (progress, mut positions) = (Progress::new(args.games, "games"), 0);
    runner.run(&work, first..first.saturating_add(args.games), |game| {
        positions += Record::decode(&game)?.plies.len() as u64;
        progress
            .advance(1, || format!("{} positions/s", HumanCount(progress.per_second(positions))));
        file.append(&game)
    })?;
    progress.finish();
    say!(
        "{} games, {positions} positions, {} positions/s",
        args.games,
        progress.per_second(positions)
    );
    Ok(())
}
