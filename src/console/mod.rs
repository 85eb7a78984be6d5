//! What a person sees in a terminal.

pub mod analyse;
pub mod bench;
pub mod explain;
pub mod perft;
pub mod play;
pub mod threats;
pub mod tree;

use anyhow::{Context, Result};

use crate::chess::{Color, Position};

fn side_name(side: Color) -> &'static str {
    side.fold_wb("White", "Black")
}

/// A FEN from the command line, quoted or not. No words mean the start position.
fn read_fen(words: &[String]) -> Result<Position> {
    let fen = words.join(" ");
    if fen.is_empty() || fen == "startpos" {
        return Ok(Position::default());
    }
    let (position, repairs) = Position::from_fen_with_repairs(&fen)
        .with_context(|| format!("cannot use the FEN {fen:?}"))?;
    repairs.iter().for_each(|repair| eprintln!("note: {repair}"));
    Ok(position)
}
