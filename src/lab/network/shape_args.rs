//! The flags that choose a network's shape.

use anyhow::Result;

use crate::eval::nnue::{KingBuckets, Shape};

#[derive(Debug, clap::Args)]
pub struct ShapeArgs {
    /// The units of each side's accumulator, a multiple of 64 [default: as it starts]
    #[arg(long)]
    width: Option<usize>,
    /// How many of those units see the motifs, a multiple of 64 [default: as it starts]
    #[arg(long)]
    motif_units: Option<usize>,
    /// Sets of input weights, chosen by the king's square: 1, 2, 4, 8 or 16 [default: as it starts]
    #[arg(long)]
    king_buckets: Option<usize>,
}

impl ShapeArgs {
    pub fn applied_to(&self, start: Shape) -> Result<Shape> {
        let king_buckets = self.king_buckets.filter(|&count| count != start.king_buckets.count());
        let shape = Shape {
            width: self.width.unwrap_or(start.width),
            motif_units: self.motif_units.unwrap_or(start.motif_units),
            king_buckets: king_buckets.map_or(Ok(start.king_buckets), KingBuckets::standard)?,
            ..start
        };
        shape.checked()
    }
}
