//! Where the trainer keeps each weight.
//!
//! With one hidden layer, a network is a sum of narrow networks that see the same inputs. The
//! trainer cuts it into such *slices* of one tile each. A slice's weights fit in a core's cache,
//! and threads that take whole slices share no gradient, so the result is the same on any number.

use std::ops::Range;

use super::factoriser::Factoriser;
use crate::eval::nnue::{MAX_MOTIF_WEIGHT, MOTIFS, NEWER_MOTIFS, SCALE, Shape, TILE};

/// Keeps the sum of 33 rows within 16 bits.
pub const MAX_WEIGHT: f32 = 1.9;

/// A slice's rows are those of the shape, those that they share, one for the output biases, two for
/// each motif, and those that the motifs share. A slice that no motif reaches ends before theirs.
#[derive(Debug, PartialEq)]
pub struct Layout {
    pub shape: Shape,
    pub factoriser: Factoriser,
    /// Only the first slice uses this row, whose lanes are the output buckets.
    pub output_bias_row: usize,
}

/// A slice, and one of its rows.
pub type RowAddress = (usize, usize);

impl Layout {
    pub fn new(shape: Shape) -> Self {
        let mut factoriser = Factoriser::default();
        factoriser.add_piece_and_output_rows(&shape);
        let output_bias_row = factoriser.add_rows(1);
        factoriser.add_motif_rows();
        Self { shape, factoriser, output_bias_row }
    }

    pub fn slices(&self) -> usize {
        self.shape.width / TILE
    }

    pub fn rows_of(&self, slice: usize) -> usize {
        if slice < self.motif_slices() { self.factoriser.rows() } else { self.motif_row(0) }
    }

    /// What a motif adds for the mover. The next row is what it adds for the opponent.
    #[inline(always)]
    pub fn motif_row(&self, motif: usize) -> usize {
        self.output_bias_row + 1 + 2 * motif
    }

    /// The largest weight that a network can hold in this row.
    #[inline(always)]
    pub fn limit(&self, row: usize) -> f32 {
        match row > self.output_bias_row {
            true => f32::from(MAX_MOTIF_WEIGHT) / f32::from(SCALE),
            false => MAX_WEIGHT,
        }
    }

    /// The places of a network's weights, in the order of its file.
    pub fn network_order(&self) -> impl Iterator<Item = RowAddress> + use<> {
        across(0..self.shape.rows(), self.slices())
            .chain(across(self.motif_row(0)..self.motif_row(MOTIFS), self.motif_slices()))
    }

    /// The places of all that is learned, in the order of a checkpoint.
    pub fn checkpoint_order(&self) -> impl Iterator<Item = RowAddress> + use<> {
        self.network_order()
            .chain([(0, self.output_bias_row)])
            .chain(across(self.shape.rows()..self.output_bias_row, self.slices()))
            .chain(across(self.motif_row(MOTIFS)..self.factoriser.rows(), self.motif_slices()))
    }

    /// For each row, whether it is of a newer motif or is shared by such.
    pub fn newer_rows(&self) -> Vec<bool> {
        let mut newer = vec![false; self.factoriser.rows()];
        for motifs in NEWER_MOTIFS {
            for row in self.motif_row(motifs.start)..self.motif_row(motifs.end) {
                newer[row] = true;
                self.factoriser.factors(row).iter().for_each(|it| newer[it.row as usize] = true);
            }
        }
        newer
    }

    pub fn motif_slices(&self) -> usize {
        self.shape.motif_units / TILE
    }
}

fn across(rows: Range<usize>, slices: usize) -> impl Iterator<Item = RowAddress> {
    rows.flat_map(move |row| (0..slices).map(move |slice| (slice, row)))
}
