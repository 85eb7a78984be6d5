//! What a rating means beyond the fitted model: how hard, how keenly and how freely a player
//! thinks.
//!
//! The fitted model is the player where the games are many. Towards both ends of the scale they are
//! few, and these parameters make the ratings an even ladder.

use super::logistic;
use super::rating::Rating;
use crate::params::HumanParams;

#[derive(Clone, Copy, Debug)]
pub struct RatingProfile {
    /// The nodes after which no new look begins.
    pub effort: u64,
    /// How natural a move must look to be weighed at all.
    pub least_probability: f32,
    /// What is added to the log-odds of noticing a move, and what more for an obvious capture.
    pub alertness: f32,
    pub obvious_capture_bonus: f32,
    /// How freely it chooses; 1 is as fitted.
    pub temperature: f32,
    /// The loss that it will see and still accept, and the log-odds against each unit beyond.
    pub tolerated_loss: i32,
    pub aversion: f32,
    /// From 0 to 1: how far that aversion may also change the chance of its favourite move.
    pub firmness: f32,
    /// The share taken off the fitted log-odds of a clear favourite.
    pub doubt: f32,
    /// The chance of noticing a move below which a careless look misses it.
    pub sure_to_notice: f32,
    /// The share of its moves against a bare king that follow the drill.
    pub drill_share: f32,
    /// The share of its moves that are made without a thought.
    pub random_move_share: f32,
}

impl RatingProfile {
    /// `chance` is how much is left to chance; 1 is as fitted.
    pub fn new(rating: Rating, chance: f32, p: &HumanParams) -> Self {
        // Straight lines run between the values at 400, 1000, 1600, 2200 and 2800.
        let place = rating.centred() + 2.0;
        let below = (place as usize).min(3);
        let [doublings, alertness, temperature, tolerance, aversion] = [
            [p.effort_400, p.effort_1000, p.effort_1600, p.effort_2200, p.effort_2800],
            [
                p.alertness_400,
                p.alertness_1000,
                p.alertness_1600,
                p.alertness_2200,
                p.alertness_2800,
            ],
            [
                p.temperature_400,
                p.temperature_1000,
                p.temperature_1600,
                p.temperature_2200,
                p.temperature_2800,
            ],
            [
                p.tolerance_400,
                p.tolerance_1000,
                p.tolerance_1600,
                p.tolerance_2200,
                p.tolerance_2800,
            ],
            [p.aversion_400, p.aversion_1000, p.aversion_1600, p.aversion_2200, p.aversion_2800],
        ]
        .map(|knots| {
            knots[below] as f32 + (knots[below + 1] - knots[below]) as f32 * (place - below as f32)
        });
        // With nothing left to chance it is the average player, whose choice needs no correction, unless it
        // is strong enough to see nearly everything.
        let conviction = chance.max(rating.centred()).min(1.0);
        // Above 2200 the games are too few to hold it to, and at 2800 it has to be strong.
        let firmness = (rating.centred() - 1.0).max(1.0 - chance).max(0.0);
        let effort = (doublings / 100.0).exp2();
        Self {
            effort: effort as u64,
            least_probability: p.candidate_per_myriad as f32 / 10_000.0
                * (p.candidate_effort as f32 / effort).min(1.0),
            alertness: alertness / 100.0,
            obvious_capture_bonus: p.obvious_capture_bonus as f32 / 100.0,
            temperature: temperature / 100.0,
            tolerated_loss: tolerance as i32,
            aversion: conviction * aversion / 10_000.0,
            firmness,
            doubt: (1.0 - firmness) * p.doubt_percent as f32 / 100.0,
            sure_to_notice: p.sure_to_notice_percent as f32 / 100.0,
            drill_share: logistic((rating.get() - p.drill_rating) as f32 / p.drill_spread as f32),
            random_move_share: (p.random_moves_below - rating.get()).max(0) as f32
                / p.random_moves_span as f32,
        }
    }
}
