//! What a search is asked to do.

use std::time::Duration;

use crate::chess::{Move, MoveList, Position};
use crate::score::Depth;

/// The first limit reached ends the search. With none, it runs until it is stopped.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub depth: Option<Depth>,
    pub nodes: Option<u64>,
    /// No iteration starts after this many nodes.
    pub soft_nodes: Option<u64>,
    /// Stop at a mate in this many moves or fewer.
    pub mate: Option<i32>,
    pub move_time: Option<Duration>,
    pub clock: Option<Clock>,
    /// The time lost between the engine and the clock on each move.
    pub overhead: Duration,
    /// Whether time is counted in nodes, so that a busy machine changes nothing.
    pub simulated_time: bool,
    /// The root moves to choose from, if not all.
    pub only_moves: Option<Vec<Move>>,
    /// How many lines to find besides the best.
    pub extra_lines: usize,
}

/// The mover's clock.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    pub remaining: Duration,
    pub increment: Duration,
    pub moves_to_go: Option<u32>,
}

impl Limits {
    /// What a node takes in simulated time: about what it takes on one core.
    const NODE_MICROS: u64 = 1;

    /// The time that these nodes count for, if time is simulated.
    pub fn simulated(&self, nodes: u64) -> Option<Duration> {
        self.simulated_time.then(|| Duration::from_micros(nodes * Self::NODE_MICROS))
    }

    pub fn depth(depth: Depth) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// Finishes the iteration that passes `nodes`, unless it takes far longer than usual.
    pub fn soft_nodes(nodes: u64) -> Self {
        Self { soft_nodes: Some(nodes), nodes: Some(nodes.saturating_mul(50)), ..Self::default() }
    }

    /// The legal moves that these limits allow at the root.
    pub fn root_moves(&self, root: &Position) -> MoveList {
        let mut moves = root.legal_moves();
        moves.retain(|mv| self.only_moves.as_ref().is_none_or(|allowed| allowed.contains(mv)));
        moves
    }

    /// Whether nothing but a stop would end the search.
    pub fn is_unbounded(&self) -> bool {
        let Self { depth, nodes, soft_nodes, mate, move_time, clock, .. } = self;
        matches!(
            (depth, nodes, soft_nodes, mate, move_time, clock),
            (None, None, None, None, None, None)
        )
    }
}
