//! What a person sees in a terminal.

pub mod analyse;
pub mod bench;
pub mod explain;
pub mod grade;
pub mod perft;
pub mod play;
mod players;
pub mod predict;
pub mod review;
pub mod threats;
pub mod tree;
mod typed;

use anyhow::{Context, Result};

use crate::chess::{Color, Position};
use crate::human::Rating;

/// Reads a rating from the command line.
fn rating() -> impl clap::builder::TypedValueParser<Value = Rating> {
    use clap::builder::TypedValueParser;
    let (least, most) = Rating::RANGE.into_inner();
    clap::value_parser!(i32).range(i64::from(least)..=most.into()).map(Rating::new)
}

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
