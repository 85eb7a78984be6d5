//! Bets that a whole node cannot matter. None is made at a PV node, and none lets an unproven mate
//! through.

use std::ops::ControlFlow::{Break, Continue};

use super::node::{Node, NonPv, StaticEval, Step, Task, Window, settle};
use super::picker::MovePicker;
use super::reductions::ONE_PLY;
use super::searcher::Searcher;
use super::tt::TtEntry;
use crate::chess::Position;
use crate::score::{Bound, Depth, Ply, Score};

impl Searcher<'_> {
    /// Reverse futility pruning (RFP). A mover who stands far above beta will find some move that
    /// stays there. The deeper the search, the more can go wrong, so the margin grows with it.
    #[inline(always)]
    pub fn reverse_futility_pruning(&mut self, node: &Node, static_eval: StaticEval) -> Step {
        let beta = node.window.beta;
        if node.depth.0 > self.params.reverse_futility_depth || beta.is_decisive() {
            return Continue(());
        }
        self.map_attacks(node.position);
        let (params, gain) = (&self.params, self.last_moves_gain(Some(static_eval.corrected)));
        let danger = match node.position.has_outranked_piece(self.attacks(node.position)) {
            true => params.reverse_futility_threat,
            false => -params.reverse_futility_calm,
        };
        let margin =
            params.reverse_futility_margin * (2 * node.depth.0 - i32::from(node.improving)) / 2
                + params.reverse_futility_correction * static_eval.correction_size / 16
                - params.reverse_futility_worsening * i32::from(gain.is_some_and(|gain| gain < 0))
                + danger;
        settle(
            (static_eval.estimate - margin >= beta).then(|| static_eval.estimate.halfway_to(beta)),
        )
    }

    /// Razoring. Near the horizon, a mover who stands far below alpha can be saved only by a
    /// capture, so the quiescence search decides.
    #[inline(always)]
    pub fn razoring(&mut self, node: &Node, static_eval: StaticEval) -> Step {
        let alpha = node.window.alpha;
        let hopeless = static_eval.estimate + self.params.razor_margin * node.depth.0 < alpha;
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
            Task { window: node.window, depth: Depth::ZERO, cut_node: false },
        );
        settle((self.unless_aborted(score)? <= alpha).then_some(score))
    }

    /// Null move pruning (NMP). If even passing holds beta, a real move will. That is false in
    /// zugzwang, so a mover with only pawns never passes, and a deep cutoff is verified by a search
    /// without null moves. At an all node, a null move is seldom worth its nodes.
    #[inline(always)]
    pub fn null_move_pruning(&mut self, node: &Node, static_eval: StaticEval) -> Step {
        let (position, params, beta) = (node.position, &self.params, node.window.beta);
        let margin = params.null_move_margin - params.null_move_margin_per_ply * node.depth.0;
        if !node.cut_node
            || static_eval.estimate < beta
            || static_eval.corrected < beta + margin
            || beta.is_loss()
            || node.depth.0 < params.null_move_depth
            || self.stack.before(self.ply, 1).null_move
            || self.ply < self.null_moves_from
            || position.non_pawn_pieces(position.turn()).is_empty()
        {
            return Continue(());
        }
        let reduction = (params.null_move_reduction
            + params.null_move_reduction_per_ply * node.depth.0)
            / ONE_PLY
            + ((static_eval.estimate - beta) / params.null_move_lead).min(3)
            + i32::from(node.tt_move.is_some_and(|mv| position.is_noisy(mv)));
        let task = Task { window: node.window, depth: node.depth - reduction, cut_node: false };
        let reply = Task { window: -node.window, ..task };
        let score =
            self.after_null_move(position, |this, child| -this.search::<NonPv>(child, reply))?;
        let holds = score >= beta
            && (node.depth.0 < self.params.null_move_verify_depth
                || self.verify_null_move(position, task)? >= beta);
        settle(holds.then_some(if score.is_decisive() { beta } else { score }))
    }

    fn verify_null_move(&mut self, position: &Position, task: Task) -> Step<Score> {
        let until = self.ply.plus(3 * task.depth.0 / 4);
        let outer: Ply = std::mem::replace(&mut self.null_moves_from, until);
        let score = self.search::<NonPv>(position, task);
        self.null_moves_from = outer;
        self.unless_aborted(score)
    }

    /// ProbCut. A capture that beats beta by a wide margin in a shallow search will beat beta in a
    /// deep one.
    #[inline(always)]
    pub fn probcut(&mut self, node: &Node, static_eval: StaticEval) -> Step {
        let margin =
            self.params.probcut_margin - self.params.probcut_improving * i32::from(node.improving);
        let (position, target) = (node.position, node.window.beta + margin);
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
        let mut picker = MovePicker::all(node.tt_move);
        picker.require_gain(target - static_eval.corrected);
        while let Some(mv) = picker.next(self, position) {
            let score = self.after_move(position, mv, |this, child| {
                let task =
                    Task { window: -Window::reaching(target), depth, cut_node: !node.cut_node };
                let quiescent = -this.search::<NonPv>(child, Task { depth: Depth::ZERO, ..task });
                if quiescent >= target { -this.search::<NonPv>(child, task) } else { quiescent }
            })?;
            if score >= target {
                let (eval, tt_pv) = (Some(static_eval.raw), node.tt_pv);
                let entry = TtEntry {
                    mv: Some(mv),
                    score,
                    bound: Bound::Lower,
                    depth: depth + 1,
                    eval,
                    tt_pv,
                };
                self.context.tt.store(position.key(), self.ply, entry);
                return Break(score);
            }
        }
        Continue(())
    }
}
