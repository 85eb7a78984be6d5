//! One slice's part of the forward and the backward pass over a batch. Only the rows that the batch
//! touches are read or written.

use multiversion::multiversion;

use super::layout::Layout;
use super::sample::Sample;
use super::tile::Tile;
use super::weights::fold;
use crate::eval::nnue::TILE;

pub struct MiniBatch<'a> {
    pub layout: &'a Layout,
    pub samples: &'a [Sample],
    /// The rows that the samples use, and the factors of those, in rising order.
    pub touched: Vec<usize>,
    bias_row: usize,
}

impl<'a> MiniBatch<'a> {
    pub fn new(layout: &'a Layout, samples: &'a [Sample]) -> Self {
        let (shape, mut used) = (&layout.shape, vec![false; layout.factoriser.rows()]);
        let mut batch = Self { layout, samples, touched: Vec::new(), bias_row: shape.bias_row() };
        (used[batch.bias_row], used[layout.output_bias_row]) = (true, true);
        for sample in samples {
            sample.pieces.as_flattened().iter().for_each(|&row| used[usize::from(row)] = true);
            let motifs = sample.motifs.iter().map(|&motif| layout.motif_row(motif.into()));
            motifs.chain([batch.output_row(sample)]).for_each(|row| used[row..row + 2].fill(true));
        }
        // A factor always comes after the rows that share it.
        for row in 0..used.len() {
            if used[row] {
                layout.factoriser.factors(row).iter().for_each(|it| used[it.row as usize] = true);
                batch.touched.push(row);
            }
        }
        batch
    }

    /// The touched rows of a slice that has so many.
    pub fn touched_below(&self, rows: usize) -> &[usize] {
        &self.touched[..self.touched.partition_point(|&row| row < rows)]
    }

    #[inline(always)]
    pub fn output_bucket(&self, sample: &Sample) -> usize {
        self.layout.shape.output_bucket(sample.pieces.len())
    }

    #[inline(always)]
    fn output_row(&self, sample: &Sample) -> usize {
        self.bias_row + 1 + 2 * self.output_bucket(sample)
    }

    /// Visits the rows that add up to one side's sums, in a slice that has so many.
    #[inline(always)]
    fn for_each_input(
        &self,
        sample: &Sample,
        side: usize,
        rows: usize,
        mut visit: impl FnMut(usize),
    ) {
        visit(self.bias_row);
        for piece in &sample.pieces {
            visit(piece[side].into());
        }
        if rows > self.layout.motif_row(0) {
            for &motif in &sample.motifs {
                visit(self.layout.motif_row(motif.into()) + side);
            }
        }
    }
}

/// What a slice keeps between the two passes.
#[derive(Default)]
pub struct Workspace {
    folded: Vec<Tile>,
    /// For each sample, the clipped sums of the mover and of the opponent.
    clipped: Vec<[Tile; 2]>,
    /// What the slice adds to each sample's output.
    pub outputs: Vec<f32>,
    /// Zero again once the optimiser has taken it.
    pub gradient: Vec<Tile>,
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2+bmi1"))]
pub fn forward(batch: &MiniBatch, slice: &[Tile], workspace: &mut Workspace) {
    let Workspace { folded, clipped, outputs, .. } = workspace;
    folded.resize(slice.len(), Tile::ZERO);
    clipped.resize(batch.samples.len(), [Tile::ZERO; 2]);
    outputs.clear();
    for &row in batch.touched_below(slice.len()) {
        folded[row] = fold(batch.layout, slice, row);
    }
    let folded = &folded[..];
    for (sample, clipped) in batch.samples.iter().zip(clipped) {
        let mut output = Tile::ZERO;
        for (side, clipped) in clipped.iter_mut().enumerate() {
            let mut sums = Tile::ZERO;
            batch.for_each_input(
                sample,
                side,
                folded.len(),
                #[inline(always)]
                |row| sums.add(&folded[row]),
            );
            *clipped = sums;
            clipped.clamp(0.0, 1.0);
            let weights = &folded[batch.output_row(sample) + side];
            for lane in 0..TILE {
                output.0[lane] += clipped.0[lane] * clipped.0[lane] * weights.0[lane];
            }
        }
        outputs.push(output.total());
    }
}

/// Adds the gradient, given the slope of each sample's loss against its output.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2+bmi1"))]
pub fn backward(batch: &MiniBatch, slopes: &[f32], workspace: &mut Workspace) {
    let Workspace { folded, clipped, gradient, .. } = workspace;
    gradient.resize(folded.len(), Tile::ZERO);
    let gradient = &mut gradient[..];
    for ((sample, clipped), slope) in batch.samples.iter().zip(clipped).zip(slopes) {
        for (side, Tile(clipped)) in clipped.iter().enumerate() {
            let output_row = batch.output_row(sample) + side;
            let (weights, by_weight) = (&folded[output_row].0, &mut gradient[output_row].0);
            let mut by_sum = Tile::ZERO;
            for lane in 0..TILE {
                by_weight[lane] += slope * clipped[lane] * clipped[lane];
                let unclipped = if clipped[lane] < 1.0 { clipped[lane] } else { 0.0 };
                by_sum.0[lane] = 2.0 * slope * weights[lane] * unclipped;
            }
            batch.for_each_input(
                sample,
                side,
                gradient.len(),
                #[inline(always)]
                |row| gradient[row].add(&by_sum),
            );
        }
    }
    for &row in batch.touched_below(gradient.len()) {
        let factors = batch.layout.factoriser.factors(row);
        if factors.is_empty() {
            continue;
        }
        // A weight at its limit is not pushed further, or it would take long to come back.
        let (mut slope, limit) = (gradient[row], batch.layout.limit(row));
        for (slope, &weight) in slope.0.iter_mut().zip(&folded[row].0) {
            *slope = if (weight.abs() >= limit) & (weight * *slope < 0.0) { 0.0 } else { *slope };
        }
        gradient[row] = slope;
        for factor in factors {
            gradient[factor.row as usize].add_scaled(&slope, factor.strength);
        }
    }
}
