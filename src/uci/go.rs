//! Turns the clauses of `go` into a task for the engine.

use super::guard::Clauses;
use super::{notice, quote};
use crate::chess::{CastlingMode, Game, MAX_PERFT_DEPTH, Move, Position};
use crate::engine::{EngineHandle, Go};
use crate::request::{Clock, Limits};
use crate::score::Depth;

/// A line of junk could otherwise draw a notice for each word.
const MAX_NOTICES: usize = 5;

pub fn start(
    engine: &mut EngineHandle,
    clauses: Box<Clauses>,
    game: Option<Game>,
    castling: CastlingMode,
) {
    clauses.faults.iter().take(MAX_NOTICES).for_each(notice);
    if game.is_none() {
        notice("there is no position, because the last one was refused");
    }
    match (clauses.perft, game) {
        (Some(_), None) => {}
        (Some(depth), _) if depth > MAX_PERFT_DEPTH => {
            notice(format!("perft goes to depth {MAX_PERFT_DEPTH} at most"))
        }
        (Some(depth), Some(game)) => engine.perft(game.position().clone(), depth),
        (None, game) => {
            let position = game.as_ref().map(Game::position);
            let only_moves = position
                .and_then(|position| search_moves(&clauses.search_moves, position, castling));
            let limits =
                limits(&clauses, position.is_some_and(|position| position.turn().is_black()));
            // A `go ponder` without limits is like a bare `go` once the ponder move is played.
            let infinite = clauses.infinite || limits.is_unbounded();
            let limits = Limits { only_moves, ..if infinite { Limits::default() } else { limits } };
            engine.go(Go { game, limits, ponder: clauses.ponder, infinite });
        }
    }
}

fn limits(clauses: &Clauses, black_to_move: bool) -> Limits {
    let mover = usize::from(black_to_move);
    // If only the opponent's clock is given, it stands in for the mover's.
    let clock = [mover, 1 - mover].into_iter().find_map(|side| {
        Some(Clock {
            remaining: clauses.times[side]?,
            increment: clauses.increments[side].unwrap_or_default(),
            moves_to_go: clauses.moves_to_go.filter(|&moves| moves > 0).map(u32::from),
        })
    });
    Limits {
        depth: clauses.depth.map(|depth| Depth(depth.into())),
        nodes: clauses.nodes,
        mate: clauses.mate.map(i32::from),
        move_time: clauses.move_time,
        clock,
        ..Limits::default()
    }
}

fn search_moves(
    texts: &[String],
    position: &Position,
    castling: CastlingMode,
) -> Option<Vec<Move>> {
    let parse = |text: &String| position.parse_uci(text, castling);
    for illegal in texts.iter().filter(|text| parse(text).is_none()).take(MAX_NOTICES) {
        notice(format!("ignored the illegal move {} in searchmoves", quote(illegal)));
    }
    (!texts.is_empty()).then(|| texts.iter().filter_map(parse).collect())
}
