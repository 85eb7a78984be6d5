//! The network in floating point: its prediction, its gradient, and its export.
//!
//! A position has at most 32 active inputs a side, so only those rows are read going forward and
//! written going back.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use multiversion::multiversion;

use super::sample::{Inputs, Sample};
use crate::eval::nnue::{MOTIF_UNITS, Network, SCALE, Shape};

/// As many numbers as stay in registers while rows are added up.
const TILE: usize = MOTIF_UNITS;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Tile([f32; TILE]);

impl Tile {
    /// Kept out of line, or the compiler shapes the loops before it to suit this one.
    #[inline(never)]
    fn total(&self) -> f32 {
        let eighths = self.0.as_chunks::<8>().0.iter();
        eighths
            .fold([0.0; 8], |sums, more| std::array::from_fn(|lane| sums[lane] + more[lane]))
            .iter()
            .sum()
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        for lane in 0..TILE {
            self.0[lane] += other.0[lane];
        }
    }
}

/// The weights of a [`Shape`], and then a tile that begins with the output biases. A gradient has the
/// same form.
#[derive(Clone)]
pub struct Model {
    shape: Shape,
    tiles: Vec<Tile>,
}

impl Model {
    /// How many numbers a model of this shape has.
    pub fn size(shape: Shape) -> usize {
        shape.weights() + TILE
    }

    pub fn zeroed(shape: Shape) -> Self {
        Self { shape, tiles: bytemuck::zeroed_vec(Self::size(shape) / TILE) }
    }

    pub fn numbers(&self) -> &[f32] {
        bytemuck::cast_slice(&self.tiles)
    }

    pub fn numbers_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.tiles)
    }

    /// The summed squared error.
    pub fn loss(&self, samples: &[Sample]) -> f64 {
        run(self, samples, None)
    }

    /// Returns the summed squared error, and adds its gradient.
    pub fn learn(&self, samples: &[Sample], gradient: &mut Self) -> f64 {
        run(self, samples, Some(gradient))
    }

    pub fn quantise(&self) -> Result<Network> {
        let (weights, biases) = self.numbers().split_at(self.shape.weights());
        let (biases, scale) = (&biases[..self.shape.buckets()], f32::from(SCALE));
        let weights: Vec<_> =
            weights.iter().map(|weight| (weight * scale).round() as i16).collect();
        let biases = biases.iter().map(|bias| (bias * scale * scale).round() as i32).collect();
        Network::new(self.shape, &weights, biases)
    }

    #[inline(always)]
    fn row_tiles(&self) -> usize {
        self.shape.width() / TILE
    }

    /// What a motif adds to the first tile of a side's sums.
    #[inline(always)]
    fn motif_tile(&self, motif: u16, side: usize) -> usize {
        self.shape.first_motif_weight() / TILE + 2 * usize::from(motif) + side
    }

    /// The output before the logistic curve. `hidden` is left with both sides' clipped sums.
    #[inline(always)]
    fn forward(&self, inputs: &Inputs, bucket: usize, hidden: &mut [Tile]) -> f32 {
        let (row_tiles, motifs) = (self.row_tiles(), inputs.motifs);
        for (side, inputs) in inputs.sides().into_iter().enumerate() {
            for tile in 0..row_tiles {
                let mut sum = self.tiles[Shape::BIAS_ROW * row_tiles + tile];
                for &input in inputs {
                    sum.add(&self.tiles[usize::from(input) * row_tiles + tile]);
                }
                for &motif in if tile == 0 { motifs } else { &[] } {
                    sum.add(&self.tiles[self.motif_tile(motif, side)]);
                }
                hidden[side * row_tiles + tile] = sum;
            }
        }
        let mut output = Tile::zeroed();
        for (sums, weights) in
            hidden.iter_mut().zip(&self.tiles[Shape::output_row(bucket) * row_tiles..])
        {
            for lane in 0..TILE {
                let clipped = sums.0[lane].clamp(0.0, 1.0);
                sums.0[lane] = clipped;
                output.0[lane] += clipped * clipped * weights.0[lane];
            }
        }
        output.total() + self.tiles[self.shape.weights() / TILE].0[bucket]
    }

    /// Adds the gradient, given the loss's `slope` against the output.
    #[inline(always)]
    fn backward(
        &self,
        inputs: &Inputs,
        bucket: usize,
        hidden: &[Tile],
        slope: f32,
        gradient: &mut [Tile],
    ) {
        let (row_tiles, motifs) = (self.row_tiles(), inputs.motifs);
        gradient[self.shape.weights() / TILE].0[bucket] += slope;
        for (side, inputs) in inputs.sides().into_iter().enumerate() {
            for tile in 0..row_tiles {
                let output_tile = (Shape::output_row(bucket) + side) * row_tiles + tile;
                let (clipped, weights) =
                    (&hidden[side * row_tiles + tile].0, &self.tiles[output_tile].0);
                let (mut by_sum, by_weight) = (Tile::zeroed(), &mut gradient[output_tile].0);
                for lane in 0..TILE {
                    by_weight[lane] += slope * clipped[lane] * clipped[lane];
                    let unclipped = if clipped[lane] < 1.0 { clipped[lane] } else { 0.0 };
                    by_sum.0[lane] = 2.0 * slope * weights[lane] * unclipped;
                }
                gradient[Shape::BIAS_ROW * row_tiles + tile].add(&by_sum);
                for &input in inputs {
                    gradient[usize::from(input) * row_tiles + tile].add(&by_sum);
                }
                for &motif in if tile == 0 { motifs } else { &[] } {
                    gradient[self.motif_tile(motif, side)].add(&by_sum);
                }
            }
        }
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2+bmi1"))]
fn run(model: &Model, samples: &[Sample], mut gradient: Option<&mut Model>) -> f64 {
    let (mut hidden, mut loss) = (vec![Tile::zeroed(); 2 * model.row_tiles()], 0.0);
    for sample in samples {
        let inputs = sample.inputs();
        let bucket = model.shape.bucket(inputs.count());
        let predicted = 1.0 / (1.0 + (-model.forward(&inputs, bucket, &mut hidden)).exp());
        let error = predicted - sample.target;
        loss += f64::from(error * error);
        if let Some(gradient) = &mut gradient {
            model.backward(
                &inputs,
                bucket,
                &hidden,
                2.0 * error * predicted * (1.0 - predicted),
                &mut gradient.tiles,
            );
        }
    }
    loss
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rand::prelude::*;

    use super::*;
    use crate::chess::testing::random_positions;
    use crate::eval::nnue::Line;
    use crate::lab::games::opening::rng_for;
    use crate::score::Score;

    fn random_model() -> Model {
        let (mut model, mut rng) = (Model::zeroed(Shape::new(128, 4).unwrap()), rng_for(1, 0));
        model.numbers_mut().fill_with(|| rng.random_range(-0.2..0.2));
        model
    }

    #[test]
    fn gradients_agree_with_finite_differences() {
        let samples: Vec<_> =
            random_positions(2).step_by(20).map(|position| Sample::new(&position, 0.9)).collect();
        let mut model = random_model();
        let mut gradient = Model::zeroed(model.shape);
        model.learn(&samples, &mut gradient);

        let biases = model.shape.weights();
        let steep = |&index: &usize| gradient.numbers()[index].abs() > 0.01;
        let chosen: Vec<_> =
            (0..biases).step_by(13).chain(biases..biases + 4).filter(steep).collect();
        assert!(
            chosen.iter().any(|index| index / 128 < Shape::BIAS_ROW)
                && chosen.iter().any(|&index| index >= biases)
        );
        let mut errors = 0.0;
        for &index in &chosen {
            let original = model.numbers()[index];
            let [above, below] = [0.001, -0.001].map(|step| {
                model.numbers_mut()[index] = original + step;
                model.loss(&samples)
            });
            model.numbers_mut()[index] = original;
            let error =
                ((above - below) / 0.002 / f64::from(gradient.numbers()[index]) - 1.0).abs();
            // A step across the point where a sum is clipped bends the slope, now and then.
            errors += error.min(1.0);
        }
        assert!(errors / (chosen.len() as f64) < 0.02, "{errors} over {} weights", chosen.len());
    }

    #[test]
    fn the_quantised_network_agrees_with_the_float_one() {
        let model = random_model();
        let mut line = Line::new(Arc::new(model.quantise().unwrap()));
        let (mut hidden, mut largest) = (vec![Tile::zeroed(); 4], 0.0f32);
        for position in random_positions(6) {
            let sample = Sample::new(&position, 0.0);
            let inputs = sample.inputs();
            let exact = Score::LOGISTIC_SCALE
                * model.forward(&inputs, model.shape.bucket(inputs.count()), &mut hidden);
            line.reset(&position);
            assert!((line.evaluate(&position) as f32 - exact).abs() < 6.0, "{}", position.fen());
            largest = largest.max(exact.abs());
        }
        assert!(largest > 200.0);
    }
}
