//! What the root node knows that other nodes do not.

use crate::chess::Move;
use crate::request::PvLine;
use crate::score::{Depth, Score};

#[derive(Default)]
pub struct RootState {
    pub depth: Depth,
    /// The lines of the last iteration, and those of this one so far.
    pub previous: Vec<PvLine>,
    pub found: Vec<PvLine>,
    /// Set where the tablebases are ignored, since they may overrule any other score.
    pub reports_only_mates: bool,
    /// The moves to choose from: the best by the tablebases of those that have no line yet.
    pub candidates: Vec<Move>,
    /// The move to try first.
    pub favourite: Option<Move>,
    /// The line that last raised alpha.
    pub leader: Option<PvLine>,
    /// Whether the soft limit passed on the opponent's time.
    pub pondered_enough: bool,
    pub efforts: Vec<(Move, u64)>,
    /// See `Stability`.
    pub stable_iterations: i32,
    pub steady_iterations: i32,
    pub best_move_changes: f64,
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
