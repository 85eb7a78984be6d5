//! An opponent who errs as a person of a given rating does: by failing to see things.
//!
//! The player looks at the moves that seem natural (`policy`), follows the plausible lines from
//! each (`thought`, `lines`), misses some of the forcing moves in them (`attention`), and chooses
//! by what it saw (`choice`). The effort is counted in nodes, so it is the same on every machine.

pub mod attention;
pub mod choice;
pub mod features;
mod lines;
mod memory;
mod model;
mod persona;
pub mod policy;
mod profile;
mod rating;
mod safety;
mod tempo;
#[cfg(test)]
mod tests;
mod thought;
pub mod threats;

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

pub use model::Model;
pub use persona::Persona;
use rand::prelude::*;
pub use rating::Rating;

use crate::chess::{Game, Move, Position};
use crate::eval::{Evaluation, Evaluator};
use crate::params::Params;
use crate::request::{Analysis, Bound, Limits, PvLine, Signal};
use attention::Sighting;
use persona::RngStream;
use thought::{CandidateMove, Thoughts};
use threats::{NOTABLE_GAIN, Threat};

#[derive(Default)]
pub struct Decision {
    /// Its first line begins with the move chosen.
    pub analysis: Analysis,
    /// A threat on that line that the player missed, and the position in which it stands.
    pub oversight: Option<(Position, Threat)>,
    /// How long the move should take on the clock.
    pub duration: Duration,
}

pub struct Human {
    model: Arc<Model>,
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
        let position = game.position();
        let Thoughts { mut weighed, depth, nodes } = self.think(game, persona, limits, signal);
        let Some(obviousness) = weighed.first().map(|option| option.probability) else {
            return Decision::default();
        };
        let mut rng = persona.rng(position, RngStream::Choice);
        let chosen = self.choose(position, &weighed, persona, limits, &mut rng);
        let oversight = self.oversight(game, &chosen.line, persona);

        // The other lines follow the chosen one, and may not claim to be better.
        weighed.retain(|option| option.line[0] != chosen.line[0]);
        weighed.sort_by_key(|option| Reverse(option.score));
        let ceiling = chosen.score;
        let as_line = |option: CandidateMove| {
            PvLine::new(option.score.min(ceiling), Bound::Exact, option.line)
        };
        let lines = std::iter::once(chosen)
            .chain(weighed)
            .take(limits.extra_lines + 1)
            .map(as_line)
            .collect();
        let analysis =
            Analysis { lines, depth, nodes, elapsed: signal.elapsed(), ..Analysis::default() };

        let clock = limits.clock.filter(|_| persona.tempo);
        let at_leisure =
            clock.map(|clock| tempo::thinking_time(clock, position, obviousness, &mut rng));
        let duration = at_leisure.or(limits.move_time).min(limits.longest_time(&self.params.clock));
        Decision { analysis, oversight, duration: duration.unwrap_or_default() }
    }

    fn choose(
        &self,
        position: &Position,
        weighed: &[CandidateMove],
        persona: Persona,
        limits: &Limits,
        rng: &mut impl Rng,
    ) -> CandidateMove {
        let profile = persona.profile(&self.params.human);
        // A beginner now and then moves without a thought. Too few of their games exist to learn
        // from.
        if rng.random::<f32>() < profile.random_move_share * persona.chance()
            && let Some(&mv) = limits.root_moves(position).choose(rng)
        {
            return CandidateMove::blindly(mv);
        }
        let (chances, indices) =
            (self.chances(position, weighed, persona), Vec::from_iter(0..weighed.len()));
        weighed[indices.choose_weighted(rng, |&index| chances[index]).map_or(0, |&index| index)]
            .clone()
    }

    /// The chance that each candidate is chosen, unless the move is a random one.
    fn chances(
        &self,
        position: &Position,
        weighed: &[CandidateMove],
        persona: Persona,
    ) -> Vec<f32> {
        let (params, features) = (&self.params.human, choice::features(weighed, persona.rating));
        let (profile, mut logits) =
            (persona.profile(params), choice::logits(&self.model.choice, &features));
        match persona.knows_the_drill(params, position) {
            true => choice::drill(&mut logits, weighed),
            false => choice::sharpen(&mut logits, weighed, profile),
        }
        choice::chances(logits, persona.chance() * profile.temperature)
    }

    /// Every legal move with the chance that it is played, the likeliest first. What the player
    /// overlooks is drawn by lot, so this is an average over `trials` seeds.
    pub fn probabilities(
        &mut self,
        game: &Game,
        persona: Persona,
        trials: u64,
    ) -> Vec<(Move, f32)> {
        let legal = game.position().legal_moves();
        let random = persona.profile(&self.params.human).random_move_share * persona.chance();
        let mut moves: Vec<_> = legal.iter().map(|&mv| (mv, random / legal.len() as f32)).collect();
        for seed in (0..trials).map(|trial| persona.seed.wrapping_add(trial)) {
            let persona = Persona { seed, ..persona };
            let weighed =
                self.think(game, persona, &Limits::default(), &Signal::new(false)).weighed;
            for (option, chance) in
                weighed.iter().zip(self.chances(game.position(), &weighed, persona))
            {
                let entries = moves.iter_mut().filter(|(mv, _)| *mv == option.line[0]);
                entries.for_each(|(_, sum)| *sum += (1.0 - random) * chance / trials as f32);
            }
        }
        moves.sort_by(|a, b| b.1.total_cmp(&a.1));
        moves
    }

    /// The first sizeable threat along a line that the player did not notice.
    fn oversight(
        &self,
        game: &Game,
        line: &[Move],
        persona: Persona,
    ) -> Option<(Position, Threat)> {
        let (root, mut ahead) = (game.position(), game.clone());
        let attention = persona.attention(&self.model, &self.params.human, root);
        (0..=line.len()).find_map(|ply| {
            let (position, recent) = (ahead.position().clone(), ahead.recent());
            line.get(ply).into_iter().for_each(|&mv| ahead.play(mv));
            let threat = *threats::threats(&position).first()?;
            let sighting = Sighting { root, position: &position, recent, ply, mv: threat.mv };
            let missed = threat.gain >= NOTABLE_GAIN
                && line.get(ply) != Some(&threat.mv)
                && !attention.notices(sighting);
            missed.then_some((position, threat))
        })
    }
}

fn dot<const N: usize>(weights: &[f32; N], values: &[f32; N]) -> f32 {
    weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
}
