//! A training position in 32 bytes.

use crate::chess::{Bitboard, Piece, Position};
use crate::eval::nnue::View;

/// The active inputs of the mover and of the opponent, and how many each has.
pub struct Inputs([[u16; 32]; 2], usize);

impl Inputs {
    pub fn count(&self) -> usize {
        self.1
    }

    #[inline(always)]
    pub fn sides(&self) -> [&[u16]; 2] {
        [&self.0[0][..self.1], &self.0[1][..self.1]]
    }
}

#[derive(Clone, Copy)]
pub struct Sample {
    occupied: Bitboard,
    /// Four bits for each occupied square, the last one first.
    pieces: [u8; 16],
    /// The mover's view and the opponent's.
    views: [View; 2],
    /// The mover's expected result.
    pub target: f32,
}

impl Sample {
    pub fn new(position: &Position, target: f32) -> Self {
        let pieces =
            position.placed().fold(0, |earlier, placed| earlier << 4 | placed.piece as u128);
        let views =
            [position.turn(), !position.turn()].map(|side| View::new(side, position.king(side)));
        Self { occupied: position.occupied(), pieces: pieces.to_le_bytes(), views, target }
    }

    #[inline(always)]
    pub fn inputs(&self) -> Inputs {
        let (mut inputs, mut pieces) = (Inputs([[0; 32]; 2], 0), u128::from_le_bytes(self.pieces));
        for square in self.occupied.into_iter().rev() {
            let placed = Piece::ALL[pieces as usize & 15].on(square);
            pieces >>= 4;
            inputs.0[0][inputs.1] = self.views[0].input(placed) as u16;
            inputs.0[1][inputs.1] = self.views[1].input(placed) as u16;
            inputs.1 += 1;
        }
        inputs
    }
}
