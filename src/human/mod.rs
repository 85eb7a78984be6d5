//! An opponent who errs as a person of a given rating does: by failing to see things.
//!
//! The player looks at the moves that seem natural (`policy`), follows the plausible lines from
//! each (`lines`), misses some of the forcing moves in them (`attention`), and chooses by what
//! it saw (`choice`). The effort is counted in nodes, so it is the same on every machine.

pub mod attention;
pub mod choice;
pub mod features;
mod lines;
mod model;
pub mod policy;
mod rating;
mod tempo;
#[cfg(test)]
mod tests;
pub mod threats;

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

pub use model::Model;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
pub use rating::Rating;

use crate::chess::{Game, Move, Position};
use crate::eval::{Evaluation, Evaluator};
use crate::params::{HumanParams, Params};
use crate::score::{Depth, Score};
use crate::search::{Analysis, Bound, Limits, Line, Signal};
use attention::{Attention, Sighting};
use choice::{HOPELESS, Weighed};
use lines::LineSearch;
use threats::Threat;

/// Each look at the lines goes on to a threshold this many times lower than the last.
const DEEPENING: f32 = 2.0;
const MAX_LOOKS: Depth = Depth(24);
/// A missed threat is worth naming from this gain on.
const NOTABLE_GAIN: i32 = 200;

#[derive(Clone, Copy, Debug)]
pub struct Persona {
    pub rating: Rating,
    /// With the position, this fixes the move.
    pub seed: u64,
    /// In percent. At 0 the most appealing move is always played.
    pub variety: i32,
    pub oversights: bool,
    /// Whether to spend the clock as a person does.
    pub tempo: bool,
}

impl Persona {
    pub fn new(rating: Rating, seed: u64) -> Self {
        Self { rating, seed, variety: 100, oversights: true, tempo: false }
    }
}

/// What the player made of a position.
pub struct Thoughts {
    /// The most natural move first.
    pub weighed: Vec<Weighed>,
    looks: Depth,
    nodes: u64,
}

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

    pub fn decide(
        &mut self,
        game: &Game,
        persona: Persona,
        limits: &Limits,
        signal: &Signal,
    ) -> Decision {
        let position = game.position();
        let oversights =
            persona.oversights && !is_drill(position, persona.rating, &self.params.human);
        let persona = Persona { oversights, ..persona };
        let Thoughts { mut weighed, looks, nodes } = self.think(game, persona, limits, signal);
        let Some(obviousness) = weighed.first().map(|option| option.probability) else {
            return Decision::default();
        };
        let mut rng = dice(persona, position, 1);
        let chosen = self.choose(position, &mut weighed, persona, limits, &mut rng);

        // The other lines follow the chosen one, and may not claim to be better.
        let chosen = weighed.remove(chosen);
        weighed.sort_by_key(|option| Reverse(option.score));
        let (ceiling, oversight) = (chosen.score, self.oversight(game, &chosen.line, persona));
        let as_line = |option: Weighed| Line {
            score: option.score.min(ceiling),
            bound: Bound::Exact,
            moves: option.line,
        };
        let lines = std::iter::once(chosen)
            .chain(weighed)
            .take(limits.extra_lines + 1)
            .map(as_line)
            .collect();

        let at_leisure = limits
            .clock
            .filter(|_| persona.tempo)
            .map(|clock| tempo::thinking_time(clock, position, obviousness, &mut rng));
        let duration = at_leisure
            .or(limits.move_time)
            .min(limits.longest_time(&self.params.clock))
            .unwrap_or_default();
        let analysis = Analysis {
            lines,
            depth: looks,
            nodes,
            elapsed: signal.elapsed(),
            ..Analysis::default()
        };
        Decision { analysis, oversight, duration }
    }

    /// Weighs the natural moves again and again, further each time, until the effort is spent.
    pub fn think(
        &mut self,
        game: &Game,
        persona: Persona,
        limits: &Limits,
        signal: &Signal,
    ) -> Thoughts {
        let (params, longest) = (&self.params.human, limits.longest_time(&self.params.clock));
        let score = self.evaluator.evaluate_afresh(game.position());
        let unweighed = self
            .candidates(game, persona, limits)
            .into_iter()
            .map(|(mv, probability)| Weighed { line: vec![mv], probability, score });
        let mut thoughts = Thoughts { weighed: unweighed.collect(), looks: Depth::ZERO, nodes: 0 };

        let effort = effort(persona.rating, params);
        let must_stop = |nodes: u64| {
            let out_of_time = || longest.is_some() && signal.on_clock() >= longest;
            signal.is_stopped()
                || nodes >= 4 * effort + 1000
                || nodes.is_multiple_of(128)
                    && (limits.nodes.is_some_and(|limit| nodes >= limit) || out_of_time())
        };
        let mut search = LineSearch {
            game,
            policy: &self.model.policy,
            attention: attention(&self.model, persona, game.position()),
            params,
            evaluator: &mut self.evaluator,
            must_stop: &must_stop,
            keys: game.history().clone(),
            threshold: 1.0,
            nodes: 0,
        };
        while search.nodes < effort
            && thoughts.looks < limits.depth.unwrap_or(MAX_LOOKS).clamp(Depth::ONE, MAX_LOOKS)
        {
            search.threshold /= DEEPENING;
            let Some(weighed) = weigh(&mut search, &thoughts.weighed) else { break };
            (thoughts.weighed, thoughts.looks) = (weighed, thoughts.looks + 1);
        }
        Thoughts { nodes: search.nodes, ..thoughts }
    }

    /// The root moves that occur to the player: the natural ones, and the winning ones it notices.
    fn candidates(&self, game: &Game, persona: Persona, limits: &Limits) -> Vec<(Move, f32)> {
        let (position, recent, params) = (game.position(), game.recent(), &self.params.human);
        let (allowed, winning, attention) = (
            limits.root_moves(position),
            threats::threats(position),
            attention(&self.model, persona, position),
        );
        let mut moves =
            policy::plausible_moves(&self.model.policy, position, recent, persona.rating);
        moves.retain(|(mv, _)| allowed.contains(mv));
        let occurs = |&(mv, probability): &(Move, f32)| {
            let natural = probability * 10_000.0 >= params.candidate_per_myriad as f32
                || winning.iter().any(|threat| threat.mv == mv);
            natural && attention.notices(Sighting { root: position, position, recent, ply: 0, mv })
        };
        let (mut chosen, others): (Vec<_>, Vec<_>) = moves.into_iter().partition(occurs);
        let missing = (limits.extra_lines + 1).saturating_sub(chosen.len());
        chosen.extend(others.into_iter().take(missing));
        chosen
    }

    fn choose(
        &self,
        position: &Position,
        weighed: &mut Vec<Weighed>,
        persona: Persona,
        limits: &Limits,
        rng: &mut ChaCha8Rng,
    ) -> usize {
        let (params, rating, variety) =
            (&self.params.human, persona.rating, persona.variety as f32 / 100.0);
        // A beginner now and then moves without a thought. Few games of such players exist to learn from.
        let aimless =
            (params.aimless_below - rating.get()) as f32 / params.aimless_span as f32 * variety;
        if rng.random::<f32>() < aimless
            && let Some(&mv) = limits.root_moves(position).choose(rng)
        {
            weighed.retain(|option| option.line[0] != mv);
            weighed.push(Weighed { line: vec![mv], probability: 0.0, score: Score::DRAW });
            return weighed.len() - 1;
        }
        let mut appeals = choice::appeals(&self.model.choice, &choice::motives(weighed, rating));
        let best = weighed.iter().map(|option| option.score).max().unwrap_or_default();
        for (appeal, option) in appeals.iter_mut().zip(weighed.iter()) {
            let loss = best - option.score;
            *appeal -= match is_drill(position, rating, params) {
                // Any step towards mate outweighs taste, and a quicker mate all the more.
                true => loss as f32 * if best.is_decisive() { 4.0 } else { 0.25 },
                false => {
                    ((loss.min(HOPELESS) - params.tolerated_loss).max(0) * params.aversion_percent)
                        as f32
                        / 10_000.0
                }
            };
        }
        choice::draw(appeals, variety * temperature(rating, params), rng)
    }

    /// The first sizeable threat along a line that the player did not notice.
    fn oversight(
        &self,
        game: &Game,
        line: &[Move],
        persona: Persona,
    ) -> Option<(Position, Threat)> {
        let (root, mut ahead) = (game.position(), game.clone());
        let attention = attention(&self.model, persona, root);
        (0..=line.len()).find_map(|ply| {
            let (position, recent) = (ahead.position().clone(), ahead.recent());
            line.get(ply).into_iter().for_each(|&mv| ahead.play(mv));
            let threat = *threats::threats(&position).first().filter(|threat| {
                threat.gain >= NOTABLE_GAIN && line.get(ply) != Some(&threat.mv)
            })?;
            (!attention.notices(Sighting { root, position: &position, recent, ply, mv: threat.mv }))
                .then_some((position, threat))
        })
    }
}

/// One look at every candidate. None if it was broken off.
fn weigh(search: &mut LineSearch, candidates: &[Weighed]) -> Option<Vec<Weighed>> {
    let mut floor = -Score::INFINITY;
    let weigh_one = |candidate: &Weighed| {
        let (score, mut line) = search.follow(candidate.line[0], candidate.probability, floor)?;
        floor = floor.max(Score::from_eval(score.get()) - HOPELESS);
        line.reverse();
        Some(Weighed { line, score, probability: candidate.probability })
    };
    candidates.iter().map(weigh_one).collect()
}

/// Mating a bare king is a drill that all but beginners have learned.
fn is_drill(position: &Position, rating: Rating, params: &HumanParams) -> bool {
    rating.get() >= params.aimless_below && !position.by_color(!position.turn()).more_than_one()
}

/// Separate streams of chance for one move of one game.
fn dice(persona: Persona, position: &Position, stream: u64) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(persona.seed ^ position.key().0);
    rng.set_stream(2 * u64::from(position.ply_number()) + stream);
    rng
}

fn attention<'a>(model: &'a Model, persona: Persona, root: &Position) -> Attention<'a> {
    Attention {
        weights: &model.attention,
        rating: persona.rating,
        luck: persona.oversights.then(|| dice(persona, root, 0).random()),
    }
}

/// The nodes after which no new look begins.
fn effort(rating: Rating, params: &HumanParams) -> u64 {
    (params.effort_at_1600 as f32
        * ((rating.get() - 1600) as f32 / params.effort_doubles_every as f32).exp2()) as u64
}

/// Runs in straight lines between its values at 400, 1000, 1600, 2200 and 2800.
fn temperature(rating: Rating, params: &HumanParams) -> f32 {
    let knots = [
        params.temperature_400,
        params.temperature_1000,
        params.temperature_1600,
        params.temperature_2200,
        params.temperature_2800,
    ];
    let place = rating.centred() + 2.0;
    let below = (place as usize).min(knots.len() - 2);
    (knots[below] as f32 + (knots[below + 1] - knots[below]) as f32 * (place - below as f32))
        / 100.0
}
