//! The choice among the moves that were weighed. A move's logit mixes how natural it looked with
//! how it seemed to turn out, in proportions that were fitted to people's choices.

use super::memory::{MEMORY_FEATURE_NAMES, MEMORY_FEATURES};
use super::policy::softmax;
use super::profile::RatingProfile;
use super::rating::Rating;
use super::thought::{CandidateMove, HOPELESS};
use crate::score::Score;

const SEARCH_FEATURE_NAMES: [&str; 5] =
    ["naturalness", "chances lost", "lead lost", "chances lost at a glance", "looks worse"];
/// Each feature of the search and of memory counts once as it is, and once more times the rating.
pub const CHOICE_FEATURES: usize = 2 * (SEARCH_FEATURE_NAMES.len() + MEMORY_FEATURES);
pub type ChoiceFeatures = [f32; CHOICE_FEATURES];

pub fn feature_names() -> Vec<String> {
    let both = |name: &str| [name.to_owned(), format!("{name} times rating")];
    SEARCH_FEATURE_NAMES.into_iter().chain(MEMORY_FEATURE_NAMES).flat_map(both).collect()
}

fn highest(weighed: &[CandidateMove], score: fn(&CandidateMove) -> Score) -> Score {
    weighed.iter().map(score).max().unwrap_or_default()
}

pub fn features(weighed: &[CandidateMove], rating: Rating) -> Vec<ChoiceFeatures> {
    let best = |score| highest(weighed, score);
    let (seen, shallow, static_eval) = (
        best(|option| option.score),
        best(|option| option.shallow_score),
        best(|option| option.static_eval),
    );
    let chances = |best: Score, score: Score| 10.0 * (best.expectation() - score.expectation());
    let lead = |best: Score, score: Score| ((best - score).min(HOPELESS) as f32 / 100.0).sqrt();
    let of = |option: &CandidateMove| {
        let verdicts = [
            option.probability.max(1e-6).ln(),
            chances(seen, option.score),
            lead(seen, option.score),
            chances(shallow, option.shallow_score),
            lead(static_eval, option.static_eval),
        ];
        let plain = [&verdicts[..], &option.memory].concat();
        std::array::from_fn(|index| plain[index / 2] * [1.0, rating.centred()][index % 2])
    };
    weighed.iter().map(of).collect()
}

pub fn logits(weights: &ChoiceFeatures, features: &[ChoiceFeatures]) -> Vec<f32> {
    features.iter().map(|features| super::dot(weights, features)).collect()
}

/// Corrects the fitted logits, which are averages over people who saw a move's fault and people
/// who did not. One who sees a loss shuns it far more, and one who is blind to it not at all.
pub fn sharpen(logits: &mut [f32], weighed: &[CandidateMove], profile: RatingProfile) {
    let best = highest(weighed, |option| option.score);
    for (logit, option) in logits.iter_mut().zip(weighed) {
        let seen = ((best - option.score).min(HOPELESS) - profile.tolerated_loss).max(0);
        *logit -= profile.aversion * seen as f32;
        // By Bayes' rule, a move that is played only after a miss is that much likelier given one.
        *logit -= profile.credulity * option.blindness.ln();
    }
}

/// When hunting a bare king, any step towards mate outweighs taste, and a quicker mate all the
/// more.
pub fn drill(logits: &mut [f32], weighed: &[CandidateMove]) {
    let best = highest(weighed, |option| option.score);
    for (logit, option) in logits.iter_mut().zip(weighed) {
        *logit -= (best - option.score) as f32 * if best.is_decisive() { 4.0 } else { 0.25 };
    }
}

/// At a temperature of zero, the highest logit gets all of the chance.
pub fn chances(mut logits: Vec<f32>, temperature: f32) -> Vec<f32> {
    logits.iter_mut().for_each(|logit| *logit /= temperature.max(1e-6));
    softmax(&mut logits);
    logits
}
