//! The board, drawn for a terminal.

use std::env;
use std::io::{self, IsTerminal};

use crate::chess::{Color, File, Move, Piece, Position, Rank, Square};

/// Colours of the 256-colour palette. Squares and pieces both have their own, so the terminal's
/// background does not matter, and the squares are middling, so both sides stand out on them.
const SQUARES: [u8; 2] = [94, 137];
const LAST_MOVE: [u8; 2] = [64, 106];
const CHECK: u8 = 160;
const INK: [u8; 2] = [16, 231];

pub fn wants_colour() -> bool {
    let set = |name| env::var_os(name).filter(|value| !value.is_empty());
    io::stdout().is_terminal()
        && set("NO_COLOR").is_none()
        && set("TERM").is_none_or(|term| term != "dumb")
        // The classic Windows console prints escape codes as text until it is told otherwise.
        && anstyle_query::windows::enable_ansi_colors() != Some(false)
}

/// `bottom` is the side whose pieces start nearest the reader.
pub fn draw(position: &Position, last_move: Option<Move>, bottom: Color, colour: bool) -> String {
    let (mut ranks, mut files) = (Rank::ALL, File::ALL);
    if bottom.is_white() {
        ranks.reverse()
    } else {
        files.reverse()
    }
    let cell = |square| {
        if colour {
            coloured(position, last_move, square)
        } else {
            plain(position.piece_at(square))
        }
    };
    let row = |rank: Rank| {
        format!(" {rank} {}\n", files.map(|file| cell(Square::from_coords(file, rank))).concat())
    };
    format!("{}   {}", ranks.map(row).concat(), files.map(|file| format!(" {file} ")).concat())
}

/// Capitals are White's, as in a FEN.
fn plain(piece: Option<Piece>) -> String {
    format!(" {} ", piece.map_or('.', |piece| piece.role().of(piece.color()).char()))
}

fn coloured(position: &Position, last_move: Option<Move>, square: Square) -> String {
    let paper = match last_move {
        _ if position.in_check() && square == position.king(position.turn()) => CHECK,
        Some(mv) if square == mv.from() || square == mv.to() => {
            LAST_MOVE[usize::from(square.is_light())]
        }
        _ => SQUARES[usize::from(square.is_light())],
    };
    // The selector after the pawn keeps terminals from drawing it as an emoji.
    let glyph = |piece: Piece| {
        (INK[piece.color() as usize], ["♟\u{fe0e}", "♞", "♝", "♜", "♛", "♚"][piece.role_index()])
    };
    let (ink, glyph) = position.piece_at(square).map_or((paper, " "), glyph);
    format!("\x1b[48;5;{paper};38;5;{ink}m {glyph} \x1b[0m")
}
