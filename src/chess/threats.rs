//! The squares that a side attacks, by how cheap the attacker is.

use shakmaty::{Bitboard, Color, Role};

use super::{AttackMap, Attacks, Blockers, Position, attacks};

/// Each set includes those before it.
#[derive(Clone, Copy)]
pub struct Threats {
    pawns: Bitboard,
    minors: Bitboard,
    rooks: Bitboard,
    pub all: Bitboard,
}

impl Threats {
    #[inline(always)]
    fn new(map: &AttackMap) -> Self {
        let pawns = map.by(Role::Pawn);
        let minors = pawns | map.by(Role::Knight) | map.by(Role::Bishop);
        Self { pawns, minors, rooks: minors | map.by(Role::Rook), all: map.all }
    }

    /// For each role from the pawn up, where it would be attacked by a cheaper piece.
    #[inline(always)]
    pub fn outranking(&self) -> [Bitboard; 6] {
        let none = Bitboard::EMPTY;
        [none, self.pawns, self.pawns, self.minors, self.rooks, none]
    }
}

impl Position {
    /// The squares behind the other king count too, since it cannot flee there.
    pub fn threats_by(&self, side: Color) -> Threats {
        let blockers = Blockers([self.occupied() ^ self.pieces(!side, Role::King); 3]);
        Threats::new(&AttackMap::new(self, side, blockers, |_, _, _| {}))
    }

    /// The opponent's threats. The map gives them, unless a line in it ends at the king or runs
    /// through a queen.
    #[inline(always)]
    pub fn threats(&self, attacks: &Attacks) -> Threats {
        let theirs = attacks.by(!self.turn());
        let queens = self.pieces(!self.turn(), Role::Queen);
        if self.in_check() || queens.intersects(theirs.by(Role::Bishop) | theirs.by(Role::Rook)) {
            return self.threats_by(!self.turn());
        }
        Threats::new(theirs)
    }

    /// For each role from the pawn up, the squares from which the mover's piece would give check.
    #[inline(always)]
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
