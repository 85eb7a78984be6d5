//! Bets that a node or a move cannot matter. None is made on the principal variation's own score,
//! and none lets an unproven mate through.

use std::ops::ControlFlow::{Break, Continue};

use super::node::{Appraisal, Best, Bound, Candidate, Node, NonPv, Step, Task, Window, settle};
use super::picker::MovePicker;
use super::searcher::Searcher;
use super::selectivity::ONE_PLY;
use super::table::Entry;
use crate::chess::{Move, Position};
use crate::score::{Depth, Ply, Score};

impl Searcher<'_> {
    /// A mover who stands far above beta will find some move that stays there. The deeper the
    /// search, the more can go wrong, so the margin grows with it.
    #[inline(always)]
    pub fn reverse_futility(&self, node: &Node, appraisal: Appraisal) -> Step {
        let beta = node.window.beta;
        let margin = self.params.reverse_futility_margin
            * (2 * node.depth.0 - i32::from(node.improving))
            / 2
            + self.params.reverse_futility_doubt * appraisal.doubt / 16;
        let safe = node.depth.0 <= self.params.reverse_futility_depth && !beta.is_decisive();
        settle(
            (safe && appraisal.estimate - margin >= beta)
                .then(|| appraisal.estimate.halfway_to(beta)),
        )
    }

    /// A mover who stands far below alpha near the horizon can be saved only by a capture.
    #[inline(always)]
    pub fn razor(&mut self, node: &Node, appraisal: Appraisal) -> Step {
        let alpha = node.window.alpha;
        let hopeless = appraisal.estimate + self.params.razor_margin * node.depth.0 < alpha;
        // Just after giving check, or among large leads, the search is after a mate, which quiet
        // moves bring about too.
        let gave_check = self.stack.before(self.ply, 1).eval.is_none();
        if !hopeless
            || gave_check
            || node.depth.0 > self.params.razor_depth
            || alpha.get().abs() > self.params.razor_limit
        {
            return Continue(());
        }
        let score = self.search::<NonPv>(
            node.position,
            Task { window: node.window, depth: Depth::ZERO, expect_cutoff: false },
        );
        settle((self.unless_aborted(score)? <= alpha).then_some(score))
    }

    /// If even passing holds beta, a real move will. That is false in zugzwang, so a mover with
    /// only pawns never passes, and a deep cutoff is verified by a search without passes. Where no
    /// cutoff is expected, a pass is seldom worth its nodes.
    #[inline(always)]
    pub fn null_move(&mut self, node: &Node, appraisal: Appraisal) -> Step {
        let (position, params, beta) = (node.position, &self.params, node.window.beta);
        if !node.expect_cutoff
            || appraisal.estimate < beta
            || beta.is_loss()
            || node.depth.0 < params.null_move_depth
            || self.stack.before(self.ply, 1).passed
            || self.ply < self.passes_from
            || position.officers(position.turn()).is_empty()
        {
            return Continue(());
        }
        let reduction = (params.null_move_reduction
            + params.null_move_reduction_per_ply * node.depth.0)
            / ONE_PLY
            + ((appraisal.estimate - beta) / params.null_move_lead).min(3);
        let task =
            Task { window: node.window, depth: node.depth - reduction, expect_cutoff: false };
        let reply = Task { window: -node.window, ..task };
        let score = self.after_pass(position, |this, child| -this.search::<NonPv>(child, reply))?;
        let holds = score >= beta
            && (node.depth.0 < self.params.null_move_verify_depth
                || self.verify_pass(position, task)? >= beta);
        settle(holds.then_some(if score.is_decisive() { beta } else { score }))
    }

    fn verify_pass(&mut self, position: &Position, task: Task) -> Step<Score> {
        let until = self.ply.plus(3 * task.depth.0 / 4);
        let outer: Ply = std::mem::replace(&mut self.passes_from, until);
        let score = self.search::<NonPv>(position, task);
        self.passes_from = outer;
        self.unless_aborted(score)
    }

    /// A capture that beats beta by a wide margin in a shallow search will beat beta in a deep one.
    #[inline(always)]
    pub fn probcut(&mut self, node: &Node, appraisal: Appraisal) -> Step {
        let (position, target) = (node.position, node.window.beta + self.params.probcut_margin);
        let depth = node.depth - self.params.probcut_reduction;
        let known_to_fail =
            node.entry.is_some_and(|entry| entry.depth >= depth && entry.score < target);
        if node.depth.0 < self.params.probcut_depth
            || known_to_fail
            || node.window.beta.is_decisive()
            || target.is_decisive()
        {
            return Continue(());
        }
        let mut picker = MovePicker::all(node.table_move);
        picker.require_gain(target - appraisal.eval);
        while let Some(mv) = picker.next(self, position) {
            let score = self.after_move(position, mv, |this, child| {
                let task = Task {
                    window: -Window::reaching(target),
                    depth,
                    expect_cutoff: !node.expect_cutoff,
                };
                let glance = -this.search::<NonPv>(child, Task { depth: Depth::ZERO, ..task });
                if glance >= target { -this.search::<NonPv>(child, task) } else { glance }
            })?;
            if score >= target {
                let (eval, was_pv) = (Some(appraisal.raw), node.was_pv);
                let entry = Entry {
                    mv: Some(mv),
                    score,
                    bound: Bound::Lower,
                    depth: depth + 1,
                    eval,
                    was_pv,
                };
                self.shared.table.store(position.key(), self.ply, entry);
                return Break(score);
            }
        }
        Continue(())
    }

    /// Whether a move is too unlikely to raise alpha to be searched. Nothing is skipped until one
    /// move has avoided mate, or the node could report a mate that is not there.
    #[inline(always)]
    pub fn is_hopeless(
        &self,
        node: &Node,
        best: &Best,
        candidate: &Candidate,
        picker: &mut MovePicker,
    ) -> bool {
        let (position, params) = (node.position, &self.params);
        if best.score.is_loss() || position.officers(position.turn()).is_empty() {
            return false;
        }
        if candidate.number
            >= (params.late_move_count + node.depth.0 * node.depth.0) >> i32::from(!node.improving)
        {
            picker.skip_quiet_moves();
        }
        if candidate.is_noisy() {
            return !picker.is_at_good_noisy()
                && self.is_vain_sacrifice(node, best, candidate.mv)
                && !self.is_forcing(position, candidate.mv, &position.checking_squares());
        }
        if self.is_forcing(position, candidate.mv, &picker.situation(self, position).checking) {
            return false;
        }

        let depth = self.likely_depth(node, candidate).0;
        let hope = params.futility_margin + params.futility_margin_per_ply * depth;
        let futile =
            node.appraisal.is_some_and(|appraisal| appraisal.eval + hope <= best.window.alpha);
        if futile && depth <= params.futility_depth && !best.window.alpha.is_decisive() {
            picker.skip_quiet_moves();
            return true;
        }
        if depth <= params.history_prune_depth
            && candidate.history < -params.history_prune_margin * node.depth.0
        {
            return true;
        }
        picker.situation(self, position).threats.all.contains(candidate.mv.to())
            && !position.exchange_gains(
                candidate.mv,
                -params.quiet_loss_margin * depth * depth,
                &self.values,
            )
    }

    /// A capture that loses material is worth a look if it loses little for the depth, and if even
    /// keeping its victim could bring the score near alpha.
    #[inline(always)]
    fn is_vain_sacrifice(&self, node: &Node, best: &Best, mv: Move) -> bool {
        let (position, params, alpha) = (node.position, &self.params, best.window.alpha);
        let hope = position.immediate_gain(mv, &self.values)
            + params.sacrifice_margin_per_ply * node.depth.0;
        node.appraisal
            .is_some_and(|appraisal| appraisal.eval + hope <= alpha && !alpha.is_decisive())
            || !position.exchange_gains(mv, -params.noisy_loss_margin * node.depth.0, &self.values)
    }
}
