//! Finds the motifs on a board, afresh for each evaluation.

use super::motifs::{
    ARMY, BISHOP, CHECKS, ESCORT, KNIGHT, MOTIFS, Motif, PASSER, PIN, QUEEN, ROOK, SIEGE, THREAT,
};
use crate::chess::{
    AttackMap, Bitboard, Color, Position, Role, Square, attacks, fill_ahead, pawn_attacks,
    pawn_pushes,
};

/// One side's look at the board.
struct Survey<'a, Visit> {
    position: &'a Position,
    side: Color,
    visit: &'a mut Visit,
}

/// Visits the input of each motif on the board.
#[inline(always)]
pub fn for_each_motif(position: &Position, mut visit: impl FnMut(usize)) {
    let white = Survey { position, side: Color::White, visit: &mut visit }.mobility();
    let black = Survey { position, side: Color::Black, visit: &mut visit }.mobility();
    Survey { position, side: Color::White, visit: &mut visit }.relations(&white, &black);
    Survey { position, side: Color::Black, visit: &mut visit }.relations(&black, &white);
}

impl<Visit: FnMut(usize)> Survey<'_, Visit> {
    #[inline(always)]
    fn note<const N: usize>(&mut self, motif: &Motif<N>, counts: [usize; N]) {
        let first = if self.side == self.position.turn() { 0 } else { MOTIFS / 2 };
        (self.visit)(first + motif.input(counts));
    }

    /// Notes what each piece does, and gathers the squares attacked on the way.
    #[inline(always)]
    fn mobility(&mut self) -> AttackMap {
        let Self { position, side, .. } = *self;
        let (pawns, occupied) = (position.pieces(side, Role::Pawn), position.occupied());
        let mut map = AttackMap::default();
        map.add(Role::Pawn, pawn_attacks(side, pawns));
        map.add(Role::King, attacks::king_attacks(position.king(side)));

        let barred = pawn_attacks(!side, position.pieces(!side, Role::Pawn));
        let safe = !(barred | pawns | position.king(side));
        let by_king = attacks::king_attacks(position.king(!side));
        let mut reach = |role, squares: Bitboard| {
            map.add(role, squares);
            ((squares & safe).count(), (squares & by_king).count())
        };
        for square in position.pieces(side, Role::Knight) {
            let (moves, aims) = reach(Role::Knight, attacks::knight_attacks(square));
            let settled = !fill_ahead(!side, barred).contains(square);
            self.note(&KNIGHT, [moves, aims, settled.into()]);
        }
        // A piece is not shut in by its own queen, nor a rook by its twin: they form a battery.
        let blockers = occupied ^ position.pieces(side, Role::Queen);
        for square in position.pieces(side, Role::Bishop) {
            let (moves, aims) = reach(Role::Bishop, attacks::bishop_attacks(square, blockers));
            let shade =
                if square.is_dark() { Bitboard::DARK_SQUARES } else { Bitboard::LIGHT_SQUARES };
            self.note(&BISHOP, [moves, aims, (pawns & shade).count() / 2]);
        }
        let rooks = position.pieces(side, Role::Rook);
        for square in rooks {
            let (moves, aims) = reach(Role::Rook, attacks::rook_attacks(square, blockers ^ rooks));
            let clear_of = |pawns: Bitboard| usize::from(pawns.is_disjoint(square.file()));
            self.note(
                &ROOK,
                [moves, aims, clear_of(pawns) + clear_of(position.by_role(Role::Pawn))],
            );
        }
        for square in position.pieces(side, Role::Queen) {
            let (moves, aims) = reach(Role::Queen, attacks::queen_attacks(square, occupied));
            self.note(&QUEEN, [moves / 2, aims]);
        }
        map
    }

    /// Notes all the other motifs, once it is known what both sides attack.
    #[inline(always)]
    fn relations(&mut self, ours: &AttackMap, theirs: &AttackMap) {
        self.threats(ours, theirs);
        self.king_attack(ours, theirs);
        self.passers(ours, theirs);
        self.pins();
        self.army();
    }

    #[inline(always)]
    fn threats(&mut self, ours: &AttackMap, theirs: &AttackMap) {
        let Self { position, side, .. } = *self;
        let firm = theirs.twice | theirs.by(Role::Pawn);
        // A pawn that a pawn guards has little to fear from pieces.
        let safe_pawns =
            position.by_role(Role::Pawn) & theirs.by(Role::Pawn) & !ours.by(Role::Pawn);
        for square in
            ours.all & position.by_color(!side) & !position.by_role(Role::King) & !safe_pawns
        {
            let on = |squares: Bitboard| usize::from(squares.contains(square));
            let victim = position.piece_at(square).map_or(0, |piece| piece.role_index());
            let attackers =
                ours.by_role.iter().rev().fold(0, |set, &squares| 2 * set + on(squares));
            let cheapest = attackers.trailing_zeros() as usize;
            self.note(&THREAT, [victim, cheapest, on(ours.twice), on(theirs.all) + on(firm)]);
        }
    }

    #[inline(always)]
    fn king_attack(&mut self, ours: &AttackMap, theirs: &AttackMap) {
        let Self { position, side, .. } = *self;
        let (king, occupied, by_king) =
            (position.king(!side), position.occupied(), theirs.by(Role::King));
        let weak = by_king & !theirs.twice;
        let safe = !position.by_color(side) & (!theirs.all | weak & ours.twice);
        let check = |role, squares: Bitboard| usize::from(squares.intersects(ours.by(role) & safe));
        let (diagonal, straight) =
            (attacks::bishop_attacks(king, occupied), attacks::rook_attacks(king, occupied));
        let checks = check(Role::Knight, attacks::knight_attacks(king))
            + 2 * check(Role::Bishop, diagonal)
            + 4 * check(Role::Rook, straight)
            + 8 * check(Role::Queen, diagonal | straight);
        self.note(&CHECKS, [checks, (by_king & !ours.all & !position.by_color(!side)).count()]);

        let has_queen = position.pieces(side, Role::Queen).any();
        let attacked = by_king & ours.all;
        self.note(&SIEGE, [has_queen.into(), attacked.count(), (attacked & weak).count()]);
    }

    #[inline(always)]
    fn passers(&mut self, ours: &AttackMap, theirs: &AttackMap) {
        let Self { position, side, .. } = *self;
        let pawns = position.pieces(side, Role::Pawn);
        let stoppers = pawn_pushes(!side, position.by_role(Role::Pawn)) | theirs.by(Role::Pawn);
        for pawn in pawns & !fill_ahead(!side, stoppers) {
            self.passer(pawn, ours, theirs);
        }
    }

    #[inline(always)]
    fn passer(&mut self, pawn: Square, ours: &AttackMap, theirs: &AttackMap) {
        let Self { position, side, .. } = *self;
        let (rank, step) =
            (side.relative_rank(pawn.rank()) as usize - 1, pawn_pushes(side, pawn.into()));
        let obstacles = position.occupied() | theirs.all & !ours.all;
        let clear = usize::from(step.is_disjoint(position.occupied()))
            + usize::from(step.is_disjoint(obstacles))
            + usize::from(fill_ahead(side, step).is_disjoint(obstacles));
        self.note(&PASSER, [rank, clear, ours.all.contains(pawn).into()]);

        let next = step.first().unwrap_or(pawn);
        // `Square::distance` is not inlined.
        let distance = |side| {
            let king = position.king(side);
            king.file().distance(next.file()).max(king.rank().distance(next.rank())) as usize
        };
        self.note(&ESCORT, [rank, distance(side).saturating_sub(1), distance(!side)]);
    }

    #[inline(always)]
    fn pins(&mut self) {
        let Self { position, side, .. } = *self;
        let (king, queens) = (position.king(!side), position.by_role(Role::Queen));
        for target in position.pieces(!side, Role::Queen).with(king) {
            let diagonal = attacks::bishop_attacks(target, Bitboard::EMPTY);
            let straight = attacks::rook_attacks(target, Bitboard::EMPTY);
            let in_line =
                diagonal & position.diagonal_sliders() | straight & position.straight_sliders();
            for slider in in_line & position.by_color(side) {
                let between = attacks::between(target, slider) & position.occupied();
                if let Some(piece) = between.single_square().and_then(|at| position.piece_at(at)) {
                    let [enemy, to_king, by_queen] =
                        [piece.color() != side, target == king, queens.contains(slider)]
                            .map(usize::from);
                    self.note(&PIN, [piece.role_index(), enemy, to_king, by_queen]);
                }
            }
        }
    }

    #[inline(always)]
    fn army(&mut self) {
        let Self { position, side, .. } = *self;
        let count = |role| position.pieces(side, role).count();
        let bishops = position.by_role(Role::Bishop);
        let opposite = (bishops.count() == 2)
            & (count(Role::Bishop) == 1)
            & ((bishops & Bitboard::DARK_SQUARES).count() == 1);
        let minors = count(Role::Knight) + count(Role::Bishop);
        self.note(
            &ARMY,
            [count(Role::Queen), count(Role::Rook), minors, count(Role::Pawn), opposite.into()],
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::position;

    #[test]
    fn motifs_are_found_for_the_side_that_has_them() {
        // White's bishop pins a knight that a pawn attacks too, and that only the king guards.
        let position = position("8/3k4/2n5/1B1P4/8/8/7p/K7 b - -");
        let mut found = Vec::new();
        for_each_motif(&position, |input| found.push(input));
        let white = |input| MOTIFS / 2 + input;
        for expected in [
            white(PIN.input([1, 1, 1, 0])),
            white(THREAT.input([1, 0, 1, 1])),
            white(BISHOP.input([7, 1, 0])),
            white(PASSER.input([3, 1, 0])),
            white(ARMY.input([0, 0, 1, 1, 0])),
            KNIGHT.input([8, 0, 0]),
            PASSER.input([5, 3, 0]),
            ESCORT.input([5, 5, 7]),
        ] {
            assert!(found.contains(&expected), "{expected} in {found:?}");
        }
        assert_eq!(found.len(), 14);
    }
}
