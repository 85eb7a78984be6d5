//! Turns a score into the chances of a win, a draw and a loss, and into centipawns.
//!
//! The chance of a win is a logistic curve of the score. Its midpoint and its spread each run in a
//! straight line from an empty board to a full one. The engine seldom lets a lead slip and people
//! often do, so the coach reads the same curve with a wider spread.

use crate::chess::{Color, Position};
use crate::params::WdlParams;
use crate::score::Score;

/// The centipawns for each unit of a score beyond even odds. It keeps pieces near their customary
/// worth, so it must follow the network's scale.
const CENTIPAWNS_BEYOND: f64 = 0.85;

#[derive(Clone, Copy, Debug)]
pub struct WinModel {
    even_odds: f64,
    spread: f64,
    coach_spread: f64,
}

/// The share of the starting material that is on the board.
pub fn fullness(position: &Position) -> f64 {
    (f64::from(position.points(Color::White) + position.points(Color::Black)) / 78.0).min(1.0)
}

impl WinModel {
    pub fn new(params: &WdlParams, fullness: f64) -> Self {
        let between = |bare: i32, full: i32| f64::from(bare) + f64::from(full - bare) * fullness;
        Self {
            even_odds: between(params.even_odds_bare, params.even_odds_full),
            spread: between(params.spread_bare, params.spread_full),
            coach_spread: between(params.coach_spread_bare, params.coach_spread_full),
        }
    }

    pub fn at(position: &Position, params: &WdlParams) -> Self {
        Self::new(params, fullness(position))
    }

    pub fn win_chance(self, score: Score) -> f64 {
        1.0 / (1.0 + ((self.even_odds - f64::from(score.get())) / self.spread).exp())
    }

    /// Wins, draws and losses in a thousand games.
    pub fn per_mille(self, score: Score) -> [u32; 3] {
        let [wins, losses] =
            [score, -score].map(|side| (1000.0 * self.win_chance(side)).round() as u32);
        [wins, 1000u32.saturating_sub(wins + losses), losses]
    }

    /// The points that a person can expect, from 0 to 1.
    pub fn expectation(self, score: Score) -> f32 {
        let people = Self { spread: self.coach_spread, ..self };
        ((1.0 + people.win_chance(score) - people.win_chance(-score)) / 2.0) as f32
    }

    /// A score as people read it: `+1.3`, or `#-2` for being mated in two.
    pub fn in_pawns(self, score: Score) -> String {
        let pawns = || format!("{:+.1}", f64::from(self.centipawns(score)) / 100.0);
        score.mate_in().map_or_else(pawns, |moves| format!("#{moves}"))
    }

    /// The score on a scale where 100 wins half of the games. Beyond that it is on the scale of
    /// material. Proven results stay as they are.
    pub fn centipawns(self, score: Score) -> i32 {
        if score.is_decisive() {
            return score.get();
        }
        let lead = f64::from(score.get());
        let within = lead.clamp(-self.even_odds, self.even_odds);
        let shown = 100.0 * within / self.even_odds + CENTIPAWNS_BEYOND * (lead - within);
        Score::from_eval(shown.round() as i32).get()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::position;
    use crate::eval::{Evaluation, Evaluator};
    use crate::params::Params;

    #[test]
    fn a_missing_piece_shows_about_its_customary_worth() {
        let mut evaluator = Evaluator::new(&Evaluation::default(), Default::default());
        for (rank, pawns) in [("R1BQKBNR", 2.5..5.0), ("RNB1KBNR", 7.0..12.0)] {
            let odds = position(&format!("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/{rank} w KQkq -"));
            let model = WinModel::at(&odds, &Params::default().wdl);
            let shown = -f64::from(model.centipawns(evaluator.evaluate_afresh(&odds))) / 100.0;
            assert!(pawns.contains(&shown), "{rank}: {shown}");
        }
    }

    #[test]
    fn the_start_position_is_shown_as_a_likely_draw() {
        let start = Position::default();
        let mut evaluator = Evaluator::new(&Evaluation::default(), Default::default());
        let model = WinModel::at(&start, &Params::default().wdl);
        let [wins, draws, losses] = model.per_mille(evaluator.evaluate_afresh(&start));
        assert!(draws > 600 && wins > losses, "{wins} {draws} {losses}");
    }

    #[test]
    fn a_hundred_centipawns_win_half_of_the_games() {
        for fullness in [0.0, 1.0] {
            let model = WinModel::new(&Params::default().wdl, fullness);
            let score = Score::from_eval(model.even_odds as i32);
            assert_eq!((model.centipawns(score), model.per_mille(score)[0]), (100, 500));
            for value in (-3000..3000).step_by(7) {
                assert_eq!(model.per_mille(Score::from_eval(value)).iter().sum::<u32>(), 1000);
            }
        }
    }
}
