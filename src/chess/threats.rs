//! The squares that a side attacks, by how cheap the attacker is.

use shakmaty::{Bitboard, Color, Role, attacks};

use super::{Position, pawn_attacks};

/// Each set includes those before it.
#[derive(Clone, Copy)]
pub struct Threats {
    pawns: Bitboard,
    minors: Bitboard,
    rooks: Bitboard,
    pub all: Bitboard,
}

impl Threats {
    /// For each role from the pawn up, where it would be attacked by a cheaper piece.
    #[inline(always)]
    pub fn outranking(&self) -> [Bitboard; 6] {
        let none = Bitboard::EMPTY;
        [none, self.pawns, self.pawns, self.minors, self.rooks, none]
    }
}

impl Position {
    /// The squares behind the other king count too, since it cannot flee there.
    #[inline]
    pub fn threats_by(&self, side: Color) -> Threats {
        let occupied = self.occupied() ^ self.pieces(!side, Role::King);
        let pawns = pawn_attacks(side, self.pieces(side, Role::Pawn));
        let mut all = pawns;
        for from in self.pieces(side, Role::Knight) {
            all |= attacks::knight_attacks(from);
        }
        for from in self.pieces(side, Role::Bishop) {
            all |= attacks::bishop_attacks(from, occupied);
        }
        let minors = all;
        for from in self.pieces(side, Role::Rook) {
            all |= attacks::rook_attacks(from, occupied);
        }
        let rooks = all;
        for from in self.pieces(side, Role::Queen) {
            all |= attacks::queen_attacks(from, occupied);
        }
        Threats { pawns, minors, rooks, all: all | attacks::king_attacks(self.king(side)) }
    }

    /// For each role from the pawn up, the squares from which the mover's piece would give check.
    #[inline]
    pub fn checking_squares(&self) -> [Bitboard; 6] {
        let king = self.king(!self.turn());
        let diagonal = attacks::bishop_attacks(king, self.occupied());
        let straight = attacks::rook_attacks(king, self.occupied());
        let pawn = attacks::pawn_attacks(!self.turn(), king);
        [
            pawn,
            attacks::knight_attacks(king),
            diagonal,
            straight,
            diagonal | straight,
            Bitboard::EMPTY,
        ]
    }
}
