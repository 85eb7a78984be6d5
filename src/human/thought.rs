//! Thinking about a move: which moves occur to the player, and what seems to come of each.

use std::cmp::Reverse;

use super::attention::{Attention, Sighting};
use super::lines::LineSearch;
use super::memory::{Memory, MemoryFeatures};
use super::policy::plausible_moves;
use super::threats::{self, NOTABLE_GAIN};
use super::{Human, Model, Persona};
use crate::chess::{Game, Move};
use crate::request::{Limits, Signal};
use crate::score::{Depth, Score};

/// Each look at the lines goes on to a threshold this many times lower than the last.
const DEEPENING: f32 = 2.0;
const MAX_ITERATIONS: Depth = Depth(24);
/// A move that falls further short than this is simply bad, by however much.
pub const HOPELESS: i32 = 500;

/// A root move as the player sees it.
#[derive(Clone, Debug)]
pub struct CandidateMove {
    /// The move and what the player expects to follow.
    pub line: Vec<Move>,
    pub probability: f32,
    pub memory: MemoryFeatures,
    /// The static value just after the move, its score at the first look, and that at the last.
    pub static_eval: Score,
    pub shallow_score: Score,
    pub score: Score,
    /// If the player has missed a reply that wins material, the chance of that miss. Otherwise 1.
    pub blindness: f32,
}

impl CandidateMove {
    /// A move that is played without a thought.
    pub fn blindly(mv: Move) -> Self {
        let score = Score::DRAW;
        Self {
            line: vec![mv],
            probability: 0.0,
            memory: MemoryFeatures::default(),
            static_eval: score,
            shallow_score: score,
            score,
            blindness: 1.0,
        }
    }
}

/// What the player made of a position.
pub struct Thoughts {
    /// The most natural move first.
    pub weighed: Vec<CandidateMove>,
    pub depth: Depth,
    pub nodes: u64,
}

impl Human {
    /// Weighs the natural moves again and again, further each time, until the effort is spent.
    pub fn think(
        &mut self,
        game: &Game,
        persona: Persona,
        limits: &Limits,
        signal: &Signal,
    ) -> Thoughts {
        let (model, params) = (self.model.clone(), self.params.clone());
        let attention = persona.attention(&model, &params.human, game.position());
        let memory = Memory::new(game, &model.policy, persona.rating);
        let unweighed = |(mv, probability)| {
            let static_eval = -self.evaluator.evaluate_afresh(&game.position().play(mv));
            let blindness = blindness(game, mv, attention);
            let (line, remembered) = (vec![mv], memory.features(mv));
            CandidateMove {
                line,
                probability,
                memory: remembered,
                static_eval,
                shallow_score: static_eval,
                score: static_eval,
                blindness,
            }
        };
        let candidates = candidates(game, &model, attention, limits);
        let mut weighed: Vec<_> = candidates.into_iter().map(unweighed).collect();

        let (effort, longest) = (attention.profile.effort, limits.longest_time(&params.clock));
        let must_stop = |nodes: u64| {
            let out_of_time = || longest.is_some() && signal.on_clock() >= longest;
            signal.is_stopped()
                || nodes >= 2 * effort + 1000
                || nodes.is_multiple_of(32)
                    && (limits.nodes.is_some_and(|limit| nodes >= limit) || out_of_time())
        };
        let mut search = LineSearch::new(
            game,
            &model.policy,
            attention,
            &params.human,
            &mut self.evaluator,
            &must_stop,
        );
        let (mut depth, most) =
            (Depth::ZERO, limits.depth.unwrap_or(MAX_ITERATIONS).clamp(Depth::ONE, MAX_ITERATIONS));
        while search.nodes < effort && depth < most {
            search.threshold /= DEEPENING;
            let Some(again) = weigh(&mut search, weighed.clone(), depth == Depth::ZERO) else {
                break;
            };
            (weighed, depth) = (again, depth + 1);
        }
        Thoughts { weighed, depth, nodes: search.nodes }
    }
}

/// The root moves that occur to the player: the natural ones, and the winning ones it notices.
fn candidates(
    game: &Game,
    model: &Model,
    attention: Attention,
    limits: &Limits,
) -> Vec<(Move, f32)> {
    let (position, recent) = (game.position(), game.recent());
    let (allowed, winning) = (limits.root_moves(position), threats::threats(position));
    let mut moves = plausible_moves(&model.policy, position, recent, attention.rating);
    moves.retain(|(mv, _)| allowed.contains(mv));
    let occurs = |&(mv, probability): &(Move, f32)| {
        let natural = probability >= attention.profile.least_probability
            || winning.iter().any(|threat| threat.mv == mv)
            || !position.by_color(!position.turn()).more_than_one();
        natural && attention.notices(Sighting { root: position, position, recent, ply: 0, mv })
    };
    let (mut chosen, others): (Vec<_>, Vec<_>) = moves.into_iter().partition(occurs);
    let missing = (limits.extra_lines + 1).saturating_sub(chosen.len());
    chosen.extend(others.into_iter().take(missing));
    chosen
}

/// See [`CandidateMove::blindness`].
fn blindness(game: &Game, mv: Move, attention: Attention) -> f32 {
    let (root, recent) = (game.position(), game.recent().after(game.position(), Some(mv)));
    let (position, taken) = (&root.play(mv), root.immediate_gain(mv, &threats::VALUES));
    let replies = threats::material_threats(position);
    let best = replies.first().filter(|threat| threat.gain - taken >= NOTABLE_GAIN);
    best.and_then(|threat| {
        attention.miss(Sighting { root, position, recent, ply: 1, mv: threat.mv })
    })
    .unwrap_or(1.0)
}

/// One look at every candidate, the best so far first. None if it was broken off.
fn weigh(
    search: &mut LineSearch,
    mut candidates: Vec<CandidateMove>,
    is_first: bool,
) -> Option<Vec<CandidateMove>> {
    let mut order: Vec<_> = candidates.iter_mut().collect();
    order.sort_by_key(|option| Reverse(option.score));
    let mut floor = -Score::INFINITY;
    for option in order {
        (option.score, option.line) = search.follow(option.line[0], option.probability, floor)?;
        option.line.reverse();
        floor = floor.max(Score::from_eval(option.score.get()) - HOPELESS);
        if is_first {
            option.shallow_score = option.score;
        }
    }
    Some(candidates)
}
