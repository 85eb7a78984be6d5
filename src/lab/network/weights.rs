//! A network in floating point, with the factoriser's rows: how it starts, grows and is exported.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rand::RngExt;

use super::layout::{Layout, RowAddress};
use super::tile::Tile;
use crate::chess::Placed;
use crate::eval::nnue::{Network, SCALE, Shape};
use crate::random::rng_for;

const ONE: f32 = SCALE as f32;

/// A number for each weight of a layout: the weights themselves, or one of Adam's moments.
#[derive(Clone, Debug, PartialEq)]
pub struct FloatWeights {
    pub layout: Arc<Layout>,
    pub slices: Vec<Vec<Tile>>,
}

impl FloatWeights {
    pub fn zeroed(layout: &Arc<Layout>) -> Self {
        let slices = (0..layout.slices()).map(|slice| bytemuck::zeroed_vec(layout.rows_of(slice)));
        Self { layout: Arc::clone(layout), slices: slices.collect() }
    }

    pub fn random(shape: Shape, seed: u64) -> Self {
        let (mut weights, mut rng) = (Self::zeroed(&Layout::new(shape).into()), rng_for(seed, 0));
        for slice in &mut weights.slices {
            for row in &mut slice[..shape.rows()] {
                row.0.fill_with(|| rng.random_range(-0.05..0.05));
            }
            // King buckets part ways only as far as the games tell them to.
            for row in Placed::COUNT..shape.bias_row() {
                slice[row] = slice[row % Placed::COUNT];
            }
            // A unit whose sum starts below zero would learn nothing.
            slice[shape.bias_row()].0.fill(0.15);
        }
        weights
    }

    /// Makes these weights evaluate exactly as a network of the same or a smaller shape does. Units
    /// that it lacks keep their inputs, and get output weights of zero.
    pub fn inherit(&mut self, network: &Network) -> Result<()> {
        let (layout, old) = (Arc::clone(&self.layout), Layout::new(*network.shape()));
        let parents = growth(&old.shape, &layout.shape).with_context(|| {
            format!("a network with {} cannot grow to {}", old.shape, layout.shape)
        })?;
        let output_rows = layout.shape.output_row(0)..layout.shape.rows();
        for slice in &mut self.slices {
            for row in output_rows.clone() {
                slice[row] = Tile::ZERO;
                for factor in layout.factoriser.factors(row) {
                    slice[factor.row as usize] = Tile::ZERO;
                }
            }
        }
        let ancestor = Self::dequantise(network, old);
        let (old_bias, old_motif) =
            (ancestor.layout.shape.bias_row(), ancestor.layout.motif_row(0));
        for (slice, old) in self.slices.iter_mut().zip(&ancestor.slices) {
            let mut copy =
                |to: usize, rows: &[Tile]| slice[to..][..rows.len()].copy_from_slice(rows);
            copy(0, &vec![Tile::ZERO; layout.motif_row(0)]);
            for (bucket, parent) in parents.iter().enumerate() {
                copy(bucket * Placed::COUNT, &old[parent * Placed::COUNT..][..Placed::COUNT]);
            }
            copy(layout.shape.bias_row(), &old[old_bias..ancestor.layout.shape.rows()]);
            copy(layout.output_bias_row, &old[old_motif - 1..]);
            slice[layout.output_bias_row + 1 + old.len() - old_motif..].fill(Tile::ZERO);
        }
        Ok(())
    }

    /// Moves this share of the way to other weights of the same layout.
    pub fn blend(&mut self, other: &Self, share: f32) {
        for (ours, theirs) in self.slices.iter_mut().flatten().zip(other.slices.iter().flatten()) {
            for (number, other) in ours.0.iter_mut().zip(theirs.0) {
                *number = (1.0 - share) * *number + share * other;
            }
        }
    }

    /// `positions` is how many it has learned from.
    pub fn quantise(&self, positions: u64) -> Result<Network> {
        let layout = &*self.layout;
        let rows =
            layout.network_order().map(|(slice, row)| fold(layout, &self.slices[slice], row));
        let weights = rows.flat_map(|row| row.0).map(|weight| (weight * ONE).round() as i16);
        let biases = &self[(0, layout.output_bias_row)].0[..layout.shape.output_buckets];
        let biases = biases.iter().map(|bias| (bias * ONE * ONE).round() as i32).collect();
        Network::new(layout.shape, positions, &Vec::from_iter(weights), biases)
    }

    fn dequantise(network: &Network, layout: Layout) -> Self {
        let (mut weights, (numbers, biases)) = (Self::zeroed(&layout.into()), network.numbers());
        for (place, row) in weights.layout.network_order().zip(numbers.as_chunks().0) {
            weights[place] = Tile(row.map(|number| f32::from(number) / ONE));
        }
        let place = (0, weights.layout.output_bias_row);
        for (number, &bias) in weights[place].0.iter_mut().zip(biases) {
            *number = bias as f32 / (ONE * ONE);
        }
        weights
    }
}

/// The old king bucket that each new one starts from, if the new shape can hold all of the old.
fn growth(old: &Shape, new: &Shape) -> Result<Vec<usize>> {
    ensure!(old.width <= new.width, "it needs a --width of {} or more", old.width);
    ensure!(old.motif_units <= new.motif_units, "it needs {} --motif-units", old.motif_units);
    ensure!(old.output_buckets == new.output_buckets, "it needs --buckets {}", old.output_buckets);
    let parents = new.king_buckets.parents_in(&old.king_buckets);
    Ok(parents.context("king buckets can only be divided")?.to_vec())
}

/// A row as the network has it: with its factors added, and within its limit.
#[inline(always)]
pub fn fold(layout: &Layout, slice: &[Tile], row: usize) -> Tile {
    let mut sum = slice[row];
    for factor in layout.factoriser.factors(row) {
        sum.add_scaled(&slice[factor.row as usize], factor.strength);
    }
    sum.clamp(-layout.limit(row), layout.limit(row));
    sum
}

impl Index<RowAddress> for FloatWeights {
    type Output = Tile;

    fn index(&self, (slice, row): RowAddress) -> &Tile {
        &self.slices[slice][row]
    }
}

impl IndexMut<RowAddress> for FloatWeights {
    fn index_mut(&mut self, (slice, row): RowAddress) -> &mut Tile {
        &mut self.slices[slice][row]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::random_positions;
    use crate::eval::nnue::KingBuckets;
    use crate::eval::{Evaluation, Evaluator};

    fn shape(width: usize, motif_units: usize, king_buckets: usize) -> Shape {
        let king_buckets = KingBuckets::standard(king_buckets).unwrap();
        Shape { width, motif_units, output_buckets: 4, king_buckets }
    }

    fn values(network: Network) -> Vec<i32> {
        let mut evaluator = Evaluator::new(&Evaluation::Neural(network.into()), Arc::default());
        random_positions(3).map(|position| evaluator.evaluate_afresh(&position).get()).collect()
    }

    #[test]
    fn a_network_grows_in_every_way_without_changing_a_value() {
        for old in [shape(128, 0, 1), shape(128, 64, 2)] {
            let mut weights = FloatWeights::random(shape(256, 192, 8), 1);
            weights.slices.iter_mut().flatten().for_each(|row| row.add(&Tile([0.01; _])));
            let new_units_inputs = weights[(3, 5)];
            weights.inherit(&Network::arbitrary(old)).unwrap();
            assert_eq!(values(weights.quantise(0).unwrap()), values(Network::arbitrary(old)));
            assert_eq!(weights[(3, 5)], new_units_inputs);
        }
    }

    #[test]
    fn a_network_cannot_shrink() {
        let network = Network::arbitrary(shape(128, 128, 4));
        for (smaller, cause) in [
            (shape(64, 64, 4), "--width of 128"),
            (shape(128, 64, 4), "128 --motif-units"),
            (shape(128, 128, 2), "only be divided"),
        ] {
            let error = FloatWeights::random(smaller, 1).inherit(&network).unwrap_err();
            assert!(format!("{error:#}").contains(cause), "{error:#}");
        }
    }
}
