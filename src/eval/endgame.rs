//! Mating a bare king. Games are decided long before this, so no evaluation learns it from them.

use super::known_win::{Trap, hunt};
use crate::chess::{Color, Position, Role, Square};
use crate::params::{Params, term};

/// The value of a known win for the mover.
#[inline]
pub fn against_bare_king(position: &Position, params: &Params) -> Option<i32> {
    let (hunter, trap) = hunt(position)?;
    let value = progress(position, hunter, trap, params);
    Some(if position.turn() == hunter { value } else { -value })
}

#[cold]
fn progress(position: &Position, hunter: Color, trap: Trap, params: &Params) -> i32 {
    let (prey, rules) = (position.king(!hunter), &params.endgame);
    let (file, rank) = (prey.file() as i32, prey.rank() as i32);
    let cornered = match trap {
        Trap::AnyEdge => rules.bare_king_edge * (((2 * file - 7).abs() + (2 * rank - 7).abs()) / 2),
        Trap::DarkCorner => rules.bare_king_corner * (file + rank - 7).abs(),
        Trap::LightCorner => rules.bare_king_corner * (file - rank).abs(),
    };
    let men = position.placed().filter(|placed| placed.piece.role() != Role::King);
    let material: i32 =
        men.map(|placed| params.weights[term::MATERIAL.at(placed.piece.role_index())].eg).sum();
    let apart = rules.bare_king_distance * steps_between(position.king(hunter), prey);
    rules.bare_king_win + material + cornered - apart
}

fn steps_between(a: Square, b: Square) -> i32 {
    (a.file().distance(b.file()) + a.rank().distance(b.rank())) as i32
}
