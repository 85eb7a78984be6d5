//! Self-play games, in memory and in files. `docs/formats.md` describes the format.

mod collection;
pub mod file;

use anyhow::{Context, Result, bail, ensure};
pub use collection::Collection;
pub use file::Appender;

use crate::chess::{Color, Move, Outcome, Position};
use crate::score::{Ply, Score, TableScore};

/// The moves just after a random opening mostly cash in its blunders.
const UNSETTLED_PLIES: usize = 2;

/// A whole game.
#[derive(Clone, Debug)]
pub struct Record {
    pub start: Position,
    /// Each move, with its mover's score for the position before it.
    pub plies: Vec<(Move, Score)>,
    pub outcome: Outcome,
}

impl Record {
    /// Visits each ply: its number, the position, the move played there, and the mover's score.
    #[inline]
    pub fn replay(&self, mut visit: impl FnMut(usize, &Position, Move, Score)) {
        let mut position = self.start.clone();
        for (ply, &(mv, score)) in self.plies.iter().enumerate() {
            visit(ply, &position, mv, score);
            position.apply(&position.changes(mv));
        }
    }

    /// Visits the positions that an evaluation can learn from: those that are quiet and undecided.
    /// Each comes with the result, from 0 to 1, that its mover should learn to expect.
    #[inline]
    pub fn for_each_lesson(&self, teaching: Teaching, mut visit: impl FnMut(&Position, f32)) {
        let outlooks = self.outlooks(teaching.hindsight);
        self.replay(|ply, position, mv, score| {
            let bare_king = Color::ALL.iter().any(|&side| !position.by_color(side).more_than_one());
            let hunted = bare_king && score.get().abs() > 2000;
            if ply >= UNSETTLED_PLIES
                && !position.in_check()
                && !position.is_noisy(mv)
                && !score.is_decisive()
                && !hunted
            {
                let result = self.result(position.turn());
                visit(
                    position,
                    teaching.result_weight * result
                        + (1.0 - teaching.result_weight) * outlooks[ply],
                );
            }
        });
    }

    fn result(&self, side: Color) -> f32 {
        f32::from(self.outcome.half_points(side)) / 2.0
    }

    /// For each ply, an average of what its mover's score and all later scores promise.
    fn outlooks(&self, hindsight: f32) -> Vec<f32> {
        let mut outlooks = vec![0.0; self.plies.len()];
        let mut later = self.result(self.start.turn() ^ (self.plies.len() % 2 == 1));
        for (outlook, (_, score)) in outlooks.iter_mut().zip(&self.plies).rev() {
            later = hindsight * (1.0 - later) + (1.0 - hindsight) * score.expectation();
            *outlook = later;
        }
        outlooks
    }

    pub fn encode(&self) -> Vec<u8> {
        let fen = self.start.fen();
        let mut bytes = vec![self.outcome.half_points(Color::White), fen.len() as u8];
        bytes.extend(fen.bytes());
        for &(mv, score) in &self.plies {
            bytes.extend(mv.bits().to_le_bytes());
            bytes.extend(score.to_table(Ply::ROOT).0.to_le_bytes());
        }
        bytes
    }

    /// Reads a game without checking that its moves are legal.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let [result, fen_length, rest @ ..] = bytes else { bail!("it is too short") };
        let (fen, plies) =
            rest.split_at_checked(usize::from(*fen_length)).context("it is too short")?;
        let outcome = match result {
            0 => Outcome::Win(Color::Black),
            1 => Outcome::Draw,
            2 => Outcome::Win(Color::White),
            _ => bail!("its result is unknown"),
        };
        let (plies, odd) = plies.as_chunks();
        ensure!(odd.is_empty(), "it ends inside a move");
        let ply = |&[a, b, c, d]: &[u8; 4]| {
            let score = Score::from_table(TableScore(i16::from_le_bytes([c, d])), Ply::ROOT);
            Move::from_bits(u16::from_le_bytes([a, b])).map(|mv| (mv, score))
        };
        let plies = plies.iter().map(ply).collect::<Option<_>>().context("a move is blank")?;
        Ok(Self { start: Position::from_fen(str::from_utf8(fen)?)?, plies, outcome })
    }

    fn check_moves(&self) -> Result<()> {
        let mut position = self.start.clone();
        for (ply, &(mv, _)) in self.plies.iter().enumerate() {
            ensure!(position.is_legal(mv), "ply {} is illegal", ply + 1);
            position = position.play(mv);
        }
        Ok(())
    }
}

/// What an evaluation should learn to predict. The result is the truth, but noisy; a search's score
/// is steady, but only as wise as its player. The scores of the next few plies lie between the two.
#[derive(Clone, Copy, Default)]
pub struct Teaching {
    pub result_weight: f32,
    /// How much each later score counts against the one before it.
    pub hindsight: f32,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::random_games;

    #[test]
    fn hindsight_sees_later_scores_from_the_movers_side() {
        let (start, moves) = random_games(1).next().unwrap();
        let plies = moves.into_iter().zip([0, 0, 9000].map(Score::from_eval)).collect();
        let record = Record { start, plies, outcome: Outcome::Win(Color::White) };
        assert_eq!(record.outlooks(0.0), [0.5, 0.5, 1.0]);
        assert_eq!(record.outlooks(0.5), [0.625, 0.25, 1.0]);
        assert_eq!(record.outlooks(1.0), [1.0, 0.0, 1.0]);
    }
}
