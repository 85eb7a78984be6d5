//! What the search as a whole must find.

mod mates;
mod tablebases;
mod timing;

use std::sync::Arc;

use super::*;
use crate::chess::testing::{game, random_positions, uci};
use crate::chess::{Color, Ending};
use crate::eval::Evaluator;
use crate::score::{Depth, Score};

fn searches() -> [Search; 2] {
    [Evaluation::Classical, Evaluation::default()]
        .map(|evaluation| Search::new(evaluation, Arc::default(), 2).unwrap())
}

/// A search that stops dead at its depth, for comparison.
fn fixed_depth(
    game: &Game,
    depth: u32,
    evaluator: &mut Evaluator,
) -> (Score, Option<crate::chess::Move>) {
    let value = |mv| {
        let mut next = game.clone();
        next.play(mv);
        (-fixed_depth(&next, depth - 1, evaluator).0, Some(mv))
    };
    let moves = game.position().legal_moves().into_iter().filter(|_| depth > 0);
    moves
        .map(value)
        .max_by_key(|&(score, _)| score)
        .unwrap_or_else(|| (evaluator.evaluate_afresh(game.position()), None))
}

#[test]
fn a_sacrifice_for_zugzwang_is_found_although_a_pass_would_refute_it() {
    let [_, mut search] = searches();
    let limits = Limits { nodes: Some(500_000), ..Limits::default() };
    for (fen, key) in
        [("kbK5/pp6/1P6/8/8/8/8/R7 w - -", "a1a6"), ("1q1k4/2Rr4/8/2Q3K1/8/8/8/8 w - -", "g5h6")]
    {
        let game = game(fen, "");
        search.clear();
        let best = search.analyse(&game, &limits).best().unwrap().0;
        assert_eq!(best, uci(game.position(), key), "{fen}");
    }
}

#[test]
fn no_material_is_thrown_away_to_push_a_loss_over_the_horizon() {
    for (fen, depth, sacrifice) in [
        // The queen's capture looks free, because the recapture lies past the horizon.
        ("6k1/5ppp/4p3/3p4/8/8/5PPP/3Q2K1 w - -", 1, "d1d5"),
        // The rook in the corner is lost. A check that gives the knight hides that for a move.
        ("6nk/6pp/8/8/7N/8/Pb3PPP/RN4K1 w - -", 2, "h4g6"),
        // The pawn queens whatever White does. Giving the knight only puts that off.
        ("6nk/6pp/8/8/7N/7P/p5PK/8 w - -", 2, "h4g6"),
    ] {
        let game = game(fen, "");
        let sacrifice = uci(game.position(), sacrifice);
        let mut evaluator = Evaluator::new(&Evaluation::Classical, Arc::default());
        assert_eq!(fixed_depth(&game, depth, &mut evaluator).1, Some(sacrifice), "{fen}");
        for mut search in searches() {
            assert_ne!(
                search.analyse(&game, &Limits::depth(Depth(depth as i32))).best().unwrap().0,
                sacrifice,
                "{fen}"
            );
        }
    }
}

#[test]
fn a_bare_king_is_mated() {
    for fen in [
        "8/8/8/4k3/8/8/8/KQ6 w - -",
        "8/8/8/4k3/8/8/8/KR6 w - -",
        "8/8/8/4k3/8/8/8/KBB5 w - -",
        "8/8/8/4k3/8/8/8/KBN5 w - -",
    ] {
        let ([mut white, mut black], mut game) = (searches(), game(fen, ""));
        while game.ending().is_none() {
            let (search, nodes) =
                game.position().turn().fold_wb((&mut white, 100_000), (&mut black, 10_000));
            game.play(search.analyse(&game, &Limits::soft_nodes(nodes)).best().unwrap().0);
        }
        assert_eq!(game.ending(), Some(Ending::Checkmate { winner: Color::White }), "{fen}");
    }
}

/// If the search went on past the fortress, pruning could make the king seem to leave it.
#[test]
fn the_wrong_bishop_is_a_draw_at_every_depth() {
    for fen in ["7k/8/7P/7K/8/8/4B3/8 w - -", "8/8/8/3b4/p7/pk6/8/1K6 w - -"] {
        for mut search in searches() {
            for depth in (1..=20).map(Depth) {
                let analysis = search.analyse(&game(fen, ""), &Limits::depth(depth));
                assert_eq!(analysis.best().unwrap().1, Score::DRAW, "{fen} at {depth:?}");
            }
        }
    }
}

#[test]
fn lines_are_legal_distinct_and_end_where_they_say() {
    let [_, mut search] = searches();
    let mut mates = 0;
    for position in random_positions(12).step_by(11) {
        let (game, limits) =
            (Game::new(position), Limits { extra_lines: 2, ..Limits::depth(Depth(6)) });
        let lines = search.analyse(&game, &limits).lines;
        let first_moves: std::collections::HashSet<_> =
            lines.iter().map(|line| line.moves[0]).collect();
        assert_eq!(first_moves.len(), game.position().count_moves().min(3));
        assert!(lines.is_sorted_by(|a, b| a.score >= b.score));
        for line in lines {
            let mut end = game.clone();
            for &mv in &line.moves {
                assert!(end.position().is_legal(mv));
                end.play(mv);
            }
            if let Some(moves) = line.score.mate_in() {
                assert!(
                    matches!(end.ending(), Some(Ending::Checkmate { .. })),
                    "{}",
                    game.position().fen()
                );
                assert_eq!(line.moves.len().div_ceil(2), moves.unsigned_abs() as usize);
                mates += 1;
            }
        }
    }
    assert!(mates > 0);
}

#[test]
fn a_board_full_of_captures_does_not_explode() {
    let game = game("k7/8/qqqqqqqq/rrbbnn1q/Q1NNBBRR/QQQQQQQQ/8/7K w - -", "");
    for mut search in searches() {
        assert!(search.analyse(&game, &Limits::depth(Depth::ONE)).nodes < 100_000);
    }
}

#[test]
fn a_repetition_saves_a_lost_game_only_the_third_time() {
    let fen = "6k1/q4ppp/r7/8/8/7P/5PP1/1N4K1 b - -";
    for mut search in searches() {
        let mut score =
            |moves| search.analyse(&game(fen, moves), &Limits::depth(Depth(4))).best().unwrap().1;
        assert!(score("g8h8 b1c3 h8g8").get() < -300);
        assert_eq!(score("g8h8 b1c3 h8g8 c3b1 g8h8 b1c3 h8g8"), Score::DRAW);
    }
}

/// The search's invariants are `debug_assert!`s, and whole games reach the corners that break them.
#[test]
fn whole_games_keep_the_invariants() {
    for (threads, mut search) in [1, 2].into_iter().zip(searches()) {
        search.set_threads(threads).unwrap();
        for start in [518, 7, 900].map(crate::chess::Position::chess960) {
            let mut game = Game::new(start);
            while game.ending().is_none() {
                let (mv, _) = search.analyse(&game, &Limits::soft_nodes(3000)).best().unwrap();
                assert!(game.position().is_legal(mv));
                game.play(mv);
            }
        }
    }
}
