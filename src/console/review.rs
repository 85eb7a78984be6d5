//! Judges the moves of a game by how much of the expected result each gave away.

use std::sync::Arc;

use anyhow::Result;

use crate::chess::{Game, Move, Position};
use crate::eval::Evaluation;
use crate::eval::wdl::WinModel;
use crate::params::Params;
use crate::pgn::PgnGame;
use crate::score::{Ply, Score};
use crate::search::{Limits, Search};

/// The least loss of expected result for each mark, its PGN glyph, and its name.
const MARKS: [(f32, u8, &str); 3] =
    [(0.25, 4, "Blunder"), (0.15, 2, "Mistake"), (0.08, 6, "Inaccuracy")];
const BETTER_LINE_PLIES: usize = 6;

pub struct Verdict {
    /// The position before the move.
    pub position: Position,
    pub played: Option<Move>,
    /// The best line there.
    pub better: Vec<Move>,
    /// The mover's score with the best move, and with the one played.
    pub best: Score,
    pub actual: Score,
}

impl Verdict {
    /// From 0 to 1. Going from a large lead to a larger one costs next to nothing.
    pub fn loss(&self) -> f32 {
        if self.played == self.better.first().copied() {
            0.0
        } else {
            (self.best.expectation() - self.actual.expectation()).max(0.0)
        }
    }

    /// The glyph and the name, if the move deserves a mark.
    pub fn mark(&self) -> Option<(u8, &'static str)> {
        MARKS
            .into_iter()
            .find(|&(least, ..)| self.played.is_some() && self.loss() >= least)
            .map(|(_, glyph, name)| (glyph, name))
    }
}

pub struct Reviewer {
    search: Search,
    params: Arc<Params>,
    nodes: u64,
}

impl Reviewer {
    pub fn new(nodes: u64) -> Result<Self> {
        let params = Arc::default();
        Ok(Self {
            search: Search::new(Evaluation::default(), Arc::clone(&params), 16)?,
            params,
            nodes,
        })
    }

    pub fn centipawns(&self, position: &Position, score: Score) -> i32 {
        WinModel::at(position, &self.params.wdl).centipawns(score)
    }

    /// A verdict for each move. `step` is called after each.
    pub fn review(&mut self, record: &PgnGame, step: impl Fn()) -> Vec<Verdict> {
        self.search.clear();
        let mut game = Game::new(record.start.clone());
        let (mut best, mut better) = self.judge(&game);
        let verdicts = record.moves.iter().map(|entry| {
            let position = game.position().clone();
            game.play_or_pass(entry.mv);
            let (reply, line) = self.judge(&game);
            step();
            let (best, better) =
                (std::mem::replace(&mut best, reply), std::mem::replace(&mut better, line));
            Verdict { position, played: entry.mv, better, best, actual: -reply }
        });
        verdicts.collect()
    }

    fn judge(&mut self, game: &Game) -> (Score, Vec<Move>) {
        let limits = Limits { nodes: Some(self.nodes), ..Limits::default() };
        match self.search.analyse(game, &limits).lines.pop() {
            Some(line) => (line.score, line.moves.into_iter().take(BETTER_LINE_PLIES).collect()),
            None if game.position().in_check() => (Score::mated_at(Ply::ROOT), Vec::new()),
            None => (Score::DRAW, Vec::new()),
        }
    }
}
