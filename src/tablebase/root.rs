//! Ranks the root moves by the tables. The search then chooses only among the best.
//!
//! A result alone does not win a game: the winner must also reach the next capture or pawn move
//! before the fifty-move rule does, and must not repeat. The distance tables see to that.

use shakmaty_syzygy::{AmbiguousWdl, Wdl};

use super::Probing;
use crate::chess::{Game, Move};
use crate::score::{Ply, Score};

/// Until the halfmove clock reaches this, the search may choose among all safe wins, which looks
/// natural and finds quick mates. After it, only the shortest will do.
const FREE_PLIES: u16 = 16;
/// A win is safe if it resets the clock by this ply.
const SAFE_PLIES: i32 = 90;

/// Greater is better: the result first, and then how soon it comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(Score, i32);

/// Empty if the tables do not hold the root.
#[derive(Default)]
pub struct RootVerdicts {
    ranks: Vec<(Move, Rank)>,
    by_distance: bool,
}

impl Probing {
    pub fn judge_root(&self, game: &Game, moves: &[Move]) -> RootVerdicts {
        let judge = |by_distance| {
            self.covers(game.position()).then_some(())?;
            let ranks = moves.iter().map(|&mv| Some((mv, self.rank(game, mv, by_distance)?)));
            Some(RootVerdicts { ranks: ranks.collect::<Option<_>>()?, by_distance })
        };
        judge(true).or_else(|| judge(false)).unwrap_or_default()
    }

    fn rank(&self, game: &Game, mv: Move, by_distance: bool) -> Option<Rank> {
        let mut after = game.clone();
        after.play(mv);
        if let Some(ending) = after.ending() {
            let won = ending.outcome().half_points(game.position().turn()) == 2;
            return Some(if won {
                Rank(self.value(Wdl::Win, Ply::ROOT), 1)
            } else {
                Rank(Score::DRAW, 0)
            });
        }
        let (tables, reply, clock) =
            (&self.tables.0, after.position().to_shakmaty(), after.position().halfmove_clock());
        if !by_distance {
            return Some(Rank(
                self.value(-tables.probe_wdl_after_zeroing(&reply).ok()?, Ply::ROOT),
                0,
            ));
        }

        let distance = tables.probe_dtz(&reply).ok()?;
        let result = -AmbiguousWdl::from_dtz_and_halfmoves(distance, clock.into()).after_zeroing();
        let plies = if clock == 0 { 0 } else { distance.ignore_rounding().0.abs() };
        let unhurried =
            clock <= FREE_PLIES && i32::from(clock) + plies <= SAFE_PLIES && !game.has_repeated();
        let haste = match result {
            Wdl::Win if unhurried => 0,
            Wdl::Win | Wdl::CursedWin => -plies - i32::from(clock > 0),
            Wdl::Draw => 0,
            Wdl::Loss | Wdl::BlessedLoss => plies,
        };
        Some(Rank(self.value(result, Ply::ROOT), haste))
    }
}

impl RootVerdicts {
    pub fn len(&self) -> usize {
        self.ranks.len()
    }

    /// Whether the distance tables were there, and not only the results.
    pub fn by_distance(&self) -> bool {
        self.by_distance
    }

    pub fn rank(&self, mv: Move) -> Option<Rank> {
        self.ranks.iter().find(|&&(other, _)| other == mv).map(|&(_, rank)| rank)
    }

    pub fn score(&self, mv: Move) -> Option<Score> {
        self.rank(mv).map(|Rank(score, _)| score)
    }

    /// The moves that share the best rank: all of them, if there are no ranks.
    pub fn best_of(&self, moves: &[Move]) -> Vec<Move> {
        let best = moves.iter().filter_map(|&mv| self.rank(mv)).max();
        moves.iter().copied().filter(|&mv| self.rank(mv) == best).collect()
    }
}
