//! Judges how much of the expected result a move gives away.

use std::path::Path;

use anyhow::{Context, Result};

use super::peer::Peer;
use crate::chess::{Game, Move};
use crate::lab::games::player::Player;
use crate::score::Depth;
use crate::search::{Limits, Search};

/// A peer's centipawns are read as rating points: 400 multiply the odds by ten.
const CENTIPAWN_SCALE: f32 = 400.0 / std::f32::consts::LN_10;

pub enum Referee {
    Farsight(Search),
    Peer(Peer),
}

impl Referee {
    pub fn new(program: Option<&Path>) -> Result<Self> {
        match program {
            Some(program) => Peer::start(program).map(Self::Peer),
            None => Player::default().search(4000).map(Self::Farsight),
        }
    }

    /// All the moves are searched beside the best one, to the same depth.
    pub fn losses(&mut self, game: &Game, moves: &[Move], depth: u8) -> Result<Vec<f32>> {
        let mut distinct = vec![
            self.expectations(game, &[], depth)?.first().context("the referee gave no score")?.0,
        ];
        for mv in moves {
            if !distinct.contains(mv) {
                distinct.push(*mv);
            }
        }
        if distinct.len() == 1 {
            return Ok(vec![0.0; moves.len()]);
        }
        let judged = self.expectations(game, &distinct, depth)?;
        let of = |mv: &Move| {
            judged
                .iter()
                .find(|(other, _)| other == mv)
                .map(|&(_, value)| value)
                .context("the referee left a move out")
        };
        let best =
            distinct.iter().try_fold(0.0, |best: f32, mv| of(mv).map(|value| best.max(value)))?;
        moves.iter().map(|mv| Ok(best - of(mv)?)).collect()
    }

    /// The expected result after each of these moves, or after the best one if none is given.
    fn expectations(&mut self, game: &Game, moves: &[Move], depth: u8) -> Result<Vec<(Move, f32)>> {
        match self {
            Self::Farsight(search) => {
                let (only_moves, extra_lines) =
                    ((!moves.is_empty()).then(|| moves.to_vec()), moves.len().saturating_sub(1));
                if moves.is_empty() {
                    search.clear();
                }
                let lines = search
                    .analyse(
                        game,
                        &Limits { only_moves, extra_lines, ..Limits::depth(Depth(depth.into())) },
                    )
                    .lines;
                Ok(lines.iter().map(|line| (line.moves[0], line.score.expectation())).collect())
            }
            Self::Peer(peer) => {
                let expectation = |(mv, lead): (Move, i32)| {
                    (mv, 1.0 / (1.0 + (-lead as f32 / CENTIPAWN_SCALE).exp()))
                };
                Ok(peer
                    .search(game.position(), depth, moves)?
                    .scores
                    .into_iter()
                    .map(expectation)
                    .collect())
            }
        }
    }
}
