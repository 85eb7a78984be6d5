//! The searches behind the verdicts.

use std::sync::Arc;

use anyhow::Result;

use super::Verdict;
use crate::chess::{Game, Move, Position};
use crate::eval::Evaluation;
use crate::eval::wdl::WinModel;
use crate::params::Params;
use crate::pgn::PgnGame;
use crate::request::Limits;
use crate::score::{Depth, Ply, Score};
use crate::search::Search;
use crate::tablebase::Probing;

const BETTER_LINE_PLIES: usize = 6;

pub struct Reviewer {
    search: Search,
    params: Arc<Params>,
    limits: Limits,
}

impl Reviewer {
    /// Searches each position for this many nodes.
    pub fn new(nodes: u64) -> Result<Self> {
        Self::with_limits(Limits { nodes: Some(nodes), ..Limits::default() }, 16)
    }

    /// For many shallow verdicts, which a small table makes quick.
    pub fn to_depth(depth: Depth) -> Result<Self> {
        Self::with_limits(Limits::depth(depth), 1)
    }

    fn with_limits(limits: Limits, tt_mib: usize) -> Result<Self> {
        let params = Arc::default();
        let search = Search::new(Evaluation::default(), Arc::clone(&params), tt_mib)?;
        Ok(Self { search, params, limits })
    }

    pub fn with_tables(mut self, probing: Option<Probing>) -> Self {
        self.search.set_probing(probing);
        self
    }

    pub fn centipawns(&self, position: &Position, score: Score) -> i32 {
        WinModel::at(position, &self.params.wdl).centipawns(score)
    }

    /// A verdict for each move of the main line. `step` is called after each.
    pub fn review(&mut self, record: &PgnGame, step: impl Fn()) -> Vec<Verdict> {
        self.search.clear();
        let mut game = Game::new(record.start.clone());
        let mut before = game.clone();
        let mut ahead = self.best_line(&game);
        let verdicts = record.moves.iter().map(|entry| {
            game.play_or_pass(entry.mv);
            let (best, better) = std::mem::replace(&mut ahead, self.best_line(&game));
            let verdict = self.verdict(&before, entry.mv, better, best, a_ply_earlier(ahead.0));
            let verdict = self.look_again(&before, verdict);
            before.play_or_pass(entry.mv);
            step();
            verdict
        });
        verdicts.collect()
    }

    /// A verdict for each of these moves in one position. All are searched beside the best one.
    pub fn compare(&mut self, game: &Game, moves: &[Move]) -> Vec<Verdict> {
        self.search.clear();
        let (mut best, mut better) = self.best_line(game);
        let mut rivals = game.position().legal_moves().to_vec();
        rivals.retain(|mv| moves.contains(mv) || better.first() == Some(mv));
        let mut lines = Vec::new();
        if rivals.len() > 1 {
            let (extra_lines, only_moves) = (rivals.len() - 1, Some(rivals));
            let limits = Limits { only_moves, extra_lines, ..self.limits.clone() };
            lines = self.search.analyse(game, &limits).lines;
            (best, better) = (lines[0].score, lines[0].moves.clone());
        }
        let judge = |&mv: &Move| {
            let actual =
                lines.iter().find(|line| line.moves[0] == mv).map_or(best, |line| line.score);
            self.verdict(game, Some(mv), better.clone(), best, actual)
        };
        moves.iter().map(judge).collect()
    }

    fn verdict(
        &self,
        game: &Game,
        played: Option<Move>,
        mut better: Vec<Move>,
        best: Score,
        actual: Score,
    ) -> Verdict {
        let position = game.position().clone();
        let model = WinModel::at(&position, &self.params.wdl);
        better.truncate(BETTER_LINE_PLIES);
        Verdict { position, played, better, best, actual, model }
    }

    /// The search after a move sees a ply further than the one before it. So a mate that it finds
    /// may have been there after the best move too.
    fn look_again(&mut self, game: &Game, mut verdict: Verdict) -> Verdict {
        if verdict.allows_short_mate() {
            let mut game = game.clone();
            game.play(verdict.better[0]);
            let score = a_ply_earlier(self.best_line(&game).0);
            if score.is_loss() {
                verdict.best = verdict.best.min(score);
            }
        }
        verdict
    }

    fn best_line(&mut self, game: &Game) -> (Score, Vec<Move>) {
        match self.search.analyse(game, &self.limits).lines.pop() {
            Some(line) => (line.score, line.moves),
            None if game.position().in_check() => (Score::mated_at(Ply::ROOT), Vec::new()),
            None => (Score::DRAW, Vec::new()),
        }
    }
}

/// A position's score for the side that moved into it, to whom a mate is one ply further off.
fn a_ply_earlier(score: Score) -> Score {
    if score.is_decisive() { -score + score.get().signum() } else { -score }
}

/// The inverse of [`a_ply_earlier`].
pub(super) fn a_ply_later(score: Score) -> Score {
    if score.is_decisive() { -score - score.get().signum() } else { -score }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{game, uci};

    #[test]
    fn moves_are_compared_with_the_best_one() {
        let game = game("6k1/5ppp/8/8/8/8/r4PPP/3R2K1 w - -", "");
        let moves = ["d1d8", "d1d7", "d1d8"].map(|text| uci(game.position(), text));
        let verdicts = Reviewer::to_depth(Depth(6)).unwrap().compare(&game, &moves);
        let losses: Vec<_> = verdicts.iter().map(Verdict::loss).collect();
        assert!(matches!(losses[..], [0.0, 0.4..=1.0, 0.0]), "{losses:?}");
    }
}
