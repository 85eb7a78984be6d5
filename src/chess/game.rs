//! A position with its past, which is enough to tell whether the game is over.

use shakmaty::{Color, Role, Square};

use super::{KeyHistory, Move, Position};

#[derive(Clone, Debug, Default)]
pub struct Game {
    position: Position,
    history: KeyHistory,
    recent: Recent,
    start: Position,
    moves: Vec<Option<Move>>,
}

/// A position that the game has left, and the move that left it.
#[derive(Clone, Debug)]
pub struct Turn {
    pub position: Position,
    pub recent: Recent,
    pub played: Option<Move>,
}

/// The last two moves, as far as they are known.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recent {
    pub last: Option<Move>,
    /// What the last move captured.
    pub victim: Option<Role>,
    pub before: Option<Move>,
}

impl Recent {
    /// The square on which the last move captured.
    pub fn taken_on(self) -> Option<Square> {
        self.last.filter(|_| self.victim.is_some()).map(Move::to)
    }

    /// The same once this move, or a pass, is played in `position`.
    pub fn after(self, position: &Position, mv: Option<Move>) -> Self {
        Self { last: mv, victim: mv.and_then(|mv| position.victim(mv)), before: self.last }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Checkmate { winner: Color },
    Stalemate,
    Repetition,
    FiftyMoves,
    DeadPosition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Win(Color),
    Draw,
}

impl Game {
    /// The most that is read from outside: over five times the longest game that the rules allow.
    pub const MAX_PLIES: usize = 100_000;

    pub fn new(start: Position) -> Self {
        let (history, recent, moves) = Default::default();
        Self { position: start.clone(), history, recent, start, moves }
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn start(&self) -> &Position {
        &self.start
    }

    /// None stands for a pass.
    pub fn moves(&self) -> &[Option<Move>] {
        &self.moves
    }

    /// The game as it stood after this many plies.
    pub fn until(&self, plies: usize) -> Self {
        let mut game = Self::new(self.start.clone());
        self.moves[..plies].iter().for_each(|&mv| game.play_or_pass(mv));
        game
    }

    pub fn history(&self) -> &KeyHistory {
        &self.history
    }

    pub fn recent(&self) -> Recent {
        self.recent
    }

    /// The last `count` turns of both sides, the latest first. The game is replayed to find them.
    pub fn last_turns(&self, count: usize) -> Vec<Turn> {
        let (mut position, mut recent) = (self.start.clone(), Recent::default());
        let mut turns = Vec::new();
        for (ply, &played) in self.moves.iter().enumerate() {
            if ply + count >= self.moves.len() {
                turns.push(Turn { position: position.clone(), recent, played });
            }
            (recent, position) = (recent.after(&position, played), position.play_or_pass(played));
        }
        turns.reverse();
        turns
    }

    /// Plays a legal move.
    pub fn play(&mut self, mv: Move) {
        self.play_or_pass(Some(mv));
    }

    /// A copy of the game, one legal move on.
    pub fn after(&self, mv: Move) -> Self {
        let mut next = self.clone();
        next.play(mv);
        next
    }

    /// Without a move the turn is handed over, and the mover must not be in check.
    pub fn play_or_pass(&mut self, mv: Option<Move>) {
        self.history.push(self.position.key());
        self.moves.push(mv);
        self.recent = self.recent.after(&self.position, mv);
        self.position = self.position.play_or_pass(mv);
    }

    /// Whether any position since the last capture or pawn move has stood on the board twice.
    pub fn has_repeated(&self) -> bool {
        !self.history.seen_twice(&self.position).is_empty()
    }

    /// Whether this move, or some reply to it, ends the game in a draw.
    pub fn allows_draw(&self, mv: Move) -> bool {
        let is_drawn = |game: &Self| game.ending().map(Ending::outcome) == Some(Outcome::Draw);
        let next = self.after(mv);
        is_drawn(&next)
            || next.position.legal_moves().into_iter().any(|reply| is_drawn(&next.after(reply)))
    }

    /// Why the game is over, taking every draw that could be claimed as claimed.
    pub fn ending(&self) -> Option<Ending> {
        let position = &self.position;
        match position.count_moves() {
            0 if position.in_check() => Some(Ending::Checkmate { winner: !position.turn() }),
            0 => Some(Ending::Stalemate),
            _ if position.is_dead() => Some(Ending::DeadPosition),
            _ if position.fifty_moves_passed() => Some(Ending::FiftyMoves),
            _ => self.history.occurrences(position).nth(1).map(|_| Ending::Repetition),
        }
    }
}

impl Ending {
    pub fn outcome(self) -> Outcome {
        match self {
            Self::Checkmate { winner } => Outcome::Win(winner),
            _ => Outcome::Draw,
        }
    }
}

impl Outcome {
    /// 2 for a win, 1 for a draw and 0 for a loss.
    pub fn half_points(self, side: Color) -> u8 {
        match self {
            Self::Win(winner) => 2 * u8::from(winner == side),
            Self::Draw => 1,
        }
    }

    pub fn pgn(self) -> &'static str {
        match self {
            Self::Win(winner) => winner.fold_wb("1-0", "0-1"),
            Self::Draw => "1/2-1/2",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::game;

    #[test]
    fn each_ending_is_recognised() {
        let rook = "k7/8/1K6/8/8/8/8/7R w - -";
        let late = "k7/8/1K6/8/8/8/8/7R w - - 99 90";
        let shuffle = "h1h2 a8b8 h2h1 b8a8 ";
        for (fen, moves, ending) in [
            (rook, shuffle, None),
            (rook, &shuffle.repeat(2), Some(Ending::Repetition)),
            (late, "h1h2", Some(Ending::FiftyMoves)),
            (late, "h1h8", Some(Ending::Checkmate { winner: Color::White })),
            ("k7/8/1K6/8/8/8/8/2Q5 w - -", "c1c7", Some(Ending::Stalemate)),
            ("kb6/8/8/8/8/8/8/2B1K3 w - -", "", Some(Ending::DeadPosition)),
            ("kb6/8/8/8/8/8/8/1B2K3 w - -", "", None),
        ] {
            assert_eq!(game(fen, moves).ending(), ending, "{fen} {moves}");
        }
    }
}
