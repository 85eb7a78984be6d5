//! The sizes of a network, and which row of its weights belongs to which input.

use std::fmt;

use anyhow::{Result, ensure};
use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::MOTIFS;
use crate::chess::{Color, File, Placed, Square};

/// Widths are multiples of this many units, which is as many as stay in registers.
pub const TILE: usize = 64;
/// What 1.0 becomes in a weight or a unit. A coarser grain blurs the values enough to lose games.
pub const SCALE: i16 = 512;
/// A motif's weight has eight bits.
pub const MAX_MOTIF_WEIGHT: i16 = 127;

/// The bucket of each square that a side's own king can be seen on: a1 to d1, a2 to d2 and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct KingBuckets(pub [u8; 32]);

impl KingBuckets {
    const MOST: usize = 16;

    /// Each of these layouts halves the buckets of the one before, so a network can grow into it.
    pub fn standard(count: usize) -> Result<Self> {
        #[rustfmt::skip]
        const FINEST: [u8; 32] = [
             0,  1,  4,  5,
             2,  3,  6,  7,
             8,  8, 10, 10,
             9,  9, 11, 11,
            12, 12, 14, 14,
            12, 12, 14, 14,
            13, 13, 15, 15,
            13, 13, 15, 15,
        ];
        ensure!(
            count.is_power_of_two() && count <= Self::MOST,
            "there must be 1, 2, 4, 8 or 16 king buckets, not {count}"
        );
        Ok(Self(FINEST.map(|bucket| bucket / (Self::MOST / count) as u8)))
    }

    pub fn count(&self) -> usize {
        usize::from(self.0.into_iter().fold(0, u8::max)) + 1
    }

    /// For each bucket, the one of `coarser` that holds all its squares, if there always is one.
    pub fn parents_in(&self, coarser: &Self) -> Option<ArrayVec<usize, { Self::MOST }>> {
        let mut parents = [None; Self::MOST];
        for (bucket, parent) in self.0.into_iter().zip(coarser.0.map(usize::from)) {
            (*parents[usize::from(bucket)].get_or_insert(parent) == parent).then_some(())?;
        }
        parents.into_iter().take(self.count()).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// The units of one side's accumulator.
    pub width: usize,
    /// How many of those, counted from the first, the motifs reach.
    pub motif_units: usize,
    pub output_buckets: usize,
    pub king_buckets: KingBuckets,
}

impl Shape {
    /// With one king bucket and one tile of motif units, as every network of version 1 has.
    pub fn plain(width: usize, output_buckets: usize) -> Self {
        Self { width, motif_units: TILE, output_buckets, king_buckets: KingBuckets::default() }
    }

    pub fn checked(self) -> Result<Self> {
        let Self { width, motif_units, output_buckets, king_buckets } = self;
        ensure!(
            (TILE..=4096).contains(&width) && width.is_multiple_of(TILE),
            "the width must be a multiple of {TILE} up to 4096, not {width}"
        );
        ensure!(
            motif_units <= width && motif_units.is_multiple_of(TILE),
            "the motif units must be a multiple of {TILE} up to the width, not {motif_units}"
        );
        ensure!(
            (1..=16).contains(&output_buckets),
            "there must be 1 to 16 buckets, not {output_buckets}"
        );
        ensure!(king_buckets.count() <= KingBuckets::MOST, "there are too many king buckets");
        Ok(self)
    }

    /// The output bucket for a board with this many pieces, kings included.
    #[inline(always)]
    pub fn output_bucket(&self, pieces: usize) -> usize {
        (pieces - 1) * self.output_buckets / 32
    }

    /// The row of the accumulator's biases, which follows those of all inputs.
    pub fn bias_row(&self) -> usize {
        self.king_buckets.count() * Placed::COUNT
    }

    /// The row that weighs the mover's accumulator. The opponent's comes next.
    pub fn output_row(&self, bucket: usize) -> usize {
        self.bias_row() + 1 + 2 * bucket
    }

    /// The rows of `width` weights.
    pub fn rows(&self) -> usize {
        self.output_row(self.output_buckets)
    }

    /// The weights of those rows, and then of two rows of `motif_units` for each motif.
    pub fn weights(&self) -> usize {
        self.rows() * self.width + 2 * MOTIFS * self.motif_units
    }

    #[inline(always)]
    pub fn perspective(&self, side: Color, king: Square) -> Perspective {
        let flip = side.fold_wb(0, 64 | 56) | if king.file() >= File::E { 7 } else { 0 };
        let seen = (king as usize ^ usize::from(flip)) % 64;
        Perspective { flip, bucket: self.king_buckets.0[seen / 8 * 4 + seen % 4] }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "width {}, motif units {}, king buckets {}, output buckets {}",
            self.width,
            self.motif_units,
            self.king_buckets.count(),
            self.output_buckets
        )
    }
}

/// How one side sees the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Perspective {
    /// What to flip in a placed piece's index: its colour, its rank and its file.
    flip: u8,
    bucket: u8,
}

impl Perspective {
    /// Each side has two for a king bucket: one as the board is, and one mirrored.
    pub const PER_BUCKET: usize = 4;

    #[inline(always)]
    pub fn index(self) -> usize {
        Self::PER_BUCKET * usize::from(self.bucket)
            + usize::from(2 * (self.flip >> 6) + self.flip % 2)
    }

    #[inline(always)]
    pub fn row(self, placed: Placed) -> usize {
        usize::from(self.bucket) * Placed::COUNT + (placed.index() ^ usize::from(self.flip))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn standard_king_buckets_refine_each_other() {
        let [one, four, eight] = [1, 4, 8].map(|count| KingBuckets::standard(count).unwrap());
        assert_eq!(four.parents_in(&one).unwrap()[..], [0; 4]);
        assert_eq!(eight.parents_in(&four).unwrap()[..], [0, 0, 1, 1, 2, 2, 3, 3]);
        assert_eq!(four.parents_in(&eight), None);
    }

    #[test]
    fn a_king_is_seen_from_its_own_side_and_on_the_left() {
        let shape =
            Shape { king_buckets: KingBuckets::standard(16).unwrap(), ..Shape::plain(64, 1) };
        let bucket = |side, king| shape.perspective(side, king).bucket;
        assert_eq!([bucket(Color::White, Square::G1), bucket(Color::Black, Square::B8)], [1, 1]);
        assert_eq!([bucket(Color::White, Square::E8), bucket(Color::Black, Square::E7)], [15, 7]);
    }
}
