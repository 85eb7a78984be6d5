//! Forcing moves are searched more deeply.

use std::ops::ControlFlow::{Break, Continue};

use super::node::{Node, NodeKind, NonPv, Step, Task, Window};
use super::searcher::Searcher;
use crate::chess::Move;
use crate::score::{Bound, Depth};

impl Searcher<'_> {
    /// Singular extension (SE). The node is searched without its TT move. If all else falls well
    /// short, the score rests on that one move, which gets a ply more, or two (double extension).
    #[inline(always)]
    pub fn singular_extension<N: NodeKind>(&mut self, node: &Node, mv: Move) -> Step<i32> {
        if N::ROOT || Some(mv) != node.tt_move || !self.may_extend() {
            return Continue(0);
        }
        if node.depth.0 < self.params.singular_depth {
            return Continue(self.low_depth_singular_extension(node));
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
            cut_node: node.cut_node,
        };
        self.stack[self.ply].excluded = Some(mv);
        let others = self.search::<NonPv>(node.position, task);
        self.stack[self.ply].excluded = None;

        let beta = node.window.beta;
        if self.unless_aborted(others)? < target {
            Continue(1 + i32::from(!N::PV && others < target - self.params.singular_double_margin))
        } else if !N::PV && others >= beta && !others.is_decisive() {
            // Multi-cut: another move reaches beta too, so one of them will hold.
            Break(others.halfway_to(beta))
        } else {
            // Negative extension: the TT move is one of several good ones.
            Continue(-2 * i32::from(entry.score >= beta || node.cut_node))
        }
    }

    /// Low-depth singular extension (LDSE). Near the horizon a test would cost too much. A TT move
    /// that reached beta from an evaluation well below it is taken to be singular.
    #[inline(always)]
    fn low_depth_singular_extension(&self, node: &Node) -> i32 {
        let behind_from = node.window.alpha - self.params.singular_low_depth_margin;
        let is_behind = node.static_eval.is_some_and(|eval| eval.corrected <= behind_from);
        i32::from(
            is_behind
                && node.cut_node
                && node.entry.is_some_and(|entry| entry.bound == Bound::Lower),
        )
    }

    /// Check extension, for a move that has no singular one. A check with hardly
    /// a reply costs next to nothing to follow, and may only be putting off a loss. Extending every
    /// check, or every pawn about to promote, costs strength, so those are only reduced less.
    #[inline(always)]
    pub fn check_extension(&self, escapes: i32, singular: i32) -> i32 {
        if singular != 0 || !self.may_extend() {
            return singular;
        }
        i32::from(escapes <= self.params.check_extension_replies)
    }

    /// Extensions end at twice the iteration's depth, or a line could go on for ever.
    #[inline(always)]
    pub fn may_extend(&self) -> bool {
        self.ply.get() < 2 * self.root.depth.0
    }
}
