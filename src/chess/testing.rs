//! Seeded games and positions for tests.

use rand::prelude::*;

use super::{Game, Move, Position};

pub fn position(fen: &str) -> Position {
    Position::from_fen(fen).unwrap()
}

pub fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(position(fen));
    for text in moves.split_whitespace() {
        game.play(uci(game.position(), text));
    }
    game
}

pub fn uci(position: &Position, text: &str) -> Move {
    position.parse_uci(text, super::CastlingMode::Standard).unwrap()
}

/// Games of random moves, every second one from a Chess960 start.
pub fn random_games(count: u64) -> impl Iterator<Item = (Position, Vec<Move>)> {
    (0..count).map(|seed| {
        let mut rng = crate::random::rng_for(seed, 0);
        let start = match seed % 2 {
            0 => Position::default(),
            _ => Position::chess960(rng.random_range(0..960)),
        };
        let mut position = start.clone();
        let next = || {
            let mv = *position.legal_moves().choose(&mut rng)?;
            position = position.play(mv);
            Some(mv)
        };
        (start, std::iter::from_fn(next).take(300).collect())
    })
}

pub fn random_positions(games: u64) -> impl Iterator<Item = Position> {
    random_games(games).flat_map(|(start, moves)| {
        moves.into_iter().scan(start, |position, mv| {
            *position = position.play(mv);
            Some(position.clone())
        })
    })
}
