//! Static exchange evaluation (SEE): what a move gains once all captures on its square are over.

use shakmaty::{Bitboard, ByRole, Role, attacks};

use super::{Move, MoveKind, Position};

pub type PieceValues = ByRole<i32>;

impl Position {
    /// The material that a move wins before any reply.
    #[inline]
    pub fn immediate_gain(&self, mv: Move, values: &PieceValues) -> i32 {
        let captured = self.victim(mv).map_or(0, |role| *values.get(role));
        captured + mv.promotion().map_or(0, |role| values.get(role) - values.pawn)
    }

    /// Whether a move gains `threshold` or more if both sides then recapture with their cheapest
    /// piece for as long as it pays. X-rays count; pins do not.
    pub fn see(&self, mv: Move, threshold: i32, values: &PieceValues) -> bool {
        let mut surplus = self.immediate_gain(mv, values) - threshold;
        if surplus < 0 || mv.is(MoveKind::Castle) {
            return surplus >= 0;
        }
        surplus -= values.get(mv.promotion().unwrap_or(self.mover(mv).role()));
        if surplus >= 0 {
            return true;
        }

        let target = mv.to();
        let mut occupied = self.occupied().without(mv.from());
        if mv.is(MoveKind::EnPassant) {
            occupied.discard(super::pawn_pushes(!self.turn(), target.into()));
        }
        let mut attackers = self.attackers(target, occupied) & occupied;
        // The side that loses the exchange unless it captures now.
        let mut loser = !self.turn();
        while let Some((role, piece)) = self.cheapest(attackers & self.by_color(loser)) {
            if role == Role::King && attackers.intersects(self.by_color(!loser)) {
                break;
            }
            loser = !loser;
            surplus = -surplus - 1 - values.get(role);
            if surplus >= 0 || role == Role::King {
                break;
            }
            occupied ^= piece;
            attackers |= attacks::bishop_attacks(target, occupied) & self.diagonal_sliders()
                | attacks::rook_attacks(target, occupied) & self.straight_sliders();
            attackers &= occupied;
        }
        loser != self.turn()
    }

    #[inline(always)]
    fn cheapest(&self, pieces: Bitboard) -> Option<(Role, Bitboard)> {
        pieces.first()?;
        let role = Role::ALL.into_iter().find(|&role| pieces.intersects(self.by_role(role)))?;
        Some((role, (pieces & self.by_role(role)).isolate_first()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{position, uci};

    const VALUES: PieceValues =
        ByRole { pawn: 1, knight: 3, bishop: 3, rook: 5, queen: 9, king: 0 };

    #[test]
    fn exchanges_come_to_their_exact_value() {
        for (fen, mv, value) in [
            ("4k3/8/8/3p4/8/8/3R4/4K3 w - -", "d2d5", 1),
            ("4k3/8/4p3/3p4/8/8/3R4/4K3 w - -", "d2d5", -4),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", 1), // the rook behind counts
            ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", -4),
            ("8/8/4k3/3p4/8/8/3R4/3RK3 w - -", "d2d5", 1), // the king cannot retake
            ("8/8/4k3/3p4/8/8/3R4/4K3 w - -", "d2d5", -4),
            ("3rk3/8/8/3pP3/8/8/8/3RK3 w - d6", "e5d6", 1), // en passant opens the file
            ("r3k3/1P6/8/8/8/8/8/4K3 w - -", "b7b8q", -1),
            ("r3k3/1P6/8/8/8/8/8/4K3 w - -", "b7a8q", 13),
            ("4k3/8/4p3/8/8/2N5/8/4K3 w - -", "c3d5", -3),
        ] {
            let position = position(fen);
            let gains = |threshold| position.see(uci(&position, mv), threshold, &VALUES);
            assert!(gains(value) && !gains(value + 1), "{fen} {mv}");
        }
    }
}
