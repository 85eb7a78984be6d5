//! Mating a bare king. Games are decided long before this, so no evaluation learns it from them.

use crate::chess::{Bitboard, Color, Position, Role, Square};
use crate::params::{Params, term};

/// Where the hunted king can be mated.
#[derive(Clone, Copy)]
enum Trap {
    AnyEdge,
    /// Bishop and knight mate only in a corner of the bishop's shade.
    DarkCorner,
    LightCorner,
}

/// Whether one side has only its king, and the other the material to force mate.
pub fn is_known_win(position: &Position) -> bool {
    hunt(position).is_some()
}

/// The value of a known win for the mover.
#[inline]
pub fn against_bare_king(position: &Position, params: &Params) -> Option<i32> {
    let (hunter, trap) = hunt(position)?;
    let value = progress(position, hunter, trap, params);
    Some(if position.turn() == hunter { value } else { -value })
}

#[inline]
fn hunt(position: &Position) -> Option<(Color, Trap)> {
    let bare = Color::ALL.into_iter().find(|&side| !position.by_color(side).more_than_one())?;
    let bishops = position.by_role(Role::Bishop);
    let (dark, light) =
        (bishops.intersects(Bitboard::DARK_SQUARES), bishops.intersects(Bitboard::LIGHT_SQUARES));
    let trap = if position.straight_sliders().any() || dark && light {
        Trap::AnyEdge
    } else if bishops.is_empty() || position.by_role(Role::Knight).is_empty() {
        return None;
    } else if dark {
        Trap::DarkCorner
    } else {
        Trap::LightCorner
    };
    Some((!bare, trap))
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
