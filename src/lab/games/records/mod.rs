//! Self-play games, in memory and in files. `docs/formats.md` describes the format.

mod collection;
pub mod file;
mod labels;
mod target;

use anyhow::{Context, Result, bail, ensure};
pub use collection::Collection;
pub use file::Appender;
pub use labels::Labeller;
pub use target::Target;

use crate::chess::{Color, Move, Outcome, Position};
use crate::score::{Ply, Score, TtScore};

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

    pub fn encode(&self) -> Vec<u8> {
        let fen = self.start.fen();
        let mut bytes = vec![self.outcome.half_points(Color::White), fen.len() as u8];
        bytes.extend(fen.bytes());
        for &(mv, score) in &self.plies {
            bytes.extend(mv.bits().to_le_bytes());
            bytes.extend(score.to_tt(Ply::ROOT).0.to_le_bytes());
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
            let score = Score::from_tt(TtScore(i16::from_le_bytes([c, d])), Ply::ROOT);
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
