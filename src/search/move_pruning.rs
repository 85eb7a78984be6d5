//! Bets that one move cannot raise alpha.

use super::node::{Best, Candidate, Node};
use super::picker::MovePicker;
use super::searcher::Searcher;
use crate::chess::Move;
use crate::score::{Depth, Score};

impl Searcher<'_> {
    /// Whether to skip a move. Nothing is skipped until one move has avoided mate, or the node
    /// could report a mate that is not there.
    #[inline(always)]
    pub fn prunes_move(
        &mut self,
        node: &Node,
        best: &Best,
        candidate: &Candidate,
        picker: &mut MovePicker,
    ) -> bool {
        let (position, mv, alpha) = (node.position, candidate.mv, best.window.alpha);
        if best.score.is_loss() || position.non_pawn_pieces(position.turn()).is_empty() {
            return false;
        }
        if self.late_move_pruning(node, candidate) {
            picker.skip_quiet_moves();
        }
        if candidate.is_noisy() {
            return !picker.is_at_good_noisy()
                && (self.capture_futility_pruning(node, mv, alpha)
                    || self.noisy_see_pruning(node, mv))
                && !self.is_forcing(position, mv, &position.checking_squares());
        }
        let (context, lmr_depth) =
            (picker.quiet_context(self, position), self.lmr_depth(node, candidate));
        let is_futile = self.futility_pruning(node, lmr_depth, alpha);
        let is_pruned = (is_futile
            || self.history_pruning(node, candidate, lmr_depth)
            || context.threats.all.contains(mv.to())
                && self.quiet_see_pruning(node, mv, lmr_depth))
            && !self.is_forcing(position, mv, &context.checking);
        if is_pruned && is_futile {
            picker.skip_quiet_moves();
        }
        is_pruned
    }

    /// Late move pruning (LMP). With good ordering, a quiet move this far down the list is hardly
    /// ever best.
    #[inline(always)]
    fn late_move_pruning(&self, node: &Node, candidate: &Candidate) -> bool {
        let enough = self.params.lmp_base + node.depth.0 * node.depth.0;
        candidate.number >= enough >> i32::from(!node.improving)
    }

    /// Futility pruning (FP). A quiet move gains only so much in a few plies, so far below alpha
    /// all of them are futile.
    #[inline(always)]
    fn futility_pruning(&self, node: &Node, lmr_depth: Depth, alpha: Score) -> bool {
        let doubt = node.static_eval.map_or(0, |eval| eval.correction_size);
        let hope = self.params.futility_margin
            + self.params.futility_margin_per_ply * lmr_depth.0
            + self.params.futility_correction * doubt / 16;
        lmr_depth.0 <= self.params.futility_depth && is_futile(node, hope, alpha)
    }

    /// Futility pruning of a losing capture: even keeping its victim would not reach alpha.
    #[inline(always)]
    fn capture_futility_pruning(&self, node: &Node, mv: Move, alpha: Score) -> bool {
        let gain = node.position.immediate_gain(mv, &self.values);
        is_futile(node, gain + self.params.capture_futility_margin_per_ply * node.depth.0, alpha)
    }

    /// History pruning. Near the horizon, a quiet move that has failed often will fail again.
    #[inline(always)]
    fn history_pruning(&self, node: &Node, candidate: &Candidate, lmr_depth: Depth) -> bool {
        lmr_depth.0 <= self.params.history_prune_depth
            && candidate.history < -self.params.history_prune_margin * node.depth.0
    }

    /// SEE pruning. A quiet move that hangs material needs depth to win it back.
    #[inline(always)]
    fn quiet_see_pruning(&self, node: &Node, mv: Move, lmr_depth: Depth) -> bool {
        let allowed = self.params.see_quiet_margin * lmr_depth.0 * lmr_depth.0;
        !self.see(node.position, mv, -allowed)
    }

    /// SEE pruning of a capture that loses too much for the depth.
    #[inline(always)]
    fn noisy_see_pruning(&self, node: &Node, mv: Move) -> bool {
        !self.see(node.position, mv, -self.params.see_noisy_margin * node.depth.0)
    }
}

/// Whether a move that can `hope` to gain this much stays at or below alpha.
#[inline(always)]
fn is_futile(node: &Node, hope: i32, alpha: Score) -> bool {
    node.static_eval.is_some_and(|eval| eval.corrected + hope <= alpha) && !alpha.is_decisive()
}
