//! `farsight-lab test-puzzles`: how many rated puzzles the human opponent solves at each rating.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Subject, percent};
use crate::chess::{Ending, Game, Move};
use crate::human::{Human, Persona, Rating};
use crate::parallel;
use crate::progress::{Progress, Threads, say};
use crate::table::{self, Table};

const PLAYERS: [i32; 7] = [400, 800, 1200, 1600, 2000, 2400, 2800];
/// The lowest rating of each class of puzzles.
const CLASSES: [i32; 5] = [0, 1000, 1400, 1800, 2200];

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Puzzles as Lichess publishes them: comma-separated, with the columns fen, moves and rating
    #[arg(value_name = "CSV")]
    puzzles: PathBuf,
    /// Puzzles of each class
    #[arg(long, default_value_t = 300)]
    count: usize,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    threads: Threads,
}

pub struct Puzzle {
    pub game: Game,
    /// The solver's move, the opponent's, and so on.
    pub solution: Vec<Move>,
    pub rating: i32,
    pub themes: String,
}

impl Puzzle {
    fn class(&self) -> usize {
        CLASSES[1..].partition_point(|&lowest| lowest <= self.rating)
    }
}

pub fn run(args: &Args) -> Result<()> {
    let mut puzzles = load(&args.puzzles)?;
    let mut counts = CLASSES.map(|_| 0);
    puzzles.retain(|puzzle| {
        counts[puzzle.class()] += 1;
        counts[puzzle.class()] <= args.count
    });

    let (new_human, mut results) = (args.subject.load()?, CLASSES.map(|_| Vec::new()));
    let progress = Progress::new(puzzles.len() as u64, "puzzles");
    let attempt = |human: &mut Human, seed: u64| {
        let puzzle = &puzzles[seed as usize];
        Ok((
            puzzle.class(),
            PLAYERS.map(|elo| solves(human, Persona::new(Rating::new(elo), seed), puzzle)),
        ))
    };
    parallel::in_order(
        0..puzzles.len() as u64,
        args.threads.count(),
        || Ok(new_human()),
        attempt,
        |(class, solved)| {
            results[class].push(solved);
            progress.advance(1, String::new);
            Ok(true)
        },
    )?;
    progress.finish();

    say!("Percent solved, by the player's rating.");
    say!("puzzles from  count{}", PLAYERS.map(|elo| format!("{elo:>6}")).concat());
    for (lowest, results) in CLASSES.iter().zip(&results) {
        let share = |player| {
            format!("{:>6.0}", percent(results.iter().map(|solved: &[bool; _]| solved[player])))
        };
        say!(
            "{lowest:>12}{:>7}{}",
            results.len(),
            (0..PLAYERS.len()).map(share).collect::<String>()
        );
    }
    Ok(())
}

pub fn load(path: &Path) -> Result<Vec<Puzzle>> {
    let mut puzzles = Vec::new();
    let take = |[fen, moves, rating, themes]: [&str; 4], _: &_| {
        let (game, solution) = table::puzzle(fen, moves)?;
        puzzles.push(Puzzle {
            game,
            solution,
            rating: table::rating(rating)?,
            themes: themes.to_owned(),
        });
        Ok(())
    };
    let read =
        Table::open(path, ["fen", "moves", "rating", "themes?"]).and_then(|it| it.for_each(take));
    read.with_context(|| format!("cannot read the puzzles in {}", path.display()))?;
    ensure!(!puzzles.is_empty(), "{} holds no puzzles", path.display());
    Ok(puzzles)
}

/// Every move must be the solution's, unless it mates.
fn solves(human: &mut Human, persona: Persona, puzzle: &Puzzle) -> bool {
    let mut game = puzzle.game.clone();
    for (ply, &wanted) in puzzle.solution.iter().enumerate() {
        let Some(mv) = (if ply % 2 == 0 { human.play(&game, persona) } else { Some(wanted) })
        else {
            return false;
        };
        game.play(mv);
        if mv != wanted {
            return matches!(game.ending(), Some(Ending::Checkmate { .. }));
        }
    }
    true
}
