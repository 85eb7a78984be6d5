//! The mate behind a tablebase win. The tables know who wins but not how soon, and a line ends
//! where it enters them, so their win is only a bound. Once they decide the game, a second search
//! runs beside the one that they guide, as if there were no tables. The two learn nothing from each
//! other, so it finds just the mates that such a search finds, and those come first.

use std::sync::atomic::Ordering::Relaxed;

use super::correction_history::CorrectionHistory;
use super::searcher::Searcher;
use super::shared::SearchContext;
use super::thread_data::ThreadData;
use crate::request::PvLine;
use crate::score::{Depth, Score};
use crate::tablebase::RootVerdicts;

/// What the second search remembers.
pub struct Hunter<'a> {
    pub data: &'a mut ThreadData,
    pub corrections: &'a CorrectionHistory,
}

pub struct MateHunt<'a> {
    searcher: Searcher<'a>,
    /// Its last whole iteration.
    depth: Depth,
    lines: Vec<PvLine>,
}

impl<'a> MateHunt<'a> {
    pub fn beside(guided: &Searcher<'a>, Hunter { data, corrections }: Hunter<'a>) -> Self {
        let tt = guided.context.tt.apart();
        let context = SearchContext {
            verdicts: RootVerdicts::NONE,
            probing: None,
            tt,
            corrections,
            ..guided.context
        };
        let mut searcher = Searcher::new(context, data, guided.observer);
        searcher.root.reports_only_mates = true;
        Self { searcher, depth: Depth::ZERO, lines: Vec::new() }
    }

    /// An iteration of both searches, or of the one that is needed.
    pub fn iterate(
        &mut self,
        guided: &mut Searcher,
        depth: Depth,
        previous: &[PvLine],
    ) -> Option<Vec<PvLine>> {
        let context = guided.context;
        if may_hide_mate(&context, previous) {
            self.deepen(guided, depth)?;
            if self.needs_no_guidance(&context) {
                guided.seldepth = self.searcher.seldepth;
                let mut lines = self.lines.clone();
                context.sort(&mut lines);
                return Some(lines);
            }
        }
        let lines = guided.iterate(depth, previous)?;
        if !may_hide_mate(&context, &lines) {
            return Some(lines);
        }
        // A win just found is kept, even if time runs out before the hunt has caught up.
        self.deepen(guided, depth);
        Some(self.merge(&context, lines))
    }

    /// None if it was broken off, which ends the guided search too.
    fn deepen(&mut self, guided: &mut Searcher, last: Depth) -> Option<()> {
        if self.lines.is_empty() {
            self.lines = self.searcher.first_guess().lines;
        }
        guided.share_nodes();
        self.searcher.root.pondered_enough = guided.root.pondered_enough;
        while self.depth < last
            && let Some(lines) = self.searcher.iterate(self.depth + 1, &self.lines)
        {
            (self.depth, self.lines) = (self.depth + 1, lines);
        }
        self.searcher.share_nodes();
        guided.aborted |= self.searcher.aborted;
        (!guided.aborted).then_some(())
    }

    /// Whether each line mates, or begins with a move that the distance tables would choose.
    fn needs_no_guidance(&self, SearchContext { verdicts, moves, .. }: &SearchContext) -> bool {
        let (sound, preferred) = (verdicts.sound_of(moves), verdicts.best_of(moves));
        self.lines.iter().all(|line| match line.is_mate() {
            true => sound.contains(&line.moves[0]),
            false => verdicts.by_distance() && preferred.contains(&line.moves[0]),
        })
    }

    /// The best of both searches' lines.
    fn merge(&self, context: &SearchContext, mut lines: Vec<PvLine>) -> Vec<PvLine> {
        let count = lines.len();
        let is_mated = |line: &PvLine| line.is_mate() && line.score.is_loss();
        // Then so is every move that the hunt ranked lower, however long the tables say it lasts.
        if self.lines.last().is_some_and(is_mated) {
            lines.retain(|line| self.lines.iter().any(|free| free.moves[0] == line.moves[0]));
        }
        for free in &self.lines {
            // A mere estimate must not outrank a line that the tables prove lost.
            let is_known = free.is_mate() || context.verdicts.score(free.moves[0]).is_some();
            let has_room = lines.len() < count;
            match lines.iter_mut().find(|line| line.moves[0] == free.moves[0]) {
                Some(line) if free.is_mate() && (!line.is_mate() || free.score > line.score) => {
                    line.clone_from(free);
                }
                None if is_known || has_room => {
                    lines.push(free.clone());
                }
                _ => {}
            }
        }
        context.sort(&mut lines);
        lines.truncate(count);
        lines
    }
}

fn may_hide_mate(context: &SearchContext, lines: &[PvLine]) -> bool {
    let has_probed = context.totals.tablebase_hits.load(Relaxed) > 0;
    lines.iter().any(|line| {
        context.verdicts.score(line.moves[0]).is_some_and(Score::is_decisive)
            || line.score.is_decisive() && (has_probed || !line.is_mate())
            || context.limits.mate.is_some() && has_probed
    })
}
