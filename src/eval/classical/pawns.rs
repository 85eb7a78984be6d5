//! Pawn structure and passed pawns.

use super::Tally;
use crate::chess::{
    AttackMap, Bitboard, Color, Position, Role, Square, fill_ahead, pawn_attacks, pawn_pushes,
};
use crate::params::term;

/// The squares that a side's pawns attack now or could after advancing.
#[inline(always)]
pub fn attack_span(position: &Position, side: Color) -> Bitboard {
    fill_ahead(side, pawn_attacks(side, position.pieces(side, Role::Pawn)))
}

#[inline(always)]
pub fn count_structure(
    position: &Position,
    side: Color,
    enemy: &AttackMap,
    tally: &mut impl Tally,
) {
    let (ours, theirs) = (position.pieces(side, Role::Pawn), position.pieces(!side, Role::Pawn));
    let rank = |pawn: Square| side.relative_rank(pawn.rank()) as usize;
    let span = attack_span(position, side);
    let behind_own = fill_ahead(!side, pawn_pushes(!side, ours));
    let isolated = ours & !fill_ahead(!side, span);
    let stuck = pawn_pushes(!side, enemy.by(Role::Pawn) & !span & !Bitboard::BACKRANKS);
    tally.add(side, term::DOUBLED_PAWN.at(0), (ours & behind_own).count());
    tally.add(side, term::ISOLATED_PAWN.at(0), isolated.count());
    tally.add(side, term::BACKWARD_PAWN.at(0), (ours & stuck & !isolated).count());

    let defended = pawn_attacks(side, ours);
    for pawn in ours & defended {
        tally.add(side, term::DEFENDED_PAWN.at(rank(pawn)), 1);
    }
    for pawn in ours & pawn_pushes(!side, defended) {
        tally.add(side, term::PHALANX_PAWN.at(rank(pawn)), 1);
    }
    for pawn in ours & !(behind_own | fill_ahead(!side, theirs) | attack_span(position, !side)) {
        count_passer(position, side, pawn, enemy, tally);
    }
}

#[inline(always)]
fn count_passer(
    position: &Position,
    side: Color,
    pawn: Square,
    enemy: &AttackMap,
    tally: &mut impl Tally,
) {
    let rank = side.relative_rank(pawn.rank()) as usize;
    let step = pawn_pushes(side, pawn.into());
    let (path, next) = (fill_ahead(side, step), step.first().unwrap_or(pawn));
    tally.add(side, term::PASSED_PAWN.at(rank), 1);
    tally.add(side, term::BLOCKED_PASSER.at(rank), step.intersects(position.occupied()).into());
    tally.add(
        side,
        term::FREE_PASSER.at(rank),
        path.is_disjoint(position.by_color(!side) | enemy.all).into(),
    );
    tally.add(side, term::PASSER_OWN_KING.at(rank), position.king(side).distance(next) as usize);
    tally.add(side, term::PASSER_ENEMY_KING.at(rank), position.king(!side).distance(next) as usize);

    if position.non_pawn_pieces(!side).is_empty() {
        let goal = Square::from_coords(pawn.file(), (!side).backrank());
        let head_start = usize::from(position.turn() != side);
        let escapes = position.king(!side).distance(goal) as usize > (7 - rank).min(5) + head_start;
        tally.add(side, term::UNSTOPPABLE_PASSER.at(0), escapes.into());
    }
}
