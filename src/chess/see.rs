//! Static exchange evaluation (SEE): what a move gains once all captures on its square are over.

use shakmaty::{Bitboard, Color, Role};

use super::{Attacks, Move, MoveKind, Piece, Position, attacks};

/// What each piece counts for in an exchange. A king and an empty square count for nothing.
#[derive(Clone, Copy)]
pub struct PieceValues([i32; Piece::COUNT + 1]);

impl PieceValues {
    pub const fn new(pawn: i32, minor: i32, rook: i32, queen: i32) -> Self {
        Self([pawn, pawn, minor, minor, minor, minor, rook, rook, queen, queen, 0, 0, 0])
    }

    #[inline(always)]
    pub const fn of(&self, role: Role) -> i32 {
        self.0[Piece::new(Color::White, role) as usize]
    }

    #[inline(always)]
    fn of_piece(&self, piece: Option<Piece>) -> i32 {
        self.0[Piece::index_or_empty(piece)]
    }
}

impl Position {
    /// The material that a move wins before any reply.
    #[inline(always)]
    pub fn immediate_gain(&self, mv: Move, values: &PieceValues) -> i32 {
        if mv.is(MoveKind::Normal) {
            return values.of_piece(self.piece_at(mv.to()));
        }
        let captured = self.victim(mv).map_or(0, |role| values.of(role));
        captured + mv.promotion().map_or(0, |role| values.of(role) - values.of(Role::Pawn))
    }

    /// The search's form of [`Self::see`]. Most exchanges are decided by the first recapture, or by
    /// there being none, and the attack maps show that at a glance. In the others, pins count.
    #[inline(always)]
    pub fn see_in(
        &self,
        attacks: &Attacks,
        mv: Move,
        threshold: i32,
        values: &PieceValues,
    ) -> bool {
        let theirs = attacks.by(!self.turn());
        if mv.is(MoveKind::Normal) {
            let surplus = values.of_piece(self.piece_at(mv.to())) - threshold;
            let if_retaken = surplus - values.of_piece(self.piece_at(mv.from()));
            let loses_to =
                |role| theirs.by(role).contains(mv.to()) & (if_retaken + values.of(role) < 0);
            // A slider that attacks the mover may see the target once the mover has left.
            let is_safe = !theirs.all.contains(mv.to()) & !theirs.by_sliders().contains(mv.from());
            let fails = (surplus < 0) | loses_to(Role::Pawn) | loses_to(Role::Knight);
            if fails | is_safe | (if_retaken >= 0) {
                return !fails;
            }
        }
        self.exchange(mv, threshold, values, self.pinned_away_from(mv))
    }

    /// Whether a move gains `threshold` or more if both sides then recapture with their cheapest
    /// piece for as long as it pays. X-rays count; pins do not.
    pub fn see(&self, mv: Move, threshold: i32, values: &PieceValues) -> bool {
        self.exchange(mv, threshold, values, Bitboard::EMPTY)
    }

    /// The pieces of both sides that a pin keeps from the square to which `mv` goes.
    #[inline(always)]
    fn pinned_away_from(&self, mv: Move) -> Bitboard {
        let (us, occupied) = (self.turn(), self.occupied().without(mv.from()).with(mv.to()));
        let king = self.king(!us);
        let [diagonal, straight] = attacks::lines_through(king);
        let in_line = diagonal & self.diagonal_sliders() | straight & self.straight_sliders();
        let mut pinned = self.pinned() & !attacks::ray(self.king(us), mv.to());
        for slider in (in_line & self.by_color(us)).without(mv.from()) {
            let between = attacks::between(king, slider) & occupied;
            if !between.more_than_one() {
                pinned |= between & self.by_color(!us);
            }
        }
        pinned
    }

    /// The exchange, in which the `frozen` pieces take no part.
    fn exchange(&self, mv: Move, threshold: i32, values: &PieceValues, frozen: Bitboard) -> bool {
        let mut surplus = self.immediate_gain(mv, values) - threshold;
        if surplus < 0 || mv.is(MoveKind::Castle) {
            return surplus >= 0;
        }
        surplus -= values.of(mv.promotion().unwrap_or(self.mover(mv).role()));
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
        while let Some((role, piece)) = self.cheapest(attackers & self.by_color(loser) & !frozen) {
            if role == Role::King && attackers.intersects(self.by_color(!loser)) {
                break;
            }
            loser = !loser;
            surplus = -surplus - 1 - values.of(role);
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
    use crate::chess::testing::{position, random_positions, uci};

    const VALUES: PieceValues = PieceValues::new(1, 3, 5, 9);

    #[test]
    fn a_pinned_guard_is_no_guard() {
        let free = position("6k1/5r2/8/5p2/8/4N3/8/K7 w - -");
        let pinned = position("6k1/5r2/8/3B1p2/8/4N3/8/K7 w - -");
        for (position, mv, gains) in [(free, "e3f5", false), (pinned, "e3f5", true)] {
            assert_eq!(
                position.see_in(&Attacks::of(&position), uci(&position, mv), 1, &VALUES),
                gains
            );
        }
    }

    #[test]
    fn without_pins_the_attack_maps_change_no_answer() {
        for position in random_positions(30) {
            let attacks = Attacks::of(&position);
            let is_plain = |&mv: &Move| position.pinned_away_from(mv).is_empty();
            for mv in position.legal_moves().into_iter().filter(is_plain) {
                for threshold in -9..=9 {
                    assert_eq!(
                        position.see_in(&attacks, mv, threshold, &VALUES),
                        position.see(mv, threshold, &VALUES),
                        "{} {mv:?}",
                        position.fen()
                    );
                }
            }
        }
    }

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
