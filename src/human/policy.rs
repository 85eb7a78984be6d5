//! How likely a person is to play each move at first sight, learned from people's games.
//!
//! The position's rows add up to an impression, and a move's rows to a description. Each unit of the
//! description counts as far as it passes a bar. The impression sets those bars, and says how much
//! each unit matters here.

use multiversion::multiversion;

use super::features::{MOVE_ROWS, POSITION_ROWS, RATING_ROW, Row, Scene};
use super::rating::Rating;
use crate::chess::{Move, Position, Recent};

pub const WIDTH: usize = 96;
pub type Vector = [f32; WIDTH];

/// Where the three tables begin among the weights.
pub const DESCRIPTIONS: usize = 0;
pub const BARS: usize = MOVE_ROWS;
pub const STAKES: usize = BARS + POSITION_ROWS;
pub const ROWS: usize = STAKES + POSITION_ROWS;

/// A position has many rows that all learn at once, so each counts for less than a move's.
pub const POSITION_SHARE: f32 = 0.125;

/// Every legal move with its probability, the likeliest first.
#[multiversion(targets("x86_64+avx2+bmi1"))]
pub fn plausible_moves(
    weights: &[Vector],
    position: &Position,
    recent: Recent,
    rating: Rating,
) -> Vec<(Move, f32)> {
    let (scene, legal) = (Scene::new(position, recent), position.legal_moves());
    let impression = Impression::new(weights, &scene.position_rows(), rating);
    let mut chances = Vec::with_capacity(legal.len());
    for &mv in &legal {
        chances.push(impression.appeal(&impression.describe(weights, &scene.move_rows(mv))));
    }
    softmax(&mut chances);
    let mut moves: Vec<_> = legal.into_iter().zip(chances).collect();
    moves.sort_by(|a, b| b.1.total_cmp(&a.1));
    moves
}

pub struct Impression {
    bars: Vector,
    pub stakes: Vector,
}

impl Impression {
    #[inline(always)]
    pub fn new(weights: &[Vector], rows: &[Row], rating: Rating) -> Self {
        // Half of the units speak for a move and half against it, until the position says otherwise.
        let (mut bars, mut stakes) =
            ([0.0; WIDTH], std::array::from_fn(|unit| [0.25, -0.25][unit % 2]));
        for (sum, table) in [(&mut bars, &weights[BARS..]), (&mut stakes, &weights[STAKES..])] {
            add_scaled(sum, &table[RATING_ROW], rating.centred());
            add_scaled(sum, &add_rows([0.0; WIDTH], table, rows), POSITION_SHARE);
        }
        Self { bars, stakes }
    }

    /// How far each unit of a move's description passes its bar.
    #[inline(always)]
    pub fn describe(&self, weights: &[Vector], rows: &[Row]) -> Vector {
        let mut units = add_rows(self.bars, &weights[DESCRIPTIONS..], rows);
        for unit in &mut units {
            *unit = if *unit > 0.0 { *unit } else { 0.0 };
        }
        units
    }

    #[inline(always)]
    pub fn appeal(&self, units: &Vector) -> f32 {
        let mut sums = [0.0; 8];
        for (units, stakes) in units.as_chunks::<8>().0.iter().zip(self.stakes.as_chunks::<8>().0) {
            for lane in 0..8 {
                sums[lane] += units[lane] * stakes[lane];
            }
        }
        sums.iter().sum()
    }
}

#[inline(always)]
fn add_rows(mut sum: Vector, table: &[Vector], rows: &[Row]) -> Vector {
    for &row in rows {
        add_scaled(&mut sum, &table[usize::from(row)], 1.0);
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
