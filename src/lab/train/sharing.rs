//! Weights that several inputs learn together.
//!
//! Games are scarce, and a rare input (a knight on a8) sees few of them. So each input's row is
//! learned as a sum of its own row and of rows that it shares with inputs like it. The sums are
//! formed once a batch, so they cost nothing per position, and the network has no trace of them.

use crate::chess::Piece;
use crate::eval::nnue::{INPUTS, MOTIF_SIZES, MOTIF_UNITS, Shape};

/// Many pieces push a shared row at once. At full strength it would follow the last few games.
const PIECE_STRENGTH: f32 = 0.2;

/// Adds the shared numbers from `shared` on to as many of a model's from `own` on.
#[derive(Clone, Debug, PartialEq)]
struct Link {
    own: usize,
    shared: usize,
    length: usize,
    strength: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sharing {
    links: Vec<Link>,
    size: usize,
    piece_size: usize,
}

impl Sharing {
    pub fn new(shape: Shape) -> Self {
        let (mut sharing, width) = (Self::default(), shape.width());
        // A piece shares with the same piece on its rank, on its file and anywhere.
        for piece in 0..Piece::COUNT {
            let first = piece * INPUTS / Piece::COUNT * width;
            sharing.share_by_each_index(first, &[8, 8, 1], width, PIECE_STRENGTH);
        }
        sharing.piece_size = sharing.size;
        // The buckets' output weights share one part.
        let outputs = Shape::output_row(0) * width;
        sharing.share_by_index(outputs, shape.buckets(), |_| 0, 2 * width, 1.0);
        // A motif shares with each one of its kind that has a count in common with it.
        let (mut first, length) = (shape.first_motif_weight(), 2 * MOTIF_UNITS);
        for sizes in MOTIF_SIZES.repeat(2) {
            sharing.share_by_each_index(first, sizes, length, 1.0);
            first += sizes.iter().product::<usize>() * length;
        }
        sharing
    }

    /// For rows that form a table of these sizes: a shared row for each value of each index.
    fn share_by_each_index(&mut self, first: usize, sizes: &[usize], length: usize, strength: f32) {
        let rows = sizes.iter().product();
        let mut stride = rows;
        for size in sizes {
            stride /= size;
            self.share_by_index(first, rows, |row| row / stride % size, length, strength);
        }
    }

    /// Rows with the same `index` get a shared row.
    fn share_by_index(
        &mut self,
        first: usize,
        rows: usize,
        index: impl Fn(usize) -> usize,
        length: usize,
        strength: f32,
    ) {
        let first_shared = self.size;
        for row in 0..rows {
            let shared = first_shared + index(row) * length;
            self.links.push(Link { own: first + row * length, shared, length, strength });
            self.size = self.size.max(shared + length);
        }
    }

    /// How many shared numbers there are.
    pub fn size(&self) -> usize {
        self.size
    }

    /// How many of them the pieces share. These come first, in rows of the network's width.
    pub fn piece_size(&self) -> usize {
        self.piece_size
    }

    /// Adds the shared numbers to a model's.
    #[inline(always)]
    pub fn spread(&self, shared: &[f32], model: &mut [f32]) {
        for link in &self.links {
            link.add(&shared[link.shared..], &mut model[link.own..]);
        }
    }

    /// Adds a model's gradient to that of the shared numbers.
    #[inline(always)]
    pub fn gather(&self, model: &[f32], shared: &mut [f32]) {
        for link in &self.links {
            link.add(&model[link.own..], &mut shared[link.shared..]);
        }
    }
}

impl Link {
    #[inline(always)]
    fn add(&self, from: &[f32], to: &mut [f32]) {
        for (sum, more) in to[..self.length].iter_mut().zip(from) {
            *sum += self.strength * more;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_teaches_those_like_it_and_no_others() {
        let shape = Shape::new(64, 2).unwrap();
        let sharing = Sharing::new(shape);
        let taught_by = |weight: usize| {
            let (mut model, mut shared) = (vec![0.0; shape.weights()], vec![0.0; sharing.size()]);
            model[weight] = 1.0;
            sharing.gather(&model, &mut shared);
            sharing.spread(&shared, &mut model);
            model.iter().filter(|&&number| number != 0.0).count()
        };
        assert_eq!(taught_by(100 * 64), 64);
        assert_eq!(taught_by(Shape::BIAS_ROW * 64), 1);
        assert_eq!(taught_by(Shape::output_row(1) * 64), 2);
        // All armies but those that differ in each of the five counts.
        assert_eq!(taught_by(shape.weights() - 1), 2 * 3 * 4 * 5 * 2 - 2 * 3 * 4);
    }
}
