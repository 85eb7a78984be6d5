//! Self-play games, in memory and in files. `docs/formats.md` describes the format.

mod collection;
mod file;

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
    /// It is given the mover's score, and the mover's result from 0 to 1.
    #[inline]
    pub fn for_each_lesson(&self, mut visit: impl FnMut(&Position, Score, f32)) {
        self.replay(|ply, position, mv, score| {
            let bare_king = Color::ALL.iter().any(|&side| !position.by_color(side).more_than_one());
            let hunted = bare_king && score.get().abs() > 2000;
            if ply >= UNSETTLED_PLIES
                && !position.in_check()
                && !position.is_noisy(mv)
                && !score.is_decisive()
                && !hunted
            {
                visit(position, score, f32::from(self.outcome.half_points(position.turn())) / 2.0);
            }
        });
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

/// What an evaluation should learn to predict. The result is the truth but noisy; the search's
/// score is steady but only as wise as its player.
pub fn target(score: Score, result: f32, result_weight: f32) -> f32 {
    result_weight * result + (1.0 - result_weight) * score.expectation()
}
