//! Training on a graphics card, which holds a copy of the optimiser meanwhile.

mod kernels;

use anyhow::Result;

use super::layout::{Layout, MAX_WEIGHT};
use super::loss::Loss;
use super::optimiser::{Optimiser, StepSize};
use super::sample::Sample;
use super::weights::FloatWeights;
use crate::eval::nnue::TILE;
use crate::lab::gpu::{Buffer, Card, GROUP, Stream};
use kernels::{Backward, CardBatch, Fold, Forward, Quad, Share, TileInfo, Update};

/// One pass over each of some sets of shuffled samples. `schedule` is told the number of the set,
/// and what share of it is done.
pub fn train(
    card: &Card,
    optimiser: &mut Optimiser,
    sets: impl Iterator<Item = Result<Vec<Sample>>>,
    batch_size: usize,
    schedule: impl Fn(usize, f32) -> StepSize,
) -> Result<Loss> {
    let (stream, layout) = (card.stream(true)?, optimiser.weights.layout.clone());
    let infos = tile_infos(&layout);
    let (lanes, quads) = (infos.len() * TILE, infos.len() * GROUP as usize);
    let mut weights = upload(&stream, &optimiser.weights)?;
    let mut first_moments = upload(&stream, &optimiser.first_moments)?;
    let mut second_moments = upload(&stream, &optimiser.second_moments)?;
    let (mut tiles, mut warmth) = (stream.upload(&infos)?, stream.upload(&optimiser.warmth)?);
    let (mut folded, mut gradient) = (stream.zeroed(quads)?, stream.zeroed(lanes)?);
    let mut touched = stream.zeroed(layout.factoriser.rows())?;
    let mut clipped = stream.zeroed(batch_size * 2 * layout.slices() * GROUP as usize)?;

    let mut loss = Loss::default();
    for (number, set) in sets.enumerate() {
        let set = set?;
        if set.is_empty() {
            continue;
        }
        let (mut samples, mut outputs) = (stream.upload(&set)?, stream.zeroed(set.len())?);
        let mut batch = CardBatch {
            tiles: tiles.span(),
            weights: weights.span(),
            folded: folded.span(),
            first_moments: first_moments.span(),
            second_moments: second_moments.span(),
            gradient: gradient.span(),
            touched: touched.span(),
            warmth: warmth.span(),
            samples: samples.span(),
            outputs: outputs.span(),
            clipped: clipped.span(),
            first_sample: 0,
            size: 0,
            slices: layout.slices() as u32,
            motif_slices: layout.motif_slices() as u32,
            rows: layout.factoriser.rows() as u32,
            bias_row: layout.shape.bias_row() as u32,
            output_bias_row: layout.output_bias_row as u32,
            output_buckets: layout.shape.output_buckets as u32,
            rate: 0.0,
            kept: 1.0,
            max_weight: MAX_WEIGHT,
        };
        stream.launch(Fold(batch), quads)?;
        for samples in set.chunks(set.len().div_ceil(set.len().div_ceil(batch_size))) {
            let step = schedule(number, batch.first_sample as f32 / set.len() as f32);
            (batch.rate, batch.kept) = (step.rate, 1.0 - step.rate * step.decay);
            batch.size = samples.len() as u32;
            let parts = samples.len() * 2 * layout.slices();
            stream.launch(Forward(batch), parts * GROUP as usize)?;
            stream.launch(Backward(batch), parts * GROUP as usize)?;
            stream.launch(Share(batch), lanes)?;
            stream.launch(Update(batch), quads)?;
            stream.launch(Fold(batch), quads)?;
            batch.first_sample += batch.size;
        }
        for (output, sample) in stream.download(&outputs)?.into_iter().zip(&set) {
            loss.judge(output, sample.target);
        }
    }
    download(&stream, &weights, &mut optimiser.weights)?;
    download(&stream, &first_moments, &mut optimiser.first_moments)?;
    download(&stream, &second_moments, &mut optimiser.second_moments)?;
    optimiser.warmth = stream.download(&warmth)?;
    Ok(loss)
}

fn tile_infos(layout: &Layout) -> Vec<TileInfo> {
    let info = |row: usize| {
        let factors = layout.factoriser.factors(row);
        TileInfo {
            row: row as u32,
            limit: layout.limit(row),
            factor_count: factors.len() as u32,
            factor_rows: std::array::from_fn(|at| factors.get(at).map_or(0, |it| it.row)),
            strengths: std::array::from_fn(|at| factors.get(at).map_or(0.0, |it| it.strength)),
        }
    };
    (0..layout.slices()).flat_map(|slice| 0..layout.rows_of(slice)).map(info).collect()
}

fn upload(stream: &Stream, weights: &FloatWeights) -> Result<Buffer<Quad>> {
    stream.upload(bytemuck::cast_slice(&weights.slices.concat()))
}

fn download(stream: &Stream, buffer: &Buffer<Quad>, weights: &mut FloatWeights) -> Result<()> {
    let quads = stream.download(buffer)?;
    for (tile, quads) in weights.slices.iter_mut().flatten().zip(quads.chunks(GROUP as usize)) {
        tile.0.copy_from_slice(bytemuck::cast_slice(quads));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::random_positions;
    use crate::eval::nnue::{KingBuckets, Shape};
    use crate::lab::games::records::Target;
    use crate::lab::network::trainer::Trainer;

    #[test]
    fn the_card_learns_as_the_processor_does() {
        let king_buckets = KingBuckets::standard(2).unwrap();
        let shape = Shape { width: 128, motif_units: 64, output_buckets: 8, king_buckets };
        let sample = |position| Sample::new(&shape, &position, Target::exactly(0.8));
        let mut samples = Vec::from_iter(random_positions(2).take(150).map(sample));
        let start = Optimiser::new(FloatWeights::random(shape, 1));
        let (mut ours, mut theirs) = (start.clone(), start.clone());
        let step = StepSize { rate: 0.01, decay: 0.1 };

        let sets = [Ok(Vec::new()), Ok(samples.clone())].into_iter();
        let loss = train(&Card::Emulated, &mut ours, sets, 64, |_, _| step).unwrap();
        let expected = Trainer::new(1).unwrap().train(&mut theirs, &mut samples, 64, |_| step);
        assert!((loss.mean() / expected.mean() - 1.0).abs() < 1e-4 && loss.samples == 150);
        assert_eq!(ours.warmth, theirs.warmth);
        let distance = |one: &FloatWeights, other: &FloatWeights| -> f32 {
            let numbers =
                |it: &FloatWeights| it.slices.concat().into_iter().flat_map(|tile| tile.0);
            numbers(one).zip(numbers(other)).map(|(one, other)| (one - other).abs()).sum()
        };
        let moved = distance(&start.weights, &theirs.weights);
        assert!(distance(&ours.weights, &theirs.weights) < moved / 1000.0);
    }
}
