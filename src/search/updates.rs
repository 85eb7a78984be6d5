//! What a node leaves behind for later ones: histories, correction history and its TT entry.

use super::node::{Best, Candidate, Node, NodeKind};
use super::picker::MovePicker;
use super::searcher::Searcher;
use super::tt::TtEntry;
use crate::score::{Depth, Score};

impl Searcher<'_> {
    /// A quiet move that raised its mover's evaluation is likely to be good elsewhere too.
    #[inline(always)]
    pub fn update_history_by_eval(&mut self, eval: Score) {
        if let Some((mv, gain)) =
            self.stack.before(self.ply, 1).quiet.zip(self.last_moves_gain(Some(eval)))
        {
            let limit = self.params.eval_history_limit;
            self.data.history.reward_butterfly(
                mv,
                (self.params.eval_history_weight * gain).clamp(-limit, limit),
            );
        }
    }

    /// A reduced move that surprised has been searched again, which shows what it is worth.
    #[inline(always)]
    pub fn update_history_by_research(&mut self, candidate: &Candidate, holds: bool, depth: Depth) {
        if let Some(quiet) = candidate.quiet.filter(|_| !self.aborted) {
            let step = self.history_step(self.params.history_research_per_ply, depth);
            self.data.history.reward_continuation(quiet, if holds { step } else { -step });
        }
    }

    /// The opponent's last move gains if nothing refuted it, and the more if that was expected. It
    /// loses if it was the first to be tried, and was refuted.
    #[inline(always)]
    fn update_last_moves_history(&mut self, node: &Node, best: &Best) {
        let (parent, params) = (self.stack.before(self.ply, 1), &self.params);
        let Some(last) = parent.quiet.filter(|_| node.excluded.is_none()) else { return };
        if best.mv.is_none() {
            let per_ply = if node.cut_node {
                params.history_fail_low_per_ply
            } else {
                params.history_all_node_per_ply
            };
            let step = self.history_step(per_ply, node.depth);
            self.data.history.reward_quiet(last, step);
        } else if best.is_cutoff() && parent.is_first_move {
            let step = self.history_step(params.history_refuted_per_ply, node.depth);
            self.data.history.reward_continuation(last, -step);
        }
    }

    #[inline(always)]
    fn history_step(&self, per_ply: i32, depth: Depth) -> i32 {
        (per_ply * depth.0 - per_ply / 3).min(self.params.history_step_limit)
    }

    /// Rewards the move that refuted, the more if the evaluation did not promise it, and marks down
    /// those that were tried before it in vain.
    #[inline(always)]
    pub fn update_histories(&mut self, node: &Node, best: &Best, picker: &mut MovePicker) {
        self.update_last_moves_history(node, best);
        let Some(refutation) = best.mv.filter(|_| best.is_cutoff()) else { return };
        let is_surprise = node.static_eval.is_some_and(|eval| eval.corrected <= node.window.alpha);
        let (position, depth) = (node.position, node.depth + i32::from(is_surprise));
        let bonus = self.history_step(self.params.history_bonus_per_ply, depth);
        let mut malus = self.history_step(self.params.history_malus_per_ply, depth);
        self.stack[self.ply].cutoffs = self.stack[self.ply].cutoffs.saturating_add(1);

        let quiet_context =
            (!position.is_noisy(refutation)).then(|| picker.quiet_context(self, position));
        let history = &mut self.data.history;
        let mut reward = |mv, step| match &quiet_context {
            _ if position.is_noisy(mv) => history.reward_noisy(position, mv, step),
            Some(quiet_context) => {
                history.reward_quiet(quiet_context.of(position.mover(mv), mv), step)
            }
            // That a capture refuted says nothing against the quiet moves.
            None => {}
        };
        reward(refutation, bonus);
        for &mv in &best.failures {
            reward(mv, -malus);
            malus -= malus * self.params.history_malus_decay / 64;
        }
        if quiet_context.is_some() {
            self.stack[self.ply].killer = Some(refutation);
        }
    }

    /// Stores the result, and learns from it how far off the evaluation was. A search that left
    /// moves out has not found the position's score, and stores nothing.
    #[inline(always)]
    pub fn store_result<N: NodeKind>(&mut self, node: &Node, best: &Best) {
        if node.excluded.is_some()
            || N::ROOT && self.root.candidates.len() < self.context.moves.len()
        {
            return;
        }
        let (position, bound) = (node.position, best.bound());
        let eval = node.static_eval.map(|static_eval| static_eval.raw);
        let entry = TtEntry {
            mv: best.mv,
            score: best.score,
            bound,
            depth: node.depth,
            eval,
            tt_pv: node.tt_pv,
        };
        self.context.tt.store(position.key(), self.ply, entry);
        self.update_correction_history(node, best);
    }

    /// A gain by capture is tactics, which no static value is expected to see.
    #[inline(always)]
    fn update_correction_history(&mut self, node: &Node, best: &Best) {
        let position = node.position;
        if let Some(static_eval) = node.static_eval
            && best.bound().proves(best.score, static_eval.corrected)
            && !best.mv.is_some_and(|mv| position.is_noisy(mv))
        {
            let last_moves = self.last_moves();
            self.context.corrections.learn(
                position,
                last_moves,
                best.score - static_eval.corrected,
                node.depth,
            );
        }
    }
}
