//! All that was learned from people's games.

use super::attention::AttentionFeatures;
use super::choice::ChoiceNetwork;
use super::outlook::{self, OutlookFeatures};
use super::policy::Policy;
use super::rating::Rating;
use super::theory::Theory;
use crate::chess::Position;
use crate::score::Score;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    pub policy: Policy,
    /// Learned apart from the first, so that their errors partly cancel. It is asked only at the
    /// root, where time does not matter. It may have no units.
    pub second_policy: Policy,
    pub attention: AttentionFeatures,
    pub choice: ChoiceNetwork,
    pub theory: Theory,
    pub outlook: OutlookFeatures,
}

impl Model {
    /// The points, from 0 to 1, that a person with this score can expect against an equal.
    pub fn expected_result(&self, position: &Position, score: Score, rating: Rating) -> f32 {
        super::logistic(super::dot(&self.outlook, &outlook::features(position, score, rating)))
    }
}
