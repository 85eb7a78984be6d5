//! Turns games into batches, and batches into losses and steps, on all threads.

use anyhow::Result;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::backprop::{MiniBatch, Workspace, forward};
use super::loss::Loss;
use super::optimiser::{Optimiser, StepSize};
use super::sample::Sample;
use super::weights::FloatWeights;
use crate::eval::nnue::Shape;
use crate::lab::games::records::{Collection, Labeller, Record, Target};

/// The games to unpack at a time: about 350,000 positions, so a batch holds one or two from each.
pub const GAMES_UNPACKED: usize = 4096;

pub struct Trainer {
    pool: ThreadPool,
    workspaces: Vec<Workspace>,
}

impl Trainer {
    pub fn new(threads: usize) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        Ok(Self { pool, workspaces: Vec::new() })
    }

    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// How many samples the games with these indices hold.
    pub fn count(&self, games: &Collection, indices: &[usize]) -> Result<u64> {
        let count = |indices: &[usize]| {
            let mut count = 0;
            for game in games.stream(indices.iter().copied()) {
                Labeller::default().for_each_sample(&game?, |_, _| count += 1);
            }
            Ok(count)
        };
        self.pool.install(|| indices.par_chunks(256).map(count).sum())
    }

    /// The samples of these games, in their order.
    pub fn unpack(&self, games: &[Record], labeller: &Labeller, shape: &Shape) -> Vec<Sample> {
        let samples = |game: &Record| {
            let mut samples = Vec::with_capacity(game.plies.len());
            labeller.for_each_sample(game, |position, target| {
                samples.push(Sample::new(shape, position, Target::exactly(target)));
            });
            samples
        };
        self.pool.install(|| games.par_iter().flat_map_iter(samples).collect())
    }

    pub fn loss(&mut self, weights: &FloatWeights, samples: &[Sample]) -> Loss {
        let mut loss = Loss::default();
        for samples in samples.chunks(4096) {
            let batch = MiniBatch::new(&weights.layout, samples);
            loss.add(self.pool.install(|| judge(weights, &batch, &mut self.workspaces).0));
        }
        loss
    }

    /// One pass over shuffled samples. `schedule` is told what share of them is done.
    pub fn train(
        &mut self,
        optimiser: &mut Optimiser,
        samples: &mut [Sample],
        batch_size: usize,
        schedule: impl Fn(f32) -> StepSize + Sync,
    ) -> Loss {
        let (layout, batches) =
            (optimiser.weights.layout.clone(), samples.len().div_ceil(batch_size));
        let mut loss = Loss::default();
        self.pool.install(|| {
            // The order within a batch does not matter to its gradient, but it does to the cache.
            let size = samples.len().div_ceil(batches.max(1)).max(1);
            samples
                .par_chunks_mut(size)
                .for_each(|batch| batch.sort_by_cached_key(Sample::likeness));
            for (index, samples) in samples.chunks(size).enumerate() {
                let batch = MiniBatch::new(&layout, samples);
                let (more, slopes) = judge(&optimiser.weights, &batch, &mut self.workspaces);
                let step = schedule(index as f32 / batches as f32);
                optimiser.step(&batch, &slopes, &mut self.workspaces, step);
                loss.add(more);
            }
        });
        loss
    }
}

/// Each sample's output, before the logistic curve.
fn outputs(weights: &FloatWeights, batch: &MiniBatch, workspaces: &mut Vec<Workspace>) -> Vec<f32> {
    workspaces.resize_with(weights.slices.len(), Workspace::default);
    let slices = weights.slices.par_iter().zip(&mut *workspaces);
    slices.for_each(|(slice, workspace)| forward(batch, slice, workspace));
    let biases = &weights[(0, batch.layout.output_bias_row)].0;
    let output = |(index, sample)| {
        let parts = workspaces.iter().map(|workspace: &Workspace| workspace.outputs[index]);
        biases[batch.output_bucket(sample)] + parts.sum::<f32>()
    };
    batch.samples.iter().enumerate().map(output).collect()
}

/// The forward pass: the batch's loss, and the slope of each sample's against its output.
fn judge(
    weights: &FloatWeights,
    batch: &MiniBatch,
    workspaces: &mut Vec<Workspace>,
) -> (Loss, Vec<f32>) {
    let mut loss = Loss::default();
    let slope = |(output, sample): (f32, &Sample)| loss.judge(output, sample.target);
    let slopes = outputs(weights, batch, workspaces).into_iter().zip(batch.samples).map(slope);
    let slopes = slopes.collect();
    (loss, slopes)
}

/// One of `count` nearly equal parts.
pub fn part<T>(items: &[T], index: usize, count: usize) -> &[T] {
    &items[items.len() * index / count..items.len() * (index + 1) / count]
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::chess::testing::{position, random_positions};
    use crate::eval::nnue::{AccumulatorStack, KingBuckets, MOTIFS};
    use crate::lab::network::backprop::backward;
    use crate::lab::network::loss::CROSS_ENTROPY;
    use crate::random::rng_for;
    use crate::score::Score;

    fn random_weights() -> FloatWeights {
        let king_buckets = KingBuckets::standard(4).unwrap();
        let shape = Shape { width: 192, motif_units: 128, output_buckets: 4, king_buckets };
        let (mut weights, mut rng) = (FloatWeights::random(shape, 1), rng_for(1, 0));
        for row in weights.slices.iter_mut().flatten() {
            row.0.iter_mut().for_each(|weight| *weight += rng.random_range(-0.04..0.04));
        }
        weights
    }

    fn samples(weights: &FloatWeights, step: usize) -> Vec<Sample> {
        let sample = |position| Sample::new(&weights.layout.shape, &position, Target::exactly(0.9));
        random_positions(2).step_by(step).map(sample).collect()
    }

    #[test]
    fn gradients_agree_with_finite_differences() {
        let (mut weights, mut workspaces) = (random_weights(), Vec::new());
        let (layout, samples) = (weights.layout.clone(), samples(&weights, 90));
        let batch = MiniBatch::new(&layout, &samples);
        let (_, slopes) = judge(&weights, &batch, &mut workspaces);
        workspaces.iter_mut().for_each(|workspace| backward(&batch, &slopes, workspace));
        let gradient: Vec<_> = workspaces.iter().map(|it| it.gradient.clone()).collect();
        let mut loss = |weights: &FloatWeights| {
            let of_one = |output: f32| {
                let predicted = 1.0 / (1.0 + f64::from(-output).exp());
                let entropy = -0.9 * predicted.ln() - 0.1 * (1.0 - predicted).ln();
                (predicted - 0.9).powi(2) + f64::from(CROSS_ENTROPY) * entropy
            };
            outputs(weights, &batch, &mut workspaces).into_iter().map(of_one).sum::<f64>()
        };

        // Own and shared rows, of pieces and of motifs.
        let ends = [layout.shape.rows(), layout.output_bias_row, layout.motif_row(MOTIFS), 1 << 20];
        for (first, end) in [0].into_iter().chain(ends).zip(ends) {
            let steep = |&(slice, row): &(usize, usize)| {
                (first..end).contains(&row) && gradient[slice][row].0[7].abs() > 0.002
            };
            let chosen = layout.checkpoint_order().filter(steep).sample(&mut rng_for(1, 0), 20);
            let mut errors = 0.0;
            for &(slice, row) in &chosen {
                let original = weights[(slice, row)].0[7];
                let [above, below, _] = [0.002, -0.002, 0.0].map(|step| {
                    weights[(slice, row)].0[7] = original + step;
                    loss(&weights)
                });
                let ratio = (above - below) / 0.004 / f64::from(gradient[slice][row].0[7]);
                // A step across the point where a sum is clipped bends the slope, now and then.
                errors += (ratio - 1.0).abs().min(1.0);
            }
            assert!(chosen.len() > 5 && errors < 0.03 * chosen.len() as f64, "{first}: {errors}");
        }
    }

    #[test]
    fn the_quantised_network_agrees_with_the_float_one() {
        let weights = random_weights();
        let mut stack = AccumulatorStack::new(weights.quantise(0).unwrap().into());
        let samples = samples(&weights, 1);
        let exact = outputs(&weights, &MiniBatch::new(&weights.layout, &samples), &mut Vec::new());
        for (position, exact) in random_positions(2).zip(&exact) {
            stack.reset(&position);
            let difference = stack.evaluate(&position) as f32 - Score::LOGISTIC_SCALE * exact;
            assert!(difference.abs() < 6.0, "{}", position.fen());
        }
        assert!(exact.iter().any(|output| (output - exact[0]).abs() > 0.1));
    }

    #[test]
    fn a_step_leaves_untouched_rows_alone_and_is_the_same_on_any_threads() {
        let start = Optimiser::new(random_weights());
        let (shape, ending) = (start.weights.layout.shape, position("k7/8/8/8/8/8/P7/K7 w - -"));
        let samples = [Sample::new(&shape, &ending, Target::exactly(0.0))];
        let [one, three] = [1, 3].map(|threads| {
            let (mut optimiser, step) = (start.clone(), StepSize { rate: 0.01, decay: 0.5 });
            Trainer::new(threads).unwrap().train(&mut optimiser, &mut samples.clone(), 1, |_| step);
            optimiser
        });
        assert!(one == three);
        let changed = |&row: &usize| one.weights[(2, row)] != start.weights[(2, row)];
        // Both sides see the two kings alike, and the pawn each in its own way.
        assert_eq!((0..shape.bias_row()).filter(changed).count(), 4);
    }
}
