//! The alpha-beta search of one node. `visit` is the outline; `?` leaves it as soon as a step has
//! settled the score.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::Ordering::Relaxed;

use super::mating::count_escapes;
use super::node::{
    Best, Candidate, Node, NodeKind, NonPv, Pv, Step, Task, Window, score_of, settle,
};
use super::picker::MovePicker;
use super::searcher::Searcher;
use super::tt::TtEntry;
use crate::chess::{Move, Position};
use crate::score::{Bound, Depth, Score};

/// From this halfmove clock on, a stored score may have missed a fifty-move draw.
const FIFTY_MOVES_NEAR: u16 = 90;

impl Searcher<'_> {
    /// The score of a position for its mover. Outside the window it is only a bound.
    #[inline(always)]
    pub fn search<N: NodeKind>(&mut self, position: &Position, task: Task) -> Score {
        match task.depth > Depth::ZERO {
            true => self.cpu.run(
                #[inline(always)]
                move || score_of(self.visit::<N>(position, task)),
            ),
            false => self.qsearch::<N>(position, task.window, Depth::ZERO),
        }
    }

    #[inline(always)]
    fn visit<N: NodeKind>(&mut self, position: &Position, mut task: Task) -> Step<Score> {
        debug_assert!(N::PV || task.window.beta == task.window.alpha + 1, "only PV nodes are wide");
        task.window = self.enter::<N>(position, task.window)?;
        let entry = self.probe_tt::<N>(position, task.window, task.depth)?;
        self.probe_tablebases::<N>(position, task.depth)?;
        let mut node = self.prepare_node::<N>(position, task, entry);
        node.depth += self.hindsight_adjustment(&node);
        if let Some(static_eval) = node.static_eval.filter(|_| !N::PV && node.excluded.is_none()) {
            if static_eval.estimate < node.window.beta {
                self.mate_in_one(position)?;
                self.razoring(&node, static_eval)?;
            } else if !self.is_lead_in_peril(&node, static_eval) {
                self.reverse_futility_pruning(&node, static_eval)?;
                self.null_move_pruning(&node, static_eval)?;
            }
            self.probcut(&node, static_eval)?;
        }
        node.depth -= self.internal_iterative_reduction::<N>(&node);

        let mut best = Best::new(node.window);
        let mut picker = MovePicker::all(node.tt_move);
        while let Some(candidate) = self.next_candidate::<N>(&node, &mut best, &mut picker) {
            if !N::ROOT && self.prunes_move(&node, &best, &candidate, &mut picker) {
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
        self.store_result::<N>(&node, &best);
        Continue(best.score)
    }

    /// TT cutoff: a stored result that is deep enough, and on the right side of the window, settles
    /// the node. PV nodes are searched anyway, so that the variation is whole and true.
    #[inline(always)]
    pub fn probe_tt<N: NodeKind>(
        &self,
        position: &Position,
        window: Window,
        depth: Depth,
    ) -> Step<Option<TtEntry>> {
        let entry = self.context.tt.probe(position.key(), self.ply);
        let may_settle = !N::PV
            && self.stack[self.ply].excluded.is_none()
            && position.halfmove_clock() < FIFTY_MOVES_NEAR;
        match entry {
            Some(known)
                if may_settle
                    && known.bound.proves(known.score, window.beta)
                    && self.still_holds(known, position, window, depth) =>
            {
                Break(known.score)
            }
            _ => Continue(entry),
        }
    }

    /// A forced mate is true at any depth, so long as the fifty-move rule leaves time for it.
    #[inline(always)]
    fn still_holds(
        &self,
        known: TtEntry,
        position: &Position,
        window: Window,
        depth: Depth,
    ) -> bool {
        match known.score.plies_to_mate() {
            Some(plies) if known.score.is_loss() == (known.score < window.beta) => {
                plies - self.ply.get() + i32::from(position.halfmove_clock()) <= 100
            }
            _ => known.depth >= depth,
        }
    }

    /// The tables know the result exactly, but only with the fifty-move count at zero.
    #[inline(always)]
    fn probe_tablebases<N: NodeKind>(&mut self, position: &Position, depth: Depth) -> Step {
        let Some(probing) = self.context.probing.filter(|probing| {
            !N::ROOT && position.halfmove_clock() == 0 && probing.applies(position, depth)
        }) else {
            return Continue(());
        };
        // A probe may wait for a disk, so the next node looks at the clock.
        self.next_poll = self.nodes;
        let Some(score) = probing.score(position, depth, self.ply) else { return Continue(()) };
        self.context.totals.tablebase_hits.fetch_add(1, Relaxed);
        let entry = TtEntry {
            mv: None,
            score,
            bound: Bound::Exact,
            depth: Depth::MAX,
            eval: None,
            tt_pv: N::PV,
        };
        self.context.tt.store(position.key(), self.ply, entry);
        Break(score)
    }

    /// Gathers what can be known without searching, and readies the frames below.
    #[inline(always)]
    fn prepare_node<'p, N: NodeKind>(
        &mut self,
        position: &'p Position,
        task: Task,
        entry: Option<TtEntry>,
    ) -> Node<'p> {
        let static_eval = (!position.in_check()).then(|| self.evaluate(position, entry));
        let eval = static_eval.map(|eval| eval.corrected);
        let earlier = self.stack.before(self.ply, 2).eval.or(self.stack.before(self.ply, 4).eval);
        self.stack[self.ply].eval = eval;
        self.stack[self.ply.next()].killer = None;
        self.stack[self.ply.next().next()].cutoffs = 0;
        if let (None, Some(static_eval)) = (entry, static_eval) {
            self.update_history_by_eval(static_eval.corrected);
            self.store_eval::<N>(position, static_eval.raw);
        }
        Node {
            position,
            window: task.window,
            depth: task.depth.min(Depth::MAX),
            cut_node: task.cut_node,
            entry,
            tt_move: self.root.favourite.filter(|_| N::ROOT).or(entry.and_then(|entry| entry.mv)),
            excluded: self.stack[self.ply].excluded,
            static_eval,
            improving: eval.is_some() && eval > earlier,
            improvement: eval.zip(earlier).map_or(0, |(now, then)| now - then),
            tt_pv: N::PV || entry.is_some_and(|entry| entry.tt_pv),
        }
    }

    /// Saves the next visit an evaluation, in case this one ends early and stores nothing.
    #[inline(always)]
    pub fn store_eval<N: NodeKind>(&self, position: &Position, eval: Score) {
        let entry = TtEntry {
            mv: None,
            score: Score::DRAW,
            bound: Bound::Nothing,
            depth: Depth::ZERO,
            eval: Some(eval),
            tt_pv: N::PV,
        };
        self.context.tt.store(position.key(), self.ply, entry);
    }

    #[inline(always)]
    fn next_candidate<N: NodeKind>(
        &mut self,
        node: &Node,
        best: &mut Best,
        picker: &mut MovePicker,
    ) -> Option<Candidate> {
        let position = node.position;
        let mv = loop {
            let mv = picker.next(self, position)?;
            if Some(mv) != node.excluded && (!N::ROOT || self.root.candidates.contains(&mv)) {
                break mv;
            }
        };
        best.moves_seen += 1;
        let quiet = match position.is_noisy(mv) {
            true => None,
            false => Some(picker.quiet_context(self, position).of(position.mover(mv), mv)),
        };
        let history = &self.data.history;
        let history = match quiet {
            // The first move is neither pruned nor reduced, so its history is not needed.
            _ if best.moves_seen == 1 => 0,
            Some(quiet) => history.quiet(quiet),
            None => history.noisy(position, mv),
        };
        Some(Candidate { mv, number: best.moves_seen, quiet, history })
    }

    /// Principal variation search (PVS). The first move is expected to be best, so the others need
    /// only be shown worse, with a null window and at a reduced depth. One that surprises is
    /// searched again: at full depth, and then with the full window.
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
        self.stack[self.ply].is_first_move = candidate.number == 1;
        let score = self.after_move(
            node.position,
            candidate.mv,
            #[inline(always)]
            |this, child| {
                let escapes = count_escapes(child);
                let mut depth = node.depth - 1 + this.check_extension(escapes, extension);
                let reduced = match escapes <= this.params.forcing_replies {
                    true => depth,
                    false => this.late_move_reductions::<N>(node, candidate, child, depth),
                };
                let scout = |this: &mut Self, depth, cut_node| {
                    -this.search::<NonPv>(
                        child,
                        Task { window: -Window::above(alpha), depth, cut_node },
                    )
                };
                let mut score = Score::INFINITY;
                if reduced < depth {
                    this.stack[this.ply.previous()].reduction = (depth.0 - reduced.0) as u8;
                    score = scout(this, reduced, true);
                    this.stack[this.ply.previous()].reduction = 0;
                    depth += this.research_adjustment(score - best.score, depth);
                    if score > alpha && reduced < depth {
                        score = scout(this, depth, !node.cut_node);
                        this.update_history_by_research(candidate, score > alpha, depth);
                    }
                } else if !N::PV || candidate.number > 1 {
                    score = scout(this, depth, !node.cut_node);
                }
                if N::PV && score > alpha {
                    // The variation follows a known mate to its end, or the horizon would hide it.
                    if node.entry.is_some_and(TtEntry::proves_mate) {
                        depth = depth.max(Depth::ONE);
                    }
                    score = -this
                        .search::<Pv>(child, Task { window: -best.window, depth, cut_node: false });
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
        debug_assert!((Score::mated_at(self.ply)..Score::mating_at(self.ply)).contains(&score));
        if best.record(mv, score) && N::PV {
            self.data.pv_table.adopt(self.ply, mv);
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
