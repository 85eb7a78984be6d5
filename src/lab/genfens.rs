//! OpenBench's `genfens N seed S book None|FILE`: openings for its data generation.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use rand::seq::IndexedRandom;

use super::games::opening::{Recipe, rng_for};
use super::games::player::Player;
use crate::chess::Position;

/// Tries for one opening, before the book is judged to hold only finished or lopsided games.
const MAX_TRIES: usize = 2000;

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
        "None" => (vec![Position::default()], Recipe::PLAYABLE),
        _ => (crate::epd::load(&book_path(first, rest))?, Recipe { plies: 3, ..Recipe::PLAYABLE }),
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
