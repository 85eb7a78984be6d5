//! Who says what a move lost: Farsight's coach, or another engine.

use std::path::Path;

use anyhow::{Context, Result};

use crate::chess::{Game, Move, Position};
use crate::coach::{Reviewer, Verdict};
use crate::lab::support::peer::Peer;
use crate::score::Depth;

/// A peer's centipawns are read as rating points: 400 multiply the odds by ten.
const CENTIPAWN_SCALE: f32 = 400.0 / std::f32::consts::LN_10;

pub enum Referee {
    Coach(Box<Reviewer>),
    Peer { peer: Peer, depth: u8 },
}

impl Referee {
    pub fn new(program: Option<&Path>, depth: u8) -> Result<Self> {
        Ok(match program {
            Some(program) => Self::Peer { peer: Peer::start(program)?, depth },
            None => Self::Coach(Box::new(Reviewer::to_depth(Depth(depth.into()))?)),
        })
    }

    /// The share of the expected result that each move gives away.
    pub fn losses(&mut self, game: &Game, moves: &[Move]) -> Result<Vec<f32>> {
        match self {
            Self::Coach(coach) => {
                Ok(coach.compare(game, moves).iter().map(Verdict::loss).collect())
            }
            Self::Peer { peer, depth } => peers_losses(peer, game.position(), moves, *depth),
        }
    }
}

/// All the moves are searched beside the peer's best one, to the same depth.
fn peers_losses(
    peer: &mut Peer,
    position: &Position,
    moves: &[Move],
    depth: u8,
) -> Result<Vec<f32>> {
    let scores = peer.search(position, depth, &[])?.scores;
    let mut rivals = vec![scores.first().context("the referee gave no score")?.0];
    for &mv in moves {
        rivals.extend((!rivals.contains(&mv)).then_some(mv));
    }
    if rivals.len() == 1 {
        return Ok(vec![0.0; moves.len()]);
    }
    let scores = peer.search(position, depth, &rivals)?.scores;
    let expectation = |mv: &Move| {
        let lead =
            scores.iter().find(|(other, _)| other == mv).context("the referee left a move out")?.1;
        anyhow::Ok(1.0 / (1.0 + (-lead as f32 / CENTIPAWN_SCALE).exp()))
    };
    let best =
        rivals.iter().try_fold(0.0, |best: f32, mv| expectation(mv).map(|it| best.max(it)))?;
    moves.iter().map(|mv| Ok(best - expectation(mv)?)).collect()
}
