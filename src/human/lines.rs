//! The search of plausible lines.
//!
//! Each move has a chance of being considered, and a line is followed while the product of those
//! chances stays above a threshold. So forcing lines go deep and idle ones end early. A move that
//! the player does not notice is neither searched nor counted at the line's end.

use std::collections::HashMap;

use super::attention::{Attention, Sighting};
use super::policy::Policy;
use super::situation::Situation;
use super::threats::material_threats;
use crate::chess::{Game, Key, KeyHistory, Move, Position, Recent};
use crate::eval::Evaluator;
use crate::params::HumanParams;
use crate::score::{Ply, Score};

const MAX_PLIES: usize = 40;
/// The winning captures followed at the end of a line.
const THREATS_FOLLOWED: usize = 2;

/// A score for the mover, and the line that leads to it, last move first.
pub type ScoredLine = (Score, Vec<Move>);

/// A place in a line.
#[derive(Clone, Copy)]
struct LineNode<'a> {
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
struct PolicyMove {
    mv: Move,
    probability: f32,
    /// Whether it wins material, by the static reading.
    wins: bool,
}

pub struct LineSearch<'a> {
    game: &'a Game,
    policy: &'a Policy,
    situation: Situation,
    pub attention: Attention<'a>,
    params: &'a HumanParams,
    evaluator: &'a mut Evaluator,
    /// Given the node count, says whether to give up.
    must_stop: &'a dyn Fn(u64) -> bool,
    keys: KeyHistory,
    /// The moves of each position already branched from, the last best one first. Ranking them is
    /// most of the work, and each look passes through the positions of the one before.
    policy_moves: HashMap<Key, Vec<PolicyMove>>,
    pub threshold: f32,
    pub nodes: u64,
}

impl<'a> LineSearch<'a> {
    pub fn new(
        game: &'a Game,
        policy: &'a Policy,
        situation: Situation,
        attention: Attention<'a>,
        params: &'a HumanParams,
        evaluator: &'a mut Evaluator,
        must_stop: &'a dyn Fn(u64) -> bool,
    ) -> Self {
        evaluator.reset(game.position());
        let (keys, policy_moves) = (game.history().clone(), HashMap::new());
        Self {
            game,
            policy,
            situation,
            attention,
            params,
            evaluator,
            must_stop,
            keys,
            policy_moves,
            threshold: 1.0,
            nodes: 0,
        }
    }

    /// What comes of a root move with this probability, exact down to `floor`. None if stopped.
    pub fn follow(&mut self, mv: Move, probability: f32, floor: Score) -> Option<ScoredLine> {
        let (position, recent) = (self.game.position(), self.game.recent());
        let root = LineNode {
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

    fn after(&mut self, node: LineNode, mv: Move, probability: f32) -> Option<ScoredLine> {
        let percent = |share: i32| share as f32 / 100.0;
        let considered = (probability * percent(self.params.interest_boost))
            .min(percent(self.params.interest_limit));
        let child = LineNode {
            position: &node.position.play(mv),
            recent: node.recent.after(node.position, Some(mv)),
            ply: node.ply.next(),
            interest: node.interest * considered,
            alpha: -node.beta,
            beta: -node.alpha,
        };
        self.keys.push(node.position.key());
        self.evaluator.push(&node.position.changes(mv));
        let scored = self.visit(child);
        self.evaluator.pop();
        self.keys.pop();
        let (score, mut line) = scored?;
        line.push(mv);
        Some((-score, line))
    }

    fn visit(&mut self, node: LineNode) -> Option<ScoredLine> {
        let position = node.position;
        self.nodes += 1;
        if (self.must_stop)(self.nodes) {
            return None;
        }
        let ended = match position.count_moves() {
            0 if position.in_check() => Some(Score::mated_at(node.ply)),
            0 => Some(Score::DRAW),
            // People do not count repetitions: going back to a position is going nowhere.
            _ if position.fifty_moves_passed()
                || position.is_dead()
                || self.keys.occurrences(position).next().is_some() =>
            {
                Some(Score::DRAW)
            }
            _ => (node.ply.index() >= MAX_PLIES).then(|| self.evaluator.evaluate(position)),
        };
        match ended {
            Some(score) => Some((score, Vec::new())),
            None if node.interest < self.threshold && !position.in_check() => self.qsearch(node),
            None => self.branch(node),
        }
    }

    fn branch(&mut self, mut node: LineNode) -> Option<ScoredLine> {
        let (key, mut best) = (node.position.key(), (-Score::INFINITY, Vec::new()));
        let mut policy_moves = self.policy_moves.remove(&key).unwrap_or_else(|| self.rank(node));
        let least =
            (self.threshold / node.interest).min(self.params.reply_per_mille as f32 / 1000.0);
        for &PolicyMove { mv, probability, wins } in &policy_moves {
            let worth_a_look = (probability >= least || wins) && self.notices(node, mv);
            if worth_a_look && self.improve(&mut node, mv, probability, &mut best)? {
                break;
            }
        }
        // Someone who sees only mates ahead, or nothing, looks at everything.
        for &PolicyMove { mv, probability, .. } in &policy_moves {
            if !best.0.is_loss() || best.0 >= node.beta {
                break;
            }
            self.improve(&mut node, mv, probability, &mut best)?;
        }
        if let Some(index) =
            policy_moves.iter().position(|policy_move| best.1.last() == Some(&policy_move.mv))
        {
            policy_moves[..=index].rotate_right(1);
        }
        self.policy_moves.insert(key, policy_moves);
        Some(best)
    }

    fn rank(&self, LineNode { position, recent, .. }: LineNode) -> Vec<PolicyMove> {
        let winning = material_threats(position);
        let policy_move = |(mv, probability)| PolicyMove {
            mv,
            probability,
            wins: winning.iter().any(|threat| threat.mv == mv),
        };
        self.policy.rank(position, recent, self.situation).into_iter().map(policy_move).collect()
    }

    /// The end of a line: the evaluation, or what a noticed threat wins.
    fn qsearch(&mut self, mut node: LineNode) -> Option<ScoredLine> {
        let mut best = (self.evaluator.evaluate(node.position), Vec::new());
        if best.0 < node.beta {
            node.alpha = node.alpha.max(best.0);
            let mut threats = material_threats(node.position);
            threats.retain(|threat| self.notices(node, threat.mv));
            for threat in threats.into_iter().take(THREATS_FOLLOWED) {
                if self.improve(&mut node, threat.mv, 0.0, &mut best)? {
                    break;
                }
            }
        }
        Some(best)
    }

    /// Searches a move, and returns whether it refutes the line.
    fn improve(
        &mut self,
        node: &mut LineNode,
        mv: Move,
        probability: f32,
        best: &mut ScoredLine,
    ) -> Option<bool> {
        let scored = self.after(*node, mv, probability)?;
        if scored.0 > best.0 {
            node.alpha = node.alpha.max(scored.0);
            *best = scored;
        }
        Some(best.0 >= node.beta)
    }

    fn notices(&self, LineNode { position, recent, ply, .. }: LineNode, mv: Move) -> bool {
        self.attention.notices(Sighting {
            root: self.game.position(),
            position,
            recent,
            ply: ply.index(),
            mv,
        })
    }
}
