//! Thinking about a move: which moves occur to the player, and what seems to come of each.
//!
//! The lines are followed twice. A careful look misses nothing in them, and a careless one misses
//! the forcing moves that people often do. A trap is a move on which the two looks differ.

use std::cmp::Reverse;

use super::attention::{Attention, Sighting};
use super::lines::LineSearch;
use super::memory::{Memory, MemoryFeatures};
use super::situation::Situation;
use super::threats::threats;
use super::{Human, Persona};
use crate::chess::{Game, Move};
use crate::request::{Limits, Signal};
use crate::score::{Depth, Score};

/// Each pass over the lines goes on to a threshold this many times lower than the last.
const DEEPENING: f32 = 2.0;
const MAX_ITERATIONS: Depth = Depth(24);
/// The careless look takes this share of the careful one's effort.
const CARELESS_SHARE: f32 = 0.4;
/// The moves of a line whose chances of being noticed are counted.
const PLIES_NOTICED: usize = 5;
/// A move that falls further short than this is simply bad, by however much.
pub const HOPELESS: i32 = 500;

/// What seems to come of a move.
#[derive(Clone, Debug)]
pub struct View {
    /// The move and what the player expects to follow.
    pub line: Vec<Move>,
    pub score: Score,
    /// Its score after the first pass, and after the last but one.
    pub first_score: Score,
    pub earlier_score: Score,
}

/// A root move as the player sees it.
#[derive(Clone, Debug)]
pub struct CandidateMove {
    pub mv: Move,
    /// At first sight.
    pub probability: f32,
    /// Whether it gets more than a glance.
    pub is_weighed: bool,
    pub memory: MemoryFeatures,
    /// The static value just after the move.
    pub static_eval: Score,
    pub careful: View,
    pub careless: View,
    /// The chances of noticing the player's own forcing moves in the careful line, and the
    /// opponent's.
    pub plainness: [f32; 2],
}

/// What the player made of a position.
pub struct Thoughts {
    /// Every move, the most natural first.
    pub moves: Vec<CandidateMove>,
    pub situation: Situation,
    pub depth: Depth,
    pub nodes: u64,
}

impl Human {
    /// Nothing here is left to chance, so a position always gets the same thoughts.
    pub fn think(
        &mut self,
        game: &Game,
        persona: Persona,
        situation: Situation,
        limits: &Limits,
        signal: &Signal,
    ) -> Thoughts {
        let (model, params) = (self.model.clone(), self.params.clone());
        let profile = persona.profile(&params.human);
        let attention = Attention {
            weights: &model.attention,
            rating: persona.rating,
            profile,
            careless: false,
        };
        let mut moves = self.glance(game, situation, profile.least_probability, limits);

        let (effort, longest) = (profile.effort, limits.longest_time(&params.clock));
        let must_stop = |nodes: u64| {
            let out_of_time = || longest.is_some() && signal.on_clock() >= longest;
            signal.is_stopped()
                || nodes >= 3 * effort + 2000
                || nodes.is_multiple_of(32)
                    && (limits.nodes.is_some_and(|limit| nodes >= limit) || out_of_time())
        };
        let evaluator = &mut self.evaluator;
        let mut search = LineSearch::new(
            game,
            &model.policy,
            situation,
            attention,
            &params.human,
            evaluator,
            &must_stop,
        );
        let most = limits.depth.unwrap_or(MAX_ITERATIONS).clamp(Depth::ONE, MAX_ITERATIONS);
        // The careless look comes first, as it does for people. It is the shorter, too.
        if persona.oversights {
            search.attention.careless = true;
            deepen(
                &mut search,
                &mut moves,
                |it| &mut it.careless,
                (effort as f32 * CARELESS_SHARE) as u64,
                most,
            );
            search.attention.careless = false;
        }
        let depth = deepen(&mut search, &mut moves, |it| &mut it.careful, effort, most);
        for candidate in &mut moves {
            match persona.oversights {
                true => candidate.plainness = plainness(game, &candidate.careful.line, attention),
                false => candidate.careless = candidate.careful.clone(),
            }
        }
        Thoughts { moves, situation, depth, nodes: search.nodes }
    }

    /// Every move at first sight. The natural ones and those that win material will be weighed.
    fn glance(
        &mut self,
        game: &Game,
        situation: Situation,
        least: f32,
        limits: &Limits,
    ) -> Vec<CandidateMove> {
        let (position, policy) = (game.position(), &self.model.policy);
        let (allowed, winning) = (limits.root_moves(position), threats(position));
        let mut ranked =
            policy.rank_with(&self.model.second_policy, position, game.recent(), situation);
        ranked.retain(|(mv, _)| allowed.contains(mv));
        let memory = Memory::new(game, policy, situation);
        self.evaluator.reset(position);
        let candidate = |(rank, (mv, probability))| {
            self.evaluator.push(&position.changes(mv));
            let score = -self.evaluator.evaluate(&position.play(mv));
            self.evaluator.pop();
            let view = View { line: vec![mv], score, first_score: score, earlier_score: score };
            let is_weighed = probability >= least
                || rank <= limits.extra_lines
                || winning.iter().any(|threat| threat.mv == mv)
                || super::faces_bare_king(position);
            CandidateMove {
                mv,
                probability,
                is_weighed,
                memory: memory.features(mv),
                static_eval: score,
                careful: view.clone(),
                careless: view,
                plainness: [1.0; 2],
            }
        };
        ranked.into_iter().enumerate().map(candidate).collect()
    }
}

type ViewOf = fn(&mut CandidateMove) -> &mut View;

/// Follows the lines again and again, further each time, until the effort is spent.
fn deepen(
    search: &mut LineSearch,
    moves: &mut [CandidateMove],
    view: ViewOf,
    effort: u64,
    most: Depth,
) -> Depth {
    search.threshold = 1.0;
    let (mut depth, mut last_node) = (Depth::ZERO, u64::MAX);
    while search.nodes < last_node && depth < most {
        search.threshold /= DEEPENING;
        if weigh(search, moves, view, depth == Depth::ZERO).is_none() {
            break;
        }
        // The first pass, which glances at every move, is not counted.
        (depth, last_node) = (depth + 1, last_node.min(search.nodes + effort));
    }
    depth
}

/// One pass, the best move so far first. One that is broken off changes nothing.
fn weigh(
    search: &mut LineSearch,
    moves: &mut [CandidateMove],
    view: ViewOf,
    is_first: bool,
) -> Option<()> {
    let wanted = moves.iter_mut().filter(|candidate| is_first || candidate.is_weighed);
    let mut order: Vec<_> = wanted.map(|it| (it.probability, view(it))).collect();
    order.sort_by_key(|(_, view)| Reverse(view.score));
    let (mut floor, mut found) = (-Score::INFINITY, Vec::new());
    for (probability, view) in &order {
        let (score, line) = search.follow(view.line[0], *probability, floor)?;
        floor = floor.max(Score::from_eval(score.get()) - HOPELESS);
        found.push((score, line));
    }
    for ((_, view), (score, mut line)) in order.into_iter().zip(found) {
        line.reverse();
        let (first_score, earlier_score) =
            if is_first { (score, score) } else { (view.first_score, view.score) };
        *view = View { line, score, first_score, earlier_score };
    }
    Some(())
}

/// See [`CandidateMove::plainness`].
fn plainness(game: &Game, line: &[Move], attention: Attention) -> [f32; 2] {
    let (root, mut chances) = (game.position(), [1.0; 2]);
    let (mut position, mut recent) = (root.clone(), game.recent());
    for (ply, &mv) in line.iter().take(PLIES_NOTICED).enumerate() {
        // To take back is no feat.
        if ply == 0 || recent.taken_on() != Some(mv.to()) {
            chances[ply % 2] *=
                attention.chance(Sighting { root, position: &position, recent, ply, mv });
        }
        (recent, position) = (recent.after(&position, Some(mv)), position.play(mv));
    }
    chances
}
