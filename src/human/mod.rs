//! An opponent who errs as a person of a given rating does: by failing to see things.
//!
//! The player looks at the moves that seem natural (`policy`), follows the plausible lines from
//! each (`thought`, `lines`), once with care and once missing some forcing moves (`attention`), and
//! chooses as people do who have seen as much (`choice`, `theory`, `chances`). Only the last draw is
//! random, so the chance of each move is known exactly. The effort is counted in nodes, so it is
//! the same on every machine.

pub mod attention;
mod chances;
pub mod choice;
pub mod features;
mod file;
mod lines;
pub mod manners;
mod memory;
mod model;
pub mod outlook;
mod persona;
pub mod policy;
mod profile;
mod rating;
mod safety;
mod situation;
mod tempo;
#[cfg(test)]
mod tests;
pub mod theory;
pub mod thought;
pub mod threats;

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

pub use file::MAX_WIDTH;
pub use model::Model;
pub use persona::Persona;
use rand::prelude::*;
pub use rating::Rating;
pub use situation::Situation;

use crate::chess::{Game, Move, Position};
use crate::eval::{Evaluation, Evaluator};
use crate::params::Params;
use crate::request::{Analysis, Clock, Limits, PvLine, Signal};
use crate::score::Bound;
use choice::highest;
use thought::{CandidateMove, View};
use threats::{NOTABLE_GAIN, Threat};

/// A move that looks this much better to a careless player than to a careful one was chosen in
/// carelessness.
const TELLING_DIFFERENCE: i32 = 100;

#[derive(Default)]
pub struct Decision {
    /// Its first line begins with the move chosen.
    pub analysis: Analysis,
    /// A threat that the player missed, and the position in which it stands.
    pub oversight: Option<(Position, Threat)>,
    /// How long the move should take on the clock.
    pub duration: Duration,
}

pub struct Human {
    pub model: Arc<Model>,
    params: Arc<Params>,
    evaluator: Evaluator,
}

impl Human {
    pub fn new(model: Arc<Model>, evaluation: &Evaluation, params: Arc<Params>) -> Self {
        Self { model, evaluator: Evaluator::new(evaluation, Arc::clone(&params)), params }
    }

    /// The move played with no limit but the player's own effort.
    pub fn play(&mut self, game: &Game, persona: Persona) -> Option<Move> {
        Some(self.decide(game, persona, &Limits::default(), &Signal::new(false)).analysis.best()?.0)
    }

    pub fn decide(
        &mut self,
        game: &Game,
        persona: Persona,
        limits: &Limits,
        signal: &Signal,
    ) -> Decision {
        let (position, mut rng) = (game.position(), persona.rng(game.position()));
        let thoughts =
            self.think(game, persona, persona.situation(position, limits.clock), limits, signal);
        let (moves, chances) = (&thoughts.moves, self.chances(game, &thoughts, persona));
        let Some(chosen) = draw(&chances, &mut rng).map(|index| &moves[index]) else {
            return Decision::default();
        };
        let shortfall = |view: fn(&CandidateMove) -> &View| {
            highest(moves, |it| view(it).score) - view(chosen).score
        };
        let was_careless =
            shortfall(|it| &it.careful) >= shortfall(|it| &it.careless) + TELLING_DIFFERENCE;

        // The chosen line comes first, and each has the score that the player believes.
        let believed = |it: &CandidateMove| {
            let View { score, line, .. } = if was_careless { &it.careless } else { &it.careful };
            (it.mv != chosen.mv, !it.is_weighed, Reverse(*score), line.clone())
        };
        let mut views: Vec<_> = moves.iter().map(believed).collect();
        views.sort_by_key(|&(is_other, is_glanced_at, score, _)| (is_other, is_glanced_at, score));
        let lines =
            views.into_iter().map(|(_, _, score, line)| PvLine::new(score.0, Bound::Exact, line));
        let analysis = Analysis {
            lines: lines.take(limits.extra_lines + 1).collect(),
            depth: thoughts.depth,
            nodes: thoughts.nodes,
            elapsed: signal.elapsed(),
            ..Analysis::default()
        };

        let clock = limits.clock.filter(|_| persona.tempo);
        let at_leisure =
            clock.map(|clock| tempo::thinking_time(clock, position, &chances, &mut rng));
        let duration = at_leisure.or(limits.move_time).min(limits.longest_time(&self.params.clock));
        let oversight = was_careless.then(|| oversight(position, moves, chosen)).flatten();
        Decision { analysis, oversight, duration: duration.unwrap_or_default() }
    }

    /// Every legal move with the chance that it is played, the likeliest first.
    pub fn probabilities(
        &mut self,
        game: &Game,
        persona: Persona,
        clock: Option<Clock>,
    ) -> Vec<(Move, f32)> {
        self.probabilities_in(game, persona, persona.situation(game.position(), clock))
    }

    pub fn probabilities_in(
        &mut self,
        game: &Game,
        persona: Persona,
        situation: Situation,
    ) -> Vec<(Move, f32)> {
        let thoughts =
            self.think(game, persona, situation, &Limits::default(), &Signal::new(false));
        let chances = self.chances(game, &thoughts, persona);
        let mut moves: Vec<_> = thoughts.moves.iter().map(|it| it.mv).zip(chances).collect();
        moves.sort_by(|a, b| b.1.total_cmp(&a.1));
        moves
    }
}

/// The index of one of the chances, drawn by them.
pub fn draw(chances: &[f32], rng: &mut impl Rng) -> Option<usize> {
    let indices = Vec::from_iter(0..chances.len());
    indices.choose_weighted(rng, |&index| chances[index]).ok().or(indices.first()).copied()
}

/// The first sizeable threat that a careful player would have seen: on the chosen move's line if
/// that move is worse than it seemed, and otherwise on the best move's.
fn oversight(
    root: &Position,
    moves: &[CandidateMove],
    chosen: &CandidateMove,
) -> Option<(Position, Threat)> {
    let best = moves.iter().filter(|it| it.is_weighed).max_by_key(|it| it.careful.score)?;
    let is_refuted =
        chosen.careless.score - chosen.careful.score >= best.careful.score - best.careless.score;
    let (line, first_ply) =
        if is_refuted { (&chosen.careful.line, 1) } else { (&best.careful.line, 0) };
    let mut position = root.clone();
    line.iter().enumerate().find_map(|(ply, &mv)| {
        let after = position.play(mv);
        let before = std::mem::replace(&mut position, after);
        let is_missed = |threat: &Threat| {
            ply % 2 == first_ply && threat.mv == mv && threat.gain >= NOTABLE_GAIN
        };
        threats::threats(&before).into_iter().find(is_missed).map(|threat| (before, threat))
    })
}

fn faces_bare_king(position: &Position) -> bool {
    !position.by_color(!position.turn()).more_than_one()
}

pub fn dot<const N: usize>(weights: &[f32; N], values: &[f32; N]) -> f32 {
    weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
}

/// Scales the chances so that they add up to 1.
fn normalise(chances: &mut [f32]) {
    let total: f32 = chances.iter().sum();
    chances.iter_mut().for_each(|chance| *chance /= total);
}

pub fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
