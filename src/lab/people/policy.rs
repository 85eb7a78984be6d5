//! Trains the policy to give people's moves a high probability.

use anyhow::Result;
use multiversion::multiversion;
use rand::prelude::*;
use rayon::prelude::*;

use super::percent;
use super::table::{BANDS, Moment, RatedGames};
use crate::chess::{Game, Move, Position, Recent};
use crate::human::Rating;
use crate::human::features::{RATING_ROW, Row, Scene};
use crate::human::policy::{
    BIASES, Embedding, MOVE_EMBEDDINGS, OUTPUT_WEIGHTS, POSITION_SHARE, PositionEmbedding, ROWS,
    WIDTH, add_scaled, plausible_moves, softmax,
};
use crate::lab::support::adam::{Moments, step_size};
use crate::progress::{Progress, say};
use crate::random::rng_for;

const BATCH: usize = 2048;
const RATE: f32 = 0.01;
const DECAY: f32 = 0.15;
/// Positions are far more varied than moves, so their rows are quicker to learn by heart.
const EXTRA_POSITION_DECAY: f32 = 0.3;
/// Every game begins alike, so the first plies are taken from only one game in this many.
const OPENING_SHARE: usize = 4;
/// One sample in this many forgets the last moves, as a position given by its FEN does.
const FORGETFUL: usize = 32;

struct PolicySample {
    position: Position,
    recent: Recent,
    rating: Rating,
    played: Move,
}

fn samples(table: &RatedGames) -> Vec<PolicySample> {
    let mut samples = Vec::new();
    for (index, rated) in table.games(false).enumerate() {
        let mut game = Game::default();
        for (ply, &played) in rated.moves.iter().enumerate() {
            if rated.is_unhurried(ply) && (ply >= 8 || index.is_multiple_of(OPENING_SHARE)) {
                let recent = if samples.len().is_multiple_of(FORGETFUL) {
                    Recent::default()
                } else {
                    game.recent()
                };
                samples.push(PolicySample {
                    position: game.position().clone(),
                    recent,
                    rating: rated.ratings[ply % 2],
                    played,
                });
            }
            game.play(played);
        }
    }
    samples
}

pub fn train(table: &RatedGames, epochs: u32, threads: usize) -> Result<Vec<Embedding>> {
    let (mut training, mut rng) = (samples(table), rng_for(0, 0));
    let mut weights: Vec<Embedding> = (0..ROWS)
        .map(|row| {
            let spread = if row < BIASES { 0.08 } else { 0.02 };
            [0.0; WIDTH].map(|_| rng.random_range(-spread..spread))
        })
        .collect();
    let (mut moments, mut gradients) =
        (Moments::new(ROWS * WIDTH), vec![vec![[0.0; WIDTH]; ROWS]; threads]);
    let steps = u64::from(epochs) * training.len().div_ceil(BATCH) as u64;
    let progress = Progress::new(steps, "steps");
    rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| {
        for _ in 0..epochs {
            training.shuffle(&mut rng);
            for batch in training.chunks(BATCH) {
                let shares = batch.par_chunks(batch.len().div_ceil(threads)).zip(&mut gradients);
                shares.for_each(|(share, gradient)| {
                    share.iter().for_each(|sample| learn(&weights, sample, gradient))
                });
                let rate = step_size(RATE, moments.steps as f32 / steps as f32);
                step(&mut weights, &mut gradients, &mut moments, rate);
                progress.advance(1, String::new);
            }
        }
    });
    progress.finish();

    say!("Policy: learned from {} moves. Alone, it guesses of the held-out ones:", training.len());
    let guess = |(): &mut (), Moment { game, rating, played, .. }| {
        let moves = plausible_moves(&weights, game.position(), game.recent(), rating);
        let chance = moves.iter().find(|(mv, _)| *mv == played).map(|&(_, chance)| chance);
        Ok(chance.map(|chance| (moves[0].0 == played, -chance.ln())))
    };
    for ((_, band), guesses) in
        BANDS.iter().zip(table.examine(true, [20_000; _], threads, || Ok(()), guess)?)
    {
        let (right, surprise): (Vec<_>, Vec<_>) = guesses.into_iter().unzip();
        say!("  {:.1}%, log loss {:.3}  {band}", percent(right), percent(surprise) / 100.0);
    }
    Ok(weights)
}

/// Learns from the sum of the threads' gradients, and zeroes them.
#[multiversion(targets("x86_64+avx2"))]
fn step(
    weights: &mut [Embedding],
    gradients: &mut [Vec<Embedding>],
    moments: &mut Moments,
    rate: f32,
) {
    let [total, others @ ..] = gradients else { return };
    for other in others {
        for (sum, more) in total.iter_mut().zip(other) {
            add_scaled(sum, &std::mem::replace(more, [0.0; WIDTH]), 1.0);
        }
    }
    moments.step(weights.as_flattened_mut(), total.as_flattened(), rate, DECAY);
    for weight in weights[BIASES..].as_flattened_mut() {
        *weight *= 1.0 - rate * EXTRA_POSITION_DECAY;
    }
    total.fill([0.0; WIDTH]);
}

/// Adds the gradient of the played move's negative log-probability.
#[multiversion(targets("x86_64+avx2+bmi1"))]
fn learn(weights: &[Embedding], sample: &PolicySample, gradient: &mut [Embedding]) {
    let (scene, legal) =
        (Scene::new(&sample.position, sample.recent), sample.position.legal_moves());
    let seen = scene.position_rows();
    let embedding = PositionEmbedding::new(weights, &seen, sample.rating);
    let (mut forward, mut chances) =
        (Vec::with_capacity(legal.len()), Vec::with_capacity(legal.len()));
    for &mv in &legal {
        let rows = scene.move_rows(mv);
        let units = embedding.hidden_layer(weights, &rows);
        chances.push(embedding.logit(&units));
        forward.push((rows, units));
    }
    softmax(&mut chances);
    // Most moves are too unlikely to teach anything. The slopes must still add up to zero, or all
    // appeals would drift.
    let is_likely = |chance: &f32| *chance > 0.002;
    let likely: f32 = chances.iter().copied().filter(is_likely).sum();

    // The weakest and the strongest players are rare, and would be drowned out.
    let emphasis = 1.0 + 2.0 * sample.rating.centred().powi(2).min(1.5);

    let (mut by_biases, mut by_output_weights) = ([0.0; WIDTH], [0.0; WIDTH]);
    for ((&mv, (rows, units)), chance) in legal.iter().zip(&forward).zip(chances) {
        let share = f32::from(is_likely(&chance)) * chance / likely;
        let slope = emphasis * (share - f32::from(mv == sample.played));
        if slope != 0.0 {
            let mut by_units = [0.0; WIDTH];
            for lane in 0..WIDTH {
                by_units[lane] =
                    if units[lane] > 0.0 { slope * embedding.output_weights[lane] } else { 0.0 };
            }
            add_scaled(&mut by_output_weights, units, slope);
            add_scaled(&mut by_biases, &by_units, 1.0);
            add_to_rows(&mut gradient[MOVE_EMBEDDINGS..], rows, &by_units);
        }
    }
    for (table, slopes) in [(BIASES, by_biases), (OUTPUT_WEIGHTS, by_output_weights)] {
        add_scaled(&mut gradient[table + RATING_ROW], &slopes, sample.rating.centred());
        add_to_rows(&mut gradient[table..], &seen, &slopes.map(|slope| POSITION_SHARE * slope));
    }
}

#[inline(always)]
fn add_to_rows(table: &mut [Embedding], rows: &[Row], slopes: &Embedding) {
    for &row in rows {
        add_scaled(&mut table[usize::from(row)], slopes, 1.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{position, uci};

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        // With small weights every move is likely, so none is left out of the gradient.
        let mut rng = rng_for(1, 0);
        let mut weights =
            Vec::from_iter((0..ROWS).map(|_| [0.0; WIDTH].map(|_| rng.random_range(-0.05..0.05))));
        let position = position("r3k2r/pp3ppp/2n5/3pP3/1b6/2N2N2/PP3PPP/R3K2R w KQkq -");
        let (played, recent, rating) =
            (uci(&position, "e1g1"), Recent::default(), Rating::new(1900));
        let (sample, emphasis) = (PolicySample { position, recent, rating, played }, 1.5);
        let mut gradient = vec![[0.0; WIDTH]; ROWS];
        learn(&weights, &sample, &mut gradient);

        for table in [MOVE_EMBEDDINGS..BIASES, BIASES..OUTPUT_WEIGHTS, OUTPUT_WEIGHTS..ROWS] {
            let places = table.flat_map(|row| (0..WIDTH).map(move |unit| (row, unit)));
            let steep = places.filter(|&(row, unit)| gradient[row][unit].abs() > 0.01);
            let (chosen, mut errors) = (steep.sample(&mut rng, 30), 0.0);
            for &(row, unit) in &chosen {
                let original = weights[row][unit];
                let [above, below, _] = [0.004, -0.004, 0.0].map(|step| {
                    weights[row][unit] = original + step;
                    let moves = plausible_moves(&weights, &sample.position, recent, rating);
                    -emphasis * moves.iter().find(|(mv, _)| *mv == played).unwrap().1.ln()
                });
                // A step across a ReLU's corner bends the slope, now and then.
                errors += ((above - below) / 0.008 / gradient[row][unit] - 1.0).abs().min(1.0);
            }
            assert!(chosen.len() == 30 && errors < 30.0 * 0.06, "{errors}");
        }
    }
}
