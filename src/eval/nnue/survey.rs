//! Finds the motifs on a board, afresh for each evaluation.

use super::motifs::{
    ARMY, BISHOP, CASTLING, CHECKS, ESCAPE, ESCORT, FORK, HUNT, KNIGHT, MOTIFS, Motif, PASSER, PIN,
    QUEEN, ROOK, SIEGE, THREAT,
};
use crate::chess::{
    AttackMap, Attacks, Bitboard, Color, Forks, Piece, Position, Rank, Role, Square, Threats,
    attacks, both_sides, fill_ahead, pawn_attacks, pawn_pushes,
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
        self.forks(ours, theirs);
        self.hunts(ours, theirs);
        self.escapes(ours, theirs);
        self.king_attack(ours, theirs);
        self.passers(ours, theirs);
        self.pins();
        self.army();
        self.castling();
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

    /// Where a knight, bishop or rook of `side` could go and not simply be lost.
    #[inline(always)]
    fn safe_squares(&self, side: Color, own: &AttackMap, enemy: &AttackMap) -> Bitboard {
        !(self.position.by_color(side) | enemy.by(Role::Pawn))
            & (!enemy.all | own.twice & !enemy.twice)
    }

    #[inline(always)]
    fn forks(&mut self, ours: &AttackMap, theirs: &AttackMap) {
        let Self { position, side, .. } = *self;
        let (enemies, empty) = (position.by_color(!side), !position.occupied());
        let weak = !theirs.all | ours.all & !theirs.twice & !theirs.by(Role::Pawn);
        let dear = position.straight_sliders() | position.by_role(Role::King);
        let knights = Forks::by_knight(enemies & (dear | weak & !position.by_role(Role::Knight)));
        let jumps = ours.by(Role::Knight) & self.safe_squares(side, ours, theirs);

        let steps = pawn_pushes(side, position.pieces(side, Role::Pawn)) & empty;
        let leaps = pawn_pushes(side, steps & side.relative_rank(Rank::Third)) & empty;
        let pushes = (steps | leaps) & !theirs.by(Role::Pawn) & (ours.all | !theirs.all);
        let pawns = Forks::by_pawn(side, enemies & !position.by_role(Role::Pawn));
        let pushed = usize::from(pushes.intersects(pawns.once))
            + usize::from(pushes.intersects(pawns.twice));
        self.note(&FORK, [(jumps & knights.twice).count(), (jumps & knights.once).count(), pushed]);
    }

    #[inline(always)]
    fn hunts(&mut self, ours: &AttackMap, theirs: &AttackMap) {
        let Self { position, side, .. } = *self;
        let (safe, reach) = (self.safe_squares(side, ours, theirs), theirs.by(Role::Queen));
        let hits = |role, squares: Bitboard| usize::from(squares.intersects(ours.by(role) & safe));
        for queen in position.pieces(!side, Role::Queen) {
            let [diagonal, straight] = attacks::lines_through(queen);
            let hunters = hits(Role::Knight, attacks::knight_attacks(queen))
                + 2 * hits(Role::Bishop, diagonal & reach)
                + 4 * hits(Role::Rook, straight & reach);
            let havens = reach & !position.by_color(!side) & !ours.all;
            self.note(&HUNT, [hunters, havens.count() / 2]);
        }
    }

    #[inline(always)]
    fn escapes(&mut self, ours: &AttackMap, theirs: &AttackMap) {
        let Self { position, side, .. } = *self;
        let outranking = Threats::new(ours).outranking();
        let in_danger = |role: Role| {
            position.pieces(!side, role) & (outranking[role as usize - 1] | ours.all & !theirs.all)
        };
        for square in in_danger(Role::Knight)
            | in_danger(Role::Bishop)
            | in_danger(Role::Rook)
            | in_danger(Role::Queen)
        {
            let role = Piece::index_or_empty(position.piece_at(square)) / 2;
            // The map of its role may hold a twin's moves too, but those are seldom on its lines.
            let [diagonal, straight] = attacks::lines_through(square);
            let lines = [attacks::knight_attacks(square), diagonal, straight, diagonal | straight];
            let moves = lines[role - 1] & theirs.by_role[role];
            let havens = moves & self.safe_squares(!side, theirs, ours) & !outranking[role];
            self.note(&ESCAPE, [role - 1, havens.count()]);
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

    #[inline(always)]
    fn castling(&mut self) {
        let Self { position, side, .. } = *self;
        let rooks = position.castling_rooks() & side.backrank();
        if let Some((first, last)) = rooks.first().zip(rooks.last()) {
            let king = position.king(side);
            self.note(&CASTLING, [(last > king).into(), (first < king).into()]);
        }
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
        assert_eq!(found.len(), 17);
    }

    #[test]
    fn motifs_tell_of_the_threats_that_a_move_could_make() {
        let movers = |fen| MotifList::new().find(&position(fen), &mut Attacks::default()).to_vec();
        for (fen, expected) in [
            // Nc7 forks king and rook, Nb6 attacks the rook and Nf6 checks.
            ("r3k3/8/8/3N4/8/8/8/4K3 w - -", FORK.input([1, 2, 0])),
            // e4 forks the knights, unless a pawn can take it.
            ("4k3/8/8/3n1n2/8/5P2/4P3/K7 w - -", FORK.input([0, 0, 2])),
            ("4k3/8/8/3n1p2/8/5P2/4P3/K7 w - -", FORK.input([0, 0, 0])),
            // Ra1 attacks the queen under the king's guard.
            ("q6k/8/8/8/8/8/1K6/1R6 w - -", HUNT.input([4, 3])),
            // The bishop can only take a guarded pawn or go to b8.
            ("8/b6k/1P6/2P5/8/8/8/K7 w - -", ESCAPE.input([1, 1])),
            ("r3k2r/8/8/8/8/8/8/R3K2R w Qk -", CASTLING.input([0, 1])),
            ("r3k2r/8/8/8/8/8/8/R3K2R b Qk -", CASTLING.input([1, 0])),
        ] {
            assert!(movers(fen).contains(&(expected as u16)), "{fen}");
        }
    }
}
