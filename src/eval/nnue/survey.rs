//! Finds the motifs on a board, afresh for each evaluation.

use super::motifs::{
    ARMY, BISHOP, CHECKS, ESCORT, KNIGHT, MOTIFS, Motif, PASSER, PIN, QUEEN, ROOK, SIEGE, THREAT,
};
use crate::chess::{
    AttackMap, Attacks, Bitboard, Color, Piece, Position, Role, Square, attacks, both_sides,
    fill_ahead, pawn_attacks, pawn_pushes,
};

/// The inputs of the motifs on a board.
pub struct MotifList {
    /// No board of 32 pieces has as many motifs.
    inputs: [u16; 256],
}

impl MotifList {
    pub fn new() -> Self {
        Self { inputs: [0; _] }
    }

    /// Lists the motifs of a position, and leaves its maps in `attacks`. The sides take turns in a
    /// loop, since a copy of the code for each would crowd the search out of the instruction cache.
    #[inline(always)]
    pub fn find(&mut self, position: &Position, attacks: &mut Attacks) -> &[u16] {
        let Self { inputs, .. } = self;
        let mut survey = Survey { position, side: Color::White, inputs, count: 0 };
        attacks.find(
            position,
            #[inline(always)]
            |side, role, square, squares| {
                survey.side = side;
                survey.mobility(role, square, squares);
            },
        );
        for side in both_sides() {
            survey.side = side;
            survey.relations(attacks.by(side), attacks.by(!side));
        }
        let count = survey.count;
        self.first(count)
    }

    /// So many of the motifs that were found last.
    #[inline(always)]
    pub fn first(&self, count: u8) -> &[u16] {
        &self.inputs[..count.into()]
    }
}

/// One side's look at the board.
struct Survey<'a> {
    position: &'a Position,
    side: Color,
    inputs: &'a mut [u16; 256],
    count: u8,
}

impl Survey<'_> {
    #[inline(always)]
    fn note<const N: usize>(&mut self, motif: &Motif<N>, counts: [usize; N]) {
        let first = usize::from(self.side != self.position.turn()) * (MOTIFS / 2);
        self.inputs[usize::from(self.count)] = (first + motif.input(counts)) as u16;
        self.count = self.count.wrapping_add(1);
    }

    /// Notes what a piece does, which attacks these squares.
    #[inline(always)]
    fn mobility(&mut self, role: Role, square: Square, squares: Bitboard) {
        let Self { position, side, .. } = *self;
        let pawns = position.pieces(side, Role::Pawn);
        let barred = pawn_attacks(!side, position.pieces(!side, Role::Pawn));
        let moves = (squares & !(barred | pawns | position.pieces(side, Role::King))).count();
        let aims = (squares & attacks::king_attacks(position.king(!side))).count();
        match role {
            Role::Knight => {
                let settled = !fill_ahead(!side, barred).contains(square);
                self.note(&KNIGHT, [moves, aims, settled.into()]);
            }
            Role::Bishop => {
                let shade =
                    if square.is_dark() { Bitboard::DARK_SQUARES } else { Bitboard::LIGHT_SQUARES };
                self.note(&BISHOP, [moves, aims, (pawns & shade).count() / 2]);
            }
            Role::Rook => {
                let clear_of = |pawns: Bitboard| usize::from(pawns.is_disjoint(square.file()));
                let openness = clear_of(pawns) + clear_of(position.by_role(Role::Pawn));
                self.note(&ROOK, [moves, aims, openness]);
            }
            _ => self.note(&QUEEN, [moves / 2, aims]),
        }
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
        // The role of each square's cheapest attacker, in binary digits.
        let [pawn, knight, bishop, rook, queen, _] = ours.by_role;
        let beyond_rooks = !(pawn | knight | bishop | rook);
        let dearer = [
            !pawn & (knight | !bishop & (rook | !queen)),
            !(pawn | knight) & (bishop | rook),
            beyond_rooks,
        ];
        // A pawn that a pawn guards has little to fear from pieces.
        let safe_pawns =
            position.by_role(Role::Pawn) & theirs.by(Role::Pawn) & !ours.by(Role::Pawn);
        for square in
            ours.all & position.by_color(!side) & !position.by_role(Role::King) & !safe_pawns
        {
            let on = |squares: Bitboard| usize::from(squares.contains(square));
            let victim = Piece::index_or_empty(position.piece_at(square)) / 2;
            let cheapest = on(dearer[0]) + 2 * on(dearer[1]) + 4 * on(dearer[2]);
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
            let [diagonal, straight] = attacks::lines_through(target);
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
        let found = MotifList::new().find(&position, &mut Attacks::default()).to_vec();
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
            assert!(found.contains(&(expected as u16)), "{expected} in {found:?}");
        }
        assert_eq!(found.len(), 14);
    }
}
