//! Unpromising moves and nodes are searched less deeply.

use super::node::{Candidate, Node, NodeKind};
use super::searcher::Searcher;
use crate::chess::{Move, Position, Rank, Role};
use crate::score::Depth;

/// Reductions are added up in fractions of a ply.
pub const ONE_PLY: i32 = 1024;

/// Natural logarithms in 32nds, by the midpoint rule. Integers give every machine the same search.
const LOGARITHMS: [i32; 64] = {
    let (mut logarithms, mut sum, mut n) = ([0; 64], 0, 2);
    while n < 64 {
        sum += (2 << 16) / (2 * n as i32 - 1);
        logarithms[n] = (sum + 1024) >> 11;
        n += 1;
    }
    logarithms
};

impl Searcher<'_> {
    /// Internal iterative reduction (IIR). A PV or cut node with no TT move was never worth a
    /// search before, and would be badly ordered now. A shallower search is cheaper, and leaves a
    /// TT move.
    #[inline(always)]
    pub fn internal_iterative_reduction<N: NodeKind>(&self, node: &Node) -> i32 {
        let matters = !N::ROOT && (N::PV || node.cut_node);
        i32::from(matters && node.tt_move.is_none() && node.depth.0 >= self.params.iir_depth)
    }

    /// Hindsight extension and reduction. The move that led here was reduced before its evaluation
    /// was known. One that has gained after all gets a ply back; one that has lost loses another.
    #[inline(always)]
    pub fn hindsight_adjustment(&self, node: &Node) -> i32 {
        let reduction = i32::from(self.stack.before(self.ply, 1).reduction);
        let eval = node
            .static_eval
            .map(|static_eval| static_eval.corrected)
            .filter(|_| node.excluded.is_none());
        match self.last_moves_gain(eval) {
            Some(gain) if gain > 0 => i32::from(reduction >= self.params.hindsight_reduction),
            Some(gain) if gain < -self.params.hindsight_loss => {
                -i32::from(reduction > 0 && node.depth > Depth::ONE)
            }
            _ => 0,
        }
    }

    /// Late move reductions (LMR): the depth for a move's first search. With good ordering a late
    /// move is rarely best, and the signs below tell how rarely. A move that proves better is
    /// searched again, so only time is at stake.
    #[inline(always)]
    pub fn late_move_reductions<N: NodeKind>(
        &self,
        node: &Node,
        candidate: &Candidate,
        child: &Position,
        full: Depth,
    ) -> Depth {
        if node.depth < Depth(2) || candidate.number <= 1 + i32::from(N::ROOT) {
            return full;
        }
        let params = &self.params;
        let noisy_tt_move = node.tt_move.is_some_and(|mv| node.position.is_noisy(mv));
        let reduction = self.base_reduction(node, candidate)
            + params.lmr_non_pv * (i32::from(!N::PV) - i32::from(node.tt_pv))
            + params.lmr_cut_node * i32::from(node.cut_node)
            + params.lmr_not_improving * i32::from(!node.improving)
            + params.lmr_noisy_tt_move * i32::from(noisy_tt_move && !candidate.is_noisy())
            + params.lmr_cutoff_count * i32::from(self.stack[self.ply].cutoffs > 2)
            - params.lmr_relief_mating_threat * i32::from(self.is_mating_threat(node, child))
            - params.lmr_relief_killer
                * i32::from(self.stack.before(self.ply, 1).killer == Some(candidate.mv))
            - params.lmr_relief_improvement * node.improvement.clamp(-100, 100)
            - params.lmr_relief_root * i32::from(N::ROOT)
            - params.lmr_relief_noisy * i32::from(candidate.is_noisy())
            - params.lmr_relief_correction
                * node.static_eval.map_or(0, |static_eval| static_eval.correction_size)
            - params.lmr_relief_check * i32::from(child.in_check())
            - params.lmr_relief_advanced_pawn * i32::from(nears_promotion(child, candidate.mv));
        (full - reduction / ONE_PLY).max(Depth::ONE).min(full)
    }

    /// About the depth that a quiet move would get, before it is played.
    #[inline(always)]
    pub fn lmr_depth(&self, node: &Node, candidate: &Candidate) -> Depth {
        (node.depth - self.base_reduction(node, candidate) / ONE_PLY).max(Depth::ZERO)
    }

    #[inline(always)]
    fn base_reduction(&self, node: &Node, candidate: &Candidate) -> i32 {
        let log = |n: i32| LOGARITHMS[(n as usize).min(63)];
        self.params.lmr_base
            + self.params.lmr_growth * log(node.depth.0) * log(candidate.number) / (32 * 32)
            - candidate.history * ONE_PLY / self.params.lmr_history
    }

    /// Deeper or shallower re-search after LMR: a ply more for a move that beat the best by far,
    /// and a ply less for one that barely did.
    #[inline(always)]
    pub fn research_adjustment(&self, lead: i32, depth: Depth) -> i32 {
        i32::from(lead > self.params.lmr_deeper_margin + 2 * depth.0 && self.may_extend())
            - i32::from(lead < depth.0)
    }
}

/// Whether the move that led to `child` brought a pawn within a step of promoting.
#[inline(always)]
fn nears_promotion(child: &Position, mv: Move) -> bool {
    (child.by_role(Role::Pawn) & child.turn().relative_rank(Rank::Second)).contains(mv.to())
}
