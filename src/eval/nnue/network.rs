//! A network's quantised weights, laid out for the kernels.

use std::fmt;

use anyhow::{Result, ensure};

use super::kernels::{Block, MotifRow};
use super::{MAX_MOTIF_WEIGHT, MOTIFS, Shape, TILE};
use crate::memory::HugeSlice;

pub struct Network {
    shape: Shape,
    /// How many distinct self-play positions it has learned from; 0 if that is not known.
    positions: u64,
    blocks: HugeSlice<Block>,
    /// Where the output buckets begin among the blocks.
    first_output: usize,
    /// For each tile of motif units, a row for each motif.
    pub(super) motifs: HugeSlice<[MotifRow; MOTIFS]>,
    pub(super) output_biases: Vec<i32>,
}

impl Network {
    /// `weights` holds the rows of `shape` one after another, and then those of the motifs.
    pub fn new(
        shape: Shape,
        positions: u64,
        weights: &[i16],
        output_biases: Vec<i32>,
    ) -> Result<Self> {
        assert_eq!((weights.len(), output_biases.len()), (shape.weights(), shape.output_buckets));
        let (of_pieces, of_motifs) = weights.split_at(shape.rows() * shape.width);
        let largest = of_motifs.iter().map(|weight| weight.unsigned_abs()).fold(0, u16::max);
        ensure!(largest <= MAX_MOTIF_WEIGHT as u16, "a motif's weight is out of range");

        let mut blocks = HugeSlice::<Block>::zeroed(of_pieces.len() / TILE)?;
        for (slot, tile) in blocks.iter_mut().zip(of_pieces.as_chunks().0) {
            *slot = Block(*tile);
        }
        let tiles = shape.motif_units / TILE;
        let mut motifs = HugeSlice::<[MotifRow; MOTIFS]>::zeroed(tiles)?;
        for (tile, rows) in motifs.iter_mut().enumerate() {
            for (row, both) in rows.iter_mut().zip(of_motifs.as_chunks().0.chunks(2 * tiles)) {
                *row = MotifRow::new(Block(both[tile]), Block(both[tiles + tile]));
            }
        }
        let first_output = shape.output_row(0) * shape.width / TILE;
        Ok(Self { shape, positions, blocks, first_output, motifs, output_biases })
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub fn positions(&self) -> u64 {
        self.positions
    }

    /// The weights and the output biases, in the order in which `new` takes them.
    pub fn numbers(&self) -> (Vec<i16>, &[i32]) {
        let motifs = (0..2 * MOTIFS).flat_map(|row| {
            self.motifs.iter().map(move |rows| MotifRow::sum([&rows[row / 2]].into_iter())[row % 2])
        });
        let blocks = self.blocks.iter().copied().chain(motifs);
        (blocks.flat_map(|block| block.0).collect(), &self.output_biases)
    }

    #[inline(always)]
    pub(super) fn blocks_per_row(&self) -> usize {
        self.shape.width / TILE
    }

    #[inline(always)]
    pub(super) fn row(&self, index: usize) -> &[Block] {
        &self.blocks[index * self.blocks_per_row()..][..self.blocks_per_row()]
    }

    /// A bucket's weights for the mover's accumulator, and for the opponent's.
    #[inline(always)]
    pub(super) fn output_weights(&self, bucket: usize) -> (&[Block], &[Block]) {
        let blocks = self.blocks_per_row();
        self.blocks[self.first_output + 2 * bucket * blocks..][..2 * blocks].split_at(blocks)
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Network({})", self.shape)
    }
}

#[cfg(test)]
impl Network {
    /// Small weights that follow no pattern.
    pub fn arbitrary(shape: Shape) -> Self {
        let weight = |index: u32| (crc32fast::hash(&index.to_le_bytes()) % 101) as i16 - 48;
        let weights = Vec::from_iter((0..shape.weights() as u32).map(weight));
        let biases = (0..shape.output_buckets as i32).map(|bucket| 9000 * bucket).collect();
        Self::new(shape, 77, &weights, biases).unwrap()
    }
}
