//! Moves to and from text.

use std::fmt;

use shakmaty::CastlingMode;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;

use super::{Move, MoveKind, Position};

impl Move {
    /// Castling is the king's two-square step in standard chess, and king takes rook in Chess960.
    /// A castling that standard chess does not have can only be written the second way.
    pub fn uci(self, mode: CastlingMode) -> UciMove {
        let (from, mut to) = (self.from(), self.to());
        if self.is(MoveKind::Castle) && mode.is_standard() {
            let (king_to, _) = self.castling_squares();
            if from.distance(king_to) == 2 {
                to = king_to;
            }
        }
        UciMove::Normal { from, to, promotion: self.promotion() }
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.uci(CastlingMode::Chess960))
    }
}

impl Position {
    /// The legal move that this UCI text names. King takes rook is understood in both modes.
    pub fn parse_uci(&self, text: &str, mode: CastlingMode) -> Option<Move> {
        self.find_uci(text.to_ascii_lowercase().parse().ok()?, mode)
    }

    pub fn find_uci(&self, wanted: UciMove, mode: CastlingMode) -> Option<Move> {
        let is_wanted =
            |mv: &Move| mv.uci(mode) == wanted || mv.uci(CastlingMode::Chess960) == wanted;
        self.legal_moves().into_iter().find(is_wanted)
    }

    /// Legal moves from here with their numbers, such as `3...Nf6 4.Qxf7#`.
    pub fn numbered(&self, moves: &[Move]) -> String {
        let (mut position, mut words) = (self.clone(), Vec::new());
        for &mv in moves {
            let is_numbered = words.is_empty() || position.turn().is_white();
            let number = is_numbered.then(|| move_number(position.ply_number()));
            words.push(number.unwrap_or_default() + &position.san(mv));
            position = position.play(mv);
        }
        words.join(" ")
    }

    /// A legal move in standard algebraic notation.
    pub fn san(&self, mv: Move) -> String {
        let position = self.to_shakmaty();
        let mv = mv.uci(CastlingMode::Chess960).to_move(&position).expect("the move is legal");
        SanPlus::from_move(position, mv).to_string()
    }
}

/// `1.` for ply 0, `1...` for ply 1, and so on.
pub fn move_number(ply: u32) -> String {
    format!("{}{}", ply / 2 + 1, if ply.is_multiple_of(2) { "." } else { "..." })
}
