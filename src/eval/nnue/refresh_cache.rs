//! The refresh cache (Finny table). A king that changes its bucket or its wing changes all inputs
//! of its side. The last board seen from the new perspective is seldom far from the present one,
//! so its accumulator is kept, and only the difference is applied.

use super::Network;
use super::kernels::Block;
use super::shape::Perspective;
use crate::chess::{Bitboard, Piece, Position};

pub struct RefreshCache(Vec<CachedBoard>);

#[derive(Clone)]
struct CachedBoard {
    pieces: [Bitboard; Piece::COUNT],
    accumulator: Vec<Block>,
}

impl RefreshCache {
    pub fn new(network: &Network) -> Self {
        let shape = network.shape();
        let empty_board = CachedBoard {
            pieces: [Bitboard::EMPTY; Piece::COUNT],
            accumulator: network.row(shape.bias_row()).to_vec(),
        };
        Self(vec![empty_board; Perspective::PER_BUCKET * shape.king_buckets.count()])
    }

    #[inline(always)]
    pub fn accumulator(
        &mut self,
        network: &Network,
        position: &Position,
        perspective: Perspective,
    ) -> &[Block] {
        let CachedBoard { pieces, accumulator } = &mut self.0[perspective.index()];
        for (piece, cached) in Piece::ALL.into_iter().zip(pieces) {
            let now = position.pieces(piece.color(), piece.role());
            let row = |square| network.row(perspective.row(piece.on(square)));
            for square in *cached & !now {
                for (sum, &weights) in accumulator.iter_mut().zip(row(square)) {
                    *sum = *sum - weights;
                }
            }
            for square in now & !*cached {
                for (sum, &weights) in accumulator.iter_mut().zip(row(square)) {
                    *sum = *sum + weights;
                }
            }
            *cached = now;
        }
        accumulator
    }
}
