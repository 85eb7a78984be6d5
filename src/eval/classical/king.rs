//! King safety: the pawns in front of a king, and the pieces aimed at it.

use super::Tally;
use super::pieces::Activity;
use crate::chess::{Bitboard, ByColor, Color, File, Position, Role, attacks, fill_ahead};
use crate::params::term;

#[inline(always)]
pub fn count_shelter(position: &Position, side: Color, tally: &mut impl Tally) {
    let king = position.king(side);
    let ahead = fill_ahead(side, king.rank().into());
    let ranks_to_nearest = |pawns: Bitboard| {
        side.fold_wb(pawns.first(), pawns.last())
            .map_or(usize::MAX, |pawn| pawn.rank().distance(king.rank()) as usize)
    };
    let middle = king.file().clamp(File::B, File::G) as usize;
    for &file in &File::ALL[middle - 1..=middle + 1] {
        let pawns = |owner| position.pieces(owner, Role::Pawn) & ahead & file;
        tally.add(side, term::KING_SHELTER.at(ranks_to_nearest(pawns(side))), 1);
        tally.add(side, term::KING_STORM.at(ranks_to_nearest(pawns(!side))), 1);
    }
}

/// Counts the attack by `side` on the other king.
#[inline(always)]
pub fn count_attack(
    position: &Position,
    side: Color,
    activity: &ByColor<Activity>,
    tally: &mut impl Tally,
) {
    let (ours, theirs, king) =
        (&activity[side].attacks, &activity[!side].attacks, position.king(!side));
    let weak = theirs.by(Role::King) & !theirs.twice;
    if position.pieces(side, Role::Queen).any() {
        tally.add(side, term::KING_ATTACKERS.at(activity[side].king_attackers), 1);
        tally.add(side, term::KING_WEAK_SQUARES.at((weak & ours.all).count()), 1);
    }
    let safe = !position.by_color(side) & (!theirs.all | weak & ours.twice);
    for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
        let checks = attacks::attacks(king, role.of(side), position.occupied()) & ours.by(role);
        tally.add(side, term::SAFE_CHECK.at(role as usize - 1), checks.intersects(safe).into());
    }
}
