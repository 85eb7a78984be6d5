//! Who is playing, and the dice that the seed gives them.

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use super::attention::Attention;
use super::temper::Temper;
use super::{Model, Rating};
use crate::chess::Position;
use crate::params::HumanParams;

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

    pub(super) fn temper(self, params: &HumanParams) -> Temper {
        Temper::new(self.rating, self.chance(), params)
    }

    pub(super) fn chance(self) -> f32 {
        self.variety as f32 / 100.0
    }

    /// Mating a bare king is a drill that all but beginners have learned.
    pub(super) fn knows_the_drill(self, params: &HumanParams, position: &Position) -> bool {
        self.rating.get() >= params.aimless_below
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
            temper: self.temper(params),
            chance: self.chance(),
            luck: fallible.then(|| self.dice(root, Dice::Attention).random()),
        }
    }

    pub(super) fn dice(self, position: &Position, purpose: Dice) -> ChaCha8Rng {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed ^ position.key().0);
        rng.set_stream(2 * u64::from(position.ply_number()) + purpose as u64);
        rng
    }
}

/// Separate streams of chance for one move of one game.
#[derive(Clone, Copy)]
pub enum Dice {
    Attention,
    Choice,
}
