//! The choice among the moves that were weighed. A move's appeal mixes how natural it looked with
//! how it seemed to turn out, in proportions that were fitted to people's choices.

use rand::prelude::*;

use super::mind::{URGE_NAMES, URGES};
use super::policy::softmax;
use super::rating::Rating;
use super::temper::Temper;
use super::thought::{HOPELESS, Weighed};
use crate::score::Score;

const VERDICT_NAMES: [&str; 5] =
    ["naturalness", "chances lost", "lead lost", "chances lost at a glance", "looks worse"];
/// Each verdict and each urge counts once as it is, and once more times the rating.
pub const MOTIVES: usize = 2 * (VERDICT_NAMES.len() + URGES);
pub type Motives = [f32; MOTIVES];

pub fn motive_names() -> Vec<String> {
    let both = |name: &str| [name.to_owned(), format!("{name} times rating")];
    VERDICT_NAMES.into_iter().chain(URGE_NAMES).flat_map(both).collect()
}

fn highest(weighed: &[Weighed], score: fn(&Weighed) -> Score) -> Score {
    weighed.iter().map(score).max().unwrap_or_default()
}

pub fn motives(weighed: &[Weighed], rating: Rating) -> Vec<Motives> {
    let best = |score| highest(weighed, score);
    let (seen, glanced, looks) =
        (best(|option| option.score), best(|option| option.glance), best(|option| option.looks));
    let chances = |best: Score, score: Score| 10.0 * (best.expectation() - score.expectation());
    let lead = |best: Score, score: Score| ((best - score).min(HOPELESS) as f32 / 100.0).sqrt();
    let of = |option: &Weighed| {
        let verdicts = [
            option.probability.max(1e-6).ln(),
            chances(seen, option.score),
            lead(seen, option.score),
            chances(glanced, option.glance),
            lead(looks, option.looks),
        ];
        let plain = [&verdicts[..], &option.urges].concat();
        std::array::from_fn(|index| plain[index / 2] * [1.0, rating.centred()][index % 2])
    };
    weighed.iter().map(of).collect()
}

pub fn appeals(weights: &Motives, motives: &[Motives]) -> Vec<f32> {
    motives.iter().map(|motives| super::dot(weights, motives)).collect()
}

/// Corrects the fitted appeals, which are averages over people who saw a move's fault and people
/// who did not. One who sees a loss shuns it far more, and one who is blind to it not at all.
pub fn sharpen(appeals: &mut [f32], weighed: &[Weighed], temper: Temper) {
    let best = highest(weighed, |option| option.score);
    for (appeal, option) in appeals.iter_mut().zip(weighed) {
        let seen = ((best - option.score).min(HOPELESS) - temper.tolerated_loss).max(0);
        *appeal -= temper.aversion * seen as f32;
        // By Bayes' rule, a move that is played only after a miss is that much likelier given one.
        *appeal -= temper.credulity * option.blindness.ln();
    }
}

/// When hunting a bare king, any step towards mate outweighs taste, and a quicker mate all the more.
pub fn drill(appeals: &mut [f32], weighed: &[Weighed]) {
    let best = highest(weighed, |option| option.score);
    for (appeal, option) in appeals.iter_mut().zip(weighed) {
        *appeal -= (best - option.score) as f32 * if best.is_decisive() { 4.0 } else { 0.25 };
    }
}

/// The index of the move to play. At a temperature of zero it is the most appealing one.
pub fn draw(mut appeals: Vec<f32>, temperature: f32, rng: &mut impl Rng) -> usize {
    appeals.iter_mut().for_each(|appeal| *appeal /= temperature.max(1e-6));
    softmax(&mut appeals);
    let indices: Vec<_> = (0..appeals.len()).collect();
    indices.choose_weighted(rng, |&index| appeals[index]).map_or(0, |&index| index)
}
