//! Moves that wait for their turn, the highest rank first.

use arrayvec::ArrayVec;

use crate::chess::{MAX_MOVES, Move};

/// The moves compared at a time, by vector instructions.
const LANES: usize = 8;

/// Nothing is sorted or removed: the next move is the highest below the last one handed out.
pub struct MoveQueue {
    /// Each move under its rank, and then padding that ranks below them all.
    keys: ArrayVec<u32, { MAX_MOVES + LANES }>,
    last: u32,
    waiting: usize,
}

impl MoveQueue {
    #[inline(always)]
    pub fn new() -> Self {
        Self { keys: ArrayVec::new(), last: 0, waiting: 0 }
    }

    /// Replaces the moves. Ranks count only as far as an `i16` goes.
    #[inline(always)]
    pub fn fill(&mut self, moves: &[Move], rank: impl Fn(Move) -> i32) {
        self.keys.clear();
        for &mv in moves {
            let rank = (rank(mv) - i32::from(i16::MIN)).clamp(0, u16::MAX.into()) as u32;
            self.keys.push(rank << 16 | u32::from(mv.bits()));
        }
        self.keys.try_extend_from_slice(&[0; LANES - 1]).expect("there is room for the padding");
        (self.last, self.waiting) = (u32::MAX, moves.len());
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Move> {
        self.waiting = self.waiting.checked_sub(1)?;
        // Keys below the last one wrap round, and so come out above those already handed out.
        let mut highest = [0; LANES];
        for keys in self.keys.as_chunks::<LANES>().0 {
            for lane in 0..LANES {
                highest[lane] = highest[lane].max(keys[lane].wrapping_sub(self.last));
            }
        }
        self.last = self.last.wrapping_add(highest.into_iter().fold(0, u32::max));
        Move::from_bits(self.last as u16)
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use super::*;
    use crate::chess::testing::random_positions;

    #[test]
    fn every_move_comes_out_once_and_in_order_of_rank() {
        let mut queue = MoveQueue::new();
        let rank = |mv: Move| (i32::from(mv.bits()) * 7919 % 11 - 5) * 10_000;
        for position in random_positions(5) {
            let mut moves = position.legal_moves().to_vec();
            queue.fill(&moves, rank);
            moves.sort_by_key(|&mv| Reverse((rank(mv).clamp(-32768, 32767), mv.bits())));
            assert_eq!(std::iter::from_fn(|| queue.pop()).collect::<Vec<_>>(), moves);
        }
    }
}
