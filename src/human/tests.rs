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

/// The chance of a move, in percent.
fn percent(game: &Game, mv: &str, elo: i32, oversights: bool) -> f32 {
    let persona = Persona { oversights, ..Persona::new(Rating::new(elo), 0) };
    let chances = human().probabilities(game, persona, None);
    100.0 * chances.iter().find(|it| it.0 == uci(game.position(), mv)).unwrap().1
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
    // Online, club players take about two in three of the queens that step into a piece's reach.
    let hanging = game(START, "e2e4 e7e5 g1f3 d8h4");
    assert!((60.0..77.0).contains(&percent(&hanging, "f3h4", 1400, true)));
    assert!(percent(&hanging, "f3h4", 2600, true) >= 90.0);
    assert!(percent(&hanging, "f3h4", 1400, false) >= 99.0);
    // The bishop draws the king away from the queen.
    let trap = game(START, "e2e4 c7c5 d2d4 c5d4 c2c3 d4c3 b1c3 d7d6 f1c4 g8f6 e4e5 d6e5");
    let [club, attentive] =
        [true, false].map(|oversights| percent(&trap, "c4f7", 1200, oversights));
    assert!(
        club + 10.0 < attentive && club + 10.0 < percent(&trap, "c4f7", 2000, true),
        "{club} {attentive}"
    );
}

#[test]
fn only_a_player_with_oversights_has_any_to_name() {
    let (mut human, game) = (human(), game(START, "e2e4 e7e5 g1f3 d7d6 f1c4 c8g4 b1c3 h7h6 f3e5"));
    let mut named = |oversights| {
        let decisions = (0..40).map(|seed| {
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

#[test]
fn it_knows_the_theory_of_its_rating() {
    let (caro_kann, ruy_lopez) =
        (game(START, "e2e4 c7c6 d2d4 d7d5 e4e5"), game(START, "e2e4 e7e5 g1f3 b8c6 f1b5"));
    assert!(percent(&caro_kann, "e7e6", 1800, true) < 10.0);
    assert!(
        percent(&ruy_lopez, "a7a6", 2200, true) > 10.0 + percent(&ruy_lopez, "a7a6", 1100, true)
    );
    assert!(percent(&game(START, "d2d4 g8f6 c2c4 g7g6 b1c3"), "d7d5", 1800, true) > 10.0);
}

#[test]
fn an_early_mate_is_played_though_collections_lack_such_games() {
    for (moves, mate) in [
        ("e2e4 e7e5 d1h5 b8c6 f1c4 g8f6", "h5f7"),
        ("e2e4 e7e5 f1c4 b8c6 d1f3 d7d6", "f3f7"),
        ("f2f3 e7e5 g2g4", "d8h4"),
    ] {
        let chance = percent(&game(START, moves), mate, 1500, true);
        assert!(chance > 75.0, "{moves}: {chance}");
    }
}

/// The mean over positions of the chance of the likeliest move.
#[test]
fn it_is_less_sure_of_its_move_in_time_trouble() {
    let (mut human, persona) = (human(), Persona::new(Rating::new(1500), 1));
    let (mut game, mut sureness) = (Game::default(), [0.0; 2]);
    while game.moves().len() < 60 && game.ending().is_none() {
        for (sum, seconds) in sureness.iter_mut().zip([3, 5400]) {
            let clock = Clock { remaining: Duration::from_secs(seconds), ..Clock::default() };
            *sum += human.probabilities(&game, persona, Some(clock))[0].1;
        }
        game.play(choose(&mut human, &game, persona));
    }
    assert!(sureness[0] < 0.97 * sureness[1], "{sureness:?}");
}

#[test]
fn each_line_shows_its_own_score() {
    let (game, limits) =
        (game(START, "e2e4 e7e5 g1f3 d8h4"), Limits { extra_lines: 2, ..Limits::default() });
    let persona = Persona { variety: 0, ..Persona::new(Rating::new(1500), 1) };
    let lines = human().decide(&game, persona, &limits, &Signal::new(false)).analysis.lines;
    assert!(
        lines.len() == 3
            && lines[0].score > lines[1].score + 500
            && lines[1].score >= lines[2].score
    );
}
