//! Trains the policy to give people's moves a high probability.

use anyhow::Result;
use multiversion::multiversion;
use rand::prelude::*;
use rayon::prelude::*;

use super::percent;
use super::rated_game::{Moment, RatedGame};
use super::rated_games::{BANDS, Portion, RatedGames};
use crate::chess::{Move, Position, Recent};
use crate::human::features::{DIAL_ROWS, Row, Scene};
use crate::human::policy::{
    BIASES, Embedding, GROUP, MOVE_EMBEDDINGS, OUTPUT_WEIGHTS, POSITION_SHARE, Policy,
    PolicyWeights, PositionEmbedding, ROWS, add_scaled, softmax,
};
use crate::human::{Model, Situation};
use crate::lab::support::adam::{Moments, step_size};
use crate::progress::{Progress, say};
use crate::random::{SeededRng, rng_for};

const BATCH: usize = 2048;
/// The games whose positions are shuffled together.
const POOL: usize = 8192;
const RATE: f32 = 0.01;
/// The weights' decay with 40,000 games. More games need less.
const DECAY: f32 = 0.15;
/// Positions are far more varied than moves, so their rows are quicker to learn by heart.
const POSITION_DECAY: f32 = 3.0 * DECAY;
/// Every game begins alike, so the first plies are taken from only one game in this many.
const OPENING_SHARE: u32 = 6;
/// One sample in this many forgets the last moves, as a position given by its FEN does.
const FORGETFUL: u32 = 32;

struct PolicySample {
    position: Position,
    recent: Recent,
    situation: Situation,
    played: Move,
}

fn add_samples(game: &RatedGame, samples: &mut Vec<PolicySample>, rng: &mut SeededRng) {
    let first_ply = if rng.random_ratio(1, OPENING_SHARE) { 0 } else { 6 };
    let (mut position, mut known) = (Position::default(), Recent::default());
    for (ply, &played) in game.moves.iter().enumerate() {
        if ply >= first_ply {
            let recent = if rng.random_ratio(1, FORGETFUL) { Recent::default() } else { known };
            let (position, situation) = (position.clone(), game.situation(ply));
            samples.push(PolicySample { position, recent, situation, played });
        }
        (known, position) = (known.after(&position, Some(played)), position.play(played));
    }
}

pub fn train(
    table: &RatedGames,
    width: usize,
    epochs: u32,
    seed: u64,
    threads: usize,
) -> Result<Policy> {
    let (mut games, mut rng) = (table.numbers(&[Portion::Policy]), rng_for(seed, 0));
    let mut policy = random_policy(width, &mut rng);
    let zeros = vec![vec![[0.0; GROUP]; ROWS]; policy.len()];
    let (mut moments, mut gradients) =
        (vec![Moments::new(ROWS * GROUP); zeros.len()], vec![zeros; threads]);
    let (total, decay) =
        (games.len() * epochs as usize, (40_000.0 / games.len() as f32).powf(0.75).min(2.0));
    let (progress, mut done) = (Progress::new(total as u64, "games"), 0.0);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    for _ in 0..epochs {
        games.shuffle(&mut rng);
        for numbers in games.chunks(POOL) {
            let mut samples = Vec::new();
            for &number in numbers {
                add_samples(&table.game(number)?, &mut samples, &mut rng);
            }
            samples.shuffle(&mut rng);
            for batch in samples.chunks(BATCH) {
                let shares = batch.par_chunks(batch.len().div_ceil(threads)).zip(&mut gradients);
                let learn_from = |(share, gradient): (&[_], &mut _)| {
                    share.iter().for_each(|sample| drop(learn(&policy, sample, gradient)))
                };
                pool.install(|| shares.for_each(learn_from));
                let rate = step_size(RATE, (done / total as f64) as f32);
                step(&mut policy, &mut gradients, &mut moments, rate, decay);
                done += (numbers.len() * batch.len()) as f64 / samples.len() as f64;
            }
            progress.advance(numbers.len() as u64, String::new);
        }
    }
    progress.finish();
    say!("Policy: learned from {} games", games.len());
    Ok(Policy::new(policy))
}

fn random_policy(width: usize, rng: &mut SeededRng) -> PolicyWeights {
    let mut row = |row| {
        let spread = if row < BIASES { 0.08 } else { 0.02 };
        [0.0; GROUP].map(|_| rng.random_range(-spread..spread))
    };
    (0..width / GROUP).map(|_| (0..ROWS).map(&mut row).collect()).collect()
}

pub fn report(model: &Model, table: &RatedGames, threads: usize) -> Result<()> {
    let guess = |(): &mut (), Moment { game, situation, played, .. }| {
        let moves =
            model.policy.rank_with(&model.second_policy, game.position(), game.recent(), situation);
        let chance = moves.iter().find(|(mv, _)| *mv == played).map(|&(_, chance)| chance);
        Ok(chance.map(|chance| (moves[0].0 == played, -chance.ln())))
    };
    let bands = table.examine(Portion::Validation, [30_000; _], threads, || Ok(()), guess)?;
    say!("At first sight, it guesses of the validation moves:");
    for ((_, band), guesses) in BANDS.iter().zip(bands) {
        let (right, surprise): (Vec<_>, Vec<_>) = guesses.into_iter().unzip();
        say!("  {:.1}%, log loss {:.3}  {band}", percent(right), percent(surprise) / 100.0);
    }
    Ok(())
}

/// Learns from the sum of the threads' gradients, and zeroes them.
#[multiversion(targets("x86_64+avx2"))]
fn step(
    policy: &mut PolicyWeights,
    gradients: &mut [PolicyWeights],
    moments: &mut [Moments],
    rate: f32,
    decay: f32,
) {
    let [totals, others @ ..] = gradients else { return };
    for (group, (weights, total)) in policy.iter_mut().zip(totals).enumerate() {
        for other in others.iter_mut() {
            for (sum, more) in total.iter_mut().zip(&mut other[group]) {
                add_scaled(sum, &std::mem::replace(more, [0.0; GROUP]), 1.0);
            }
        }
        moments[group].step(weights.as_flattened_mut(), total.as_flattened(), rate, decay * DECAY);
        for weight in weights[BIASES..].as_flattened_mut() {
            *weight *= 1.0 - rate * decay * (POSITION_DECAY - DECAY);
        }
        total.fill([0.0; GROUP]);
    }
}

/// Adds the gradient of the played move's negative log-probability, and returns the moves' logits.
#[multiversion(targets("x86_64+avx512f+bmi1", "x86_64+avx2+bmi1"))]
fn learn(policy: &PolicyWeights, sample: &PolicySample, gradient: &mut PolicyWeights) -> Vec<f32> {
    let (scene, legal) =
        (Scene::new(&sample.position, sample.recent), sample.position.legal_moves());
    let (seen, mut moves) = (scene.position_rows(), Vec::with_capacity(legal.len()));
    for &mv in &legal {
        moves.push(scene.move_rows(mv));
    }
    let (mut forward, mut logits) = (Vec::new(), vec![0.0; legal.len()]);
    for weights in policy {
        let embedding = PositionEmbedding::new(weights, &seen, sample.situation);
        let mut layers = Vec::with_capacity(legal.len());
        for (logit, rows) in logits.iter_mut().zip(&moves) {
            let units = embedding.hidden_layer(weights, rows);
            *logit += embedding.logit(&units);
            layers.push(units);
        }
        forward.push((embedding, layers));
    }
    let slopes = slopes(logits.clone(), &legal, sample);

    for ((embedding, layers), gradient) in forward.iter().zip(gradient) {
        let (mut by_biases, mut by_output_weights) = ([0.0; GROUP], [0.0; GROUP]);
        for ((rows, units), &slope) in moves.iter().zip(layers).zip(&slopes) {
            if slope != 0.0 {
                let mut by_units = [0.0; GROUP];
                for lane in 0..GROUP {
                    by_units[lane] = if units[lane] > 0.0 {
                        slope * embedding.output_weights[lane]
                    } else {
                        0.0
                    };
                }
                add_scaled(&mut by_output_weights, units, slope);
                add_scaled(&mut by_biases, &by_units, 1.0);
                add_to_rows(&mut gradient[MOVE_EMBEDDINGS..], rows, &by_units);
            }
        }
        for (table, slopes) in [(BIASES, by_biases), (OUTPUT_WEIGHTS, by_output_weights)] {
            for (row, dial) in DIAL_ROWS.into_iter().zip(sample.situation.dials()) {
                add_scaled(&mut gradient[table + row], &slopes, dial);
            }
            add_to_rows(&mut gradient[table..], &seen, &slopes.map(|slope| POSITION_SHARE * slope));
        }
    }
    logits
}

/// How the loss changes with each move's logit.
fn slopes(mut chances: Vec<f32>, legal: &[Move], sample: &PolicySample) -> Vec<f32> {
    softmax(&mut chances);
    // Most moves are too unlikely to teach anything. The slopes must still add up to zero, or all
    // logits would drift.
    let is_likely = |chance: &f32| *chance > 0.002;
    let likely: f32 = chances.iter().copied().filter(is_likely).sum();
    // The weakest and the strongest players are rare, and would be drowned out.
    let emphasis = 1.0 + sample.situation.rating.centred().powi(2).min(1.5) / 2.0;
    let slope = |(chance, &mv): (f32, &Move)| {
        emphasis
            * (f32::from(is_likely(&chance)) * chance / likely - f32::from(mv == sample.played))
    };
    chances.into_iter().zip(legal).map(slope).collect()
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
        let mut policy = random_policy(2 * GROUP, &mut rng);
        let position = position("r3k2r/pp3ppp/2n5/3pP3/1b6/2N2N2/PP3PPP/R3K2R w KQkq -");
        let (played, recent) = (uci(&position, "e1g1"), Recent::default());
        let situation = Situation::usual(crate::human::Rating::new(1900), 9);
        let (sample, emphasis) = (PolicySample { position, recent, situation, played }, 1.125);
        let mut gradient = vec![vec![[0.0; GROUP]; ROWS]; 2];
        let (mut unused, logits) = (gradient.clone(), learn(&policy, &sample, &mut gradient));
        let index = sample.position.legal_moves().iter().position(|&mv| mv == played).unwrap();
        let ranked = Policy::new(policy.clone()).rank(&sample.position, recent, situation);
        let chance = logits[index].exp() / logits.iter().map(|it| it.exp()).sum::<f32>();
        assert!(ranked.iter().any(|it| it.0 == played && (it.1 / chance - 1.0).abs() < 0.01));
        let gradient = &gradient[1];

        for table in [MOVE_EMBEDDINGS..BIASES, BIASES..OUTPUT_WEIGHTS, OUTPUT_WEIGHTS..ROWS] {
            let places = table.flat_map(|row| (0..GROUP).map(move |unit| (row, unit)));
            let steep = places.filter(|&(row, unit)| gradient[row][unit].abs() > 0.01);
            let (chosen, mut errors) = (steep.sample(&mut rng, 30), 0.0);
            for &(row, unit) in &chosen {
                let original = policy[1][row][unit];
                let [above, below, _] = [0.004, -0.004, 0.0].map(|step| {
                    policy[1][row][unit] = original + step;
                    let mut chances = learn(&policy, &sample, &mut unused);
                    softmax(&mut chances);
                    -emphasis * chances[index].ln()
                });
                // A step across a ReLU's corner bends the slope, now and then.
                errors += ((above - below) / 0.008 / gradient[row][unit] - 1.0).abs().min(1.0);
            }
            assert!(chosen.len() == 30 && errors < 30.0 * 0.06, "{errors}");
        }
    }
}
