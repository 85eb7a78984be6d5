//! Mating a bare king. Games are decided long before this, so no evaluation learns it from them.

use crate::chess::{Bitboard, Color, Position, Role, Square};
use crate::params::{Params, term};

/// The value for the mover, if one side has only its king and the other can force mate.
#[inline]
pub fn against_bare_king(position: &Position, params: &Params) -> Option<i32> {
    let bare = Color::ALL.into_iter().find(|&side| !position.by_color(side).more_than_one())?;
    let value = hunt(position, !bare, params)?;
    Some(if position.turn() == bare { -value } else { value })
}

fn hunt(position: &Position, hunter: Color, params: &Params) -> Option<i32> {
    let bishops = position.by_role(Role::Bishop);
    let (dark, light) =
        (bishops.intersects(Bitboard::DARK_SQUARES), bishops.intersects(Bitboard::LIGHT_SQUARES));
    let mates_anywhere = position.straight_sliders().any() || dark && light;
    if !mates_anywhere && (bishops.is_empty() || position.by_role(Role::Knight).is_empty()) {
        return None;
    }

    let (prey, rules) = (position.king(!hunter), &params.endgame);
    let (file, rank) = (prey.file() as i32, prey.rank() as i32);
    let cornered = match (mates_anywhere, dark) {
        (true, _) => rules.bare_king_edge * (((2 * file - 7).abs() + (2 * rank - 7).abs()) / 2),
        // Bishop and knight mate only in a corner of the bishop's shade.
        (false, true) => rules.bare_king_corner * (file + rank - 7).abs(),
        (false, false) => rules.bare_king_corner * (file - rank).abs(),
    };
    let men = position.placed().filter(|placed| placed.piece.role() != Role::King);
    let material: i32 =
        men.map(|placed| params.weights[term::MATERIAL.at(placed.piece.role_index())].eg).sum();
    let apart = rules.bare_king_distance * steps_between(position.king(hunter), prey);
    Some(rules.bare_king_win + material + cornered - apart)
}

fn steps_between(a: Square, b: Square) -> i32 {
    (a.file().distance(b.file()) + a.rank().distance(b.rank())) as i32
}
