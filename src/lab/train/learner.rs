//! The numbers that are learned, and one step of learning.
//!
//! Games are scarce, and a rare input (a knight on a8) sees few of them. So each input's row is
//! learned as a sum: its own row, plus rows that it shares with the same piece on its rank, on its
//! file and anywhere. The output weights likewise share a part between buckets. The sums are formed
//! once a batch, so they cost nothing per position, and the exported network has no trace of them.

use anyhow::{Result, ensure};
use multiversion::multiversion;
use rand::RngExt;

use super::model::Model;
use crate::chess::Piece;
use crate::eval::nnue::{HIDDEN_SCALE, INPUTS, MAX_SMALL_WEIGHT, Network, OUTPUT_SCALE, Shape};
use crate::lab::adam::Moments;
use crate::lab::games::opening::rng_for;

/// For each piece: eight ranks, eight files and the whole board.
const ROWS_PER_PIECE: usize = 17;
const SHARED_ROWS: usize = Piece::COUNT * ROWS_PER_PIECE + 2;
/// Keeps the output weights within what the engine can hold, and 33 rows' sum within 16 bits.
const MAX_WEIGHT: f32 = MAX_SMALL_WEIGHT as f32 / OUTPUT_SCALE as f32;

#[derive(Clone, Debug, PartialEq)]
pub struct Learner {
    pub shape: Shape,
    /// A model's numbers, and then the shared rows.
    pub numbers: Vec<f32>,
    pub moments: Moments,
}

impl Learner {
    pub fn new(shape: Shape, seed: u64) -> Self {
        let (width, mut rng) = (shape.width(), rng_for(seed, 0));
        let mut numbers = vec![0.0; Model::size(shape) + SHARED_ROWS * width];
        let (own, shared) = numbers.split_at_mut(Model::size(shape));
        own[..INPUTS * width].fill_with(|| rng.random_range(-0.03..0.03));
        shared.fill_with(|| rng.random_range(-0.03..0.03));
        // A unit whose sum starts below zero would learn nothing.
        own[Shape::BIAS_ROW * width..][..width].fill(0.15);
        Self { shape, moments: Moments::new(numbers.len()), numbers }
    }

    /// Makes the first units those of a network. Any further ones stay random, with no say yet.
    pub fn inherit(&mut self, network: &Network) -> Result<()> {
        let (old, width) = (network.shape(), self.shape.width());
        ensure!(
            old.width() <= width && old.buckets() == self.shape.buckets(),
            "the network to start from needs --buckets {} and a --width of {} or more",
            old.buckets(),
            old.width()
        );
        let (weights, biases) = network.numbers();
        let (hidden, output) = (f32::from(HIDDEN_SCALE), f32::from(OUTPUT_SCALE));
        let (own, shared) = self.numbers.split_at_mut(Model::size(self.shape));
        let (rows, rest) = own.split_at_mut(self.shape.first_motif_weight());
        let (old_rows, motifs) = weights.split_at(old.first_motif_weight());
        let copy = |weights: &[i16], numbers: &mut [f32], scale: f32| {
            numbers.iter_mut().zip(weights).for_each(|(to, &from)| *to = f32::from(from) / scale);
        };
        let rows = old_rows.chunks_exact(old.width()).zip(rows.chunks_exact_mut(width));
        for (index, (weights, row)) in rows.enumerate() {
            copy(weights, row, if index < Shape::output_row(0) { hidden } else { output });
        }
        copy(motifs, rest, hidden);
        for (number, &bias) in rest[motifs.len()..].iter_mut().zip(biases) {
            *number = bias as f32 / (hidden * output);
        }
        for (index, shared) in shared.chunks_exact_mut(width).enumerate() {
            shared[..if index < SHARED_ROWS - 2 { old.width() } else { width }].fill(0.0);
        }
        Ok(())
    }

    /// Forms the model that these numbers stand for.
    pub fn fold_into(&self, model: &mut Model) {
        fold(self.shape, &self.numbers, model.numbers_mut());
    }

    /// Learns from the sum of some gradients of the model, and zeroes them.
    pub fn step(&mut self, gradients: &mut [Model], rate: f32, decay: f32) {
        step(self, gradients, rate, decay);
    }
}

/// The shared rows that are added to a row of the model.
#[inline(always)]
fn shared_rows(shape: Shape, row: usize) -> impl Iterator<Item = usize> {
    let (piece, rank, file) = (row / 64 * ROWS_PER_PIECE, row / 8 % 8, row % 8);
    let for_input = (row < INPUTS).then_some([piece + rank, piece + 8 + file, piece + 16]);
    let is_output = (Shape::output_row(0)..shape.rows()).contains(&row);
    let for_output = is_output.then(|| SHARED_ROWS - 2 + (row - Shape::output_row(0)) % 2);
    for_input.into_iter().flatten().chain(for_output)
}

#[inline(always)]
fn add(sums: &mut [f32], more: &[f32]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

#[multiversion(targets("x86_64+avx2"))]
fn fold(shape: Shape, numbers: &[f32], model: &mut [f32]) {
    let (width, (own, shared)) = (shape.width(), numbers.split_at(model.len()));
    model.copy_from_slice(own);
    for (row, weights) in model.chunks_exact_mut(width).enumerate() {
        for other in shared_rows(shape, row) {
            add(weights, &shared[other * width..]);
        }
        weights.iter_mut().for_each(|weight| *weight = weight.clamp(-MAX_WEIGHT, MAX_WEIGHT));
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn step(learner: &mut Learner, gradients: &mut [Model], rate: f32, decay: f32) {
    let (shape, width) = (learner.shape, learner.shape.width());
    let mut total = vec![0.0; learner.numbers.len()];
    let (own, shared) = total.split_at_mut(Model::size(shape));
    for gradient in gradients {
        add(own, gradient.numbers());
        gradient.numbers_mut().fill(0.0);
    }
    for (row, slopes) in own.chunks_exact(width).enumerate() {
        for other in shared_rows(shape, row) {
            add(&mut shared[other * width..], slopes);
        }
    }
    learner.moments.step(&mut learner.numbers, &total, rate, decay);
    learner.numbers.iter_mut().for_each(|number| *number = number.clamp(-MAX_WEIGHT, MAX_WEIGHT));
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::chess::testing::random_positions;
    use crate::eval::{Evaluation, Evaluator};

    #[test]
    fn a_wider_heir_evaluates_as_its_network_does() {
        let network = Network::embedded();
        let (width, buckets) = (network.shape().width(), network.shape().buckets());
        let mut learner = Learner::new(Shape::new(width + 64, buckets).unwrap(), 1);
        learner.inherit(&network).unwrap();
        let mut model = Model::zeroed(learner.shape);
        learner.fold_into(&mut model);
        let values = |network| {
            let mut evaluator = Evaluator::new(&Evaluation::Neural(network), Arc::default());
            random_positions(3)
                .map(|position| evaluator.evaluate_afresh(&position))
                .collect::<Vec<_>>()
        };
        assert_eq!(values(Arc::new(model.quantise().unwrap())), values(Arc::clone(&network)));
        assert!(Learner::new(Shape::new(64, buckets).unwrap(), 1).inherit(&network).is_err());
    }
}
