//! What a search has found.

use std::time::Duration;

use crate::chess::Move;
use crate::score::{Bound, Depth, Ply, Score};

/// A root move's score, and its principal variation (PV): the play expected to follow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PvLine {
    pub score: Score,
    pub bound: Bound,
    /// Never empty.
    pub moves: Vec<Move>,
    /// Whether the tablebases prove a draw, which a level score alone does not.
    pub is_tablebase_draw: bool,
}

impl PvLine {
    pub fn new(score: Score, bound: Bound, moves: Vec<Move>) -> Self {
        Self { score, bound, moves, is_tablebase_draw: false }
    }

    /// Whether either side is mated.
    pub fn is_mate(&self) -> bool {
        self.score.mate_in().is_some()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// Best first. Empty only if there was no move to search.
    pub lines: Vec<PvLine>,
    pub depth: Depth,
    pub seldepth: Ply,
    pub nodes: u64,
    pub elapsed: Duration,
    pub hashfull: usize,
    pub tablebase_hits: u64,
}

#[derive(Clone, Copy)]
pub enum Event<'a> {
    Analysis(&'a Analysis),
    /// An iteration of a long search has failed high or low, or has found a new best move.
    Interim {
        analysis: &'a Analysis,
        /// The first moves of the lines that are still those of the iteration before.
        stale: &'a [Move],
    },
    /// A search for a mate has proved that there is none in this many moves.
    NoMate {
        moves: i32,
    },
    /// A long search has come to this root move, counted from 1.
    RootMove {
        depth: Depth,
        mv: Move,
        number: i32,
    },
}

impl Analysis {
    /// The move to play and its score.
    pub fn best(&self) -> Option<(Move, Score)> {
        self.lines.first().map(|line| (line.moves[0], line.score))
    }
}
