//! `farsight-lab openings`: a suite of openings for matches, made from a seed.
//!
//! Each move is drawn from those that a short search finds nearly best, so the positions look like
//! chess. A longer search then decides whether the opening is level, or tilted enough to be worth
//! playing from both sides.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use rand::seq::IndexedRandom;

use crate::chess::{Game, Move, Position};
use crate::eval::wdl::WinModel;
use crate::files::{self, Output};
use crate::lab::games::player::Player;
use crate::lab::games::referee;
use crate::parallel;
use crate::pgn::PgnGame;
use crate::progress::{Progress, Threads};
use crate::random::rng_for;
use crate::request::Limits;
use crate::score::Depth;
use crate::search::Search;

const PLIES: usize = 12;
const JUDGING_NODES: u64 = 10_000;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Level openings, or ones that favour a side and so give fewer draws
    kind: Balance,
    /// The EPD file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many different openings
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    count: u64,
    /// Fixes the openings
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Also play a quick game from each, and write the games from move one, for `book`
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Balance {
    Balanced,
    Unbalanced,
}

impl Balance {
    /// How far a move may fall short of the best, and the final lead in centipawns.
    fn tolerances(self) -> (i32, RangeInclusive<i32>) {
        match self {
            Self::Balanced => (20, 0..=30),
            Self::Unbalanced => (70, 60..=120),
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let check = |path, kind| Output::check(path, kind, None::<PathBuf>);
    let positions = check(&args.out, files::Kind::Epd)?;
    let games = args.pgn.as_ref().map(|path| check(path, files::Kind::Pgn)).transpose()?;
    let clash = games.as_ref().is_some_and(|games| games.clashes_with(&positions));
    ensure!(!clash, "--out and --pgn name the same file");
    let (player, progress) = (Player::default(), Progress::new(args.count, "openings"));
    let (mut seen, mut epd, mut pgn) = (HashSet::new(), String::new(), String::new());
    let work = |search: &mut Search, job| {
        search.clear();
        let opening = draw(args, &player, search, job);
        Ok(opening
            .map(|(moves, end)| (args.pgn.as_ref().map(|_| play_out(&moves, &end, search)), end)))
    };
    parallel::in_order(
        0..u64::MAX,
        args.threads.count(),
        || player.search(JUDGING_NODES),
        work,
        |opening| {
            if let Some((game, end)) = opening.filter(|(_, end)| seen.insert(end.key())) {
                epd += &(end.fen() + "\n");
                pgn.extend(game);
                progress.advance(1, String::new);
            }
            Ok((seen.len() as u64) < args.count)
        },
    )?;
    progress.finish();
    positions.write(epd)?;
    games.map_or(Ok(()), |games| games.write(pgn))
}

fn draw(
    args: &Args,
    player: &Player,
    search: &mut Search,
    job: u64,
) -> Option<(Vec<Move>, Position)> {
    let ((slack, leads), mut rng) = (args.kind.tolerances(), rng_for(args.seed, job));
    let (mut game, mut moves) = (Game::default(), Vec::new());
    for _ in 0..PLIES {
        let lines =
            search.analyse(&game, &Limits { extra_lines: 3, ..Limits::depth(Depth(5)) }).lines;
        let good = lines.partition_point(|line| lines[0].score - line.score <= slack);
        moves.push(lines[..good].choose(&mut rng)?.moves[0]);
        game.play(*moves.last()?);
    }
    let (_, score) = search.analyse(&game, &Limits::soft_nodes(JUDGING_NODES)).best()?;
    let lead = WinModel::at(game.position(), &player.params.wdl).centipawns(score);
    leads.contains(&lead.abs()).then(|| (moves, game.position().clone()))
}

fn play_out(opening: &[Move], end: &Position, search: &mut Search) -> String {
    let record = referee::play(end.clone(), referee::CONVERTED, |game| {
        search.analyse(game, &Limits::soft_nodes(1000)).best()
    });
    let moves = opening.iter().copied().chain(record.plies.iter().map(|&(mv, _)| mv));
    PgnGame::new("Self-play", Position::default(), moves, Some(record.outcome)).to_string()
}
