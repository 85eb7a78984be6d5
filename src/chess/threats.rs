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
    pub fn new(map: &AttackMap) -> Self {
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

    /// The opponent's threats. The map gives them, unless a line in it ends at the king.
    #[inline(always)]
    pub fn threats(&self, attacks: &Attacks) -> Threats {
        match self.in_check() {
            true => self.threats_by(!self.turn()),
            false => Threats::new(attacks.by(!self.turn())),
        }
    }

    /// Whether a piece of the mover's is attacked by a cheaper one.
    #[inline(always)]
    pub fn has_outranked_piece(&self, attacks: &Attacks) -> bool {
        let dangers = Threats::new(attacks.by(!self.turn())).outranking();
        let outranked = |role: Role| self.by_role(role) & dangers[role as usize - 1];
        let pieces = outranked(Role::Knight)
            | outranked(Role::Bishop)
            | outranked(Role::Rook)
            | outranked(Role::Queen);
        pieces.intersects(self.by_color(self.turn()))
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
