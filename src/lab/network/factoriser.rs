//! The factoriser: weights that several inputs learn together.
//!
//! Games are scarce, and a rare input (a knight on a8) sees few of them. So each input's row is
//! learned as the sum of its own row and of rows that it shares with inputs like it. The sums are
//! formed once a batch, so they cost nothing per position, and the network has no trace of them.

use arrayvec::ArrayVec;

use crate::chess::{Piece, Placed};
use crate::eval::nnue::{MOTIF_SIZES, MOTIFS, Shape};

/// Many pieces push a shared row at once. At full strength it would follow the last few games.
const PIECE_STRENGTH: f32 = 0.2;

/// A shared row, and how much of it is added.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Factor {
    pub row: u32,
    pub strength: f32,
}

/// The factors of each row. Shared rows are numbered among the others, and have none.
#[derive(Debug, Default, PartialEq)]
pub struct Factoriser(Vec<ArrayVec<Factor, 5>>);

impl Factoriser {
    pub fn rows(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn factors(&self, row: usize) -> &[Factor] {
        &self.0[row]
    }

    /// Returns the first of the new rows.
    pub fn add_rows(&mut self, count: usize) -> usize {
        self.0.resize(self.rows() + count, ArrayVec::new());
        self.rows() - count
    }

    /// Adds the rows of a shape, and then those that they share.
    pub fn add_piece_and_output_rows(&mut self, shape: &Shape) {
        let first = self.add_rows(shape.rows());
        let king_buckets =
            || (0..shape.king_buckets.count()).map(|bucket| first + bucket * Placed::COUNT);
        // A piece shares with the same piece on its rank, on its file and anywhere.
        for piece in 0..Piece::COUNT {
            let rows: Vec<_> = king_buckets().flat_map(|at| (at + 64 * piece..).take(64)).collect();
            self.share_by_each_index(&rows, &[8, 8, 1], 1, PIECE_STRENGTH);
        }
        let outputs = (0..shape.output_buckets).map(|bucket| first + shape.output_row(bucket));
        self.share_by_each_index(&Vec::from_iter(outputs), &[1], 2, 1.0);
        if shape.king_buckets.count() > 1 {
            let inputs = Vec::from_iter(first..first + shape.bias_row());
            self.share_by_each_index(&inputs, &[Placed::COUNT], 1, 1.0);
        }
    }

    /// A motif shares with each one of its kind that has a count in common with it.
    pub fn add_motif_rows(&mut self) {
        let mut pairs = (self.add_rows(2 * MOTIFS)..).step_by(2);
        for sizes in MOTIF_SIZES.repeat(2) {
            let rows = Vec::from_iter(pairs.by_ref().take(sizes.iter().product()));
            self.share_by_each_index(&rows, sizes, 2, 1.0);
        }
    }

    /// `entries` form tables of these sizes, and each is the first of `span` rows. Those that agree
    /// in an index get as many shared rows.
    fn share_by_each_index(
        &mut self,
        entries: &[usize],
        sizes: &[usize],
        span: usize,
        strength: f32,
    ) {
        let mut stride: usize = sizes.iter().product();
        for size in sizes {
            stride /= size;
            let first = self.add_rows(size * span);
            for (place, entry) in entries.iter().enumerate() {
                for offset in 0..span {
                    let row = (first + place / stride % size * span + offset) as u32;
                    self.0[entry + offset].push(Factor { row, strength });
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::nnue::{KingBuckets, NEWER_MOTIFS};

    #[test]
    fn an_input_teaches_those_like_it_and_no_others() {
        let shape =
            Shape { king_buckets: KingBuckets::standard(2).unwrap(), ..Shape::plain(64, 2) };
        let mut factoriser = Factoriser::default();
        factoriser.add_piece_and_output_rows(&shape);
        let last_army = factoriser.rows() + 2 * NEWER_MOTIFS[0].start - 1;
        factoriser.add_motif_rows();
        let taught_by = |teacher: usize| {
            let shares = |factor: &Factor| factoriser.factors(teacher).contains(factor);
            factoriser.0.iter().filter(|factors| factors.iter().any(shares)).count()
        };
        assert_eq!(taught_by(100), 2 * 64);
        assert_eq!(taught_by(shape.bias_row()), 0);
        assert_eq!(taught_by(shape.output_row(1)), 2);
        // All armies but those that differ in each of the five counts.
        assert_eq!(taught_by(last_army), 2 * 3 * 4 * 5 * 2 - 2 * 3 * 4);
    }
}
