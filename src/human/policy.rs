//! How likely a person is to play each move at first sight, learned from people's games.
//!
//! It is a network with one hidden layer. The position's embedding gives that layer's biases and
//! its output weights. A move's embedding is added to the biases, and a ReLU and those weights then
//! give the move's logit.

use multiversion::multiversion;

use super::features::{MOVE_ROWS, POSITION_ROWS, RATING_ROW, Row, Scene};
use super::rating::Rating;
use crate::chess::{Move, Position, Recent};

pub const WIDTH: usize = 96;
pub type Embedding = [f32; WIDTH];

/// Where the three tables begin among the weights.
pub const MOVE_EMBEDDINGS: usize = 0;
pub const BIASES: usize = MOVE_ROWS;
pub const OUTPUT_WEIGHTS: usize = BIASES + POSITION_ROWS;
pub const ROWS: usize = OUTPUT_WEIGHTS + POSITION_ROWS;

/// A position has many rows that all learn at once, so each counts for less than a move's.
pub const POSITION_SHARE: f32 = 0.125;

/// Every legal move with its probability, the likeliest first.
#[multiversion(targets("x86_64+avx2+bmi1"))]
pub fn plausible_moves(
    weights: &[Embedding],
    position: &Position,
    recent: Recent,
    rating: Rating,
) -> Vec<(Move, f32)> {
    let (scene, legal) = (Scene::new(position, recent), position.legal_moves());
    let embedding = PositionEmbedding::new(weights, &scene.position_rows(), rating);
    let mut chances = Vec::with_capacity(legal.len());
    for &mv in &legal {
        chances.push(embedding.logit(&embedding.hidden_layer(weights, &scene.move_rows(mv))));
    }
    softmax(&mut chances);
    let mut moves: Vec<_> = legal.into_iter().zip(chances).collect();
    moves.sort_by(|a, b| b.1.total_cmp(&a.1));
    moves
}

pub struct PositionEmbedding {
    biases: Embedding,
    pub output_weights: Embedding,
}

impl PositionEmbedding {
    #[inline(always)]
    pub fn new(weights: &[Embedding], rows: &[Row], rating: Rating) -> Self {
        // Half of the units speak for a move and half against it, until the position says
        // otherwise.
        let (mut biases, mut output_weights) =
            ([0.0; WIDTH], std::array::from_fn(|unit| [0.25, -0.25][unit % 2]));
        for (sum, table) in
            [(&mut biases, &weights[BIASES..]), (&mut output_weights, &weights[OUTPUT_WEIGHTS..])]
        {
            add_scaled(sum, &table[RATING_ROW], rating.centred());
            add_scaled(sum, &add_rows([0.0; WIDTH], table, rows), POSITION_SHARE);
        }
        Self { biases, output_weights }
    }

    /// The hidden units of the move with these rows.
    #[inline(always)]
    pub fn hidden_layer(&self, weights: &[Embedding], rows: &[Row]) -> Embedding {
        let mut units = add_rows(self.biases, &weights[MOVE_EMBEDDINGS..], rows);
        for unit in &mut units {
            *unit = if *unit > 0.0 { *unit } else { 0.0 };
        }
        units
    }

    #[inline(always)]
    pub fn logit(&self, units: &Embedding) -> f32 {
        let mut sums = [0.0; 8];
        for (units, output_weights) in
            units.as_chunks::<8>().0.iter().zip(self.output_weights.as_chunks::<8>().0)
        {
            for lane in 0..8 {
                sums[lane] += units[lane] * output_weights[lane];
            }
        }
        sums.iter().sum()
    }
}

#[inline(always)]
fn add_rows(mut sum: Embedding, table: &[Embedding], rows: &[Row]) -> Embedding {
    for &row in rows {
        add_scaled(&mut sum, &table[usize::from(row)], 1.0);
    }
    sum
}

#[inline(always)]
pub fn add_scaled(sum: &mut Embedding, more: &Embedding, factor: f32) {
    for lane in 0..WIDTH {
        sum[lane] += factor * more[lane];
    }
}

/// Turns logits into probabilities.
pub fn softmax(values: &mut [f32]) {
    let greatest = values.iter().copied().fold(f32::MIN, f32::max);
    values.iter_mut().for_each(|value| *value = (*value - greatest).exp());
    let total: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
}
