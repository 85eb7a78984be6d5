//! A position as the trainer sees it: its active inputs, and what it should predict.

use arrayvec::ArrayVec;

use crate::chess::{Attacks, Placed, Position};
use crate::eval::nnue::{MotifList, Shape};
use crate::lab::games::records::Target;

/// Hardly any position has more, and it then teaches a little less.
const MAX_MOTIFS: usize = 54;

#[derive(Clone)]
pub struct Sample {
    /// Each piece's row, as the mover and as the opponent sees it.
    pub pieces: ArrayVec<[u16; 2], 32>,
    pub motifs: ArrayVec<u16, MAX_MOTIFS>,
    pub target: Target,
}

impl Sample {
    pub fn new(shape: &Shape, position: &Position, target: Target) -> Self {
        let sides = [position.turn(), !position.turn()];
        let perspectives = sides.map(|side| shape.perspective(side, position.king(side)));
        let rows = |placed| perspectives.map(|perspective| perspective.row(placed) as u16);
        let mut list = MotifList::new();
        let motifs = list.find(position, &mut Attacks::default());
        let motifs = motifs.iter().copied().take(MAX_MOTIFS).collect();
        Self { pieces: position.placed().map(rows).collect(), motifs, target }
    }

    /// Samples that agree in this use many of the same rows: their king buckets and their men.
    pub fn likeness(&self) -> ([usize; 2], usize) {
        (self.pieces[0].map(|row| usize::from(row) / Placed::COUNT), self.pieces.len())
    }
}
