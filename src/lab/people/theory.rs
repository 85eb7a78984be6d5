//! Counts what people play in the positions that come up again and again.

use std::collections::HashMap;

use anyhow::Result;

use super::rated_games::{Portion, RatedGames};
use crate::chess::{Key, Position};
use crate::human::theory::{Precedent, Theory};
use crate::progress::say;

pub const PLIES: usize = 24;
/// A position in fewer games than this tells little, and would only swell the file.
const LEAST_GAMES: u32 = 5;

pub fn fit(table: &RatedGames) -> Result<Theory> {
    let games = table.numbers(&[Portion::Policy, Portion::Choice]);
    let (common, mut counts) = (common_positions(table, &games, LEAST_GAMES)?, HashMap::new());
    for &number in &games {
        let (game, mut position) = (table.game(number)?, Position::default());
        for (ply, &mv) in game.moves.iter().take(PLIES).enumerate() {
            if common.contains_key(&position.key()) {
                *counts
                    .entry(Precedent::new(&position, mv, game.ratings[ply % 2]))
                    .or_insert(0u32) += 1;
            }
            position = position.play(mv);
        }
    }
    let mut precedents = Vec::from_iter(counts);
    precedents.sort_unstable();
    // The commonest positions of a very large table are scaled down to fit.
    let scaled = precedents.chunk_by(|a, b| a.0.key == b.0.key).flat_map(|of_position| {
        let scale = of_position.iter().map(|it| it.1).max().unwrap_or(1).div_ceil(u16::MAX.into());
        of_position.iter().map(move |&(precedent, games)| (precedent, games.div_ceil(scale) as u16))
    });
    say!("Theory: {} positions", common.len());
    Ok(Theory(scaled.collect()))
}

/// The opening positions that occur so often, each with its count. They are found a ply at a time,
/// and only those next to a common one are counted, so the rare ones take no memory for long.
pub fn common_positions(
    table: &RatedGames,
    games: &[usize],
    least: u32,
) -> Result<HashMap<Key, u32>> {
    let (mut common, mut in_theory) = (HashMap::new(), games.to_vec());
    for ply in 0..PLIES {
        let mut reached: HashMap<Key, Vec<usize>> = HashMap::new();
        for number in in_theory.drain(..) {
            if let Some(moves) = table.game(number)?.moves.get(..ply) {
                let position = moves.iter().fold(Position::default(), |it, &mv| it.play(mv));
                reached.entry(position.key()).or_default().push(number);
            }
        }
        for (key, games) in reached.into_iter().filter(|(_, games)| games.len() >= least as usize) {
            *common.entry(key).or_default() += games.len() as u32;
            in_theory.extend(games);
        }
    }
    Ok(common)
}
