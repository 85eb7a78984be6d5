//! What the root reports within an iteration: fail highs, fail lows and the move that it has come
//! to.

use std::time::Duration;

use super::node::{Best, Candidate};
use super::root::RootState;
use super::searcher::Searcher;
use crate::request::{Analysis, Event, PvLine};
use crate::score::{Bound, Score};

/// Root moves and bounds are reported only in a search that a person has time to watch.
const ANNOUNCE_MOVES_AFTER: Duration = Duration::from_secs(2);
const ANNOUNCE_BOUNDS_AFTER: Duration = Duration::from_secs(3);

impl Searcher<'_> {
    /// A root move has raised alpha. That is news if it fails high, or is a new best move.
    pub fn take_the_lead(&mut self, best: &Best) {
        let line = PvLine::new(best.score, Bound::Lower, self.data.pv_table.at_root().to_vec());
        if best.is_cutoff() || best.mv != self.root.favourite {
            self.announce_bound(&line);
        }
        self.root.best_move_changes += f64::from(best.mv != self.root.favourite);
        (self.root.favourite, self.root.leader) = (best.mv, Some(line));
    }

    /// No root move has reached alpha. The report shows the line that was expected to.
    pub fn fail_low(&mut self, score: Score) {
        let root = &mut self.root;
        let earlier = root.previous.iter().find(|line| Some(line.moves[0]) == root.favourite);
        if let Some(line) = root.leader.take().or_else(|| earlier.cloned()) {
            self.announce_bound(&PvLine::new(score, Bound::Upper, line.moves));
        }
    }

    /// Clients expect whole sets of lines, so those of the last iteration fill the set up.
    fn announce_bound(&mut self, line: &PvLine) {
        let Some(observer) = self.observer else { return };
        if self.context.signal.elapsed() < ANNOUNCE_BOUNDS_AFTER {
            return;
        }
        self.share_nodes();
        let RootState { depth, previous, found, .. } = &self.root;
        let mut lines = [found, std::slice::from_ref(line)].concat();
        let mut stale = previous.clone();
        stale.retain(|old| lines.iter().all(|new| new.moves[0] != old.moves[0]));
        stale.truncate(previous.len() - lines.len());
        let stale_moves: Vec<_> = stale.iter().map(|line| line.moves[0]).collect();
        lines.extend(stale);
        if self.root.reports_only_mates && !lines.iter().all(PvLine::is_mate) {
            return;
        }
        self.context.sort(&mut lines);
        let analysis =
            Analysis { lines, depth: *depth, seldepth: self.seldepth, ..Analysis::default() };
        observer(Event::Interim { analysis: &self.context.present(analysis), stale: &stale_moves });
    }

    pub fn announce_root_move(&self, candidate: &Candidate) {
        if let Some(observer) = self.observer
            && self.nodes > 100_000
            && self.context.signal.elapsed() >= ANNOUNCE_MOVES_AFTER
        {
            observer(Event::RootMove {
                depth: self.root.depth,
                mv: candidate.mv,
                number: self.root.found.len() as i32 + candidate.number,
            });
        }
    }
}
