//! Legal move generation. Listing, counting and checking moves all run this one generator.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Color, File, Rank, Role, Square};

use super::{Attacks, Move, MoveKind, Position, Threats, attacks};

/// No side of sixteen pieces has this many moves, even if all but the king are queens.
pub const MAX_MOVES: usize = 320;

pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// Receives moves a whole set of destinations at a time, so that counting need not list them.
trait Sink {
    fn piece_moves(&mut self, from: Square, targets: Bitboard, kind: MoveKind);
    /// Pawn moves that all go `step` squares up the board's numbering.
    fn pawn_moves(&mut self, step: i32, targets: Bitboard, kind: MoveKind);
}

struct Each<F>(F);

impl<F: FnMut(Move)> Sink for Each<F> {
    #[inline(always)]
    fn piece_moves(&mut self, from: Square, targets: Bitboard, kind: MoveKind) {
        for to in targets {
            self.0(Move::new(from, to, kind));
        }
    }

    #[inline(always)]
    fn pawn_moves(&mut self, step: i32, targets: Bitboard, kind: MoveKind) {
        for to in targets {
            self.0(Move::new(Square::new((to as i32 - step) as u32 & 63), to, kind));
        }
    }
}

struct Count(usize);

impl Sink for Count {
    #[inline(always)]
    fn piece_moves(&mut self, _: Square, targets: Bitboard, _: MoveKind) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn pawn_moves(&mut self, _: i32, targets: Bitboard, _: MoveKind) {
        self.0 += targets.count();
    }
}

/// Which moves to generate.
#[derive(Clone, Copy)]
struct Scope {
    noisy: bool,
    quiet: bool,
    from: Bitboard,
    to: Bitboard,
    /// The squares that the opponent attacks, if they are known already.
    attacked: Option<Bitboard>,
}

impl Scope {
    const ALL: Self =
        Self { noisy: true, quiet: true, from: Bitboard::FULL, to: Bitboard::FULL, attacked: None };
}

/// The squares one step ahead of these pawns.
#[inline(always)]
pub fn pawn_pushes(color: Color, pawns: Bitboard) -> Bitboard {
    Bitboard(pawns.0.rotate_left(color.fold_wb(8, 56)))
}

/// The squares that these pawns attack.
#[inline(always)]
pub fn pawn_attacks(color: Color, pawns: Bitboard) -> Bitboard {
    let (west, east) = beside(pawn_pushes(color, pawns));
    west | east
}

/// These squares and all those ahead of them, as `side` sees it.
#[inline(always)]
pub fn fill_ahead(side: Color, squares: Bitboard) -> Bitboard {
    [8, 16, 32]
        .into_iter()
        .fold(squares, |filled, step| filled | filled.shift(side.fold_wb(step, -step)))
}

/// The squares to the west of these, and those to the east.
#[inline(always)]
pub(super) fn beside(squares: Bitboard) -> (Bitboard, Bitboard) {
    (squares.without(File::A).shift(-1), squares.without(File::H).shift(1))
}

impl Position {
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.generate(Scope::ALL, &mut Each(|mv| moves.push(mv)));
        moves
    }

    /// Visits the legal captures and promotions.
    #[inline(always)]
    pub fn for_each_noisy_move(&self, visit: impl FnMut(Move)) {
        self.generate(Scope { quiet: false, ..Scope::ALL }, &mut Each(visit));
    }

    /// The same, and quicker, since only those kinds of piece that attack something are tried.
    #[inline(always)]
    pub fn for_each_noisy_move_in(&self, attacks: &Attacks, visit: impl FnMut(Move)) {
        let (ours, theirs) = (attacks.by(self.turn()), attacks.by(!self.turn()));
        let (victims, mut from) = (self.by_color(!self.turn()), self.by_role(Role::Pawn));
        for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King] {
            from |=
                select_unpredictable(ours.by(role).intersects(victims), self.by_role(role), from);
        }
        // The map does not show the squares behind a king in check.
        let attacked = (!self.in_check()).then_some(theirs.all);
        self.generate(Scope { quiet: false, from, attacked, ..Scope::ALL }, &mut Each(visit));
    }

    /// Visits all the other legal moves. `threats` are the opponent's.
    #[inline(always)]
    pub fn for_each_quiet_move(&self, threats: &Threats, visit: impl FnMut(Move)) {
        self.generate(
            Scope { noisy: false, attacked: Some(threats.all), ..Scope::ALL },
            &mut Each(visit),
        );
    }

    #[inline(never)]
    pub fn count_moves(&self) -> usize {
        self.count_moves_inline()
    }

    #[inline(always)]
    pub(super) fn count_moves_inline(&self) -> usize {
        let mut count = Count(0);
        self.generate(Scope::ALL, &mut count);
        count.0
    }

    /// Whether a move from anywhere (a hash table, a file) can be played here.
    pub fn is_legal(&self, mv: Move) -> bool {
        let mut found = false;
        let scope = Scope { from: mv.from().into(), to: mv.to().into(), ..Scope::ALL };
        self.generate(scope, &mut Each(|legal| found |= legal == mv));
        found
    }

    #[inline(always)]
    fn generate(&self, scope: Scope, sink: &mut impl Sink) {
        let (king, occupied) = (self.king(self.turn()), self.occupied());
        let only_if = |wanted, squares| if wanted { squares } else { Bitboard::EMPTY };
        let wanted =
            only_if(scope.noisy, self.by_color(!self.turn())) | only_if(scope.quiet, !occupied);
        if scope.from.contains(king) {
            self.generate_king_moves(scope, wanted & scope.to, sink);
        }
        if self.checkers().more_than_one() {
            return;
        }
        // A check is met by taking the checker or by stepping in its way.
        let allowed = match self.checkers().first() {
            Some(checker) => scope.to & attacks::between(king, checker).with(checker),
            None => scope.to,
        };
        let movers = self.by_color(self.turn()) & scope.from;
        let (free, pinned) = (movers & !self.pinned(), movers & self.pinned());
        let targets = wanted & allowed;

        let pawns = self.by_role(Role::Pawn);
        if (movers & pawns).any() {
            self.generate_pawn_moves(scope, free & pawns, allowed, sink);
            self.generate_en_passant(scope, sink);
        }
        for from in free & self.by_role(Role::Knight) {
            sink.piece_moves(from, attacks::knight_attacks(from) & targets, MoveKind::Normal);
        }
        for from in free & self.diagonal_sliders() {
            sink.piece_moves(
                from,
                attacks::bishop_attacks(from, occupied) & targets,
                MoveKind::Normal,
            );
        }
        for from in free & self.straight_sliders() {
            sink.piece_moves(
                from,
                attacks::rook_attacks(from, occupied) & targets,
                MoveKind::Normal,
            );
        }
        for from in pinned {
            let line = attacks::ray(king, from);
            match self.piece_at(from).map(|piece| piece.role()) {
                Some(Role::Pawn) => {
                    self.generate_pawn_moves(scope, from.into(), allowed & line, sink)
                }
                Some(role) => {
                    let reach = attacks::attacks(from, role.of(self.turn()), occupied);
                    sink.piece_moves(from, reach & targets & line, MoveKind::Normal);
                }
                None => {}
            }
        }
    }

    #[inline(always)]
    fn generate_pawn_moves(
        &self,
        scope: Scope,
        pawns: Bitboard,
        allowed: Bitboard,
        sink: &mut impl Sink,
    ) {
        let (us, empty) = (self.turn(), !self.occupied());
        let up = us.fold_wb(8, -8);
        let ahead = pawn_pushes(us, pawns);
        let pushed = ahead & empty;
        if scope.quiet {
            let twice = pawn_pushes(us, pushed & us.relative_rank(Rank::Third)) & empty;
            sink.pawn_moves(up, pushed & allowed & !Bitboard::BACKRANKS, MoveKind::Normal);
            sink.pawn_moves(2 * up, twice & allowed, MoveKind::Normal);
        }
        if scope.noisy {
            let (west, east) = beside(ahead);
            let victims = self.by_color(!us) & allowed;
            sink.pawn_moves(up - 1, west & victims & !Bitboard::BACKRANKS, MoveKind::Normal);
            sink.pawn_moves(up + 1, east & victims & !Bitboard::BACKRANKS, MoveKind::Normal);
            if ahead.intersects(Bitboard::BACKRANKS) {
                for (step, targets) in
                    [(up, pushed & allowed), (up - 1, west & victims), (up + 1, east & victims)]
                {
                    for kind in MoveKind::PROMOTIONS {
                        sink.pawn_moves(step, targets & Bitboard::BACKRANKS, kind);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn generate_en_passant(&self, scope: Scope, sink: &mut impl Sink) {
        if let Some(to) = self.en_passant().filter(|_| scope.noisy) {
            for from in self.en_passant_capturers(to) & scope.from {
                sink.piece_moves(from, scope.to & to, MoveKind::EnPassant);
            }
        }
    }

    /// The pawns that may legally take en passant on `to`. Two pawns leave one rank at once, which
    /// pins cannot describe, so each capture is tried out.
    #[inline]
    pub(super) fn en_passant_capturers(&self, to: Square) -> Bitboard {
        let us = self.turn();
        let victim = pawn_pushes(!us, to.into());
        let is_safe = |&from: &Square| {
            let occupied = self.occupied() ^ from ^ to ^ victim;
            !self.attackers(self.king(us), occupied).intersects(self.by_color(!us) ^ victim)
        };
        let candidates = attacks::pawn_attacks(!us, to) & self.pieces(us, Role::Pawn);
        candidates.into_iter().filter(is_safe).collect()
    }

    #[inline(always)]
    fn generate_king_moves(&self, scope: Scope, targets: Bitboard, sink: &mut impl Sink) {
        let king = self.king(self.turn());
        let steps = attacks::king_attacks(king) & targets;
        let without_king = self.occupied() ^ king;
        let mut safe = steps & !scope.attacked.unwrap_or_default();
        if scope.attacked.is_none() {
            for to in steps {
                safe.set(to, !self.is_attacked(to, without_king));
            }
        }
        sink.piece_moves(king, safe, MoveKind::Normal);

        if scope.quiet && !self.in_check() {
            for rook in self.castling_rooks() & self.by_color(self.turn()) & scope.to {
                if self.can_castle(king, rook) {
                    sink.piece_moves(king, rook.into(), MoveKind::Castle);
                }
            }
        }
    }

    #[inline]
    fn can_castle(&self, king: Square, rook: Square) -> bool {
        let (king_to, rook_to) = Move::new(king, rook, MoveKind::Castle).castling_squares();
        let king_path = attacks::between(king, king_to).with(king_to);
        let rook_path = attacks::between(rook, rook_to).with(rook_to);
        // In Chess960 the rook itself may be all that shields the king's destination.
        let others = self.occupied() ^ king ^ rook;
        !others.intersects(king_path | rook_path)
            && !king_path.into_iter().any(|square| self.is_attacked(square, others))
    }

    #[inline(always)]
    fn is_attacked(&self, square: Square, occupied: Bitboard) -> bool {
        self.attackers(square, occupied).intersects(self.by_color(!self.turn()))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use shakmaty::{CastlingMode, EnPassantMode, Position as _};

    use super::*;
    use crate::chess::testing::random_games;

    #[test]
    fn random_games_agree_with_shakmaty() {
        for (start, moves) in random_games(200) {
            let (mut ours, mut oracle) = (start.clone(), start.to_shakmaty());
            for mv in moves {
                let listed: HashSet<_> =
                    ours.legal_moves().iter().map(|mv| mv.uci(CastlingMode::Chess960)).collect();
                let wanted: HashSet<_> = oracle
                    .legal_moves()
                    .iter()
                    .map(|mv| mv.to_uci(CastlingMode::Chess960))
                    .collect();
                assert_eq!(listed, wanted, "{}", ours.fen());
                assert_eq!(ours.count_moves(), wanted.len());

                oracle.play_unchecked(mv.uci(CastlingMode::Chess960).to_move(&oracle).unwrap());
                ours = ours.play(mv);
                let setup = oracle.to_setup(EnPassantMode::Legal);
                assert_eq!(ours.to_setup(), setup);
                assert_eq!(ours.is_dead(), oracle.is_insufficient_material(), "{}", ours.fen());

                let keys = |p: &Position| {
                    (p.key(), p.pawn_key(), Color::ALL.map(|side| p.non_pawn_key(side)))
                };
                assert_eq!(keys(&ours), keys(&Position::from_legal_setup(&setup)));
            }
        }
    }

    #[test]
    fn noisy_and_quiet_moves_split_the_legal_ones() {
        for position in crate::chess::testing::random_positions(50) {
            let (mut noisy, mut quiet) = (Vec::new(), Vec::new());
            let attacks = Attacks::of(&position);
            position.for_each_noisy_move_in(&attacks, |mv| noisy.push(mv));
            position.for_each_quiet_move(&position.threats(&attacks), |mv| quiet.push(mv));
            let split: (Vec<_>, Vec<_>) =
                position.legal_moves().into_iter().partition(|&mv| position.is_noisy(mv));
            let set = |moves: &[Move]| (moves.len(), moves.iter().copied().collect::<HashSet<_>>());
            assert_eq!((set(&noisy), set(&quiet)), (set(&split.0), set(&split.1)));
        }
    }

    #[test]
    fn of_all_bit_patterns_only_the_legal_moves_pass() {
        for position in crate::chess::testing::random_positions(4).step_by(23) {
            let passed: HashSet<_> = (0..=u16::MAX)
                .filter_map(Move::from_bits)
                .filter(|&mv| position.is_legal(mv))
                .collect();
            assert_eq!(passed, position.legal_moves().into_iter().collect());
        }
    }
}
