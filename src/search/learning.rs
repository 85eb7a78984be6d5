//! What a node leaves behind for later ones: histories, corrections and its table entry.

use super::node::{Best, Node, NodeKind};
use super::picker::MovePicker;
use super::searcher::Searcher;
use super::table::Entry;
use crate::score::Score;

impl Searcher<'_> {
    /// A quiet move that raised its mover's evaluation is likely to be good elsewhere too.
    #[inline(always)]
    pub fn learn_from_swing(&mut self, eval: Option<Score>) {
        if let Some((mv, gain)) =
            self.stack.before(self.ply, 1).quiet.zip(self.last_moves_gain(eval))
        {
            let limit = self.params.swing_limit;
            self.worker
                .history
                .reward_path(mv, (self.params.swing_weight * gain).clamp(-limit, limit));
        }
    }

    /// Rewards the move that refuted, and marks down those that were tried before it in vain. If
    /// none did where one was expected to, the credit goes to the opponent's last move.
    #[inline(always)]
    pub fn update_histories(&mut self, node: &Node, best: &Best, picker: &mut MovePicker) {
        let (position, params) = (node.position, &self.params);
        let step =
            |per_ply: i32| (per_ply * node.depth.0 - per_ply / 3).min(params.history_step_limit);
        let Some(refutation) = best.mv.filter(|_| best.is_cutoff()) else {
            if let Some(last) = self.stack.before(self.ply, 1).quiet
                && best.mv.is_none()
                && node.expect_cutoff
                && node.excluded.is_none()
            {
                self.worker.history.reward_quiet(last, step(params.history_surprise_per_ply));
            }
            return;
        };
        let (bonus, malus) =
            (step(params.history_bonus_per_ply), -step(params.history_malus_per_ply));
        self.stack[self.ply].cutoffs = self.stack[self.ply].cutoffs.saturating_add(1);

        let situation = (!position.is_noisy(refutation)).then(|| picker.situation(self, position));
        let history = &mut self.worker.history;
        let mut reward = |mv, step| match &situation {
            _ if position.is_noisy(mv) => history.reward_noisy(position, mv, step),
            Some(situation) => history.reward_quiet(situation.of(position, mv), step),
            // That a capture refuted says nothing against the quiet moves.
            None => {}
        };
        reward(refutation, bonus);
        best.failures.iter().for_each(|&mv| reward(mv, malus));
        if situation.is_some() {
            self.stack[self.ply].killer = Some(refutation);
        }
    }

    /// Stores the result, and learns from it how far off the evaluation was. A search that left
    /// moves out has not found the position's score, and stores nothing.
    #[inline(always)]
    pub fn remember<N: NodeKind>(&mut self, node: &Node, best: &Best) {
        if node.excluded.is_some()
            || N::ROOT && self.root.candidates.len() < self.shared.moves.len()
        {
            return;
        }
        let (position, bound) = (node.position, best.bound());
        let eval = node.appraisal.map(|appraisal| appraisal.raw);
        let entry = Entry {
            mv: best.mv,
            score: best.score,
            bound,
            depth: node.depth,
            eval,
            was_pv: node.was_pv,
        };
        self.shared.table.store(position.key(), self.ply, entry);

        // A gain by capture is tactics, which no static value is expected to see.
        if let Some(appraisal) = node.appraisal
            && bound.proves(best.score, appraisal.eval)
            && !best.mv.is_some_and(|mv| position.is_noisy(mv))
        {
            let last_moves = self.last_moves();
            self.worker.corrections.learn(
                position,
                last_moves,
                best.score - appraisal.eval,
                node.depth,
            );
        }
    }
}
