//! What the root node knows that other nodes do not, and what it reports within an iteration.

use std::time::Duration;

use super::node::{Best, Bound, Candidate};
use super::searcher::Searcher;
use super::{Analysis, Event, Line};
use crate::chess::Move;
use crate::score::{Depth, Score};

/// Root moves and bounds are reported only in a search that a person has time to watch.
const ANNOUNCE_MOVES_AFTER: Duration = Duration::from_secs(2);
const ANNOUNCE_BOUNDS_AFTER: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct RootState {
    pub depth: Depth,
    /// The lines of the last iteration, and those of this one so far.
    pub previous: Vec<Line>,
    pub found: Vec<Line>,
    /// Set where the tablebases are ignored, since they may overrule any other score.
    pub reports_only_mates: bool,
    /// The moves to choose from: the best by the tablebases of those that have no line yet.
    pub candidates: Vec<Move>,
    /// The move to try first.
    pub favourite: Option<Move>,
    /// The line that last raised alpha.
    pub leader: Option<Line>,
    /// Whether the soft limit passed on the opponent's time.
    pub pondered_enough: bool,
    pub efforts: Vec<(Move, u64)>,
    pub stable_iterations: i32,
    /// A moving average of the iterations' scores.
    pub usual_score: Option<Score>,
}

impl RootState {
    pub fn choose_among(&mut self, candidates: Vec<Move>) {
        self.favourite =
            self.previous.iter().map(|line| line.moves[0]).find(|mv| candidates.contains(mv));
        (self.candidates, self.leader) = (candidates, None);
    }

    pub fn add_effort(&mut self, mv: Move, nodes: u64) {
        if let Some((_, effort)) = self.efforts.iter_mut().find(|(other, _)| *other == mv) {
            *effort += nodes;
        }
    }
}

impl Searcher<'_> {
    /// A root move has raised alpha. That is news if it fails high, or is a new best move.
    pub fn take_the_lead(&mut self, best: &Best) {
        let line = Line::new(best.score, Bound::Lower, self.worker.variations.at_root().to_vec());
        if best.is_cutoff() || best.mv != self.root.favourite {
            self.announce_bound(&line);
        }
        (self.root.favourite, self.root.leader) = (best.mv, Some(line));
    }

    /// No root move has reached alpha. The report shows the line that was expected to.
    pub fn fail_low(&mut self, score: Score) {
        let root = &mut self.root;
        let earlier = root.previous.iter().find(|line| Some(line.moves[0]) == root.favourite);
        if let Some(line) = root.leader.take().or_else(|| earlier.cloned()) {
            self.announce_bound(&Line::new(score, Bound::Upper, line.moves));
        }
    }

    /// Clients expect whole sets of lines, so those of the last iteration fill the set up.
    fn announce_bound(&mut self, line: &Line) {
        let Some(observer) = self.observer else { return };
        if self.shared.signal.elapsed() < ANNOUNCE_BOUNDS_AFTER {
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
        if self.root.reports_only_mates && !lines.iter().all(Line::is_mate) {
            return;
        }
        self.shared.sort(&mut lines);
        let analysis =
            Analysis { lines, depth: *depth, deepest_ply: self.deepest_ply, ..Analysis::default() };
        observer(Event::Interim { analysis: &self.shared.present(analysis), stale: &stale_moves });
    }

    pub fn announce_root_move(&self, candidate: &Candidate) {
        if let Some(observer) = self.observer
            && self.nodes > 100_000
            && self.shared.signal.elapsed() >= ANNOUNCE_MOVES_AFTER
        {
            observer(Event::RootMove {
                depth: self.root.depth,
                mv: candidate.mv,
                number: self.root.found.len() as i32 + candidate.number,
            });
        }
    }
}
