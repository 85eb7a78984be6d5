//! Correction history: how far the evaluation has been off in positions that share a pawn
//! structure, a placing of one side's other pieces, or their last two moves. All threads share it,
//! since each has much the same to learn.
//!
//! Looser likenesses, such as one piece on one square, fit the errors better and yet lose games.

use std::sync::atomic::{AtomicI16, Ordering::Relaxed};

use bytemuck::Zeroable;

use super::gravity::with_gravity;
use super::history::PieceTo;
use crate::chess::{Color, Position};
use crate::memory::prefetch;
use crate::params::SearchParams;
use crate::score::Depth;

const ENTRIES: usize = 1 << 14;
const LIMIT: i32 = 1024;
/// A record counts in eighths of a unit of score.
const GRAIN: i32 = 8;

/// For each of the four likenesses, by its key and by the mover.
#[derive(Zeroable)]
pub struct CorrectionHistory([[[AtomicI16; 2]; ENTRIES]; 4]);

impl CorrectionHistory {
    #[inline(always)]
    pub fn prefetch(&self, position: &Position, last_moves: [PieceTo; 2]) {
        for (entries, key) in self.0.iter().zip(keys(position, last_moves)) {
            prefetch(&entries[key]);
        }
    }

    /// What to add to the evaluation.
    #[inline(always)]
    pub fn get(&self, position: &Position, last_moves: [PieceTo; 2], params: &SearchParams) -> i32 {
        let keys = keys(position, last_moves);
        let error = |likeness: usize| {
            i32::from(self.0[likeness][keys[likeness]][position.turn() as usize].load(Relaxed))
        };
        let weighted = params.correction_pawns * error(0)
            + params.correction_non_pawns * (error(1) + error(2))
            + params.correction_continuation * error(3);
        weighted / (256 * GRAIN)
    }

    /// Notes that a search came out `error` above the corrected evaluation.
    #[inline(always)]
    pub fn learn(&self, position: &Position, last_moves: [PieceTo; 2], error: i32, depth: Depth) {
        let step = (error * depth.0 / GRAIN).clamp(-LIMIT / 4, LIMIT / 4);
        for (records, key) in self.0.iter().zip(keys(position, last_moves)) {
            // A step that another thread overwrites is no loss worth a lock.
            let record = &records[key][position.turn() as usize];
            record.store(with_gravity(record.load(Relaxed), step, LIMIT), Relaxed);
        }
    }
}

#[inline(always)]
fn keys(position: &Position, [last, before]: [PieceTo; 2]) -> [usize; 4] {
    let non_pawn_pieces = |side| position.non_pawn_key(side).0 as usize % ENTRIES;
    let moves = (last.index() * 773 + before.index()) % ENTRIES;
    [
        position.pawn_key().0 as usize % ENTRIES,
        non_pawn_pieces(Color::White),
        non_pawn_pieces(Color::Black),
        moves,
    ]
}
