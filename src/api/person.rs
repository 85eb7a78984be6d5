//! The human opponent.

use std::fmt;
use std::sync::Arc;

use shakmaty::Move;

use super::game::{ChessGame, export};
use crate::eval::Evaluation;
use crate::human::{Human, Model, Persona, Rating};

/// Plays as a person of a given rating does, oversights included.
///
/// ```
/// use farsight::{ChessGame, Person};
///
/// let (mut person, game) = (Person::new(1500).with_seed(7), ChessGame::new());
/// assert_eq!(person.choose(&game), person.choose(&game));
///
/// let chances = person.probabilities(&game);
/// let total: f32 = chances.iter().map(|(_, chance)| chance).sum();
/// assert!(chances.len() == 20 && (total - 1.0).abs() < 0.001);
/// ```
pub struct Person {
    human: Human,
    rating: Rating,
    seed: Option<u64>,
}

impl Person {
    /// The rating is roughly on Lichess's scale. One outside 400 to 2800 counts as the nearest.
    pub fn new(rating: u16) -> Self {
        let human = Human::new(Model::embedded(), &Evaluation::default(), Arc::default());
        Self { human, rating: Rating::new(rating.into()), seed: None }
    }

    /// Makes the same game always get the same move. Without a seed, each choice is drawn afresh.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// The person's move. There is none only at checkmate and stalemate.
    pub fn choose(&mut self, game: &ChessGame) -> Option<Move> {
        let persona = Persona::new(self.rating, self.seed.unwrap_or_else(rand::random));
        self.human.play(&game.inner, persona).map(|mv| export(game.position(), mv))
    }

    /// Every legal move with the chance that [`choose`](Self::choose) plays it, the likeliest
    /// first. This takes as long as one choice.
    pub fn probabilities(&mut self, game: &ChessGame) -> Vec<(Move, f32)> {
        let chances = self.human.probabilities(&game.inner, Persona::new(self.rating, 0), None);
        chances.into_iter().map(|(mv, chance)| (export(game.position(), mv), chance)).collect()
    }
}

impl fmt::Debug for Person {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Person").field("rating", &self.rating.get()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{Color, Position as _};

    use super::*;
    use crate::chess::Ending;
    use crate::chess::testing::position;
    use crate::{Engine, SearchLimits};

    #[test]
    fn a_novice_mostly_mates_with_queen_or_rook_and_a_beginner_seldom() {
        let (mut defence, limits) = (Engine::new().unwrap(), SearchLimits::new().nodes(3000));
        let mut wins = |elo| {
            let is_won = |&seed: &u64| {
                let fen = format!("8/8/8/4k3/8/8/8/K{}6 w - -", ["R", "R", "Q"][seed as usize % 3]);
                let mut person = Person::new(elo).with_seed(seed);
                let mut game = ChessGame::from_position(position(&fen).to_shakmaty()).unwrap();
                while game.inner.ending().is_none() {
                    let mv = match game.position().turn() {
                        Color::White => person.choose(&game),
                        Color::Black => defence.search(&game, &limits).best_move(),
                    };
                    game.play(mv.unwrap()).unwrap();
                }
                game.inner.ending() == Some(Ending::Checkmate { winner: Color::White })
            };
            (0..18).filter(is_won).count()
        };
        let (beginner, novice) = (wins(400), wins(1200));
        assert!(beginner <= 9 && novice >= 14, "{beginner} {novice}");
    }

    #[test]
    fn moves_are_chosen_about_as_often_as_their_probabilities_say() {
        let game = ChessGame::new();
        let choices =
            Vec::from_iter((0..400).map(|seed| Person::new(800).with_seed(seed).choose(&game)));
        for (mv, chance) in Person::new(800).probabilities(&game) {
            let share = choices.iter().filter(|&&choice| choice == Some(mv)).count() as f32 / 400.0;
            assert!((share - chance).abs() < 0.07, "{mv}: {share} against {chance}");
        }
    }
}
