//! `farsight-lab selfplay`: games against itself, appended to a file.

use std::path::PathBuf;

use anyhow::Result;
use indicatif::HumanCount;

use super::openings::{Recipe, rng_for};
use super::player::PlayerArgs;
use super::records::{Appender, Record};
use super::{parallel, referee};
use crate::progress::{Progress, Threads};
use crate::search::{Limits, Search};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The game file to create or append to
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many games to add
    #[arg(long, default_value_t = 100_000)]
    games: u64,
    /// Fixes the games, together with the number already in the file [default: random]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    player: PlayerArgs,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Clone, Debug, clap::Args)]
pub struct Settings {
    /// No iteration starts after this many nodes
    #[arg(long, default_value_t = 1500, value_parser = clap::value_parser!(u64).range(1..))]
    pub nodes: u64,
    /// The percentage of games from a Chess960 start
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(0..=100))]
    pub chess960: u32,
}

pub fn run(args: &Args) -> Result<()> {
    let player = args.player.load()?;
    let mut file = Appender::open(&args.out)?;
    let (seed, first) = (args.seed.unwrap_or_else(rand::random), file.games());
    eprintln!(
        "Adding {} games to the {first} in {}, with seed {seed}",
        args.games,
        args.out.display()
    );

    let (progress, mut positions) = (Progress::new(args.games, "games"), 0);
    parallel::in_order(
        first..first.saturating_add(args.games),
        args.threads.count(),
        || player.search(args.settings.nodes),
        |search, number| Ok(play(search, &args.settings, seed, number)),
        |record| {
            file.append(&record)?;
            positions += record.plies.len() as u64;
            progress.advance(1, || {
                format!("{} positions/s", HumanCount(progress.per_second(positions)))
            });
            Ok(true)
        },
    )?;
    progress.finish();
    println!(
        "{} games, {positions} positions, {} positions/s",
        args.games,
        progress.per_second(positions)
    );
    Ok(())
}

/// The game with this number in the series of this seed.
pub fn play(search: &mut Search, settings: &Settings, seed: u64, number: u64) -> Record {
    let recipe =
        Recipe { plies: 8, chess960_percent: settings.chess960, nodes: 1000, lead: 0..=400 };
    let limits = Limits::soft_nodes(settings.nodes);
    search.clear();
    let start = recipe.draw(&mut rng_for(seed, number), search);
    referee::play(start, |game| search.analyse(game, &limits).best())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Game, Outcome};
    use crate::lab::player::Player;
    use crate::lab::records::Collection;

    /// Searches each stored position again, in the same order, and must find what was stored.
    #[test]
    fn a_records_position_score_and_result_belong_together() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games");
        let (settings, mut search) =
            (Settings { nodes: 200, chess960: 50 }, Player::default().search(200).unwrap());
        let (mut file, limits) =
            (Appender::open(&path).unwrap(), Limits::soft_nodes(settings.nodes));
        for number in 0..8 {
            let start = play(&mut search, &settings, 1, number).start;
            search.clear();
            file.append(&referee::play(start, |game| search.analyse(game, &limits).best()))
                .unwrap();
        }

        let mut wins = 0;
        for record in Collection::load(&[path]).unwrap().iter() {
            let mut game = Game::new(record.start.clone());
            search.clear();
            record.replay(|_, position, mv, score| {
                assert_eq!(position, game.position());
                assert_eq!(search.analyse(&game, &limits).best(), Some((mv, score)));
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
