//! Mates in one, found without a search.

use shakmaty::{Bitboard, Role, Square};

use super::{Attacks, Move, MoveKind, Position, attacks};

impl Position {
    /// False if the attack maps rule a plain mate out, because no piece can give check.
    #[inline(always)]
    pub fn may_have_plain_mate(&self, attacks: &Attacks) -> bool {
        let ours = attacks.by(self.turn());
        let checking = self.checking_squares();
        let checks =
            (1..5).fold(Bitboard::EMPTY, |all, role| all | checking[role] & ours.by_role[role]);
        checks.intersects(!self.by_color(self.turn()))
    }

    /// Whether one of the mover's knights, bishops, rooks or queens can go and give mate. Mates by
    /// a pawn, by castling or by discovery alone are rare, and are not looked for.
    pub fn has_plain_mate(&self) -> bool {
        let (us, occupied, checking) = (self.turn(), self.occupied(), self.checking_squares());
        let can_mate = |role: Role, reach: fn(Square, Bitboard) -> Bitboard| {
            let checks = checking[role as usize - 1] & !self.by_color(us);
            self.pieces(us, role).into_iter().any(|from| {
                (reach(from, occupied) & checks).into_iter().any(|to| {
                    let mv = Move::new(from, to, MoveKind::Normal);
                    !self.leaves_flight(mv, role)
                        && self.is_legal(mv)
                        && self.play(mv).count_moves() == 0
                })
            })
        };
        can_mate(Role::Queen, attacks::queen_attacks)
            || can_mate(Role::Rook, attacks::rook_attacks)
            || can_mate(Role::Bishop, attacks::bishop_attacks)
            || can_mate(Role::Knight, |from, _| attacks::knight_attacks(from))
    }

    /// A move of any kind that mates.
    pub fn mate_in_one(&self) -> Option<Move> {
        let checking = self.checking_squares();
        let may_discover = checking[Role::Queen as usize - 1];
        self.legal_moves().into_iter().find(|&mv| {
            let may_check = checking[self.mover(mv).role_index()].contains(mv.to())
                || may_discover.contains(mv.from())
                || !mv.is(MoveKind::Normal);
            may_check && {
                let after = self.play(mv);
                after.in_check() && after.count_moves() == 0
            }
        })
    }

    /// Whether the opponent would have such a mate if the mover passed.
    pub fn faces_plain_mate(&self) -> bool {
        !self.in_check() && self.pass().has_plain_mate()
    }

    /// Whether the enemy king can step out of this check, which is quicker to see than a mate.
    #[inline]
    fn leaves_flight(&self, check: Move, role: Role) -> bool {
        let (us, king) = (self.turn(), self.king(!self.turn()));
        let occupied = (self.occupied() ^ king ^ check.from()).with(check.to());
        let covered = attacks::attacks(check.to(), role.of(us), occupied);
        let helpers = self.by_color(us) ^ check.from();
        let blocked = self.by_color(!us).without(check.to());
        let steps = attacks::king_attacks(king) & !(covered | blocked);
        steps.into_iter().any(|to| self.attackers(to, occupied).is_disjoint(helpers))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::random_positions;

    #[test]
    fn plain_mates_are_those_that_trying_every_move_finds() {
        let mut mates = 0;
        for position in random_positions(300) {
            let is_plain_mate = |mv: Move| {
                let after = position.play(mv);
                position.non_pawn_pieces(position.turn()).contains(mv.from())
                    && after.checkers().contains(mv.to())
                    && after.count_moves() == 0
            };
            let expected = position.legal_moves().into_iter().any(is_plain_mate);
            assert_eq!(position.has_plain_mate(), expected, "{}", position.fen());
            let is_mate = |mv| position.play(mv).in_check() && position.play(mv).count_moves() == 0;
            assert_eq!(
                position.mate_in_one(),
                position.legal_moves().into_iter().find(|&mv| is_mate(mv))
            );
            mates += usize::from(expected);
        }
        assert!(mates > 100);
    }
}
