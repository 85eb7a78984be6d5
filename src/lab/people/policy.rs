//! Trains the policy to give people's moves a high probability.

use anyhow::Result;
use multiversion::multiversion;
use rand::prelude::*;
use rayon::prelude::*;

use super::table::Table;
use crate::chess::{Game, Move, Position, Recent};
use crate::human::Rating;
use crate::human::features::{FIRST_MOVE_ROW, RATING_ROW, ROWS, Scene};
use crate::human::policy::{Vector, WIDTH, add_scaled, predict, sum_of};
use crate::lab::adam::{Moments, step_size};
use crate::lab::games::opening::rng_for;
use crate::progress::Progress;

const BATCH: usize = 2048;
const RATE: f32 = 0.006;
const DECAY: f32 = 0.05;
/// Every game begins alike, so the first plies are taken from only one game in this many.
const OPENING_SHARE: usize = 4;
/// One sample in this many forgets the last moves, as a position given by its FEN does.
const FORGETFUL: usize = 32;

struct Sample {
    position: Position,
    recent: Recent,
    rating: Rating,
    played: Move,
}

fn samples(table: &Table, held_out: bool) -> Vec<Sample> {
    let mut samples = Vec::new();
    for (index, rated) in table.games(held_out).enumerate() {
        let mut game = Game::default();
        for (ply, &played) in rated.moves.iter().enumerate() {
            if rated.is_unhurried(ply) && (ply >= 6 || index.is_multiple_of(OPENING_SHARE)) {
                let recent = if samples.len().is_multiple_of(FORGETFUL) {
                    Recent::default()
                } else {
                    game.recent()
                };
                samples.push(Sample {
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

pub fn train(table: &Table, epochs: u32, threads: usize) -> Result<Vec<Vector>> {
    let (mut training, held_out, mut rng) =
        (samples(table, false), samples(table, true), rng_for(0, 0));
    let mut weights: Vec<Vector> = (0..ROWS)
        .map(|row| {
            [0.0; WIDTH].map(|_| {
                rng.random_range(-0.03..0.03) + if row < FIRST_MOVE_ROW { 0.005 } else { 0.0 }
            })
        })
        .collect();
    let (mut moments, mut gradients) =
        (Moments::new(ROWS * WIDTH), vec![vec![[0.0; WIDTH]; ROWS]; threads]);
    let steps = u64::from(epochs) * training.len().div_ceil(BATCH) as u64;
    let (progress, pool) = (
        Progress::new(steps, "steps"),
        rayon::ThreadPoolBuilder::new().num_threads(threads).build()?,
    );
    pool.install(|| {
        for _ in 0..epochs {
            training.shuffle(&mut rng);
            for batch in training.chunks(BATCH) {
                let shares = batch.par_chunks(batch.len().div_ceil(threads)).zip(&mut gradients);
                shares.for_each(|(share, gradient)| {
                    share.iter().for_each(|sample| learn(&weights, sample, gradient))
                });
                let (total, others) = gradients.split_at_mut(1);
                for other in others {
                    total[0].iter_mut().zip(other).for_each(|(sum, more)| {
                        add_scaled(sum, &std::mem::replace(more, [0.0; WIDTH]), 1.0)
                    });
                }
                let rate = step_size(RATE, moments.steps as f32 / steps as f32);
                moments.step(weights.as_flattened_mut(), total[0].as_flattened(), rate, DECAY);
                total[0].fill([0.0; WIDTH]);
                progress.advance(1, String::new);
            }
        }
        progress.finish();
        let is_guessed = |sample: &&Sample| {
            crate::human::policy::plausible_moves(
                &weights,
                &sample.position,
                sample.recent,
                sample.rating,
            )[0]
            .0 == sample.played
        };
        let share =
            held_out.par_iter().filter(is_guessed).count() as f64 / held_out.len().max(1) as f64;
        println!(
            "Policy: {} moves; alone it guesses {:.1}% of the held-out ones",
            training.len(),
            100.0 * share
        );
    });
    Ok(weights)
}

/// Adds the gradient of the played move's negative log-probability.
#[multiversion(targets("x86_64+avx2+bmi1"))]
fn learn(weights: &[Vector], sample: &Sample, gradient: &mut [Vector]) {
    let (scene, legal) =
        (Scene::new(&sample.position, sample.recent), sample.position.legal_moves());
    let (seen, described) =
        (scene.position_rows(), legal.iter().map(|&mv| scene.move_rows(mv)).collect::<Vec<_>>());
    let (impression, chances) = predict(weights, &seen, &described, sample.rating);

    let mut by_impression = [0.0; WIDTH];
    for ((&mv, rows), chance) in legal.iter().zip(&described).zip(chances) {
        let slope = chance - f32::from(mv == sample.played);
        // Most moves are too unlikely to teach anything.
        if slope.abs() > 0.001 {
            add_scaled(&mut by_impression, &sum_of(weights, rows), slope);
            for &row in rows {
                add_scaled(&mut gradient[usize::from(row)], &impression, slope);
            }
        }
    }
    for (slope, value) in by_impression.iter_mut().zip(impression) {
        *slope *= f32::from(value > 0.0);
    }
    add_scaled(&mut gradient[RATING_ROW], &by_impression, sample.rating.centred());
    for row in seen {
        add_scaled(&mut gradient[usize::from(row)], &by_impression, 1.0);
    }
}
