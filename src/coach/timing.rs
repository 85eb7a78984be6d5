//! A game's clocks, as far as they are known.

use std::time::Duration;

use super::strength::Evidence;
use crate::chess::{Color, Game};
use crate::human::{Model, Rating, Situation};
use crate::request::TimeControl;

#[derive(Clone, Debug, Default)]
pub struct Timing {
    pub control: Option<TimeControl>,
    /// The mover's time after each ply.
    pub left: Vec<Option<Duration>>,
}

impl Timing {
    #[cfg(feature = "cli")]
    pub fn of(record: &crate::pgn::PgnGame) -> Self {
        let left =
            record.moves.iter().map(|it| crate::request::read_clock_face(it.command("clk")?));
        Self {
            control: record.tag("TimeControl").and_then(TimeControl::in_seconds),
            left: left.collect(),
        }
    }

    /// The mover's time before a ply.
    pub fn before(&self, ply: usize) -> Option<Duration> {
        *self.left.get(ply.checked_sub(2)?)?
    }

    pub fn spent(&self, ply: usize) -> Option<Duration> {
        Some((self.before(ply)? + self.increment()).saturating_sub((*self.left.get(ply)?)?))
    }

    /// That of a player of this rating against an equal.
    pub fn situation(&self, ply: usize, move_number: u32, rating: Rating) -> Situation {
        let usual = Situation::usual(rating, move_number);
        match (self.before(ply), self.control) {
            (Some(left), _) => usual.with_clock(left, self.increment()),
            (None, Some(control)) => usual.in_game_of(control.base, control.increment, move_number),
            (None, None) => usual,
        }
    }

    /// What a side's moves say of its rating, at these clocks.
    pub fn evidence(&self, model: &Model, game: &Game, side: Color) -> Evidence {
        Evidence::of(model, game, side, |ply, number, rating| self.situation(ply, number, rating))
    }

    fn increment(&self) -> Duration {
        self.control.map_or(Duration::ZERO, |control| control.increment)
    }
}
