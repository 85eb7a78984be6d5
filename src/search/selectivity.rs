//! How deep each move is searched: forcing ones further, unpromising ones less far.

use std::ops::ControlFlow::{Break, Continue};

use super::mating::has_few_escapes;
use super::node::{Bound, Candidate, Node, NodeKind, NonPv, Step, Task, Window};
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
    /// A node that should matter but has no table move was never worth a search before, and would
    /// be badly ordered now. A shallower search is cheaper, and leaves a move for the next one.
    #[inline(always)]
    pub fn unknown_node_reduction<N: NodeKind>(&self, node: &Node) -> i32 {
        let matters = !N::ROOT && (N::PV || node.expect_cutoff);
        i32::from(
            matters && node.table_move.is_none() && node.depth.0 >= self.params.unknown_node_depth,
        )
    }

    /// The move that led here was reduced before its evaluation was known. One that has gained
    /// after all gets a ply back; one that has lost ground is reduced a ply more.
    #[inline(always)]
    pub fn hindsight(&self, node: &Node) -> i32 {
        let reduction = i32::from(self.stack.before(self.ply, 1).reduction);
        let eval =
            node.appraisal.map(|appraisal| appraisal.eval).filter(|_| node.excluded.is_none());
        match self.last_moves_gain(eval) {
            Some(gain) if gain > 0 => i32::from(reduction >= self.params.hindsight_reduction),
            Some(gain) if gain < -self.params.hindsight_loss => {
                -i32::from(reduction > 0 && node.depth > Depth::ONE)
            }
            _ => 0,
        }
    }

    /// Searches the node without its table move. If all else falls well short, the score rests on
    /// that one move, which is then searched deeper. If another move reaches beta too, the node is
    /// settled.
    #[inline(always)]
    pub fn singular_extension<N: NodeKind>(&mut self, node: &Node, mv: Move) -> Step<i32> {
        if N::ROOT
            || node.depth.0 < self.params.singular_depth
            || Some(mv) != node.table_move
            || !self.may_extend()
        {
            return Continue(0);
        }
        let Some(entry) = node.entry.filter(|entry| {
            matches!(entry.bound, Bound::Lower | Bound::Exact)
                && entry.depth + 3 >= node.depth
                && !entry.score.is_decisive()
        }) else {
            return Continue(0);
        };
        let target = entry.score - self.params.singular_margin * node.depth.0 / 16;
        let task = Task {
            window: Window::reaching(target),
            depth: Depth((node.depth.0 - 1) / 2),
            expect_cutoff: node.expect_cutoff,
        };
        self.stack[self.ply].excluded = Some(mv);
        let others = self.search::<NonPv>(node.position, task);
        self.stack[self.ply].excluded = None;

        let beta = node.window.beta;
        if self.unless_aborted(others)? < target {
            Continue(1 + i32::from(!N::PV && others < target - self.params.singular_double_margin))
        } else if !N::PV && others >= beta && !others.is_decisive() {
            Break(others)
        } else {
            // The table move is one of several good ones, so it is not worth its full depth.
            Continue(-2 * i32::from(entry.score >= beta || node.expect_cutoff))
        }
    }

    /// The plies to add for a move that led to `child`. A check with hardly a reply costs next to
    /// nothing to follow, and may only be putting off a loss. Extending every check, or every pawn
    /// about to promote, costs strength, so those are only reduced less.
    #[inline(always)]
    pub fn extension(&self, child: &Position, singular: i32) -> i32 {
        if singular != 0 || !self.may_extend() {
            return singular;
        }
        i32::from(has_few_escapes(child, self.params.narrow_replies))
    }

    /// Extensions end at twice the iteration's depth, or a line could go on for ever.
    #[inline(always)]
    fn may_extend(&self) -> bool {
        self.ply.get() < 2 * self.root.depth.0
    }

    /// Late move reductions. With good ordering a late move is rarely best, and the signs below
    /// tell how rarely. A move that proves better is searched again, so only time is at stake.
    #[inline(always)]
    pub fn reduced_depth<N: NodeKind>(
        &self,
        node: &Node,
        candidate: &Candidate,
        child: &Position,
        full: Depth,
    ) -> Depth {
        if node.depth < Depth(2)
            || candidate.number <= 1 + i32::from(N::ROOT)
            || has_few_escapes(child, self.params.forcing_replies)
        {
            return full;
        }
        let params = &self.params;
        let noisy_table_move = node.table_move.is_some_and(|mv| node.position.is_noisy(mv));
        let reduction = self.base_reduction(node, candidate)
            + params.reduction_off_pv * (i32::from(!N::PV) - i32::from(node.was_pv))
            + params.reduction_cut_node * i32::from(node.expect_cutoff)
            + params.reduction_not_improving * i32::from(!node.improving)
            + params.reduction_noisy_table_move
                * i32::from(noisy_table_move && !candidate.is_noisy())
            + params.reduction_easy_refutations * i32::from(self.stack[self.ply].cutoffs > 2)
            - params.reduction_relief_mating_threat * i32::from(self.is_mating_threat(node, child))
            - params.reduction_relief_root * i32::from(N::ROOT)
            - params.reduction_relief_noisy * i32::from(candidate.is_noisy())
            - params.reduction_relief_doubt * node.appraisal.map_or(0, |appraisal| appraisal.doubt)
            - params.reduction_relief_check * i32::from(child.in_check())
            - params.reduction_relief_advanced_pawn
                * i32::from(nears_promotion(child, candidate.mv));
        (full - reduction / ONE_PLY).max(Depth::ONE).min(full)
    }

    /// About the depth that a quiet move would get, before it is played.
    #[inline(always)]
    pub fn likely_depth(&self, node: &Node, candidate: &Candidate) -> Depth {
        (node.depth - self.base_reduction(node, candidate) / ONE_PLY).max(Depth::ZERO)
    }

    #[inline(always)]
    fn base_reduction(&self, node: &Node, candidate: &Candidate) -> i32 {
        let log = |n: i32| LOGARITHMS[(n as usize).min(63)];
        self.params.reduction_base
            + self.params.reduction_growth * log(node.depth.0) * log(candidate.number) / (32 * 32)
            - candidate.history * ONE_PLY / self.params.reduction_history
    }

    /// After a reduced search: a ply more for a move that beat the best by far, a ply less for one
    /// that barely did.
    #[inline(always)]
    pub fn second_look(&self, lead: i32, depth: Depth) -> i32 {
        i32::from(lead > self.params.deeper_margin + 2 * depth.0 && self.may_extend())
            - i32::from(lead < depth.0)
    }
}

/// Whether the move that led to `child` brought a pawn within a step of promoting.
#[inline(always)]
fn nears_promotion(child: &Position, mv: Move) -> bool {
    (child.by_role(Role::Pawn) & child.turn().relative_rank(Rank::Second)).contains(mv.to())
}
