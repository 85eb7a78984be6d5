//! How the player behaves over many seeds.

use super::*;
use crate::chess::testing::{game, uci};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";

fn human() -> Human {
    Human::new(Model::embedded(), &Evaluation::default(), Arc::default())
}

fn decide(human: &mut Human, game: &Game, persona: Persona) -> Decision {
    human.decide(game, persona, &Limits::default(), &Signal::new(false))
}

fn choose(human: &mut Human, game: &Game, persona: Persona) -> Move {
    human.play(game, persona).unwrap()
}

/// How often in a hundred seeds the move is played.
fn percent(game: &Game, mv: &str, elo: i32, oversights: bool) -> usize {
    let (mut human, mv) = (human(), uci(game.position(), mv));
    (0..100)
        .filter(|&seed| {
            choose(&mut human, game, Persona { oversights, ..Persona::new(Rating::new(elo), seed) })
                == mv
        })
        .count()
}

#[test]
fn a_seed_repeats_its_move_and_variety_spreads_them() {
    let (mut human, game) = (human(), game(START, "e2e4"));
    let mut moves = |variety| -> Vec<_> {
        (0..30)
            .map(|seed| {
                choose(
                    &mut human,
                    &game,
                    Persona { variety, oversights: false, ..Persona::new(Rating::new(1200), seed) },
                )
            })
            .collect()
    };
    let (varied, fixed) = (moves(100), moves(0));
    assert_eq!(varied, moves(100));
    assert!(varied.iter().any(|&mv| mv != varied[0]) && fixed.iter().all(|&mv| mv == fixed[0]));
}

#[test]
fn a_hanging_queen_is_taken_and_a_combination_is_often_missed() {
    assert!(percent(&game(START, "e2e4 e7e5 g1f3 d8h4"), "f3h4", 1400, true) >= 90);
    // The bishop draws the king away from the queen.
    let trap = game(START, "e2e4 c7c5 d2d4 c5d4 c2c3 d4c3 b1c3 d7d6 f1c4 g8f6 e4e5 d6e5");
    let [club, attentive] =
        [true, false].map(|oversights| percent(&trap, "c4f7", 1200, oversights));
    assert!(
        club + 10 < attentive && club + 10 < percent(&trap, "c4f7", 2000, true),
        "{club} {attentive}"
    );
}

#[test]
fn only_a_player_with_oversights_has_any_to_name() {
    let (mut human, game) = (human(), game(START, "e2e4 d7d5 g1f3 c8g4 f3e5"));
    let mut named = |oversights| {
        let decisions = (0..100).map(|seed| {
            decide(
                &mut human,
                &game,
                Persona { oversights, ..Persona::new(Rating::new(800), seed) },
            )
        });
        decisions.filter(|decision| decision.oversight.is_some()).count()
    };
    assert!(named(true) > 0 && named(false) == 0);
}
