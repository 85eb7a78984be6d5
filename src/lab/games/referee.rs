//! Plays one game to its end, or to the point where the end is plain.

use crate::chess::{Color, Game, Move, Outcome, Position};
use crate::lab::records::Record;
use crate::score::Score;

/// A game is won once both sides have seen this lead for so many plies running. It is large, so
/// that the games still show how a won position is converted.
const WINNING_LEAD: i32 = 1400;
const WINNING_PLIES: usize = 4;
/// A game is drawn once, late enough, the score has stayed this near zero for so many plies.
const LEVEL_LEAD: i32 = 12;
const LEVEL_PLIES: usize = 12;
const LEVEL_FROM_PLY: usize = 70;
const LONGEST_GAME: usize = 600;

/// `choose` gives the mover's move and its score.
pub fn play(start: Position, mut choose: impl FnMut(&Game) -> Option<(Move, Score)>) -> Record {
    let (mut game, mut plies) = (Game::new(start.clone()), Vec::new());
    let outcome = loop {
        let ended = game.ending().map(|ending| ending.outcome());
        if let Some(outcome) = ended.or_else(|| adjudicate(&plies, !game.position().turn())) {
            break outcome;
        }
        let (mv, score) = choose(&game).expect("a game that has not ended has a move");
        plies.push((mv, score));
        game.play(mv);
    };
    Record { start, plies, outcome }
}

fn adjudicate(plies: &[(Move, Score)], last_mover: Color) -> Option<Outcome> {
    // Scores for the last mover, latest first.
    let leads = || {
        plies
            .iter()
            .rev()
            .zip([1, -1].into_iter().cycle())
            .map(|((_, score), sign)| sign * score.get())
    };
    for (side, sign) in [(last_mover, 1), (!last_mover, -1)] {
        if leads().take_while(|lead| sign * lead >= WINNING_LEAD).count() >= WINNING_PLIES {
            return Some(Outcome::Win(side));
        }
    }
    let level = plies.len() >= LEVEL_FROM_PLY
        && leads().take(LEVEL_PLIES).all(|lead| lead.abs() <= LEVEL_LEAD);
    (level || plies.len() >= LONGEST_GAME).then_some(Outcome::Draw)
}
