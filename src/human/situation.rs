//! What bears on a person's move besides the board: both ratings, and the clock.

use std::time::Duration;

use super::rating::Rating;

pub const DIALS: usize = 4;

/// A game without a clock is played as if it had this many seconds.
const USUAL_SECONDS: f32 = 600.0;
/// An increment is felt as this many times its size on the clock.
const INCREMENTS_FELT: f32 = 20.0;
/// People use up their time at about this rate for each move.
const SHARE_SPENT: f32 = 0.02;
/// With fewer seconds than this, a player is in time trouble.
const TROUBLE_SECONDS: f32 = 40.0;

#[derive(Clone, Copy, Debug)]
pub struct Situation {
    pub rating: Rating,
    pub opponent: Rating,
    /// The time in hand, with the increments to come.
    seconds: f32,
}

impl Situation {
    /// Against an equal, in a rapid game.
    pub fn usual(rating: Rating, move_number: u32) -> Self {
        let game = Duration::from_secs_f32(USUAL_SECONDS);
        Self { rating, opponent: rating, seconds: 0.0 }.in_game_of(
            game,
            Duration::ZERO,
            move_number,
        )
    }

    pub fn between(self, rating: Rating, opponent: Rating) -> Self {
        Self { rating, opponent, ..self }
    }

    pub fn with_clock(self, remaining: Duration, increment: Duration) -> Self {
        Self {
            seconds: remaining.as_secs_f32() + INCREMENTS_FELT * increment.as_secs_f32(),
            ..self
        }
    }

    /// Where the time control is known and the clock is not.
    pub fn in_game_of(self, start: Duration, increment: Duration, move_number: u32) -> Self {
        self.with_clock(start.mul_f32((-SHARE_SPENT * move_number as f32).exp()), increment)
    }

    /// As the fitted models take them, each from about -2 to 2: the rating, the opponent's lead in
    /// rating, leisure, and time trouble.
    pub fn dials(self) -> [f32; DIALS] {
        let seconds = self.seconds.clamp(3.0, 3600.0);
        [
            self.rating.centred(),
            ((self.opponent.get() - self.rating.get()) as f32 / 300.0).clamp(-1.5, 1.5),
            (seconds / 300.0).ln() / 2.0,
            (TROUBLE_SECONDS / seconds).ln().max(0.0) / 2.0,
        ]
    }
}
