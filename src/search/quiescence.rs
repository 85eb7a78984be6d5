//! The quiescence search (qsearch). A static value is worthless in the middle of an exchange, so
//! past the horizon captures, promotions and escapes from check are followed until all is quiet.

use std::ops::ControlFlow::{Break, Continue};

use super::node::{Best, NodeKind, StaticEval, Step, Window, score_of};
use super::picker::MovePicker;
use super::searcher::Searcher;
use super::tt::TtEntry;
use crate::chess::{Move, Position};
use crate::score::{Bound, Depth, Score};

impl Searcher<'_> {
    /// `depth` is zero at the horizon and negative beyond it.
    #[inline(always)]
    pub fn qsearch<N: NodeKind>(
        &mut self,
        position: &Position,
        window: Window,
        depth: Depth,
    ) -> Score {
        self.cpu.run(
            #[inline(always)]
            move || score_of(self.quiesce::<N>(position, window, depth)),
        )
    }

    #[inline(always)]
    fn quiesce<N: NodeKind>(
        &mut self,
        position: &Position,
        window: Window,
        depth: Depth,
    ) -> Step<Score> {
        let window = self.enter::<N>(position, window)?;
        let entry = self.probe_tt::<N>(position, window, Depth::ZERO)?;
        let mut best = Best::new(window);
        let static_eval = self.stand_pat::<N>(position, entry, &mut best)?;
        if !N::PV && depth == Depth::ZERO && static_eval.is_some() {
            self.mate_in_one(position)?;
        }

        let mut picker = MovePicker::all(entry.and_then(|entry| entry.mv));
        if static_eval.is_some() {
            picker.require_gain(-self.params.quiescence_see_margin);
        }
        while let Some(mv) = picker.next(self, position) {
            best.moves_seen += 1;
            if !best.score.is_loss()
                && self.qsearch_prunes_move(position, mv, static_eval, depth, &mut best)
            {
                continue;
            }
            let window = -best.window;
            let score = self.after_move(
                position,
                mv,
                #[inline(always)]
                |this, child| -this.qsearch::<N>(child, window, depth - 1),
            )?;
            self.record::<N>(&mut best, mv, score);
            if best.is_cutoff() {
                break;
            }
            if !best.score.is_loss() {
                picker.skip_quiet_moves();
            }
        }
        if static_eval.is_none() && best.moves_seen == 0 {
            return Break(Score::mated_at(self.ply));
        }

        // A capture's gain is overstated, since quiet answers were not tried.
        if best.is_cutoff() {
            best.score = best.score.halfway_to(best.window.beta);
        }
        // Most moves were not tried, so the score is never exact.
        let bound = if best.is_cutoff() { Bound::Lower } else { Bound::Upper };
        let (eval, tt_pv) = (
            static_eval.map(|static_eval| static_eval.raw),
            entry.is_some_and(|entry| entry.tt_pv),
        );
        let entry =
            TtEntry { mv: best.mv, score: best.score, bound, depth: Depth::ZERO, eval, tt_pv };
        self.context.tt.store(position.key(), self.ply, entry);
        Continue(best.score)
    }

    /// Stand pat. Nobody has to capture, so the static value is a floor, unless in check.
    #[inline(always)]
    fn stand_pat<N: NodeKind>(
        &mut self,
        position: &Position,
        entry: Option<TtEntry>,
        best: &mut Best,
    ) -> Step<Option<StaticEval>> {
        if position.in_check() {
            return Continue(None);
        }
        let static_eval = self.evaluate(position, entry);
        if static_eval.estimate >= best.window.beta {
            if entry.is_none() {
                self.store_eval::<N>(position, static_eval.raw);
            }
            return Break(static_eval.estimate.halfway_to(best.window.beta));
        }
        best.score = static_eval.estimate;
        best.window.alpha = best.window.alpha.max(best.score);
        Continue(Some(static_eval))
    }

    /// Keeps the tree from exploding. A recapture or a promotion is always tried; other captures
    /// only if they come early, lie near the horizon, and could raise alpha.
    #[inline(always)]
    fn qsearch_prunes_move(
        &mut self,
        position: &Position,
        mv: Move,
        static_eval: Option<StaticEval>,
        depth: Depth,
        best: &mut Best,
    ) -> bool {
        if self.stack.before(self.ply, 1).captured_on == Some(mv.to()) || mv.promotion().is_some() {
            return false;
        }
        best.moves_seen > self.params.quiescence_moves
            || -depth.0 >= self.params.quiescence_plies
            || static_eval.is_some_and(|eval| {
                self.delta_pruning(position, mv, eval, best)
                    || self.exchange_is_futile(position, mv, eval, best)
            })
    }

    /// The same as delta pruning, by what the whole exchange gains.
    #[inline(always)]
    fn exchange_is_futile(
        &mut self,
        position: &Position,
        mv: Move,
        eval: StaticEval,
        best: &Best,
    ) -> bool {
        let needed = best.window.alpha - eval.corrected - self.params.delta_margin;
        needed >= 0 && !best.window.alpha.is_decisive() && {
            self.map_attacks(position);
            !self.see(position, mv, needed.max(1))
        }
    }

    /// Delta pruning: even its victim and a margin would not bring a capture up to alpha.
    #[inline(always)]
    fn delta_pruning(
        &self,
        position: &Position,
        mv: Move,
        eval: StaticEval,
        best: &mut Best,
    ) -> bool {
        let gain = position.immediate_gain(mv, &self.values) + self.params.delta_margin;
        let hope = Score::from_eval(eval.corrected.get() + gain);
        let futile = hope <= best.window.alpha && !best.window.alpha.is_decisive();
        if futile {
            best.score = best.score.max(hope);
        }
        futile
    }
}
