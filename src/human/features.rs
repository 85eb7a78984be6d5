//! What the policy sees of a position and of each move: lists of rows in its table of weights.
//! Squares are turned so that the mover plays up the board.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::threats::VALUES;
use crate::chess::{
    Bitboard, Color, Move, MoveKind, Position, Recent, Role, Square, attacks, pawn_attacks,
};

pub type Row = u16;
pub type MoveRows = [Row; 9];

/// The rows that follow `previous`, for a feature with this many values.
const fn after(previous: Range<usize>, values: usize) -> Range<usize> {
    previous.end..previous.end + values
}

/// This row counts in proportion to the rating.
pub const RATING_ROW: usize = 0;
const ALWAYS: Range<usize> = 1..2;
const PIECE: Range<usize> = after(ALWAYS, 12 * 64);
const PIECE_KIND: Range<usize> = after(PIECE, 12 * 2);
const LOOSE_PIECE: Range<usize> = after(PIECE_KIND, 2 * 64);
const JUST_MOVED: Range<usize> = after(LOOSE_PIECE, 6 * 64);

const DESTINATION: Range<usize> = after(JUST_MOVED, 6 * 64);
const ORIGIN: Range<usize> = after(DESTINATION, 6 * 64);
const STEP: Range<usize> = after(ORIGIN, 6 * 15 * 8);
const GAIN: Range<usize> = after(STEP, 6 * 9 * 3);
const CHECK: Range<usize> = after(GAIN, 6 * 4 * 2);
const NEARNESS: Range<usize> = after(CHECK, 8 * 2 * 2 * 3);
const RESCUE: Range<usize> = after(NEARNESS, 5 * 5 * 2 * 2);
const ATTACK: Range<usize> = after(RESCUE, 5 * 5 * 2 * 2);
const PURPOSE: Range<usize> = after(ATTACK, 6 * 2 * 2 * 2 * 4);
pub const ROWS: usize = PURPOSE.end;
/// The rows before this one describe the position; the others, a move.
pub const FIRST_MOVE_ROW: usize = DESTINATION.start;

/// The row for a combination of values, each given with the number that it can take.
#[inline(always)]
fn row<const N: usize>(rows: Range<usize>, values: [(usize, usize); N]) -> Row {
    let offset = values.into_iter().fold(0, |offset, (value, count)| offset * count + value);
    debug_assert!(offset < rows.len());
    (rows.start + offset) as Row
}

fn flag(set: bool) -> (usize, usize) {
    (set.into(), 2)
}

/// The squares that each side attacks, and the pieces that are attacked by a cheaper piece or
/// attacked and unguarded. Black's come first.
struct Safety {
    attacked: [Bitboard; 2],
    loose: [Bitboard; 2],
}

impl Safety {
    fn of(position: &Position) -> Self {
        let occupied = position.occupied();
        // By pawns, by those and minor pieces, by those and rooks, and by anything.
        let reach = |side: Color| {
            let by = |role: Role| {
                position.pieces(side, role).into_iter().fold(Bitboard::EMPTY, |all, from| {
                    all | attacks::attacks(from, role.of(side), occupied)
                })
            };
            let pawns = pawn_attacks(side, position.pieces(side, Role::Pawn));
            let minors = pawns | by(Role::Knight) | by(Role::Bishop);
            let rooks = minors | by(Role::Rook);
            [pawns, minors, rooks, rooks | by(Role::Queen) | by(Role::King)]
        };
        let reach = [reach(Color::Black), reach(Color::White)];
        let loose = |side: Color| {
            let ([pawns, minors, rooks, all], guarded) =
                (reach[!side as usize], reach[side as usize][3]);
            let outranked = pawns & position.officers(side)
                | minors & position.by_role(Role::Rook)
                | rooks & position.by_role(Role::Queen);
            (outranked | all & !guarded) & position.by_color(side) & !position.by_role(Role::King)
        };
        Self {
            attacked: [reach[0][3], reach[1][3]],
            loose: [loose(Color::Black), loose(Color::White)],
        }
    }
}

/// The dearest of these pieces: none, a pawn, a minor piece, a rook or a queen.
fn dearest(position: &Position, pieces: Bitboard) -> (usize, usize) {
    let class = pieces
        .into_iter()
        .filter_map(|square| position.piece_at(square))
        .map(|piece| [1, 2, 2, 3, 4, 0][piece.role_index()]);
    (class.max().unwrap_or(0), 5)
}

pub struct Scene<'a> {
    position: &'a Position,
    recent: Recent,
    safety: Safety,
}

impl<'a> Scene<'a> {
    pub fn new(position: &'a Position, recent: Recent) -> Self {
        Self { position, recent, safety: Safety::of(position) }
    }

    fn turned(&self, square: Square) -> (usize, usize) {
        (self.position.turn().fold_wb(square, square.flip_vertical()) as usize, 64)
    }

    pub fn position_rows(&self) -> ArrayVec<Row, 100> {
        let (position, mut rows) = (self.position, ArrayVec::new());
        rows.push(row(ALWAYS, []));
        for placed in position.placed() {
            let (owner, role, square) = (
                flag(placed.piece.color() == position.turn()),
                (placed.piece.role_index(), 6),
                self.turned(placed.square),
            );
            let loose = self.safety.loose[placed.piece.color() as usize].contains(placed.square);
            rows.extend([
                row(PIECE, [owner, role, square]),
                row(PIECE_KIND, [owner, role, flag(loose)]),
            ]);
            rows.extend(loose.then(|| row(LOOSE_PIECE, [owner, square])));
        }
        let moved = self.recent.last.and_then(|mv| Some((position.piece_at(mv.to())?, mv.to())));
        rows.extend(moved.map(|(piece, square)| {
            row(JUST_MOVED, [(piece.role_index(), 6), self.turned(square)])
        }));
        rows
    }

    pub fn move_rows(&self, mv: Move) -> MoveRows {
        let (position, us, from, to) = (self.position, self.position.turn(), mv.from(), mv.to());
        let after = position.play(mv);
        let (before, now) = (&self.safety, Safety::of(&after));
        let (ours, theirs) = (us as usize, !us as usize);

        let role = (position.mover(mv).role_index(), 6);
        let sound = position.exchange_gains(mv, 0, &VALUES);
        let balance =
            usize::from(sound) + usize::from(sound && position.exchange_gains(mv, 1, &VALUES));
        let prize = match mv.promotion() {
            Some(role) => 6 + usize::from(role == Role::Queen),
            None if mv.is(MoveKind::Castle) => 8,
            None => position.victim(mv).map_or(0, |victim| victim as usize),
        };
        let check = if after.in_check() { [3, 2, 1][after.count_moves().min(2)] } else { 0 };
        let ranks_up = self.turned(to).0 / 8 + 7 - self.turned(from).0 / 8;
        let last_to = self.recent.last.map(Move::to);
        let again = self
            .recent
            .before
            .filter(|own| own.to() == from)
            .map_or(0, |own| 1 + usize::from(own.from() == to));
        let fresh = now.loose[theirs] & !before.loose[theirs];
        let reach = attacks::attacks(to, position.mover(mv).role().of(us), after.occupied());
        let near_king = (reach & attacks::king_attacks(after.king(!us))).count().min(3);
        [
            row(DESTINATION, [role, self.turned(to)]),
            row(ORIGIN, [role, self.turned(from)]),
            row(STEP, [role, (ranks_up, 15), (from.file().distance(to.file()) as usize, 8)]),
            row(GAIN, [role, (prize, 9), (balance, 3)]),
            row(CHECK, [role, (check, 4), flag(sound)]),
            row(
                NEARNESS,
                [
                    (last_to.map_or(7, |last| last.distance(to) as usize), 8),
                    flag(self.recent.captured),
                    flag(prize > 0),
                    (again, 3),
                ],
            ),
            row(
                RESCUE,
                [
                    dearest(position, before.loose[ours]),
                    dearest(&after, now.loose[ours].without(to)),
                    flag(before.loose[ours].contains(from)),
                    flag(sound),
                ],
            ),
            row(
                ATTACK,
                [
                    dearest(&after, fresh),
                    dearest(&after, now.loose[theirs] & !fresh),
                    flag(fresh.more_than_one()),
                    flag(sound),
                ],
            ),
            row(
                PURPOSE,
                [
                    role,
                    flag(before.attacked[theirs].contains(from)),
                    flag(now.attacked[theirs].contains(to)),
                    flag(last_to.is_some_and(|last| reach.contains(last))),
                    (near_king, 4),
                ],
            ),
        ]
    }
}
