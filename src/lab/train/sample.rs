//! A training position in 128 bytes.

use arrayvec::ArrayVec;

use crate::chess::{Bitboard, Piece, Position};
use crate::eval::nnue::{View, for_each_motif};

/// The active inputs of a position.
pub struct Inputs<'a> {
    /// The pieces, as the mover and as the opponent sees them.
    pieces: [[u16; 32]; 2],
    count: usize,
    pub motifs: &'a [u16],
}

impl Inputs<'_> {
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn sides(&self) -> [&[u16]; 2] {
        [&self.pieces[0][..self.count], &self.pieces[1][..self.count]]
    }
}

#[derive(Clone)]
pub struct Sample {
    occupied: Bitboard,
    /// Four bits for each occupied square, the last one first.
    pieces: [u8; 16],
    /// The mover's view and the opponent's.
    views: [View; 2],
    /// Hardly any position has more, and it then teaches a little less.
    motifs: ArrayVec<u16, 46>,
    /// The mover's expected result.
    pub target: f32,
}

impl Sample {
    pub fn new(position: &Position, target: f32) -> Self {
        let pieces =
            position.placed().fold(0, |earlier, placed| earlier << 4 | placed.piece as u128);
        let views =
            [position.turn(), !position.turn()].map(|side| View::new(side, position.king(side)));
        let mut motifs = ArrayVec::new();
        for_each_motif(position, |motif| {
            let _ = motifs.try_push(motif as u16);
        });
        Self { occupied: position.occupied(), pieces: pieces.to_le_bytes(), views, motifs, target }
    }

    #[inline(always)]
    pub fn inputs(&self) -> Inputs<'_> {
        let mut inputs = Inputs { pieces: [[0; 32]; 2], count: 0, motifs: &self.motifs };
        let mut pieces = u128::from_le_bytes(self.pieces);
        for square in self.occupied.into_iter().rev() {
            let placed = Piece::ALL[pieces as usize & 15].on(square);
            pieces >>= 4;
            inputs.pieces[0][inputs.count] = self.views[0].input(placed) as u16;
            inputs.pieces[1][inputs.count] = self.views[1].input(placed) as u16;
            inputs.count += 1;
        }
        inputs
    }
}
