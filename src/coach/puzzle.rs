//! Puzzles from a player's own games: missed chances that have one clear solution.

use super::finding::Finding;
use super::grade::grade;
use super::line::Line;
use super::reviewer::Reviewer;
use super::tactics::{Tactic, tactics};
use super::verdict::Mark;
use crate::chess::{Game, Move};
use crate::human::Human;

/// The solution must leave the solver at least level.
const LEAST_RESULT: f32 = 0.45;

#[derive(Clone, Debug)]
pub struct Exercise {
    pub ply: usize,
    /// It begins and ends with the solver's move.
    pub solution: Vec<Move>,
    pub rating: i32,
    pub tactics: Vec<Tactic>,
}

impl Exercise {
    /// `game` stands before the mistake.
    pub fn from_finding(
        reviewer: &mut Reviewer,
        human: &mut Human,
        game: &Game,
        finding: &Finding,
    ) -> Option<Self> {
        let (verdict, reason) = (&finding.verdict, &finding.reason);
        let result = verdict.model.expectation(verdict.best);
        (reason.is_missed && result >= LEAST_RESULT).then_some(())?;
        let solution = reason.line[..(reason.line.len() - 1) / 2 * 2 + 1].to_vec();
        let mut ahead = game.clone();
        for (ply, &mv) in solution.iter().enumerate() {
            let other = (ply % 2 == 0).then(|| reviewer.second_best(&ahead, mv, 1.0)).flatten();
            ahead.play(mv);
            // Any mate solves a puzzle's last move.
            let is_mate = ahead.position().count_moves() == 0;
            if other.is_some_and(|it| {
                !is_mate && result - verdict.model.expectation(it) < Mark::Blunder.least_loss()
            }) {
                return None;
            }
        }
        let found = tactics(&Line::new(game.position(), game.recent(), &solution));
        // A solver sees no more of the game than the last move.
        let last_ply = game.moves().len().saturating_sub(1);
        let mut shown = Game::new(game.until(last_ply).position().clone());
        game.moves()[last_ply..].iter().for_each(|&mv| shown.play_or_pass(mv));
        let (rating, tactics) =
            (grade(human, &shown, &solution), found.iter().map(|it| it.tactic).collect());
        Some(Self { ply: finding.ply, solution, rating, tactics })
    }
}
