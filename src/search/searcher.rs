//! One thread's state during a search, and the chores that every kind of node shares.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::history::{PieceTo, QuietContext};
use super::node::{NodeKind, StaticEval, Step, Window, settle};
use super::root::RootState;
use super::shared::SearchContext;
use super::stack::SearchStack;
use super::thread_data::ThreadData;
use super::tt::TtEntry;
use crate::chess::{Attacks, Key, KeyHistory, Move, PieceValues, Position};
use crate::cpu::Cpu;
use crate::eval::{is_known_draw, is_known_win};
use crate::params::SearchParams;
use crate::request::{Event, TimeBudget};
use crate::score::{Ply, Score};

/// Nodes between two looks at the clock: about half a millisecond.
const POLL_INTERVAL: u64 = 1024;

pub struct Searcher<'a> {
    pub context: SearchContext<'a>,
    pub data: &'a mut ThreadData,
    /// Only the first thread has one, and only that thread minds the limits.
    pub observer: Option<&'a (dyn Fn(Event) + Sync)>,
    pub cpu: Cpu,
    pub params: SearchParams,
    pub values: PieceValues,
    pub budget: TimeBudget,
    pub root: RootState,
    pub stack: SearchStack,
    pub ply: Ply,
    pub seldepth: Ply,
    /// No null move is tried above this ply while an earlier one is being verified.
    pub null_moves_from: Ply,
    /// Visits to a position, so a move that is searched again counts again.
    pub nodes: u64,
    /// Once set, scores mean nothing and must not be stored.
    pub aborted: bool,
    pub next_poll: u64,
    keys: KeyHistory,
    stop: &'a AtomicBool,
    nodes_shared: u64,
}

impl<'a> Searcher<'a> {
    pub fn new(
        context: SearchContext<'a>,
        data: &'a mut ThreadData,
        observer: Option<&'a (dyn Fn(Event) + Sync)>,
    ) -> Self {
        let params = context.params.search.clone();
        data.evaluator.reset(context.game.position());
        Self {
            context,
            data,
            observer,
            cpu: Cpu::detect(),
            values: params.piece_values(),
            params,
            budget: TimeBudget::new(context.limits, &context.params.clock),
            root: RootState::default(),
            stack: SearchStack::new(),
            ply: Ply::ROOT,
            seldepth: Ply::ROOT,
            null_moves_from: Ply::ROOT,
            nodes: 0,
            aborted: false,
            keys: context.game.history().clone(),
            stop: if observer.is_some() {
                context.signal.stop_flag()
            } else {
                &context.totals.finished
            },
            nodes_shared: 0,
            next_poll: POLL_INTERVAL / 4,
        }
    }

    /// Starts to fetch a move's TT entry. Memory takes about as long as a node, so the sooner
    /// the better, even if the move is then pruned.
    #[inline(always)]
    pub fn prefetch(&self, position: &Position, mv: Move) {
        self.context.tt.prefetch(position.likely_key_after(mv));
    }

    /// Runs `search` on the position after a move.
    #[inline(always)]
    pub fn after_move(
        &mut self,
        position: &Position,
        mv: Move,
        search: impl FnOnce(&mut Self, &Position) -> Score,
    ) -> Step<Score> {
        let mut child = position.clone();
        self.make_move(&mut child, mv);
        let score = search(self, &child);
        self.data.evaluator.pop();
        self.ascend();
        self.unless_aborted(score)
    }

    #[inline(always)]
    fn make_move(&mut self, position: &mut Position, mv: Move) {
        debug_assert!(position.is_legal(mv), "{mv:?} in {}", position.fen());
        self.cpu.run(
            #[inline(always)]
            move || {
                let (changes, parent) = (position.changes(mv), position.key());
                position.apply(&changes);
                let frame = &mut self.stack[self.ply];
                frame.played = PieceTo::new(changes.lifted.piece.on(mv.to()));
                frame.captured_on = changes.also_lifted.map(|_| mv.to());
                frame.null_move = false;
                self.data.evaluator.push(&changes);
                self.descend(parent, position);
            },
        );
    }

    /// Runs `search` on the position with the turn handed over.
    #[inline(always)]
    pub fn after_null_move(
        &mut self,
        position: &Position,
        search: impl FnOnce(&mut Self, &Position) -> Score,
    ) -> Step<Score> {
        debug_assert!(!position.in_check(), "a null move would leave the king to be taken");
        let child = position.pass();
        self.context.tt.prefetch(child.key());
        let frame = &mut self.stack[self.ply];
        (frame.played, frame.captured_on, frame.null_move) = (PieceTo::default(), None, true);
        self.descend(position.key(), &child);
        let score = search(self, &child);
        self.ascend();
        self.unless_aborted(score)
    }

    #[inline(always)]
    fn descend(&mut self, parent: Key, child: &Position) {
        self.keys.push(parent);
        self.ply = self.ply.next();
        self.context.corrections.prefetch(child, self.last_moves());
    }

    #[inline(always)]
    fn ascend(&mut self) {
        self.ply = self.ply.previous();
        self.keys.pop();
    }

    /// Leaves the node before a broken-off search's score can be used or stored.
    #[inline(always)]
    pub fn unless_aborted(&self, score: Score) -> Step<Score> {
        if self.aborted { Break(Score::DRAW) } else { Continue(score) }
    }

    /// Settles a node at which the search must stop or the game is drawn.
    #[inline(always)]
    pub fn enter<N: NodeKind>(&mut self, position: &Position, window: Window) -> Step<Window> {
        debug_assert!(window.alpha < window.beta, "the window {window:?} is empty");
        self.count_node();
        if N::PV {
            self.data.pv_table.clear(self.ply);
            self.seldepth = self.seldepth.max(self.ply);
        }
        self.unless_aborted(Score::DRAW)?;
        if N::ROOT {
            return Continue(window);
        }
        settle(self.is_drawn(position).then_some(Score::DRAW))?;
        self.upcoming_repetition::<N>(position, window)?;
        settle((self.ply >= Ply::MAX).then(|| self.data.evaluator.evaluate(position)))?;
        self.mate_distance_pruning(window)
    }

    /// Upcoming repetition. A mover who can repeat a position of the search has a draw in hand.
    #[inline(always)]
    fn upcoming_repetition<N: NodeKind>(&self, position: &Position, window: Window) -> Step {
        let (would_do, within_search) =
            (!N::PV && window.beta <= Score::DRAW, self.ply.previous().index());
        settle((would_do && self.keys.can_repeat(position, within_search)).then_some(Score::DRAW))
    }

    #[inline(always)]
    pub fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.next_poll || self.stop.load(Relaxed) {
            self.poll();
        }
    }

    /// Mate distance pruning (MDP): no mate from here can be quicker than one that is known nearer
    /// the root, so the window narrows to the mates that are still possible.
    #[inline(always)]
    fn mate_distance_pruning(&self, window: Window) -> Step<Window> {
        let alpha = window.alpha.max(Score::mated_at(self.ply));
        let beta = window.beta.min(Score::mating_at(self.ply.next()));
        if alpha >= beta { Break(alpha) } else { Continue(Window { alpha, beta }) }
    }

    /// A position repeated within the search is a draw, since the side that chose to repeat it can
    /// do so again. One from before the root must have stood there twice.
    #[inline(never)]
    fn is_drawn(&self, position: &Position) -> bool {
        let mut earlier = self.keys.occurrences(position);
        position.fifty_moves_passed()
            || position.is_dead()
            || is_known_draw(position)
            || earlier.next().is_some_and(|ago| ago < self.ply.index() || earlier.next().is_some())
    }

    #[cold]
    fn poll(&mut self) {
        let nodes_left =
            self.context.limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.share_nodes());
        self.next_poll = self.nodes + nodes_left.clamp(1, POLL_INTERVAL);
        self.aborted |= self.stop.load(Relaxed)
            || self.observer.is_some() && (nodes_left == 0 || self.is_out_of_time());
    }

    fn is_out_of_time(&self) -> bool {
        let SearchContext { limits, signal, .. } = self.context;
        let spent = || limits.simulated(self.nodes).or_else(|| signal.on_clock());
        let passed = |hard| spent().is_some_and(|spent| spent >= hard || self.root.pondered_enough);
        self.budget.hard.is_some_and(passed)
    }

    /// Adds this thread's latest nodes to the total, and returns the total.
    pub fn share_nodes(&mut self) -> u64 {
        let fresh = self.nodes - std::mem::replace(&mut self.nodes_shared, self.nodes);
        self.context.totals.nodes.fetch_add(fresh, Relaxed) + fresh
    }

    /// The static value of a position that is not in check.
    #[inline(never)]
    pub fn evaluate(&mut self, position: &Position, entry: Option<TtEntry>) -> StaticEval {
        let ThreadData { evaluator, attacks, .. } = self.data;
        let raw = match entry.and_then(|entry| entry.eval) {
            Some(stored) => stored,
            None => evaluator.evaluate_mapping(position, &mut attacks[self.ply.index()]),
        };
        let correction = self.context.corrections.get(position, self.last_moves(), &self.params);
        // A lead that makes no progress is worth less and less as the fifty-move draw nears.
        // Against a bare king no move resets the count, and the fading would drown the progress.
        let idle_plies =
            if is_known_win(position) { 0 } else { position.halfmove_clock().min(100) };
        let faded = raw.get() - raw.get() * i32::from(idle_plies) / self.params.fifty_move_fade;
        let eval = Score::from_eval(faded + correction);
        let nearer = entry
            .filter(|entry| !entry.score.is_decisive() && entry.bound.proves(entry.score, eval));
        StaticEval {
            raw,
            correction_size: correction.abs(),
            corrected: eval,
            estimate: nearer.map_or(eval, |entry| entry.score),
        }
    }

    /// What the last move gained for its mover, by the evaluations before it and after it.
    #[inline(always)]
    pub fn last_moves_gain(&self, eval: Option<Score>) -> Option<i32> {
        Some(-eval? - self.stack.before(self.ply, 1).eval?)
    }

    #[inline(always)]
    pub fn last_moves(&self) -> [PieceTo; 2] {
        [self.played(1), self.played(2)]
    }

    /// Finds the node's attack maps, unless the evaluation has left them.
    #[inline(always)]
    pub fn map_attacks(&mut self, position: &Position) {
        let attacks = &mut self.data.attacks[self.ply.index()];
        if !attacks.are_of(position) {
            self.cpu.run(
                #[inline(always)]
                || attacks.find(position, |_, _, _, _| {}),
            );
        }
    }

    /// The maps that `map_attacks` has made sure of.
    #[inline(always)]
    pub fn attacks(&self, position: &Position) -> &Attacks {
        let attacks = &self.data.attacks[self.ply.index()];
        debug_assert!(attacks.are_of(position));
        attacks
    }

    /// Static exchange evaluation (SEE) of a move that the picker has generated.
    #[inline(never)]
    pub fn see(&self, position: &Position, mv: Move, threshold: i32) -> bool {
        position.see_in(self.attacks(position), mv, threshold, &self.values)
    }

    #[inline(always)]
    pub fn quiet_context(&mut self, position: &Position) -> QuietContext {
        self.map_attacks(position);
        QuietContext {
            threats: position.threats(self.attacks(position)),
            checking: position.checking_squares(),
            earlier: [self.played(1), self.played(2), self.played(4)],
        }
    }

    #[inline(always)]
    fn played(&self, plies_ago: usize) -> PieceTo {
        self.stack.before(self.ply, plies_ago).played
    }
}
