//! A node's moves, handed out best first.

use crate::chess::{
    Attacks, Bitboard, Move, MoveKind, Piece, PieceValues, Position, Square, Threats,
};
use crate::lab::gpu::{Wide, regroup};
use crate::search::gravity::with_gravity;

pub const VALUES: PieceValues = PieceValues::new(100, 320, 500, 950);
/// The few positions that have more moves lose some quiet ones.
const CAPACITY: usize = 64;
/// A history lies within this of zero.
const HISTORY_LIMIT: i32 = 2048;
const ESCAPE_BONUS: i32 = 1200;
/// Stands for the blanks past the end of the list.
const ANY_MOVE: Move = Move::new(Square::A1, Square::B1, MoveKind::Normal);

/// How well each piece has done on each square.
pub struct PieceHistory([[i16; 64]; Piece::COUNT]);

impl PieceHistory {
    #[inline(always)]
    pub fn update(&mut self, position: &Position, mv: Move, bonus: i32) {
        let entry = &mut self.0[position.mover(mv) as usize][mv.to() as usize];
        *entry = with_gravity(*entry, bonus, HISTORY_LIMIT);
    }
}

/// The kinds of move, worst first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Promise {
    Hanging = 1,
    LosingCapture,
    Quiet,
    SafeCheck,
    GoodCapture,
    TtMove,
}

/// Each entry has a move's promise in 3 bits, its rank among its kind in 13, and then the move.
#[repr(C)]
pub struct Picker {
    len: u32,
    /// The entries from this one up have been handed out.
    ceiling: u32,
    entries: [Wide<[u32; 4]>; CAPACITY / 4],
}

impl Picker {
    /// Without `all`, only the captures and promotions that do not lose are listed.
    #[inline(always)]
    pub fn fill(
        &mut self,
        position: &Position,
        attacks: &Attacks,
        history: &PieceHistory,
        tt_move: Option<Move>,
        all: bool,
    ) {
        // Listing first keeps the threads together through the judging.
        let mut len = 0;
        position.for_each_noisy_move_in(attacks, |mv| self.list(&mut len, mv.bits().into()));
        regroup();
        for place in 0..std::mem::take(&mut len) {
            let Some(mv) = Move::from_bits(*self.entry(place) as u16) else { continue };
            let is_good = !mv.is_underpromotion() && position.see_in(attacks, mv, -50, &VALUES);
            let rank =
                position.immediate_gain(mv, &VALUES) - position.mover(mv).role_index() as i32;
            if is_good || all {
                let promise = if is_good { Promise::GoodCapture } else { Promise::LosingCapture };
                self.list(&mut len, entry(mv, promise, rank, tt_move));
            }
        }
        regroup();
        if all {
            let (threats, noisy) = (position.threats(attacks), len);
            position.for_each_quiet_move(&threats, |mv| self.list(&mut len, mv.bits().into()));
            let judge = QuietJudge::new(position, attacks, &threats);
            let quiets = self.entries.iter_mut().take(len.div_ceil(4) as usize);
            // Four at a time and without a branch, so that their histories are fetched together.
            for Wide(four) in quiets.skip(noisy as usize / 4) {
                let mut entries = *four;
                for listed in &mut entries {
                    let mv = Move::from_bits(*listed as u16).unwrap_or(ANY_MOVE);
                    let (promise, rank) = judge.judge(position, history, mv);
                    let is_bare = *listed >> 16 == 0;
                    *listed = if is_bare { entry(mv, promise, rank, tt_move) } else { *listed };
                }
                *four = entries;
            }
        }
        (self.len, self.ceiling) = (len, u32::MAX);
    }

    #[inline(always)]
    fn list(&mut self, len: &mut u32, entry: u32) {
        *len = (*len + 1).min(CAPACITY as u32);
        *self.entry(*len - 1) = entry;
    }

    #[inline(always)]
    fn entry(&mut self, place: u32) -> &mut u32 {
        &mut self.entries[place as usize % CAPACITY / 4].0[place as usize % 4]
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub fn next(&mut self) -> Option<(Move, Promise)> {
        use Promise::*;
        let (mut best, ceiling, len) = (0, self.ceiling, self.len);
        for (first, four) in (0..len).step_by(4).zip(&self.entries) {
            for (index, entry) in (first..).zip(four.0) {
                best = if index < len && entry < ceiling { best.max(entry) } else { best };
            }
        }
        self.ceiling = best;
        let promises =
            [Hanging, Hanging, LosingCapture, Quiet, SafeCheck, GoodCapture, TtMove, TtMove];
        Some((Move::from_bits(best as u16)?, promises[(best >> 29) as usize]))
    }
}

#[inline(always)]
fn entry(mv: Move, promise: Promise, rank: i32, tt_move: Option<Move>) -> u32 {
    let promise = if Some(mv) == tt_move { Promise::TtMove } else { promise };
    (promise as u32) << 29 | ((rank + 4096) as u32) << 16 | u32::from(mv.bits())
}

/// For each role from the pawn up, the squares that bear on its quiet moves.
struct QuietJudge([RoleSquares; 6]);

#[derive(Clone, Copy)]
struct RoleSquares {
    /// Where a piece hangs once it has moved there, and where it does so now.
    hanging: Bitboard,
    endangered: Bitboard,
    checking: Bitboard,
}

impl QuietJudge {
    #[inline(always)]
    fn new(position: &Position, attacks: &Attacks, threats: &Threats) -> Self {
        let (ours, outranking) = (attacks.by(position.turn()), threats.outranking());
        let checking = position.checking_squares();
        let role = |role: usize| RoleSquares {
            hanging: outranking[role]
                | threats.all & !if role == 0 { ours.all } else { ours.twice },
            endangered: outranking[role] | threats.all & !ours.all,
            checking: checking[role],
        };
        Self([role(0), role(1), role(2), role(3), role(4), role(5)])
    }

    #[inline(always)]
    fn judge(&self, position: &Position, history: &PieceHistory, mv: Move) -> (Promise, i32) {
        let piece = position.piece_at(mv.from()).unwrap_or(Piece::ALL[0]);
        let squares = self.0[piece.role_index()];
        let promise = match squares.checking.contains(mv.to()) {
            _ if squares.hanging.contains(mv.to()) => Promise::Hanging,
            true => Promise::SafeCheck,
            false => Promise::Quiet,
        };
        let history = i32::from(history.0[piece as usize][mv.to() as usize]);
        (promise, history + ESCAPE_BONUS * i32::from(squares.endangered.contains(mv.from())))
    }
}
