//! Syzygy endgame tablebases: results inside the search, and distances at its root.

mod files;
mod root;
mod source;
#[cfg(test)]
pub mod testing;

use std::sync::Arc;

pub use root::RootVerdicts;
use shakmaty_syzygy::Wdl;
pub use source::Tablebases;

use crate::chess::Position;
use crate::score::{Depth, Ply, Score};

/// Tables, and when to look in them.
#[derive(Clone)]
pub struct Probing {
    pub tables: Arc<Tablebases>,
    pub rules: ProbeRules,
}

#[derive(Clone, Copy, Debug)]
pub struct ProbeRules {
    pub max_pieces: usize,
    /// The largest tables are the slowest, so they are probed only with this much depth left.
    pub min_depth: Depth,
    /// Whether a win that the fifty-move rule spoils counts as a draw.
    pub fifty_move_rule: bool,
}

impl Default for ProbeRules {
    fn default() -> Self {
        Self { max_pieces: 7, min_depth: Depth::ONE, fifty_move_rule: true }
    }
}

impl Probing {
    /// The score of a position just after a capture or a pawn move, if the tables hold it.
    pub fn score(&self, position: &Position, depth: Depth, ply: Ply) -> Option<Score> {
        self.applies(position, depth).then_some(())?;
        Some(self.value(self.tables.wdl(position)?, ply))
    }

    /// Whether the rules let this position be looked up, with this much depth left.
    pub fn applies(&self, position: &Position, depth: Depth) -> bool {
        self.covers(position)
            && (position.occupied().count() < self.max_pieces() || depth >= self.rules.min_depth)
    }

    fn max_pieces(&self) -> usize {
        self.rules.max_pieces.min(self.tables.max_pieces())
    }

    fn covers(&self, position: &Position) -> bool {
        position.occupied().count() <= self.max_pieces() && position.castling_rooks().is_empty()
    }

    fn value(&self, result: Wdl, ply: Ply) -> Score {
        match result {
            Wdl::Draw => Score::DRAW,
            // A spoiled win is still better than a dead draw, since the opponent may slip.
            Wdl::CursedWin | Wdl::BlessedLoss if self.rules.fifty_move_rule => {
                Score::DRAW + result.signum()
            }
            Wdl::Win | Wdl::CursedWin => Score::tablebase_win_at(ply),
            Wdl::Loss | Wdl::BlessedLoss => -Score::tablebase_win_at(ply),
        }
    }
}
