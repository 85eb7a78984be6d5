//! A node's moves, handed out best first.

use crate::chess::{Attacks, Move, Piece, PieceValues, Position, Role};
use crate::lab::gpu::regroup;
use crate::search::gravity::with_gravity;

pub const VALUES: PieceValues = PieceValues::new(100, 320, 500, 950);
/// The few positions that have more moves lose some quiet ones.
const CAPACITY: usize = 64;
/// A history lies within this of zero.
const HISTORY_LIMIT: i32 = 2048;
const ESCAPE_BONUS: i32 = 1200;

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
#[repr(align(16))]
pub struct Picker {
    entries: [u32; CAPACITY],
    len: u32,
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
        let mut len = 0;
        let mut add = |mv: Move, promise: Promise, rank: i32| {
            let promise = if Some(mv) == tt_move { Promise::TtMove } else { promise };
            self.entries[len.min(CAPACITY - 1)] =
                (promise as u32) << 29 | ((rank + 4096) as u32) << 16 | u32::from(mv.bits());
            len += 1;
        };
        // Listing first keeps the threads together through the exchanges.
        let (mut noisy, mut count) = ([None; 16], 0);
        position.for_each_noisy_move_in(attacks, |mv| {
            noisy[count.min(15)] = Some(mv);
            count += 1;
        });
        regroup();
        for &mv in noisy.iter().take(count).flatten() {
            let is_good = !mv.is_underpromotion() && position.see_in(attacks, mv, -50, &VALUES);
            let rank =
                position.immediate_gain(mv, &VALUES) - position.mover(mv).role_index() as i32;
            if is_good || all {
                add(mv, if is_good { Promise::GoodCapture } else { Promise::LosingCapture }, rank);
            }
        }
        regroup();
        if all {
            let (threats, ours) = (position.threats(attacks), attacks.by(position.turn()));
            let (outranking, checking) = (threats.outranking(), position.checking_squares());
            position.for_each_quiet_move(&threats, |mv| {
                let (piece, from, to) = (position.mover(mv), mv.from(), mv.to());
                let guarded = if piece.role() == Role::Pawn { ours.all } else { ours.twice };
                let outranked = outranking[piece.role_index()];
                let promise = match checking[piece.role_index()].contains(to) {
                    _ if (outranked | threats.all & !guarded).contains(to) => Promise::Hanging,
                    true => Promise::SafeCheck,
                    false => Promise::Quiet,
                };
                let escapes = (outranked | threats.all & !ours.all).contains(from);
                let history = i32::from(history.0[piece as usize][to as usize]);
                add(mv, promise, history + ESCAPE_BONUS * i32::from(escapes));
            });
        }
        self.len = len.min(CAPACITY) as u32;
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub fn next(&mut self) -> Option<(Move, Promise)> {
        use Promise::*;
        self.len = self.len.checked_sub(1)?;
        let last = self.len as usize % CAPACITY;
        let (mut best, mut place) = (self.entries[last], last);
        for (index, &entry) in self.entries[..last].iter().enumerate() {
            if entry > best {
                (best, place) = (entry, index);
            }
        }
        self.entries[place % CAPACITY] = self.entries[last];
        let promises =
            [Hanging, Hanging, LosingCapture, Quiet, SafeCheck, GoodCapture, TtMove, TtMove];
        Some((Move::from_bits(best as u16)?, promises[(best >> 29) as usize]))
    }
}
