//! Plays one game to its end, or to the point where the end is plain.

use crate::chess::{Game, Move, Outcome, Position};
use crate::eval::is_known_win;
use crate::lab::games::records::Record;
use crate::score::Score;

/// A lead so large that a game for training has shown how a won position is converted.
pub const CONVERTED: i32 = 1400;
/// A lead that is enough where only the result matters.
pub const DECIDED: i32 = 600;
/// A game is won once both sides have seen such a lead for so many plies running.
const WINNING_PLIES: usize = 4;
/// A game is drawn once, late enough, the score has stayed this near zero for so many plies.
const LEVEL_LEAD: i32 = 12;
const LEVEL_PLIES: usize = 12;
const LEVEL_FROM_PLY: usize = 70;
/// With this many men or fewer, any lead may be a fortress, so it is played out until the win is
/// certain. A level score, though, can be trusted from the start.
const ENDING_MEN: usize = 7;
const LONGEST_GAME: usize = 600;

/// The lead that ends a game for training. Won positions teach little for their time, so few games
/// go on to show them.
pub fn training_lead(game_number: u64) -> i32 {
    if game_number.is_multiple_of(4) { CONVERTED } else { DECIDED }
}

/// `choose` gives the mover's move and its score.
pub fn play(
    start: Position,
    winning_lead: i32,
    mut choose: impl FnMut(&Game) -> Option<(Move, Score)>,
) -> Record {
    let (mut game, mut plies) = (Game::new(start.clone()), Vec::new());
    let outcome = loop {
        if let Some(outcome) = outcome(&game, &plies, winning_lead) {
            break outcome;
        }
        let (mv, score) = choose(&game).expect("a game that has not ended has a move");
        plies.push((mv, score));
        game.play(mv);
    };
    Record { start, plies, outcome }
}

/// How a game has ended, by the rules or by its scores, if it has.
pub fn outcome(game: &Game, plies: &[(Move, Score)], winning_lead: i32) -> Option<Outcome> {
    let ended = game.ending().map(|ending| ending.outcome());
    ended.or_else(|| adjudicate(plies, game.position(), winning_lead))
}

fn adjudicate(plies: &[(Move, Score)], position: &Position, winning_lead: i32) -> Option<Outcome> {
    let (last_mover, is_ending) = (!position.turn(), position.occupied().count() <= ENDING_MEN);
    let may_win = !is_ending || is_known_win(position) || plies.last()?.1.is_decisive();
    // Scores for the last mover, latest first.
    let leads = || {
        plies
            .iter()
            .rev()
            .zip([1, -1].into_iter().cycle())
            .map(|((_, score), sign)| sign * score.get())
    };
    for (side, sign) in [(last_mover, 1), (!last_mover, -1)] {
        if may_win
            && leads().take_while(|lead| sign * lead >= winning_lead).count() >= WINNING_PLIES
        {
            return Some(Outcome::Win(side));
        }
    }
    let level = plies.len() >= if is_ending { LEVEL_PLIES } else { LEVEL_FROM_PLY }
        && leads().take(LEVEL_PLIES).all(|lead| lead.abs() <= LEVEL_LEAD);
    (level || plies.len() >= LONGEST_GAME).then_some(Outcome::Draw)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Color;
    use crate::chess::testing::position;

    #[test]
    fn a_lead_in_an_ending_counts_only_once_the_win_is_certain() {
        let verdict = |fen: &str| {
            let mv = position(fen).legal_moves()[0];
            let plies = [-2000, 2000, -2000, 2000].map(|lead| (mv, Score::from_eval(lead)));
            adjudicate(&plies, &position(fen), CONVERTED)
        };
        let won = Some(Outcome::Win(Color::White));
        assert_eq!(verdict("k7/8/8/P7/8/8/8/K1B5 b - -"), None);
        assert_eq!(verdict("k7/8/8/P7/8/8/8/K1R5 b - -"), won);
        assert_eq!(verdict("k7/pp6/8/PPP5/8/8/8/K1B5 b - -"), won);
    }
}
