//! One step of training on the card, in the order of these kernels. It is the same arithmetic as in
//! `backprop.rs` and `optimiser.rs`. The tiles of all slices lie one after another.

#![allow(unsafe_code)]

use bytemuck::{Pod, Zeroable};

use crate::eval::nnue::TILE;
use crate::lab::gpu::{GROUP, GpuKernel, Span, Zeroed, unrolled};
use crate::lab::network::loss::Loss;
use crate::lab::network::sample::Sample;
use crate::lab::support::moments::{self, SECOND_DECAY};

const LANES: u32 = TILE as u32;

// SAFETY: it holds only numbers, and lists of them that are empty when zeroed.
unsafe impl Zeroed for Sample {}

/// Four lanes, which one instruction loads. A group of threads covers a tile with them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Quad([f32; 4]);

/// What the layout says of a tile.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TileInfo {
    pub row: u32,
    pub limit: f32,
    pub factor_count: u32,
    pub factor_rows: [u32; 5],
    pub strengths: [f32; 5],
}

impl TileInfo {
    /// The row, the tile and the strength of each factor of this `tile`.
    #[inline(always)]
    fn factors(&self, tile: u32) -> impl Iterator<Item = (u32, u32, f32)> {
        let factors = self.factor_rows.iter().zip(&self.strengths).take(self.factor_count as usize);
        factors.map(move |(&row, &strength)| (row, tile - self.row + row, strength))
    }
}

/// All that the kernels work on.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct CardBatch {
    pub tiles: Span<TileInfo>,
    pub weights: Span<Quad>,
    pub folded: Span<Quad>,
    pub first_moments: Span<Quad>,
    pub second_moments: Span<Quad>,
    pub gradient: Span<f32>,
    /// For each row, whether the batch uses it. Many threads write here, but all the same value.
    pub touched: Span<u32>,
    pub warmth: Span<f32>,
    pub samples: Span<Sample>,
    pub outputs: Span<f32>,
    pub clipped: Span<Quad>,
    pub first_sample: u32,
    pub size: u32,
    pub slices: u32,
    pub motif_slices: u32,
    /// The rows of a slice that motifs reach.
    pub rows: u32,
    pub bias_row: u32,
    pub output_bias_row: u32,
    pub output_buckets: u32,
    pub rate: f32,
    pub kept: f32,
    pub max_weight: f32,
}

/// One side of a sample, in one slice.
struct SamplePart<'a> {
    index: u32,
    sample: &'a Sample,
    side: u32,
    slice: u32,
    first_tile: u32,
    /// Its place among the clipped sums.
    first_quad: u32,
    bucket: u32,
}

impl CardBatch {
    #[inline(always)]
    fn part(&self, number: u32, slice: u32, side: u32) -> SamplePart<'_> {
        let (index, first_quad) =
            (self.first_sample + number, ((number * self.slices + slice) * 2 + side) * GROUP);
        let (sample, plain_rows) = (self.samples.get(index), self.output_bias_row + 1);
        let first_tile =
            slice * plain_rows + slice.min(self.motif_slices) * (self.rows - plain_rows);
        let bucket = (sample.pieces.len() as u32 - 1) * self.output_buckets / 32;
        SamplePart { index, sample, side, slice, first_tile, first_quad, bucket }
    }

    #[inline(always)]
    fn output_row(&self, part: &SamplePart) -> u32 {
        self.bias_row + 1 + 2 * part.bucket + part.side
    }

    #[inline(always)]
    fn for_each_input(&self, part: &SamplePart, mut visit: impl FnMut(u32)) {
        visit(self.bias_row);
        unrolled(&part.sample.pieces, |[ours, theirs]| {
            visit(if part.side == 0 { ours } else { theirs }.into())
        });
        if part.slice < self.motif_slices {
            unrolled(&part.sample.motifs, |motif| {
                visit(self.output_bias_row + 1 + 2 * u32::from(motif) + part.side);
            });
        }
    }

    /// A row's warmth after this batch, if the batch touches it.
    #[inline(always)]
    fn new_warmth(&self, row: u32) -> Option<f32> {
        (*self.touched.get(row) != 0)
            .then(|| SECOND_DECAY * self.warmth.get(row) + (1.0 - SECOND_DECAY))
    }
}

/// A thread for each quad of each part. The slices take turns, since one fits in the nearest cache.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Forward(pub CardBatch);

impl GpuKernel for Forward {
    const NAME: &str = "forward";

    #[inline(always)]
    fn run(&self, thread: u32) {
        let (batch, quad) = (&self.0, thread % GROUP);
        let pair = thread / GROUP / 2;
        let part = batch.part(pair % batch.size, pair / batch.size, thread / GROUP % 2);
        let row = |row: u32| batch.folded.get((part.first_tile + row) * GROUP + quad).0;
        let mut sums = [0.0; 4];
        batch.for_each_input(&part, |input| {
            sums.iter_mut().zip(row(input)).for_each(|(sum, weight)| *sum += weight);
        });
        let (clipped, weights) =
            (sums.map(|sum| sum.clamp(0.0, 1.0)), row(batch.output_row(&part)));
        *batch.clipped.own(part.first_quad + quad) = Quad(clipped);
        let mut output = (0..4).map(|lane| clipped[lane] * clipped[lane] * weights[lane]).sum();
        if part.slice + part.side == 0 && quad == part.bucket / 4 {
            output +=
                batch.weights.get(batch.output_bias_row * GROUP + quad).0[part.bucket as usize % 4];
        }
        batch.outputs.add_as_group(part.index, output, thread);
    }
}

/// A thread for four lanes of each part. These lie a group apart, so that a group adds to neighbouring
/// numbers. The slices go side by side, or too many threads would add to the same ones.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Backward(pub CardBatch);

impl GpuKernel for Backward {
    const NAME: &str = "backward";

    #[inline(always)]
    fn run(&self, thread: u32) {
        let (batch, lane, pair) = (&self.0, thread % GROUP, thread / GROUP / 2);
        let part = batch.part(pair / batch.slices, pair % batch.slices, thread / GROUP % 2);
        let slope = Loss::default().judge(*batch.outputs.get(part.index), part.sample.target);
        let place = |row: u32| (part.first_tile + row) * LANES + lane;
        let output_row = batch.output_row(&part);
        if part.slice == 0 && lane == part.bucket {
            let touch = |row| {
                if *batch.touched.get(row) == 0 {
                    *batch.touched.own(row) = 1;
                }
            };
            batch.for_each_input(&part, touch);
            [output_row, batch.output_bias_row].into_iter().for_each(touch);
            batch.gradient.add(place(batch.output_bias_row), slope / 2.0);
        }
        let mut by_sums = [0.0; 4];
        for (at, by_sum) in (0..).zip(&mut by_sums) {
            let clipped = lane_of(batch.clipped, 4 * part.first_quad + lane + at * GROUP);
            let output_place = place(output_row) + at * GROUP;
            let weight = lane_of(batch.folded, output_place);
            batch.gradient.add(output_place, slope * clipped * clipped);
            *by_sum = if clipped < 1.0 { 2.0 * slope * weight * clipped } else { 0.0 };
        }
        batch.for_each_input(&part, |row| {
            let lanes = batch.gradient.spaced(place(row), GROUP);
            (0..4).for_each(|at| lanes[at].add(0, by_sums[at]));
        });
    }
}

/// Hands the gradient on to the factors, with a thread for each lane of each tile.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Share(pub CardBatch);

impl GpuKernel for Share {
    const NAME: &str = "share";

    #[inline(always)]
    fn run(&self, thread: u32) {
        let (batch, tile, lane) = (&self.0, thread / LANES, thread % LANES);
        let info = batch.tiles.get(tile);
        if info.factor_count == 0 || *batch.touched.get(info.row) == 0 {
            return;
        }
        let (slope, weight) = (batch.gradient.own(thread), lane_of(batch.folded, thread));
        if weight.abs() >= info.limit && weight * *slope < 0.0 {
            *slope = 0.0;
        }
        for (row, factor, strength) in info.factors(tile) {
            batch.gradient.add(factor * LANES + lane, strength * *slope);
            if thread == info.row * LANES {
                *batch.touched.own(row) = 1;
            }
        }
    }
}

/// A thread for each quad of each tile.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Update(pub CardBatch);

impl GpuKernel for Update {
    const NAME: &str = "update";

    #[inline(always)]
    fn run(&self, thread: u32) {
        let batch = &self.0;
        let Some(warmth) = batch.new_warmth(batch.tiles.get(thread / GROUP).row) else { return };
        let arrays = [batch.weights, batch.first_moments, batch.second_moments];
        let ([mut weights, mut first, mut second], stride) =
            (arrays.map(|it| it.get(thread).0), batch.rate * warmth.sqrt());
        for lane in 0..4 {
            let slope = std::mem::take(batch.gradient.own(4 * thread + lane as u32));
            let direction = moments::direction(&mut first[lane], &mut second[lane], slope);
            weights[lane] = (batch.kept * weights[lane] - stride * direction)
                .min(batch.max_weight)
                .max(-batch.max_weight);
        }
        for (array, quad) in arrays.into_iter().zip([weights, first, second]) {
            *array.own(thread) = Quad(quad);
        }
    }
}

/// Readies the next batch, with a thread for each quad of each tile.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Fold(pub CardBatch);

impl GpuKernel for Fold {
    const NAME: &str = "fold";

    #[inline(always)]
    fn run(&self, thread: u32) {
        let (batch, tile, quad) = (&self.0, thread / GROUP, thread % GROUP);
        let (info, Quad(mut sums)) = (batch.tiles.get(tile), *batch.weights.get(thread));
        for (_, factor, strength) in info.factors(tile) {
            let shared = batch.weights.get(factor * GROUP + quad).0;
            sums.iter_mut().zip(shared).for_each(|(sum, weight)| *sum += strength * weight);
        }
        *batch.folded.own(thread) = Quad(sums.map(|sum| sum.min(info.limit).max(-info.limit)));
        if thread == info.row * GROUP
            && let Some(warmth) = batch.new_warmth(info.row)
        {
            (*batch.warmth.own(info.row), *batch.touched.own(info.row)) = (warmth, 0);
        }
    }
}

#[inline(always)]
fn lane_of(quads: Span<Quad>, lane: u32) -> f32 {
    quads.get(lane / 4).0[lane as usize % 4]
}
