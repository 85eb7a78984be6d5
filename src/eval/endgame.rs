//! Endings against a bare king. Games are decided long before these, so no evaluation learns them
//! well.

use super::known_win::{Trap, bare_side, hunt};
use crate::chess::{Color, File, Position, Rank, Role, Square};
use crate::params::{Params, term};

/// The value of a known win or a known draw, for the mover.
#[inline]
pub fn against_bare_king(position: &Position, params: &Params) -> Option<i32> {
    if is_known_draw(position) {
        return Some(0);
    }
    let (hunter, trap) = hunt(position)?;
    let value = progress(position, hunter, trap, params);
    Some(if position.turn() == hunter { value } else { -value })
}

/// Whether a bare king has a fortress that no play can break.
#[inline]
pub fn is_known_draw(position: &Position) -> bool {
    bare_side(position).is_some_and(|bare| holds_the_corner(position, bare))
}

/// Rook's pawns cannot drive a king from their corner, unless a piece can attack that square. A
/// bishop of the other shade, the wrong bishop, cannot.
#[cold]
fn holds_the_corner(position: &Position, bare: Color) -> bool {
    let (pawns, pieces) = (position.by_role(Role::Pawn), position.non_pawn_pieces(!bare));
    [File::A, File::H].into_iter().any(|file| {
        let corner = Square::from_coords(file, bare.relative_rank(Rank::First));
        let is_wrong = |bishop: Square| bishop.is_dark() != corner.is_dark();
        pawns.is_subset(file)
            && position.king(bare).distance(corner) <= 1
            && pieces == position.by_role(Role::Bishop)
            && pieces.into_iter().all(is_wrong)
    })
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::position;

    #[test]
    fn a_king_in_the_corner_draws_against_rooks_pawns_and_the_wrong_bishop() {
        for (fen, is_drawn) in [
            ("1k6/8/PK6/P7/8/8/8/2B5 w - -", true),
            ("8/8/3b4/8/8/5k1p/8/6K1 b - -", true),
            ("8/8/8/8/8/p1k5/8/K7 w - -", true),
            ("1k6/8/PK6/8/8/8/8/3B4 w - -", false), // the right bishop
            ("1k6/8/PK6/8/8/8/8/2N5 w - -", false), // a knight
            ("1k6/8/PK6/1P6/8/8/8/2B5 w - -", false), // a knight's pawn
            ("3k4/8/PK6/8/8/8/8/2B5 w - -", false), // the king is cut off
        ] {
            let value = against_bare_king(&position(fen), &Params::default());
            assert_eq!(value == Some(0), is_drawn, "{fen}");
        }
    }
}
