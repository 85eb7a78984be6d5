//! Which positions of a game an evaluation learns from, and what it should predict for them.
//!
//! The result is the truth, but noisy; a search's score is steady, but only as wise as its player.
//! TD(λ) lies between the two: it averages a position's score with those that followed.

use super::{Record, Target};
use crate::chess::Position;
use crate::eval::is_known_win;
use crate::score::{Depth, Ply};
use crate::tablebase::Probing;

/// The moves just after a random opening mostly cash in its blunders.
const UNSETTLED_PLIES: usize = 2;
/// The result counts as in an ending with the first number of men, and as usual from the second.
const ENDING_MEN: [f32; 2] = [5.0, 12.0];
/// A tablebase win is taught as at least this. Above it, the search's scores show the way forward.
const CERTAIN: f32 = 0.96;

#[derive(Clone, Default)]
pub struct Labeller {
    /// How much each later score counts against the one before it.
    pub lambda: f32,
    pub result_weight: f32,
    /// No short search sees through a fortress, while few mistakes are left to spoil a result.
    pub ending_result_weight: f32,
    pub tablebases: Option<Probing>,
}

impl Labeller {
    pub fn new(lambda: f32, result_weight: f32) -> Self {
        Self { lambda, result_weight, ending_result_weight: result_weight, tablebases: None }
    }

    /// Visits the positions that are quiet and undecided, from the last to the first. Each comes
    /// with the result, from 0 to 1, that its mover should learn to expect.
    pub fn for_each_sample(&self, game: &Record, mut visit: impl FnMut(&Position, f32)) {
        let mut positions = Vec::with_capacity(game.plies.len());
        game.replay(|_, position, _, _| positions.push(position.clone()));
        let last_turn = game.start.turn() ^ (game.plies.len() % 2 == 1);
        let mut result = f32::from(game.outcome.half_points(last_turn)) / 2.0;
        let mut outlook = result;
        for (ply, (position, &(mv, score))) in positions.iter().zip(&game.plies).enumerate().rev() {
            outlook = self.lambda * (1.0 - outlook) + (1.0 - self.lambda) * score.expectation();
            result = 1.0 - result;
            if let Some(fact) = self.probe(position) {
                outlook = fact.nearest_to(outlook);
                result = outlook;
            }
            let quiet = !position.in_check() && !position.is_noisy(mv);
            if ply >= UNSETTLED_PLIES && quiet && !score.is_decisive() && !is_known_win(position) {
                let weight = self.result_weight_at(position);
                visit(position, weight * result + (1.0 - weight) * outlook);
            }
        }
    }

    /// What the tablebases say, if they hold the position.
    pub fn probe(&self, position: &Position) -> Option<Target> {
        let score = self.tablebases.as_ref()?.score(position, Depth::MAX, Ply::ROOT)?;
        Some(match score {
            _ if !score.is_decisive() => Target::exactly(0.5),
            _ if score.is_loss() => Target { least: 0.0, most: 1.0 - CERTAIN },
            _ => Target { least: CERTAIN, most: 1.0 },
        })
    }

    fn result_weight_at(&self, position: &Position) -> f32 {
        let ([fewest, most], men) = (ENDING_MEN, position.occupied().count() as f32);
        let share = ((most - men) / (most - fewest)).clamp(0.0, 1.0);
        self.result_weight + share * (self.ending_result_weight - self.result_weight)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{position, uci};
    use crate::chess::{Color, Outcome};
    use crate::score::Score;

    /// The targets of the last three plies of a game that White wins, in which only the last score
    /// shows a lead.
    fn targets(labeller: &Labeller, fen: &str) -> Vec<f32> {
        let (mut now, mut plies, mut targets) = (position(fen), Vec::new(), Vec::new());
        for (mv, lead) in "a1b1 a8b8 b1c1 b8c8 c1d1".split(' ').zip([0, 0, 0, 0, 9000]) {
            plies.push((uci(&now, mv), Score::from_eval(lead)));
            now = now.play(uci(&now, mv));
        }
        let game = Record { start: position(fen), plies, outcome: Outcome::Win(Color::White) };
        labeller.for_each_sample(&game, |_, target| targets.insert(0, target));
        targets
    }

    const MIDDLEGAME: &str = "k7/pppppppp/8/8/8/8/PPPPPPPP/K7 w - -";

    #[test]
    fn later_scores_are_seen_from_the_movers_side() {
        let with = |lambda| targets(&Labeller::new(lambda, 0.0), MIDDLEGAME);
        assert_eq!(with(0.0), [0.5, 0.5, 1.0]);
        assert_eq!(with(0.5), [0.625, 0.25, 1.0]);
        assert_eq!(with(1.0), [1.0, 0.0, 1.0]);
    }

    #[test]
    fn the_result_counts_more_in_an_ending() {
        let labeller = Labeller { ending_result_weight: 0.5, ..Labeller::default() };
        assert_eq!(targets(&labeller, MIDDLEGAME), [0.5, 0.5, 1.0]);
        assert_eq!(targets(&labeller, "k7/p7/8/8/8/8/PP6/K7 w - -"), [0.75, 0.25, 1.0]);
    }
}
