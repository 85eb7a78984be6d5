//! How likely a person is to play each move at first sight, learned from people's games.
//!
//! The position's rows add up to an impression. A move's rows add up to a description, and its
//! appeal is how well the two match.

use multiversion::multiversion;

use super::features::{MoveRows, RATING_ROW, Row, Scene};
use super::rating::Rating;
use crate::chess::{Move, Position, Recent};

pub const WIDTH: usize = 64;
pub type Vector = [f32; WIDTH];

/// Every legal move with its probability, the likeliest first.
pub fn plausible_moves(
    weights: &[Vector],
    position: &Position,
    recent: Recent,
    rating: Rating,
) -> Vec<(Move, f32)> {
    let (scene, legal) = (Scene::new(position, recent), position.legal_moves());
    let described: Vec<_> = legal.iter().map(|&mv| scene.move_rows(mv)).collect();
    let (_, chances) = predict(weights, &scene.position_rows(), &described, rating);
    let mut moves: Vec<_> = legal.into_iter().zip(chances).collect();
    moves.sort_by(|a, b| b.1.total_cmp(&a.1));
    moves
}

/// The impression of a position, and the probability of each move.
#[multiversion(targets("x86_64+avx2"))]
pub fn predict(
    weights: &[Vector],
    position: &[Row],
    moves: &[MoveRows],
    rating: Rating,
) -> (Vector, Vec<f32>) {
    let mut impression = sum_of(weights, position);
    add_scaled(&mut impression, &weights[RATING_ROW], rating.centred());
    for value in &mut impression {
        *value = value.max(0.0);
    }
    let mut appeals = Vec::with_capacity(moves.len());
    for rows in moves {
        let (description, mut sums) = (sum_of(weights, rows), [0.0; 8]);
        for (described, seen) in
            description.as_chunks::<8>().0.iter().zip(impression.as_chunks::<8>().0)
        {
            for lane in 0..8 {
                sums[lane] += described[lane] * seen[lane];
            }
        }
        appeals.push(sums.iter().sum());
    }
    softmax(&mut appeals);
    (impression, appeals)
}

#[inline(always)]
pub fn sum_of(weights: &[Vector], rows: &[Row]) -> Vector {
    let mut sum = [0.0; WIDTH];
    for &row in rows {
        add_scaled(&mut sum, &weights[usize::from(row)], 1.0);
    }
    sum
}

#[inline(always)]
pub fn add_scaled(sum: &mut Vector, more: &Vector, factor: f32) {
    for lane in 0..WIDTH {
        sum[lane] += factor * more[lane];
    }
}

/// Turns appeals into probabilities.
pub fn softmax(values: &mut [f32]) {
    let greatest = values.iter().copied().fold(f32::MIN, f32::max);
    values.iter_mut().for_each(|value| *value = (*value - greatest).exp());
    let total: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
}
