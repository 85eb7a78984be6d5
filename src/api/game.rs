//! A game, and the way between shakmaty's moves and the search's own.

use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _};

use super::Error;
use crate::chess::{Game, Move, Position};

/// A position and the moves that led to it, which matter for repetitions and to how people play.
///
/// ```
/// use farsight::ChessGame;
/// use farsight::shakmaty::{Color, Position, san::San};
///
/// let mut game = ChessGame::new();
/// game.play("e4".parse::<San>()?.to_move(game.position())?)?;
/// assert_eq!(game.position().turn(), Color::Black);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ChessGame {
    position: Chess,
    pub(super) inner: Game,
}

impl ChessGame {
    /// A game at the usual start.
    pub fn new() -> Self {
        Self::default()
    }

    /// A game from any position of chess or Chess960 in which neither side has over 16 pieces.
    pub fn from_position(position: Chess) -> Result<Self, Error> {
        let fen = Fen::from_position(&position, EnPassantMode::Legal).to_string();
        let start = Position::from_fen(&fen).map_err(|error| Error(error.to_string()))?;
        Ok(Self { position, inner: Game::new(start) })
    }

    /// The position now.
    pub fn position(&self) -> &Chess {
        &self.position
    }

    /// Plays a move. An illegal one is refused, and changes nothing.
    pub fn play(&mut self, mv: shakmaty::Move) -> Result<(), Error> {
        let mode = CastlingMode::Chess960;
        let own = self.inner.position().find_uci(mv.to_uci(mode), mode);
        let Some(own) = own.filter(|_| self.position.is_legal(mv)) else {
            let text = mv.to_uci(self.position.castles().mode());
            return Err(Error(format!("the move {text} is illegal")));
        };
        self.position.play_unchecked(mv);
        self.inner.play(own);
        Ok(())
    }
}

/// Legal moves from `start` as shakmaty has them.
pub(super) fn export_line(start: &Chess, moves: &[Move]) -> Vec<shakmaty::Move> {
    let play = |position: &mut Chess, &mv| {
        Some(export(position, mv)).inspect(|&mv| position.play_unchecked(mv))
    };
    moves.iter().scan(start.clone(), play).collect()
}

/// A legal move of `position` as shakmaty has it.
pub(super) fn export(position: &Chess, mv: Move) -> shakmaty::Move {
    mv.uci(CastlingMode::Chess960).to_move(position).expect("the move is legal")
}
