//! The static value of a position, by a network or by classical terms.

pub mod classical;
mod endgame;
pub mod known_win;
pub mod nnue;
pub mod wdl;

use std::sync::Arc;

pub use endgame::is_known_draw;
pub use known_win::is_known_win;

use crate::chess::{Attacks, Changes, Position};
use crate::params::Params;
use crate::score::Score;

/// Which evaluation to use.
#[derive(Clone, Debug)]
pub enum Evaluation {
    Classical,
    Neural(Arc<nnue::Network>),
}

impl Default for Evaluation {
    fn default() -> Self {
        Self::Neural(nnue::Network::embedded())
    }
}

/// Evaluates the positions along a line of play, reusing the work done for earlier ones.
pub struct Evaluator {
    params: Arc<Params>,
    line: Incremental,
}

enum Incremental {
    Classical(classical::PlacementStack),
    Neural(nnue::AccumulatorStack),
}

impl Evaluator {
    pub fn new(evaluation: &Evaluation, params: Arc<Params>) -> Self {
        let line = match evaluation {
            Evaluation::Classical => Incremental::Classical(classical::PlacementStack::default()),
            Evaluation::Neural(network) => {
                Incremental::Neural(nnue::AccumulatorStack::new(Arc::clone(network)))
            }
        };
        Self { params, line }
    }

    /// Starts a new line at `root`.
    pub fn reset(&mut self, root: &Position) {
        match &mut self.line {
            Incremental::Classical(line) => line.reset(root, &self.params.weights),
            Incremental::Neural(line) => line.reset(root),
        }
    }

    /// Follows a move. A pass changes no piece and is not told.
    #[inline(always)]
    pub fn push(&mut self, changes: &Changes) {
        match &mut self.line {
            Incremental::Classical(line) => line.push(changes, &self.params.weights),
            Incremental::Neural(line) => line.push(changes),
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        match &mut self.line {
            Incremental::Classical(line) => line.pop(),
            Incremental::Neural(line) => line.pop(),
        }
    }

    /// The value of `position`, which is where the line has led.
    pub fn evaluate(&mut self, position: &Position) -> Score {
        self.evaluate_mapping(position, &mut Attacks::default())
    }

    /// The same. If it finds the position's attack maps on the way, it leaves them in `attacks`.
    #[inline(always)]
    pub fn evaluate_mapping(&mut self, position: &Position, attacks: &mut Attacks) -> Score {
        let value = endgame::against_bare_king(position, &self.params).unwrap_or_else(|| {
            match &mut self.line {
                Incremental::Classical(line) => line.evaluate(position, &self.params),
                Incremental::Neural(line) => line.evaluate_mapping(position, attacks),
            }
        });
        Score::from_eval(value)
    }

    /// The value of a position on its own.
    pub fn evaluate_afresh(&mut self, position: &Position) -> Score {
        self.reset(position);
        self.evaluate(position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{position, random_games, random_positions};

    fn evaluators() -> [Evaluator; 3] {
        let king_buckets = nnue::KingBuckets::standard(16).unwrap();
        let shape = nnue::Shape { width: 128, motif_units: 128, output_buckets: 2, king_buckets };
        let finest = Evaluation::Neural(nnue::Network::arbitrary(shape).into());
        [Evaluation::Classical, Evaluation::default(), finest]
            .map(|kind| Evaluator::new(&kind, Arc::default()))
    }

    #[test]
    fn incremental_values_equal_fresh_ones() {
        for (mut walker, mut fresh) in evaluators().into_iter().zip(evaluators()) {
            for (start, moves) in random_games(60) {
                walker.reset(&start);
                let mut line = vec![start];
                // Evaluating only now and then leaves several moves to catch up on.
                for (ply, &mv) in moves.iter().take(150).enumerate() {
                    walker.push(&line[ply].changes(mv));
                    line.push(line[ply].play(mv));
                    if mv.bits() % 3 == 0 {
                        assert_eq!(
                            walker.evaluate(&line[ply + 1]),
                            fresh.evaluate_afresh(&line[ply + 1])
                        );
                    }
                }
                for earlier in line.iter().rev().skip(1) {
                    walker.pop();
                    assert_eq!(walker.evaluate(earlier), fresh.evaluate_afresh(earlier));
                }
            }
        }
    }

    #[test]
    fn swapping_the_colours_changes_nothing() {
        use shakmaty::{EnPassantMode, Position as _, fen::Fen};
        for mut evaluator in evaluators() {
            for original in random_positions(20) {
                let setup = original.to_shakmaty().to_setup(EnPassantMode::Legal).into_mirrored();
                let mirrored = position(&Fen::try_from_setup(setup).unwrap().to_string());
                assert_eq!(
                    evaluator.evaluate_afresh(&original),
                    evaluator.evaluate_afresh(&mirrored),
                    "{}",
                    original.fen()
                );
            }
        }
    }
}
