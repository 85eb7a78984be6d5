//! The neural evaluation: an efficiently updatable network.
//!
//! Each side sees the board as 768 inputs (whose piece, which role, which square), turned so that
//! it plays up the board with its king on the left half. One shared layer sums the active inputs
//! into an accumulator for each side. The motifs on the board, such as threats and passed pawns,
//! are added to those. The sums are clipped, squared and weighed into the value, by one of several
//! sets of output weights, chosen by the number of pieces.

mod kernels;
mod line;
mod motifs;
pub mod network;
mod survey;

pub use line::Line;
pub use motifs::{MOTIF_SIZES, MOTIFS};
pub use network::{Network, Shape};
pub use survey::for_each_motif;

use crate::chess::{Color, File, Placed, Square};

pub const INPUTS: usize = Placed::COUNT;
/// The first so many units of each accumulator also hear of the motifs.
pub const MOTIF_UNITS: usize = 64;
/// What 1.0 becomes in a weight or a unit. A coarser grain blurs the values enough to lose games.
pub const SCALE: i16 = 512;
/// A motif's weight has eight bits.
pub const MAX_MOTIF_WEIGHT: i16 = 127;

/// How one side sees the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    /// What to flip in a placed piece's index: its colour, its rank and its file.
    flip: u8,
}

impl View {
    #[inline(always)]
    pub fn new(side: Color, king: Square) -> Self {
        Self { flip: side.fold_wb(0, 64 | 56) | if king.file() >= File::E { 7 } else { 0 } }
    }

    #[inline(always)]
    pub fn input(self, placed: Placed) -> usize {
        placed.index() ^ usize::from(self.flip)
    }
}
