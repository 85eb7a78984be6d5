//! `go mate`: the main search and the complete solver take turns. The first finds long mates far
//! sooner, and only the second misses none.

use super::mate_solver::{MateSolver, Paused};
use super::searcher::Searcher;
use crate::request::{Analysis, Event, PvLine};
use crate::score::{Bound, Ply, Score};

impl<'a> Searcher<'a> {
    /// Only the first thread solves.
    pub fn mate_solver(&self) -> Option<MateSolver<'a>> {
        let moves = self.context.limits.mate.filter(|_| self.observer.is_some())?;
        Some(MateSolver::new(self.context.game, moves.clamp(0, Ply::MAX.get() / 2)))
    }

    /// Gives the solver these nodes, and returns whether the search is over: by a mate, which goes
    /// into `analysis`, or by a limit. A solver that finds that there is no mate is dismissed.
    pub fn solve_mate(
        &mut self,
        solver: &mut Option<MateSolver>,
        nodes: u64,
        analysis: &mut Analysis,
    ) -> bool {
        let Some(at_work) = solver else { return false };
        let (last_node, moves) = (self.nodes.saturating_add(nodes), self.context.moves);
        let solved = at_work.solve(moves, &mut || {
            self.count_node();
            !self.aborted && self.nodes < last_node
        });
        self.share_nodes();
        match solved {
            Ok(Some(line)) => {
                let (count, plies) = (analysis.lines.len(), Ply::ROOT.plus(line.len() as i32));
                analysis.lines.retain(|other| other.moves[0] != line[0]);
                analysis.lines.insert(0, PvLine::new(Score::mating_at(plies), Bound::Exact, line));
                analysis.lines.truncate(count);
                analysis.seldepth = analysis.seldepth.max(plies);
                return true;
            }
            Ok(None) => {
                let moves = at_work.limit();
                self.observer.inspect(|observer| observer(Event::NoMate { moves }));
                *solver = None;
            }
            Err(Paused) => {}
        }
        self.aborted
    }
}
