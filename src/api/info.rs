//! What a search has found.

use std::time::Duration;

use shakmaty::Move;

use super::game::{ChessGame, export_line};
use crate::eval::wdl::WinModel;
use crate::params::WdlParams;
use crate::request::{Analysis, PvLine};

/// The result of a search, or of one of its iterations.
///
/// ```
/// use farsight::{ChessGame, Engine, SearchLimits};
///
/// let found = Engine::new()?.search(&ChessGame::new(), &SearchLimits::new().nodes(5000));
/// println!("{:?} after {} nodes in {:?}", found.best_move(), found.nodes(), found.elapsed());
/// assert!(found.depth() > 3);
/// # Ok::<(), farsight::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SearchInfo {
    variations: Vec<Variation>,
    depth: u32,
    nodes: u64,
    elapsed: Duration,
}

/// A move, the play that is expected to follow, and its score for the side to move.
///
/// ```
/// use farsight::shakmaty::{CastlingMode, fen::Fen};
/// use farsight::{ChessGame, Engine, SearchLimits};
///
/// let fen: Fen = "k7/8/2K5/8/8/8/8/7R w - -".parse()?;
/// let game = ChessGame::from_position(fen.into_position(CastlingMode::Standard)?)?;
/// let found = Engine::new()?.search(&game, &SearchLimits::new().depth(10));
/// let best = &found.variations()[0];
/// assert_eq!((best.mate_in(), best.centipawns(), best.moves().len()), (Some(2), None, 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Variation {
    moves: Vec<Move>,
    centipawns: i32,
    mate_in: Option<i32>,
}

impl SearchInfo {
    pub(super) fn new(game: &ChessGame, analysis: &Analysis, wdl: &WdlParams) -> Self {
        let variation = |line: &PvLine| {
            let moves = export_line(game.position(), &line.moves);
            let centipawns = WinModel::at(game.inner.position(), wdl).centipawns(line.score);
            Variation { moves, centipawns, mate_in: line.score.mate_in() }
        };
        Self {
            variations: analysis.lines.iter().map(variation).collect(),
            depth: analysis.depth.0.unsigned_abs(),
            nodes: analysis.nodes,
            elapsed: analysis.elapsed,
        }
    }

    /// The move to play. There is none only at checkmate and stalemate.
    pub fn best_move(&self) -> Option<Move> {
        self.variations.first().map(|variation| variation.moves[0])
    }

    /// The best one first.
    pub fn variations(&self) -> &[Variation] {
        &self.variations
    }

    /// How many plies deep the search has come.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// How many positions it has visited.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// How long it has taken.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}

impl Variation {
    /// One move or more.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The score, unless it is a mate. A lead of 100 wins half of the games.
    pub fn centipawns(&self) -> Option<i32> {
        self.mate_in.is_none().then_some(self.centipawns)
    }

    /// The moves until mate: negative if the side to move is the one that is mated.
    pub fn mate_in(&self) -> Option<i32> {
        self.mate_in
    }
}
