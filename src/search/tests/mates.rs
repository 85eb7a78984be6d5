//! Mates that the search must find, at their true length.

use super::*;
use crate::chess::Position;

/// Whether the mover can force mate within this many moves, by trying everything.
fn can_mate(position: &Position, moves: i32) -> bool {
    let is_lost = |reply: Position| match reply.legal_moves() {
        none if none.is_empty() => reply.in_check(),
        replies => moves > 1 && replies.iter().all(|&mv| can_mate(&reply.play(mv), moves - 1)),
    };
    position.legal_moves().into_iter().any(|mv| is_lost(position.play(mv)))
}

fn mate_found(search: &mut Search, game: &Game, moves: i32) -> Option<i32> {
    search.clear();
    let limits = Limits { mate: Some(moves), nodes: Some(1_000_000), ..Limits::default() };
    search.analyse(game, &limits).best()?.1.mate_in()
}

#[test]
fn mates_by_sacrifice_are_found() {
    let [_, mut search] = searches();
    for (pattern, fen, moves) in [
        ("back rank", "r1r3k1/5ppp/8/8/8/8/2Q2PPP/2R3K1 w - -", 2),
        ("Anastasia's", "5r1k/1q2Nppp/8/R7/8/8/2Q2PPP/6K1 w - -", 2),
        ("Boden's", "2kr3r/pp1n1ppp/2p5/8/5B1q/5Q2/PP2BPPP/6K1 w - -", 2),
        ("Legal's", "rn1qkbnr/ppp2p1p/3p2p1/4N3/2B1P3/2N5/PPPP1PPP/R1BbK2R w KQkq -", 2),
        ("smothered", "rr5k/6pp/q7/6N1/8/1Q6/5PPP/6K1 w - -", 4),
    ] {
        assert_eq!(mate_found(&mut search, &game(fen, ""), moves), Some(moves), "{pattern}");
    }
}

#[test]
fn every_mate_in_two_of_random_games_is_found() {
    let [_, mut search] = searches();
    let in_two = |position: &Position| can_mate(position, 2) && !can_mate(position, 1);
    let problems: Vec<_> =
        random_positions(20).filter(|it| it.halfmove_clock() < 90).filter(in_two).collect();
    assert!(problems.len() > 50);
    for position in problems {
        let fen = position.fen();
        assert_eq!(mate_found(&mut search, &Game::new(position), 2), Some(2), "{fen}");
    }
}
