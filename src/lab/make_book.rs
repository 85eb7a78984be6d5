//! `farsight-lab book`: a Polyglot book from PGN files. Games are read one at a time, so memory
//! grows only with the number of different opening moves.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::book::{self, Entry};
use crate::pgn::{self, PgnGame};
use crate::progress::{Progress, say};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The games
    #[arg(required = true, value_name = "PGN")]
    games: Vec<PathBuf>,
    /// The book to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many plies of each game to take
    #[arg(long, default_value_t = 24)]
    plies: usize,
    /// Leave out a move that was played in fewer games
    #[arg(long, default_value_t = 1)]
    min_games: u32,
}

/// For each position's key and move, the games and the mover's half points.
type Counts = HashMap<(u64, u16), (u32, u32)>;

pub fn run(args: &Args) -> Result<()> {
    let (mut counts, mut games, mut skipped) = (Counts::new(), 0, 0);
    for path in &args.games {
        let mut reader = pgn::Reader::open(path)?;
        let progress = Progress::new(reader.size(), "bytes");
        while let Some(text) = reader.next_game()? {
            progress.advance(text.size(), || format!("{games} games"));
            match text.parse() {
                Ok(game) => {
                    count(&game, args.plies, &mut counts);
                    games += 1;
                }
                Err(error) => {
                    progress.warn(&format!("{}: skipped {error:#}", path.display()));
                    skipped += 1;
                }
            }
        }
        progress.finish();
    }
    let entries = entries(counts, args.min_games);
    ensure!(
        !entries.is_empty(),
        "{games} games gave no move that was played often enough and did not always lose"
    );
    crate::files::write(
        &args.out,
        entries.iter().flat_map(|entry| entry.to_bytes()).collect::<Vec<_>>(),
    )?;
    say!("{} moves from {games} games, {skipped} games skipped", entries.len());
    Ok(())
}

/// A game without a result counts as a draw, so that a repertoire makes a book too.
fn count(game: &PgnGame, plies: usize, counts: &mut Counts) {
    let mut position = game.start.clone();
    for mv in game.moves.iter().take(plies).map_while(|entry| entry.mv) {
        let (games, half_points) =
            counts.entry((book::key(&position), book::encode(mv))).or_default();
        *games += 1;
        *half_points +=
            game.outcome.map_or(1, |outcome| u32::from(outcome.half_points(position.turn())));
        position = position.play(mv);
    }
}

/// A move's weight is its half points, scaled down within a position if they would not fit.
fn entries(counts: Counts, min_games: u32) -> Vec<Entry> {
    let kept = counts
        .into_iter()
        .filter(|&(_, (games, half_points))| games >= min_games && half_points > 0);
    let mut moves: Vec<_> =
        kept.map(|((key, mv), (_, half_points))| (key, Reverse(half_points), mv)).collect();
    moves.sort_unstable();
    let positions = moves.chunk_by(|a, b| a.0 == b.0).flat_map(|moves| {
        let divisor = moves[0].1.0.div_ceil(u16::MAX.into());
        moves.iter().map(move |&(key, Reverse(half_points), mv)| Entry {
            key,
            mv,
            weight: half_points.div_ceil(divisor) as u16,
        })
    });
    positions.collect()
}
