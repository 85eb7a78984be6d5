//! A small alpha-beta search that can pause. Threads of a card are fast only while they do the same
//! thing, so all of them pause at every node, and have it evaluated together. It has those of the
//! engine's techniques that matter within a few hundred nodes.

use std::mem::MaybeUninit;

use super::picker::{Picker, PieceHistory, Promise, VALUES};
use crate::chess::{Attacks, Key, Move, Position};
use crate::eval::known_win::hunt;
use crate::lab::gpu::{Wide, regroup};
use crate::score::{Bound, Depth, Ply, Score, TtScore};

const PLIES: usize = 24;
const MAX_DEPTH: Depth = Depth(14);
const TT_ENTRIES: usize = 2048;
/// Repetitions are looked for this many plies back.
const REPETITION_REACH: usize = 16;
/// An iteration that takes this many times the nodes allowed is given up.
const OVERRUN: u32 = 6;

const KNOWN_WIN: i32 = 3000;
const FIFTY_MOVE_FADE: i32 = 220;
const ASPIRATION_DEPTH: Depth = Depth(3);
const ASPIRATION_MARGIN: i32 = 40;
const REVERSE_FUTILITY_MARGIN: i32 = 55;
const FUTILITY_MARGIN: i32 = 70;
const DELTA_MARGIN: i32 = 160;
const QUIESCENCE_MOVES: i32 = 2;

pub struct PausingSearch {
    line: [PausedNode; PLIES],
    ply: Ply,
    nodes: u32,
    /// The keys of the game and of the line, by the number of their ply.
    keys: [Key; 64],
    history: PieceHistory,
    tt: [WideTtEntry; TT_ENTRIES],
}

struct PausedNode {
    position: Wide<Position>,
    picker: Picker,
    task: NodeTask,
    entry: WideTtEntry,
    /// The score, if the rules settle it.
    is_over: bool,
    is_pv: bool,
    eval: Score,
    best: Score,
    best_move: Option<Move>,
    tried: i32,
    /// The move that is being searched, and whether it must be searched again to raise alpha.
    current: Option<Move>,
    is_scouting: bool,
}

#[derive(Clone, Copy)]
struct NodeTask {
    alpha: Score,
    beta: Score,
    depth: Depth,
}

#[derive(Clone, Copy)]
#[repr(align(16))]
struct WideTtEntry {
    key: Key,
    mv: Option<Move>,
    score: TtScore,
    /// The network's value, so that it need not be asked again.
    value: i16,
    depth: i8,
    bound: Bound,
}

/// The node to go to next. At the root, a move is one that is played in the game.
pub struct Visit {
    ply: Ply,
    mv: Option<Move>,
    task: NodeTask,
}

impl Visit {
    /// An iteration with a full window.
    pub fn root(depth: Depth) -> Self {
        let task = NodeTask { alpha: -Score::INFINITY, beta: Score::INFINITY, depth };
        Self { ply: Ply::ROOT, mv: None, task }
    }

    #[inline(always)]
    fn iteration(mv: Option<Move>, depth: Depth, expected: Score) -> Self {
        let mut visit = Self { mv, ..Self::root(depth) };
        if depth >= ASPIRATION_DEPTH && !expected.is_decisive() {
            (visit.task.alpha, visit.task.beta) =
                (expected - ASPIRATION_MARGIN, expected + ASPIRATION_MARGIN);
        }
        visit
    }
}

impl PausingSearch {
    pub fn start(&mut self, position: &Wide<Position>) {
        self.line[0].position.copy_from(position);
        self.nodes = 0;
    }

    /// Goes to a node. `request` must find its attack maps, and is told whether to ask for its value.
    #[inline(always)]
    pub fn enter(&mut self, visit: Visit, request: impl FnOnce(&Position, &mut Attacks, bool)) {
        let Visit { ply, mv, task } = visit;
        regroup();
        let mut room = MaybeUninit::uninit();
        let wide = self.line[ply.index().saturating_sub(1)].position.copied_to(&mut room);
        let position = &mut wide.0;
        if let Some(mv) = mv {
            position.apply(&position.changes(mv));
        }
        let (key, number) = (position.key(), position.ply_number() as usize);
        let mut entry = self.tt[key.0 as usize % TT_ENTRIES];
        if entry.key != key {
            (entry.mv, entry.bound) = (None, Bound::Nothing);
        }
        let mut is_drawn = position.is_dead() || position.halfmove_clock() >= 100;
        for ago in (4..=position.reversible_plies().min(REPETITION_REACH)).step_by(2) {
            is_drawn |= self.keys[number.wrapping_sub(ago) % 64] == key;
        }
        self.keys[number % 64] = key;
        (self.ply, self.nodes) = (ply, self.nodes + 1);

        let mut attacks = Attacks::default();
        regroup();
        request(position, &mut attacks, (entry.key != key) & !position.in_check());
        regroup();
        // A branch here can make the compiler copy `fill`, and the threads would run it in two groups.
        let (node, all) = (&mut self.line[ply.index()], (task.depth.0 > 0) | position.in_check());
        node.picker.fill(position, &attacks, &self.history, entry.mv, all);
        let is_stuck = all && node.picker.is_empty();
        node.is_over = is_stuck || is_drawn && ply > Ply::ROOT;
        node.best =
            if is_stuck && position.in_check() { Score::mated_at(ply) } else { Score::DRAW };
        node.is_pv = task.beta - task.alpha > 1;
        (node.task, node.entry, node.best_move, node.tried) = (task, entry, None, 0);
        node.position.copy_from(wide);
    }

    /// Goes on with the value of the node, until another one is needed. A move that it chooses on
    /// the way is told to `play`. Once the game is over, there is nothing to visit.
    #[inline(always)]
    pub fn resume(
        &mut self,
        value: i32,
        nodes: u32,
        play: impl FnOnce(Move, Score),
    ) -> Option<Visit> {
        let mut settled = self.open(value);
        let score = loop {
            let node = &mut self.line[self.ply.index()];
            let score = match settled {
                Some(score) => score,
                None => match node.next_move() {
                    Some(task) => {
                        return Some(Visit { ply: self.ply.next(), mv: node.current, task });
                    }
                    None => self.close(),
                },
            };
            if self.ply == Ply::ROOT {
                break score;
            }
            self.ply = self.ply.previous();
            let node = &mut self.line[self.ply.index()];
            if node.is_scouting && -score > node.task.alpha {
                let task = node.full_task();
                return Some(Visit { ply: self.ply.next(), mv: node.current, task });
            }
            node.record(-score, &mut self.history);
            let is_late = self.ply == Ply::ROOT && self.nodes > OVERRUN.saturating_mul(nodes);
            settled = (node.best >= node.task.beta || is_late).then(|| self.close());
        };
        self.deepen(score, nodes, play)
    }

    /// Ends an iteration.
    #[inline(always)]
    fn deepen(
        &mut self,
        score: Score,
        nodes: u32,
        play: impl FnOnce(Move, Score),
    ) -> Option<Visit> {
        let root = &self.line[0];
        if root.is_over {
            return None;
        }
        if root.best_move.is_none() || score >= root.task.beta {
            return Some(Visit::root(root.task.depth));
        }
        if self.nodes >= nodes || root.task.depth >= MAX_DEPTH {
            play(root.best_move?, score);
            self.nodes = 0;
            // The table holds much of what the first iterations of the next search would find.
            let depth = root.task.depth.min(ASPIRATION_DEPTH);
            return Some(Visit::iteration(root.best_move, depth, -score));
        }
        Some(Visit::iteration(None, root.task.depth + 1, score))
    }

    /// The node's score, if its value settles it: by the table, by standing pat, or by reverse
    /// futility pruning.
    #[inline(always)]
    fn open(&mut self, value: i32) -> Option<Score> {
        let node = &mut self.line[self.ply.index()];
        let (position, NodeTask { beta, depth, .. }) = (&node.position.0, node.task);
        let key = position.key();
        if node.entry.key != key {
            (node.entry.key, node.entry.value) = (key, Score::from_eval(value).get() as i16);
            self.tt[key.0 as usize % TT_ENTRIES] = node.entry;
        }
        let entry = node.entry;
        let stored = Score::from_tt(entry.score, self.ply);
        if node.is_over {
            return Some(node.best);
        }
        if !node.is_pv && i32::from(entry.depth) >= depth.0 && entry.bound.proves(stored, beta) {
            return Some(stored);
        }
        let value = match hunt(position) {
            Some((hunter, _)) if hunter == position.turn() => KNOWN_WIN,
            Some(_) => -KNOWN_WIN,
            None => entry.value.into(),
        };
        let fade = FIFTY_MOVE_FADE - i32::from(position.halfmove_clock());
        node.eval = Score::from_eval(value * fade / FIFTY_MOVE_FADE);
        node.best = -Score::INFINITY;
        if self.ply.index() == PLIES - 1 {
            return Some(node.eval);
        }
        if position.in_check() {
            return None;
        }
        let estimate = if entry.bound.proves(stored, node.eval) { stored } else { node.eval };
        if depth <= Depth::ZERO {
            (node.best, node.task.alpha) = (estimate, node.task.alpha.max(estimate));
            return (estimate >= beta).then_some(estimate);
        }
        let holds = estimate - REVERSE_FUTILITY_MARGIN * depth.0 >= beta;
        (holds && !node.is_pv && !beta.is_decisive()).then(|| estimate.halfway_to(beta))
    }

    /// Stores the node's score, and returns it.
    #[inline(always)]
    fn close(&mut self) -> Score {
        let node = &self.line[self.ply.index()];
        let bound = match node.best_move {
            _ if node.best >= node.task.beta => Bound::Lower,
            Some(_) if node.task.depth > Depth::ZERO => Bound::Exact,
            _ => Bound::Upper,
        };
        let (key, depth) = (node.position.0.key(), node.task.depth.0.max(0) as i8);
        if node.entry.bound == Bound::Nothing || depth + 2 >= node.entry.depth {
            let (mv, score) = (node.best_move.or(node.entry.mv), node.best.to_tt(self.ply));
            self.tt[key.0 as usize % TT_ENTRIES] =
                WideTtEntry { mv, score, depth, bound, ..node.entry };
        }
        node.best
    }
}

impl PausedNode {
    /// Makes the next move worth searching the current one. Late ones are pruned or reduced.
    #[inline(always)]
    fn next_move(&mut self) -> Option<NodeTask> {
        let (mv, promise) = self.picker.next()?;
        let (NodeTask { alpha, depth, .. }, in_check) = (self.task, self.position.0.in_check());
        let is_dull = promise <= Promise::Quiet;
        let is_futile = |hope: i32| !in_check && self.eval + hope <= alpha && !alpha.is_decisive();
        let is_pruned = match depth > Depth::ZERO {
            true if self.is_pv && promise == Promise::Quiet => {
                self.tried >= 6 + 4 * depth.0 * depth.0
            }
            true if self.is_pv => is_dull && self.tried >= 4 * depth.0 * depth.0,
            true => {
                is_dull
                    && (self.tried >= 2 + depth.0 * depth.0 || is_futile(FUTILITY_MARGIN * depth.0))
            }
            false => {
                let gain = self.position.0.immediate_gain(mv, &VALUES);
                self.tried >= QUIESCENCE_MOVES
                    || is_futile(gain + DELTA_MARGIN)
                    || in_check && is_dull
            }
        };
        if is_pruned && !self.best.is_loss() {
            return None;
        }
        (self.current, self.tried) = (Some(mv), self.tried + 1);
        let full = self.full_task();
        if self.tried == 1 || depth <= Depth::ZERO {
            return Some(full);
        }
        let reduction =
            i32::from(self.tried > 2) + i32::from(self.tried > 6) + i32::from(!self.is_pv);
        let reduced = (full.depth - reduction * i32::from(is_dull)).max(Depth::ONE).min(full.depth);
        self.is_scouting = self.is_pv || reduced < full.depth;
        Some(NodeTask { alpha: -alpha - 1, beta: -alpha, depth: reduced })
    }

    #[inline(always)]
    fn full_task(&mut self) -> NodeTask {
        self.is_scouting = false;
        NodeTask { alpha: -self.task.beta, beta: -self.task.alpha, depth: self.task.depth - 1 }
    }

    /// Takes the current move's score.
    #[inline(always)]
    fn record(&mut self, score: Score, history: &mut PieceHistory) {
        let is_better = score > self.task.alpha;
        self.best = self.best.max(score);
        if is_better {
            (self.task.alpha, self.best_move) = (score, self.current);
        }
        if let Some(mv) = self.current.filter(|&mv| !self.position.0.is_noisy(mv)) {
            let step = if is_better { 120 } else { -20 };
            history.update(&self.position.0, mv, step * self.task.depth.0.clamp(0, 8));
        }
    }
}
