//! What the threads of one search have in common.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::correction_history::CorrectionHistory;
use super::tt::TtView;
use crate::chess::{Game, Move};
use crate::params::Params;
use crate::request::{Analysis, Limits, PvLine, Signal};
use crate::score::{Bound, Score};
use crate::tablebase::{Probing, RootVerdicts};

/// What the threads of a search write to, besides the table.
#[derive(Default)]
pub struct Totals {
    /// Threads add their nodes in batches, so they seldom contend for this.
    pub nodes: AtomicU64,
    pub tablebase_hits: AtomicU64,
    pub finished: AtomicBool,
}

/// What all threads of a search are given.
#[derive(Clone, Copy)]
pub struct SearchContext<'a> {
    pub game: &'a Game,
    pub moves: &'a [Move],
    pub verdicts: &'a RootVerdicts,
    pub probing: Option<&'a Probing>,
    pub limits: &'a Limits,
    pub signal: &'a Signal,
    pub tt: TtView<'a>,
    pub corrections: &'a CorrectionHistory,
    pub params: &'a Params,
    pub totals: &'a Totals,
}

impl SearchContext<'_> {
    /// Adds what all threads have counted, and puts the tablebases' word before any estimate.
    pub fn present(&self, mut analysis: Analysis) -> Analysis {
        for line in &mut analysis.lines {
            if let Some(score) = self.verdict_on(line) {
                (line.score, line.bound) = (score, Bound::Exact);
                line.is_tablebase_draw = !score.is_decisive();
            }
        }
        analysis.tablebase_hits = self.totals.tablebase_hits.load(Relaxed);
        analysis.nodes = self.totals.nodes.load(Relaxed);
        analysis.elapsed = self.limits.simulated(analysis.nodes).unwrap_or(self.signal.elapsed());
        analysis.hashfull = self.tt.per_mille_used();
        analysis
    }

    /// Best first: by the tablebases' result, then by mates, by their distances, and by the score.
    pub fn sort(&self, lines: &mut [PvLine]) {
        lines.sort_by_key(|line| {
            let (mv, shown) = (line.moves[0], self.verdict_on(line).unwrap_or(line.score));
            Reverse((self.verdicts.score(mv), shown, self.verdicts.rank(mv), line.score))
        });
    }

    /// The tablebases' score for a line, unless the search has found the mate.
    fn verdict_on(&self, line: &PvLine) -> Option<Score> {
        self.verdicts.score(line.moves[0]).filter(|_| !line.is_mate())
    }
}
