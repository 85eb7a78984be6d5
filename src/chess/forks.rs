//! The squares from which a knight or a pawn would attack some targets, found for all at once.

use shakmaty::{Bitboard, Color};

use super::movegen::{beside, pawn_pushes};

/// The squares from which a piece would attack one of the targets, and two of them.
#[derive(Clone, Copy)]
pub struct Forks {
    pub once: Bitboard,
    pub twice: Bitboard,
}

impl Forks {
    #[inline(always)]
    pub fn by_knight(targets: Bitboard) -> Self {
        let (west, east) = beside(targets);
        let (near, far) = (Self::of(west, east), Self::of(beside(west).0, beside(east).1));
        near.shift(16).with(near.shift(-16)).with(far.shift(8)).with(far.shift(-8))
    }

    #[inline(always)]
    pub fn by_pawn(color: Color, targets: Bitboard) -> Self {
        let (west, east) = beside(pawn_pushes(!color, targets.without(color.backrank())));
        Self::of(west, east)
    }

    #[inline(always)]
    fn of(some: Bitboard, others: Bitboard) -> Self {
        Self { once: some | others, twice: some & others }
    }

    #[inline(always)]
    fn shift(self, offset: i32) -> Self {
        Self { once: self.once.shift(offset), twice: self.twice.shift(offset) }
    }

    #[inline(always)]
    fn with(self, other: Self) -> Self {
        let both = Self::of(self.once, other.once);
        Self { once: both.once, twice: both.twice | self.twice | other.twice }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::random_positions;
    use crate::chess::{Square, attacks};

    #[test]
    fn forks_agree_with_a_count_from_each_square() {
        for position in random_positions(3) {
            let (side, targets) = (position.turn(), position.by_color(!position.turn()));
            for square in Square::ALL {
                for (forks, reach) in [
                    (Forks::by_knight(targets), attacks::knight_attacks(square)),
                    (Forks::by_pawn(side, targets), attacks::pawn_attacks(side, square)),
                ] {
                    let hits = (reach & targets).count();
                    let found = [forks.once, forks.twice].map(|squares| squares.contains(square));
                    assert_eq!(found, [hits >= 1, hits >= 2], "{square} in {}", position.fen());
                }
            }
        }
    }
}
