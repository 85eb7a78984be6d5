//! Moves that wait for their turn, the highest rank first.

use arrayvec::ArrayVec;

use crate::chess::{MAX_MOVES, Move};

/// The moves compared at a time, by vector instructions.
const LANES: usize = 8;

/// A key holds a move in this many bits, and its rank in those above.
const MOVE_BITS: u32 = 15;

/// Nothing is sorted or removed: the next move is the highest below the last one handed out.
pub struct MoveQueue {
    /// Each move under its rank, and then padding that ranks below them all.
    keys: ArrayVec<u32, { MAX_MOVES + LANES }>,
    last: u32,
    waiting: usize,
}

impl MoveQueue {
    /// Ranks must lie within this of zero.
    pub const MAX_RANK: i32 = u16::MAX as i32 - 1;

    #[inline(always)]
    pub fn new() -> Self {
        Self { keys: ArrayVec::new(), last: 0, waiting: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.keys.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, mv: Move, rank: i32) {
        debug_assert!(rank.abs() <= Self::MAX_RANK);
        self.keys.push(((rank + Self::MAX_RANK) as u32) << MOVE_BITS | u32::from(mv.bits()));
    }

    /// Ends the pushing, so that moves can be popped.
    #[inline(always)]
    pub fn close(&mut self) {
        (self.last, self.waiting) = (u32::MAX, self.keys.len());
        self.keys.try_extend_from_slice(&[0; LANES - 1]).expect("there is room for the padding");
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
        Move::from_bits(self.last as u16 % (1 << MOVE_BITS))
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
        let rank = |mv: Move| (i32::from(mv.bits()) * 7919 % 11 - 5) * MoveQueue::MAX_RANK / 5;
        for position in random_positions(5) {
            let mut moves = position.legal_moves().to_vec();
            queue.clear();
            moves.iter().for_each(|&mv| queue.push(mv, rank(mv)));
            queue.close();
            moves.sort_by_key(|&mv| Reverse((rank(mv), mv.bits())));
            assert_eq!(std::iter::from_fn(|| queue.pop()).collect::<Vec<_>>(), moves);
        }
    }
}
