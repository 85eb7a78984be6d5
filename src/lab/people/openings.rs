//! How near the player's openings are to people's.

use std::cmp::Reverse;
use std::collections::HashMap;

use anyhow::Result;

use super::rated_games::{BANDS, Portion, RatedGames, band_of};
use super::theory::{PLIES, common_positions};
use crate::chess::{Game, Key, Move};
use crate::human::{Human, Persona, Rating};
use crate::progress::say;

const POSITIONS: usize = 200;
/// The games of a band are compared at their mean rating, where there are this many.
const LEAST_GAMES: usize = 30;

/// A game that reaches a position, and each person's rating and move there.
type Visits = (Game, Vec<(i32, Move)>);

/// The total variation: the share of moves that would have to change to make two sets alike. A
/// few games differ from any truth by chance, so the held-out ones are compared where they abound.
pub fn report(table: &RatedGames, human: &mut Human, held_out: Portion) -> Result<()> {
    let all =
        table.numbers(&[Portion::Policy, Portion::Choice, Portion::Validation, Portion::Test]);
    let mut commonest = Vec::from_iter(common_positions(table, &all, 2)?);
    commonest.sort_by_key(|&(key, games)| (Reverse(games), key.0));
    commonest.truncate(POSITIONS);
    say!(
        "Total variation from people in the {} commonest openings, where {LEAST_GAMES} or more of a band played:",
        commonest.len()
    );
    for (name, games) in [("all games", all), ("held out", table.numbers(&[held_out]))] {
        let visits = visits(table, &games, &commonest)?;
        for (band, (_, band_name)) in BANDS.iter().enumerate() {
            let distances: Vec<_> =
                visits.values().filter_map(|it| distance(human, it, band)).collect();
            let mean = super::mean(distances.iter().copied());
            say!("  {name:10}{band_name:12}{mean:.3} in {} positions", distances.len());
        }
    }
    Ok(())
}

fn visits(
    table: &RatedGames,
    games: &[usize],
    wanted: &[(Key, u32)],
) -> Result<HashMap<Key, Visits>> {
    let mut visits: HashMap<_, Option<Visits>> =
        wanted.iter().map(|&(key, _)| (key, None)).collect();
    for &number in games {
        let (rated, mut game) = (table.game(number)?, Game::default());
        for (ply, &mv) in rated.moves.iter().take(PLIES).enumerate() {
            if let Some(slot) = visits.get_mut(&game.position().key()) {
                slot.get_or_insert_with(|| (game.clone(), Vec::new()))
                    .1
                    .push((rated.ratings[ply % 2].get(), mv));
            }
            game.play(mv);
        }
    }
    Ok(visits.into_iter().filter_map(|(key, visits)| Some((key, visits?))).collect())
}

fn distance(human: &mut Human, (game, moves): &Visits, band: usize) -> Option<f32> {
    let moves: Vec<_> = moves.iter().filter(|&&(elo, _)| band_of(elo) == band).collect();
    (moves.len() >= LEAST_GAMES).then_some(())?;
    let elo = moves.iter().map(|&&(elo, _)| i64::from(elo)).sum::<i64>() / moves.len() as i64;
    let share = |mv| moves.iter().filter(|it| it.1 == mv).count() as f32 / moves.len() as f32;
    let chances = human.probabilities(game, Persona::new(Rating::new(elo as i32), 0), None);
    Some(chances.into_iter().map(|(mv, chance)| (chance - share(mv)).abs()).sum::<f32>() / 2.0)
}
