//! Ranks the root moves by the tables. The search then chooses among the best, unless it
//! finds a mate.
//!
//! A result alone does not win a game: the winner must also reach the next capture or pawn move
//! before the fifty-move rule does, and must not repeat. The distance tables see to that.

use shakmaty_syzygy::{AmbiguousWdl, Wdl};

use super::Probing;
use crate::chess::{Game, Move};
use crate::score::{Ply, Score};

/// Until the halfmove clock reaches this, the search may choose among all safe wins, which looks
/// natural. After it, only the shortest will do.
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
        let after = game.after(mv);
        if let Some(ending) = after.ending() {
            let won = ending.outcome().half_points(game.position().turn()) == 2;
            return Some(if won {
                Rank(self.value(Wdl::Win, Ply::ROOT), 1)
            } else {
                Rank(Score::DRAW, 0)
            });
        }
        let (reply, clock) = (after.position(), after.position().halfmove_clock());
        if !by_distance {
            return Some(Rank(self.value(-self.tables.wdl(reply)?, Ply::ROOT), 0));
        }

        let distance = self.tables.dtz(reply)?;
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
    pub const NONE: &Self = &Self { ranks: Vec::new(), by_distance: false };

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
        all_with_most(moves, |mv| self.rank(mv))
    }

    /// The moves that keep the best result, however long they take over it.
    pub fn sound_of(&self, moves: &[Move]) -> Vec<Move> {
        all_with_most(moves, |mv| self.score(mv))
    }
}

fn all_with_most<T: Ord>(moves: &[Move], worth: impl Fn(Move) -> T) -> Vec<Move> {
    let most = moves.iter().map(|&mv| worth(mv)).max();
    moves.iter().copied().filter(|&mv| Some(worth(mv)) == most).collect()
}
