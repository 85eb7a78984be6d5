//! The search of plausible lines.
//!
//! Each move has a chance of being considered, and a line is followed while the product of those
//! chances stays above a threshold. So forcing lines go deep and idle ones end early. A move that
//! the player does not notice is neither searched nor counted at the line's end.

use std::collections::HashMap;

use super::attention::{Attention, Sighting};
use super::policy::{Vector, plausible_moves};
use super::threats::material_threats;
use crate::chess::{Game, Key, KeyHistory, Move, Position, Recent};
use crate::eval::Evaluator;
use crate::params::HumanParams;
use crate::score::{Ply, Score};

const MAX_PLIES: usize = 40;
/// The winning captures followed at the end of a line.
const THREATS_FOLLOWED: usize = 2;

/// A score for the mover, and the line that leads to it, last move first.
pub type Outlook = (Score, Vec<Move>);

/// A place in a line.
#[derive(Clone, Copy)]
struct Place<'a> {
    position: &'a Position,
    recent: Recent,
    ply: Ply,
    /// The chance that the player gets this far.
    interest: f32,
    alpha: Score,
    beta: Score,
}

/// A move that the player may try in a line.
#[derive(Clone, Copy)]
struct Idea {
    mv: Move,
    probability: f32,
    /// Whether it wins material, by the static reading.
    wins: bool,
}

pub struct LineSearch<'a> {
    game: &'a Game,
    policy: &'a [Vector],
    attention: Attention<'a>,
    params: &'a HumanParams,
    evaluator: &'a mut Evaluator,
    /// Given the node count, says whether to give up.
    must_stop: &'a dyn Fn(u64) -> bool,
    keys: KeyHistory,
    /// The moves of each position already branched from, the last best one first. Ranking them is
    /// most of the work, and each look passes through the positions of the one before.
    ideas: HashMap<Key, Vec<Idea>>,
    pub threshold: f32,
    pub nodes: u64,
}

impl<'a> LineSearch<'a> {
    pub fn new(
        game: &'a Game,
        policy: &'a [Vector],
        attention: Attention<'a>,
        params: &'a HumanParams,
        evaluator: &'a mut Evaluator,
        must_stop: &'a dyn Fn(u64) -> bool,
    ) -> Self {
        evaluator.reset(game.position());
        let (keys, ideas) = (game.history().clone(), HashMap::new());
        Self {
            game,
            policy,
            attention,
            params,
            evaluator,
            must_stop,
            keys,
            ideas,
            threshold: 1.0,
            nodes: 0,
        }
    }

    /// What comes of a root move with this probability, exact down to `floor`. None if stopped.
    pub fn follow(&mut self, mv: Move, probability: f32, floor: Score) -> Option<Outlook> {
        let (position, recent) = (self.game.position(), self.game.recent());
        let root = Place {
            position,
            recent,
            ply: Ply::ROOT,
            interest: 1.0,
            alpha: floor,
            beta: Score::INFINITY,
        };
        // A move that is weighed at all gets a fair look, even an unlikely one.
        self.after(root, mv, probability.sqrt())
    }

    fn after(&mut self, place: Place, mv: Move, probability: f32) -> Option<Outlook> {
        let percent = |share: i32| share as f32 / 100.0;
        let considered = (probability * percent(self.params.interest_boost))
            .min(percent(self.params.interest_limit));
        let child = Place {
            position: &place.position.play(mv),
            recent: place.recent.after(place.position, Some(mv)),
            ply: place.ply.next(),
            interest: place.interest * considered,
            alpha: -place.beta,
            beta: -place.alpha,
        };
        self.keys.push(place.position.key());
        self.evaluator.push(&place.position.changes(mv));
        let outlook = self.visit(child);
        self.evaluator.pop();
        self.keys.pop();
        let (score, mut line) = outlook?;
        line.push(mv);
        Some((-score, line))
    }

    fn visit(&mut self, place: Place) -> Option<Outlook> {
        let position = place.position;
        self.nodes += 1;
        if (self.must_stop)(self.nodes) {
            return None;
        }
        let ended = match position.count_moves() {
            0 if position.in_check() => Some(Score::mated_at(place.ply)),
            0 => Some(Score::DRAW),
            // People do not count repetitions: going back to a position is going nowhere.
            _ if position.fifty_moves_passed()
                || position.is_dead()
                || self.keys.occurrences(position).next().is_some() =>
            {
                Some(Score::DRAW)
            }
            _ => (place.ply.index() >= MAX_PLIES).then(|| self.evaluator.evaluate(position)),
        };
        match ended {
            Some(score) => Some((score, Vec::new())),
            None if place.interest < self.threshold && !position.in_check() => self.settle(place),
            None => self.branch(place),
        }
    }

    fn branch(&mut self, mut place: Place) -> Option<Outlook> {
        let (key, mut best) = (place.position.key(), (-Score::INFINITY, Vec::new()));
        let mut ideas = self.ideas.remove(&key).unwrap_or_else(|| self.rank(place));
        let least =
            (self.threshold / place.interest).min(self.params.reply_per_mille as f32 / 1000.0);
        for &Idea { mv, probability, wins } in &ideas {
            let worth_a_look = (probability >= least || wins) && self.notices(place, mv);
            if worth_a_look && self.improve(&mut place, mv, probability, &mut best)? {
                break;
            }
        }
        // Someone who sees only mates ahead, or nothing, looks at everything.
        for &Idea { mv, probability, .. } in &ideas {
            if !best.0.is_loss() || best.0 >= place.beta {
                break;
            }
            self.improve(&mut place, mv, probability, &mut best)?;
        }
        if let Some(index) = ideas.iter().position(|idea| best.1.last() == Some(&idea.mv)) {
            ideas[..=index].rotate_right(1);
        }
        self.ideas.insert(key, ideas);
        Some(best)
    }

    fn rank(&self, Place { position, recent, .. }: Place) -> Vec<Idea> {
        let winning = material_threats(position);
        let idea = |(mv, probability)| Idea {
            mv,
            probability,
            wins: winning.iter().any(|threat| threat.mv == mv),
        };
        plausible_moves(self.policy, position, recent, self.attention.rating)
            .into_iter()
            .map(idea)
            .collect()
    }

    /// The end of a line: the evaluation, or what a noticed threat wins.
    fn settle(&mut self, mut place: Place) -> Option<Outlook> {
        let mut best = (self.evaluator.evaluate(place.position), Vec::new());
        if best.0 < place.beta {
            place.alpha = place.alpha.max(best.0);
            let mut threats = material_threats(place.position);
            threats.retain(|threat| self.notices(place, threat.mv));
            for threat in threats.into_iter().take(THREATS_FOLLOWED) {
                if self.improve(&mut place, threat.mv, 0.0, &mut best)? {
                    break;
                }
            }
        }
        Some(best)
    }

    /// Searches a move, and returns whether it refutes the line.
    fn improve(
        &mut self,
        place: &mut Place,
        mv: Move,
        probability: f32,
        best: &mut Outlook,
    ) -> Option<bool> {
        let outlook = self.after(*place, mv, probability)?;
        if outlook.0 > best.0 {
            place.alpha = place.alpha.max(outlook.0);
            *best = outlook;
        }
        Some(best.0 >= place.beta)
    }

    fn notices(&self, Place { position, recent, ply, .. }: Place, mv: Move) -> bool {
        self.attention.notices(Sighting {
            root: self.game.position(),
            position,
            recent,
            ply: ply.index(),
            mv,
        })
    }
}
