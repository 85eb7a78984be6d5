//! Sparse AdamW: a row that a batch does not touch keeps its weights and its moments.

use multiversion::multiversion;
use rayon::prelude::*;

use super::backprop::{MiniBatch, Workspace, backward};
use super::layout::MAX_WEIGHT;
use super::tile::Tile;
use super::weights::FloatWeights;
use crate::eval::nnue::TILE;
use crate::lab::support::moments::{self, SECOND_DECAY};

#[derive(Clone, Copy)]
pub struct StepSize {
    pub rate: f32,
    /// How strongly weights are drawn towards zero.
    pub decay: f32,
}

/// Weights in training.
#[derive(Clone, Debug, PartialEq)]
pub struct Optimiser {
    pub weights: FloatWeights,
    pub first_moments: FloatWeights,
    pub second_moments: FloatWeights,
    /// For each row, how far its second moments have warmed up from zero, from 0 to 1.
    pub warmth: Vec<f32>,
}

impl Optimiser {
    pub fn new(weights: FloatWeights) -> Self {
        Self {
            first_moments: FloatWeights::zeroed(&weights.layout),
            second_moments: FloatWeights::zeroed(&weights.layout),
            warmth: vec![0.0; weights.layout.factoriser.rows()],
            weights,
        }
    }

    /// Learns from a batch whose forward pass is in `workspaces`.
    pub fn step(
        &mut self,
        batch: &MiniBatch,
        slopes: &[f32],
        workspaces: &mut [Workspace],
        step: StepSize,
    ) {
        for &row in &batch.touched {
            self.warmth[row] = SECOND_DECAY * self.warmth[row] + (1.0 - SECOND_DECAY);
        }
        let moments = (&mut self.first_moments.slices, &mut self.second_moments.slices);
        let slices = (&mut self.weights.slices, moments, workspaces).into_par_iter().enumerate();
        slices.for_each(|(slice, (weights, (first, second), workspace))| {
            backward(batch, slopes, workspace);
            if slice == 0 {
                let biases = &mut workspace.gradient[batch.layout.output_bias_row].0;
                for (sample, slope) in batch.samples.iter().zip(slopes) {
                    biases[batch.output_bucket(sample)] += slope;
                }
            }
            let rows = batch.touched_below(weights.len());
            update(rows, [weights, first, second, &mut workspace.gradient], &self.warmth, step);
        });
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn update(rows: &[usize], arrays: [&mut [Tile]; 4], warmth: &[f32], step: StepSize) {
    let [weights, first, second, gradient] = arrays;
    let kept = 1.0 - step.rate * step.decay;
    for &row in rows {
        let Tile(slopes) = std::mem::replace(&mut gradient[row], Tile::ZERO);
        let (weights, first, second) = (&mut weights[row], &mut first[row].0, &mut second[row].0);
        let stride = step.rate * warmth[row].sqrt();
        for lane in 0..TILE {
            let direction = moments::direction(&mut first[lane], &mut second[lane], slopes[lane]);
            weights.0[lane] = kept * weights.0[lane] - stride * direction;
        }
        weights.clamp(-MAX_WEIGHT, MAX_WEIGHT);
    }
}
