//! The search past the horizon. A static value is worthless in the middle of an exchange, so
//! captures, promotions and escapes from check are followed until the position is quiet.

use std::ops::ControlFlow::{Break, Continue};

use super::node::{Appraisal, Best, Bound, NodeKind, Step, Window};
use super::picker::MovePicker;
use super::searcher::Searcher;
use super::table::Entry;
use crate::chess::{Move, Position};
use crate::score::{Depth, Score};

impl Searcher<'_> {
    /// `depth` is zero at the horizon and negative beyond it.
    pub fn quiesce<N: NodeKind>(
        &mut self,
        position: &Position,
        window: Window,
        depth: Depth,
    ) -> Step<Score> {
        let window = self.enter::<N>(position, window)?;
        let entry = self.probe_table::<N>(position, window, Depth::ZERO)?;
        let mut best = Best::new(window);
        let appraisal = self.stand_pat::<N>(position, entry, &mut best)?;
        if !N::PV && depth == Depth::ZERO && appraisal.is_some() {
            self.mate_at_once(position)?;
        }

        let mut picker = MovePicker::all(entry.and_then(|entry| entry.mv));
        if appraisal.is_some() {
            picker.require_gain(0);
        }
        while let Some(mv) = picker.next(self, position) {
            best.moves_seen += 1;
            if !best.score.is_loss() && self.is_idle(position, mv, appraisal, depth, &mut best) {
                continue;
            }
            let window = -best.window;
            let score = self.after_move(position, mv, |this, child| {
                let (Break(score) | Continue(score)) = this.quiesce::<N>(child, window, depth - 1);
                -score
            })?;
            self.record::<N>(&mut best, mv, score);
            if best.is_cutoff() {
                break;
            }
            if !best.score.is_loss() {
                picker.skip_quiet_moves();
            }
        }
        if appraisal.is_none() && best.moves_seen == 0 {
            return Break(Score::mated_at(self.ply));
        }

        // Most moves were not tried, so the score is never exact.
        let bound = if best.is_cutoff() { Bound::Lower } else { Bound::Upper };
        let (eval, was_pv) =
            (appraisal.map(|appraisal| appraisal.raw), entry.is_some_and(|entry| entry.was_pv));
        let entry =
            Entry { mv: best.mv, score: best.score, bound, depth: Depth::ZERO, eval, was_pv };
        self.shared.table.store(position.key(), self.ply, entry);
        Continue(best.score)
    }

    /// Nobody has to capture, so the static value is a floor. In check there is no such choice.
    #[inline(always)]
    fn stand_pat<N: NodeKind>(
        &mut self,
        position: &Position,
        entry: Option<Entry>,
        best: &mut Best,
    ) -> Step<Option<Appraisal>> {
        if position.in_check() {
            return Continue(None);
        }
        let appraisal = self.appraise(position, entry);
        if appraisal.estimate >= best.window.beta {
            if entry.is_none() {
                self.store_eval::<N>(position, Some(appraisal.raw));
            }
            return Break(appraisal.estimate.halfway_to(best.window.beta));
        }
        best.score = appraisal.estimate;
        best.window.alpha = best.window.alpha.max(best.score);
        Continue(Some(appraisal))
    }

    /// Keeps the tree from exploding. A recapture or a promotion is always tried; other captures
    /// only if they come early, lie near the horizon, and could raise alpha.
    #[inline(always)]
    fn is_idle(
        &self,
        position: &Position,
        mv: Move,
        appraisal: Option<Appraisal>,
        depth: Depth,
        best: &mut Best,
    ) -> bool {
        if self.stack.before(self.ply, 1).captured_on == Some(mv.to()) || mv.promotion().is_some() {
            return false;
        }
        if best.moves_seen > self.params.quiescence_moves
            || -depth.0 >= self.params.quiescence_plies
        {
            return true;
        }
        let Some(appraisal) = appraisal else { return false };
        let hope = Score::from_eval(
            appraisal.eval.get()
                + self.params.quiescence_margin
                + position.immediate_gain(mv, &self.values),
        );
        let futile = hope <= best.window.alpha && !best.window.alpha.is_decisive();
        if futile {
            best.score = best.score.max(hope);
        }
        futile
    }
}
