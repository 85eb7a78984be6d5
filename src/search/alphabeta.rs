//! The alpha-beta search of one node. `visit` is the outline; `?` leaves it as soon as a step has
//! settled the score.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::Ordering::Relaxed;

use super::node::{Best, Bound, Candidate, Node, NodeKind, NonPv, Pv, Step, Task, Window, settle};
use super::picker::MovePicker;
use super::searcher::Searcher;
use super::table::Entry;
use crate::chess::{Move, Position};
use crate::score::{Depth, Score};

/// From this halfmove clock on, a stored score may have missed a fifty-move draw.
const FIFTY_MOVES_NEAR: u16 = 90;

impl Searcher<'_> {
    /// The score of a position for its mover. Outside the window it is only a bound.
    #[inline(always)]
    pub fn search<N: NodeKind>(&mut self, position: &Position, task: Task) -> Score {
        let (Break(score) | Continue(score)) = match task.depth > Depth::ZERO {
            true => self.visit::<N>(position, task),
            false => self.quiesce::<N>(position, task.window, Depth::ZERO),
        };
        score
    }

    fn visit<N: NodeKind>(&mut self, position: &Position, mut task: Task) -> Step<Score> {
        task.window = self.enter::<N>(position, task.window)?;
        let entry = self.probe_table::<N>(position, task.window, task.depth)?;
        self.probe_tablebases::<N>(position, task.depth)?;
        let mut node = self.survey::<N>(position, task, entry);
        node.depth += self.hindsight(&node);
        if let Some(appraisal) = node.appraisal.filter(|_| !N::PV && node.excluded.is_none()) {
            if appraisal.estimate < node.window.beta {
                self.mate_at_once(position)?;
                self.razor(&node, appraisal)?;
            } else if !self.is_lead_in_peril(&node, appraisal) {
                self.reverse_futility(&node, appraisal)?;
                self.null_move(&node, appraisal)?;
            }
            self.probcut(&node, appraisal)?;
        }
        node.depth -= self.unknown_node_reduction::<N>(&node);

        let mut best = Best::new(node.window);
        let mut picker = MovePicker::all(node.table_move);
        while let Some(candidate) = self.next_candidate::<N>(&node, &mut best, &mut picker) {
            if !N::ROOT && self.is_hopeless(&node, &best, &candidate, &mut picker) {
                continue;
            }
            let extension = self.singular_extension::<N>(&node, candidate.mv)?;
            let score = self.search_move::<N>(&node, &best, &candidate, extension)?;
            self.record::<N>(&mut best, candidate.mv, score);
            if best.is_cutoff() {
                break;
            }
        }
        self.mate_or_stalemate(&node, &best)?;
        self.update_histories(&node, &best, &mut picker);
        self.remember::<N>(&node, &best);
        Continue(best.score)
    }

    /// A stored result that is deep enough, and on the right side of the window, settles the node.
    /// Nodes on the principal variation are searched anyway, so that it is whole and true.
    #[inline(always)]
    pub fn probe_table<N: NodeKind>(
        &self,
        position: &Position,
        window: Window,
        depth: Depth,
    ) -> Step<Option<Entry>> {
        let entry = self.shared.table.probe(position.key(), self.ply);
        let may_settle = !N::PV
            && self.stack[self.ply].excluded.is_none()
            && position.halfmove_clock() < FIFTY_MOVES_NEAR;
        match entry {
            Some(known)
                if may_settle
                    && known.depth >= depth
                    && known.bound.proves(known.score, window.beta) =>
            {
                Break(known.score)
            }
            _ => Continue(entry),
        }
    }

    /// The tables know the result exactly, but only with the fifty-move count at zero.
    #[inline(always)]
    fn probe_tablebases<N: NodeKind>(&mut self, position: &Position, depth: Depth) -> Step {
        let Some(probing) = self.shared.probing.filter(|probing| {
            !N::ROOT && position.halfmove_clock() == 0 && probing.applies(position, depth)
        }) else {
            return Continue(());
        };
        // A probe may wait for a disk, so the next node looks at the clock.
        self.next_poll = self.nodes;
        let Some(score) = probing.score(position, depth, self.ply) else { return Continue(()) };
        self.shared.totals.tablebase_hits.fetch_add(1, Relaxed);
        let entry = Entry {
            mv: None,
            score,
            bound: Bound::Exact,
            depth: Depth::MAX,
            eval: None,
            was_pv: N::PV,
        };
        self.shared.table.store(position.key(), self.ply, entry);
        Break(score)
    }

    /// Gathers what can be known without searching, and readies the frames below.
    #[inline(always)]
    fn survey<'p, N: NodeKind>(
        &mut self,
        position: &'p Position,
        task: Task,
        entry: Option<Entry>,
    ) -> Node<'p> {
        let appraisal = (!position.in_check()).then(|| self.appraise(position, entry));
        let eval = appraisal.map(|appraisal| appraisal.eval);
        let earlier = self.stack.before(self.ply, 2).eval.or(self.stack.before(self.ply, 4).eval);
        self.stack[self.ply].eval = eval;
        self.stack[self.ply.next()].killer = None;
        self.stack[self.ply.next().next()].cutoffs = 0;
        if entry.is_none() {
            self.learn_from_swing(eval);
            self.store_eval::<N>(position, appraisal.map(|appraisal| appraisal.raw));
        }
        Node {
            position,
            window: task.window,
            depth: task.depth.min(Depth::MAX),
            expect_cutoff: task.expect_cutoff,
            entry,
            table_move: self
                .root
                .favourite
                .filter(|_| N::ROOT)
                .or(entry.and_then(|entry| entry.mv)),
            excluded: self.stack[self.ply].excluded,
            appraisal,
            improving: eval.is_some() && eval > earlier,
            was_pv: N::PV || entry.is_some_and(|entry| entry.was_pv),
        }
    }

    /// Saves the next visit an evaluation, in case this one ends early and stores nothing.
    #[inline(always)]
    pub fn store_eval<N: NodeKind>(&self, position: &Position, eval: Option<Score>) {
        let entry = Entry {
            mv: None,
            score: Score::DRAW,
            bound: Bound::Nothing,
            depth: Depth::ZERO,
            eval,
            was_pv: N::PV,
        };
        self.shared.table.store(position.key(), self.ply, entry);
    }

    #[inline(always)]
    fn next_candidate<N: NodeKind>(
        &self,
        node: &Node,
        best: &mut Best,
        picker: &mut MovePicker,
    ) -> Option<Candidate> {
        let (position, history) = (node.position, &self.worker.history);
        let mv = loop {
            let mv = picker.next(self, position)?;
            if Some(mv) != node.excluded && (!N::ROOT || self.root.candidates.contains(&mv)) {
                break mv;
            }
        };
        best.moves_seen += 1;
        let quiet =
            (!position.is_noisy(mv)).then(|| picker.situation(self, position).of(position, mv));
        let history = match quiet {
            // The first move is neither pruned nor reduced, so its history is not needed.
            _ if best.moves_seen == 1 => 0,
            Some(quiet) => history.quiet(quiet),
            None => history.noisy(position, mv),
        };
        Some(Candidate { mv, number: best.moves_seen, quiet, history })
    }

    /// Principal variation search. The first move is expected to be best, so the others need only
    /// be shown worse, with a null window and at a reduced depth. One that surprises is searched
    /// again: at full depth, and then with the full window.
    #[inline(always)]
    fn search_move<N: NodeKind>(
        &mut self,
        node: &Node,
        best: &Best,
        candidate: &Candidate,
        extension: i32,
    ) -> Step<Score> {
        let (alpha, nodes_before) = (best.window.alpha, self.nodes);
        if N::ROOT {
            self.announce_root_move(candidate);
        }
        self.stack[self.ply].quiet = candidate.quiet;
        let score = self.after_move(
            node.position,
            candidate.mv,
            #[inline(always)]
            |this, child| {
                let mut depth = node.depth - 1 + this.extension(child, extension);
                let reduced = this.reduced_depth::<N>(node, candidate, child, depth);
                let scout = |this: &mut Self, depth, expect_cutoff| {
                    -this.search::<NonPv>(
                        child,
                        Task { window: -Window::above(alpha), depth, expect_cutoff },
                    )
                };
                let mut score = Score::INFINITY;
                if reduced < depth {
                    this.stack[this.ply.previous()].reduction = (depth.0 - reduced.0) as u8;
                    score = scout(this, reduced, true);
                    this.stack[this.ply.previous()].reduction = 0;
                    depth += this.second_look(score - best.score, depth);
                    if score > alpha && reduced < depth {
                        score = scout(this, depth, !node.expect_cutoff);
                    }
                } else if !N::PV || candidate.number > 1 {
                    score = scout(this, depth, !node.expect_cutoff);
                }
                if N::PV && score > alpha {
                    score = -this.search::<Pv>(
                        child,
                        Task { window: -best.window, depth, expect_cutoff: false },
                    );
                }
                score
            },
        );
        self.stack[self.ply].quiet = None;
        let score = score?;
        if N::ROOT {
            self.root.add_effort(candidate.mv, self.nodes - nodes_before);
        }
        Continue(score)
    }

    #[inline(always)]
    pub fn record<N: NodeKind>(&mut self, best: &mut Best, mv: Move, score: Score) {
        if best.record(mv, score) && N::PV {
            self.worker.variations.adopt(self.ply, mv);
            if N::ROOT {
                self.take_the_lead(best);
            }
        }
    }

    /// With its only move excluded a node is not mated: it merely fails low.
    #[inline(always)]
    fn mate_or_stalemate(&self, node: &Node, best: &Best) -> Step {
        settle((best.moves_seen == 0).then(|| match node.excluded {
            Some(_) => node.window.alpha,
            None if node.position.in_check() => Score::mated_at(self.ply),
            None => Score::DRAW,
        }))
    }
}
