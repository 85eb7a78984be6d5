//! What the policy sees of a position and of each move: lists of rows in its table of weights.
//! Squares are turned so that the mover plays up the board.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::safety::Safety;
use super::situation::DIALS;
use super::threats::VALUES;
use crate::chess::{
    Bitboard, Color, File, Move, MoveKind, Piece, Position, Recent, Role, Square, attacks,
};

pub type Row = u16;
/// Room for a row for every piece, in each of the features that list pieces.
pub type Rows = ArrayVec<Row, 160>;

/// One of a feature's values, and how many there are.
type Value = (usize, usize);

/// Gives each feature the rows after those of the one before it.
macro_rules! features {
    ($start:expr; $end:ident) => { pub const $end: usize = $start; };
    ($start:expr; $name:ident = $rows:expr; $($rest:tt)*) => {
        const $name: Range<usize> = $start..$start + $rows;
        features!($name.end; $($rest)*);
    };
}

/// These rows count in proportion to the dials of a `Situation`.
pub const DIAL_ROWS: [usize; DIALS] =
    [0, LATER_DIALS.start, LATER_DIALS.start + 1, LATER_DIALS.start + 2];

features! { 1;
    STAGE = 6 * 5;
    PIECE = 12 * 64;
    PIECE_KIND = 12 * 2;
    LOOSE_PIECE = 2 * 64;
    JUST_MOVED = 2 * 6 * 64;
    CASTLING = 2 * 2 * 2 * 2;
    LATER_DIALS = DIALS - 1;
    POSITION_ROWS
}

features! { 0;
    DESTINATION = 6 * 64;
    ORIGIN = 6 * 64;
    STEP = 6 * 15 * 8;
    FROM_THEIR_KING = 6 * 15 * 8;
    FROM_OUR_KING = 6 * 8 * 8;
    FROM_LAST_MOVE = 2 * 15 * 8;
    AFTER_LAST_MOVE = 8 * 2 * 2 * 3;
    AFTER_OWN_MOVE = 8 * 8 * 3;
    GAIN = 6 * 9 * 5;
    TRADE = 9 * 5 * 5;
    CHECK = 6 * 5 * 2 * 2;
    RESCUE = 5 * 5 * 2 * 2;
    ANSWER = 5 * 5 * 2;
    ATTACK = 5 * 5 * 2 * 2;
    KING_PRESSURE = 2 * 5 * 5;
    FILE = 2 * 6 * 2 * 2 * 2 * 2;
    MOBILITY = 6 * 6 * 6;
    TOUCHES = 2 * 6 * 12 * 3;
    TOUCHED_BY = 2 * 6 * 12 * 2;
    LINES_UP = 6 * 12 * 12;
    NEIGHBOUR = 2 * 6 * 12 * 3 * 2;
    FURTHER_PAWN = 6 * 2 * 5 * 3;
    MOVE_ROWS
}

/// The row for a combination of values.
#[inline(always)]
fn row<const N: usize>(rows: Range<usize>, values: [Value; N]) -> Row {
    debug_assert_eq!(values.iter().map(|(_, count)| count).product::<usize>(), rows.len());
    (rows.start + values.into_iter().fold(0, |offset, (value, count)| offset * count + value))
        as Row
}

fn flag(set: bool) -> Value {
    (set.into(), 2)
}

fn at_most(value: usize, most: usize) -> Value {
    (value.min(most), most + 1)
}

/// The dearest of these pieces: none, a pawn, a minor piece, a rook or a queen.
fn dearest(position: &Position, pieces: Bitboard) -> Value {
    let placed = pieces.into_iter().filter_map(|square| position.piece_at(square));
    (placed.map(|piece| [1, 2, 2, 3, 4, 0][piece.role_index()]).max().unwrap_or(0), 5)
}

pub struct Scene<'a> {
    position: &'a Position,
    us: Color,
    recent: Recent,
    safety: Safety,
    /// Where the opponent's last move went, if that is known.
    last: Bitboard,
    /// The mover's pieces that this has left loose.
    menaced: Bitboard,
    lead: Value,
}

/// A move, and the board after it.
struct Act {
    mv: Move,
    role: Value,
    after: Position,
    safety: Safety,
    /// What it takes or promotes to, or that it castles.
    prize: Value,
    /// From losing more than a pawn to winning more than one, by a static exchange.
    balance: Value,
    sound: Value,
}

impl<'a> Scene<'a> {
    pub fn new(position: &'a Position, recent: Recent) -> Self {
        let (us, safety) = (position.turn(), Safety::of(position));
        let last = recent.last.map_or(Bitboard::EMPTY, |mv| mv.to().into());
        let hit = last.first().map_or(Bitboard::EMPTY, |square| position.attacks_from(square));
        let lead = position.points(us) - position.points(!us);
        let lead = ([-2, 0, 1, 3].partition_point(|&step| step <= lead), 5);
        Self { position, us, recent, menaced: hit & safety.loose(us), safety, last, lead }
    }

    pub fn position_rows(&self) -> Rows {
        let (position, us, mut rows) = (self.position, self.us, Rows::new());
        let pieces = position.non_pawn_pieces(us) | position.non_pawn_pieces(!us);
        let may_castle = |side| flag(position.castling_rooks().intersects(position.by_color(side)));
        let queens = flag(position.by_role(Role::Queen).any());
        rows.push(row(STAGE, [at_most(pieces.count().div_ceil(3), 5), self.lead]));
        rows.push(row(
            CASTLING,
            [may_castle(us), may_castle(!us), queens, flag(position.in_check())],
        ));
        for placed in position.placed() {
            let (piece, square) = (self.piece(position, placed.square), self.turned(placed.square));
            let owner = placed.piece.color();
            let loose = self.safety.loose(owner).contains(placed.square);
            rows.extend([row(PIECE, [piece, square]), row(PIECE_KIND, [piece, flag(loose)])]);
            rows.extend(loose.then(|| row(LOOSE_PIECE, [flag(owner == us), square])));
        }
        for to in [self.recent.last, self.recent.before].into_iter().flatten().map(Move::to) {
            let is_there = position.occupied().contains(to);
            rows.extend(
                is_there.then(|| row(JUST_MOVED, [self.piece(position, to), self.turned(to)])),
            );
        }
        rows
    }

    #[inline(always)]
    pub fn move_rows(&self, mv: Move) -> Rows {
        let (position, after) = (self.position, self.position.play(mv));
        let safety = Safety::of(&after);
        let prize = match mv.promotion() {
            Some(role) => 6 + usize::from(role == Role::Queen),
            None if mv.is(MoveKind::Castle) => 8,
            None => position.victim(mv).map_or(0, |victim| victim as usize),
        };
        let balance = match prize > 0 || safety.attacked(!self.us).contains(mv.to()) {
            true => [-100, 0, 1, 101].partition_point(|&gain| position.see(mv, gain, &VALUES)),
            false => 2,
        };
        let (role, sound) = ((position.mover(mv).role_index(), 6), flag(balance >= 2));
        let act = Act { mv, role, after, safety, prize: (prize, 9), balance: (balance, 5), sound };
        let mut rows = Rows::new();
        rows.extend(self.geometry(&act));
        rows.extend(self.tactics(&act));
        self.surroundings(&act, &mut rows);
        let squares = [(position, &self.safety, mv.from()), (&act.after, &act.safety, mv.to())];
        let [from, to] = [0, 1].map(|end| self.post(&act, flag(end == 1), squares[end], &mut rows));
        rows.push(row(MOBILITY, [role, from, to]));
        rows
    }

    /// Where the move goes: on the board, and relative to the kings and the last two moves.
    #[inline(always)]
    fn geometry(&self, act: &Act) -> [Row; 8] {
        let (role, from, to) = (act.role, act.mv.from(), act.mv.to());
        let (our_king, their_king) = (self.position.king(self.us), self.position.king(!self.us));
        let ranks = |base| (self.turned(to).0 / 8 + 7 - self.turned(base).0 / 8, 15);
        let files = |base: Square| (base.file().distance(to.file()) as usize, 8);
        let steps = |base: Option<Square>, square| {
            (base.map_or(7, |base| base.distance(square) as usize), 8)
        };
        let (last, own) = (self.last.first(), self.recent.before);
        let again =
            own.filter(|own| own.to() == from).map_or(0, |own| 1 + usize::from(own.from() == to));
        let vacated = self.recent.last.is_some_and(|last| last.from() == to);
        let (base, own) = (last.unwrap_or(from), own.map(Move::to));
        let answers = if last == Some(to) { 2 } else { usize::from(vacated) };
        [
            row(DESTINATION, [role, self.turned(to)]),
            row(ORIGIN, [role, self.turned(from)]),
            row(STEP, [role, ranks(from), files(from)]),
            row(FROM_THEIR_KING, [role, ranks(their_king), files(their_king)]),
            row(FROM_OUR_KING, [role, steps(Some(our_king), from), steps(Some(our_king), to)]),
            row(FROM_LAST_MOVE, [flag(last.is_some()), ranks(base), files(base)]),
            row(
                AFTER_LAST_MOVE,
                [
                    steps(last, from),
                    flag(self.recent.victim.is_some()),
                    flag(act.prize.0 > 0),
                    (answers, 3),
                ],
            ),
            row(AFTER_OWN_MOVE, [steps(own, from), steps(own, to), (again, 3)]),
        ]
    }

    /// What the move takes, saves and threatens.
    #[inline(always)]
    fn tactics(&self, act: &Act) -> [Row; 8] {
        let Act { mv, role, ref after, safety: ref now, prize, balance, sound } = *act;
        let (position, us, before) = (self.position, self.us, &self.safety);
        let replies = if after.in_check() { after.count_moves().min(3) } else { 4 };
        let discovered = after.checkers().without(mv.to()).any();
        let (left, was_loose) = (now.loose(us).without(mv.to()), before.loose(us));
        let (fresh, stale) =
            (now.loose(!us) & !before.loose(!us), now.loose(!us) & before.loose(!us));
        let pressure = |side: Color| {
            let [old, new] = [(position, before), (after, now)].map(|(board, safety)| {
                (attacks::king_attacks(board.king(!side)) & safety.attacked(side)).count()
            });
            row(KING_PRESSURE, [flag(side == us), at_most(old, 4), at_most(new, 4)])
        };
        [
            row(GAIN, [role, prize, balance]),
            row(TRADE, [prize, balance, self.lead]),
            row(CHECK, [role, (replies, 5), flag(discovered), sound]),
            row(
                RESCUE,
                [
                    dearest(position, was_loose),
                    dearest(after, left),
                    flag(was_loose.contains(mv.from())),
                    sound,
                ],
            ),
            row(
                ANSWER,
                [
                    dearest(position, self.menaced),
                    dearest(after, left & !was_loose),
                    flag(left.intersects(self.menaced)),
                ],
            ),
            row(
                ATTACK,
                [dearest(after, fresh), dearest(after, stale), flag(fresh.more_than_one()), sound],
            ),
            pressure(us),
            pressure(!us),
        ]
    }

    /// The pieces next to both ends of the move, and the pawns two steps from its destination.
    /// These patterns mean the same wherever on the board they stand.
    #[inline(always)]
    fn surroundings(&self, act: &Act, rows: &mut Rows) {
        let (position, from, to) = (self.position, act.mv.from(), act.mv.to());
        let others = position.occupied().without(from).without(to);
        let offset = |centre: Square, square: Square, reach: usize| {
            let rank = self.turned(square).0 / 8 + reach - self.turned(centre).0 / 8;
            [(rank, 2 * reach + 1), (centre.file().distance(square.file()) as usize, reach + 1)]
        };
        for centre in [from, to] {
            for square in attacks::king_attacks(centre) & others {
                let (piece, [rank, file]) =
                    (self.piece(position, square), offset(centre, square, 1));
                rows.push(row(NEIGHBOUR, [flag(centre == to), act.role, piece, rank, file]));
            }
        }
        for square in position.by_role(Role::Pawn) & others {
            if square.distance(to) == 2 {
                let (ours, [rank, file]) = (position.by_color(self.us), offset(to, square, 2));
                rows.push(row(FURTHER_PAWN, [act.role, flag(ours.contains(square)), rank, file]));
            }
        }
    }

    /// Describes the piece at one `end` of its move: the pawns ahead of it, the pieces that it
    /// touches and those that touch it. Returns its mobility there.
    #[inline(always)]
    fn post(
        &self,
        act: &Act,
        end: Value,
        (board, safety, square): (&Position, &Safety, Square),
        rows: &mut Rows,
    ) -> Value {
        let (us, role, occupied) = (self.us, act.role, board.occupied());
        let file = Bitboard::from(square.file());
        let beside = file.without(File::A).shift(-1) | file.without(File::H).shift(1);
        let rank = 8 * square.rank() as u32;
        let ahead = Bitboard(us.fold_wb(!0xff << rank, (1 << rank) - 1));
        let (ours, theirs) =
            (board.pieces(us, Role::Pawn).without(square), board.pieces(!us, Role::Pawn) & ahead);
        let [own_file, own_beside, blocked, exposed] =
            [ours & file, ours & beside, theirs & file, theirs & beside]
                .map(|pawns| flag(pawns.any()));
        rows.push(row(FILE, [end, role, own_file, own_beside, blocked, exposed]));

        let reach = board.attacks_from(square);
        for target in reach & occupied {
            let is_loose = (safety.loose(us) | safety.loose(!us)).contains(target);
            let state = if self.last.contains(target) { 2 } else { usize::from(is_loose) };
            rows.push(row(TOUCHES, [end, role, self.piece(board, target), (state, 3)]));
        }
        for source in board.attackers(square, occupied) {
            let takes = flag(act.prize.0 > 0);
            rows.push(row(TOUCHED_BY, [end, role, self.piece(board, source), takes]));
        }
        if let Some(piece) = board.piece_at(square).filter(|_| end.0 == 1) {
            let fronts = reach & board.by_color(!us);
            let through = attacks::attacks(square, piece.role().of(us), occupied & !fronts);
            for back in through & !reach & board.by_color(!us) {
                let front = (attacks::between(square, back) & fronts).first();
                rows.extend(front.map(|front| {
                    row(LINES_UP, [role, self.piece(board, front), self.piece(board, back)])
                }));
            }
        }
        at_most((reach & !board.by_color(us) & !safety.attacked(!us)).count().div_ceil(2), 5)
    }

    #[inline(always)]
    fn turned(&self, square: Square) -> Value {
        (self.us.fold_wb(square, square.flip_vertical()) as usize, 64)
    }

    /// The piece on an occupied square, by its role and whether it is the mover's.
    #[inline(always)]
    fn piece(&self, board: &Position, square: Square) -> Value {
        let index = |piece: Piece| 2 * piece.role_index() + usize::from(piece.color() == self.us);
        (board.piece_at(square).map_or(0, index), 12)
    }
}
