//! Who is playing, and the random numbers that the seed gives them.

use super::profile::RatingProfile;
use super::rating::Rating;
use super::situation::Situation;
use crate::chess::Position;
use crate::params::HumanParams;
use crate::random::{SeededRng, rng_for};
use crate::request::Clock;

#[derive(Clone, Copy, Debug)]
pub struct Persona {
    pub rating: Rating,
    /// None for an equal.
    pub opponent: Option<Rating>,
    /// With the position, this fixes the move.
    pub seed: u64,
    /// How much is left to chance, in percent. At 0 the player always plays the likeliest move.
    pub variety: i32,
    pub oversights: bool,
    /// Whether to spend the clock as a person does.
    pub tempo: bool,
}

impl Persona {
    pub fn new(rating: Rating, seed: u64) -> Self {
        Self { rating, opponent: None, seed, variety: 100, oversights: true, tempo: false }
    }

    pub fn situation(self, position: &Position, clock: Option<Clock>) -> Situation {
        let mut situation = Situation::usual(self.rating, position.move_number());
        situation.opponent = self.opponent.unwrap_or(self.rating);
        clock.map_or(situation, |clock| situation.with_clock(clock.remaining, clock.increment))
    }

    pub(super) fn profile(self, params: &HumanParams) -> RatingProfile {
        let mut profile = RatingProfile::new(self.rating, self.chance(), params);
        if !self.oversights {
            profile.firmness = 1.0;
            profile.tolerated_loss = profile.tolerated_loss.min(params.attentive_tolerance);
            profile.aversion = profile.aversion.max(params.attentive_aversion as f32 / 10_000.0);
        }
        profile
    }

    pub(super) fn chance(self) -> f32 {
        self.variety as f32 / 100.0
    }

    pub fn rng(self, position: &Position) -> SeededRng {
        rng_for(self.seed ^ position.key().0, position.ply_number().into())
    }
}
