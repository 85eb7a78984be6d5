//! When a person resigns, offers a draw and takes one.

use std::time::Duration;

use super::rating::Rating;
use crate::chess::Position;
use crate::score::Score;

/// Beginners play on to mate, and are right to.
const RESIGNS_FROM: i32 = 900;
/// The deficit at which the weakest and the strongest players who resign do so.
const HOPELESS_DEFICITS: [f32; 2] = [1600.0, 600.0];
const HOPELESS_MOVES: usize = 3;
/// Nobody resigns to an opponent who may yet lose on time.
const OPPONENTS_LAST_SECONDS: Duration = Duration::from_secs(20);
/// A game is drawn out once it has stayed this level for so many moves, late enough.
const LEVEL: i32 = 30;
const LEVEL_MOVES: usize = 6;
const LEVEL_FROM_MOVE: u32 = 30;
const MOVES_BETWEEN_OFFERS: usize = 12;
/// A player this far behind is glad of a draw.
const WORSE: i32 = 100;

/// How the game has seemed to a player, move by move.
#[derive(Default)]
pub struct Manners {
    scores: Vec<Score>,
    offered_at: Option<usize>,
}

impl Manners {
    pub fn note(&mut self, score: Score) {
        self.scores.push(score);
    }

    pub fn resigns(&self, rating: Rating, opponents_clock: Option<Duration>) -> bool {
        let [weakest, strongest] = HOPELESS_DEFICITS;
        let skill =
            (rating.get() - RESIGNS_FROM) as f32 / (Rating::RANGE.end() - RESIGNS_FROM) as f32;
        let deficit = weakest + skill * (strongest - weakest);
        skill >= 0.0
            && opponents_clock.is_none_or(|left| left > OPPONENTS_LAST_SECONDS)
            && self.lately(HOPELESS_MOVES, |score| score as f32 <= -deficit)
    }

    /// Whether to offer a draw with this move. An offer is not soon repeated.
    pub fn offers_draw(&mut self, position: &Position) -> bool {
        let now = self.scores.len();
        let offers = self.is_drawn_out(position)
            && self.offered_at.is_none_or(|then| now >= then + MOVES_BETWEEN_OFFERS);
        self.offered_at = offers.then_some(now).or(self.offered_at);
        offers
    }

    pub fn takes_draw(&self, position: &Position) -> bool {
        self.lately(1, |score| score <= -WORSE) || self.is_drawn_out(position)
    }

    fn is_drawn_out(&self, position: &Position) -> bool {
        (position.move_number() >= LEVEL_FROM_MOVE || position.occupied().count() <= 8)
            && self.lately(LEVEL_MOVES, |score| score.abs() <= LEVEL)
    }

    fn lately(&self, moves: usize, holds: impl Fn(i32) -> bool) -> bool {
        self.scores.iter().rev().take_while(|score| holds(score.get())).count() >= moves
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::position;

    fn after(scores: &[i32]) -> Manners {
        Manners {
            scores: scores.iter().map(|&it| Score::from_eval(it)).collect(),
            offered_at: None,
        }
    }

    #[test]
    fn a_master_resigns_sooner_than_a_novice_and_a_beginner_never() {
        let resigns = |scores: &[i32], elo| after(scores).resigns(Rating::new(elo), None);
        assert!(
            resigns(&[-900; 3], 2400) && !resigns(&[-900; 3], 1000) && !resigns(&[-5000; 9], 700)
        );
        assert!(!resigns(&[-900, 0, -900, -900], 2400));
        assert!(!after(&[-5000; 3]).resigns(Rating::new(2400), Some(Duration::from_secs(5))));
    }

    #[test]
    fn a_draw_is_taken_when_worse_and_offered_once_when_the_game_is_drawn_out() {
        let (start, ending) = (Position::default(), position("r3k3/8/8/8/8/8/8/R3K3 w - -"));
        assert!(after(&[-200]).takes_draw(&start) && !after(&[200]).takes_draw(&ending));
        let mut level = after(&[0; 6]);
        assert!(!level.takes_draw(&start) && !level.offers_draw(&start));
        assert!(
            level.takes_draw(&ending) && level.offers_draw(&ending) && !level.offers_draw(&ending)
        );
    }
}
