//! How likely a person is to play each move at first sight, learned from people's games.
//!
//! It is a network with one hidden layer. The position's embedding gives that layer's biases and
//! its output weights. A move's embedding is added to the biases, and a ReLU and those weights then
//! give the move's logit.

use multiversion::multiversion;

use super::features::{DIAL_ROWS, MOVE_ROWS, POSITION_ROWS, Row, Scene};
use super::situation::Situation;
use crate::chess::{Move, Position, Recent};

/// The hidden units are worked through in groups that fit the processor's registers.
pub const GROUP: usize = 48;
pub type Embedding = [f32; GROUP];

/// Where the three tables begin among the rows.
pub const MOVE_EMBEDDINGS: usize = 0;
pub const BIASES: usize = MOVE_ROWS;
pub const OUTPUT_WEIGHTS: usize = BIASES + POSITION_ROWS;
pub const ROWS: usize = OUTPUT_WEIGHTS + POSITION_ROWS;

/// A position has many rows that all learn at once, so each counts for less than a move's.
pub const POSITION_SHARE: f32 = 0.125;

/// For each group of units, all its rows.
pub type PolicyWeights = Vec<Vec<Embedding>>;

/// The step of a packed weight.
const STEP: f32 = 1.0 / 2048.0;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(32))]
struct PackedEmbedding([i16; GROUP]);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Policy {
    weights: PolicyWeights,
    /// The moves' rows again, in half the room and with a row's groups side by side. Fetching them
    /// is most of what the player's thinking costs.
    packed: Vec<PackedEmbedding>,
}

impl Policy {
    pub fn new(weights: PolicyWeights) -> Self {
        let pack = |row: &Embedding| PackedEmbedding(row.map(|it| (it / STEP).round() as i16));
        let groups = |row: usize| weights.iter().map(move |group| pack(&group[row]));
        Self { packed: (MOVE_EMBEDDINGS..BIASES).flat_map(groups).collect(), weights }
    }

    pub fn weights(&self) -> &PolicyWeights {
        &self.weights
    }

    pub fn width(&self) -> usize {
        self.weights.len() * GROUP
    }

    /// Every legal move with its probability, the likeliest first.
    pub fn rank(
        &self,
        position: &Position,
        recent: Recent,
        situation: Situation,
    ) -> Vec<(Move, f32)> {
        ranked(position, logits(self, position, recent, situation))
    }

    /// The same, by the mean of this policy's logits and another's, if that has any units.
    pub fn rank_with(
        &self,
        other: &Self,
        position: &Position,
        recent: Recent,
        situation: Situation,
    ) -> Vec<(Move, f32)> {
        let mut means = logits(self, position, recent, situation);
        if other.width() > 0 {
            let others = logits(other, position, recent, situation);
            means.iter_mut().zip(others).for_each(|(mean, other)| *mean = mean.midpoint(other));
        }
        ranked(position, means)
    }
}

fn ranked(position: &Position, mut logits: Vec<f32>) -> Vec<(Move, f32)> {
    softmax(&mut logits);
    let mut moves: Vec<_> = position.legal_moves().into_iter().zip(logits).collect();
    moves.sort_by(|a, b| b.1.total_cmp(&a.1));
    moves
}

#[multiversion(targets("x86_64+avx2+bmi1"))]
fn logits(policy: &Policy, position: &Position, recent: Recent, situation: Situation) -> Vec<f32> {
    let (scene, legal) = (Scene::new(position, recent), position.legal_moves());
    let (seen, mut embeddings) = (scene.position_rows(), Vec::new());
    for weights in &policy.weights {
        embeddings.push(PositionEmbedding::new(weights, &seen, situation));
    }
    let mut logits = vec![0.0; legal.len()];
    for (logit, &mv) in logits.iter_mut().zip(&legal) {
        let rows = scene.move_rows(mv);
        for (group, embedding) in embeddings.iter().enumerate() {
            let mut sums = [0i16; GROUP];
            for &row in &rows {
                let PackedEmbedding(more) =
                    &policy.packed[usize::from(row) * embeddings.len() + group];
                for lane in 0..GROUP {
                    sums[lane] = sums[lane].saturating_add(more[lane]);
                }
            }
            let mut units = embedding.biases;
            for lane in 0..GROUP {
                let unit = units[lane] + STEP * f32::from(sums[lane]);
                units[lane] = if unit > 0.0 { unit } else { 0.0 };
            }
            *logit += embedding.logit(&units);
        }
    }
    logits
}

/// What a position gives one group of units.
pub struct PositionEmbedding {
    biases: Embedding,
    pub output_weights: Embedding,
}

impl PositionEmbedding {
    #[inline(always)]
    pub fn new(weights: &[Embedding], rows: &[Row], situation: Situation) -> Self {
        // Half of the units speak for a move and half against it, until the position says
        // otherwise.
        let (mut biases, mut output_weights) =
            ([0.0; GROUP], std::array::from_fn(|unit| [0.25, -0.25][unit % 2]));
        for (sum, table) in
            [(&mut biases, &weights[BIASES..]), (&mut output_weights, &weights[OUTPUT_WEIGHTS..])]
        {
            for (row, dial) in DIAL_ROWS.into_iter().zip(situation.dials()) {
                add_scaled(sum, &table[row], dial);
            }
            add_scaled(sum, &add_rows([0.0; GROUP], table, rows), POSITION_SHARE);
        }
        Self { biases, output_weights }
    }

    /// The hidden units of the move with these rows, as training needs them: without rounding.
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
        dot_by_lanes(units, &self.output_weights)
    }
}

/// A dot product in an order that vector instructions can keep.
#[inline(always)]
pub fn dot_by_lanes(a: &Embedding, b: &Embedding) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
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
    for lane in 0..GROUP {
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
