//! Who is playing, and the random numbers that the seed gives them.

use rand::prelude::*;

use super::attention::Attention;
use super::profile::RatingProfile;
use super::{Model, Rating};
use crate::chess::Position;
use crate::params::HumanParams;
use crate::random::{SeededRng, rng_for};

#[derive(Clone, Copy, Debug)]
pub struct Persona {
    pub rating: Rating,
    /// With the position, this fixes the move.
    pub seed: u64,
    /// How much is left to chance, in percent. At 0 the player misses what people more often miss
    /// than not, and always plays the most appealing move.
    pub variety: i32,
    pub oversights: bool,
    /// Whether to spend the clock as a person does.
    pub tempo: bool,
}

impl Persona {
    pub fn new(rating: Rating, seed: u64) -> Self {
        Self { rating, seed, variety: 100, oversights: true, tempo: false }
    }

    pub(super) fn profile(self, params: &HumanParams) -> RatingProfile {
        RatingProfile::new(self.rating, self.chance(), params)
    }

    pub(super) fn chance(self) -> f32 {
        self.variety as f32 / 100.0
    }

    /// Mating a bare king is a drill that all but beginners have learned.
    pub(super) fn knows_the_drill(self, params: &HumanParams, position: &Position) -> bool {
        self.rating.get() >= params.random_moves_below
            && !position.by_color(!position.turn()).more_than_one()
    }

    pub(super) fn attention<'a>(
        self,
        model: &'a Model,
        params: &HumanParams,
        root: &Position,
    ) -> Attention<'a> {
        let fallible = self.oversights && !self.knows_the_drill(params, root);
        Attention {
            weights: &model.attention,
            rating: self.rating,
            profile: self.profile(params),
            chance: self.chance(),
            luck: fallible.then(|| self.rng(root, RngStream::Attention).random()),
        }
    }

    pub(super) fn rng(self, position: &Position, purpose: RngStream) -> SeededRng {
        rng_for(self.seed ^ position.key().0, 2 * u64::from(position.ply_number()) + purpose as u64)
    }
}

/// Separate streams of chance for one move of one game.
#[derive(Clone, Copy)]
pub enum RngStream {
    Attention,
    Choice,
}
