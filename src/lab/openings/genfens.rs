//! OpenBench's `genfens N seed S book None|FILE`: openings for its data generation.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rand::prelude::*;

use crate::chess::Position;
use crate::epd;
use crate::files::TextReader;
use crate::lab::games::opening::OpeningRecipe;
use crate::lab::games::player::Player;
use crate::random::rng_for;

/// Tries for one opening, before the book is judged to hold only finished or lopsided games.
const MAX_TRIES: usize = 2000;
/// The lines of a book that one process draws its openings from. OpenBench's books hold millions,
/// and it starts a process on each core.
const SAMPLE_LINES: usize = 10_000;

pub fn run(command: &str) -> Result<()> {
    let words: Vec<_> = command.split_whitespace().collect();
    let ["genfens", count, "seed", seed, "book", first, ref rest @ ..] = words[..] else {
        bail!("the form is: genfens N seed S book None|FILE")
    };
    let count: u64 =
        count.parse().with_context(|| format!("{count:?} is not a number of openings"))?;
    let seed = seed
        .parse()
        .or_else(|_| seed.parse().map(i64::cast_unsigned))
        .with_context(|| format!("{seed:?} is not a 64-bit seed"))?;
    let (starts, recipe) = match first {
        "None" => (vec![Position::default()], OpeningRecipe::PLAYABLE),
        _ => (
            sample(&book_path(first, rest), SAMPLE_LINES, &mut rng_for(seed, 1))?,
            OpeningRecipe { plies: 3, ..OpeningRecipe::PLAYABLE },
        ),
    };

    let (mut search, mut rng) = (Player::default().search(recipe.nodes)?, rng_for(seed, 0));
    for _ in 0..count {
        let opening = (0..MAX_TRIES)
            .find_map(|_| recipe.try_from(starts.choose(&mut rng)?, &mut rng, &mut search));
        writeln!(
            io::stdout(),
            "info string genfens {}",
            opening.context("the book leads to no playable position")?.fen()
        )?;
    }
    Ok(())
}

/// A path may hold blanks, and other words may follow it: it is as many words as name a file.
fn book_path(first: &str, rest: &[&str]) -> PathBuf {
    let joined = |count| PathBuf::from([&[first], &rest[..count]].concat().join(" "));
    (1..=rest.len()).map(joined).rfind(|path| path.is_file()).unwrap_or_else(|| first.into())
}

/// Reservoir sampling: each line is as likely to be kept as any other, in one pass.
fn sample(path: &Path, count: usize, rng: &mut impl Rng) -> Result<Vec<Position>> {
    let (mut kept, mut seen) = (Vec::new(), 0);
    let keep = |number, line: &str| {
        seen += 1;
        if kept.len() < count {
            kept.push(epd::position(number, line)?);
        } else if let Some(slot) = kept.get_mut(rng.random_range(0..seen)) {
            *slot = epd::position(number, line)?;
        }
        Ok(())
    };
    TextReader::open(path, None)
        .and_then(|book| epd::for_each_line(book, keep))
        .with_context(|| format!("cannot read the positions in {}", path.display()))?;
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_is_bounded_and_comes_evenly_from_the_whole_book() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let line = |number| format!("4k3/8/8/8/8/8/8/4K2R w K - 0 {number}\n");
        std::fs::write(file.path(), (1..=20_000).map(line).collect::<String>()).unwrap();
        let starts = sample(file.path(), 400, &mut rng_for(1, 1)).unwrap();
        assert_eq!(starts.len(), 400);
        for quarter in 0..4 {
            let drawn = starts.iter().filter(|start| (start.move_number() - 1) / 5000 == quarter);
            assert!((70..130).contains(&drawn.count()));
        }
    }
}
