//! `farsight-lab book`: a Polyglot book from PGN files. Games are read one at a time, so memory
//! grows only with the number of different opening moves.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::book::{self, BookEntry};
use crate::chess::{Outcome, Position};
use crate::files::{Kind, Output};
use crate::pgn::{self, Annotated};
use crate::progress::Progress;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The games, which may be compressed; - is standard input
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
    /// Take the moves of variations too, as for a repertoire
    #[arg(long)]
    variations: bool,
    #[command(flatten)]
    reading: pgn::ReadArgs,
}

/// For each position's key and move, the games and the mover's half points.
type Counts = HashMap<(u64, u16), (u32, u32)>;

pub fn run(args: &Args) -> Result<()> {
    let output = Output::check(&args.out, Kind::Book, &args.games)?;
    let (mut counts, mut games, mut skipped) = (Counts::new(), 0, 0);
    for path in &args.games {
        let (mut reader, mut shown) = (pgn::Reader::open(path, &args.reading)?, 0);
        let (progress, before) =
            (Progress::new(reader.size().unwrap_or(0), "bytes"), games + skipped);
        while let Some(entry) = reader.next_entry()? {
            progress.advance(reader.bytes_read() - shown, || format!("{games} games"));
            shown = reader.bytes_read();
            match entry {
                pgn::PgnEntry::Game(game) => {
                    let line =
                        BookLine { moves: &game.moves, plies: args.plies, outcome: game.outcome };
                    line.count(game.start.clone(), args.variations, &mut counts);
                    games += 1;
                }
                pgn::PgnEntry::Refused { reason, .. } => {
                    progress.warn(&format!("{}, {reason}; the game is skipped", path.display()));
                    skipped += 1;
                }
                pgn::PgnEntry::Note(_) | pgn::PgnEntry::Overflow(_) => {}
            }
        }
        progress.finish();
        if games + skipped == before {
            eprintln!("{} holds no PGN game", path.display());
        }
    }
    let entries = entries(counts, args.min_games);
    ensure!(
        !entries.is_empty(),
        "{games} games gave no move that was played often enough and did not always lose"
    );
    output.write(entries.iter().flat_map(|entry| entry.to_bytes()).collect::<Vec<_>>())?;
    output.say(format!("{} moves from {games} games, {skipped} games skipped", entries.len()));
    Ok(())
}

/// A game or a variation, and how many of its plies to take.
struct BookLine<'a> {
    moves: &'a [Annotated],
    plies: usize,
    outcome: Option<Outcome>,
}

impl BookLine<'_> {
    /// A line without a result counts as a draw, so that a repertoire makes a book too.
    fn count(&self, mut position: Position, with_variations: bool, counts: &mut Counts) {
        for (ply, entry) in self.moves.iter().take(self.plies).enumerate() {
            for variation in entry.variations.iter().filter(|_| with_variations) {
                let line =
                    BookLine { moves: &variation.moves, plies: self.plies - ply, outcome: None };
                line.count(position.clone(), true, counts);
            }
            let Some(mv) = entry.mv else { return };
            let (games, half_points) =
                counts.entry((book::key(&position), book::encode(mv))).or_default();
            *games += 1;
            *half_points +=
                self.outcome.map_or(1, |outcome| u32::from(outcome.half_points(position.turn())));
            position = position.play(mv);
        }
    }
}

/// A move's weight is its half points, scaled down within a position if they would not fit.
fn entries(counts: Counts, min_games: u32) -> Vec<BookEntry> {
    let kept = counts
        .into_iter()
        .filter(|&(_, (games, half_points))| games >= min_games && half_points > 0);
    let mut moves: Vec<_> =
        kept.map(|((key, mv), (_, half_points))| (key, Reverse(half_points), mv)).collect();
    moves.sort_unstable();
    let positions = moves.chunk_by(|a, b| a.0 == b.0).flat_map(|moves| {
        let divisor = moves[0].1.0.div_ceil(u16::MAX.into());
        moves.iter().map(move |&(key, Reverse(half_points), mv)| BookEntry {
            key,
            mv,
            weight: half_points.div_ceil(divisor) as u16,
        })
    });
    positions.collect()
}
