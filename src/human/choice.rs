//! The choice among the moves that were weighed. A move's appeal mixes how natural it looked with
//! how it seemed to turn out, in proportions that were fitted to people's choices.

use rand::prelude::*;

use super::policy::softmax;
use super::rating::Rating;
use crate::chess::Move;
use crate::score::Score;

pub const MOTIVES: usize = 6;
pub type Motives = [f32; MOTIVES];
pub const MOTIVE_NAMES: [&str; MOTIVES] = [
    "naturalness",
    "chances lost",
    "lead lost",
    "naturalness times rating",
    "chances lost times rating",
    "lead lost times rating",
];

/// A move that falls further short than this is simply bad, by however much.
pub const HOPELESS: i32 = 600;

/// A root move as the player sees it.
#[derive(Clone, Debug)]
pub struct Weighed {
    /// The move and what the player expects to follow.
    pub line: Vec<Move>,
    pub probability: f32,
    pub score: Score,
}

pub fn motives(weighed: &[Weighed], rating: Rating) -> Vec<Motives> {
    let best = weighed.iter().map(|option| option.score).max().unwrap_or_default();
    let of = |option: &Weighed| {
        let natural = option.probability.max(1e-6).ln();
        let chances = 10.0 * (best.expectation() - option.score.expectation());
        let lead = ((best - option.score).min(HOPELESS) as f32 / 100.0).sqrt();
        let skill = rating.centred();
        [natural, chances, lead, natural * skill, chances * skill, lead * skill]
    };
    weighed.iter().map(of).collect()
}

pub fn appeals(weights: &Motives, motives: &[Motives]) -> Vec<f32> {
    motives
        .iter()
        .map(|motives| weights.iter().zip(motives).map(|(weight, motive)| weight * motive).sum())
        .collect()
}

/// The index of the move to play. At a temperature of zero it is the most appealing one.
pub fn draw(mut appeals: Vec<f32>, temperature: f32, rng: &mut impl Rng) -> usize {
    appeals.iter_mut().for_each(|appeal| *appeal /= temperature.max(1e-6));
    softmax(&mut appeals);
    let indices: Vec<_> = (0..appeals.len()).collect();
    indices.choose_weighted(rng, |&index| appeals[index]).map_or(0, |&index| index)
}
