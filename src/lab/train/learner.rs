//! The numbers that are learned, and one step of learning.

use anyhow::{Result, ensure};
use multiversion::multiversion;
use rand::RngExt;

use super::model::Model;
use super::sharing::Sharing;
use crate::eval::nnue::{MAX_MOTIF_WEIGHT, Network, SCALE, Shape};
use crate::lab::adam::Moments;
use crate::lab::games::opening::rng_for;

/// Keeps the sum of 33 rows within 16 bits.
const MAX_WEIGHT: f32 = 1.9;

#[derive(Clone, Debug, PartialEq)]
pub struct Learner {
    pub shape: Shape,
    sharing: Sharing,
    /// A model's numbers, and then the shared ones.
    pub numbers: Vec<f32>,
    pub moments: Moments,
}

impl Learner {
    pub fn new(shape: Shape, seed: u64) -> Self {
        let (width, sharing, mut rng) = (shape.width(), Sharing::new(shape), rng_for(seed, 0));
        let mut numbers = vec![0.0; Model::size(shape) + sharing.size()];
        numbers[..shape.first_motif_weight()].fill_with(|| rng.random_range(-0.05..0.05));
        // A unit whose sum starts below zero would learn nothing.
        numbers[Shape::BIAS_ROW * width..][..width].fill(0.15);
        Self { shape, sharing, moments: Moments::new(numbers.len()), numbers }
    }

    /// Makes the first units those of a network. Any further ones keep their inputs, with no say.
    pub fn inherit(&mut self, network: &Network) -> Result<()> {
        let (old, width) = (network.shape(), self.shape.width());
        ensure!(
            old.width() <= width && old.buckets() == self.shape.buckets(),
            "the network to start from needs --buckets {} and a --width of {} or more",
            old.buckets(),
            old.width()
        );
        let ((weights, biases), scale) = (network.numbers(), f32::from(SCALE));
        let (rows, rest) = self.numbers.split_at_mut(self.shape.first_motif_weight());
        let (old_rows, motifs) = weights.split_at(old.first_motif_weight());
        let copy = |weights: &[i16], numbers: &mut [f32]| {
            numbers.iter_mut().zip(weights).for_each(|(to, &from)| *to = f32::from(from) / scale);
        };
        rows[Shape::output_row(0) * width..].fill(0.0);
        for (weights, row) in old_rows.chunks_exact(old.width()).zip(rows.chunks_exact_mut(width)) {
            copy(weights, row);
        }
        copy(motifs, rest);
        for (number, &bias) in rest[motifs.len()..].iter_mut().zip(biases) {
            *number = bias as f32 / (scale * scale);
        }
        Ok(())
    }

    /// Moves this share of the way to an ancestor. The two learned the accidents of different games,
    /// so their average is wiser than either.
    pub fn blend(&mut self, network: &Network, share: f32) -> Result<()> {
        let mut ancestor = self.clone();
        let (width, old_width) = (self.shape.width(), network.shape().width());
        // A unit that the ancestor lacks keeps its inputs, and only loses that share of its say.
        let (pieces, rest) =
            ancestor.numbers[Model::size(self.shape)..].split_at_mut(self.sharing.piece_size());
        pieces.chunks_exact_mut(width).for_each(|row| row[..old_width.min(width)].fill(0.0));
        rest.fill(0.0);
        ancestor.inherit(network)?;
        for (number, old) in self.numbers.iter_mut().zip(&ancestor.numbers) {
            *number = (1.0 - share) * *number + share * old;
        }
        Ok(())
    }

    /// Forms the model that these numbers stand for.
    pub fn fold_into(&self, model: &mut Model) {
        fold(self, model.numbers_mut());
    }

    /// Learns from the sum of some gradients of the model, and zeroes them.
    pub fn step(&mut self, gradients: &mut [Model], rate: f32, decay: f32) {
        step(self, gradients, rate, decay);
    }
}

#[inline(always)]
fn limit(weights: &mut [f32], most: f32) {
    weights.iter_mut().for_each(|weight| *weight = weight.clamp(-most, most));
}

#[multiversion(targets("x86_64+avx2"))]
fn fold(learner: &Learner, model: &mut [f32]) {
    let (shape, (own, shared)) = (learner.shape, learner.numbers.split_at(model.len()));
    model.copy_from_slice(own);
    learner.sharing.spread(shared, model);
    let (rows, motifs) = model[..shape.weights()].split_at_mut(shape.first_motif_weight());
    limit(rows, MAX_WEIGHT);
    limit(motifs, f32::from(MAX_MOTIF_WEIGHT) / f32::from(SCALE));
}

#[multiversion(targets("x86_64+avx2"))]
fn step(learner: &mut Learner, gradients: &mut [Model], rate: f32, decay: f32) {
    let mut total = vec![0.0; learner.numbers.len()];
    let (own, shared) = total.split_at_mut(Model::size(learner.shape));
    for gradient in gradients {
        for (sum, slope) in own.iter_mut().zip(gradient.numbers_mut()) {
            *sum += std::mem::take(slope);
        }
    }
    learner.sharing.gather(own, shared);
    learner.moments.step(&mut learner.numbers, &total, rate, decay);
    limit(&mut learner.numbers, MAX_WEIGHT);
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::chess::testing::random_positions;
    use crate::eval::{Evaluation, Evaluator};

    fn wider_than(network: &Network) -> Learner {
        let shape = network.shape();
        Learner::new(Shape::new(shape.width() + 64, shape.buckets()).unwrap(), 1)
    }

    fn folded(learner: &Learner) -> Model {
        let mut model = Model::zeroed(learner.shape);
        learner.fold_into(&mut model);
        model
    }

    fn assert_evaluates_as(learner: &Learner, network: Arc<Network>) {
        let values = |network| {
            let mut evaluator = Evaluator::new(&Evaluation::Neural(network), Arc::default());
            random_positions(3)
                .map(|position| evaluator.evaluate_afresh(&position))
                .collect::<Vec<_>>()
        };
        assert_eq!(values(Arc::new(folded(learner).quantise().unwrap())), values(network));
    }

    #[test]
    fn a_wider_heir_evaluates_as_its_network_does() {
        let network = Network::embedded();
        let mut learner = wider_than(&network);
        learner.inherit(&network).unwrap();
        assert!(Learner::new(Shape::new(64, 8).unwrap(), 1).inherit(&network).is_err());
        assert_evaluates_as(&learner, network);
    }

    #[test]
    fn a_blend_spares_the_inputs_of_new_units() {
        let network = Network::embedded();
        let mut learner = wider_than(&network);
        learner.numbers.iter_mut().for_each(|number| *number += 0.01);
        let inputs_of_last_unit = |learner: &Learner| {
            let (model, width) = (folded(learner), learner.shape.width());
            let rows = model.numbers().chunks(width).take(Shape::output_row(0));
            rows.map(|row| row[width - 1]).collect::<Vec<_>>()
        };
        let learned = inputs_of_last_unit(&learner);
        learner.blend(&network, 1.0).unwrap();
        assert_eq!(inputs_of_last_unit(&learner), learned);
        assert_evaluates_as(&learner, network);
    }
}
